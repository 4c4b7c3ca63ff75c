"""Finding each stroke's counterpart in the key before."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from ..geometry.planes import planes_of
from ..geometry.vectors import TINY, as_complex, norm
from ..strokes import NORMAL, Strokes

_SAMPLES = 32  # evenly spaced points that stand for a stroke
_CANDIDATES = 6  # old strokes that each new one is compared with in full
_LOOP_GAP = 0.06  # of its length: a line whose ends are closer than this counts as a loop

# In the search for candidates, all features are lengths. These weigh them against a move of the centre.
_RADIUS_WEIGHT = 2.0
_LENGTH_WEIGHT = 1 / 4

# Another starting point on a loop is believed only if it fits clearly better, since a circle fits itself anywhere.
_SHIFT_FACTOR = 3.0  # on its mean squared distance
_SHIFT_PENALTY = 0.01  # of the shape's mean squared radius, added to that


@dataclass(frozen=True)
class _Tolerance:
    """A distance: so many of the new stroke's RMS radii, plus so many sizes, which gives small strokes some room."""

    radii: float
    sizes: float

    def at(self, radius: Floats, size: float) -> Floats:
        return self.radii * radius + self.sizes * size


# How far counterparts may differ. These were chosen by eye.
_MOST_DEFORMATION = _Tolerance(radii=0.35, sizes=0.2)
_MOST_DISTANCE = _Tolerance(radii=1, sizes=1)
_MOST_TRAVEL = _Tolerance(radii=2, sizes=5)
_MOST_LOG_GROWTH = 0.8  # a little over twice or half the length


def stroke_axes(strokes: Strokes) -> Floats:
    """Return (strokes, 3, 3): right, up and out of each stroke's own plane, in which its pattern is laid."""
    return planes_of(strokes.positions, strokes.arc, strokes.stroke_data[NORMAL]).axes


@dataclass(frozen=True)
class ShapeDescriptors:
    """What strokes are compared by."""

    centre: Floats
    """(strokes, 3)"""
    shape: Floats
    """(strokes, samples, 3) about the centre"""
    axes: Floats
    """(strokes, 3, 3)"""
    length: Floats
    is_loop: Bools
    """Closed, or so nearly that the next key's may start elsewhere"""

    @classmethod
    def of(cls, strokes: Strokes) -> "ShapeDescriptors":
        runs = strokes.runs
        length = strokes.arc.length
        gap = norm(strokes.positions[runs.last] - strokes.positions[runs.first])
        distance = length[:, None] * (np.arange(_SAMPLES) + 0.5) / _SAMPLES
        samples = strokes.arc.locate(np.repeat(np.arange(len(runs)), _SAMPLES), distance.ravel())
        points = samples.read(strokes.positions).reshape(len(runs), _SAMPLES, 3)
        centre = points.mean(axis=1)
        is_loop = strokes.closed | (gap < _LOOP_GAP * length)
        return cls(centre, points - centre[:, None], stroke_axes(strokes), length, is_loop)

    @property
    def centroid(self) -> Floats:
        """(3,): of the whole drawing."""
        return np.average(self.centre, axis=0, weights=self.length + TINY)

    def features(self, drift: Floats) -> Floats:
        """Return (strokes, features), as if the drawing had moved by `drift` (3,).

        They don't depend on where a stroke starts, which way it runs, or which plane it is taken to lie in.
        """
        covariance = self.shape.transpose(0, 2, 1) @ self.shape / _SAMPLES
        radius = np.sqrt(np.trace(covariance, axis1=1, axis2=2))
        slant = covariance.reshape(-1, 3 * 3) / (radius[:, None] + TINY)
        return np.column_stack([self.centre + drift, _RADIUS_WEIGHT * radius, slant, _LENGTH_WEIGHT * self.length])

    def flatten(self, which: Ints, axes: Floats) -> Complex2D:
        """Return (n, samples): the shapes of the strokes `which` (n,), each seen in a plane of `axes` (n, 3, 3)."""
        return as_complex(self.shape[which] @ axes.transpose(0, 2, 1))


@dataclass(frozen=True)
class Matches:
    """Pairs of counterparts. Fraction u of the old stroke is at `shift + way * u` on the new, round and round a loop.

    All fields are (pairs,).
    """

    new: Ints
    old: Ints
    way: Ints
    """1, or -1 if they run in opposite directions"""
    shift: Floats

    def select(self, which: Bools | Ints) -> "Matches":
        return Matches(self.new[which], self.old[which], self.way[which], self.shift[which])


@dataclass(frozen=True)
class _Alignment:
    """How each pair of centred shapes fits best. All fields are (pairs,)."""

    way: Ints
    shift: Floats
    distance: Floats
    """The RMS distance between the shapes as they lie"""
    deformation: Floats
    """What is left of that when the old one is turned and scaled to fit: the Procrustes distance"""


