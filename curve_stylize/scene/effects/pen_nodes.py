"""The node groups of the helper that a pen follows.

The helper's mesh holds the pen's path over the drawing as it was timed. The *anchor* is the point of the evaluated
drawing that the pen reached last. The pen is as far from its path as modifiers have moved the anchor from it.
"""

from itertools import product

from bpy.types import NodeSocket, NodeTree

from ..schema import PEN_PLACE, PEN_STROKE, TIME, TIME_END, TIME_STROKE
from .node_groups import PEN_LAYER, PEN_TIP, PROGRESS
from .node_math import MathGraph

DRAWING = "Drawing"
"""The input of Pen Tip for the object whose evaluated strokes it reads."""
LAYER = "Layer"
"""The input of Pen Layer for the number by which the strokes of its layer are known."""
PARENT_INPUTS = [f"{part} {axis}" for part, axis in product(("Location", "Rotation", "Scale"), "XYZ")]
"""The inputs of Pen Layer for the transform of the layer's parent, in the world."""
INVERSE_INPUTS = [f"Inverse {name}" for name in PARENT_INPUTS]
"""The same for the layer's parent inverse."""

# Attributes that Pen Tip leaves for Pen Layer.
_ANCHOR = "cs_anchor"
_ANCHOR_LAYER = "cs_anchor_layer"

_SAME_TIME = 1e-7  # of the schedule: the rounding of single floats
_END_BONUS = 5e-7  # of the schedule: among points of one time, a stroke's end is the tip
_OTHER_STROKE = 2.0  # more than any two times differ by, so that the stroke which the path is on comes first


def build_pen_tip() -> NodeTree:
    """Return a group that turns a path, whose x is time, into one vertex at the pen's present place."""
    graph = MathGraph(PEN_TIP, {PROGRESS: 0.0, "Rate": 1.0, DRAWING: None})
    timeline = graph("MeshToCurve", {"Mesh": graph.inputs["Geometry"]})
    time = graph.multiply(graph.inputs[PROGRESS], graph.inputs["Rate"])
    place = graph.attribute(PEN_PLACE, "FLOAT_VECTOR")
    vertex = graph.math("FLOOR", _sample_path(graph, timeline, graph("InputIndex"), time, "FLOAT"))
    departure, end_time, is_shown = graph.separate_xyz(
        _sample_point(graph, timeline, graph.attribute(PEN_STROKE, "FLOAT_VECTOR"), vertex, "FLOAT_VECTOR")
    )

    strokes = _read_strokes(graph)
    _, _, layer = graph.separate_xyz(graph.attribute(TIME_STROKE, "FLOAT_VECTOR"))
    index = _find_anchor(graph, strokes, graph.is_greater(layer, 0), time, departure, end_time)
    anchor = _sample_point(graph, strokes, graph("InputPosition"), index, "FLOAT_VECTOR")
    anchor_time = _sample_point(graph, strokes, graph.attribute(TIME), index)
    anchor_layer = graph.multiply(_sample_point(graph, strokes, layer, index), is_shown)

    on_path = _sample_path(graph, timeline, place, time)
    from_anchor = graph.vector_math("SUBTRACT", on_path, _sample_path(graph, timeline, place, anchor_time))
    followed = graph.vector_math("ADD", anchor, from_anchor)
    tip = graph.either(graph.is_greater(anchor_layer, 0), followed, on_path, "VECTOR")
    mesh = graph.stored_vector(graph("MeshLine", {"Count": 1, "Start Location": tip}), _ANCHOR, anchor)
    return graph.finish(graph.stored(mesh, _ANCHOR_LAYER, anchor_layer))


def _sample_path(
    graph: MathGraph, timeline: NodeSocket, value: NodeSocket, time: NodeSocket, kind: str = "FLOAT_VECTOR"
) -> NodeSocket:
    return graph("SampleCurve", {"Curves": timeline, "Value": value, "Length": time}, mode="LENGTH", data_type=kind)


