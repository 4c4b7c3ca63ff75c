import numpy as np
import pytest
from scenes import get

import curve_stylize as cs
from curve_stylize.cli import main

RED, BLUE = (1, 0, 0), (0, 0, 1)


def shown_colours(obj):
    drawing = obj.data.layers[0].frames[0].drawing
    slots = get(drawing, "material_index").astype(int).tolist() if "material_index" in drawing.attributes else [0]
    return {tuple(np.round(obj.material_slots[slot].material.grease_pencil.color[:3], 3)) for slot in set(slots)}


@pytest.mark.parametrize("preset", ["copperplate", "pencil"])
def test_the_colour_changes_in_the_panel_and_leaves_a_duplicate_alone(bpy, preset):
    bpy.ops.curve_stylize.write_text(text="Hi", preset=preset, colour=RED)
    first = bpy.context.object
    assert shown_colours(first) == {RED} and tuple(first.curve_stylize.colour) == RED
    bpy.ops.object.duplicate()
    second = bpy.context.object
    second.curve_stylize.colour = BLUE
    second.curve_stylize.text = "Ho"
    assert shown_colours(first) == {RED} and shown_colours(second) == {BLUE}
    bpy.ops.curve_stylize.fit_gaussians()
    assert shown_colours(second) == {BLUE}


def test_a_recoloured_material_outlasts_retyping(bpy):
    bpy.ops.curve_stylize.write_text(text="Hi", colour=RED)
    obj = bpy.context.object
    obj.material_slots[0].material.grease_pencil.color = (*BLUE, 1)
    obj.curve_stylize.text = "Ho"
    assert shown_colours(obj) == {BLUE}


def test_the_command_writes_in_colour(tmp_path):
    assert main(["write", "Hi", "--set", "colour=#c02040", "-o", str(tmp_path / "hi.svg")]) == 0
    assert "#c02040" in (tmp_path / "hi.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("colour", ["reddish", "#ff000080", (255, 0, 0), (1, 0), 3, None])
def test_what_is_no_colour_is_refused(colour):
    with pytest.raises(cs.StylizeError, match="colour must be an opaque colour"):
        cs.write("Hi", colour=colour)


def test_a_colour_outweighs_a_text_objects_own(bpy):
    bpy.ops.object.text_add()
    bpy.ops.curve_stylize.write_text(colour=RED)
    obj = bpy.context.object
    obj.curve_stylize.word_spacing = 0.5
    assert shown_colours(obj) == {RED}


@pytest.mark.parametrize("preset", ["brush", "zigzag"])
def test_a_colour_does_not_fill_the_letters_loops(bpy, preset):
    bpy.ops.curve_stylize.write_text(text="Joe", preset=preset, colour=RED)
    obj = bpy.context.object
    assert shown_colours(obj) == {RED}
    if bpy.app.version < (5, 0):  # later, a stroke says for itself whether it is filled
        assert not any(slot.material.grease_pencil.show_fill for slot in obj.material_slots)


def test_the_swatch_shows_a_colour_that_came_from_the_material(bpy, ops):
    ops.write_text(text="i")
    bpy.context.object.material_slots[0].material.grease_pencil.color = (0.7, 0.02, 0.1, 1)
    assert bpy.context.object.curve_stylize.colour[:] == pytest.approx((0.7, 0.02, 0.1), abs=0.01)
