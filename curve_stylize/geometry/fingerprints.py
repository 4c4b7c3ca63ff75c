"""A few numbers that tell whether many points have only been moved as a whole, and how."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..randomness import hash_integers
from .placement import UNMOVED, Placement, find_exact_placement, is_explained, rounding_error
from .vectors import norm

# Stored fingerprints depend on all of these.
_GOLDEN_STEP = 0.618034  # of the points from one spot to the next, so that no pattern's period can hide
_STEPPED_SPOTS = 11  # the last point is a spot too
_SPOT_FRACTIONS = np.append(np.arange(_STEPPED_SPOTS) * _GOLDEN_STEP % 1, 1)
_WEIGHT_PERIOD = 4093  # points after which the weights repeat; a prime, for the same reason


def _make_weights() -> Floats:
    """Return (_WEIGHT_PERIOD,): random, of either sign, and from 0.5 to 1 in size, so that every point counts."""
    index = np.arange(_WEIGHT_PERIOD)
    size = 0.5 + hash_integers(index) / 2**32
    is_negative = hash_integers(index, 1) % 2 == 1
    return np.where(is_negative, -size, size).astype(np.float32)


_WEIGHTS = _make_weights()


@dataclass(frozen=True)
class Fingerprint:
    spots: Floats
    """(12, 3): some of the points"""
    moment: Floats
    """(3,): a sum over all of them, with random weights, which any other change spoils"""
    count: int

    @classmethod
    def of(cls, points: Floats) -> "Fingerprint":
        """Take the fingerprint of `points` (n, 3)."""
        points = points.astype(float)
        spots = points[(_SPOT_FRACTIONS * (len(points) - 1)).astype(int)]
        weights = _WEIGHTS.take(np.arange(len(points)), mode="wrap")
        # Measured from one of the points, the moment doesn't depend on where they are.
        return cls(spots, weights @ (points - spots[0]), len(points))

    def placement_of(self, points: Floats) -> Placement | None:
        """Return how `points` (n, 3) have been moved since, or None if their shape has been changed too."""
        if len(points) != self.count or not np.isfinite(points).all():
            return None
        now = Fingerprint.of(points)
        placement = find_exact_placement(self.spots, now.spots, UNMOVED)
        if placement is None or not is_explained(placement, self.spots, now.spots).all():
            return None
        miss = norm(self.moment @ placement.matrix - now.moment)
        allowed = rounding_error(self.spots, now.spots) * np.sqrt(self.count)  # errors add up like a random walk
        return placement if miss <= allowed else None
