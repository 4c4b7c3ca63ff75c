"""A schedule as the attributes that the Draw On nodes read, and as the path that their tip then takes.

Attributes can be held only by a curve's control points, which may be far apart. So a long segment is *eased*: in the
fraction x of its time, the pen covers the fraction x + x (1 - x) (a + b x) of its length.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...animation.schedule import Schedule, make_schedule
from ...arrays import Bools, Floats, Ints
from ...geometry.arc_length import CurveSamples
from ...geometry.runs import Runs
from ...settings.groups import DrawOn
from ...strokes import Strokes
from ..compat import Blender
from ..data.tables import remove_columns, write_column
from ..schema import EASE, TIME, TIME_END, TIME_FILL, TIME_STROKE, UNVISITED

CONTROL = "control"
"""Point data: the index in its stroke of the control point, which evaluated curves interpolate."""

_CONTROL_ROUNDING = 1e-3  # of an index, which is interpolated in single floats
_LONG_SEGMENT = 1 / 12  # of its stroke; on a shorter one, an even speed will do
_EASE_PROBES = np.array([0.1, 0.3, 0.7, 0.9])  # fractions of a segment, at which the ease is fitted
_FASTEST_END = 3.0  # times the segment's mean speed; up to this, a cubic never runs backward (Fritsch and Carlson)
_PEN_STEPS = 36  # on each curved or eased segment, so that the pen stays on the tip


@dataclass(frozen=True)
class Timetable:
    schedule: Schedule
    controls: Runs
    """Each stroke's control points, and one more for its end"""
    distance: Floats
    """(controls,) along the stroke"""
    time: Floats
    """(controls,)"""
    ease: Floats
    """(controls, 2): a and b of the segment that starts at each"""

    def write(self, drawing: Blender, strokes: Ints, layer_number: int) -> None:
        """Write into a Grease Pencil drawing or hair curves, whose strokes have these indices in the schedule."""
        runs, controls = self.controls.select(strokes)
        points = np.delete(controls, runs.last)
        remove_columns(drawing, EASE)
        write_column(drawing, TIME, "POINT", self.time[points])
        write_column(drawing, TIME_END, "CURVE", self.time[controls[runs.last]])
        numbers = np.where(np.isin(strokes, self.schedule.order), layer_number, UNVISITED)
        ends = self.time[controls[np.array([runs.first, runs.last - 1])]]
        write_column(drawing, TIME_STROKE, "CURVE", np.column_stack([*ends, numbers]))
        write_column(drawing, TIME_FILL, "CURVE", self.schedule.fill[strokes])
        if self.ease[points].any():
            write_column(drawing, EASE, "POINT", self.ease[points])

    def trace_tip(self) -> Strokes:
        """Return the strokes as the nodes move along them, which is evenly or eased on each segment."""
        lines = self.schedule.strokes
        controls = self.controls
        is_curved = controls.repeat(lines.runs.counts > controls.counts)
        step_counts = np.where(is_curved | self.ease.any(axis=1), _PEN_STEPS, 1)
        step_counts[controls.last] = 1
        steps = Runs.of(step_counts)

        before = steps.run_index
        stroke = controls.run_index[before]
        after = np.minimum(before + 1, controls.last[stroke])
        of_time = steps.index_in_run / steps.repeat(step_counts)
        is_backward = self.time[after] < self.time[before]
        of_length = _mirror(_ease(_mirror(of_time, is_backward), self.ease[before]), is_backward)

        distance = CurveSamples(before, after, of_length).read(self.distance)
        steps_of_strokes = Runs(steps.offsets[controls.offsets])
        path = lines.regroup(np.arange(len(lines)), steps_of_strokes, lines.arc.locate(stroke, distance))
        return path.with_values(time=CurveSamples(before, after, of_time).read(self.time))


