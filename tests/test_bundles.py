"""A line that was merged from several strokes gives them all back, with what the artist has done to it since."""

import numpy as np
import pytest
from scenes import (
    add_drawing,
    add_material,
    assert_shows,
    contents,
    draw,
    erase,
    first,
    get,
    pick,
    put,
    reopen,
    sculpt,
    select,
    strokes,
    upright,
    weights,
)
from shapes import apart, circle, one, through, wave

SIZE = 0.1
LOOKS = ["ink", "curls", "stitches", "dry-brush"]
CLOSE_SET = ["ink", "curls", "stitches"]
"""Looks with points all along a straight line, so that it shows an edit just where that was made."""
GAP = 0.012
LOW = [wave(3, 0.1, 1, (0, GAP * rank)) for rank in range(3)]
HIGH = [wave(3, 0.1, 1, (0, 2 + GAP * rank)) for rank in range(2)]
LONE = wave(3, 0.1, 1, (0, 1))
SKETCH = [LOW[0], HIGH[0], LOW[1][::-1], LONE, HIGH[1], LOW[2]]
"""Three lines, of which two are overdrawn, with their strokes in among each other's."""
LEVEL = [through([(0, GAP * rank), (3, GAP * rank)], count) for rank, count in enumerate([60, 2, 40])]


def clean_up(ops, name="ink", **settings):
    ops.stylize(preset=name, size=SIZE, clean_up=True, **settings)


def count(obj):
    return len(strokes(first(obj)))


def x_ranges(obj):
    return sorted((line[:, 0].min(), line[:, 0].max()) for line in strokes(first(obj)))


def add_varied_sketch(bpy):
    """With values of its own on every point and stroke, and a Bézier stroke among the members."""
    obj = add_drawing(bpy, [*SKETCH[:-1], LOW[2][::9]])
    drawing = first(obj)
    drawing.set_types(type="BEZIER", indices=[5])
    points = get(drawing, "position")
    for name, side in (("handle_left", -1), ("handle_right", 1)):
        put(drawing, name, "FLOAT_VECTOR", "POINT", points + np.array([side * 0.05, 0, 0]))
    chance = np.random.default_rng(0)
    put(drawing, "vertex_color", "FLOAT_COLOR", "POINT", 0.5 + 0.02 * chance.random((len(points), 4)))
    put(drawing, "mine", "FLOAT", "POINT", chance.random(len(points)))
    put(drawing, "softness", "FLOAT", "CURVE", chance.random(6))
    put(drawing, "start_cap", "INT8", "CURVE", [0, 1, 1, 0, 0, 1])
    return obj


@pytest.mark.parametrize("name", LOOKS)
def test_revert_gives_back_every_stroke_exactly_and_in_order(bpy, ops, name):
    obj = add_varied_sketch(bpy)
    before = contents(first(obj))
    clean_up(ops, name)
    assert len(np.unique(get(first(obj), "cs_id"), axis=0)) == 3
    ops.revert()
    assert contents(first(obj)) == before


def test_updates_start_from_the_members_and_store_nothing_twice(bpy, ops):
    obj = add_varied_sketch(bpy)
    before = contents(first(obj))
    clean_up(ops, "curls")
    merged = contents(first(obj))
    blocks = len(bpy.data.texts)
    ops.update()
    assert contents(first(obj)) == merged and len(bpy.data.texts) == blocks
    ops.stylize(preset="ink", clean_up=False)
    assert count(obj) == 6
    clean_up(ops, "curls")
    assert contents(first(obj))["position"] == merged["position"]
    ops.revert()
    assert contents(first(obj)) == before


def test_edit_sketch_shows_the_members(bpy, ops):
    obj = add_drawing(bpy, SKETCH)
    clean_up(ops, "curls")
    merged = contents(first(obj))
    ops.edit_sketch()
    assert_shows(first(obj), SKETCH)
    ops.edit_sketch()
    assert contents(first(obj)) == merged


