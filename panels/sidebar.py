"""The Stylize tab. Its first panel has what a first job needs, and the others start folded."""

import textwrap

from bpy.types import ID, Object, Panel, UILayout

from ..curve_stylize.lettering.layout import Lettering
from ..curve_stylize.scene.compat import Blender, Context, blend, has_item, present
from ..curve_stylize.scene.data.body_links import drawing_of
from ..curve_stylize.scene.data.objects import grease_pencil_of, kind_of
from ..curve_stylize.scene.data.records import read_record
from ..curve_stylize.scene.effects.boiling import has_boil
from ..curve_stylize.scene.targets import rig_editing, rigs, texts
from ..curve_stylize.scene.tools import leaving_out
from ..operators import state
from ..operators.layouts import DRAW_ON, FIRST, SECOND, Remarks, draw_recipe, draw_setting, draw_settings
from ..operators.look_properties import panel_settings
from ..operators.selection import is_brush_mode, mixed_settings, selected_looks
from .actions import draw_actions, draw_animate, draw_subject, list_shown_objects
from .gallery import draw_gallery, draw_parts
from .keyable import draw_keyed_strength, draw_shared_turn
from .modelling import draw_3d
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


def _find_text(context: Context) -> Object | None:
    obj = drawing_of(context.object) or context.object
    return obj if obj and kind_of(obj) == texts.TEXT else None


def _gather_remarks(context: Context) -> Remarks:
    recipes = [look.recipe for look in selected_looks(context)] or [state.shown_recipe(context)]
    has_style = any(recipe.style or recipe.fill_style for recipe in recipes)
    return Remarks(mixed=mixed_settings(context), has_style=has_style)


class CURVE_STYLIZE_PT_stylize(_Tab, Panel):
    bl_label = "Stylize"

    def draw(self, context: Context) -> None:
        layout = self.layout
        holder = state.owner(context)
        draw_gallery(layout, context)
        _draw_message(layout, context, read_record(holder, "problem"))
        if holder != context.scene:
            _draw_message(layout, context, read_record(context.scene, "problem"))
        column = layout.column(align=True)
        draw_subject(column, context)
        remarks = _gather_remarks(context)
        for name in FIRST:
            draw_setting(column.row(align=True), panel_settings(context), name, remarks)
        if text := _find_text(context):
            self._draw_words(context, text)
        draw_actions(layout, context)

    def _draw_words(self, context: Context, obj: Object) -> None:
        column = self.layout.column(align=True)
        column.operator_context = "INVOKE_REGION_WIN"
        column.prop(obj.curve_stylize, "text", text="")
        row = column.row(align=True)
        row.prop(obj.curve_stylize, "font", text="")
        row.operator("curve_stylize.load_font", text="", icon="FILEBROWSER")
        _draw_message(self.layout, context, read_record(obj, "note"))


class CURVE_STYLIZE_PT_look(_Tab, Panel):
    bl_label = "Look Settings"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        draw_parts(self.layout, context)
        draw_recipe(self.layout, panel_settings(context), _gather_remarks(context), unfolded=SECOND)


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
        icon: Blender = "CHECKBOX_DEHLT" if name in left_out else "CHECKBOX_HLT"
        button = row.operator("curve_stylize.leave_out_layer", text=name, translate=False, icon=icon, emboss=False)
        button.layer = name
        button.leave_out = name not in left_out


class CURVE_STYLIZE_PT_animation(_Tab, Panel):
    bl_label = "Animation"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout = self.layout
        settings = state.owner(context).curve_stylize
        holder: ID = state.animated_object(context) or context.scene
        extras = holder.curve_stylize
        draw_animate(layout.row(align=True), context)
        layout.prop(extras, "use_pen", text="Show a Pen")
        _draw_layers_drawn_on(layout, context.object)
        header, body = layout.panel("curve_stylize_draw_on", default_closed=True)
        header.label(text="Draw-On Settings")
        if body:
            draw_settings(body, settings, DRAW_ON)
            for name, is_used in (("centre", settings.sequence == "outward"), ("pen", extras.use_pen)):
                if is_used:
                    body.prop_search(extras, name, context.scene, "objects")
            body.prop(settings, "animate", text="With Stylize")
            if context.mode == "EDIT_GREASE_PENCIL":
                body.operator("curve_stylize.flip_direction", text="Flip Selected Strokes")
        is_boiling = any(has_boil(obj) for obj in list_shown_objects(context))
        row = layout.row(align=True)
        row.operator("curve_stylize.boil", depress=is_boiling)
        if is_boiling:
            row.operator("curve_stylize.remove_boil", text="", icon="X")
        draw_keyed_strength(layout, context)
        layout.operator("curve_stylize.bake", text="Bake to Drawings...")


class CURVE_STYLIZE_PT_sequence(_Tab, Panel):
    bl_label = "Sequence"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        draw_sequence(self.layout, context)


class CURVE_STYLIZE_PT_calligraphy(_Tab, Panel):
    bl_label = "Calligraphy and Text"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout = self.layout
        obj = drawing_of(context.object) or context.object
        layout.operator_context = "INVOKE_REGION_WIN"
        if text := _find_text(context):
            self._draw_text(text)
            return
        grid = layout.grid_flow(row_major=True, columns=2, align=True)
        grid.operator("curve_stylize.write_text", text="Write Text...")
        grid.operator("curve_stylize.fit_gaussians")
        grid.operator("curve_stylize.place_key_points", text="Place Points")
        grid.operator("curve_stylize.add_calligraphy", text="Add Rig")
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

    def _draw_text(self, obj: Object) -> None:
        layout = self.layout
        row = layout.row(align=True)
        row.operator("curve_stylize.write_text", text="New Text...")
        row.operator("curve_stylize.fit_gaussians")
        if read_record(obj, "font") and not read_record(obj, "font_name", "").lower().endswith(".svg"):
            layout.operator("curve_stylize.restore_font_shapes")
        draw_settings(layout, obj.curve_stylize, tuple(Lettering.declared()))
        layout.prop_search(obj.curve_stylize, "path", blend(), "objects")


class CURVE_STYLIZE_PT_3d(_Tab, Panel):
    bl_label = "3D"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        draw_3d(self.layout, context)


class CURVE_STYLIZE_PT_batch(_Tab, Panel):
    bl_label = "Batch"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        """In Draw Mode, the shelf of brushes takes its room."""
        return not is_brush_mode(context)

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
