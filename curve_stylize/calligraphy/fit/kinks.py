"""Kinks: places where a trajectory bends much more sharply than its line. Lengths are in tolerances.

Every interval takes as long, so the pen all but stops in a short one between long ones, and on a tight Gaussian. If it
turns meanwhile it leaves a kink, which may lie well within the tolerance. So the fit counts that as an error too.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.vectors import TINY, dot, norm
from .open_lines import TURN_ARM, OpenLines

_CUSP_TURN = np.radians(80)  # where the line turns more, the trajectory may be as sharp as it likes
_SHARPER = 1.25  # times the line's curvature, which a trajectory may have and still be the same curve
_GENTLE = 0.03  # a curvature that is allowed on top of that, so that a straight line may be followed by a sweep
_LEAST_STEP = 0.3  # added to the step between samples, since a smaller hook, as at a resting end, is under the ink
_WORST = 1.9  # the error of the sharpest kink; were it more, the fit would leave its line to be rid of one
_HARMLESS = 0.6  # the error of a curvature that is just allowed; it is below a good fit's


@dataclass(frozen=True)
class Kinks:
    """The sharpest place in each interval."""

    samples: Ints
    """(intervals, 3): its sample, between the one before and the one after"""
    errors: Floats
    """(intervals,): what it counts as, in tolerances; 0 if it is no kink"""
    excess: Floats
    """(intervals,): the log of its curvature over the allowed one, or 0"""
    easing: Floats
    """(intervals, 3, d): how fast that falls as each of those samples moves"""


def find_kinks(paths: OpenLines, line_turns: Floats, steps: int, closed: bool) -> Kinks:
    """`paths` have `steps` samples to an interval, and their lines turn by `line_turns` (samples,) near each."""
    runs = paths.runs
    samples = np.arange(runs.total)[:, None] + np.array([-1, 0, 1])
    end = runs.last - steps + 1  # the samples from here on are all at the path's end
    samples[runs.first, 0] = end - 1 if closed else runs.first
    samples[runs.last, 2] = runs.last
    before, here, after = paths.points.take(samples.T, axis=0)
    velocity = (after - before) / 2
    acceleration = after + before - 2 * here
    squared_speed = dot(velocity, velocity) + TINY
    speeding_up = dot(acceleration, velocity) / squared_speed
    sideways = acceleration - speeding_up[:, None] * velocity
    squared_step = squared_speed + _LEAST_STEP**2
    allowed = np.where(line_turns < _CUSP_TURN, _SHARPER * line_turns / TURN_ARM + _GENTLE, np.inf)
    sharpness = norm(sideways) / squared_step / allowed

    worst = sharpness.reshape(-1, steps).argmax(axis=1) + np.arange(0, runs.total, steps)
    excess = np.log(np.maximum(sharpness[worst], 1))
    is_kink = excess > 0
    # The gradient of log curvature, by the acceleration and by the velocity.
    by_acceleration = sideways[worst] / (dot(sideways[worst], sideways[worst])[:, None] + TINY)
    by_velocity = -2 * velocity[worst] / squared_step[worst, None] - speeding_up[worst, None] * by_acceleration
    gradient = np.stack([by_acceleration - by_velocity / 2, -2 * by_acceleration, by_acceleration + by_velocity / 2], 1)
    errors = _HARMLESS + (_WORST - _HARMLESS) * np.tanh(excess)
    return Kinks(samples[worst], errors * is_kink, excess, -gradient * is_kink[:, None, None])
