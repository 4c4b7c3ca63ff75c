"""The group inside Draw On that trims the strokes which are marked as moving."""

from bpy.types import NodeSocket, NodeTree

from ..schema import EASE
from .cutting_nodes import trim_by_points
from .node_math import MathGraph, SharingGraph, Value
from .time_nodes import (
    FOLDED,
    HEAD_TIME,
    MOVING,
    TAIL_TIME,
    PenTimes,
    mend_closing_times,
    read_pen_times,
    read_times_as_drawn,
    sort_out_pieces,
    store_times,
    unfold_outlines,
)

KEEP_WEIGHTS = "Keep Weights"
"""The input that has strokes trimmed in the slower way that keeps their vertex groups."""
HOLD_DASHES = "Hold Dashes"
"""The input that has points keep their indices, by which a later Dot Dash modifier lays its pattern."""
OUTLINED = "Outlined"
"""The input that says that an Outline modifier comes before, so that times run both ways along a ring."""
AS_DRAWN = "As Drawn"
"""The input that says that no modifier comes before, so that no point's time needs checking."""
SWITCHES = dict.fromkeys((KEEP_WEIGHTS, HOLD_DASHES, OUTLINED, AS_DRAWN), False)

# Stroke attributes that exist only while the nodes run.
_HEAD = "cs_head"
_TAIL = "cs_tail"
_LENGTH = "cs_length"

_TIP_LENGTH = 9.0  # line radii over which the moving end narrows; chosen by eye
_DEFAULT_RADIUS = 0.01  # Blender's own, for curves that have none
_SHORTEST_SEGMENT = 1e-12  # in schedule times, so that one which takes none is still passed
# Trim Curve has two inputs called Start and two called End. These are the indices of those that take fractions.
_TRIM_START = 2
_TRIM_END = 3


def build_trim() -> NodeTree:
    graph = SharingGraph("Trim Strokes", {HEAD_TIME: 1.0, TAIL_TIME: 0.0, "Tip": 0.0, **SWITCHES})
    head = graph.inputs[HEAD_TIME]
    tail = graph.inputs[TAIL_TIME]
    times = read_pen_times(graph)

    geometry = graph.inputs["Geometry"]
    mended = mend_closing_times(graph, geometry, read_times_as_drawn(graph))
    mended = graph.either(graph.inputs[OUTLINED], geometry, mended, "GEOMETRY")
    unfolded = unfold_outlines(graph, mended, times, head, tail)
    geometry = graph.either(graph.inputs[AS_DRAWN], geometry, unfolded, "GEOMETRY")
    geometry = sort_out_pieces(graph, geometry, times, head, tail)

    geometry = _store_fraction(graph, geometry, _HEAD, head, times)
    with_tail = _store_fraction(graph, geometry, _TAIL, tail, times)
    # Until the tail sets off it is where the pen came down: at fraction 1 of a backward stroke, and 0 of any other.
    without_tail = graph.stored(geometry, _TAIL, times.is_backward, "CURVE")
    geometry = graph.either(graph.is_greater(tail, 0), with_tail, without_tail, "GEOMETRY")

    geometry = _time_tips(graph, _trim(graph, geometry), head, tail)
    for name in (MOVING, FOLDED, _HEAD, _TAIL, _LENGTH):
        geometry = graph("RemoveAttribute", {"Geometry": geometry, "Name": name})
    return graph.finish(geometry)


def _time_tips(graph: MathGraph, geometry: NodeSocket, head: NodeSocket, tail: NodeSocket) -> NodeSocket:
    """Give each cut end the very time of the head or the tail, by which a pen finds it."""
    head_fraction = graph.attribute(_HEAD)
    tail_fraction = graph.attribute(_TAIL)
    is_first = graph("CurveEndpointSelection", {"End Size": 0})
    is_head = graph.is_equal(is_first, graph.is_less(head_fraction, tail_fraction))
    fraction = graph.either(is_head, head_fraction, tail_fraction)
    is_cut = graph.are_both(graph.is_greater(fraction, 0), graph.is_less(fraction, 1))
    is_tip = graph.are_both(graph("CurveEndpointSelection"), is_cut)
    return store_times(graph, geometry, is_tip, graph.either(is_head, head, tail))


