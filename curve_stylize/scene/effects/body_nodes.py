"""The 3D node group. It reads a drawing after its modifiers, and makes a mesh of its lines and fills.

The object's own mesh is a table with two faces for each material slot of the drawing: one for its lines, and one for
its fills. The new faces take their materials from those, so the artist assigns materials as on any mesh.
"""

from bpy.types import NodeSocket, NodeTree

from ...drawing.dots import DOTS_APART
from ...strokes import EDGING
from ..compat import HAS_FILL_IDS, resample_as_evaluated
from ..data.materials import SOFTEST_POWER
from ..schema import BODY_OPACITY, BODY_TINT, PAINT_DOTTED, PAINT_KEY, PAINT_SHOWS, UNLIFTED
from .body_fill_nodes import fill_outlines
from .body_line_nodes import CENTRE, LIFT, PLANE, RIBBON, ROW, SIDES, SIZE, SWELL, sweep_lines
from .geometry_graph import COLOUR, GeometryGraph
from .rest_nodes import prevent_streaks
from .vector_math import VECTOR

BODY_NODES = "3D"
DRAWING = "Drawing"
WIDTH = "Width"
FILLS = "Fills"
SPACING = "Stroke Spacing"
FACING_AXES = ("Facing X", "Facing Y", "Facing Z")

_LAYER = "cs_layer"
_LAYER_OPACITY = "cs_layer_opacity"
_DEFAULT_RADIUS = 0.01  # Blender's own, for strokes that have none
_UNSEEN = 0.004  # an opacity under one step of an 8-bit picture
_OUT_OF_PLANE = (
    0.02  # the mean share of a stroke's direction that is along the facing, above which it has its own plane
)
_NO_AREA = 1e-4  # of a stroke's squared length: one that encloses less is straight, and so lies in many planes
_LEAST_POWER = 0.01  # that of a hard stroke, as in Blender
_LEAN = (0.006, 0.011, 0.016)  # added to the facing, so that a stroke straight along that still has a plane


def build_body() -> NodeTree:
    numbers = {WIDTH: 1.0, SIDES: 12, FILLS: True, SPACING: 1e-4, SIZE: 1.0}
    graph = GeometryGraph(BODY_NODES, {DRAWING: None, RIBBON: False, **numbers, **dict.fromkeys(FACING_AXES, 0.0)})
    table = graph.inputs["Geometry"]
    strokes = _read_strokes(graph)
    mesh = graph.join(sweep_lines(graph, _select_lines(graph, strokes)), _make_fills(graph, strokes))
    mesh = graph.store(mesh, UNLIFTED, graph("InputPosition"), VECTOR)
    lift = graph.scale(graph.attribute(PLANE, VECTOR), graph.multiply(graph.attribute(LIFT), graph.inputs[SPACING]))
    outward = graph.vector("SUBTRACT", graph("InputPosition"), graph.attribute(CENTRE, VECTOR))
    offset = graph.vector("MULTIPLY_ADD", outward, graph.attribute(SWELL), lift)
    mesh = graph("SetPosition", {"Geometry": mesh, "Offset": offset})

    # Joining gives the mesh the table's materials, and renumbers them if the artist has used one twice.
    mesh = graph.join(table, mesh)
    row = graph.math("ROUND", graph.attribute(ROW))
    slot = graph.look_up(mesh, graph("InputMaterialIndex"), row, "INT", "FACE")
    mesh = graph("SetMaterialIndex", {"Geometry": mesh, "Material Index": slot})
    return graph.finish(prevent_streaks(graph, drop_table(graph, mesh), strokes))


def drop_table(graph: GeometryGraph, mesh: NodeSocket) -> NodeSocket:
    """Return the mesh without the table's faces, and without the attributes that only the nodes need."""
    mesh = graph.delete(mesh, graph.is_greater(graph.attribute(PAINT_KEY), 0), "FACE")
    return graph.remove_attributes(mesh, "cs_p*", "cs_l*", "cs_r*")


