"""Shading the results of some originals, and putting the marks among them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array, Bools, Floats, Ints
from ...colouring import Colouring, as_column
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, norm
from ...pipeline import shade
from ...recipe import Recipe
from ...shading.assembly import Backdrop
from ...strokes import COLOURING, FILL_GROUP, FILLED, GROWTH, SHADES, Strokes
from ..data.attribute_table import AttributeTable
from ..data.materials import INK
from ..schema import LEARNED, SHADED_FILL, SHADING, SHADING_GAP, SHAPE, WRITTEN_AT, WRITTEN_INK
from .tracking import is_paint

_SAMPLES = 48  # round an outline, whose weights and colours are blended across its inside
_INK = Colouring(line=INK, fill=INK, name="Ink")


@dataclass(frozen=True)
class Shaded:
    marks: Strokes
    """In the world, with their holdouts. Each one's source is the first original of its shape"""
    has_lost_fill: Bools
    """(originals,)"""
    fill_group: Ints
    """(originals,)"""

    @classmethod
    def draw(
        cls,
        results: Strokes,
        paint: Mapping[str, Array],
        recipe: Recipe,
        beside: Strokes | None,
        backdrop: Backdrop | None,
    ) -> "Shaded | None":
        """`paint` has the COLOURING, FILL_GROUP and FILLED of each original. None if nothing is shaded."""
        colourings = as_column(map(_colour_marks, paint[COLOURING].tolist(), paint[FILLED].tolist()))
        is_filled = results.flags(FILLED) & paint[FILLED][results.source]
        own = {COLOURING: colourings[results.source], FILL_GROUP: paint[FILL_GROUP][results.source], FILLED: is_filled}
        shaded = shade(results.with_stroke_data(**own), recipe, beside, backdrop)
        is_mark = shaded.flags(SHADES)
        if not is_mark.any():
            return None
        has_lost_fill = np.zeros(len(colourings), bool)
        has_lost_fill[results.source[is_filled & ~shaded.flags(FILLED)[~is_mark]]] = True
        marks = shaded.select(is_mark)
        marks = replace(marks, stroke_data={name: data for name, data in marks.stroke_data.items() if name != GROWTH})
        return cls(marks, has_lost_fill, paint[FILL_GROUP])

    def put_under(
        self, results: AttributeTable, source: Ints, marks: AttributeTable, mark_source: Ints, lines: AttributeTable
    ) -> tuple[AttributeTable, Ints]:
        """Return the tracked `results` with the `marks` among them, and the source of each, a row of the `lines`."""
        marks = marks.with_points(**_spread_paint(marks, mark_source, lines, self.fill_group))
        cleared = {name: np.zeros_like(marks.curves[name]) for name in marks.curves.keys() & {"fill_id", "hide_stroke"}}
        tracking = {
            SHADING: np.bincount(mark_source)[mark_source].astype(np.int32),
            SHADING_GAP: _measure_gaps(marks, mark_source, lines)[mark_source].astype(np.float32),
            SHAPE: np.column_stack([marks.runs.counts, marks.curve("cyclic")]),
        }
        is_cleared = self.has_lost_fill[source] & (results.curve(LEARNED) == 0)
        if is_cleared.any():
            opacity = results.curve("fill_opacity").astype(np.float32)
            results = results.with_curves(**{SHADED_FILL: opacity * is_cleared}, fill_opacity=opacity)
        table = AttributeTable.join([marks.with_curves(**cleared, **tracking), results])
        ink = np.column_stack([table.point("radius"), table.point("opacity")]).astype(np.float32)
        table = table.with_points(**{WRITTEN_AT: table.points["position"], WRITTEN_INK: ink})
        sources = np.append(mark_source, source)
        order = np.argsort(sources, kind="stable")
        return table.select(order), sources[order]


def _colour_marks(own: Colouring | None, is_filled: bool) -> Colouring | None:
    """A closed line is shaded in its own material, and so needs no colouring."""
    own = own or _INK
    return replace(own, name=f"{own.name} Shading".strip()) if is_filled else None


def _measure_gaps(marks: AttributeTable, source: Ints, lines: AttributeTable) -> Floats:
    """Return (lines,): about how far apart the marks of each lie, be they lines or dots."""
    position = lines.points["position"].astype(float)
    position -= lines.runs.repeat(position[lines.runs.first])
    area = norm(lines.runs.sum(np.cross(position, position[lines.arc.following]))) / 2
    shows = marks.runs.max(marks.point("radius")) > 0
    length, count = (np.bincount(source, values * shows, len(lines)) for values in (marks.arc.length, 1))
    return np.asarray(area / (length + np.sqrt(area * count) + TINY))


def _spread_paint(marks: AttributeTable, source: Ints, lines: AttributeTable, group: Ints) -> dict[str, Array]:
    """Return the point attributes that marks take from their outlines, such as vertex weights.

    Each place on an outline counts by its inverse squared distance, as in Poisson's kernel, so a bend spreads smoothly.
    """
    start = marks.runs.repeat(lines.runs.first[source])
    spread = {name: values[start] for name, values in lines.points.items() if is_paint(name)}
    varying = [name for name, values in spread.items() if values.dtype.kind == "f" and np.ptp(lines.points[name]) > 0]
    if not varying:
        return spread
    samples, distance = lines.arc.space_evenly(np.full(len(lines), _SAMPLES))
    places = lines.arc.locate(samples.run_index, distance)
    sampled = {name: places.read(lines.points[name]) for name in ("position", *varying)}
    shapes, counts = np.unique(marks.runs.repeat(source), return_counts=True)
    for shape, points in zip(shapes, Runs.of(counts).split(np.arange(marks.runs.total)), strict=True):
        rows = samples.select(group == group[shape] if group[shape] else np.array([shape]))[1]
        if names := [name for name in varying if np.ptp(sampled[name][rows], axis=0).any()]:
            from scipy.spatial.distance import cdist

            squared = cdist(marks.points["position"][points], sampled["position"][rows], "sqeuclidean")
            share = lines.arc.length[samples.run_index[rows]] / (squared + TINY)
            share /= share.sum(axis=1, keepdims=True)
            for name in names:
                spread[name][points] = share @ sampled[name][rows]
    return spread
