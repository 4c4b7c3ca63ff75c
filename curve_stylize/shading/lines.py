"""Hatching and scribble: lines that run from edge to edge. Lengths are in rows, and were chosen by eye."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from ..geometry.runs import Runs
from ..geometry.vectors import TINY
from ..randomness import draw_signed, hash_integers
from ..style.patches import Course
from .scanning import Frames, Spans
from .sketched import Sketched

_STEP = 2.5  # between the points of a plain line
_TAPER_STEP = 0.8  # the same on a short line, until it has
_TAPER_SEGMENTS = 5  # so many more than two. The ink would divide a line of fewer into dozens
_FINEST_STEP = 0.04  # between those of a learned one
_SHORTEST = 0.25  # a shorter span only grazes a corner
_INSET = 0.18  # from the edge to a line's end, which keeps its ink inside
_MOST_INSET = 0.2  # of its length

# At full looseness.
_RAGGED_END = 0.9
_TILT = 0.4  # at a line's ends
_BOW = 0.55  # at its middle
_FULL_LENGTH = 10.0  # a shorter line tilts and bows less
_PRESSURE = 0.4  # of the width, from line to line
_REACH = 22.0  # the length of one stroke of the wrist; a longer line is drawn in several
_LAP = 1.2  # by which those may overlap

_FARTHEST_TURN = 2.0  # between the ends of two rows that a scribble joins; it would leave a longer one bare
_PINCH = 0.33  # by which the two rows at a turn lean toward each other
_SWEEP = 0.8  # the bow that all of a scribble's lines share, as they swing from the wrist

# What a random number is for.
_LEFT_END, _RIGHT_END, _TILTING, _BOWING, _PRESSING, _BREAKING, _CHOOSING, _PHASING = range(8)


def draw_lines(frames: Frames, spans: Spans, course: Course, looseness: float) -> Sketched:
    spans = spans.select(spans.right - spans.left > _SHORTEST)
    if course.is_joined:
        return _scribble(frames, spans, course, looseness)
    spans = _shorten(spans, looseness)
    if looseness:
        spans = _break_long_lines(spans, looseness)
    tilt = _TILT * looseness * draw_signed(spans.seed, _TILTING) * _fullness(spans)
    return _draw(frames, spans, course, looseness, -tilt, tilt, shared_bow=0.0)


def _fullness(spans: Spans) -> Floats:
    return np.minimum((spans.right - spans.left) / _FULL_LENGTH, 1)


def _shorten(spans: Spans, looseness: float) -> Spans:
    most = _MOST_INSET * (spans.right - spans.left)
    insets = (_INSET + _RAGGED_END * looseness * draw_signed(spans.seed, end) ** 2 for end in (_LEFT_END, _RIGHT_END))
    left, right = (np.minimum(inset, most) for inset in insets)
    return spans.between(spans.left + left, spans.right - right)


def _break_long_lines(spans: Spans, looseness: float) -> Spans:
    """The breaks are fixed in the shape's frame, so they stay as its edge moves."""
    phase = _REACH * draw_signed(spans.seed, _BREAKING)
    margin = _REACH / 4
    first = np.floor((spans.left + margin - phase) / _REACH).astype(int)
    last = np.maximum(np.floor((spans.right - margin - phase) / _REACH).astype(int), first)
    pieces = Runs.of(last - first + 1)
    whole = spans.select(pieces.run_index)
    number = pieces.repeat(first) + pieces.index_in_run
    left = pieces.repeat(phase) + _REACH * number - _LAP * looseness
    right = left + _REACH + 2 * _LAP * looseness
    left[pieces.first] = spans.left
    right[pieces.last] = spans.right
    return replace(whole.between(left, right), seed=hash_integers(whole.seed, number))


