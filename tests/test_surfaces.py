"""Patterns on strokes that were drawn on a mesh, or that face the camera."""

import numpy as np
import pytest
from scenes import add_drawing, first, get, strokes
from shapes import T, circle, through

HEIGHT = 0.015  # at which Blender draws on a surface


def on_sphere(longitude, latitude):
    ring = np.cos(latitude) + 0 * longitude
    points = [ring * np.sin(longitude), -ring * np.cos(longitude), np.sin(latitude) + 0 * longitude]
    return (1 + HEIGHT) * np.column_stack(points)


def stylize(bpy, lines, preset, **settings):
    obj = add_drawing(bpy, lines)
    bpy.ops.curve_stylize.stylize(preset=preset, size=0.15, **settings)
    return get(first(obj), "position")


@pytest.fixture
def sphere(bpy):
    bpy.ops.mesh.primitive_uv_sphere_add(segments=96, ring_count=48, radius=0.5)
    bpy.context.object.scale = (2, 2, 2)
    return bpy.context.object


@pytest.mark.parametrize("preset", ["zigzag", "vine", "cross-stitch"])
def test_a_pattern_lies_on_the_mesh(bpy, sphere, preset):
    points = stylize(bpy, [on_sphere(2.6 * T - 1.3, 0.0)], preset)
    assert np.linalg.norm(points, axis=1) == pytest.approx(1 + HEIGHT, abs=0.004)
    assert np.ptp(points[:, 2]) > 0.07


@pytest.mark.parametrize("preset", ["grass", "flame", "skyline"])
@pytest.mark.parametrize("way", [1, -1])
def test_what_grows_stands_up_from_the_mesh(bpy, sphere, preset, way):
    points = stylize(bpy, [on_sphere(2.6 * T - 1.3, 0.0)[::way]], preset)
    height = np.linalg.norm(points, axis=1) - 1
    assert height.min() > 0.005 and height.max() > 0.08
    assert np.ptp(points[:, 2]) < 0.02


def test_a_closed_stroke_goes_round_the_mesh_without_a_break(bpy, sphere):
    obj = add_drawing(bpy, [on_sphere(2 * np.pi * T[:-1], 0.6)])
    first(obj).strokes[0].cyclic = True
    bpy.ops.curve_stylize.stylize(preset="scallops", size=0.15)
    (ring,) = strokes(first(obj))
    assert first(obj).strokes[0].cyclic
    assert np.linalg.norm(ring - np.roll(ring, 1, axis=0), axis=1).max() < 0.05
    assert ring[:, 2].min() < 0.54 and ring[:, 2].max() < 0.585, "on the side away from the pole"


def test_a_hidden_mesh_and_plane_stroke_leave_a_stroke_in_its_own_plane(bpy, sphere):
    line = [on_sphere(2.6 * T - 1.3, 0.0)]
    assert np.ptp(stylize(bpy, line, "zigzag", plane="stroke")[:, 2]) < 1e-5
    sphere.hide_set(True)
    assert np.ptp(stylize(bpy, line, "zigzag")[:, 2]) < 1e-5


def test_a_flat_drawing_that_stands_on_a_floor_stays_flat(bpy):
    bpy.ops.mesh.primitive_plane_add(size=10)
    points = stylize(bpy, [through([(-1, 0), (1, 0)]), circle(0.4, (0, 1))], "zigzag")
    assert np.ptp(points[:, 1]) < 1e-6


def test_grass_on_a_wall_grows_up_the_wall(bpy):
    bpy.ops.mesh.primitive_plane_add(size=10, location=(0, HEIGHT, 0), rotation=(np.pi / 2, 0, 0))
    points = stylize(bpy, [through([(1, 0), (-1, 0)])], "grass")
    assert np.ptp(points[:, 1]) < 1e-4 and points[:, 2].max() > 0.08 and points[:, 2].min() > -0.02


def test_facing_a_camera_that_is_not_there_is_an_error_and_changes_nothing(bpy):
    bpy.context.scene.camera = None
    obj = add_drawing(bpy)
    before = get(first(obj), "position")
    with pytest.raises(RuntimeError, match="no camera"):
        bpy.ops.curve_stylize.stylize(preset="zigzag", plane="camera")
    assert np.array_equal(get(first(obj), "position"), before)
