"""The Stylize tab."""

import textwrap

from bpy.types import ID, Object, Panel, UILayout

from ..curve_stylize.lettering.layout import Lettering
from ..curve_stylize.scene.compat import Context, blend, has_item, present
from ..curve_stylize.scene.data.objects import grease_pencil_of, kind_of
from ..curve_stylize.scene.data.records import read_record
from ..curve_stylize.scene.effects.boiling import boil_of
from ..curve_stylize.scene.targets import rig_editing, rigs, texts
from ..curve_stylize.scene.tools import leaving_out, sketches
from ..operators import state
from ..operators.drawing import is_live
from ..operators.layouts import DRAW_ON, Remarks, draw_recipe, draw_settings, draw_update
from ..operators.look_properties import panel_settings
from ..operators.selection import mixed_settings, selected_looks
from ..operators.spreading import spreading
from .gallery import draw_gallery
from .keyable import draw_keyed_strength, draw_shared_turn
from .sequence import draw_sequence

_LETTER_WIDTH = 8  # about, in pixels at an interface scale of 1
_SHORTEST_LINE = 16  # letters


class _Tab:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Stylize"
    layout: UILayout


def _draw_message(layout: UILayout, context: Context, text: str | None) -> None:
    """In a box, wrapped to the sidebar's width, since a label has only one line."""
    if not text:
        return
    width = context.region.width / present(context.preferences.system).ui_scale
    letters = max(int(width / _LETTER_WIDTH), _SHORTEST_LINE)
    column = layout.box().column(align=True)
    for index, line in enumerate(textwrap.wrap(text, letters)):
        column.label(text=line, icon="ERROR" if index == 0 else "NONE")


class CURVE_STYLIZE_PT_stylize(_Tab, Panel):
    bl_label = "Stylize"

    def draw(self, context: Context) -> None:
        layout = self.layout
        holder = state.owner(context)
        draw_gallery(layout, context)
        _draw_message(layout, context, read_record(holder, "problem"))
        if holder != context.scene:
            _draw_message(layout, context, read_record(context.scene, "problem"))
        self._draw_subject(context)
        if holder == context.scene:
            self._draw_buttons(context)
        draw_recipe(layout, panel_settings(context), Remarks(mixed=mixed_settings(context)))

    def _draw_subject(self, context: Context) -> None:
        """What the gallery and the sliders change."""
        count = len(selected_looks(context))
        row = self.layout.row(align=True)
        if spreading.is_behind:
            row.label(text="Redrawing other keys", icon="TIME")
        elif count > 1:
            row.label(text=f"Mixed: {count} looks", icon="INFO")
        elif count:
            row.label(text="The selection's look", icon="RESTRICT_SELECT_OFF")
        else:
            row.label(text="For new strokes", icon="BRUSH_DATA")
        row.operator("curve_stylize.pick_look", text="", icon="EYEDROPPER")
        row.operator("curve_stylize.select_same_look", text="", icon="SELECT_EXTEND")

    def _draw_buttons(self, context: Context) -> None:
        editing = sketches.is_open(context.object)
        column = self.layout.column(align=True)
        row = column.row(align=True)
        row.scale_y = 1.4
        row.operator("curve_stylize.stylize").as_shown = True
        row = column.row(align=True)
        draw_update(row)
        row.operator("curve_stylize.revert")
        column = self.layout.column(align=True)
        row = column.row(align=True)
        row.operator("curve_stylize.live", depress=is_live(context.object))
        row.operator("curve_stylize.edit_sketch", text="Finish Sketch" if editing else "Edit Sketch", depress=editing)
        column.operator("curve_stylize.learn_style", text="Learn Style...")


