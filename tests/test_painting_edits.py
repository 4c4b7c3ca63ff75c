"""Painted art goes on playing when the artist edits it."""

import numpy as np
import pytest
import shapely
from scenes import select, shown, strokes
from test_painting import add_curve, covered


def add_title(bpy, words):
    bpy.ops.object.text_add()
    bpy.context.object.data.body = words
    return bpy.context.object


def animate_logo(bpy, ops):
    select(bpy, *(add_curve(bpy, shapely.box(-2, row, 2, row + 0.3), name) for row, name in enumerate("ABC")))
    ops.animate(duration=30, use_pen=True)
    return [bpy.data.objects[f"{name} Draw On"] for name in "ABC"]


def last_key(obj):
    return obj.animation_data.action.layers[0].strips[0].channelbags[0].fcurves[0].keyframe_points[-1]


def test_write_text_takes_over_from_an_animated_title(bpy, ops):
    text = add_title(bpy, "Hi")
    ops.animate(duration=20, use_pen=True)
    ops.write_text()
    written = bpy.context.object
    assert written.name == "Hi" and written.visible_get() and not written.hide_render and text.hide_render
    assert not strokes(shown(bpy, written, 1)) and strokes(shown(bpy, written, 21)) and last_key(written).co.x == 21
    assert not any(obj.type == "CURVES" for obj in bpy.data.objects)
    assert sum(bool(obj.constraints) for obj in written.children) == 1


def test_new_words_replace_an_animated_title_only_if_asked(bpy, ops):
    text = add_title(bpy, "Hi")
    text.location.x = 3
    ops.animate(duration=20)
    title = bpy.context.object
    ops.write_text(text="I")
    assert title.visible_get() and bpy.context.object.animation_data is None
    select(bpy, title)
    ops.write_text(text="l\\ni", replace=True)
    written = bpy.context.object
    assert written.curve_stylize.text == "l\\ni" and last_key(written).co.x == 21
    assert written.matrix_world.translation.x == pytest.approx(3)
    assert "Text Draw On" not in bpy.data.objects and text.data.body == "Hi"


def test_the_rest_of_a_logo_keeps_the_pen(bpy, ops):
    a, b, _ = animate_logo(bpy, ops)
    select(bpy, a)
    ops.remove_animation()
    assert 0 < covered(bpy, b, 7).area < 1.1
    (pen,) = (obj for obj in bpy.data.objects if obj.constraints)
    assert covered(bpy, b, 7).distance(shapely.Point(pen.matrix_world.translation[:2])) < 0.15


def test_animate_gives_a_logo_the_keys_of_its_retimed_piece(bpy, ops):
    pieces = animate_logo(bpy, ops)
    for piece, frame in zip(pieces[::-1], (15, 50, 31), strict=True):
        last_key(piece).co.x = frame
        select(bpy, piece)
        ops.animate()
        assert [last_key(each).co.x for each in pieces] == [frame] * 3
        assert sum(bool(obj.constraints) for obj in bpy.data.objects) == 1
    ops.animate(duration=10)
    assert [last_key(each).co.x for each in pieces] == [11] * 3


@pytest.mark.parametrize("change", [{"body": "Goodbye"}, {"body": "Hallo"}, {"space_character": 1.5}])
def test_a_changed_title_shows_only_its_own_letters(bpy, ops, change):
    text = add_title(bpy, "Hello")
    ops.animate(duration=20)
    stand_in = bpy.context.object
    for name, value in change.items():
        setattr(text.data, name, value)
    *steps, whole = (covered(bpy, stand_in, frame) for frame in range(1, 22, 2))
    sizes = np.array([step.area for step in steps]) / whole.area
    assert sizes[0] == 0 and 0.2 < sizes[5] < 0.8 and (np.diff(sizes) > -1e-6).all()
    assert all(step.difference(whole).area < 1e-3 * whole.area for step in steps)


def test_a_stray_sliver_does_not_stop_the_painting(bpy, ops):
    bar = shapely.box(0, 0, 6, 0.4)
    sliver = add_curve(bpy, bar).data.splines.new("POLY")
    sliver.points.add(2)
    sliver.points.foreach_set("co", np.pad([(0, 2), (1, 2), (2, 2)], ((0, 0), (0, 2))).ravel().astype(float))
    sliver.use_cyclic_u = True
    ops.animate(duration=20)
    assert 0.2 < covered(bpy, bpy.context.object, 11).area / bar.area < 0.8


def test_the_few_curves_of_a_logo_get_centre_lines_of_one_size(bpy, ops):
    select(bpy, add_curve(bpy, shapely.box(-4, 0, 4, 0.3), "A"), add_curve(bpy, shapely.box(-1, 1, 1, 1.15), "B"))

    def sizes():
        return [obj["curve_stylize_record"]["size"] for obj in bpy.data.objects if obj.type == "GREASEPENCIL"]

    ops.choose_look(preset="stitches")
    assert max(sizes()) > 2 * min(sizes())
    ops.choose_look(preset="centre-lines", part="fill")
    assert max(sizes()) == pytest.approx(min(sizes()))
