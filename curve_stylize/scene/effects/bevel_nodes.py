"""The nodes that show a curve's own bevel, cut to what its draw-on has reached.

Blender sweeps a bevel as *strips*: one for each spline and each part of the profile, with its vertices ring after
ring. The U of its UV map counts the rings from 0 to 1, and on a cap V is 0 throughout. Rings that have been drawn are
left alone, so tilt, taper, twist and UVs are Blender's own.
"""

from bpy.types import NodeSocket, NodeTree

from ..schema import BEVEL_LINE, BEVEL_U, UV_MAP
from .geometry_graph import GeometryGraph
from .node_groups import TUBE
from .vector_math import VECTOR

LINES_NODES = "Draw On Lines"
LINES = "Lines"
CURVE = "Curve"
PARTS = "Profile Parts"
LINE_COUNT = "Line Count"

# Vertex attributes that exist only while the nodes run.
_GRID = "cs_grid"
"""The index of the vertex in its strip's first ring, the vertices in a ring, and the rings."""
_PLACE = "cs_grid_place"
"""Its line, the steps from U = 0 to 1, and its own U."""
_SPAN = "cs_grid_span"
"""The U at which the drawn part of its line starts and ends, and whether there is such a part."""
_IS_CAP = "cs_grid_cap"

_ROUNDING = 1e-5  # of U, which is a single float
_WHOLE = 1 - _ROUNDING


def build_lines() -> NodeTree:
    """Return a group that gives a mesh object the hair curves of a helper, for Draw On to trim."""
    graph = GeometryGraph(LINES_NODES, {LINES: None})
    return graph.finish(graph("ObjectInfo", {"Object": graph.inputs[LINES]}, out="Geometry"))


def build_bevel() -> NodeTree:
    """Return a group that takes trimmed lines, and gives the same stretches of the curve's bevel."""
    graph = GeometryGraph(TUBE, {CURVE: None, PARTS: 1, LINE_COUNT: 1})
    source = graph("ObjectInfo", {"Object": graph.inputs[CURVE]}, out="Geometry")
    whole = graph("SeparateComponents", {0: source}, out="Mesh")
    mesh = _label_vertices(graph, whole)
    mesh = graph.store(mesh, _SPAN, _find_span(graph, graph.inputs["Geometry"]), VECTOR)
    return graph.finish(graph.remove_attributes(_cut(graph, mesh, whole), f"{_GRID}*"))


def _read_vector(graph: GeometryGraph, name: str) -> list[NodeSocket]:
    return list(graph.node("ShaderNodeSeparateXYZ", {0: graph.attribute(name, VECTOR)}).outputs)


def _label_vertices(graph: GeometryGraph, mesh: NodeSocket) -> NodeSocket:
    """Store where each vertex is in its strip. A cap's vertex gets the labels of the one that it lies on."""
    u, v = graph.separate_xy(graph.attribute(UV_MAP, VECTOR))
    mesh = graph.store(mesh, _IS_CAP, graph.is_less(v, _ROUNDING), domain="FACE")
    is_cap = graph.attribute(_IS_CAP)
    # A closed spline's first ring has a U of both 0 and 1.
    first_corner = graph("CornersOfVertex", {"Weights": u}, out="Corner Index")
    own_u = graph("FieldAtIndex", {"Value": u, "Index": first_corner}, domain="CORNER")
    own_u = graph.on_domain(own_u, "POINT")
    strip = graph("InputMeshIsland", out="Island Index")
    rank = graph.total(1, strip, "INT", "Trailing")
    ring_size = graph.total(graph.is_less(own_u, _ROUNDING), strip, "INT")
    first = graph.add(graph.subtract(graph("InputIndex"), rank), graph.math("MODULO", rank, ring_size))
    rings = graph.divide(graph.total(1, strip, "INT"), ring_size)
    steps = graph.math("ROUND", graph.divide(1, graph.at_point(own_u, graph.add(first, ring_size))))
    begins_strip = graph.are_both(graph.is_less(rank, 0.5), graph.is_not(is_cap))
    strips_before = graph.subtract(graph.total(begins_strip, 0, "INT", "Leading"), 1)
    line = graph.math("FLOOR", graph.divide(strips_before, graph.inputs[PARTS]))
    # A spline that was added since Animate comes with the last one.
    line = graph.minimum(line, graph.subtract(graph.inputs[LINE_COUNT], 1))
    mesh = graph.store(mesh, _GRID, graph.combine(first, ring_size, rings), VECTOR)
    mesh = graph.store(mesh, _PLACE, graph.combine(line, steps, own_u), VECTOR)

    end_rings = graph.is_either(graph.is_less(own_u, _ROUNDING), graph.is_greater(own_u, _WHOLE))
    rims = graph.delete(mesh, graph.is_either(is_cap, graph.is_not(end_rings)), "POINT")
    nearest = graph("SampleNearest", {"Geometry": rims})
    for name in (_GRID, _PLACE):
        value = graph.look_up(rims, graph.attribute(name, VECTOR), nearest, VECTOR)
        inputs = {"Selection": graph.on_domain(is_cap, "POINT"), "Name": name, "Value": value}
        mesh = graph("StoreNamedAttribute", {0: mesh} | inputs, data_type=VECTOR)
    return mesh


