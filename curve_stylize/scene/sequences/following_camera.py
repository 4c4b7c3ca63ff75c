"""The camera that follows a sequence. It is one of ours, so the artist's camera is never changed."""

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...arrays import Floats
from ..compat import blend, present
from ..data.keyframes import digest_keys, fcurves, set_keys
from ..data.objects import camera_of, delete
from ..data.records import forget, read_record, record
from ..journal import assign, change, note_created
from ..schema import SEQUENCE_CAMERA
from .crew import find_crew, new_crew
from .places import Board

# Its distance is worked out for a new camera's lens, so the artist can change the lens to leave more or less margin.
_DISTANCE = 50 / 36  # in widths of the view, along the picture's longer side
_NEAR, _FAR = 0.01, 100.0  # its clipping, in distances from the board
_DISPLAY_SIZE = 0.1  # small, since from the front it is drawn over the work


def find_camera(scene: Scene) -> Object | None:
    return find_crew(scene, SEQUENCE_CAMERA)


def add_camera(scene: Scene, beside: Object) -> None:
    camera = find_camera(scene)
    if camera is None:
        data = note_created(blend().cameras.new("Sequence Camera"))
        data.display_size = _DISPLAY_SIZE
        camera = new_crew(scene, data.name, data, SEQUENCE_CAMERA, beside)
    if scene.camera != camera:
        record(scene, former_camera=scene.camera)
        assign(scene, camera=camera)


def remove_camera(scene: Scene) -> None:
    """Give each scene that it films its former camera again. One whose keys the artist has changed stays, as theirs."""
    camera = find_camera(scene)
    if camera is None:
        return
    for filmed in [each for each in blend().scenes if each.is_editable and find_camera(each) == camera]:
        former = read_record(filmed, "former_camera")
        if filmed.camera == camera and former and former.name in filmed.objects:
            assign(filmed, camera=former)
        forget(filmed, "former_camera")
    if has_artists_keys(camera):
        release_camera(camera)
    else:
        delete(camera)


def release_camera(camera: Object) -> None:
    """Make it an ordinary camera, with the keys that it has."""
    forget(camera, "kind", "sequence")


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
    if not (data.clip_start < distance.min() / 2 and data.clip_end > 2 * distance.max()):
        assign(data, clip_start=_NEAR * distance.min(), clip_end=_FAR * distance.max())
    action = present(present(camera.animation_data).action)
    if read_record(action, "keys") != _digest(camera):
        record(action, keys=_digest(camera))
