"""Restoring the curves that a font's coarse polylines stand for. Lengths are in capital heights."""

import numpy as np

from ..arrays import Complex2D, Floats
from ..calligraphy.fairing import fair
from ..geometry.polyline import arc_lengths, resample
from ..geometry.vectors import TINY, as_complex, as_vectors
from ..strokes import Strokes

_CORNER = np.radians(80)  # the top of a narrow loop turns by up to 72 degrees at one vertex
_CORNER_OF_LONG_SIDES = np.radians(35)
_LONG_SIDE = 0.25  # a curve that turned so much at each vertex would have shorter sides
_SPACING = 0.016  # of the new points: several to the reach
_REACH = 0.046  # of the smoothing: Hershey's grid, by half of which his points miss their curve
_MOST_POINTS = 2_000  # from one corner to the next, which bounds the cost of a huge flourish
_FEWEST_POINTS = 4


def round_lines(lines: list[Complex2D]) -> list[Complex2D]:
    """Return the lines smooth between their corners, which stay, as do their ends. A ring still ends on its start."""
    pieces_by_line = [_split_at_corners(line) for line in lines]
    curves = iter(_fair_curves([piece for pieces in pieces_by_line for piece in pieces if len(piece) > 2]))
    rounded = []
    for pieces in pieces_by_line:
        first, *others = [next(curves) if len(piece) > 2 else piece for piece in pieces]
        rounded.append(np.concatenate([first, *(piece[1:] for piece in others)]))
    return rounded


def _is_ring(line: Complex2D) -> bool:
    """Whether it runs smoothly into its own start, as an O does."""
    if len(line) <= _FEWEST_POINTS or abs(line[-1] - line[0]) > TINY:
        return False
    return bool(_measure_turns(line[[-2, 0, 1]])[0] < _CORNER)


def make_strokes(lines: list[Complex2D]) -> Strokes:
    """Rings become closed strokes, which have no seam."""
    closed = [_is_ring(line) for line in lines]
    points = [as_vectors(line[:-1] if is_closed else line) for line, is_closed in zip(lines, closed, strict=True)]
    return Strokes.from_polylines(points, closed=closed)


def _fair_curves(curves: list[Complex2D]) -> list[Complex2D]:
    if not curves:
        return []
    strokes = make_strokes([_space_finely(curve) for curve in curves])
    faired = fair(strokes, np.full(strokes.runs.total, _REACH))
    lines = faired.runs.split(as_complex(faired.positions[:, :2]))
    return [np.append(line, line[0]) if closed else line for line, closed in zip(lines, faired.closed, strict=True)]


def _split_at_corners(line: Complex2D) -> list[Complex2D]:
    """Each piece starts on the last point of the one before."""
    line = line[np.append(True, np.abs(np.diff(line)) > TINY)]
    sides = np.abs(np.diff(line))
    has_long_sides = np.minimum(sides[1:], sides[:-1]) > _LONG_SIDE
    corners = np.flatnonzero(_measure_turns(line) > np.where(has_long_sides, _CORNER_OF_LONG_SIDES, _CORNER)) + 1
    return [line[start : stop + 1] for start, stop in zip([0, *corners], [*corners, len(line) - 1], strict=True)]


def _measure_turns(line: Complex2D) -> Floats:
    """Return (n - 2,): the angle by which the `line` (n,) turns at each inner point."""
    sides = np.diff(line)
    return np.abs(np.angle(sides[1:] * sides[:-1].conj()))


def _space_finely(piece: Complex2D) -> Complex2D:
    count = int(arc_lengths(piece)[-1] / _SPACING)
    return resample(piece, min(max(count, _FEWEST_POINTS), max(len(piece), _MOST_POINTS)))
