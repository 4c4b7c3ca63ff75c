"""One interval between key-points, as Hermite elements: all that doesn't depend on the Gaussians.

The unknowns at each node are the paper's state: position and its first `order - 1` derivatives. Where no Gaussian
is active the optimum is a polynomial of the elements' degree. Every interval has the same matrices, so strokes of
any lengths are assembled by one matrix product.
"""

from functools import lru_cache

import numpy as np
from numpy.polynomial import legendre

from ..arrays import Floats

_PIECES = {2: 16, 3: 4, 4: 2, 5: 2, 6: 2}


class Interval:
    """Time runs from 0 to 1. Matrices span the interval's own `size` unknowns, then the next one's first node."""

    def __init__(self, order: int, hold: float, pieces: int = 0) -> None:
        self.order, self.pieces = order, pieces or _PIECES[order]
        self.size = self.pieces * order
        series = np.eye(2 * order)
        at_ends = [legendre.legval(end, legendre.legder(series, k)) / 2.0**k for end in (-1, 1) for k in range(order)]
        self._shapes = np.linalg.inv(at_ends)
        hold = max(hold, 1e-9)
        windows = [self._integrals(0, hold / 2), self._integrals(1 - hold / 2, 1)]
        self.grams, self.loads = (np.array(parts) / hold for parts in zip(*windows, strict=True))
        """For the Gaussians at its start and end: the mean of the shapes' products, and of the shapes"""
        self.effort = self._integrals(0, 1, order)[0] / np.pi ** (2 * order)

    def shapes(self, times: Floats, derivative: int = 0) -> Floats:
        """(times, size + order): how each unknown moves the position, or one of its derivatives."""
        piece = np.minimum((times * self.pieces).astype(int), self.pieces - 1)
        series = legendre.legder(self._shapes, derivative, 2 * self.pieces)
        values = np.zeros((len(times), self.size + self.order))
        columns = piece[:, None] * self.order + np.arange(2 * self.order)
        np.put_along_axis(values, columns, legendre.legval(2 * (times * self.pieces - piece) - 1, series).T, 1)
        return values

    def _integrals(self, start: float, stop: float, derivative: int = 0) -> tuple[Floats, Floats]:
        cuts = np.unique(np.linspace(0, 1, self.pieces + 1).clip(start, stop))
        nodes, weights = legendre.leggauss(2 * self.order)
        half = np.diff(cuts)[:, None] / 2
        values = self.shapes((cuts[:-1, None] + half * (nodes + 1)).ravel(), derivative)
        weighted = values * (half * weights).reshape(-1, 1)
        return weighted.T @ values, weighted.sum(axis=0)


interval_of = lru_cache(maxsize=32)(Interval)


@lru_cache(maxsize=32)
def sampler(interval: Interval, steps: int) -> Floats:
    return interval.shapes(np.arange(steps) / steps)


@lru_cache(maxsize=32)
def band_table(interval: Interval, dimensions: int) -> Floats:
    """What each entry of a key-point's features adds to its columns of the matrix, in LAPACK's lower band form.

    An interval's features are the entries of its two precisions, then 1. A key-point's are those of the interval
    that it starts, then those of the one that it ends.
    """
    entries = np.eye(dimensions**2).reshape(-1, dimensions, dimensions)
    matrices = [np.kron(gram, entry) for gram in interval.grams for entry in entries]
    node, own = interval.order * dimensions, interval.size * dimensions
    padded = np.pad([*matrices, np.kron(interval.effort, np.eye(dimensions))], ((0, 0), (0, 2 * node), (0, 0)))
    column = np.arange(own + node)[:, None]
    band = padded[:, column + np.arange(2 * node), column]
    spill = np.pad(band[:, own:], ((0, 0), (0, own - node), (0, 0)))
    return np.concatenate([band[:, :own], spill]).reshape(2 * len(band), -1)
