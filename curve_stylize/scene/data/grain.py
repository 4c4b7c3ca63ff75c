"""Where a medium's strip lies on each stroke, in Blender's `u_scale` and `u_translation`.

They are set as a drawing is written, and put back as it is read, so nothing else takes them for the artist's paint.
"""

from dataclasses import replace

import numpy as np
from bpy.types import Object

from ...media import MEDIA, Lines, draw_chances, repeat_strip, stretch_sweep
from ..compat import Blender
from ..schema import PATTERN, UNDER_GRAIN
from .attribute_table import DEFAULTS, AttributeTable
from .twins import texture_of

_COLUMNS = ("u_scale", "u_translation")
_LAID = 1  # in the last column of UNDER_GRAIN. To this is added a bit for each of _COLUMNS that the table had
_HAD = (2, 4)


def lay_grain(obj: Object, table: AttributeTable) -> AttributeTable:
    """For a table with the materials that will show."""
    table = take_off_grain(table)
    slots = table.curve("material_index")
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
    for slot, (material, texture) in twins.items():
        style: Blender = material and material.grease_pencil
        if texture.runs_dry:
            place = stretch_sweep(MEDIA[texture.medium], lines)
        else:
            columns, rows = style.stroke_image.size if style.stroke_image else (1, 1)
            place = repeat_strip(max(columns, 1) / max(rows, 1), lines._replace(chance=chance * (not texture.stamp)))
        laid[slots == slot] = np.nan_to_num(np.column_stack(place))[slots == slot]
    had = sum(bit for name, bit in zip(_COLUMNS, _HAD, strict=True) if name in table.curves)
    under[np.isin(slots, list(twins)), 2] = _LAID + had
    return table.with_curves(**dict(zip(_COLUMNS, laid.T, strict=True)), **{UNDER_GRAIN: under})


def take_off_grain(table: AttributeTable) -> AttributeTable:
    """With the strokes' own values again, and without the columns that only the grain needed."""
    if UNDER_GRAIN not in table.curves:
        return table
    under = table.curves[UNDER_GRAIN]
    flags = under[:, 2].astype(int)
    gone = [UNDER_GRAIN]
    for index, (name, bit) in enumerate(zip(_COLUMNS, _HAD, strict=True)):
        own = np.where(flags > 0, under[:, index], table.curve(name)).astype(np.float32)
        table = table.with_curves(**{name: own})
        if not (flags & bit).any() and (own == DEFAULTS.get(name, 0)).all():
            gone.append(name)
    return replace(table.drop(gone), types={name: kind for name, kind in table.types.items() if name not in gone})
