"""The switches by which objects and collections are left out of renders."""

from collections.abc import Iterator

from bpy.types import LayerCollection, Object, Scene, ViewLayer

from ..compat import present
from .keyframes import find_curve, find_driver
from .records import read_record


def list_rendered_layers(scene: Scene) -> list[ViewLayer]:
    return [layer for layer in scene.view_layers if layer.use] or list(scene.view_layers)


def is_stood_in_for(obj: Object) -> bool:
    return read_record(obj, "hidden") is not None


def may_render(obj: Object) -> bool:
    """By its own switch, which keys, strips or a driver may turn on at some frame."""
    if not obj.hide_render:
        return True
    animation = obj.animation_data
    if animation is None or is_stood_in_for(obj):
        return False
    if find_driver(obj, "hide_render") or any(_strips_key_rendering(obj)):
        return True
    curve = find_curve(obj, "hide_render")
    return curve is not None and not curve.mute and any(not key.co.y for key in curve.keyframe_points)


def _strips_key_rendering(obj: Object) -> Iterator[bool]:
    tracks = present(obj.animation_data).nla_tracks
    actions = [strip.action for track in tracks for strip in track.strips if strip.action]
    for layer in (layer for action in actions for layer in action.layers):
        for strip in layer.strips:
            yield any(bag.fcurves.find("hide_render") for bag in getattr(strip, "channelbags", ()))


def included_objects(branch: LayerCollection) -> Iterator[Object]:
    """A collection can be included though its parent is excluded, but not rendered though its parent isn't."""
    if branch.collection.hide_render:
        return
    if not branch.exclude:
        yield from branch.collection.objects
    for child in branch.children:
        yield from included_objects(child)
