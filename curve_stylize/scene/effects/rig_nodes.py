"""The node group that moves a rig's strokes with its empties.

It works on a *guide*: the rig's trajectories, at a few nodes in each interval. The guide is stored for the *rest* pose,
in which the strokes were drawn, and for a pose on each frame. The empties' live places correct it, by stored weights.
The strokes then ride on it.

All that is stored is in the vertices of one mesh, which are the rows of a table. Its sections are, in order:

    poses       for the rest pose and then each frame: a row for each key-point's mean, then one for each node
    probes      for each key-point, what its rest matrix makes of PROBE
    neighbours  for each node, the two between which its direction is measured
    entries     for each node and each key-point that moves it: the weights' three rows, then that key-point's number
"""

from dataclasses import dataclass
from typing import Any, cast

from bpy.types import NodeSocket, NodeTree

from ...strokes import TO_PEN
from ..compat import Blender
from ..schema import GUIDE_RADIUS, RIDE_NODES, RIDE_TURN, RIDE_WEIGHTS
from .matrix_nodes import pick_matrix
from .rest_nodes import note_rest
from .vector_math import VECTOR, VectorGraph

PLAY_RIG = "Play Rig"
"""The name of the modifier, and the start of its groups' names."""

# Its inputs, besides an object for each key-point.
READY = "Ready"
TABLE = "Table"
KEYPOINTS = "Key-Points"
NODES = "Nodes"
ENTRIES = "Entries"
POSES = "Poses"
FIRST_FRAME = "First Frame"
FRAME_STEP = "Frame Step"
REST_FRAME = "Rest Frame"
FLAT_NIB = "Flat Nib"

PROBE = (0.53, 0.31, 0.79)
"""A direction along no tidy axis, which any turn or stretch of an empty is therefore likely to change."""
ROWS_AN_ENTRY = 4

_SAME_SHAPE = 1e-3  # of an empty's size; a smaller change is rounding
_SAME_FRAME = 1e-3
_NIB_TURN = 0.35  # radians, about; where the line has turned so far, a flat nib's corners no longer fit it
_SLIGHT_TURN = 0.02  # radians by which a heading may turn beyond the strain, and still be trusted
_DISTRUST = 3  # a power, so that a turn of twice the strain counts for only an eighth
_LEG_NODES = 4  # half an interval, which reaches out of a corner
_THINNEST = 1e-12  # added to both radii of a ratio, so that one of nothing to nothing is 1


def keypoint_input(index: int) -> str:
    return f"Key-Point {index + 1}"


@dataclass(frozen=True)
class _Guide:
    """Points, and fields on them."""

    points: NodeSocket
    rest: NodeSocket
    now: NodeSocket
    rest_heading: NodeSocket
    heading: NodeSocket
    radii: NodeSocket
    """The radius at rest in x, the present one in y, and the strain in z"""


class _Table:
    """Reads the stored rows. A row's number may be a field."""

    def __init__(self, graph: VectorGraph) -> None:
        self.graph = graph
        inputs = graph.inputs
        self.mesh = graph("ObjectInfo", {"Object": inputs[TABLE]}, out="Geometry")
        self.pose_rows = graph.whole("ADD", inputs[KEYPOINTS], inputs[NODES])
        self.probes = graph.whole("MULTIPLY_ADD", self.pose_rows, inputs[POSES], self.pose_rows)
        self.neighbours = graph.whole("ADD", self.probes, inputs[KEYPOINTS])
        self.entries = graph.whole("ADD", self.neighbours, inputs[NODES])

    def read(self, section: NodeSocket | int, row: NodeSocket) -> NodeSocket:
        return self.graph.sample(self.mesh, self.graph("InputPosition"), self.graph.whole("ADD", section, row))

    def read_radius(self, section: NodeSocket | int, row: NodeSocket) -> NodeSocket:
        radius = self.graph.attribute(GUIDE_RADIUS)
        return self.graph.sample(self.mesh, radius, self.graph.whole("ADD", section, row), "FLOAT")


def build_play_rig(name: str, capacity: int) -> NodeTree:
    """Build the group for rigs of up to `capacity` key-points."""
    counts = dict.fromkeys((KEYPOINTS, NODES, ENTRIES, POSES, FIRST_FRAME, FRAME_STEP), 0)
    empties = dict.fromkeys(map(keypoint_input, range(capacity)))
    graph = VectorGraph(name, {READY: False, FLAT_NIB: False, TABLE: None, REST_FRAME: 0.0, **counts, **empties})
    for socket in cast(Blender, graph.tree.interface).items_tree:
        socket.hide_in_modifier = socket.socket_type != "NodeSocketGeometry"
    table = _Table(graph)
    moved = _ride(graph, _move_guide(graph, table, _gather_keypoints(graph, table, capacity)))
    return graph.finish(graph.either(graph.inputs[READY], moved, graph.inputs["Geometry"], "GEOMETRY"))


