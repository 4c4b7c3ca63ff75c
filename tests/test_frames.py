import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from shapes import apart, circle, one, through, wave

import curve_stylize as cs

LINES = [wave(), circle(at=(0.5, 0.7)), wave(1, 0.2, 1, (0, -0.5))]
RECIPE = cs.preset("coastline", size=0.05)


def key(lines, closed=(False, True, False)):
    return cs.Strokes.from_polylines(lines, closed)


@pytest.mark.parametrize("name", ["coastline", "skyline", "fur", "loose-sketch"])
def test_the_pattern_follows_strokes_that_are_moved_reversed_restarted_and_reordered(name):
    shift = np.array([0.03, 0.01])
    later = key(
        [LINES[2][::-1] + shift, LINES[0] + shift, np.roll(LINES[1], 31, axis=0)[::-1] + shift], (False, False, True)
    )
    first, second = cs.apply_frames([key(LINES), later], cs.preset(name, size=0.05))
    for old, new in ((0, 1), (1, 2), (2, 0)):
        moved = cs.Strokes.from_polylines(
            [line[:, :2] + shift for line in first.select(first.source == old).polylines()], old == 1 and name != "fur"
        )
        assert apart(moved, second.select(second.source == new)) < 0.005


def test_a_reversed_stroke_keeps_its_own_direction():
    _, second = cs.apply_frames([one(LINES[0]), one(LINES[0][::-1])], RECIPE)
    assert np.allclose(second.positions[[0, -1], :2], LINES[0][[-1, 0]]) and (np.diff(second.time) >= 0).all()


def test_the_first_key_is_plain_apply_and_an_added_key_disturbs_none():
    keys = [key([line * (1 + 0.02 * index) for line in LINES]) for index in range(4)]
    without, with_all = cs.apply_frames([keys[0], keys[1], keys[3]], RECIPE), cs.apply_frames(keys, RECIPE)
    assert np.array_equal(with_all[0].positions, cs.apply(keys[0], RECIPE).positions)
    assert np.allclose(without[2].positions, with_all[3].positions)


def test_new_and_much_longer_strokes_get_their_own_pattern():
    frames = [one(LINES[0]), cs.Strokes.from_polylines([]), key([circle(), LINES[0] * 1.8], False)]
    first, empty, last = cs.apply_frames(frames, cs.preset("zigzag", size=0.05))
    assert not len(empty) and last.pattern[0] != last.pattern[1]
    assert last.runs.counts[1] == pytest.approx(1.8 * first.runs.total, rel=0.2)


TOP = np.eye(3)[:2]
FRONT = np.eye(3)[[0, 2]]
SIDE = np.eye(3)[[1, 2]]
STEM = through([(-0.3, 1), (-0.3, 0)])


def turned_about_z(line, degrees):
    return Rotation.from_euler("z", degrees, degrees=True).apply(line)


def stroke(strokes, index):
    return strokes.select(strokes.source == index)


@pytest.mark.parametrize("name", ["brush", "curls", "skyline"])
@pytest.mark.parametrize("plane", [TOP, FRONT, SIDE], ids=["top", "front", "side"])
def test_a_shot_that_begins_with_one_straight_line_ends_flat_and_still(name, plane):
    lines = [line @ plane for line in (STEM, wave(), circle(at=(0.5, 0.7)))]
    keys = [key(lines[:count], False) for count in (1, 2, 3, 3)]
    _, second, third, last = cs.apply_frames(keys, cs.preset(name, size=0.1))
    assert np.abs(last.positions @ np.cross(*plane)).max() < 1e-6
    assert apart(stroke(second, 1), stroke(last, 1)) < 1e-3
    assert apart(third, last) < 1e-3


def test_a_shot_that_ends_with_one_straight_line_keeps_its_plane():
    lines = [STEM @ FRONT, wave() @ FRONT]
    first, last = cs.apply_frames([key(lines, False), key(lines[:1], False)], RECIPE)
    assert apart(stroke(first, 0), last) < 1e-3


@pytest.mark.parametrize("name", ["cloud", "loose-sketch"])
def test_strokes_in_different_planes_each_turn_in_their_own(name):
    def lines(degrees):
        spin = Rotation.from_euler("z", degrees, degrees=True).as_matrix()[:2, :2]
        flat = wave(at=(-0.5, 0)) @ spin.T
        return [flat @ plane + 2 * np.cross(*plane) for plane in (TOP, FRONT, SIDE)]

    first, second = cs.apply_frames([key(lines(0), False), key(lines(20), False)], cs.preset(name, size=0.1))
    for index, plane in enumerate((TOP, FRONT, SIDE)):
        turn = Rotation.from_rotvec(20 * np.cross(*plane), degrees=True)
        assert np.allclose(stroke(second, index).positions, turn.apply(stroke(first, index).positions), atol=2e-3)


def test_a_ring_that_is_edge_on_to_the_rest_of_the_drawing_holds_still():
    ground = circle(3) @ TOP
    ring = (circle() * [1, 1.5]) @ FRONT
    keys = [key([ground, line], True) for line in (ring, np.roll(ring, 31, axis=0)[::-1])]
    first, second = cs.apply_frames(keys, RECIPE)
    assert apart(stroke(first, 1), stroke(second, 1)) < 0.005


def test_a_pattern_keeps_its_side_while_its_plane_turns_away_from_the_viewer():
    angles = range(40, 121, 10)
    keys = [one(turned_about_z(wave(at=(-0.5, 0)) @ FRONT, -angle)) for angle in angles]
    first, *_, last = cs.apply_frames(keys, cs.preset("cloud", size=0.1))
    assert np.allclose(last.positions, turned_about_z(first.positions, angles[0] - angles[-1]), atol=2e-3)


def test_a_pattern_on_a_helix_does_not_spin():
    turn = np.linspace(0, 12 * np.pi, 400)
    helix = np.column_stack([0.3 * np.cos(turn), 0.3 * np.sin(turn), turn / 10])
    keys = [one(helix * squash) for squash in ([1.02, 0.98, 1], [0.98, 1.02, 1])]
    first, second = cs.apply_frames(keys, cs.preset("cloud", size=0.2))
    assert np.abs(first.positions - second.positions).max() < 0.03
