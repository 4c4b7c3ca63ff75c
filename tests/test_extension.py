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


def test_everything_that_shows_has_a_tooltip_in_blenders_style(bpy, ops):
    scene = bpy.context.scene
    groups = [scene.curve_stylize, scene.curve_stylize_look, scene.curve_stylize_sequence]
    groups += [add_drawing(bpy).curve_stylize, groups[0].rules.add(), groups[2].steps.add()]
    groups.append(bpy.context.preferences.addons[MODULE].preferences)
    operators = [getattr(ops, name).get_rna_type() for name in dir(ops)]
    tooltips = {rna.identifier: rna.description for rna in operators}
    for rna in (*operators, *(group.bl_rna for group in groups)):
        for item in rna.properties:
            if item.is_runtime and not item.is_hidden:
                tooltips[rna.identifier, item.identifier] = item.description
                for choice in getattr(item, "enum_items", ()):
                    tooltips[rna.identifier, item.identifier, choice.identifier] = choice.description
    assert len(tooltips) > 500
    assert not [key for key, text in tooltips.items() if not text or text.startswith("(undocumented")]
    assert not [text for text in tooltips.values() if text[0].islower() or text.endswith(".") or "\n" in text]
