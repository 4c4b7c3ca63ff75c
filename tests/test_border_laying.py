"""Borders on lines. They are built by hand here, so that learning plays no part."""

from itertools import pairwise

import numpy as np
import pytest
import shapely
from scipy.spatial import KDTree

import curve_stylize as cs
from curve_stylize.colouring import Colouring
from curve_stylize.geometry.vectors import as_complex, as_vectors
from curve_stylize.strokes import COLOURING, FILL_GROUP, FILLED
from curve_stylize.style.borders import Border, Mark

U = np.linspace(0, 1, 90)
RED, BLUE = (Colouring(line=(*colour, 1)) for colour in ((1, 0, 0), (0, 0, 1)))
FLAG = np.array([-0.3 - 0.3j, -0.3 + 0.3j, 0.3 + 0.2j, -0.1])  # like none of its mirror images
LINES = {
    "curve": (12 * U + 1.2j * np.sin(6 * U), False),
    "ring": (2.1 * np.exp(2j * np.pi * U[:-1]), True),
    "corner": (np.array([0, 5j, 6 + 5j]), False),
    "frame": (np.array([0, 7, 7 + 4j, 4j]), True),
}
everywhere = pytest.mark.parametrize("line", LINES)
both_ways = pytest.mark.parametrize("whole_drawing", [True, False])


def row(*shapes, **marks):
    motifs = [Mark(points=shape + index + 0.5, closed=True, motif=index, **marks) for index, shape in enumerate(shapes)]
    return Border(marks=tuple(motifs), cuts=np.arange(len(shapes) + 1.0))


def twist(colourings=(RED, BLUE), extra=()):
    """Two strands that change sides in each tile, and drift, so that no splice is exact."""
    x = np.linspace(0, 5, 101)
    strands = [
        Mark(
            points=x + 1j * (side * 0.2 * np.cos(np.pi * x) + 0.01 * x), splices=np.arange(6) * 20, colouring=colouring
        )
        for side, colouring in zip((1, -1), colourings, strict=True)
    ]
    return Border(marks=(*strands, *extra), cuts=np.arange(6.0))


def lay(border, *lines, closed=False, filled=None, **settings):
    strokes = cs.Strokes.from_polylines(map(as_vectors, lines), closed, radii=[0.02] * len(lines), filled=filled)
    return cs.apply(strokes, cs.Recipe(style=cs.Style(border=border), size=1.0, ink=False, **settings))


def lay_on(name, border, **settings):
    points, closed = LINES[name]
    return lay(border, points + 0j, closed=closed, **settings)


def shapes_of(result):
    return [as_complex(points) for points in result.polylines()]


def similarity(shape, original):
    """The factor that takes the original to the shape, and what is left over."""
    shape, original = shape - shape.mean(), original - original.mean()
    factor = np.vdot(original, shape) / np.vdot(original, original)
    return factor, np.abs(shape - factor * original).max()


@everywhere
@both_ways
def test_motifs_stay_rigid_and_apart_and_are_never_mirrored(line, whole_drawing):
    shapes = shapes_of(lay_on(line, row(FLAG, FLAG, FLAG), whole_drawing=whole_drawing))
    assert len(shapes) >= 9
    for shape in shapes:
        factor, misfit = similarity(shape, FLAG)
        assert misfit < 1e-9 and 0.85 < abs(factor) < 1.001
    centres = as_vectors(np.array([shape.mean() for shape in shapes]))
    assert KDTree(centres).query(centres, k=2)[0][:, 1].min() > 0.7


def test_a_motif_sits_on_each_corner():
    dots = np.concatenate(shapes_of(lay_on("frame", row(np.zeros(1, complex)))))
    assert len(dots) >= 18
    assert np.abs(dots[:, None] - LINES["frame"][0]).min(axis=0).max() < 1e-6


@both_ways
def test_motifs_are_the_right_way_up_whichever_way_the_line_runs(whole_drawing):
    for line in (8 * U + 0j, 8 * U[::-1] + 0j):
        for flip, up in ((False, 1), (True, -1)):
            shapes = shapes_of(lay(row(FLAG), line, flip=flip, whole_drawing=whole_drawing))
            assert [similarity(shape, FLAG)[0] for shape in shapes] == pytest.approx([up] * 8)


