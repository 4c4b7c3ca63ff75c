"""What differs between a result as it is now, and as we wrote it."""

import numpy as np

from ...arrays import Array, Bools, Floats
from ...geometry.arc_length import CurveSamples
from ...geometry.placement import UNMOVED, Placement, find_exact_placement, fit_similarity
from ...geometry.vectors import TINY, norm
from ..data.attribute_table import AttributeTable
from ..schema import ALONG
from .tracking import (
    ANGLE_SHIFTS,
    as_written,
    column_like,
    is_paint,
    places_on,
)

SAME_SCALE = 0.01
"""Relative. Widths that have grown as the shape has, to within this, were scaled with it."""
_SAME_VALUE = 1e-4  # relative; a smaller change of a width, colour or weight is rounding
_SAME_BYTE = 0.01  # a byte colour is rounded to this
_VISIBLE_PAINT = 0.01  # a point is added to the original only for a larger change of colour or weight than this
_VISIBLE_BEND = 0.1  # line radii; the same for its shape
_THINNEST = 1e-4  # of its extent; the same for a line that has no width


def move_strokes(strokes: AttributeTable, placement: Placement) -> AttributeTable:
    if placement is UNMOVED:
        return strokes
    names = [name for name in ("position", "handle_left", "handle_right") if name in strokes.points]
    return strokes.with_points(**{name: placement.move(strokes.points[name]).astype(np.float32) for name in names})


def as_floats(values: Array) -> Floats:
    """An absent attribute reads as integers. Single floats stay single, to be compared as Blender holds them."""
    return values * 1.0


def differs(name: str, now: Array, written: Array, types: AttributeTable) -> Bools:
    """Return (points,): where an attribute has been changed."""
    if now.dtype.kind != "f":
        changed = now != written
    elif name == "radius":
        changed = np.abs(now - written) > _SAME_VALUE * (np.abs(written) + _SAME_VALUE)
    else:
        least = _SAME_BYTE if types.types.get(name) == "BYTE_COLOR" else _SAME_VALUE
        changed = np.abs(now - written) > least * np.maximum(np.abs(written), 1)
    return changed.reshape(len(changed), -1).any(axis=1)


def paint_columns(
    results: AttributeTable, lines: AttributeTable, places: CurveSamples
) -> dict[str, tuple[Array, Array]]:
    """For each attribute that is read back as it is: its values now, and as we wrote them."""
    found = {}
    for name, like in {**lines.points, **results.points}.items():
        if is_paint(name) or name in ANGLE_SHIFTS:
            found[name] = column_like(results, name, like), places.read(column_like(lines, name, like))
    for name in ANGLE_SHIFTS.keys() & found.keys():
        now, written = found[name]
        found[name] = now - results.point(ANGLE_SHIFTS[name]), written
    return found


def written_positions(results: AttributeTable, lines: AttributeTable, places: CurveSamples) -> Floats:
    return as_written(results, "position", places.read(lines.points["position"].astype(float)))


def locate_points(result: AttributeTable, line: AttributeTable) -> CurveSamples:
    return places_on(line, np.zeros(result.runs.total, int), result.point(ALONG).astype(float))


def best_placement(written: Floats, now: Floats, likely: Placement) -> Placement:
    return find_exact_placement(written, now, likely) or fit_similarity(written, now, likely)


def median_ratio(now: Floats, written: Floats) -> float:
    shown = written > TINY + _SAME_VALUE * written.max()
    ratio = float(np.median(now[shown] / written[shown])) if shown.any() else 1.0
    return 1.0 if abs(ratio - 1) <= _SAME_VALUE else ratio


def visible_values(stroke: AttributeTable, names: list[str]) -> Floats:
    """Return (points, k): the positions and those attributes, scaled so that a difference of 1 just shows."""
    position = stroke.points["position"].astype(float)
    thinnest = _THINNEST * float(norm(np.ptp(position, axis=0))) + TINY
    bend = max(_VISIBLE_BEND * float(stroke.point("radius").mean()), thinnest)
    columns = [position / bend]
    for name in set(names) - {"position"}:
        values = stroke.points[name].reshape(len(position), -1).astype(float)
        columns.append(values / (bend if name == "radius" else _VISIBLE_PAINT))
    return np.hstack(columns)