def test_only_strokes_of_one_material_and_colour_merge(bpy, ops):
    lines = [wave(3, 0.1, 1, (0, GAP * rank / 6)) for rank in range(4)]
    obj = add_drawing(bpy, lines)
    put(first(obj), "material_index", "INT", "CURVE", [0, add_material(bpy, obj, "Blue"), 0, 0])
    colours = [[0.2, 0.2, 0.2, 1], [0.2, 0.2, 0.2, 1], [1, 0, 0, 1], [0.22, 0.2, 0.19, 1]]
    put(first(obj), "vertex_color", "FLOAT_COLOR", "POINT", np.repeat(colours, 100, axis=0))
    clean_up(ops)
    assert get(first(obj), "material_index").tolist() == [0, 1, 0]
    assert [round(stroke.points[0].vertex_color[0], 1) for stroke in first(obj).strokes] == [0.2, 0.2, 1]


def test_the_order_holds_when_lines_are_merged_and_reverted_one_at_a_time(bpy, ops):
    obj = add_drawing(bpy, SKETCH)
    for chosen, step, left in (((1, 4), clean_up, 5), ((0, 2, 4), clean_up, 3), ((1,), lambda ops: ops.revert(), 4)):
        pick(bpy, obj, *chosen)
        step(ops)
        assert count(obj) == left
    ops.revert(scope="OBJECT")
    assert_shows(first(obj), SKETCH)


@pytest.mark.parametrize(("deleted", "left"), [(0, [1, 3, 4]), (1, [0, 2, 3, 5]), (2, [0, 1, 2, 4, 5])])
def test_a_deleted_line_takes_its_members_and_leaves_the_rest_in_order(bpy, ops, deleted, left):
    obj = add_drawing(bpy, SKETCH)
    clean_up(ops)
    first(obj).remove_strokes(indices=[deleted])
    ops.revert()
    assert_shows(first(obj), [SKETCH[index] for index in left])


def test_members_survive_paste_separate_join_and_append(bpy, ops, tmp_path):
    obj = add_drawing(bpy, SKETCH)
    clean_up(ops, "curls")
    pick(bpy, obj, 0)
    bpy.ops.grease_pencil.copy()
    bpy.ops.grease_pencil.paste()
    pick(bpy, obj, 1)
    bpy.ops.grease_pencil.separate(mode="SELECTED")
    bpy.ops.object.mode_set(mode="OBJECT")
    select(bpy, *[other for other in bpy.data.objects if other != obj], obj)
    bpy.ops.object.join()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.append(directory=str(tmp_path / "a.blend" / "Object"), filename="Art")
    reopen(bpy, tmp_path / "b.blend")
    obj = bpy.data.objects["Art"]
    select(bpy, obj)
    ops.revert()
    stayed, separated = (layer.frames[0].drawing for layer in obj.data.layers)
    assert_shows(stayed, [SKETCH[index] for index in (0, 2, 3, 5, 0, 2, 5)])
    assert_shows(separated, HIGH)


def test_members_survive_undo_and_redo(bpy, ops):
    add_drawing(bpy, SKETCH)
    for step in (lambda: None, lambda: clean_up(ops), ops.revert):
        step()
        bpy.ops.ed.undo_push()
    for step in (bpy.ops.ed.undo, bpy.ops.ed.undo, bpy.ops.ed.redo):
        step()
    assert count(bpy.context.object) == 3
    ops.revert()
    assert_shows(first(bpy.context.object), SKETCH)


def test_members_follow_apply_transform_and_a_move_of_their_line(bpy, ops):
    obj = add_drawing(bpy, SKETCH)
    clean_up(ops, "curls")
    obj.scale = (2, 2, 2)
    bpy.ops.object.transform_apply()
    sculpt(first(obj), lambda points: points + np.outer(points[:, 2] > 3, [1, 0, 0]))
    ops.revert()
    assert_shows(first(obj), [2 * line + [line[0, 1] > 1.5, 0] for line in SKETCH])
    assert np.allclose(get(first(obj), "radius"), 0.02, rtol=1e-3)