def test_arrows_point_the_way_that_the_line_was_drawn():
    arrow = np.array([-0.3 - 0.2j, 0.3, -0.3 + 0.2j])
    shapes = shapes_of(lay(row(arrow), 8 * U[::-1] + 0j))
    assert [similarity(shape, arrow)[0] for shape in shapes] == pytest.approx([-1] * 8)


def test_upright_motifs_do_not_turn():
    border = Border(marks=row(FLAG).marks, cuts=np.arange(2.0), upright=True)
    assert np.allclose([np.angle(similarity(shape, FLAG)[0]) for shape in shapes_of(lay_on("ring", border))], 0)


@pytest.mark.parametrize("radius", [1.9, 2.05, 2.2, 2.35])
def test_left_and_right_alternate_all_round_a_ring(radius):
    feet = row(*(0.4 * FLAG + 0.3j * (-1) ** index for index in range(5)))
    shapes = shapes_of(lay(feet, radius * np.exp(2j * np.pi * U[:-1]), closed=True))
    is_outside = np.array([abs(shape.mean()) > radius for shape in shapes])
    assert (is_outside != np.roll(is_outside, 1)).all()


def test_all_motifs_are_used_and_the_seed_changes_their_order():
    border = row(*(FLAG * size for size in (1, 0.96, 0.92, 0.88)))
    takes = [
        [round(abs(similarity(shape, FLAG)[0]), 2) for shape in shapes_of(lay(border, 500 * U + 0j, seed=seed))]
        for seed in (0, 1)
    ]
    assert set(takes[0]) == {1, 0.96, 0.92, 0.88} and takes[0] != takes[1]


@everywhere
@both_ways
def test_strands_are_unbroken_and_keep_their_colours(line, whole_drawing):
    result = lay_on(line, twist(), whole_drawing=whole_drawing)
    assert result.stroke_data[COLOURING].tolist() == [RED, BLUE]
    assert result.arc.segment.max() < 0.15
    assert result.closed.tolist() == [LINES[line][1]] * 2


def test_strands_of_one_colour_change_places_without_a_kink():
    result = lay(twist((None, None)), 60 * U + 0j, mix=1.0)
    for shape in shapes_of(result):
        edges = np.diff(shape)
        assert np.abs(np.angle(edges[1:] / edges[:-1])).max() < 0.25


@everywhere
def test_a_leaf_stays_on_its_stem_and_over_it(line):
    leaves = [Mark(points=np.array([0, 0.1 + 0.3j, -0.1 + 0.3j]) + x + 0.5 + 0.01j * x, motif=x) for x in range(5)]
    *stems, leaves = np.split(np.array(shapes_of(lay_on(line, twist(extra=leaves))), object), [1, 2])
    on_stems = np.concatenate([stem[0] for stem in stems])
    assert len(leaves) >= 9 and max(np.abs(on_stems - leaf[0]).min() for leaf in leaves) < 0.05


def test_every_second_link_lies_over_both_of_its_neighbours():
    links = [
        Mark(points=np.array([-0.7, 0.7, 0.3j * (1 - x % 2)]) + x + 0.5, closed=True, motif=x) for x in (0, 2, 1, 3)
    ]
    shapes = shapes_of(lay(Border(marks=tuple(links), cuts=np.arange(5.0)), 12 * U + 0j))
    assert [bool(np.ptp(shape.imag) > 0.1) for shape in shapes] == [True] * 6 + [False] * 6


def test_each_stroke_of_a_contour_has_its_part_of_a_strand():
    result = lay(twist(), 2 * U + 0j, 4 - 2 * U + 0j, 4 + 6 * U + 0j)
    assert result.source.tolist() == [0, 0, 1, 1, 2, 2]
    for shape, (low, high) in zip(shapes_of(result)[::2], [(0, 2), (2, 4), (4, 10)], strict=True):
        assert (shape.real.min(), shape.real.max()) == pytest.approx((low, high), abs=0.11)


@both_ways
def test_a_filled_stroke_keeps_its_fill_under_the_marks(whole_drawing):
    result = lay_on("frame", row(FLAG, fill_group=1), filled=True, whole_drawing=whole_drawing)
    assert result.flags(FILLED).tolist() == [True] + [False] * (len(result) - 1)
    assert not result.radius[: result.offsets[1]].any()
    assert len(set(result.stroke_data[FILL_GROUP][1:]) - {0}) == len(result) - 1


