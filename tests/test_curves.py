from importlib import import_module

import numpy as np
import pytest
from scenes import first, get, length, put, sculpt, select, strokes, weights


def add_hair(bpy):
    bpy.ops.curve.primitive_bezier_circle_add()
    bpy.ops.object.convert(target="CURVES")


@pytest.mark.parametrize(
    "add",
    [
        lambda bpy: bpy.ops.curve.primitive_bezier_circle_add(),
        lambda bpy: bpy.ops.curve.primitive_nurbs_circle_add(),
        add_hair,
    ],
    ids=["bezier", "nurbs", "hair"],
)
def test_a_curve_is_hidden_behind_its_result_until_reverted(bpy, ops, add):
    add(bpy)
    source = bpy.context.object
    ops.stylize(preset="zigzag", size=0.2)
    result = bpy.context.object
    radius = np.linalg.norm(strokes(first(result))[0], axis=1)
    assert result.parent == source and source.hide_get() and source.hide_render and get(first(result), "cyclic")[0]
    assert np.ptp(radius) == pytest.approx(0.12, abs=0.035)
    ops.update(size=0.4)
    assert np.ptp(np.linalg.norm(strokes(first(result))[0], axis=1)) > 0.2
    ops.revert()
    assert list(bpy.data.objects) == [source] and not (source.hide_get() or source.hide_render)


def test_a_curve_result_has_radii_and_follows_its_source(bpy, ops):
    bpy.ops.curve.primitive_bezier_curve_add()
    source = bpy.context.object
    source.data.bevel_depth = 0.02
    ops.stylize(preset="ink", output="CURVE")
    source.data.splines[0].bezier_points[1].co.x = 4
    ops.update()
    points = bpy.context.object.data.splines[0].points
    assert points[-1].co.x == pytest.approx(4) and np.ptp([point.radius for point in points]) > 0.3


@pytest.mark.parametrize("name", ["curls", "stitches"])
def test_a_sculpted_result_keeps_its_shape_until_edits_are_overwritten(bpy, ops, name):
    bpy.ops.curve.primitive_bezier_circle_add()
    source = bpy.context.object
    ops.stylize(preset=name, size=0.15)
    result = bpy.context.object
    sculpt(first(result), lambda points: points + np.outer(points[:, 0].clip(0) ** 2, [1, 0, 0]))
    for step in (lambda: ops.stylize(preset="zigzag", size=0.15), ops.revert):
        assert step() == {"FINISHED"}
        assert get(first(result), "position")[:, 0].max() == pytest.approx(2, abs=0.1)
    assert length(strokes(first(result))) < 8.5 and not source.visible_get()
    ops.revert(force=True)
    assert list(bpy.data.objects) == [source] and source.visible_get()


def test_revert_keeps_the_weights_of_a_result(bpy, ops):
    bpy.ops.curve.primitive_bezier_circle_add()
    ops.stylize(preset="curls")
    result = bpy.context.object
    result.vertex_groups.new(name="Arm")
    first(result).vertex_group_assign("Arm", list(range(len(get(first(result), "radius")))), 0.5)
    ops.update(seed=1)
    ops.revert()
    assert np.allclose(np.linalg.norm(get(first(result), "position"), axis=1), 1, atol=0.01)
    assert np.allclose(weights(bpy, result, "Arm"), 0.5, atol=1e-5)


def test_the_holes_in_letters_stay_open(bpy, ops, extension, tmp_path):
    from PIL import Image

    bpy.ops.object.text_add()
    bpy.context.object.data.body = "O"
    ops.stylize(preset="rough-ink")
    files = import_module(f"{extension.__name__}.curve_stylize.scene.tools.blend_files")
    files.frame_drawing(64)
    import_module(f"{files.__package__}.rendering").render(tmp_path / "o.png")
    row = np.array(Image.open(tmp_path / "o.png").convert("L"))[32]
    assert row[len(row) // 2] > 200 and (row < 80).sum() >= 8


def test_batch_leaves_profiles_alone(bpy, ops):
    bpy.ops.curve.primitive_bezier_circle_add(radius=0.1)
    profile = bpy.context.object
    bpy.ops.curve.primitive_bezier_curve_add()
    bpy.context.object.data.bevel_mode, bpy.context.object.data.bevel_object = "OBJECT", profile
    ops.batch(preset="curls")
    assert not profile.children and len(bpy.data.objects) == 3


def test_a_vehicle_is_driven_and_reverses(bpy, ops):
    from scenes import add_drawing
    from shapes import T, through

    path = add_drawing(bpy, [np.column_stack([through([(0, 0), (10, 0)]), 0 * T])])
    put(first(path), "rotation", "FLOAT", "POINT", np.pi * (T > 0.5))
    ops.stylize(preset="vehicle", size=1.0)
    bpy.ops.object.empty_add()
    car = bpy.context.object
    select(bpy, car, path)
    ops.drive(start=1, end=100)
    for frame, place, nose in ((1, 0, 1), (100, 10, -1)):
        bpy.context.scene.frame_set(frame)
        assert car.location.x == pytest.approx(place, abs=0.01) and car.matrix_world[0][1] == pytest.approx(
            nose, abs=0.01
        )
