"""What Blender is doing that we must wait for, or that spoils a plan."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import bpy

from ..curve_stylize.scene.compat import context

RENDERING = "A render is running. Try again when it has finished"
_EDITING_TOOLS = ("GREASE_PENCIL_OT_", "TRANSFORM_OT_")


@dataclass
class Activity:
    changes: int = 0
    """Counts the edits, undos and file loads that aren't ours. A plan holds only while this stays the same"""
    is_writing: bool = False
    """Whether the updates that Blender reports now are our own"""
    in_render: bool = False
    postponed: dict[Hashable, Callable[[], object]] = field(default_factory=dict)
    """What to do after the render. These hold no references to Blender's data, which an undo would spoil"""


activity = Activity()


def is_rendering() -> bool:
    """A render copies drawings in a thread of its own, and crashes if one is rewritten meanwhile."""
    return activity.in_render or bpy.app.is_job_running("RENDER")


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