def test_own_colour_leaves_outlined_shapes_open():
    outlined = row(FLAG, fill_group=1, colouring=Colouring(line=RED.line, fill=BLUE.line))
    result = lay_on("curve", outlined, own_colour=True)
    assert not result.stroke_data[COLOURING].any() and not result.stroke_data[FILL_GROUP].any()


def test_a_border_survives_a_preset_file(tmp_path):
    recipe = cs.Recipe(style=cs.Style(border=twist(extra=row(FLAG, fill_group=1).marks)))
    cs.save(recipe, tmp_path / "twist.json")
    assert cs.preset(tmp_path / "twist.json") == recipe


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"cuts": np.array([0, 0.0])}, "must rise"),
        ({"cuts": np.arange(400.0)}, "limit is 200"),
        ({"marks": twist().marks}, "a splice at each"),
        ({"radius": np.nan}, "radius"),
    ],
)
def test_a_damaged_border_is_refused(parts, cause):
    with pytest.raises(cs.StylizeError, match=cause):
        Border(**{"marks": row(FLAG).marks, "cuts": np.arange(2.0), **parts})


def test_strands_meet_where_another_line_crosses_them():
    result = lay(twist(), 9 * U + 0j, 3.7 - 4j + 8j * U)
    red = [shape for shape, own in zip(shapes_of(result), result.stroke_data[COLOURING], strict=True) if own == RED]
    ends = np.array([shape[[0, -1]] for shape in red]).ravel()
    is_line_end = np.abs(ends[:, None] - [0, 9, 3.7 - 4j, 3.7 + 4j]).min(axis=1) < 1e-6
    gaps = np.sort(np.abs(ends[:, None] - ends), axis=1)[:, 1]
    assert is_line_end.sum() == 4 and len(red) > 2 and gaps[~is_line_end].max() < 1e-6


@both_ways
@pytest.mark.parametrize("turns", [0.98, 1.1])
def test_a_freehand_ring_has_no_seam(turns, whole_drawing):
    spiral = (4 + 0.4 * U) * np.exp(2j * np.pi * turns * U)
    assert lay(twist(), spiral, whole_drawing=whole_drawing).closed.tolist() == [True, True]


def test_a_loop_keeps_its_tails():
    angle = 4.4 * (U - 0.5)
    fish = 4 * (angle**2 + 1j * angle * (angle**2 - 3) / 2)
    assert not lay(twist(), fish).closed.any()


def test_a_frame_of_four_strokes_faces_outward():
    corners = np.array([0, 9, 9 + 7j, 7j, 0])
    sides = [start + (stop - start) * (1.06 * U - 0.03) for start, stop in pairwise(corners)]
    middles = np.array([shape.mean() for shape in shapes_of(lay(row(0.7 * FLAG + 0.4j), *sides))])
    assert len(middles) > 20 and not ((abs(middles.real - 4.5) < 4.5) & (abs(middles.imag - 3.5) < 3.5)).any()


def test_motifs_do_not_pile_up_where_a_line_goes_back_over_itself():
    dots = row(np.array([-0.4, 0.4j, 0.4, -0.4j]))
    assert len(lay(dots, np.array([0, 8, 0.05j]), whole_drawing=False)) <= 9


def test_stripes_fill_a_mitre():
    rails = [Mark(points=np.arange(3) + side * 0.4j, splices=np.arange(3)) for side in (1, -1)]
    stripe = np.array([-0.2 - 0.4j, 0.8 - 0.4j, 1.2 + 0.4j, 0.2 + 0.4j])
    stripes = [Mark(points=stripe + x, closed=True, motif=x, fill_group=1) for x in range(2)]
    result = lay_on("frame", Border(marks=(*stripes, *rails), cuts=np.arange(3.0)))
    filled = result.select(result.stroke_data[FILL_GROUP] > 0)
    area = shapely.union_all([shapely.make_valid(shapely.Polygon(points[:, :2])) for points in filled.polylines()]).area
    assert area == pytest.approx(22 * 0.8, rel=0.02)


def test_bunting_that_is_tied_at_both_ends_hangs_down():
    posts = [x + 1j * (8 * U - 7) for x in (0, 12)]
    lines = cs.Strokes.from_polylines(map(as_vectors, [12 * U + 0j, *posts]))
    result = cs.apply(lines, cs.preset("bunting", size=1.0))
    height = result.select(result.source == 0).positions[:, 1]
    assert height.min() < -0.5 and height.max() < 0.2