def _find_span(graph: GeometryGraph, lines: NodeSocket) -> NodeSocket:
    """Return a vertex's _SPAN. The draw-on has deleted the lines that don't show, so each is looked up by number."""
    count = graph("AttributeDomainSize", {0: lines}, out="Spline Count", component="CURVE")

    def of_line(value: NodeSocket, index: NodeSocket, at_end: bool = False) -> NodeSocket:
        point = graph("PointsOfCurve", {"Sort Index": -1 if at_end else 0})
        return graph.look_up(lines, graph.on_domain(graph.at_point(value, point), "CURVE"), index, domain="CURVE")

    number = graph.attribute(BEVEL_LINE)
    numbers = graph("Points", {"Count": count, "Position": graph.combine(of_line(number, graph("InputIndex")))})
    line, _, _ = _read_vector(graph, _PLACE)
    index = graph("SampleNearest", {"Geometry": numbers, "Sample Position": graph.combine(line)})
    shows = graph.are_both(graph.math("COMPARE", of_line(number, index), line, 0.5), graph.is_greater(count, 0))
    u = graph.attribute(BEVEL_U)
    return graph.combine(of_line(u, index), of_line(u, index, at_end=True), shows)


def _cut(graph: GeometryGraph, mesh: NodeSocket, whole: NodeSocket) -> NodeSocket:
    """Delete the faces that lie outside the span, and slide the rings and caps just outside it to its ends."""
    u, v = graph.separate_xy(graph.attribute(UV_MAP, VECTOR))
    is_cap = graph.attribute(_IS_CAP)
    first, ring_size, rings = _read_vector(graph, _GRID)
    _, steps, label_u = _read_vector(graph, _PLACE)
    start, end, shows = _read_vector(graph, _SPAN)
    half_step = graph.divide(0.5, steps)
    is_inside = graph.are_both(
        graph.is_greater(graph.add(u, half_step), start), graph.is_less(graph.subtract(u, half_step), end)
    )
    mesh = graph.delete(mesh, graph.is_not(graph.are_both(shows, graph.is_either(is_inside, is_cap))), "FACE")

    # A closed spline is opened at its first ring until it is whole.
    is_partial = graph.is_either(graph.is_greater(start, _ROUNDING), graph.is_less(end, _WHOLE))
    is_closed = graph.is_less(rings, graph.add(steps, 0.5))
    is_seam = graph.are_both(graph.are_both(is_partial, is_closed), graph.is_less(label_u, _ROUNDING))
    mesh = graph("SplitEdges", {"Mesh": mesh, "Selection": is_seam})

    def clamp(value: NodeSocket) -> NodeSocket:
        return graph.minimum(graph.maximum(value, start), end)

    def on_ring(ring: NodeSocket) -> NodeSocket:
        index = graph.multiply_add(graph.math("MODULO", ring, rings), ring_size, first)
        return graph.look_up(whole, graph("InputPosition"), graph.math("ROUND", index), VECTOR)

    own_u = graph.either(is_cap, label_u, u)
    place = graph.multiply(clamp(own_u), steps)
    before = graph.math("FLOOR", place)
    step = graph.vector("SUBTRACT", on_ring(graph.add(before, 1)), on_ring(before))
    position = graph.vector("ADD", on_ring(before), graph.scale(step, graph.subtract(place, before)))
    is_outside = graph.is_not(graph.math("COMPARE", own_u, clamp(own_u), _ROUNDING))
    mesh = graph("SetPosition", {"Geometry": mesh, "Selection": is_outside, "Position": position})
    is_kept = graph.is_either(is_cap, graph.is_not(is_partial))
    return graph.store(mesh, UV_MAP, graph.combine(graph.either(is_kept, u, clamp(u)), v), "FLOAT2", "CORNER")
