"""The buttons under the gallery. Each shows only when the selection has something for it to act on."""

from bpy.types import Object, UILayout

from ..curve_stylize.scene.compat import Context
from ..curve_stylize.scene.data.objects import kind_of
from ..curve_stylize.scene.effects.draw_on import has_draw_on
from ..curve_stylize.scene.schema import TUBE
from ..curve_stylize.scene.tools import sketches
from ..curve_stylize.scene.tools.stylizing import shown_by
from ..operators import state
from ..operators.drawing import is_live
from ..operators.layouts import draw_update
from ..operators.selection import edited_objects, is_brush_mode, selected_contents, selected_looks, selected_objects
from ..operators.spreading import spreading

_TALL = 1.3
_LIVE_SHARE = 0.22  # of its row, which leaves room for the longer labels beside it
_MOST_EXAMINED = 16  # selected objects, since this runs at each redraw and an imported SVG may have thousands


def list_shown_objects(context: Context) -> list[Object]:
    """Return the objects that show the selection's strokes, and so hold its draw-on and its boil."""
    objects = edited_objects(context) or selected_objects(context)
    return [shown for obj in objects[:_MOST_EXAMINED] for shown in shown_by(obj)]


def draw_subject(layout: UILayout, context: Context) -> None:
    """Say what the gallery and the sliders change."""
    count = len(selected_looks(context))
    row = layout.row(align=True)
    if spreading.is_behind:
        row.label(text="Redrawing other keys", icon="TIME")
    elif count > 1:
        row.label(text=f"Mixed: {count} looks", icon="INFO")
    elif count:
        row.label(text="The selection's look", icon="RESTRICT_SELECT_OFF")
    elif is_brush_mode(context):
        row.label(
            text="For new strokes" if is_live(context.object) else "Turn on Live to draw in it", icon="BRUSH_DATA"
        )
    elif selected_contents(context).has_plain:
        row.label(text="Click a look to apply it", icon="INFO")
    else:
        row.label(text="Select strokes to restyle", icon="INFO")
    if count:
        row.operator("curve_stylize.select_same_look", text="", icon="SELECT_EXTEND")
    row.operator("curve_stylize.pick_look", text="", icon="EYEDROPPER")


def draw_animate(row: UILayout, context: Context) -> None:
    is_animated = any(has_draw_on(obj) or kind_of(obj) == TUBE for obj in list_shown_objects(context))
    row.operator("curve_stylize.animate", depress=is_animated)
    if is_animated:
        row.operator("curve_stylize.remove_animation", text="", icon="X")


def draw_actions(layout: UILayout, context: Context) -> None:
    column = layout.column(align=True)
    row = column.row(align=True)
    row.scale_y = _TALL
    if state.owner(context) != context.scene:  # a rig or a text, which has no plain strokes to go back to
        draw_animate(row, context)
        return
    contents = selected_contents(context)
    if contents.has_plain or not contents.has_stylized:
        row.operator("curve_stylize.stylize").as_shown = True
    elif is_brush_mode(context):  # elsewhere, the gallery and the sliders act at once
        draw_update(row)
    if contents.has_stylized:
        row.operator("curve_stylize.revert")
    draw_animate(row, context)
    _draw_drawing_tools(column, context, contents.has_stylized)


def _draw_drawing_tools(layout: UILayout, context: Context, has_stylized: bool) -> None:
    obj = context.object
    if obj is None or obj.type != "GREASEPENCIL":
        row = layout.row(align=True)
        row.operator_context = "INVOKE_REGION_WIN"
        row.operator("curve_stylize.write_text", text="Write Text...")
    else:
        is_open = sketches.is_open(obj)
        split = layout.split(factor=_LIVE_SHARE if is_open or has_stylized else 0.5, align=True)
        split.operator("curve_stylize.live", depress=is_live(obj))
        row = split.row(align=True)
        if is_open or has_stylized:
            label = "Finish Sketch" if is_open else "Edit Sketch"
            row.operator("curve_stylize.edit_sketch", text=label, depress=is_open)
    row.operator("curve_stylize.learn_style", text="Learn Style...")
