"""Building Geometry Nodes groups in code."""

from collections.abc import Callable, Mapping
from typing import Any

from ..compat import Blender, blend, set_inputs

_MARK = "curve_stylize_nodes"
_SOCKETS = {float: "NodeSocketFloat", int: "NodeSocketInt", bool: "NodeSocketBool", type(None): "NodeSocketObject"}


class Graph:
    """A new group with geometry in and out, and an input for each of `defaults`."""

    def __init__(self, name: str, defaults: Mapping[str, Any]) -> None:
        self.tree = blend().node_groups.new(name, "GeometryNodeTree")
        self.tree.is_modifier, self.tree[_MARK] = True, name
        for side in ("INPUT", "OUTPUT"):
            self.tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        for label, default in defaults.items():
            self.tree.interface.new_socket(label, socket_type=_SOCKETS[type(default)]).default_value = default
        self.inputs = self.tree.nodes.new("NodeGroupInput").outputs

    def node(self, kind: str, inputs: Mapping[str | int, Any] | None = None, **properties: Any) -> Blender:
        node = self.tree.nodes.new(kind if "Node" in kind else f"GeometryNode{kind}")
        column, row = divmod(len(self.tree.nodes), 5)
        node.location = 220 * column, -220 * row
        for name, value in properties.items():
            setattr(node, name, value)
        for key, value in (inputs or {}).items():
            if hasattr(value, "is_output"):
                self.tree.links.new(value, node.inputs[key])
            else:
                node.inputs[key].default_value = value
        return node

    def __call__(
        self, kind: str, inputs: Mapping[str | int, Any] | None = None, out: str | int = 0, **properties: Any
    ) -> Blender:
        """A new node's output."""
        return self.node(kind, inputs, **properties).outputs[out]

    def math(self, operation: str, *values: Any, clamp: bool = False) -> Blender:
        return self("ShaderNodeMath", dict(enumerate(values)), operation=operation, use_clamp=clamp)

    def attribute(self, name: str, kind: str = "FLOAT", default: float | None = None) -> Blender:
        value, exists = self.node("InputNamedAttribute", {"Name": name}, data_type=kind).outputs
        return value if default is None else self.either(exists, value, default)

    def either(self, condition: Blender, yes: Any, no: Any, kind: str = "FLOAT") -> Blender:
        return self("Switch", {"Switch": condition, "True": yes, "False": no}, input_type=kind)

    def stored(self, geometry: Blender, name: str, value: Blender, domain: str = "POINT") -> Blender:
        return self("StoreNamedAttribute", {"Geometry": geometry, "Name": name, "Value": value}, domain=domain)

    def finish(self, geometry: Blender) -> Blender:
        self.node("NodeGroupOutput", {0: geometry})
        return self.tree


def modifier_of(obj: Blender, name: str) -> Blender | None:
    """The modifier that uses our group of that name, whatever either is called now."""
    return next(
        (
            item
            for item in obj.modifiers
            if item.type == "NODES" and item.node_group and item.node_group.get(_MARK) == name
        ),
        None,
    )


def ensure_modifier(obj: Blender, name: str, build: Callable[[], Blender], inputs: dict[str, Any]) -> Blender:
    modifier = modifier_of(obj, name)
    if modifier is None:
        modifier = obj.modifiers.new(name, "NODES")
        modifier.node_group = (
            next((tree for tree in blend().node_groups if tree.get(_MARK) == name and tree.is_editable), None)
            or build()
        )
    set_inputs(modifier, inputs)
    return modifier


def remove_modifier(obj: Blender, name: str) -> None:
    if modifier := modifier_of(obj, name):
        tree = modifier.node_group
        obj.modifiers.remove(modifier)
        if not tree.users:
            blend().node_groups.remove(tree)
