"""Learned colours as a *coat* over a mark, under which it keeps the material, fill and colour of its original.

In a drawing, Blender's attributes hold the coat, and ours hold what is under it. In a table that `Drawing.read` gives
it is the other way round. So all that reads edits back sees marks in their original's paint, as under any look.
"""

from dataclasses import replace

import numpy as np
from bpy.types import Object

from ...arrays import Array, Bools, Floats, Ints
from ...geometry.vectors import TINY
from ..compat import HAS_FILL_IDS
from ..schema import (
    ASKED,
    ASKED_COLOURING,
    ASKED_FILL,
    COAT,
    COLOURING_KEY,
    HELD_COLUMNS,
    ID,
    ID_BLOCK,
    LEARNED,
    LOOK,
    MATERIAL_TOKENS,
    OWN_FILL,
    OWN_LINE,
    REPLACES,
    RIG,
    TEXT,
    TINT,
    UNDER,
)
from .asked_colours import are_unlined, choose_slots, place_gradients
from .attribute_table import DEFAULTS, AttributeTable
from .fill_paint import carry_fill_paint, follow_line_paint
from .grain import lay_grain, take_off_grain
from .materials import list_textures, plain_slots, swap_twins, with_materials
from .objects import kind_of
from .palettes import NO_MATERIAL, Palette
from .replacements import are_replaced, note_replaced
from .shading import clear_shaded_fills, follow_moved_shading, gather_shading, restore_shaded_fills

_SLOT = "material_index"
_COLOUR = "vertex_color"
_COATED = {
    "fill_id": (np.int32, ()),
    "hide_stroke": (np.bool_, ()),
    "fill_opacity": (np.float32, ()),
    "fill_color": (np.float32, (4,)),
    "uv_rotation": (np.float32, ()),
    "uv_translation": (np.float32, (2,)),
    "uv_scale": (np.float32, (2,)),
    _COLOUR: (np.float32, (4,)),
    _SLOT: (np.int32, ()),
}
"""The type and shape of each attribute that a coat replaces. Their order is that of the bits in HELD_COLUMNS."""
_STROKE_COLUMNS = [name for name in _COATED if name not in (_COLOUR, _SLOT)]
_BITS = {name: 1 << index for index, name in enumerate(_COATED)}


def _are_coated(table: AttributeTable) -> Bools:
    return table.curve(LEARNED) > OWN_LINE


def _read(table: AttributeTable, name: str, like: str | None = None) -> Array:
    """A copy of a column of the same kind as `like`, or the default of that."""
    like = like or name
    dtype, shape = _COATED[like]
    columns, count = (table.points, table.runs.total) if like == _COLOUR else (table.curves, len(table))
    if name in columns and columns[name].shape[1:] == shape:
        return columns[name].astype(dtype)
    return np.full((count, *shape), DEFAULTS.get(like, 0), dtype)


def _is_default(name: str, values: Array) -> bool:
    return bool((values == DEFAULTS.get(name, 0)).all())


def take_off_coats(obj: Object, table: AttributeTable) -> AttributeTable:
    """For a table as a drawing holds it. What the artist has painted on a coat goes through to what is under it."""
    table = restore_shaded_fills(follow_moved_shading(obj, gather_shading(take_off_grain(obj, table))))
    if MATERIAL_TOKENS not in table.curves:
        return table
    if kind_of(obj) not in (RIG, TEXT):  # marks with no original, such as a rig's, are now the artist's own strokes
        table = table.with_curves(**{LEARNED: table.curve(LEARNED) * (table.pairs(ID)[:, ID_BLOCK] != 0)})
    is_coated = _are_coated(table)
    held = table.curve(HELD_COLUMNS)
    curves = {COAT + name: table.curves[name] for name in (*_STROKE_COLUMNS, _SLOT) if name in table.curves}
    for name in _STROKE_COLUMNS:
        curves[name] = _read(table, name)
        curves[name][is_coated] = DEFAULTS.get(name, 0)
        has_own = is_coated & (held & _BITS[name] > 0)
        curves[name][has_own] = _read(table, UNDER + name, name)[has_own]
    curves[_SLOT], is_reassigned = _find_own_slots(obj, table, is_coated)
    if is_reassigned.any():
        curves[REPLACES] = note_replaced(table, is_reassigned)
    points = _find_own_colours(table)

    own = {**curves, **points}
    is_lent = {name: name not in table.types or (is_coated & (held & bit == 0)).any() for name, bit in _BITS.items()}
    lent = [name for name in _COATED if is_lent[name] and _is_default(name, own.get(name, np.zeros(0)))]
    bare = table.with_curves(**curves).with_points(**points).without(UNDER).drop(lent)
    return replace(bare, types={name: kind for name, kind in table.types.items() if name not in lent})


