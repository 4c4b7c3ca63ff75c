import numpy as np
import pytest
from scenes import (
    LINES,
    add_drawing,
    add_material,
    assert_shows,
    contents,
    draw,
    first,
    get,
    put,
    select,
    strokes,
    upright,
)
from shapes import PRESETS, apart, circle, one, wave

import curve_stylize as cs


def test_the_operator_gives_the_strokes_that_python_does(bpy, ops):
    obj = add_drawing(bpy)
    source = cs.Strokes.from_polylines(strokes(first(obj)), radii=[float(np.float32(0.01))] * 3)
    assert ops.stylize(preset="curls", seed=2) == {"FINISHED"}
    expected = cs.apply(source, cs.preset("curls", seed=2))
    assert np.allclose(get(first(obj), "position"), expected.positions, atol=1e-5)
    assert np.allclose(get(first(obj), "radius"), expected.radius, atol=1e-6)


def test_every_preset_stylizes_and_reverts_blenders_own_drawing(bpy, ops):
    bpy.ops.object.grease_pencil_add(type="MONKEY")
    drawings = [layer.frames[0].drawing for layer in bpy.context.object.data.layers]
    before = list(map(contents, drawings))
    for name in PRESETS:
        ops.stylize(preset=name)
        assert list(map(contents, drawings)) != before
    ops.revert()
    assert list(map(contents, drawings)) == before