def _gather_keypoints(graph: VectorGraph, table: _Table, capacity: int) -> NodeSocket:
    """Return a point at each empty. Its radius is how much the empty has turned or stretched since the rest pose."""
    index = graph("InputIndex")
    matrix = pick_matrix(graph, index, [graph.inputs[keypoint_input(number)] for number in range(capacity)])
    place = graph("FunctionNodeTransformPoint", {"Transform": matrix})
    probe = graph("FunctionNodeTransformDirection", {"Direction": PROBE, "Transform": matrix})
    rest_probe = table.read(table.probes, index)
    change = graph.divide(graph.measure("DISTANCE", probe, rest_probe), graph.measure("LENGTH", rest_probe))
    return graph("Points", {"Count": graph.inputs[KEYPOINTS], "Position": place, "Radius": change})


def _choose_poses(graph: VectorGraph, table: _Table, keypoints: NodeSocket) -> tuple[list[NodeSocket], NodeSocket]:
    """Return the first rows of the poses before and after this moment, and how far it is from one to the other.

    On its own frame the rest pose is used, so that the artist sees a change that has not been keyed yet.
    """
    inputs = graph.inputs
    frame = graph("InputSceneTime", out="Frame")
    change = graph("AttributeStatistic", {"Geometry": keypoints, "Attribute": graph("InputRadius")}, out="Max")
    is_rest_frame = graph.math("COMPARE", frame, inputs[REST_FRAME], _SAME_FRAME)
    is_at_rest = graph.are_both(is_rest_frame, graph.is_less(change, _SAME_SHAPE))
    steps = graph.divide(graph.subtract(frame, inputs[FIRST_FRAME]), inputs[FRAME_STEP])
    pose = graph.minimum(graph.add(graph.maximum(steps, 0), 1), inputs[POSES])
    pose = graph.either(is_at_rest, 0.0, pose)
    starts = [graph.whole("MULTIPLY", graph.math(rounding, pose), table.pose_rows) for rounding in ("FLOOR", "CEIL")]
    return starts, graph.math("FRACT", pose)


def _move_guide(graph: VectorGraph, table: _Table, keypoints: NodeSocket) -> _Guide:
    inputs = graph.inputs
    index = graph("InputIndex")
    position = graph("InputPosition")
    starts, between = _choose_poses(graph, table, keypoints)

    def read_posed(row: NodeSocket) -> NodeSocket:
        before, after = (table.read(start, row) for start in starts)
        return graph.mix_vectors(before, after, between)

    keypoint_moves = graph("SetPosition", {"Geometry": keypoints, "Offset": graph.scale(read_posed(index), -1.0)})
    row = graph.whole("ADD", inputs[KEYPOINTS], index)
    now = graph.vector("ADD", read_posed(row), _weigh_moves(graph, table, keypoint_moves))
    points = graph("Points", {"Count": inputs[NODES], "Position": now})

    behind, ahead = graph.separate_xy(table.read(table.neighbours, index))

    def find_heading(place: NodeSocket) -> NodeSocket:
        chord = graph.vector("SUBTRACT", graph.at_point(place, ahead, VECTOR), graph.at_point(place, behind, VECTOR))
        return graph.vector("NORMALIZE", chord)

    rest = table.read(0, row)
    radius_before, radius_after = (table.read_radius(start, row) for start in starts)
    radius = graph.mix(radius_before, radius_after, between)
    radii = graph(
        "ShaderNodeCombineXYZ", {"X": table.read_radius(0, row), "Y": radius, "Z": _measure_strain(graph, table, rest)}
    )
    return _Guide(points, rest, position, find_heading(rest), find_heading(position), radii)


def _measure_strain(graph: VectorGraph, table: _Table, rest: NodeSocket) -> NodeSocket:
    """Return a field on the nodes: how much the legs to either side have changed, as a share of their lengths.

    For a line that has only turned, that is about the angle. Unlike a heading, it is steady where a line turns back.
    """
    move = graph.vector("SUBTRACT", graph("InputPosition"), rest)
    changes, lengths = [], []
    for side in range(2):
        end = graph("InputIndex")
        for _ in range(_LEG_NODES):
            end = graph.separate_xy(table.read(table.neighbours, end))[side]
        changes.append(graph.measure("DISTANCE", move, graph.at_point(move, end, VECTOR)))
        lengths.append(graph.measure("DISTANCE", rest, graph.at_point(rest, end, VECTOR)))
    return graph.divide(graph.add(*changes), graph.add(*lengths))


