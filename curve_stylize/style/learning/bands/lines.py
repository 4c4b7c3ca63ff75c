"""Evidence that strokes are lines with a pattern in them, or plain marks, and not the parts of a doodle.

The thresholds were chosen on Quick, Draw! doodles, coastlines, leaf margins and the bundled examples.
"""

from dataclasses import dataclass

import numpy as np

from ....arrays import Complex2D, Floats
from ....geometry.polyline import arc_lengths, resample
from ....geometry.simplify import find_needed_points
from ....geometry.vectors import TINY, as_vectors, turn, unit
from ..guides import smooth_keeping_ends
from .axes import Axis, find_curved_axes, principal_axis

_POINTS = 600  # along a line, to measure it by
_LEAST_ADVANCE = 0.7  # from end to end, over its extent, for a line that travels
_FLATTEST_MOTIF = 0.09  # height over length; a flatter line is no picture of anything
_FINE_WIGGLE = 1.3  # length over extent; a flat line so long has wiggles, even if too many to count
_SHAKE = 0.005  # of a line's extent; anything shallower is the shake of the hand
_LEAST_SWING = 0.5  # of the line's usual distance from its axis
_LEAST_PRESS = 0.15  # of its mean width; a smaller change is no pattern

# Swings from side to side, of which a repeat has two.
_FEWEST_SWINGS = 5
_FEWEST_CURVED_SWINGS = 9  # round a bend
_FEWEST_RING_SWINGS = 36  # a cloud or a flower has fewer
_FEWEST_WINDING_SWINGS = 44  # about its own smoothed course, in which a corner counts for several

# Height over length, along its axis.
_TALLEST_PATTERN = 0.45
_TALLEST_EVEN_PATTERN = 0.85  # if its swings are all about as wide, as a coil's are and a whirlwind's are not
_TALLEST_CURVED_PATTERN = 0.25
_TALLEST_WINDING_PATTERN = 0.07
_EVEN_SWING = 0.6  # the narrowest over the widest

_FEWEST_RAGGED_BENDS = 60  # a line with so many that hardly crosses itself was not doodled
_FEWEST_ROUGH_BENDS = 16  # the same for one that travels
_BENDS_A_CROSSING = 12
_LEAST_WAVER = 0.2  # radians between neighbouring points; such a line turns this way and that as often
_COURSE_BLUR = 12  # points
_LONGEST_COURSE = 4.2  # in the line's extents; a ring is 3.1, and a scribble more
_LONGEST_MARK = 1.25  # over its chord, for a plain one
_DEEPEST_MARK = 0.2  # from its chord, in the same measure


@dataclass(frozen=True)
class Course:
    """How one stroke runs."""

    is_patterned: bool
    """Whether it is a line with a pattern in its shape or its pressure"""
    is_long_pattern: bool
    """Whether it has far more detail than a motif would have"""
    length: float
    is_flat: bool
    """Whether it is too nearly straight to be a picture of anything"""


def measure_course(points: Complex2D, width: Floats) -> Course:
    """Both are (n,), and the line has some length."""
    line = resample(points, _POINTS)
    length = float(arc_lengths(points)[-1])
    flat = principal_axis(line).straighten(line)
    extent = np.ptp(flat.real) + TINY
    travels = bool(abs(flat[-1] - flat[0]) > _LEAST_ADVANCE * extent)
    is_flat = travels and np.ptp(flat.imag) < _FLATTEST_MOTIF * extent
    if _is_ragged(line, extent, _FEWEST_RAGGED_BENDS) or _winds_with_detail(line, extent):
        return Course(is_patterned=True, is_long_pattern=True, length=length, is_flat=is_flat)
    is_rough = np.ptp(flat.imag) < _TALLEST_PATTERN * extent and _is_ragged(line, extent, _FEWEST_ROUGH_BENDS)
    is_patterned = travels and (is_rough or _swings_along_line(flat, extent))
    is_pressed = _count_presses(points, width) >= _FEWEST_SWINGS
    is_patterned |= is_flat and (is_pressed or length > _FINE_WIGGLE * extent)
    if not is_patterned:
        is_patterned = any(_is_pattern_along(axis, line, extent, is_pressed) for axis in find_curved_axes(line))
    return Course(is_patterned=bool(is_patterned), is_long_pattern=False, length=length, is_flat=is_flat)


