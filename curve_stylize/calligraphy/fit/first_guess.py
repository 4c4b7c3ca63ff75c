"""Where the fit starts: tidy lines, with key-points on the corners of a rough polygon. Lengths are in tolerances."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.runs import Runs
from ...geometry.simplify import find_needed_points
from ...geometry.vectors import JUST_OFF_ROUND, OFF_ROUND, TINY, norm
from .open_lines import TURN_ARM, OpenLines
from .parameters import TIGHTEST, TYPICAL, FitParameters, find_tightest

FEWEST_ON_RING = 4
"""Key-points: a triangle's three, and the first again."""

_DENSITY = 0.8 + JUST_OFF_ROUND  # points per tolerance, so that little can hide between two
_FEWEST_POINTS = 8  # so that a short line keeps its shape
_MOST_JITTER = 0.15  # tolerances; smoothing moves no point further, so that corners stay
_TURN_SPREAD = np.arange(-2, 3)  # points; a trajectory may make a turn so much earlier or later than its line

_ROUGH_MISS = 6 + OFF_ROUND  # tolerances from polygon to line; the trajectory's curves make up most of that
_POLYGON_MISS = 1.3  # tolerances; a line that keeps so near to its polygon was meant as one
_CORNER_REACH = 3  # points each way, over which a corner's angle is measured
_CORNER_TURN = np.radians(60)  # within that reach, at which the pen starts out slowed
_ABRUPT = 0.68  # of a polygon's turn at a vertex; a line that makes less of it within that reach is a curve
_CORNER_LOOSENESS = 0.08  # well below the typical, so that the pen slows into the corner


def tidy_lines(drawn: OpenLines, closed: bool) -> OpenLines:
    """Return the lines evenly spaced, without jitter that is far below the tolerance, and with their turns."""
    counts = np.maximum(drawn.arc.length * _DENSITY, _FEWEST_POINTS).astype(int)
    runs, distance = drawn.arc.space_evenly(counts)
    points = drawn.points_at(runs.run_index, distance)
    # A quarter of the second difference is the shift that removes a zigzag from point to point.
    shift = np.zeros_like(points)
    shift[1:-1] = (points[2:] + points[:-2] - 2 * points[1:-1]) / 4
    shift[runs.first] = 0
    shift[runs.last] = 0
    allowed_fraction = np.minimum(_MOST_JITTER / (norm(shift) + TINY), 1)
    lines = OpenLines(points + shift * allowed_fraction[:, None], runs)

    every_point = np.arange(runs.total)
    turns = lines.measure_turns(every_point, round(TURN_ARM * _DENSITY), closed)
    near = runs.shift(every_point[:, None], _TURN_SPREAD, np.full(len(runs), closed))
    return OpenLines(lines.points, runs, turns[near].max(axis=1))


def guess_parameters(lines: OpenLines, closed: bool, sees_curves: bool) -> FitParameters:
    is_vertex = _find_vertices(lines, closed)
    vertices = np.flatnonzero(is_vertex)
    keypoints = Runs.of(lines.runs.count(is_vertex))
    is_polygon = lines.runs.count(find_needed_points(lines.points, is_vertex, _POLYGON_MISS)) == keypoints.counts
    if sees_curves:
        is_polygon &= ~keypoints.max(_are_rounded(lines, vertices, keypoints, closed))

    anchors = lines.arc.distance[vertices]
    is_corner = lines.measure_turns(vertices, _CORNER_REACH, closed) > _CORNER_TURN
    looseness: Floats = np.where(is_corner, _CORNER_LOOSENESS, TYPICAL)
    looseness = np.maximum(looseness, find_tightest(lines.turns_at(keypoints.run_index, anchors)))
    if not closed:
        looseness[keypoints.first] = TYPICAL
    looseness[keypoints.last] = looseness[keypoints.first]
    # A polygon's sides are straight only if the pen all but stops at each corner.
    looseness[keypoints.repeat(is_polygon)] = TIGHTEST
    return FitParameters(keypoints, lines.points[vertices], looseness, anchors)


def _find_vertices(lines: OpenLines, closed: bool) -> Bools:
    """Return (points,): which make up the rough polygon."""
    runs = lines.runs
    is_end = np.zeros(runs.total, bool)
    is_end[runs.first] = True
    is_end[runs.last] = True
    is_vertex = find_needed_points(lines.points, is_end, _ROUGH_MISS)
    if closed:
        has_too_few = runs.count(is_vertex) < FEWEST_ON_RING
        third = runs.counts // 3
        is_vertex[(runs.first + third)[has_too_few]] = True
        is_vertex[(runs.last - third)[has_too_few]] = True
    return is_vertex


def _are_rounded(lines: OpenLines, vertices: Ints, polygons: Runs, closed: bool) -> Bools:
    """Return (vertices,): whether the line curves through each. A circle is near its octagon, but turns all along."""
    polygon_turns = OpenLines(lines.points[vertices], polygons).measure_turns(np.arange(len(vertices)), 1, False)
    return lines.measure_turns(vertices, _CORNER_REACH, closed) < _ABRUPT * polygon_turns
