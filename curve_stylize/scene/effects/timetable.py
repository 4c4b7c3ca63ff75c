"""A schedule as the attributes that the Draw On nodes read, and as the path that their tip then takes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...animation.schedule import Schedule, make_schedule
from ...arrays import Array, Floats
from ...geometry.runs import Runs
from ...settings.groups import DrawOn
from ...strokes import Strokes
from ..compat import Blender
from ..data.tables import remove_columns, write_column
from ..schema import EASE, TIME, TIME_END, TIME_FILL

CONTROL = "control"
"""Point data: the index in its stroke of the control point, which evaluated curves interpolate."""
_PEN_STEPS = 36


@dataclass(frozen=True)
class Timetable:
    schedule: Schedule
    controls: Runs
    """Each stroke's control points, and one more for its end"""
    distance: Floats
    time: Floats
    ease: Floats

    def write(self, drawings: Sequence[tuple[Blender | None, int]]) -> None:
        """Into the drawings whose strokes were scheduled, each given with its number of strokes."""
        for (drawing, _), strokes in zip(
            drawings, Runs.of([count for _, count in drawings]).split(np.arange(len(self.controls))), strict=True
        ):
            if drawing is None:
                continue
            runs, index = self.controls.select(strokes)
            points = np.delete(index, runs.last)
            remove_columns(drawing, EASE)
            write_column(drawing, TIME, "POINT", self.time[points])
            write_column(drawing, TIME_END, "CURVE", self.time[index[runs.last]])
            write_column(drawing, TIME_FILL, "CURVE", self.schedule.fill[strokes])
            if self.ease[points].any():
                write_column(drawing, EASE, "POINT", self.ease[points])

    def tip_path(self) -> Strokes:
        """As the nodes move it, which is evenly or eased along each segment."""
        lines, controls = self.schedule.strokes, self.controls
        curved = (lines.runs.counts > controls.counts)[controls.run_index]
        pieces = np.where(curved | self.ease.any(axis=1), _PEN_STEPS, 1)
        pieces[controls.last] = 1
        steps = Runs.of(pieces)
        fraction, control = steps.index_in_run / steps.repeat(pieces), steps.run_index
        following = np.minimum(control + 1, controls.last[controls.run_index[control]])
        flipped = self.time[following] < self.time[control]
        x = np.where(flipped, 1 - fraction, fraction)
        eased = x + x * (1 - x) * (self.ease[control, 0] + self.ease[control, 1] * x)
        distance = self.distance[control] + np.where(flipped, 1 - eased, eased) * (
            self.distance[following] - self.distance[control]
        )
        path = lines.regroup(
            np.arange(len(lines)),
            Runs(steps.offsets[controls.offsets]),
            lines.arc.locate(controls.run_index[control], distance),
        )
        return path.with_values(time=self.time[control] + fraction * (self.time[following] - self.time[control]))


def timetable(strokes: Strokes, counts: Array, settings: DrawOn, centre: Floats | None) -> Timetable:
    """`counts` are the numbers of control points."""
    strokes = replace(strokes, positions=np.nan_to_num(strokes.positions, posinf=0, neginf=0))
    schedule = make_schedule(replace(strokes, point_data={}), settings, centre)
    runs, controls, lines = strokes.runs, Runs.of(counts + 1), schedule.strokes
    passed = np.maximum.accumulate(strokes.point_data[CONTROL] + runs.repeat(controls.first).astype(float))
    point = np.minimum(np.searchsorted(passed, np.arange(controls.total) - 1e-3), controls.repeat(runs.last))
    distance = strokes.arc.distance[point]
    distance[controls.last] = strokes.arc.length
    invented = controls.repeat(schedule.invented)
    own = np.minimum(controls.repeat(lines.runs.first - runs.first) + point, controls.repeat(lines.runs.last))
    time = np.where(invented, schedule.time_at(controls.run_index, distance), lines.time[own])
    time[controls.first], time[controls.last] = schedule.ends.T

    # A segment that is long for its stroke gets the cubic that best follows the hand's speed on it.
    span, ease = np.diff(distance, append=0), np.zeros((controls.total, 2))
    long = np.flatnonzero(invented & (span > controls.repeat(strokes.arc.length / 12)) & (np.diff(time, append=0) != 0))
    fraction = np.array([0.1, 0.3, 0.7, 0.9])
    inside = schedule.time_at(
        np.repeat(controls.run_index[long], 4), (distance[long, None] + span[long, None] * fraction).ravel()
    )
    x = (inside.reshape(-1, 4) - time[long, None]) / (time[long + 1] - time[long])[:, None]
    flipped = (time[long + 1] < time[long])[:, None]
    x, y = np.where(flipped, 1 - x, x), np.where(flipped, 1 - fraction, fraction)
    if len(long):
        a, b = (np.linalg.pinv(np.stack([x * (1 - x), x * x * (1 - x)], axis=2)) @ (y - x)[..., None])[..., 0].T
        start, stop = (1 + a).clip(0, 3), (1 - a - b).clip(0, 3)  # within these speeds it never runs backward
        ease[long] = np.column_stack([start - 1, 2 - start - stop])
    return Timetable(schedule, controls, distance, time, ease)
