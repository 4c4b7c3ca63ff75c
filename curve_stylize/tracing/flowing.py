"""Flowing writing: where each stroke starts, and how it goes round a bowl and down a stem."""

import numpy as np

from .lines import Line

_PULL = 1.3  # how much it counts, beside moving right, that the heavy parts are pulled down
_ROUND = 0.5  # and that bowls go anticlockwise
_CLOSED = 1.3  # in the widest radii: a line that comes back so near its start has made a bowl
_SHORTEST_BOWL = 9.0  # round, in the same
_STRAIGHT = 0.96  # a stem's chord over its length
_NEARLY_STRAIGHT = 0.72  # the same for a stem with a hook or a serif
_SERIFED = 0.4  # and for a short one with a whole serif
_SERIF_HEIGHT = 1.5  # in the widest radii
_SLANT = 0.3  # of a usual script, as run over rise
_UPRIGHT = np.radians(24)  # the most that a stem leans; a script's lead-in leans more
_LEANING = np.radians(50)  # the most that an ascender or a descender does
_SHORTEST_STEM = 0.45  # of the stroke's height
_HEAVY = 0.72  # in the usual radius: a stem that is thinner is an upstroke
_SHORTEST_ARM = 0.5  # of its stem, as on an r; the hook of an f is shorter
_STOUT = 9.0  # in the widest radii: a stem that is shorter is too short for an f, so half that arm will do
_TOP_RIGHT = np.exp(1j * np.radians(40))


def write_flowing(line: Line) -> Line:
    """Return the same ink, as a hand would lay it."""
    if line.length == 0:
        return line
    if line.is_ring:
        return line.start_as_an_o()
    for way in (line, line[::-1]):
        if (letter := _write_bowl_and_stem(way)) is not None:
            return letter
    rightward = line if line.chord.real > 0 else line[::-1]
    top = _find_top_of_first_stem(rightward)
    arm = rightward[top:]
    stem_length = rightward.distance[top]
    shortest_arm = _SHORTEST_ARM * stem_length / (2 if stem_length < _STOUT * line.radius.max() else 1)
    if not top or arm.chord.real <= 0 or arm.length < shortest_arm:
        return line if _measure_ease(line) >= 0 else line[::-1]
    return Line.join([rightward[top::-1], rightward])  # n, r: down the stem before going up it


def _measure_ease(line: Line) -> float:
    """Above 0 if it runs as a hand does."""
    steps = np.diff(line.points)
    weight = (line.radius[1:] + line.radius[:-1]) ** 2
    weight /= np.average(weight, weights=abs(steps))
    return float(line.chord.real - _PULL * weight @ steps.imag + _ROUND * line.swept_area / line.length)


def _write_bowl_and_stem(line: Line) -> Line | None:
    """For a line that starts with a closed bowl and leaves it along a stem, as in a, b, d, g, p and q."""
    widest = line.radius.max()
    gap = np.where(line.distance > _SHORTEST_BOWL * widest, abs(line.points - line.points[0]), np.inf)
    is_back = gap < _CLOSED * widest
    if not is_back.any():
        return None
    first_back = line.distance[is_back.argmax()]
    seam = int(np.where(line.distance < first_back + 2 * _CLOSED * widest, gap, np.inf).argmin())
    bowl, stem = line[: seam + 1], line[seam:]
    is_open = gap[seam] > line.radius[0] + line.radius[seam]  # the pen would cross paper to close it
    if is_open or stem.length < widest:
        return None
    is_clockwise = bowl.swept_area < 0
    goes_down = stem.measure_heading(0, widest).imag < 0
    to_seam = bowl.points[-1] - bowl.points.mean()
    if (
        goes_down and is_clockwise and to_seam.real > _SLANT * to_seam.imag
    ):  # a, g, q: round from the top right, up the stem, and down it
        top = int((bowl.points / _TOP_RIGHT).real.argmax())
        return Line.join([bowl[top::-1], bowl[top:][::-1], line[top:]])
    if goes_down and not is_clockwise and _is_descender(stem):  # p: down the stem, up it, and round
        top = int((bowl.points * _TOP_RIGHT).real.argmin())
        return Line.join([line[top:], line[::-1]])
    if goes_down or not _is_stem(stem, _NEARLY_STRAIGHT):
        return None
    if is_clockwise:  # b: down the stem, and round
        return line[::-1]
    foot = int((bowl.points * 1j / _TOP_RIGHT).real.argmax())  # d: round, up the stem, and down it
    return Line.join([line, line[foot:][::-1]])


def _find_top_of_first_stem(line: Line) -> int:
    """The point at which it leaves an upright stem that it starts by climbing, or 0 if it starts otherwise."""
    foot = int((abs(line.points.imag - line.points.imag[0]) > _SERIF_HEIGHT * line.radius.max()).argmax())
    chord = line.points - line.points[foot]
    height = chord.imag
    is_on_stem = (abs(chord) >= _STRAIGHT * (line.distance - line.distance[foot])) & (
        abs(chord.real) <= np.tan(_UPRIGHT) * height
    )
    top = int(np.flatnonzero(is_on_stem).max(initial=0))
    is_heavy = line.radius[(foot + top) // 2] >= _HEAVY * line.usual_radius
    return top if is_heavy and height[top] > _SHORTEST_STEM * np.ptp(height) else 0


def _is_descender(line: Line) -> bool:
    """Whether it goes straight down or to the left, serif and all. The tail of an e goes to the right."""
    return _is_stem(line, _SERIFED) and line.chord.real < np.tan(_UPRIGHT) * -line.chord.imag


def _is_stem(line: Line, straightness: float) -> bool:
    return abs(line.chord) > straightness * line.length and abs(line.chord.real) < np.tan(_LEANING) * abs(
        line.chord.imag
    )
