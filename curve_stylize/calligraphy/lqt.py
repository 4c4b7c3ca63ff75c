"""The paper's tracking problem in continuous time, for many strokes in one banded Cholesky factorisation.

Time counts intervals, and Gaussian i is passed at time i. With order n, the cost is the mean squared Mahalanobis
distance from each Gaussian while it is active, plus the integral of |n-th derivative / pi**n| squared.
Lengths are in key-point spacings, and a Gaussian's deviation is its looseness.
"""

from typing import Literal

import numpy as np

from ..arrays import Floats
from ..geometry.runs import Runs
from .hermite import Interval, band_table, sampler

Ends = Literal["stop", "free", "closed"]
_PIN = 1e30


class LQTSolver:
    """Each run of `keys` is a stroke; a closed one repeats its first key-point. `precisions` is (keys, d, d).

    States and loads are (columns, keys, interval.size, d), so that several problems fraction the factorisation.
    """

    def __init__(self, interval: Interval, keys: Runs, precisions: Floats, ends: Ends) -> None:
        from scipy.linalg import lapack

        self.interval, self.keys, self.precisions, self.ends = interval, keys, precisions, ends
        self._lapack, order, dimensions = lapack, interval.order, precisions.shape[1]
        entries = precisions.reshape(keys.total, -1)
        starting = np.column_stack([entries, np.roll(entries, -1, axis=0), np.ones(keys.total)])
        starting[keys.last] = 0
        band = np.hstack([starting, np.roll(starting, 1, axis=0)]) @ band_table(interval, dimensions)
        band = band.reshape(keys.total, interval.size, dimensions, -1)
        diagonal, self._both = band[..., 0], np.column_stack([keys.first, keys.last])
        diagonal[keys.last, order:] = 1  # no interval follows a last key-point
        if ends == "closed":  # springs keep the cut ring solvable, and are taken out again at the seam
            springs = diagonal[self._both, :order]
            diagonal[self._both, :order] += springs
        else:
            diagonal[self._both if ends == "stop" else keys.first, :order] = _PIN
        self._factor = lapack.dpbtrf(band.reshape(-1, band.shape[-1]).T, lower=1, overwrite_ab=1)[0]
        if ends == "closed":
            self._prepare_seams(springs.reshape(len(keys), -1))

    def _prepare_seams(self, springs: Floats) -> None:
        """Condense each cut ring to its two end nodes, which must then agree (the paper's Eq. 22)."""
        order, (strokes, count) = self.interval.order, springs.shape
        pushes = np.zeros((count, self.keys.total, self.interval.size, self.precisions.shape[1]))
        pushes[:, self._both, :order] = np.eye(count).reshape(count, 1, 2, order, -1)
        self._response = self._substituted(pushes)
        self._stiffness = np.linalg.inv(self._at_ends(self._response))
        unsprung = self._stiffness - springs[:, None] * np.eye(count)
        self._seam = unsprung.reshape(strokes, 2, count // 2, 2, count // 2).sum(axis=(1, 3))

    def _at_ends(self, states: Floats) -> Floats:
        """(strokes, unknowns of both end nodes, columns)"""
        return states[:, self._both, : self.interval.order].reshape(len(states), len(self.keys), -1).transpose(1, 2, 0)

    def _joined(self, states: Floats, seam: Floats) -> Floats:
        forces = self._stiffness @ (np.tile(seam, (1, 2, 1)) - self._at_ends(states))
        response = self._response.reshape(len(self._response), self.keys.total, -1).transpose(1, 0, 2)
        return states + (self.keys.repeat(forces).transpose(0, 2, 1) @ response).transpose(1, 0, 2).reshape(
            states.shape
        )

    def _substituted(self, loads: Floats) -> Floats:
        columns = loads.reshape(len(loads), -1).T
        return self._lapack.dpbtrs(self._factor, columns, lower=1, overwrite_b=1)[0].T.reshape(loads.shape)

    def gathered(self, per_interval: Floats) -> Floats:
        """Loads from what each interval puts on its own unknowns and on the next node."""
        per_interval[:, self.keys.last] = 0
        loads = per_interval[:, :, : self.interval.size].copy()
        loads[:, 1:, : self.interval.order] += per_interval[:, :-1, self.interval.size :]
        return loads

    def spanning(self, states: Floats) -> Floats:
        """Each interval's unknowns with the next node's."""
        return np.concatenate([states, np.roll(states[:, :, : self.interval.order], -1, axis=1)], axis=2)

    def solved(self, loads: Floats) -> Floats:
        states = self._substituted(loads)
        if self.ends != "closed":
            return states
        pull = self._stiffness @ self._at_ends(states)
        return self._joined(states, np.linalg.solve(self._seam, sum(np.split(pull, 2, axis=1))))

    def solve_mean(self, means: Floats) -> Floats:
        """The optimal states for means (columns, keys, d)."""
        pull, (start, end) = np.einsum("kde,cke->ckd", self.precisions, means), self.interval.loads[..., None]
        loads = self.gathered(pull[:, :, None] * start + np.roll(pull, -1, axis=1)[:, :, None] * end)
        if self.ends != "closed":
            pinned = self._both if self.ends == "stop" else self.keys.first
            loads[:, pinned, 0] = _PIN * means[:, pinned]
        return self.solved(loads)

    def sample_deviation(self, noise: Floats) -> Floats:
        """A draw from the trajectory distribution, less its mean (Eqs. 14 to 16), for standard normal `noise`."""
        columns = noise.reshape(len(noise), -1).T
        states = self._lapack.dtbtrs(self._factor, columns, uplo="L", trans="T")[0].T.reshape(noise.shape)
        if self.ends != "closed":
            return states
        spare = np.split(self._at_ends(np.roll(noise, -self.interval.order, axis=2)), 2, axis=1)[
            1
        ]  # drives nothing else
        return self._joined(states, np.linalg.solve(np.linalg.cholesky(self._seam).transpose(0, 2, 1), spare))

    def positions(self, states: Floats, steps: int) -> Floats:
        """(columns, keys, d, steps). A last key-point's samples all lie at its stroke's end."""
        spanning = self.spanning(states).swapaxes(2, 3)
        samples = (spanning.reshape(-1, spanning.shape[-1]) @ sampler(self.interval, steps).T).reshape(
            *spanning.shape[:3], -1
        )
        samples[:, self.keys.last] = samples[:, self.keys.last, :, :1]
        return samples
