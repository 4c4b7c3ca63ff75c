"""Letting a pen pass in front of the drawings. By default Blender lays Grease Pencil over every solid object."""

import numpy as np
from bpy.types import Object, Scene

from ...arrays import Floats
from ..data.objects import kind_of, object_of_kind
from ..data.records import forget, read_record, record
from ..journal import change
from ..schema import PEN_HAND, PEN_PATH

_SOLID_TYPES = ("MESH", "CURVE", "SURFACE", "META", "FONT")
_CLEAR_BEHIND = 1e-3  # of an object's size, by which it must lie behind a drawing not to flicker through it


def bring_pen_to_front(scene: Scene, point: Floats, normal: Floats) -> None:
    """Have renders heed depth, for a drawing whose plane goes through the `point` (3,) with that `normal` (3,).

    In Front stays on if some other object would then hide a drawing.
    """
    for layer in scene.view_layers:
        change(layer, use_pass_z=True)
    in_front = [obj for obj in scene.objects if obj.type == "GREASEPENCIL" and obj.show_in_front and obj.is_editable]
    if in_front and not any(_may_hide(obj, point, normal) for obj in scene.objects):
        for drawing in in_front:
            change(drawing, show_in_front=False)
            record(drawing, was_in_front=True)


def restore_in_front(scene: Scene) -> None:
    """Switch In Front on again where a pen had it switched off, once the scene has no pen."""
    if object_of_kind(scene, PEN_PATH) is None:
        for drawing in [obj for obj in scene.objects if read_record(obj, "was_in_front") and obj.is_editable]:
            change(drawing, show_in_front=True)
            forget(drawing, "was_in_front")


def _may_hide(obj: Object, point: Floats, normal: Floats) -> bool:
    if obj.type not in _SOLID_TYPES or obj.hide_render or kind_of(obj) or _is_part_of_pen(obj):
        return False
    matrix = np.array(obj.matrix_world, float)
    corners = np.array(obj.bound_box) @ matrix[:3, :3].T + matrix[:3, 3]
    return bool(((corners - point) @ normal).max() > -_CLEAR_BEHIND * np.ptp(corners, axis=0).max())


def _is_part_of_pen(obj: Object | None) -> bool:
    if obj is None:
        return False
    targets = (getattr(constraint, "target", None) for constraint in obj.constraints)
    return any(kind_of(target) in (PEN_PATH, PEN_HAND) for target in targets) or _is_part_of_pen(obj.parent)
