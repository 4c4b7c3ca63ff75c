"""How a trajectory moves with its means. While the covariances are fixed it is linear in them (Eq. 12)."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.runs import Runs, repeat_first_point
from ..settings.groups import Hand
from .hermite import interval_of
from .lqt import LQTSolver
from .trajectory import Gaussians, ends_of, find_precisions

_REACH = 10  # key-points each way; at the default hand, each one further has about half the weight
_AXES = 3


@dataclass(frozen=True)
class Influence:
    """For each sample of the trajectories, the key-points that move it. Spare entries have no weight."""

    keypoints: Ints
    """(samples, entries)"""
    weights: Floats
    """(samples, entries, 3, 3): a sample moves by the sum of each of these times its key-point's move"""


def count_samples(keypoints: Runs, closed: Bools, steps: int) -> Runs:
    """Return the runs of samples that strokes have with so many `steps` in each interval."""
    return Runs.of(np.where(closed, keypoints.counts * steps, (keypoints.counts - 1) * steps + 1))


def measure_influence(gaussians: Gaussians, hand: Hand, steps: int) -> Influence:
    """Find the weights for the samples of `count_samples`. Every stroke's spacing is above 0."""
    runs = gaussians.keypoints.runs
    closed = gaussians.keypoints.closed
    samples = count_samples(runs, closed, steps)
    entries = min(2 * _REACH + 1, int(runs.counts.max()))

    count = samples.repeat(runs.counts)[:, None]
    own, step = np.divmod(samples.index_in_run, steps)
    start = own[:, None] - _REACH
    start = np.where(samples.repeat(closed)[:, None], start, start.clip(0, np.maximum(count - entries, 0)))
    first = samples.repeat(runs.first)
    keypoints = first[:, None] + (start + np.arange(entries)) % count

    colours = _colour_keypoints(runs, entries)
    responses = _solve_responses(gaussians, hand, colours, steps)
    weights = responses[colours[keypoints], :, (first + own)[:, None], :, step[:, None]].swapaxes(2, 3)
    weights[np.arange(entries) >= count] = 0
    # What the key-points beyond reach would add goes to the middle one, so that a stroke that moves whole stays rigid.
    middle = np.minimum(count[:, 0], entries) // 2
    weights[np.arange(samples.total), middle] += np.eye(_AXES) - weights.sum(axis=1)
    return Influence(keypoints, weights)


def _colour_keypoints(runs: Runs, entries: int) -> Ints:
    """Return (key-points,) numbers, of which no two within `entries` of each other are alike, round a ring too."""
    count = runs.repeat(runs.counts)
    blocks = np.maximum(count // entries, 1)
    block = runs.index_in_run * blocks // count
    block_start = -(-block * count // blocks)
    return runs.index_in_run - block_start


def _solve_responses(gaussians: Gaussians, hand: Hand, colours: Ints, steps: int) -> Floats:
    """Return (colours, axis moved, key-points, axis, steps): each interval's move, if a colour's means move by 1."""
    runs = gaussians.keypoints.runs
    precisions = find_precisions(gaussians, hand)
    has_colour = np.arange(colours.max() + 1)[:, None] == colours
    moves = np.einsum("ck,ad->cakd", has_colour, np.eye(_AXES)).reshape(-1, runs.total, _AXES)
    responses = np.repeat(moves[..., None], steps, axis=3)  # a lone key-point is a dot, which goes where it goes
    for closed in (False, True):
        strokes = (gaussians.keypoints.closed == closed) & (runs.counts > 1)
        if not strokes.any():
            continue
        chosen, rows = runs.select(strokes)
        chains, index = repeat_first_point(chosen, closed)
        solver = LQTSolver(interval_of(hand.order, hand.hold), chains, precisions[rows[index]], ends_of(hand, closed))
        positions = solver.positions(solver.solve_mean(moves[:, rows[index]]), steps)
        is_own = chains.index_in_run < chains.repeat(chosen.counts)
        responses[:, rows] = positions[:, is_own]
    return responses.reshape(-1, _AXES, runs.total, _AXES, steps)
