"""Damped Gauss-Newton on the means and log looseness of every stroke at once."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.runs import Runs
from .residuals import SAMPLES, Candidate, Lines, Trial

TYPICAL, TIGHTEST, LOOSEST = 0.3, 0.01, 0.6
GOOD = 0.93
"""In tolerances. The rest is left for what resampling the line has hidden."""
_NEAR = np.arange(-2, 4)  # the key-points that move an interval noticeably
_DAMPING, _PRIOR = 0.03, 0.008
_CG_STEPS = 9


def refined(candidate: Candidate, lines: Lines, closed: bool, steps: int) -> tuple[Candidate, Floats, Floats]:
    """The best of `steps` steps for each stroke, its error, and the error in each of its intervals."""
    best, errors, worst = candidate, np.full(len(lines.runs), np.inf), np.zeros(candidate.keys.total)
    active = np.arange(len(errors))
    for step in range(steps + 1):
        trial = Trial(candidate, lines, closed)
        candidate, better = replace(candidate, anchor=trial.anchor), trial.error < errors[active]
        best = best.replaced(active[better], candidate.select(better))
        errors[active[better]] = trial.error[better]
        per_interval = trial.distance.reshape(-1, SAMPLES).max(axis=1)
        worst[best.keys.select(active[better])[1]] = per_interval[candidate.keys.repeat(better)]
        going = trial.error > GOOD
        if step == steps or not going.any():
            break
        candidate = _stepped(candidate, trial, lines, closed)
        if not going.all():
            candidate, lines, active = candidate.select(going), lines.select(going), active[going]
    return best, errors, worst


def _stepped(candidate: Candidate, trial: Trial, lines: Lines, closed: bool) -> Candidate:
    keys = candidate.keys
    own = np.arange(keys.total)
    if closed:
        own[keys.last] = keys.first
    near, jacobian = _jacobian(trial, own, closed)
    # Log looseness is measured in lengths that have about as much effect.
    reach = 0.12 * keys.repeat(np.maximum(candidate.spacing, 1))
    weight = (
        np.sqrt(0.5 + np.minimum(trial.distance, 3)).reshape(-1, SAMPLES).astype(np.float32)
    )  # lean on the worst gaps
    jacobian[..., -1] /= reach[:, None, None]
    jacobian *= weight[..., None, None]
    free = np.ones((keys.total, jacobian.shape[-1]))
    free[keys.last] = 0
    if not closed:
        free[keys.first, :-1], free[keys.last, -1] = 0, 1
    homing = np.column_stack([lines.at(keys.run_index, candidate.anchor) - candidate.means, np.zeros(keys.total)])
    wanted = weight * trial.distance.reshape(-1, SAMPLES)
    step = _least_squares(jacobian.reshape(keys.total, SAMPLES, -1), near, wanted, homing, free, keys)[own]
    looseness = candidate.looseness * np.exp(np.clip(step[:, -1] / reach, -0.9, 0.9))
    return replace(candidate, means=candidate.means + step[:, :-1], looseness=looseness.clip(TIGHTEST, LOOSEST))


def _jacobian(trial: Trial, own: Ints, closed: bool) -> tuple[Ints, Floats]:
    """The key-points near each interval, and (intervals, samples, near, d + 1) how they close each sample's gap.

    Key-points far enough apart fraction a colour, and all of a colour are probed by one solve.
    """
    tracker, means, keys = trial.tracker, trial.candidate.means, trial.candidate.keys
    count, rank = keys.repeat(keys.counts - closed)[:, None], keys.index_in_run[:, None] + _NEAR
    counted = (_NEAR - _NEAR[0] < count) if closed else (rank >= 0) & (rank < count)
    near = keys.repeat(keys.first)[:, None] + rank % count
    colour = keys.index_in_run[own] % len(_NEAR)
    if closed:  # a ring's leftover key-points would meet their colour across the seam
        colour += len(_NEAR) * (
            (keys.index_in_run[own] - colour + len(_NEAR) > count[:, 0]) & (count[:, 0] > len(_NEAR))
        )
    probes = (colour == np.arange(colour.max() + 1)[:, None]).astype(float)
    by_mean = tracker.positions(tracker.solve_mean(probes[..., None]), SAMPLES)[:, :, 0]

    # Loosening a Gaussian takes away some of its pull.
    interval, spanning = tracker.interval, tracker.spanning(trial.states)[..., 0]
    loads: Floats = np.zeros((len(probes), *spanning.shape))
    for side, (gram, load) in enumerate(zip(interval.grams, interval.loads, strict=True)):
        pull = (
            2
            * np.roll(tracker.precisions[:, 0], -side, 0)
            * (spanning @ gram - np.roll(means.T, -side, 1)[..., None] * load)
        )
        loads += np.roll(probes, -side, 1)[:, None, :, None] * pull
    loads = tracker.gathered(loads.reshape(-1, keys.total, spanning.shape[-1], 1))
    by_looseness = tracker.positions(tracker.solved(loads), SAMPLES).reshape(len(probes), -1, keys.total, SAMPLES)

    toward = (trial.gap / (trial.distance[:, None] + 1e-9)).reshape(keys.total, SAMPLES, -1)
    pick = colour[near], np.arange(keys.total)[:, None]
    jacobian = np.empty((keys.total, SAMPLES, len(_NEAR), means.shape[1] + 1), np.float32)
    for axis in range(means.shape[1]):
        jacobian[..., axis] = by_mean[pick].transpose(0, 2, 1) * toward[..., axis, None]
    jacobian[..., -1] = np.einsum("cdks,ksd->cks", by_looseness, toward)[pick].transpose(0, 2, 1)
    jacobian *= counted[:, None, :, None]
    jacobian[keys.last] = 0
    return near, jacobian


def _least_squares(jacobian: Floats, near: Ints, wanted: Floats, homing: Floats, free: Floats, keys: Runs) -> Floats:
    """Conjugate gradients, with each stroke's own step lengths."""
    slot = (near[..., None] * free.shape[1] + np.arange(free.shape[1])).ravel()

    def collected(per_interval: Floats) -> Floats:
        return np.bincount(slot, per_interval.ravel(), free.size).reshape(free.shape) * free

    def pulled(per_sample: Floats) -> Floats:
        return collected(np.einsum("ksp,ks->kp", jacobian, per_sample))

    def inner(a: Floats, b: Floats) -> Floats:
        return keys.repeat(keys.sum(np.einsum("kd,kd->k", a, b)))[:, None] + 1e-20

    diagonal = collected(np.einsum("ksp,ksp->kp", jacobian, jacobian)) + 0.5
    step, residual = np.zeros(free.shape), pulled(wanted.astype(np.float32)) + _PRIOR * homing * free
    direction = residual / diagonal
    size = inner(residual, direction)
    for _ in range(_CG_STEPS):
        moved = np.einsum("ksp,kp->ks", jacobian, direction.astype(np.float32).take(slot).reshape(len(near), -1))
        change = pulled(moved) + (_DAMPING + _PRIOR) * direction
        length = size / inner(direction, change)
        step += length * direction
        residual -= length * change
        size, earlier = inner(residual, residual / diagonal), size
        direction = residual / diagonal + size / earlier * direction
    return step
