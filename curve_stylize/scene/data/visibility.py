"""Where and when an object shows: in renders, in each view layer, and by keys and drivers."""

from collections.abc import Iterator
from functools import partial
from typing import cast

from bpy.types import FCurve, FModifier, FModifierLimits, Object, ViewLayer

from ..compat import blend, context, present
from ..journal import assign, change, discard_part, is_discarded, on_rollback
from ..schema import KEEP_HIDDEN
from .keyframes import add_driver, copy_curve, fcurves, find_curve, find_driver, remove_driver
from .objects import leave_mode, set_selected

VISIBILITY = ("hide_render", "hide_viewport")
_DISPLAY = ("color", "show_in_front", "pass_index", "is_holdout", "visible_camera", "visible_shadow")


def view_layers_with(*objects: Object) -> Iterator[ViewLayer]:
    """Of all scenes, those that hold all these objects."""
    for scene in blend().scenes:
        for layer in scene.view_layers if scene.is_editable else ():
            if all(_is_in(obj, layer) for obj in objects):
                yield layer


def _is_in(obj: Object, layer: ViewLayer) -> bool:
    # Asking brings the layer's list of objects up to date, evaluating nothing. Searching that list is much slower.
    return obj.hide_get(view_layer=layer) or obj.visible_get(view_layer=layer) or layer.objects.get(obj.name) == obj


def set_hidden(obj: Object, hidden: bool, layer: ViewLayer) -> None:
    """As the eye in the Outliner does."""
    if obj.hide_get(view_layer=layer) != hidden:
        if hidden:  # Blender would do this itself, and the journal wouldn't know
            set_selected(obj, False, layer)
        obj.hide_set(hidden, view_layer=layer)
        on_rollback(partial(obj.hide_set, not hidden, view_layer=layer))


def pass_on_view_layers(old: Object, new: Object) -> None:
    """In each view layer, the new object is hidden, selected and active if the old one is."""
    for layer in view_layers_with(old, new):
        set_hidden(new, old.hide_get(view_layer=layer), layer)
        set_selected(new, old.select_get(view_layer=layer), layer)
        if layer.objects.active == old:
            if layer == context().view_layer:
                leave_mode()
            assign(layer.objects, active=new)


def copy_visibility(old: Object, new: Object) -> None:
    """To a new object, with the keys and drivers."""
    change(new, **{name: getattr(old, name) for name in (*VISIBILITY, *_DISPLAY)})
    for curve in fcurves(old):
        if curve.data_path in (*VISIBILITY, *_DISPLAY):
            copy_curve(curve, new)
    for path in VISIBILITY:
        if (driver := find_driver(old, path)) and not _only_keeps_hidden(driver):
            copy = add_driver(new, path, like=driver)
            if limit := _limit_of(copy):
                copy.modifiers.remove(limit)


def stop_rendering(obj: Object) -> None:
    """Keys and drivers are overruled, not changed, since an action may be shared or linked."""
    assign(obj, hide_render=True)
    driver = find_driver(obj, "hide_render")
    has_strips = obj.animation_data and len(obj.animation_data.nla_tracks)
    if driver is None and (has_strips or find_curve(obj, "hide_render")):
        driver = add_driver(obj, "hide_render")
    if driver and not _limit_of(driver):
        limit = cast(FModifierLimits, driver.modifiers.new("LIMITS"))
        on_rollback(partial(driver.modifiers.remove, limit))
        limit.name = KEEP_HIDDEN
        limit.use_min_y = True
        limit.min_y = 1


def resume_rendering(obj: Object, rendered: bool) -> None:
    assign(obj, hide_render=not rendered)
    if driver := find_driver(obj, "hide_render"):
        if _only_keeps_hidden(driver):
            remove_driver(obj, driver)
        elif limit := _limit_of(driver):
            discard_part(limit, driver.modifiers.remove)


def _limit_of(driver: FCurve) -> FModifier | None:
    return next((item for item in driver.modifiers if item.name == KEEP_HIDDEN and not is_discarded(item)), None)


def _only_keeps_hidden(curve: FCurve) -> bool:
    driver = present(curve.driver)
    return bool(_limit_of(curve)) and driver.type == "AVERAGE" and not driver.variables
