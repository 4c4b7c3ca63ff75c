"""Sequences of Gaussians, and the strokes that a hand makes of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..geometry.arc_length import ArcLength, CurveSamples
from ..geometry.planes import Planes, planes_of
from ..geometry.runs import Runs, repeat_first_point
from ..randomness import draw_normal, hash_integers
from ..settings.groups import Hand
from ..strokes import NORMAL, Strokes
from .batches import LQTBatch, batch_strokes
from .fairing import fair
from .hermite import interval_of
from .lqt import Ends, LQTSolver
from .precisions import DEPTH, IN_PLANE, LOOSENESS_PER_DEVIATION, compute_precisions

SPREAD = 0.15
"""A good standard deviation for a new Gaussian, in key-point spacings."""
STEPS = 32
"""Points in each interval."""
_INTERVAL_SECONDS = 0.13  # as in brisk handwriting; all take as long, which is the paper's local isochrony
_FLAT = 1e-4  # of the spacing for a mean, and of the total variance for a covariance; less depth is rounding error
_ROUND_ORDER = 4  # a hand of a lower order is angular by design
_TIGHT_TO_ROUND = (0.4, 0.8)  # the hand's looseness, over which it goes from hitting each key-point to sweeping


@dataclass(frozen=True)
class Gaussians:
    """For each stroke, a run of key-points. Their radius and other point data pass on to the trajectory."""

    keypoints: Strokes
    """The key-points, whose positions are the means"""
    covariances: Floats
    """(key-points, 3, 3)"""
    spacing: Floats
    """(strokes,): the unit of length. It is kept, so that dragging one key-point doesn't change the rest"""
    smoothness: Floats | None = None
    """(key-points, n), if they were fitted: at even times in the interval that each starts, the length over which the
    drawn line is smooth. It is 0 at a corner"""

    def select(self, which: Array) -> "Gaussians":
        """The strokes picked by a mask or by indices."""
        _, index = self.keypoints.runs.select(which)
        smoothness = None if self.smoothness is None else self.smoothness[index]
        return Gaussians(self.keypoints.select(which), self.covariances[index], self.spacing[which], smoothness)

    @cached_property
    def planes(self) -> Planes:
        return planes_of(self.keypoints.positions, self.keypoints.arc, self.keypoints.stroke_data[NORMAL])


def mean_spacing(arc: ArcLength) -> Floats:
    """Return (lines,): the mean distance from one point to the next."""
    return arc.even_spacing(arc.runs.counts)


def hash_keypoints(seed: int, stroke_seeds: Ints, keypoints: Runs) -> Ints:
    """Return (key-points,): a seed for each, which depends on no other stroke."""
    return hash_integers(keypoints.repeat(hash_integers(seed, stroke_seeds)), keypoints.index_in_run)


def solve_trajectories(gaussians: Gaussians, hand: Hand, seed: int, steps: int = STEPS) -> Strokes:
    """Return the timed trajectories, in order. One key-point, or several in one spot, make a dot."""
    is_moving = (gaussians.keypoints.arc.length > 0) & (gaussians.spacing > 0)
    dots = _make_dots(gaussians.keypoints.select(~is_moving))
    if not is_moving.any():
        return dots
    parts = [dots] if len(dots) else []
    indices = [np.flatnonzero(~is_moving)]

    moving = gaussians.select(is_moving)
    local = _LocalGaussians.of(moving, hand.looseness)
    for batch in batch_strokes(local.has_depth(), moving.keypoints.closed):
        trajectories = _solve_batch(moving, local, batch, hand, seed, steps)
        parts.append(_fair_as_drawn(trajectories, moving, batch, hand, steps))
        indices.append(np.flatnonzero(is_moving)[batch.strokes])
    return Strokes.join(parts).select(np.argsort(np.concatenate(indices)))


def _make_dots(keypoints: Strokes) -> Strokes:
    firsts = keypoints.keep_points(keypoints.runs.index_in_run == 0)
    return firsts.with_values(time=np.zeros(len(keypoints)))


@dataclass(frozen=True)
class _LocalGaussians:
    """Gaussians in the axes of their strokes' planes, free of the drawing's scale."""

    runs: Runs
    means: Floats
    """(key-points, d), in key-point spacings"""
    covariances: Floats
    """(key-points, d, d), in looseness squared"""

    @classmethod
    def of(cls, gaussians: Gaussians, looseness: float) -> "_LocalGaussians":
        runs = gaussians.keypoints.runs
        axes = runs.repeat(gaussians.planes.axes)
        spacing = runs.repeat(gaussians.spacing)
        means = gaussians.planes.to_local(gaussians.keypoints.positions, runs) / spacing[:, None]
        covariances = axes @ gaussians.covariances @ axes.transpose(0, 2, 1)
        scale = LOOSENESS_PER_DEVIATION * looseness / spacing
        return cls(runs, means, covariances * scale[:, None, None] ** 2)

    def has_depth(self) -> Bools:
        """Return (strokes,): whether a mean lies off the plane, or a covariance leans out of it."""
        is_off_plane = np.abs(self.means[:, DEPTH]) > _FLAT
        lean = np.abs(self.covariances[:, DEPTH, IN_PLANE]).sum(axis=1)
        is_leaning = lean > _FLAT * np.trace(self.covariances, axis1=1, axis2=2)
        return self.runs.max(is_off_plane | is_leaning)

    def select(self, batch: LQTBatch) -> "_LocalGaussians":
        runs, index = self.runs.select(batch.strokes)
        axes = slice(batch.dimensions)
        return _LocalGaussians(runs, self.means[index, axes], self.covariances[index, axes, axes])


