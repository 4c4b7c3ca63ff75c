"""Overdrawn strokes become one line, under Clean Up and under a pattern, and deliberate ones stay as drawn."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

import curve_stylize as cs
from curve_stylize.drawing.overdrawn.merging import merge_overdrawn
from curve_stylize.drawing.overdrawn.tracks import sample_evenly
from curve_stylize.strokes import FILLED, OPACITY, PAINT, UNLINED

ALONG = np.linspace(0, 1, 80)
CLEAN_UP = cs.preset("clean-up").changed(size=0.05)
PATTERN = cs.preset("cloud").changed(size=0.07)
both_uses = pytest.mark.parametrize("recipe", [CLEAN_UP, PATTERN], ids=["clean-up", "pattern"])


def draw(*lines, closed=False):
    """Strokes from lines of complex numbers."""
    return cs.Strokes.from_polylines([np.column_stack([line.real, line.imag]) for line in lines], closed=closed)


def segment(start, stop):
    return start + (stop - start) * ALONG + 0j


def roughen(line, count, stray=0.004, seed=0):
    """Several tries at a line, each of which drifts from side to side."""
    along = np.linspace(0, 1, len(line))
    phases = np.random.default_rng(seed).uniform(0, 7, (count, 2))
    return [line + stray * (np.sin(7 * along + x) + 1j * np.sin(9 * along + y)) for x, y in phases]


def ring(start, laps):
    return 0.5 * np.exp(2j * np.pi * (start + laps * np.linspace(0, 1, int(100 * laps))))


def flat(strokes, index=0):
    return strokes.polylines()[index] @ [1, 1j, 0]


def distance_to(strokes, index, points):
    line = strokes.select(np.array([index]))
    return KDTree(sample_evenly(line.positions, line.arc, np.array([50_000]))).query(points)[0]


@both_uses
def test_tries_at_a_line_become_that_line(recipe):
    first, second, third = roughen(segment(1, 0), 3)
    bundles = merge_overdrawn(draw(segment(0.5j, 1 + 0.5j), first, second[::-1], third[::-1]), recipe)
    assert bundles.line_of.tolist() == [0, 1, 1, 1]
    assert bundles.is_new.tolist() == [False, True]
    assert bundles.lines.pattern.tolist() == [0, 1]
    line = flat(bundles.lines, 1)
    assert np.abs(line.imag).max() < 0.005
    assert line.real[[0, -1]] == pytest.approx([1, 0], abs=0.01)
    assert 50 < len(line) < 130


@both_uses
def test_identical_copies_merge(recipe):
    corner = np.array([0, 1, 1 + 1j])
    lines = merge_overdrawn(draw(corner, corner), recipe).lines
    assert len(lines) == 1
    assert distance_to(lines, 0, draw(corner).positions).max() < 0.002


@both_uses
@pytest.mark.parametrize("arcs", [[(0, 3.2)], [(0, 1.3), (0.5, 1.2)], [(start / 7, 0.35) for start in range(7)]])
def test_a_ring_gone_round_again_is_one_closed_line(recipe, arcs):
    strokes = draw(*(roughen(ring(*arc), 1, 0.005, seed)[0] for seed, arc in enumerate(arcs)))
    lines = merge_overdrawn(strokes, recipe).lines
    assert lines.closed.tolist() == [True]
    assert np.abs(flat(lines)) == pytest.approx(0.5, abs=0.009)
    assert lines.arc.length[0] == pytest.approx(np.pi, rel=0.02)


@both_uses
def test_a_scrub_is_one_line(recipe):
    tries = roughen(segment(0, 1), 5)
    lines = merge_overdrawn(draw(np.concatenate([line[:: (-1) ** n] for n, line in enumerate(tries)])), recipe).lines
    assert lines.arc.length == pytest.approx([1], abs=0.03)


@both_uses
def test_feathered_strokes_make_one_long_line(recipe):
    strokes = [roughen(segment(x, x + 0.2), 1, 0.002, seed)[0] for seed, x in enumerate(np.linspace(0, 0.8, 9))]
    assert merge_overdrawn(draw(*strokes), recipe).lines.arc.length == pytest.approx([1], abs=0.02)


@both_uses
def test_a_corner_stays_sharp(recipe):
    tries = roughen(np.concatenate([segment(1j, 0), segment(0, 1)]), 4, 0.005)
    line = flat(merge_overdrawn(draw(*tries), recipe).lines)
    steps = np.diff(line)
    assert np.abs(np.angle(steps[1:] / steps[:-1])).max() == pytest.approx(np.pi / 2, abs=0.15)
    assert np.abs(line).min() < 0.006


@both_uses
def test_a_branch_is_split_and_loses_nothing(recipe):
    arms = [segment(0, 1) + 1j * side * np.maximum(ALONG - 0.6, 0) ** 2 for side in (1.5, -1.5)]
    strokes = draw(*roughen(arms[0], 3, 0.002), *roughen(arms[1], 3, 0.002, seed=1))
    lines = merge_overdrawn(strokes, recipe).lines
    assert len(lines) == 2
    assert np.minimum(*(distance_to(lines, index, strokes.positions) for index in (0, 1))).max() < 0.012


HATCHING = [segment(0.02j * row, 0.5 + 0.02j * row) for row in range(15)]
DELIBERATE = {
    "hatching": HATCHING,
    "fine hatching": [segment(0.01j * row, 0.3 + 0.01j * row) for row in range(40)],
    "cross-hatching": HATCHING + [segment(0.02 * row - 0.01j, 0.02 * row + 0.29j) for row in range(1, 25)],
    "double line": [segment(0, 1), segment(0.015j, 1 + 0.015j)],
    "double ring": [ring(0, 0.9), 0.95 * ring(0, 0.9)],
    "spiral": [ring(0, 4) * np.linspace(0.2, 1, 400)],
    "zigzag": [np.arange(20) * 0.02 + 0.3j * (np.arange(20) % 2)],
    "dashes": [segment(x, x + 0.07) for x in np.arange(10) / 10],
    "cross": [segment(-0.5, 0.5), segment(-0.3j, 0.7j)],
    "dots": [np.array([0j]), np.array([0j, 0j]), np.array([1j])],
}


@both_uses
@pytest.mark.parametrize("name", DELIBERATE)
def test_deliberate_lines_stay_as_drawn(recipe, name):
    strokes = draw(*DELIBERATE[name])
    assert merge_overdrawn(strokes, recipe).lines is strokes


def test_reach_decides_how_far_apart_strokes_merge():
    def count(gap, reach):
        return len(merge_overdrawn(draw(segment(0, 1), segment(0, 1) + 1j * gap), CLEAN_UP.changed(reach=reach)).lines)

    assert [count(0.004, reach) for reach in (0, 0.5, 1)] == [2, 1, 1]
    assert [count(0.012, reach) for reach in (0, 0.5, 1)] == [2, 2, 1]


@pytest.mark.parametrize("miss", [0.03, -0.015])
def test_overshoots_are_trimmed_and_gaps_closed(miss):
    corners = np.array([0, 1, 1 + 1j, 1j])
    ways = np.roll(corners, -1) - corners
    strokes = draw(*(segment(at - miss * way, at + (1 + miss) * way) for at, way in zip(corners, ways, strict=True)))
    lines = merge_overdrawn(strokes, CLEAN_UP).lines
    assert [flat(lines, index)[0] for index in range(4)] == pytest.approx(corners, abs=1e-6)
    assert lines.arc.length == pytest.approx(1, abs=1e-6)
    assert merge_overdrawn(strokes, PATTERN).lines is strokes


def test_a_gap_closes_onto_a_fills_outline_only_if_that_shows():
    strokes = draw(ring(0, 1)[:-1], segment(1.2, 0.515), closed=[True, False])
    filled = strokes.with_stroke_data(**{FILLED: np.array([True, False])})
    bundles = merge_overdrawn(filled, CLEAN_UP)
    assert bundles.is_new.tolist() == [False, True]
    assert flat(bundles.lines, 1)[-1] == pytest.approx(0.5, abs=1e-4)
    assert not merge_overdrawn(filled.with_stroke_data(**{UNLINED: np.array([True, False])}), CLEAN_UP).is_new.any()


@both_uses
def test_an_end_on_a_merged_stroke_stays_on_its_line(recipe):
    tries = roughen(segment(0, 1), 3, 0.006)
    lines = merge_overdrawn(draw(*tries, segment(0.4 + 0.5j, tries[1][30])), recipe).lines
    assert len(lines) == 2
    assert distance_to(lines, 0, lines.positions[-1]) < 2e-5


@both_uses
def test_strokes_that_continue_each_other_exactly_stay_apart(recipe):
    assert not merge_overdrawn(draw(segment(0, 0.5), segment(0.5, 1)), recipe).is_new.any()


@both_uses
@pytest.mark.parametrize("data", [{FILLED: [True, True]}, {UNLINED: [False, True]}, {PAINT: [3, 4]}])
def test_fills_and_other_paints_never_merge(recipe, data):
    strokes = draw(*roughen(segment(0, 1), 2)).with_stroke_data(**{name: np.array(data[name]) for name in data})
    assert len(merge_overdrawn(strokes, recipe).lines) == 2


@both_uses
def test_strokes_apart_in_depth_are_not_one_line(recipe):
    strokes = draw(*roughen(segment(0, 1), 2))
    strokes.positions[len(ALONG) :, 2] = 0.2
    assert len(merge_overdrawn(strokes, recipe).lines) == 2


@pytest.mark.parametrize(
    "recipe", [CLEAN_UP.changed(whole_drawing=False), PATTERN.changed(strength=0), cs.preset("brush").changed(size=0.1)]
)
def test_nothing_merges_unless_asked(recipe):
    strokes = draw(*roughen(segment(0, 1), 3))
    assert merge_overdrawn(strokes, recipe).lines is strokes


def test_more_passes_make_a_heavier_darker_line_with_all_its_data():
    def merge(count):
        strokes = draw(*roughen(segment(0, 1), count, 0.002))
        total = strokes.runs.total
        data = {OPACITY: np.full(total, 0.3, np.float32), "colour": np.ones((total, 4)), "flag": np.ones(total, bool)}
        strokes = strokes.with_values(radius=np.full(total, 0.002), time=np.tile(2 * ALONG, count), **data)
        return merge_overdrawn(strokes, CLEAN_UP).lines

    light, heavy = merge(2), merge(12)
    assert 0.002 < light.radius.mean() < heavy.radius.mean() < 0.004
    assert 0.3 < light.point_data[OPACITY].mean() < heavy.point_data[OPACITY].mean() <= 1
    assert [values.dtype for values in heavy.point_data.values()] == [np.float32, float, bool]
    assert heavy.point_data["colour"] == pytest.approx(np.ones((heavy.runs.total, 4)))
    assert (np.diff(heavy.time) > 0).all()
    assert heavy.time[[0, -1]] == pytest.approx([0, 2], abs=0.1)


def rough_sketch():
    return draw(*roughen(ring(0, 0.8), 3), *roughen(segment(-0.52, 0.2j), 3, seed=1), segment(0.1, 0.3 - 0.1j))


@both_uses
@pytest.mark.parametrize("scale", [1e-4, 300])
def test_turning_moving_and_scaling_change_nothing(recipe, scale):
    def place(points):
        return scale * (Rotation.from_rotvec([0.7, -1.1, 0.4]).apply(points) + np.array([5, -3, 2]))

    strokes = rough_sketch()
    placed = merge_overdrawn(
        replace(strokes, positions=place(strokes.positions)), recipe.changed(size=recipe.size * scale)
    )
    assert placed.lines.positions == pytest.approx(
        place(merge_overdrawn(strokes, recipe).lines.positions), abs=1e-6 * scale
    )


@both_uses
def test_each_drawing_of_a_page_is_treated_as_if_alone(recipe):
    strokes = rough_sketch()
    page = cs.Strokes.join(
        [replace(strokes, positions=strokes.positions + np.array([1.3 * n, 0, 0])) for n in range(6)]
    )
    alone = merge_overdrawn(strokes, recipe).lines
    assert merge_overdrawn(page, recipe).lines.arc.length == pytest.approx(np.tile(alone.arc.length, 6))


@both_uses
def test_broken_and_repeated_points_do_no_harm(recipe):
    strokes = draw(*(line.repeat(2) for line in roughen(segment(0, 1), 3)), segment(1j, 1 + 1j), np.array([0.5j]))
    strokes.positions[[5, -9]] = np.nan
    bundles = merge_overdrawn(strokes, recipe)
    assert bundles.is_new.tolist() == [True, False, False]
    assert np.isfinite(bundles.lines.polylines()[0]).all()
    np.testing.assert_array_equal(bundles.lines.polylines()[1], strokes.polylines()[3])


def test_the_preset_gives_each_line_its_leader_as_source():
    assert cs.apply(rough_sketch(), cs.preset("clean-up")).source.tolist() == [0, 3, 6]


@both_uses
def test_a_scribble_stays_as_drawn_while_a_line_beside_it_merges(recipe):
    ends = np.random.default_rng(0).uniform(0, 0.5, (1000, 2, 2)) @ [1, 1j]
    tries = roughen(segment(2, 3), 3)
    bundles = merge_overdrawn(draw(*tries, *ends), recipe)
    assert bundles.line_of[:4].tolist() == [0, 0, 0, 1]
    assert bundles.is_new[1:].mean() < 0.05


def test_very_many_tries_at_one_line_are_no_scribble():
    assert len(merge_overdrawn(draw(*roughen(segment(0, 1), 60)), PATTERN).lines) == 1


def test_a_pattern_keeps_a_spike_of_two_strokes():
    strokes = draw(segment(0, 0.3), segment(0, 0.3 + 0.027j))
    assert merge_overdrawn(strokes, PATTERN).lines is strokes


def test_a_pattern_keeps_a_jagged_line_under_a_scrap():
    fur = np.arange(20) * 0.05 + 0.3j * (np.arange(20) % 2)
    strokes = draw(fur, segment(fur[4], fur[5]) + 0.002)
    assert merge_overdrawn(strokes, PATTERN).lines is strokes


def farthest_from_lines(strokes, lines):
    return np.min([distance_to(lines, index, strokes.positions) for index in range(len(lines))], axis=0).max()


def lean(line, amount):
    return line + amount * line.imag


@both_uses
@pytest.mark.parametrize("amount", [0, 0.2, 0.4])
def test_a_smile_that_leaves_an_overdrawn_chin_is_kept(recipe, amount):
    smile = 0.25 * ring(0.4, 0.5) * (1 - 0.3 * np.linspace(0, 1, 50) ** 3)
    face = [*roughen(0.25 * ring(0, 1.1), 4, 0.002), *roughen(smile, 2, 0.001, seed=1)]
    strokes = draw(segment(-0.1j, 1 - 0.3j), *(lean(line, amount) for line in face))
    bundles = merge_overdrawn(strokes, recipe)
    assert bundles.line_of.tolist() == [0, 1, 1, 1, 1, 2, 2]
    assert farthest_from_lines(strokes.select(np.arange(1, 7)), bundles.lines) < 0.012


SMALL_PARTS = {
    "arrowhead": [1 - segment(0, 0.06) * np.exp(0.3j * side) for side in (1, -1)],
    "fan": [0.2j + segment(0, 0.12) * np.exp(0.2j * ray) for ray in range(5)],
    "tight spiral": [0.2j + 0.12 * ring(0, 5) * np.linspace(0, 1, 500)],
}


@both_uses
@pytest.mark.parametrize("name", SMALL_PARTS)
def test_a_small_part_is_not_swallowed(recipe, name):
    strokes = draw(segment(0, 1), *SMALL_PARTS[name])
    assert farthest_from_lines(strokes, merge_overdrawn(strokes, recipe).lines) < 0.012


def test_a_ring_closes_though_its_ends_pass_each_other_widely():
    assert merge_overdrawn(draw(ring(0, 1.1) * np.linspace(1, 0.92, 110)), CLEAN_UP).lines.closed.tolist() == [True]


def count_corners(shape, amount):
    tries = [0.2j + lean(line, amount) for line in roughen(shape, 4, 0.002)]
    line = flat(merge_overdrawn(draw(segment(0, 1), *tries), CLEAN_UP).lines, 1)
    steps = np.roll(line, -1) - line
    return (np.abs(np.angle(steps / np.roll(steps, 1))) > 0.75).sum()


@pytest.mark.parametrize("amount", [0, 0.3, 0.6, 0.9])
def test_leaning_gives_a_small_ring_no_corners_and_takes_none_from_a_box(amount):
    assert count_corners(0.04 * ring(0, 1.1), amount) == 0
    box = np.concatenate([segment(0.15 * 1j**side, 0.15 * 1j ** (side + 1)) for side in range(5)])
    assert count_corners(box[40:] * np.exp(0.25j * np.pi), amount / 2) == 4