class CURVE_STYLIZE_PT_calligraphy(_Tab, Panel):
    bl_label = "Calligraphy and Text"

    def draw(self, context: Context) -> None:
        layout = self.layout
        obj = context.object
        layout.operator_context = "INVOKE_REGION_WIN"
        if obj and kind_of(obj) == texts.TEXT:
            self._draw_text(context, obj)
            return
        grid = layout.grid_flow(row_major=True, columns=2, align=True)
        grid.operator("curve_stylize.place_key_points", text="Place Points")
        grid.operator("curve_stylize.add_calligraphy", text="Add Rig")
        grid.operator("curve_stylize.fit_gaussians")
        grid.operator("curve_stylize.write_text", text="Write Text...")
        if obj and rigs.rig_of(obj):
            grid = layout.grid_flow(row_major=True, columns=2, align=True)
            for action in rig_editing.EDITS:
                grid.operator("curve_stylize.edit_key_points", text=action.title()).action = action
            grid.operator("curve_stylize.variations")
            for name, label in ((rigs.WIDTH, "Width Here"), (rigs.NIB, "Nib Turn Here")):
                if has_item(obj, name):
                    layout.prop(obj, f'["{name}"]', text=label)
            draw_shared_turn(layout, present(rigs.rig_of(obj)))
            layout.prop(context.scene.curve_stylize, "show_speed")

    def _draw_text(self, context: Context, obj: Object) -> None:
        layout = self.layout
        settings = obj.curve_stylize
        layout.prop(settings, "text", text="")
        _draw_message(layout, context, read_record(obj, "note"))
        row = layout.row(align=True)
        row.prop(settings, "font", text="")
        row.operator("curve_stylize.load_font", text="", icon="FILEBROWSER")
        if read_record(obj, "font") and not read_record(obj, "font_name", "").lower().endswith(".svg"):
            layout.operator("curve_stylize.restore_font_shapes")
        header, body = layout.panel("curve_stylize_lettering", default_closed=True)
        header.label(text="Lettering")
        if body:
            draw_settings(body, settings, tuple(Lettering.declared()))
            body.prop_search(settings, "path", blend(), "objects")
        row = layout.row(align=True)
        row.operator("curve_stylize.fit_gaussians", text="Make Rig")
        row.operator("curve_stylize.write_text", text="New Text...")


def _draw_layers_drawn_on(layout: UILayout, obj: Object | None) -> None:
    """Draw a checkbox for each layer, from the top, if there is a choice to make."""
    if obj is None or obj.type != "GREASEPENCIL":
        return
    names = grease_pencil_of(obj).layers.keys()
    left_out = leaving_out.list_left_out(obj)
    if len(names) < 2 and not left_out:
        return
    header, body = layout.panel("curve_stylize_layers_drawn_on", default_closed=True)
    header.label(text=f"Layers Drawn On: {len(names) - len(left_out)} of {len(names)}")
    if body is None:
        return
    for name in reversed(names):
        row = body.row()
        row.alignment = "LEFT"
        icon = "CHECKBOX_DEHLT" if name in left_out else "CHECKBOX_HLT"
        button = row.operator("curve_stylize.leave_out_layer", text=name, translate=False, icon=icon, emboss=False)
        button.layer = name
        button.leave_out = name not in left_out


class CURVE_STYLIZE_PT_animation(_Tab, Panel):
    bl_label = "Animation"

    def draw(self, context: Context) -> None:
        layout = self.layout
        settings = state.owner(context).curve_stylize
        animated = state.animated_object(context)
        holder: ID = animated or context.scene
        extras = holder.curve_stylize
        row = layout.row(align=True)
        row.operator("curve_stylize.animate", icon="PLAY")
        row.prop(extras, "use_pen", text="", icon="GREASEPENCIL")
        row.operator("curve_stylize.remove_animation", text="", icon="X")
        _draw_layers_drawn_on(layout, context.object)
        header, body = layout.panel("curve_stylize_draw_on", default_closed=True)
        header.label(text="Draw-On Settings")
        if body:
            draw_settings(body, settings, DRAW_ON)
            for name, is_used in (("centre", settings.sequence == "outward"), ("pen", extras.use_pen)):
                if is_used:
                    body.prop_search(extras, name, context.scene, "objects")
            body.prop(settings, "animate", text="With Stylize")
            body.operator("curve_stylize.flip_direction", text="Flip Selected Strokes")
        row = layout.row(align=True)
        row.operator("curve_stylize.boil", depress=bool(context.object and boil_of(context.object)))
        row.operator("curve_stylize.remove_boil", text="", icon="X")
        draw_keyed_strength(layout, context)
        layout.operator("curve_stylize.bake", text="Bake to Drawings...")


class CURVE_STYLIZE_PT_sequence(_Tab, Panel):
    bl_label = "Sequence"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        draw_sequence(self.layout, context)


class CURVE_STYLIZE_PT_batch(_Tab, Panel):
    bl_label = "Batch"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout = self.layout
        for index, rule in enumerate(context.scene.curve_stylize.rules):
            column = layout.column(align=True)
            row = column.row(align=True)
            row.prop(rule, "kind", text="")
            row.prop(rule, "pattern", text="")
            row = column.row(align=True)
            row.prop(rule, "preset", text="", icon="FORWARD")
            row.operator("curve_stylize.edit_rules", text="", icon="X").remove = index
        layout.operator("curve_stylize.edit_rules", text="Add Rule", icon="ADD")
        column = layout.column(align=True)
        for target in ("SELECTION", "COLLECTION", "SCENE"):
            column.operator("curve_stylize.batch", text=f"Stylize {target.title()}").target = target
        layout.operator("curve_stylize.remove_unused")