def _measure_swings(aside: Floats, extent: float) -> Floats:
    """Return how far a line goes to each side in turn, given (n,): its distances to the left of its axis."""
    aside = aside - aside.mean()
    clear = aside[np.abs(aside) > max(_LEAST_SWING * aside.std(), _SHAKE * extent)]
    starts = np.flatnonzero(np.diff(np.sign(clear), prepend=0))
    return np.maximum.reduceat(np.abs(clear), starts) if len(clear) else clear


def _swings_along_line(flat: Complex2D, extent: float) -> bool:
    swings = _measure_swings(flat.imag, extent)
    if len(swings) <= _FEWEST_SWINGS:
        return False
    widths = swings[1:-2] + swings[2:-1]  # the first and the last may be cut short
    is_even = widths.min() > _EVEN_SWING * widths.max()
    return bool(np.ptp(flat.imag) < (_TALLEST_EVEN_PATTERN if is_even else _TALLEST_PATTERN) * extent)


def _is_pattern_along(axis: Axis, line: Complex2D, extent: float, is_pressed: bool) -> bool:
    flat = axis.straighten_line(line)
    height = np.ptp(flat.imag) / axis.length
    if is_pressed and height < _TALLEST_WINDING_PATTERN / 4:
        return True
    is_nearly_ring = abs(line[-1] - line[0]) < extent * _LEAST_ADVANCE and axis.length > 2 * extent
    fewest = _FEWEST_RING_SWINGS if axis.closed or is_nearly_ring else _FEWEST_CURVED_SWINGS
    goes_once = _LEAST_ADVANCE < abs(flat[-1].real - flat[0].real) / axis.length < 1 / _LEAST_ADVANCE
    swings = len(_measure_swings(flat.imag, extent))
    return bool(goes_once and height < _TALLEST_CURVED_PATTERN and swings >= max(fewest, 2 * axis.degree))


def _count_presses(points: Complex2D, width: Floats) -> int:
    """How often the line goes from thin to thick, or back."""
    distance = arc_lengths(points)
    change = np.interp(np.linspace(0, distance[-1], _POINTS), distance, width)
    change = change / (change.mean() + TINY) - 1
    return int(np.count_nonzero(np.diff(change[np.abs(change) > _LEAST_PRESS] > 0)))


def _winds_with_detail(line: Complex2D, extent: float) -> bool:
    """Whether an evenly spaced `line` swings finely about a course of any shape, which is no scribble."""
    course = smooth_keeping_ends(line, _COURSE_BLUR, 4 * _COURSE_BLUR)
    length = arc_lengths(course)[-1]
    aside = ((line - course) * unit(np.gradient(course)).conj()).imag
    is_slender = np.ptp(aside) < _TALLEST_WINDING_PATTERN * length < _TALLEST_WINDING_PATTERN * _LONGEST_COURSE * extent
    return bool(is_slender and len(_measure_swings(aside, extent)) >= _FEWEST_WINDING_SWINGS)


def _is_ragged(line: Complex2D, extent: float, fewest_bends: int) -> bool:
    """As a coast is."""
    is_end = np.zeros(len(line), bool)
    is_end[[0, -1]] = True
    bends = np.count_nonzero(find_needed_points(as_vectors(line), is_end, _SHAKE * extent))
    if bends < fewest_bends:
        return False
    import shapely

    pieces = shapely.get_num_geometries(shapely.node(shapely.linestrings(line.real, line.imag)))
    turns = turn(np.diff(line)[:-1], np.diff(line)[1:])
    wavers = np.count_nonzero(np.diff(turns[np.abs(turns) > _LEAST_WAVER] > 0))
    return bool(pieces / 2 <= bends / _BENDS_A_CROSSING and wavers >= fewest_bends)


def is_plain_mark(ink: Complex2D) -> bool:
    """Whether it is a dot, a dash or a gentle curve."""
    chord = ink[-1] - ink[0]
    aside = np.abs(((ink - ink[0]) * chord.conjugate()).imag).max()
    is_direct = arc_lengths(ink)[-1] <= _LONGEST_MARK * abs(chord)
    return bool(is_direct and aside <= _DEEPEST_MARK * abs(chord) ** 2)
