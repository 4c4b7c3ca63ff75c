"""The edge of a line of varying width, with round ends and joins."""

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from .runs import Runs
from .vectors import turn, unit

_SMOOTH = 0.5  # radians that one vertex of the edge may turn
_SAME_POINT = 1e-3  # line radii; a shorter segment has no direction worth following
_REVERSAL = np.pi - 1e-6  # radians; rounding could call such a turn either left or right
_INNER_VERTICES = 3  # inside a sharp turn: beside the arriving segment, on the centre, and beside the leaving one
_ON_CENTRE = 1  # which of those that is


def trace_edges(points: Complex2D, radius: Floats, runs: Runs, closed: Bools) -> list[list[Complex2D]]:
    """For each line, the rings that enclose its ink under the nonzero rule: the left side there and back.

    `points` and `radius` are (points,), and `closed` is (lines,). An open line has one ring, and a closed one two.
    """
    has_moved = np.abs(np.diff(points, prepend=np.inf)) > _SAME_POINT * radius
    has_moved[runs.first] = True
    runs = Runs.of(runs.count(has_moved))
    closed = closed & (runs.counts > 2)
    rings = Runs.of(np.where(closed, 2, 1))
    walks, index = _walk_lines(runs, closed, rings)
    edges = _trace_left_sides(points[has_moved][index], radius[has_moved][index], walks)
    return [edges[start:stop] for start, stop in zip(rings.first, rings.offsets[1:], strict=True)]


def _walk_lines(runs: Runs, closed: Bools, rings: Runs) -> tuple[Runs, Ints]:
    """Return a closed walk for each ring, and the index of the point at each of its steps.

    An open line is walked there and back. A closed one is walked forward for its first ring, backward for its second.
    """
    line = rings.run_index
    counts = runs.counts[line]
    walks = Runs.of(np.where(closed[line], counts, np.maximum(2 * counts - 2, 1)))
    last = walks.repeat(counts - 1)
    there_and_back = last - np.abs(walks.index_in_run - last)
    backward = last - walks.index_in_run
    is_second_ring = walks.repeat(rings.index_in_run == 1)
    return walks, walks.repeat(runs.first[line]) + np.where(is_second_ring, backward, there_and_back)


def _trace_left_sides(centres: Complex2D, radius: Floats, walks: Runs) -> list[Complex2D]:
    """Return the left edge of each closed walk through `centres` (steps,). Each step gives it a fan of vertices."""
    steps = np.arange(walks.total)
    all_closed = np.ones(len(walks), bool)
    leaving = unit(centres[walks.shift(steps, 1, all_closed)] - centres)
    arriving = leaving[walks.shift(steps, -1, all_closed)]
    bend = turn(arriving, leaving)
    bend[bend > _REVERSAL] = -np.pi  # an end turns round its outside
    bend[walks.first[walks.counts == 1]] = -2 * np.pi  # and a dot all the way round

    is_inner = bend > _SMOOTH
    outer_vertices = np.where(bend < -_SMOOTH, np.ceil(-bend / _SMOOTH).astype(int) + 1, 1)
    fans = Runs.of(np.where(is_inner, _INNER_VERTICES, outer_vertices))
    gaps = fans.repeat(fans.counts - 1)
    fraction = np.where(gaps > 0, fans.index_in_run / np.maximum(gaps, 1), 0.5)
    to_left = fans.repeat(radius * arriving) * 1j
    # The inside of a sharp turn goes by way of the centre, which leaves no gap however short the segments are.
    to_left[fans.first[is_inner] + _ON_CENTRE] = 0
    vertices = fans.repeat(centres) + to_left * np.exp(1j * (fraction * fans.repeat(bend)))
    return Runs(fans.offsets[walks.offsets]).split(vertices)
