"""Where a rig's empties are on each frame. They are evaluated in a scene of their own, so the artist's stays put."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import FCurve, Object, Scene

from ...arrays import Array, Floats
from ..compat import Blender, blend, context, has_item, present
from ..data.keyframes import add_driver, digest_keys, fcurves, find_driver
from ..data.placement import CHANNELS
from ..journal import note_created, trial
from ..schema import CLOSED, NIB, SHARED_TURN, SPACING, WIDTH
from . import rigs

_TURN_PATH = f'["{SHARED_TURN}"]'
_MOST_RECORDS = 100_000  # key-points times frames, which take a few seconds; a longer shot is sampled more sparsely
_VECTORS = (*CHANNELS, "delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale")

_tracks: dict[int, dict[Hashable, Array]] = {}
"""For each rig, by its session id: its key-points' records (frames,), under all that each depends on."""


@dataclass(frozen=True)
class Poses:
    frames: range
    records: Array
    """(frames, key-points), as from `rigs.read_keypoints`"""
    turns: Floats
    """(frames,): the angle that is added to the Shared Direction"""


def can_move(keypoint: Object, rig: Object) -> bool:
    """Whether anything but the artist's hand can move it within its rig."""
    animation = keypoint.animation_data
    is_animated = animation and (animation.action or len(animation.drivers) or len(animation.nla_tracks))
    return bool(is_animated or keypoint.constraints or keypoint.parent != rig)


def is_animated(rig: Object, keypoints: list[Object]) -> bool:
    return bool(keypoints) and (_is_turned(rig) or any(can_move(keypoint, rig) for keypoint in keypoints))


def _is_turned(rig: Object) -> bool:
    return bool(find_driver(rig, _TURN_PATH)) or any(curve.data_path == _TURN_PATH for curve in fcurves(rig))


def scene_of(rig: Object) -> Scene:
    """Return the scene whose frames it plays on."""
    present_scene = context().scene
    scenes = (scene for scene in (present_scene, *blend().scenes) if scene.objects.get(rig.name) == rig)
    return next(scenes, present_scene)


def sample_poses(rig: Object, keypoints: list[Object]) -> Poses:
    """Read them over the scene's frames, less those at either end on which nothing moves."""
    scene = scene_of(rig)
    step = (scene.frame_end - scene.frame_start) * len(keypoints) // _MOST_RECORDS + 1
    frames = range(scene.frame_start, scene.frame_end + step, step)
    times = np.array(frames) * scene.render.frame_map_old / scene.render.frame_map_new
    moving = [index for index, keypoint in enumerate(keypoints) if can_move(keypoint, rig)]
    motions = {index: motion for index in moving if (motion := _describe_motion(keypoints[index], rig, times))}
    known = _tracks.get(rig.session_uid, {})
    due = [index for index in moving if motions.get(index) not in known]

    records = np.tile(rigs.read_keypoints(rig, [keypoints]), (len(frames), 1))
    turns = np.full(len(frames), rigs.read_turn(rig))
    for index in set(moving) - set(due):
        records[:, index] = known[motions[index]]
    if due or _is_turned(rig) or (rig.animation_data and len(rig.animation_data.nla_tracks)):
        records[:, due], turns = _evaluate(rig, [keypoints[index] for index in due], frames)
    forget_deleted(_tracks)
    _tracks[rig.session_uid] = {motion: records[:, index] for index, motion in motions.items()}

    changes = np.flatnonzero((records[1:] != records[:-1]).any(axis=1) | (turns[1:] != turns[:-1]))
    kept = slice(changes[0], changes[-1] + 2) if len(changes) else slice(1)
    return Poses(frames[kept], records[kept], turns[kept])


def forget_deleted(remembered: dict[int, Any]) -> None:
    """Drop what is kept under the session id of an object that is no longer in the file."""
    for identity in remembered.keys() - {obj.session_uid for obj in blend().objects}:
        del remembered[identity]


def _describe_motion(keypoint: Object, rig: Object, frames: Floats) -> Hashable | None:
    """Return all that its records on the `frames` (n,) depend on, or None if more than its own keys can move it."""
    animation = keypoint.animation_data
    if keypoint.parent != rig or keypoint.constraints or animation is None:
        return None
    is_blended = animation.action_influence != 1 or animation.action_blend_type != "REPLACE"
    curves = fcurves(keypoint)
    if is_blended or len(animation.drivers) or len(animation.nla_tracks) or not all(map(_is_playing, curves)):
        return None
    channels = {(path, index): value for path in _VECTORS for index, value in enumerate(getattr(keypoint, path)[:])}
    channels |= {(f'["{name}"]', 0): keypoint.get(name) for name in (WIDTH, NIB, SPACING, CLOSED)}
    channels["empty_display_size", 0] = keypoint.empty_display_size
    # A keyed channel's present value plays no part.
    channels |= {(curve.data_path, curve.array_index): _describe_curve(curve, frames) for curve in curves}
    inverse = np.array(keypoint.matrix_parent_inverse)
    return tuple(channels.items()), keypoint.rotation_mode, inverse.tobytes(), frames.tobytes()


def _is_playing(curve: FCurve) -> bool:
    is_muted = curve.mute or (curve.group and curve.group.mute)
    return bool(len(curve.keyframe_points) and curve.is_valid and not is_muted)


def _describe_curve(curve: FCurve, frames: Floats) -> Hashable:
    """Modifiers, such as Noise, have settings of many kinds. A curve that has any is told by its values."""
    if len(curve.modifiers):
        return tuple(map(curve.evaluate, frames.tolist()))
    return digest_keys(curve), curve.extrapolation


def _evaluate(rig: Object, keypoints: list[Object], frames: range) -> tuple[Array, Floats]:
    """Return the records (frames, key-points) and the turns (frames,) that Blender gives them."""
    records = []
    turns = []
    with trial():
        scratch = _new_scene(scene_of(rig), [rig, *keypoints])
        for frame in frames:
            scratch.frame_set(frame)
            depsgraph = present(scratch.view_layers[0].depsgraph)
            posed_rig = rig.evaluated_get(depsgraph)
            records.append(rigs.read_keypoints(posed_rig, [[obj.evaluated_get(depsgraph) for obj in keypoints]]))
            turns.append(rigs.read_turn(posed_rig))
    return np.stack(records), np.array(turns)


def _new_scene(like: Scene, objects: list[Object]) -> Scene:
    """Return a scene with one empty that depends on the objects, so that even hidden ones are evaluated."""
    scene = note_created(blend().scenes.new(".scratch"))
    for name in ("fps", "fps_base", "frame_map_old", "frame_map_new"):
        setattr(scene.render, name, getattr(like.render, name))
    watcher = note_created(blend().objects.new(".scratch", None))
    for obj in objects:
        constraint: Blender = watcher.constraints.new("COPY_LOCATION")
        constraint.target = obj
    _watch_properties(watcher, [obj for obj in objects if obj.animation_data])
    present(scene.collection).objects.link(watcher)
    return scene


def _watch_properties(watcher: Object, objects: list[Object]) -> None:
    """Blender evaluates only what something depends on, so a driver reads the properties that are not transforms."""
    for index, obj in enumerate(objects):
        watcher[str(index)] = 0.0
        driver = present(add_driver(watcher, f'["{index}"]').driver)
        own = [f'["{name}"]' for name in (WIDTH, NIB, SHARED_TURN) if has_item(obj, name)]
        for path in ("empty_display_size", *own):
            (target,) = driver.variables.new().targets
            target.id = obj
            target.data_path = path
