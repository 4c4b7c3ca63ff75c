"""Dropping the points that a polyline doesn't need."""

import numpy as np

from ..arrays import Bools, Floats
from .projection import project_on_segments
from .runs import Runs
from .vectors import norm


def find_needed_points(points: Floats, keep: Bools, tolerance: float) -> Bools:
    """Return (n,): which of `points` (n, d) Douglas-Peucker keeps. It works on every span at once.

    `keep` (n,) flags those that must stay, and at least each line's two ends.
    """
    keep = keep.copy()
    kept = np.flatnonzero(keep)
    first, last = kept[:-1], kept[1:]
    while (has_inside := last - first > 1).any():
        first, last = first[has_inside], last[has_inside]
        spans = Runs.of(last - first - 1)
        inside = spans.repeat(first + 1) + spans.index_in_run
        start = spans.repeat(points[first])
        _, miss = project_on_segments(points[inside] - start, spans.repeat(points[last]) - start)
        error = norm(miss)
        furthest = spans.argmax(error)
        is_split = error[furthest] > tolerance
        needed = inside[furthest[is_split]]
        keep[needed] = True
        first, last = np.append(first[is_split], needed), np.append(needed, last[is_split])
    return keep
