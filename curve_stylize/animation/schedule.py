"""When the pen reaches every point of a drawing that draws itself."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.planes import axes_facing, drawing_normal
from ..geometry.runs import Runs, repeat_first_point
from ..geometry.vectors import TINY, as_complex, norm
from ..pace import has_record, read_recorded_pace
from ..preparation import prepare
from ..recipe import Recipe
from ..scale import Scale, usual_radius
from ..settings.groups import DrawOn
from ..stages.subdivision import subdivide
from ..stages.timing import assign_times
from ..strokes import FILLED, NORMAL, SHADES, Strokes
from .ordering import are_drawn_backward, order_strokes
from .turns import Turns

# Stroke data that a schedule reads, if it is there.
DELIBERATE = "deliberate"
"""Whether its direction is meant."""
FLIPPED = "flipped"
"""Whether the artist has asked for it to be drawn from its other end."""
UNSEEN = "unseen"
"""Whether it is a fill with no line."""
FILL_GROUP = "fill_id"
"""Which fill it is in, or 0 if it shares none."""

# In seconds, and chosen by eye.
_FADE = 0.3  # for a fill to appear
_UNSEEN_DURATION = 0.04  # for each fill of a drawing that has no lines at all
_SHORTEST_DURATION = 0.01  # for a dot
_SHORTEST_PAUSE = 0.01  # between two strokes
_HOP_PAUSE = 0.055  # more for a hop of one size. It grows as the root of the distance, since a long hop is faster
_LEAST_SHADING_TIME = 3.0  # that shading may take, however few the lines are

_SHADING_SHARE = 0.7  # of the time of the lines; at its natural pace, shading would take nearly all of a draw-on


@dataclass(frozen=True)
class Schedule:
    """Its times are fractions of the whole, from 0 to 1."""

    strokes: Strokes
    """Open lines: a ring ends on its first point. Their times fall along a stroke that is drawn backward"""
    is_recorded: Bools
    """(strokes,): whether its pace is its own, rather than worked out from its shape"""
    order: Ints
    """Of the strokes that the pen visits"""
    fill: Floats
    """(strokes, 2): when the outline of each one's fill is begun and finished"""
    fade: float
    """How long a fill takes to appear"""
    seconds: float
    """How long the whole takes at its natural speed"""

    def time_at(self, stroke: Ints, distance: Floats) -> Floats:
        """Return (n,): when the pen is at each `distance` (n,) along its `stroke` (n,)."""
        return self.strokes.arc.locate(stroke, distance).read(self.strokes.time)

    @property
    def ends(self) -> Floats:
        """(strokes, 2): the times at each one's first and last point."""
        runs = self.strokes.runs
        return self.strokes.time[np.column_stack([runs.first, runs.last])]


