"""Retiming a sequence, and a shared pen, when a marker, a key or a piece has changed."""

from dataclasses import dataclass
from functools import partial

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ..curve_stylize.scene.compat import blend, context
from ..curve_stylize.scene.data.objects import why_unwritable
from ..curve_stylize.scene.effects import pen_leftovers, pen_visits
from ..curve_stylize.scene.effects.pen_sharing import take_turns
from ..curve_stylize.scene.effects.step_records import DRAW, ERASE
from ..curve_stylize.scene.sequences.arrivals import adopt_board
from ..curve_stylize.scene.sequences.retiming import retime
from ..curve_stylize.scene.sequences.steps import find_steps, token_of
from ..curve_stylize.scene.tools.step_editing import find_step
from .activity import activity, is_rendering, is_tool_at_work
from .base import redraw_areas
from .problems import attempt
from .sequence_properties import has_rows, mirror_steps, sequence_of

_LOOK_EVERY = 0.15  # seconds; Blender reports no event when a marker moves


@dataclass
class _Seen:
    has_changed: bool = False
    """Whether anything has been edited since the last retiming"""
    keys_changed: bool = False
    key_ranges: object = None
    hidden: object = None
    timeline: object = None
    object_count: tuple[int, int] | None = None
    """The scene's session id, and how many objects it had"""
    is_undone: bool = False
    active_object: int = 0
    """Its session id"""


_seen = _Seen()


def _read_timeline(scene: Scene) -> object:
    markers = [(marker.name, marker.frame) for marker in scene.timeline_markers]
    return scene.session_uid, markers, scene.frame_start, scene.render.fps, scene.render.fps_base


def _has_timeline_changed(scene: Scene) -> bool:
    return bool(token_of(scene)) and _seen.timeline != _read_timeline(scene)


def _keep_up(scene: Scene) -> None:
    if activity.is_writing or is_rendering() or not scene.is_editable:
        return
    _notice_objects(scene)
    if _seen.keys_changed:
        _seen.keys_changed = False
        attempt(scene, partial(pen_visits.time_visits, scene))
        for pen in [obj for obj in scene.objects if len(obj.constraints) > 1 and not why_unwritable(obj)]:
            attempt(scene, partial(take_turns, pen))
    _seen.has_changed = False
    if token_of(scene) or has_rows(scene):
        _seen.timeline = _read_timeline(scene)
        attempt(scene, partial(retime, scene))
        attempt(scene, partial(mirror_steps, scene, _find_active_row(scene)))


def _notice_objects(scene: Scene) -> None:
    """Take in a board that has come, and put away what served a drawing that has gone."""
    before = _seen.object_count
    _seen.object_count = scene.session_uid, len(scene.objects)
    if before == _seen.object_count and not _seen.is_undone:
        return
    _seen.is_undone = False
    if before and before[0] == scene.session_uid:  # a file that has just been opened stays as it looked
        attempt(scene, partial(pen_leftovers.keep_with_drawings, scene))
    attempt(scene, partial(adopt_board, scene))


def _find_active_row(scene: Scene) -> int | None:
    """Return the step of an object that has just become active, unless the active row is its own already."""
    obj = context().view_layer.objects.active
    if obj is None or obj.session_uid == _seen.active_object:
        return None
    _seen.active_object = obj.session_uid
    steps = find_steps(scene)
    rows = [row for role in (DRAW, ERASE) if (row := find_step(steps, obj, role)) is not None]
    return rows[0] if rows and sequence_of(scene).active not in rows else None


def _look() -> float:
    """Catch up, as a timer, once no tool is at work."""
    scene = context().scene
    if (_seen.has_changed or _has_timeline_changed(scene)) and not is_tool_at_work():
        _keep_up(scene)
        if token_of(scene):
            redraw_areas(context())
    return _LOOK_EVERY


@persistent
def _on_depsgraph_update(scene: Scene, depsgraph: Depsgraph) -> None:
    if depsgraph.mode != "VIEWPORT":
        return
    _seen.has_changed = True
    _seen.keys_changed |= depsgraph.id_type_updated("ACTION")
    if bpy.app.background:  # where timers never fire
        _keep_up(scene)


@persistent
def _before_frame_change(scene: Scene, *_: object) -> None:
    """A script may have moved a marker or a key, or hidden a piece. Blender reports none before it shows the frame."""
    if not bpy.app.background:
        return
    keys = [action.curve_frame_range[:] for action in blend().actions]
    _seen.keys_changed |= keys != _seen.key_ranges
    _seen.key_ranges = keys
    hidden = [obj.hide_render for obj in scene.objects] if token_of(scene) else None
    _seen.has_changed |= hidden != _seen.hidden
    _seen.hidden = hidden
    if _seen.keys_changed or _seen.has_changed or _has_timeline_changed(scene):
        _keep_up(scene)


@persistent
def _before_output(*_: object) -> None:
    _seen.keys_changed = True
    if bpy.app.background or not bpy.app.is_job_running("RENDER"):
        _keep_up(context().scene)


@persistent
def _after_undo(*_: object) -> None:
    _seen.has_changed = _seen.keys_changed = _seen.is_undone = True


_HANDLERS = [
    ("depsgraph_update_post", _on_depsgraph_update),
    ("frame_change_pre", _before_frame_change),
    *((event, _before_output) for event in ("save_pre", "render_init")),
    *((event, _after_undo) for event in ("undo_post", "redo_post")),
]


def register() -> None:
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).insert(0, handler)  # before a render is noted as running
    if not bpy.app.background:
        bpy.app.timers.register(_look, persistent=True)


def unregister() -> None:
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).remove(handler)
    if bpy.app.timers.is_registered(_look):
        bpy.app.timers.unregister(_look)
