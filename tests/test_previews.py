"""The artist's own drawing in other looks."""

from importlib import import_module

import numpy as np
import pytest
from conftest import MODULE
from scenes import add_drawing, first, get, put
from shapes import circle, wave
from test_border_laying import twist

import curve_stylize as cs
from curve_stylize.previews.darkroom import Darkroom
from curve_stylize.previews.sample import View

FROM_ABOVE = View(np.eye(3), np.zeros(3))


def sample_of(*objects):
    from curve_stylize.scene.tools.samples import read_sample

    return read_sample(objects, FROM_ABOVE)


def shown_positions(bpy):
    bpy.context.view_layer.update()
    (obj,) = [obj for obj in bpy.data.objects if obj.type == "GREASEPENCIL"]
    matrix = np.array(obj.matrix_world)
    return get(first(obj), "position") @ matrix[:3, :3].T + matrix[:3, 3]


@pytest.mark.parametrize("kind", ["drawing", "curve", "text", "rig"])
def test_a_preview_is_what_choosing_the_look_gives(bpy, ops, kind):
    {
        "drawing": lambda: add_drawing(bpy),
        "curve": bpy.ops.curve.primitive_bezier_circle_add,
        "text": lambda: ops.write_text(text="Hi"),
        "rig": ops.add_calligraphy,
    }[kind]()
    for name in ("curls", "stitches"):  # the second starts from a stylized drawing
        bpy.context.view_layer.update()
        preview = sample_of(*bpy.context.selected_objects).restyle(cs.preset(name))
        ops.choose_look(preset=name)
        np.testing.assert_allclose(preview.positions, shown_positions(bpy), atol=2e-3)


def test_it_is_seen_square_on_in_its_own_colours_and_the_file_is_unchanged(bpy):
    bpy.ops.object.grease_pencil_add(type="MONKEY")
    obj = bpy.context.object

    def contents():
        return len(bpy.data.user_map()), list(obj.keys()), [get(first(obj), "position").tolist()]

    before = contents()
    pixels = sample_of(obj).draw(cs.preset("cloud"), 80, 60)
    is_skin = pixels[..., 0] - pixels[..., 2] > 0.3
    assert 0.15 < is_skin.mean() < 0.6 and is_skin[:30].sum() > is_skin[30:].sum()
    assert contents() == before


def test_a_border_shows_in_its_own_colours(bpy):
    recipe = cs.Recipe(style=cs.Style(border=twist()), size=0.4)
    red, _, blue, _ = sample_of(add_drawing(bpy)).draw(recipe, 200, 200).T
    assert (red - blue > 0.5).any() and (blue - red > 0.5).any()


def test_light_lines_get_dark_paper(bpy):
    obj = add_drawing(bpy)
    on_paper = sample_of(obj).draw(cs.Recipe(), 20, 20)
    obj.material_slots[0].material.grease_pencil.color = 1, 1, 1, 1
    assert sample_of(obj).draw(cs.Recipe(), 20, 20)[0, 0, 0] < 0.3 < on_paper[0, 0, 0]


def test_in_edit_mode_only_the_selection_changes(bpy):
    obj = add_drawing(bpy)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.context.scene.tool_settings.gpencil_selectmode_edit = "STROKE"
    if ".selection" in first(obj).attributes:
        first(obj).attributes.remove(first(obj).attributes[".selection"])
    put(first(obj), ".selection", "BOOLEAN", "CURVE", [False, True, False])
    marks = np.bincount(sample_of(obj).restyle(cs.preset("stitches")).source)
    assert marks[0] == marks[2] == 1 and marks[1] > 5


def test_with_nothing_selected_it_is_the_scene_or_else_a_sketch(bpy):
    assert "no drawing" in sample_of().title and sample_of().draw(cs.Recipe(), 60, 40).min() < 0.8
    add_drawing(bpy, [wave(), np.zeros((1, 2))])
    add_drawing(bpy).hide_set(True)
    assert len(sample_of().strokes) == 2


def test_a_large_drawing_has_a_detail_from_the_middle_of_the_view(bpy):
    sample = sample_of(add_drawing(bpy, [circle(0.3, (x, y))[::10] for x in range(30) for y in range(30)]))
    detail = sample.find_detail(View(sample.axes, np.array([20, -9, 10])))
    assert 100 < len(detail.strokes) < 300
    np.testing.assert_allclose(detail.strokes.positions.mean(axis=0), [20, 0, 10], atol=1)


def test_prints_come_in_the_order_asked_for_and_a_failure_says_why(bpy):
    darkroom = Darkroom(sample_of(add_drawing(bpy)), [cs.preset("ink"), cs.preset("curls", size=1e-9)])
    for size in ((30, 20), (40, 30)):
        while [each.size for each in darkroom.prints.values()] != [size, size]:
            darkroom.develop([1, 0], size)
    darkroom.close()
    assert list(darkroom.prints) == [1, 0] and darkroom.prints[0].pixels.shape == (30, 40, 4)
    assert darkroom.prints[1].pixels is None and "size" in darkroom.prints[1].problem.lower()


@pytest.mark.parametrize("size", [(1300, 800), (300, 200)])
def test_every_tile_of_the_sheet_can_be_scrolled_to_and_clicked(extension, size):
    sheet = import_module(f"{MODULE}.operators.sheet_grid")
    grid = sheet.Grid(sheet.Box(50, 20, *size), count=53, aspect=1.3)
    for index in range(grid.count):
        grid.enlarge(1 if index % 20 < 10 else -1, keep=index)
        tile = grid.tile(index)
        assert grid.body.contains(tile.left, tile.bottom) and tile.right <= grid.scroll_bar.left
        assert grid.tile_at(tile.left + 1, tile.top - 1) == index