@pytest.mark.parametrize("name", CLOSE_SET)
def test_members_follow_a_sculpted_bump(bpy, ops, name):
    def bump(points):
        return points + np.outer(0.5 * np.exp(-(((points[:, 0] - 1.5) / 0.4) ** 2)), [0, 0, 1])

    obj = add_drawing(bpy, LEVEL)
    clean_up(ops, name)
    sculpt(first(obj), bump)
    ops.revert()
    for line, drawn in zip(strokes(first(obj)), LEVEL, strict=True):
        assert apart(one(line), one(bump(upright(through(drawn[[0, -1]]))))) < SIZE / 3


@pytest.mark.parametrize("name", CLOSE_SET)
def test_erasing_a_line_erases_its_members_there(bpy, ops, name):
    obj = add_drawing(bpy, LEVEL)
    clean_up(ops, name)
    erase(bpy, obj, lambda points: np.abs(points[:, 0] - 1.5) < 0.4)
    ops.update()
    ops.revert()
    assert np.allclose(x_ranges(obj), [(0, 1.1)] * 3 + [(1.9, 3)] * 3, atol=1.5 * SIZE)
    assert np.allclose([line[0, 2] for line in strokes(first(obj))], GAP * np.repeat([0, 1, 2], 2))


def test_members_follow_what_a_line_of_few_points_shows(bpy, ops):
    obj = add_drawing(bpy, LEVEL)
    clean_up(ops, "dry-brush")
    sculpt(first(obj), lambda points: points + np.outer(0.5 * np.exp(-(((points[:, 0] - 2.2) / 0.4) ** 2)), [0, 0, 1]))
    erase(bpy, obj, lambda points: np.abs(points[:, 0] - 1) < 0.3)
    pieces = strokes(first(obj))
    ops.revert()
    assert count(obj) == 6
    for line in strokes(first(obj)):
        assert min(apart(one(line), one(piece)) for piece in pieces) < SIZE / 3


def test_a_member_that_no_edit_reaches_stays_exact(bpy, ops):
    obj = add_drawing(
        bpy, [LEVEL[0], through([(0.1, GAP), (0.5, 1.5 * GAP), (1, GAP)], 3), through([(0, GAP), (3, -GAP)])]
    )
    first(obj).set_types(type="CATMULL_ROM", indices=[1])
    before = strokes(first(obj))[1]
    clean_up(ops)
    assert count(obj) == 1
    sculpt(first(obj), lambda points: points + np.outer(np.maximum(points[:, 0] - 2, 0) ** 2, [0, 0, 1]))
    erase(bpy, obj, lambda points: points[:, 0] > 2.7)
    ops.revert()
    assert np.array_equal(strokes(first(obj))[1], before) and get(first(obj), "curve_type").tolist() == [1, 0, 1]


def test_a_piece_that_has_no_member_beside_it_stays(bpy, ops):
    obj = add_drawing(bpy, [through([(0, 0), (1.98, 0)], 400), through([(2, -1), (2, 1)])])
    clean_up(ops, "curls", strength=0)
    line = strokes(first(obj))[0]
    assert line[-1, 0] == pytest.approx(2, abs=1e-3)
    erase(bpy, obj, lambda points: points[:, 0] < 1.985)
    ops.revert()
    assert count(obj) == 2 and strokes(first(obj))[0][:, 0].min() > 1.98


@pytest.mark.parametrize("side", [1, -1], ids=["at its start", "opposite"])
def test_cutting_a_ring_opens_its_members(bpy, ops, side):
    obj = add_drawing(bpy, [circle(1), np.roll(circle(1, (GAP, 0)), 30, axis=0)])
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", [True, True])
    clean_up(ops, "curls")
    assert count(obj) == 1
    erase(bpy, obj, lambda points: side * points[:, 0] > 0.5)
    ops.revert()
    assert not any(stroke.cyclic for stroke in first(obj).strokes)
    assert np.allclose(x_ranges(obj), [sorted([-side, side / 2])] * 2, atol=SIZE)


