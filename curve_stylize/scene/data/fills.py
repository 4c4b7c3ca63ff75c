"""Fills with holes, in both of the ways that Grease Pencil has had."""

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...geometry.loops import signed_areas
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, as_complex
from ...strokes import FILL_GROUP, IS_MARK, UNLINED, Strokes
from ..compat import HAS_FILL_IDS
from .attribute_table import AttributeTable

_RIGHTWARD_COST = 1e6  # times its length; a bridge to the right could cross its own hole, or one that is yet to come


def with_fills(table: AttributeTable, group: Ints, lined: Bools) -> AttributeTable:
    """Strokes of one nonzero `group` (strokes,) make one fill, in which an inner one is a hole.

    `lined` (strokes,) says which also show their outline.
    """
    if HAS_FILL_IDS:
        return table.with_curves(fill_id=group.astype(np.int32), hide_stroke=~lined)
    return _cut_holes(table, group)


def _cut_holes(table: AttributeTable, group: Ints) -> AttributeTable:
    """Without fill ids, a material fills each stroke on its own. So one more stroke goes round a ring and its holes."""
    position = table.points["position"]
    flat = as_complex(position @ axes_facing(drawing_normal(position)).T)
    rows = table.runs.split(np.arange(len(position)))
    opacity = (group != 0).astype(np.float32)
    routes = {}
    for number in np.unique(group[group != 0]):
        members = np.flatnonzero(group == number)
        for outer, holes in _find_holes([flat[rows[member]] for member in members]).items():
            hole_rows = [rows[members[hole]] for hole in holes]
            routes[members[outer]] = _detour_round(flat, rows[members[outer]], hole_rows)
            opacity[members[[outer, *holes]]] = 0
    table = table.with_curves(fill_opacity=opacity)
    if not routes:
        return table
    # Each fill goes under all the outlines of its group.
    first_of_group = np.array([np.argmax(group == group[outer]) for outer in routes])
    order = np.argsort(np.append(first_of_group, np.arange(len(table))), kind="stable")
    return AttributeTable.join([_fill_strokes(table, routes), table]).select(order)


def bridge_holes(strokes: Strokes) -> Strokes:
    """The same for the marks of a border, before they become a table. With fill ids, they stay as they are."""
    if HAS_FILL_IDS or not strokes.flags(IS_MARK).any():
        return strokes
    group = strokes.stroke_data[FILL_GROUP] * strokes.flags(IS_MARK)
    rows = strokes.runs.split(np.arange(strokes.runs.total))
    fills: dict[tuple[int, int], list[int]] = {}
    for mark in np.flatnonzero(group).tolist():
        fills.setdefault((strokes.source[mark], group[mark]), []).append(mark)
    routes, outers, under = [], [], []
    for members in (members for members in fills.values() if len(members) > 1):
        points = np.concatenate([rows[member] for member in members])
        rings = Runs.of(strokes.runs.counts[members]).split(np.arange(len(points)))
        position = strokes.positions[points]
        flat = as_complex(position @ axes_facing(drawing_normal(position)).T)
        for outer, holes in _find_holes([flat[ring] for ring in rings]).items():
            routes.append(points[_detour_round(flat, rings[outer], [rings[hole] for hole in holes])])
            outers.append(members[outer])
            under.append(members[0])
            group[[members[ring] for ring in (outer, *holes)]] = 0
    if not routes:
        return strokes
    bridged = strokes.regroup(np.array(outers), Runs.of(list(map(len, routes))), np.concatenate(routes))
    bridged = bridged.with_values(radius=np.zeros(bridged.runs.total))
    stays = ~(strokes.flags(IS_MARK) & strokes.flags(UNLINED) & (group == 0))
    outlines = strokes.with_stroke_data(**{FILL_GROUP: group}).select(stays)
    order = np.argsort(np.append(under, np.flatnonzero(stays)), kind="stable")
    return Strokes.join([bridged, outlines]).select(order)


def _fill_strokes(table: AttributeTable, routes: dict[int, Ints]) -> AttributeTable:
    """Strokes with a fill and no width. `routes` has the rows of each one's points, under the stroke it is like."""
    rows = np.concatenate(list(routes.values()))
    points = {name: values[rows] for name, values in table.points.items()}
    points["radius"] = np.zeros(len(rows), np.float32)
    runs = Runs.of([len(route) for route in routes.values()])
    outers = table.select(np.array(list(routes)))
    fills = AttributeTable(runs, points, outers.curves, table.types)
    return fills.with_curves(fill_opacity=np.ones(len(fills), np.float32))


def _find_holes(rings: list[Complex2D]) -> dict[int, list[int]]:
    """The holes of each outer ring that has some, by the even-odd rule."""
    areas = np.array([abs(signed_areas(ring)) for ring in rings])
    is_inside = _are_inside(rings, areas)
    holes: dict[int, list[int]] = {}
    for hole in np.flatnonzero(is_inside.sum(axis=1) % 2).tolist():
        around = np.flatnonzero(is_inside[hole])
        smallest = int(around[areas[around].argmin()])
        holes.setdefault(smallest, []).append(hole)
    return holes


def _are_inside(rings: list[Complex2D], areas: Floats) -> Bools:
    """Return (rings, rings): whether the row's ring lies in the column's, by the winding number of one point."""
    probes = np.array([ring[len(ring) // 2] for ring in rings])
    is_inside = np.zeros((len(rings), len(rings)), bool)
    for index, ring in enumerate(rings):
        centre = ring.mean()
        is_near = np.abs(probes - centre) <= np.abs(ring - centre).max()
        candidates = np.flatnonzero(is_near & (areas < areas[index]))
        rays = ring - probes[candidates, None]
        winding = np.angle(np.roll(rays, 1, axis=1) / (rays + TINY)).sum(axis=1)
        is_inside[candidates, index] = np.abs(winding) > np.pi
    return is_inside


def _detour_round(flat: Complex2D, route: Ints, holes: list[Ints]) -> Ints:
    """Return the `route` with a detour round each hole, from left to right. All are indices into `flat`."""
    for hole in sorted(holes, key=lambda hole: flat[hole].real.min()):
        turns_same_way = signed_areas(flat[hole]) * signed_areas(flat[route]) > 0
        if turns_same_way:
            hole = hole[::-1]
        hole = np.roll(hole, -flat[hole].real.argmin())
        bridges = flat[route] - flat[hole[0]]
        start = (np.abs(bridges) * np.where(bridges.real > 0, _RIGHTWARD_COST, 1)).argmin()
        route = np.concatenate([route[: start + 1], hole, hole[:1], route[start:]])
    return route
