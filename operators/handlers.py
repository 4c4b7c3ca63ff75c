"""Following the artist: rigs as their empties move, Live as the pen lifts, a sketch from key to key, and originals
wherever their strokes are taken.

Blender's events only note what is to be done. It is done when no tool is at work and no render is running.
"""

from dataclasses import dataclass, field
from functools import partial

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Object, Scene

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.scene.compat import blend, brush_type, context, grease_pencils, present
from ..curve_stylize.scene.data import blocks, new_materials
from ..curve_stylize.scene.data.objects import grease_pencil_of, why_unwritable
from ..curve_stylize.scene.data.stand_ins import restore_abandoned
from ..curve_stylize.scene.effects import bodies
from ..curve_stylize.scene.originals import links
from ..curve_stylize.scene.targets import rig_copies, rig_playing, rigs
from ..curve_stylize.scene.tools import sketches
from ..curve_stylize.scene.tools.live import Live, live_layer
from ..curve_stylize.swatches import swatch
from . import state
from .activity import (
    LATER,
    activity,
    is_rendering,
    is_tool_at_work,
    push_undo_step,
    run_postponed,
    running_tools,
    settle_view_layers,
)
from .appending import after_import
from .base import view_extent
from .keeping_up import HANDLERS, READERS, TIMERS, keeping_up
from .linking import forget_key_counts, link_changed
from .moving_rigs import moving_rigs
from .problems import attempt
from .selection import forget_selection
from .sketching import follow_sketch
from .spreading import spreading

live = Live()
_DRAWING_TOOLS = ("GREASE_PENCIL_OT_brush_stroke", "GREASE_PENCIL_OT_primitive")
_SOON = 0.005  # seconds until we look again whether a tool has finished


@dataclass
class _Seen:
    """Data-blocks are noted by their session ids, which outlast an undo."""

    object_counts: tuple[int, int] = (0, 0)
    """In the file, and in the scene"""
    objects_changed: bool = False
    touched: bool = False
    """Whether a drawing tool has been at work"""
    moved_rigs: set[int] = field(default_factory=set)
    changed_data: set[int] = field(default_factory=set)
    emptied_slots: list[new_materials.EmptiedSlot] = field(default_factory=list)
    waited_for_render: bool = False


_seen = _Seen()


def warm_up(scene: Scene) -> None:
    """Train the style now, not on the first stroke."""
    swatch(state.recipe_for(scene))


@persistent
def _on_depsgraph_update(scene: Scene, depsgraph: Depsgraph) -> None:
    if activity.is_writing or depsgraph.mode != "VIEWPORT":
        return
    activity.changes += 1
    rigs_now = {}
    for update in depsgraph.updates:
        block = present(update.id).original
        if not isinstance(block, Object):
            continue
        if block.type == "GREASEPENCIL" and update.is_updated_geometry:
            _seen.changed_data.add(grease_pencil_of(block).session_uid)
        elif block.type == "EMPTY" and (rig := rigs.rig_of(block)):
            rigs_now[rig.session_uid] = rig
    # A deleted object stays in the file while something points to it, as a 3D body does to its drawing.
    if _seen.object_counts != (counts := (len(blend().objects), len(scene.objects))):
        _seen.object_counts = counts
        _seen.objects_changed = True
        rigs_now |= {rig.session_uid: rig for rig in rigs.find_with_changed_keypoints()}
    _seen.touched |= any(name.startswith(_DRAWING_TOOLS) for name in running_tools())
    moving_rigs.notice(depsgraph, rigs_now)
    if is_rendering():
        _seen.moved_rigs.update(rigs_now)
    else:
        for copy in rig_copies.find_copies() if _seen.objects_changed else ():  # so that Duplicate's drag moves it
            attempt(copy, partial(rig_copies.complete_copy, copy))
        for rig in rigs_now.values():  # in mid-drag, so that the line follows
            _update_rig(rig)
    catch_up_when_idle()


def _update_rig(rig: Object) -> None:
    if not why_unwritable(rig):
        attempt(rig, partial(rig_playing.follow_empties, rig))


def catch_up_when_idle() -> None:
    if bpy.app.background:  # where timers never fire
        _catch_up()
    elif not bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.register(_catch_up)


def _catch_up() -> float | None:
    """Returns the seconds after which to try again, if something must wait."""
    if is_tool_at_work() or spreading.advance_for_render():
        return _SOON
    scene = context().scene
    obj = context().view_layer.objects.active
    _notice_strokes(scene, obj)
    if is_rendering():
        _seen.waited_for_render |= bool(_seen.moved_rigs or live.is_waiting)
        return LATER
    run_postponed()
    if _seen.moved_rigs:
        for rig in [rig for rig in blend().objects if rig.session_uid in _seen.moved_rigs]:
            _update_rig(rig)
        _seen.moved_rigs.clear()
    attempt(scene, partial(_redraw_live, scene))
    if _seen.objects_changed:
        attempt(scene, restore_abandoned)
    attempt(scene, partial(bodies.keep_up, _seen.changed_data, _seen.objects_changed))
    attempt(scene, _follow_strokes)
    if _seen.waited_for_render:  # the steps of the tools themselves have long been pushed
        _seen.waited_for_render = False
        push_undo_step()
    delays = moving_rigs.advance(), _spread_looks(obj), follow_sketch(scene, obj)
    return min(filter(None, delays), default=None)


