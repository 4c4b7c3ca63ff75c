"""Following the artist: rigs as their empties move, Live as the pen lifts, and results as a sketch is edited."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import bpy
from bpy.app.handlers import persistent

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.samples import swatch
from ..curve_stylize.scene.compat import Blender, blend, brush_type, context
from ..curve_stylize.scene.data.objects import kind_of
from ..curve_stylize.scene.data.records import record, recorded
from ..curve_stylize.scene.originals import snapshots
from ..curve_stylize.scene.targets import rigs
from ..curve_stylize.scene.tools import sketches
from ..curve_stylize.scene.tools.live import Live, live_drawing
from . import state
from .base import view_extent

live = Live()
_DRAWING_TOOLS = ("GREASE_PENCIL_OT_brush_stroke", "GREASE_PENCIL_OT_primitive")
_OWN_TOOLS = ("GREASE_PENCIL_OT_", "TRANSFORM_OT_")


@dataclass
class _Seen:
    objects: int = 0
    busy: bool = False
    touched: bool = False


_seen = _Seen()


def warm_up(scene: Blender) -> None:
    """Train the style now, not on the first stroke."""
    swatch(state.recipe_for(scene))


def _guarded(holder: Blender, change: Callable[[], object]) -> None:
    """There is no operator to report, so the panel shows any problem."""
    _seen.busy = True
    try:
        if change() and recorded(holder, "problem"):
            record(holder, problem=None)
    except StylizeError as error:
        record(holder, problem=str(error))
    finally:
        _seen.busy = False


def _running() -> list[str]:
    return [operator.bl_idname for window in context().window_manager.windows for operator in window.modal_operators]


@persistent
def _changed(_scene: Blender, depsgraph: Blender) -> None:
    if _seen.busy or depsgraph.mode != "VIEWPORT" or depsgraph.scene.original != context().scene:
        return
    moved = {
        rigs.rig_of(update.id.original)
        for update in depsgraph.updates
        if isinstance(update.id, bpy.types.Object) and update.id.type == "EMPTY"
    }
    if _seen.objects != len(blend().objects):
        _seen.objects = len(blend().objects)
        moved |= set(rigs.with_changed_keys())
    for rig in moved - {None}:
        if rig.is_editable:
            _guarded(rig, partial(rigs.update, rig))
    obj = context().view_layer.objects.active
    if (obj and obj.mode == "PAINT_GREASE_PENCIL" and live_drawing(obj)) or kind_of(obj) == sketches.SKETCH:
        _seen.touched |= any(name.startswith(_DRAWING_TOOLS) for name in _running())
        if bpy.app.background:
            _when_idle()
        elif not bpy.app.timers.is_registered(_when_idle):
            bpy.app.timers.register(_when_idle)


def _when_idle() -> float | None:
    """Nothing is touched while a tool is at work."""
    if any(name.startswith(_OWN_TOOLS) for name in _running()):
        return 0.005
    scene, obj, touched = context().scene, context().view_layer.objects.active, _seen.touched
    _seen.touched = False
    if kind_of(obj) == sketches.SKETCH:
        _guarded(scene, partial(sketches.follow, obj))
    elif drawing := live_drawing(obj):
        brush = scene.tool_settings.gpencil_paint.brush
        if brush and brush_type(brush) != "DRAW":
            live.look(drawing)
        else:
            _guarded(scene, partial(live.pen_lifted, drawing, state.recipe_for(scene), view_extent(context()), touched))
    return None


@persistent
def _undone(*_: Blender) -> None:
    _guarded(context().scene, partial(live.after_undo, live_drawing(context().view_layer.objects.active)))


@persistent
def _loaded(*_: Blender) -> None:
    live.forget()
    live.look(live_drawing(context().view_layer.objects.active))


@persistent
def _saving(*_: Blender) -> None:
    snapshots.relink()


_HANDLERS = {
    "depsgraph_update_post": _changed,
    "undo_post": _undone,
    "redo_post": _undone,
    "load_post": _loaded,
    "save_pre": _saving,
}


def register() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    for event, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, event).remove(handler)
    if bpy.app.timers.is_registered(_when_idle):
        bpy.app.timers.unregister(_when_idle)
