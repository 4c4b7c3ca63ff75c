"""Filled ribbons, and borders that were drawn round corners."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import shapely
from borders_drawn import HEART, LEAF, Line, as_strokes, oval

import curve_stylize as cs
from curve_stylize.colouring import Colouring
from curve_stylize.geometry.vectors import as_complex, as_vectors
from curve_stylize.library import learned_recipe
from curve_stylize.strokes import COLOURING, FILL_GROUP
from curve_stylize.style.borders import Border, Mark
from curve_stylize.style.learning.editing import draw_examples
from curve_stylize.style.learning.relearning import relearn

BLUE = Colouring(line=(0.0, 0.0, 0.2, 1.0), fill=(0.2, 0.5, 0.9, 1.0))
X = np.linspace(0, 7, 200)
STRIP = Line(np.array([-0.6j, 7 - 0.6j, 7 + 0.6j, 0.6j]), BLUE)
RIBBONS = {
    "bare": [STRIP],
    "hearts": [STRIP, *(Line(0.7 + 1.4 * index + 0.7 * HEART, LEAF) for index in range(5))],
    "scallops": [Line(np.append(X - 0.3j - 0.5j * np.abs(np.sin(X * np.pi / 1.4)), X[::-1] + 0.3j), BLUE)],
}
TURN = np.exp(2j * np.pi * np.arange(90) / 90)
FRAME = np.array([0, 8, 8 + 6j, 6j, 0])
CORNERED = {"frame": FRAME, "U": FRAME[:4], "L": FRAME[:3]}


def lay(style, *lines, closed=False, **settings):
    strokes = cs.Strokes.from_polylines(map(as_vectors, lines), closed)
    return cs.apply(strokes, learned_recipe(style).changed(size=style.size, **settings))


def blue_of(result):
    return result.select(np.array([own == BLUE for own in result.stroke_data[COLOURING]]))


def polygons(strokes):
    return [shapely.make_valid(shapely.Polygon(points[:, :2])) for points in strokes.polylines()]


@pytest.mark.parametrize("whole_drawing", [True, False])
@pytest.mark.parametrize("name", RIBBONS)
def test_a_ribbon_is_one_fill_on_a_line_and_on_a_ring(name, whole_drawing):
    style = cs.learn(as_strokes(RIBBONS[name]))
    band = blue_of(lay(style, np.array([0, 30 + 0j]), whole_drawing=whole_drawing))
    assert band.closed.tolist() == [True]
    assert band.stroke_data[FILL_GROUP][0] > 0
    assert polygons(band)[0].contains(shapely.LineString([(0.1, 0), (29.9, 0)]))

    rings = blue_of(lay(style, 9 * TURN, closed=True, whole_drawing=whole_drawing))
    assert rings.closed.tolist() == [True, True]
    assert len(set(rings.stroke_data[FILL_GROUP])) == 1
    assert shapely.symmetric_difference(*polygons(rings)).contains(shapely.LinearRing(as_vectors(9 * TURN)[:, :2]))


def test_a_ribbon_passes_from_stroke_to_stroke_with_no_gap_and_no_line_across_it():
    band = blue_of(lay(cs.learn(as_strokes([STRIP])), np.array([0, 14 + 0j]), np.array([30, 14 + 0j])))
    assert band.source.tolist() == [0, 1]
    assert len(set(band.stroke_data[FILL_GROUP])) == 2
    assert shapely.union_all(polygons(band)).buffer(1e-6).contains(shapely.LineString([(0.1, 0), (29.9, 0)]))
    unlined = band.positions[band.radius == 0]
    assert len(unlined) == 4
    assert np.abs(unlined[:, 0] - 14).max() < 0.5


@pytest.mark.parametrize("way", [1, -1])
def test_a_ribbon_goes_round_a_ring_of_several_strokes(way):
    ring = 9 * np.append(TURN, 1)[::way]
    band = blue_of(lay(cs.learn(as_strokes([STRIP])), ring[:31], ring[30:61], ring[60:]))
    assert band.source.tolist() == [0, 1, 2]
    filled = shapely.union_all(polygons(band)).buffer(1e-6)
    assert filled.area == pytest.approx(2 * np.pi * 9 * 1.2, rel=0.05)
    assert filled.contains(shapely.LineString(as_vectors(ring[1:-1])[:, :2]))


def test_a_ring_of_ribbon_has_no_seam_where_it_nears_another():
    band = blue_of(lay(cs.learn(as_strokes([STRIP])), 9 * TURN, 9 * TURN + 18.4, closed=True))
    assert band.source.tolist() == [0, 0, 1, 1]


def test_a_ribbon_is_edited_as_one_shape():
    style = cs.learn(as_strokes(RIBBONS["hearts"]))
    examples, guides = draw_examples(style, 1.0)
    assert blue_of(examples).closed.tolist() == [True]
    assert relearn(style, examples, guides).border == style.border

    positions = examples.positions.copy()
    positions[: examples.runs.counts[0], 1] *= 1.5
    wider = relearn(style, replace(examples, positions=positions), guides).border
    assert len(wider.ribbons) == 1
    assert wider.strands[0].points.imag.mean() == pytest.approx(1.5 * style.border.strands[0].points.imag.mean(), 0.1)


def test_a_long_filled_leaf_is_no_ribbon():
    assert not cs.learn(as_strokes([Line(oval(7, 1), LEAF)])).border.strands


def test_a_filled_strand_needs_its_other_edge():
    with pytest.raises(cs.StylizeError, match="other edge"):
        Border(marks=(Mark(points=np.array([0, 1 + 0j]), splices=np.arange(2), fill_group=1),), cuts=np.arange(2.0))


@pytest.mark.parametrize("tilt", [1, np.exp(0.4j)])
@pytest.mark.parametrize("stem", ["none", "whole", "by sides"])
@pytest.mark.parametrize("shape", CORNERED)
def test_a_border_drawn_round_corners_is_straightened(shape, stem, tilt):
    corners = CORNERED[shape]
    sides = [np.linspace(a, b, int(abs(b - a) / 2) + 1) for a, b in pairwise(corners)]
    places = np.unique(np.concatenate(sides))
    stems = {"none": [], "whole": [corners], "by sides": sides}[stem]
    lines = [*(Line(own * tilt) for own in stems), *(Line(place * tilt + HEART, LEAF) for place in places)]
    style = cs.learn(as_strokes(lines))
    assert len(style.border.strands) == (stem != "none")

    result = lay(style, np.array([0, 30 + 0j]))
    hearts = [as_complex(own) for own in result.select(result.stroke_data[FILL_GROUP] > 0).polylines()]
    assert 13 <= len(hearts) <= 17
    for heart in hearts:  # whole, on the line, and upright as they were drawn
        assert np.ptp(heart.real) == pytest.approx(1, abs=0.15)
        assert abs(heart.imag.mean()) < 0.3
        assert heart[heart.imag.argmin()].real == pytest.approx((heart.real.min() + heart.real.max()) / 2, abs=0.1)
    assert np.abs(result.select(result.stroke_data[FILL_GROUP] == 0).positions[:, 1]).max(initial=0) < 0.2
