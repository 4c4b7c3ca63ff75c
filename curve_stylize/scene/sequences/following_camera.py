"""The camera that follows a sequence. It is one of ours, so the artist's camera is never changed."""

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...arrays import Floats
from ..compat import blend, present
from ..data.keyframes import digest_keys, fcurves, set_keys
from ..data.objects import camera_of, delete, new_object, object_of_kind
from ..data.records import forget, read_record, record
from ..journal import assign, change, note_created
from ..schema import SEQUENCE_CAMERA
from .places import Board

# Its distance is worked out for a new camera's lens, so the artist can change the lens to leave more or less margin.
_DISTANCE = 50 / 36  # in widths of the view, along the picture's longer side
_NEAR, _FAR = 0.01, 100.0  # its clipping, in distances from the board


def find_camera(scene: Scene) -> Object | None:
    return object_of_kind(scene, SEQUENCE_CAMERA)


def add_camera(scene: Scene, beside: Object) -> None:
    camera = find_camera(scene)
    if camera is None:
        data = note_created(blend().cameras.new("Sequence Camera"))
        camera = new_object(data.name, data, beside, kind=SEQUENCE_CAMERA, replaces=scene.camera)
    change(scene, camera=camera)


def remove_camera(scene: Scene) -> None:
    """Give the scene its former camera again. One whose keys the artist has changed stays, as theirs."""
    camera = find_camera(scene)
    if camera is None:
        return
    if scene.camera == camera and (former := read_record(camera, "replaces")) and former.name in scene.objects:
        assign(scene, camera=former)
    if has_artists_keys(camera):
        forget(camera, "kind", "replaces")
    else:
        delete(camera)


def has_artists_keys(camera: Object) -> bool:
    """Tell whether its keys differ from those that we set. Then it no longer follows."""
    curves = fcurves(camera)
    return bool(curves) and read_record(present(camera.animation_data).action, "keys") != _digest(camera)


def _digest(camera: Object) -> str:
    return " ".join(digest_keys(curve) for curve in fcurves(camera))


def key_camera(scene: Scene, camera: Object, frames: Floats, views: Floats, board: Board) -> None:
    """Have it show the `views` (keys, 2, 2) of the board on the `frames` (keys,)."""
    distance = _DISTANCE * (views[:, 1] - views[:, 0]).max(axis=1)
    locations = np.column_stack([views.mean(axis=1), board.front + distance]) @ board.axes
    for axis, values in enumerate(locations.T):
        set_keys(camera, "location", frames, values, axis, "BEZIER")
    change(camera, rotation_euler=Matrix(board.axes.T.tolist()).to_euler())
    data = camera_of(camera)
    if not (data.clip_start < _NEAR * distance.min() * 10 and data.clip_end > 2 * distance.max()):
        assign(data, clip_start=_NEAR * distance.min(), clip_end=_FAR * distance.max())
    action = present(present(camera.animation_data).action)
    if read_record(action, "keys") != _digest(camera):
        record(action, keys=_digest(camera))
