"""The geometry of shading, and learning it from a patch."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from patches import KINDS, draw_patch
from scipy.spatial import KDTree

import curve_stylize as cs
from curve_stylize.formats.picture import coverage
from curve_stylize.geometry.vectors import as_complex, as_vectors
from curve_stylize.strokes import COLOURING, FILL_GROUP, FILLED, SHADES

RING = np.exp(2j * np.pi * np.arange(80) / 80)
HORNS = np.tile([1.6, 0.75], 9) * np.exp(2j * np.pi * np.arange(18) / 18)
HOLE = 0.35 * RING + 0.1
SQUARE = np.array([0, 1, 1 + 1j, 1j])
every_fill = pytest.mark.parametrize("name", ["fill-hatch", "fill-cross-hatch", "fill-scribble", "fill-stipple"])


def shapes(*rings, **paint):
    return cs.Strokes.from_polylines(map(as_vectors, rings), closed=True, radii=[0.01] * len(rings), **paint)


def marks_of(result):
    is_backing = result.stroke_data[FILL_GROUP] > 0
    return result.select(result.flags(SHADES) & ~is_backing)


def ink_of(marks, step=0.005):
    runs, distance = marks.arc.space_evenly((marks.arc.length / step).astype(int) + 1)
    return marks.arc.locate(runs.run_index, distance).read(marks.positions)[:, :2]


def polygon(outline, *holes):
    return shapely.Polygon(as_vectors(outline)[:, :2], [as_vectors(hole)[:, :2] for hole in holes])


def heading_of(marks):
    edges = np.concatenate([np.diff(as_complex(line)) for line in marks.polylines()])
    return np.angle((edges**2).sum()) / 2 % np.pi


@every_fill
@pytest.mark.parametrize("paint", [{}, {"filled": True}, {"fills": "#406080", "fill_groups": [1, 1]}])
def test_marks_cover_a_shape_and_keep_out_of_its_hole(name, paint):
    result = cs.apply(shapes(HORNS, HOLE, **paint), cs.preset(name, size=0.15))
    ink = ink_of(marks_of(result))
    area = polygon(HORNS, HOLE)
    assert shapely.contains_xy(area, *ink.T).mean() > 0.99
    probes = np.random.default_rng(0).uniform(-1.6, 1.6, (20_000, 2))
    probes = probes[shapely.contains_xy(area, *probes.T)]
    assert (KDTree(ink).query(probes)[0] > 0.045).mean() < 0.01
    assert not result.flags(FILLED).any() and (~result.flags(SHADES)).sum() == 2


@every_fill
def test_marks_have_the_fills_colour_and_are_denser_where_it_is_darker(name):
    drawn = shapes(SQUARE, SQUARE + 2, fills=[(0.01, 0, 0), (1, 0.9, 0.8)])
    marks = marks_of(cs.apply(drawn, cs.preset(name)))
    dark, light = (marks.select(marks.source == index) for index in (0, 1))
    assert {own.line for own in dark.stroke_data[COLOURING]} == {(0.01, 0, 0, 1)}
    assert len(ink_of(dark)) > 1.5 * len(ink_of(light))


def test_a_shape_in_front_hides_the_shading_and_the_lines_behind_it():
    result = cs.apply(shapes(SQUARE, SQUARE + 0.5 + 0.5j, fills="#808080", colours="#000000"), cs.preset("fill-hatch"))
    marks = marks_of(result)
    assert not (ink_of(marks.select(marks.source == 0)) > 0.51).all(axis=1).any()
    (backing,) = np.flatnonzero(result.stroke_data[FILL_GROUP])
    assert result.stroke_data[COLOURING][backing].fill_holdout
    assert (result.source[:backing] == 0).all() and (result.source[backing:] == 1).all()


def test_closed_lines_of_a_coloured_drawing_and_thin_fills_are_left_alone():
    sliver = SQUARE.real + 0.004j * SQUARE.imag + 3j
    result = cs.apply(shapes(SQUARE, SQUARE + 2, sliver, filled=[True, False, True]), cs.preset("fill-hatch"))
    assert set(marks_of(result).source) == {0} and result.source[result.flags(FILLED)].tolist() == [2]


def test_the_bold_outline_of_brush_art_stays_solid_round_its_shaded_colour():
    colours = ["#ff8080", "#000000", "#000000", "#000000"]
    art = shapes(RING, 1.05 * RING, 0.95 * RING, SQUARE + 2, fills=colours, lined=False, fill_groups=[1, 2, 2, 3])
    result = cs.apply(art, cs.preset("fill-hatch", size=0.1))
    assert set(marks_of(result).source) == {0, 3}
    ink_alone = cs.apply(art.select(np.array([1, 2])), cs.preset("fill-hatch", size=0.1))
    assert ink_alone.flags(SHADES).any()


@every_fill
def test_shading_moves_with_its_shape_and_lies_in_its_plane(name):
    flat = shapes(HORNS, filled=True)
    upright = replace(flat, positions=flat.positions[:, [0, 2, 1]] + [3.3, 1, -0.7])
    here, there = (marks_of(cs.apply(drawn, cs.preset(name))) for drawn in (flat, upright))
    assert np.allclose(here.positions[:, [0, 2, 1]] + [3.3, 1, -0.7], there.positions)


@pytest.mark.parametrize("ring", [np.zeros(3, complex), np.array([0, 1, 2 + 0j]), np.array([0, 1 + 1j, 1, 1j])])
@every_fill
def test_a_ring_with_no_area_or_that_crosses_itself_is_harmless(name, ring):
    result = cs.apply(shapes(ring, SQUARE + 3, filled=True), cs.preset(name))
    assert np.isfinite(result.positions).all() and set(result.source) == {0, 1}


def test_too_fine_a_shading_is_refused():
    with pytest.raises(cs.StylizeError, match="larger Spacing"):
        cs.apply(shapes(SQUARE), cs.preset("fill-stipple", size=1e-4))


def test_a_low_pattern_goes_on_the_marks_and_a_tall_one_does_not():
    plain, rough, cloudy = (cs.preset(name, fill="hatch", size=0.2) for name in ("ink", "rough-ink", "cloud"))
    points = [marks_of(cs.apply(shapes(2 * SQUARE), look)).runs.counts.mean() for look in (plain, rough, cloudy)]
    assert points[1] > 2 * points[0] > points[2]


@pytest.mark.parametrize("kind", KINDS)
def test_a_patch_is_learned_and_saved(kind, tmp_path):
    style = cs.learn(draw_patch(kind), reading="fill")
    assert kind in ("waves", "loops") or cs.learn(draw_patch(kind)) == style  # wavy lines may be examples of a pattern
    recipe = cs.Recipe(style=style).changed(style=cs.preset("zigzag").style)
    cs.save(recipe, tmp_path / "a.json")
    assert cs.preset(tmp_path / "a.json") == recipe
    ink = ink_of(marks_of(cs.apply(shapes(HORNS, HOLE), cs.Recipe(style=style))))
    assert len(ink) > 300 and shapely.contains_xy(polygon(HORNS, HOLE), *ink.T).mean() > 0.99


@pytest.mark.parametrize(("kind", "angle"), [("hatch", 2.2), ("scribble", 0.5), ("rain", np.arctan(3))])
def test_a_learned_fill_keeps_its_direction(kind, angle):
    marks = marks_of(cs.apply(shapes(RING), cs.Recipe(style=cs.learn(draw_patch(kind)))))
    assert heading_of(marks) == pytest.approx(angle, abs=0.08)


def test_what_is_no_patch_is_refused():
    with pytest.raises(cs.StylizeError, match="no patch"):
        cs.learn(shapes(RING), reading="fill")


def test_learn_style_learns_a_patch_and_the_file_keeps_it(bpy, ops):
    from scenes import add_drawing, first

    add_drawing(bpy, [line[:, :2] for line in draw_patch("crosses").polylines()])
    ops.learn_style(name="Crosses")
    obj = add_drawing(bpy, [as_vectors(np.append(RING, 1))[:, :2]])
    ops.stylize()
    count = len(first(obj).strokes)
    ops.update()
    assert len(first(obj).strokes) == count > 100


@pytest.mark.parametrize("hand", ["broad-nib", "copperplate", "gothic"])
def test_hatching_keeps_its_tone_under_a_nib(hand):
    def tone(recipe):
        marks = marks_of(cs.apply(shapes(RING, filled=True), recipe))
        return (marks.arc.segment * marks.radius).sum()

    assert 0.8 < tone(cs.preset(hand, fill="hatch")) / tone(cs.preset("fill-hatch")) < 2.2


def test_a_pupil_stays_solid():
    result = cs.apply(shapes(RING, 0.04 * RING, fills=["#c08040", "#000000"]), cs.preset("fill-hatch"))
    assert result.source[result.flags(FILLED)].tolist() == [1]


def test_filled_motifs_stay_solid():
    dots = shapes(*(0.05 * RING + 0.2 * complex(*divmod(index, 5)) for index in range(25)), fills="#d02050")
    marks = marks_of(cs.apply(shapes(RING), cs.Recipe(style=cs.learn(dots), ink=False)))
    lines = [shapely.LinearRing(points[:, :2]) for points in marks.polylines()]
    ink = shapely.get_parts(shapely.union_all(shapely.buffer(lines, marks.runs.mean(marks.radius))))
    assert len(ink) > 30 and not shapely.get_num_interior_rings(ink).any()


@every_fill
def test_a_colour_keeps_most_of_its_strength(name):
    marks = marks_of(cs.apply(shapes(RING, fills=[(0.8, 0.5, 0.02)]), cs.preset(name)))
    assert 0.55 < coverage(marks, 300, 300, (0, 0, 1.2)).mean() < 0.95


@pytest.mark.parametrize("angle", [0.8, -0.8, 1.5])
def test_a_shape_is_hatched_from_left_to_right(angle):
    marks = marks_of(cs.apply(shapes(RING, filled=True), cs.preset("fill-hatch", fill_angle=angle)))
    middles = marks.runs.mean(marks.positions[:, 0])
    assert middles[0] < 0 < middles[-1]
