"""The nodes that let a moving line keep its vertices in 3D, which shape keys and motion blur both need.

Whatever moves the strokes first notes their *rest pose*. A body then finds its corners and repeated points there.
"""

from typing import NamedTuple

from bpy.types import NodeSocket, NodeTree

from ..data.nodes import Graph
from ..schema import REST_POSITION, REST_RADIUS, TIME_STROKE
from .geometry_graph import GeometryGraph
from .vector_math import VECTOR

REST_POSE = "Rest Pose"
_DEFAULT_RADIUS = 0.01  # Blender's own, for strokes that have none


class Rest(NamedTuple):
    """Fields on points. For a stroke with no rest pose, they are what it is now."""

    position: NodeSocket
    radius: NodeSocket


def note_rest(graph: Graph, strokes: NodeSocket) -> NodeSocket:
    """Return the strokes with their present positions and radii as their rest pose."""
    inputs: dict[str | int, object] = {"Geometry": strokes, "Name": REST_POSITION, "Value": graph("InputPosition")}
    strokes = graph("StoreNamedAttribute", inputs, data_type=VECTOR)
    return graph.stored(strokes, REST_RADIUS, graph.attribute("radius", default=_DEFAULT_RADIUS))


def build_rest_pose() -> NodeTree:
    """Build a group that only notes the rest pose, to go before Blender's own deforming modifiers."""
    graph = Graph(REST_POSE, {})
    return graph.finish(note_rest(graph, graph.inputs["Geometry"]))


def read_rest(graph: GeometryGraph) -> Rest:
    radius = graph.attribute(REST_RADIUS)
    has_rest = graph.is_greater(graph.on_domain(radius, "CURVE"), 0)
    position = graph.either(has_rest, graph.attribute(REST_POSITION, VECTOR), graph("InputPosition"), "VECTOR")
    return Rest(position, graph.either(has_rest, radius, graph.attribute("radius")))


def has_attribute(graph: GeometryGraph, strokes: NodeSocket, name: str) -> NodeSocket:
    """Return a single value, on which geometry can be switched."""
    return graph.look_up(strokes, graph("InputNamedAttribute", {"Name": name}, out="Exists"), 0)


def prevent_streaks(graph: GeometryGraph, mesh: NodeSocket, strokes: NodeSocket) -> NodeSocket:
    """Return the mesh, with no motion blur of its vertices unless they are the same ones at every moment.

    A renderer pairs the vertices of two moments by number whenever the counts match, even if only by chance.
    """
    is_whole = graph.is_not(has_attribute(graph, strokes, TIME_STROKE))
    keeps_vertices = graph.are_both(has_attribute(graph, strokes, REST_RADIUS), is_whole)
    # EEVEE only counts. So between frames there is one more triangle, of no size, among faces that come in quads.
    speck = graph("MeshCircle", {"Vertices": 3}, fill_type="NGON")
    speck = graph.move(speck, graph.look_up(mesh, graph("InputPosition"), 0, VECTOR))
    is_between_frames = graph.is_greater(graph.math("FRACT", graph("InputSceneTime", out="Frame")), 0)
    uneven = graph.either(is_between_frames, graph.join(mesh, speck), mesh, "GEOMETRY")
    still = graph.store(uneven, "velocity", (0.0, 0.0, 0.0), VECTOR)  # Cycles takes this in place of other moments
    return graph.either(keeps_vertices, mesh, still, "GEOMETRY")
