"""Evidence that strokes are lines with a pattern in them, or plain marks, and not the parts of a doodle.

The thresholds were chosen on Quick, Draw! doodles, coastlines, leaf margins and the bundled examples.
"""

from dataclasses import dataclass

import numpy as np

from ....arrays import Complex2D, Floats
from ....geometry.polyline import arc_lengths, resample
from ....geometry.simplify import find_needed_points
from ....geometry.vectors import TINY, as_vectors
from ..guides import smooth_keeping_ends
from .axes import principal_axis

_POINTS = 600  # along a line, to measure it by
_BEND_DEPTH = 0.012  # of a line's length along its principal axis; a shallower bend is the shake of the hand
_PLAIN_DEPTH = 0.1  # the same for a mark, such as a stitch or a hair
_LEAST_ADVANCE = 0.7  # from end to end, over that length, for a line that travels
_FLATTEST_MOTIF = 0.09  # height over length; a flatter line is no picture of anything
_FEWEST_SWINGS = 5  # across its own course, for a pattern: over two repeats
_FEWEST_CURVED_SWINGS = 10  # for a line that is tall, or goes round a bend
_LEAST_OPENING = 0.45  # between its ends, over its length, for such a line
_LEAST_PRESS = 0.15  # of its mean width; a smaller change is no pattern
_FEWEST_WINDING_SWINGS = 26  # for a line that comes back. A cloud or a flower has fewer
_FEWEST_RAGGED_BENDS = 45  # a line with so many that never crosses itself was not doodled
_LEAST_SWING = 0.25  # of the line's usual distance from its course
_COURSE_BLURS = (12, 40)  # in points: a course that winds, and one that is nearly straight
_LONGEST_COURSE = 4.2  # in the line's extents; a ring is 3.1, and a scribble more
_TALLEST_PATTERN = 0.55  # over its length, for a line of only a few swings


@dataclass(frozen=True)
class Course:
    """How one stroke runs."""

    is_patterned: bool
    """Whether it is a line with a pattern in its shape or its pressure"""
    is_long_pattern: bool
    """Whether it has far more detail than a motif would have"""
    is_flat: bool
    """Whether it is too nearly straight to be a picture of anything"""


def measure_course(points: Complex2D, width: Floats) -> Course:
    """Both are (n,), and the line has some length."""
    line = resample(points, _POINTS)
    flat = principal_axis(line).straighten(line)
    length = np.ptp(flat.real) + TINY
    height = np.ptp(flat.imag) / length
    travels = bool(abs(flat[-1] - flat[0]) > _LEAST_ADVANCE * length)
    swings = max(_count_swings(line, blur, length) for blur in _COURSE_BLURS)
    is_ragged = count_bends(line, _BEND_DEPTH * length / 2) >= _FEWEST_RAGGED_BENDS and _is_simple(points)
    is_long = is_ragged or swings >= _FEWEST_WINDING_SWINGS
    is_open = abs(line[-1] - line[0]) > _LEAST_OPENING * length
    if travels and height < _TALLEST_PATTERN:
        is_wiggly = swings >= _FEWEST_SWINGS
    else:
        is_wiggly = is_open and swings >= _FEWEST_CURVED_SWINGS
    is_pressed = (travels or not swings) and _count_presses(points, width) >= _FEWEST_SWINGS
    is_flat = travels and height < _FLATTEST_MOTIF
    return Course(is_patterned=is_long or is_wiggly or is_pressed, is_long_pattern=is_long, is_flat=is_flat)


def _count_presses(points: Complex2D, width: Floats) -> int:
    """How often the line goes from thin to thick, or back."""
    distance = arc_lengths(points)
    change = np.interp(np.linspace(0, distance[-1], _POINTS), distance, width)
    change = change / (change.mean() + TINY) - 1
    return int(np.count_nonzero(np.diff(change[np.abs(change) > _LEAST_PRESS] > 0)))


def _count_swings(line: Complex2D, blur: int, extent: float) -> int:
    """How often an evenly spaced `line` crosses its own smoothed course, or 0 if that course is a scribble."""
    course = smooth_keeping_ends(line, blur, 4 * blur)
    if arc_lengths(course)[-1] > _LONGEST_COURSE * extent:
        return 0
    broad = smooth_keeping_ends(course, blur, 4 * blur)
    aside = ((line - course) * np.exp(-1j * np.angle(np.gradient(broad)))).imag
    aside -= smooth_keeping_ends(aside + 0j, blur, 4 * blur).real
    least = max(_LEAST_SWING * aside.std(), _BEND_DEPTH * extent / 3)
    sides = np.sign(aside[np.abs(aside) > least])
    return int(np.count_nonzero(np.diff(sides)))


def _is_simple(points: Complex2D) -> bool:
    """Whether it hardly crosses itself."""
    import shapely

    line = shapely.linestrings(as_vectors(resample(points, _POINTS))[:, :2])
    crossings = (shapely.get_num_geometries(shapely.node(line)) - 1) / 2
    return bool(crossings <= count_bends(resample(points, _POINTS), _BEND_DEPTH * np.abs(points - points[0]).max()) / 8)


def count_bends(points: Complex2D, depth: float) -> int:
    is_end = np.zeros(len(points), bool)
    is_end[[0, -1]] = True
    return int(np.count_nonzero(find_needed_points(as_vectors(points), is_end, depth) & ~is_end))


def is_plain_mark(ink: Complex2D) -> bool:
    """Whether it is a dot, a dash or a gentle curve."""
    chord = ink[-1] - ink[0]
    aside = np.abs(((ink - ink[0]) * chord.conjugate()).imag).max()
    is_direct = arc_lengths(ink)[-1] <= 1.25 * abs(chord)
    return bool(is_direct and aside <= 2 * _PLAIN_DEPTH * abs(chord) ** 2)
