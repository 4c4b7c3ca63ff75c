"""A body's surface where lines overlap, or change their width fast."""

import numpy as np
import pytest
import shapely
from scenes import add_drawing, first, put
from shapes import circle
from test_3d import RADIUS, add_thick, body_of, evaluate, triangles

STEM = np.column_stack([np.zeros(10), np.linspace(0, 1, 10)])
RETRACED = {
    "back over itself": [np.concatenate([STEM, STEM[-2::-1]])],
    "over another": [STEM, STEM],
    "twice round": [np.tile(circle(1)[:-1], (2, 1))],
}
RAY_ROUNDING = 1e-5  # at this size, Cycles confuses surfaces that are nearer than a tenth of this


@pytest.mark.parametrize("lines", RETRACED.values(), ids=RETRACED)
def test_tubes_that_retrace_never_coincide(bpy, ops, lines):
    from scipy.spatial import KDTree

    drawing = add_thick(bpy, lines)
    ops.make_3d(shape="TUBE")
    ops.animate(duration=10)
    for frame in (8, 11):
        middles = np.array([face.center for face in evaluate(bpy, body_of(drawing), frame).polygons])
        assert len(middles) > 200 and not KDTree(middles).query_pairs(RAY_ROUNDING)
        assert np.ptp(triangles(bpy, frame)[..., 1]) == pytest.approx(2 * RADIUS, rel=0.01)


@pytest.mark.parametrize("shape", ["RIBBON", "TUBE"])
def test_ink_that_darts_into_a_corner_is_covered(bpy, ops, shape):
    """As a flat nib's does. The last dart ends inside the ink that it starts from."""
    line = np.array([[0.0, 0], [1, 0], [1.5, 0.2], [1, 0], [1, -1], [1.1, -1]])
    radii = np.array([0.1, 0.4, 0.02, 0.4, 0.3, 0.05])
    put(first(add_drawing(bpy, [line])), "radius", "FLOAT", "POINT", radii)
    ops.make_3d(shape=shape)
    discs = shapely.buffer(shapely.points(line), radii)
    ink = shapely.union_all(shapely.convex_hull(shapely.union(discs[:-1], discs[1:])))
    outline = shapely.union_all(shapely.convex_hull(shapely.multipoints(triangles(bpy, 1)[..., ::2])))
    assert outline.buffer(0.015).contains(ink) and ink.buffer(0.015).contains(outline)


@pytest.mark.parametrize(("radius", "pieces"), [(0.02, 10), (0.1, 1)])
def test_dots_stay_apart_unless_they_make_a_line(bpy, ops, radius, pieces):
    drawing = add_drawing(bpy, [STEM])
    put(first(drawing), "radius", "FLOAT", "POINT", np.full(len(STEM), radius))
    style = drawing.data.materials[0].grease_pencil
    style.mode = "DOTS"
    if hasattr(style, "placement_mode"):
        style.placement_mode, style.placement_count = "COUNT", 1
    ops.make_3d(shape="RIBBON")
    ink = shapely.union_all(shapely.polygons(triangles(bpy, 1)[..., ::2]).tolist()).buffer(1e-4)
    assert shapely.get_num_geometries(ink) == pieces
    assert ink.bounds == pytest.approx((-radius, -radius, radius, 1 + radius), abs=0.1 * radius)


def test_a_soft_line_is_as_wide_as_it_looks(bpy, ops):
    drawing = add_thick(bpy, [STEM])
    put(first(drawing), "softness", "FLOAT", "CURVE", [0.1])
    ops.make_3d(shape="RIBBON")
    assert np.ptp(triangles(bpy, 1)[..., 0]) == pytest.approx(RADIUS, rel=0.01)
