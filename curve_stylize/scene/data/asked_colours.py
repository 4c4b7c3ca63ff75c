"""The colours and fills that new marks ask for, while a job is planned and no material may yet be made."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...arrays import Array, Bools, Ints
from ...colouring import Colouring, number_colourings
from ...geometry.vectors import TINY, norm
from ...strokes import COLOURING, FILL_GROUP, GROWTH, IS_MARK, MOTIF_NUMBER, SHADES, Strokes
from ..schema import ASKED_COLOURING, ASKED_FILL, ASKED_MOTIF, LEARNED, LEARNED_GROWTH, OWN_FILL, OWN_LINE, SHADING
from .attribute_table import AttributeTable
from .colourings import read_colouring
from .materials import INK, plain_slots
from .palettes import Palette, key_of
from .replacements import are_replaced

_NO_SLOT = -1


def ask_for_colours(marks: Strokes) -> dict[str, Array]:
    """Return the columns that tell `Drawing.write` how to colour and fill those that are a style's own marks."""
    is_mark = marks.flags(IS_MARK)
    if not is_mark.any():
        return {}
    column = np.where(is_mark, marks.stroke_data[COLOURING], 0)
    group = marks.stroke_data[FILL_GROUP] * is_mark
    colourings, index = number_colourings(column)
    key = np.array([key_of(colouring) if colouring else 0 for colouring in colourings])[index]
    _, fill = np.unique(marks.source * (group.max() + 1) + group, return_inverse=True)
    growth = {LEARNED_GROWTH: marks.stroke_data[GROWTH].astype(np.float32)} if GROWTH in marks.stroke_data else {}
    shading = {SHADING: marks.flags(SHADES).astype(np.int32)} if SHADES in marks.stroke_data else {}
    return {
        **growth,
        **shading,
        LEARNED: np.where(key > 0, key, np.where(group > 0, OWN_FILL, OWN_LINE) * is_mark).astype(np.int32),
        ASKED_COLOURING: column,
        ASKED_FILL: np.where(group > 0, fill + 1, 0),
        ASKED_MOTIF: marks.stroke_data.get(MOTIF_NUMBER, np.zeros(len(marks), int)) * is_mark,
    }


def choose_slots(palette: Palette, marks: AttributeTable, in_use: Mapping[int, int]) -> Ints:
    """Return (marks,), for new ones. `in_use` has the slots of the keys that the drawing shows already."""
    key = marks.curve(LEARNED)
    own_slots = plain_slots(palette.obj, marks.curve("material_index"))
    is_chosen = are_replaced(marks)
    kinds = np.column_stack([key, np.where(is_chosen | (key == OWN_FILL), own_slots, _NO_SLOT), is_chosen])
    _, first, kind = np.unique(kinds, axis=0, return_index=True, return_inverse=True)
    slots = np.zeros(len(first), np.int32)
    for number in np.argsort(first):  # so that new slots come in the order of the marks
        row = first[number]
        if is_chosen[row]:
            slots[number] = own_slots[row]
        elif key[row] == OWN_FILL:
            slots[number] = palette.slot_for(_fill_with_line(palette, own_slots[row]))
        else:
            known = in_use.get(key[row])
            slots[number] = palette.slot_for(marks.curve(ASKED_COLOURING)[row]) if known is None else known
    return slots[kind.ravel()]


def _fill_with_line(palette: Palette, slot: int) -> Colouring:
    own = read_colouring(palette.materials[slot]) if slot < len(palette.materials) else None
    own = (own or Colouring(line=INK, name="Ink")).showing(line=True, fill=False)
    return replace(own, fill=own.line, fill_holdout=own.line_holdout, name=f"{own.name} Filled")


def are_unlined(marks: AttributeTable) -> Bools:
    return np.array([bool(asked) and asked.line is None for asked in marks.curve(ASKED_COLOURING).tolist()], bool)


def place_gradients(marks: AttributeTable) -> dict[str, Array]:
    """Return the columns that lay a gradient across each new mark, from its first point; none if no mark has one.

    Blender measures a fill's texture from the stroke's first point, with x along its first segment.
    """
    if not any(asked and asked.second_fill for asked in marks.curve(ASKED_COLOURING).tolist()):
        return {}
    runs = marks.runs
    position = marks.points["position"].astype(float)
    offset = position - runs.repeat(position[runs.first])
    x_axis = offset[np.minimum(runs.first + 1, runs.last)]
    following = runs.shift(np.arange(runs.total), 1, np.ones(len(runs), bool))
    y_axis = np.cross(runs.sum(np.cross(offset, offset[following])), x_axis)
    x, y = ((offset * runs.repeat(axis / (norm(axis)[:, None] + TINY))).sum(axis=1) for axis in (x_axis, y_axis))

    angle = np.angle(runs.mean(x + 1j * y))
    turned = (x + 1j * y) * runs.repeat(np.exp(-1j * angle))
    turned = np.column_stack([turned.real, turned.imag])
    low, high = runs.min(turned), runs.max(turned)
    size = (high - low)[:, :1] + TINY
    return {"uv_rotation": -angle, "uv_translation": 0.5 - (low + high) / 2 / size, "uv_scale": np.tile(size, 2)}
