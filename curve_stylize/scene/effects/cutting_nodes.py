"""Trimming strokes without the Trim Curve node, which turns vertex groups into attributes that an armature ignores.

The segment that holds a cut is divided finely. The new point nearest to the cut has the weights and colour of that
place, and is moved on to it. The other new points are deleted with what lies beyond.
"""

from dataclasses import dataclass

from bpy.types import NodeSocket

from ..compat import resample_as_evaluated
from .node_math import MathGraph

_PARTS = 128  # of a divided segment, so that the values at a cut are within 0.4% of the change along it
_START = "cs_cut_start"
_END = "cs_cut_end"


@dataclass(frozen=True)
class _Cut:
    """Fields of each stroke."""

    segment: NodeSocket
    part: NodeSocket
    """The nearest of the points that divide that segment, from 0 to _PARTS"""
    position: NodeSocket


def trim_by_points(
    graph: MathGraph, geometry: NodeSocket, selection: NodeSocket, span: tuple[NodeSocket, NodeSocket], pad: NodeSocket
) -> NodeSocket:
    """Keep the `span` of each selected stroke, in fractions of its length.

    With `pad`, the points before the span gather unseen at its start, so that the others keep their indices.
    """
    resample = graph.node("ResampleCurve", {"Curve": geometry, "Selection": selection})
    resample_as_evaluated(resample)
    geometry, start = _store_cut(graph, resample.outputs[0], _START, span[0])
    geometry, end = _store_cut(graph, geometry, _END, span[1])
    index = graph("SplineParameter", out="Index")
    holds_cut = graph.is_either(graph.is_equal(index, start.segment), graph.is_equal(index, end.segment))
    cuts = graph.multiply(graph.are_both(selection, holds_cut), _PARTS - 1)
    geometry = graph("SubdivideCurve", {"Curve": geometry, "Cuts": cuts})

    # From here on, indices are those of the divided stroke.
    end_segment = graph.multiply_add(graph.is_greater(end.segment, start.segment), _PARTS - 1, end.segment)
    last = graph.subtract(graph("SplineLength", out="Point Count"), 1)
    first_kept = graph.add(start.segment, graph.minimum(start.part, _PARTS - 2))
    last_kept = graph.add(end_segment, graph.maximum(end.part, 1))
    last_kept = graph.minimum(graph.maximum(last_kept, graph.add(first_kept, 1)), last)
    is_first = graph.is_equal(index, first_kept)
    is_last = graph.is_equal(index, last_kept)
    is_padding = graph.are_both(pad, graph.is_less(index, start.segment))
    is_between = graph.are_both(
        graph.is_greater(index, graph.add(start.segment, _PARTS - 1)), graph.is_less(index, graph.add(end_segment, 1))
    )
    is_moved = graph.is_either(graph.is_either(is_first, is_last), is_padding)
    position = graph.either(is_last, end.position, start.position, "VECTOR")
    moving = {"Geometry": geometry, "Selection": graph.are_both(selection, is_moved), "Position": position}
    geometry = graph("SetPosition", moving)
    hiding = {"Curve": geometry, "Selection": graph.are_both(selection, is_padding), "Radius": 0.0}
    geometry = graph("SetCurveRadius", hiding)
    is_spare = graph.are_both(selection, graph.is_not(graph.is_either(is_moved, is_between)))
    geometry = graph("DeleteGeometry", {"Geometry": geometry, "Selection": is_spare}, domain="POINT")
    geometry = graph("SetSplineCyclic", {0: geometry, "Selection": selection, "Cyclic": False})
    for name in (_START, _END, f"{_START}_place", f"{_END}_place"):
        geometry = graph("RemoveAttribute", {"Geometry": geometry, "Name": name})
    return geometry


def _store_cut(graph: MathGraph, geometry: NodeSocket, name: str, fraction: NodeSocket) -> tuple[NodeSocket, _Cut]:
    """Find where each poly stroke is at that `fraction` of its length, and keep that in attributes."""
    along_stroke = graph("SplineParameter", out="Factor")
    point_count = graph("SplineLength", out="Point Count")
    last_segment = graph.add(graph.subtract(point_count, 2), graph("InputSplineCyclic"))
    points_passed = graph.sum_over_stroke(graph.is_less(along_stroke, fraction))
    segment = graph.maximum(graph.minimum(graph.subtract(graph.math("ROUND", points_passed), 1), last_segment), 0)

    first = graph("PointsOfCurve")
    before = graph.add(first, segment)
    is_closing = graph.is_equal(graph.add(segment, 1), point_count)
    after = graph.either(is_closing, first, graph.add(before, 1))
    fraction_before = graph.at_point(along_stroke, before)
    length = graph.subtract(graph.either(is_closing, 1.0, graph.at_point(along_stroke, after)), fraction_before)
    along_segment = graph.divide(graph.subtract(fraction, fraction_before), length, clamp=True)
    one, other = (graph.at_point(graph("InputPosition"), point, "FLOAT_VECTOR") for point in (before, after))
    step = graph.vector_math("MULTIPLY", graph.vector_math("SUBTRACT", other, one), along_segment)
    part = graph.math("ROUND", graph.multiply(along_segment, _PARTS))

    numbers = graph("ShaderNodeCombineXYZ", {"X": segment, "Y": part})
    geometry = graph.stored_vector(geometry, name, numbers, "CURVE")
    geometry = graph.stored_vector(geometry, f"{name}_place", graph.vector_math("ADD", one, step), "CURVE")
    stored = graph.separate_xy(graph.attribute(name, "FLOAT_VECTOR"))
    return geometry, _Cut(*stored, graph.attribute(f"{name}_place", "FLOAT_VECTOR"))
