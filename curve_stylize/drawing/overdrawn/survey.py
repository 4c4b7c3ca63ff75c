"""A coarse look at all the strokes, to find the few that deserve a close one."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, round_stable
from ...strokes import Strokes

_MOST_MARKS = 2000  # on one stroke, which bounds the work on a huge one
_MOST_MARKS_IN_ALL = 500_000  # which bounds it on a dense scribble


@dataclass(frozen=True)
class Survey:
    """Marks at even distances along every stroke, in a k-d tree. The arrays are (marks, ...)."""

    stroke: Ints
    distance: Floats
    points: Floats
    tree: Any

    @classmethod
    def of(cls, strokes: Strokes, spacing: Floats) -> "Survey":
        """With marks about `spacing` (strokes,) apart, each in the middle of its stretch."""
        from scipy.spatial import KDTree

        arc = strokes.arc
        wanted = np.minimum(arc.length / (spacing + TINY), _MOST_MARKS)
        counts = np.maximum(round_stable(wanted * min(1, _MOST_MARKS_IN_ALL / (wanted.sum() + 1))), 1)
        marks = Runs.of(counts)
        distance = (marks.index_in_run + 0.5) * marks.repeat(arc.length / counts)
        points = arc.locate(marks.run_index, distance).read(strokes.positions)
        tree = KDTree(points, leafsize=32, balanced_tree=False, compact_nodes=False)
        return cls(marks.run_index, distance, points, tree)

    def find_near(self, points: Floats, within: Floats, most: int) -> tuple[Ints, Ints]:
        """Return two arrays (n,): one of `points` (m, 3), and one of its `most` nearest marks `within` (m,) of it."""
        distance, mark = self.tree.query(points, most, distance_upper_bound=within.max(initial=0))
        point, rank = np.nonzero(distance < within[:, None])
        return point, mark[point, rank]
