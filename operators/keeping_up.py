"""When draw-ons and boils catch up with the artist's edits.

In Object Mode that is as soon as the edits pause. In the other modes, where a brush may come down at any moment, it is
when the frame or the mode changes. Saving, rendering and our own tools catch up first. None of it adds an undo step.
"""

import threading
import time
from functools import partial

import bpy
from bpy.app.handlers import persistent
from bpy.types import ID, Action, Depsgraph, Object, Scene

from ..curve_stylize.scene.compat import GreasePencilData, blend, context, present
from ..curve_stylize.scene.data.objects import grease_pencil_of, kind_of
from ..curve_stylize.scene.data.stand_ins import source_of
from ..curve_stylize.scene.effects.node_groups import DRAW_ON, PEN_TIP
from ..curve_stylize.scene.effects.painted_fills import is_guide_layer
from ..curve_stylize.scene.effects.progress import find_last_frame, has_unshared_keys
from ..curve_stylize.scene.effects.seals import describe_modifiers
from ..curve_stylize.scene.journal import atomic
from ..curve_stylize.scene.schema import NODE_GROUP, TUBE
from ..curve_stylize.scene.tools.keeping_up import catch_up, has_effects, seal_unsealed
from .activity import activity, is_rendering, is_tool_at_work, push_undo_step, running_tools
from .problems import attempt

_QUIET = 0.3  # seconds after an edit, so that a drag has the machine to itself
_STALLED = 10.0  # seconds after which a render stops waiting; Blender may be waiting for it in turn


class KeepingUp:
    """It only notes where to look, by session ids, which outlast an undo. The seals tell what is left to do."""

    def __init__(self) -> None:
        self._suspects: set[int] = set()
        """Objects that may have been edited"""
        self._written: set[int] = set()
        """Objects that we have written to outside any undo step, so that an undo may take back only a part"""
        self._undone: set[int] = set()
        """Those of them that are to be retimed, since an undo has come"""
        self._new_blocks: set[int] = set()
        """Data-blocks that we made, which an undo would free while they are in use"""
        self._outlines: dict[int, object] = {}
        self._has_renewed_groups = False
        self._edited_at = 0.0
        self._is_render_held = False
        self._progress = threading.Condition()

    def notice_edits(self, depsgraph: Depsgraph) -> None:
        """Note each object with effects that Blender has just evaluated, or whose keys or guides may have changed."""
        blocks = [present(update.id).original for update in depsgraph.updates]
        objects = [block for block in blocks if isinstance(block, Object)]
        if any(map(_serves_others, blocks)):
            objects += [obj for obj in blend().objects if obj.animation_data]
        self._suspects.update(obj.session_uid for obj in objects if has_effects(obj))
        self._edited_at = time.perf_counter()

    def notice_frame(self, depsgraph: Depsgraph) -> None:
        """Note what a script changed just before the frame did, which Blender reports together with playback."""
        updates = [(present(update.id).original, update) for update in depsgraph.updates]
        # Playback flags only the geometry of Grease Pencil data, whereas a write flags everything.
        written = {
            block for block, update in updates if update.is_updated_transform or not isinstance(block, GreasePencilData)
        }
        for obj in (block for block, _ in updates if isinstance(block, Object) and has_effects(block)):
            outline = _outline(obj)
            source = source_of(obj) if kind_of(obj) == TUBE else None
            is_written = obj.data in written or (source and (source.data in written or has_unshared_keys(obj)))
            if is_written or self._outlines.get(obj.session_uid) != outline:
                self._suspects.add(obj.session_uid)
            self._outlines[obj.session_uid] = outline

    def advance(self) -> float | None:
        """Catch up if the artist has paused. Returns the seconds after which to try again, if it must wait."""
        with self._progress:  # the render can't go on in mid-write
            if self._is_render_held:
                self.finish()
                self._progress.notify()
        if not self._suspects or is_rendering():
            return _QUIET if self._suspects else None
        if bpy.app.background:
            self.finish()
        elif context().mode != "OBJECT":
            return _QUIET  # so that a render in a thread of its own can be served
        elif time.perf_counter() < self._edited_at + _QUIET or _is_busy():
            return _QUIET
        else:
            self.finish()
        return None

    def finish(self) -> None:
        """Catch up now, in all objects that may have been edited."""
        suspects = self._suspects
        self._suspects = set()
        for obj in [obj for obj in blend().objects if obj.session_uid in suspects] if suspects else ():
            attempt(context().scene, partial(self._catch_up, obj))
        if self._has_renewed_groups:  # those of an earlier release are gone, so the new ones must be in an undo step
            self._has_renewed_groups = False
            push_undo_step("Renew Draw-On")

    def _catch_up(self, obj: Object) -> None:
        retime = obj.session_uid in self._undone
        self._undone.discard(obj.session_uid)
        with atomic() as journal:
            changed = catch_up([obj], retime)
            self._written.update(each.session_uid for each in changed)
            if any(block.get(NODE_GROUP) in (DRAW_ON, PEN_TIP) for block in journal.created):
                self._has_renewed_groups = True
            else:
                self._new_blocks.update(block.session_uid for block in journal.created)

    def finish_everything(self) -> None:
        """Catch up in all objects, for something that reads the whole file."""
        self._suspects.update(obj.session_uid for obj in blend().objects if has_effects(obj))
        self.finish()

    def finish_before_render(self) -> None:
        """Catch up. A render in a thread of its own is held, before it has read anything, while the main one does."""
        if threading.current_thread() is threading.main_thread():
            self.finish_everything()
        elif self._suspects:
            with self._progress:
                self._is_render_held = True
                self._progress.wait(_STALLED)
                self._is_render_held = False

    def prepare_for_undo(self) -> None:
        """Remove the data-blocks that we made. They are made again when their objects are retimed."""
        if self._new_blocks:
            helpers = [obj for obj in blend().objects if obj.session_uid in self._new_blocks]
            groups = [group for group in blend().node_groups if group.session_uid in self._new_blocks]
            blocks: list[ID] = [*helpers, *(helper.data for helper in helpers if helper.data), *groups]
            blend().batch_remove(blocks)
        self._new_blocks.clear()
        self._undone |= self._written
        self._suspects |= self._written
        self._written.clear()
        self._edited_at = time.perf_counter()

    def forget(self) -> None:
        for noted in (self._suspects, self._written, self._undone, self._new_blocks, self._outlines):
            noted.clear()


