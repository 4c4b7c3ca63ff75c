"""Building Geometry Nodes groups in code, and the modifiers that use them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, cast

import numpy as np
from bpy.types import GeometryNodeTree, Node, NodesModifier, NodeSocket, NodeTree, Object

from ..compat import Blender, blend, get_input, has_input, put_input, stored_inputs
from ..journal import assign, discard_if_unused, discard_part, is_discarded, note_created, on_rollback, plain_value
from ..schema import NODE_GROUP
from .keyframes import remove_keys

_SOCKETS = {float: "NodeSocketFloat", int: "NodeSocketInt", bool: "NodeSocketBool", type(None): "NodeSocketObject"}
_GEOMETRY = "NodeSocketGeometry"
_NODES_A_COLUMN = 5
_NODE_SPACING = 220  # in the node editor's units, so that an artist who opens the group can read it


class Graph:
    """A new group with geometry in and out, and an input for each of `defaults`.

    Blender goes through the whole group, link by link, after every change. So links and places wait for `finish`.
    A group that serves only inside others may give another type of socket as its `output`.
    """

    def __init__(self, name: str, defaults: Mapping[str, Any], output: str = _GEOMETRY) -> None:
        self.tree = cast(GeometryNodeTree, blend().node_groups.new(name, "GeometryNodeTree"))
        self.tree.is_modifier = output == _GEOMETRY
        self.tree[NODE_GROUP] = name
        interface: Blender = self.tree.interface
        if output == _GEOMETRY:
            interface.new_socket("Geometry", socket_type=_GEOMETRY)
        interface.new_socket(output.removeprefix("NodeSocket"), in_out="OUTPUT", socket_type=output)
        for label, default in defaults.items():
            interface.new_socket(label, socket_type=_SOCKETS[type(default)]).default_value = default
        self.inputs = self.tree.nodes.new("NodeGroupInput").outputs
        self._links: list[tuple[NodeSocket, NodeSocket]] = []

    def link(self, source: NodeSocket, target: NodeSocket) -> None:
        self._links.append((source, target))

    def node(self, kind: str, inputs: Mapping[str | int, Any] | None = None, **properties: Any) -> Node:
        """A new node. Each of `inputs`, by name or by number, is a socket to link to it or a value to give it."""
        node = self.tree.nodes.new(kind if "Node" in kind else f"GeometryNode{kind}")
        for name, value in properties.items():
            if getattr(node, name) != value:
                setattr(node, name, value)
        for socket, value in (inputs or {}).items():
            if hasattr(value, "is_output"):
                self.link(value, node.inputs[socket])
            else:
                cast(Blender, node.inputs[socket]).default_value = value
        return node

    def __call__(
        self, kind: str, inputs: Mapping[str | int, Any] | None = None, out: str | int = 0, **properties: Any
    ) -> NodeSocket:
        """A new node's output."""
        return self.node(kind, inputs, **properties).outputs[out]

    def math(self, operation: str, *values: Any, clamp: bool = False) -> NodeSocket:
        return self("ShaderNodeMath", dict(enumerate(values)), operation=operation, use_clamp=clamp)

    def attribute(self, name: str, kind: str = "FLOAT", default: float | None = None) -> NodeSocket:
        """A named attribute, with the `default` where there is none."""
        value, exists = self.node("InputNamedAttribute", {"Name": name}, data_type=kind).outputs
        return value if default is None else self.either(exists, value, default)

    def either(self, condition: NodeSocket, yes: Any, no: Any, kind: str = "FLOAT") -> NodeSocket:
        return self("Switch", {"Switch": condition, "True": yes, "False": no}, input_type=kind)

    def stored(self, geometry: NodeSocket, name: str, value: NodeSocket, domain: str = "POINT") -> NodeSocket:
        return self("StoreNamedAttribute", {"Geometry": geometry, "Name": name, "Value": value}, domain=domain)

    def call(self, inner: NodeTree, inputs: Mapping[str, NodeSocket]) -> NodeSocket:
        """Return the output of an inner group. It gets this group's inputs of the same names, unless given `inputs`."""
        cast(GeometryNodeTree, inner).is_modifier = False
        node = self.node("Group", node_tree=inner)
        for socket in node.inputs:
            self.link(inputs[socket.name] if socket.name in inputs else self.inputs[socket.name], socket)
        return node.outputs[0]

    def finish(self, result: NodeSocket) -> NodeTree:
        self.node("NodeGroupOutput", {0: result})
        with _analysis_put_off(self.tree):
            for source, target in self._links:
                self.tree.links.new(source, target)
        columns, rows = np.divmod(np.arange(len(self.tree.nodes)), _NODES_A_COLUMN)
        self.tree.nodes.foreach_set("location", _NODE_SPACING * np.column_stack([columns, -rows]).ravel().astype("f"))
        return self.tree


