"""Live, and Edit Sketch."""

from importlib import import_module

import numpy as np
import pytest
from conftest import MODULE
from scenes import (
    LINES,
    add_drawing,
    assert_shows,
    contents,
    draw,
    first,
    get,
    length,
    pick,
    reopen,
    sculpt,
    select,
    strokes,
    upright,
)
from shapes import apart, one


def stylized(drawing):
    return [len(line) > 100 for line in strokes(drawing)]


def go_live(bpy, ops):
    bpy.context.scene.curve_stylize.preset = "curls"
    bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")
    ops.live()
    bpy.ops.ed.undo_push()


def test_live_redraws_only_the_new_stroke_and_one_undo_takes_it_back(bpy, ops):
    obj = add_drawing(bpy, LINES[:1])
    go_live(bpy, ops)
    for line in LINES[1:]:
        draw(first(obj), [line])
        bpy.ops.ed.undo_push()
        bpy.context.view_layer.update()
    drawn = strokes(first(obj))
    assert stylized(first(obj)) == [False, True, True]
    bpy.ops.ed.undo()
    assert_shows(first(bpy.context.object), drawn[:2])
    bpy.ops.ed.redo()
    assert_shows(first(bpy.context.object), drawn)
    ops.revert()
    bpy.context.view_layer.update()
    assert_shows(first(bpy.context.object), LINES)


def test_live_follows_the_artist_to_another_key_and_leaves_old_strokes(bpy, ops):
    obj = add_drawing(bpy, LINES[:1])
    later = obj.data.layers[0].frames.new(9).drawing
    draw(later, LINES[:2])
    go_live(bpy, ops)
    bpy.context.scene.frame_set(9)
    draw(later, LINES[2:])
    bpy.context.view_layer.update()
    assert stylized(later) == [False, False, True]


def test_live_gives_every_key_of_a_multiframe_stroke_one_pattern(bpy, ops):
    layer = add_drawing(bpy, LINES[:1]).data.layers[0]
    for frame in (5, 9):
        layer.frames.new(frame).select = True
    bpy.context.scene.tool_settings.use_grease_pencil_multi_frame_editing = True
    go_live(bpy, ops)
    for frame in layer.frames:
        draw(frame.drawing, LINES[2:])
    bpy.context.view_layer.update()
    assert [stylized(frame.drawing) for frame in layer.frames] == [[False, True], [True], [True]]
    assert np.array_equal(strokes(layer.frames[0].drawing)[1], strokes(layer.frames[2].drawing)[0])


def test_nothing_is_written_during_a_render_and_all_is_done_after_it(bpy, ops):
    def fire(event):
        for handler in getattr(bpy.app.handlers, event):
            handler(bpy.context.scene)

    ops.add_calligraphy()
    rig = bpy.context.object
    line = get(first(rig), "position")
    obj = add_drawing(bpy, [])
    go_live(bpy, ops)
    fire("render_init")
    try:
        rig.children[0].location.z += 1
        rig.curve_stylize.width = 9
        for drawn in LINES:
            draw(first(obj), [drawn])
            bpy.context.view_layer.update()
        with pytest.raises(RuntimeError, match="render is running"):
            ops.stylize()
        assert stylized(first(obj)) == [False] * 3 and np.array_equal(get(first(rig), "position"), line)
    finally:
        fire("render_complete")
    obj.update_tag()
    bpy.context.view_layer.update()
    assert stylized(first(obj)) == [True] * 3 and rig.curve_stylize.width == 9
    assert get(first(rig), "position")[0, 2] == pytest.approx(line[0, 2] + 1)


def two_keys(bpy, ops, preset="coastline"):
    obj = add_drawing(bpy)
    draw(obj.data.layers[0].frames.new(9).drawing, [line + 0.03 for line in LINES])
    ops.stylize(preset=preset)
    return obj, obj.data.layers[0].frames[1].drawing


def test_the_sketch_is_the_drawing_itself_and_takes_edits_additions_and_deletions(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="curls")
    draw(first(obj), [LINES[0] + 3])
    before = strokes(first(obj))
    ops.edit_sketch()
    assert list(bpy.data.objects) == [obj] and obj.mode == "EDIT"
    assert_shows(first(obj), [*LINES, LINES[0] + 3])
    sculpt(first(obj), lambda points: points * np.where(np.arange(len(points))[:, None] < 100, [1, 1, 2], 1))
    first(obj).remove_strokes(indices=[2])
    draw(first(obj), [LINES[2] - 1])
    ops.edit_sketch()
    assert stylized(first(obj)) == [True, True, False, True] and np.array_equal(strokes(first(obj))[1], before[1])
    ops.revert()
    assert_shows(first(obj), [LINES[0] * [1, 2], LINES[1], LINES[0] + 3, LINES[2] - 1])
    assert not [name for name in contents(first(obj)) if name.startswith("cs_")]


