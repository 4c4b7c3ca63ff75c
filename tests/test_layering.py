"""The stand-ins of curves that overlap in one plane are stacked in the order of their collection."""

import numpy as np
import pytest
import shapely
from scenes import select
from test_painting import add_curve


def add_logo(bpy):
    """Return a plate, a tick on it, and a bar beside them, all upright. Their names are in another order."""
    areas = {"Plate": shapely.box(0, 0, 2, 2), "Mark": shapely.box(0.5, 0.5, 1.5, 1), "Bar": shapely.box(3, 0, 4, 1)}
    curves = [add_curve(bpy, area, name) for name, area in areas.items()]
    for curve in curves:
        curve.rotation_euler.x = np.pi / 2
        curve.scale = (3, 3, 3)
    select(bpy, *curves)
    return curves


def read_heights(bpy, suffix):
    """Return how far toward the front view the plate's, the tick's and the bar's stand-ins are."""
    bpy.context.view_layer.update()
    return [-bpy.data.objects[f"{name} {suffix}"].matrix_world.translation.y for name in ("Plate", "Mark", "Bar")]


def test_a_later_shape_stays_in_front_until_it_is_reverted(bpy, ops):
    curves = add_logo(bpy)
    bpy.context.view_layer.update()
    before = [curve.matrix_basis.copy() for curve in curves]
    ops.animate(duration=10)
    plate, tick, bar = heights = read_heights(bpy, "Draw On")
    assert plate == bar == 0 and 0.01 < tick < 0.1
    for step in (ops.stylize, ops.update):
        step()
        assert read_heights(bpy, "Stylized") == pytest.approx(heights, abs=1e-5)
    ops.revert()
    assert [curve.matrix_basis for curve in curves] == before


def test_a_moved_stand_in_passes_on_its_move_without_its_lift(bpy, ops):
    _, tick, _ = add_logo(bpy)
    ops.animate(duration=10)
    heights = read_heights(bpy, "Draw On")
    bpy.data.objects["Mark Draw On"].location.x += 1
    ops.stylize()
    assert read_heights(bpy, "Stylized") == pytest.approx(heights, abs=1e-5)
    ops.revert()
    assert tick.location[:] == pytest.approx((1, 0, 0), abs=1e-5)


def test_update_drops_the_lift_once_the_artist_has_parted_the_curves(bpy, ops):
    _, tick, _ = add_logo(bpy)
    ops.stylize()
    tick.location.y = -0.5
    ops.update()
    assert read_heights(bpy, "Stylized") == pytest.approx([0, 0.5, 0], abs=1e-5)


def test_a_body_of_many_strokes_stays_under_the_next_shape(bpy, ops):
    add_logo(bpy)
    ops.stylize(preset="stitches")
    ops.make_3d(shape="RIBBON")
    _, tick, _ = read_heights(bpy, "Stylized")
    body = bpy.data.objects["Plate Stylized 3D"].evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert 0 < max(-(body.matrix_world @ vertex.co).y for vertex in body.data.vertices) < tick