def make_timetable(strokes: Strokes, control_counts: Ints, settings: DrawOn, centre: Floats | None) -> Timetable:
    """The strokes are evaluated curves with CONTROL, and `control_counts` is (strokes,)."""
    strokes = replace(strokes, positions=np.nan_to_num(strokes.positions, posinf=0, neginf=0))
    schedule = make_schedule(replace(strokes, point_data={}), settings, centre)
    controls = Runs.of(control_counts + 1)
    point = _find_control_points(strokes, controls)
    distance = strokes.arc.distance[point]
    distance[controls.last] = strokes.arc.length

    # A recorded pen may rest in one place, so its times are found by point and not by distance.
    scheduled = schedule.strokes.runs
    scheduled_point = point + controls.repeat(scheduled.first - strokes.runs.first)
    by_point = schedule.strokes.time[np.minimum(scheduled_point, controls.repeat(scheduled.last))]
    by_distance = schedule.time_at(controls.run_index, distance)
    is_recorded = controls.repeat(schedule.is_recorded)
    time = np.where(is_recorded, by_point, by_distance)
    time[controls.first], time[controls.last] = schedule.ends.T

    is_long = np.diff(distance, append=0) > controls.repeat(_LONG_SEGMENT * strokes.arc.length)
    takes_time = np.diff(time, append=0) != 0
    eased = np.flatnonzero(is_long & takes_time & ~is_recorded)
    ease = np.zeros((controls.total, 2))
    if len(eased):
        ease[eased] = _fit_ease(*_probe_segments(schedule, controls, distance, time, eased))
    return Timetable(schedule, controls, distance, time, ease)


def with_pen_lines(strokes: Strokes | None, control_counts: Ints, lines: Strokes) -> tuple[Strokes, Ints]:
    """Return the first two arguments of `make_timetable`, with `lines` after them that only the pen follows."""
    lines = replace(lines, point_data={CONTROL: lines.runs.index_in_run.astype(np.float32)})
    return Strokes.join([strokes, lines] if strokes else [lines]), np.append(control_counts, lines.runs.counts)


def _find_control_points(strokes: Strokes, controls: Runs) -> Ints:
    """Return (controls,): the index of the first evaluated point that has reached each."""
    control_index = strokes.point_data[CONTROL] + strokes.runs.repeat(controls.first).astype(float)
    reached = np.maximum.accumulate(control_index)  # on a ring's closing segment it falls again
    point = np.searchsorted(reached, np.arange(controls.total) - _CONTROL_ROUNDING)
    return np.minimum(point, controls.repeat(strokes.runs.last))


def _probe_segments(
    schedule: Schedule, controls: Runs, distance: Floats, time: Floats, segments: Ints
) -> tuple[Floats, Floats]:
    """Return the fractions of each segment's time and of its length that the pen has behind it, (segments, probes)."""
    before = segments[:, None]
    after = before + 1
    probe_distance = distance[before] + (distance[after] - distance[before]) * _EASE_PROBES
    stroke = np.repeat(controls.run_index[segments], len(_EASE_PROBES))
    probe_time = schedule.time_at(stroke, probe_distance.ravel()).reshape(probe_distance.shape)
    of_time = (probe_time - time[before]) / (time[after] - time[before])
    is_backward = time[after] < time[before]
    return _mirror(of_time, is_backward), _mirror(_EASE_PROBES, is_backward)


def _fit_ease(x: Floats, y: Floats) -> Floats:
    """Return (segments, 2): the a and b that best take `x` to `y`, both (segments, probes), by least squares."""
    basis = np.stack([x * (1 - x), x * x * (1 - x)], axis=2)
    a, b = (np.linalg.pinv(basis) @ (y - x)[..., None]).squeeze(axis=2).T
    start_speed = np.clip(1 + a, 0, _FASTEST_END)
    end_speed = np.clip(1 - a - b, 0, _FASTEST_END)
    return np.column_stack([start_speed - 1, 2 - start_speed - end_speed])


def _ease(x: Floats, ease: Floats) -> Floats:
    """Return (n,), from `x` (n,) and `ease` (n, 2)."""
    a, b = ease.T
    return x + x * (1 - x) * (a + b * x)


def _mirror(fraction: Floats, is_backward: Bools) -> Floats:
    """Turn fractions in the order of a stroke's points into fractions in the pen's order, or back."""
    return np.where(is_backward, 1 - fraction, fraction)
