"""When the pen reaches every point of a drawing that draws itself."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.arc_length import CurveSamples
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
from ..strokes import FILLED, NORMAL, Strokes
from .ordering import backward, in_order

DELIBERATE, FLIPPED, UNSEEN, FILL_GROUP = "deliberate", "flipped", "unseen", "fill_id"
"""Stroke data: its direction is meant; the artist reversed it; it is a fill with no line; which fill it is in."""
_FADE, _DOT = 0.3, 0.04  # seconds


@dataclass(frozen=True)
class Schedule:
    """Times are fractions of the whole, from 0 to 1."""

    strokes: Strokes
    """Open lines: a ring ends on its first point. Their times fall along a stroke that is drawn backward"""
    invented: Bools
    """For each stroke, whether its times are a hand's rather than its own"""
    order: Ints
    """Of the strokes that the pen visits"""
    fill: Floats
    """(strokes, 2): when the outline of each one's fill is begun and finished"""
    fade: float
    seconds: float
    """How long a hand would take"""

    def time_at(self, stroke: Ints, distance: Floats) -> Floats:
        return self.strokes.arc.locate(stroke, distance).read(self.strokes.time)

    @property
    def ends(self) -> Floats:
        """(strokes, 2): the times at each one's first and last point."""
        runs = self.strokes.runs
        return self.strokes.time[np.column_stack([runs.first, runs.last])]


def window(settings: DrawOn) -> tuple[float, float, float]:
    """What shows at a progress p lies between a head, at a * p + b, and c before that. Returns a, b and c."""
    travelling = 1 + settings.tail, 0.0, settings.tail
    return {"draw": (1.0, 0.0, 2.0), "erase": (1.0, 2.0, 2.0), "travel": travelling}[settings.reveal]


def frames_taken(seconds: float, settings: DrawOn, fps: float, available: int) -> int:
    natural = seconds * window(settings)[0] * fps
    hurried = min(natural, available) if available >= fps else natural
    return settings.duration or max(round(hurried / settings.speed), 1)


def make_schedule(strokes: Strokes, settings: DrawOn, centre: Floats | None = None) -> Schedule:
    size = Scale.of(strokes).size(Recipe())
    lines, invented = _timed_lines(prepare(strokes, usual_radius(Recipe(), size)), size)
    runs, length = lines.runs, lines.arc.length

    def flag(name: str) -> Bools:
        return strokes.stroke_data.get(name, np.zeros(len(strokes), bool))

    to_view = axes_facing(drawing_normal(lines.positions, lines.stroke_data[NORMAL][0])).T
    seen = as_complex(lines.positions @ to_view)
    flipped = backward(seen[runs.last] - seen[runs.first], length, flag(DELIBERATE), settings.direction) ^ flag(FLIPPED)
    middle = seen.mean() if centre is None else as_complex(centre @ to_view)
    order = in_order(seen, runs, length, flipped, settings.sequence, complex(middle))
    unseen = flag(UNSEEN) & ~flag(UNSEEN).all()
    order = order[~unseen[order]]

    own = lines.time[runs.last]
    duration = np.where(flag(UNSEEN), _DOT, np.maximum(own, _DOT / 4))
    fraction = np.where(
        runs.repeat(own > 0), lines.time / runs.repeat(own + TINY), runs.index_in_run / runs.repeat(runs.counts - 1)
    )
    down, up = (lines.positions[np.where(flipped == end, runs.first, runs.last)][order] for end in (False, True))
    pause = 0.01 + 0.055 * np.sqrt(norm(down[1:] - up[:-1]) / size)
    fade = _FADE if flag(FILLED).any() else 0.0
    start = np.zeros(len(runs))
    start[order[1:]] = np.cumsum(duration[order[:-1]] + pause) * (1 - settings.overlap)
    if unseen.any():
        start[unseen], duration[unseen] = _with_nearest_lines(lines, unseen, start, start + duration)
    start += fade * (settings.reveal == "erase")  # a fill goes before its outline does
    fill = _fill_times(start, start + duration, strokes.stroke_data.get(FILL_GROUP, np.zeros(len(runs), int)))
    seconds = float((fill[:, 1] + fade * flag(FILLED) * (settings.reveal != "erase")).max())
    time = runs.repeat(start) + runs.repeat(duration) * np.where(runs.repeat(flipped), 1 - fraction, fraction)
    return Schedule(lines.with_values(time=time / seconds), invented, order, fill / seconds, fade / seconds, seconds)


