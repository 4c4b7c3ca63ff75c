"""Sequences of Gaussians, and the strokes that a hand makes of them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array, Floats, Ints
from ..geometry.arc_length import ArcLength, CurveSamples
from ..geometry.planes import Planes, planes_of
from ..geometry.runs import Runs, repeat_first_point
from ..randomness import draw_normal, hash_integers
from ..settings.groups import Hand
from ..strokes import NORMAL, Strokes
from .hermite import interval_of
from .lqt import LQTSolver

SMOOTHNESS = 2.0
"""Looseness, over a Gaussian's deviation in key-point spacings."""
SPREAD = 0.15
"""A good deviation for a new Gaussian, in key-point spacings."""
STEPS = 32
"""Points in each interval."""
_SECONDS = 0.13  # for each interval, as in brisk handwriting
_LOOSENESS = 0.01, 10.0  # beyond these the optimum swings wide, or can't be found accurately
_FLAT = 1e-4


@dataclass(frozen=True)
class Gaussians:
    """For each stroke, a run of key-points. Their radius and other point data pass on to the trajectory."""

    keys: Strokes
    """The means"""
    covariances: Floats
    """(key-points, 3, 3)"""
    spacing: Floats
    """For each stroke, its unit of length. It is kept, so that dragging one key-point doesn't change the rest"""

    def select(self, which: Array) -> "Gaussians":
        return Gaussians(
            self.keys.select(which), self.covariances[self.keys.runs.select(which)[1]], self.spacing[which]
        )

    @cached_property
    def planes(self) -> Planes:
        return planes_of(self.keys.positions, self.keys.arc, self.keys.stroke_data[NORMAL])


def mean_spacing(arc: ArcLength) -> Floats:
    return arc.length / np.maximum(arc.runs.counts - ~arc.closed, 1)


def solve_trajectories(gaussians: Gaussians, hand: Hand, seed: int, steps: int = STEPS) -> Strokes:
    """The timed trajectories, in order. One key-point, or several in one spot, make a dot."""
    keys = gaussians.keys
    moves = (keys.arc.length > 0) & (gaussians.spacing > 0)
    still = keys.select(~moves)
    parts = [still.keep_points(still.runs.index_in_run == 0).with_values(time=np.zeros(len(still)))]
    order = [np.flatnonzero(~moves)]
    if moves.any():
        moving = gaussians.select(moves)
        runs, axes = moving.keys.runs, moving.keys.runs.repeat(moving.planes.axes)
        unit = runs.repeat(moving.spacing)[:, None]
        means = moving.planes.to_local(moving.keys.positions, runs) / unit
        spreads = (
            axes @ moving.covariances @ axes.transpose(0, 2, 1) * (SMOOTHNESS * hand.looseness / unit[..., None]) ** 2
        )
        leaning = np.abs(spreads[:, 2, :2]).sum(axis=1) > _FLAT * np.trace(spreads, axis1=1, axis2=2)
        kind = 2 * runs.max((np.abs(means[:, 2]) > _FLAT) | leaning) + moving.keys.closed
        for which in np.unique(kind):
            chosen, size = kind == which, 2 + which // 2
            rows = runs.repeat(chosen)
            precisions = _precisions(spreads[rows, :size, :size], hand)
            parts.append(_tracked(moving, np.flatnonzero(chosen), means[rows, :size], precisions, hand, seed, steps))
            order.append(np.flatnonzero(moves)[chosen])
    return Strokes.join([part for part in parts if len(part)] or parts).select(np.argsort(np.concatenate(order)))


def _precisions(spreads: Floats, hand: Hand) -> Floats:
    variances, directions = np.linalg.eigh(spreads)
    variances = np.maximum(variances, 0)
    if hand.tied:  # semi-tied: one orientation in the stroke's plane, each keeping its area
        variances[:, :2] = np.maximum(np.linalg.eigvalsh(spreads[:, :2, :2]), 0)
        variances[:, 2:] = np.diagonal(spreads, axis1=1, axis2=2)[:, 2:]
        if hand.tied_aspect > 1:
            variances[:, :2] = np.sqrt(variances[:, :1] * variances[:, 1:2]) * [
                1 / hand.tied_aspect,
                hand.tied_aspect,
            ]
        cos, sin, size = np.cos(hand.tied_angle), np.sin(hand.tied_angle), spreads.shape[1]
        directions = np.array([[[-sin, cos, 0], [cos, sin, 0], [0, 0, 1]]])[:, :size, :size]
    return directions / variances.clip(*np.square(_LOOSENESS))[:, None] @ directions.transpose(0, 2, 1)


def _tracked(
    gaussians: Gaussians, which: Ints, means: Floats, precisions: Floats, hand: Hand, seed: int, steps: int
) -> Strokes:
    """For strokes that are all open or all closed, and all flat or all not."""
    keys = gaussians.keys.select(which)
    closed, interval = bool(keys.closed[0]), interval_of(hand.order, hand.hold)
    chains, key = repeat_first_point(keys.runs, closed)
    tracker = LQTSolver(interval, chains, precisions[key], "closed" if closed else "free" if hand.free_end else "stop")
    states = tracker.solve_mean(means[None, key])
    if hand.wobble:
        seeds = hash_integers(chains.repeat(hash_integers(seed, keys.pattern)), chains.index_in_run)
        noise = draw_normal(seeds[:, None], np.arange(states[0, 0].size)).reshape(states.shape)
        states += hand.wobble / (SMOOTHNESS * hand.looseness) * tracker.sample_deviation(noise)

    points = Runs.of((chains.counts - 1) * steps + (not closed))
    # Every key-point has `steps` samples, of which a last one needs only the end of an open stroke.
    counts, planes = np.full(chains.total, steps), gaussians.planes.select(which)
    counts[chains.last] = not closed
    used = np.flatnonzero(np.arange(steps) < counts[:, None])
    to_world = chains.repeat(planes.axes[:, : means.shape[1]] * gaussians.spacing[which, None, None])
    positions = (tracker.positions(states, steps)[0].transpose(0, 2, 1) @ to_world).reshape(-1, 3).take(used, axis=0)
    positions += points.repeat(planes.origin)
    fraction = np.tile(np.arange(steps) / steps, chains.total).take(used)
    places = CurveSamples(key.repeat(counts), keys.arc.following[key].repeat(counts), fraction)
    return replace(
        keys.regroup(np.arange(len(keys)), points, places, positions), time=points.index_in_run * (_SECONDS / steps)
    )
