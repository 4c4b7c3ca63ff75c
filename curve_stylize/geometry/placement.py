"""Telling how points were moved as a whole, though some of them have been moved further."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from .vectors import TINY, norm

_ROUNDING = 1e-5  # of the largest coordinate: what a few moves in single floats can add up to
_MAJORITY = 0.3  # of the points: if so many agree exactly, it is the others that were edited
_TRIMS = 5  # refits on the better half, after which an edit of a third of the points has no weight left
_CONVERGING = 0.5  # a refit that cuts the typical miss by less is not on its way to an exact one
_MOST_POINTS = 2_000  # an even sample of so many decides
_THIN = 1e-3  # of the longest extent: a thinner direction tells nothing
_NUDGE = _THIN**3  # of the largest covariance: far less than a thin direction's, so it decides only what is open


@dataclass(frozen=True)
class Placement:
    """An affine map of row vectors."""

    matrix: Floats
    """(3, 3)"""
    shift: Floats
    """(3,)"""

    def move(self, points: Floats) -> Floats:
        return points if self is UNMOVED else points @ self.matrix + self.shift

    @property
    def scale(self) -> float:
        """The root mean square of its stretch along the three axes."""
        return float(np.sqrt((self.matrix**2).sum() / 3))


UNMOVED = Placement(np.eye(3), np.zeros(3))


def rounding_error(*point_sets: Floats) -> float:
    """How far apart two of these points may be and still be the same."""
    return _ROUNDING * max(float(np.abs(points).max(initial=0)) for points in point_sets)


def is_explained(placement: Placement, before: Floats, now: Floats) -> Bools:
    """Return (n,): whether each of the points `before` (n, 3) was moved to `now` by that alone."""
    return norm(placement.move(before) - now) <= rounding_error(before * placement.scale, now)


def find_exact_placement(before: Floats, now: Floats, likely: Placement) -> Placement | None:
    """Return the map that takes the most of `before` (n, 3) exactly to `now` (n, 3), if any takes many.

    `likely` settles every doubt.
    """
    step = len(before) // _MOST_POINTS + 1
    before = before[::step]
    now = now[::step]
    best = None
    most = _MAJORITY * len(before)
    for candidate in _propose_placements(before, now, likely):
        count = is_explained(candidate, before, now).sum()
        if count == len(before):
            return candidate
        if count > most:
            best = candidate
            most = count
    return best


def _propose_placements(before: Floats, now: Floats, likely: Placement) -> Iterator[Placement]:
    """The cheap guesses first, then least trimmed squares: each fit is to the half that the last fitted best."""
    yield likely
    yield UNMOVED
    trusted = np.ones(len(before), bool)
    typical_before = np.inf
    for _ in range(_TRIMS + 1):
        fit = fit_affine(before[trusted], now[trusted], likely)
        yield fit
        misses = norm(fit.move(before) - now)
        typical = np.sort(misses)[len(misses) // 2]
        if typical > _CONVERGING * typical_before:
            return
        trusted = misses <= typical
        typical_before = typical


def fit_similarity(before: Floats, now: Floats, likely: Placement) -> Placement:
    """Return the best turn, scale and shift from `before` (n, 3) to `now` (n, 3), by orthogonal Procrustes.

    Flat or straight points leave the turn open, and it is then the nearest to `likely`.
    """
    old = before - before.mean(axis=0)
    new = now - now.mean(axis=0)
    covariance = old.T @ new
    nudge = (_NUDGE * np.abs(covariance).max() + TINY) * likely.matrix / (likely.scale + TINY)
    left, _, right = np.linalg.svd(covariance + nudge)
    scale = np.sqrt((new**2).sum() / (old**2).sum()) if old.any() else likely.scale
    matrix = scale * left @ right
    return Placement(matrix, now.mean(axis=0) - before.mean(axis=0) @ matrix)


def fit_affine(before: Floats, now: Floats, likely: Placement) -> Placement:
    """The best similarity, stretched in the directions in which the points have some extent."""
    similarity = fit_similarity(before, now, likely)
    centre = before.mean(axis=0)
    stretch = np.linalg.lstsq(before - centre, now - similarity.move(before), rcond=_THIN)[0]
    return Placement(similarity.matrix + stretch, similarity.shift - centre @ stretch)
