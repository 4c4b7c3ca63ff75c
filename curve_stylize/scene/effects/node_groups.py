"""The node groups that play our effects, where the add-on is not installed too."""

from ...animation.boil import Boil
from ..compat import Blender
from ..data.nodes import Graph
from ..schema import BOIL_OFFSET, EASE, PEN_PLACE, TIME, TIME_END, TIME_FILL, TUBE_SLOT

DRAW_ON, BOIL, TUBE, PEN_TIP = "Draw On", "Boil", "Draw On Tube", "Pen Tip"
MOST_TAKES = int(Boil.declared()["loop"].limits[1])
_MOVING, _HEAD, _TAIL, _LENGTH = "cs_moving", "cs_head", "cs_tail", "cs_length"  # only while the nodes run
_TIP = 9.0  # radii over which the moving end narrows


def draw_on() -> Blender:
    """Each point has the time at which the pen passes it, and each stroke that of its end, round a ring too."""
    g = Graph(DRAW_ON, {"Progress": 1.0, "Rate": 1.0, "Lead": 0.0, "Tail": 2.0, "Tip": 0.7, "Fade": 0.05})
    head = g.math("MULTIPLY_ADD", g.inputs["Progress"], g.inputs["Rate"], g.inputs["Lead"])
    tail = g.math("SUBTRACT", head, g.inputs["Tail"])
    time, end = g.attribute(TIME), g.attribute(TIME_END)
    start = g("FieldAtIndex", {"Value": time, "Index": g("PointsOfCurve")}, domain="POINT")
    first, last, flipped = g.math("MINIMUM", start, end), g.math("MAXIMUM", start, end), g.math("LESS_THAN", end, start)

    begun, finished, _ = g.node("ShaderNodeSeparateXYZ", {0: g.attribute(TIME_FILL, "FLOAT_VECTOR")}).outputs
    fades = (
        g.math("DIVIDE", g.math("SUBTRACT", *pair), g.inputs["Fade"], clamp=True)
        for pair in ((head, finished), (begun, tail))
    )
    fill = g.math("MULTIPLY", g.math("MULTIPLY", *fades), g.attribute("fill_opacity", default=1.0))
    geometry = g.stored(g.inputs[0], "fill_opacity", fill, "CURVE")
    showing = g.math("MULTIPLY", g.math("GREATER_THAN", head, first), g.math("LESS_THAN", tail, last))
    geometry = g("DeleteGeometry", {0: geometry, "Selection": g.math("SUBTRACT", 1, showing)}, domain="CURVE")

    # Only curves are worked on from here, since a sum over every point is what playback would wait for.
    moving = g.math("MAXIMUM", g.math("LESS_THAN", head, last), g.math("GREATER_THAN", tail, first))
    geometry = g.stored(geometry, _MOVING, moving, "CURVE")
    geometry = _with_place(g, geometry, _HEAD, head, time, end, flipped)
    has_tail = g.math("GREATER_THAN", tail, 0)
    at_start = g.stored(geometry, _TAIL, flipped, "CURVE")
    geometry = g.either(has_tail, _with_place(g, geometry, _TAIL, tail, time, end, flipped), at_start, "GEOMETRY")
    places, moving = (g.attribute(_HEAD), g.attribute(_TAIL)), g.attribute(_MOVING)
    low, high = g.math("MINIMUM", *places), g.math("MAXIMUM", *places)
    geometry = g.stored(geometry, _LENGTH, g("SplineLength"), "CURVE")
    geometry = _with_tips(g, g("TrimCurve", {0: geometry, "Selection": moving, 2: low, 3: high}), [low, high], moving)
    for name in (_MOVING, _HEAD, _TAIL, _LENGTH):
        geometry = g("RemoveAttribute", {0: geometry, "Name": name})
    return g.finish(geometry)


def _with_place(
    g: Graph, geometry: Blender, name: str, moment: Blender, time: Blender, end: Blender, flipped: Blender
) -> Blender:
    """Store how far along each stroke the pen is at that moment, from 0 at its first point to 1 at its end."""
    first_point, count = g("PointsOfCurve"), g("SplineLength", out="Point Count")
    passed = g.math(
        "ROUND", g.math("MULTIPLY", g("FieldOnDomain", {0: g.math("LESS_THAN", time, moment)}, domain="POINT"), count)
    )
    rank = g.math("MAXIMUM", g.math("SUBTRACT", g.either(flipped, g.math("SUBTRACT", count, passed), passed), 1), 0)
    geometry = g.stored(geometry, name, rank, "CURVE")
    rank = g.attribute(name)
    is_last = g.math("GREATER_THAN", g.math("ADD", rank, 1.5), count)

    def at(value: Blender, step: int, kind: str = "FLOAT") -> Blender:
        index = g.math("ADD", first_point, g.math("ADD", rank, step))
        return g("FieldAtIndex", {"Value": value, "Index": index}, domain="POINT", data_type=kind)

    factor = g("SplineParameter")
    times, places = (
        (at(value, 0), g.either(is_last, final, at(value, 1))) for value, final in ((time, end), (factor, 1.0))
    )
    taken = g.math("MAXIMUM", g.math("ABSOLUTE", g.math("SUBTRACT", *times)), 1e-12)
    x = g.math("DIVIDE", g.math("SUBTRACT", moment, g.math("MINIMUM", *times)), taken, clamp=True)
    # On a long segment the pen speeds up and slows down: x + x (1 - x) (a + b x).
    a, b, _ = g.node("ShaderNodeSeparateXYZ", {0: at(g.attribute(EASE, "FLOAT_VECTOR"), 0, "FLOAT_VECTOR")}).outputs
    eased = g.math("MULTIPLY_ADD", g.math("MULTIPLY", x, g.math("SUBTRACT", 1, x)), g.math("MULTIPLY_ADD", b, x, a), x)
    fraction = g.either(flipped, g.math("SUBTRACT", 1, eased), eased)
    return g.stored(
        geometry, name, g.math("MULTIPLY_ADD", fraction, g.math("SUBTRACT", *places[::-1]), places[0]), "CURVE"
    )


