"""Live, and Edit Sketch."""

from functools import partial

import bpy
from bpy.types import Object, Operator

from ..curve_stylize.scene.compat import Blender, Context, present
from ..curve_stylize.scene.data.objects import active_layer, grease_pencil_of, select_only, why_unwritable
from ..curve_stylize.scene.data.roles import LIVE, layers_with, set_role
from ..curve_stylize.scene.journal import on_rollback
from ..curve_stylize.scene.targets.grease_pencil import Restyler
from ..curve_stylize.scene.targets.request import Request
from ..curve_stylize.scene.tools import sketches
from ..curve_stylize.scene.transaction import Steps, Transaction
from . import handlers, state
from .base import Job, Reporting


def is_live(obj: Object | None) -> bool:
    """Whether its active layer has Live on."""
    layer = active_layer(obj)
    return bool(obj and layer and layer in layers_with(grease_pencil_of(obj), LIVE))


class _OnDrawing:
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls: Blender, context: Context) -> bool:
        cls.poll_message_set("Select a Grease Pencil object, and one of its layers")
        obj = context.object
        if not (obj and active_layer(obj)):
            return False
        if reason := why_unwritable(obj):
            cls.poll_message_set(reason)
        return reason is None


class CURVE_STYLIZE_OT_live(_OnDrawing, Reporting, Operator):
    """Give each stroke that you draw on this layer the chosen look as soon as you lift the pen"""

    bl_idname = "curve_stylize.live"
    bl_label = "Live"

    def run(self, context: Context) -> None:
        obj = present(context.object)
        set_role(grease_pencil_of(obj), present(active_layer(obj)), LIVE, not is_live(obj))
        handlers.live.watch(obj)
        if is_live(obj):
            handlers.warm_up(context.scene)


class CURVE_STYLIZE_OT_edit_sketch(_OnDrawing, Job, Operator):
    """Show your original strokes, to edit or sculpt them. Click again to redraw them in their look"""

    bl_idname = "curve_stylize.edit_sketch"
    bl_label = "Edit Sketch"
    counts_as_change = True

    def plan(self, context: Context, transaction: Transaction) -> Steps:
        obj = present(context.object)
        if sketches.is_open(obj):
            self.verb = "Redrew"
            fallback = state.recipe_for(context.scene)
            request = Request(lambda stroke: stroke.present, updating=True, fallback=fallback)
            yield from sketches.finish_sketch(Restyler(obj, request, transaction))
            transaction.changes.append(partial(select_only, obj))
        else:
            self.verb = "Showing"
            transaction.changes.append(partial(_enter_edit_mode, obj))
            sketches.open_sketch(obj, transaction)


def _enter_edit_mode(obj: Object) -> None:
    select_only(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    on_rollback(partial(bpy.ops.object.mode_set, mode="OBJECT"))
    bpy.ops.ed.undo_push(message="Edit Mode")  # Edit Mode's undo can go back only to strokes that it has seen
    # The sketch is the drawing itself. Deselected, it survives an X in Object Mode that was meant to dismiss it.
    obj.select_set(False)
    on_rollback(partial(obj.select_set, True))