def _draw(
    frames: Frames, spans: Spans, course: Course, looseness: float, at_left: Floats, at_right: Floats, shared_bow: float
) -> Sketched:
    """A line for each span, from the left, whose ends are raised by `at_left` and `at_right` (spans,)."""
    length = spans.right - spans.left
    for_tapers = np.minimum(length / _TAPER_STEP, _TAPER_SEGMENTS)
    runs = Runs.of(np.maximum(length / _choose_step(course), for_tapers).astype(int) + 3)
    fraction = runs.index_in_run / runs.repeat(runs.counts - 1)
    along = fraction * runs.repeat(length)
    bow = looseness * (shared_bow + _BOW * draw_signed(spans.seed, _BOWING)) * _fullness(spans)
    rise = runs.repeat(at_left) + fraction * runs.repeat(at_right - at_left)
    rise += 4 * fraction * (1 - fraction) * runs.repeat(bow)
    width = runs.repeat(1 + _PRESSURE * looseness * draw_signed(spans.seed, _PRESSING))
    opacity = np.ones(runs.total)
    on_row = runs.repeat(spans.left + 1j * spans.y) + along

    wiggle = np.zeros(runs.total, complex)
    if course.marks:
        example = runs.repeat(hash_integers(spans.seed, _CHOOSING) % len(course.marks))
        phase = runs.repeat(_REACH * draw_signed(spans.seed, _PHASING))  # or the repeats would line up in columns
        for number, mark in enumerate(course.marks):
            own = np.flatnonzero(example == number)
            wiggle[own] = _read_wiggle(on_row.real[own] * course.spacing + phase[own], mark.points) / course.spacing
            progress = np.linspace(0, 1, len(mark.points))
            width[own] *= np.interp(fraction[own], progress, mark.channel("width"))
            opacity[own] = np.interp(fraction[own], progress, mark.channel("opacity"))

    points = on_row + 1j * rise + wiggle
    is_inside = frames.contain(runs.repeat(spans.shape), points)
    closed = np.zeros(len(spans), bool)
    return Sketched(runs, spans.shape, spans.seed, closed, np.where(is_inside, points, on_row), width, opacity)


def _choose_step(course: Course) -> float:
    if not course.marks:
        return _STEP
    length = sum(mark.points[-1].real for mark in course.marks) / course.spacing
    points = sum(len(mark.points) for mark in course.marks)
    return float(np.clip(length / points, _FINEST_STEP, _STEP))


def _read_wiggle(x: Floats, example: Complex2D) -> Complex2D:
    """Return (n,): how far the example strays from an even advance. It repeats, so its waves keep their length."""
    advance = np.linspace(0, abs(example[-1].real) + TINY, len(example))
    wiggle = example - advance
    return np.asarray(np.interp(x % advance[-1], advance, wiggle - 1j * wiggle.imag.mean()))


def _scribble(frames: Frames, spans: Spans, course: Course, looseness: float) -> Sketched:
    """Even rows run to the right and odd rows back, each leaning to meet the next."""
    spans = _shorten(spans, looseness)
    goes_right = spans.row % 2 == 0
    before, after = _find_turns(spans, goes_right)
    ends = np.column_stack([spans.left, spans.right])
    side = goes_right[before].astype(int)
    innermost = np.where(side, np.minimum(ends[before, 1], ends[after, 1]), np.maximum(ends[before, 0], ends[after, 0]))
    is_clear = frames.contain(spans.shape[before], innermost + 0.5j * (spans.y[before] + spans.y[after]))
    before, after, side, innermost = (values[is_clear] for values in (before, after, side, innermost))

    lean = np.zeros_like(ends)
    ends[before, side] = ends[after, side] = innermost
    lean[before, side] = _PINCH * (spans.y[after] - spans.y[before])
    lean[after, side] = -lean[before, side]
    ends.sort(axis=1)
    legs = _draw(frames, spans.between(*ends.T), course, looseness, lean[:, 0], lean[:, 1], _SWEEP)

    head = np.arange(len(spans))
    head[after] = before
    while not np.array_equal(head, head[head]):
        head = head[head]
    order = np.argsort(head, kind="stable")
    runs, points = legs.runs.select(order)
    points = points[runs.reverse_indices(~goes_right[order])]
    first = np.flatnonzero(np.diff(head[order], prepend=-1))
    chains = Runs(np.append(runs.first[first], runs.total))
    leg = order[first]
    columns = (legs.points[points], legs.width[points], legs.opacity[points])
    return Sketched(chains, spans.shape[leg], spans.seed[leg], legs.closed[leg], *columns)


def _find_turns(spans: Spans, goes_right: Bools) -> tuple[Ints, Ints]:
    """Return pairs of spans: each of the first ends near the start of one of the second, in the next row."""
    from scipy.spatial import KDTree

    apart = 2 * _FARTHEST_TURN  # rows and shapes are set so far from each other that only the right one is near
    start, end = np.where(goes_right, [spans.left, spans.right], [spans.right, spans.left])
    starts = KDTree(np.column_stack([apart * spans.shape, apart * spans.row, start]))
    ends = np.column_stack([apart * spans.shape, apart * (spans.row + 1), end])
    distance, nearest = starts.query(ends, distance_upper_bound=_FARTHEST_TURN)
    before = np.flatnonzero(np.isfinite(distance))
    after, first = np.unique(np.asarray(nearest)[before], return_index=True)
    before = before[first]
    overlap = np.minimum(spans.right[before], spans.right[after]) - np.maximum(spans.left[before], spans.left[after])
    return before[overlap > 0], after[overlap > 0]