def match_strokes(old: ShapeDescriptors, new: ShapeDescriptors, size: float) -> Matches:
    """Pair strokes that are alike and near. No stroke is in two pairs, and some are in none."""
    drift, candidates = _find_candidates(old, new)
    old_index = candidates.ravel()
    new_index = np.repeat(np.arange(len(candidates)), candidates.shape[1])

    # Both of a pair are seen in one plane, so that neither is turned or squashed by the way it is looked at.
    old_shapes = old.flatten(old_index, new.axes[new_index])
    new_shapes = new.flatten(new_index, new.axes[new_index])
    alignment = _align(old_shapes, new_shapes, old.is_loop[old_index] & new.is_loop[new_index])

    radius = np.sqrt(_mean_square(new_shapes))
    travel = norm(new.centre[new_index] - old.centre[old_index] - drift)
    log_growth = np.log((new.length[new_index] + size) / (old.length[old_index] + size))
    are_alike = (
        (alignment.deformation < _MOST_DEFORMATION.at(radius, size))
        & (alignment.distance < _MOST_DISTANCE.at(radius, size))
        & (travel < _MOST_TRAVEL.at(radius, size))
        & (np.abs(log_growth) < _MOST_LOG_GROWTH)
    )
    cost = np.where(are_alike, alignment.distance + alignment.deformation + travel, np.inf)
    chosen = _pair_greedily(old_index, new_index, cost)
    return Matches(new_index, old_index, alignment.way, alignment.shift).select(chosen)


def _find_candidates(old: ShapeDescriptors, new: ShapeDescriptors) -> tuple[Floats, Ints]:
    """Return how far the whole drawing has moved (3,), and the nearest old strokes (new strokes, candidates)."""
    from scipy.spatial import KDTree

    still = np.zeros(3)
    new_features = new.features(still)
    ranks = range(1, min(len(old.length), _CANDIDATES) + 1)

    def search(drift: Floats) -> tuple[float, Ints]:
        distances, nearest = KDTree(old.features(drift)).query(new_features, ranks)
        return float(np.median(np.asarray(distances).min(axis=1))), np.asarray(nearest)

    # The drawing may have moved as a whole, or only seem to because strokes came and went.
    drift = new.centroid - old.centroid
    error_if_still, nearest_if_still = search(still)
    error_if_moved, nearest_if_moved = search(drift)
    if error_if_moved < error_if_still:
        return drift, nearest_if_moved
    return still, nearest_if_still


def _mean_square(shapes: Complex2D) -> Floats:
    return (np.abs(shapes) ** 2).mean(axis=1)


def _align(old: Complex2D, new: Complex2D, are_loops: Bools) -> _Alignment:
    """Try both directions of each `old` shape (pairs, samples), and on loops every starting point too."""
    both_ways = np.stack([old, old[:, ::-1]], axis=1)
    # The circular cross-correlation, (pairs, directions, lags).
    correlation = np.fft.ifft(np.fft.fft(new)[:, None] * np.fft.fft(both_ways).conj()) / _SAMPLES
    old_power = _mean_square(old)
    new_power = _mean_square(new)
    squared_distance = (old_power + new_power)[:, None, None] - 2 * correlation.real

    shifted_cost = _SHIFT_FACTOR * squared_distance + _SHIFT_PENALTY * new_power[:, None, None]
    shifted_cost[~are_loops] = np.inf
    cost = np.where(np.arange(_SAMPLES) == 0, squared_distance, shifted_cost)
    direction, lag = np.divmod(cost.reshape(len(old), -1).argmin(axis=1), _SAMPLES)

    pair = np.arange(len(old))
    by_lag = squared_distance[pair, direction]
    shift = _refine_lags(by_lag, lag) / _SAMPLES
    residual = new_power - np.abs(correlation[pair, direction, lag]) ** 2 / (old_power + TINY)
    is_reversed = direction == 1
    return _Alignment(
        way=np.where(is_reversed, -1, 1),
        shift=np.where(is_reversed, 1 + shift, shift),
        distance=np.sqrt(np.abs(by_lag[pair, lag])),
        deformation=np.sqrt(np.abs(residual)),
    )


def _refine_lags(cost: Floats, lag: Ints) -> Floats:
    """Move each `lag` (pairs,) but 0 to the low point of a parabola through its `cost` (pairs, lags)."""
    pair = np.arange(len(lag))
    before = cost[pair, (lag - 1) % _SAMPLES]
    after = cost[pair, (lag + 1) % _SAMPLES]
    curvature = before + after - 2 * cost[pair, lag]
    correction = np.clip((before - after) / (2 * curvature + TINY), -1, 1)
    return np.where(lag > 0, lag + correction, 0.0)


def _pair_greedily(old: Ints, new: Ints, cost: Floats) -> Ints:
    """Return indices into the candidate pairs (n,), of finite cost, among which no stroke appears twice."""
    waiting = np.argsort(cost, kind="stable")[: np.count_nonzero(np.isfinite(cost))]
    chosen = [np.empty(0, int)]
    while len(waiting):
        _, best_for_old = np.unique(old[waiting], return_index=True)
        _, best_for_new = np.unique(new[waiting], return_index=True)
        mutual = waiting[np.intersect1d(best_for_old, best_for_new)]
        chosen.append(mutual)
        is_taken = np.isin(old[waiting], old[mutual]) | np.isin(new[waiting], new[mutual])
        waiting = waiting[~is_taken]
    return np.concatenate(chosen)
