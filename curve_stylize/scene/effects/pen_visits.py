"""Having the supplied pen come into the picture before a draw-on, and go out of it afterwards.

Its modifier slides it away, and then hides it. A driver tells how far from the frames of the Progress keys themselves,
so it follows when they are moved, with no extension and with scripts off. An artist's own pen gets none of this, since
it may be a character's hand, or a spark that is meant to stay.
"""

from bpy.types import Driver, FCurve, NodeTree, Object, Scene

from ...arrays import Floats
from ..compat import Blender, context, has_input, input_path, present
from ..data.keyframes import add_driver, fcurves, find_driver
from ..data.nodes import ensure_modifier, modifier_of
from ..data.objects import kind_of, why_unwritable
from ..journal import change, on_rollback
from ..schema import PEN
from .node_groups import PEN_VISIT
from .pen_sharing import find_followed, find_start
from .progress import find_progress_curve
from .vector_math import VectorGraph

_AWAY = "Away"
"""The input that is 0 while the pen is at work, and 1 once it has gone."""
_EXIT = ("Exit X", "Exit Y", "Exit Z")
"""The inputs for the way out, which is about as long as the drawing."""

_SECONDS = 0.75  # in which it comes or goes
# It is exp(_GATHERING * away^2) - 1 drawings away: one in half the time, and at last 19, which is out of any picture.
_GATHERING = 3.0
_NEVER = 1e6  # frames, for keys that can't be found; the pen is then gone whenever it isn't drawing


def add_visit(pen: Object, way_out: Floats) -> None:
    """Have it come from and go to the side `way_out` (3,), in its own space, unless the artist has keyed it."""
    if modifier_of(pen, PEN_VISIT) is None and not fcurves(pen):
        ensure_modifier(pen, PEN_VISIT, _build_visit, dict(zip(_EXIT, way_out.tolist(), strict=True)))
    _time_visit(pen)


def _build_visit() -> NodeTree:
    graph = VectorGraph(PEN_VISIT, dict.fromkeys((_AWAY, *_EXIT), 0.0))
    away = graph.inputs[_AWAY]
    growth = graph.math("EXPONENT", graph.multiply(graph.multiply(away, away), _GATHERING))
    way_out = graph("ShaderNodeCombineXYZ", {axis: graph.inputs[name] for axis, name in enumerate(_EXIT)})
    offset = graph.scale(way_out, graph.subtract(growth, 1))
    moved = graph("SetPosition", {"Geometry": graph.inputs["Geometry"], "Offset": offset})
    return graph.finish(graph("Switch", {"Switch": graph.is_less(away, 1), "True": moved}, input_type="GEOMETRY"))


def time_visits(scene: Scene) -> None:
    """Point the drivers to the right keys again, after keys or F-curves have been added or removed."""
    for pen in [obj for obj in scene.objects if obj.constraints and kind_of(obj) == PEN and not why_unwritable(obj)]:
        _time_visit(pen)


def _time_visit(pen: Object) -> None:
    """Have it come for the first drawing that it follows, and go after the last."""
    modifier = modifier_of(pen, PEN_VISIT)
    curves = {drawing: curve for drawing in find_followed(pen) if (curve := find_progress_curve(drawing))}
    if not (modifier and has_input(modifier, _AWAY) and curves):
        return
    drawings = sorted(curves, key=lambda drawing: find_start(curves[drawing]))
    first, last = drawings[0], drawings[-1]
    path = input_path(modifier, _AWAY)
    driver = present((find_driver(pen, path) or _add_away_driver(pen, path)).driver)
    _point_variable(driver, "first", first, curves[first].data_path, 0.0)
    _point_variable(driver, "last", last, curves[last].data_path, 1.0)
    _point_variable(driver, "start", first, _find_key_path(first, curves[first], is_start=True), _NEVER)
    _point_variable(driver, "end", last, _find_key_path(last, curves[last], is_start=False), -_NEVER)


def _add_away_driver(pen: Object, path: str) -> FCurve:
    curve = add_driver(pen, path)
    driver = present(curve.driver)
    driver.type = "SCRIPTED"
    render = context().scene.render
    frames = round(_SECONDS * render.fps / render.fps_base)
    # Whatever has become of the keys, it is never away while a drawing is partly drawn.
    before = "(start - frame) * (first <= 0 or first >= 1)"
    after = "(frame - end) * (last <= 0 or last >= 1)"
    driver.expression = f"clamp(max({before}, {after}) / {max(frames, 1)})"
    return curve


def _point_variable(driver: Driver, name: str, drawing: Object, path: str, fallback: float) -> None:
    variable: Blender = driver.variables.get(name)
    if variable is None:
        variable = driver.variables.new()
        on_rollback(lambda: driver.variables.remove(variable))
        variable.name = name
    change(variable.targets[0], id=drawing, data_path=path, use_fallback_value=True, fallback_value=fallback)


def _find_key_path(drawing: Object, curve: FCurve, is_start: bool) -> str:
    """Return the path to the frame of the key at which the progress first changes, or at which it last does."""
    values = [key.co.y for key in curve.keyframe_points]
    changing = [index for index in range(len(values) - 1) if values[index] != values[index + 1]] or [0]
    key = changing[0] if is_start else changing[-1] + 1
    animation: Blender = drawing.animation_data
    bags = animation.action.layers[0].strips[0].channelbags
    bag = next(index for index, each in enumerate(bags) if each.slot == animation.action_slot)
    to_curve = f"layers[0].strips[0].channelbags[{bag}].fcurves[{list(bags[bag].fcurves).index(curve)}]"
    return f"animation_data.action.{to_curve}.keyframe_points[{key}].co[0]"
