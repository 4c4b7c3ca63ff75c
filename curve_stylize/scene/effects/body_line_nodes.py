"""The nodes that sweep a drawing's lines into tubes or ribbons.

A line is cut at each sharp corner, and every piece gets round ends. Two such ends make a round join, as in the ink,
so no ring has to turn through a corner, where it would pinch or flip. Corners are found in the rest pose, if there is
one, so that a line keeps its vertices as it moves.

A *steep* segment, along which the width changes fast, is a piece by itself: a cone that touches a ball at each end.
"""

import math

from bpy.types import NodeSocket

from ..schema import BODY_OPACITY, BODY_TINT, UV_MAP
from .geometry_graph import COLOUR, GeometryGraph
from .rest_nodes import read_rest
from .vector_math import VECTOR

# Inputs of the group.
RIBBON = "Ribbon"
SIDES = "Sides"
SIZE = "Drawing Size"

# Attributes that exist only while the nodes run.
ROW = "cs_row"
PLANE = "cs_plane"
LIFT = "cs_lift"
"""How far a point is raised from the drawing's plane, in strokes. Flat faces that overlap would flicker."""
SWELL = "cs_rise"
"""The share of its radius by which a tube is widened. Cycles darkens surfaces that coincide, as in a retrace."""
CENTRE = "cs_point"
"""The point of the line that a vertex was made for."""
_LEANS = "cs_leans"
_ALONG = "cs_length"
_AROUND = "cs_round"
_RADIUS = "cs_radius"
_ARRIVING = "cs_path_in"
_LEAVING = "cs_path_out"
_ROLE = "cs_role"
_PIECE = "cs_piece"

_SHARP = math.cos(math.radians(30))  # a ring at a gentler bend narrows the line by under 4%
_REPEATED = 0.02  # radii: a point this near to the one before has no direction that could be trusted
_PARTED = 0.5  # radii: points this far apart are two, even if they were one at rest, as after an Outline modifier
_STEEP = 0.3  # radius gained for each unit of length, below which rings on the points narrow the line by under 5%
_RIPPLE = 0.05  # of the radius: a smaller step is noise in the pressure, however steep
_SIDES_A_CAP_RING = 3  # an end then has a little finer steps than the profile
_FEWEST_SIDES = 3
_GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples never repeat, so the pieces that overlap at corners lie apart
_FOLDED = 0.5  # the cosine between a ribbon's face and its plane, under which the face is on the inside of a tight bend
_LINE_LIFT = 0.3  # strokes, above its own fill. A line rises as much again along itself, since it may cross itself
_MOST_SWELL = 0.006  # either way: too little to see, and far more than the rounding of a ray's start
_QUARTER_TURN = math.pi / 2
_SKEW = (0.31, 0.53, 0.79)  # a direction that no plane is likely to face exactly


