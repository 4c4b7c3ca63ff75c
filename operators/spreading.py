"""Spreading a change of look through a shot's other keys, a few at a time, while the artist goes on working."""

import threading
import time
from collections.abc import Iterable
from functools import partial

import bpy
from bpy.types import Object

from ..curve_stylize.scene.compat import blend, context
from ..curve_stylize.scene.data.objects import grease_pencil_of, why_unwritable
from ..curve_stylize.scene.journal import atomic
from ..curve_stylize.scene.tools import waiting_keys
from .activity import push_undo_step, running_tools
from .base import redraw_areas
from .problems import attempt, tags_of_new_blocks

_QUIET = 0.4  # seconds after an edit, so that a drag has the machine to itself
_SLICE = 0.05  # seconds of work that don't yet make the pointer lag
_BREATHER = 0.02  # seconds that Blender gets between slices
_STALLED = 5.0  # seconds without a slice, after which a render stops waiting; Blender may be waiting for it in turn


class Spreading:
    """It only notes where to look. What is left to do is written in the strokes."""

    def __init__(self) -> None:
        self._unfinished: set[int] = set()
        """The session ids of Grease Pencil data that may have waiting keys"""
        self._ever: set[int] = set()
        """Of those that ever had, and so may again after an undo"""
        self.is_behind = False
        """Whether any was found to have them, when we last looked"""
        self._edited_at = 0.0
        self._frames_a_slice = 1
        self._progress = threading.Condition()
        self._is_render_held = False

    def notice_edit(self, objects: Iterable[Object]) -> None:
        self.look_in(grease_pencil_of(obj).session_uid for obj in objects if obj.type == "GREASEPENCIL")
        self._ever |= self._unfinished
        self._edited_at = time.perf_counter()
        self._frames_a_slice = 1
        if bpy.app.background:  # where timers never fire
            self.finish()

    def look_in(self, session_ids: Iterable[int]) -> None:
        self._unfinished.update(session_ids)

    def notice_undo(self) -> None:
        self._unfinished |= self._ever
        self._edited_at = time.perf_counter()  # another undo may follow, and no slice may run inside this one

    def notice_changes(self, session_ids: Iterable[int]) -> None:
        """Waiting strokes may have been pasted into this data, or it may be a duplicate."""
        if self._ever:
            self.look_in(session_ids)

    def _find_objects(self) -> list[Object]:
        """One for each data that has waiting keys, from the present view layer if possible."""
        users: dict[int, Object] = {}
        for obj in (*context().view_layer.objects, *blend().objects) if self._unfinished else ():
            if obj and obj.type == "GREASEPENCIL" and not why_unwritable(obj):
                users.setdefault(grease_pencil_of(obj).session_uid, obj)
        self._unfinished = {
            session_id
            for session_id in self._unfinished.intersection(users)
            if waiting_keys.has_waiting(grease_pencil_of(users[session_id]))
        }
        self._ever |= self._unfinished
        self.is_behind = bool(self._unfinished)
        return [obj for session_id, obj in users.items() if session_id in self._unfinished]

    def advance(self) -> float | None:
        """Do one slice, when no tool or render is at work. Returns the seconds until the next, if any is left."""
        if bpy.app.background:
            self.finish()
        was_behind = self.is_behind
        objects = self._find_objects()
        if self.is_behind != was_behind:
            redraw_areas(context())
        if not objects:
            return None
        is_in_job = any(name.startswith("CURVE_STYLIZE_OT_") for name in running_tools())  # its plan would be spoilt
        if is_in_job or time.perf_counter() < self._edited_at + _QUIET:
            return _SLICE
        if unseen := waiting_keys.find_unseen(objects, context().scene.frame_current):
            _redraw(unseen)
        else:
            self._redraw_earliest(objects)
        return _BREATHER

    def _redraw_earliest(self, objects: list[Object]) -> None:
        started = time.perf_counter()
        _redraw(waiting_keys.find_earliest(objects, self._frames_a_slice))
        is_quick = time.perf_counter() - started < _SLICE
        self._frames_a_slice = self._frames_a_slice + 1 if is_quick else max(self._frames_a_slice // 2, 1)

    def finish(self) -> None:
        """Do all that is left, for something that reads every key."""
        if objects := self._find_objects():
            _redraw(waiting_keys.find_earliest(objects, None))
            self._find_objects()

    def finish_before_render(self) -> None:
        """A render in a thread of its own is held, before it has read anything, while the main thread does the rest."""
        if threading.current_thread() is threading.main_thread():
            self.finish()
            return
        with self._progress:
            self._is_render_held = True
            while self._unfinished and self._progress.wait(_STALLED):
                pass
            self._is_render_held = False

    def advance_for_render(self) -> bool:
        """Do one slice if a render is being held, and return whether it is."""
        with self._progress:  # the render can't go on in mid-slice
            if self._is_render_held:
                if objects := self._find_objects():
                    self._redraw_earliest(objects)
                self._progress.notify()
            return self._is_render_held


def _redraw(keys: waiting_keys.KeysByObject) -> None:
    """Keys that can't be redrawn keep their strokes and stop waiting, and the panel says why."""
    made_others = []

    def redraw() -> None:
        with atomic() as journal:
            waiting_keys.redraw_waiting(keys)
            made_others.append(len(journal.created) > len(tags_of_new_blocks(journal)))

    scene = context().scene
    attempt(scene, redraw)
    if not made_others:
        for key in (key for own in keys.values() for key in own):
            attempt(scene, partial(waiting_keys.stop_waiting, key))
    elif any(made_others):  # such as a material, which an undo would otherwise free while it is in use
        push_undo_step("Redraw Other Keys")


spreading = Spreading()
