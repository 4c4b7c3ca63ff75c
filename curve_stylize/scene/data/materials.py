"""Grease Pencil materials: what they show, and the few that we make."""

from dataclasses import dataclass
from typing import cast

import numpy as np
from bpy.types import Image, Material, Object

from ...arrays import Bools, Ints
from ...randomness import hash_integers
from ...recipe import Recipe
from ..compat import HAS_FILL_IDS, Blender, GreasePencilData, blend, dab_on_each_point, present
from ..journal import assign, assign_item, note_created, on_rollback, plain_value
from ..schema import BRISTLES_IMAGE, PLAIN_MATERIAL, SHARED_COLOURS
from .attribute_table import AttributeTable
from .objects import grease_pencil_of

Colour = tuple[float, ...]
"""Linear red, green and blue, and alpha."""
INK: Colour = (0.005, 0.005, 0.007, 1.0)
_ASKED = "cs_material"  # only in planned tables: the kind of material that a stroke needs, or zero for any
_PLAIN = 1
_BRISTLED = 2

# The dab of a brush with bristles. These were chosen by eye.
_DAB_PIXELS = 128  # along each side
_HAIRS = 27  # across it
_HAIR_SEED = 5
_HAIR_CONTRAST = 2.5  # the power of each hair's random density, which leaves most of them faint
_HAIR_GAIN = 1.5  # so that the densest are opaque
_LEAST_ALPHA = 0.03  # between the hairs
_EDGE_SHARPNESS = 5  # the dab fades over the outer fifth of its radius

_COLOURS = ("color", "fill_color", "mix_color")


@dataclass(frozen=True)
class Paints:
    """For each stroke."""

    filled: Bools
    lined: Bools
    hidden: Bools
    locked: Bools

    def are_only_fills(self, table: AttributeTable) -> Bools:
        """Return (strokes,), for the `table` that these are of. A line with no width shows no more than none."""
        if not self.filled.any():
            return self.filled
        return self.filled & ~(self.lined & (table.runs.max(table.point("radius")) > 0))


def paints(obj: Object, table: AttributeTable) -> Paints:
    styles = [slot.material and slot.material.grease_pencil for slot in obj.material_slots]
    index = table.curve("material_index").clip(0, len(styles))

    def flag(name: str, default: bool = False) -> Bools:
        return np.array([getattr(style, name) if style else default for style in [*styles, None]])[index]

    if HAS_FILL_IDS:
        return Paints(table.curve("fill_id") != 0, table.curve("hide_stroke") == 0, flag("hide"), flag("lock"))
    return Paints(flag("show_fill"), flag("show_stroke", True), flag("hide"), flag("lock"))


def are_dotted(obj: Object, table: AttributeTable) -> Bools:
    """Return (strokes,): whether the artist's own material stamps each point, rather than drawing a line."""
    styles = [slot.material.grease_pencil if slot.material else None for slot in obj.material_slots]
    is_dotted = np.array([bool(style and style.mode != "LINE") for style in [*styles, None]])
    return is_dotted[plain_slots(obj, table.curve("material_index").clip(0, len(styles)))]


def are_bristled(obj: Object, table: AttributeTable) -> Bools:
    """Return (strokes,): whether each has one of our materials with bristles."""
    slots = table.curve("material_index")
    return np.asarray(plain_slots(obj, slots) != slots)


def new_material(name: str, stroke: Colour | None, fill: Colour | None = None) -> Material:
    material = note_created(blend().materials.new(name))
    blend().materials.create_gpencil_data(material)
    style = present(material.grease_pencil)
    style.color = stroke or INK
    style.fill_color = fill or INK
    if not HAS_FILL_IDS:
        style.show_stroke = stroke is not None
        style.show_fill = fill is not None
    return material


def add_slot(data: GreasePencilData, material: Material | None) -> None:
    data.materials.append(material)
    on_rollback(data.materials.pop)


def plain_slots(obj: Object, index: Ints) -> Ints:
    """Each slot of a material with bristles changed for that of its plain one."""
    materials = [slot.material for slot in obj.material_slots]
    plain = index.astype(np.int32)
    for slot, material in enumerate(materials):
        if material and material.get(PLAIN_MATERIAL) and material[PLAIN_MATERIAL] in materials:
            plain[index == slot] = materials.index(material[PLAIN_MATERIAL])
    return plain


