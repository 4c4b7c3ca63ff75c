"""What we show in an object's place looks like it, goes where it goes, and gives way to it again."""

from importlib import import_module

import numpy as np
import pytest
from scenes import LINES, add_drawing, draw, first, get, reopen, select

RED, BLUE = (0.9, 0.1, 0.1), (0.1, 0.1, 0.9)


@pytest.fixture
def restore_abandoned(extension):
    return import_module(f"{extension.__name__}.curve_stylize.scene.data.stand_ins").restore_abandoned


def add_curve(bpy, **placement):
    bpy.ops.curve.primitive_bezier_circle_add(**placement)
    return bpy.context.object


def add_bevelled(bpy):
    source = add_curve(bpy)
    source.data.bevel_depth = 0.05
    return source


def add_text(bpy):
    bpy.ops.object.text_add()
    return bpy.context.object


KINDS = {
    "result": (add_curve, "stylize", {}),
    "curve result": (add_curve, "stylize", {"output": "CURVE"}),
    "tube": (add_bevelled, "animate", {}),
    "text": (add_text, "write_text", {}),
    "rig": (add_curve, "fit_gaussians", {}),
    "bake": (add_drawing, "bake", {"start": 1, "end": 2}),
}


def stand_in(bpy, kind):
    _, operator, settings = KINDS[kind]
    assert getattr(bpy.ops.curve_stylize, operator)(**settings) == {"FINISHED"}
    return bpy.context.object


def in_world(bpy, obj):
    bpy.context.view_layer.update()
    matrix = np.array(obj.matrix_world)
    return get(first(obj), "position") @ matrix[:3, :3].T + matrix[:3, 3]


def rendered(bpy, obj):
    frames = []
    for frame in (1, 5, 9):
        bpy.context.scene.frame_set(frame)
        frames.append(not obj.hide_render)
    bpy.context.scene.frame_set(1)
    return frames


def key_visibility(bpy, obj):
    for frame in (5, 9, 1):
        obj.hide_render = frame == 5
        obj.keyframe_insert("hide_render", frame=frame)


def drive_visibility(bpy, obj):
    switch = bpy.data.objects.new("Switch", None)
    bpy.context.scene.collection.objects.link(switch)
    for frame in (5, 9, 1):
        switch.location.x = float(frame == 5)
        switch.keyframe_insert("location", frame=frame)
    driver = obj.driver_add("hide_render").driver
    driver.type = "AVERAGE"
    target = driver.variables.new().targets[0]
    target.id = switch
    target.data_path = "location[0]"


def paint(bpy, obj, colour, alpha=1.0):
    if not obj.data.materials:
        obj.data.materials.append(bpy.data.materials.new("Paint"))
    material = obj.data.materials[0]
    if material.node_tree is None:
        material.use_nodes = True
    shader = material.node_tree.nodes["Principled BSDF"]
    shader.inputs["Base Color"].default_value = (*colour, 0)
    shader.inputs["Alpha"].default_value = alpha


def line_colour(obj):
    index = first(obj).strokes[0].material_index
    return tuple(obj.material_slots[index].material.grease_pencil.color)


@pytest.mark.parametrize("animate", [key_visibility, drive_visibility])
@pytest.mark.parametrize("kind", KINDS)
def test_it_shows_when_its_source_would_until_it_is_deleted(bpy, restore_abandoned, tmp_path, kind, animate):
    source = KINDS[kind][0](bpy)
    name = source.name
    animate(bpy, source)
    second, third = (bpy.context.scene.view_layers.new(name) for name in ("Second", "Third"))
    source.hide_set(True, view_layer=third)
    shown = stand_in(bpy, kind)
    assert rendered(bpy, shown) == [True, False, True] and not any(rendered(bpy, source))
    assert shown.visible_get(view_layer=second) and not source.visible_get(view_layer=second)
    assert not shown.visible_get(view_layer=third)
    assert restore_abandoned() == 0
    reopen(bpy, tmp_path / "a.blend")
    bpy.ops.object.delete()
    restore_abandoned()
    source = bpy.data.objects[name]
    assert rendered(bpy, source) == [True, False, True]
    assert [source.visible_get(view_layer=layer) for layer in bpy.context.scene.view_layers] == [True, True, False]


def test_a_curve_renders_again_though_nothing_saw_its_result_go(bpy, ops):
    source = add_curve(bpy)
    ops.stylize()
    bpy.data.objects.remove(bpy.context.object)
    source.hide_set(False)
    select(bpy, source)
    ops.stylize()
    assert not bpy.context.object.hide_render
    ops.revert()
    assert not source.hide_render and not source.keys()


