"""Keeping rigs ready to play. A rig's guide is made again when the artist pauses, and before it is played or saved."""

import threading
import time
from functools import partial

import bpy
from bpy.types import Depsgraph, Object

from ..curve_stylize.scene.compat import blend, context, present
from ..curve_stylize.scene.data.objects import kind_of, why_unwritable
from ..curve_stylize.scene.data.records import read_record
from ..curve_stylize.scene.effects import rig_modifier
from ..curve_stylize.scene.schema import RIG
from ..curve_stylize.scene.targets import rig_playing
from .activity import is_tool_at_work, writing
from .problems import attempt

_PAUSE = 0.25  # seconds without a change, so that a slider isn't slowed by a new guide at each step


def _list_rigs() -> list[Object]:
    objects = (obj for obj in blend().objects if obj.type == "GREASEPENCIL" and obj.users)
    return [obj for obj in objects if kind_of(obj) == RIG and not why_unwritable(obj)]


class MovingRigs:
    """Rigs are noted by their session ids, which outlast an undo."""

    def __init__(self) -> None:
        self._waiting: set[int] = set()
        self._changed_at = 0.0
        self._written: set[int] = set()
        """Those whose modifiers may point to data-blocks in a way that no undo step knows of"""
        self._digests: dict[int, str] = {}
        """Of each rig's strokes, from just before an undo"""
        self._timing: tuple[float, ...] = ()

    def notice(self, depsgraph: Depsgraph, moved: dict[int, Object]) -> None:
        """Note the rigs whose empties have `moved`, and those that have changed themselves."""
        blocks = (present(update.id).original for update in depsgraph.updates)
        changed = {block.session_uid for block in blocks if isinstance(block, Object) and kind_of(block) == RIG}
        scene = present(depsgraph.scene)
        timing = (scene.frame_start, scene.frame_end, scene.render.fps, scene.render.fps_base)
        if timing != self._timing:
            self._timing = timing
            self.notice_all()
        if changed or moved:
            self._waiting |= changed | moved.keys()
            self._changed_at = time.monotonic()

    def notice_all(self) -> None:
        self._waiting.update(rig.session_uid for rig in _list_rigs())
        self._changed_at = time.monotonic()

    def advance(self) -> float | None:
        """Catch up if the artist has paused. Otherwise return the seconds after which to try again."""
        if self._waiting and not bpy.app.background and time.monotonic() - self._changed_at < _PAUSE:
            return _PAUSE
        self._catch_up()
        return None

    def before_showing(self, depsgraph: Depsgraph) -> None:
        """Catch up on a change of frame. A script can set keys and a frame without any update being reported."""
        if present(depsgraph.scene).original != context().scene or is_tool_at_work():
            return
        if bpy.app.background:
            self._waiting.update(rig.session_uid for rig in _list_rigs() if rig_playing.is_behind(rig))
        self._catch_up()

    def finish(self) -> None:
        """Bring every rig up to date, whether or not a change has been reported."""
        self.notice_all()
        if self._waiting:
            with writing():
                context().view_layer.update()  # constraints and parents are read from evaluated matrices
        self._catch_up()

    def finish_before_render(self) -> None:
        """A render in a thread of its own may not write, and was started by an artist whose changes were reported."""
        if threading.current_thread() is threading.main_thread():
            self.finish()

    def _catch_up(self) -> None:
        waiting = self._waiting
        self._waiting = set()
        for rig in [rig for rig in _list_rigs() if rig.session_uid in waiting] if waiting else ():
            attempt(rig, partial(rig_playing.keep_up, rig))
            if rig_modifier.find(rig):
                self._written.add(rig.session_uid)
        if waiting & self._written and not bpy.app.background:
            with writing():  # or our own writes would be reported as the artist's, without end
                context().view_layer.update()

    def let_go(self) -> None:
        """An undo may free what a handler has pointed to. The modifiers are mended afterwards."""
        for rig in _list_rigs():
            self._digests[rig.session_uid] = read_record(rig, "digest", "")
            if rig.session_uid in self._written:
                rig_modifier.let_go(rig)
        self._written.clear()

    def notice_undo(self) -> None:
        for rig in _list_rigs():
            if digest := self._digests.get(rig.session_uid):
                attempt(rig, partial(rig_playing.mend_after_undo, rig, digest))
        self._digests.clear()
        self.notice_all()


moving_rigs = MovingRigs()
