"""Which controls the sidebar offers. Blender draws no panel without a window, so a layout here only takes notes."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from conftest import MODULE
from scenes import add_drawing, draw, first, pick
from shapes import wave


class Notes:
    """A layout that lists the operators and the properties that are put in it."""

    def __init__(self):
        self.names = set()

    def operator(self, name, **_looks):
        self.names.add(name.removeprefix("curve_stylize."))
        return SimpleNamespace()

    def prop(self, _source, name, **_looks):
        self.names.add(name)

    def panel(self, *_arguments, **_options):
        return self, self

    def __getattr__(self, _row_or_label):
        return lambda *_arguments, **_options: self


def offered(bpy):
    notes = Notes()
    import_module(f"{MODULE}.panels.actions").draw_actions(notes, bpy.context)
    return notes.names & {"stylize", "update", "revert", "edit_sketch", "remove_animation"}


def unfolded(bpy, panel):
    notes = Notes()
    sidebar = import_module(f"{MODULE}.panels.sidebar")
    getattr(sidebar, f"CURVE_STYLIZE_PT_{panel}").draw(SimpleNamespace(layout=notes), bpy.context)
    return notes.names


def test_a_button_shows_when_it_has_something_to_act_on(bpy, ops):
    obj = add_drawing(bpy)
    assert offered(bpy) == {"stylize"}
    ops.choose_look(preset="curls")
    assert offered(bpy) == {"revert", "edit_sketch"}
    bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")
    assert offered(bpy) == {"update", "revert", "edit_sketch"}
    bpy.ops.object.mode_set(mode="OBJECT")
    draw(first(obj), [wave(2, 0.2, 1, (0, 3))])
    assert offered(bpy) == {"stylize", "revert", "edit_sketch"}
    pick(bpy, obj, 0)
    assert "stylize" not in offered(bpy)


def test_an_open_sketch_can_be_finished(bpy, ops):
    add_drawing(bpy)
    ops.stylize(preset="curls")
    ops.edit_sketch()
    assert "edit_sketch" in offered(bpy)


@pytest.mark.parametrize("output", ["GREASE_PENCIL", "CURVE"])
def test_a_curves_look_and_draw_on_can_be_taken_back(bpy, ops, output):
    bpy.ops.curve.primitive_bezier_circle_add()
    assert offered(bpy) == {"stylize"}
    ops.stylize(preset="zigzag", output=output)
    assert offered(bpy) & {"stylize", "revert", "remove_animation"} == {"revert"}
    ops.animate()
    assert "remove_animation" in offered(bpy)
    ops.remove_animation()
    assert "remove_animation" not in offered(bpy)


@pytest.mark.parametrize(
    ("panel", "operator", "removal"),
    [
        ("animation", "animate", "remove_animation"),
        ("animation", "boil", "remove_boil"),
        ("sequence", "sequence", "remove_sequence"),
        ("3d", "make_3d", "remove_3d"),
    ],
)
def test_an_x_comes_and_goes_with_what_it_removes(bpy, ops, panel, operator, removal):
    add_drawing(bpy)
    assert removal not in unfolded(bpy, panel)
    getattr(ops, operator)()
    assert removal in unfolded(bpy, panel)
    getattr(ops, removal)()
    assert removal not in unfolded(bpy, panel)


def test_a_setting_shows_when_it_has_an_effect(bpy, ops):
    add_drawing(bpy)
    for name, preset in (("magnetism", "curls"), ("nib_angle", "broad-nib"), ("fill_angle", "fill-hatch")):
        ops.choose_look(preset="ink")
        assert name not in unfolded(bpy, "look")
        ops.choose_look(preset=preset)
        assert name in unfolded(bpy, "look")


def test_the_gallery_keeps_the_look_in_sight_when_its_pages_shrink(extension):
    presets = import_module(f"{MODULE}.operators.gallery").catalogue()
    open_place = import_module(f"{MODULE}.operators.browsing").open_place
    assert [open_place(presets, "rough-ink", size).page for size in (12, 6, 4)] == [0, 1, 2]
