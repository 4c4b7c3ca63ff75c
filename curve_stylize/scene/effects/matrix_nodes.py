"""Nodes that pick the matrix of one of many objects.

Blender goes through the whole group for each node and link that is added, so a node for each of hundreds of objects
would take many seconds. They are read in blocks instead, by an inner group that is built once.
"""

from collections.abc import Sequence

from bpy.types import NodeSocket, NodeTree

from ..data.nodes import find_group
from ..journal import note_created
from .vector_math import VectorGraph

_PICK_MATRIX = "Pick Matrix"
_INDEX = "Index"
_BLOCK = 32  # objects; about the square root of the most that a rig has, so that both groups stay small


def pick_matrix(graph: VectorGraph, index: NodeSocket, objects: Sequence[NodeSocket]) -> NodeSocket:
    """Return the matrix of the object with that index, in the space of the modifier's own."""
    if len(objects) <= _BLOCK:
        matrices = [
            graph("ObjectInfo", {"Object": obj}, out="Transform", transform_space="RELATIVE") for obj in objects
        ]
        return graph.pick(index, matrices, "MATRIX")
    inner = find_group(_PICK_MATRIX, _INDEX) or note_created(_build_block())
    index_in_block = graph.whole("MODULO", index, _BLOCK)
    blocks = (objects[start : start + _BLOCK] for start in range(0, len(objects), _BLOCK))
    matrices = [graph("Group", dict(enumerate([index_in_block, *block])), node_tree=inner) for block in blocks]
    return graph.pick(graph.whole("DIVIDE", index, _BLOCK), matrices, "MATRIX")


def _build_block() -> NodeTree:
    objects = dict.fromkeys(f"Object {number + 1}" for number in range(_BLOCK))
    graph = VectorGraph(_PICK_MATRIX, {_INDEX: 0, **objects}, output="NodeSocketMatrix")
    return graph.finish(pick_matrix(graph, graph.inputs[_INDEX], [graph.inputs[name] for name in objects]))