def sweep_lines(graph: GeometryGraph, lines: NodeSocket) -> NodeSocket:
    """Return a mesh with UVs. U is the distance along the line, and V runs from 0 to 1 round or across it."""
    pieces = _round_ends(graph, _mark_corners(graph, _note_leans(graph, _open_and_clean(graph, lines))))
    flat = graph.node("SetCurveNormal", {"Curve": pieces})
    graph.set_mode(flat, "Mode", "Free")
    across = graph.vector("CROSS_PRODUCT", graph("InputTangent"), graph.attribute(PLANE, VECTOR))
    graph.link(graph.vector("NORMALIZE", across), flat.inputs["Normal"])
    is_ribbon = graph.inputs[RIBBON]
    sides = graph.maximum(graph.inputs[SIDES], _FEWEST_SIDES)
    circle = graph("CurvePrimitiveCircle", {"Resolution": sides})
    bar = graph("CurvePrimitiveLine", {"Start": (-1, 0, 0), "End": (1, 0, 0)})
    profile = graph.either(is_ribbon, bar, circle, "GEOMETRY")
    profile = graph.store(profile, _AROUND, graph("SplineParameter", out="Factor"))
    path = graph.either(is_ribbon, flat.outputs[0], pieces, "GEOMETRY")
    mesh = graph("CurveToMesh", {"Curve": path, "Profile Curve": profile, "Scale": graph.attribute(_RADIUS)})
    # Such a face is turned over, and would darken the smooth shading around it.
    is_folded = graph.is_less(
        graph.measure("DOT_PRODUCT", graph("InputNormal"), graph.attribute(PLANE, VECTOR)), _FOLDED
    )
    is_smooth = graph.is_not(graph.are_both(is_ribbon, is_folded))
    mesh = graph("SetShadeSmooth", {0: mesh, "Shade Smooth": is_smooth}, domain="FACE")

    # The faces that close a tube run from the last side back to 0, where their V is to be 1.
    around = graph.attribute(_AROUND)
    is_past_first = graph.is_greater(graph.on_domain(around, "FACE"), graph.divide(0.75, sides))
    is_wrapped = graph.are_both(graph.are_both(is_past_first, graph.is_less(around, 1e-6)), graph.is_not(is_ribbon))
    uv = graph.combine(graph.attribute(_ALONG), graph.add(around, is_wrapped))
    return graph.store(mesh, UV_MAP, uv, "FLOAT2", "CORNER")


def _neighbour(graph: GeometryGraph, position: NodeSocket, offset: int) -> tuple[NodeSocket, NodeSocket]:
    """Return whether a point has a neighbour at that offset on its line, and the vector to it."""
    exists, index = graph.node("OffsetPointInCurve", {"Offset": offset}).outputs
    return exists, graph.vector("SUBTRACT", graph.at_point(position, index, VECTOR), position)


def _find_directions(graph: GeometryGraph, position: NodeSocket) -> tuple[NodeSocket, NodeSocket]:
    """Return the unit vectors along which a line arrives at each point, and leaves it."""
    back, ahead = (_neighbour(graph, position, offset)[1] for offset in (-1, 1))
    return graph.vector("NORMALIZE", graph.scale(back, -1.0)), graph.vector("NORMALIZE", ahead)


def _open_and_clean(graph: GeometryGraph, lines: NodeSocket) -> NodeSocket:
    """Return open lines without repeated points. A closed one ends where it began."""
    lines = graph("TrimCurve", {"Curve": lines, "Selection": graph("InputSplineCyclic")})
    # A draw-on notes in this shift how much it has cut from the start, so a texture doesn't slide.
    cut = graph.divide(graph.attribute("u_translation"), graph.attribute("u_scale", default=1.0))
    lines = graph.store(lines, _ALONG, graph.add(graph("SplineParameter", out="Length"), cut))
    rest = read_rest(graph)
    has_previous, back = _neighbour(graph, rest.position, -1)
    step = graph.multiply(graph.measure("LENGTH", back), has_previous)
    step_now = graph.measure("LENGTH", _neighbour(graph, graph("InputPosition"), -1)[1])
    is_apart = graph.is_either(
        graph.is_greater(step, graph.multiply(rest.radius, _REPEATED)),
        graph.is_greater(step_now, graph.multiply(graph.maximum(rest.radius, graph.attribute("radius")), _PARTED)),
    )
    # A line may be that dense all along, so one point stays in each such stretch of it.
    along = graph.add(graph.total(step, graph("CurveOfPoint", out="Curve Index"), out="Leading"), cut)
    stretch = graph.math("FLOOR", graph.divide(along, rest.radius))
    is_new = graph.is_greater(stretch, graph.at_point(stretch, graph.subtract(graph("InputIndex"), 1)))
    is_kept = graph.is_either(is_apart, graph.are_both(is_new, graph.is_greater(step, 0)))
    return graph.delete(lines, graph.are_both(has_previous, graph.is_not(is_kept)), "POINT")