def ask_for_material(table: AttributeTable, recipe: Recipe) -> AttributeTable:
    """Marked as needing the recipe's kind of material, which `with_materials` makes when the strokes are written."""
    kind = _BRISTLED if recipe.bristles and recipe.ink else _PLAIN
    return table.with_curves(**{_ASKED: np.full(len(table), kind)})


def with_materials(obj: Object, table: AttributeTable) -> AttributeTable:
    """With the slots of the materials that it asks for, which are made if need be."""
    asked = table.curve(_ASKED)
    has_asked = asked > 0
    index = table.curve("material_index").astype(np.int32)
    index[has_asked] = swap_twins(obj, index[has_asked], asked[has_asked] == _BRISTLED)
    table = table.without(_ASKED, "material_index")
    return table.with_curves(material_index=index) if index.any() or "material_index" in table.types else table


def swap_twins(obj: Object, index: Ints, wanted: Bools) -> Ints:
    """Each slot changed for its textured twin where that is wanted, and for the plain one where it isn't."""
    if not len(obj.material_slots) and wanted.any():
        add_slot(grease_pencil_of(obj), new_material("Ink", INK))
    index = index.copy()
    for slot, textured in set(zip(index.tolist(), wanted.tolist(), strict=True)):
        material = obj.material_slots[slot].material if 0 <= slot < len(obj.material_slots) else None
        if material and material.grease_pencil and bool(material.get(PLAIN_MATERIAL)) != textured:
            twin = _ensure_twin(material) if textured else material[PLAIN_MATERIAL]
            _share_colours(twin if textured else material, twin_was_shown=not textured)
            if twin not in [own.material for own in obj.material_slots]:
                add_slot(grease_pencil_of(obj), twin)
            twin_slot = [own.material for own in obj.material_slots].index(twin)
            index[(index == slot) & (wanted == textured)] = twin_slot
        elif material and textured and material.get(PLAIN_MATERIAL):
            _share_colours(material, twin_was_shown=True)
    return index


def _share_colours(twin: Material, twin_was_shown: bool) -> None:
    """A colour that the artist has changed, on a material or on its textured twin, goes to the other."""
    plain = twin[PLAIN_MATERIAL]
    shown, other = (twin, plain) if twin_was_shown else (plain, twin)
    shared = plain_value(twin.get(SHARED_COLOURS, {}))
    for name in _COLOURS:
        is_unchanged = name in shared and np.allclose(getattr(shown.grease_pencil, name), shared[name])
        colour = getattr((other if is_unchanged else shown).grease_pencil, name)[:]
        for material in (plain, twin):
            if material.is_editable and getattr(material.grease_pencil, name)[:] != colour:
                assign(present(material.grease_pencil), **{name: colour})
        shared[name] = list(colour)
    if twin.is_editable and shared != plain_value(twin.get(SHARED_COLOURS)):
        assign_item(twin, SHARED_COLOURS, shared)


def _ensure_twin(plain: Material) -> Material:
    twin = next((material for material in blend().materials if material.get(PLAIN_MATERIAL) == plain), None)
    if twin is not None:
        return twin
    twin = note_created(plain.copy())
    twin.name = f"{plain.name} Bristles"
    twin[PLAIN_MATERIAL] = plain
    style = present(twin.grease_pencil)
    style.mode = "DOTS"
    style.stroke_style = "TEXTURE"
    style.alignment_mode = "PATH"
    style.mix_stroke_factor = 1.0
    dab_on_each_point(style)
    style.stroke_image = blend().images.get(BRISTLES_IMAGE) or _new_dab_image()
    return twin


def _new_dab_image() -> Image:
    """Rows of uneven density, which line up into streaks as the dab is swept along."""
    across = np.linspace(-1, 1, _DAB_PIXELS)
    density = (hash_integers(np.arange(_HAIRS), _HAIR_SEED) / 2**31) ** _HAIR_CONTRAST
    hairs = np.interp(across, np.linspace(-1, 1, _HAIRS), density)
    rows = np.clip(_LEAST_ALPHA + _HAIR_GAIN * hairs, 0, 1)
    disc = np.clip(_EDGE_SHARPNESS * (1 - np.hypot(across[:, None], across)), 0, 1)
    white = np.ones((_DAB_PIXELS, _DAB_PIXELS, 3))
    pixels = np.dstack([white, rows[:, None] * disc])
    image = note_created(blend().images.new(BRISTLES_IMAGE, _DAB_PIXELS, _DAB_PIXELS, alpha=True))
    cast(Blender, image.pixels).foreach_set(pixels.astype(np.float32).ravel())
    image.pack()
    return image
