"""`trace`: filled shapes to the strokes of a writer."""

import numpy as np
import pytest
import shapely

import curve_stylize as cs
from curve_stylize.tracing.trace import trace_area

RADIUS = 0.05


def ink(*lines, radius=RADIUS):
    return shapely.union_all([shapely.LineString(line).buffer(radius) for line in lines])


def arc(centre, radius, start, stop):
    angles = np.radians(np.linspace(start, stop, 40))
    return (centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])).tolist()


def ends(strokes):
    return np.array([line[[0, -1], :2] for line in strokes.polylines()])


def overlap(area, strokes):
    inked = shapely.union_all(shapely.buffer(shapely.points(strokes.positions[:, :2]), strokes.radius))
    return inked.intersection(area).area / inked.union(area).area


def rectangle(left, bottom, right, top):
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]], float)


def test_strokes_run_straight_through_a_crossing_at_their_own_width():
    strokes = trace_area(ink([(0, 1), (1, 0)], [(1, 1), (0, 0)]))
    assert ends(strokes) == pytest.approx(np.array([[(0, 1), (1, 0)], [(1, 1), (0, 0)]]), abs=RADIUS)
    first, second = strokes.polylines()
    assert np.abs(first[:, 0] + first[:, 1] - 1).max() < RADIUS / 10
    assert np.abs(second[:, 0] - second[:, 1]).max() < RADIUS / 10
    assert strokes.radius == pytest.approx(RADIUS, rel=0.1)


def test_a_bar_has_no_bump_where_a_stem_meets_it():
    bar, stem = trace_area(ink([(0, 1), (1, 1)], [(0.5, 1), (0.5, 0)])).polylines()
    assert np.abs(bar[:, 1] - 1).max() < RADIUS / 10
    assert stem[0, 1] > stem[-1, 1]


def test_an_h_goes_back_up_its_stem():
    area = ink([(0, 1.6), (0, 0)], [*arc((0.35, 0.55), 0.35, 180, 0), (0.7, 0)])
    strokes = trace_area(area)
    assert ends(strokes) == pytest.approx(np.array([[(0, 1.6), (0.7, 0)]]), abs=RADIUS)
    assert overlap(area, strokes) > 0.93


def test_a_box_is_written_as_a_chinese_one_is():
    strokes = trace_area(ink([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)]))
    assert ends(strokes)[:, 0] == pytest.approx(np.array([(0, 1), (0, 1)]), abs=2 * RADIUS)
    assert ends(strokes)[:, 1] == pytest.approx(np.array([(1, 0), (1, 0)]), abs=2 * RADIUS)


def test_serifs_go_with_their_stem():
    area = ink([(0, 0), (0, 1)]).union(ink([(-0.2, 0), (0.2, 0)], [(-0.2, 1), (0.2, 1)], radius=0.015))
    strokes = trace_area(area)
    assert len(strokes) == 1
    assert ends(strokes)[0, :, 1] == pytest.approx([1, 0], abs=RADIUS)
    assert overlap(area, strokes) > 0.9


def test_letters_go_from_the_left_and_a_dot_follows_its_stem():
    letters = [ink([(0, 0), (0, 0.6)]), shapely.Point(0, 0.85).buffer(0.07), ink(arc((0.6, 0.3), 0.3, 0, 360))]
    stem, dot, ring = trace_area(shapely.union_all(letters)).polylines()
    assert stem[0, 1] > stem[-1, 1]
    assert dot == pytest.approx(np.array([[0, 0.85, 0]]), abs=0.01)
    assert shapely.LinearRing(ring[:, :2]).is_ccw


def test_rows_go_from_the_top():
    stems = [[(x, y), (x, y + 1)] for y in (2, 0) for x in (0, 0.5, 1)]
    assert ends(trace_area(ink(*stems)))[:, 1] == pytest.approx(np.array(stems)[:, 0], abs=RADIUS)


def test_a_broad_area_is_swept_and_its_limb_is_a_stroke():
    area = shapely.Point(0, 0).buffer(1).union(ink([(0, 0), (4, 0)]))
    strokes = trace_area(area)
    assert strokes.radius.max() < 0.3
    assert overlap(area, strokes) > 0.93
    assert ends(strokes)[-1, 1] == pytest.approx([4, 0], abs=RADIUS)


def test_widest_decides_whether_a_lone_disc_is_a_dot():
    disc = shapely.Point(0, 0).buffer(1)
    assert trace_area(disc, widest=3).radius == pytest.approx([1], rel=0.02)
    assert trace_area(disc).radius.max() < 0.3


def test_outlines_are_filled_by_the_nonzero_rule():
    cross = [rectangle(-5, -0.5, 5, 0.5), rectangle(-0.5, -5, 0.5, 5)]
    assert len(cs.trace(cs.Strokes.from_polylines(cross, closed=True))) == 2
    frame = cs.trace(cs.Strokes.from_polylines([rectangle(-5, -5, 5, 5), rectangle(-4, -4, 4, 4)[::-1]], closed=True))
    assert np.abs(frame.positions).max(axis=1).min() > 4
    bow = cs.trace(cs.Strokes.from_polylines([[(-5, -1), (5, 1), (5, -1), (-5, 1)]], closed=True))
    assert bow.positions[:, 0].min() < -4 and bow.positions[:, 0].max() > 4


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
@pytest.mark.parametrize("axes", [[(1, 0, 0), (0, 0, 1)], [(0.8, 0.6, 0), (0, 0, 1)]])
def test_scale_and_plane_change_nothing(scale, axes):
    outline = shapely.get_coordinates(ink([(0, 1.6), (0, 0)], [*arc((0.35, 0.55), 0.35, 180, 0), (0.7, 0)]))
    plain = cs.trace(cs.Strokes.from_polylines([outline], closed=True))
    moved = cs.trace(cs.Strokes.from_polylines([(outline @ axes + 3) * scale], closed=True))
    assert moved.positions / scale - 3 == pytest.approx(plain.positions[:, :2] @ axes, abs=1e-4)
    assert moved.radius / scale == pytest.approx(plain.radius, abs=1e-4)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([], "no area"),
        ([[(1, 1)]], "no area"),
        ([[(0, 0), (1, 1), (2, 2)]], "no area"),
        ([[(0, 0), (1, 0), (np.nan, 1)]], "not a number"),
        ([[(0, 0), (1, 0), (1e200, 1)]], "beyond"),
        ([[(0, 0), (1, 0), (1e12, 1)]], "far"),
        ([[(0, 0, 0), (1, 0, 0), (1, 1, 1), (0, 1, -1)]], "one plane"),
    ],
)
def test_unusable_outlines_are_refused_with_their_cause(lines, cause):
    with pytest.raises(cs.StylizeError, match=cause):
        cs.trace(cs.Strokes.from_polylines(lines, closed=True))
