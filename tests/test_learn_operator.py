"""Learn Style and Edit Examples on borders, in Blender and from the command."""

import shutil
from pathlib import Path

import borders_drawn as drawn
import numpy as np
import pytest
from interfaces import write_svg
from scenes import add_drawing, draw, first

import curve_stylize as cs
from curve_stylize.cli import main
from curve_stylize.library import learned_recipe

HEARTS = [line[:, :2] for line in drawn.draw(drawn.hearts).polylines()]


@pytest.fixture
def own(bpy):
    """The folder of the artist's presets, which is emptied afterwards."""
    folder = Path(bpy.utils.user_resource("SCRIPTS", path="presets/curve_stylize"))
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def test_the_operator_the_command_and_python_agree(bpy, ops, own, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    add_drawing(bpy, HEARTS)
    ops.learn_style(name="Sweet")
    assert main(["learn", write_svg(HEARTS), "-o", "hearts.json"]) == 0
    expected = cs.learn(cs.Strokes.from_polylines(HEARTS))
    for recipe in (cs.preset(own / "Sweet.json"), cs.preset("hearts.json")):
        assert recipe.changed(style=expected) == learned_recipe(expected)
        assert recipe.style.proportion == pytest.approx(expected.proportion, rel=0.01)
        np.testing.assert_allclose(recipe.style.border.cuts, expected.border.cuts, atol=1e-3)


def test_the_command_warns_of_a_reading_that_fails_its_check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["learn", write_svg(HEARTS), "-o", "hearts.json", "--seen-as", "line"]) == 0
    assert "doesn't look like the example" in capsys.readouterr().err


@pytest.mark.parametrize(("last", "tiles"), [(0, 5), (3, 3)])
def test_draw_mode_takes_the_row_that_was_just_drawn(bpy, ops, own, last, tiles):
    obj = add_drawing(bpy, [np.array([[-2, -2], [9, -2.5]])])
    draw(first(obj), HEARTS)
    bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")
    ops.learn_style(name="Sweet", last=last)
    border = cs.preset(own / "Sweet.json").style.border
    assert len(border.widths) == len(border.marks) == tiles


@pytest.mark.parametrize("border", [drawn.branch, drawn.footprints])
def test_edit_examples_keeps_a_border_and_its_colours(bpy, ops, own, border):
    style = cs.learn(drawn.draw(border))
    own.mkdir(parents=True, exist_ok=True)
    cs.save(learned_recipe(style), own / "Mine.json")
    bpy.context.scene.curve_stylize.preset = "Mine"
    ops.edit_style()
    ops.learn_style(name="Again")
    assert cs.preset(own / "Again.json").style == style