def test_members_take_thickening_colour_and_weights_at_their_places(bpy, ops):
    obj = add_drawing(bpy, LEVEL)
    clean_up(ops, "curls")
    x = get(first(obj), "position")[:, 0]
    obj.vertex_groups.new(name="Arm")
    first(obj).set_vertex_weights("Arm", list(range(len(x))), (np.sin(x) ** 2).tolist())
    put(first(obj), "vertex_color", "FLOAT_COLOR", "POINT", np.outer(np.abs(x - 1) < 0.5, [1, 0, 0, 1]))
    put(first(obj), "radius", "FLOAT", "POINT", get(first(obj), "radius") * np.where(x > 2, 2, 1))
    ops.update(seed=1)
    assert count(obj) == 1
    ops.revert()
    assert count(obj) == 3
    x, red, radius = get(first(obj), "position")[:, 0], get(first(obj), "vertex_color")[:, 0], get(first(obj), "radius")
    assert np.abs(weights(bpy, obj, "Arm") - np.sin(x) ** 2).max() < 0.1
    assert red[np.abs(x - 1) < 0.2].min() > 0.9 and red[x > 2].max() < 0.02
    assert np.allclose(radius[x < 1.8], 0.01) and np.allclose(radius[(x > 2.2) & (x < 2.6)], 0.02, rtol=0.2)


def test_members_take_the_materials_of_the_marks_beside_them(bpy, ops):
    obj = add_drawing(bpy, LEVEL)
    put(first(obj), "softness", "FLOAT", "CURVE", [0, 0.25, 0.5])
    red = add_material(bpy, obj, "Red")
    clean_up(ops, "stitches")
    put(first(obj), "material_index", "INT", "CURVE", [red * (line[:, 0].mean() > 1) for line in strokes(first(obj))])
    ops.revert()
    assert get(first(obj), "material_index").tolist() == [0, red] * 3
    assert get(first(obj), "softness").tolist() == [0, 0, 0.25, 0.25, 0.5, 0.5]
    assert np.allclose(x_ranges(obj), [(0, 1)] * 3 + [(1, 3)] * 3, atol=SIZE)


def test_a_renamed_vertex_group_keeps_the_members_weights(bpy, ops):
    obj = add_drawing(bpy, LOW)
    obj.vertex_groups.new(name="Arm")
    first(obj).set_vertex_weights("Arm", list(range(300)), np.linspace(0.1, 1, 300).tolist())
    clean_up(ops)
    obj.vertex_groups[0].name = "Leg"
    ops.revert()
    assert np.allclose(weights(bpy, obj, "Leg"), np.linspace(0.1, 1, 300), atol=1e-5)


def test_switching_and_closing_a_line_reach_its_members(bpy, ops):
    obj = add_drawing(bpy, LOW)
    clean_up(ops)
    pick(bpy, obj, 0)
    bpy.ops.grease_pencil.stroke_switch_direction()
    bpy.ops.grease_pencil.cyclical_set(type="CLOSE", subdivide_cyclic_segment=False)
    ops.revert()
    *members, across = strokes(first(obj))
    assert np.allclose(members, [upright(line[::-1]) for line in LOW], atol=1e-6)
    assert np.allclose(np.sort(across[:, 0]), [0, 3], atol=SIZE)


def test_overwrite_edits_gives_the_members_as_stored(bpy, ops):
    obj = add_drawing(bpy, SKETCH)
    clean_up(ops, "curls")
    sculpt(first(obj), lambda points: points + np.outer(points[:, 0] > 2.5, [0, 0, 0.2]))
    erase(bpy, obj, lambda points: np.abs(points[:, 0] - 1) < 0.15)
    ops.revert(force=True)
    assert_shows(first(obj), SKETCH)


