"""Where a scene's pieces are on the board, as the viewer sees it."""

from dataclasses import dataclass

import numpy as np
from bpy.types import Object, Scene
from mathutils import Euler, Matrix, Quaternion

from ...arrays import Floats
from ...geometry.planes import FRONT, axes_facing, drawing_normal
from ...geometry.vectors import normalize
from ..data.keyframes import fcurves
from ..data.objects import camera_of, kind_of
from ..data.records import read_record
from ..schema import SEQUENCE_CAMERA

_SQUARE_ON = 0.95  # cosine between a camera's axis and the board's normal, above which its up is taken as the board's
_CHANNELS = ("location", "rotation_euler", "rotation_quaternion", "scale")


@dataclass(frozen=True)
class Board:
    axes: Floats
    """(3, 3), whose rows point right, up and at the viewer"""
    boxes: Floats
    """(pieces, 2, 2): each one's lower left and upper right, along those axes"""
    front: float
    """How far toward the viewer the nearest of them reaches"""

    @classmethod
    def of(cls, scene: Scene, pieces: list[list[Object]], frames: list[float] | None = None) -> "Board":
        """Each piece is some objects with a draw-on. One that is keyed to move counts where it is on its frame."""
        corners = [
            np.concatenate([_find_corners(obj, frames[index] if frames else None) for obj in objects])
            for index, objects in enumerate(pieces)
        ]
        # Pieces may lie at several depths, so it is their own planes that count, and not the plane through them all.
        about_middles = np.concatenate([points - points.mean(axis=0) for points in corners])
        axes = _choose_axes(scene, drawing_normal(about_middles, FRONT))
        seen = [points @ axes.T for points in corners]
        boxes = np.array([[points.min(axis=0), points.max(axis=0)] for points in seen])
        return cls(axes, boxes[:, :, :2], float(boxes[:, 1, 2].max()))

    def find_fixed_view(self, scene: Scene) -> Floats | None:
        """Return (2, 2): what the scene's camera sees of the board, if it has one that faces it."""
        camera = scene.camera
        if camera is None or camera.type != "CAMERA" or not _is_square_on(camera, self.axes[2]):
            return None
        matrix = np.array(camera.matrix_world.normalized(), float)
        frame = np.array(camera_of(camera).view_frame(scene=scene))
        if camera_of(camera).type != "ORTHO":
            distance = abs(matrix[:3, 3] @ self.axes[2] - self.front)
            frame *= distance / np.abs(frame[:, 2:])
        corners = (frame @ matrix[:3, :3].T + matrix[:3, 3]) @ self.axes[:2].T
        return np.array([corners.min(axis=0), corners.max(axis=0)])


def _choose_axes(scene: Scene, normal: Floats) -> Floats:
    camera = scene.camera
    if camera and kind_of(camera) == SEQUENCE_CAMERA:
        former = read_record(scene, "former_camera")
        # Once keyed, it knows which way is up, even in a file that the former camera didn't come to.
        if (former and _is_square_on(former, normal)) or not fcurves(camera):
            camera = former
    if camera is None or not _is_square_on(camera, normal):
        return axes_facing(normal)
    _, up, back = _axes_of(camera)
    normal = normal * np.sign(normal @ back)
    right = normalize(np.cross(up, normal))
    return np.array([right, np.cross(normal, right), normal])


def _axes_of(camera: Object) -> Floats:
    return normalize(np.array(camera.matrix_world, float)[:3, :3].T)


def _is_square_on(camera: Object, normal: Floats) -> bool:
    return bool(abs(_axes_of(camera)[2] @ normal) > _SQUARE_ON)


def _find_corners(obj: Object, frame: float | None) -> Floats:
    """Return (8, 3), in the world. Its own bounds won't do, since they grow as it is drawn."""
    matrix = obj.matrix_world
    if frame is not None and _is_keyed_to_move(obj):
        matrix = _chain_transforms(obj, frame) @ _chain_transforms(obj, None).inverted_safe() @ matrix
    local = np.reshape(read_record(obj, "corners", [0.0] * 3), (-1, 3))
    world = np.array(matrix, float)
    return local @ world[:3, :3].T + world[:3, 3]


def _is_keyed_to_move(obj: Object | None) -> bool:
    if obj is None:
        return False
    return any(curve.data_path in _CHANNELS for curve in fcurves(obj)) or _is_keyed_to_move(obj.parent)


def _chain_transforms(obj: Object, frame: float | None) -> Matrix:
    """Return its matrix on the `frame` or now, by its own keys and its parents'. A handler can't set the frame."""
    channels = {name: list(getattr(obj, name)) for name in _CHANNELS}
    for curve in fcurves(obj):
        if frame is not None and curve.data_path in channels and not curve.mute:
            channels[curve.data_path][curve.array_index] = curve.evaluate(frame)
    if obj.rotation_mode in ("QUATERNION", "AXIS_ANGLE"):
        rotation = Quaternion(channels["rotation_quaternion"]).normalized()
    else:
        rotation = Euler(channels["rotation_euler"], obj.rotation_mode).to_quaternion()
    own = Matrix.LocRotScale(channels["location"], rotation, channels["scale"])
    return _chain_transforms(obj.parent, frame) @ obj.matrix_parent_inverse @ own if obj.parent else own
