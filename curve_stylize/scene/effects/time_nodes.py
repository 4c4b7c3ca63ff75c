"""The part of the Draw On group that reads strokes' times, whatever earlier modifiers have made of the strokes."""

from dataclasses import dataclass

from bpy.types import NodeSocket

from ..schema import TIME, TIME_END, TIME_STROKE
from .node_math import MathGraph

# The inputs of the inner groups, between which times the strokes show.
HEAD_TIME = "Head Time"
TAIL_TIME = "Tail Time"

# Stroke attributes that exist only while the nodes run.
MOVING = "cs_moving"
FOLDED = "cs_folded"

_SAME_TIME = 1e-6  # in schedule times: the rounding of single floats that a modifier has blended
_FOLD = 1.01  # times that rise and fall by more than this, over their net change, turn back along their stroke


@dataclass(frozen=True)
class PenTimes:
    """Fields that tell when the pen is where."""

    at_point: NodeSocket
    at_end: NodeSocket
    """Of the stroke, which for a ring is back at its first point"""
    is_backward: NodeSocket
    begun: NodeSocket
    finished: NodeSocket


def read_pen_times(graph: MathGraph) -> PenTimes:
    """Return the times of each stroke as it is now, which may be only a piece of the one that was timed."""
    at_point = graph.attribute(TIME)
    at_start, at_last = _read_end_times(graph)
    _, last_as_drawn = graph.separate_xy(graph.attribute(TIME_STROKE, "FLOAT_VECTOR"))
    ends_as_drawn = graph.math("COMPARE", at_last, last_as_drawn, _SAME_TIME)
    return _span_times(graph, at_point, at_start, graph.either(ends_as_drawn, graph.attribute(TIME_END), at_last))


def _read_end_times(graph: MathGraph) -> tuple[NodeSocket, NodeSocket]:
    """Return the times of each stroke's first and last points."""
    first, count = graph.node("PointsOfCurve").outputs
    last = graph.subtract(graph.add(first, count), 1)
    return graph.at_point(graph.attribute(TIME), first), graph.at_point(graph.attribute(TIME), last)


def read_times_as_drawn(graph: MathGraph) -> PenTimes:
    """Return the times of the stroke that each was made of, by whatever modifiers come before."""
    at_start, _ = graph.separate_xy(graph.attribute(TIME_STROKE, "FLOAT_VECTOR"))
    return _span_times(graph, graph.attribute(TIME), at_start, graph.attribute(TIME_END))


def _span_times(graph: MathGraph, at_point: NodeSocket, at_start: NodeSocket, at_end: NodeSocket) -> PenTimes:
    return PenTimes(
        at_point,
        at_end,
        is_backward=graph.is_less(at_end, at_start),
        begun=graph.minimum(at_start, at_end),
        finished=graph.maximum(at_start, at_end),
    )


def is_any_shown(graph: MathGraph, times: PenTimes, head: NodeSocket, tail: NodeSocket) -> NodeSocket:
    return graph.are_both(graph.is_greater(head, times.begun), graph.is_less(tail, times.finished))


def is_partly_shown(graph: MathGraph, times: PenTimes, head: NodeSocket, tail: NodeSocket) -> NodeSocket:
    return graph.is_either(graph.is_less(head, times.finished), graph.is_greater(tail, times.begun))


def _read_time_before(graph: MathGraph) -> NodeSocket:
    """Return the time of the point before each, or its own for a stroke's first."""
    has_before = graph.is_not(graph("CurveEndpointSelection", {"End Size": 0}))
    return graph.at_point(graph.attribute(TIME), graph.subtract(graph("InputIndex"), has_before))


def mend_closing_times(graph: MathGraph, geometry: NodeSocket, as_drawn: PenTimes) -> NodeSocket:
    """Retime points that a modifier has put on a ring's closing segment, whose times run back to the ring's start."""
    first, last = graph.separate_xy(graph.attribute(TIME_STROKE, "FLOAT_VECTOR"))
    step = graph.subtract(as_drawn.at_point, _read_time_before(graph))
    closing_time = graph.subtract(as_drawn.at_end, last)  # zero unless it is a ring
    runs_back = graph.is_less(graph.multiply(step, closing_time), 0)
    along = graph.divide(graph.subtract(last, as_drawn.at_point), graph.subtract(last, first))
    return store_times(graph, geometry, runs_back, graph.multiply_add(along, closing_time, last))


def store_times(graph: MathGraph, geometry: NodeSocket, selection: NodeSocket, time: NodeSocket) -> NodeSocket:
    """Set the time of the selected points of moving strokes."""
    selection = graph.are_both(graph.attribute(MOVING), selection)
    return graph("StoreNamedAttribute", {"Geometry": geometry, "Selection": selection, "Name": TIME, "Value": time})


def unfold_outlines(
    graph: MathGraph, geometry: NodeSocket, times: PenTimes, head: NodeSocket, tail: NodeSocket
) -> NodeSocket:
    """An outline is *folded*: it runs out along its line and back. So it loses the points that are not due."""
    at_start, at_last = _read_end_times(graph)
    change = graph.sum_over_stroke(graph.math("ABSOLUTE", graph.subtract(times.at_point, _read_time_before(graph))))
    net_change = graph.math("ABSOLUTE", graph.subtract(at_last, at_start))
    is_folded = graph.is_greater(change, graph.multiply_add(net_change, _FOLD, _SAME_TIME))
    geometry = graph.stored(geometry, FOLDED, graph.are_both(graph.attribute(MOVING), is_folded), "CURVE")
    is_folded = graph.attribute(FOLDED)
    _, last = graph.separate_xy(graph.attribute(TIME_STROKE, "FLOAT_VECTOR"))
    was_ring = graph.is_not(graph.math("COMPARE", last, graph.attribute(TIME_END), _SAME_TIME))
    # A ring's outline is two rings, which a chord would close.
    opening = {"Selection": graph.are_both(is_folded, was_ring), "Cyclic": False}
    geometry = graph("SetSplineCyclic", {0: geometry} | opening)
    is_undue = graph.is_either(graph.is_greater(times.at_point, head), graph.is_less(times.at_point, tail))
    return graph("DeleteGeometry", {"Geometry": geometry, "Selection": graph.are_both(is_folded, is_undue)})


def sort_out_pieces(
    graph: MathGraph, geometry: NodeSocket, times: PenTimes, head: NodeSocket, tail: NodeSocket
) -> NodeSocket:
    """Leave as moving only those pieces of a stroke that are to be trimmed. A dash that isn't due is deleted."""
    is_straight = graph.are_both(graph.attribute(MOVING), graph.is_not(graph.attribute(FOLDED)))
    is_absent = graph.are_both(is_straight, graph.is_not(is_any_shown(graph, times, head, tail)))
    geometry = graph("DeleteGeometry", {"Geometry": geometry, "Selection": is_absent}, domain="CURVE")
    is_trimmed = graph.are_both(is_straight, is_partly_shown(graph, times, head, tail))
    return graph.stored(geometry, MOVING, is_trimmed, "CURVE")
