"""Storing, looking up and deleting on the geometry sockets of a node group."""

from typing import Any

from bpy.types import NodeSocket

from .node_math import Value
from .vector_math import VectorGraph

COLOUR = "FLOAT_COLOR"


class GeometryGraph(VectorGraph):
    def combine(self, x: Value = 0.0, y: Value = 0.0, z: Value = 0.0) -> NodeSocket:
        return self("ShaderNodeCombineXYZ", {"X": x, "Y": y, "Z": z})

    def is_not(self, condition: NodeSocket) -> NodeSocket:
        return self.subtract(1, condition)

    def store(
        self, geometry: NodeSocket, name: str, value: Any, kind: str = "FLOAT", domain: str = "POINT"
    ) -> NodeSocket:
        """Return the geometry with a named attribute of any type."""
        inputs: dict[str | int, Any] = {"Geometry": geometry, "Name": name, "Value": value}
        return self("StoreNamedAttribute", inputs, data_type=kind, domain=domain)

    def look_up(
        self, geometry: NodeSocket, value: NodeSocket, index: Value, kind: str = "FLOAT", domain: str = "POINT"
    ) -> NodeSocket:
        """Return what a field is on one element of another geometry."""
        inputs: dict[str | int, Any] = {"Geometry": geometry, "Value": value, "Index": index}
        return self("SampleIndex", inputs, data_type=kind, domain=domain, clamp=True)

    def total(self, value: Value, group: Value, kind: str = "FLOAT", out: str = "Total") -> NodeSocket:
        """Return the sum over the points of each group. "Leading" sums up to each point, and "Trailing" before it."""
        return self("AccumulateField", {"Value": value, "Group ID": group}, out=out, data_type=kind)

    def on_domain(self, value: NodeSocket, domain: str, kind: str = "FLOAT") -> NodeSocket:
        return self("FieldOnDomain", {"Value": value}, domain=domain, data_type=kind)

    def delete(self, geometry: NodeSocket, selection: NodeSocket, domain: str) -> NodeSocket:
        return self("DeleteGeometry", {"Geometry": geometry, "Selection": selection}, domain=domain)

    def move(self, geometry: NodeSocket, position: NodeSocket) -> NodeSocket:
        return self("SetPosition", {"Geometry": geometry, "Position": position})

    def join(self, *geometries: NodeSocket) -> NodeSocket:
        """Return the geometries as one, with their elements in the order given."""
        node = self.node("JoinGeometry")
        for geometry in reversed(geometries):  # the last link comes first
            self.link(geometry, node.inputs[0])
        return node.outputs[0]

    def remove_attributes(self, geometry: NodeSocket, *names: str) -> NodeSocket:
        """Return the geometry without these attributes. A name may end in an asterisk, which stands for anything."""
        for name in names:
            node = self.node("RemoveAttribute", {"Geometry": geometry, "Name": name})
            if name.endswith("*"):
                self.set_mode(node, "Pattern Mode", "Wildcard")
            geometry = node.outputs[0]
        return geometry

    @staticmethod
    def set_mode(node: Any, label: str, choice: str) -> None:
        """Choose from a node's menu, which is an input in Blender 5 and a property before that."""
        if label in node.inputs:
            node.inputs[label].default_value = choice
        else:
            setattr(node, label.lower().replace(" ", "_"), choice.upper().replace("-", ""))
