"""Dragging a rig's handles, and keeping what the viewport shows of them up to date."""

from dataclasses import dataclass, field

import bpy
import numpy as np
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Event, Object, Operator, Scene

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.geometry.views import View
from ..curve_stylize.scene.compat import Blender, Context, present
from ..curve_stylize.scene.handles import dots
from ..curve_stylize.scene.handles.dragging import Drag
from ..curve_stylize.scene.handles.layout import Grip, Layout, pick
from ..curve_stylize.scene.handles.reading import Handles, read_all_handles
from .activity import LATER, check_not_rendering, is_rendering, is_tool_at_work


@dataclass
class _Kept:
    """From one redraw or move of the pointer to the next, until the scene changes."""

    handles: dict[object, list[Handles]] = field(default_factory=dict)
    """For each viewport"""
    restarts: int = 0
    """Counts the undos and file loads, after which a reference to an object is stale"""


_kept = _Kept()


def layouts_in_view(context: Context) -> list[Layout]:
    """Return the handles that this viewport shows. They go with its overlays, and with its empties."""
    space: Blender = context.space_data
    if context.mode != "OBJECT" or not (space.overlay.show_overlays and space.show_object_viewport_empty):
        return []
    is_busy = present(context.screen).is_animation_playing or is_tool_at_work()  # reading every rig would slow it
    only_current = is_busy or not space.overlay.show_extras  # which hides other empties too
    situation = space.as_pointer(), bool(space.local_view), context.view_layer.as_pointer(), only_current
    if situation not in _kept.handles:
        _kept.handles[situation] = read_all_handles(space, only_current)
    matrix = np.array(present(context.region_data).perspective_matrix, float)
    view = View(matrix, context.region.width, context.region.height)
    ui_scale = present(context.preferences.system).ui_scale
    return [Layout(handles, view, ui_scale) for handles in _kept.handles[situation]]


def _describe_drag(layout: Layout, grip: Grip, drag: Drag) -> str:
    """Return what the status bar says during a drag."""
    if grip.part == "centre":
        return "Move the key-point"
    if drag.is_shared:
        return "Turn the Shared Direction, and stretch. Ctrl: turn in steps"
    if layout.handles.recipe.tied:
        return "Resize this ellipse. Its pink tips turn the Shared Direction"
    return "Turn and stretch the ellipse. Ctrl: turn in steps"


class CURVE_STYLIZE_OT_drag_handle(Operator):
    """Drag a key-point's centre to move it, or its rim or a tip to turn and stretch its ellipse"""

    bl_idname = "curve_stylize.drag_handle"
    bl_label = "Drag Key-Point"
    bl_options = {"UNDO", "INTERNAL", "BLOCKING"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Use this in the 3D Viewport, in Object Mode")
        return bool(context.mode == "OBJECT" and context.region_data)

    def invoke(self, context: Context, event: Event) -> set[str]:
        _kept.handles.clear()
        self._pressed_at = complex(event.mouse_region_x, event.mouse_region_y)
        hit = pick(layouts_in_view(context), self._pressed_at)
        if hit is None:
            return {"PASS_THROUGH"}
        try:
            self._drag = Drag(*hit, self._pressed_at, extend=event.shift)
        except StylizeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self._has_moved = False
        self._restarts = _kept.restarts
        context.workspace.status_text_set(f"{_describe_drag(*hit, self._drag)}. Esc or right-click: cancel")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> set[str]:
        try:
            state = self._respond(context, event) if self._restarts == _kept.restarts else "CANCELLED"
        except StylizeError as error:
            self.report({"ERROR"}, str(error))
            state = "FINISHED"  # the steps so far stand, and need their undo step
        if state != "RUNNING_MODAL":
            self.cancel(context)
        return {state}

    def _respond(self, context: Context, event: Event) -> str:
        """Carry out one event, and return the operator's state."""
        if self._drag.is_shared:  # which rewrites the strokes at once
            check_not_rendering()
        if event.type in ("ESC", "RIGHTMOUSE") and event.value == "PRESS":
            self._drag.cancel()
            return "CANCELLED"
        if event.type == "LEFTMOUSE" and event.value == "RELEASE":
            if self._has_moved:
                self._drag.finish()
            else:
                self._drag.click()
            return "FINISHED"
        if event.type in ("MOUSEMOVE", "LEFT_CTRL", "RIGHT_CTRL"):
            pointer = complex(event.mouse_region_x, event.mouse_region_y)
            self._has_moved |= (
                abs(pointer - self._pressed_at) > present(context.preferences.inputs).drag_threshold_mouse
            )
            if self._has_moved:
                self._drag.move_to(pointer, snap=event.ctrl)
        return "RUNNING_MODAL"

    def cancel(self, context: Context) -> None:
        context.workspace.status_text_set(None)


def _show_dots() -> float | None:
    """As a timer, it returns when to try again."""
    if is_rendering() or is_tool_at_work():
        return LATER
    dots.show_dots()
    return None


@persistent
def _show_dots_soon(*_: object) -> None:
    """Only a window needs them, so a script in the background never meets one."""
    if not (bpy.app.background or bpy.app.timers.is_registered(_show_dots)):
        bpy.app.timers.register(_show_dots, persistent=True)


@persistent
def _show_dots_again(*_: object) -> None:
    """At once, so that the empties' own shapes don't flash up."""
    if not bpy.app.background and _show_dots() is not None:
        _show_dots_soon()


@persistent
def _forget_handles(*_: object) -> None:
    _kept.handles.clear()


@persistent
def _look_for_dots(_scene: Scene, depsgraph: Depsgraph) -> None:
    """It goes before the handlers that write, since they may remove a data-block that an update names."""
    if bpy.app.background or depsgraph.mode != "VIEWPORT":
        return
    blocks = (present(update.id).original for update in depsgraph.updates)
    if any(isinstance(block, Object) and dots.is_due(block) for block in blocks):
        _show_dots_soon()


@persistent
def _before_undo_or_load(*_: object) -> None:
    """The dots may be in no undo step, so nothing may point to them when one is restored."""
    _kept.handles.clear()
    _kept.restarts += 1
    dots.show_empties()


@persistent
def _before_save(*_: object) -> None:
    if not is_rendering():
        dots.remove_dots()


_HANDLERS = [
    ("depsgraph_update_post", _forget_handles),
    ("frame_change_post", _forget_handles),
    *((event, _before_undo_or_load) for event in ("undo_pre", "redo_pre", "load_pre")),
    ("save_pre", _before_save),
    *((event, _show_dots_again) for event in ("undo_post", "redo_post", "save_post", "save_post_fail")),
    *((event, _show_dots_soon) for event in ("load_post", "load_post_fail")),
]


def register() -> None:
    bpy.app.handlers.depsgraph_update_post.insert(0, _look_for_dots)
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).append(handler)
    _show_dots_soon()


def unregister() -> None:
    bpy.app.handlers.depsgraph_update_post.remove(_look_for_dots)
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).remove(handler)
    if bpy.app.timers.is_registered(_show_dots):
        bpy.app.timers.unregister(_show_dots)
    _kept.handles.clear()
    if not is_rendering():
        dots.remove_dots()
