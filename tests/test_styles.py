import numpy as np
import pytest
from shapes import PRESETS, T, apart, circle, dense, distances, one, through, turns, wave

import curve_stylize as cs
from curve_stylize.library import BUNDLED
from curve_stylize.style.learning.editing import draw_examples

STRAIGHT = one(through([(0, 0), (40, 0)]))


def test_the_library_is_complete():
    assert sum(cs.preset(name).style is not None for name in PRESETS) >= 24
    assert sum(cs.preset(name).hand for name in PRESETS) >= 8
    assert {path.stem for path in (BUNDLED / "thumbnails").glob("*.png")} == set(PRESETS)


@pytest.mark.parametrize("way", [1, -1])
def test_the_side_does_not_depend_on_the_way_it_was_drawn(way):
    puffs = cs.apply(one(circle(1)[::way], True), cs.preset("cloud", size=0.3))
    assert np.linalg.norm(dense(puffs), axis=1).mean() > 1.04
    flipped = cs.apply(one(circle(1)[::way], True), cs.preset("cloud", size=0.3, flip=True))
    assert np.linalg.norm(dense(flipped), axis=1).mean() < 0.96
    assert dense(cs.apply(one(wave(3)[::way]), cs.preset("grass", size=0.2)))[:, 1].mean() > 0.04


def test_a_skyline_stays_upright_on_a_slope():
    edges = np.diff(cs.apply(one(through([(0, 0), (8, 3), (16, 0)])), cs.preset("skyline", size=1.0)).positions, axis=0)
    upright = np.abs(edges[:, :2]).min(axis=1) < 0.03 * np.abs(edges).max(axis=1)
    assert np.average(upright, weights=np.linalg.norm(edges, axis=1)) > 0.85


def test_a_coastline_stays_rugged_and_does_not_loop():
    recipe = cs.preset("coastline", size=1.0)
    result = cs.apply(one(through([(0, 0), (150, 0)])), recipe)
    examples = recipe.style.examples
    added = sum(np.abs(np.diff(e.points)).sum() for e in examples) / sum(e.length for e in examples) - 1
    assert result.arc.length[0] / 150 - 1 > 0.75 * added
    height = dense(result, 6000)[:, 1]
    likeness = np.correlate(height, height, "full")[6000:] / (height @ height)
    assert likeness[60:1500].max() < 0.4


@pytest.mark.parametrize(("corners", "tilt"), [(4, 0), (4, 0.5), (3, 0.2), (64, 0)])
def test_rough_shapes_become_clean_and_closed(corners, tilt):
    angle = tilt + 2 * np.pi * np.arange(corners + 1) / corners
    rough = through(np.column_stack([np.cos(angle), np.sin(angle)]), 200)[:-6]
    rough += 0.025 * np.sin(np.arange(len(rough))[:, None] / [7, 11])
    result = cs.apply(one(rough), cs.preset("shapes"))
    bends = np.abs(turns(result.positions, closed=True))
    assert result.closed[0] and (bends > 25).sum() == corners % 64
    assert corners != 4 or np.allclose(bends, 90)


def test_shapes_does_not_collapse_a_loop_with_one_corner():
    drop = one(np.column_stack([np.sin(np.pi * T), 0.4 * np.sin(2 * np.pi * T)]))
    assert apart(cs.apply(drop, cs.preset("shapes")), drop) < 0.15


def test_shapes_leaves_a_scribble_as_drawn():
    scribble = one(np.random.default_rng(0).normal(size=(40, 2)))
    assert np.array_equal(cs.apply(scribble, cs.preset("shapes")).positions, scribble.positions)


@pytest.mark.parametrize(("angle", "way"), [(0, 1), (2.1, -1)])
def test_a_leaf_is_toothed_and_symmetric_at_any_angle(angle, way):
    x, y = circle(1).T
    points = (x + 0.5j * y * (1 - 0.3 * x)) * np.exp(1j * angle)
    source = one(np.roll(np.column_stack([points.real, points.imag]), 17, axis=0)[::way], True)
    result = cs.apply(source, cs.preset("leaves"))
    level = (result.positions[:, 0] + 1j * result.positions[:, 1]) * np.exp(-1j * angle)
    leaf, mirrored = (one(np.column_stack([level.real, side * level.imag]), True) for side in (1, -1))
    assert result.closed[0] and apart(leaf, mirrored) < 0.08 and result.arc.length[0] > 1.15 * source.arc.length[0]


