"""Meshes between frames, where motion blur and other programs look at them."""

import numpy as np
import pytest
from scenes import add_drawing, first, get, put, select
from shapes import circle
from test_3d import CORNER, add_thick, area, body_of, load


def mesh_at(bpy, obj, time):
    bpy.context.scene.frame_set(int(time), subframe=time % 1)
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def scales_at(bpy, time):
    bpy.context.scene.frame_set(int(time), subframe=time % 1)
    return [obj.matrix_world.to_scale().x for obj in bpy.context.scene.objects]


def test_a_moving_rig_keeps_its_vertices_and_bakes_to_shape_keys(bpy, ops):
    bpy.context.scene.frame_end = 4
    ops.write_text(text="e", preset="brush")
    ops.fit_gaussians()
    rig = bpy.context.object
    keypoint = [obj for obj in bpy.data.objects if obj.type == "EMPTY"][2]
    keypoint.keyframe_insert("location", frame=1)
    keypoint.location.y += 0.4
    keypoint.keyframe_insert("location", frame=4)
    select(bpy, rig)
    ops.make_3d()
    assert len({get(mesh_at(bpy, body_of(rig), time), ".corner_vert").tobytes() for time in (1, 2, 2.75, 4)}) == 1
    assert "velocity" not in mesh_at(bpy, body_of(rig), 2).attributes
    ops.bake_mesh()
    assert len(bpy.context.object.data.shape_keys.key_blocks) == 4


def test_a_filled_drawing_that_a_lattice_bends_bakes_to_shape_keys(bpy, ops):
    bpy.context.scene.frame_end = 3
    bpy.ops.object.add(type="LATTICE", radius=2)
    lattice = bpy.context.object
    for frame in (1, 3):
        lattice.data.points[0].keyframe_insert("co_deform", frame=frame)
        lattice.data.points[0].co_deform.x += 3
    drawing = add_drawing(bpy, [circle(1)[::10]])
    if bpy.app.version < (5, 1):
        drawing.data.materials[0].grease_pencil.show_fill = True
    else:
        put(first(drawing), "fill_id", "INT", "CURVE", [1])
    drawing.modifiers.new("Lattice", "GREASE_PENCIL_LATTICE").object = lattice
    ops.make_3d(shape="RIBBON")
    expected = [area(bpy, frame) for frame in (1, 3)]
    ops.bake_mesh()
    assert len(bpy.context.object.data.shape_keys.key_blocks) == 3 and len(drawing.modifiers) == 1
    assert [area(bpy, frame) for frame in (1, 3)] == pytest.approx(expected, rel=0.02)


def test_a_draw_on_neither_streaks_nor_grows_from_the_origin(bpy, ops, tmp_path):
    bpy.context.scene.frame_end = 5
    drawing = add_thick(bpy, [CORNER])
    ops.make_3d()
    ops.animate(duration=4)
    assert not get(mesh_at(bpy, body_of(drawing), 3), "velocity").any()
    assert len(mesh_at(bpy, body_of(drawing), 3.001).loops) != len(mesh_at(bpy, body_of(drawing), 3).loops)
    ops.export_mesh(filepath=str(tmp_path / "on.usdc"))
    ops.bake_mesh()
    for is_imported in (False, True):
        if is_imported:
            load(bpy, tmp_path / "on.usdc")
        assert scales_at(bpy, 2.6) == scales_at(bpy, 3) == scales_at(bpy, 3.4) != scales_at(bpy, 4)
        assert np.isin(scales_at(bpy, 3.5), (0, 1)).all()


def test_usd_has_the_opacity_and_no_world_and_its_size_is_reported(bpy, ops, tmp_path, capfd):
    bpy.context.scene.world = bpy.data.worlds.new("World")
    add_drawing(bpy).data.materials[0].grease_pencil.color = (1, 0, 0, 0.5)
    path = tmp_path / "pale.usda"
    ops.export_mesh(filepath=str(path), end=1)
    assert "inputs:opacity = 0.5" in path.read_text() and "DomeLight" not in path.read_text()
    assert list(tmp_path.iterdir()) == [path]
    assert f"Wrote {path.stat().st_size / 1000:.0f} kB to pale.usda" in capfd.readouterr().out