def _timed_lines(strokes: Strokes, size: float) -> tuple[Strokes, Bools]:
    """Open lines of at least two points, with times that start at 0 and never fall."""
    own, everyone = has_record(strokes), np.arange(len(strokes))
    chains, index = repeat_first_point(strokes.runs, strokes.closed | (strokes.runs.counts == 1))
    parts = []
    if own.any():
        lines = replace(strokes.regroup(everyone, chains, index), closed=np.zeros(len(own), bool)).select(own)
        runs, arc = lines.runs, lines.arc
        elapsed = np.maximum(np.diff(lines.time, append=0), 0)
        elapsed[runs.last] = 0
        closing = (runs.last - 1)[strokes.closed[own]]
        elapsed[closing] = arc.segment[closing] * (runs.sum(elapsed) / arc.length)[strokes.closed[own]]
        parts.append(lines.with_values(time=runs.sum_before(elapsed)))
    if not own.all():
        rest = strokes.select(~own)
        lines = assign_times(subdivide(read_recorded_pace(rest.with_values(radius=np.zeros(rest.runs.total)))), size)
        chains, index = repeat_first_point(lines.runs, lines.closed | (lines.runs.counts == 1))
        time, ring = lines.time[index], lines.closed & (lines.arc.length > 0)
        drawn = np.maximum(lines.arc.distance[lines.runs.last], TINY)
        time[chains.last[ring]] = (lines.time[lines.runs.last] * lines.arc.length / drawn)[ring]
        opened = lines.regroup(np.arange(len(lines)), chains, index)
        parts.append(replace(opened, closed=np.zeros(len(lines), bool), time=time))
    return Strokes.merge(parts), ~own


def _with_nearest_lines(lines: Strokes, unseen: Bools, start: Floats, stop: Floats) -> tuple[Floats, Floats]:
    """A fill that has no line of its own takes the start and the duration of the lines that bound it."""
    from scipy.spatial import KDTree

    fills, drawn = lines.select(unseen), lines.select(~unseen)
    nearest = np.flatnonzero(~unseen)[drawn.runs.run_index[KDTree(drawn.positions).query(fills.positions)[1]]]
    first = fills.runs.min(start[nearest])
    return first, fills.runs.max(stop[nearest]) - first


def _fill_times(start: Floats, stop: Floats, group: Ints) -> Floats:
    member = np.unique(np.where(group == 0, -1 - np.arange(len(group)), np.abs(group)), return_inverse=True)[1]
    first, last = np.full(len(group), np.inf), np.zeros(len(group))
    np.minimum.at(first, member, start)
    np.maximum.at(last, member, stop)
    return np.column_stack([first[member], last[member]])


def pen_path(lines: Strokes, order: Ints, up: Floats) -> tuple[Floats, Floats]:
    """Rising times and the pen's positions, lifted along `up` between strokes. It takes up each as that starts."""
    runs, index = lines.runs.select(order)
    falling = lines.time[index[runs.first]] > lines.time[index[runs.last]]
    index = index[runs.reverse_indices(falling)]
    time, points = lines.time[index], lines.positions[index]
    start, following = time[runs.first], np.append(time[runs.first[1:]], np.inf)
    overlapped = time[runs.last] > following
    keep = (
        ~runs.repeat(overlapped)
        | (time <= runs.repeat(0.2 * start + 0.8 * np.minimum(following, 2)))
        | (runs.index_in_run == 0)
    )
    runs, time, points = Runs.of(runs.sum(keep.astype(int))), time[keep], points[keep]

    hops = Runs.of(np.full(len(runs) - 1, 7))
    fraction = (hops.index_in_run + 1) / 8
    leaving, landing = hops.repeat(runs.last[:-1]), hops.repeat(runs.first[1:])
    travel = CurveSamples(leaving, landing, fraction * fraction * (3 - 2 * fraction)).read(points)
    travel += (norm(points[landing] - points[leaving]) * fraction * (1 - fraction))[:, None] * up
    time = np.insert(time, landing, CurveSamples(leaving, landing, fraction).read(time))
    return np.maximum.accumulate(time), np.insert(points, landing, travel, axis=0)
