"""Carrying what the artist gave to generated strokes over to those that replace them.

Paint is all but shape and width: materials, colours, opacity, weights and any other attribute. It is held as a table
of the strokes that it was read from.
"""

import io
import json
import zlib
from collections.abc import Collection
from dataclasses import replace

import numpy as np
from bpy.types import Object

from ...arrays import Array, Ints
from ...geometry.runs import Runs
from ..data.attribute_table import WEIGHT, AttributeTable
from ..data.conversion import SHAPE_COLUMNS
from ..data.materials import plain_slots
from ..schema import FLIP, GIVEN_MATERIAL, GIVEN_OPACITY, LINE, LINE_PLACE, OURS, REPLACES, TINT
from .counterparts import find_counterparts, line_numbers

_MATERIAL = "material_index"
"""In paint, the slot that the artist chose."""
_OPACITY = "opacity"
"""In paint, the artist's factor on the opacity that we gave."""
_AS_GIVEN = -1  # in place of a slot, where the artist chose none
_SHAPE = ("position", "radius", "delta_time", _MATERIAL, _OPACITY)


def read_paint(obj: Object, table: AttributeTable, generated: Collection[str]) -> AttributeTable | None:
    """None if there is none. `generated` names the columns that came with the strokes."""
    if not len(table):
        return None
    others = table.without(OURS, ".selection", *SHAPE_COLUMNS).drop({*_SHAPE, *generated})
    points = {name: values for name, values in others.points.items() if not name.startswith(WEIGHT) or values.any()}
    curves = dict(others.curves)
    curves |= {name: table.curves[name] for name in (FLIP, REPLACES) if name in table.curves}
    if TINT in table.points:
        points[TINT] = table.points[TINT]
    if (slots := _read_chosen_slots(obj, table)) is not None:
        curves[_MATERIAL] = slots
    if (factors := _read_opacity_factors(table)) is not None:
        points[_OPACITY] = factors
    if not (points or curves):
        return None
    points |= {name: table.points[name] for name in ("position", LINE_PLACE) if name in table.points}
    curves[LINE] = table.curves.get(LINE, np.zeros((len(table), 2), np.int32))
    return AttributeTable(table.runs, points, curves, table.types)


def _read_chosen_slots(obj: Object, table: AttributeTable) -> Ints | None:
    """Return (strokes,), or None if all have the material that we gave."""
    if _MATERIAL not in table.curves:
        return None
    slots = plain_slots(obj, table.curves[_MATERIAL])
    is_chosen = slots != table.curve(GIVEN_MATERIAL)
    return np.where(is_chosen, slots, _AS_GIVEN).astype(np.int32) if is_chosen.any() else None


def _read_opacity_factors(table: AttributeTable) -> Array | None:
    """Return (points,), or None if all have the opacity that we gave."""
    if _OPACITY not in table.points:
        return None
    given = table.points.get(GIVEN_OPACITY, np.float32(1))
    divisor = np.where(given > 0, given, 1)
    factors = np.where(given > 0, table.points[_OPACITY] / divisor, 1)
    return factors.astype(np.float32) if (factors != 1).any() else None


def is_visible(paint: AttributeTable) -> bool:
    """Blender's tools add attributes at their defaults too, which change nothing."""
    has_weights = any(name.startswith(WEIGHT) for name in paint.points)
    has_colour = paint.point("vertex_color").any() or paint.curve("fill_color").any()
    return bool(has_weights or has_colour or _OPACITY in paint.points or _MATERIAL in paint.curves)


def mark_as_given(table: AttributeTable) -> AttributeTable:
    """Note the materials and opacities of new strokes, so that the artist's changes can be told from them."""
    if table.curve(_MATERIAL).any():
        table = table.with_curves(**{GIVEN_MATERIAL: table.curves[_MATERIAL].astype(np.int32)})
    if _OPACITY in table.points:
        table = table.with_points(**{GIVEN_OPACITY: table.points[_OPACITY]})
    return table


def apply_paint(paint: AttributeTable, table: AttributeTable, is_text: bool) -> AttributeTable:
    """Paint keeps its place in space where lines have changed, except in text, whose words move and take it along."""
    points, strokes = find_counterparts(paint, table, is_text)
    own = {*table.points, *table.curves} - {_MATERIAL, _OPACITY}
    paint = paint.drop(own)
    point_columns = {name: values[points] for name, values in paint.points.items()}
    curve_columns = {name: values[strokes] for name, values in paint.curves.items()}
    if _OPACITY in point_columns:
        point_columns[_OPACITY] = (point_columns[_OPACITY] * table.point(_OPACITY)).astype(np.float32)
    if _MATERIAL in curve_columns:
        chosen = curve_columns[_MATERIAL]
        curve_columns[_MATERIAL] = np.where(chosen == _AS_GIVEN, table.curve(_MATERIAL), chosen)
    types = {name: kind for name, kind in paint.types.items() if name in point_columns or name in curve_columns}
    return replace(table, types={**table.types, **types}).with_points(**point_columns).with_curves(**curve_columns)


def covers(paint: AttributeTable, table: AttributeTable) -> bool:
    """Whether it has every line of the table."""
    return bool(np.isin(line_numbers(table), line_numbers(paint)).all())


def checksum(paint: AttributeTable | None) -> str:
    """Of the paint, and the places that it is on."""
    columns = {**paint.points, **paint.curves} if paint else {}
    total = 0
    for name in sorted(columns.keys() - {"position"}):
        total = zlib.crc32(name.encode() + columns[name].astype(np.float32).tobytes(), total)
    return str(total)


def pack(paint: AttributeTable) -> bytes:
    """Without its positions, which would soon be out of date."""
    paint = paint.drop({"position"})
    layout = {"points": list(paint.points), "curves": list(paint.curves), "types": dict(paint.types)}
    stream = io.BytesIO()
    for values in (np.array(json.dumps(layout)), paint.runs.offsets, *paint.points.values(), *paint.curves.values()):
        np.save(stream, values)
    return stream.getvalue()


def unpack(content: bytes) -> AttributeTable | None:
    """None if it is damaged."""
    stream = io.BytesIO(content)

    def load_columns(names: list[str]) -> dict[str, Array]:
        return {name: np.load(stream) for name in names}

    try:
        layout = json.loads(str(np.load(stream)))
        runs = Runs(np.load(stream))
        points = load_columns(layout["points"])
        curves = load_columns(layout["curves"])
        return AttributeTable(runs, points, curves, layout["types"])
    except (ValueError, EOFError):
        return None
