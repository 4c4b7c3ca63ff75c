"""The Sequence panel: the list of steps, and the active one's timing."""

from typing import Any

from bpy.types import UILayout, UIList

from ..curve_stylize.scene.compat import Blender, Context
from ..curve_stylize.scene.sequences.following_camera import find_camera, has_artists_keys
from ..operators.sequence_properties import sequence_of

_FEWEST_ROWS, _MOST_ROWS = 4, 10


class CURVE_STYLIZE_UL_steps(UIList):
    def draw_item(self, _context: Any, layout: Any, _data: Any, item: Any, _icon: Any, _owner: Any, _name: Any) -> None:
        layout.active = not item.is_skipped
        layout.label(text=f"Erase {item.name}" if item.is_erasure else item.name, icon=_icon_of(item), translate=False)
        when = layout.row()
        when.alignment = "RIGHT"
        if item.is_hurried:
            when.label(icon="FF")
        when.label(text="Skipped" if item.is_skipped else str(item.start), icon="MARKER_HLT" if item.marker else "NONE")

    def draw_filter(self, _context: Any, _layout: Any) -> None:
        """Draw nothing, since a list that was sorted or filtered would hide the order of play."""


def _icon_of(step: Blender) -> Blender:
    if step.is_skipped:
        return "RESTRICT_RENDER_ON"
    return "BRUSH_DATA" if step.is_erasure else "GREASEPENCIL"


def draw_sequence(layout: UILayout, context: Context) -> None:
    sequence = sequence_of(context.scene)
    row = layout.row(align=True)
    row.operator("curve_stylize.sequence", text="Add Selected" if sequence.steps else "Sequence", icon="SEQUENCE")
    if not sequence.steps:
        return
    row.operator("curve_stylize.remove_sequence", text="", icon="X")
    row = layout.row()
    rows = min(max(len(sequence.steps), _FEWEST_ROWS), _MOST_ROWS)
    row.template_list("CURVE_STYLIZE_UL_steps", "", sequence, "steps", sequence, "active", rows=rows)
    column = row.column(align=True)
    column.operator("curve_stylize.move_step", text="", icon="TRIA_UP").direction = "UP"
    column.operator("curve_stylize.move_step", text="", icon="TRIA_DOWN").direction = "DOWN"
    column.separator()
    column.operator("curve_stylize.remove_step", text="", icon="REMOVE")
    row = layout.row(align=True)
    row.operator("curve_stylize.cue_to_markers")
    row.operator("curve_stylize.erase_piece")
    _draw_direction(layout, context, sequence)
    if 0 <= sequence.active < len(sequence.steps):
        _draw_step(layout, context, sequence.steps[sequence.active])


def _draw_direction(layout: UILayout, context: Context, sequence: Blender) -> None:
    row = layout.row(align=True)
    row.prop(sequence, "use_pen")
    if sequence.use_pen:
        row.prop_search(sequence, "pen", context.scene, "objects", text="")
    layout.prop(sequence, "use_camera")
    if (camera := find_camera(context.scene)) and has_artists_keys(camera):
        layout.label(text="Off: you keyed the camera", icon="INFO")


def _draw_step(layout: UILayout, context: Context, step: Blender) -> None:
    if step.is_skipped:
        layout.label(text="Skipped: it is off in renders", icon="INFO")
        return
    if step.is_hurried:
        layout.label(text="Sped up for the next marker", icon="FF")
    column = layout.column(align=True)
    column.prop_search(step, "marker", context.scene, "timeline_markers", icon="MARKER_HLT")
    column.prop(step, "duration", text="Duration (Auto)" if step.is_automatic else "Duration")
    column.prop(step, "hold")
    column.prop(step, "delay")
