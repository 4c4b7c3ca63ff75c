"""Strokes in the coordinates of their shapes: as centre lines, and as the edges of their ink."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...drawing.nibs import are_swept
from ...geometry.ink_edges import FLAT, MITER, ROUND, SQUARE, Pens, trace_edges
from ...geometry.runs import Runs
from ...geometry.vectors import as_complex
from ...strokes import MITER_ANGLE, Strokes
from .document import SHAPE
from .flattening import Subpath, choose_tolerance
from .path_text import format_subpaths
from .shapes import Shape
from .units import LENGTH

_CAPS = {"round": ROUND, "square": SQUARE}
_JOINS = {"round": ROUND, "bevel": FLAT}  # browsers draw SVG 2's other joins as miters
_USUAL_MITER_LIMIT = 4.0
_TAPERED = 0.6  # of a line's mean width; a narrower end reads as a pen's lift, and not as a cut
_STEPS_A_RADIUS = 25  # coordinates are rounded this finely for a line's width, which doesn't show
_FINEST_STEP = 1e-9  # page units, for a drawing with no size
_ORIGIN_AND_AXES = np.array([0, 1, 1j])


class Stroking:
    """A stroke is named by its index.

    Ink is traced in its shape's coordinates, so that a transform stretches the pen as it does in a browser.
    """

    def __init__(self, strokes: Strokes, shapes: Sequence[Shape]) -> None:
        self._strokes = strokes
        self._shapes = shapes
        self._shape_index = strokes.stroke_data[SHAPE]
        self._on_page = as_complex(strokes.positions)
        origin, x_end, y_end = np.array([shape.from_page(_ORIGIN_AND_AXES) for shape in shapes])[self._shape_index].T
        self._from_page = np.array([origin, x_end - origin, y_end - origin])
        self._points = _transform(self._on_page, strokes.runs, self._from_page)
        self._scale = np.array([shape.scale for shape in shapes])[self._shape_index]

        extent = max(np.ptp(self._on_page.real), np.ptp(self._on_page.imag)) + 2 * strokes.radius.max()
        self._tolerance = max(choose_tolerance(extent, radius=0), _FINEST_STEP)
        radius = strokes.runs.mean(strokes.radius)
        step = np.clip(np.where(radius > 0, radius / _STEPS_A_RADIUS, np.inf), _FINEST_STEP, self._tolerance)
        # Rounding shows most along the axis that the transform stretches most.
        stretch = np.array([shape.stretch for shape in shapes])[self._shape_index]
        self._decimals = np.maximum(np.ceil(np.log10(stretch / step)), 0).astype(int)

    def line(self, stroke: int) -> Subpath:
        runs = self._strokes.runs
        return Subpath(self._points[runs.offsets[stroke] : runs.offsets[stroke + 1]], self._strokes.closed[stroke])

    def format_lines(self, which: Bools) -> dict[int, str]:
        """Return the centre lines of those flagged. A dot's point is doubled, since SVG doesn't draw a lone one."""
        strokes = np.flatnonzero(which)
        runs, index = self._strokes.runs.select(strokes)
        points = np.repeat(self._points[index], runs.repeat(np.where(runs.counts == 1, 2, 1)))
        lines = Runs.of(np.maximum(runs.counts, 2))
        texts = format_subpaths(points, lines, self._strokes.closed[strokes], self._decimals[strokes])
        return dict(zip(strokes.tolist(), texts, strict=True))

    def format_outlines(self) -> list[str]:
        """Return the path data of each stroke's ink."""
        strokes = self._strokes
        runs = strokes.runs
        is_non_scaling = np.array([shape.paint["vector-effect"] == "non-scaling-stroke" for shape in self._shapes])
        is_on_page = is_non_scaling[self._shape_index]
        scale = np.where(is_on_page, 1, self._scale)
        points = np.where(runs.repeat(is_on_page), self._on_page, self._points)
        pens = Pens(self.caps, self.joins, self.miter_limits, self._tolerance / scale)
        vertices, rings, lines = trace_edges(points, strokes.radius / runs.repeat(scale), runs, strokes.closed, pens)
        if is_on_page.any():
            outlines = Runs(rings.offsets[lines.offsets])
            vertices = np.where(outlines.repeat(is_on_page), _transform(vertices, outlines, self._from_page), vertices)
        texts = format_subpaths(vertices, rings, np.ones(len(rings), bool), lines.repeat(self._decimals))
        return ["".join(texts[start:stop]) for start, stop in zip(lines.first, lines.offsets[1:], strict=True)]

    @cached_property
    def caps(self) -> Ints:
        """(strokes,). Ends that the look made are round: a flat one would erase a pattern's dot, and chop a taper."""
        source, radius, runs = self._strokes.source, self._strokes.radius, self._strokes.runs
        is_mark = np.bincount(source)[source] > 1
        is_tapered = np.minimum(radius[runs.first], radius[runs.last]) < _TAPERED * runs.mean(radius)
        return np.where(
            is_mark | is_tapered | are_swept(self._strokes), ROUND, self._read_choice("stroke-linecap", _CAPS, FLAT)
        )

    @cached_property
    def joins(self) -> Ints:
        """(strokes,)"""
        own = self._read_choice("stroke-linejoin", _JOINS, MITER)
        return np.select([are_swept(self._strokes), self._miter_angles > 0], [ROUND, MITER], own)

    @cached_property
    def miter_limits(self) -> Floats:
        """(strokes,)"""
        limits = np.array([_read_miter_limit(shape.paint) for shape in self._shapes])[self._shape_index]
        return np.divide(1, np.sin(self._miter_angles / 2), out=limits, where=self._miter_angles > 0)

    @cached_property
    def _miter_angles(self) -> Floats:
        """(strokes,): 0 unless the stroke asks for sharp corners."""
        runs = self._strokes.runs
        return runs.max(self._strokes.point_data.get(MITER_ANGLE, np.zeros(runs.total))).clip(0, np.pi)

    def _read_choice(self, name: str, choices: Mapping[str, int], default: int) -> Ints:
        return np.array([choices.get(shape.paint[name].lower(), default) for shape in self._shapes])[self._shape_index]


def _read_miter_limit(paint: Mapping[str, str]) -> float:
    match = LENGTH.fullmatch(paint["stroke-miterlimit"])
    is_valid = match and not match["unit"] and float(match["number"]) >= 1
    return float(paint["stroke-miterlimit"]) if is_valid else _USUAL_MITER_LIMIT


def _transform(points: Complex2D, runs: Runs, frames: Complex2D) -> Complex2D:
    """`frames` is (3, runs): where each run's origin goes, and its two axes."""
    origin, x_axis, y_axis = frames
    return points.real * runs.repeat(x_axis) + points.imag * runs.repeat(y_axis) + runs.repeat(origin)
