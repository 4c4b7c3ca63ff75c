import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT
from scipy.spatial.transform import Rotation
from shapes import PRESETS, T, apart, circle, dense, distances, one, sketch, through, turns, wave

import curve_stylize as cs
from curve_stylize.drawing.overdrawn.merging import merge_overdrawn
from curve_stylize.scale import Scale


def awkward_strokes(seed):
    chance = np.random.default_rng(seed)
    lines = [[[0, 0]], [[0, 0], [1, 0]], [[1, 1]] * 5, [[0, 0], [1, 0], [0, 0]], np.repeat(wave(), 2, axis=0), circle()]
    for _ in range(8):
        walk = chance.normal(size=(chance.integers(1, 80), 3)).cumsum(axis=0) * 10 ** chance.uniform(-4, -0.7)
        lines.append(walk * [1, 1, chance.integers(2)])
    times = [chance.choice([0, 1, -1], p=[0.2, 0.7, 0.1]) * np.arange(len(line)) / 60 for line in lines]
    radii = [chance.uniform(0, 0.005, len(line)) * chance.choice([0, 1, 1, 1]) for line in lines]
    return cs.Strokes.from_polylines(lines, chance.random(len(lines)) < 0.4, times, radii)


@pytest.mark.parametrize("name", PRESETS)
def test_any_strokes_give_finite_repeatable_results_and_stay_untouched(name):
    for seed in range(3):
        strokes, recipe = awkward_strokes(seed), cs.preset(name, size=0.05 if seed else None)
        result, again = cs.apply(strokes, recipe), cs.apply(strokes, recipe)
        assert np.isfinite(np.column_stack([result.positions, result.radius, result.time])).all()
        leaders = merge_overdrawn(strokes, Scale.of(strokes).resolve_size(recipe)).leader
        assert np.array_equal(np.unique(result.source), leaders)
        assert (np.diff(result.source) >= 0).all() and (result.radius >= 0).all()
        assert all((np.diff(time) >= -1e-9).all() for time in result.runs.split(result.time))
        assert np.array_equal(result.positions, again.positions)
        assert np.array_equal(strokes.positions, awkward_strokes(seed).positions)
    assert not len(cs.apply(cs.Strokes.from_polylines([]), recipe))


@pytest.mark.parametrize("name", ["zigzag", "curls", "cloud", "skyline", "coastline"])
def test_ends_stay_and_nothing_strays(name):
    source = sketch()
    result = cs.apply(source, cs.preset(name, size=0.04))
    assert list(result.closed) == [False, True, False]
    for index in (0, 2):
        assert np.allclose(result.polylines()[index][[0, -1]], source.polylines()[index][[0, -1]])
    assert 0.005 < apart(result, source) < 0.08


@pytest.mark.parametrize("name", ["curls", "skyline", "coastline", "leaves", "graffiti"])
def test_a_stroke_does_not_depend_on_its_batch(name):
    recipe, strokes = cs.preset(name, size=0.05, whole_drawing=False), sketch()
    alone = cs.apply(strokes.select(np.array([1])), recipe)
    assert np.allclose(cs.apply(strokes, recipe).polylines()[1], alone.positions, atol=1e-6)


def test_parallel_strokes_and_seeds_differ():
    strokes = cs.Strokes.from_polylines([wave(), wave()])
    first, second = cs.apply(strokes, cs.preset("cloud", size=0.05, whole_drawing=False)).polylines()
    assert apart(one(first), one(second)) > 0.005
    assert apart(one(first), one(cs.apply(strokes, cs.preset("cloud", size=0.05, seed=1)).polylines()[0])) > 0.005


@pytest.mark.parametrize("name", ["zigzag", "curls", "cloud", "coastline", "skyline", "brush"])
def test_moving_scaling_and_turning_carry_over(name):
    turn = Rotation.from_euler("z", 0 if name in ("skyline", "brush") else 0.83).as_matrix()
    source = sketch()
    moved = replace(source, positions=source.positions @ turn.T * 370 + [5e3, -70, 0])
    expected = cs.apply(source, cs.preset(name)).positions @ turn.T * 370 + [5e3, -70, 0]
    assert np.allclose(cs.apply(moved, cs.preset(name)).positions, expected, atol=0.02)


def test_any_plane_is_kept_and_so_is_depth():
    tilt = Rotation.from_euler("xy", [0.9, 0.4]).as_matrix()
    flat = cs.apply(replace(sketch(), positions=sketch().positions @ tilt.T), cs.preset("curls"))
    assert np.abs(flat.positions @ tilt[:, 2]).max() < 1e-9
    helix = one(np.column_stack([np.cos(12 * T), np.sin(12 * T), T]))
    for name in ("zigzag", "brush"):
        assert apart(cs.apply(helix, cs.preset(name, size=0.1)), helix) < 0.1


def test_a_ring_has_no_seam_even_on_a_corner():
    ring = cs.apply(one(circle(), True), cs.preset("curls", size=0.1))
    bends = np.abs(turns(ring.positions, closed=True))
    assert max(bends[-2:]) <= bends[:-2].max() and ring.arc.segment[-1] <= ring.arc.segment[:-1].max()
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    square = cs.apply(one(corners, True), cs.preset("zigzag", size=0.1))
    assert all(np.linalg.norm(square.positions[:, :2] - corner, axis=1).min() < 1e-6 for corner in corners)


