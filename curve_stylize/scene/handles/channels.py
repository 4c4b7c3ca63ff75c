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
from ..journal import assign, change, plain_value
from ..targets.rigs import local_matrix


class Channels:
    """A key-point's own transform, changed from how it was at first. Locked channels stay as they were."""

    def __init__(self, keypoint: Object, rig: Object) -> None:
        self._keypoint: Blender = keypoint
        self._before: dict[str, Any] = {name: plain_value(getattr(keypoint, name)) for name in CHANNELS}
        own = keypoint.matrix_basis.to_3x3()
        to_rig = keypoint.matrix_parent_inverse.to_3x3()
        if (keypoint.parent != rig or keypoint.constraints) and own.determinant():
            to_rig = local_matrix(keypoint, rig).to_3x3() @ own.inverted()
        self._from_rig = np.linalg.pinv(np.array(to_rig, float))
        self.first_frame = np.array(to_rig @ own, float)
        """(3, 3), whose columns are the axes that it had at first, in the rig's space"""

    def list_changed(self) -> list[str]:
        """Return the names of the properties that are no longer as they were."""
        return [name for name, value in self._before.items() if plain_value(getattr(self._keypoint, name)) != value]

    def restore(self) -> None:
        """Put every channel back exactly."""
        change(self._keypoint, **self._before)

    def shift(self, offset: Floats) -> None:
        """Put the key-point `offset` (3,) from where it was, in the rig's space."""
        step = np.where(self._keypoint.lock_location, 0, self._from_rig @ offset)
        assign(self._keypoint, location=step + self._before["location"])

    def set_frame(self, frame: Floats) -> None:
        """Give the key-point the covariance of the axes `frame` (3, 3), in the rig's space."""
        keypoint = self._keypoint
        frame = square_axes(self._from_rig @ frame)
        scale = norm(frame.T) * np.where(np.array(self._before["scale"]) < 0, -1, 1)
        rotation = frame / np.where(scale, scale, 1)
        if np.linalg.det(rotation) < 0:  # an ellipsoid is its own mirror image
            rotation = -rotation
        scale /= np.where(keypoint.delta_scale, keypoint.delta_scale, 1)
        assign(keypoint, scale=np.where(keypoint.lock_scale, self._before["scale"], scale))
        self._set_rotation(Matrix(rotation.tolist()).to_quaternion())

    def _set_rotation(self, rotation: Quaternion) -> None:
        """Write a rotation in the way that is nearest to the last, or keys would spin the long way round."""
        keypoint = self._keypoint
        if keypoint.rotation_mode not in ("QUATERNION", "AXIS_ANGLE"):
            rotation = keypoint.delta_rotation_euler.to_quaternion().inverted() @ rotation
            angles = rotation.to_euler(keypoint.rotation_mode, keypoint.rotation_euler)[:]
            assign(keypoint, rotation_euler=np.where(keypoint.lock_rotation, self._before["rotation_euler"], angles))
        elif any(keypoint.lock_rotation):
            return
        elif keypoint.rotation_mode == "QUATERNION":
            rotation = keypoint.delta_rotation_quaternion.inverted() @ rotation
            rotation.make_compatible(keypoint.rotation_quaternion)
            assign(keypoint, rotation_quaternion=rotation)
        else:
            assign(keypoint, rotation_axis_angle=(rotation.angle, *rotation.axis[:]))
