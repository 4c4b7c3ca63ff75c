"""Smoothing values along lines: over a distance on one line, or from point to point on many."""

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from .runs import Runs

_STEPS = 6  # of the grid in each half of the window
_DEVIATIONS = 4  # at which a Gaussian is cut off
_MOST_NODES = 20_000  # of the grid; a window that would need more is too narrow to matter


def interpolate(at: Floats, places: Floats, values: Floats, period: float | None = None) -> Floats:
    """Return (m, k): `np.interp` at `at` (m,) for each column of `values` (n, k), which lie at rising `places`."""
    return np.column_stack([np.interp(at, places, column, period=period) for column in values.T])


def smooth_along(
    at: Floats, places: Floats, values: Floats, reach: float, period: float | None = None, keep_ends: bool = True
) -> Floats:
    """Like `interpolate`, after a Hann window that reaches so far each way, in the units of `places`.

    With `keep_ends`, an open line's first and last values stay as they are. Otherwise they level off.
    """
    length = period or places[-1] - places[0]
    if length <= 0 or reach * _MOST_NODES < length * _STEPS:
        return interpolate(at, places, values, period)
    count = int(length / reach * _STEPS) + 2
    grid = places[0] + np.linspace(0, length, count, endpoint=period is None)
    even = interpolate(grid, places, values, period)
    margin = ((_STEPS, _STEPS), (0, 0))
    if period:
        padded = np.pad(even, margin, "wrap")
    else:
        padded = np.pad(even, margin, "reflect", reflect_type="odd" if keep_ends else "even")
    smooth = _convolve_columns(padded, np.hanning(2 * _STEPS + 1))
    return interpolate(at, grid, smooth, period)


def blur_gaussian(values: Floats, deviation: float, closed: bool) -> Floats:
    """Smooth one line's (points, k) `values`, over a `deviation` in points. An open line is mirrored at its ends."""
    reach = int(_DEVIATIONS * deviation + 0.5)
    window = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    padded = np.pad(values, ((reach, reach), (0, 0)), "wrap" if closed else "symmetric")
    return _convolve_columns(padded, window)


def _convolve_columns(padded: Floats, window: Floats) -> Floats:
    return np.column_stack([np.convolve(column, window / window.sum(), "valid") for column in padded.T])


def blur(values: Array, runs: Runs, closed: Bools, pinned: Ints, passes: int = 1, neighbour: float = 1 / 3) -> Array:
    """Three-tap smoothing of `values` (points, ...), in which each of a point's neighbours has the weight `neighbour`.

    The `pinned` points keep their values, and must include the ends of the lines that are not `closed` (lines,).
    """
    first = runs.first[closed]
    last = runs.last[closed]
    for _ in range(passes):
        around = np.zeros_like(values)
        around[1:-1] = values[:-2] + values[2:]
        around[first] = values[last] + values[first + 1]
        around[last] = values[last - 1] + values[first]
        blurred = neighbour * around + (1 - 2 * neighbour) * values
        blurred[pinned] = values[pinned]
        values = blurred
    return values