def make_schedule(strokes: Strokes, settings: DrawOn, centre: Floats | None = None) -> Schedule:
    """`centre` (3,) is where an outward order begins. Left out, it is the drawing's middle."""
    size = Scale.of(strokes).size(Recipe())
    lines, is_recorded = _time_lines(prepare(strokes, usual_radius(Recipe(), size)), size)
    runs = lines.runs
    is_unseen = _read_flag(strokes, UNSEEN)
    turns = Turns.of(strokes, is_unseen)
    routes, route_points = turns.trace(lines)
    route_ends = lines.positions[route_points[np.column_stack([routes.first, routes.last])]]
    order, is_backward = _choose_route(strokes, lines, turns, settings, centre)

    alone = np.where(is_unseen, _UNSEEN_DURATION, np.maximum(lines.time[runs.last], _SHORTEST_DURATION))
    duration = turns.measure_durations(alone)
    is_passed_over = is_unseen & ~is_unseen.all()
    order = order[~turns.max(is_passed_over)[order]]
    is_shading = turns.max(strokes.flags(SHADES))
    order = order[np.argsort(is_shading[order], kind="stable")]
    pauses = _measure_pauses(route_ends, order, is_backward, size)
    haste = _hurry_shading(duration[order] + np.append(0, pauses), is_shading[order])
    duration = np.where(is_shading, haste * duration, duration)
    pauses = np.where(is_shading[order[1:]], haste * pauses, pauses)
    start: Floats = np.zeros(len(routes))
    start[order[1:]] = np.cumsum(duration[order[:-1]] + pauses) * (1 - settings.overlap)

    fraction = _fractions_of_duration(lines, is_backward[turns.turn])
    fraction = np.where(runs.repeat(turns.is_mark), turns.time_marks(lines, is_backward), fraction)
    start, duration, fraction = _split_turns(runs, start[turns.turn], duration[turns.turn], fraction)
    order = turns.list_visits(order, start)
    if is_passed_over.any():
        start[is_passed_over], duration[is_passed_over] = _follow_nearest_lines(lines, is_passed_over, start, duration)

    is_filled = _read_flag(strokes, FILLED)
    fade = _FADE if is_filled.any() else 0.0
    fade_after = np.where(is_filled, fade, 0.0)
    if settings.reveal == "erase":  # a fill goes before its outline does
        start += fade
        fade_after[:] = 0
    fill_group = strokes.stroke_data.get(FILL_GROUP, np.zeros(len(runs), int))
    begun, finished = _span_fills(start, start + duration, fill_group)
    seconds = float((finished + fade_after).max())

    time = runs.repeat(start) + runs.repeat(duration) * fraction
    return Schedule(
        strokes=lines.with_values(time=time / seconds),
        is_recorded=is_recorded,
        order=order,
        fill=np.column_stack([begun, finished]) / seconds,
        fade=fade / seconds,
        seconds=seconds,
    )


def _hurry_shading(seconds: Floats, is_shading: Bools) -> float:
    """Return the factor on the time of shading. Both are (turns,), with the pause before each."""
    allowed = max(_SHADING_SHARE * seconds[~is_shading].sum(), _LEAST_SHADING_TIME)
    return float(min(allowed / (seconds[is_shading].sum() + TINY), 1))


def _read_flag(strokes: Strokes, name: str) -> Bools:
    return strokes.stroke_data.get(name, np.zeros(len(strokes), bool))


def _choose_route(
    strokes: Strokes, lines: Strokes, turns: Turns, settings: DrawOn, centre: Floats | None
) -> tuple[Ints, Bools]:
    """Return the order (turns,), and whether each turn is drawn from its end (turns,)."""
    runs, index = turns.trace(lines)
    to_view = axes_facing(drawing_normal(lines.positions, lines.stroke_data[NORMAL][0])).T
    points = as_complex(lines.positions[index] @ to_view)
    chords = points[runs.last] - points[runs.first]
    length = np.bincount(turns.turn, lines.arc.length).astype(float)
    is_deliberate, is_flipped = (turns.max(_read_flag(strokes, name)) for name in (DELIBERATE, FLIPPED))
    is_deliberate = is_deliberate | turns.max(strokes.flags(SHADES))
    longest = turns.max(lines.arc.length)
    is_backward = are_drawn_backward(chords, longest, is_deliberate, settings.direction) ^ is_flipped
    middle = points.mean() if centre is None else as_complex(centre @ to_view)
    return order_strokes(points, runs, length, is_backward, settings.sequence, complex(middle)), is_backward


def _measure_pauses(ends: Floats, order: Ints, is_backward: Bools, size: float) -> Floats:
    """Return (len(order) - 1,): the seconds that the pen is in the air after each turn. `ends` is (turns, 2, 3)."""
    pen_down, pen_up = np.where(is_backward[:, None, None], ends[:, ::-1], ends)[order].swapaxes(0, 1)
    return _SHORTEST_PAUSE + _HOP_PAUSE * np.sqrt(norm(pen_down[1:] - pen_up[:-1]) / size)


def _split_turns(runs: Runs, start: Floats, duration: Floats, fraction: Floats) -> tuple[Floats, Floats, Floats]:
    """From the start and duration of each stroke's turn, and each point's `fraction` of it, to the stroke's own."""
    least = runs.min(fraction)
    share = runs.max(fraction) - least
    own_fraction = (fraction - runs.repeat(least)) / runs.repeat(np.maximum(share, TINY))
    return start + least * duration, share * duration, own_fraction


