"""What all our operators share: clear errors, and progress with Esc for long jobs."""

import time
from typing import Any

import bpy

from ..curve_stylize.errors import StylizeError
from ..curve_stylize.scene.compat import Blender, blend
from ..curve_stylize.scene.journal import atomic
from ..curve_stylize.scene.targets.rigs import rig_of
from ..curve_stylize.scene.tools.stylizing import TYPES
from ..curve_stylize.scene.transaction import Steps, Transaction

_PATIENCE, _SLICE = 0.4, 0.15  # seconds before progress is shown, and between its updates


class Reporting:
    """Subclasses implement `run`, which returns what to tell the artist, or raises."""

    bl_options = {"REGISTER", "UNDO"}
    report: Any
    layout: Blender

    def run(self, context: Blender) -> str | None:
        raise NotImplementedError

    def execute(self, context: Blender) -> set[str]:
        try:
            with atomic():
                message = self.run(context)
        except StylizeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        if message:
            self.report({"INFO"}, message)
        redraw_areas(context)
        return {"FINISHED"}


def redraw_areas(context: Blender) -> None:
    for area in context.screen.areas if context.screen else ():
        area.tag_redraw()


def chosen_objects(context: Blender) -> list[Blender]:
    active = context.view_layer.objects.active
    if active is not None and active.mode != "OBJECT":
        return [active]
    context.view_layer.update()
    return list(context.view_layer.objects.selected)


def named_object(name: str) -> Blender | None:
    if name and name not in blend().objects:
        raise StylizeError(f"There is no object called {name!r}")
    return blend().objects.get(name)


def rig_or_active(context: Blender) -> Blender:
    """The active object; for a key-point, its rig."""
    return rig_of(context.object) or context.object


def view_extent(context: Blender) -> float:
    """About how large a drawing that fills the 3D view would be."""
    areas = (
        area for window in context.window_manager.windows for area in window.screen.areas if area.type == "VIEW_3D"
    )
    area = context.area if context.area and context.area.type == "VIEW_3D" else next(areas, None)
    if area is None or bpy.app.background:
        return 5.0
    view, obj = area.spaces.active.region_3d, context.view_layer.objects.active
    middle = obj.matrix_world.translation if obj and view.view_perspective == "CAMERA" else view.view_location
    return (
        float(
            1.8
            * abs((view.perspective_matrix @ middle.to_4d()).w)
            / max(view.window_matrix[1][1], view.window_matrix[0][0])
        )
        or 5.0
    )


def has_strokes(operator: Any, context: Blender) -> bool:
    operator.poll_message_set("Select a Grease Pencil, Curve or Text object")
    active = context.view_layer.objects.active
    objects = [active] if active is not None and active.mode != "OBJECT" else context.view_layer.objects.selected
    return any(obj.type in TYPES or rig_of(obj) for obj in objects)


class Job:
    """Subclasses implement `plan`. From a button it runs in slices; the scene changes only at the end."""

    bl_options = {"REGISTER", "UNDO"}
    bl_label: str
    verb, advice = "Stylized", ""
    report: Any
    layout: Blender

    def plan(self, context: Blender, transaction: Transaction) -> Steps:
        raise NotImplementedError

    def execute(self, context: Blender) -> set[str]:
        return self._start(context, float("inf"))

    def invoke(self, context: Blender, _event: Blender) -> set[str]:
        return self._start(context, _PATIENCE if context.window else float("inf"))

    def _start(self, context: Blender, seconds: float) -> set[str]:
        self._transaction, self._timer = Transaction(), None

        def steps() -> Steps:
            yield from self.plan(context, self._transaction)

        self._steps = steps()
        state = self._advance(context, seconds)
        if state == {"RUNNING_MODAL"}:
            self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
            context.window_manager.modal_handler_add(self)
        return state

    def modal(self, context: Blender, event: Blender) -> set[str]:
        """Other input is held back, since it could change what is being read."""
        if event.type == "ESC":
            self.cancel(context)
            self.report({"INFO"}, "Stopped. Nothing was changed")
            return {"CANCELLED"}
        return self._advance(context, _SLICE) if event.type == "TIMER" else {"RUNNING_MODAL"}

    def cancel(self, context: Blender) -> None:
        self._steps.close()
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
            context.workspace.status_text_set(None)
            self._timer = None

    def _advance(self, context: Blender, seconds: float) -> set[str]:
        deadline, transaction, paused = time.perf_counter() + seconds, self._transaction, False
        try:
            for share in self._steps:
                if paused := time.perf_counter() > deadline:
                    context.workspace.status_text_set(f"{self.bl_label}: {share:.0%}. Press Esc to stop")
                    return {"RUNNING_MODAL"}
            transaction.commit()
        except StylizeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        finally:
            if not paused:
                self.cancel(context)
        changed = any(transaction.done.values())
        self.report(
            {"INFO" if changed and not (transaction.skipped or transaction.notes) else "WARNING"},
            transaction.summary(self.verb) + self.advice * changed,
        )
        redraw_areas(context)
        return {"FINISHED" if changed else "CANCELLED"}