def _redraw_live(scene: Scene) -> bool:
    has_drawn = live.redraw_waiting()
    if has_drawn:
        state.forget_touched(scene)
    return has_drawn


def _spread_looks(obj: Object | None) -> float | None:
    delay = spreading.advance()
    if delay is not None:
        live.watch(obj)  # or it would not know the redrawn keys when a stroke is added to one
    return delay


def _notice_strokes(scene: Scene, obj: Object | None) -> None:
    touched = _seen.touched
    _seen.touched = False
    if obj is not None and obj.mode == "PAINT_GREASE_PENCIL" and live_layer(obj):
        brush = present(present(scene.tool_settings).gpencil_paint).brush
        is_drawing = not brush or brush_type(brush) == "DRAW"
        recipe = state.recipe_for(scene) if is_drawing else None
        try:
            live.notice(obj, recipe, view_extent(context()), touched)
        except StylizeError:  # the object has no scale, and so nothing can be seen of the stroke
            live.watch(obj)


def _follow_strokes() -> None:
    changed = _seen.changed_data
    objects_changed = _seen.objects_changed
    _seen.changed_data = set()
    _seen.objects_changed = False
    spreading.notice_changes(changed)
    link_changed(changed, objects_changed)


@persistent
def _on_frame_change(_scene: Scene, depsgraph: Depsgraph) -> None:
    is_artists = depsgraph.mode == "VIEWPORT" and not (activity.is_writing or is_rendering())
    if is_artists:
        moving_rigs.before_showing(depsgraph)
    if is_artists and sketches.is_open(context().view_layer.objects.active):
        catch_up_when_idle()


@persistent
def _before_undo_or_load(*_: object) -> None:
    """Afterwards, every reference to Blender's data may be stale."""
    activity.changes += 1
    forget_selection()
    moving_rigs.let_go()
    forget_key_counts()
    _seen.changed_data.update(data.session_uid for data in links.unlink(activity.new_blocks))
    activity.new_blocks.clear()
    _seen.emptied_slots = new_materials.let_go(activity.new_materials)
    activity.new_materials.clear()


@persistent
def _after_undo(*_: object) -> None:
    new_materials.take_back(_seen.emptied_slots)
    live.notice_undo(context().view_layer.objects.active)
    _seen.objects_changed = True
    spreading.notice_undo()
    moving_rigs.notice_undo()
    if _catch_up() is not None and not bpy.app.background:
        catch_up_when_idle()


@persistent
def _before_load(*_: object) -> None:
    blocks.remember(blocks.all_blocks())  # strokes may have been copied, to be pasted into the next file
    activity.postponed.clear()


@persistent
def _after_load(*_: object) -> None:
    _seen.changed_data = {data.session_uid for data in grease_pencils()}
    spreading.look_in(_seen.changed_data)
    moving_rigs.notice_all()
    live.forget()
    live.watch(context().view_layer.objects.active)
    catch_up_when_idle()


@persistent
def _before_save(*_: object) -> None:
    if not is_rendering():
        spreading.finish()
        moving_rigs.finish()
        keeping_up.finish_everything()
        attempt(context().scene, links.link_file)


@persistent
def _on_render_start(*_: object) -> None:
    spreading.finish_before_render()
    moving_rigs.finish_before_render()
    keeping_up.finish_before_render()
    settle_view_layers()
    activity.in_render = True


@persistent
def _on_render_end(*_: object) -> None:
    activity.in_render = False


_HANDLERS = [
    *READERS,
    ("depsgraph_update_post", _on_depsgraph_update),
    ("frame_change_post", _on_frame_change),
    *((event, _before_undo_or_load) for event in ("undo_pre", "redo_pre", "load_pre")),
    *((event, _after_undo) for event in ("undo_post", "redo_post")),
    ("load_pre", _before_load),
    ("load_post", _after_load),
    ("blend_import_post", after_import),
    ("save_pre", _before_save),
    ("render_init", _on_render_start),
    *((event, _on_render_end) for event in ("render_complete", "render_cancel")),
    *HANDLERS,
]


def register() -> None:
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).append(handler)


def unregister() -> None:
    if spreading.is_behind and not is_rendering():
        spreading.finish()
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).remove(handler)
    for timer in filter(bpy.app.timers.is_registered, (_catch_up, run_postponed, *TIMERS)):
        bpy.app.timers.unregister(timer)
    forget_selection()
    blocks.forget_remembered()