def _fractions_of_duration(lines: Strokes, is_backward: Bools) -> Floats:
    """Return (points,): 0 where the pen comes down on a stroke, and 1 where it lifts."""
    runs = lines.runs
    duration = runs.repeat(lines.time[runs.last])
    evenly = runs.index_in_run / runs.repeat(runs.counts - 1)
    fraction = np.where(duration > 0, lines.time / (duration + TINY), evenly)
    return np.where(runs.repeat(is_backward), 1 - fraction, fraction)


def _time_lines(strokes: Strokes, size: float) -> tuple[Strokes, Bools]:
    """Return open lines, with seconds that start at 0 and never fall, and whether each one's were recorded."""
    is_recorded = has_record(strokes)
    parts = []
    if is_recorded.any():
        parts.append(_time_from_record(strokes.select(is_recorded)))
    if not is_recorded.all():
        parts.append(_time_from_shape(strokes.select(~is_recorded), size))
    return Strokes.merge(parts), is_recorded


def _time_from_record(strokes: Strokes) -> Strokes:
    lines = _open_rings(strokes)
    runs = lines.runs
    elapsed = np.maximum(np.diff(lines.time, append=0), 0)
    elapsed[runs.last] = 0
    # A ring's closing segment has no time of its own, and gets the mean pace.
    closing = (runs.last - 1)[strokes.closed]
    mean_pace = runs.sum(elapsed) / lines.arc.length
    elapsed[closing] = lines.arc.segment[closing] * mean_pace[strokes.closed]
    return lines.with_values(time=runs.sum_before(elapsed))


def _time_from_shape(strokes: Strokes, size: float) -> Strokes:
    hairlines = strokes.with_values(radius=np.zeros(strokes.runs.total))  # so that width has no say in the times
    timed = assign_times(subdivide(read_recorded_pace(hairlines)), size)
    arc = timed.arc
    last = timed.runs.last
    # A ring's closing segment is drawn at the mean pace of the rest.
    lap_time = timed.time[last] * arc.length / np.maximum(arc.distance[last], TINY)
    is_ring = timed.closed & (arc.length > 0)
    lines = _open_rings(timed)
    time = lines.time.copy()
    time[lines.runs.last[is_ring]] = lap_time[is_ring]
    return lines.with_values(time=time)


def _open_rings(strokes: Strokes) -> Strokes:
    """Return open lines of at least two points: a ring or a dot ends on its first point again."""
    runs, index = repeat_first_point(strokes.runs, strokes.closed | (strokes.runs.counts == 1))
    lines = strokes.regroup(np.arange(len(strokes)), runs, index)
    return replace(lines, closed=np.zeros(len(strokes), bool))


def _follow_nearest_lines(lines: Strokes, is_unseen: Bools, start: Floats, duration: Floats) -> tuple[Floats, Floats]:
    """Return the start and the duration of each fill that has no line: those of the lines that bound it."""
    from scipy.spatial import KDTree

    fills = lines.select(is_unseen)
    is_line = ~is_unseen & ~lines.flags(SHADES)
    is_line = is_line if is_line.any() else ~is_unseen
    drawn = lines.select(is_line)
    _, nearest_point = KDTree(drawn.positions).query(fills.positions)
    nearest_line = np.flatnonzero(is_line)[drawn.runs.run_index[nearest_point]]
    first_start = fills.runs.min(start[nearest_line])
    last_stop = fills.runs.max((start + duration)[nearest_line])
    return first_start, last_stop - first_start


def _span_fills(start: Floats, stop: Floats, group: Ints) -> tuple[Floats, Floats]:
    """Return for each stroke the first `start` and the last `stop` of those in its `group`. All are (strokes,)."""
    label_of_its_own = -1 - np.arange(len(group))
    _, fill = np.unique(np.where(group == 0, label_of_its_own, np.abs(group)), return_inverse=True)
    begun = np.full(len(group), np.inf)
    finished = np.zeros(len(group))
    np.minimum.at(begun, fill, start)
    np.maximum.at(finished, fill, stop)
    return begun[fill], finished[fill]
