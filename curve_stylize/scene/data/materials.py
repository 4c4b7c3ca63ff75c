"""Grease Pencil materials: what they show, and the few that we make."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from bpy.types import Material, Object

from ...arrays import Bools, Ints
from ...media import FIRM, MEDIA, Medium, choose_coarseness
from ...recipe import Recipe
from ...scale import Scale
from ..compat import HAS_FILL_IDS, GreasePencilData, blend, present
from ..journal import note_created, on_rollback
from ..schema import PLAIN_MATERIAL
from .attribute_table import AttributeTable
from .objects import grease_pencil_of
from .twins import Texture, ensure_twin, share_colours, texture_of

Colour = tuple[float, ...]
"""Linear red, green and blue, and alpha."""
SOFTEST_POWER = 10
"""Blender fades a stroke by a power of the way in from its edge. That is its softness times this."""
INK: Colour = (0.005, 0.005, 0.007, 1.0)
_ASKED = "cs_material"  # only in planned tables: the Texture that a stroke needs, _PLAIN, or zero for any
_PLAIN = "plain"
_SHEET_SIZES = 8.0  # motifs, after which a fill's grain repeats
_BLOOMING_SHEET_EXTENTS = 1.5  # of the drawing, for a sheet with blooms; still over one when it is rounded down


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


def list_textures(obj: Object, table: AttributeTable) -> list[Texture | None]:
    """For each stroke: that of its material, if that is a twin."""
    textures = dict(enumerate(texture_of(slot.material) for slot in obj.material_slots))
    return [textures.get(slot) for slot in table.curve("material_index").tolist()]


def number_media(obj: Object, table: AttributeTable) -> Ints:
    """Return (strokes,): the medium that each asks for, or else has, counted from 1 in MEDIA. Plain ink is 0."""
    numbers = {name: number for number, name in enumerate(MEDIA, 1)}
    textures = (asked or own for asked, own in zip(table.curve(_ASKED), list_textures(obj, table), strict=True))
    return np.array([numbers.get(getattr(texture, "medium", ""), 0) for texture in textures], int)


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
    """Each slot of a twin changed for that of its plain material."""
    materials = [slot.material for slot in obj.material_slots]
    plain = index.astype(np.int32)
    for slot, material in enumerate(materials):
        if material and material.get(PLAIN_MATERIAL) and material[PLAIN_MATERIAL] in materials:
            plain[index == slot] = materials.index(material[PLAIN_MATERIAL])
    return plain


def ask_for_material(table: AttributeTable, recipe: Recipe, scale: Scale | None = None) -> AttributeTable:
    """Marked as needing the recipe's kind of material, which `with_materials` makes when the strokes are written.

    The recipe's size is in the table's units, and so is the `scale` of the drawing, which a grain is then fitted to.
    """
    asked = np.full(len(table), _PLAIN, object)
    if not recipe.ink:
        return table.with_curves(**{_ASKED: asked})
    medium = recipe.medium if recipe.medium in MEDIA else ""
    sheet_side = _choose_sheet_side(MEDIA[medium], table, recipe, scale) if medium else 1.0
    if recipe.stamp:
        asked[:] = Texture(medium, FIRM, recipe.stamp, sheet_side)
    elif medium:
        radius, extent = (scale.line_radius * recipe.width, scale.extent) if scale else (0, 0)
        coarseness = choose_coarseness(MEDIA[medium], radius, extent)
        asked[:] = Texture(medium, FIRM, "", sheet_side, coarseness)
    elif recipe.bristles:
        asked[:] = Texture()
    return table.with_curves(**{_ASKED: asked})


def _choose_sheet_side(medium: Medium, table: AttributeTable, recipe: Recipe, scale: Scale | None) -> float:
    """In whole doublings, so that drawings of about one size share their materials."""
    if not medium.has_blooms:
        side = _SHEET_SIZES * (recipe.size or 0)
    elif scale:
        side = _BLOOMING_SHEET_EXTENTS * scale.extent
    else:
        side = _BLOOMING_SHEET_EXTENTS * np.ptp(table.point("position"), axis=0).max() if table.runs.total else 0
    return 2.0 ** round(math.log2(side)) if 0 < side < math.inf else 1.0


def with_materials(obj: Object, table: AttributeTable) -> AttributeTable:
    """With the slots of the materials that it asks for, which are made if need be."""
    asked = table.curve(_ASKED)
    has_asked = asked.astype(bool)
    index = table.curve("material_index").astype(np.int32)
    wanted = [None if kind == _PLAIN else kind for kind in asked[has_asked]]
    index[has_asked] = swap_twins(obj, index[has_asked], wanted)
    table = table.without(_ASKED, "material_index")
    return table.with_curves(material_index=index) if index.any() or "material_index" in table.types else table


def swap_twins(obj: Object, index: Ints, wanted: Sequence[Texture | None]) -> Ints:
    """Each slot changed for that of its twin with the wanted texture, or of the plain material where none is."""
    if not len(obj.material_slots) and any(wanted):
        add_slot(grease_pencil_of(obj), new_material("Ink", INK))
    pairs = list(zip(index.tolist(), wanted, strict=True))
    shown = set(index.tolist())
    for slot, own in enumerate(obj.material_slots):  # first, so that a colour from one twin reaches all the others
        if slot in shown and texture_of(own.material):
            share_colours(present(own.material), twin_was_shown=True)
    swapped = {pair: _swap_twin(obj, *pair) for pair in dict.fromkeys(pairs)}
    return np.array([swapped[pair] for pair in pairs], index.dtype)


def _swap_twin(obj: Object, slot: int, texture: Texture | None) -> int:
    materials = [own.material for own in obj.material_slots]
    shown = materials[slot] if 0 <= slot < len(materials) else None
    if not (shown and shown.grease_pencil):
        return slot
    plain = shown.get(PLAIN_MATERIAL) or shown
    wanted = ensure_twin(plain, texture) if texture else plain
    if texture:
        share_colours(wanted, twin_was_shown=False)
    if wanted == shown:
        return slot
    for material in (plain, wanted):
        if material not in materials:
            add_slot(grease_pencil_of(obj), material)
            materials.append(material)
    return materials.index(wanted)
