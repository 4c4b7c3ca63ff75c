"""Live, and Edit Sketch."""

import bpy
from bpy.types import Operator

from ..curve_stylize.scene.compat import Blender
from ..curve_stylize.scene.data.drawings import LIVE, layers_with, set_role
from ..curve_stylize.scene.data.objects import kind_of, select_only
from ..curve_stylize.scene.tools import sketches
from ..curve_stylize.scene.tools.live import live_drawing
from . import handlers
from .base import Reporting


def is_live(obj: Blender) -> bool:
    return bool(obj and obj.type == "GREASEPENCIL" and obj.data.layers.active in layers_with(obj.data, LIVE))


class _OnDrawing(Reporting):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls: Blender, context: Blender) -> bool:
        cls.poll_message_set("Select a Grease Pencil object, and one of its layers")
        obj = context.object
        return bool(obj and obj.type == "GREASEPENCIL" and obj.data.is_editable and obj.data.layers.active)


class CURVE_STYLIZE_OT_live(_OnDrawing, Operator):
    """On this layer, give each new stroke the chosen preset as the pen lifts"""

    bl_idname = "curve_stylize.live"
    bl_label = "Live"

    def run(self, context: Blender) -> None:
        obj = context.object
        set_role(obj.data, obj.data.layers.active, LIVE, not is_live(obj))
        handlers.live.look(live_drawing(obj))
        if is_live(obj):
            handlers.warm_up(context.scene)


class CURVE_STYLIZE_OT_edit_sketch(_OnDrawing, Operator):
    """Edit or sculpt the original strokes of this frame while their results follow; then use this again to finish"""

    bl_idname = "curve_stylize.edit_sketch"
    bl_label = "Edit Sketch"

    def run(self, context: Blender) -> None:
        if kind_of(context.object) == sketches.SKETCH:
            sketches.close_sketch(context.object)
        else:
            select_only(sketches.open_sketch(context.object))
            bpy.ops.object.mode_set(mode="EDIT")