def _weigh_moves(graph: VectorGraph, table: _Table, keypoint_moves: NodeSocket) -> NodeSocket:
    """Return a field on the nodes: the sum of the key-points' moves, each times its weights."""
    index = graph("InputIndex")
    position = graph("InputPosition")
    entries = graph.inputs[ENTRIES]
    *rows, keypoint = (
        table.read(table.entries, graph.whole("MULTIPLY_ADD", index, ROWS_AN_ENTRY, row))
        for row in range(ROWS_AN_ENTRY)
    )
    move = graph.sample(keypoint_moves, position, graph.separate_xy(keypoint)[0])
    term = graph("ShaderNodeCombineXYZ", dict(enumerate(graph.measure("DOT_PRODUCT", row, move) for row in rows)))
    terms = graph("Points", {"Count": graph.whole("MULTIPLY", graph.inputs[NODES], entries), "Position": term})
    node = graph.whole("DIVIDE_FLOOR", index, entries)
    total = graph("AccumulateField", {"Value": position, "Group ID": node}, out="Total", data_type=VECTOR)
    return graph.sample(terms, total, graph.whole("MULTIPLY", index, entries))


def _ride(graph: VectorGraph, guide: _Guide) -> NodeSocket:
    """Move each point with its place on the guide, and turn its offset from there as the guide has turned."""
    nodes, weights = (
        graph.node("FunctionNodeSeparateColor", {"Color": graph.attribute(name, "FLOAT_COLOR")}).outputs
        for name in (RIDE_NODES, RIDE_WEIGHTS)
    )

    def read(field: NodeSocket) -> NodeSocket:
        total: Any = (0.0, 0.0, 0.0)
        for node, weight in zip(nodes, weights, strict=True):
            total = graph.vector("MULTIPLY_ADD", graph.sample(guide.points, field, node), weight, total)
        return cast(NodeSocket, total)

    rest, now, radii = read(guide.rest), read(guide.now), read(guide.radii)
    rest_heading, heading = (graph.vector("NORMALIZE", read(field)) for field in (guide.rest_heading, guide.heading))
    cosine = graph.measure("DOT_PRODUCT", rest_heading, heading)
    axis = graph.vector("CROSS_PRODUCT", rest_heading, heading)
    angle = graph.math("ARCTAN2", graph.measure("LENGTH", axis), cosine)
    offset = graph.vector("SUBTRACT", graph("InputPosition"), rest)
    turn = graph.multiply(angle, graph.attribute(RIDE_TURN))
    offset = graph("ShaderNodeVectorRotate", {"Vector": offset, "Axis": axis, "Angle": turn})

    rest_radius, guide_radius, strain = graph.separate_xyz(radii)
    growth = graph.divide(graph.add(guide_radius, _THINNEST), graph.add(rest_radius, _THINNEST))
    drawn_radius = graph.attribute("radius")
    radius = graph.multiply(drawn_radius, growth)
    # A flat nib's ink darts into corners that were cut for the rest pose. It gives way to the guide's oval nib.
    to_pen = graph.attribute(TO_PEN, VECTOR)
    is_swept = graph.are_both(graph.inputs[FLAT_NIB], graph.is_greater(rest_radius, 0))
    # Where the line turns back, the least move swings its heading and the oval's width, which would leave a knob.
    # So the ink is no wider than the oval there, and it changes only as far as the strain bears the turn out.
    is_swung = graph.are_both(is_swept, graph.is_greater(angle, _SLIGHT_TURN))
    borne_out = graph.divide(graph.add(strain, _SLIGHT_TURN), angle, clamp=True)
    trust = graph.either(is_swung, graph.math("POWER", borne_out, _DISTRUST), 1.0)
    radius = graph.either(is_swept, graph.minimum(radius, graph.maximum(drawn_radius, guide_radius)), radius)
    radius = graph.mix(drawn_radius, radius, trust)
    rounding = graph.multiply(graph.divide(graph.multiply(angle, trust), _NIB_TURN, clamp=True), is_swept)
    place = graph.vector("ADD", graph.vector("ADD", now, offset), graph.scale(to_pen, rounding))
    radius = graph.mix(radius, guide_radius, rounding)

    # Strokes that the artist has added have no weights.
    is_riding = graph.is_greater(graph.measure("LENGTH", graph.attribute(RIDE_WEIGHTS, VECTOR)), 0)
    strokes = note_rest(graph, graph.inputs["Geometry"])
    strokes = graph("SetCurveRadius", {"Curve": strokes, "Selection": is_riding, "Radius": radius})
    strokes = graph("SetPosition", {"Geometry": strokes, "Selection": is_riding, "Position": place})
    to_pen = graph.scale(to_pen, graph.subtract(1, rounding))
    rounded = graph("StoreNamedAttribute", {"Geometry": strokes, "Name": TO_PEN, "Value": to_pen}, data_type=VECTOR)
    return graph.either(graph.inputs[FLAT_NIB], rounded, strokes, "GEOMETRY")
