"""The pace at which a stroke was drawn, from its recorded times.

Pace is the seconds spent per length. Unlike time, it can be smoothed, multiplied and carried to a new shape.
"""

from dataclasses import replace

import numpy as np

from .arrays import Bools, Floats
from .geometry.vectors import TINY
from .strokes import DURATION, PACE, Strokes

_SLOWEST = 40.0  # times the mean pace; a longer rest is a pause, not part of the movement
_WINDOW_SEGMENTS = 2.5  # pace is averaged over so many segments, since a tablet's clock ticks coarsely
_WIDEST_WINDOW = 1 / 4  # of the stroke, so that one with few points keeps its changes of pace
_NARROWEST_WINDOW = 4.0  # line radii; a quicker change of width would look like a bead
_FEWEST_TICKS = 2  # with only one, a line of many points has a duration but no pace
_TICKING = 0.2  # the clock must move on over this fraction of the segments
_MOST_BACKWARD = 0.5  # of the time that runs forward; more means that the points were reordered


def read_recorded_pace(strokes: Strokes) -> Strokes:
    """Return the strokes with PACE and DURATION."""
    arc = strokes.arc
    runs = strokes.runs
    is_recorded = has_record(strokes)
    elapsed = np.where(runs.repeat(is_recorded), np.maximum(_time_segments(strokes), 0), arc.segment)
    # A ring's closing segment has no time of its own, and gets the mean pace.
    closing = arc.segment[runs.last]
    mean_pace = runs.sum(elapsed) / np.maximum(arc.length - closing, TINY)
    elapsed[runs.last] = np.where(is_recorded, closing * mean_pace, elapsed[runs.last])
    duration = runs.sum(elapsed)

    pace = np.ones(runs.total)
    if is_recorded.any():
        relative = _smooth_pace(strokes, elapsed) * runs.repeat(arc.length / np.maximum(duration, TINY))
        pace = np.where(runs.repeat(is_recorded), np.clip(relative, 1 / _SLOWEST, _SLOWEST), 1.0)
    stroke_data = {**strokes.stroke_data, DURATION: np.where(is_recorded, duration, np.nan)}
    return replace(strokes, stroke_data=stroke_data).with_values(**{PACE: pace})


def has_record(strokes: Strokes) -> Bools:
    """Return (strokes,): whether the times are finite and mostly move on."""
    runs = strokes.runs
    elapsed = _time_segments(strokes)
    is_finite = np.isfinite(elapsed)
    elapsed = np.where(is_finite, elapsed, 0)
    forward = runs.sum(np.maximum(elapsed, 0))
    backward = runs.sum(np.maximum(-elapsed, 0))
    ticks = runs.count(elapsed > 0)
    segments = runs.counts - 1
    is_ticking = (ticks >= np.minimum(_FEWEST_TICKS, segments)) & (ticks >= _TICKING * segments)
    return runs.min(is_finite) & is_ticking & (strokes.arc.length > 0) & (backward < _MOST_BACKWARD * forward)


def _time_segments(strokes: Strokes) -> Floats:
    """Return (points,): the seconds from each point to the next of its stroke."""
    with np.errstate(invalid="ignore"):
        elapsed = np.append(np.diff(strokes.time), 0.0)
    elapsed[strokes.runs.last] = 0
    return elapsed


def _smooth_pace(strokes: Strokes, elapsed: Floats) -> Floats:
    """Return (points,) in seconds per length, from the (points,) seconds spent on each segment."""
    arc = strokes.arc
    window = np.minimum(_WINDOW_SEGMENTS * arc.length / strokes.runs.counts, _WIDEST_WINDOW * arc.length)
    window = np.maximum(window, _NARROWEST_WINDOW * strokes.runs.mean(strokes.radius))
    once = arc.density(elapsed, window)
    return arc.at_points(arc.density(once * arc.segment, window))
