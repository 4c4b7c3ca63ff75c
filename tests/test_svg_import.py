"""File > Import > Curve Stylize SVG."""

import numpy as np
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


def test_a_fill_with_holes_has_no_edge_that_touches_itself(bpy, ops, tmp_path):
    """Blender 4.5 would flood the holes, or spill over the drawing."""
    corners = np.random.default_rng(0).uniform(0, 12, (40, 2)) + 18 * np.indices((10, 4)).reshape(2, -1).T + 8
    holes = "".join(f"M{x:.2f} {y:.2f}l4 -2v4z" for x, y in corners)
    ops.import_svg(filepath=write_svg(tmp_path, f'<path d="M0 0H200V100H0z{holes}" fill-rule="evenodd"/>'))
    rings = [shapely.Polygon(ring[:, ::2]) for ring in strokes(first(bpy.context.object))]
    assert all(ring.is_valid for ring in rings)
    if bpy.app.version < (5, 1):
        assert rings[0].area == pytest.approx(8 * (1 - 40 * 8 / 20_000), rel=1e-3)


def test_clean_up_keeps_a_line_on_top_of_the_fill_that_it_was_on(bpy, ops, tmp_path):
    line = '<path d="M20 50H180" fill="none" stroke="black"/>'
    ops.import_svg(filepath=write_svg(tmp_path, f'{line}<rect width="200" height="100" fill="red"/>{line}'))
    ops.stylize(preset="clean-up")
    heights = [np.ptp(stroke[:, 2]) for stroke in strokes(first(bpy.context.object))]
    assert heights == pytest.approx([0, 2, 0], abs=0.1)