keeping_up = KeepingUp()


def _serves_others(block: ID | None) -> bool:
    """Return whether it is an action or holds guides, whose changes Blender doesn't report for their users."""
    return isinstance(block, Action) or (
        isinstance(block, GreasePencilData) and any(is_guide_layer(layer.name) for layer in block.layers)
    )


def _outline(obj: Object) -> object:
    """Return what a script can change without Blender flagging the object's data. It flags keys on every frame."""
    layers = grease_pencil_of(obj).layers if obj.type == "GREASEPENCIL" else ()
    return (
        describe_modifiers(obj),
        find_last_frame(obj),
        [(len(layer.frames), layer.parent is None) for layer in layers],
    )


def _is_artists(depsgraph: Depsgraph) -> bool:
    return depsgraph.mode == "VIEWPORT" and not activity.is_writing


def _is_busy() -> bool:
    """Return whether a tool is at work, or one of our jobs, whose plan a write would spoil."""
    return is_tool_at_work() or any(name.startswith("CURVE_STYLIZE_OT_") for name in running_tools())


def _advance() -> float | None:
    return keeping_up.advance()


def _advance_when_idle() -> None:
    if bpy.app.background:  # where timers never fire
        _advance()
    elif not bpy.app.timers.is_registered(_advance):
        bpy.app.timers.register(_advance)


@persistent
def _read_edits(_scene: Scene, depsgraph: Depsgraph) -> None:
    if _is_artists(depsgraph):
        keeping_up.notice_edits(depsgraph)


@persistent
def _read_frame(_scene: Scene, depsgraph: Depsgraph) -> None:
    if _is_artists(depsgraph) and not (is_rendering() or _is_busy()):
        keeping_up.notice_frame(depsgraph)


@persistent
def _on_depsgraph_update(_scene: Scene, depsgraph: Depsgraph) -> None:
    if _is_artists(depsgraph):
        _advance_when_idle()


@persistent
def _on_frame_change(_scene: Scene, depsgraph: Depsgraph) -> None:
    """Blender evaluates what is written here before it shows the frame."""
    if _is_artists(depsgraph) and not (is_rendering() or _is_busy()):
        keeping_up.finish()


@persistent
def _before_undo(*_: object) -> None:
    keeping_up.prepare_for_undo()


@persistent
def _after_undo(*_: object) -> None:
    _advance_when_idle()


@persistent
def _after_load(*_: object) -> None:
    keeping_up.forget()
    attempt(context().scene, partial(seal_unsealed, blend().objects))


READERS = [("depsgraph_update_post", _read_edits), ("frame_change_post", _read_frame)]
"""These go before any handler that writes. Blender crashes on reading an update whose data-block has been removed."""
HANDLERS = [
    ("depsgraph_update_post", _on_depsgraph_update),
    ("frame_change_post", _on_frame_change),
    *((event, _before_undo) for event in ("undo_pre", "redo_pre")),
    *((event, _after_undo) for event in ("undo_post", "redo_post")),
    ("load_post", _after_load),
]
TIMERS = (_advance,)
