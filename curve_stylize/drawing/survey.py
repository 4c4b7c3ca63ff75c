"""What is known of a whole drawing, for the stages to read."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Bools
from ..geometry.vectors import are_finite, norm
from ..strokes import FILLED, KEEPS_SHAPE, PENDING, UNLINED, Strokes
from .joints import Joints, find_joints
from .samples import Samples

_SAMPLES_A_SIZE = 3  # so that a junction is placed to within a small part of a motif
_FARTHEST_NEIGHBOUR = 4.0  # sizes; no two patterns reach each other across more


@dataclass(frozen=True)
class Survey:
    """Each part is worked out when it is first asked for."""

    drawn: Strokes
    """Prepared, and each its own source"""
    beside: Strokes | None
    """Other lines, which are not ours to change"""
    size: float

    @cached_property
    def lines(self) -> Strokes:
        """The drawn strokes, and after them the neighbours that are near enough to matter."""
        parts = [self.drawn]
        if self.beside is not None and len(self.beside):
            parts.append(_pick_near(self.beside, self.drawn, _FARTHEST_NEIGHBOUR * self.size))
        return Strokes.join([_strip(part) for part in parts if len(part)]) if len(parts) > 1 else self.drawn

    def with_neighbours(self, results: Strokes) -> Strokes:
        """Results, and after them the neighbours among the `lines`."""
        neighbours = np.arange(len(self.drawn), len(self.lines))
        return Strokes.join([_strip(results), self.lines.select(neighbours)]) if len(neighbours) else results

    @cached_property
    def samples(self) -> Samples:
        return Samples(self.lines, self.size / _SAMPLES_A_SIZE)

    @cached_property
    def joints(self) -> Joints:
        return find_joints(self.samples, self.size)

    @cached_property
    def landed_ends(self) -> Bools:
        """(drawn, 2): whether each stroke's start and end lie on a line."""
        joints = self.joints.select(self.joints.touches)
        lands = np.zeros((len(self.lines), 2), bool)
        lands[joints.stem, joints.end] = True
        return lands[: len(self.drawn)]


def _pick_near(beside: Strokes, drawn: Strokes, reach: float) -> Strokes:
    """Those that show a line, and whose boxes come within `reach` of the box round all that is `drawn`."""
    runs = beside.runs
    beside = beside.select(runs.min(are_finite(beside.positions)) & ~beside.flags(UNLINED))
    if not len(beside):
        return beside
    below = drawn.positions.min(axis=0) - beside.runs.max(beside.positions)
    above = beside.runs.min(beside.positions) - drawn.positions.max(axis=0)
    near = beside.select(norm(np.maximum(below, above).clip(0)) < reach)
    return near.with_values(radius=np.abs(np.nan_to_num(near.radius)))


def _strip(strokes: Strokes) -> Strokes:
    """Without the data that the survey doesn't read, which neighbours may hold in another shape."""
    return replace(
        strokes,
        point_data={},
        stroke_data={name: strokes.flags(name) for name in (FILLED, UNLINED, KEEPS_SHAPE, PENDING)},
    )
