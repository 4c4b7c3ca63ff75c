"""Keys in ordinary actions."""

import numpy as np

from ...arrays import Floats
from ...errors import StylizeError
from ..compat import Blender, blend

_OURS = "curve_stylize_made"


def fcurves(obj: Blender) -> Blender:
    """Those of the object's slot, or nothing."""
    animation = obj.animation_data
    action = animation and animation.action
    bags = (
        (strip.channelbag(animation.action_slot) for layer in action.layers for strip in layer.strips)
        if action and animation.action_slot
        else ()
    )
    return next((bag.fcurves for bag in bags if bag), None)


def find_curve(obj: Blender, path: str) -> Blender | None:
    curves = fcurves(obj)
    return curves.find(path) if curves else None


def check_keyable(obj: Blender) -> None:
    action = obj.animation_data and obj.animation_data.action
    if not obj.is_editable or (action and not action.is_editable):
        raise StylizeError(f"{obj.name} or its action is linked from another file, so it can't be keyed")


def set_keys(obj: Blender, path: str, frames: Floats, values: Floats, index: int = 0) -> None:
    """Linear keys, in place of any on that property."""
    animation = obj.animation_data_create()
    if animation.action is None:
        animation.action = blend().actions.new(f"{obj.name}Action")
        animation.action[_OURS] = True
    elif animation.action.get(_OURS) and animation.action.users > 1:  # a duplicate gets timing of its own
        animation.action = animation.action.copy()
    curve = animation.action.fcurve_ensure_for_datablock(obj, path, index=index)
    keys = curve.keyframe_points
    keys.clear()
    keys.add(len(frames))
    keys.foreach_set("co", np.column_stack([frames, values]).astype(np.float32).ravel())
    keys.foreach_set("interpolation", np.ones(len(frames), np.int32))
    curve.update()


def remove_keys(obj: Blender, path: str) -> None:
    """With the action too, if we made it and nothing else is in it."""
    if (curve := find_curve(obj, path)) is None:
        return
    animation = obj.animation_data
    action = animation.action
    if not (action.get(_OURS) and len(fcurves(obj)) == len(action.slots) == 1):
        fcurves(obj).remove(curve)
        return
    animation.action = None
    if not action.users:
        blend().actions.remove(action)
    if not (len(animation.drivers) or len(animation.nla_tracks)):
        obj.animation_data_clear()