@pytest.mark.parametrize(
    ("corners", "facing", "changes"),
    [([(0, 0), (6, 0), (0, -1)], 0, 0), ([(0, 0), (10, 0)], np.pi, 1), ([(0, 0), (6, 0), (6, 3)], -np.pi / 2, 6)],
    ids=["u-turn", "d-turn", "parallel parking"],
)
def test_a_vehicle_turns_sharply_only_where_it_changes_gear(corners, facing, changes):
    path = one(through(corners)).with_values(rotation=facing * (T > 0.5))
    result = cs.apply(path, cs.preset("vehicle", size=1.0))
    result = result.keep_points(np.append(True, result.arc.segment[:-1] > 1e-3))
    gear = np.flatnonzero(np.diff(result.point_data["rotation"]))
    assert len(gear) == pytest.approx(changes, abs=changes // 4)
    assert all(np.abs(gear - cusp).min() <= 3 for cusp in np.flatnonzero(np.abs(turns(result.positions)) > 50))


def test_a_combined_style_changes_in_mid_stroke():
    both = cs.combined(cs.preset("zigzag").style, cs.preset("curls").style)
    bow = np.column_stack([20 + 5 * np.sin(4 * T), 5 - 5 * np.cos(4 * T)])
    result = cs.apply(one(np.vstack([through([(0, 0), (20, 0)]), bow])), cs.Recipe(style=both, size=1.0))
    line = result.positions
    straight = (line[:, 0] < 14) & (line[:, 1] < 2)
    assert len(result) == 1 and abs(turns(line[straight]).sum()) < 360 < abs(turns(line[line[:, 1] > 2]).sum()) / 6


@pytest.mark.parametrize("name", ["stitches", "rope"])
def test_even_marks_keep_their_beat(name):
    lengths = cs.apply(STRAIGHT, cs.preset(name, size=1.0)).arc.length[2:-2]
    assert lengths.max() < 1.15 * lengths.min()


def test_marks_lift_the_pen_but_keep_a_fill_whole():
    assert len(cs.apply(STRAIGHT, cs.preset("stitches", size=1.0))) == pytest.approx(40, abs=2)
    filled = cs.Strokes.from_polylines([circle(3)], closed=True, filled=True)
    assert cs.apply(filled, cs.preset("stitches", size=1.0, whole_drawing=False)).closed.tolist() == [True]


@pytest.mark.parametrize("way", [1, -1])
def test_one_wiggle_is_enough_to_learn_from(way):
    style = cs.learn(one(wave(2, 0.1, 4)[::way]))
    assert style.size == pytest.approx(0.5, rel=0.1)
    line = one(through([(0, 0), (15, 0)]))
    result = cs.apply(line, cs.Recipe(style=style, size=style.size))
    assert np.sqrt((distances(result, line) ** 2).mean()) == pytest.approx(0.07, rel=0.2)
    assert np.count_nonzero(np.diff(dense(result)[:, 1] > 0)) == pytest.approx(60, rel=0.15)


def test_pressure_opacity_speed_and_lifts_are_learned():
    beat = np.sin(10 * np.pi * T)
    example = one(wave(5, 0.1, 5), radii=0.02 + 0.01 * beat, times=np.cumsum(1.5 + beat) / 100)
    style = cs.learn(example.with_values(opacity=0.7 + 0.3 * beat))
    result = cs.apply(STRAIGHT, cs.Recipe(style=style, size=1.0, ink=False))
    pace = np.gradient(result.time) / np.gradient(result.arc.distance)
    for values in (result.radius, result.point_data["opacity"], pace):
        assert np.corrcoef(values[200:-200], result.positions[200:-200, 1])[0, 1] > 0.7
    dashes = cs.learn(cs.Strokes.from_polylines([[[x, 0], [x + 0.3, 0.5]] for x in range(6)]))
    assert len(cs.apply(STRAIGHT, cs.Recipe(style=dashes, size=dashes.size))) == pytest.approx(40, rel=0.2)


def test_drawn_guides_and_upright_styles():
    style = cs.learn(one(wave(4, 0.2, 4) + np.array([0, 0.15])), one(through([(0, 0), (4, 0)])))
    assert dense(cs.apply(STRAIGHT, cs.Recipe(style=style, size=style.size)))[:, 1].mean() == pytest.approx(
        0.15, abs=0.05
    )
    assert cs.learn(one(wave(4, 0.2, 4)), absolute=True).examples[0].absolute


@pytest.mark.parametrize("name", ["curls", "stitches"])
def test_a_style_put_back_as_strokes_is_learned_again(name):
    style = cs.preset(name).style
    again = cs.learn(*draw_examples(style, 0.25))
    lengths = [cs.apply(STRAIGHT, cs.Recipe(style=own, size=1.0)).arc.length.sum() for own in (style, again)]
    assert again.size == pytest.approx(0.25, rel=0.15) and lengths[1] == pytest.approx(lengths[0], rel=0.15)


@pytest.mark.parametrize(
    ("line", "cause"), [([[0, 0]], "dot"), (through([(0, 0), (1, 1)]), "plain line"), (np.nan * wave(), "not a number")]
)
def test_an_unusable_example_is_named(line, cause):
    with pytest.raises(cs.StylizeError, match=cause):
        cs.learn(one(line))


def test_too_many_examples_are_refused():
    with pytest.raises(cs.StylizeError, match="motifs"):
        cs.learn(cs.Strokes.from_polylines([np.column_stack([np.arange(4000), 3 * np.sin(np.arange(4000) / 2)])] * 3))
