"""Fills with holes, in both of the ways that Grease Pencil has had."""

import numpy as np

from ...arrays import Bools, Complex2D, Ints
from ...geometry.loops import signed_areas
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, as_complex
from ..compat import HAS_FILL_IDS
from .tables import AttributeTable


def with_fills(table: AttributeTable, group: Ints, lined: Bools) -> AttributeTable:
    """Strokes of one nonzero `group` make one fill, in which an inner one is a hole."""
    if HAS_FILL_IDS:
        return table.with_curves(fill_id=group.astype(np.int32), hide_stroke=~lined)
    # Before that, a material fills each stroke on its own. So holes are cut by one more stroke, which visits them all.
    position = table.points["position"]
    flat, rows = (
        as_complex(position @ axes_facing(drawing_normal(position)).T),
        table.runs.split(np.arange(len(position))),
    )
    opacity, cut = (group != 0).astype(np.float32), {}
    for number in np.unique(group[group != 0]):
        members = np.flatnonzero(group == number)
        for outer, holes in _nested([flat[rows[member]] for member in members]).items():
            cut[members[outer]] = _visiting(flat, rows[members[outer]], [rows[members[hole]] for hole in holes])
            opacity[members[[outer, *holes]]] = 0
    table = table.with_curves(fill_opacity=opacity)
    if not cut:
        return table
    outers, index = np.array(list(cut)), np.concatenate(list(cut.values()))
    points = {name: values[index] for name, values in table.points.items()} | {
        "radius": np.zeros(len(index), np.float32)
    }
    fills = AttributeTable(
        Runs.of([len(route) for route in cut.values()]), points, table.select(outers).curves, table.types
    )
    first_of_group = np.array([np.argmax(group == group[outer]) for outer in outers])
    order = np.argsort(np.append(first_of_group, np.arange(len(table))), kind="stable")
    return AttributeTable.join([fills.with_curves(fill_opacity=np.ones(len(fills), np.float32)), table]).select(order)


def _nested(rings: list[Complex2D]) -> dict[int, list[int]]:
    """The holes of each outer ring that has some."""
    spots, area = np.array([ring[len(ring) // 2] for ring in rings]), [abs(signed_areas(ring)) for ring in rings]
    inside = np.zeros((len(rings), len(rings)), bool)
    for index, ring in enumerate(rings):
        near = np.flatnonzero(
            (np.abs(spots - ring.mean()) <= np.abs(ring - ring.mean()).max()) & (np.array(area) < area[index])
        )
        seen = ring - spots[near, None]
        inside[near, index] = np.abs(np.angle(np.roll(seen, 1, axis=1) / (seen + TINY)).sum(axis=1)) > np.pi
    holes: dict[int, list[int]] = {}
    for hole in np.flatnonzero(inside.sum(axis=1) % 2).tolist():
        holes.setdefault(min(np.flatnonzero(inside[hole]).tolist(), key=area.__getitem__), []).append(hole)
    return holes


def _visiting(flat: Complex2D, route: Ints, holes: list[Ints]) -> Ints:
    for hole in sorted(holes, key=lambda hole: flat[hole].real.min()):
        hole = hole[::-1] if signed_areas(flat[hole]) * signed_areas(flat[route]) > 0 else hole
        hole = np.roll(hole, -flat[hole].real.argmin())
        way = flat[route] - flat[hole[0]]
        door = (np.abs(way) * np.where(way.real > 0, 1e6, 1)).argmin()
        route = np.concatenate([route[: door + 1], hole, hole[:1], route[door:]])
    return route
