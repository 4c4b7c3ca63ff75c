"""Counting the kinks that a hand has put into smooth lines."""

import numpy as np

from curve_stylize import Strokes
from curve_stylize.geometry.polyline import arc_lengths, resample
from curve_stylize.geometry.vectors import as_complex

_SAMPLES_A_SIZE = 400
_ARM = 6  # samples each way over which a turn is measured: 1.5% of the size, about a pen's width
_NEAR = 0.05  # sizes; a turn of the source so near accounts for one of the result
_KINK = np.radians(8)  # of turn beyond the source's, which shows in a close-up
_SHARPER = 1.5  # times the source's turn; a curve may tighten by that much and still be the same curve


def count_kinks(sources: Strokes, results: Strokes, size: float | None = None) -> int:
    """Count the places where a result turns much more sharply than its source does anywhere near.

    Both lie in the XY plane. The `size` is that of a letter, or else each source's own.
    """
    lines = [as_complex(line[:, :2]) for line in sources.polylines()]
    count = 0
    for source, result in zip(results.source, results.polylines(), strict=True):
        unit = size or np.hypot(np.ptp(lines[source].real), np.ptp(lines[source].imag))
        if not unit:
            continue
        drawn = np.tile(lines[source], 2) if sources.closed[source] else lines[source]
        drawn, drawn_turns = _measure_turns(drawn / unit)
        points, turns = _measure_turns(as_complex(result[:, :2]) / unit)
        sharp = np.flatnonzero(turns > _KINK)
        is_near = np.abs(points[sharp, None] - drawn) < _NEAR
        expected = (is_near * drawn_turns).max(axis=1, initial=0)
        kinks = sharp[turns[sharp] > np.maximum(expected + _KINK, _SHARPER * expected)]
        count += np.count_nonzero(np.diff(kinks, prepend=-np.inf) > _ARM)
    return int(count)


def _measure_turns(line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return even samples (n,) of a line that is measured in sizes, and the angle (n,) by which it turns at each."""
    points = resample(line, int(arc_lengths(line)[-1] * _SAMPLES_A_SIZE) + 2 * _ARM + 1)
    chords = points[_ARM:] - points[:-_ARM]
    return points[_ARM:-_ARM], np.abs(np.angle(chords[_ARM:] * chords[:-_ARM].conj()))
