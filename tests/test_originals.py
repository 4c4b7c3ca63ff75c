"""Originals go wherever their strokes go, and are stored once."""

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
    pick,
    put,
    sculpt,
    select,
    strokes,
    upright,
    weights,
)
from shapes import PRESETS, apart, one, wave


def restart():
    """As if Blender had been closed, so that nothing is left in memory."""
    import_module(f"{MODULE}.curve_stylize.scene.data.blocks").forget_remembered()


def stored_bytes(bpy):
    return sum(len(text.get("content", b"")) for text in bpy.data.texts)


def in_view(bpy):
    area = next(area for area in bpy.context.window_manager.windows[0].screen.areas if area.type == "VIEW_3D")
    return bpy.context.temp_override(area=area, region=area.regions[-1])


@pytest.mark.parametrize("name", ["curls", "stitches"])
def test_a_moved_result_takes_its_original_along(bpy, ops, name):
    obj = add_drawing(bpy)
    ops.stylize(preset=name)
    matrix = np.array([[0.6, 0, 1.6], [0, 1, 0], [-0.8, 0, 1.2]])
    put(first(obj), "position", "FLOAT_VECTOR", "POINT", get(first(obj), "position") @ matrix + [3, 0, 1])
    ops.update(seed=1)
    ops.revert()
    assert_shows(first(obj), [upright(line) @ matrix + [3, 0, 1] for line in LINES])


def test_originals_follow_keys_copies_and_layers(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="curls")
    obj.data.layers[0].frames.copy(1, 7)
    obj.data.layers[0].frames.move(7, 12)
    pick(bpy, obj, 1)
    bpy.ops.grease_pencil.duplicate()
    bpy.ops.object.mode_set(mode="OBJECT")
    draw(obj.data.layers.new("Top").frames.new(1).drawing, LINES[:1])
    bpy.ops.grease_pencil.layer_merge(mode="ALL")
    ops.revert()
    assert_shows(first(obj), [*LINES, LINES[1], LINES[0]])
    assert_shows(obj.data.layers[0].get_frame_at(12).drawing, [*LINES, LINES[0]])


def test_originals_survive_paste_separate_join_and_append(bpy, ops, tmp_path):
    obj = add_drawing(bpy)
    ops.stylize(preset="curls")
    pick(bpy, obj, 0)
    bpy.ops.grease_pencil.copy()
    bpy.ops.grease_pencil.separate(mode="SELECTED")
    bpy.ops.object.mode_set(mode="OBJECT")
    other = add_drawing(bpy, [], "Other")
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.grease_pencil.paste()
    bpy.ops.object.mode_set(mode="OBJECT")
    select(bpy, bpy.data.objects["Art.001"], other)
    bpy.ops.object.join()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    restart()
    bpy.ops.wm.append(directory=str(tmp_path / "a.blend" / "Object"), filename="Other")
    select(bpy, bpy.data.objects["Other"])
    ops.revert()
    for layer in bpy.context.object.data.layers:
        assert_shows(layer.frames[0].drawing, LINES[:1])


def test_a_straight_result_turns_with_its_drawing(bpy, ops):
    bow = wave(2, 0.08, 0.5)
    obj = add_drawing(bpy, [bow, LINES[1]])
    ops.stylize(preset="shapes")
    obj.rotation_euler.x = np.pi / 2
    bpy.ops.object.transform_apply()
    ops.revert()
    assert_shows(first(obj), [upright(line)[:, [0, 2, 1]] * [1, -1, 1] for line in (bow, LINES[1])])


def test_apply_scale_keeps_the_look(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="zigzag")
    obj.scale = 3, 3, 3
    bpy.ops.object.transform_apply()
    scaled = get(first(obj), "position")
    ops.update()
    assert np.allclose(get(first(obj), "position"), scaled, atol=1e-3)


