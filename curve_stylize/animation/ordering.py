"""In which order, and from which end, strokes are drawn. Points are complex, as the viewer sees them."""

from typing import Any

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from ..geometry.runs import Runs


def backward(chords: Complex2D, length: Floats, deliberate: Bools, direction: str) -> Bools:
    """Which strokes to draw from their last point. A `deliberate` one was made by a pen, or in a pen's order."""
    if direction in ("drawn", "reversed"):
        return np.full(len(chords), direction == "reversed")
    forward = chords.real - 1.5 * chords.imag
    against = forward < -0.25 * length
    if direction == "writer":
        return against
    weight = np.abs(forward) * ~deliberate
    # Art that mostly runs a writer's way was authored so, and its few exceptions are meant.
    return against & ~deliberate & (weight[against].sum() > 0.25 * weight.sum())


def in_order(points: Complex2D, runs: Runs, length: Floats, flipped: Bools, sequence: str, centre: complex) -> Ints:
    if sequence == "size":
        return np.argsort(-length, kind="stable")
    if sequence == "outward":
        return np.argsort(runs.min(np.abs(points - centre)), kind="stable")
    if sequence == "reading":
        return _reading(points, runs)
    if sequence == "nearest":
        first, last = points[runs.first], points[runs.last]
        return _nearest(np.where(flipped, last, first), np.where(flipped, first, last))
    return np.arange(len(runs))


def _reading(points: Complex2D, runs: Runs) -> Ints:
    """A line of writing is a band that the middles of its taller strokes fill. Dots and bars join the nearest."""
    top, bottom = runs.max(points.imag), runs.min(points.imag)
    height, middle = top - bottom, (top + bottom) / 2
    tall = np.flatnonzero(height >= 0.6 * np.median(height))
    tall = tall[np.argsort(-middle[tall], kind="stable")]
    lowest = np.minimum.accumulate((middle - 0.25 * height)[tall])
    new_line = (middle + 0.25 * height)[tall[1:]] < lowest[:-1]
    borders = (middle[tall[1:]] + middle[tall[:-1]])[new_line] / 2
    return np.lexsort([runs.min(points.real), np.searchsorted(-borders, -middle)])


def _nearest(starts: Complex2D, ends: Complex2D) -> Ints:
    from scipy.spatial import KDTree

    order, waiting = [0], np.ones(len(starts), bool)
    waiting[0] = False
    spots = np.column_stack([starts.real, starts.imag])
    near: Any = KDTree(spots).query(np.column_stack([ends.real, ends.imag]), range(1, min(len(starts), 24) + 1))[1]
    for _ in range(len(starts) - 1):
        options = near[order[-1]][waiting[near[order[-1]]]]
        if not len(options):
            options = np.flatnonzero(waiting)
        order.append(int(options[np.abs(starts[options] - ends[order[-1]]).argmin()]))
        waiting[order[-1]] = False
    return np.array(order)