@contextmanager
def _analysis_put_off(tree: NodeTree) -> Iterator[None]:
    """Give the group a loop for the time being. Blender skips much of its work after each change to such a group."""
    one, other = (tree.nodes.new("ShaderNodeMath") for _ in range(2))
    tree.links.new(one.outputs[0], other.inputs[0])
    tree.links.new(other.outputs[0], one.inputs[0])
    yield
    tree.nodes.remove(one)
    tree.nodes.remove(other)


def discard_group(tree: NodeTree) -> None:
    """Remove it at the end if nothing uses it then, and likewise the groups of ours that its nodes use."""
    discard_if_unused(tree)
    for inner in dict.fromkeys(getattr(node, "node_tree", None) for node in tree.nodes):
        if inner and inner.get(NODE_GROUP):
            discard_group(inner)


def modifier_of(obj: Object, name: str) -> NodesModifier | None:
    """The modifier that uses our group of that name, whatever either is called now."""
    return next((item for item in _node_modifiers(obj) if item.node_group and _is_ours(item.node_group, name)), None)


def _node_modifiers(obj: Object) -> list[NodesModifier]:
    return [item for item in obj.modifiers if isinstance(item, NodesModifier) and not is_discarded(item)]


def _is_ours(tree: NodeTree, name: str) -> bool:
    return bool(tree.get(NODE_GROUP) == name)


def modifier_or_remains(obj: Object, name: str) -> NodesModifier | None:
    """Also one whose group has been deleted."""
    emptied = (item for item in _node_modifiers(obj) if item.node_group is None and item.name == name)
    return modifier_of(obj, name) or next(emptied, None)


def add_modifier(obj: Object, name: str, tree: NodeTree) -> NodesModifier:
    active = obj.modifiers.active
    modifier = cast(NodesModifier, obj.modifiers.new(name, "NODES"))

    def take_back() -> None:
        obj.modifiers.remove(modifier)
        obj.modifiers.active = active

    on_rollback(take_back)
    modifier.node_group = tree
    return modifier


def set_group(modifier: NodesModifier, tree: NodeTree) -> None:
    inputs = {name: plain_value(value) for name, value in stored_inputs(modifier).items()}

    def put_inputs_back() -> None:
        for name, value in inputs.items():
            modifier[name] = value

    on_rollback(put_inputs_back)
    assign(modifier, node_group=tree)


def find_group(name: str, with_input: str = "Geometry") -> NodeTree | None:
    """Return a local group of ours with that name and that input, if the file has one."""
    trees = (tree for tree in blend().node_groups if _is_ours(tree, name) and tree.is_editable)
    return next((tree for tree in trees if with_input in cast(Blender, tree.interface).items_tree), None)


def renew_group(modifier: NodesModifier, name: str, build: Callable[[], NodeTree], newest_input: str) -> None:
    """Replace the modifier's group if it is from a release that didn't have that input. Values and keys stay."""
    if modifier.node_group and not has_input(modifier, newest_input):
        discard_group(modifier.node_group)
        set_group(modifier, find_group(name, newest_input) or note_created(build()))


def ensure_modifier(obj: Object, name: str, build: Callable[[], NodeTree], inputs: Mapping[str, Any]) -> NodesModifier:
    modifier = modifier_of(obj, name)
    if modifier is None:
        tree = find_group(name) or note_created(build())
        if modifier := modifier_or_remains(obj, name):
            set_group(modifier, tree)
        else:
            modifier = add_modifier(obj, name, tree)
    set_inputs(modifier, inputs)
    return modifier


def set_inputs(modifier: NodesModifier, values: Mapping[str, Any]) -> None:
    """Inputs that the artist has taken out of the group are passed over."""
    for name, value in values.items():
        if has_input(modifier, name):
            on_rollback(partial(put_input, modifier, name, get_input(modifier, name)))
            put_input(modifier, name, value)


def move_to_top(obj: Object, modifier: NodesModifier) -> None:
    if index := obj.modifiers.find(modifier.name):
        obj.modifiers.move(index, 0)
        on_rollback(partial(obj.modifiers.move, 0, index))


def remove_modifier(obj: Object, name: str) -> None:
    """With its keys, which may have outlived it, and its group if nothing else uses that."""
    modifier = modifier_or_remains(obj, name)
    if modifier or name not in obj.modifiers:
        prefix = modifier.path_from_id() if modifier else f'modifiers["{name}"]'
        remove_keys(obj, lambda path: path.startswith(prefix))
    if modifier:
        discard_part(modifier, obj.modifiers.remove)
        if modifier.node_group:
            discard_group(modifier.node_group)


def clear_modifiers(obj: Object) -> None:
    """Remove all of a new object's. Blender would go on counting it as a user of the objects in their inputs."""
    for modifier in _node_modifiers(obj):
        interface: Blender = modifier.node_group and modifier.node_group.interface
        for item in interface.items_tree if interface else ():
            if getattr(item, "socket_type", "") == "NodeSocketObject" and has_input(modifier, item.name):
                put_input(modifier, item.name, None)
    obj.modifiers.clear()
