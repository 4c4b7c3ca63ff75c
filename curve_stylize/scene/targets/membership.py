"""Which empties are a rig's key-points: its children, and those that the artist has given another parent.

The latter share a token with their rig, since a pointer to it would keep a deleted rig in the file.
"""

import uuid
from collections.abc import Sequence

from bpy.types import Object

from ..compat import blend, has_item, present
from ..data.objects import kind_of
from ..effects import rig_modifier
from ..journal import assign_item, is_discarded
from ..schema import ORDER, RIG, RIG_TOKEN


def list_keypoints(rig: Object) -> list[Object]:
    """Return them in no particular order."""
    token = rig.get(RIG_TOKEN)
    keypoints = []
    distant = []
    for obj in blend().objects:
        if (parent := obj.parent) is None or not has_item(obj, ORDER):
            continue
        if parent == rig:
            keypoints.append(obj)
        elif token and obj.get(RIG_TOKEN) == token and kind_of(parent) != RIG:
            distant.append(obj)
    if distant:
        rigs = find_rigs(token)
        keypoints += [keypoint for keypoint in distant if _choose_rig(keypoint, rigs) == rig]
    return drop_deleted(keypoints)


def drop_deleted(keypoints: Sequence[Object]) -> list[Object]:
    """Leave out those in no collection. A deleted one lingers in the file while a modifier points to it."""
    collections = [*blend().collections, *(present(scene.collection) for scene in blend().scenes)]
    linked = {obj for collection in collections for obj in collection.objects} if keypoints else set()
    return [keypoint for keypoint in keypoints if keypoint in linked and not is_discarded(keypoint)]


def find_distant_rig(keypoint: Object) -> Object | None:
    """Return the rig of a key-point whose parent is something else. One with no parent has left its rig."""
    token = keypoint.get(RIG_TOKEN)
    return _choose_rig(keypoint, find_rigs(token)) if token and keypoint.parent else None


def find_rigs(token: object) -> list[Object]:
    """Return the rigs that have this token, the oldest first. A copy has its original's until it is next marked."""
    found = [obj for obj in blend().objects if obj.type == "GREASEPENCIL" and obj.get(RIG_TOKEN) == token]
    return sorted((obj for obj in found if kind_of(obj) == RIG), key=lambda rig: rig.session_uid)


def _choose_rig(keypoint: Object, rigs: list[Object]) -> Object | None:
    if len(rigs) > 1:
        return next((rig for rig in rigs if keypoint in rig_modifier.list_followed(rig)), rigs[0])
    return rigs[0] if rigs else None


def mark_keypoints(rig: Object, keypoints: Sequence[Object]) -> None:
    """Give a rig and its key-points a token that no older rig has."""
    token = rig.get(RIG_TOKEN)
    if not token or find_rigs(token)[0] != rig:
        token = uuid.uuid4().hex
        assign_item(rig, RIG_TOKEN, token)
    for keypoint in keypoints:
        if keypoint.get(RIG_TOKEN) != token and keypoint.is_editable:
            assign_item(keypoint, RIG_TOKEN, token)
