"""The node groups that play our effects, where the add-on is not installed too. Draw On's is in `draw_on_nodes`."""

from collections.abc import Sequence
from typing import cast

from bpy.types import GeometryNodeIndexSwitch, Material, NodeSocket, NodeTree

from ...animation.boil import Boil
from ..schema import BOIL_OFFSET, TUBE_SLOT
from .node_math import MathGraph

# The names of the groups, and of their modifiers.
DRAW_ON = "Draw On"
BOIL = "Boil"
TUBE = "Draw On Tube"
PEN_TIP = "Pen Tip"
PEN_LAYER = "Pen Layer"
PEN_VISIT = "Enter and Leave"

PROGRESS = "Progress"
"""The input of Draw On that is keyed, and that of Pen Tip which follows it."""

_, _MOST_TAKES = map(int, Boil.declared()["loop"].limits)
_NEW_SWITCH_ITEMS = 2  # what an Index Switch node starts with
_SAME_SLOT = 0.1  # slots are whole numbers, but are compared as floats
_VECTOR_MATH_SCALE = 3  # the index of that input, by which it is found even while it is hidden


def build_boil() -> NodeTree:
    """It moves each point by its offset in one take of the loop, which the frame picks."""
    graph = MathGraph(BOIL, {"Amount": 0.5, "Every": 3, "Loop": 3})
    frames_passed = graph.subtract(graph("InputSceneTime", out="Frame"), 1)
    takes_passed = graph.math("FLOOR", graph.divide(frames_passed, graph.inputs["Every"]))
    take = graph.math("FLOORED_MODULO", takes_passed, graph.inputs["Loop"])

    switch = graph.node("IndexSwitch", {"Index": take}, data_type="VECTOR")
    for _ in range(_MOST_TAKES - _NEW_SWITCH_ITEMS):
        cast(GeometryNodeIndexSwitch, switch).index_switch_items.new()
    for index in range(_MOST_TAKES):
        graph.link(graph.attribute(f"{BOIL_OFFSET}{index}", "FLOAT_VECTOR"), switch.inputs[str(index)])
    offset = graph(
        "ShaderNodeVectorMath",
        {"Vector": switch.outputs["Output"], _VECTOR_MATH_SCALE: graph.inputs["Amount"]},
        operation="SCALE",
    )
    return graph.finish(graph("SetPosition", {"Geometry": graph.inputs["Geometry"], "Offset": offset}))


def build_tube(materials: Sequence[Material | None]) -> NodeTree:
    """It makes a curve's bevel again after the trim, since nodes see a bevelled curve only as a mesh."""
    defaults = {"Depth": 0.0, "Sides": 12, "Extrude": 0.0, "Profile": None, "Use Profile": False, "Caps": False}
    graph = MathGraph(TUBE, defaults)
    profile = graph.either(graph.inputs["Use Profile"], _object_profile(graph), _round_profile(graph), "GEOMETRY")
    mesh = graph(
        "CurveToMesh",
        {
            "Curve": graph.inputs["Geometry"],
            "Profile Curve": profile,
            "Scale": graph("InputRadius"),
            "Fill Caps": graph.inputs["Caps"],
        },
    )
    for slot, material in enumerate(materials):
        is_in_slot = graph.math("COMPARE", graph.attribute(TUBE_SLOT), slot, _SAME_SLOT)
        mesh = graph("SetMaterial", {"Geometry": mesh, "Selection": is_in_slot, "Material": material})
    return graph.finish(mesh)


def _round_profile(graph: MathGraph) -> NodeSocket:
    """A circle whose halves are drawn apart by the extrusion."""
    circle = graph("CurvePrimitiveCircle", {"Resolution": graph.inputs["Sides"], "Radius": graph.inputs["Depth"]})
    _, y = graph.separate_xy(graph("InputPosition"))
    rise = graph.multiply(graph.math("SIGN", y), graph.inputs["Extrude"])
    return graph("SetPosition", {"Geometry": circle, "Offset": graph("ShaderNodeCombineXYZ", {"Y": rise})})


def _object_profile(graph: MathGraph) -> NodeSocket:
    """A bevel object counts with its scale, but not with its place or rotation."""
    info = graph.node("ObjectInfo", {"Object": graph.inputs["Profile"]}).outputs
    return graph("Transform", {"Geometry": info["Geometry"], "Scale": info["Scale"]})
