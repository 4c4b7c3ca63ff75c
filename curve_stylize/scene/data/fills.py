"""Fills with holes, in both of the ways that Grease Pencil has had."""

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.keyholes import detour_round, find_holes, slit_open
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.runs import Runs
from ...geometry.vectors import as_complex
from ...strokes import FILL_GROUP, IS_MARK, UNLINED, Strokes
from ..compat import HAS_FILL_IDS
from .attribute_table import EMPTY, AttributeTable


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
        for outer, holes in find_holes([flat[rows[member]] for member in members]).items():
            hole_rows = [rows[members[hole]] for hole in holes]
            routes[members[outer]] = detour_round(flat, rows[members[outer]], hole_rows)
            opacity[members[[outer, *holes]]] = 0
    table = table.with_curves(fill_opacity=opacity)
    if not routes:
        return table
    fills, outers = _fill_strokes(table, routes)
    # Each fill goes under all the outlines of its group.
    first_of_group = np.array([np.argmax(group == group[outer]) for outer in outers])
    order = np.argsort(np.append(first_of_group, np.arange(len(table))), kind="stable")
    return AttributeTable.join([fills, table]).select(order)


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
        for outer, holes in find_holes([flat[ring] for ring in rings]).items():
            routes.append(points[detour_round(flat, rings[outer], [rings[hole] for hole in holes])])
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


def _fill_strokes(table: AttributeTable, routes: dict[int, Ints]) -> tuple[AttributeTable, Ints]:
    """Return strokes with a fill and no width, and the stroke that each is like.

    `routes` has the rows of each keyhole's points, under that stroke.
    """
    pieces = [(outer, ring) for outer, route in routes.items() for ring in slit_open(table.points["position"][route])]
    outers = np.array([outer for outer, _ in pieces], int)
    if not pieces:
        return EMPTY, outers
    rows = np.concatenate([routes[outer][ring.nearest] for outer, ring in pieces])
    points = {name: values[rows] for name, values in table.points.items()}
    points["position"] = np.concatenate([ring.positions for _, ring in pieces]).astype(np.float32)
    points["radius"] = np.zeros(len(rows), np.float32)
    runs = Runs.of([len(ring.nearest) for _, ring in pieces])
    fills = AttributeTable(runs, points, table.select(outers).curves, table.types)
    return fills.with_curves(fill_opacity=np.ones(len(fills), np.float32)), outers
