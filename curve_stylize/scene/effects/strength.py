"""A Strength that can be keyed: a modifier that takes each point back toward its place on the line as drawn."""

from functools import partial

from bpy.types import NodesModifier, NodeSocket, NodeTree, Object

from ...errors import StylizeError
from ..compat import Blender
from ..data.drawings import every_drawing
from ..data.nodes import ensure_modifier, modifier_of, move_to_top, remove_modifier
from ..journal import on_rollback
from ..schema import OFFSET, OPACITY_GAIN, PATTERN_OFFSET, SHADED_FILL, SHADING, WIDTH_GAIN
from .vector_math import VECTOR, VectorGraph

STYLE_STRENGTH = "Style Strength"
"""The name of the group, and of its modifier."""
STRENGTH = "Strength"
"""The input that is keyed."""

_OFFSETS = (OFFSET, PATTERN_OFFSET)
_TRACES = (*_OFFSETS, WIDTH_GAIN, OPACITY_GAIN, SHADING)
"""The attributes by which a look can be taken back."""


def build_strength() -> NodeTree:
    """Build the group. It reads what ties a result to its original, which is zero on any other stroke."""
    graph = VectorGraph(STYLE_STRENGTH, {STRENGTH: 1.0})
    interface: Blender = graph.tree.interface
    socket = interface.items_tree[STRENGTH]
    socket.subtype = "FACTOR"
    socket = interface.items_tree[STRENGTH]  # a new subtype makes a new socket
    socket.min_value, socket.max_value = 0.0, 1.0
    socket.description = "0 shows the line as drawn, and 1 its full look"

    strength = graph.inputs[STRENGTH]
    loss = graph.subtract(strength, 1)
    offset = graph.scale(graph.vector("ADD", *(graph.attribute(name, VECTOR) for name in _OFFSETS)), loss)
    strokes = graph("SetPosition", {"Geometry": graph.inputs["Geometry"], "Offset": offset})
    for name, gain, default in (("radius", WIDTH_GAIN, 0.01), ("opacity", OPACITY_GAIN, 1.0)):
        as_drawn = graph.math("EXPONENT", graph.multiply(graph.attribute(gain), -1))
        factor = graph.multiply_add(graph.subtract(1, as_drawn), strength, as_drawn)
        strokes = graph.stored(strokes, name, graph.multiply(graph.attribute(name, default=default), factor))
    return graph.finish(_fade_shading(graph, strokes, strength))


def _fade_shading(graph: VectorGraph, strokes: NodeSocket, strength: NodeSocket) -> NodeSocket:
    """Shading has no place on a line to go back to. It fades, and the solid fill that it stands for comes back."""
    fade = graph.either(graph.is_greater(graph.attribute(SHADING), 0), strength, 1.0)
    strokes = graph.stored(strokes, "opacity", graph.multiply(graph.attribute("opacity"), fade))
    solid = graph.multiply(graph.attribute(SHADED_FILL), graph.subtract(1, strength))
    fill_opacity = graph.maximum(graph.multiply(graph.attribute("fill_opacity", default=1.0), fade), solid)
    return graph.stored(strokes, "fill_opacity", fill_opacity, "CURVE")


def find_modifier(obj: Object) -> NodesModifier | None:
    return modifier_of(obj, STYLE_STRENGTH)


def add_strength(obj: Object) -> NodesModifier:
    """Add the modifier, before all others, since it knows the points only as they were written."""
    if not any(name in drawing.data.attributes for drawing in every_drawing(obj) for name in _TRACES):
        raise StylizeError(
            f"{obj.name} has no style to weaken. Stylize it first. For a rig or text, choose a look with a pattern"
        )
    modifier = ensure_modifier(obj, STYLE_STRENGTH, build_strength, {})
    move_to_top(obj, modifier)
    return modifier


def remove_strength(obj: Object) -> None:
    remove_modifier(obj, STYLE_STRENGTH)


def move_after_strength(obj: Object, modifier: NodesModifier) -> None:
    """Put a modifier first in the stack, or second if the first is the Strength."""
    index = obj.modifiers.find(modifier.name)
    wanted = int(obj.modifiers[0] == find_modifier(obj))
    if index != wanted:
        obj.modifiers.move(index, wanted)
        on_rollback(partial(obj.modifiers.move, wanted, index))
