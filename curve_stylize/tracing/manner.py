"""How a writer goes about a shape: where the pen lifts, and which way each stroke runs.

*Flowing* writing, such as a script or a lower-case letter, keeps the pen down. *Built* writing, such as a capital E or
a Chinese character, is put together from nearly straight strokes that each run down or to the right.
"""

from itertools import pairwise

import numpy as np

from ..arrays import Complex2D, Floats
from ..geometry.vectors import unit
from .lines import Line

_SIGHT = 2.0  # in usual radii: a corner is judged from this far to each side
_CORNER = np.radians(55)
_PIECES = 24  # of a line, for judging its course
_STRAIGHT = 0.95  # a stretch's chord over its length
_SHORTEST_BAR = 0.2  # of the shape's size
_LEVEL = np.exp(1j * np.radians(5))  # a written bar rises a little
_BAR_SLOPE = np.radians(17)
_BUILT_BARS = 0.2  # the share of a built shape's length that is in bars, at least
_BUILT_STRAIGHT = 0.85  # or in straight stretches of any slope
_HOOK = 7.0  # in usual radii: a shorter stretch at a stroke's end is a flick of the same stroke
_DOWN_AND_RIGHT = np.exp(-1j * np.radians(57))  # nearer to down, since a stroke may fall to the left but not rise there
_TOP_RIGHT = np.exp(1j * np.radians(65))  # where an o starts


def is_flowing(lines: list[Line]) -> bool:
    """For the strokes of one connected shape, before any are joined by going back."""
    stretches = [stretch for line in lines for stretch in _cut_at(line, _find_corners(line))]
    length = np.array([stretch.length for stretch in stretches])
    chord = np.array([stretch.points[-1] - stretch.points[0] for stretch in stretches])
    points = Line.join(lines).points
    size = max(np.ptp(points.real), np.ptp(points.imag))
    is_straight = abs(chord) > _STRAIGHT * length
    is_bar = is_straight & _are_level(chord) & (length > _SHORTEST_BAR * size)
    return bool(length @ is_bar < _BUILT_BARS * length.sum() and length @ is_straight < _BUILT_STRAIGHT * length.sum())


def lift_at_corners(line: Line) -> list[Line]:
    """Cut a built stroke where a bar and a stem both start, or both end, as at two corners of a box."""
    if line.is_ring and len(corners := _find_corners(line)):
        line = _start_ring_at(line, int(np.searchsorted(line.distance, corners[0])))
        corners = _find_corners(line[:-1])
    else:
        corners = _find_corners(line)
    stretches = _cut_at(line, corners)
    chord = np.array([stretch.points[-1] - stretch.points[0] for stretch in stretches])
    is_forward = (chord / _DOWN_AND_RIGHT).real > 0
    is_level = _are_level(chord)
    is_long = np.array([stretch.length > _HOOK * line.usual_radius for stretch in stretches])
    lifts = (is_forward[:-1] != is_forward[1:]) & (is_level[:-1] != is_level[1:]) & is_long[:-1] & is_long[1:]
    return _cut_at(line, corners[lifts])


def direct(line: Line, flows: bool) -> Line:
    """Return it the way round that it is written."""
    if line.length == 0:
        return line
    if line.is_ring:
        line = _start_ring_at(line, int((line.points / _TOP_RIGHT).real.argmax()))
        return line if _measure_swept_area(line.points) > 0 else line[::-1]
    ease = _measure_flow(line) if flows else ((line.points[-1] - line.points[0]) / _DOWN_AND_RIGHT).real
    return line if ease >= 0 else line[::-1]


def _measure_flow(line: Line) -> float:
    """Above 0 if it runs as a hand does: rightward, with its heavy parts pulled down, and its bowls anticlockwise."""
    steps = np.diff(line.points)
    weight = (line.radius[1:] + line.radius[:-1]) ** 2
    weight /= np.average(weight, weights=abs(steps))
    return float(steps.sum().real - 0.8 * weight @ steps.imag + 0.5 * _measure_swept_area(line.points) / line.length)


def _measure_swept_area(points: Complex2D) -> float:
    """Positive if the points (n,) go anticlockwise."""
    offset = points - points[0]
    return float((offset[:-1].conj() * offset[1:]).imag.sum() / 2)


def _start_ring_at(ring: Line, index: int) -> Line:
    return Line.join([ring[index:-1], ring[: index + 1]])


def _are_level(chords: Complex2D) -> np.ndarray:
    return abs((unit(chords) / _LEVEL).imag) < np.sin(_BAR_SLOPE)


def _find_corners(line: Line) -> Floats:
    """Return (corners,): their distances along it, rising."""
    sight = _SIGHT * line.usual_radius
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