def with_shown_slots(table: AttributeTable) -> AttributeTable:
    """For a table with its coats off: with the materials that show."""
    return table.with_curves(**{_SLOT: table.curves.get(COAT + _SLOT, table.curve(_SLOT))})


def _find_own_slots(obj: Object, table: AttributeTable, is_coated: Bools) -> tuple[Ints, Bools]:
    """Return (strokes,) twice: the slots under the coats, and whether the artist has put that material on the mark.

    For a material whose slot has been removed, it is minus its token.
    """
    palette = Palette(obj)
    materials = palette.materials
    shown = _read(table, _SLOT)
    plain = plain_slots(obj, shown)
    slots = shown.copy()
    is_reassigned = np.zeros(len(table), bool)
    tokens = table.pairs(MATERIAL_TOKENS)
    for pair in np.unique(tokens[is_coated], axis=0):
        rows = is_coated & (tokens == pair).all(axis=1)
        own, given = map(palette.find, pair.tolist())
        if own in materials and (own or pair[0] == NO_MATERIAL):
            slots[rows] = materials.index(own)
        elif own:
            slots[rows] = -pair[0]
        else:
            artists = (slot for slot, held in enumerate(materials) if not (held and held.get(COLOURING_KEY)))
            slots[rows] = next(artists, 0)
        if given and given in materials:  # otherwise its slot has been given another, which only recolours the border
            is_reassigned |= rows & ~np.isin(plain, [slot for slot, held in enumerate(materials) if held == given])
    return np.where(is_reassigned, shown, slots), is_reassigned


def _find_own_colours(table: AttributeTable) -> dict[str, Floats]:
    """Return the vertex colours under the coats, and TINT if there is any."""
    is_covered = table.runs.repeat(table.curve(LEARNED) > OWN_FILL)[:, None]
    shown, tint, under = (_read(table, name, _COLOUR) for name in (_COLOUR, TINT, UNDER + _COLOUR))
    is_painted = is_covered & (shown != tint).any(axis=1, keepdims=True)
    if not is_painted.any():
        return {_COLOUR: np.where(is_covered, under, shown)}
    painted = np.where(is_painted, _lay_over(shown, under), under)
    return {_COLOUR: np.where(is_covered, painted, shown), TINT: np.where(is_covered, shown, tint)}


def _lay_over(top: Floats, bottom: Floats) -> Floats:
    """Both are (n, 4), with alpha."""
    through = bottom[:, 3:] * (1 - top[:, 3:])
    alpha = top[:, 3:] + through
    mixed = (top[:, :3] * top[:, 3:] + bottom[:, :3] * through) / (alpha + TINY)
    return np.where(through > 0, np.hstack([mixed, alpha]), top).astype(np.float32)


def make_ready(
    obj: Object, table: AttributeTable, before: AttributeTable | None = None, last_fill_id: int = 0
) -> AttributeTable:
    """As a drawing is to hold it: with its materials, which are made if need be, and with its coats on.

    `before` is what the drawing holds now, with its coats off. Strokes that aren't in the table may have fill ids, up
    to `last_fill_id`.
    """
    palette = Palette(obj)
    table = with_materials(obj, _with_slots_back(palette, clear_shaded_fills(table)))
    is_coated = _are_coated(table)
    if not is_coated.any():
        return lay_grain(obj, table.without(ASKED, COAT).drop([MATERIAL_TOKENS, HELD_COLUMNS]))
    is_new = is_coated & (table.curve(ASKED_COLOURING).astype(bool) | (table.curve(ASKED_FILL) > 0))
    coat = {name: _read(table, COAT + name, name) for name in (*_STROKE_COLUMNS, _SLOT)}
    if is_new.any():
        for name, values in _make_coats(palette, table.select(is_new), before).items():
            coat[name][is_new] = values
        if before and COAT + "fill_color" in before.curves:
            is_replaced = _are_coated(before) & ~np.isin(_number_originals(before), _number_originals(table)[~is_new])
            if is_replaced.any():
                old, new = before.select(is_replaced), table.select(is_new)
                coat["fill_color"][is_new] = carry_fill_paint(old, new, coat["fill_color"][is_new])
    if HAS_FILL_IDS:
        first_free = max(last_fill_id, table.curve("fill_id").max()) + 1
        coat["fill_id"] = _number_fills(table, coat["fill_id"] * is_coated, first_free)
    return lay_grain(obj, _put_on_coats(palette, table, coat, is_coated))