def test_revert_leaves_keyed_visibility_as_it_was(bpy, ops):
    source = add_curve(bpy)
    key_visibility(bpy, source)
    ops.stylize()
    ops.revert()
    assert rendered(bpy, source) == [True, False, True]
    assert len(bpy.data.actions) == 1 and not source.animation_data.drivers


@pytest.mark.parametrize("kind", ["result", "text", "rig"])
def test_its_colour_follows_the_source_until_it_is_recoloured(bpy, ops, kind):
    source = KINDS[kind][0](bpy)
    paint(bpy, source, RED, alpha=0.5)
    shown = stand_in(bpy, kind)
    assert line_colour(shown) == pytest.approx((*RED, 0.5))
    paint(bpy, source, BLUE)
    ops.update(bristles=True)
    assert line_colour(shown) == pytest.approx((*BLUE, 1))
    ops.update(bristles=False)
    shown.data.materials[0].grease_pencil.color = 0, 1, 0, 1
    paint(bpy, source, RED)
    ops.update()
    assert line_colour(shown) == (0, 1, 0, 1)


def test_a_tube_follows_its_curve_on_update(bpy, ops):
    source = add_bevelled(bpy)
    ops.animate(duration=5)
    tube = bpy.context.object
    paint(bpy, source, RED)
    source.data.bevel_depth = 0.2
    ops.update()
    bpy.context.scene.frame_set(9)
    geometry = tube.evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
    assert np.abs(get(geometry.mesh, "position")).max() == pytest.approx(1.2, abs=0.01)
    assert geometry.mesh.materials[geometry.mesh.polygons[0].material_index].name == "Paint"


def test_its_width_is_that_which_the_curve_shows(bpy, ops):
    def radius(source):
        select(bpy, source)
        ops.stylize(ink=False)
        return np.median(get(first(bpy.context.object), "radius"))

    scaled = add_curve(bpy)
    for point in scaled.data.splines[0].bezier_points:
        point.radius = 50
    assert radius(scaled) == pytest.approx(radius(add_curve(bpy)))
    profile, swept = add_curve(bpy, radius=0.03), add_curve(bpy)
    swept.data.bevel_mode = "OBJECT"
    swept.data.bevel_object = profile
    assert radius(swept) == pytest.approx(0.03, rel=0.02)


@pytest.mark.parametrize("kind", ["result", "text", "rig"])
def test_it_goes_with_its_source_and_stays_put_without_it(bpy, kind):
    source = KINDS[kind][0](bpy)
    source.location, source.rotation_euler, source.scale = (1, 2, 3), (0.4, 0, 1), (2, 2, 2)
    shown = stand_in(bpy, kind)
    before = in_world(bpy, shown)
    source.location.x += 1
    assert np.allclose(in_world(bpy, shown), before + np.array([1, 0, 0]), atol=1e-4)
    source.location.x -= 1
    bpy.ops.object.parent_clear(type="CLEAR")
    assert np.allclose(in_world(bpy, shown), before, atol=1e-4)


@pytest.mark.parametrize("carries", ["nothing", "a child", "a follower later"])
@pytest.mark.parametrize("kind", ["result", "tube", "rig"])
def test_it_lies_on_a_curve_that_is_a_path(bpy, ops, restore_abandoned, kind, carries):
    """Curves from the Add menu have Path Animation on, which puts a child at the start of the path."""
    from mathutils import Vector

    bpy.ops.object.empty_add()
    passenger = bpy.context.object
    source = KINDS[kind][0](bpy)
    source.location = 1, 2, 3
    if carries == "a child":
        passenger.parent = source
    bpy.context.view_layer.update()
    seat = passenger.matrix_world.copy()
    shown = stand_in(bpy, kind)
    if carries == "a follower later" and kind != "rig":
        passenger.constraints.new("FOLLOW_PATH").target = source
        source.data.use_path = True
        ops.update()
    bpy.context.view_layer.update()
    assert carries != "a child" or passenger.matrix_world == seat
    source.location.x += 1
    bpy.context.scene.frame_set(250)
    corners = np.array([shown.matrix_world @ Vector(corner) for corner in shown.bound_box])
    assert np.allclose(corners.mean(axis=0), (2, 2, 3), atol=0.1)
    bpy.ops.object.delete()
    restore_abandoned()
    assert source.data.use_path and not source.data.keys()


