"""Keys in ordinary actions."""

import zlib
from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np
from bpy.types import ID, Action, ActionChannelbag, AnimData, Curve, FCurve, Object, bpy_struct
from bpy_extras.anim_utils import action_get_channelbag_for_slot

from ...arrays import Array, Floats
from ...errors import StylizeError
from ..compat import Blender, GreasePencilData, blend, present
from ..journal import at_the_end, discard_if_unused, discard_part, is_discarded, note_created, on_rollback
from ..schema import OWN_ACTION

Keys = dict[str, Array]
"""Properties of an F-curve's keys, each with a row for every key."""
_KEY_PROPERTIES = {
    **dict.fromkeys(("interpolation", "easing", "type", "handle_left_type", "handle_right_type"), (np.int32, 1)),
    **dict.fromkeys(("co", "handle_left", "handle_right"), (np.float32, 2)),
    **dict.fromkeys(("back", "amplitude", "period"), (np.float32, 1)),
    **dict.fromkeys(("select_control_point", "select_left_handle", "select_right_handle"), (np.bool_, 1)),
}
"""For each: its type, and how many numbers it has."""
_INTERPOLATIONS = {"CONSTANT": 0, "LINEAR": 1, "BEZIER": 2}  # Blender's numbers for them
_SAME_KEY = 1e-5  # of a frame or a value, which differs by that after a trip through single floats


def _channelbag(owner: Object | Curve | GreasePencilData) -> ActionChannelbag | None:
    animation = owner.animation_data
    if animation is None:
        return None
    return action_get_channelbag_for_slot(animation.action, animation.action_slot)  # type: ignore[func-returns-value]


def fcurves(owner: Object | Curve | GreasePencilData) -> list[FCurve]:
    """Those of the data-block's slot in its action."""
    bag = _channelbag(owner)
    return [curve for curve in bag.fcurves if not is_discarded(curve)] if bag else []


def find_curve(owner: Object, path: str, index: int = 0) -> FCurve | None:
    return next((curve for curve in fcurves(owner) if (curve.data_path, curve.array_index) == (path, index)), None)


def check_keyable(obj: Object) -> None:
    animation = obj.animation_data
    action = animation and animation.action
    if not obj.is_editable or (action and (not action.is_editable or action.override_library)):
        raise StylizeError(f"{obj.name} or its action is linked from another file, so it can't be keyed")
    if animation and animation.use_tweak_mode:
        raise StylizeError(f"{obj.name} is in the NLA editor's Tweak Mode. Leave that first")


def ensure_animation(owner: Object) -> AnimData:
    if owner.animation_data is None:
        owner.animation_data_create()
        on_rollback(owner.animation_data_clear)
    return present(owner.animation_data)


def _set_action(animation: AnimData, action: Action | None) -> None:
    """In a copy of the present action, the same slot is used."""
    before = animation.action
    slot = animation.action_slot
    identifier = animation.last_slot_identifier

    def put_back() -> None:
        animation.action = before
        if before:
            animation.action_slot = slot
        animation.last_slot_identifier = identifier

    on_rollback(put_back)
    animation.action = action
    if action and slot:
        animation.action_slot = action.slots[slot.identifier]


def copy_actions(owners: list[Object]) -> None:
    """Give them copies of their actions. Those that shared an action share its copy."""
    animations = [owner.animation_data for owner in owners if owner.animation_data and owner.animation_data.action]
    actions = dict.fromkeys(present(animation.action) for animation in animations)
    copies = {action: note_created(action.copy()) for action in actions}
    for animation in animations:
        _set_action(animation, copies[present(animation.action)])


def _is_shared(owner: Object | GreasePencilData, path: str) -> bool:
    """Whether keys on this path would reach another data-block too, as they do in a linked duplicate."""
    slot = present(owner.animation_data).action_slot
    return any(user != owner and _has_property(user, path) for user in (slot.users() if slot else ()))


def _has_property(owner: ID, path: str) -> bool:
    try:
        owner.path_resolve(path)
    except ValueError:
        return False
    return True


def _ensure_curve(owner: Object, path: str, index: int) -> FCurve:
    """An F-curve that moves nothing else."""
    animation = ensure_animation(owner)
    if animation.action is None:
        action = note_created(blend().actions.new(f"{owner.name}Action"))
        action[OWN_ACTION] = True
        _set_action(animation, action)
    elif _is_shared(owner, path):
        _set_action(animation, note_created(animation.action.copy()))
    if curve := find_curve(owner, path, index):
        on_rollback(partial(_put_keys, curve, read_keys(curve)))
        return curve
    _note_additions(owner, path, index)
    return present(animation.action).fcurve_ensure_for_datablock(owner, path, index=index)


def _note_additions(owner: Object, path: str, index: int) -> None:
    """Tell the journal how to remove an F-curve that is about to be made, and the slot and layer made for it."""
    animation = present(owner.animation_data)
    action: Blender = animation.action
    identifier = animation.last_slot_identifier
    slots = list(action.slots)
    layers = list(action.layers)
    had_slot = animation.action_slot is not None
    had_bag = _channelbag(owner) is not None

    def take_back() -> None:
        if bag := _channelbag(owner):
            if not had_bag:
                action.layers[0].strips[0].channelbags.remove(bag)
            elif curve := bag.fcurves.find(path, index=index):
                bag.fcurves.remove(curve)
        if not had_slot:
            animation.action_slot = None
            animation.last_slot_identifier = identifier
        for collection, before in ((action.slots, slots), (action.layers, layers)):
            for item in [item for item in collection if item not in before]:
                collection.remove(item)

    on_rollback(take_back)