def _read_strokes(graph: GeometryGraph) -> NodeSocket:
    """Return the strokes of all layers as polylines, each with its table row, its plane and its place in the stack."""
    drawing = graph("ObjectInfo", {"Object": graph.inputs[DRAWING]}, out="Geometry")
    last_row = graph.subtract(graph("AttributeDomainSize", {0: graph.inputs["Geometry"]}, out="Face Count"), 2)
    row = graph.minimum(graph.multiply(graph.attribute("material_index"), 2), last_row)
    drawing = graph.store(drawing, ROW, row, domain="CURVE")
    # Realizing would give zero to the layers that lack one of these.
    for name, default, domain in (
        ("radius", _DEFAULT_RADIUS, "POINT"),
        ("opacity", 1.0, "POINT"),
        ("fill_opacity", 1.0, "CURVE"),
    ):
        drawing = graph.store(drawing, name, graph.attribute(name, default=default), domain=domain)
    for name, domain in (("vertex_color", "POINT"), ("fill_color", "CURVE")):
        drawing = graph.store(drawing, name, graph.attribute(name, COLOUR), COLOUR, domain)
    layers = graph("GreasePencilToCurves", {0: drawing})
    layers = graph.store(layers, _LAYER, graph("InputIndex"), domain="INSTANCE")
    layers = graph.store(layers, _LAYER_OPACITY, graph.attribute("opacity", default=1.0), domain="INSTANCE")
    strokes = graph("RealizeInstances", {0: layers})
    for name, domain in (("opacity", "POINT"), ("fill_opacity", "CURVE")):
        opacity = graph.multiply(graph.attribute(name), graph.attribute(_LAYER_OPACITY))
        strokes = graph.store(strokes, name, opacity, domain=domain)
    resample = graph.node("ResampleCurve", {0: strokes})
    resample_as_evaluated(resample)
    # Tubes have depth of their own, so among them only fills need levels.
    takes_level = graph.is_either(graph.inputs[RIBBON], _is_filled(graph))
    level = graph("AccumulateField", {"Value": takes_level}, out="Leading", domain="CURVE")
    strokes = graph.store(resample.outputs[0], LIFT, level, domain="CURVE")
    return graph.store(strokes, PLANE, _find_plane(graph), VECTOR, "CURVE")


def _find_plane(graph: GeometryGraph) -> NodeSocket:
    """Return each stroke's unit normal: the drawing's, unless the stroke leaves that plane."""
    facing = graph.vector("NORMALIZE", graph.combine(*(graph.inputs[name] for name in FACING_AXES)))
    tangent = graph("InputTangent")
    rise = graph.on_domain(graph.math("ABSOLUTE", graph.measure("DOT_PRODUCT", tangent, facing)), "POINT")
    position = graph("InputPosition")
    from_middle = graph.vector("SUBTRACT", position, graph.on_domain(position, "CURVE", VECTOR))
    turning = graph.on_domain(graph.vector("CROSS_PRODUCT", from_middle, tangent), "POINT", VECTOR)
    length = graph("SplineLength", out="Length")
    is_curved = graph.is_greater(graph.measure("LENGTH", turning), graph.multiply(length, _NO_AREA))
    leaning = graph.vector("ADD", facing, _LEAN)
    square_on = graph.vector("SUBTRACT", leaning, graph.vector("PROJECT", leaning, tangent))
    own = graph.vector("NORMALIZE", graph.either(is_curved, turning, square_on, "VECTOR"))
    is_behind = graph.is_less(graph.measure("DOT_PRODUCT", own, leaning), 0)
    own = graph.scale(own, graph.multiply_add(is_behind, -2, 1))
    leaves_plane = graph.are_both(graph.is_greater(rise, _OUT_OF_PLANE), graph.is_greater(length, 0))
    return graph.either(leaves_plane, own, facing, "VECTOR")


def _look_up_state(graph: GeometryGraph, row: NodeSocket) -> NodeSocket:
    """Return the PAINT_SHOWS of a row of the table."""
    return graph.look_up(graph.inputs["Geometry"], graph.attribute(PAINT_SHOWS), row, domain="FACE")


