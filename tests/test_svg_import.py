"""File > Import > Curve Stylize SVG."""

import pytest
import shapely
from scenes import first, strokes


def write_svg(folder, content):
    path = folder / "Logo.svg"
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">{content}</svg>')
    return str(path)


def test_the_art_becomes_one_drawing_at_the_cursor(bpy, ops, tmp_path):
    bpy.context.scene.cursor.location = (1, 2, 3)
    shapes = '<rect width="200" height="100" fill="red"/><circle cx="50" cy="50" r="20" fill="white"/>'
    ops.import_svg(filepath=write_svg(tmp_path, shapes))
    (obj,) = bpy.context.selected_objects
    bpy.context.view_layer.update()
    assert obj.name == "Logo" and obj.location[:] == (1, 2, 3)
    assert obj.dimensions[:] == pytest.approx((4, 0, 2), abs=0.1)
    red, white = (material.grease_pencil.fill_color[:] for material in obj.data.materials)
    assert red == pytest.approx((1, 0, 0, 1), abs=1e-3) and white == pytest.approx((1, 1, 1, 1), abs=1e-3)


def test_a_file_with_nothing_to_draw_is_refused(bpy, ops, tmp_path):
    before = set(bpy.data.objects)
    with pytest.raises(RuntimeError, match=r"no shapes to draw\. Left out: text"):
        ops.import_svg(filepath=write_svg(tmp_path, "<text>Hi</text>"))
    assert set(bpy.data.objects) == before


def test_a_fill_whose_edge_crosses_itself_becomes_simple_rings(bpy, ops, tmp_path):
    ops.import_svg(filepath=write_svg(tmp_path, '<path d="M0 0L200 100V0L0 100z" fill-rule="evenodd"/>'))
    halves = [shapely.Polygon(ring[:, ::2]) for ring in strokes(first(bpy.context.object))]
    assert all(half.is_valid for half in halves)
    assert [half.area for half in halves] == pytest.approx([2, 2], rel=0.02)