@pytest.mark.parametrize("kind", ["CATMULL_ROM", "BEZIER", "NURBS"])
def test_every_curve_type_is_followed_and_comes_back(bpy, ops, kind):
    corners = upright(circle(1)[::11])
    obj = add_drawing(bpy, [corners, LINES[0]])
    first(obj).set_types(type=kind, indices=[0])
    if kind == "BEZIER":
        points = get(first(obj), "position")
        for name, side in (("handle_left", -1), ("handle_right", 1)):
            put(first(obj), name, "FLOAT_VECTOR", "POINT", points + side * 0.23 * np.cross(points, [0, 1, 0]))
    before = contents(first(obj))
    ops.stylize(preset="ink")
    radius = np.linalg.norm(strokes(first(obj))[0], axis=1)
    assert len(radius) > 30 and np.ptp(radius[len(radius) // 4 : -len(radius) // 4]) < 0.02
    ops.revert()
    assert contents(first(obj)) == before


def test_colour_caps_fills_and_weights_survive(bpy, ops):
    obj = add_drawing(bpy)
    drawing, count = first(obj), len(get(first(obj), "radius"))
    put(drawing, "vertex_color", "FLOAT_COLOR", "POINT", np.tile([1, 0.5, 0, 1], (count, 1)))
    own = {
        "material_index": ("INT", [2, 0, 1]),
        "start_cap": ("INT8", [1, 0, 1]),
        "fill_id": ("INT", [4, 4, 0]),
        "cyclic": ("BOOLEAN", [False, True, False]),
    }
    for name, (kind, values) in own.items():
        put(drawing, name, kind, "CURVE", values)
    obj.vertex_groups.new(name="Arm")
    drawing.vertex_group_assign("Arm", list(range(100)), 0.5)
    hook = obj.modifiers.new("Offset", "GREASE_PENCIL_OFFSET")
    hook.vertex_group_name, hook.location = "Arm", (0, 2, 0)

    def depths():
        evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        return [round(line[:, 1].mean(), 3) for line in strokes(first(evaluated))]

    ops.stylize(preset="cloud")
    assert all(get(drawing, name).tolist() == values for name, (_, values) in own.items())
    assert np.allclose(get(drawing, "vertex_color"), [1, 0.5, 0, 1]) and depths() == [1, 0, 0]
    ops.revert()
    assert depths() == [1, 0, 0]


def test_size_and_width_are_right_under_any_transform(bpy, ops):
    obj = add_drawing(bpy, [np.array([[0, 0], [1, 0.0]]), wave(1, 0.1, 1, (0, 0.5))])
    obj.scale, obj.rotation_euler, obj.data.layers[0].scale = (5, 5, 5), (0.3, 0.2, 1), (2, 2, 2)
    ops.stylize(preset="zigzag", size=1.0, ink=False)
    line = strokes(first(obj))[0]
    assert np.count_nonzero(np.diff(line[np.abs(line[:, 2]) > 0.01, 2] > 0)) == 19 and np.abs(line[:, 1]).max() < 1e-5
    assert np.allclose(get(first(obj), "radius"), 0.01)


def test_a_drawing_far_from_the_origin_keeps_its_detail(bpy, ops):
    near, far = add_drawing(bpy), add_drawing(bpy)
    far.location.x = 1e5
    select(bpy, near, far)
    ops.stylize(preset="zigzag")
    assert np.allclose(get(first(near), "position"), get(first(far), "position"), atol=1e-5)


def test_scope_follows_the_mode(bpy, ops):
    obj = add_drawing(bpy)
    other = obj.data.layers.new("Other", set_active=False)
    draw(other.frames.new(1).drawing, [line + np.array([5, 0]) for line in LINES])
    draw(obj.data.layers[0].frames.new(9).drawing, LINES)

    def stylized():
        drawings = (frame.drawing for layer in obj.data.layers for frame in layer.frames)
        return [sum(len(line) > 100 for line in strokes(drawing)) for drawing in drawings]

    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.grease_pencil.select_all(action="DESELECT")
    assert ops.stylize(preset="curls") == {"CANCELLED"}
    put(first(obj), ".selection", "BOOLEAN", "POINT", np.arange(299) == 5)
    ops.stylize(preset="curls")
    assert stylized() == [1, 0, 0]
    obj.data.layers.active = obj.data.layers[0]
    bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")
    ops.stylize(preset="curls")
    assert stylized() == [3, 0, 0]
    bpy.ops.object.mode_set(mode="OBJECT")
    ops.stylize(preset="curls")
    assert stylized() == [3, 3, 3]


def test_multiframe_takes_the_selected_keys_or_else_the_current_one(bpy, ops):
    layer = add_drawing(bpy).data.layers[0]
    for frame in (5, 9):
        draw(layer.frames.new(frame).drawing, LINES)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.context.scene.tool_settings.use_grease_pencil_multi_frame_editing = True
    for selected in (None, 9):
        for frame in layer.frames:
            frame.select = frame.frame_number == selected
        ops.stylize(preset="curls")
        assert ["cs_id" in frame.drawing.attributes for frame in layer.frames] == [True, False, selected == 9]


def test_a_layer_with_a_parent_is_measured_in_the_world(bpy, ops):
    bpy.ops.object.empty_add()
    parent, obj = bpy.context.object, add_drawing(bpy, [np.array([[0, 0], [1, 0.0]])])
    obj.data.layers[0].parent = parent
    parent.scale = 4, 4, 4
    ops.stylize(preset="zigzag", size=1.0)
    assert np.abs(strokes(first(obj))[0][:, 2]).max() == pytest.approx(0.3 / 4, rel=0.2)


def test_custom_knots_are_refused_rather_than_lost(bpy, ops):
    put(first(add_drawing(bpy)), "knots_mode", "INT8", "CURVE", [0, 4, 0])
    with pytest.raises(RuntimeError, match="custom NURBS knots"):
        ops.stylize()


def test_what_is_skipped_is_reported_and_shared_drawings_are_done_once(bpy, ops, capfd):
    obj = add_drawing(bpy)
    obj.data.layers[0].frames.copy(1, 5, instance_drawing=True)
    for name in ("lock", "hide"):
        layer = obj.data.layers.new(name)
        draw(layer.frames.new(1).drawing, LINES)
        setattr(layer, name, True)
    obj.data.layers.new("Bare")
    obj.data.layers.new("Empty").frames.new(1)
    ops.stylize(preset="zigzag")
    report = capfd.readouterr().out
    assert all(part in report for part in ("Stylized 3 strokes", "(locked)", "(hidden)", "no drawing"))
    assert len(strokes(obj.data.layers["lock"].frames[0].drawing)[0]) == 100


def test_linked_data_is_skipped(bpy, ops, tmp_path, capfd):
    add_drawing(bpy)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.link(directory=str(tmp_path / "a.blend" / "Object"), filename="Art")
    assert ops.batch(preset="curls") == {"CANCELLED"} and "linked" in capfd.readouterr().out


def test_bad_input_leaves_the_drawing_whole(bpy, ops):
    assert not ops.stylize.poll()
    obj = add_drawing(bpy, [np.array([[0, 0.0]]), np.ones((4, 2)), np.full((3, 2), np.nan), LINES[0]])
    before = str(contents(first(obj)))
    with pytest.raises(RuntimeError, match="larger size"):
        ops.stylize(preset="curls", size=1e-8)
    with pytest.raises(RuntimeError, match="Did you mean 'curls'"):
        ops.stylize(preset="curl")
    assert str(contents(first(obj))) == before
    ops.stylize(preset="curls")
    assert [len(line) for line in strokes(first(obj))][:3] == [1, 4, 3]
    ops.revert()
    assert str(contents(first(obj))) == before


def test_keys_hold_still_and_a_key_added_later_matches(bpy, ops):
    obj = add_drawing(bpy)
    layer = obj.data.layers[0]
    draw(layer.frames.new(9).drawing, [line[::-1] + 0.02 for line in LINES[::-1]])
    ops.stylize(preset="coastline")
    before = [contents(frame.drawing) for frame in layer.frames]
    draw(layer.frames.new(20).drawing, [LINES[1] + 0.04, LINES[0] + 0.04])
    bpy.context.scene.frame_set(20)
    ops.stylize(preset="coastline", keys="CURRENT")
    assert [contents(frame.drawing) for frame in layer.frames][:2] == before
    keys = [strokes(frame.drawing) for frame in layer.frames]
    for line, shift in ((keys[1][2], 0.02), (keys[2][1], 0.04)):
        assert apart(one(keys[0][0] + [shift, 0, shift]), one(line)) < 0.003


def test_batch_follows_rules_and_does_not_stylize_twice(bpy, ops):
    sky, ground, kept = (add_drawing(bpy, name=name) for name in ("Sky", "Ground", "Kept [1]"))
    before = contents(first(kept))
    rules = "object:sk*=stitches\nobject:Kept [1]=none"
    ops.batch(preset="zigzag", rules=rules)
    once = [get(first(obj), "position") for obj in (sky, ground)]
    assert len(strokes(first(sky))) > 20 and len(strokes(first(ground))) == 3 and contents(first(kept)) == before
    ops.batch(preset="zigzag", rules=rules)
    assert all(
        np.array_equal(get(first(obj), "position"), points) for obj, points in zip((sky, ground), once, strict=True)
    )


def test_a_learned_style_travels_in_the_file(bpy, ops, tmp_path):
    add_drawing(bpy, [wave(2, 0.1, 4)], "Example")
    ops.learn_style(name="Wiggle")
    assert bpy.context.scene.curve_stylize.preset == "Wiggle"
    obj = add_drawing(bpy)
    ops.stylize()
    before = get(first(obj), "position")
    ops.rename_preset(name="Wobble")
    ops.export_preset(filepath=str(tmp_path / "Shared.json"))
    ops.delete_preset()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    select(bpy, bpy.data.objects["Art"])
    assert ops.update() == {"FINISHED"} and np.array_equal(get(first(bpy.context.object), "position"), before)
    ops.import_preset(filepath=str(tmp_path / "Shared.json"))
    ops.edit_style()
    assert ops.learn_style() == {"FINISHED"} and bpy.context.scene.curve_stylize.preset == "Shared"
    ops.delete_preset()


@pytest.mark.parametrize("coherent", [True, False])
def test_a_key_of_one_straight_line_lies_in_the_plane_of_its_shot(bpy, ops, coherent):
    line, ring = np.array([[0, 0, 0], [2, 0, 0.0]]), np.pad(circle(), ((0, 0), (0, 1)))
    obj = add_drawing(bpy, [line])
    draw(obj.data.layers[0].frames.new(2).drawing, [line, ring])
    ops.stylize(preset="zigzag", coherent=coherent)
    for key in obj.data.layers[0].frames:
        across, up = np.ptp(strokes(key.drawing)[0], axis=0)[1:]
        assert across > 0.02 and up < 1e-5


@pytest.mark.parametrize("flag", ["lock", "hide"])
def test_strokes_of_a_locked_or_hidden_material_are_left_alone(bpy, ops, flag):
    obj = add_drawing(bpy)
    slot = add_material(bpy, obj, "Kept")
    put(first(obj), "material_index", "INT", "CURVE", [0, slot, 0])
    setattr(obj.data.materials[slot].grease_pencil, flag, True)
    before = strokes(first(obj))
    ops.stylize(preset="curls")
    assert list(map(np.array_equal, strokes(first(obj)), before)) == [False, True, False]


def test_the_automatic_size_does_not_depend_on_the_objects_scale(bpy, ops):
    plain, scaled = add_drawing(bpy), add_drawing(bpy)
    scaled.scale, scaled.location = (4, 4, 4), (0, 32, 0)
    select(bpy, plain, scaled)
    ops.stylize(preset="zigzag")
    assert_shows(first(scaled), strokes(first(plain)))
