"""A few numbers that tell whether many points have only been moved as a whole, and how."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..randomness import hash_integers
from .placement import UNMOVED, Placement, exact_placement, is_explained, rounding_error
from .vectors import norm

# Stored fingerprints depend on these. The spots step by the golden ratio, so that no pattern's period can hide.
_SPOTS = np.append(np.arange(11) * 0.618034 % 1, 1)
_WEIGHTS = ((0.5 + hash_integers(np.arange(4093)) / 2**32) * (1 - 2 * (hash_integers(np.arange(4093), 1) % 2))).astype(
    np.float32
)


@dataclass(frozen=True)
class Fingerprint:
    spots: Floats
    """(12, 3): some of the points"""
    moment: Floats
    """(3,): a sum over all of them, with random weights, which any other change spoils"""
    count: int

    @classmethod
    def of(cls, points: Floats) -> "Fingerprint":
        points = points.astype(float)
        spots = points[(_SPOTS * (len(points) - 1)).astype(int)]
        return cls(spots, _WEIGHTS.take(np.arange(len(points)), mode="wrap") @ (points - spots[0]), len(points))

    def placement_of(self, points: Floats) -> Placement | None:
        """How they have been moved since, or None if their shape has been changed too."""
        if len(points) != self.count or not np.isfinite(points).all():
            return None
        now = Fingerprint.of(points)
        placement = exact_placement(self.spots, now.spots, UNMOVED)
        if placement is None or not is_explained(placement, self.spots, now.spots).all():
            return None
        miss = norm(self.moment @ placement.matrix - now.moment)
        return placement if miss <= rounding_error(self.spots, now.spots) * np.sqrt(self.count) else None
