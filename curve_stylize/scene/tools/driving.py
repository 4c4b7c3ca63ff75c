"""Keying an object to drive along a stroke, reversing where the stroke's rotation says so."""

import numpy as np
from mathutils import Matrix

from ...errors import StylizeError
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.vectors import normalize
from ...strokes import FACING, Strokes
from ..compat import Blender
from ..data.keyframes import check_keyable, find_curve, set_keys
from ..data.placement import note_placement
from ..journal import assign


def drive(obj: Blender, strokes: Strokes, frames: range) -> None:
    """Along the longest stroke, with its +Y axis as its front. It slows to a stop at each change of gear."""
    check_keyable(obj)
    if any(find_curve(obj, path) for path in ("location", "rotation_euler", "rotation_quaternion")) or obj.parent:
        raise StylizeError(
            f"{obj.name} already has a parent or keys that move it. Clear those, or drive an empty instead"
        )
    path = strokes.select(np.argsort(strokes.arc.length)[-1:])
    path = path.keep_points(np.append(True, path.arc.segment[:-1] > 1e-5 * path.arc.length))
    arc, fraction = path.arc, np.linspace(0, 1, 2000)
    if not arc.length[0]:
        raise StylizeError("The path has no length")
    backward = np.cos(path.point_data.get(FACING, np.zeros(path.runs.total))) < 0
    stops = np.concatenate([[0], arc.distance[1:][np.diff(backward)], arc.length]) / arc.length[0]
    effort = np.cumsum((np.abs(fraction[:, None] - stops).min(axis=1).clip(0, 0.08) + 0.002) ** -0.5)
    distance = np.interp(np.linspace(effort[0], effort[-1], len(frames)), effort, fraction) * arc.length[0]
    places = arc.locate(np.zeros(len(frames), int), distance.clip(0, arc.length[0] * (1 - 1e-9)))
    up = axes_facing(drawing_normal(path.positions))[2]
    fronts = (
        normalize(path.positions[places.after] - path.positions[places.before])
        * np.where(backward[places.nearest], -1, 1)[:, None]
    )
    turns = [obj.rotation_euler.copy()]
    for front in fronts:
        turns.append(Matrix(np.column_stack([np.cross(front, up), front, up]).tolist()).to_euler("XYZ", turns[-1]))
    if obj.rotation_mode != "XYZ":  # a change of mode rewrites the rotation
        note_placement(obj)
        assign(obj, rotation_mode="XYZ")
    for name, values in (("location", places.read(path.positions)), ("rotation_euler", np.array(turns[1:]))):
        for axis in range(3):
            set_keys(obj, name, np.array(frames), values[:, axis], axis)
