"""How far to lift the stand-in of each curve in layered art, so that later shapes cover earlier ones.

Blender imports an SVG as a collection of curves in one plane, where a renderer can't tell which is in front. The
collection holds them in the order of the file. Their names don't tell it, since they come from the shapes' ids.
"""

from dataclasses import dataclass

import numpy as np
from bpy.types import Collection, Object

from ...arrays import Bools, Floats, Ints
from ...geometry.planes import axes_facing
from ..journal import found_so_far
from .attribute_table import BEZIER
from .conversion import Space
from .following import set_lift
from .neighbours import Box
from .objects import kind_of
from .relations import collections_of
from .splines import is_filled, read_curves

_STEP = 2e-3  # of the art's size: a viewport's depth buffer tells this apart from about ten sizes away
_THICKEST = 0.02  # of the art's size, so that hundreds of layers still line up in perspective
_MARGIN = 2e-3  # of the art's size, round each shape, since the ink of shapes that only touch overlaps
_SAME_PLANE = 1e-4  # of a shape's size, or in radians: more than rounding, and less than an artist's own nudge


@dataclass(frozen=True)
class Layering:
    """A curve's place in its art. Both lengths are along its own Z axis."""

    lift: float = 0.0
    step: float = np.inf
    """From one level to the next"""


def lift_into_place(stand_in: Object, source: Object) -> None:
    """Put a stand-in in front of those of the earlier shapes that its curve overlaps."""
    set_lift(stand_in, find_layering(source).lift)


def find_layering(curve: Object | None) -> Layering:
    """It depends on the curves alone, so stand-ins that are made at different times agree."""
    if curve is None or curve.type != "CURVE" or not (collections := collections_of(curve)):
        return Layering()
    found, key = found_so_far(), (Layering, collections[0])
    if key not in found:
        found[key] = _layer_collection(collections[0])
    layerings: dict[Object, Layering] = found[key]
    return layerings.get(curve, Layering())


def _layer_collection(collection: Collection) -> dict[Object, Layering]:
    curves = [obj for obj in collection.objects if obj.type == "CURVE" and not kind_of(obj)]
    fills = [curve for curve in curves if is_filled(curve)]
    if len(curves) < 2 or not fills:
        return {}
    outlines = {curve: points for curve in curves if len(points := _read_outline(curve))}
    layerings: dict[Object, Layering] = {}
    for fill in fills:
        if fill in outlines:
            axes = axes_facing(_front_of(fill))
            depth = outlines[fill][0] @ axes[2]
            members = [curve for curve, points in outlines.items() if _lies_in(points, axes[2], depth)]
            layerings |= _layer_plane({curve: outlines.pop(curve) @ axes.T for curve in members}, axes[2])
    return layerings


def _read_outline(curve: Object) -> Floats:
    """Return (n, 3): its control points and handles in the world, or none if it is damaged or scaled to nothing."""
    table = read_curves(curve)
    if not len(table) or not curve.matrix_world.determinant():
        return np.zeros((0, 3))
    has_handles = table.runs.repeat(table.curve("curve_type") == BEZIER)
    handles = [table.points[name][has_handles] for name in ("handle_left", "handle_right")]
    points = Space.of(curve).to_world(np.concatenate([table.points["position"], *handles]))
    return points if np.isfinite(points).all() else np.zeros((0, 3))


def _front_of(curve: Object) -> Floats:
    """Return (3,): the unit normal of its XY plane, on the side of its Z axis."""
    normal = np.linalg.inv(Space.of(curve).matrix[:3, :3])[2]
    return np.asarray(normal / np.linalg.norm(normal))


def _lies_in(points: Floats, normal: Floats, depth: float) -> bool:
    """Return whether the `points` (n, 3) are all at that `depth` along the `normal` (3,)."""
    rounding = np.finfo(np.float32).eps * np.abs(points).max()
    return bool(np.abs(points @ normal - depth).max() <= _SAME_PLANE * np.ptp(points, axis=0).max() + 4 * rounding)


def _layer_plane(outlines: dict[Object, Floats], normal: Floats) -> dict[Object, Layering]:
    """The `outlines` are (n, 3) each, from the bottom up, with x and y in the plane whose `normal` (3,) is given."""
    if len(outlines) < 2:
        return {}
    low = np.array([points[:, :2].min(axis=0) for points in outlines.values()])
    high = np.array([points[:, :2].max(axis=0) for points in outlines.values()])
    size = (high.max(axis=0) - low.min(axis=0)).max()
    are_filled = np.array([is_filled(curve) for curve in outlines])
    levels = _count_levels(Box(low - _MARGIN * size, high + _MARGIN * size), are_filled)
    if not levels.any():
        return {}
    step = size * min(_STEP, _THICKEST / levels.max())
    layerings = {}
    for curve, level in zip(outlines, levels.tolist(), strict=True):
        z_axis = Space.of(curve).matrix[:3, 2]
        if abs(rise := z_axis @ normal) > _SAME_PLANE * np.linalg.norm(z_axis):  # a 3D curve's Z may lie in the plane
            layerings[curve] = Layering(float(level * step / rise), float(step / abs(rise)))
    return layerings


def _count_levels(boxes: Box, are_filled: Bools) -> Ints:
    """Return (shapes,): each is one above the highest earlier shape that it meets, if either of the two is filled."""
    levels = np.zeros(len(are_filled), int)
    for index in range(1, len(levels)):
        is_under = boxes.meets(Box(boxes.low[index], boxes.high[index])) & (are_filled | are_filled[index])
        levels[index] = levels[:index][is_under[:index]].max(initial=-1) + 1
    return levels
