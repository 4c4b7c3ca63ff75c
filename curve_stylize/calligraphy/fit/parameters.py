"""What the fit adjusts: a round Gaussian at each key-point."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Array, Floats, Ints
from ...geometry.runs import Runs
from ..precisions import LEAST_LOOSENESS, LOOSENESS_PER_DEVIATION
from ..trajectory import SPREAD, mean_spacing
from .open_lines import CORNER_TURN, OpenLines

TIGHTEST = LEAST_LOOSENESS
"""The pen all but stops on the key-point."""
TYPICAL = LOOSENESS_PER_DEVIATION * SPREAD
"""The looseness of a new Gaussian."""
LOOSEST = 2 * TYPICAL
"""A looser Gaussian's mean would have to lie far off the line to have any effect."""
_TIGHTEST_ON_CURVE = 0.22  # on a tighter Gaussian the pen slows so much that a curve shows a vertex
_CURVE_TURN = np.radians(30)  # a line that turns less than this, within the arms of its measure, is plainly a curve


def find_tightest(turns: Floats) -> Floats:
    """Return (n,): the least looseness that a key-point may have where its line has these `turns` (n,)."""
    return np.interp(turns, [_CURVE_TURN, CORNER_TURN], [_TIGHTEST_ON_CURVE, TIGHTEST])


@dataclass(frozen=True)
class FitParameters:
    """A run of key-points for each line. A ring's last repeats its first."""

    keypoints: Runs
    means: Floats
    """(key-points, d), in tolerances"""
    looseness: Floats
    """(key-points,)"""
    anchors: Floats
    """(key-points,): the distance along its line that each stands for"""

    @cached_property
    def spacing(self) -> Floats:
        """(lines,): the mean distance between the means."""
        return mean_spacing(OpenLines(self.means, self.keypoints).arc)

    def select(self, which: Array) -> "FitParameters":
        """The lines picked by a mask or by indices."""
        return self._take(*self.keypoints.select(which))

    def drop_keypoints(self, dropped: Ints) -> "FitParameters":
        keypoints = self.keypoints
        losses = np.bincount(keypoints.run_index[dropped], minlength=len(keypoints))
        return self._take(Runs.of(keypoints.counts - losses), np.delete(np.arange(keypoints.total), dropped))

    def replace_lines(self, which: Ints, others: "FitParameters") -> "FitParameters":
        """Return a copy with `others` in place of the lines `which`."""
        both = FitParameters(
            Runs.of(np.append(self.keypoints.counts, others.keypoints.counts)),
            np.concatenate([self.means, others.means]),
            np.concatenate([self.looseness, others.looseness]),
            np.concatenate([self.anchors, others.anchors]),
        )
        chosen = np.arange(len(self.keypoints))
        chosen[which] = len(self.keypoints) + np.arange(len(which))
        return both.select(chosen)

    def _take(self, keypoints: Runs, index: Ints) -> "FitParameters":
        return FitParameters(keypoints, self.means[index], self.looseness[index], self.anchors[index])