def _store_fraction(graph: MathGraph, geometry: NodeSocket, name: str, time: NodeSocket, times: PenTimes) -> NodeSocket:
    """Store how far along each stroke the pen is at that `time`, from 0 at its first point to 1 at its end."""
    point_count = graph("SplineLength", out="Point Count")
    # The segment is stored first, under the same name, so that it is found only once.
    geometry = graph.stored(geometry, name, _find_segment(graph, time, times, point_count), "CURVE")
    segment = graph.attribute(name)
    before = graph.add(graph("PointsOfCurve"), segment)
    after = graph.add(before, 1)
    is_last = graph.is_greater(graph.add(segment, 1.5), point_count)  # segment + 1 >= count, with room for rounding

    time_before = graph.at_point(times.at_point, before)
    time_after = graph.either(is_last, times.at_end, graph.at_point(times.at_point, after))
    duration = graph.maximum(graph.math("ABSOLUTE", graph.subtract(time_before, time_after)), _SHORTEST_SEGMENT)
    elapsed = graph.subtract(time, graph.minimum(time_before, time_after))
    covered = _ease(graph, graph.divide(elapsed, duration, clamp=True), before)
    along_segment = graph.either(times.is_backward, graph.subtract(1, covered), covered)

    along_stroke = graph("SplineParameter", out="Factor")
    fraction_before = graph.at_point(along_stroke, before)
    fraction_after = graph.either(is_last, 1.0, graph.at_point(along_stroke, after))
    fraction = graph.multiply_add(along_segment, graph.subtract(fraction_after, fraction_before), fraction_before)
    return graph.stored(geometry, name, fraction, "CURVE")


def _find_segment(graph: MathGraph, time: NodeSocket, times: PenTimes, point_count: NodeSocket) -> NodeSocket:
    """Return the index, within each stroke, of the point that starts the segment which the pen is on."""
    points_passed = graph.math("ROUND", graph.sum_over_stroke(graph.is_less(times.at_point, time)))
    points_before = graph.either(times.is_backward, graph.subtract(point_count, points_passed), points_passed)
    return graph.maximum(graph.subtract(points_before, 1), 0)


def _ease(graph: MathGraph, x: NodeSocket, point: NodeSocket) -> NodeSocket:
    """Return x + x (1 - x) (a + b x), with the EASE of the segment that starts at the `point`. See `timetable`."""
    a, b = graph.separate_xy(graph.at_point(graph.attribute(EASE, "FLOAT_VECTOR"), point, "FLOAT_VECTOR"))
    bump = graph.multiply(x, graph.subtract(1, x))
    return graph.multiply_add(bump, graph.multiply_add(b, x, a), x)


def _trim(graph: MathGraph, geometry: NodeSocket) -> NodeSocket:
    head = graph.attribute(_HEAD)
    tail = graph.attribute(_TAIL)
    start = graph.minimum(head, tail)
    end = graph.maximum(head, tail)
    is_moving = graph.attribute(MOVING)
    geometry = graph.stored(geometry, _LENGTH, graph("SplineLength", out="Length"), "CURVE")
    geometry = _hold_grain(graph, geometry, cut_from_start=graph.multiply(start, is_moving))
    trimmed = graph("TrimCurve", {"Curve": geometry, "Selection": is_moving, _TRIM_START: start, _TRIM_END: end})
    by_points = trim_by_points(graph, geometry, is_moving, (start, end), pad=graph.inputs[HOLD_DASHES])
    needs_points = graph.is_either(graph.inputs[KEEP_WEIGHTS], graph.inputs[HOLD_DASHES])
    geometry = graph.either(needs_points, by_points, trimmed, "GEOMETRY")
    radius = _narrow_tips(graph, cut_from_start=start, cut_from_end=graph.subtract(1, end))
    return graph("SetCurveRadius", {"Curve": geometry, "Selection": is_moving, "Radius": radius})


def _hold_grain(graph: MathGraph, geometry: NodeSocket, cut_from_start: NodeSocket) -> NodeSocket:
    """A line's texture begins at its first point, so it would slide along with a start that is trimmed."""
    cut_length = graph.multiply(cut_from_start, graph.attribute(_LENGTH))
    shift = graph.multiply_add(cut_length, graph.attribute("u_scale", default=1.0), graph.attribute("u_translation"))
    return graph.stored(geometry, "u_translation", shift, "CURVE")


def _narrow_tips(graph: MathGraph, cut_from_start: NodeSocket, cut_from_end: NodeSocket) -> NodeSocket:
    """Return the radius of a line that has lost these fractions. As a cut nears the real end, so does the width."""
    radius = graph.attribute("radius", default=_DEFAULT_RADIUS)
    reach = graph.multiply(radius, _TIP_LENGTH)
    from_start = graph("SplineParameter", out="Length")
    from_end = graph.subtract(graph("SplineLength", out="Length"), from_start)
    factor: Value = 1.0
    for cut, distance in ((cut_from_start, from_start), (cut_from_end, from_end)):
        nearness = graph.subtract(1, graph.divide(distance, reach), clamp=True)
        cut_length = graph.multiply(cut, graph.attribute(_LENGTH))
        depth = graph.multiply(graph.divide(cut_length, reach, clamp=True), graph.inputs["Tip"])
        narrowing = graph.multiply(graph.multiply(nearness, nearness), depth)
        factor = graph.multiply(factor, graph.subtract(1, narrowing))
    return graph.multiply(radius, factor)
