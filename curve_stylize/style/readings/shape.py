"""Whole shapes at any size: a rough loop becomes the example it resembles, and other lines get clean sides.

The paper decodes these too (section 5). Fitting them gives true corners at any size and angle.
"""

from collections.abc import Sequence

import numpy as np

from ...arrays import Complex2D, Floats
from ...geometry.loops import Spans, find_loop_spans, sample_rows
from ...geometry.runs import Runs
from ...geometry.vectors import OFF_ROUND, as_vectors
from ...settings.groups import Pattern
from ..examples import Style
from ..synthesis.segments import depths_of
from .reading import Fallback, Lines, Reading, Redrawn, StrokeMetrics, Swatch
from .sample_lines import draw_oval, make_strokes
from .shape_fitting import ROW_STEPS, RoughLines, fit_sides, fit_whole_shapes

_SMALLEST = 4 + OFF_ROUND  # line radii across; a smaller stroke is a dot
_MOTIFS_ACROSS = 3  # a shape has no motifs, but later stages need a length for its detail
_FRACTIONS = np.linspace(0, 1, ROW_STEPS + 1)


class ShapeReading(Reading):
    name = "shape"
    has_sized_motifs = False
    has_sparse_points = True
    needs_holding_still = False  # it has no chance in it, and a warp would bend its sides
    suits_ink = False

    def motif_lengths(self, strokes: StrokeMetrics, size: float) -> Floats:
        return np.where(strokes.extent > _SMALLEST * strokes.radius, strokes.extent / _MOTIFS_ACROSS, 0.0)

    def estimate_points(self, style: Style, settings: Pattern, length: float) -> float:
        return 0

    def redraw(self, style: Style, lines: Lines, settings: Pattern) -> Redrawn | None:
        runs = lines.arc.runs
        spans = find_loop_spans(lines.local, lines.arc)
        extent = (runs.max(lines.local) - runs.min(lines.local)).max(axis=1)
        rough = _sample_lines(lines, spans, extent)
        curves = [example.points for example in style.examples]
        shapes = [curve for curve in curves if curve[0] == curve[-1]]
        sides = [curve for curve in curves if curve[0] != curve[-1]]

        found = fit_whole_shapes(shapes, rough)
        unexplained = np.setdiff1d(np.arange(len(runs)), list(found))
        found |= fit_sides(sides, rough, unexplained)
        return _gather(found, rough, lines, spans, extent) if found else None

    def list_fallbacks(self, style: Style) -> Sequence[Fallback]:
        """Clean sides without the whole shape, and then the line as drawn."""
        sides = tuple(example for example in style.examples if example.points[0] != example.points[-1])
        return [Fallback(style.changed(examples=sides or style.examples), 1.0), Fallback(style, 0.0)]

    def draw_swatch(self, style: Style) -> Swatch:
        square = np.array([0, 0.5, 0.52 + 0.5j, 0.48j])
        triangle = np.array([0.4 + 0.35j, 1 + 0.37j, 0.7 + 0.9j])
        circle = draw_oval(0.22 + 0.72j, 0.2, 0.2)
        return Swatch(make_strokes(square, triangle, circle, closed=True), size=0.2)


def _sample_lines(lines: Lines, spans: Spans, extent: Floats) -> RoughLines:
    arc = lines.arc
    every = np.arange(len(arc.runs))
    drawn = sample_rows(lines.local, arc, every, arc.length[:, None] * _FRACTIONS) / extent[:, None]
    trimmed = sample_rows(lines.local, arc, every, spans.distances(every[:, None], _FRACTIONS)) / extent[:, None]
    trimmed[spans.loops, -1] = trimmed[spans.loops, 0]
    return RoughLines(drawn, trimmed, spans.loops)


def _gather(found: dict[int, Complex2D], rough: RoughLines, lines: Lines, spans: Spans, extent: Floats) -> Redrawn:
    """`found` has a curve for some lines, in their (lines,) `extent`. Each point belongs where its line is nearest."""
    line = np.array(sorted(found))
    curves = []
    nearest_samples = []
    for index in line:
        curve = found[index][:-1] if rough.is_loop[index] else found[index]  # a closed line doesn't repeat its start
        curves.append(curve)
        nearest_samples.append(np.abs(curve[:, None] - rough.trimmed[index]).argmin(axis=1))

    runs = Runs.of([len(curve) for curve in curves])
    point_line = runs.repeat(line)
    distance = spans.distances(point_line, _FRACTIONS[np.concatenate(nearest_samples)])
    depth = lines.arc.locate(point_line, distance).read(depths_of(lines.local))
    local = as_vectors(np.concatenate(curves) * extent[point_line], depth)
    return Redrawn(line, runs, local, distance, closed=rough.is_loop[line])
