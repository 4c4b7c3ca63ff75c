"""The Draw On node group. It shows what lies between the head and the tail of `animation.reveal`.

It reads the attributes that a `Timetable` writes. Trimming and painting are inner groups, which cost nothing on a frame
that doesn't need them.
"""

from bpy.types import NodeSocket, NodeTree

from ..journal import note_created
from ..schema import ALWAYS_SHOWN, GUIDE, PAINTED, TIME_FILL, TIME_STROKE
from .node_groups import DRAW_ON, PROGRESS
from .node_math import MathGraph, SharingGraph
from .paint_nodes import CELLS, SOLID, build_paint, has_role, needs_painting
from .time_nodes import HEAD_TIME, MOVING, TAIL_TIME, is_any_shown, is_partly_shown, read_times_as_drawn
from .trim_nodes import SWITCHES, build_trim


def build_draw_on() -> NodeTree:
    trim = note_created(build_trim())
    paint = note_created(build_paint())
    numbers = {PROGRESS: 1.0, "Rate": 1.0, "Lead": 0.0, "Tail": 2.0, "Tip": 0.7, "Fade": 0.05}
    graph = SharingGraph(DRAW_ON, {**numbers, CELLS: None, SOLID: None, **SWITCHES})
    head = graph.multiply_add(graph.inputs[PROGRESS], graph.inputs["Rate"], graph.inputs["Lead"])
    tail = graph.subtract(head, graph.inputs["Tail"])
    span = {HEAD_TIME: head, TAIL_TIME: tail}

    is_left_out = graph.is_equal(graph.separate_xyz(graph.attribute(TIME_STROKE, "FLOAT_VECTOR"))[2], ALWAYS_SHOWN)
    is_untrimmed = graph.is_either(has_role(graph, PAINTED), is_left_out)
    as_drawn = read_times_as_drawn(graph)

    geometry = _fade_fills(graph, graph.inputs["Geometry"], head, tail, is_untrimmed)
    is_showing = graph.is_either(is_any_shown(graph, as_drawn, head, tail), is_untrimmed)
    is_hidden = graph.is_either(graph.is_not(is_showing), has_role(graph, GUIDE))
    geometry = graph("DeleteGeometry", {"Geometry": geometry, "Selection": is_hidden}, domain="CURVE")

    is_moving = graph.are_both(is_partly_shown(graph, as_drawn, head, tail), graph.is_not(is_untrimmed))
    marked = graph.stored(geometry, MOVING, is_moving, "CURVE")
    trimmed = graph.call(trim, {"Geometry": marked, **span})
    is_under_way = graph.is_either(_is_within_schedule(graph, head), _is_within_schedule(graph, tail))
    geometry = graph.either(is_under_way, trimmed, geometry, "GEOMETRY")

    painted = graph.call(paint, {"Geometry": geometry, **span})
    return graph.finish(graph.either(needs_painting(graph), painted, geometry, "GEOMETRY"))


def _is_within_schedule(graph: MathGraph, time: NodeSocket) -> NodeSocket:
    return graph.are_both(graph.is_greater(time, 0), graph.is_less(time, 1))


def _fade_fills(
    graph: MathGraph, geometry: NodeSocket, head: NodeSocket, tail: NodeSocket, is_exempt: NodeSocket
) -> NodeSocket:
    """A fill comes after the head has finished its outline, and is gone when the tail begins on that."""
    begun, finished = graph.separate_xy(graph.attribute(TIME_FILL, "FLOAT_VECTOR"))
    fade_in = graph.divide(graph.subtract(head, finished), graph.inputs["Fade"], clamp=True)
    fade_out = graph.divide(graph.subtract(begun, tail), graph.inputs["Fade"], clamp=True)
    fade = graph.maximum(graph.multiply(fade_in, fade_out), is_exempt)
    opacity = graph.multiply(fade, graph.attribute("fill_opacity", default=1.0))
    return graph.stored(geometry, "fill_opacity", opacity, "CURVE")
