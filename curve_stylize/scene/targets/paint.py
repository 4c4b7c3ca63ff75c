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

from ...arrays import Array, Bools, Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import TINY
from ..compat import Blender
from ..data.conversion import SHAPE_COLUMNS
from ..data.materials import plain_slots
from ..data.tables import WEIGHT, AttributeTable
from ..schema import FLIP, GIVEN_MATERIAL, GIVEN_OPACITY, LINE, LINE_PLACE, OURS

_MATERIAL, _OPACITY = "material_index", "opacity"
"""In paint, the slot that the artist chose, and the factor on the opacity that we gave."""
_AS_GIVEN = -1
_SHAPE = ("position", "radius", "delta_time", _MATERIAL, _OPACITY)


def read_paint(obj: Blender, table: AttributeTable, generated: Collection[str]) -> AttributeTable | None:
    """None if there is none. `generated` names the columns that came with the strokes."""
    if not len(table):
        return None
    others = table.without(OURS, ".selection", *SHAPE_COLUMNS).dropping({*_SHAPE, *generated})
    points = {name: values for name, values in others.points.items() if not name.startswith(WEIGHT) or values.any()}
    curves = dict(others.curves)
    if FLIP in table.curves:
        curves[FLIP] = table.curves[FLIP]
    if _MATERIAL in table.curves:
        slots = plain_slots(obj, table.curves[_MATERIAL])
        if (chosen := slots != table.curve(GIVEN_MATERIAL)).any():
            curves[_MATERIAL] = np.where(chosen, slots, _AS_GIVEN).astype(np.int32)
    if _OPACITY in table.points:
        given = table.points.get(GIVEN_OPACITY, np.float32(1))
        factor = np.where(given > 0, table.points[_OPACITY] / np.where(given > 0, given, 1), 1)
        if (factor != 1).any():
            points[_OPACITY] = factor.astype(np.float32)
    if not (points or curves):
        return None
    points |= {name: table.points[name] for name in ("position", LINE_PLACE) if name in table.points}
    curves[LINE] = table.curves.get(LINE, np.zeros((len(table), 2), np.int32))
    return AttributeTable(table.runs, points, curves, table.types)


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
    points, strokes = _counterparts(paint, table, is_text)
    own = {*table.points, *table.curves} - {_MATERIAL, _OPACITY}
    paint = paint.dropping(own)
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
    return bool(np.isin(_line_numbers(table), _line_numbers(paint)).all())


def _line_numbers(table: AttributeTable) -> Ints:
    """Both labels as one number."""
    labels = table.curves[LINE].astype(np.int64)
    return labels[:, 0] * 2**32 + labels[:, 1]


def _counterparts(old: AttributeTable, new: AttributeTable, is_text: bool) -> tuple[Ints, Ints]:
    """For each new point and each new stroke, the old one whose paint it takes.

    That is on the same line if there was one; or else in the same word or stroke of a rig; or else in what has gone.
    """
    old_lines, new_lines = _line_numbers(old), _line_numbers(new)
    old_places, new_places = old.point(LINE_PLACE), new.points[LINE_PLACE]
    if np.array_equal(old_lines, new_lines) and np.array_equal(old_places, new_places):
        return np.arange(new.runs.total), np.arange(len(new))
    known = np.isin(new_lines, old_lines)
    # All lines on one axis, far enough apart that the nearest point is on the same line.
    numbers = np.unique(np.append(old_lines, new_lines))
    old_axis = old.runs.repeat(4.0 * np.searchsorted(numbers, old_lines)) + old_places
    new_axis = new.runs.repeat(4.0 * np.searchsorted(numbers, new_lines)) + new_places
    points = _nearest(old_axis[:, None], new_axis[:, None])
    old_words, new_words = old.curves[LINE][:, 0], new.curves[LINE][:, 0]
    for word in np.intersect1d(new_words[~known], old_words):
        _match_by_position(points, old, old_words == word, new, ~known & (new_words == word), stretch=is_text)
    if (added := ~np.isin(new_words, old_words)).any():
        replaced = ~np.isin(old_lines, new_lines)
        if is_text and not (added.all() or (~np.isin(old_words, new_words)).any()):
            _continue_from_neighbours(points, new.runs, added)
        else:
            _match_by_position(points, old, replaced if replaced.any() else ~replaced, new, added, stretch=False)
    return points, _commonest(old.runs.run_index[points], new.runs)


def _match_by_position(
    points: Ints, old: AttributeTable, before: Bools, new: AttributeTable, after: Bools, stretch: bool
) -> None:
    """Set the counterparts of some new strokes' points, among some old strokes'. `stretch` lays one on the other."""
    old_rows, new_rows = old.runs.select(before)[1], new.runs.select(after)[1]
    places = [np.nan_to_num(old.points["position"][old_rows], posinf=0, neginf=0), new.points["position"][new_rows]]
    points[new_rows] = old_rows[_nearest(*(map(_in_unit_box, places) if stretch else places))]


def _continue_from_neighbours(points: Ints, runs: Runs, added: Bools) -> None:
    """Words that are typed in go on in the paint of the word before them, or at the start that of the one after."""
    is_added = runs.repeat(added)
    kept = np.flatnonzero(~is_added)
    rows = np.flatnonzero(is_added)
    points[rows] = points[kept[np.maximum(np.searchsorted(kept, rows) - 1, 0)]]


def _in_unit_box(points: Floats) -> Floats:
    return (points - points.min(axis=0)) / max(np.ptp(points, axis=0).max(), TINY)


def _nearest(old: Floats, new: Floats) -> Ints:
    from scipy.spatial import KDTree

    return np.asarray(KDTree(old).query(np.nan_to_num(new))[1], np.intp)


def _commonest(values: Ints, runs: Runs) -> Ints:
    """In each run."""
    span = int(values.max()) + 1
    _, pair, counts = np.unique(runs.run_index * span + values, return_inverse=True, return_counts=True)
    return values[runs.argmax(counts[pair])]


def checksum(paint: AttributeTable | None) -> str:
    """Of the paint, and the places that it is on."""
    columns = {**paint.points, **paint.curves} if paint else {}
    total = 0
    for name in sorted(columns.keys() - {"position"}):
        total = zlib.crc32(name.encode() + columns[name].astype(np.float32).tobytes(), total)
    return str(total)


def pack(paint: AttributeTable) -> bytes:
    """Without its positions, which would soon be out of date."""
    paint = paint.dropping({"position"})
    layout = {"points": list(paint.points), "curves": list(paint.curves), "types": dict(paint.types)}
    stream = io.BytesIO()
    for values in (np.array(json.dumps(layout)), paint.runs.offsets, *paint.points.values(), *paint.curves.values()):
        np.save(stream, values)
    return stream.getvalue()


def unpack(content: bytes) -> AttributeTable | None:
    """None if it is damaged."""
    stream = io.BytesIO(content)

    def columns(names: list[str]) -> dict[str, Array]:
        return {name: np.load(stream) for name in names}

    try:
        layout = json.loads(str(np.load(stream)))
        return AttributeTable(
            Runs(np.load(stream)), columns(layout["points"]), columns(layout["curves"]), layout["types"]
        )
    except (ValueError, EOFError):
        return None
