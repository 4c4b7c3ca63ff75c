"""What the panel says when a look has nothing to show on the drawing."""

from importlib import import_module

import pytest
from conftest import MODULE
from scenes import add_drawing, draw, first
from shapes import circle
from test_shading_scenes import disc, fill

ARC = circle(1)[:12]


def problem(bpy):
    return import_module(f"{MODULE}.curve_stylize.scene.data.records").read_record(bpy.context.scene, "problem", "")


def test_shading_open_lines_says_to_fill_them_until_that_is_done(bpy, ops):
    obj = add_drawing(bpy, [ARC])
    ops.choose_look(preset="fill-hatch")
    assert "Fill tool" in problem(bpy)
    drawing = obj.data.layers.new("Fills").frames.new(1).drawing
    draw(drawing, [circle(1)])
    fill(bpy, obj, drawing, [1], lined=False)
    ops.stylize(as_shown=True)
    assert "cs_shading" in drawing.attributes and "cs_shading" not in first(obj).attributes
    assert not problem(bpy)


@pytest.mark.parametrize(
    ("preset", "lined", "words"),
    [
        ("hearts", False, "along a line"),
        ("centre-lines", False, "slender"),
        ("brush", False, "Centre Lines"),
        ("brush", True, ""),
        ("watercolor", False, ""),
        ("hearts", True, ""),
        ("fill-hatch", False, ""),
    ],
)
def test_a_look_that_leaves_a_fill_alone_says_why(bpy, ops, preset, lined, words):
    disc(bpy, lined)
    ops.choose_look(preset=preset)
    assert words in problem(bpy) and bool(words) == bool(problem(bpy))
