"""The stage that says when the pen reaches each point: as recorded, or at the natural pace of a person drawing."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats
from ..geometry.vectors import TINY, norm
from ..recipe import Recipe
from ..strokes import DURATION, MOTIF, PACE, RHYTHM, Strokes
from .stage import Context, Stage

_SECONDS_A_SIZE = 0.16  # for a stroke that is one size long
_CURVATURE_POWER = 1 / 3  # the two-thirds power law of drawing movements
_LEAST_BEND = 0.06  # radians; added so that a straight line is not infinitely fast
_WINDOWS_A_STROKE = 14  # curvature is measured over so small a part of a plain stroke, so that jitter doesn't count
_WIDEST_WINDOW = 1.5  # sizes; more would miss the curves of a very long stroke
_WINDOWS_A_MOTIF = 4  # on a patterned stroke, the pen slows in each motif's turns
_RAMP = 3.0  # sizes over which the pen gathers speed
_RAMP_POWER = 2 / 3  # a minimum-jerk reach gathers speed with the distance to this power
_HEAD_START = 0.06  # of the ramp, so that the pace at the very end is finite


@dataclass(frozen=True)
class TimingStage(Stage):
    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self:
        return cls()

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        return assign_times(strokes, context.size)


def assign_times(strokes: Strokes, size: float) -> Strokes:
    """Give every point its time and its final PACE. The strokes need their recorded PACE and DURATION."""
    arc = strokes.arc
    runs = strokes.runs
    recorded = strokes.stroke_data[DURATION]
    is_unrecorded = np.isnan(recorded)
    motif = strokes.stroke_data.get(MOTIF, np.zeros(len(strokes)))
    has_new_shape = motif > 0

    pace = strokes.point_data[PACE]
    needs_pace = is_unrecorded | has_new_shape
    if needs_pace.any():
        pace = pace * np.where(runs.repeat(needs_pace), _pace_from_shape(strokes, motif, size), 1.0)
    if is_unrecorded.any():
        pace = pace * np.where(runs.repeat(is_unrecorded & ~strokes.closed), _pace_near_ends(strokes, size), 1.0)

    duration = np.where(is_unrecorded, estimate_durations(arc.length, size), recorded)
    elapsed = arc.at_segments(pace) * arc.segment
    time = runs.sum_before(elapsed) * runs.repeat(duration / np.maximum(runs.sum(elapsed), TINY))
    return strokes.with_values(time=time, **{PACE: pace, RHYTHM: None})


def estimate_durations(length: Floats, size: float) -> Floats:
    """Return seconds. People speed up for a longer stroke, so its duration grows only with the root of its length."""
    return _SECONDS_A_SIZE * np.sqrt(length / size)


def _pace_from_shape(strokes: Strokes, motif: Floats, size: float) -> Floats:
    """Return (points,): a learned rhythm, or else slower in curves. `motif` is (strokes,), 0 for a plain one."""
    rhythm = strokes.point_data.get(RHYTHM, np.zeros(strokes.runs.total))
    if rhythm.all():
        return rhythm
    plain_window = np.minimum(strokes.arc.length / _WINDOWS_A_STROKE, _WIDEST_WINDOW * size)
    bend = _measure_bends(strokes, np.where(motif > 0, motif / _WINDOWS_A_MOTIF, plain_window))
    return np.where(rhythm > 0, rhythm, (bend + _LEAST_BEND) ** _CURVATURE_POWER)


def _measure_bends(strokes: Strokes, window: Floats) -> Floats:
    """Return (points,): about the angle by which the line turns within its (strokes,) `window` each way."""
    arc = strokes.arc
    runs = strokes.runs
    reach = runs.repeat(window)
    # Near an open end the measure is taken from further in, where it still has both arms.
    inside = np.clip(arc.distance, reach, runs.repeat(arc.length) - reach)
    middle = np.where(runs.repeat(strokes.closed), arc.distance, inside)
    moved = np.flatnonzero(middle != arc.distance)
    centre = strokes.positions.copy()
    centre[moved] = arc.locate(runs.run_index[moved], middle[moved]).read(strokes.positions)
    behind = arc.locate(runs.run_index, middle - reach).read(strokes.positions)
    ahead = arc.locate(runs.run_index, middle + reach).read(strokes.positions)
    return norm(behind + ahead - 2 * centre) / np.maximum(reach, TINY)


def _pace_near_ends(strokes: Strokes, size: float) -> Floats:
    """Return (points,): slower where the pen starts and stops."""
    arc = strokes.arc
    runs = strokes.runs
    from_end = np.minimum(arc.distance, runs.repeat(arc.length) - arc.distance)
    ramp_length = np.clip(arc.length / 2, TINY, _RAMP * size)
    ramp = np.clip(from_end / runs.repeat(ramp_length), 0, 1)
    eased = ramp * (2 - ramp)
    return (_HEAD_START + eased) ** -_RAMP_POWER
