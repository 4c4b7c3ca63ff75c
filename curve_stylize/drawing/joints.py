"""Where the end of a stroke lands on a line."""

from dataclasses import dataclass, fields

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..geometry.projection import refine_distances
from ..geometry.vectors import JUST_OFF_ROUND, norm
from ..strokes import UNLINED, Strokes
from .samples import Samples

START, END = 0, 1
"""The two ends of a stroke, as columns."""

_TOUCHING = 0.12 + JUST_OFF_ROUND  # sizes; a hairline's end that is so near a line was meant to meet it
_NEARLY_TOUCHING = 0.3 + JUST_OFF_ROUND  # sizes; a pattern that swung out here would cross the end
_CANDIDATES = 10  # samples near each end, of which a few are on its own line
_COMES_BACK = 4.0  # times the widest gap: how far a line must have gone before it can land on itself


@dataclass(frozen=True)
class Joints:
    """The end of a *stem* lies on or near a *bar*. All are (joints, ...), and an end may have several."""

    stem: Ints
    end: Ints
    """START or END"""
    bar: Ints
    distance: Floats
    """Along the bar, to the place that is nearest to the end"""
    foot: Floats
    """(joints, 3): that place"""
    gap: Floats
    touches: Bools
    """Whether the two meet, rather than nearly meet"""

    def __len__(self) -> int:
        return len(self.stem)

    def select(self, which: Array) -> "Joints":
        return Joints(*(getattr(self, field.name)[which] for field in fields(self)))


def end_points(strokes: Strokes) -> Ints:
    """Return (strokes, 2): the indices of each one's first and last points."""
    return np.column_stack([strokes.runs.first, strokes.runs.last])


def find_joints(samples: Samples, size: float) -> Joints:
    lines = samples.lines
    arc = lines.arc
    is_lined = ~lines.flags(UNLINED)
    radius = lines.runs.mean(lines.radius)
    open_lines = np.flatnonzero(~lines.closed & is_lined)
    tips = lines.positions[end_points(lines)[open_lines].ravel()]
    widest_gap = max(_NEARLY_TOUCHING * size, 2 * radius.max())
    tip, sample, _ = samples.find_nearest(tips, _CANDIDATES, widest_gap + samples.spacing)
    row, end = np.divmod(tip, 2)
    stem = open_lines[row]
    bar = samples.line[sample]

    from_tip = np.abs(samples.distance[sample] - end * arc.length[stem])
    is_apart = (bar != stem) | (from_tip > _COMES_BACK * (widest_gap + samples.spacing))
    candidates = np.flatnonzero(is_apart & is_lined[bar])
    # Each end's samples come nearest first, so the first on each bar is the one to start from.
    _, first = np.unique(tip[candidates] * len(lines) + bar[candidates], return_index=True)
    chosen = candidates[first]
    stem, end, bar, points = stem[chosen], end[chosen], bar[chosen], tips[tip[chosen]]

    distance = refine_distances(lines.positions, arc, bar, points, samples.project(sample[chosen], points))
    foot = arc.locate(bar, distance).read(lines.positions)
    gap = norm(points - foot)
    touches = gap < np.maximum(radius[stem] + radius[bar], _TOUCHING * size)
    return Joints(stem, end, bar, distance, foot, gap, touches).select(touches | (gap < _NEARLY_TOUCHING * size))
