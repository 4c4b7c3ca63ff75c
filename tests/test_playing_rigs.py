"""Rigs whose empties move, and a keyed Strength. Both play by Geometry Nodes alone."""

import json
import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest
import shapely
from scenes import add_drawing, first, get, select, shown, strokes
from scipy.spatial import KDTree

FRAMES = (1, 3, 6, 9)
PLAYER = """
import json, sys
import bpy
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
lines = {}
for frame in json.loads(sys.argv[2]):
    bpy.context.scene.frame_set(frame)
    rig = bpy.data.objects["Calligraphy"].evaluated_get(bpy.context.evaluated_depsgraph_get())
    lines[frame] = [point.vector[:] for point in rig.data.layers[0].frames[0].drawing.attributes["position"].data]
open(sys.argv[1] + ".json", "w").write(json.dumps(lines))
"""


def module(extension, name):
    return import_module(f"{extension.__name__}.curve_stylize.scene.{name}")


@pytest.fixture
def rigs(extension):
    return module(extension, "targets.rigs")


@pytest.fixture
def rig(bpy, ops):
    bpy.context.scene.frame_end = 10
    ops.add_calligraphy()
    return bpy.context.object


@pytest.fixture
def keys(rigs, rig):
    return rigs.strokes_of(rig)[0]


def key(obj, path, value):
    """Key it as it is on frame 1, and at the value on frame 9."""
    obj.keyframe_insert(path, frame=1)
    if path.startswith("["):
        obj[path[2:-2]] = value
    else:
        setattr(obj, path, value)
    obj.keyframe_insert(path, frame=9)


def solved(rigs, rig):
    return rigs.rig_strokes(rig, rigs.recipe_of(rig))


def error(played, line):
    """The furthest that either is from the other, over the line's size."""
    return max(KDTree(played).query(line)[0].max(), KDTree(line).query(played)[0].max()) / np.ptp(line, axis=0).max()


def assert_plays(bpy, rigs, rig, within=0.01):
    lines = []
    for frame in FRAMES:
        played = get(shown(bpy, rig, frame), "position")
        lines.append(solved(rigs, rig).positions)
        assert error(played, lines[-1]) < within
    assert error(lines[0], lines[-1]) > 2 * within


def test_a_script_keys_and_saves_and_the_file_plays_without_the_extension(bpy, rigs, rig, keys, tmp_path):
    key(keys[1], "location", (0, 1, 3))
    key(keys[3], "scale", (3, 0.2, 0.2))
    key(keys[3], "rotation_euler", (0, 1, 0))
    path = tmp_path / "rig.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    subprocess.run([sys.executable, "-c", PLAYER, path, json.dumps(FRAMES)], check=True, timeout=100)
    for frame, played in json.loads((tmp_path / "rig.blend.json").read_text()).items():
        bpy.context.scene.frame_set(int(frame))
        assert error(np.array(played), solved(rigs, rig).positions) < 0.002


@pytest.mark.parametrize("closed", [False, True])
def test_the_weights_follow_keys_that_were_never_sampled(bpy, extension, rigs, rig, keys, closed):
    for keypoint in keys:
        keypoint["cs_closed"] = closed
    keys[3].scale = (1, 0.2, 0.2)
    keys[2].keyframe_insert("location", frame=1)
    bpy.context.view_layer.update()
    with sys.modules[f"{extension.__name__}.operators.activity"].writing():  # as if it were not installed
        key(keys[2], "location", keys[2].location + keys[2].location.cross((0, 0.5, 0)))
        assert_plays(bpy, rigs, rig)


@pytest.mark.parametrize("how", ["parent", "bone", "constraint", "driver"])
def test_an_empty_that_something_else_moves_moves_its_line(bpy, rigs, rig, keys, how):
    rig.location, rig.rotation_euler, rig.scale = (1, 2, 3), (0.3, 0.2, 1), (2, 2, 2)
    bpy.ops.object.armature_add()
    mover = bpy.context.object
    key(mover.pose.bones[0] if how == "bone" else mover, "location", (1, 2, 3))
    if how == "constraint":
        keys[4].constraints.new("COPY_LOCATION").target = mover
    elif how == "driver":
        keys[4].driver_add("location", 2).driver.expression = "frame / 4"
    else:
        keys[4].parent = mover
    if how == "bone":
        keys[4].parent_type, keys[4].parent_bone = "BONE", "Bone"
    assert rigs.strokes_of(rig) == [keys] and rigs.rig_of(keys[4]) == rig
    assert_plays(bpy, rigs, rig)


