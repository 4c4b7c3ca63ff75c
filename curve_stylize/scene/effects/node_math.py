"""Arithmetic on the sockets of a node group. Each call adds one node, and a condition is a float of 0 or 1."""

from collections.abc import Mapping
from typing import Any

from bpy.types import Node, NodeSocket

from ..data.nodes import Graph

Value = NodeSocket | float


class MathGraph(Graph):
    def add(self, a: Value, b: Value) -> NodeSocket:
        return self.math("ADD", a, b)

    def subtract(self, a: Value, b: Value, clamp: bool = False) -> NodeSocket:
        """With `clamp`, here and in `divide`, the result is held between 0 and 1."""
        return self.math("SUBTRACT", a, b, clamp=clamp)

    def multiply(self, a: Value, b: Value) -> NodeSocket:
        return self.math("MULTIPLY", a, b)

    def multiply_add(self, a: Value, b: Value, addend: Value) -> NodeSocket:
        return self.math("MULTIPLY_ADD", a, b, addend)

    def divide(self, a: Value, b: Value, clamp: bool = False) -> NodeSocket:
        return self.math("DIVIDE", a, b, clamp=clamp)

    def minimum(self, a: Value, b: Value) -> NodeSocket:
        return self.math("MINIMUM", a, b)

    def maximum(self, a: Value, b: Value) -> NodeSocket:
        return self.math("MAXIMUM", a, b)

    def is_less(self, a: Value, b: Value) -> NodeSocket:
        return self.math("LESS_THAN", a, b)

    def is_greater(self, a: Value, b: Value) -> NodeSocket:
        return self.math("GREATER_THAN", a, b)

    def are_both(self, a: NodeSocket, b: NodeSocket) -> NodeSocket:
        return self.multiply(a, b)

    def is_either(self, a: NodeSocket, b: NodeSocket) -> NodeSocket:
        return self.maximum(a, b)

    def is_not(self, condition: NodeSocket) -> NodeSocket:
        return self.subtract(1, condition)

    def is_equal(self, a: Value, b: Value) -> NodeSocket:
        """Return whether two whole numbers are the same."""
        return self.math("COMPARE", a, b, 0.5)

    def vector_math(self, operation: str, a: NodeSocket, b: NodeSocket) -> NodeSocket:
        return self("ShaderNodeVectorMath", {0: a, 1: b}, operation=operation)

    def stored_vector(self, geometry: NodeSocket, name: str, value: NodeSocket, domain: str = "POINT") -> NodeSocket:
        inputs: dict[str | int, object] = {"Geometry": geometry, "Name": name, "Value": value}
        return self("StoreNamedAttribute", inputs, domain=domain, data_type="FLOAT_VECTOR")

    def sum_over_stroke(self, value: NodeSocket) -> NodeSocket:
        """Return the sum of a field over each stroke's points. It must be read on strokes, where it is their mean."""
        mean = self("FieldOnDomain", {"Value": value}, domain="POINT")
        return self.multiply(mean, self("SplineLength", out="Point Count"))

    def separate_xyz(self, vector: NodeSocket) -> list[NodeSocket]:
        return list(self.node("ShaderNodeSeparateXYZ", {"Vector": vector}).outputs)

    def separate_xy(self, vector: NodeSocket) -> tuple[NodeSocket, NodeSocket]:
        outputs = self.node("ShaderNodeSeparateXYZ", {"Vector": vector}).outputs
        return outputs["X"], outputs["Y"]

    def at_point(self, value: NodeSocket, index: NodeSocket, kind: str = "FLOAT") -> NodeSocket:
        """Return what a field is at the point with that index."""
        return self("FieldAtIndex", {"Value": value, "Index": index}, domain="POINT", data_type=kind)


class SharingGraph(MathGraph):
    """A graph in which equal nodes are one. Blender goes through the whole group for each node that is added."""

    def __init__(self, name: str, defaults: Mapping[str, Any]) -> None:
        super().__init__(name, defaults)
        self._nodes: dict[object, Node] = {}

    def node(self, kind: str, inputs: Mapping[str | int, Any] | None = None, **properties: Any) -> Node:
        if kind == "JoinGeometry":  # it gets further links afterwards
            return super().node(kind, inputs, **properties)
        key = (kind, *(inputs or {}).items(), *properties.items())
        if key not in self._nodes:
            self._nodes[key] = super().node(kind, inputs, **properties)
        return self._nodes[key]
