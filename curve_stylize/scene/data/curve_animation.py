"""What changes a curve's shape over time, which a result that is made on one frame can't follow."""

from bpy.types import Modifier, NodeTree, Object

from ..compat import Blender
from .keyframes import fcurves
from .modifiers import rendered_modifiers, tree_of
from .wire_nodes import nodes_in, trees_in

_TIMED_MODIFIERS = ("BUILD", "CLOTH", "MESH_CACHE", "MESH_SEQUENCE_CACHE", "SOFT_BODY", "WAVE")
_TIMED_NODES = ("GeometryNodeInputSceneTime", "GeometryNodeSimulationOutput")
_PLACING = ("location", "rotation", "scale", "delta_", "pose.", "constraints")


def find_animated(obj: Object) -> list[str]:
    """Return what is animated, in words."""
    paths = animated_paths(obj.data)
    found = {
        "bevel start or end": any(path.startswith("bevel_factor_") for path in paths),
        "bevel": any(path in ("bevel_depth", "extrude", "offset") for path in paths),
        "points": any(path.startswith("splines") for path in paths),
        "shape keys": bool(animated_paths(getattr(obj.data, "shape_keys", None))),
    }
    found |= {f"{modifier.name} modifier": _is_animated(obj, modifier) for modifier in rendered_modifiers(obj)}
    return [name for name, is_animated in found.items() if is_animated]


def is_moving(obj: Object) -> bool:
    """Whether its place may change over time, by its own or a parent's animation or constraints."""
    chain = _with_parents(obj)
    is_keyed = any(path.startswith(_PLACING) for each in chain for path in animated_paths(each))
    return is_keyed or any(len(each.constraints) for each in chain)


def animated_paths(block: Blender) -> list[str]:
    """By keys, drivers or NLA strips."""
    animation = block and block.animation_data
    if not animation:
        return []
    actions = [strip.action for track in animation.nla_tracks for strip in track.strips if strip.action]
    bags = [bag for action in actions for layer in action.layers for strip in layer.strips for bag in strip.channelbags]
    curves = [*fcurves(block), *animation.drivers, *(curve for bag in bags for curve in bag.fcurves)]
    return [curve.data_path for curve in curves if not curve.mute]


def count_timed_nodes(tree: NodeTree) -> int:
    return sum(node.bl_idname in _TIMED_NODES for node in nodes_in(tree))


def _is_animated(obj: Object, modifier: Modifier) -> bool:
    own = modifier.path_from_id()
    if modifier.type in _TIMED_MODIFIERS or any(path.startswith(own) for path in animated_paths(obj)):
        return True
    values = [getattr(modifier, item.identifier) for item in modifier.bl_rna.properties if item.type == "POINTER"]
    if tree := tree_of(modifier):
        if any(map(animated_paths, trees_in(tree))) or count_timed_nodes(tree):
            return True
        values += [getattr(socket, "default_value", None) for node in nodes_in(tree) for socket in node.inputs]
    return any(_moves_against(value, obj) for value in values if isinstance(value, Object))


def _moves_against(guide: Object, obj: Object) -> bool:
    """Whether an object that shapes the curve changes, or one of the two moves without the other."""
    if animated_paths(guide.data) or animated_paths(getattr(guide.data, "shape_keys", None)):
        return True
    if any(path.startswith("pose.") for path in animated_paths(guide)):
        return True
    apart = _with_parents(guide) ^ _with_parents(obj)
    return any(path.startswith(_PLACING) for each in apart for path in animated_paths(each))


def _with_parents(obj: Object | None) -> set[Object]:
    return {obj, *_with_parents(obj.parent)} if obj else set()
