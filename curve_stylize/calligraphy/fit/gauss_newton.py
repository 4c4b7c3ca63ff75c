"""Damped Gauss-Newton on the means and log looseness of every line's key-points at once."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...geometry.runs import Runs
from .jacobian import LOG_LOOSENESS, MEAN, ROWS, Jacobian, compute_jacobian
from .open_lines import OpenLines
from .parameters import LOOSEST, FitParameters, find_tightest
from .residuals import Residuals, measure_residuals

GOOD_ERROR = 0.93
"""In tolerances. The rest is left for what resampling the line has hidden."""

_STEPS = 3  # a line that is still off after so many is taken to need another key-point

# A squared gap is weighted by its own length, since it is the longest that decides whether a fit is good.
_BASE_WEIGHT = 0.5  # tolerances added to that length, so that samples on the line still count
_HEAVIEST_GAP = 3.0  # tolerances; a longer gap weighs no more, so that it doesn't drown the others
_KINK_WEIGHT = 1.5  # tolerances of gap that weigh as much as 1 in log curvature

_LOOSENESS_REACH = 0.12  # key-point spacings; moving a mean so far has about the effect of 1 in log looseness
_LONGEST_LOG_STEP = 0.9  # of log looseness, in which the trajectory is far from linear

# These three are relative to the square of a gap of weight 1.
_DAMPING = 0.03  # the cost of a step's square, which keeps it to where the Jacobian holds
_PRIOR = 0.008  # the cost of the square of a mean's distance from its anchor, which keeps it near the line
_PRECONDITIONER_FLOOR = 0.5  # so that a parameter with little effect isn't scaled up without limit

_CONJUGATE_GRADIENT_STEPS = 9  # an approximate step will do, since the residuals are measured anew after it
_CONVERGED = 1e-20  # added to inner products, so that a line with nothing left to solve doesn't divide 0 by 0


@dataclass(frozen=True)
class Refinement:
    """The best that was found for each line."""

    parameters: FitParameters
    errors: Floats
    """(lines,), in tolerances"""
    interval_errors: Floats
    """(key-points,): the same for the interval that each starts"""


def refine(parameters: FitParameters, lines: OpenLines, closed: bool) -> Refinement:
    """Improve the key-points, keeping their number. A line drops out as soon as it is good."""
    best = parameters
    errors = np.full(len(lines.runs), np.inf)
    interval_errors = np.zeros(parameters.keypoints.total)
    active = np.arange(len(lines.runs))
    for step in range(_STEPS + 1):
        residuals = measure_residuals(parameters, lines, closed)
        parameters = replace(parameters, anchors=residuals.anchors)

        is_better = residuals.errors < errors[active]
        improved = active[is_better]
        best = best.replace_lines(improved, parameters.select(is_better))
        errors[improved] = residuals.errors[is_better]
        _, intervals = best.keypoints.select(improved)
        interval_errors[intervals] = residuals.interval_errors[parameters.keypoints.repeat(is_better)]

        is_off = residuals.errors > GOOD_ERROR
        if step == _STEPS or not is_off.any():
            break
        parameters = _take_step(parameters, residuals, lines, closed)
        if not is_off.all():
            parameters = parameters.select(is_off)
            lines = lines.select(is_off)
            active = active[is_off]
    return Refinement(best, errors, interval_errors)


def _take_step(parameters: FitParameters, residuals: Residuals, lines: OpenLines, closed: bool) -> FitParameters:
    keypoints = parameters.keypoints
    jacobian = compute_jacobian(parameters, residuals, closed)
    # Log looseness is solved for as a length, so that one damping suits all the parameters.
    reach = _LOOSENESS_REACH * keypoints.repeat(np.maximum(parameters.spacing, 1))
    jacobian.values[..., LOG_LOOSENESS] /= reach[:, None, None]
    gap_weights = np.sqrt(_BASE_WEIGHT + np.minimum(residuals.gap_lengths, _HEAVIEST_GAP))
    weights = np.column_stack([gap_weights, np.full(keypoints.total, _KINK_WEIGHT)]).astype(np.float32)
    gaps = np.column_stack([residuals.gap_lengths, residuals.kinks.excess])
    jacobian.values[...] *= weights[..., None, None]

    freedom = _freedom(parameters, closed)
    to_prior = np.zeros(freedom.shape)
    to_prior[:, MEAN] = lines.points_at(keypoints.run_index, parameters.anchors) - parameters.means
    step = _NormalEquations(jacobian, freedom, keypoints).solve(weights * gaps, to_prior)
    if closed:
        step[keypoints.last] = step[keypoints.first]

    log_step = np.clip(step[:, LOG_LOOSENESS] / reach, -_LONGEST_LOG_STEP, _LONGEST_LOG_STEP)
    tightest = find_tightest(lines.turns_at(keypoints.run_index, parameters.anchors))
    looseness = np.clip(parameters.looseness * np.exp(log_step), tightest, LOOSEST)
    return replace(parameters, means=parameters.means + step[:, MEAN], looseness=looseness)


def _freedom(parameters: FitParameters, closed: bool) -> Floats:
    """Return (key-points, d + 1): 1 for a parameter that is solved for, and 0 for the others.

    An open line's ends stay where they were drawn, and a ring's last key-point only repeats its first.
    """
    keypoints = parameters.keypoints
    freedom = np.ones((keypoints.total, parameters.means.shape[1] + 1))
    if closed:
        freedom[keypoints.last] = 0
    else:
        freedom[keypoints.first, MEAN] = 0
        freedom[keypoints.last, MEAN] = 0
    return freedom


class _NormalEquations:
    """The least squares of |J step - gaps|^2 + damping |step|^2 + prior |step - to_prior|^2.

    Steps are (key-points, d + 1), and gaps are (intervals, ROWS).
    """

    def __init__(self, jacobian: Jacobian, freedom: Floats, keypoints: Runs) -> None:
        self._freedom = freedom
        self._keypoints = keypoints
        self._blocks = jacobian.values.reshape(keypoints.total, ROWS, -1)
        per_keypoint = freedom.shape[1]
        self._parameter = (jacobian.near[..., None] * per_keypoint + np.arange(per_keypoint)).ravel()
        """For each column of each interval's block, its flat index in a step"""

    def solve(self, gaps: Floats, to_prior: Floats) -> Floats:
        """Return the step, by conjugate gradients with a Jacobi preconditioner and each line's own step lengths."""
        diagonal = self._sum_blocks(np.einsum("ksp,ksp->kp", self._blocks, self._blocks)) + _PRECONDITIONER_FLOOR
        step = np.zeros(self._freedom.shape)
        remainder = self._multiply_transposed(gaps.astype(np.float32)) + _PRIOR * to_prior * self._freedom
        direction = remainder / diagonal
        squared_norm = self._inner_product(remainder, direction)
        for _ in range(_CONJUGATE_GRADIENT_STEPS):
            change = self._multiply_transposed(self._multiply(direction)) + (_DAMPING + _PRIOR) * direction
            length = squared_norm / self._inner_product(direction, change)
            step += length * direction
            remainder -= length * change
            preconditioned = remainder / diagonal
            earlier_norm = squared_norm
            squared_norm = self._inner_product(remainder, preconditioned)
            direction = preconditioned + squared_norm / earlier_norm * direction
        return step

    def _multiply(self, step: Floats) -> Floats:
        near_steps = step.astype(np.float32).take(self._parameter).reshape(len(self._blocks), -1)
        return np.einsum("ksp,kp->ks", self._blocks, near_steps)

    def _multiply_transposed(self, gaps: Floats) -> Floats:
        return self._sum_blocks(np.einsum("ksp,ks->kp", self._blocks, gaps))

    def _sum_blocks(self, per_column: Floats) -> Floats:
        """Add up values for the blocks' columns (intervals, near * (d + 1)) by their free parameters, as a step."""
        sums = np.bincount(self._parameter, per_column.ravel(), minlength=self._freedom.size)
        return sums.reshape(self._freedom.shape) * self._freedom

    def _inner_product(self, a: Floats, b: Floats) -> Floats:
        """Return (key-points, 1): that of each one's whole line."""
        per_line = self._keypoints.sum(np.einsum("kd,kd->k", a, b))
        return self._keypoints.repeat(per_line)[:, None] + _CONVERGED
