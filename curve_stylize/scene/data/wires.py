"""Centre lines as a mesh of bare edges, which can go through a curve's modifiers in the place of its bevel.

Its vertices carry each line's width, material and fill. Loose vertices stand for the bevel: they give the mesh the
same bounds, by which Array and Simple Deform measure, and show how much wider the modifiers have made each line.
"""

import numpy as np
from bpy.types import Mesh

from ...arrays import Array, Bools, Floats, Ints
from ...geometry.edge_chains import chain_edges
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, norm
from ..compat import Blender
from .attribute_table import POLY, AttributeTable
from .tables import read_column

# Attributes of the vertices. All are floats, and 0 means that nothing is known.
WIDTH = "cs_wire_width"
"""The radius that the render shows."""
SLOT = "cs_wire_slot"
"""The number of the material, from 1."""
FILL = "cs_wire_fill"
INSTANCE_SCALE = "cs_wire_scale"
"""Of the instance that the point was part of."""
_FACTOR = "cs_wire_factor"  # the radius of a spline that has no bevel
_LOOSE = "cs_wire_loose"  # 1 on the bevel's vertices; a fraction where one has been merged with a line's vertex
_POINT = "cs_wire_point"  # the number of a line's point, from 1; and its negative on the probes beside that point
_DOT = "cs_wire_dot"  # a spline of one point, which has no edge

# Columns of a table's curves.
HAS_WIDTH = "cs_has_width"
"""Whether the radii are widths, and not just factors on a width that is ours to choose."""
IS_FILLED = "cs_is_filled"

_PROBES = 0.5 * np.eye(3)  # radii from a point, along each axis, so that they are inside its bevel


def write_wire(mesh: Mesh, lines: AttributeTable, bevel_radius: float, is_filled: bool, bevel: Floats) -> None:
    """`lines` are poly splines, and `bevel` (n, 3) has the vertices of the mesh that Blender makes of them."""
    runs, position, factor = lines.runs, lines.points["position"], lines.points["radius"]
    closed = lines.curve("cyclic") > 0
    index = np.arange(runs.total)
    is_last = runs.index_in_run == runs.repeat(runs.counts - 1)
    edges = np.column_stack([index, np.where(is_last, runs.repeat(runs.first), index + 1)])
    edges = edges[~is_last | runs.repeat(closed & (runs.counts > 2))]

    width = bevel_radius * factor
    probed = np.flatnonzero(width > 0)
    probes = (position[probed, None] + width[probed, None, None] * _PROBES).reshape(-1, 3)
    outermost = bevel[np.unique([bevel.argmin(axis=0), bevel.argmax(axis=0)])] if len(bevel) else bevel
    vertices = np.concatenate([position, probes, outermost])
    mesh.from_pydata(vertices.tolist(), edges.tolist(), [])
    columns = {
        WIDTH: width,
        _FACTOR: factor,
        SLOT: runs.repeat(lines.curve("material_index") + 1),
        FILL: runs.repeat(closed & is_filled),
        _DOT: runs.repeat(runs.counts == 1),
        _POINT: np.append(index + 1, np.repeat(-probed - 1, len(_PROBES))),
        _LOOSE: np.arange(len(vertices)) >= runs.total,
    }
    for name, values in columns.items():
        padded = np.pad(values.astype(np.float32), (0, len(vertices) - len(values)))
        attribute: Blender = mesh.attributes.new(name, "FLOAT", "POINT")
        attribute.data.foreach_set("value", padded)


def read_vertices(mesh: Mesh | None) -> Floats:
    """Return (vertices, 3)."""
    return read_column(mesh.attributes["position"]) if mesh and len(mesh.vertices) else np.empty((0, 3), np.float32)


def read_wire(mesh: Mesh, width_before: Floats) -> AttributeTable:
    """Its edges as poly strokes. `width_before` (points,) is the WIDTH that `write_wire` gave, if it was called."""
    position = read_vertices(mesh)
    edges = np.empty((len(mesh.edges), 2), np.int32)
    mesh.edges.foreach_get("vertices", edges.ravel())
    share_of_line = np.maximum(1 - _read_floats(mesh, _LOOSE), TINY)

    def read(name: str) -> Floats:
        return _read_floats(mesh, name) / share_of_line

    runs, vertex, closed = _with_dots(*chain_edges(edges), np.flatnonzero(_read_floats(mesh, _DOT) == 1))
    if not len(runs):
        return AttributeTable(runs, {"position": position[:0]}, {}, {})
    growth = _median_of_known(_measure_growth(position, _read_floats(mesh, _POINT), width_before)[vertex], runs)
    width = (read(WIDTH) * or_one(read(INSTANCE_SCALE)))[vertex] * runs.repeat(or_one(growth))
    has_width = runs.max(width) > 0
    factor = read(_FACTOR)[vertex]
    factor = np.where(runs.repeat(runs.max(factor) > 0), factor, 1)
    middle = vertex[runs.first + runs.counts // 2]  # an end may have been merged with another line's
    curves: dict[str, Array] = {
        "curve_type": np.full(len(runs), POLY, np.int8),
        "cyclic": closed,
        "material_index": np.maximum(np.rint(read(SLOT)[middle]) - 1, 0).astype(np.int32),
        HAS_WIDTH: has_width,
        IS_FILLED: closed & (read(FILL)[middle] > 0),
    }
    radius = np.where(runs.repeat(has_width), width, factor).astype(np.float32)
    return AttributeTable(runs, {"position": position[vertex], "radius": radius}, curves, {})


def or_one(scale: Floats) -> Floats:
    """Return the factors with 1 where none is known."""
    return np.where(scale > 0, scale, 1)


def _median_of_known(values: Floats, runs: Runs) -> Floats:
    """Return (lines,): the median of those `values` (points,) that are above 0, or else 0."""
    ascending = values[np.lexsort((values, runs.run_index))]
    return ascending[runs.last - runs.count(values > 0) // 2]


def _with_dots(runs: Runs, vertex: Ints, closed: Bools, dots: Ints) -> tuple[Runs, Ints, Bools]:
    counts = np.append(runs.counts, np.ones(len(dots), int))
    return Runs.of(counts), np.append(vertex, dots), np.append(closed, np.zeros(len(dots), bool))


def _read_floats(mesh: Mesh, name: str) -> Floats:
    """Return (vertices,)."""
    attribute = mesh.attributes.get(name)
    return read_column(attribute) if attribute and attribute.domain == "POINT" else np.zeros(len(mesh.vertices))


def _measure_growth(position: Floats, point: Floats, width_before: Floats) -> Floats:
    """Return (vertices,): how many times further off each one's probes are now, or 0 where it can't be told.

    Copies come in order, so the nth copy of a point goes with the nth of its probes, unless some have been merged.
    """
    growth = np.zeros(len(position))
    number = np.where((point == np.rint(point)) & (abs(point) <= len(width_before)), point, 0).astype(int)
    points, probes = (np.bincount(np.maximum(sign * number, 0), minlength=len(width_before) + 1) for sign in (1, -1))
    order = np.argsort(abs(number), kind="stable")
    order = order[(len(_PROBES) * points == probes)[abs(number[order])]]
    own, probe = order[number[order] > 0], order[number[order] < 0]
    apart = norm(position[probe] - position[own].repeat(len(_PROBES), axis=0)).reshape(-1, len(_PROBES))
    # The middle one of the three, since stretching a line along one axis leaves it as wide as it was.
    growth[own] = np.sort(apart, axis=1)[:, 1] / (_PROBES.max() * width_before[number[own] - 1])
    return growth
