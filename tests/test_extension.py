import subprocess
import sys
from importlib import import_module

from conftest import MODULE
from scenes import add_drawing

from curve_stylize.recipe import Recipe


def test_disabling_leaves_nothing_behind(bpy, ops):
    def traces():
        handlers = [
            item
            for name in dir(bpy.app.handlers)
            if isinstance(found := getattr(bpy.app.handlers, name), list)
            for item in found
        ]
        return [name for name in dir(bpy.types) if name.startswith("CURVE_STYLIZE")] + [
            item for item in handlers if MODULE in item.__module__
        ]

    bpy.ops.preferences.addon_disable(module=MODULE)
    left = traces()
    bpy.ops.preferences.addon_enable(module=MODULE)
    add_drawing(bpy)
    assert not left and traces() and ops.stylize() == {"FINISHED"}


def test_blender_exits_cleanly_after_loading_a_file_with_live_on(bpy, ops, tmp_path):
    add_drawing(bpy)
    ops.live()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    script = f"""
import bpy
bpy.ops.preferences.addon_enable(module={MODULE!r})
bpy.ops.wm.open_mainfile(filepath={str(tmp_path / "a.blend")!r})
bpy.ops.curve_stylize.stylize(preset="curls")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=40)
    assert done.returncode == 0 and "Traceback" not in done.stderr


def test_every_setting_has_a_place_in_the_panel(extension):
    layouts = import_module(f"{MODULE}.operators.layouts")
    in_sections = {name for _title, switch, names in layouts.SECTIONS for name in (switch, *names) if name}
    drawn = {*layouts.MAIN, *in_sections, *layouts.DRAW_ON, "animate"}
    assert drawn == set(Recipe.declared())


def test_tooltips_follow_blenders_conventions(ops):
    for name in dir(ops):
        rna = getattr(ops, name).get_rna_type()
        for tooltip in (rna.description, *(item.description for item in rna.properties if item.description)):
            assert not tooltip[0].islower() and not tooltip.endswith(".") and "\n" not in tooltip, name