def read_keys(curve: FCurve) -> Keys:
    keys: Keys = {}
    for name, (dtype, width) in _KEY_PROPERTIES.items():
        keys[name] = np.empty((len(curve.keyframe_points), width), dtype)
        curve.keyframe_points.foreach_get(name, keys[name].ravel())
    return keys


def _put_keys(curve: FCurve, keys: Keys) -> None:
    points = curve.keyframe_points
    points.clear()
    points.add(len(keys["co"]))
    for name, values in keys.items():
        points.foreach_set(name, values.ravel())
    curve.update()


def replace_keys(curve: FCurve, keys: Keys) -> None:
    """Change the F-curve itself, for every object that plays it."""
    on_rollback(partial(_put_keys, curve, read_keys(curve)))
    _put_keys(curve, keys)


def own_curve(obj: Object, path: str) -> None:
    """See to it that the keys on this path move no other object."""
    _ensure_curve(obj, path, 0)


def digest_keys(curve: FCurve) -> str:
    """Return a text that changes with the keys, their handles and their easing, but not with their selection."""
    shaping = (values for name, values in read_keys(curve).items() if not name.startswith("select"))
    return str(zlib.crc32(b"".join(values.tobytes() for values in shaping)))


def set_keys(
    obj: Object, path: str, frames: Floats, values: Floats, index: int = 0, interpolation: str = "LINEAR"
) -> None:
    """Put keys at `frames` (n,) with `values` (n,) in place of any on that property, unless those are the same."""
    places = np.column_stack([frames, values]).astype(np.float32)
    keys: Keys = {"co": places, "interpolation": np.full((len(places), 1), _INTERPOLATIONS[interpolation], np.int32)}
    curve = find_curve(obj, path, index)
    if curve and len(curve.keyframe_points) == len(places):
        old = read_keys(curve)
        if all(np.allclose(old[name], new, _SAME_KEY, _SAME_KEY) for name, new in keys.items()):
            return
    _put_keys(_ensure_curve(obj, path, index), keys)


def copy_curve(curve: FCurve, obj: Object, path: str | None = None) -> None:
    """Give an object the keys of another's F-curve. If its curve is new, it also gets the modifiers, such as Cycles."""
    path = path or curve.data_path
    present = find_curve(obj, path, curve.array_index)
    keys = read_keys(curve)
    if present and all(np.array_equal(keys[name], values) for name, values in read_keys(present).items()):
        return
    copy = _ensure_curve(obj, path, curve.array_index)
    _put_keys(copy, keys)
    if present is None:
        copy.extrapolation = curve.extrapolation
        copy.mute = curve.mute
        for modifier in curve.modifiers:
            _copy_properties(modifier, copy.modifiers.new(modifier.type))


def _copy_properties(source: bpy_struct, target: bpy_struct) -> None:
    for name, declared in source.bl_rna.properties.items():
        if not declared.is_readonly:
            setattr(target, name, getattr(source, name))


def remove_keys(owner: Object | GreasePencilData, is_meant: Callable[[str], bool]) -> None:
    """On the paths that are meant, and for this data-block alone. An action of ours goes with its last keys."""
    paths = {curve.data_path for curve in fcurves(owner) if is_meant(curve.data_path)}
    if not paths:
        return
    animation = present(owner.animation_data)
    action = present(animation.action)
    if action.get(OWN_ACTION) and len(action.slots) == 1 and all(curve.data_path in paths for curve in fcurves(owner)):
        _set_action(animation, None)
        discard_if_unused(action)
        drop_empty_animation(owner)
        return
    if not action.is_editable or any(_is_shared(owner, path) for path in paths):
        _set_action(animation, note_created(action.copy()))
    bag = present(_channelbag(owner))
    for curve in fcurves(owner):
        if curve.data_path in paths:
            discard_part(curve, bag.fcurves.remove)


def drop_empty_animation(owner: Object | GreasePencilData) -> None:
    def tidy() -> None:
        animation = owner.animation_data
        if animation and not (animation.action or len(animation.drivers) or len(animation.nla_tracks)):
            owner.animation_data_clear()

    at_the_end(tidy)


def find_driver(owner: Object, path: str) -> FCurve | None:
    driver = owner.animation_data.drivers.find(path) if owner.animation_data else None
    return driver if driver and not is_discarded(driver) else None


def add_driver(owner: Object, path: str, like: FCurve | None = None) -> FCurve:
    """The F-curve of a copy of `like`, or of an average of no variables yet, which plays with scripts off."""
    drivers = ensure_animation(owner).drivers
    curve = drivers.from_existing(src_driver=like) if like else cast(FCurve, owner.driver_add(path))
    on_rollback(partial(drivers.remove, curve))
    if like is None:
        present(curve.driver).type = "AVERAGE"
    return curve


def remove_driver(owner: Object, curve: FCurve) -> None:
    discard_part(curve, present(owner.animation_data).drivers.remove)
    drop_empty_animation(owner)
