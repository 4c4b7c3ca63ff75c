"""Built writing: where the pen lifts, and which way each stroke runs."""

from itertools import pairwise

import numpy as np

from ..arrays import Floats
from .lines import Line

_SIGHT = 2.5  # in usual radii: a corner is judged from this far to each side
_FURTHEST_SIGHT = 0.17  # of its size, or the bends of a bold S would be corners
_CORNER = np.radians(52)
_SHORTEST = 3.0  # in usual radii: a stretch that is shorter is only where the pen landed
_HOOK = 8.0  # in usual radii: a shorter stretch at a stroke's foot is a flick of the same stroke
_BAR_SLOPE = np.radians(27)
_DOWN_AND_RIGHT = np.exp(-1j * np.radians(57))  # nearer to down, since a stroke may fall to the left but not rise there
_TAPER = 1.1  # how much it counts, beside its slope, that a brush lands heavily and leaves lightly


def build_strokes(line: Line, first_serif: float, last_serif: float) -> list[Line]:
    """Cut it at each corner that no writer turns, as at two of a box's four, and point each piece the right way.

    It is not cut within the lengths of the serifs at its ends.
    """
    corners = _find_corners(line)
    corners = corners[(corners > first_serif) & (corners < line.length - last_serif)]
    if line.is_ring:
        if not len(corners):
            return [line.start_as_an_o()]
        line = line.start_ring_at(int((line.points.imag - line.points.real).argmax()))
        corners = _find_corners(line)
    stretches = _cut_at(line, corners)
    lifts = [_is_lift(stretches, index, line.usual_radius) for index in range(len(corners))]
    pieces = _cut_at(line, corners[np.array(lifts, bool)])
    return [piece if _measure_ease(piece) >= 0 else piece[::-1] for piece in pieces]


def _is_lift(stretches: list[Line], index: int, radius: float) -> bool:
    """Whether the stretch at `index` and the next both start at their corner, or both end there."""
    pair = stretches[index : index + 2]
    arrives, leaves = ((stretch.chord / _DOWN_AND_RIGHT).real > 0 for stretch in pair)
    if arrives == leaves or min(stretch.length for stretch in pair) < _SHORTEST * radius:
        return False
    if leaves:
        return True
    is_hook = any(end in pair and end.length < _HOOK * radius for end in (stretches[0], stretches[-1]))
    has_bar = any(abs(stretch.chord.imag) < np.sin(_BAR_SLOPE) * abs(stretch.chord) for stretch in pair)
    return has_bar and not is_hook  # without a bar it is a V


def _measure_ease(line: Line) -> float:
    """Above 0 if it runs as a writer would make it."""
    if line.length == 0:
        return 0.0
    first, second = line.sample(np.linspace(0, line.length, 12)).radius.reshape(2, -1).mean(axis=1)
    return float((line.chord / _DOWN_AND_RIGHT).real / line.length + _TAPER * (first - second) / (first + second))


def _find_corners(line: Line) -> Floats:
    """Return (corners,): their distances along it, rising."""
    size = max(np.ptp(line.points.real), np.ptp(line.points.imag))
    sight = min(_SIGHT * line.usual_radius, _FURTHEST_SIGHT * size)
    at = line.distance[(line.distance > sight) & (line.distance < line.length - sight)]
    before, here, after = (line.sample(at + shift).points for shift in (-sight, 0, sight))
    turn = abs(np.angle((after - here) * (here - before).conj()))
    corners = []
    while len(turn) and turn.max() > _CORNER:
        corners.append(at[turn.argmax()])
        turn[abs(at - corners[-1]) < 1.5 * sight] = 0
    return np.sort(corners)


def _cut_at(line: Line, distances: Floats) -> list[Line]:
    if not len(distances):
        return [line]
    return [line.cut(start, stop) for start, stop in pairwise([0, *distances, line.length])]
