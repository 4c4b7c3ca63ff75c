"""What Blender is doing that we must wait for, or that spoils a plan."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy
from bpy.types import ID

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.scene.compat import blend, context

RENDERING = "A render is running. Try again when it has finished"
LATER = 0.1  # seconds until we look again whether a render or playback has ended
Setter = Callable[[ID, str, Any], None]
"""From an object or a scene, the name of a property, and its new value."""
_EDITING_TOOLS = ("GREASE_PENCIL_OT_", "TRANSFORM_OT_", "CURVE_STYLIZE_OT_drag_handle")


@dataclass
class Activity:
    changes: int = 0
    """Counts the edits, undos and file loads that aren't ours. A plan holds only while this stays the same"""
    is_writing: bool = False
    """Whether the updates that Blender reports now are our own"""
    writes: int = 0
    """Counts the times that we have finished writing"""
    in_render: bool = False
    new_blocks: set[str] = field(default_factory=set)
    """The tags of those that were made since the last undo, and may be in no undo step"""
    new_materials: set[int] = field(default_factory=set)
    """The session ids of such materials"""
    postponed: dict[tuple[int, str], tuple[Setter, Any]] = field(default_factory=dict)
    """Properties that were set during a render, by their owner's session id, since an undo would spoil a reference"""


activity = Activity()


def is_rendering() -> bool:
    """A render copies drawings in a thread of its own, and crashes if one is rewritten meanwhile."""
    return activity.in_render or bool(bpy.app.is_job_running("RENDER"))


def settle_view_layers() -> None:
    """Have Blender list each view layer's objects again.

    Removing a data-block spoils those lists, and a render that is already starting would crash on them.
    """
    if threading.current_thread() is threading.main_thread():
        for scene in blend().scenes:
            for view_layer in scene.view_layers:
                _ = view_layer.objects.active  # reading this is what makes Blender do it


def check_not_rendering() -> None:
    if is_rendering():
        raise StylizeError(RENDERING)


def after_render(setter: Setter) -> Setter:
    """A setter that waits for the end of any render."""

    def set_when_safe(holder: ID, name: str, value: Any) -> None:
        if not is_rendering():
            setter(holder, name, value)
            return
        activity.postponed.pop((holder.session_uid, name), None)  # so that it comes last
        activity.postponed[holder.session_uid, name] = setter, value
        if not bpy.app.timers.is_registered(run_postponed):
            bpy.app.timers.register(run_postponed)

    return set_when_safe


def postponed_value(holder: ID, name: str, otherwise: Any) -> Any:
    """What the panel is to show meanwhile."""
    _, value = activity.postponed.get((holder.session_uid, name), (None, otherwise))
    return value


def run_postponed() -> float | None:
    """As a timer, it returns when to try again."""
    if is_rendering():
        return LATER
    postponed = activity.postponed
    activity.postponed = {}
    holders = {holder.session_uid: holder for holder in (*blend().objects, *blend().scenes)} if postponed else {}
    for (session_id, name), (setter, value) in postponed.items():
        if session_id in holders:
            setter(holders[session_id], name, value)
    if postponed:
        push_undo_step()
    return None


def push_undo_step(name: str = "Catch Up After Render") -> None:
    if not bpy.app.background:
        bpy.ops.ed.undo_push(message=name)


def running_tools() -> list[str]:
    return [operator.bl_idname for window in context().window_manager.windows for operator in window.modal_operators]


def is_tool_at_work() -> bool:
    return any(name.startswith(_EDITING_TOOLS) for name in running_tools())


@contextmanager
def writing() -> Iterator[None]:
    """Our handlers stay out of what happens inside."""
    before = activity.is_writing
    activity.is_writing = True
    try:
        yield
    finally:
        activity.is_writing = before
        activity.writes += 1
