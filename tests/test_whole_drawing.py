"""Strokes make room for each other, and still meet where they met."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.spatial import KDTree
from shapes import PRESETS, apart, circle, dense, one, through, wave

import curve_stylize as cs
from curve_stylize.strokes import DOTTED, PENDING

SIZE = 0.1
RADIUS = 0.004


def drawing(*lines, closed=None, radius=RADIUS):
    return cs.Strokes.from_polylines(lines, closed, radii=[radius] * len(lines))


def level(y, start=0.0, stop=2.0):
    return through([(start, y), (stop, y)])


def styled(strokes, preset, beside=None, **settings):
    return cs.apply(strokes, cs.preset(preset, **{"size": SIZE, **settings}), beside)


def of(result, source):
    return result.select(result.source == source)


def heights(result, source=0):
    return of(result, source).positions[:, 1]


def gap(a, b):
    return KDTree(dense(a, 4000)).query(dense(b, 4000))[0].min()


def gap_to(strokes, point):
    return KDTree(dense(strokes, 8000)).query(np.append(point, 0)[:3])[0]


def house():
    walls = through([(0, 1), (0, 0), (1.4, 0), (1.4, 1)])
    roof = through([(0, 1), (0.7, 1.6), (1.4, 1)])
    eaves = level(1, 0, 1.4) + [0, 0.01] * np.sin(np.linspace(0, np.pi, 100))[:, None]
    door = through([(0.45, 0), (0.46, 0.6), (0.9, 0.62), (0.92, 0)])
    return drawing(walls, roof, eaves, door)


# Room


@pytest.mark.parametrize("preset", ["curls", "cloud", "vine", "zigzag", "flame"])
def test_patterns_on_close_lines_keep_clear_of_each_other(preset):
    rails = drawing(level(0), level(0.09), level(0.18))
    alone = styled(rails, preset, size=0.15, whole_drawing=False)
    assert gap(of(alone, 0), of(alone, 1)) < 0.003 or np.ptp(heights(alone)) > 0.085
    result = styled(rails, preset, size=0.15)
    assert all(heights(result, a).max() < heights(result, b).min() for a, b in combinations(range(3), 2))
    assert result.arc.length.sum() > 1.1 * rails.arc.length.sum()


@pytest.mark.parametrize("preset", ["curls", "cloud", "vine"])
def test_a_pattern_takes_the_free_side(preset):
    for side in (1, -1):
        sideways = side * heights(styled(drawing(level(0)), preset, beside=drawing(level(side * 0.025))))
        assert sideways.max() < 0.022 and sideways.min() < -0.04


def test_a_figure_of_separate_sides_has_its_pattern_outside_whichever_way_each_was_drawn():
    sides = [[(0, 0), (1, 0)], [(1, 1), (1, 0)], [(1, 1), (0, 1)], [(0, 0), (0, 1)]]
    points = styled(drawing(*map(through, sides)), "cloud").positions[:, :2]
    outside = np.abs(points - 0.5).max(axis=1) - 0.5
    assert outside.min() > -0.015 and outside.max() > 0.04


def test_motifs_shrink_smoothly_into_a_wedge_and_the_line_thins_with_them():
    walls = drawing(through([(0, 0.3), (4, 0.025)]), through([(0, -0.3), (4, -0.025)]))
    result = styled(drawing(level(0, 0, 4)), "zigzag", beside=walls, size=0.2, ink=False, variation=0)
    x, y = result.positions[:, :2].T
    tips = x[1:-1][(y[1:-1] > y[:-2]) & (y[1:-1] >= y[2:]) & (y[1:-1] > 0.01)]
    motifs = np.diff(tips)
    assert motifs[0] > 0.18 and motifs[-1] < 0.1
    assert np.abs(np.log(motifs[1:] / motifs[:-1])).max() < 0.25
    assert result.radius[0] == pytest.approx(RADIUS, rel=0.05) and result.radius.min() < 0.75 * RADIUS
    assert gap(result, walls) > 0.01
    assert np.abs(y[x > 3.85]).max() < 1e-9, "it is plain where nothing fits"


def test_a_pattern_is_not_shrunk_by_one_that_faces_its_bare_side():
    result = styled(drawing(level(0, -1, 3), level(-0.09), level(-0.12)), "curls")
    assert heights(result, 1).max() > -0.06
    assert heights(result)[np.abs(of(result, 0).positions[:, 0] - 1) < 0.3].max() > 0.08


def test_a_line_makes_room_for_itself_further_on():
    turn = np.linspace(0, 8 * np.pi, 900)
    spiral = (0.3 + 0.07 * turn / (2 * np.pi))[:, None] * np.column_stack([np.cos(turn), np.sin(turn)])
    result = styled(drawing(spiral), "curls", size=0.15)
    x, y = result.positions[:, :2].T
    angle = np.unwrap(np.arctan2(y, x))
    height = np.hypot(x, y) - (0.3 + 0.07 * angle / (2 * np.pi))
    assert height[angle < 5.5 * np.pi].max() < 0.06 < height[angle > 7 * np.pi].max()


def test_a_neighbour_that_is_yet_to_be_redrawn_is_left_its_share():
    walls = drawing(level(0.15), level(-0.15))
    pending = walls.with_stroke_data(**{PENDING: np.ones(2, bool)})
    reach = [np.ptp(heights(styled(drawing(level(0)), "curls", beside))) for beside in (walls, pending)]
    assert reach[1] < 0.85 * reach[0]


def test_the_features_of_a_face_stay_as_drawn():
    smile = 0.08 * np.column_stack([np.cos(np.linspace(3.6, 5.8, 30)), np.sin(np.linspace(3.6, 5.8, 30))])
    face = drawing(
        circle(0.5), circle(0.06, (-0.2, 0.15)), circle(0.06, (0.2, 0.15)), smile - [0, 0.1], closed=[1, 1, 1, 0]
    )
    result = cs.apply(face, cs.preset("zigzag"))
    assert result.arc.length[0] > 1.3 * face.arc.length[0]
    assert apart(result.select(result.source > 0), face.select(face.source > 0)) < 1e-3


def test_a_bold_hand_narrows_between_close_lines_and_not_in_the_open():
    lines = drawing(level(0), level(0.04), level(1), radius=0.01)
    result = styled(lines, "marker", width=3, ink=False)
    widest = result.runs.max(result.radius)
    assert 0.01 <= widest[0] < 0.016 and widest[2] == pytest.approx(0.03)


# Joints


@pytest.mark.parametrize("preset", ["curls", "cloud", "vine", "coastline", "shapes", "graffiti", "angular", "oak"])
def test_strokes_that_met_still_meet(preset):
    result = styled(house(), preset)
    for stem, bars in ((3, [0]), (1, [0, 2])):
        for tip in of(result, stem).polylines()[0][[0, -1]]:
            assert min(gap_to(of(result, bar), tip) for bar in bars) < 2 * RADIUS


@pytest.mark.parametrize("preset", ["cloud", "graffiti"])
def test_a_line_comes_back_to_a_neighbour_that_stands_on_it(preset):
    bar = wave(2, 0.2)
    stem = drawing(through([bar[37], bar[37] + [0.1, -0.6]]))
    assert gap_to(styled(drawing(bar), preset, beside=stem), bar[37]) < RADIUS


def test_lines_still_cross_where_they_crossed():
    result = styled(drawing(level(0), through([(0.83, -0.77), (0.83, 1)])), "cloud")
    assert all(gap_to(of(result, source), (0.83, 0)) < 1e-3 for source in (0, 1))


@pytest.mark.parametrize("count", [4, 30])
def test_a_contour_of_several_strokes_gets_one_pattern(count):
    ring = np.vstack([circle(0.5), circle(0.5)[:1]])
    borders = np.linspace(0, 99, count + 1).astype(int)
    arcs = [ring[start : stop + 1][:: (-1) ** index] for index, (start, stop) in enumerate(pairwise(borders))]
    result = styled(drawing(*arcs), "scallops")
    whole = styled(drawing(circle(0.5), closed=True), "scallops")
    assert result.source.tolist() == list(range(count))
    assert result.arc.length.sum() == pytest.approx(whole.arc.length.sum(), rel=0.03)
    assert np.linalg.norm(result.positions, axis=1).min() > 0.49
    tips = np.vstack([line[[0, -1]] for line in result.polylines()])
    assert KDTree(tips).query(tips, 2)[0].max() < 1e-9, "each end is also another's"
    starts = np.array([line[0, :2] for line in result.polylines()])
    assert np.linalg.norm(starts - [arc[0] for arc in arcs], axis=1).max() < 0.6 * SIZE, "each runs its own way"


def test_a_ring_of_marks_is_not_broken_where_it_is_plain():
    square = [(0, 0), (1, 0), (1, 1), (0, 1)]
    result = styled(drawing(square, closed=True), "rope", beside=drawing(level(0.02, -1), level(-0.02, -1)))
    assert KDTree(dense(result)).query(dense(one(level(0, 0.1, 0.9))))[0].max() < 0.002


def test_ink_tapers_a_free_end_but_not_one_that_lands():
    stem = of(styled(drawing(level(0), through([(1, 1), (1, 0)])), "ink", ink_amount=0), 1)
    assert stem.radius[0] < 0.4 * RADIUS and stem.radius[-1] == pytest.approx(RADIUS)


def test_a_shape_that_would_cross_its_neighbour_is_not_used():
    corners = [(0, 0), (0.5, 0.06), (1, 0), (1, 1), (0, 1), (0, 0)]
    lines = drawing(through(corners, 101), through([(0.5, 0.025), (0.5, -0.6)]))
    assert gap(*(of(styled(lines, "shapes", whole_drawing=False), source) for source in (0, 1))) < 0.002
    assert gap(*(of(styled(lines, "shapes"), source) for source in (0, 1))) > 0.01


# One look


def test_a_stroke_too_small_for_the_pattern_gets_its_width_and_opacity():
    result = styled(drawing(level(0), circle(0.03, (1, 0.5))), "pencil-sketch", size=0.3, ink=False)
    long, small = of(result, 0), of(result, 1)
    assert small.point_data["opacity"].mean() == pytest.approx(long.point_data["opacity"].mean(), abs=0.1)
    assert small.point_data["opacity"].max() < 0.8
    assert small.radius.mean() == pytest.approx(long.radius.mean(), rel=0.2)


@pytest.mark.parametrize("preset", ["ink", "shapes", "brush", "cloud"])
def test_a_dotted_line_keeps_its_spacing(preset):
    dotted = drawing(wave(2, 0.1)[::3]).with_stroke_data(**{DOTTED: np.ones(1, bool)})
    result = styled(dotted, preset, size=0.5)
    assert np.median(result.arc.segment) == pytest.approx(np.median(dotted.arc.segment), rel=0.15)


# Holding still


def test_size_and_side_hold_while_a_neighbour_passes():
    keys = [drawing(level(0), level(y, 0.3, 1.7)) for y in np.linspace(0.6, 0.07, 6)]
    results = cs.apply_frames(keys, cs.preset("cloud", size=SIZE))
    assert max(apart(of(results[0], 0), of(result, 0)) for result in results) < 1e-3


def test_a_stroke_that_appears_later_makes_room_for_those_that_hold_still():
    first, second = cs.apply_frames(
        [drawing(level(0)), drawing(level(0), level(0.11, 0.2, 1.8)[::-1])], cs.preset("cloud", size=SIZE)
    )
    assert apart(first, of(second, 0)) < 1e-3
    assert heights(second, 1).min() > heights(second, 0).max()


def test_a_joint_that_slides_from_key_to_key_stays_closed():
    keys = [drawing(level(0), through([(x, -1), (x, 0)])) for x in np.linspace(0.9, 1.0, 5)]
    for result in cs.apply_frames(keys, cs.preset("cloud", size=SIZE)):
        assert gap_to(of(result, 0), of(result, 1).positions[-1]) < 2 * RADIUS


# Any input


@pytest.mark.parametrize("preset", ["cloud", "vine", "zigzag"])
def test_a_drawing_that_is_turned_moved_and_scaled_comes_out_the_same(preset):
    turn = np.array([[0.8, 0.6, 0], [0, 0, 1], [-0.6, 0.8, 0]])[[0, 2, 1]] @ np.array(
        [[1, 0, 0], [0, 0, 1], [0, -1, 0]]
    )
    moved = replace(house(), positions=37 * house().positions @ turn + 5, radius=37 * house().radius)
    result = cs.apply(moved, cs.preset(preset))
    back = replace(result, positions=(result.positions - 5) @ turn.T / 37)
    assert apart(back, cs.apply(house(), cs.preset(preset))) < 2e-3


@pytest.mark.parametrize("preset", PRESETS)
def test_dots_repeats_and_scribbles_among_lines_are_all_kept(preset):
    scribble = np.random.default_rng(0).normal((1, 0.3), 0.03, (400, 2))
    lines = [level(0), [[1, 0]], [[0.5, 0.0]] * 5, scribble, circle(0.002, (2, 0)), np.repeat(level(-0.5)[::33], 3, 0)]
    result = styled(drawing(*lines, closed=[0, 0, 0, 0, 1, 1]), preset)
    assert set(result.source) == set(range(len(lines))) and (np.diff(result.source) >= 0).all()
    assert np.isfinite(result.positions).all() and np.isfinite(result.time).all() and (result.radius >= 0).all()


def test_a_hand_keeps_near_the_lines_of_a_drawing():
    turn = np.linspace(0.5, np.pi - 0.5, 33)
    skull = np.column_stack([np.cos(turn), np.sin(turn)])
    lines = drawing(skull, level(0, -1, 1))
    strays = [
        apart(of(styled(lines, "copperplate", order=5, true_curves=False, whole_drawing=is_whole), 0), one(skull))
        for is_whole in (False, True)
    ]
    assert strays[1] < 0.5 * SIZE < strays[0]


def test_dots_too_far_apart_to_show_a_pattern_stay_on_their_line():
    dotted = drawing(level(0)[::9]).with_stroke_data(**{DOTTED: np.ones(1, bool)})
    assert np.allclose(styled(dotted, "vine").positions, dotted.positions)
