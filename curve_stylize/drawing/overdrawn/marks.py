"""A coarse look at all the strokes, to find the few that deserve a close one."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, normalize, round_stable
from ...strokes import Strokes
from ..samples import find_cells

if TYPE_CHECKING:
    from scipy.spatial import KDTree

_MOST_MARKS = 2000  # on one stroke, which bounds the work on a huge one
_MOST_MARKS_IN_ALL = 500_000  # which bounds it on a dense scribble
_MOST_ACROSS = 24.0  # marks in a cell that run every way; a rough sketch has fewer, but for its densest knots


@dataclass(frozen=True)
class Marks:
    """Places along every stroke, which unlike `Samples` have a spacing for each. The arrays are (marks, ...)."""

    runs: Runs
    distance: Floats
    points: Floats

    @classmethod
    def of(cls, strokes: Strokes, spacing: Floats) -> "Marks":
        """With marks about `spacing` (strokes,) apart, each in the middle of its stretch."""
        arc = strokes.arc
        wanted = np.minimum(arc.length / (spacing + TINY), _MOST_MARKS)
        counts = np.maximum(round_stable(wanted * min(1, _MOST_MARKS_IN_ALL / (wanted.sum() + 1))), 1)
        marks = Runs.of(counts)
        distance = (marks.index_in_run + 0.5) * marks.repeat(arc.length / counts)
        points = arc.locate(marks.run_index, distance).read(strokes.positions)
        return cls(marks, distance, points)

    @property
    def stroke(self) -> Ints:
        return self.runs.run_index

    @cached_property
    def tree(self) -> "KDTree":
        from scipy.spatial import KDTree

        return KDTree(self.points, leafsize=32, balanced_tree=False, compact_nodes=False)

    def find_buried(self, width: Floats) -> Bools:
        """Return (strokes,): those in a scribble, where cells of their `width` (strokes,) are crossed every way.

        Any number of tries at one line are no scribble, since they all run one way.
        """
        if len(self.runs) <= _MOST_ACROSS:
            return np.zeros(len(self.runs), bool)
        cell, count = find_cells(self.points, self.runs.repeat(np.where(width > 0, width, 1))[:, None])
        if count.max() <= _MOST_ACROSS:
            return np.zeros(len(self.runs), bool)
        every = np.arange(self.runs.total)
        behind, ahead = (self.runs.shift(every, by, np.zeros(len(self.runs), bool)) for by in (-1, 1))
        heading = normalize(self.points[ahead] - self.points[behind])
        # Over all pairs of headings in a cell, the sums of 1 and of the squared cosine. A lone mark has no heading.
        headed = np.bincount(cell, heading.any(axis=1))
        aligned = sum(np.bincount(cell, one * other) ** 2 for one in heading.T for other in heading.T)
        across = 2 * (headed**2 - aligned) / np.maximum(headed, 1)  # the mean squared sine of random ones is a half
        return self.runs.mean(across[cell]) > _MOST_ACROSS

    def find_near(self, points: Floats, within: Floats, most: int) -> tuple[Ints, Ints]:
        """Return two arrays (n,): one of `points` (m, 3), and one of its `most` nearest marks `within` (m,) of it."""
        distance, mark = self.tree.query(points, most, distance_upper_bound=within.max(initial=0))
        point, rank = np.nonzero(distance < within[:, None])
        return point, np.asarray(mark)[point, rank]
