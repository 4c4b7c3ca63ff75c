"""In which order, and from which end, strokes are drawn. Points are complex, as the viewer sees them."""

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from ..geometry.runs import Runs

# A writer goes right and down. These were chosen by eye.
_DOWNWARD_WEIGHT = 1.5  # against going right, so that a slash is drawn from its top
_CLEARLY_AGAINST = 0.25  # of a stroke's length; a nearly closed one has no direction to speak of
_FEW_EXCEPTIONS = 0.25  # of all strokes' travel, up to which going against a writer is taken to be meant

_TALL = 0.6  # of the median height; a lower stroke is a dot or a bar
_MIDDLE_REACH = 0.25  # of a stroke's height each way, which leaves out ascenders and descenders

_NEIGHBOURS = 24  # starts that are looked up ahead for each end; all are searched only when these are used up


def are_drawn_backward(chords: Complex2D, length: Floats, is_deliberate: Bools, direction: str) -> Bools:
    """Return (strokes,): which to draw from their last point. `chords` lead from each one's first point to its last.

    A stroke `is_deliberate` if it was made by a pen, or in a pen's order.
    """
    if direction in ("drawn", "reversed"):
        return np.full(len(chords), direction == "reversed")
    forward = chords.real - _DOWNWARD_WEIGHT * chords.imag
    is_against = forward < -_CLEARLY_AGAINST * length
    if direction == "writer":
        return is_against
    travel = np.where(is_deliberate, 0.0, np.abs(forward))
    # Art that mostly runs a writer's way was authored so, and its few exceptions are meant.
    is_haphazard = travel[is_against].sum() > _FEW_EXCEPTIONS * travel.sum()
    return is_against & ~is_deliberate & is_haphazard


def order_strokes(
    points: Complex2D, runs: Runs, length: Floats, is_backward: Bools, sequence: str, centre: complex
) -> Ints:
    """Return (strokes,): their indices, in the order that the `sequence` setting asks for."""
    if sequence == "size":
        return np.argsort(-length, kind="stable")
    if sequence == "outward":
        return np.argsort(runs.min(np.abs(points - centre)), kind="stable")
    if sequence == "reading":
        return _order_as_text(points, runs)
    if sequence == "nearest":
        first = points[runs.first]
        last = points[runs.last]
        return _order_by_nearest(starts=np.where(is_backward, last, first), ends=np.where(is_backward, first, last))
    return np.arange(len(runs))


def _order_as_text(points: Complex2D, runs: Runs) -> Ints:
    """A row of writing is a band that the middles of its taller strokes fill. Dots and bars join the nearest."""
    top = runs.max(points.imag)
    bottom = runs.min(points.imag)
    height = top - bottom
    middle = (top + bottom) / 2
    tall = np.flatnonzero(height >= _TALL * np.median(height))
    tall = tall[np.argsort(-middle[tall], kind="stable")]

    band_top = (middle + _MIDDLE_REACH * height)[tall]
    lowest_so_far = np.minimum.accumulate((middle - _MIDDLE_REACH * height)[tall])
    starts_row = band_top[1:] < lowest_so_far[:-1]
    borders = (middle[tall[1:]] + middle[tall[:-1]])[starts_row] / 2
    row = np.searchsorted(-borders, -middle)
    return np.lexsort([runs.min(points.real), row])


def _order_by_nearest(starts: Complex2D, ends: Complex2D) -> Ints:
    """Begin with the first stroke, and always go on to the one that starts nearest to where the pen is."""
    from scipy.spatial import KDTree

    count = len(starts)
    tree = KDTree(np.column_stack([starts.real, starts.imag]))
    _, found = tree.query(np.column_stack([ends.real, ends.imag]), range(1, min(count, _NEIGHBOURS) + 1))
    neighbours = np.asarray(found)

    order = [0]
    is_waiting = np.ones(count, bool)
    for _ in range(count - 1):
        current = order[-1]
        is_waiting[current] = False
        options = neighbours[current]
        options = options[is_waiting[options]]
        if not len(options):
            options = np.flatnonzero(is_waiting)
        order.append(int(options[np.abs(starts[options] - ends[current]).argmin()]))
    return np.array(order)
