"""Copies of an artist's node trees that give wires where the trees give tubes and fills. See `wires.py`."""

from collections.abc import Callable, Iterator

from bpy.types import Material, Node, NodeSocket, NodeTree, Object

from ..compat import Blender
from ..journal import note_created
from .nodes import Graph
from .wires import FILL, INSTANCE_SCALE, SLOT, WIDTH

_SHAPING = ("GeometryNodeCurveToMesh", "GeometryNodeFillCurve", "GeometryNodeSetMaterial")
_VIEWPORT = "GeometryNodeIsViewport"


def trees_in(tree: NodeTree) -> list[NodeTree]:
    """The tree and the groups in it, at any depth."""
    trees = [tree]
    for each in trees:
        trees += {inner: None for node in each.nodes if (inner := _group_of(node)) and inner not in trees}
    return trees


def nodes_in(tree: NodeTree) -> Iterator[Node]:
    return (node for each in trees_in(tree) for node in each.nodes if not node.mute)


def _group_of(node: Node) -> NodeTree | None:
    return getattr(node, "node_tree", None)


class Editor(Graph):
    """Adds nodes to a tree that is there already."""

    def __init__(self, tree: Blender) -> None:
        self.tree = tree

    def link(self, source: NodeSocket, target: NodeSocket) -> None:
        """Link them at once, since an edit is never finished as a new group is."""
        self.tree.links.new(source, target)

    def feed(self, socket: Blender) -> Blender:
        """What an input is given: a socket, a value, or None for no geometry."""
        links = [link for link in socket.links if not link.is_muted]
        return links[0].from_socket if links else getattr(socket, "default_value", None)

    def reroute(self, old: Blender, new: NodeSocket) -> None:
        for socket in [link.to_socket for link in old.links if not link.is_muted]:
            self.tree.links.new(new, socket)
        for link in old.links:  # an input that takes many links has kept the old one
            self.tree.links.remove(link)


def as_rendered(tree: NodeTree) -> NodeTree:
    """Return the tree, or a copy in which Is Viewport is false."""
    return _edit_copy(tree, (_VIEWPORT,), _leave_viewport)


def _leave_viewport(editor: Editor, node: Node) -> None:
    editor.reroute(node.outputs[0], editor("FunctionNodeInputBool"))


def as_wires(tree: NodeTree, materials: list[Material | None]) -> NodeTree:
    """Return the tree, or a copy that gives wires. They are marked with the numbers of these `materials`."""

    def edit(editor: Editor, node: Node) -> None:
        geometry = editor.feed(node.inputs[0])
        if geometry is None:
            return
        if node.bl_idname == "GeometryNodeSetMaterial":
            wire = _mark_material(editor, node, geometry, materials)
        elif node.bl_idname == "GeometryNodeFillCurve":
            wire = _outline_fill(editor, geometry)
        else:
            wire = _centre_tube(editor, node, geometry)
        editor.reroute(node.outputs[0], wire)

    return _edit_copy(tree, _SHAPING, edit)


def _edit_copy(tree: NodeTree, kinds: tuple[str, ...], edit: Callable[[Editor, Node], None]) -> NodeTree:
    """Only the groups that hold nodes of these kinds are copied."""
    if not any(node.bl_idname in kinds for node in nodes_in(tree)):
        return tree
    copy = note_created(tree.copy())
    copy.animation_data_clear()
    nodes: list[Blender] = [node for node in copy.nodes if not node.mute]
    for node in nodes:
        if node.bl_idname in kinds:
            edit(Editor(copy), node)
        elif (group := _group_of(node)) and (edited := _edit_copy(group, kinds, edit)) != group:
            node.node_tree = edited
    return copy


def _centre_tube(editor: Editor, node: Node, curve: NodeSocket) -> NodeSocket:
    if profile := editor.feed(node.inputs["Profile Curve"]):
        box = editor.node("BoundBox", {0: editor("CurveToMesh", {0: profile})}).outputs
        extent = editor("ShaderNodeVectorMath", {0: box["Max"], 1: box["Min"]}, operation="SUBTRACT")
        x, y, _ = editor.node("ShaderNodeSeparateXYZ", {0: extent}).outputs
        radius = editor.math("MULTIPLY", editor.math("MAXIMUM", x, y), 0.5)
        curve = editor.stored(curve, WIDTH, editor.math("MULTIPLY", radius, editor.feed(node.inputs["Scale"])))
    return editor("CurveToMesh", {0: curve})


def _outline_fill(editor: Editor, curve: NodeSocket) -> NodeSocket:
    wire = editor("CurveToMesh", {0: editor("SetSplineCyclic", {0: curve, "Cyclic": True})})
    return editor.stored(wire, FILL, editor.math("ADD", 1, 0))


def _mark_material(editor: Editor, node: Node, geometry: NodeSocket, materials: list[Material | None]) -> NodeSocket:
    """Edges can't have a material, so they get its number. That is found by putting it on a cube."""
    cube = editor("SetMaterial", {0: editor("MeshCube"), "Material": editor.feed(node.inputs["Material"])})
    number = editor.math("ADD", 0, 0)
    for index, material in enumerate(materials):
        if material:
            matches = editor("MaterialSelection", {"Material": material})
            number = editor.math("MAXIMUM", number, editor.math("MULTIPLY", matches, index + 1))
    slot = editor("SampleIndex", {0: cube, "Value": number}, domain="FACE")
    selection = editor.feed(node.inputs["Selection"])
    return editor("StoreNamedAttribute", {0: geometry, "Selection": selection, "Name": SLOT, "Value": slot})


def new_head(wire: Object | None) -> NodeTree:
    """To go before the modifiers. It puts the `wire` in the curves' place, or else notes their materials on them."""
    graph = Graph(".scratch", {})
    note_created(graph.tree)
    if wire:
        return graph.finish(graph("ObjectInfo", {"Object": wire}, out="Geometry"))
    return graph.finish(graph.stored(graph.inputs[0], SLOT, graph.math("ADD", graph.attribute("material_index"), 1)))


def new_tail() -> NodeTree:
    """To go after the modifiers. It makes instances real, and notes by how much they were scaled."""
    graph = Graph(".scratch", {})
    note_created(graph.tree)
    diagonal = graph("ShaderNodeVectorMath", {0: graph("InputInstanceScale")}, out="Value", operation="LENGTH")
    scale = graph.math("DIVIDE", diagonal, 3**0.5)
    return graph.finish(
        graph("RealizeInstances", {0: graph.stored(graph.inputs[0], INSTANCE_SCALE, scale, "INSTANCE")})
    )
