"""Reading the strokes of Edit Examples back: flat, in motifs, and each traced to the example that it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...arrays import Array, Complex2D, Floats
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.polyline import resample
from ...geometry.vectors import TINY, as_complex
from ...strokes import OPACITY, Strokes
from ..examples import Example, Style
from .editing import DRAWN_MOTIF, LINE_RADIUS, SOURCE, Sources, draw_examples, style_number
from .samples import flatten, point_indices

_GUIDE_PROBES = 256  # along a guide, to measure distances to; under a fifth of a motif apart on any usual one
_NEAREST_PART = 0.25  # of a line's points, so that it still belongs to a guide when it is drawn on past the end


@dataclass(frozen=True, eq=False)
class Line:
    """One stroke of an example, or a guide."""

    stroke: int
    """Its index among the strokes that were read, or -1 for a guide that is only implied"""
    points: Complex2D
    channels: Mapping[str, Floats]
    example: int | None
    """Which of the style's examples it came from. None if it is newly drawn"""
    index: Floats
    """For each point, its index in that example's points or guide. A subdivided stroke has fractions"""

    @property
    def is_new(self) -> bool:
        return self.example is None

    @property
    def is_dot(self) -> bool:
        return bool((self.points == self.points[0]).all())

    def old_values(self, values: Array) -> Array:
        """Return (points,) for this line, from `values` (old points,) for the curve that it came from."""
        return np.interp(self.index, np.arange(len(values)), values)

    def select(self, which: Array | slice) -> Self:
        channels = {name: values[which] for name, values in self.channels.items()}
        return replace(self, points=self.points[which], channels=channels, index=self.index[which])

    def reverse(self) -> Self:
        return self.select(slice(None, None, -1))

    def distance_to(self, guide: "Line") -> float:
        """Return the distance within which its nearest part lies."""
        from scipy.spatial import KDTree

        probes = resample(guide.points, _GUIDE_PROBES)
        tree = KDTree(np.column_stack([probes.real, probes.imag]))
        distances, _nearest = tree.query(np.column_stack([self.points.real, self.points.imag]))
        return float(np.quantile(distances, _NEAREST_PART))

    def implied_guide(self, old: Example) -> "Line":
        """The old example's guide, moved as far as most of this line has been."""
        moves = self.points - self.old_values(old.points)
        shift = complex(np.median(moves.real), np.median(moves.imag))
        index = np.arange(len(old.guide), dtype=float)
        return Line(stroke=-1, points=old.guide + shift, channels={}, example=self.example, index=index)


def read_lines(style: Style, examples: Strokes, guides: Strokes | None) -> tuple[list[Line], list[Line], float]:
    """The examples' lines and the guides, in motifs; and the length of one motif in the scene."""
    samples, _ = flatten(examples, guides)  # which also refuses what can't be learned from
    fresh_examples, fresh_guides = draw_examples(style, DRAWN_MOTIF)
    examples = _ensure_sources(examples, fresh_examples)
    all_positions = examples.positions if guides is None else np.concatenate([examples.positions, guides.positions])
    to_plane = axes_facing(drawing_normal(all_positions)).T
    lines = [
        replace(line, channels={**line.channels, "pace": sample.channels["pace"]})
        for line, sample in zip(_split_lines(style, examples, to_plane), samples, strict=True)
    ]
    guide_lines = []
    if guides is not None and len(guides):
        guide_lines = _split_lines(style, _ensure_sources(guides, fresh_guides), to_plane)
    motif = _motif_length(style, lines, guide_lines)
    lines = [_scale_to_motifs(line, motif) for line in lines]
    guide_lines = [_scale_to_motifs(line, motif) for line in guide_lines]
    return lines, guide_lines, motif


def _ensure_sources(strokes: Strokes, fresh: Strokes) -> Strokes:
    """The first release drew examples without their sources. If no point was added or removed, those are known."""
    if SOURCE in strokes.point_data:
        return strokes
    if np.array_equal(strokes.offsets, fresh.offsets):
        return strokes.with_values(**{SOURCE: fresh.point_data[SOURCE]})
    return strokes.with_values(**{SOURCE: np.zeros((strokes.runs.total, len(Sources._fields)))})


def _split_lines(style: Style, strokes: Strokes, to_plane: Floats) -> list[Line]:
    """Return them in the scene's units, each running as its example did. `to_plane` is a (3, 3) rotation."""
    points = as_complex(strokes.positions @ to_plane)
    channels = {
        "width": np.nan_to_num(strokes.radius) / LINE_RADIUS,
        "opacity": strokes.point_data.get(OPACITY, np.ones(len(points))),
    }
    lines = []
    for stroke, own in enumerate(point_indices(strokes)):
        example, index = _trace_source(style, Sources(*strokes.point_data[SOURCE][own].T))
        line = Line(stroke, points[own], {name: values[own] for name, values in channels.items()}, example, index)
        was_switched = np.sign(np.diff(index)).sum() < 0
        lines.append(line.reverse() if was_switched else line)
    return lines


def _trace_source(style: Style, sources: Sources) -> tuple[int | None, Floats]:
    """Return the example that most of a stroke came from, and (points,): each point's index there."""
    count = len(sources.point)
    numbers = sources.example.round().astype(int)
    is_ours = sources.style.round() == style_number(style)
    is_ours &= (numbers >= 0) & (numbers < len(style.examples))
    if not is_ours.any():
        return None, np.zeros(count)
    example = int(np.bincount(numbers[is_ours]).argmax())
    known = np.flatnonzero(is_ours & (numbers == example))
    # Points that were joined on take the index of their nearest known neighbours.
    return example, np.interp(np.arange(count), known, sources.point[known])


def _motif_length(style: Style, lines: list[Line], guides: list[Line]) -> float:
    """Scaling everything changes the unit, but scaling only the lines or only the guides is an edit."""
    of_lines = _median_scale(lines, [example.points for example in style.examples])
    of_guides = _median_scale(guides, [example.guide for example in style.examples])
    if of_lines is None or of_guides is None:
        return of_lines or of_guides or DRAWN_MOTIF
    return float(np.median([of_lines, of_guides, DRAWN_MOTIF]))


def _median_scale(lines: list[Line], old_curves: list[Complex2D]) -> float | None:
    """How many times longer a typical edge is than the one that it came from."""
    scales = [np.empty(0)]
    for line in lines:
        if line.example is not None:
            old_edges = np.abs(np.diff(line.old_values(old_curves[line.example])))
            has_length = old_edges > TINY
            scales.append(np.abs(np.diff(line.points))[has_length] / old_edges[has_length])
    known = np.concatenate(scales)
    return float(np.median(known)) if len(known) else None


def _scale_to_motifs(line: Line, motif: float) -> Line:
    channels = {**line.channels, "width": line.channels["width"] / motif}
    return replace(line, points=line.points / motif, channels=channels)
