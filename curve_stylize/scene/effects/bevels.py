"""Reading the mesh of a curve's bevel as rings, to find the lines down its middle. See `bevel_nodes`."""

from typing import NamedTuple

import numpy as np
from bpy.types import Object

from ...arrays import Floats, Ints
from ...geometry.runs import Runs
from ..compat import Blender
from ..data.attribute_table import POLY, AttributeTable
from ..data.modifiers import evaluate_alone
from ..data.objects import curve_of
from ..data.tables import read_column
from ..schema import BEVEL_LINE, BEVEL_U, UV_MAP

_ROUNDING = 1e-5  # of U, which is a single float


class Bevel(NamedTuple):
    lines: AttributeTable
    """With a point for each ring. A closed spline's line is open, and ends where it began"""
    parts: int
    """How many strips each line has"""


def read_bevel(source: Object) -> Bevel | None:
    """Return None if it has no faces, or if a modifier such as Subdivision or Remesh has rebuilt its rings."""
    with evaluate_alone(source) as geometry:
        mesh = geometry.mesh
        if not (mesh and len(mesh.polygons) and UV_MAP in mesh.attributes):
            return None
        strips = _read_strips(mesh)
    curve = curve_of(source)
    profile = curve.bevel_object if curve.bevel_mode == "OBJECT" else None
    parts = max(len(curve_of(profile).splines), 1) if profile and profile.type == "CURVE" else 1
    if not strips or len(strips) % parts:
        return None
    groups = [strips[start : start + parts] for start in range(0, len(strips), parts)]
    if any(len(strip) != len(group[0]) for group in groups for strip in group):
        return None
    centres = [np.mean(group, axis=0) for group in groups]
    runs = Runs.of([len(line) for line in centres])
    points = {
        "position": np.concatenate(centres).astype(np.float32),
        BEVEL_U: (runs.index_in_run / runs.repeat(runs.counts - 1)).astype(np.float32),
        BEVEL_LINE: runs.repeat(np.arange(len(centres))).astype(np.float32),
    }
    return Bevel(AttributeTable(runs, points, {"curve_type": np.full(len(centres), POLY)}, {}), parts)


def _read_strips(mesh: Blender) -> list[Floats] | None:
    """Return the centres (steps + 1, 3) of each strip's rings, or None if a piece is neither a strip nor a cap."""
    positions = read_column(mesh.attributes["position"])
    vertex = read_column(mesh.attributes[".corner_vert"])
    u, v = read_column(mesh.attributes[UV_MAP]).T
    lowest_u, highest_u, highest_v = np.ones(len(positions)), np.zeros(len(positions)), np.zeros(len(positions))
    np.minimum.at(lowest_u, vertex, u)
    np.maximum.at(highest_u, vertex, u)
    np.maximum.at(highest_v, vertex, v)
    island = _find_islands(read_column(mesh.attributes[".edge_verts"]), len(positions))
    strips = []
    for rows in Runs.of(np.bincount(island)).split(np.argsort(island, kind="stable")):
        if highest_v[rows].max() < _ROUNDING:
            continue
        ring_size = int((lowest_u[rows] < _ROUNDING).sum())
        if not ring_size or len(rows) % ring_size or rows[-1] - rows[0] >= len(rows):
            return None
        rings = rows.reshape(-1, ring_size)
        is_closed = highest_u[rows[0]] > _ROUNDING
        steps = len(rings) - 1 + is_closed
        if not steps or not np.allclose(lowest_u[rings].T, np.arange(len(rings)) / steps, atol=_ROUNDING):
            return None
        strips.append(positions[rings].mean(axis=1)[np.arange(steps + 1) % len(rings)])
    return strips


def _find_islands(edges: Ints, count: int) -> Ints:
    """Return (count,): each vertex's connected piece, numbered in order of appearance. `edges` is (edges, 2)."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(edges)), tuple(edges.T)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1])
