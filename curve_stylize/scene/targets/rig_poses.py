"""Where a rig's empties are on each frame. They are evaluated in a scene of their own, so the artist's stays put."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Object, Scene

from ...arrays import Array, Floats
from ..compat import Blender, blend, context, has_item, present
from ..data.keyframes import add_driver, fcurves, find_driver
from ..journal import note_created, trial
from ..schema import NIB, SHARED_TURN, WIDTH
from . import rigs

_TURN_PATH = f'["{SHARED_TURN}"]'
_MOST_RECORDS = 100_000  # key-points times frames, which take a few seconds; a longer shot is sampled more sparsely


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
    is_turned = find_driver(rig, _TURN_PATH) or any(curve.data_path == _TURN_PATH for curve in fcurves(rig))
    return bool(keypoints) and bool(is_turned or any(can_move(keypoint, rig) for keypoint in keypoints))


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
    moving = [index for index, keypoint in enumerate(keypoints) if can_move(keypoint, rig)]
    records = np.tile(rigs.read_keypoints(rig, [keypoints]), (len(frames), 1))
    turns = np.zeros(len(frames))
    with trial():
        scratch = _new_scene(scene, [rig, *(keypoints[index] for index in moving)])
        for row, frame in enumerate(frames):
            scratch.frame_set(frame)
            depsgraph = present(scratch.view_layers[0].depsgraph)
            posed_rig = rig.evaluated_get(depsgraph)
            posed = [keypoints[index].evaluated_get(depsgraph) for index in moving]
            records[row, moving] = rigs.read_keypoints(posed_rig, [posed])
            turns[row] = rigs.read_turn(posed_rig)
    changes = np.flatnonzero((records[1:] != records[:-1]).any(axis=1) | (turns[1:] != turns[:-1]))
    kept = slice(changes[0], changes[-1] + 2) if len(changes) else slice(1)
    return Poses(frames[kept], records[kept], turns[kept])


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
