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
    while True:
        kept = np.flatnonzero(keep)
        next_kept = np.append(kept[1:], kept[-1])
        spans = Runs(np.append(kept, len(points)))
        start = spans.repeat(points[kept])
        chord = spans.repeat(points[next_kept]) - start
        _, miss = project_on_segments(points - start, chord)
        error = norm(miss)
        furthest = spans.argmax(error)
        needed = furthest[error[furthest] > tolerance]
        if not len(needed):
            return keep
        keep[needed] = True
