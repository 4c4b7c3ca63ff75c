"""Cutting and lengthening lines at their ends."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...geometry.runs import Runs
from ...geometry.vectors import norm
from ...strokes import Strokes
from .landings import ON_LINE
from .loose_ends import Ends

_MEETING = 0.002  # spans between two ends that were cut at one crossing, which is found on a coarser line


def move_ends(lines: Strokes, ends: Ends, span: Floats) -> Strokes:
    """For `lines` that all change. One whose two ends then meet becomes a ring. `span` is (lines,)."""
    runs, arc = lines.runs, lines.arc
    inward = ends.inward.reshape(-1, 2)
    start, stop = inward[:, 0], arc.length - inward[:, 1]
    margin = np.minimum(ON_LINE * span, (stop - start) / 4)
    is_inside = (arc.distance > runs.repeat(start + margin)) & (arc.distance < runs.repeat(stop - margin))
    moved = Runs.of(runs.count(is_inside) + 2)
    is_end = np.zeros(moved.total, bool)
    is_end[moved.first] = is_end[moved.last] = True
    distance = np.empty(moved.total)
    distance[~is_end] = arc.distance[is_inside]
    distance[moved.first], distance[moved.last] = start, stop

    result = lines.regroup(np.arange(len(lines)), moved, arc.locate(moved.run_index, distance))
    result.positions[~is_end] = lines.positions[is_inside]
    result.positions[is_end] = ends.tip
    # What is added is drawn at the line's mean pace, and the clock still starts where it did.
    time = np.where(np.isfinite(lines.time), lines.time, np.nan)
    pace = moved.repeat((time[runs.last] - time[runs.first]) / arc.length)
    new_time = result.time + pace * (distance - distance.clip(0, moved.repeat(arc.length)))
    new_time += moved.repeat(time[runs.first] - new_time[moved.first])

    is_ring = (norm(ends.tip[0::2] - ends.tip[1::2]) < _MEETING * span) & (moved.counts > 3)
    is_kept = np.ones(moved.total, bool)
    is_kept[moved.last[is_ring]] = False
    return replace(result, time=new_time, closed=is_ring).keep_points(is_kept)
