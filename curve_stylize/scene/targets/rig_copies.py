"""Giving key-points of its own to a rig that was duplicated without them."""

from bpy.types import Object

from ..compat import Blender, blend
from ..data.keyframes import copy_actions
from ..data.objects import kind_of, link_beside, why_unwritable
from ..data.records import read_record
from ..data.relations import forget_relations
from ..effects import rig_modifier
from ..journal import note_created
from ..schema import RIG, RIG_TOKEN
from . import membership, rigs


def find_copies() -> list[Object]:
    """Return the rigs that still have an older rig's token, as a new copy does."""
    marked = [obj for obj in blend().objects if obj.type == "GREASEPENCIL" and obj.get(RIG_TOKEN)]
    marked = sorted((obj for obj in marked if kind_of(obj) == RIG), key=lambda rig: rig.session_uid)
    oldest = {rig[RIG_TOKEN]: rig for rig in reversed(marked)}
    return [rig for rig in marked if rig != oldest[rig[RIG_TOKEN]] and not why_unwritable(rig)]


def complete_copy(rig: Object) -> bool:
    """Copy its original's key-points, if it is a new copy that has none. Return whether it was."""
    original = _find_original(rig)
    if original is None:
        return False
    keypoints = [keypoint for stroke in rigs.strokes_of(original) for keypoint in stroke]
    # Paint goes by the order of the key-points' names, which the copies' names must therefore keep.
    copies = {keypoint: note_created(keypoint.copy()) for keypoint in sorted(keypoints, key=lambda obj: obj.name)}
    counterparts = {original: rig, **copies}
    for copy in copies.values():
        _point_to_counterparts(copy, counterparts)
        link_beside(copy, rig)
    forget_relations()
    copy_actions(list(copies.values()))
    membership.mark_keypoints(rig, list(copies.values()))
    rig_modifier.follow_copies(rig, copies)
    return True


def _find_original(rig: Object) -> Object | None:
    """One that is in another pose won't do, since its key-points would change the line. An appended rig may be so."""
    token = rig.get(RIG_TOKEN)
    alike = membership.find_rigs(token) if token else []
    older = alike[: alike.index(rig)] if rig in alike else []
    if not older or membership.list_keypoints(rig) or not membership.drop_deleted([rig]):
        return None
    in_same_pose = (other for other in older if read_record(other, "state") == read_record(rig, "state"))
    return next((other for other in in_same_pose if other.is_editable and membership.list_keypoints(other)), None)


def _point_to_counterparts(copy: Object, counterparts: dict[Object, Object]) -> None:
    """Its parent, constraints and drivers go over to what was copied with it, as in Blender's own Duplicate."""
    if copy.parent in counterparts:
        inverse = copy.matrix_parent_inverse.copy()  # a new parent resets it
        copy.parent = counterparts[copy.parent]
        copy.matrix_parent_inverse = inverse
    constraints: Blender = copy.constraints
    for constraint in constraints:
        if getattr(constraint, "target", None) in counterparts:
            constraint.target = counterparts[constraint.target]
    drivers: Blender = copy.animation_data.drivers if copy.animation_data else ()
    for target in (target for curve in drivers for variable in curve.driver.variables for target in variable.targets):
        if target.id in counterparts:
            target.id = counterparts[target.id]