@pytest.mark.parametrize("frame", [1, 9])
@pytest.mark.parametrize("preset", ["coastline", "stitches", "brush"])
def test_opening_and_finishing_changes_nothing(bpy, ops, frame, preset):
    obj, _ = two_keys(bpy, ops, preset)
    before = [strokes(key.drawing) for key in obj.data.layers[0].frames]
    bpy.context.scene.frame_set(frame)
    ops.edit_sketch()
    ops.edit_sketch()
    for key, lines in zip(obj.data.layers[0].frames, before, strict=True):
        assert_shows(key.drawing, lines)


def test_the_sketch_follows_scrubbing_and_survives_retiming_saving_and_cleaning(bpy, ops, tmp_path):
    obj, later = two_keys(bpy, ops)
    ops.edit_sketch()
    assert stylized(later) == [True] * 3
    bpy.context.scene.frame_set(9)
    assert_shows(later, [line + 0.03 for line in LINES])
    sculpt(later, lambda points: points + np.array([3, 0, 0]))
    obj.data.layers[0].frames.move(9, 20)
    bpy.ops.object.mode_set(mode="OBJECT")
    ops.remove_unused()
    reopen(bpy, tmp_path / "a.blend")
    obj = bpy.context.object
    obj.data.layers[0].lock = True
    ops.edit_sketch()
    obj.data.layers[0].lock = False
    assert [stylized(key.drawing) for key in obj.data.layers[0].frames] == [[True] * 3] * 2
    ops.revert()
    assert_shows(first(obj), LINES)
    assert_shows(obj.data.layers[0].get_frame_at(20).drawing, [line + np.array([3.03, 0.03]) for line in LINES])


def test_a_stroke_reverted_in_the_sketch_stays_plain(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="curls")
    ops.edit_sketch()
    pick(bpy, obj, 1)
    ops.revert()
    ops.edit_sketch()
    assert stylized(first(obj)) == [True, False, True]


def test_the_preview_shows_what_finishing_gives(bpy, ops):
    preview = import_module(f"{MODULE}.curve_stylize.scene.tools.sketch_preview").SketchPreview()
    obj = add_drawing(bpy, LINES[:1])
    ops.stylize(preset="curls")
    ops.edit_sketch()
    preview.update(obj)
    sculpt(first(obj), lambda points: points * [1, 1, 2])
    preview.update(obj)
    ops.edit_sketch()
    assert apart(one(preview.segments), one(strokes(first(obj))[0])) < 3e-3


def test_live_follows_its_layer_through_renaming_and_join(bpy, ops):
    other, obj = add_drawing(bpy, LINES[:1], "Other"), add_drawing(bpy, [])
    go_live(bpy, ops)
    assert not obj.data.attributes  # one on the layers would make Join overrun its memory
    obj.data.layers[0].name = "Inks"
    bpy.ops.object.mode_set(mode="OBJECT")
    select(bpy, other, obj)
    bpy.ops.object.join()
    obj.data.layers.active = obj.data.layers["Inks"]
    bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")
    bpy.context.view_layer.update()
    draw(obj.data.layers["Inks"].frames[0].drawing, LINES[2:])
    bpy.context.view_layer.update()
    assert [stylized(layer.frames[0].drawing) for layer in obj.data.layers] == [[True], [False]]


def test_undo_closes_a_sketch_and_redo_opens_it_again(bpy, ops):
    add_drawing(bpy)
    bpy.ops.ed.undo_push()
    ops.stylize("EXEC_DEFAULT", True, preset="curls")
    ops.edit_sketch("EXEC_DEFAULT", True)
    bpy.ops.ed.undo()
    assert stylized(first(bpy.context.object)) == [True] * 3
    bpy.ops.ed.redo()
    assert_shows(first(bpy.context.object), LINES)
    ops.edit_sketch()
    assert stylized(first(bpy.context.object)) == [True] * 3


def test_in_betweens_made_in_the_sketch_get_its_look(bpy, ops):
    obj = add_drawing(bpy, LINES[::2])
    layer = obj.data.layers[0]
    draw(layer.frames.new(3).drawing, [1.3 * line for line in LINES[::2]])
    ops.stylize(preset="stitches")
    ops.edit_sketch()
    for frame in (3, 2):
        bpy.context.scene.frame_set(frame)
    bpy.ops.grease_pencil.interpolate_sequence()
    ops.edit_sketch()
    assert len(strokes(layer.get_frame_at(2).drawing)) > 20
    ops.revert()
    found = strokes(layer.get_frame_at(2).drawing)
    assert all(
        apart(one(line), one(upright(1.15 * drawn))) < 0.01 for line, drawn in zip(found, LINES[::2], strict=True)
    )


def test_a_stroke_drawn_into_the_sketch_takes_the_commonest_look(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="curls")
    pick(bpy, obj, 0)
    ops.stylize(preset="ink")
    bpy.ops.object.mode_set(mode="OBJECT")
    ops.edit_sketch()
    draw(first(obj), [LINES[2] - 1])
    ops.edit_sketch()
    *_, added = strokes(first(obj))
    assert length([added]) > 1.5 * length([LINES[2]])
