"""The keys on a draw-on's Progress. We set two, and the artist may retime them."""

import numpy as np
from bpy.types import FCurve, NodesModifier, Object

from ...animation.reveal import count_frames
from ...settings.groups import DrawOn
from ..compat import context, has_input, input_path
from ..data.keyframes import copy_curve, digest_keys, find_curve, set_keys
from ..data.nodes import modifier_of
from ..data.records import read_record, record
from .node_groups import DRAW_ON, PROGRESS
from .step_records import note_fresh_keys, read_steps, write_steps

_SETTINGS_IN_KEYS = ("start_frame", "duration", "speed")


def find_progress_curve(obj: Object) -> FCurve | None:
    """Return it only if it has keys."""
    modifier = modifier_of(obj, DRAW_ON)
    if modifier is None or not has_input(modifier, PROGRESS):
        return None
    curve = find_curve(obj, input_path(modifier, PROGRESS))
    return curve if curve and len(curve.keyframe_points) else None


def are_keys_kept(obj: Object, settings: DrawOn, keep_keys: bool) -> bool:
    """They are if the settings that they hold are the same, and they have been retimed or `keep_keys` is given."""
    before = read_record(obj, "draw_on", {})
    curve = find_progress_curve(obj)
    if curve is None or any(before.get(name) != getattr(settings, name) for name in _SETTINGS_IN_KEYS):
        return False
    return keep_keys or is_retimed(obj)


def is_retimed(obj: Object) -> bool:
    curve = find_progress_curve(obj)
    return curve is not None and _describe_keys(curve) != read_record(obj, "keys")


def key_progress(obj: Object, modifier: NodesModifier, settings: DrawOn, natural_seconds: float) -> None:
    scene = context().scene
    fps = scene.render.fps / scene.render.fps_base
    frames = count_frames(natural_seconds, settings, fps, scene.frame_end - settings.start_frame)
    path = input_path(modifier, PROGRESS)
    set_keys(obj, path, settings.start_frame + np.array([0.0, frames]), np.array([0.0, 1.0]))
    if curve := find_curve(obj, path):
        record(obj, keys=_describe_keys(curve))
    note_fresh_keys(obj, settings.duration)


def copy_progress(old: Object, new: Object) -> None:
    curve = find_progress_curve(old)
    modifier = modifier_of(new, DRAW_ON)
    if curve and modifier:
        copy_curve(curve, new, input_path(modifier, PROGRESS))
        record(new, keys=read_record(old, "keys"))
        write_steps(new, read_steps(old))


def share_progress(objects: list[Object]) -> None:
    """Give them all the keys of the first whose keys have changed since they last shared them."""
    curves = {obj: curve for obj in objects if (curve := find_progress_curve(obj))}
    if not curves:
        return
    changed = (obj for obj in curves if read_record(obj, "shared_keys") not in (None, digest_keys(curves[obj])))
    leader = next(changed, next(iter(curves)))
    for obj in objects:
        if obj != leader:
            copy_progress(leader, obj)
        record(obj, shared_keys=digest_keys(curves[leader]))


def has_unshared_keys(obj: Object) -> bool:
    """Return whether it is a piece of a logo, whose keys have changed since the pieces last shared them."""
    shared = read_record(obj, "shared_keys")
    curve = find_progress_curve(obj) if shared else None
    return curve is not None and shared != digest_keys(curve)


def _describe_keys(curve: FCurve) -> str:
    """This is recorded, and tells later whether the artist has changed them."""
    return repr([(key.co.x, key.co.y, key.interpolation) for key in curve.keyframe_points])