def test_appended_data_brings_its_originals_and_a_purge_keeps_them(bpy, ops, tmp_path):
    add_drawing(bpy).data.name = "Lines"
    ops.stylize(preset="curls")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    restart()
    kind = "grease_pencils_v3" if hasattr(bpy.data, "grease_pencils_v3") else "grease_pencils"
    with bpy.data.libraries.load(str(tmp_path / "a.blend")) as (_, wanted):
        setattr(wanted, kind, ["Lines"])
    appended = bpy.data.objects.new("Appended", getattr(wanted, kind)[0])
    bpy.context.collection.objects.link(appended)
    obj = add_drawing(bpy, [])
    select(bpy, appended, obj)
    bpy.ops.object.join()
    bpy.data.orphans_purge(do_recursive=True)
    ops.revert()
    assert_shows(obj.data.layers[-1].frames[0].drawing, LINES)


def test_a_joined_object_can_be_copied_to_another_file_without_a_save(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="curls")
    select(bpy, obj, add_drawing(bpy, [], "Shot"))
    bpy.ops.object.join()
    with in_view(bpy):
        bpy.ops.view3d.copybuffer()
    bpy.ops.wm.read_homefile(use_empty=True)
    restart()
    with in_view(bpy):
        bpy.ops.view3d.pastebuffer()
    select(bpy, bpy.data.objects["Shot"])
    ops.revert()
    assert_shows(bpy.context.object.data.layers[-1].frames[0].drawing, LINES)


def test_make_local_takes_the_originals_and_the_style_from_the_library(bpy, ops, tmp_path):
    add_drawing(bpy, [wave(2, 0.1, 4)], "Example")
    ops.learn_style(name="Travelling")
    before = get(first(add_drawing(bpy)), "position")
    ops.stylize()
    stylized = get(first(bpy.context.object), "position")
    ops.delete_preset()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.link(directory=str(tmp_path / "library.blend" / "Object"), filename="Art")
    select(bpy, bpy.data.objects["Art"])
    bpy.ops.object.make_local(type="SELECT_OBDATA_MATERIAL")
    restart()
    bpy.data.batch_remove(bpy.data.libraries)
    ops.update()
    assert np.array_equal(get(first(bpy.context.object), "position"), stylized)
    ops.revert()
    assert np.array_equal(get(first(bpy.context.object), "position"), before)


@pytest.mark.parametrize("meanwhile", ["remove unused", "new file"])
def test_the_clipboard_keeps_its_originals(bpy, ops, meanwhile, tmp_path):
    obj = add_drawing(bpy)
    ops.stylize(preset="stitches")
    pick(bpy, obj, *range(999))
    bpy.ops.grease_pencil.copy()
    bpy.ops.grease_pencil.delete()
    bpy.ops.object.mode_set(mode="OBJECT")
    if meanwhile == "new file":
        bpy.ops.wm.read_homefile(use_empty=True)
        add_drawing(bpy, [])
    else:
        ops.remove_unused()
    assert not bpy.data.texts
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.grease_pencil.paste()
    bpy.ops.object.mode_set(mode="OBJECT")
    restart()
    ops.revert()
    assert_shows(first(bpy.context.object), LINES)


def test_a_renamed_vertex_group_keeps_its_exact_weights(bpy, ops):
    obj = add_drawing(bpy)
    obj.vertex_groups.new(name="Arm")
    first(obj).set_vertex_weights("Arm", list(range(299)), np.random.default_rng(0).random(299).tolist())
    before = weights(bpy, obj, "Arm")
    ops.stylize(preset="curls")
    obj.vertex_groups["Arm"].name = "Arm.L"
    ops.stylize(preset="zigzag")
    ops.revert()
    assert np.array_equal(weights(bpy, obj, "Arm.L"), before)


def test_updates_store_no_original_twice(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="curls")
    once = stored_bytes(bpy)
    for seed in range(10):
        ops.update(seed=seed)
    ops.revert()
    ops.stylize(preset="zigzag")
    assert stored_bytes(bpy) == once
    sculpt(first(obj), lambda points: points + (points[:, 2:] < -0.5) * [0, 0, -1])
    ops.update()
    assert once < stored_bytes(bpy) < 1.5 * once