def _sample_point(
    graph: MathGraph, curves: NodeSocket, value: NodeSocket, index: NodeSocket, kind: str = "FLOAT"
) -> NodeSocket:
    return graph("SampleIndex", {"Geometry": curves, "Value": value, "Index": index}, data_type=kind)


def _read_strokes(graph: MathGraph) -> NodeSocket:
    """Return the drawing's evaluated strokes as curves, with their layers' transforms but not their parents'."""
    drawing = graph("ObjectInfo", {"Object": graph.inputs[DRAWING]}, out="Geometry")
    parts = graph.node("SeparateComponents", {0: drawing}).outputs
    join = graph.node("JoinGeometry", {0: parts["Curve"]})
    graph.link(graph("GreasePencilToCurves", {0: parts["Grease Pencil"]}), join.inputs[0])
    return graph("RealizeInstances", {0: join.outputs[0]})


def _find_anchor(
    graph: MathGraph,
    strokes: NodeSocket,
    is_visited: NodeSocket,
    time: NodeSocket,
    departure: NodeSocket,
    end_time: NodeSocket,
) -> NodeSocket:
    """Return the index of the point nearest in time, on the stroke with that `end_time` if it shows.

    The pen leaves that stroke at `departure`. Of a mirror's or an array's copies, the first is taken.
    """
    is_on_path = graph.math("COMPARE", graph.attribute(TIME_END), end_time, _SAME_TIME)
    wanted = graph.either(is_on_path, graph.minimum(time, departure), time)
    cost = graph.math("ABSOLUTE", graph.subtract(graph.attribute(TIME), wanted))
    cost = graph.multiply_add(graph("CurveEndpointSelection"), -_END_BONUS, cost)
    cost = graph.multiply_add(graph.is_not(is_on_path), _OTHER_STROKE, cost)
    cost = graph.multiply_add(graph.is_not(is_visited), 2 * _OTHER_STROKE, cost)
    # A bounding box gives the least cost in one pass over the points.
    as_positions = graph("ShaderNodeCombineXYZ", {"X": cost})
    line = graph("SetPosition", {"Geometry": strokes, "Position": as_positions})
    bounds = graph.node("BoundBox", {0: line, "Use Radius": False}).outputs
    least, _ = graph.separate_xy(bounds["Min"])
    is_best = graph.is_not(graph.is_greater(graph.separate_xy(graph("InputPosition"))[0], least))
    index = graph("InputIndex")
    return graph("AttributeStatistic", {"Geometry": line, "Selection": is_best, "Attribute": index}, out="Min")


def build_pen_layer() -> NodeTree:
    """Return a group that carries the pen with a layer's parent, which nodes don't see, while it is on that layer."""
    graph = MathGraph(PEN_LAYER, {LAYER: 0, **dict.fromkeys([*PARENT_INPUTS, *INVERSE_INPUTS], 0.0)})
    own = graph("ObjectInfo", {"Object": graph("SelfObject")}, out="Transform")
    transforms = [_combine_transform(graph, names) for names in (INVERSE_INPUTS, PARENT_INPUTS)]
    anchor = carried = graph.attribute(_ANCHOR, "FLOAT_VECTOR")
    for transform in (*transforms, graph("FunctionNodeInvertMatrix", {0: own})):
        carried = graph("FunctionNodeTransformPoint", {"Vector": carried, "Transform": transform})
    is_on_layer = graph.is_equal(graph.attribute(_ANCHOR_LAYER), graph.inputs[LAYER])
    offset = graph.vector_math("SUBTRACT", carried, anchor)
    return graph.finish(graph("SetPosition", {0: graph.inputs["Geometry"], "Selection": is_on_layer, "Offset": offset}))


def _combine_transform(graph: MathGraph, names: list[str]) -> NodeSocket:
    """Return the matrix of the nine inputs with these names."""
    location, rotation, scale = (
        graph("ShaderNodeCombineXYZ", {axis: graph.inputs[names[start + axis]] for axis in range(3)})
        for start in (0, 3, 6)
    )
    return graph("FunctionNodeCombineTransform", {"Translation": location, "Rotation": rotation, "Scale": scale})
