"""The contents of the 3D panel."""

from bpy.types import Object, UILayout

from ..curve_stylize.scene.compat import Context, has_input, modifier_input
from ..curve_stylize.scene.data.body_links import drawing_of
from ..curve_stylize.scene.data.nodes import modifier_of
from ..curve_stylize.scene.data.records import read_record
from ..curve_stylize.scene.effects import bodies
from ..curve_stylize.scene.effects.body_line_nodes import SIDES
from ..curve_stylize.scene.effects.body_materials import FINISHES
from ..curve_stylize.scene.effects.body_nodes import BODY_NODES, FILLS, WIDTH
from ..operators.base import rig_or_active


def draw_3d(layout: UILayout, context: Context) -> None:
    drawing = rig_or_active(context)
    body = next((child for child in drawing.children if drawing_of(child) == drawing), None) if drawing else None
    row = layout.row(align=True)
    for shape in bodies.SHAPES:
        is_chosen = body is not None and bodies.shape_of(body) == shape
        row.operator("curve_stylize.make_3d", text=shape.title(), depress=is_chosen).shape = shape
    if body is not None:
        row.operator("curve_stylize.remove_3d", text="", icon="X")
        row = layout.row(align=True)
        for finish in FINISHES:
            is_chosen = read_record(body, "finish") == finish
            row.operator("curve_stylize.make_3d", text=finish.title(), depress=is_chosen).finish = finish
        _draw_inputs(layout.column(align=True), body)
    row = layout.row(align=True)
    row.operator("curve_stylize.bake_mesh")
    row.operator("curve_stylize.export_mesh", text="Export Mesh...")


def _draw_inputs(layout: UILayout, body: Object) -> None:
    """Show the modifier's own inputs, so that they can be keyed."""
    modifier = modifier_of(body, BODY_NODES)
    for name in (WIDTH, SIDES, FILLS):
        if modifier and has_input(modifier, name):
            layout.prop(*modifier_input(modifier, name), text=name)
