"""Grease Pencil materials: what they show, and the few that we make."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...randomness import hash_integers
from ...recipe import Recipe
from ..compat import HAS_FILL_IDS, Blender, blend, dab_on_each_point
from ..journal import assign, assign_item, note_created, on_rollback, plain_value
from ..schema import BRISTLES_IMAGE, PLAIN_MATERIAL, SHARED_COLOURS
from .tables import AttributeTable

Colour = tuple[float, ...]
"""Linear red, green and blue, and alpha."""
INK: Colour = (0.005, 0.005, 0.007, 1.0)
_ASKED = "cs_material"  # only in planned tables

_COLOURS = ("color", "fill_color", "mix_color")


@dataclass(frozen=True)
class Paints:
    """For each stroke."""

    filled: Bools
    lined: Bools
    hidden: Bools
    locked: Bools


def paints(obj: Blender, table: AttributeTable) -> Paints:
    styles = [slot.material and slot.material.grease_pencil for slot in obj.material_slots]
    index = table.curve("material_index").clip(0, len(styles))

    def flag(name: str, default: bool = False) -> Bools:
        return np.array([getattr(style, name) if style else default for style in [*styles, None]])[index]

    if HAS_FILL_IDS:
        return Paints(table.curve("fill_id") != 0, table.curve("hide_stroke") == 0, flag("hide"), flag("lock"))
    return Paints(flag("show_fill"), flag("show_stroke", True), flag("hide"), flag("lock"))


def new_material(name: str, stroke: Colour | None, fill: Colour | None = None) -> Blender:
    material = note_created(blend().materials.new(name))
    blend().materials.create_gpencil_data(material)
    style = material.grease_pencil
    style.color, style.fill_color = stroke or INK, fill or INK
    if not HAS_FILL_IDS:
        style.show_stroke, style.show_fill = stroke is not None, fill is not None
    return material


def add_slot(data: Blender, material: Blender | None) -> None:
    data.materials.append(material)
    on_rollback(data.materials.pop)


def plain_slots(obj: Blender, index: Ints) -> Ints:
    """Each slot of a material with bristles changed for that of its plain one."""
    materials = [slot.material for slot in obj.material_slots]
    plain = index.astype(np.int32)
    for slot, material in enumerate(materials):
        if material and material.get(PLAIN_MATERIAL) and material[PLAIN_MATERIAL] in materials:
            plain[index == slot] = materials.index(material[PLAIN_MATERIAL])
    return plain


def asking_for(table: AttributeTable, recipe: Recipe) -> AttributeTable:
    """Marked as needing the recipe's kind of material, which `with_materials` makes when the strokes are written."""
    return table.with_curves(**{_ASKED: np.full(len(table), 1 + (recipe.bristles and recipe.ink))})


def with_materials(obj: Blender, table: AttributeTable) -> AttributeTable:
    asked, index = table.curve(_ASKED), table.curve("material_index").astype(np.int32)
    index[asked > 0] = _bristled(obj, index[asked > 0], asked[asked > 0] == 2)
    table = table.without(_ASKED, "material_index")
    return table.with_curves(material_index=index) if index.any() or "material_index" in table.types else table


def _bristled(obj: Blender, index: Ints, wanted: Bools) -> Ints:
    """Each slot changed for its textured twin where that is wanted, and for the plain one where it isn't."""
    if not len(obj.material_slots) and wanted.any():
        add_slot(obj.data, new_material("Ink", INK))
    index = index.copy()
    for slot, textured in set(zip(index.tolist(), wanted.tolist(), strict=True)):
        material = obj.material_slots[slot].material if 0 <= slot < len(obj.material_slots) else None
        if material and material.grease_pencil and bool(material.get(PLAIN_MATERIAL)) != textured:
            twin = _twin(material) if textured else material[PLAIN_MATERIAL]
            _share_colours(twin if textured else material, twin_was_shown=not textured)
            if twin not in [own.material for own in obj.material_slots]:
                add_slot(obj.data, twin)
            index[(index == slot) & (wanted == textured)] = [own.material for own in obj.material_slots].index(twin)
        elif material and textured and material.get(PLAIN_MATERIAL):
            _share_colours(material, twin_was_shown=True)
    return index


def _share_colours(twin: Blender, twin_was_shown: bool) -> None:
    """A colour that the artist has changed, on a material or on its textured twin, goes to the other."""
    plain = twin[PLAIN_MATERIAL]
    shown, other = (twin, plain) if twin_was_shown else (plain, twin)
    shared = plain_value(twin.get(SHARED_COLOURS, {}))
    for name in _COLOURS:
        is_unchanged = name in shared and np.allclose(getattr(shown.grease_pencil, name), shared[name])
        colour = getattr((other if is_unchanged else shown).grease_pencil, name)[:]
        for material in (plain, twin):
            if material.is_editable and getattr(material.grease_pencil, name)[:] != colour:
                assign(material.grease_pencil, **{name: colour})
        shared[name] = list(colour)
    if twin.is_editable and shared != plain_value(twin.get(SHARED_COLOURS)):
        assign_item(twin, SHARED_COLOURS, shared)


def _twin(plain: Blender) -> Blender:
    twin = next((material for material in blend().materials if material.get(PLAIN_MATERIAL) == plain), None)
    if twin is None:
        twin = note_created(plain.copy())
        twin.name, twin[PLAIN_MATERIAL], style = f"{plain.name} Bristles", plain, twin.grease_pencil
        style.mode, style.stroke_style, style.alignment_mode, style.mix_stroke_factor = "DOTS", "TEXTURE", "PATH", 1.0
        dab_on_each_point(style)
        style.stroke_image = blend().images.get(BRISTLES_IMAGE) or _brush_image()
    return twin


def _brush_image(side: int = 128) -> Blender:
    """Rows of uneven density, which line up into streaks as the dab is swept along."""
    across = np.linspace(-1, 1, side)
    hairs = np.interp(across, np.linspace(-1, 1, 27), (hash_integers(np.arange(27), 5) / 2**31) ** 2.5)
    alpha: Floats = np.clip(0.03 + 1.5 * hairs, 0, 1)[:, None] * np.clip(
        5 * (1 - np.hypot(across[:, None], across)), 0, 1
    )
    image = note_created(blend().images.new(BRISTLES_IMAGE, side, side, alpha=True))
    image.pixels.foreach_set(np.dstack([np.ones((side, side, 3)), alpha]).astype(np.float32).ravel())
    image.pack()
    return image
