"""A Strength that can be keyed: a modifier that takes each point back toward its place on the line as drawn."""

from functools import partial

from bpy.types import NodesModifier, NodeTree, Object

from ...errors import StylizeError
from ..compat import Blender
from ..data.drawings import every_drawing
from ..data.nodes import ensure_modifier, modifier_of, move_to_top, remove_modifier
from ..journal import on_rollback
from ..schema import OFFSET, OPACITY_GAIN, WIDTH_GAIN
from .vector_math import VECTOR, VectorGraph

STYLE_STRENGTH = "Style Strength"
"""The name of the group, and of its modifier."""
STRENGTH = "Strength"
"""The input that is keyed."""


def build_strength() -> NodeTree:
    """Build the group. It reads what ties a result to its original, which is zero on any other stroke."""
    graph = VectorGraph(STYLE_STRENGTH, {STRENGTH: 1.0})
    interface: Blender = graph.tree.interface
    socket = interface.items_tree[STRENGTH]
    socket.subtype = "FACTOR"
    socket = interface.items_tree[STRENGTH]  # a new subtype makes a new socket
    socket.min_value, socket.max_value = 0.0, 1.0
    socket.description = "From the line as drawn to its full look"

    strength = graph.inputs[STRENGTH]
    loss = graph.subtract(strength, 1)
    offset = graph.scale(graph.attribute(OFFSET, VECTOR), loss)
    strokes = graph("SetPosition", {"Geometry": graph.inputs["Geometry"], "Offset": offset})
    for name, gain, default in (("radius", WIDTH_GAIN, 0.01), ("opacity", OPACITY_GAIN, 1.0)):
        as_drawn = graph.math("EXPONENT", graph.multiply(graph.attribute(gain), -1))
        factor = graph.multiply_add(graph.subtract(1, as_drawn), strength, as_drawn)
        strokes = graph.stored(strokes, name, graph.multiply(graph.attribute(name, default=default), factor))
    return graph.finish(strokes)


def find_modifier(obj: Object) -> NodesModifier | None:
    return modifier_of(obj, STYLE_STRENGTH)


def add_strength(obj: Object) -> NodesModifier:
    """Add the modifier, before all others, since it knows the points only as they were written."""
    if not any(OFFSET in drawing.data.attributes for drawing in every_drawing(obj)):
        raise StylizeError(f"{obj.name} has no stylized strokes. Stylize it first")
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