def find_precisions(gaussians: Gaussians, hand: Hand) -> Floats:
    """Return (key-points, 3, 3): the precisions by which the hand tracks them, in the world's axes."""
    axes = gaussians.keypoints.runs.repeat(gaussians.planes.axes)
    local = compute_precisions(_LocalGaussians.of(gaussians, hand.looseness).covariances, hand)
    return axes.transpose(0, 2, 1) @ local @ axes


def _solve_batch(
    gaussians: Gaussians, local: _LocalGaussians, batch: LQTBatch, hand: Hand, seed: int, steps: int
) -> Strokes:
    keypoints = gaussians.keypoints.select(batch.strokes)
    local = local.select(batch)
    chains, index = repeat_first_point(keypoints.runs, batch.closed)
    precisions = compute_precisions(local.covariances, hand)
    solver = LQTSolver(interval_of(hand.order, hand.hold), chains, precisions[index], ends_of(hand, batch.closed))
    states = solver.solve_mean(local.means[None, index])
    if hand.wobble:
        states += _sample_wobble(solver, hand, hash_keypoints(seed, keypoints.pattern, chains))
    (samples,) = solver.positions(states, steps)

    planes = gaussians.planes.select(batch.strokes)
    to_world = planes.axes[:, : batch.dimensions] * gaussians.spacing[batch.strokes, None, None]
    offsets = samples.transpose(0, 2, 1) @ chains.repeat(to_world)
    return _make_strokes(keypoints, chains, index, offsets, planes.origin)


def _fair_as_drawn(trajectories: Strokes, gaussians: Gaussians, batch: LQTBatch, hand: Hand, steps: int) -> Strokes:
    """A round hand is as smooth as the line that it was fitted to. A tight or angular one is meant to show vertices."""
    roundness = np.interp(hand.looseness, _TIGHT_TO_ROUND, [0, 1]) * (hand.order >= _ROUND_ORDER)
    if gaussians.smoothness is None or not (roundness and hand.true_curves):
        return trajectories
    runs = trajectories.runs
    per_interval = gaussians.smoothness.shape[1]
    keypoints = gaussians.keypoints.runs
    start = runs.repeat(keypoints.first[batch.strokes]) * per_interval
    before, fraction = np.divmod(runs.index_in_run * per_interval, steps)
    after = (before + 1) % runs.repeat(keypoints.counts[batch.strokes] * per_interval)
    reach = CurveSamples(start + before, start + after, fraction / steps).read(gaussians.smoothness.ravel())
    return fair(trajectories, roundness * reach)


def ends_of(hand: Hand, closed: bool) -> Ends:
    if closed:
        return "closed"
    return "free" if hand.free_end else "stop"


def _sample_wobble(solver: LQTSolver, hand: Hand, keypoint_seeds: Ints) -> Floats:
    """Return states to add to the optimum (Eq. 16). They are scaled back from looseness to the Gaussians' own size."""
    size = solver.interval.size
    dimensions = solver.precisions.shape[1]
    noise = draw_normal(keypoint_seeds[:, None], np.arange(size * dimensions)).reshape(1, -1, size, dimensions)
    return hand.wobble / (LOOSENESS_PER_DEVIATION * hand.looseness) * solver.sample_deviation(noise)


def _make_strokes(keypoints: Strokes, chains: Runs, index: Ints, offsets: Floats, origins: Floats) -> Strokes:
    """Return timed strokes through the samples, with point data interpolated between the key-points.

    `chains` and `index` are from `repeat_first_point`. `offsets` (chains.total, steps, 3) are the samples of each
    interval, measured from their stroke's origin in `origins` (strokes, 3).
    """
    steps = offsets.shape[1]
    counts = np.full(chains.total, steps)
    # Of a last key-point's samples, only the end of an open stroke is needed.
    counts[chains.last] = np.where(keypoints.closed, 0, 1)
    used = np.flatnonzero(np.arange(steps) < counts[:, None])
    runs = Runs.of(chains.sum(counts))
    positions = offsets.reshape(-1, 3).take(used, axis=0)
    positions += runs.repeat(origins)

    fraction = np.tile(np.arange(steps) / steps, chains.total).take(used)
    places = CurveSamples(index.repeat(counts), keypoints.arc.following[index].repeat(counts), fraction)
    strokes = keypoints.regroup(np.arange(len(keypoints)), runs, places, positions)
    return replace(strokes, time=runs.index_in_run * (_INTERVAL_SECONDS / steps))