def _number_originals(table: AttributeTable) -> Ints:
    """Return (strokes,): each one's ID as a single number."""
    block, index = table.pairs(ID).astype(np.int64).T
    return (block << 32) + index


def _with_slots_back(palette: Palette, table: AttributeTable) -> AttributeTable:
    """For the originals whose slots were removed while only coats showed."""
    slots = _read(table, _SLOT)
    if slots.min(initial=0) >= 0:
        return table
    for token in np.unique(-slots[slots < 0]).tolist():
        slots[slots == -token] = palette.ensure_slot(palette.find(token))
    return table.with_curves(**{_SLOT: slots})


def _make_coats(palette: Palette, marks: AttributeTable, before: AttributeTable | None) -> dict[str, Array]:
    """Return every stroke column of a coat, for new marks. Their fill ids are negative, to differ from older ones."""
    coat = {name: _read(marks, COAT + name, name) for name in _STROKE_COLUMNS}
    for name, values in coat.items():
        values[:] = DEFAULTS.get(name, 0)
    slots = choose_slots(palette, marks, _find_slots_in_use(palette.obj, before) if before else {})
    coat[_SLOT] = swap_twins(palette.obj, slots, list_textures(palette.obj, marks))
    is_filled = marks.curve(ASKED_FILL) > 0
    if HAS_FILL_IDS:
        coat |= {"fill_id": -marks.curve(ASKED_FILL), "hide_stroke": are_unlined(marks)}
    coat["fill_color"] = follow_line_paint(marks)
    coat["fill_opacity"] = is_filled | HAS_FILL_IDS  # without fill ids, a material fills all its strokes
    return coat | place_gradients(marks)


def _find_slots_in_use(obj: Object, table: AttributeTable) -> dict[int, int]:
    """By key, for the marks in the material that they were given, or that has since been put in its slot."""
    key = table.curve(LEARNED)
    is_as_given = (key > OWN_FILL) & ~are_replaced(table)
    slots = plain_slots(obj, table.curve(COAT + _SLOT))
    is_as_given &= np.isin(slots, [slot for slot, material in enumerate(Palette(obj).materials) if material])
    return dict(zip(key[is_as_given].tolist(), slots[is_as_given].tolist(), strict=True))


def _number_fills(table: AttributeTable, fill: Ints, first_free: int) -> Ints:
    """Return (strokes,) fill ids. The `fill` numbers of two batches may be the same, but not for one original."""
    fills = np.column_stack([table.pairs(ID), table.curve(LOOK), fill])
    _, number = np.unique(fills, axis=0, return_inverse=True)
    return np.where(fill != 0, first_free + number.ravel(), 0).astype(np.int32)


def _put_on_coats(palette: Palette, table: AttributeTable, coat: dict[str, Array], is_coated: Bools) -> AttributeTable:
    """`coat` has a row for every stroke, of which only those that are coated count."""
    present = table.points.keys() | table.curves.keys()
    curves = {UNDER + name: _read(table, name) for name in _STROKE_COLUMNS if name in present}
    for name, values in coat.items():
        shown = _read(table, name)
        shown[is_coated] = values[is_coated]
        if name in present or not _is_default(name, shown):
            curves[name] = shown
    slots = np.column_stack([_read(table, _SLOT), plain_slots(palette.obj, coat[_SLOT])])
    distinct, index = np.unique(slots[is_coated], return_inverse=True)
    tokens = np.zeros_like(slots)
    tokens[is_coated] = np.array([palette.token_of(slot) for slot in distinct.tolist()])[index].reshape(-1, 2)
    curves[MATERIAL_TOKENS] = tokens
    curves[HELD_COLUMNS] = (sum(bit for name, bit in _BITS.items() if name in present) * is_coated).astype(np.int32)

    points = {}
    if present & {_COLOUR, TINT}:
        is_covered = table.runs.repeat(table.curve(LEARNED) > OWN_FILL)[:, None]
        own = _read(table, _COLOUR)
        points = {_COLOUR: np.where(is_covered, _read(table, TINT, _COLOUR), own), UNDER + _COLOUR: own}
    return table.without(ASKED, COAT).with_curves(**curves).with_points(**points)
