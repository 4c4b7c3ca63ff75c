"""The nodes that make faces of a drawing's fills.

Fill Curve works in the XY plane, and keeps no attributes. So each fill is laid flat in a cell of its own on a grid, and
each new vertex then takes its place and its paint from the nearest point of an outline there. It is laid in its rest
pose, if it has one, so that it keeps its faces as it moves.
"""

from bpy.types import NodeSocket

from ..schema import BODY_OPACITY, BODY_TINT, REST_RADIUS, UV_MAP
from .body_line_nodes import LIFT, PLANE, ROW
from .geometry_graph import COLOUR, GeometryGraph
from .rest_nodes import has_attribute, read_rest
from .vector_math import VECTOR

# Attributes that exist only while the nodes run.
_GROUP = "cs_ring_group"
_PLACE = "cs_place"
_REACH = "cs_reach"
_NEAREST = "cs_ring_point"

_CELLS_A_ROW = 64  # near the square root of a large drawing's fills, so that coordinates stay small and precise
_CELL_SIDE = 16.0  # in a fill's mean distances from its middle, which few of its points exceed eightfold
# In the same unit. Multiples of this are exact in the first 8,000 cells. So a fill keeps its triangles when a draw-on
# moves it to another cell, and a bake stores them once.
_GRAIN = 2.0**-13
_TIE_BREAK = 1e-10  # for each point of a fill, so that a million of them add up to less than a grain
_SKEW = (0.0, 1.0, 1e-3)  # up, for a drawing in the XY plane, and not parallel to the normal of an upright one


def fill_outlines(graph: GeometryGraph, outlines: NodeSocket, group: NodeSocket) -> NodeSocket:
    """Return a mesh of the fills. Outlines of one `group` make one fill, in which an inner one is a hole."""
    plane = graph.attribute(PLANE, VECTOR)
    right = graph.vector("NORMALIZE", graph.vector("CROSS_PRODUCT", _SKEW, plane))
    up = graph.vector("CROSS_PRODUCT", plane, right)

    def flatten(vector: NodeSocket) -> NodeSocket:
        return graph.combine(*(graph.measure("DOT_PRODUCT", vector, axis) for axis in (right, up)))

    # A group is numbered by its first outline, and has that one's plane and paint.
    is_first = graph.is_less(graph.total(1, group, "INT", "Trailing"), 0.5)
    own_number = graph("CurveOfPoint", out="Curve Index")
    outlines = graph.store(outlines, _GROUP, graph.total(graph.multiply(own_number, is_first), group))
    number = graph.attribute(_GROUP)

    def of_first(value: NodeSocket, kind: str) -> NodeSocket:
        return graph("FieldAtIndex", {"Value": value, "Index": number}, domain="CURVE", data_type=kind)

    outlines = graph.store(outlines, PLANE, of_first(plane, VECTOR), VECTOR)
    position = graph("InputPosition")
    rest = read_rest(graph).position
    share = graph.divide(1, graph.total(1, number))
    offset = graph.vector("SUBTRACT", rest, graph.scale(graph.total(rest, number, VECTOR), share))
    outlines = graph.store(
        outlines, _REACH, graph.multiply(graph.total(graph.measure("LENGTH", offset), number), share)
    )
    outlines = graph.store(outlines, _PLACE, position, VECTOR)
    reach = graph.attribute(_REACH)
    cell = graph.combine(
        graph.math("MODULO", number, _CELLS_A_ROW), graph.math("FLOOR", graph.divide(number, _CELLS_A_ROW))
    )
    in_cell = graph.vector("SNAP", graph.scale(flatten(offset), graph.divide(1, reach)), (_GRAIN,) * 3)
    laid = graph.vector("ADD", in_cell, graph.scale(cell, _CELL_SIDE))
    outlines = graph("SetSplineCyclic", {0: graph.move(outlines, laid), "Cyclic": True})
    triangles, polygons = (
        graph.node("FillCurve", {"Curve": outlines, "Group ID": graph.math("ROUND", number)}) for _ in range(2)
    )
    # The rest pose's triangles would stick out of an outline that has bent. Blender divides a polygon as it is now.
    graph.set_mode(polygons, "Mode", "N-gons")
    is_moving = has_attribute(graph, outlines, REST_RADIUS)
    mesh = graph.either(is_moving, polygons.outputs[0], triangles.outputs[0], "GEOMETRY")

    # Of several points in one place, the first is to be the nearest, whatever other fills there are.
    height = graph.multiply(graph.total(1, number, out="Trailing"), _TIE_BREAK)
    ranked = graph("SetPosition", {"Geometry": outlines, "Offset": graph.combine(z=height)})
    nearest = graph("SampleNearest", {"Geometry": graph("CurveToMesh", {"Curve": ranked})})
    mesh = graph.store(mesh, _NEAREST, nearest, "INT")

    def read(value: NodeSocket, kind: str = "FLOAT") -> NodeSocket:
        return graph.look_up(outlines, value, graph.attribute(_NEAREST, "INT"), kind)

    for name, value, kind in (
        (PLANE, plane, VECTOR),
        (ROW, of_first(graph.attribute(ROW), "FLOAT"), "FLOAT"),
        (LIFT, of_first(graph.attribute(LIFT), "FLOAT"), "FLOAT"),
        (BODY_OPACITY, of_first(graph.attribute("fill_opacity"), "FLOAT"), "FLOAT"),
        (BODY_TINT, of_first(graph.attribute("fill_color", COLOUR), COLOUR), COLOUR),
    ):
        mesh = graph.store(mesh, name, read(value, kind), kind)
    # Where an outline crosses itself, the new vertex lies beside its nearest point.
    x, y = graph.separate_xy(graph.scale(graph.vector("SUBTRACT", position, read(position, VECTOR)), read(reach)))
    beside = graph.vector("ADD", graph.scale(right, x), graph.scale(up, y))
    mesh = graph.move(mesh, graph.vector("ADD", read(graph.attribute(_PLACE, VECTOR), VECTOR), beside))
    return graph.store(mesh, UV_MAP, flatten(position), "FLOAT2", "CORNER")
