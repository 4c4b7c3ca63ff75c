"""Dropping the points that a polyline doesn't need."""

import numpy as np

from ..arrays import Bools, Floats
from .runs import Runs
from .vectors import TINY, dot, norm


def needed_points(points: Floats, keep: Bools, tolerance: float) -> Bools:
    """Douglas-Peucker in any dimension, on every span at once. `keep` marks at least each line's two ends."""
    keep = keep.copy()
    while True:
        kept = np.flatnonzero(keep)
        spans = Runs(np.append(kept, len(points)))
        start = spans.repeat(points[kept])
        chord, offset = spans.repeat(points[np.append(kept[1:], kept[-1])]) - start, points - start
        along = np.clip(dot(offset, chord) / (dot(chord, chord) + TINY), 0, 1)
        error = norm(offset - along[:, None] * chord)
        worst = spans.argmax(error)
        worst = worst[error[worst] > tolerance]
        if not len(worst):
            return keep
        keep[worst] = True
