"""Keying an object to drive along a stroke, reversing where the stroke's rotation says so."""

import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...arrays import Bools, Floats
from ...errors import StylizeError
from ...geometry.arc_length import CurveSamples
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.vectors import normalize
from ...strokes import FACING, Strokes
from ..data.keyframes import check_keyable, find_curve, set_keys
from ..data.placement import note_placement
from ..journal import assign

_SHORTEST_SEGMENT = 1e-5  # of the path; a shorter one has no reliable direction
_SAMPLES = 2_000  # of the speed, along the path
_BRAKING = 0.08  # of the path, over which it brakes to a stop at a constant rate
_CREEP = 0.002  # of the path; added to the distance from a stop, so that the time there is finite
_JUST_BEFORE_THE_END = 1 - 1e-9  # the very end has no segment to give a heading


def drive(obj: Object, strokes: Strokes, frames: range) -> None:
    """Along the longest stroke, with its +Y axis as its front. It slows to a stop at each change of gear."""
    check_keyable(obj)
    if any(find_curve(obj, path) for path in ("location", "rotation_euler", "rotation_quaternion")) or obj.parent:
        raise StylizeError(
            f"{obj.name} already has a parent or keys that move it. Clear those, or drive an empty instead"
        )
    path = strokes.select(np.argsort(strokes.arc.length)[-1:])
    path = path.keep_points(np.append(True, path.arc.segment[:-1] > _SHORTEST_SEGMENT * path.arc.length))
    if not path.arc.length[0]:
        raise StylizeError("The path has no length. Draw a line for the vehicle to follow")
    is_reversing = np.cos(path.point_data.get(FACING, np.zeros(path.runs.total))) < 0
    samples = _sample_each_frame(path, is_reversing, len(frames))
    rotations = _turn_to_front(obj, path, samples, is_reversing)
    if obj.rotation_mode != "XYZ":  # a change of mode rewrites the rotation
        note_placement(obj)
        assign(obj, rotation_mode="XYZ")
    for name, values in (("location", samples.read(path.positions)), ("rotation_euler", rotations)):
        for axis in range(3):
            set_keys(obj, name, np.array(frames), values[:, axis], axis)


def _sample_each_frame(path: Strokes, is_reversing: Bools, count: int) -> CurveSamples:
    length = path.arc.length[0]
    gear_changes = path.arc.distance[1:][np.diff(is_reversing)] / length
    stops = np.concatenate([[0], gear_changes, [1]])
    fractions = np.linspace(0, 1, _SAMPLES)
    from_stop = np.abs(fractions[:, None] - stops).min(axis=1)
    speed = np.sqrt(from_stop.clip(0, _BRAKING) + _CREEP)
    time = np.cumsum(1 / speed)
    reached = np.interp(np.linspace(time[0], time[-1], count), time, fractions)
    return path.arc.locate(np.zeros(count, int), length * reached.clip(0, _JUST_BEFORE_THE_END))


def _turn_to_front(obj: Object, path: Strokes, samples: CurveSamples, is_reversing: Bools) -> Floats:
    """Return (frames, 3) Euler angles, each as near as can be to the one before."""
    _right, _ahead, up = axes_facing(drawing_normal(path.positions))
    fronts = normalize(path.positions[samples.after] - path.positions[samples.before])
    fronts[is_reversing[samples.nearest]] *= -1
    rotation = obj.rotation_euler.copy()
    rotations = []
    for front in fronts:
        rotation = Matrix(np.column_stack([np.cross(front, up), front, up]).tolist()).to_euler("XYZ", rotation)
        rotations.append(rotation)
    return np.array(rotations)
