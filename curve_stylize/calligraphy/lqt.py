"""Linear quadratic tracking (LQT) of Gaussians, for many strokes at once.

Time is counted in intervals, and Gaussian i, of mean mu_i and precision Q_i (Eq. 8), is passed at time i. The
trajectory x(t) minimises the paper's cost (Eq. 6), taken in continuous time:

    J = sum over i of the mean, while i is active, of (mu_i - x)' Q_i (mu_i - x)      the tracking cost
      + R times the integral of |u|^2, where u is the `order`-th derivative of x      the control cost

`hermite` gives the activation and the control weight R, and writes x(t) in terms of the states z at a few nodes. Then
J = z' H z - 2 b' z + a constant (Eq. 11). The optimum solves H z = b, and H is also the precision of the trajectory
distribution (Eq. 14). The paper solves for the commands u, whose matrix is dense (Eq. 12). In the states, H is banded.
"""

from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.runs import Runs
from .banded import BandedCholesky
from .hermite import Interval, hessian_table, interval_of, position_matrix
from .periodic import PeriodicConstraint

Ends = Literal["stop", "free", "closed"]
"""From rest on the first mean to rest on the last; from rest to wherever the optimum leads; or periodic."""

_CERTAIN = 1e30  # a precision that dwarfs all others, and so fixes an unknown
_POSITION = 0  # in a state, before the derivatives
_DIAGONAL = 0  # in a column of the band

# The default hand's order and hold. One element an interval is close enough for fitting and for boil, and is faster.
_ROUND_ORDER = 4
_ROUND_HOLD = 0.5
_ROUND_ELEMENTS = 1


class LQTSolver:
    """The factorised Hessian H for `precisions` (key-points, d, d), which then serves for any means.

    Each run of `keypoints` is a stroke, and a closed one repeats its first key-point at its end.
    States and right sides b are (problems, key-points, interval.size, d): for each key-point, the unknowns of the
    interval that it starts. The problems share the factorisation.
    """

    def __init__(self, interval: Interval, keypoints: Runs, precisions: Floats, ends: Ends) -> None:
        self.interval = interval
        self.keypoints = keypoints
        self.precisions = precisions
        self._at_rest: Ints | None = None
        self._periodic: PeriodicConstraint | None = None

        band = self._assemble_hessian()
        diagonal = band[..., _DIAGONAL]
        # No interval follows a last key-point, so only its first node is in use.
        diagonal[keypoints.last, interval.order :] = 1
        both_ends = np.column_stack([keypoints.first, keypoints.last])
        if ends == "closed":
            regularisation = diagonal[both_ends, : interval.order]
            diagonal[both_ends, : interval.order] += regularisation
            self._hessian = BandedCholesky(band)
            self._periodic = PeriodicConstraint(self._hessian, regularisation, keypoints, interval)
        else:
            self._at_rest = both_ends if ends == "stop" else keypoints.first
            diagonal[self._at_rest, : interval.order] = _CERTAIN
            self._hessian = BandedCholesky(band)

    @classmethod
    def for_round_gaussians(cls, keypoints: Runs, looseness: Floats, ends: Ends) -> "LQTSolver":
        """For precisions of `looseness ** -2` (key-points,) every way. The axes are then separate problems of d = 1."""
        interval = interval_of(_ROUND_ORDER, _ROUND_HOLD, _ROUND_ELEMENTS)
        return cls(interval, keypoints, looseness[:, None, None] ** -2.0, ends)

    def _assemble_hessian(self) -> Floats:
        """Return H, the matrix of Eq. 11, as a band (key-points, interval.size, d, bandwidth)."""
        total, dimensions, _ = self.precisions.shape
        first_precision = self.precisions.reshape(total, -1)
        second_precision = np.roll(first_precision, -1, axis=0)
        starting_weights = np.column_stack([first_precision, second_precision, np.ones(total)])
        starting_weights[self.keypoints.last] = 0
        ending_weights = np.roll(starting_weights, 1, axis=0)
        band = np.hstack([starting_weights, ending_weights]) @ hessian_table(self.interval, dimensions)
        return band.reshape(total, self.interval.size, dimensions, -1)

    def solve_mean(self, means: Floats) -> Floats:
        """Return the states of the optimal trajectory (Eqs. 12 and 9) for `means` (problems, key-points, d)."""
        first_weighted = np.einsum("kde,pke->pkd", self.precisions, means)[:, :, None]  # Q_i mu_i
        second_weighted = np.roll(first_weighted, -1, axis=1)
        first_vector, second_vector = self.interval.tracking_vectors[..., None]
        right_sides = self.sum_intervals(first_weighted * first_vector + second_weighted * second_vector)
        if self._at_rest is not None:
            right_sides[:, self._at_rest, _POSITION] = _CERTAIN * means[:, self._at_rest]
        return self.solve(right_sides)

    def solve(self, right_sides: Floats) -> Floats:
        """Return the states z for which H z = b, periodic if the strokes are closed. It overwrites b."""
        states = self._hessian.solve(right_sides)
        return self._periodic.close_optimum(states) if self._periodic else states

    def sample_deviation(self, noise: Floats) -> Floats:
        """Return a draw from the trajectory distribution, less its mean (Eqs. 14 to 16).

        `noise` is standard normal, and shaped as states. The Cholesky factor stands in for Eq. 15's eigenvectors.
        """
        states = self._hessian.sample(noise)
        return self._periodic.close_deviation(states, noise) if self._periodic else states

    def positions(self, states: Floats, steps: int) -> Floats:
        """Return (problems, key-points, d, steps): the trajectory at even times in each interval (Eq. 5).

        A last key-point's samples all lie at its stroke's end.
        """
        unknowns = self.split_intervals(states).swapaxes(2, 3)
        samples = unknowns.reshape(-1, self.interval.span) @ position_matrix(self.interval, steps).T
        samples = samples.reshape(*unknowns.shape[:-1], steps)
        last = self.keypoints.last
        samples[:, last] = samples[:, last, :, :1]
        return samples

    def split_intervals(self, states: Floats) -> Floats:
        """Return (problems, key-points, interval.span, d): all the unknowns on which each interval depends."""
        next_state = np.roll(states[:, :, : self.interval.order], -1, axis=1)
        return np.concatenate([states, next_state], axis=2)

    def sum_intervals(self, terms: Floats) -> Floats:
        """Return right sides, from each interval's `terms` (problems, key-points, interval.span, d).

        It is the transpose of `split_intervals`, but sets the terms of last key-points to 0, in place.
        """
        size = self.interval.size
        terms[:, self.keypoints.last] = 0
        right_sides = terms[:, :, :size].copy()
        right_sides[:, 1:, : self.interval.order] += terms[:, :-1, size:]
        return right_sides
