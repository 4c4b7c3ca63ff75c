"""From a picture of a band to the right style, with no setting touched."""

import warnings
from dataclasses import replace

import borders_drawn as drawn
import numpy as np
import pytest
from borders_drawn import HEART, LEAF, RED, SEEN_AS, Line, as_strokes, bend, draw, oval

import curve_stylize as cs
from curve_stylize.geometry.vectors import as_complex, as_vectors
from curve_stylize.library import learned_recipe
from curve_stylize.proposals import Proposals
from curve_stylize.strokes import COLOURING, FILL_GROUP
from curve_stylize.style.learning.editing import draw_examples
from curve_stylize.style.learning.learn import learn
from curve_stylize.style.learning.recent import count_recent
from curve_stylize.style.learning.relearning import relearn

X = np.linspace(0, 7, 300)
WAVE = X + 0.3j * np.sin(5 * X)
FISH = [oval(2, 0.7), np.array([-0.95, -1.6 + 0.35j, -1.6 - 0.35j, -0.95]), np.array([0.6 + 0.1j])]
PARTS = {  # strands and motifs
    drawn.hearts: (0, 5),
    drawn.stars: (0, 5),
    drawn.chain: (0, 7),
    drawn.braid: (2, 0),
    drawn.branch: (1, 8),
    drawn.footprints: (0, 5),
    drawn.triple: (3, 0),
}
PLACES = {"slanted": lambda points: points * np.exp(2.5j), "vertical": lambda points: points * 1j, "arch": bend(3.0)}


def plain(*lines):
    return as_strokes([Line(np.asarray(points, complex)) for points in lines])


def parts_of(style):
    border = style.border
    return len(border.strands), len({mark.motif for mark in border.marks if mark.splices is None})


def on_a_line(style, length=20):
    line = cs.Strokes.from_polylines([[[0, 0], [length, 0]]])
    return cs.apply(line, learned_recipe(style).changed(size=style.size))


@pytest.mark.parametrize("border", SEEN_AS)
def test_an_ordinary_border_is_learned_at_the_first_try(border):
    proposal = Proposals(draw(border)).choose()
    assert (proposal.seen_as, proposal.warning) == (SEEN_AS[border], "")
    assert proposal.resemblance > 0.85
    if border in PARTS:
        assert parts_of(proposal.style) == PARTS[border]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("border", PARTS)
def test_it_may_be_drawn_anywhere_in_any_order(border, place):
    strokes = draw(border, 1, PLACES[place])
    shuffled = strokes.select(np.random.default_rng(0).permutation(len(strokes)))
    assert parts_of(learn(shuffled)) == PARTS[border]


@pytest.mark.parametrize("border", [drawn.hearts, drawn.braid, drawn.branch])
def test_a_ring_is_straightened(border):
    assert parts_of(learn(draw(border, 1, bend(7.05 / (2 * np.pi))))) == PARTS[border]


@pytest.mark.parametrize("turns", [True, False])
def test_motifs_on_a_ring_are_not_sheared_and_stay_upright_if_drawn_so(turns):
    spokes = np.exp(2j * np.pi * np.arange(8) / 8)
    style = learn(plain(*(2j * spoke + HEART * (spoke if turns else 1) for spoke in spokes)))
    assert style.border.upright != turns
    for mark in style.border.marks:
        shape = (mark.points - mark.points[0]) * style.size + HEART[0]
        assert np.abs(shape[:, None] - HEART).min(axis=1).max() < 0.02


def test_a_long_line_carries_doodles_with_loose_parts_whole():
    fishes = [[part * (1 + 0.1j * index) + left for part in FISH] for index, left in enumerate((0, 2.9, 6.4, 9.3))]
    style = cs.learn(plain(*(part for fish in fishes for part in fish)))
    assert parts_of(style) == (0, 4)
    lines = [as_complex(line) for line in on_a_line(style, 40).polylines()]
    bodies = [line for line in lines if np.ptp(line.real) > 1.5]
    assert len(bodies) >= 11 and len(lines) == 3 * len(bodies)
    starts = np.array([line[0] for line in lines])
    for body in bodies:
        misses = [max(np.abs(starts - body[0] - (part[0] - fish[0][0])).min() for part in fish) for fish in fishes]
        assert min(misses) < 0.05


def test_a_wide_doodle_and_a_sun_are_each_one_motif():
    rays = [np.array([0.7, 1.1]) * np.exp(2j * np.pi * index / 10) for index in range(10)]
    for doodle in (FISH, [oval(1.2, 1.2), *rays]):
        assert parts_of(learn(plain(*doodle))) == (0, 1)


def test_rows_that_lie_apart_are_more_examples_and_near_ones_are_one_band():
    hearts = [HEART + 1.4 * index for index in range(4)]
    apart = learn(plain(*hearts, *(heart - 2.5j for heart in hearts)))
    near = learn(plain(*hearts, *(heart - 1.1j for heart in hearts)))
    assert (len(apart.border.widths), len(near.border.widths)) == (8, 4)


