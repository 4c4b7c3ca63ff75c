"""Sharp corners, as Blender 5 and SVG draw them."""

import numpy as np

from ..geometry.simplify import find_needed_points
from ..geometry.vectors import TINY, dot, normalize
from ..strokes import MITER_ANGLE, Strokes

_SHARPEST = np.radians(40)  # a sharper corner is cut flat, since its point would be a long spike
_WAVER = 0.4  # line radii; a smaller departure from a straight line is no corner of its own
_LEAST_TURN = np.cos(np.radians(10.3))  # a gentler turn is part of a curve
_CLEARANCE = 2.0  # line radii on each side of a corner, which its mitre may take up


def sharpen_corners(strokes: Strokes) -> Strokes:
    return strokes.with_values(**{MITER_ANGLE: np.full(strokes.runs.total, _SHARPEST)})


def clear_corners(strokes: Strokes) -> Strokes:
    """Drop the points that a trajectory crowds round each corner, since every one would get a mitre of its own."""
    runs = strokes.runs
    radius = runs.repeat(np.maximum(runs.mean(strokes.radius), TINY))
    is_end = np.zeros(runs.total, bool)
    is_end[runs.first] = is_end[runs.last] = True
    in_radii = (strokes.positions - runs.repeat(strokes.positions[runs.first])) / radius[:, None]
    is_vertex = find_needed_points(in_radii, is_end, _WAVER)

    arc = strokes.arc
    vertices = np.flatnonzero(is_vertex)
    line, distance = runs.run_index[vertices], arc.distance[vertices]
    reach = _WAVER * radius[vertices]
    behind, ahead = (arc.locate(line, distance + way * reach).read(strokes.positions) for way in (-1, 1))
    at_vertex = strokes.positions[vertices]
    is_corner = dot(normalize(at_vertex - behind), normalize(ahead - at_vertex)) < _LEAST_TURN
    is_corner &= strokes.closed[line] | ~is_end[vertices]

    before = np.cumsum(is_vertex) - 1
    after = np.minimum(before + 1, len(vertices) - 1)
    is_crowding = np.zeros(runs.total, bool)
    for vertex in (before, after):
        is_crowding |= is_corner[vertex] & (np.abs(arc.distance - distance[vertex]) < _CLEARANCE * radius)
    # A ring's last point is a vertex only because the search had to end somewhere.
    is_vertex[runs.last] &= ~strokes.closed | (arc.segment[runs.last] > _WAVER * radius[runs.last])
    is_vertex[runs.first] = True
    return strokes.keep_points(is_vertex | ~is_crowding)
