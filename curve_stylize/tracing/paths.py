"""From a route to the smooth line that the pen takes."""

from itertools import pairwise

import numpy as np

from ..geometry.smoothing import blur_gaussian
from .lines import Line
from .routes import Route
from .skeleton import Skeleton

_BRIDGE_POINTS = 8
_SHARP = np.radians(65)  # a stroke that turns more at a junction has a corner there, and not a bend
_CROSSING = 4.5  # in its radii: the longest limb that is only the overlap of two strokes
_CROSSING_TURN = np.radians(50)
_SPACING = 0.3  # of a finished line's points, in its usual radii
_MOST_POINTS = 4000
_BLUR = 1.1  # in points: enough for the ripple that sampling the edge leaves, and too little to cut a bend


def draw_route(skeleton: Skeleton, route: Route) -> Line:
    """The limbs, with bridges over the junctions between them."""
    parts = [skeleton.limbs[route[0]]]
    for before, after in pairwise(_skip_crossings(skeleton, route)):
        if after != before ^ 1:
            parts.append(_bridge(skeleton, before ^ 1, after))
        parts.append(skeleton.limbs[after])
    first, last = route[0], route[-1] ^ 1
    if skeleton.nodes[first] == skeleton.nodes[last] and skeleton.measure_turn(last, first) < _SHARP:
        return Line.join([*parts, _bridge(skeleton, last, first), parts[0][:1]])
    if len(skeleton.exits[skeleton.nodes[first]]) == 2:  # a ring whose seam is at a corner
        return Line.join([*parts, parts[0][:1]])
    return Line.join([_run_in(skeleton, first), *parts, _run_in(skeleton, last)])


def smooth(line: Line) -> Line:
    """Evenly spaced points, without ripples. The ends stay where they are."""
    if line.length == 0:
        return line[:1]
    count = int(np.clip(round(line.length / (_SPACING * line.usual_radius)), 4, _MOST_POINTS))
    even = line.sample(np.linspace(0, line.length, count + 1))
    values = np.column_stack([even.points.real, even.points.imag, even.radius])
    if line.is_ring:
        blurred = blur_gaussian(values[:-1], _BLUR, closed=True)[np.arange(count + 1) % count]
    else:
        chord = np.linspace(values[0], values[-1], count + 1)
        offset = values - chord
        blurred = chord + blur_gaussian(np.concatenate([offset, -offset[-2:0:-1]]), _BLUR, closed=True)[: count + 1]
    return Line(blurred[:, 0] + 1j * blurred[:, 1], blurred[:, 2])


def _skip_crossings(skeleton: Skeleton, route: Route) -> Route:
    """Without the short limbs within shallow crossings, which run between two strokes and along neither."""
    kept = route[:1]
    for before, step, after in zip(route, route[1:], route[2:], strict=False):
        is_short = skeleton.lengths[step] < _CROSSING * min(skeleton.radii[step], skeleton.radii[step ^ 1])
        is_passed = step ^ 1 not in (before, after) and kept[-1] == before
        if not (is_short and is_passed and skeleton.measure_turn(before ^ 1, after) < _CROSSING_TURN):
            kept.append(step)
    return kept + route[1:][-1:]


def _run_in(skeleton: Skeleton, step: int) -> Line:
    """The point at which a stroke that ends on another stops: straight on, and level with the junction's centre."""
    start, heading = skeleton.limbs[step][:1], skeleton.headings[step]
    depth = max(((start.points[0] - skeleton.centres[step]) / heading).real, 0)
    return Line(start.points - depth * heading, start.radius)


def _bridge(skeleton: Skeleton, first: int, second: int) -> Line:
    """A cubic curve over a junction, from the start of one of its exits to that of another."""
    start, stop = skeleton.limbs[first][:1], skeleton.limbs[second][:1]
    if skeleton.measure_turn(first, second) > _SHARP:
        corner = Line(
            np.array([skeleton.centres[first], skeleton.centres[second]]), np.array(skeleton.radii)[[first, second]]
        )
        return Line.join([start, corner, stop])
    handle = abs(stop.points - start.points) / 3
    leaving = start.points - handle * skeleton.limbs[first].measure_heading(0, skeleton.radii[first])
    arriving = stop.points - handle * skeleton.limbs[second].measure_heading(0, skeleton.radii[second])
    gone = np.linspace(0, 1, _BRIDGE_POINTS)
    left = 1 - gone
    points = left**3 * start.points + 3 * left * gone * (left * leaving + gone * arriving) + gone**3 * stop.points
    return Line(points, left * start.radius + gone * stop.radius)
