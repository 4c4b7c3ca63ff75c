"""Drawings as tubes and ribbons, and as meshes in glTF, Alembic and USD files."""

import numpy as np
import pytest
from scenes import add_drawing, first, get, put, select
from shapes import circle

RED = (1.0, 0.0, 0.0, 1.0)
RADIUS = 0.1
CORNER = np.array([[0.0, 0], [2, 0], [2, 0], [0.2, 0.6]])


def body_of(drawing):
    return next(child for child in drawing.children if child.name.endswith("3D"))


def evaluate(bpy, obj, frame=1):
    bpy.context.scene.frame_set(frame)
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def triangles(bpy, frame):
    """Return (n, 3, 3), in the world, for all meshes that render."""
    found = [np.zeros((0, 3, 3))]
    bpy.context.scene.frame_set(frame)
    for obj in bpy.context.evaluated_depsgraph_get().objects:
        if obj.type == "MESH" and not obj.hide_render and len(obj.data.polygons):
            corners = np.zeros(3 * len(obj.data.loop_triangles), np.int32)
            obj.data.loop_triangles.foreach_get("vertices", corners)
            matrix = np.array(obj.matrix_world)
            found.append((get(obj.data, "position") @ matrix[:3, :3].T + matrix[:3, 3])[corners.reshape(-1, 3)])
    return np.concatenate(found)


def area(bpy, frame=1):
    a, b, c = triangles(bpy, frame).transpose(1, 0, 2)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def add_thick(bpy, lines):
    drawing = add_drawing(bpy, lines)
    put(first(drawing), "radius", "FLOAT", "POINT", np.full(sum(map(len, lines)), RADIUS))
    return drawing


def test_it_is_as_wide_as_the_ink_round_corners_ends_and_dots(bpy, ops):
    import shapely

    drawing = add_thick(bpy, [CORNER, np.array([[1.0, 2]])])
    for shape in ("TUBE", "RIBBON"):
        ops.make_3d(shape=shape)
        faces = triangles(bpy, 1)
        ink = shapely.union(shapely.LineString(CORNER), shapely.Point(1, 2)).buffer(RADIUS)
        outline = shapely.union_all(shapely.convex_hull(shapely.multipoints(faces[..., ::2])).tolist())
        assert outline.symmetric_difference(ink).area < 0.04 * ink.area
        assert np.ptp(faces[..., 1]) == pytest.approx(2 * RADIUS * (shape == "TUBE"), abs=0.005)
        mesh = evaluate(bpy, body_of(drawing))
        assert all(face.use_smooth for face in mesh.polygons)
        assert np.ptp(get(mesh, "UVMap"), axis=0) == pytest.approx([2 + np.hypot(1.8, 0.6) + 2 * RADIUS, 1], abs=0.01)


def test_fills_become_faces_in_the_colours_of_their_materials(bpy, ops):
    drawing = add_drawing(bpy, [circle(1)])
    style = drawing.data.materials[0].grease_pencil
    style.fill_color = RED
    if bpy.app.version < (5, 1):
        style.show_fill = True
    else:
        put(first(drawing), "fill_id", "INT", "CURVE", [1])
    ops.make_3d(shape="RIBBON")
    for colour in (RED, (0.0, 0.0, 1.0, 1.0)):
        style.fill_color = colour
        mesh = evaluate(bpy, body_of(drawing))
        shown = [face.area for face in mesh.polygons if mesh.materials[face.material_index].diffuse_color[:] == colour]
        assert sum(shown) == pytest.approx(np.pi, rel=0.02)


def test_it_follows_its_text_keeps_the_artists_material_and_comes_off(bpy, ops):
    ops.write_text(text="I")
    text = bpy.context.object
    ops.make_3d(finish="NEON")
    body = body_of(text)
    assert text.hide_render and not body.hide_render and "Neon" in body.active_material.name
    own = body.material_slots[0].material = bpy.data.materials.new("Own")
    before = area(bpy)
    text.curve_stylize.text = "III"
    select(bpy, body)
    ops.update()
    ops.make_3d(finish="MATTE")
    ops.animate(duration=10)
    assert area(bpy, 1) == 0 < area(bpy, 5) < area(bpy, 11) > 2 * before
    mesh = evaluate(bpy, body, 11)
    assert {mesh.materials[face.material_index].original for face in mesh.polygons} == {own}
    ops.remove_3d()
    assert list(bpy.data.objects) == [text] and not text.hide_render and bpy.context.object == text