def _note_leans(graph: GeometryGraph, lines: NodeSocket) -> NodeSocket:
    """Return the lines with the *lean* of the segment that leaves each point: at rest in x, and as it is now in y.

    That is the angle ahead of the point at which the segment's cone touches its ball. It is 0 unless that is steep.
    """
    has_next, following = graph.node("OffsetPointInCurve", {"Offset": 1}).outputs

    def measure(position: NodeSocket, radius: NodeSocket) -> tuple[NodeSocket, NodeSocket]:
        """Return how much the radius falls along the segment, and its lean."""
        fall = graph.subtract(radius, graph.at_point(radius, following))
        length = graph.measure("DISTANCE", position, graph.at_point(position, following, VECTOR))
        return fall, graph.math("ARCSINE", graph.divide(fall, length))  # Blender holds the sine between -1 and 1

    rest = read_rest(graph)
    fall, rest_lean = measure(*rest)
    _, lean = measure(graph("InputPosition"), graph.attribute("radius"))
    is_steep = graph.are_both(
        graph.is_greater(graph.math("ABSOLUTE", rest_lean), math.asin(_STEEP)),
        graph.is_greater(graph.math("ABSOLUTE", fall), graph.multiply(rest.radius, _RIPPLE)),
    )
    leans = graph.scale(graph.combine(rest_lean, lean), graph.are_both(has_next, is_steep))
    return graph.store(lines, _LEANS, leans, VECTOR)


def _count_rings(graph: GeometryGraph, arc: NodeSocket) -> NodeSocket:
    """Return how many rings a round end takes to go through an angle."""
    sides = graph.maximum(graph.inputs[SIDES], _FEWEST_SIDES)
    in_quarter = graph.math("CEIL", graph.divide(sides, _SIDES_A_CAP_RING))
    return graph.maximum(graph.math("ROUND", graph.multiply(in_quarter, graph.divide(arc, _QUARTER_TURN))), 1)


def _mark_corners(graph: GeometryGraph, lines: NodeSocket) -> NodeSocket:
    """Return a point cloud. A point's role counts the rings of an end that closes there (x), and one that opens (y)."""
    has_previous, has_next = (graph("OffsetPointInCurve", {"Offset": offset}) for offset in (-1, 1))
    arriving, leaving = _find_directions(graph, graph("InputPosition"))
    straightness = graph.measure("DOT_PRODUCT", *_find_directions(graph, read_rest(graph).position))
    index = graph("InputIndex")
    leans = graph.attribute(_LEANS, VECTOR)
    rest_lean_in, lean_in = graph.separate_xy(graph.at_point(leans, graph.whole("SUBTRACT", index, 1), VECTOR))
    rest_lean_out, lean_out = graph.separate_xy(leans)
    is_beside_steep = graph.is_greater(graph.measure("LENGTH", graph.combine(rest_lean_in, rest_lean_out)), 0)
    is_cut = graph.is_either(graph.is_less(straightness, _SHARP), is_beside_steep)
    is_corner = graph.are_both(graph.are_both(has_previous, has_next), is_cut)
    of_dot = graph.vector("NORMALIZE", graph.vector("CROSS_PRODUCT", graph.attribute(PLANE, VECTOR), _SKEW))
    ends = graph.is_either(is_corner, graph.is_not(has_next))
    starts = graph.is_either(is_corner, graph.is_not(has_previous))
    closing = graph.multiply(ends, _count_rings(graph, graph.subtract(_QUARTER_TURN, rest_lean_in)))
    opening = graph.multiply(starts, _count_rings(graph, graph.add(_QUARTER_TURN, rest_lean_out)))
    columns = {
        _ARRIVING: (graph.either(has_previous, arriving, of_dot, "VECTOR"), VECTOR),
        _LEAVING: (graph.either(has_next, leaving, of_dot, "VECTOR"), VECTOR),
        _ROLE: (graph.combine(closing, opening, is_corner), VECTOR),
        _LEANS: (graph.combine(lean_in, lean_out), VECTOR),
        _RADIUS: (graph.attribute("radius"), "FLOAT"),
        PLANE: (graph.attribute(PLANE, VECTOR), VECTOR),
        BODY_TINT: (graph.attribute(BODY_TINT, COLOUR), COLOUR),
        **{name: (graph.attribute(name), "FLOAT") for name in (ROW, LIFT, _ALONG, BODY_OPACITY)},
    }
    # New points, so that the drawing's many other attributes aren't copied to every vertex.
    count = graph("AttributeDomainSize", {0: lines}, out="Point Count", component="CURVE")
    points = graph("Points", {"Count": count, "Position": graph.look_up(lines, graph("InputPosition"), index, VECTOR)})
    for name, (value, kind) in columns.items():
        points = graph.store(points, name, graph.look_up(lines, value, index, kind), kind)
    return points


