"""Putting a Gaussian into a key-point's location, rotation and scale, as Blender's own transforms would."""

from typing import Any

import numpy as np
from bpy.types import Object
from mathutils import Matrix, Quaternion

from ...arrays import Floats
from ...calligraphy.ellipses import square_axes
from ...geometry.vectors import norm
from ..compat import Blender
from ..data.placement import CHANNELS
from ..journal import assign, plain_value

Channels = dict[str, Any]
"""An object's location, rotations and scale, by the names of their properties."""


def read_channels(keypoint: Object) -> Channels:
    """Return a copy of the key-point's own transform."""
    return {name: plain_value(getattr(keypoint, name)) for name in CHANNELS}


def parent_frame(keypoint: Object) -> Floats:
    """Return (3, 3): from the space of the key-point's own channels to the rig's."""
    return np.array(keypoint.matrix_parent_inverse.to_3x3(), float)


def shift_from(keypoint: Blender, offset: Floats, before: Channels) -> None:
    """Put the key-point `offset` (3,) from where it was `before`, in the rig's space. Locked channels stay."""
    step = np.linalg.pinv(parent_frame(keypoint)) @ offset
    assign(keypoint, location=np.where(keypoint.lock_location, 0, step) + before["location"])


def set_frame(keypoint: Blender, frame: Floats, before: Channels) -> None:
    """Give the key-point the covariance of the axes `frame` (3, 3), in the rig's space. Locked channels stay."""
    frame = square_axes(np.linalg.pinv(parent_frame(keypoint)) @ frame)
    scale = norm(frame.T) * np.where(np.array(before["scale"]) < 0, -1, 1)
    rotation = frame / np.where(scale, scale, 1)
    if np.linalg.det(rotation) < 0:  # an ellipsoid is its own mirror image
        rotation = -rotation
    scale /= np.where(keypoint.delta_scale, keypoint.delta_scale, 1)
    assign(keypoint, scale=np.where(keypoint.lock_scale, before["scale"], scale))
    _set_rotation(keypoint, Matrix(rotation.tolist()).to_quaternion(), before)


def _set_rotation(keypoint: Blender, rotation: Quaternion, before: Channels) -> None:
    """Write a rotation in the way that is nearest to the last, or keys would spin the long way round."""
    if keypoint.rotation_mode not in ("QUATERNION", "AXIS_ANGLE"):
        rotation = keypoint.delta_rotation_euler.to_quaternion().inverted() @ rotation
        angles = rotation.to_euler(keypoint.rotation_mode, keypoint.rotation_euler)[:]
        assign(keypoint, rotation_euler=np.where(keypoint.lock_rotation, before["rotation_euler"], angles))
    elif any(keypoint.lock_rotation):
        return
    elif keypoint.rotation_mode == "QUATERNION":
        rotation = keypoint.delta_rotation_quaternion.inverted() @ rotation
        rotation.make_compatible(keypoint.rotation_quaternion)
        assign(keypoint, rotation_quaternion=rotation)
    else:
        assign(keypoint, rotation_axis_angle=(rotation.angle, *rotation.axis[:]))