def _with_tips(g: Graph, geometry: Blender, cuts: list[Blender], moving: Blender) -> Blender:
    """Narrow the line where it has been cut. As the cut nears the real end, so does the width."""
    radius, distance = g.attribute("radius", default=0.01), g("SplineParameter", out="Length")
    reach, factor = g.math("MULTIPLY", radius, _TIP), 1.0
    from_tips = distance, g.math("SUBTRACT", g("SplineLength"), distance)
    for fraction, from_tip in zip((cuts[0], g.math("SUBTRACT", 1, cuts[1])), from_tips, strict=True):
        near = g.math("SUBTRACT", 1, g.math("DIVIDE", from_tip, reach), clamp=True)
        depth = g.math("DIVIDE", g.math("MULTIPLY", fraction, g.attribute(_LENGTH)), reach, clamp=True)
        narrowing = g.math("MULTIPLY", g.math("MULTIPLY", near, near), g.math("MULTIPLY", depth, g.inputs["Tip"]))
        factor = g.math("MULTIPLY", factor, g.math("SUBTRACT", 1, narrowing))
    return g("SetCurveRadius", {0: geometry, "Selection": moving, "Radius": g.math("MULTIPLY", radius, factor)})


def boil() -> Blender:
    g = Graph(BOIL, {"Amount": 0.5, "Every": 3, "Loop": 3})
    take = g.math(
        "FLOORED_MODULO",
        g.math("FLOOR", g.math("DIVIDE", g.math("SUBTRACT", g("InputSceneTime", out="Frame"), 1), g.inputs["Every"])),
        g.inputs["Loop"],
    )
    switch = g.node("IndexSwitch", {"Index": take}, data_type="VECTOR")
    for _ in range(MOST_TAKES - 2):
        switch.index_switch_items.new()
    for index in range(MOST_TAKES):
        g.tree.links.new(g.attribute(f"{BOIL_OFFSET}{index}", "FLOAT_VECTOR"), switch.inputs[index + 1])
    offset = g("ShaderNodeVectorMath", {0: switch.outputs[0], 3: g.inputs["Amount"]}, operation="SCALE")
    return g.finish(g("SetPosition", {0: g.inputs[0], "Offset": offset}))


def tube(materials: list[Blender]) -> Blender:
    """A curve's bevel, made again after the trim, since nodes see a bevelled curve only as a mesh."""
    g = Graph(TUBE, {"Depth": 0.0, "Sides": 12, "Extrude": 0.0, "Profile": None, "Use Profile": False, "Caps": False})
    circle = g("CurvePrimitiveCircle", {"Resolution": g.inputs["Sides"], "Radius": g.inputs["Depth"]})
    rise = g.math(
        "MULTIPLY",
        g.math("SIGN", g.node("ShaderNodeSeparateXYZ", {0: g("InputPosition")}).outputs[1]),
        g.inputs["Extrude"],
    )
    rounded = g("SetPosition", {0: circle, "Offset": g("ShaderNodeCombineXYZ", {1: rise})})
    shape = g.node("ObjectInfo", {0: g.inputs["Profile"]}).outputs
    profile = g.either(
        g.inputs["Use Profile"], g("Transform", {0: shape["Geometry"], "Scale": shape["Scale"]}), rounded, "GEOMETRY"
    )
    mesh = g("CurveToMesh", {0: g.inputs[0], 1: profile, "Scale": g("InputRadius"), "Fill Caps": g.inputs["Caps"]})
    for slot, material in enumerate(materials):
        mesh = g(
            "SetMaterial",
            {0: mesh, "Selection": g.math("COMPARE", g.attribute(TUBE_SLOT), slot, 0.1), "Material": material},
        )
    return g.finish(mesh)


def pen_tip() -> Blender:
    """The mesh is a line whose x is time, with the pen's place on each vertex. Only the pen's present place is left."""
    g = Graph(PEN_TIP, {"Progress": 0.0, "Rate": 1.0})
    inputs: dict[str | int, Blender] = {
        0: g("MeshToCurve", {0: g.inputs[0]}),
        "Value": g.attribute(PEN_PLACE, "FLOAT_VECTOR"),
    }
    time = g.math("MULTIPLY", g.inputs["Progress"], g.inputs["Rate"])
    place = g("SampleCurve", {**inputs, "Length": time}, mode="LENGTH", data_type="FLOAT_VECTOR")
    return g.finish(g("MeshLine", {"Count": 1, "Start Location": place}))