def _round_ends(graph: GeometryGraph, points: NodeSocket) -> NodeSocket:
    """Return curves whose radii close over an arc at each end. That is a quarter circle, unless the piece is steep."""
    closing, opening, is_corner = graph.separate_xyz(graph.attribute(_ROLE, VECTOR))
    amount = graph.add(graph.add(closing, opening), graph.add(is_corner, 1))
    points, copy = graph.node("DuplicateElements", {0: points, "Amount": amount}, domain="POINT").outputs

    # A corner's copies first close one piece, and then open the next. Angles are negative behind the point.
    is_second = graph.are_both(is_corner, graph.is_greater(copy, closing))
    is_opening = graph.either(is_corner, is_second, graph.is_greater(opening, 0))
    place = graph.subtract(copy, graph.multiply(is_second, graph.add(closing, 1)))
    lean_in, lean_out = graph.separate_xy(graph.attribute(_LEANS, VECTOR))
    angle = graph.either(
        is_opening,
        graph.mix(-_QUARTER_TURN, lean_out, graph.divide(place, opening)),
        graph.mix(lean_in, _QUARTER_TURN, graph.divide(place, closing)),
    )
    radius = graph.attribute(_RADIUS)
    reach = graph.multiply(radius, graph.math("SINE", angle))
    direction = graph.either(
        is_opening, graph.attribute(_LEAVING, VECTOR), graph.attribute(_ARRIVING, VECTOR), "VECTOR"
    )
    is_first = graph.are_both(is_opening, graph.is_less(place, 0.5))
    points = _part_overlaps(graph, graph.store(points, _PIECE, graph.total(is_first, 0, "INT", "Leading"), "INT"))
    points = graph("SetPosition", {"Geometry": points, "Offset": graph.scale(direction, reach)})
    points = graph.store(points, _ALONG, graph.add(graph.attribute(_ALONG), reach))
    points = graph.store(points, _RADIUS, graph.multiply(radius, graph.maximum(graph.math("COSINE", angle), 0)))
    points = graph.remove_attributes(points, _ROLE, _LEANS, _ARRIVING, _LEAVING)  # or each vertex would get them
    return graph("PointsToCurves", {"Points": points, "Curve Group ID": graph.attribute(_PIECE, "INT")})


def _part_overlaps(graph: GeometryGraph, points: NodeSocket) -> NodeSocket:
    """Return the points with a ribbon's lift or a tube's swell. Both differ from piece to piece, and along each."""
    along = graph.math("ABSOLUTE", graph.attribute(_ALONG))
    of_piece = graph.math("FRACT", graph.multiply(graph.attribute(_PIECE), _GOLDEN))
    level = graph.add(of_piece, graph.divide(along, graph.add(along, graph.inputs[SIZE])))  # from 0 to 2
    lift = graph.multiply(graph.multiply_add(level, _LINE_LIFT, _LINE_LIFT), graph.inputs[RIBBON])
    swell = graph.multiply(graph.multiply_add(level, _MOST_SWELL, -_MOST_SWELL), graph.is_not(graph.inputs[RIBBON]))
    points = graph.store(points, LIFT, graph.add(graph.attribute(LIFT), lift))
    return graph.store(graph.store(points, SWELL, swell), CENTRE, graph("InputPosition"), VECTOR)