def test_an_in_between_of_merged_lines_is_one_line(bpy, ops):
    obj = add_drawing(bpy, LOW)
    layer = obj.data.layers[0]
    draw(layer.frames.new(3).drawing, [line * [1, 3] + [0, 1] for line in LOW[:2]])
    clean_up(ops, "curls")
    bpy.context.scene.frame_set(2)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.grease_pencil.interpolate_sequence()
    bpy.ops.object.mode_set(mode="OBJECT")
    ops.revert()
    assert [len(strokes(layer.get_frame_at(frame).drawing)) for frame in (1, 2, 3)] == [3, 1, 2]
    assert apart(one(strokes(layer.get_frame_at(2).drawing)[0]), one(upright(wave(3, 0.2, 1, (0, 0.5))))) < SIZE / 2


def test_hold_still_is_taken_up_from_the_merged_lines_of_the_key_before(bpy, ops):
    obj = add_drawing(bpy, SKETCH)
    layer = obj.data.layers[0]
    for frame in (2, 3):
        draw(layer.frames.new(frame).drawing, [line * [1 + frame / 50, 1] for line in SKETCH])
    clean_up(ops, "curls")
    last = layer.get_frame_at(3).drawing
    together = get(last, "position")
    assert np.array_equal(get(last, "cs_origin"), get(first(obj), "cs_id"))
    bpy.context.scene.frame_set(3)
    ops.revert(keys="CURRENT")
    clean_up(ops, "curls", keys="CURRENT")
    assert np.allclose(get(last, "position"), together, atol=1e-4)


def test_a_curve_objects_merged_splines_are_tracked_as_one_line(bpy, ops):
    curve = bpy.data.curves.new("Rough", "CURVE")
    curve.dimensions = "3D"
    for line in SKETCH:
        spline = curve.splines.new("POLY")
        spline.points.add(len(line) - 1)
        spline.points.foreach_set("co", np.column_stack([upright(line), np.ones(len(line))]).ravel())
    source = bpy.data.objects.new("Rough", curve)
    bpy.context.scene.collection.objects.link(source)
    select(bpy, source)
    clean_up(ops, "curls")
    result = bpy.context.object
    assert count(result) == 3
    sculpt(first(result), lambda points: points + np.outer(points[:, 2] > 1.5, [0, 0, 1]))
    ops.revert()
    for line, drawn in zip(strokes(first(result)), [LOW[1], HIGH[0] + [0, 1], LONE], strict=True):
        assert apart(one(line), one(upright(drawn))) < 2 * GAP


def add_filled_ring(bpy):
    obj = add_drawing(bpy, [circle(1)])
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", [True])
    if bpy.app.version >= (5, 1):
        put(first(obj), "fill_id", "INT", "CURVE", [7])
    else:
        obj.data.materials[0].grease_pencil.show_fill = True
    return obj


@pytest.mark.parametrize("name", ["stitches", "loose-sketch"])
@pytest.mark.parametrize("edit", ["none", "erased", "material"])
def test_marks_round_a_fill_show_none_and_give_back_the_filled_stroke(bpy, ops, edit, name):
    obj = add_filled_ring(bpy)
    before = contents(first(obj))
    ops.stylize(preset=name, size=SIZE)
    if edit == "erased":
        first(obj).remove_strokes(indices=[1])
    if edit == "material":
        obj.data.materials.append(obj.data.materials[0].copy())
        put(first(obj), "material_index", "INT", "CURVE", [1] * count(obj))
        before["material_index"] = [1]
    for _ in range(2):
        fills = get(first(obj), "fill_id" if bpy.app.version >= (5, 1) else "fill_opacity")
        assert len(fills) > 2 and fills[0] and not fills[1:].any()
        ops.update()
    ops.revert()
    assert contents(first(obj)) == before