def _is_shown(graph: GeometryGraph, row: NodeSocket) -> NodeSocket:
    """Return whether the table says that a row's paint shows."""
    return graph.is_greater(_look_up_state(graph, row), 0)


def _select_lines(graph: GeometryGraph, strokes: NodeSocket) -> NodeSocket:
    radius = graph.multiply(graph.multiply(graph.attribute("radius"), graph.inputs[WIDTH]), _find_solid_share(graph))
    has_ink = graph.are_both(graph.is_greater(radius, 0), graph.is_greater(graph.attribute("opacity"), _UNSEEN))
    has_ink = graph.is_greater(graph.on_domain(has_ink, "POINT"), 0)
    is_lined = graph.are_both(_is_shown(graph, graph.attribute(ROW)), graph.is_not(graph.attribute("hide_stroke")))
    lines = graph.delete(strokes, graph.is_not(graph.are_both(is_lined, has_ink)), "CURVE")
    # A tube follows the pen. Filling a letter's corners with more tubes would take eight times the faces.
    is_edging = graph.are_both(graph.is_greater(graph.attribute(EDGING), 0.5), graph.is_not(graph.inputs[RIBBON]))
    lines = graph.delete(lines, is_edging, "POINT")
    lines = graph.store(lines, "radius", graph.maximum(radius, 0))
    lines = graph.store(lines, BODY_TINT, graph.attribute("vertex_color", COLOUR), COLOUR)
    # A tube is solid, however pale its ink was.
    lines = graph.store(lines, BODY_OPACITY, graph.either(graph.inputs[RIBBON], graph.attribute("opacity"), 1.0))
    return _part_dots(graph, lines)


def _find_solid_share(graph: GeometryGraph) -> NodeSocket:
    """Return the share of a soft stroke's radius at which it has faded to half."""
    power = graph.maximum(graph.multiply(graph.attribute("softness"), SOFTEST_POWER), _LEAST_POWER)
    return graph.subtract(1, graph.math("POWER", 0.5, graph.divide(1, power)))


def _part_dots(graph: GeometryGraph, lines: NodeSocket) -> NodeSocket:
    """Return the lines, with a line of one point for each dot of those that show separate dots."""
    has_dots = graph.is_greater(_look_up_state(graph, graph.attribute(ROW)), PAINT_DOTTED - 0.5)
    length, count = graph.node("SplineLength", {}).outputs
    is_apart = graph.is_greater(graph.divide(length, count), graph.multiply(graph.attribute("radius"), DOTS_APART))
    dotted, solid = graph.node(
        "SeparateGeometry", {0: lines, "Selection": graph.are_both(has_dots, is_apart)}, domain="CURVE"
    ).outputs
    points = graph("CurveToPoints", {"Curve": dotted}, mode="EVALUATED")
    return graph.join(solid, graph("PointsToCurves", {"Points": points, "Curve Group ID": graph("InputIndex")}))


def _is_filled(graph: GeometryGraph) -> NodeSocket:
    is_filled = graph.are_both(_is_shown(graph, graph.add(graph.attribute(ROW), 1)), graph.inputs[FILLS])
    if HAS_FILL_IDS:
        return graph.are_both(is_filled, graph.is_greater(graph.math("ABSOLUTE", graph.attribute("fill_id")), 0))
    return is_filled


def _make_fills(graph: GeometryGraph, strokes: NodeSocket) -> NodeSocket:
    shows = graph.are_both(_is_filled(graph), graph.is_greater(graph.attribute("fill_opacity"), _UNSEEN))
    outlines = graph.delete(strokes, graph.is_not(shows), "CURVE")
    outlines = graph.store(outlines, ROW, graph.add(graph.attribute(ROW), 1), domain="CURVE")
    group = graph("InputIndex")
    if HAS_FILL_IDS:  # each layer numbers its fills by itself
        inputs: dict[str | int, NodeSocket] = {
            "Value": graph.attribute("fill_id", "INT"),
            "Seed": graph.attribute(_LAYER),
        }
        group = graph("FunctionNodeHashValue", inputs)
    return fill_outlines(graph, outlines, graph.on_domain(group, "CURVE", "INT"))
