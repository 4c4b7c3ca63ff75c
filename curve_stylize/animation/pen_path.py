"""The path of a pen that follows a draw-on, along the strokes and through the air between them."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.arc_length import CurveSamples
from ..geometry.runs import Runs
from ..geometry.vectors import norm
from ..strokes import Strokes

_HOP_SEGMENTS = 8  # of the arc from one stroke to the next
_STAY = 0.8  # of the time until the next stroke starts; where strokes overlap, the rest is left for the hop
_NEVER = 2.0  # later than any time of a schedule


def trace_pen_path(lines: Strokes, order: Ints, up: Floats) -> tuple[Floats, Floats, Ints, Floats]:
    """Return rising times (n,) and the pen's positions (n, 3). It takes up each stroke of `order` as that starts.

    Between strokes it is lifted along the unit vector `up` (3,). Also return, for each of those times, the stroke that
    it last took up (n,), and when it leaves that (n,).
    """
    runs, index = lines.runs.select(order)
    is_backward = lines.time[index[runs.first]] > lines.time[index[runs.last]]
    index = index[runs.reverse_indices(is_backward)]
    is_visited = _is_visited(runs, lines.time[index])
    index = index[is_visited]
    visits = Runs.of(runs.count(is_visited))
    time, positions = _insert_hops(visits, lines.time[index], lines.positions[index], up)
    with_hops = Runs.of(visits.counts + _HOP_SEGMENTS - 1)
    turn = with_hops.run_index[: len(time)]  # no hop follows the last
    return time, positions, order[turn], lines.time[index[visits.last]][turn]


def _is_visited(runs: Runs, time: Floats) -> Bools:
    """Return (points,). The pen leaves a stroke unfinished if the next one starts before it ends."""
    start = time[runs.first]
    next_start = np.append(start[1:], _NEVER)
    is_finished = time[runs.last] <= next_start
    departure = (1 - _STAY) * start + _STAY * next_start
    return runs.repeat(is_finished) | (time <= runs.repeat(departure)) | (runs.index_in_run == 0)


def _insert_hops(runs: Runs, time: Floats, points: Floats, up: Floats) -> tuple[Floats, Floats]:
    """Join the strokes by arcs that are a quarter as high as they are long, and that ease in and out."""
    hops = Runs.of(np.full(len(runs) - 1, _HOP_SEGMENTS - 1))
    fraction = (hops.index_in_run + 1) / _HOP_SEGMENTS
    leaving = hops.repeat(runs.last[:-1])
    landing = hops.repeat(runs.first[1:])

    smoothstep = fraction * fraction * (3 - 2 * fraction)
    height = norm(points[landing] - points[leaving]) * fraction * (1 - fraction)
    hop_points = CurveSamples(leaving, landing, smoothstep).read(points) + height[:, None] * up
    hop_time = CurveSamples(leaving, landing, fraction).read(time)
    rising_time = np.maximum.accumulate(np.insert(time, landing, hop_time))
    return rising_time, np.insert(points, landing, hop_points, axis=0)
