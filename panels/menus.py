"""Our menus, and our entries in Blender's."""

from bpy.types import Menu

from ..curve_stylize.scene.compat import Context, present
from ..operators.layouts import draw_update


class CURVE_STYLIZE_MT_presets(Menu):
    bl_label = "Presets"
    bl_description = "Save, learn and share looks, and find every command for the selected strokes"

    def draw(self, _context: Context) -> None:
        layout = present(self.layout)
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("curve_stylize.save_preset", text="Save As...", icon="ADD")
        layout.operator("curve_stylize.rename_preset", text="Rename...")
        layout.operator("curve_stylize.delete_preset", text="Delete", icon="REMOVE")
        layout.separator()
        layout.operator("curve_stylize.learn_style", text="Learn Style...")
        layout.operator("curve_stylize.edit_style")
        layout.operator("curve_stylize.combine_styles", text="Combine Styles...")
        layout.separator()
        layout.operator("curve_stylize.import_preset", text="Import...", icon="IMPORT")
        layout.operator("curve_stylize.export_preset", text="Export...", icon="EXPORT")
        layout.separator()
        layout.menu("CURVE_STYLIZE_MT_strokes", text="Selected Strokes")


class CURVE_STYLIZE_MT_strokes(Menu):
    bl_label = "Curve Stylize"
    bl_description = "Restyle or animate the selected strokes"

    def draw(self, _context: Context) -> None:
        layout = present(self.layout)
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("curve_stylize.stylize").as_shown = True
        draw_update(layout)
        layout.operator("curve_stylize.revert")
        layout.operator("curve_stylize.edit_sketch")
        layout.separator()
        layout.operator("curve_stylize.pick_look")
        layout.operator("curve_stylize.select_same_look")
        layout.separator()
        layout.operator("curve_stylize.learn_style", text="Learn Style...")
        layout.operator("curve_stylize.fit_gaussians")
        layout.separator()
        layout.operator("curve_stylize.animate")
        layout.operator("curve_stylize.remove_animation")
        layout.operator("curve_stylize.sequence")
        layout.operator("curve_stylize.flip_direction")
        layout.operator("curve_stylize.boil")
        layout.operator("curve_stylize.drive")
        layout.operator("curve_stylize.make_3d")


def _submenu(menu: Menu, _context: Context) -> None:
    layout = present(menu.layout)
    layout.separator()
    layout.menu("CURVE_STYLIZE_MT_strokes")


def _additions(menu: Menu, _context: Context) -> None:
    layout = present(menu.layout)
    layout.separator()
    layout.operator_context = "INVOKE_REGION_WIN"
    layout.operator("curve_stylize.add_calligraphy", text="Calligraphy", icon="CURVE_BEZCURVE")
    layout.operator("curve_stylize.write_text", text="Written Text...", icon="SMALL_CAPS")


def _imports(menu: Menu, _context: Context) -> None:
    present(menu.layout).operator("curve_stylize.import_svg", text="Curve Stylize SVG (.svg)")


def _exports(menu: Menu, _context: Context) -> None:
    present(menu.layout).operator("curve_stylize.export_svg", text="Curve Stylize SVG (.svg)")
    present(menu.layout).operator("curve_stylize.export_mesh", text="Curve Stylize Mesh (.glb, .abc, .usdc)")


ENTRIES = {
    "TOPBAR_MT_file_import": _imports,
    "TOPBAR_MT_file_export": _exports,
    "VIEW3D_MT_edit_greasepencil_stroke": _submenu,
    "VIEW3D_MT_greasepencil_edit_context_menu": _submenu,
    "VIEW3D_MT_object": _submenu,
    "VIEW3D_MT_object_context_menu": _submenu,
    "VIEW3D_MT_grease_pencil_add": _additions,
}
