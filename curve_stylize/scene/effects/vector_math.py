"""Arithmetic on the vector and integer sockets of a node group."""

from collections.abc import Sequence
from typing import Any, cast

from bpy.types import GeometryNodeIndexSwitch, NodeSocket

from .node_math import MathGraph, Value

VECTOR = "FLOAT_VECTOR"


class VectorGraph(MathGraph):
    def vector(self, operation: str, *values: Any) -> NodeSocket:
        return self("ShaderNodeVectorMath", dict(enumerate(values)), operation=operation)

    def measure(self, operation: str, *values: Any) -> NodeSocket:
        """Return the result of a vector operation that gives one number."""
        return self("ShaderNodeVectorMath", dict(enumerate(values)), out="Value", operation=operation)

    def scale(self, vector: NodeSocket, factor: Value) -> NodeSocket:
        return self.vector("MULTIPLY", vector, (factor,) * 3 if isinstance(factor, float) else factor)

    def mix(self, a: Value, b: Value, factor: NodeSocket) -> NodeSocket:
        return self.multiply_add(self.subtract(b, a), factor, a)

    def mix_vectors(self, a: NodeSocket, b: NodeSocket, factor: NodeSocket) -> NodeSocket:
        return self.vector("MULTIPLY_ADD", self.vector("SUBTRACT", b, a), factor, a)

    def whole(self, operation: str, *values: NodeSocket | int) -> NodeSocket:
        """Return the result of an operation on integers, which stays exact where a float would not."""
        return self("FunctionNodeIntegerMath", dict(enumerate(values)), operation=operation)

    def sample(self, geometry: NodeSocket, value: NodeSocket, index: NodeSocket, kind: str = VECTOR) -> NodeSocket:
        """Return what a field is at a point of another geometry."""
        return self("SampleIndex", {"Geometry": geometry, "Value": value, "Index": index}, data_type=kind)

    def pick(self, index: NodeSocket, choices: Sequence[NodeSocket], kind: str) -> NodeSocket:
        switch = self.node("IndexSwitch", {"Index": index}, data_type=kind)
        items = cast(GeometryNodeIndexSwitch, switch).index_switch_items
        while len(items) < len(choices):
            items.new()
        for number, choice in enumerate(choices):
            self.link(choice, switch.inputs[str(number)])
        return switch.outputs["Output"]