def test_remove_unused_keeps_what_is_in_use(bpy, ops):
    add_drawing(bpy, [wave(2, 0.1, 4)], "Example")
    ops.learn_style(name="In Use")
    obj = add_drawing(bpy)
    ops.stylize(seed=1)
    ops.update(seed=2)
    ops.delete_preset()
    stylized = contents(first(obj))
    count = len(bpy.data.texts)
    ops.remove_unused()
    restart()
    ops.update()
    assert len(bpy.data.texts) == count - 1 and contents(first(obj)) == stylized
    ops.revert()
    assert_shows(first(obj), LINES)
    ops.remove_unused()
    assert not bpy.data.texts


def delete(bpy, text):
    bpy.data.texts.remove(text)


def cut_short(_bpy, text):
    text["content"] = text.get("content", b"")[:100]


def flip_bytes(_bpy, text):
    text["content"] = text.get("content", b"")[::-1]


def garble(_bpy, text):
    text["layout"] = text["recipe"] = "{"


@pytest.mark.parametrize("harm", [delete, cut_short, flip_bytes, garble])
@pytest.mark.parametrize("name", ["curls", "stitches", "brush", "loose-sketch"])
def test_no_stroke_is_stuck_when_its_block_is_gone_or_damaged(bpy, ops, harm, name):
    obj = add_drawing(bpy)
    ops.stylize(preset=name, size=0.12)
    for text in list(bpy.data.texts):
        harm(bpy, text)
    restart()
    assert ops.update(seed=3, size=0.12) == {"FINISHED"}
    ops.revert()
    found = strokes(first(obj))
    assert len(found) == 3 and np.allclose(get(first(obj), "radius"), 0.01, rtol=0.02)
    limit = 0.1 if name == "stitches" else 0.02  # the last stitch stops short of the end
    assert all(apart(one(line), one(upright(drawn))) < limit for line, drawn in zip(found, LINES, strict=True))


def test_a_turned_result_with_no_original_reverts_to_a_smooth_line(bpy, ops):
    obj = add_drawing(bpy, LINES[:1])
    ops.stylize(preset="curls", size=0.15)
    bpy.data.batch_remove(bpy.data.texts)
    restart()
    turn = np.array([[0, 0, 2], [0, 2, 0], [-2, 0, 0]])
    sculpt(first(obj), lambda points: points @ turn)
    ops.revert()
    assert apart(one(strokes(first(obj))[0]), one(upright(LINES[0]) @ turn)) < 0.01


def test_a_newer_file_is_refused(bpy, ops):
    add_drawing(bpy)
    ops.stylize(preset="curls")
    for text in bpy.data.texts:
        text["version"] = 99
    with pytest.raises(RuntimeError, match="newer Curve Stylize"):
        ops.revert()


@pytest.mark.parametrize("kind", ["POLY", "BEZIER"])
def test_a_locked_group_with_a_long_name_simply_works(bpy, ops, kind):
    obj = add_drawing(bpy)
    group = obj.vertex_groups.new(name="腕" * 20)
    first(obj).set_types(type=kind)
    first(obj).set_vertex_weights(group.name, list(range(299)), [0.7] * 299)
    group.lock_weight = True
    before = contents(first(obj))
    ops.stylize(preset="curls")
    assert np.allclose(weights(bpy, obj, group.name), 0.7) and group.lock_weight
    ops.revert()
    assert contents(first(obj)) == before


@pytest.mark.parametrize("name", PRESETS)
def test_every_look_can_be_unravelled_without_its_original(bpy, ops, name):
    obj = add_drawing(bpy)
    ops.stylize(preset=name, size=0.1)
    bpy.data.batch_remove(bpy.data.texts)
    restart()
    ops.revert()
    found = strokes(first(obj))
    assert len(found) == 3
    assert all(apart(one(line), one(upright(drawn))) < 0.15 for line, drawn in zip(found, LINES, strict=True))
