"""Dropping what a font draws twice: for weight on a plotter, or so that a font editor finds every path closed."""

import numpy as np

from ..arrays import Complex2D
from ..geometry.polyline import arc_lengths, resample

_PROBES = 64  # along each line
_SAME_PATH = 0.004  # of a line's length; a way back that keeps so near to the way out is the same path
_MOST_LINES = 40  # in a glyph; one with more is a picture, whose lines lie close on purpose
_MOST_POINTS = 2000  # in a line, for the same reason. It stays whole, so it counts in full toward a text's limit

# In capital heights.
_BESIDE = 0.07  # lines for weight lie a 21st apart, or that much each way on a diagonal
_SHORTEST_DOUBLE = 0.2  # a shorter line may be a dot, a serif or a bar, which is near its letter all along


def cut_way_back(line: Complex2D) -> Complex2D:
    """Return the first half of a line (n,) that returns to its start the way it came, and any other line whole."""
    if not 3 <= len(line) <= _MOST_POINTS or line[0] != line[-1]:
        return line
    distance = arc_lengths(line)
    probes = resample(line, _PROBES)
    if not np.abs(probes - probes[::-1]).max() < _SAME_PATH * distance[-1]:
        return line
    return line[: np.abs(distance - distance[-1] / 2).argmin() + 1]


def drop_doubles(lines: list[Complex2D]) -> list[Complex2D]:
    """Return a glyph's lines, in order, without those that run beside a longer one all the way."""
    if not 1 < len(lines) <= _MOST_LINES:
        return lines
    lengths = np.array([arc_lengths(line)[-1] for line in lines])
    probes = [resample(line, _PROBES) for line in lines]
    kept: list[int] = []
    for index in np.argsort(-lengths, kind="stable"):
        is_double = any(_measure_farthest(probes[index], probes[other]) < _BESIDE for other in kept)
        if not (is_double and lengths[index] > _SHORTEST_DOUBLE):
            kept.append(index)
    return [lines[index] for index in sorted(kept)]


def _measure_farthest(points: Complex2D, line: Complex2D) -> float:
    """The greatest distance of any of `points` (n,) from the `line` (m,)."""
    return float(np.abs(points[:, None] - resample(line, 4 * _PROBES)).min(axis=1).max())
