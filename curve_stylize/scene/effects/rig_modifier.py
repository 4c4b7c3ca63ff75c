"""The modifier that plays a rig, and the helper that holds its guide. The helper is in no scene."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

import numpy as np
from bpy.types import Mesh, NodesModifier, Object

from ...arrays import Floats
from ..compat import blend, get_input, has_input
from ..data.nodes import add_modifier, discard_group, set_group, set_inputs
from ..data.tables import write_column
from ..journal import assign_item, discard_if_unused, discard_part, is_discarded, note_created
from ..schema import GUIDE_RADIUS, GUIDE_STATE, NODE_GROUP
from .rig_nodes import KEYPOINTS, PLAY_RIG, READY, TABLE, build_play_rig, keypoint_input
from .strength import move_after_strength

_LEAST_CAPACITY = 16  # key-points; a group serves rigs up to a power of two, so that few groups are needed


def _is_ours(modifier: NodesModifier) -> bool:
    tree = modifier.node_group
    return str(tree.get(NODE_GROUP, "")).startswith(PLAY_RIG) if tree else modifier.name == PLAY_RIG


def find(rig: Object) -> NodesModifier | None:
    """Return the rig's modifier, even if its group has been deleted."""
    modifiers = (item for item in rig.modifiers if isinstance(item, NodesModifier) and not is_discarded(item))
    return next(filter(_is_ours, modifiers), None)


def read_input(rig: Object, name: str) -> Any:
    """Return None if the rig has no such input."""
    modifier = find(rig)
    return get_input(modifier, name) if modifier and has_input(modifier, name) else None


def list_followed(rig: Object) -> list[Object | None]:
    """Return the empties that the modifier follows. Blender changes these in a copy, to the copies of the empties."""
    return [read_input(rig, keypoint_input(index)) for index in range(read_input(rig, KEYPOINTS) or 0)]


def follow_copies(rig: Object, copies: Mapping[Object, Object]) -> None:
    """Have the modifier follow the copy of each empty in that one's place."""
    if modifier := find(rig):
        followed = enumerate(list_followed(rig))
        set_inputs(modifier, {keypoint_input(index): copies.get(empty) for index, empty in followed if empty})


def read_state(rig: Object) -> Mapping[str, Any]:
    """Return what was stored with the guide, or nothing if the rig is not ready to play."""
    helper = read_input(rig, READY) and read_input(rig, TABLE)
    return helper.data.get(GUIDE_STATE, {}) if helper and helper.data else {}


def pause(rig: Object) -> None:
    """Have the modifier leave the strokes as they are, until `install` is called again."""
    if (modifier := find(rig)) and read_input(rig, READY):
        set_inputs(modifier, {READY: False})


def install(rig: Object, keypoints: Sequence[Object], helper: Object, values: Mapping[str, Any]) -> None:
    """Give the rig a modifier that follows the key-points, with the `values` of its other inputs."""
    capacity = max(_LEAST_CAPACITY, 1 << (len(keypoints) - 1).bit_length())
    name = f"{PLAY_RIG} {capacity}"
    modifier = find(rig)
    old_tree = modifier.node_group if modifier else None
    if modifier is None or old_tree is None or old_tree.get(NODE_GROUP) != name:
        tree = next((tree for tree in blend().node_groups if tree.get(NODE_GROUP) == name and tree.is_editable), None)
        tree = tree or note_created(build_play_rig(name, capacity))
        if modifier:
            set_group(modifier, tree)
        else:
            modifier = add_modifier(rig, PLAY_RIG, tree)
            move_after_strength(rig, modifier)
    followed = [*keypoints, *[None] * (capacity - len(keypoints))]
    empties = {keypoint_input(index): keypoint for index, keypoint in enumerate(followed)}
    inputs = {**empties, **values, KEYPOINTS: len(keypoints), TABLE: helper, READY: True}
    changed = {key: value for key, value in inputs.items() if read_input(rig, key) != value}
    set_inputs(modifier, changed)


def write_helper(rig: Object, rows: Floats, radii: Floats, state: Mapping[str, Any]) -> Object:
    """Return a new helper with the table's `rows` (n, 3) and `radii` (n,). A copy of the rig may share the old one."""
    _discard_helper(rig)
    mesh = note_created(blend().meshes.new(f"{rig.name} Guide"))
    mesh.vertices.add(len(rows))
    mesh.attributes["position"].data.foreach_set("vector", rows.astype(np.float32).ravel())  # type: ignore[attr-defined]
    write_column(cast(Any, mesh), GUIDE_RADIUS, "POINT", radii)
    assign_item(mesh, GUIDE_STATE, dict(state))
    helper = note_created(blend().objects.new(mesh.name, mesh))
    helper.hide_viewport = helper.hide_render = True  # Append puts it in the scene
    return helper


def _discard_helper(rig: Object) -> None:
    if (modifier := find(rig)) and (helper := read_input(rig, TABLE)):
        set_inputs(modifier, {TABLE: None})
        discard_if_unused(helper)
        discard_if_unused(cast(Mesh, helper.data))


def remove(rig: Object) -> None:
    if modifier := find(rig):
        _discard_helper(rig)
        discard_part(modifier, rig.modifiers.remove)
        if modifier.node_group:
            discard_group(modifier.node_group)


def let_go(rig: Object) -> None:
    """Make the modifier point to no data-block. It keeps its place in the stack, and `install` mends it."""
    if modifier := find(rig):
        empties = map(keypoint_input, range(read_input(rig, KEYPOINTS) or 0))
        set_inputs(modifier, {**dict.fromkeys(empties), TABLE: None, READY: False})
        modifier.node_group = None
        modifier.name = PLAY_RIG