@pytest.mark.parametrize("reparented", [False, True])
def test_a_moved_result_updates_and_reverts_where_it_is(bpy, ops, reparented):
    holder = add_curve(bpy, radius=5, location=(0, 0, 1))
    source = add_curve(bpy, location=(1, 0, 0))
    ops.stylize()
    result = bpy.context.object
    result.location.y += 3
    if reparented:
        select(bpy, result, holder)
        bpy.ops.object.parent_set()
        select(bpy, result)
    before = in_world(bpy, result)
    ops.update()
    assert np.allclose(in_world(bpy, result), before, atol=1e-4)
    ops.revert()
    bpy.context.view_layer.update()
    assert np.allclose(source.matrix_world.translation, (1, 3, 0), atol=1e-5)
    assert source.parent == (holder if reparented else None) and source.visible_get()


def test_applying_the_curves_transform_moves_nothing(bpy, ops):
    source = add_curve(bpy, location=(4, 0, 0))
    source.scale = 2, 2, 2
    ops.stylize()
    result = bpy.context.object
    before = in_world(bpy, result)
    source.hide_set(False)
    select(bpy, source)
    bpy.ops.object.transform_apply()
    ops.update()
    assert np.allclose(in_world(bpy, result), before, atol=1e-3)
    ops.revert()
    assert not any(source.location)


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize(("kind", "undo"), [("result", "revert"), ("tube", "remove_animation")])
@pytest.mark.parametrize("together", [False, True])
def test_a_duplicate_gives_way_to_a_copy_of_the_curve(bpy, ops, linked, kind, undo, together):
    source = KINDS[kind][0](bpy)
    original = stand_in(bpy, kind)
    bpy.ops.object.duplicate(linked=linked)
    duplicate = bpy.context.object
    duplicate.location.x += 5
    assert ops.update() == {"FINISHED"}
    if together:
        select(bpy, original, duplicate)
    getattr(ops, undo)()
    copy = bpy.context.object
    assert copy.type == "CURVE" and copy != source and copy.location.x == pytest.approx(5)
    assert copy.visible_get() and not copy.hide_render
    if not together:
        assert source.hide_render and original.visible_get()
        select(bpy, original)
        getattr(ops, undo)()
    assert set(bpy.data.objects) == {source, copy} and not source.hide_render and not any(source.location)
    assert not bpy.data.node_groups


def test_a_result_outlives_its_deleted_curve(bpy, ops):
    source = add_curve(bpy, location=(2, 0, 0))
    ops.stylize()
    result = bpy.context.object
    source.hide_set(False)
    select(bpy, source)
    bpy.ops.object.delete()
    select(bpy, result)
    assert ops.update(seed=1) == {"FINISHED"}
    assert in_world(bpy, result)[:, 0].mean() == pytest.approx(2, abs=0.1)
    assert ops.revert() == {"FINISHED"}
    assert [obj.type for obj in bpy.context.scene.objects] == ["CURVE"]


def test_layers_that_the_artist_added_stay_in_place_after_revert(bpy, ops):
    source = add_curve(bpy, location=(2, 0, 0))
    ops.stylize()
    result = bpy.context.object
    draw(result.data.layers.new("Notes").frames.new(1).drawing, LINES)
    ops.revert()
    bpy.context.view_layer.update()
    assert result.data.layers.keys() == ["Notes"] and np.allclose(result.matrix_world, source.matrix_world)


def test_a_bake_of_a_result_stands_in_for_the_curve(bpy, ops, restore_abandoned):
    source = add_curve(bpy)
    ops.animate(duration=2)
    result = bpy.context.object
    ops.bake()
    baked = bpy.context.object
    result.hide_set(False)
    for deleted in (result, baked):
        assert source.hide_render
        select(bpy, deleted)
        bpy.ops.object.delete()
        restore_abandoned()
    assert not source.hide_render


def test_another_kind_of_stand_in_takes_over_the_place_and_the_timing(bpy, ops, extension):
    frame_range = import_module(f"{extension.__name__}.curve_stylize.scene.effects.draw_on").frame_range
    source = add_bevelled(bpy)
    ops.animate(start_frame=20, duration=10, use_pen=True)
    bpy.context.object.location.x += 3
    for output in ("GREASE_PENCIL", "CURVE", "GREASE_PENCIL"):
        ops.stylize(output=output)
        bpy.context.view_layer.update()
        shown = bpy.context.object
        assert [obj.name[:3] for obj in bpy.context.scene.objects if not obj.hide_render and obj != shown] == ["Pen"]
        assert frame_range(shown) == (20, 30) and shown.matrix_world.translation.x == pytest.approx(3)
    ops.revert()
    assert list(bpy.data.objects) == [source] and not source.hide_render