def test_the_shared_direction_and_the_width_can_be_keyed(bpy, rigs, rig, keys):
    rig.curve_stylize.tied = True
    rig.curve_stylize.tied_aspect = 4
    key(rig, '["cs_shared_turn"]', 1.5)
    key(keys[3], '["cs_width"]', 3.0)
    assert_plays(bpy, rigs, rig)
    for frame in (1, 9):
        radius = get(shown(bpy, rig, frame), "radius")
        assert radius.max() == pytest.approx(solved(rigs, rig).radius.max(), rel=0.1)


def test_a_drag_moves_the_line_once(bpy, rigs, rig, keys):
    key(keys[1], "location", (0, 0, 3))
    bpy.context.scene.frame_set(5)
    keys[1].location.x += 1
    keys[1].scale *= 4
    played = rig.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert error(get(first(played), "position"), solved(rigs, rig).positions) < 1e-4


def test_it_plays_after_renaming_copying_deleting_undo_and_appending(bpy, rigs, rig, keys, tmp_path):
    bpy.ops.object.empty_add()
    mover = keys[5].parent = bpy.context.object
    key(mover, "location", (0, 0, 1))
    key(keys[1], "location", (0, 0, 3))
    rig.name, keys[0].name = "Swash", "Zed"
    select(bpy, mover, *keys, rig)
    bpy.context.view_layer.update()
    bpy.ops.object.duplicate()
    copy = bpy.data.objects["Swash.001"]
    bpy.context.view_layer.update()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo_push()
    select(bpy, rigs.strokes_of(copy)[0][3])
    bpy.ops.object.delete("EXEC_DEFAULT", True)
    assert [len(rigs.strokes_of(each)[0]) for each in (rig, copy)] == [7, 6]
    assert_plays(bpy, rigs, copy)
    assert_plays(bpy, rigs, rig)

    bpy.ops.ed.undo()
    assert len(rigs.strokes_of(bpy.data.objects["Swash.001"])[0]) == 7
    assert_plays(bpy, rigs, bpy.data.objects["Swash.001"])

    path = tmp_path / "rig.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    bpy.ops.wm.append(directory=f"{path}/Object/", filename="Swash")
    assert len(rigs.strokes_of(bpy.data.objects["Swash.002"])[0]) == 7
    assert_plays(bpy, rigs, bpy.data.objects["Swash.002"])


def test_a_rig_that_stops_moving_is_plain_again(bpy, rig, keys):
    key(keys[1], "location", (0, 0, 3))
    bpy.context.view_layer.update()
    assert len(rig.modifiers) == 1
    keys[1].animation_data_clear()
    bpy.context.scene.frame_set(2)
    assert not (len(rig.modifiers) or len(bpy.data.node_groups)) and "cs_ride_nodes" not in first(rig).attributes


def test_a_rig_of_many_empties_plays_by_an_inner_group_which_goes_with_it(bpy, ops, rigs):
    bpy.context.scene.frame_end = 10
    for index in range(40):
        bpy.ops.object.empty_add(location=(index / 4, 0, index % 2), radius=0.2)
    bpy.ops.object.select_all(action="SELECT")
    ops.add_calligraphy()
    rig = bpy.data.objects["Empty"].parent
    moved = rigs.strokes_of(rig)[0][5::30]  # one in each block
    for empty, height in zip(moved, (3, -2), strict=True):
        key(empty, "location", (empty.location.x, 0, height))
    bpy.context.view_layer.update()
    assert len(bpy.data.node_groups) == 2
    assert_plays(bpy, rigs, rig)
    moved[1].animation_data_clear()
    moved[0].animation_data_clear()
    bpy.context.scene.frame_set(2)
    assert not len(bpy.data.node_groups)


