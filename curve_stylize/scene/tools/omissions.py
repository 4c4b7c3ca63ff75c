"""What a batch can't reach, or may get wrong, named for the report."""

from collections.abc import Iterable, Iterator

from bpy.types import ID, NodesModifier, NodeTree, Object

from ..compat import blend, context, has_item, present
from ..data.splines import CURVE_TYPES
from ..schema import NODE_GROUP
from ..transaction import Transaction

_LINE_MAKERS = tuple(
    f"GeometryNode{name}"
    for name in (
        "CurveArc",
        "CurvePrimitive",
        "CurveQuadraticBezier",
        "CurveSpiral",
        "CurveStar",
        "CurvesToGreasePencil",
        "EdgePathsToCurves",
        "MeshToCurve",
        "PointsToCurves",
        "StringToCurves",
    )
)
"""How the names start of the nodes that make new lines. Other nodes only move or copy those that we have redrawn."""
_IMPORTERS = ("GeometryNodeObjectInfo", "GeometryNodeCollectionInfo")
_MOST_STEPS_TO_OBJECT = 4  # as from a node group, by a material and a mesh, to the object


def artists_node_groups(obj: Object) -> list[NodeTree]:
    """Of its Geometry Nodes modifiers that render."""
    groups = [item.node_group for item in obj.modifiers if isinstance(item, NodesModifier) and item.show_render]
    return [group for group in groups if group and not has_item(group, NODE_GROUP)]


def _node_types(groups: list[NodeTree]) -> Iterator[str]:
    """Of the nodes that lead somewhere, in nested groups too."""
    groups = list(groups)
    for group in groups:
        for node in dict.fromkeys(present(link.from_node) for link in group.links):
            if not node.mute:
                yield node.bl_idname
                if (inner := getattr(node, "node_tree", None)) and inner not in groups:
                    groups.append(inner)


def name_generated(objects: Iterable[Object], transaction: Transaction) -> None:
    """Strokes that exist only after the modifiers. A curve is taken with its modifiers, and so has none."""
    for obj in objects:
        if obj.type in CURVE_TYPES:
            continue
        makers = (*_LINE_MAKERS, *_IMPORTERS) if obj.type == "GREASEPENCIL" else _LINE_MAKERS
        if any(name.startswith(makers) for name in _node_types(artists_node_groups(obj))):
            advice = "; Bake to Drawings can stylize them" if obj.type == "GREASEPENCIL" else ""
            transaction.skip("modifier", f"the lines that Geometry Nodes make stay plain{advice}", name=obj.name)
    scene = context().scene
    if scene.render.use_freestyle and any(layer.use and layer.use_freestyle for layer in scene.view_layers):
        transaction.note(f"The Freestyle lines of {scene.name} stay plain, since they exist only in the render")


def name_blocked_drivers(transaction: Transaction) -> None:
    """Call it when the scene has been evaluated, since that is when Blender finds out."""
    data = blend()
    kinds = [getattr(data, item.identifier) for item in data.bl_rna.properties if item.type == "COLLECTION"]
    for block in (block for kind in kinds for block in kind):
        if _has_blocked_driver(block) or _has_blocked_driver(getattr(block, "node_tree", None)):
            names = ", ".join(sorted(user.name for user in _objects_using(block))) or block.name
            transaction.note(f"May be wrong, since a Python driver was blocked or failed: {names}")


def _has_blocked_driver(block: ID | None) -> bool:
    animation = getattr(block, "animation_data", None)
    drivers = [curve.driver for curve in animation.drivers if not curve.mute] if animation else []
    return any(item.type == "SCRIPTED" and not (item.is_simple_expression or item.is_valid) for item in drivers)


def _objects_using(block: ID) -> list[Object]:
    blocks = {block}
    for _ in range(_MOST_STEPS_TO_OBJECT + 1):
        if objects := [each for each in blocks if isinstance(each, Object)]:
            return objects
        if block.id_type in ("SCENE", "WORLD"):
            break
        blocks = set().union(*blend().user_map(subset=list(blocks)).values())
    return []
