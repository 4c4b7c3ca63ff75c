"""Fitting a round pen's ink to a glyph's outline. Lengths are in capital heights.

The pen is as wide as the outline allows, which leaves corners and junctions bare. Ever finer pens then ink those, each
on a *detour* from a point of the pen's line, along the inside of the edge, and back.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..arrays import Complex2D, Floats
from ..geometry.areas import Area
from ..geometry.polyline import arc_lengths
from ..geometry.runs import Runs
from ..geometry.vectors import as_complex, unit
from .discs import FINEST, UNSEEN, Discs

_NARROWING = 2.4  # at most, from one pen to the next; with more, a pen could leave a hole behind it
_LONGEST_RIM = 0.15  # so that the ink appears near the pen, and one point of its line can see both ends
_ROOTS_TRIED = 10  # the nearest points of the line, from which a detour might set out
_SIGHTINGS = np.array([0.2, 0.4, 0.6, 0.8])  # of the way out to a rim, where there must be room
_SETTING_OUT = 0.1  # of the line's radius: how far a detour goes while it narrows
_NARROWED = 0.5  # of the same: the widest that it is then
_OFF_CENTRE = 0.3  # of its radius: the furthest that a traced line is taken to have strayed
_ARC_STEPS = 6  # in a quarter circle


class Edging(NamedTuple):
    line: Discs
    """For each point of the glyph's strokes"""
    detours: dict[int, Discs]
    """By the point that each leaves from. They end on it again"""


def fit_edging(area: Area, points: Complex2D, runs: Runs) -> Edging:
    """For the strokes that were traced in the `area`, whose `points` are (points,)."""
    import shapely

    shapely.prepare(area)
    is_end = np.zeros(runs.total, bool)
    is_end[runs.first] = is_end[runs.last] = True
    centres = _centre_line(area, points)
    line = Discs(centres, np.maximum(_measure_room(area, centres), UNSEEN), is_end)
    bare = _drop_unseen(area - _find_ink(line, runs))
    detours = defaultdict(list)
    for radius in _choose_pens(float(line.radius.max())):
        if bare.is_empty:
            break
        rims = []
        for rim in _find_rims(area, bare, radius):
            if found := _plan_detour(area, line, rim, radius):
                root, detour = found
                detours[root].append(detour)
                rims.append(shapely.linestrings(rim.real, rim.imag))
        # What is left has been shrunk already, so the ink grows to match.
        bare -= shapely.union_all(shapely.buffer(rims, radius + UNSEEN / 2, quad_segs=_ARC_STEPS))
    is_round = is_end | np.isin(np.arange(runs.total), list(detours))
    return Edging(line._replace(is_round=is_round), {root: Discs.join(own) for root, own in detours.items()})


def _centre_line(area: Area, points: Complex2D) -> Complex2D:
    """Move each point that is nearly midway between two edges to the very middle, so that its disc touches both."""
    import shapely

    def find_nearest_edge(places: Complex2D) -> Complex2D:
        lines = shapely.shortest_line(area.boundary, shapely.points(places.real, places.imag))
        return as_complex(shapely.get_coordinates(lines)[::2])

    from_edge = points - find_nearest_edge(points)
    across, room = unit(from_edge), np.abs(from_edge)
    other_room = np.abs(points - find_nearest_edge(points + _OFF_CENTRE * from_edge))
    return points + across * np.minimum(other_room - room, _OFF_CENTRE * room) / 2


def _measure_room(area: Area, points: Complex2D) -> Floats:
    """Return the distance of `points` (...) from the edge, or 0 for those outside."""
    import shapely

    distance = shapely.distance(area.boundary, shapely.points(points.real, points.imag))
    return np.where(shapely.contains_xy(area, points.real, points.imag), distance, 0.0)


def _find_ink(line: Discs, runs: Runs) -> Area:
    """What every renderer inks: a band along each segment, the wedge between it and the next, and the round discs."""
    import shapely

    centre, radius, is_round = line
    start = np.flatnonzero(np.diff(runs.run_index) == 0)
    stop = start + 1
    across = np.zeros(runs.total, complex)
    across[start] = 1j * unit(centre[stop] - centre[start])
    sides = [(start, across[start]), (stop, across[start]), (stop, across[stop])]
    corners = np.column_stack([centre[at] + way * radius[at] * side for at, side in sides for way in (1, -1)])
    bands = shapely.convex_hull(shapely.linestrings(corners.real, corners.imag))
    middles = shapely.points(centre[is_round].real, centre[is_round].imag)
    return shapely.union_all([*bands, *shapely.buffer(middles, radius[is_round], quad_segs=2 * _ARC_STEPS)])


def _drop_unseen(bare: Area) -> Area:
    """Shrink it, so that slivers vanish."""
    return bare.buffer(-UNSEEN / 2, quad_segs=1)


def _choose_pens(widest: float) -> Floats:
    """Return their radii, falling. The first reaches from the edge to the middle of the `widest` disc."""
    first = widest / 2
    if first <= FINEST:
        return np.array([first])
    steps = int(np.ceil(np.log(first / FINEST) / np.log(_NARROWING)))
    return np.geomspace(first, FINEST, steps + 1)


def _find_rims(area: Area, bare: Area, radius: float) -> list[Complex2D]:
    """The short paths on which a pen of that `radius` touches the edge, and inks some of what is `bare`."""
    import shapely

    inset = area.buffer(-radius, quad_segs=_ARC_STEPS)
    if inset.is_empty:
        return []
    paths = shapely.line_merge(inset.boundary & bare.buffer(radius, quad_segs=3))
    paths = shapely.segmentize(shapely.simplify(paths, UNSEEN / 4), _LONGEST_RIM / 2)
    rims = []
    for path in shapely.get_parts(paths):
        points = as_complex(shapely.get_coordinates(path))
        cuts = np.flatnonzero(np.diff(arc_lengths(points) // _LONGEST_RIM))
        starts, stops = [0, *cuts], [*cuts, len(points) - 1]
        rims += [points[start : stop + 1] for start, stop in zip(starts, stops, strict=True) if stop > start]
    return rims


def _plan_detour(area: Area, line: Discs, rim: Complex2D, radius: float) -> tuple[int, Discs] | None:
    """Return the nearest point of the `line` with a clear way to both ends of the `rim`, and the detour from there."""
    ways = rim[[0, -1]] - line.centre[:, None]
    roots = np.argsort(np.abs(ways).max(axis=1) - line.radius)[:_ROOTS_TRIED]
    for root in roots.tolist():
        centre, own_radius, way = line.centre[root], line.radius[root], ways[root]
        # Blender swells the narrow end of a segment that tapers fast, so the pen narrows deep inside the line's ink.
        narrow = min(radius, _NARROWED * own_radius)
        needed = narrow + (radius - narrow) * _SIGHTINGS - UNSEEN / 2
        if (_measure_room(area, centre + way[:, None] * _SIGHTINGS) < needed).any():
            continue
        leaving, returning = centre + unit(way) * np.minimum(_SETTING_OUT * own_radius, np.abs(way) / 2)
        centres = np.array([leaving, *rim, returning, centre])
        radii = np.array([narrow, *np.full(len(rim), radius), narrow, own_radius])
        is_round = np.zeros(len(centres), bool)
        is_round[[1, -3, -1]] = True
        return root, Discs(centres, radii, is_round)
    return None