def test_it_plays_before_a_draw_on_and_a_boil_and_bakes_as_it_plays(bpy, ops, rig, keys):
    select(bpy, rig)
    ops.animate(duration=8)
    ops.boil()
    key(keys[1], "location", (0, 0, 3))
    played = {frame: get(shown(bpy, rig, frame), "position") for frame in (4, 9)}
    assert rig.modifiers[0].name == "Play Rig" and len(played[4]) < len(played[9])
    ops.bake(start=1, end=9)
    for frame, points in played.items():
        np.testing.assert_allclose(get(shown(bpy, bpy.context.object, frame), "position"), points, atol=1e-5)


def test_a_pattern_turns_with_its_line(bpy, ops, rig, keys):
    ops.stylize(preset="zigzag")
    bpy.ops.object.empty_add()
    pivot = bpy.context.object
    for keypoint in keys:
        keypoint.parent = pivot
    key(pivot, "rotation_euler", (0, np.pi / 2, 0))
    before = get(shown(bpy, rig, 1), "position")
    after = get(shown(bpy, rig, 9), "position")
    assert error(after, before @ np.array(pivot.matrix_world.to_3x3()).T) < 0.01


def key_strength(extension, obj):
    compat = module(extension, "compat")
    modifier = obj.modifiers["Style Strength"]
    for frame, value in ((1, 0.0), (9, 1.0)):
        compat.put_input(modifier, "Strength", value)
        obj.keyframe_insert(compat.input_path(modifier, "Strength"), frame=frame)


def test_strength_goes_from_the_line_as_drawn_to_its_look(bpy, ops, extension):
    obj = add_drawing(bpy, [np.linspace([0, 0], [4, 0], 50)])
    with pytest.raises(RuntimeError, match="Stylize it first"):
        ops.key_strength()
    ops.stylize(preset="zigzag")
    ops.key_strength()
    key_strength(extension, obj)
    ops.stylize(preset="waves")
    full = np.abs(get(first(obj), "position")[:, 2]).max()
    heights = [np.abs(strokes(shown(bpy, obj, frame))[0][:, 2]).max() for frame in (1, 5, 9)]
    assert full > 0.01 and heights == pytest.approx([0, full / 2, full], abs=1e-5)
    np.testing.assert_allclose(get(shown(bpy, obj, 1), "radius"), 0.01, rtol=1e-3)
    ops.remove_strength()
    assert not len(obj.modifiers) and np.abs(strokes(shown(bpy, obj, 1))[0][:, 2]).max() == pytest.approx(full)


def test_strength_takes_the_pattern_off_a_rig_that_moves(bpy, ops, extension, rigs, rig, keys):
    ops.stylize(preset="zigzag")
    key(keys[1], "location", (0, 0, 3))
    bpy.context.scene.frame_set(9)
    ops.key_strength()
    key_strength(extension, rig)
    played = get(shown(bpy, rig, 1), "position")
    plain = rigs.rig_strokes(rig, rigs.recipe_of(rig).changed(style=None)).positions
    assert KDTree(plain).query(played)[0].max() < 0.03 < KDTree(plain).query(get(first(rig), "position"))[0].max()


def test_hatching_stays_inside_a_shape_that_moves(bpy, ops, rigs, rig, keys):
    for index, keypoint in enumerate(keys):
        keypoint["cs_closed"] = True
        keypoint.location = np.cos(0.9 * index), 0, np.sin(0.9 * index)
    ops.stylize(preset="fill-hatch")
    for keypoint in keys:
        key(keypoint, "location", (keypoint.location.x / 2 + 3, 0, keypoint.location.z * 2))
    bpy.context.scene.frame_set(1)
    *marks, outline = (line[:, ::2] for line in strokes(shown(bpy, rig, 9)))
    shape = shapely.Polygon(outline)
    points = shapely.MultiPoint(np.concatenate(marks))
    assert shape.centroid.x == pytest.approx(3, abs=0.1)
    assert shape.buffer(0.1).contains(points) and points.convex_hull.area > 0.9 * shape.area