def test_a_stem_may_be_drawn_in_two_goes():
    stem, *leaves = drawn.branch(np.random.default_rng(0))
    halves = [Line(stem.points[:125]), Line(stem.points[:119:-1] + 0.02j)]
    assert parts_of(learn(as_strokes([*halves, *leaves]))) == (1, 8)


def test_wiggles_and_stitches_are_still_lines():
    stitches = [[x, x + 0.3 + 0.5j] for x in range(6)]
    for lines in ([WAVE], [WAVE, WAVE - 2j], stitches):
        assert learn(plain(*lines)).border is None


def test_a_guide_says_which_side_the_motifs_are_on():
    style = learn(draw(drawn.hearts), plain([6.5 - 0.8j, -0.7 - 0.8j]))
    assert parts_of(style) == (0, 5)
    assert on_a_line(style).positions[:, 1].min() == pytest.approx(0.25, abs=0.12)


def test_colours_and_fills_are_kept_but_plain_ink_is_not():
    branch, prints = (learn(draw(border)).border for border in (drawn.branch, drawn.footprints))
    assert [mark.colouring for mark in branch.marks if mark.fill_group] == [LEAF] * 8
    assert all(mark.fill_group and mark.colouring is None for mark in prints.marks)
    assert learn(as_strokes([Line(WAVE, RED)])).colouring == RED
    assert learn(plain(WAVE)).colouring is None


def test_holes_and_opacity_are_kept():
    rings = [as_vectors(oval(size, size) + 1.4 * index) for index in range(3) for size in (1, 0.5)]
    strokes = cs.Strokes.from_polylines(rings, True, fills="#ff0000", fill_groups=[1, 1, 2, 2, 3, 3])
    result = on_a_line(learn(strokes.with_values(opacity=np.full(strokes.runs.total, 0.5))))
    assert set(np.unique(result.stroke_data[FILL_GROUP], return_counts=True)[1]) == {2}
    np.testing.assert_allclose(result.point_data["opacity"], 0.5)


def test_a_reading_that_fails_its_check_says_what_to_try():
    hearts = draw(drawn.hearts)
    with pytest.warns(UserWarning, match="doesn't look like the example. Draw one unbroken line"):
        assert cs.learn(hearts, seen_as="line").border is None
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert cs.learn(hearts) == cs.propose(hearts)[0].style
    with pytest.raises(cs.StylizeError, match="can be seen as 'row'"):
        cs.learn(hearts, seen_as="strands")


def test_other_readings_are_offered_only_in_doubt():
    assert [own.seen_as for own in Proposals(draw(drawn.one_loop)).contenders] == ["repeat", "motif"]
    assert [own.seen_as for own in Proposals(draw(drawn.hearts)).contenders] == ["row"]


@pytest.mark.parametrize("border", [drawn.hearts, drawn.branch, drawn.braid, drawn.footprints, drawn.one_heart])
def test_the_last_picture_is_told_from_an_earlier_drawing(border):
    picture = draw(border)
    earlier = plain(oval(5, 3) + 3 + 3.5j, [-2 - 2j, 9 - 2.5j])
    assert count_recent(cs.Strokes.join([earlier, picture])) == len(picture)


def test_a_second_try_at_a_wiggle_is_taken_alone():
    assert count_recent(plain(WAVE, WAVE - 2j)) == 1


@pytest.mark.parametrize("border", [drawn.branch, drawn.braid, drawn.footprints, drawn.one_loop])
def test_untouched_examples_give_the_same_border(border):
    style = learn(draw(border))
    moved = [replace(own, positions=3 * own.positions + [1, 2, 0]) for own in draw_examples(style, 0.25)]
    assert relearn(style, *(own.with_values(radius=3 * own.radius) for own in moved)) == style


def test_a_touched_up_border_keeps_its_tiles_and_a_shortened_one_is_cut_anew():
    style = learn(draw(drawn.hearts))
    examples, guides = draw_examples(style, 1.0)
    dot = as_strokes([Line(oval(0.1, 0.1) + 0.5, RED)])
    dotted = relearn(style, cs.Strokes.join([examples, dot]), guides).border
    assert dotted.marks[:5] == style.border.marks and (dotted.cuts == style.border.cuts).all()
    assert (dotted.marks[5].motif, dotted.marks[5].colouring) == (0, RED)
    assert parts_of(relearn(style, examples.select(np.arange(3)), guides)) == (0, 3)


def test_a_coloured_line_is_edited_in_its_colour():
    style = learn(as_strokes([Line(WAVE, RED)]))
    examples, guides = draw_examples(style, 0.25)
    assert examples.stroke_data[COLOURING].tolist() == [RED] and relearn(style, examples, guides) == style


def test_a_border_is_not_combined():
    with pytest.raises(cs.StylizeError, match="border of motifs or strands can't be combined"):
        cs.combined(learn(draw(drawn.hearts)), cs.preset("cloud").style)
