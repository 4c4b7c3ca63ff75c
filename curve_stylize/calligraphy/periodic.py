"""Periodic motions: a closed stroke must end in the state in which it starts (Eqs. 17 to 19, and 22).

Joining the ends in the Hessian would spoil its band. So each ring is solved cut open, and then corrected. The state
that its two ends share is called the seam. As this is exact, the paper's wrapped key-points (Eqs. 20, 21) aren't
needed.
"""

import numpy as np

from ..arrays import Floats
from ..geometry.runs import Runs
from .banded import BandedCholesky
from .hermite import Interval


class PeriodicConstraint:
    """K x = 0 (Eq. 17) for every stroke. States are shaped as in `LQTSolver`, and n is the size of one node's.

    `cut_open` is the Hessian with `regularisation` (strokes, 2 ends, order, d) added to the diagonal at the end states.
    That keeps it positive definite, and is taken out again here.
    """

    def __init__(self, cut_open: BandedCholesky, regularisation: Floats, keypoints: Runs, interval: Interval) -> None:
        self._keypoints = keypoints
        self._order = interval.order
        self._ends = np.column_stack([keypoints.first, keypoints.last])
        strokes, _, order, dimensions = regularisation.shape
        n = order * dimensions

        unit_multipliers = np.zeros((2 * n, keypoints.total, interval.size, dimensions))
        unit_multipliers[:, self._ends, :order] = np.eye(2 * n).reshape(2 * n, 1, 2, order, dimensions)
        responses = cut_open.solve(unit_multipliers)
        self._responses = responses.reshape(2 * n, keypoints.total, -1).transpose(1, 0, 2)
        """(key-points, 2 n, size * d): how a Lagrange multiplier on each end unknown moves the states"""
        self._end_precision = np.linalg.inv(self._end_states(responses))
        """(strokes, 2 n, 2 n): of the two end states, with all the others marginalised out"""
        unregularised = self._end_precision - regularisation.reshape(strokes, 1, 2 * n) * np.eye(2 * n)
        self._seam_precision = unregularised.reshape(strokes, 2, n, 2, n).sum(axis=(1, 3))
        """(strokes, n, n): the same, when both are one state"""

    def close_optimum(self, states: Floats) -> Floats:
        """Return the constrained optimum (Eq. 19), given that of the rings cut open."""
        from_first, from_last = np.split(self._end_precision @ self._end_states(states), 2, axis=1)
        seam = np.linalg.solve(self._seam_precision, from_first + from_last)
        return self._condition_on_seam(states, seam)

    def close_deviation(self, states: Floats, noise: Floats) -> Floats:
        """Return a periodic deviation, given one of the rings cut open and the `noise` from which it was drawn."""
        # No interval follows a last key-point, so the noise of its second node is free to draw the seam.
        spare_noise = noise[:, self._keypoints.last, self._order : 2 * self._order]
        factor = np.linalg.cholesky(self._seam_precision)
        seam = np.linalg.solve(factor.transpose(0, 2, 1), self._by_stroke(spare_noise))
        return self._condition_on_seam(states, seam)

    def _condition_on_seam(self, states: Floats, seam: Floats) -> Floats:
        """Move both ends to `seam` (strokes, n, problems) at the least cost, by Lagrange multipliers (Eq. 18)."""
        multipliers = self._end_precision @ (np.tile(seam, (1, 2, 1)) - self._end_states(states))
        correction = self._keypoints.repeat(multipliers).transpose(0, 2, 1) @ self._responses
        return states + correction.transpose(1, 0, 2).reshape(states.shape)

    def _end_states(self, states: Floats) -> Floats:
        """Return (strokes, 2 n, problems): the first state, then the last. K (Eq. 22) takes their difference."""
        return self._by_stroke(states[:, self._ends, : self._order])

    @staticmethod
    def _by_stroke(values: Floats) -> Floats:
        """Turn (problems, strokes, ...) into (strokes, the rest flattened, problems)."""
        problems, strokes = values.shape[:2]
        return values.reshape(problems, strokes, -1).transpose(1, 2, 0)