def test_the_svg_and_the_pen_go_with_the_line_that_plays(bpy, ops, extension, rig, keys):
    select(bpy, rig)
    ops.animate(duration=8, use_pen=True)
    key(keys[6], "location", (2, 0, 5))
    (pen,) = (obj for obj in bpy.data.objects if obj.constraints)
    for frame in (6, 8):
        tip = get(shown(bpy, rig, frame), "position")[-1]
        np.testing.assert_allclose(pen.matrix_world.translation, tip, atol=0.02)
    export = module(extension, "tools.svg_export")
    keys[6].location.z = 9
    keys[6].keyframe_insert("location", frame=10)  # and nothing reports this before the export
    for frame in (9, 10):
        page = export.export_page(False, None, {}, export.Scope(frame=frame))
        width, height, _ = np.ptp(page.document.strokes.positions, axis=0)
        across, _, up = np.ptp(get(shown(bpy, rig, frame), "position"), axis=0)
        assert up > 5 and height / width == pytest.approx(up / across, rel=1e-3)


def test_dots_short_rings_passes_and_hidden_empties_play(bpy, rigs, rig, keys):
    rig.curve_stylize.passes = 2
    for keypoint, stroke in zip(keys, (0, 1, 1, 2, 2, 2, 2), strict=True):
        keypoint["cs_stroke"], keypoint["cs_closed"] = stroke, stroke == 1
    key(keys[0], "location", (-2, 0, 2))
    key(keys[2], "location", (0, 0, 2))
    key(keys[4], "scale", (0, 0, 0))
    keys[4].hide_viewport = True
    assert_plays(bpy, rigs, rig)


def test_strength_takes_a_stylized_curve_back_to_its_spline(bpy, ops, extension):
    bpy.ops.curve.primitive_bezier_circle_add(location=(1, 2, 3), rotation=(1, 0, 0.5))
    bpy.context.object.scale = (2, 2, 2)
    ops.stylize(preset="zigzag")
    ops.key_strength()
    obj = bpy.context.object
    key_strength(extension, obj)
    ops.stylize(preset="waves")
    spreads = [np.ptp(np.linalg.norm(get(shown(bpy, obj, frame), "position"), axis=1)) for frame in (1, 5, 9)]
    assert spreads[2] > 0.03 and spreads == pytest.approx([0, spreads[2] / 2, spreads[2]], abs=0.005)


@pytest.mark.parametrize("is_keyed", [False, True])
def test_a_copy_of_the_line_alone_gets_its_own_key_points(bpy, rigs, rig, keys, is_keyed):
    if is_keyed:
        key(keys[1], "location", (0, 0, 3))
        keys[4].constraints.new("COPY_SCALE").target = keys[2]
    select(bpy, rig)
    bpy.context.view_layer.update()
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo_push()
    bpy.ops.object.duplicate("EXEC_DEFAULT", True)
    copy = bpy.context.object
    copy.location.x += 5
    (copies,) = rigs.strokes_of(copy)
    assert len(copies) == len(keys) and rigs.strokes_of(rig) == [keys] and bpy.context.selected_objects == [copy]
    for frame in FRAMES:
        assert error(*(get(shown(bpy, each, frame), "position") for each in (copy, rig))) < 1e-3
    before = get(shown(bpy, rig, 9), "position")
    key(copies[1], "location", (0, 0, -3))
    assert_plays(bpy, rigs, copy)
    np.testing.assert_allclose(get(shown(bpy, rig, 9), "position"), before, atol=1e-5)
    assert not is_keyed or copies[4].constraints[0].target == copies[2]

    bpy.ops.ed.undo()
    assert len(bpy.context.scene.objects) == 8
    bpy.ops.ed.redo()
    bpy.context.view_layer.update()
    assert len(bpy.context.scene.objects) == 16 and len(rigs.strokes_of(bpy.data.objects["Calligraphy.001"])[0]) == 7