def test_sparse_lines_keep_their_corners_and_width():
    u_shape = one([[0, 1], [0, 0], [1, 0], [1, 1]], radii=0.01)
    inked = cs.apply(u_shape, cs.preset("ink", taper_start=0.0, taper_end=0.0))
    assert apart(inked, u_shape) < 2e-3 and inked.radius.min() > 0.004
    assert apart(cs.apply(u_shape, cs.preset("brush")), u_shape) < 0.06


def test_dots_and_eyes_survive():
    result = cs.apply(
        cs.Strokes.from_polylines([[[0, 0]], circle(0.02)], radii=[0.004, 0.004]), cs.preset("curls", size=0.05)
    )
    assert result.radius[0] == pytest.approx(0.004) and len(result.polylines()[0]) == 1
    assert np.allclose(np.linalg.norm(result.polylines()[1], axis=1), 0.02, atol=1e-4)


def test_a_hook_at_pen_up_is_no_corner():
    hooked = one(np.vstack([through([(0, 0), (1, 0)]), [[0.99, 0.003]]]))
    points = dense(cs.apply(hooked, cs.preset("zigzag", size=0.05)))
    assert np.diff(points[:, 0]).clip(max=0).sum() > -0.012


def test_ink_follows_speed_within_bounds():
    speed = 1.2 + np.sin(9 * T)
    source = one(through([(0, 0), (4, 0)]), times=np.cumsum(1 / speed) / 100, radii=0.01)
    plain = {"taper_start": 0.0, "taper_end": 0.0}
    inked = cs.apply(source, cs.preset("ink", **plain))
    assert np.array_equal(inked.positions, source.positions)
    assert np.corrcoef(inked.radius, speed)[0, 1] < -0.9 and inked.radius.max() < 0.019
    assert np.corrcoef(cs.apply(source, cs.preset("ink", ink_invert=True, **plain)).radius, speed)[0, 1] > 0.9
    assert np.allclose(cs.apply(source, cs.preset("ink", ink=False)).radius, 0.01)
    pressed = cs.apply(source.with_values(radius=0.01 * (1 + T)), cs.preset("ink", ink_amount=0.0, **plain))
    assert np.allclose(pressed.radius, 0.01 * (1 + T))


@pytest.mark.parametrize("times", [None, 0 * T, -T, T * np.nan])
def test_without_usable_times_the_pen_slows_in_turns(times):
    result = cs.apply(one(wave(3, 0.5, 2), times=times, radii=0.01), cs.preset("ink"))
    assert result.radius[37] > 1.3 * result.radius[50]


def test_a_line_as_bold_as_an_icons_does_not_drown_the_pattern():
    bold = one(circle(10), True, radii=1.0)
    result = cs.apply(bold, cs.preset("zigzag", ink=False))
    assert result.radius.max() < distances(result, bold).max() / 2


def test_strength_runs_from_as_drawn_to_full():
    reach = [
        distances(cs.apply(one(wave()), cs.preset("zigzag", strength=s)), one(wave())).max() for s in (0.0, 0.5, 1.0)
    ]
    assert reach[0] < 1e-3 and reach[1] == pytest.approx(reach[2] / 2, rel=0.2)


def test_bad_input_is_named():
    line = wave()
    line[40] = np.nan
    assert np.isfinite(cs.apply(one(line), cs.preset("curls")).positions).all()
    with pytest.raises(cs.StylizeError, match="Stroke 0 has no point"):
        cs.apply(one([[np.nan, 0]]), cs.preset("curls"))
    with pytest.raises(cs.StylizeError, match="larger size"):
        cs.apply(sketch(), cs.preset("curls", size=1e-7))
    with pytest.raises(cs.StylizeError, match="shape"):
        cs.Strokes.from_polylines([[1, 2, 3]])


def test_only_the_scene_package_needs_blender():
    script = """
import importlib, pkgutil, sys, curve_stylize
for module in pkgutil.walk_packages(curve_stylize.__path__, "curve_stylize."):
    if not module.name.startswith(("curve_stylize.scene", "curve_stylize.cli.blender", "curve_stylize.cli.demo")):
        importlib.import_module(module.name)
assert not {"bpy", "mathutils", "bmesh", "scipy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_dry_ink_keeps_a_faint_stroke_faint():
    source = one(wave(3, 0.5, 2), radii=0.01)
    recipe = cs.preset("ink", dry=1.0)
    full = cs.apply(source, recipe)
    faint = cs.apply(source.with_values(opacity=np.full(len(T), 0.25)), recipe)
    assert np.allclose(faint.point_data["opacity"], 0.25 * full.point_data["opacity"])


@pytest.mark.parametrize("name", ["ink", "curls"])
def test_a_stroke_takes_as_long_as_it_was_recorded_to(name):
    result = cs.apply(one(wave(), times=7 * T), cs.preset(name))
    assert np.ptp(result.time) == pytest.approx(7)
