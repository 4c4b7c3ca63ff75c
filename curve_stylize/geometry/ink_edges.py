"""The edge of a line of varying width, with its caps and joins."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Complex2D, Floats, Ints
from .runs import Runs
from .vectors import TINY, unit

ROUND, FLAT, SQUARE, MITER = range(4)
"""How the edge goes round the outside of an end or a corner. A flat cap is a butt, and a flat join is a bevel."""

_WIDEST_STEP = 0.5  # radians that one vertex of the edge may turn
_FINEST_STEP = 0.05  # radians; a circle of such steps strays by a three-thousandth of its radius
_SAME_POINT = 1e-3  # line radii; a shorter segment has no direction worth following
_REVERSAL = np.pi - 1e-6  # radians; rounding could call such a turn either left or right
_CORNER_VERTICES = 3  # beside the arriving segment, on the centre or a miter's tip, and beside the leaving segment
_MIDDLE = 1  # of those
_SQUARE_DOT = np.array([1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j])  # in line radii, clockwise as all edges are


@dataclass(frozen=True)
class Pens:
    """How each line is stroked. All are (lines,)."""

    cap: Ints
    join: Ints
    miter_limit: Floats
    """In line radii from the corner. A longer miter is cut flat"""
    tolerance: Floats
    """How far the edge may stray from a round cap or join"""


class Edges(NamedTuple):
    """Rings that enclose the ink under the nonzero rule. An open line has one, and a closed one two."""

    vertices: Complex2D
    rings: Runs
    """Of vertices"""
    lines: Runs
    """Of rings"""


def trace_edges(points: Complex2D, radius: Floats, runs: Runs, closed: Bools, pens: Pens) -> Edges:
    """Follow each line's left side, there and back. `points` and `radius` are (points,), and `closed` is (lines,)."""
    has_moved = np.abs(np.diff(points, prepend=np.inf)) > _SAME_POINT * radius
    has_moved[runs.first] = True
    runs = Runs.of(runs.count(has_moved))
    points, radius = points[has_moved], radius[has_moved]
    is_doubled_back = closed & (runs.counts == 2)  # it has corners where an open line has ends
    cap = np.where(is_doubled_back, np.where(pens.join == ROUND, ROUND, FLAT), pens.cap)
    step = np.clip(np.sqrt(8 * pens.tolerance / (runs.max(radius) + TINY)), _FINEST_STEP, _WIDEST_STEP)
    closed = closed & (runs.counts > 2)
    lines = Runs.of(np.where(closed, 2, 1))
    walks, index = _walk_lines(runs, closed, lines)
    line = lines.run_index
    sides = _LeftSides(points[index], radius[index], walks)

    is_end = np.zeros(walks.total, bool)
    for end in (walks.first, walks.first + walks.counts // 2):
        is_end[end] = ~closed[line]
    corners = np.flatnonzero(is_end | sides.find_corners(walks.repeat(np.cos(step)[line])))
    corner_line = line[np.searchsorted(walks.offsets, corners, side="right") - 1]
    kind = np.where(is_end[corners], cap[corner_line], pens.join[corner_line])
    is_dot = runs.counts[corner_line] == 1
    fans, spokes = _make_fans(sides.bend(corners, is_dot), kind, step[corner_line], pens.miter_limit[corner_line])

    counts = np.ones(walks.total, int)
    counts[corners] = fans.counts
    steps = Runs.of(counts)
    vertices = steps.repeat(sides.trace_smoothly())
    in_fans = fans.repeat(steps.first[corners]) + fans.index_in_run
    vertices[in_fans] = sides.place_spokes(fans.repeat(corners), spokes)
    return Edges(vertices, Runs(steps.offsets[walks.offsets]), lines)


def _walk_lines(runs: Runs, closed: Bools, rings: Runs) -> tuple[Runs, Ints]:
    """Return a closed walk for each ring, and the index of the point at each of its steps.

    An open line is walked there and back. A closed one is walked forward for its first ring, backward for its second.
    """
    line = rings.run_index
    counts = runs.counts[line]
    walks = Runs.of(np.where(closed[line], counts, np.maximum(2 * counts - 2, 1)))
    at_last_point = walks.first + np.where(rings.index_in_run == 1, 0, counts - 1)
    return walks, walks.repeat(runs.last[line]) - np.abs(np.arange(walks.total) - walks.repeat(at_last_point))


class _LeftSides:
    """Of closed walks through `centres` (steps,)."""

    def __init__(self, centres: Complex2D, radius: Floats, walks: Runs) -> None:
        self._centres = centres
        self._radius = radius
        segments = np.roll(centres, -1)
        segments[walks.last] = centres[walks.first]
        segments -= centres
        self._length = np.abs(segments)
        self._length_before = _take_previous(self._length, walks)
        self._leaving = unit(segments)
        self._arriving = _take_previous(self._leaving, walks)
        self._turn = self._leaving * self._arriving.conj()

    def find_corners(self, least_cosine: Floats) -> Bools:
        """Return (steps,): where one vertex won't do, since the turn is sharp, or tighter than the line is wide."""
        is_tight = self._radius * self._turn.imag > np.minimum(self._length, self._length_before)
        return is_tight | (self._turn.real < least_cosine)

    def bend(self, corners: Ints, is_dot: Bools) -> Floats:
        """Return (corners,): radians to the left. An end turns round its outside, and a dot all the way round."""
        bend = np.angle(self._turn[corners])
        return np.where(is_dot, -2 * np.pi, np.where(np.abs(bend) > _REVERSAL, -np.pi, bend))

    def trace_smoothly(self) -> Complex2D:
        """Return (steps,): where the edges of the two segments meet. It has no meaning at corners."""
        vertices = self._arriving + self._leaving
        vertices *= 1j
        vertices *= self._radius / np.maximum(1 + self._turn.real, 1)
        vertices += self._centres
        return vertices

    def place_spokes(self, steps: Ints, spokes: Complex2D) -> Complex2D:
        """Return (n,) vertices, for `spokes` (n,) that are in line radii, with the arriving direction as 1."""
        return self._centres[steps] + spokes * self._arriving[steps] * self._radius[steps]


def _take_previous(values: Array, walks: Runs) -> Array:
    previous = np.roll(values, 1)
    previous[walks.first] = values[walks.last]
    return previous


def _make_fans(bend: Floats, kind: Ints, step: Floats, miter_limit: Floats) -> tuple[Runs, Complex2D]:
    """Return a fan of spokes for each corner, end or dot, as `place_spokes` takes them. All four are (corners,)."""
    is_inner = bend > 0
    half_cosine = np.cos(bend / 2)
    is_miter = ~is_inner & (kind == MITER) & (half_cosine * miter_limit >= 1)
    is_square_dot = (kind == SQUARE) & (bend < -np.pi)
    is_square_end = (kind == SQUARE) & ~is_square_dot
    counts = np.select(
        [is_inner | is_miter, kind == ROUND, is_square_dot],
        [_CORNER_VERTICES, np.maximum(np.ceil(-bend / step), 1).astype(int) + 1, len(_SQUARE_DOT)],
        default=2,
    )
    fans = Runs.of(counts)
    spokes = 1j * np.exp(1j * (fans.index_in_run * fans.repeat(bend / (counts - 1))))
    # The inside of a sharp turn goes by way of the centre, which leaves no gap however short the segments are.
    spokes[fans.first[is_inner] + _MIDDLE] = 0
    spokes[fans.first[is_miter] + _MIDDLE] /= half_cosine[is_miter]
    spokes[fans.repeat(is_square_end)] += 1
    spokes[fans.repeat(is_square_dot)] = np.tile(_SQUARE_DOT, int(is_square_dot.sum()))
    return fans, spokes