def test_learned_colours_get_materials_and_an_svg_stays_flat(bpy, ops, tmp_path):
    drawing = add_drawing(bpy, [np.column_stack([np.linspace(0, 4, 20), np.zeros(20)])])
    ops.make_3d()
    ops.stylize(preset="bunting")
    mesh = evaluate(bpy, body_of(drawing))
    assert len({mesh.materials[face.material_index].diffuse_color[:] for face in mesh.polygons}) > 3
    ops.export_svg(filepath=str(tmp_path / "3d.svg"))
    assert drawing.hide_render
    ops.remove_3d()
    ops.export_svg(filepath=str(tmp_path / "flat.svg"))
    assert (tmp_path / "3d.svg").read_text() == (tmp_path / "flat.svg").read_text()


def test_a_drawing_renders_again_without_its_body(bpy, ops):
    bpy.ops.curve.primitive_bezier_curve_add()
    curve = bpy.context.object
    ops.stylize(preset="ink")
    result = bpy.context.object
    ops.make_3d()
    bpy.data.objects.remove(body_of(result))
    bpy.context.view_layer.update()
    assert not result.hide_render and result.display_type != "WIRE"
    ops.make_3d()
    ops.revert()
    assert list(bpy.data.objects) == [curve] and not curve.hide_render


def load(bpy, path):
    bpy.ops.wm.read_homefile(use_empty=True)
    importers = {".glb": bpy.ops.import_scene.gltf, ".abc": bpy.ops.wm.alembic_import, ".usdc": bpy.ops.wm.usd_import}
    importers[path.suffix](filepath=str(path))


def export_all(bpy, stem):
    """With Blender's own exporters, and their own settings but for USD's Animation."""
    bpy.ops.export_scene.gltf(filepath=f"{stem}.glb")
    bpy.ops.wm.alembic_export(filepath=f"{stem}.abc")
    bpy.ops.wm.usd_export(filepath=f"{stem}.usdc", export_animation=True)


def test_a_draw_on_reaches_all_three_formats(bpy, ops, tmp_path):
    bpy.context.scene.frame_end = 6
    drawing = add_thick(bpy, [CORNER])
    ops.make_3d()
    bpy.ops.curve.primitive_bezier_curve_add()
    bpy.context.object.data.bevel_depth = 0.1
    select(bpy, drawing, bpy.context.object)
    ops.animate(duration=5)
    expected = [area(bpy, frame) for frame in (3, 6)]
    assert 0 < expected[0] < expected[1]
    export_all(bpy, tmp_path / "live")
    before = list(bpy.data.objects)
    for suffix in (".glb", ".abc", ".usdc"):
        ops.export_mesh(filepath=str(tmp_path / f"direct{suffix}"))
    assert list(bpy.data.objects) == before
    ops.bake_mesh()
    export_all(bpy, tmp_path / "baked")
    for path in sorted(set(tmp_path.iterdir()) - {tmp_path / "live.glb"}):
        load(bpy, path)
        assert [area(bpy, frame) for frame in (3, 6)] == pytest.approx(expected, rel=1e-3), path.name


def test_a_moving_line_is_one_mesh_with_poses(bpy, ops, tmp_path):
    bpy.context.scene.frame_end = 4
    drawing = add_drawing(bpy, [circle(1)[:40]])
    drawing.data.materials[0].grease_pencil.color = RED
    ops.boil(every=1, amount=0.2)
    ops.bake_mesh()
    assert len(bpy.context.object.data.shape_keys.key_blocks) == 3 and drawing.hide_render
    expected = [triangles(bpy, frame).mean(axis=(0, 1)) for frame in (1, 2)]
    assert not np.allclose(*expected, atol=1e-5)
    export_all(bpy, tmp_path / "boil")
    for path in sorted(tmp_path.iterdir()):
        load(bpy, path)
        found = [triangles(bpy, frame).mean(axis=(0, 1)) for frame in (1, 2)]
        assert np.allclose(found, expected, atol=2e-6), path.name
        colours = [
            material.node_tree.nodes["Principled BSDF"].inputs[0].default_value[:] for material in bpy.data.materials
        ]
        assert colours == [RED] or path.suffix == ".abc"


def test_what_cannot_be_exported_is_refused(bpy, ops, tmp_path):
    add_drawing(bpy)
    with pytest.raises(RuntimeError, match="must end in"):
        ops.export_mesh(filepath=str(tmp_path / "a.obj"))
    with pytest.raises(RuntimeError, match="the limit is"):
        ops.bake_mesh(end=100_000)
    assert len(bpy.data.objects) == 1