def test_a_result_from_format_1_knows_its_curve_by_its_parent(bpy, ops, restore_abandoned):
    source = add_curve(bpy)
    ops.stylize()
    result = bpy.context.object
    stored = result["curve_stylize_record"]
    kept = {name: stored[name] for name in ("kind", "recipe", "digest")}
    del source["curve_stylize_record"], result["curve_stylize_record"]
    result["curve_stylize_record"] = {**kept, "version": 1, "was_rendered": True}
    restore_abandoned()
    bpy.ops.object.delete()
    restore_abandoned()
    assert source.visible_get() and not source.hide_render


def test_an_override_is_refused_by_name_but_can_be_baked(bpy, ops, tmp_path, capfd):
    ops.write_text(text="Title")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.wm.link(directory=str(tmp_path / "library.blend" / "Object"), filename="Title")
    obj = bpy.data.objects["Title"].override_create(remap_local_usages=True)
    obj.data.override_create(remap_local_usages=True)
    select(bpy, obj)
    before = get(first(obj), "position")
    for operator in (ops.stylize, ops.animate, ops.boil):
        assert operator() == {"CANCELLED"}
        assert "Title is a library override" in capfd.readouterr().out
    with pytest.raises(RuntimeError, match="Title is a library override"):
        ops.fit_gaussians()
    obj.curve_stylize.text = "Other"
    assert np.array_equal(get(first(obj), "position"), before)
    ops.bake(start=1, end=1)
    reopen(bpy, tmp_path / "shot.blend")
    baked = bpy.data.objects["Title Baked"]
    assert not (baked.override_library or baked.data.override_library)
    assert np.array_equal(get(first(baked), "position"), before)


def test_undoing_the_deletion_of_a_result_hides_its_curve_again(bpy, ops):
    bpy.ops.curve.primitive_bezier_circle_add()
    name = bpy.context.object.name
    ops.stylize(preset="curls")
    bpy.ops.ed.undo_push()
    bpy.ops.object.delete("EXEC_DEFAULT", True)
    bpy.context.view_layer.update()
    assert not bpy.data.objects[name].hide_render
    bpy.ops.ed.undo()
    assert bpy.data.objects[name].hide_render and not bpy.data.objects[name].visible_get()
    ops.revert()
    assert not bpy.data.objects[name].hide_render and bpy.data.objects[name].visible_get()


def test_a_curve_that_was_kept_out_of_renders_stays_out_after_revert(bpy, ops):
    source = add_curve(bpy)
    source.hide_render = True
    ops.stylize()
    ops.revert()
    assert list(bpy.data.objects) == [source] and source.hide_render


def test_keys_that_run_on_past_their_end_do_so_on_the_result(bpy, ops):
    source = add_curve(bpy)
    for frame, red in ((1, 0.1), (2, 0.2)):
        source.color[0] = red
        source.keyframe_insert("color", index=0, frame=frame)
    curve = source.animation_data.action.layers[0].strips[0].channelbags[0].fcurves[0]
    curve.extrapolation = "LINEAR"
    for key in curve.keyframe_points:
        key.interpolation = "LINEAR"
    ops.stylize()
    bpy.context.scene.frame_set(6)
    assert bpy.context.object != source and bpy.context.object.color[0] == pytest.approx(0.6)


def test_written_text_stands_where_its_text_object_did(bpy, ops):
    source = add_text(bpy)
    source.location, source.rotation_euler = (3, -2, 1), (0.4, 0, 1)
    bpy.context.view_layer.update()
    ops.write_text()
    bpy.context.view_layer.update()
    assert bpy.context.object != source and np.allclose(bpy.context.object.matrix_world, source.matrix_world, atol=1e-5)


def test_a_curve_that_was_kept_out_of_renders_stays_out_when_its_result_is_deleted(bpy, ops, restore_abandoned):
    source = add_curve(bpy)
    source.hide_render = True
    ops.stylize()
    bpy.data.objects.remove(bpy.context.object)
    restore_abandoned()
    assert source.visible_get() and source.hide_render


def test_a_moved_text_object_is_written_along_its_path(bpy, ops):
    bpy.ops.curve.primitive_bezier_circle_add(radius=5)
    path = bpy.context.object
    add_text(bpy).location = (20, 0, 0)
    ops.write_text(path=path.name)
    bpy.context.view_layer.update()
    written = bpy.context.object
    points = get(first(written), "position") + written.matrix_world.translation
    assert np.allclose(np.linalg.norm(points, axis=1), 5, atol=1.5)