def test_an_edit_redoes_only_its_part_and_gives_what_starting_afresh_does(
    bpy, ops, extension, rigs, rig, keys, monkeypatch
):
    poses, solving = module(extension, "targets.rig_poses"), module(extension, "targets.rig_solving")
    modifier = module(extension, "effects.rig_modifier")
    ops.stylize(preset="brush")
    rig.curve_stylize.passes = 2
    for index, keypoint in enumerate(keys):
        keypoint["cs_stroke"] = index // 4
        key(keypoint, "location", keypoint.location * 1.5)
    bpy.context.scene.frame_set(1)
    sampled = []
    evaluate = poses._evaluate
    monkeypatch.setattr(poses, "_evaluate", lambda *given: sampled.append(given[1]) or evaluate(*given))

    def read_table():
        import_module(f"{extension.__name__}.operators.pending").finish_pending()
        mesh = modifier.read_input(rig, "Table").data
        radii = mesh.attributes[module(extension, "schema").GUIDE_RADIUS].data
        return np.array([(*vertex.co, radius.value) for vertex, radius in zip(mesh.vertices, radii, strict=True)])

    table = read_table()
    assert not sampled
    curves = module(extension, "data.keyframes").fcurves(keys[5])
    for edit in (
        lambda: setattr(curves[0].keyframe_points[0], "interpolation", "CONSTANT"),
        lambda: setattr(curves[2].modifiers.new("NOISE"), "strength", 2),
        lambda: setattr(curves[2].modifiers[0], "phase", 5),
        lambda: setattr(keys[5], "scale", (1, 0.1, 0.1)),
        lambda: setattr(curves[1].keyframe_points[1], "co", (9, 2)),  # which tilts the rig's plane
    ):
        sampled.clear()
        edit()
        before, table = table, read_table()
        assert sampled == [[keys[5]]] and not np.array_equal(before, table)
        poses._tracks.clear()
        solving._solutions.clear()
        modifier.pause(rig)
        np.testing.assert_allclose(table, read_table(), atol=1e-4)


def test_a_self_drawing_svg_says_that_it_does_not_show_a_rig_moving(bpy, ops, extension, rig, keys):
    ops.animate(duration=8)
    export = module(extension, "tools.svg_export")

    def is_named(scope):
        return (
            "The SVG doesn't show a rig's changes of shape: Calligraphy"
            in export.export_page(False, None, {}, scope).notes
        )

    key(keys[1], "location", (0, 0, 3))
    assert is_named(export.Scope(played=range(7, 10))) and not is_named(export.Scope(frame=9))


def test_updates_are_read_before_a_rig_removes_what_they_name(bpy, extension, rig, keys, monkeypatch):
    key(keys[1], "location", (0, 0, 3))
    bpy.context.view_layer.update()
    keeping_up = import_module(f"{extension.__name__}.operators.keeping_up").keeping_up
    groups_when_read = []
    monkeypatch.setattr(keeping_up, "notice_frame", lambda _: groups_when_read.append(len(bpy.data.node_groups)))
    keys[1].animation_data_clear()
    bpy.context.scene.frame_set(2)
    assert groups_when_read[0] == 1 and not len(bpy.data.node_groups)


def test_a_flat_nib_grows_no_knobs_where_its_line_barely_moves(bpy, ops, rigs):
    bpy.context.scene.frame_end = 9
    ops.write_text(text="uwuy", preset="broad-nib")
    ops.fit_gaussians()
    rig = bpy.context.object
    tail = rigs.strokes_of(rig)[0][-2]
    key(tail, "location", np.add(tail.location, (-2, 0, -0.7)))
    bpy.context.scene.frame_set(1)
    select(bpy, rig)
    ops.update()

    def read_radii(frame):
        bpy.context.scene.frame_set(frame)
        radii = get(first(rig.evaluated_get(bpy.context.evaluated_depsgraph_get())), "radius")
        return radii[: len(radii) // 2]

    at_rest, moved = read_radii(1), read_radii(9)
    assert 0 < (moved - at_rest).max() < 0.4 * at_rest.max()
