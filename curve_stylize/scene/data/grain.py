"""Which of a medium's strips each stroke has, and where that lies on it, in Blender's `u_scale` and `u_translation`.

They are set as a drawing is written, and put back as it is read, so nothing else takes them for the artist's paint.
"""

from dataclasses import replace

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...media import DOTS, FIRM, MEDIA, Lines, choose_touches, draw_chances, repeat_strip, stretch_sweep
from ..compat import Blender, present
from ..schema import PATTERN, PLAIN_MATERIAL, UNDER_GRAIN
from .attribute_table import DEFAULTS, AttributeTable
from .dots import are_dots_apart
from .materials import paints, swap_twins
from .twins import has_blooms, texture_of

_SLOT = "material_index"
_COLUMNS = ("u_scale", "u_translation")
_LAID = 1  # in the last column of UNDER_GRAIN. To this is added a bit for each of _COLUMNS that the table had
_HAD = (2, 4)
_SHIFT = "uv_translation"  # of a fill's sheet, which Blender starts afresh at each stroke's first point
_SHIFTED, _HAD_SHIFT = 8, 16  # two more bits
_SHIFT_ROWS = 37  # one chance gives both coordinates, as it runs through so many rows of the sheet


def lay_grain(obj: Object, table: AttributeTable) -> AttributeTable:
    """For a table with the materials that will show."""
    table = _with_touches(obj, take_off_grain(obj, table))
    slots = table.curve(_SLOT)
    twins = {
        slot: (own.material, texture)
        for slot, own in enumerate(obj.material_slots)
        if (texture := texture_of(own.material)) and not texture.is_dabs and (slots == slot).any()
    }
    if not twins:
        return table
    under = np.column_stack([*map(table.curve, _COLUMNS), np.zeros(len(table))]).astype(np.float32)
    laid = under[:, :2].copy()
    width = np.nan_to_num(2 * table.runs.mean(table.point("radius")))
    chance = draw_chances(table.curves.get(PATTERN, np.arange(len(table))))
    lines = Lines(table.arc.length, table.arc.closed, width, table.runs.mean(table.point("opacity")), chance)
    sheet_side = np.zeros(len(table))
    for slot, (material, texture) in twins.items():
        if has_blooms(present(material)):
            sheet_side[slots == slot] = texture.sheet_side
        style: Blender = material and material.grease_pencil
        if texture.touch == DOTS:  # each has the whole image
            continue
        if texture.runs_dry:
            place = stretch_sweep(MEDIA[texture.medium], lines)
        else:
            columns, rows = style.stroke_image.size if style.stroke_image else (1, 1)
            place = repeat_strip(max(columns, 1) / max(rows, 1), lines._replace(chance=chance * (not texture.stamp)))
        laid[slots == slot] = np.nan_to_num(np.column_stack(place))[slots == slot]
    had = sum(bit for name, bit in zip(_COLUMNS, _HAD, strict=True) if name in table.curves)
    under[np.isin(slots, list(twins)), 2] = _LAID + had
    table = table.with_curves(**dict(zip(_COLUMNS, laid.T, strict=True)), **{UNDER_GRAIN: under})
    return _shift_sheets(table, sheet_side * paints(obj, table).filled, chance)


def _shift_sheets(table: AttributeTable, sheet_side: Floats, chance: Floats) -> AttributeTable:
    """Give each fill its own part of the sheet, unless the artist has placed it. Both arrays are (strokes,)."""
    own = table.curves.get(_SHIFT, np.zeros((len(table), 2)))
    is_shifted = (sheet_side > 0) & ~own.any(axis=1)
    if not is_shifted.any():
        return table
    shift = (is_shifted * sheet_side)[:, None] * np.column_stack([chance, chance * _SHIFT_ROWS % 1])
    under = table.curves[UNDER_GRAIN].copy()
    under[is_shifted, 2] += _SHIFTED + _HAD_SHIFT * (_SHIFT in table.curves)
    return table.with_curves(**{_SHIFT: (own + shift).astype(np.float32), UNDER_GRAIN: under})


def _with_touches(obj: Object, table: AttributeTable) -> AttributeTable:
    """Each stroke in a medium gets the twin for its touch."""
    slots = table.curve(_SLOT).astype(np.int32)
    swapped = slots.copy()
    for slot, texture in enumerate([texture_of(own.material) for own in obj.material_slots]):
        if texture and not texture.is_dabs and (slots == slot).any():
            touches = np.full(len(table), FIRM)
            if not texture.stamp:
                shows_fill = paints(obj, table).filled & (table.curve("fill_opacity") > 0)
                touches = choose_touches(MEDIA[texture.medium], table.runs, table.point("opacity"), shows_fill)
            touches[are_dots_apart(obj, table)] = DOTS
            for touch in set(touches[slots == slot].tolist()) - {texture.touch}:
                twin_slot = swap_twins(obj, np.array([slot]), [replace(texture, touch=touch)])
                swapped[(slots == slot) & (touches == touch)] = twin_slot
    return table if np.array_equal(slots, swapped) else table.with_curves(**{_SLOT: swapped})


def _without_touches(obj: Object, table: AttributeTable) -> AttributeTable:
    """Twins that differ only in touch count as the first of them, or one line's marks would seem repainted."""
    if _SLOT not in table.curves:
        return table
    slots = table.curves[_SLOT].copy()
    first: dict[object, int] = {}
    for slot, own in enumerate(obj.material_slots):
        if texture := texture_of(own.material):
            family = present(own.material)[PLAIN_MATERIAL], replace(texture, touch=FIRM)
            slots[slots == slot] = first.setdefault(family, slot)
    return table.with_curves(**{_SLOT: slots})


def take_off_grain(obj: Object, table: AttributeTable) -> AttributeTable:
    """With the strokes' own values again, and without the columns that only the grain needed."""
    if UNDER_GRAIN not in table.curves:
        return table
    table = _without_touches(obj, table)
    under = table.curves[UNDER_GRAIN]
    flags = under[:, 2].astype(int)
    gone = [UNDER_GRAIN]
    for index, (name, bit) in enumerate(zip(_COLUMNS, _HAD, strict=True)):
        own = np.where(flags > 0, under[:, index], table.curve(name)).astype(np.float32)
        table = table.with_curves(**{name: own})
        if not (flags & bit).any() and (own == DEFAULTS.get(name, 0)).all():
            gone.append(name)
    if _SHIFT in table.curves and (flags & _SHIFTED).any():
        own = np.where((flags & _SHIFTED)[:, None], 0, table.curves[_SHIFT]).astype(np.float32)
        table = table.with_curves(**{_SHIFT: own})
        if not (flags & _HAD_SHIFT).any() and not own.any():
            gone.append(_SHIFT)
    return replace(table.drop(gone), types={name: kind for name, kind in table.types.items() if name not in gone})
