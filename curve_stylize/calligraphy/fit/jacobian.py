"""How each key-point's parameters close the gaps between a trajectory and its line.

A key-point moves only the intervals near it by much. So key-points that are far enough apart are given one colour, and
a single LQT solve finds the derivatives for all of a colour.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.runs import Runs
from .kinks import Kinks
from .parameters import FitParameters
from .residuals import SAMPLES, Residuals

MEAN = slice(None, -1)
"""Of a key-point's d + 1 parameters, the coordinates of its mean."""
LOG_LOOSENESS = -1
"""The remaining one."""
ROWS = SAMPLES + 1
"""Residuals in each interval: its gaps, and then its kink."""

_NEAR = np.arange(-2, 4)  # the key-points that move an interval noticeably, counted from the one that starts it
_NO_GAP = 1e-9  # tolerances; a shorter gap has no direction


@dataclass(frozen=True)
class Jacobian:
    near: Ints
    """(intervals, near): the key-points near each interval"""
    values: Floats
    """(intervals, ROWS, near, d + 1): how far each of their parameters moves each sample along its gap, and in the
    last row, how much it eases the interval's kink"""


def compute_jacobian(parameters: FitParameters, residuals: Residuals, closed: bool) -> Jacobian:
    keypoints = parameters.keypoints
    dimensions = parameters.means.shape[1]
    near, is_counted = _find_near(keypoints, closed)
    colour = _colour_keypoints(keypoints, closed)
    probes = (colour == np.arange(colour.max() + 1)[:, None]).astype(float)
    directions = residuals.gaps / (residuals.gap_lengths[..., None] + _NO_GAP)

    def for_near(by_colour: Floats) -> Floats:
        """Turn (colours, intervals, SAMPLES) into (intervals, SAMPLES, near)."""
        return by_colour[colour[near], np.arange(keypoints.total)[:, None]].transpose(0, 2, 1)

    values = np.empty((keypoints.total, ROWS, len(_NEAR), dimensions + 1), np.float32)
    by_mean = _differentiate_by_mean(residuals, probes)
    near_by_mean = for_near(by_mean)
    for axis in range(dimensions):
        values[:, :SAMPLES, :, axis] = near_by_mean * directions[..., axis, None]
    by_looseness = _differentiate_by_looseness(parameters, residuals, probes)
    values[:, :SAMPLES, :, LOG_LOOSENESS] = for_near(np.einsum("cdks,ksd->cks", by_looseness, directions))
    values[:, SAMPLES] = _differentiate_kinks(residuals.kinks, colour[near], by_mean, by_looseness)
    values *= is_counted[:, None, :, None]
    values[keypoints.last] = 0
    return Jacobian(near, values)


def _differentiate_kinks(kinks: Kinks, near_colours: Ints, by_mean: Floats, by_looseness: Floats) -> Floats:
    """Return (intervals, near, d + 1), from the derivatives of the positions, for the colours (intervals, near)."""
    kinked = np.flatnonzero(kinks.excess)
    colour = near_colours[kinked, :, None]
    interval, sample = np.divmod(kinks.samples[kinked, None], SAMPLES)
    easing = kinks.easing[kinked]
    values = np.zeros((*near_colours.shape, easing.shape[-1] + 1))
    values[kinked, :, MEAN] = by_mean[colour, interval, sample] @ easing
    values[kinked, :, LOG_LOOSENESS] = np.einsum("knsd,ksd->kn", by_looseness[colour, :, interval, sample], easing)
    return values


def _find_near(keypoints: Runs, closed: bool) -> tuple[Ints, Bools]:
    """Return the key-points near each interval (intervals, near), and which of them count.

    Those past an open line's ends don't, nor those that come round a small ring a second time.
    """
    place = keypoints.index_in_run[:, None] + _NEAR
    if closed:
        distinct = keypoints.repeat(keypoints.counts - 1)[:, None]
        is_counted = np.arange(len(_NEAR)) < distinct
    else:
        distinct = keypoints.repeat(keypoints.counts)[:, None]
        is_counted = (place >= 0) & (place < distinct)
    return keypoints.repeat(keypoints.first)[:, None] + place % distinct, is_counted


def _colour_keypoints(keypoints: Runs, closed: bool) -> Ints:
    """Return (key-points,): colours from 0, such that no interval is near two key-points of one colour."""
    cycle = len(_NEAR)
    if not closed:
        return keypoints.index_in_run % cycle
    distinct = keypoints.repeat(keypoints.counts - 1)
    place = keypoints.index_in_run % distinct
    colour = place % cycle
    # Those of a last, unfinished cycle would meet their colour across the seam, so they get colours of their own.
    is_left_over = (place - colour + cycle > distinct) & (distinct > cycle)
    return np.where(is_left_over, colour + cycle, colour)


def _differentiate_by_mean(residuals: Residuals, probes: Floats) -> Floats:
    """Return (colours, intervals, SAMPLES), for `probes` (colours, key-points) that are 1 at each colour's own.

    The trajectory is linear in the means (Eq. 12), and moves the same along every axis.
    """
    solver = residuals.solver
    return solver.positions(solver.solve_mean(probes[..., None]), SAMPLES).squeeze(axis=2)


def _differentiate_by_looseness(parameters: FitParameters, residuals: Residuals, probes: Floats) -> Floats:
    """Return (colours, d, intervals, SAMPLES): the derivative of the positions by log looseness.

    A precision q changes by -2 q. Differentiating H z = b then gives the same system for the change of z, with
    `2 q (tracking_matrix @ z - mean * tracking_vector)` on the right.
    """
    solver = residuals.solver
    interval = solver.interval
    unknowns = solver.split_intervals(residuals.states).squeeze(axis=3)  # (d, intervals, span)
    terms: Floats = np.zeros((len(probes), *unknowns.shape))
    for ahead in (0, 1):  # each interval's first Gaussian, then its second
        precision = np.roll(solver.precisions.reshape(-1, 1), -ahead, axis=0)
        mean = np.roll(parameters.means.T, -ahead, axis=1)[..., None]
        is_probed = np.roll(probes, -ahead, axis=1)[:, None, :, None]
        tracking_error = unknowns @ interval.tracking_matrices[ahead] - mean * interval.tracking_vectors[ahead]
        terms += is_probed * (2 * precision * tracking_error)
    total = parameters.keypoints.total
    right_sides = solver.sum_intervals(terms.reshape(-1, total, interval.span, 1))
    return solver.positions(solver.solve(right_sides), SAMPLES).reshape(len(probes), -1, total, SAMPLES)
