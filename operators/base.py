"""What all our operators share: clear errors, and progress with Esc for long jobs."""

import time
from typing import Any, cast

import bpy
from bpy.types import Event, Object, Operator, SpaceView3D, UILayout

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.scene.compat import Context, blend, present
from ..curve_stylize.scene.data.body_links import drawing_of
from ..curve_stylize.scene.data.objects import kind_of
from ..curve_stylize.scene.journal import atomic, planning, refusals_as_errors
from ..curve_stylize.scene.schema import TUBE
from ..curve_stylize.scene.targets.rigs import rig_of
from ..curve_stylize.scene.tools.sketches import is_open
from ..curve_stylize.scene.tools.stylizing import TYPES
from ..curve_stylize.scene.transaction import Steps, Transaction
from .activity import RENDERING, activity, check_not_rendering, is_rendering, is_tool_at_work, writing
from .keeping_up import keeping_up

_PATIENCE = 0.4  # seconds before progress is shown, so that a quick job doesn't flicker
_SLICE = 0.15  # seconds between looks at Esc
_TICK = 0.01  # seconds that Blender gets between slices
_UNSEEN_EXTENT = 5.0  # with no view to go by: about what the default camera shows
_FILLED = 0.9  # of the view's shorter side, which a drawing that fills it takes


class Reporting:
    """Subclasses implement `run`, which returns what to tell the artist, or raises."""

    bl_options = {"REGISTER", "UNDO"}
    report: Any
    layout: UILayout

    def run(self, context: Context) -> str | None:
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        try:
            check_not_rendering()
            with atomic():
                message = self.run(context)
        except StylizeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        if message:
            self.report({"INFO"}, message)
        redraw_areas(context)
        return {"FINISHED"}


def redraw_areas(context: Context) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()


def chosen_objects(context: Context) -> list[Object]:
    context.view_layer.update()
    return _objects_meant(context)


def _objects_meant(context: Context) -> list[Object]:
    """The selection; but the active object in its own modes, and when its sketch is open."""
    active = context.view_layer.objects.active
    selected = list(context.view_layer.objects.selected)
    if active is not None and (active.mode != "OBJECT" or (not selected and is_open(active))):
        return [active]
    return selected


def named_object(name: str) -> Object | None:
    if name and name not in blend().objects:
        raise StylizeError(f"There is no object called {name!r}")
    return blend().objects.get(name)


def rig_or_active(context: Context) -> Object | None:
    """The active object; for a key-point, its rig; for a 3D body, its drawing."""
    return rig_of(context.object) or drawing_of(context.object) or context.object


def view_extent(context: Context) -> float:
    """About how large a drawing that fills the 3D view would be."""
    areas = (
        area for window in context.window_manager.windows for area in window.screen.areas if area.type == "VIEW_3D"
    )
    area = context.area if context.area and context.area.type == "VIEW_3D" else next(areas, None)
    if area is None or bpy.app.background:
        return _UNSEEN_EXTENT
    view = present(cast(SpaceView3D, area.spaces.active).region_3d)
    obj = context.view_layer.objects.active
    middle = obj.matrix_world.translation if obj and view.view_perspective == "CAMERA" else view.view_location
    depth = abs((view.perspective_matrix @ middle.to_4d()).w)
    zoom = max(view.window_matrix[0][0], view.window_matrix[1][1])
    shorter_side = 2 * depth / zoom
    return float(_FILLED * shorter_side) or _UNSEEN_EXTENT


def has_strokes(operator: Any, context: Context) -> bool:
    operator.poll_message_set("Select a Grease Pencil, Curve or Text object")
    return any(
        obj.type in TYPES or rig_of(obj) or drawing_of(obj) or kind_of(obj) == TUBE for obj in _objects_meant(context)
    )


class Job:
    """Subclasses implement `plan`. From a button it runs in slices; the scene changes only at the end."""

    bl_options = {"REGISTER", "UNDO"}
    bl_label: str
    verb = "Stylized"
    advice = ""
    counts_as_change = False
    """Whether it needs an undo step even if its transaction has counted nothing"""
    report: Any
    layout: UILayout

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        raise NotImplementedError

    def execute(self, context: Context) -> set[str]:
        return self._start(context, float("inf"))

    def invoke(self, context: Context, _event: Event | None) -> set[str]:
        return self._start(context, _PATIENCE if context.window else float("inf"))

    def _start(self, context: Context, seconds: float) -> set[str]:
        if is_rendering():
            self.report({"ERROR"}, RENDERING)
            return {"CANCELLED"}
        self._timer = None
        context.view_layer.update()  # our handlers get to see what came before
        keeping_up.finish()
        self._meant = self._what_is_meant(context)
        self._begin_plan(context)
        state = self._advance(context, seconds)
        if state == {"RUNNING_MODAL"}:
            self._timer = context.window_manager.event_timer_add(_TICK, window=context.window)
            context.window_manager.modal_handler_add(cast(Operator, self))
        return state

    @staticmethod
    def _what_is_meant(context: Context) -> tuple[str, set[int]]:
        return context.mode, {obj.session_uid for obj in _objects_meant(context)}

    def _begin_plan(self, context: Context) -> None:
        transaction = self._transaction = Transaction()

        def steps() -> Steps:
            yield from self.plan(context, transaction)

        self._steps = steps()

    def modal(self, context: Context, event: Event) -> set[str]:
        """Other input to this window is held back. Another window may still change what has been read."""
        if event.type == "ESC":
            return self._stop(context, "Stopped")
        if event.type != "TIMER" or is_rendering() or is_tool_at_work():
            return {"RUNNING_MODAL"}
        context.view_layer.update()
        if activity.changes != self._changes_seen:
            if self._what_is_meant(context) != self._meant:
                return self._stop(context, "Stopped, since the selection changed")
            with writing():
                self._steps.close()
            self._begin_plan(context)
        return self._advance(context, _SLICE)

    def _stop(self, context: Context, reason: str) -> set[str]:
        self.cancel(context)
        self.report({"INFO"}, f"{reason}. Nothing was changed")
        return {"CANCELLED"}

    def cancel(self, context: Context) -> None:
        self._steps.close()
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
            context.workspace.status_text_set(None)
            self._timer = None

    def _advance(self, context: Context, seconds: float) -> set[str]:
        paused = False
        try:
            with writing(), refusals_as_errors():
                with planning():
                    paused = self._plan_for(context, seconds)
                if paused:
                    return {"RUNNING_MODAL"}
                self._transaction.commit()
        except StylizeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        finally:
            if not paused:
                self.cancel(context)
        return self._conclude(context)

    def _plan_for(self, context: Context, seconds: float) -> bool:
        """Returns whether time ran out first."""
        deadline = time.perf_counter() + seconds
        for fraction in self._steps:
            if time.perf_counter() > deadline:
                context.workspace.status_text_set(f"{self.bl_label}: {fraction:.0%}. Press Esc to stop")
                context.view_layer.update()  # or what planning stirred up would count as somebody's change
                self._changes_seen = activity.changes
                return True
        return False

    def _conclude(self, context: Context) -> set[str]:
        transaction = self._transaction
        changed = self.counts_as_change or any(transaction.done.values()) or transaction.unchanged
        is_plain_success = changed and not (transaction.skipped or transaction.notes)
        summary = transaction.summary(self.verb) + (self.advice if changed else "")
        self.report({"INFO" if is_plain_success else "WARNING"}, summary)
        redraw_areas(context)
        return {"FINISHED" if changed else "CANCELLED"}
