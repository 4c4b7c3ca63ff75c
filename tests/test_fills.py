"""Fills follow their lines, in the core and in SVG."""

from dataclasses import replace

import numpy as np
import pytest
import shapely
from scipy.spatial.transform import Rotation
from shapes import apart, circle, distances, one

import curve_stylize as cs
from curve_stylize.cli import main
from curve_stylize.drawing.fills.contacts import find_contacts, rank_guides
from curve_stylize.formats.svg.document import SHAPE, read
from curve_stylize.library import Library
from curve_stylize.strokes import FILLED, PAINT, UNLINED

RADIUS = 0.004
WIDTH = 2 * RADIUS
RING = circle(0.5)
INSIDE_RING = np.roll(circle(0.5 - RADIUS), 30, axis=0)[::-1]
"""As the Fill tool makes it: a little inside, from another start, and the other way round."""


def box(left, right, low=0.0, high=1.0):
    return np.array([(left, low), (right, low), (right, high), (left, high)], float)


def overdrawn_rings():
    return [circle(0.5, shift) for shift in ((0.025, 0), (-0.02, 0.01), (0, -0.015))]


def drawing(lines=(), rings=(), fills=(), shapes=()):
    """Open lines, closed ones, fills with no line, and fills with one."""
    kind = np.repeat(range(4), [len(lines), len(rings), len(fills), len(shapes)])
    every = [*lines, *rings, *fills, *shapes]
    return cs.Strokes.from_polylines(every, kind > 0, radii=[RADIUS] * len(every), filled=kind > 1, lined=kind != 2)


def apply(strokes, preset, **settings):
    return cs.apply(strokes, Library().recipe(preset).changed(**{"size": 0.15, **settings}))


def of(result, *sources):
    return result.select(np.isin(result.source, sources))


def area(strokes):
    x, y, _ = strokes.positions.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2


def count_crossings(ring):
    start = ring.positions[:, 0] + 1j * ring.positions[:, 1]
    chord = np.roll(start, -1) - start
    sides = [(chord.conj()[:, None] * (ends - start[:, None])).imag for ends in (start, start + chord)]
    straddles = sides[0] * sides[1] < -1e-18
    return (straddles & straddles.T).sum() // 2


@pytest.mark.parametrize("preset", ["cloud", "curls", "vine", "leaves", "shapes", "graffiti", "loose-sketch"])
def test_a_fill_takes_the_result_of_its_ring(preset):
    result = apply(drawing(rings=[RING], fills=[INSIDE_RING]), preset)
    line, fill = result.select(np.array([0])), of(result, 1)
    assert distances(fill, line).max() < WIDTH
    assert area(fill) == pytest.approx(area(line), rel=0.2)


@pytest.mark.parametrize("preset", ["cloud", "zigzag", "curls"])
def test_a_fill_goes_along_parts_of_several_lines_and_round_their_corners(preset):
    sides = [[(-0.3, 0), (1.3, 0)], [(1, 1.3), (1, -0.3)], [(-0.3, 1), (1.3, 1)], [(0, -0.3), (0, 1.3)]]
    near, far = RADIUS, 1 - RADIUS
    cut_corner = [(near, near), (far - 0.015, near), (far, near + 0.015), (far, far), (near, far)]
    result = apply(drawing(lines=sides, fills=[cut_corner]), preset)
    assert distances(of(result, 4), of(result, 0, 1, 2, 3)).max() < WIDTH
    assert distances(of(result, 4), one(box(0, 1), True)).max() > 2 * WIDTH


def test_a_fill_spans_a_gap_in_its_outline_plainly():
    result = apply(drawing(lines=[RING[8:-8]], fills=[INSIDE_RING]), "cloud")
    fill = of(result, 1)
    in_gap = (fill.positions[:, 0] > 0) & (np.abs(fill.positions[:, 1]) < 0.2)
    assert np.allclose(np.linalg.norm(fill.positions[in_gap], axis=1), 0.5 - RADIUS, atol=1e-3) and in_gap.any()
    assert distances(of(result, 0), fill).max() < 2 * WIDTH


def test_a_line_that_nearly_closes_does_not_undo_its_fill():
    result = apply(drawing(lines=[RING[1:-1]], fills=[INSIDE_RING]), "zigzag")
    assert area(of(result, 1)) == pytest.approx(np.pi / 4, rel=0.15)


def test_a_fill_keeps_to_one_of_two_copies_of_its_line():
    twice = drawing(rings=[RING, RING], fills=[INSIDE_RING]).with_stroke_data(**{PAINT: np.arange(3)})
    result = apply(twice, "graffiti")
    assert apart(of(result, 2), result.select(np.array([0]))) < RADIUS


def test_a_hole_follows_its_own_line():
    result = apply(drawing(rings=[circle(1), RING], fills=[circle(1 - RADIUS), circle(0.5 + RADIUS)]), "zigzag")
    assert apart(of(result, 3), of(result, 1)) < WIDTH < apart(of(result, 3), one(RING, True))


@pytest.mark.parametrize("kind", ["fills", "shapes"])
def test_no_fill_crosses_itself_under_curls(kind):
    free = apply(drawing(**{kind: [RING]}), "curls")
    assert count_crossings(free.select(free.flags(FILLED))) == 0
    assert free.arc.length.max() > 1.5 * np.pi  # the curls still show
    outlined = apply(drawing(rings=[RING], **{kind: [RING]}), "curls")
    assert count_crossings(outlined.select(outlined.flags(FILLED))) == 0


def test_a_free_fill_is_patterned_but_not_its_highlight_or_shading():
    shading = np.vstack([RING[:25], [(0.15, 0.15)]])
    highlight = circle(0.15, (-0.15, -0.1))
    result = apply(drawing(fills=[RING, shading, highlight]), "cloud")
    assert apart(of(result, 0), one(RING, True)) > 2 * WIDTH
    assert np.array_equal(of(result, 2).positions[:, :2], highlight)
    on_rim = of(result, 1).positions[np.linalg.norm(of(result, 1).positions, axis=1) > 0.51]
    assert len(on_rim) > 10 and max(distances(one([point]), of(result, 0)).max() for point in on_rim[::9]) < WIDTH
    assert [0.15, 0.15, 0] in of(result, 1).positions.round(9).tolist()


def test_fills_on_a_backdrop_stand_free():
    blobs = [circle(0.3, (x, 0)) for x in (-1, 0, 1)]
    assert apart(of(apply(drawing(fills=[box(-2, 2, -1, 1), *blobs]), "cloud"), 2), one(blobs[1], True)) > 2 * WIDTH


@pytest.mark.parametrize("kind", ["fills", "shapes"])
def test_abutting_fills_share_one_edge(kind):
    result = apply(drawing(**{kind: [box(-1, 0), box(0, 0.8)]}), "zigzag")
    x, y, _ = of(result, 1).positions.T
    seam = one(of(result, 1).positions[(x < 0.2) & (np.abs(y - 0.5) < 0.3)])
    assert distances(seam, of(result, 0)).max() < RADIUS


@pytest.mark.parametrize("preset", ["stitches", "hatching", "pencil-sketch"])
def test_separate_marks_leave_fills_plain(preset):
    result = apply(drawing(fills=[box(1, 2)], shapes=[RING]), preset)
    assert np.array_equal(of(result, 0).positions[:, :2], box(1, 2))
    shape = of(result, 1)
    assert shape.flags(FILLED).tolist() == [True] + [False] * (len(shape) - 1) and len(shape) > 2
    fill = shape.select(np.array([0]))
    assert np.array_equal(fill.positions[:, :2], RING) and not fill.radius.any()


def test_a_filled_shape_gets_every_pass_and_its_fill_follows_the_first():
    result = apply(drawing(shapes=[RING]), "loose-sketch")
    assert len(result) == 1 + Library().recipe("loose-sketch").passes
    assert np.array_equal(*result.polylines()[:2])


def test_a_tilted_and_scaled_drawing_follows_too():
    flat = drawing(rings=[RING], fills=[np.repeat(INSIDE_RING, 2, axis=0), [(2, 2)], [(3, 3), (3, 3)]])
    turned = Rotation.from_euler("xyz", [0.7, 0.2, 1]).apply(flat.positions)
    result = apply(replace(flat, positions=100 * turned, radius=100 * flat.radius), "cloud", size=15)
    assert distances(of(result, 1), of(result, 0)).max() < 100 * WIDTH
    assert np.isfinite(result.positions).all() and np.isfinite(result.time).all()
    assert result.source.tolist() == [0, 1, 2, 3] and result.point_data.keys() <= {"opacity"}


def test_fills_follow_lines_that_are_held_still():
    keys = [drawing(rings=[RING * [grow, 1]], fills=[INSIDE_RING * [grow, 1]]) for grow in (1, 1.05, 1.1)]
    for result in cs.apply_frames(keys, Library().recipe("cloud").changed(size=0.15)):
        assert distances(of(result, 1), of(result, 0)).max() < WIDTH


def test_a_fill_moves_to_the_line_that_stands_for_overdrawn_strokes():
    result = apply(drawing(rings=overdrawn_rings(), fills=[overdrawn_rings()[0]]), "clean-up")
    assert result.source.tolist() == [0, 3] and distances(of(result, 3), of(result, 0)).max() < RADIUS


def test_without_whole_drawing_a_fill_is_redrawn_alone():
    result = apply(drawing(rings=[RING], fills=[INSIDE_RING]), "cloud", whole_drawing=False)
    assert distances(of(result, 1), of(result, 0)).max() > 2 * WIDTH


def run_on_svg(folder, body, *arguments):
    source = folder / "in.svg"
    source.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{body}</svg>', encoding="utf-8")
    assert main(["apply", str(source), "-o", str(folder / "out.svg"), *arguments]) == 0
    return read(folder / "out.svg")


def test_an_svg_fill_follows_a_line_that_has_another_rule(tmp_path):
    ring = 'cx="50" cy="50" r="30"'
    body = f'<circle {ring} fill="red"/><circle id="line" {ring} fill="none" stroke="#000" stroke-width=".6"/>'
    strokes = run_on_svg(tmp_path, body, "--preset", "zigzag", "--rule", "object:line=cloud").strokes
    fill, line = (strokes.select(strokes.stroke_data[SHAPE] == shape) for shape in (0, 1))
    assert distances(fill, line).max() < 0.6 < np.ptp(np.linalg.norm(fill.positions - [50, 50, 0], axis=1))


def test_an_svg_shape_that_is_merged_away_vanishes(tmp_path):
    paths = [f'<path d="M10 {50 + dy}Q50 30 90 {50 - dy}" fill="none" stroke="#000"/>' for dy in (-0.4, 0, 0.4)]
    document = run_on_svg(tmp_path, "".join(paths), "--preset", "clean-up")
    assert len(document.shapes) == 1


def test_svg_strokes_say_which_are_unlined_and_which_share_a_paint(tmp_path):
    paints = ['stroke="red"', 'stroke="#f00"', 'stroke="blue"', ""]
    body = "".join(f'<rect width="5" height="5" {paint}/>' for paint in paints)
    (tmp_path / "in.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{body}</svg>', encoding="utf-8")
    data = read(tmp_path / "in.svg").strokes.stroke_data
    assert data[UNLINED].tolist() == [False, False, False, True]
    assert data[PAINT][0] == data[PAINT][1] != data[PAINT][2]


def test_a_fill_that_touches_nothing_is_probed_coarsely_and_the_others_still_find_their_lines():
    circle = np.exp(2j * np.pi * np.arange(60) / 60)
    rings = [np.column_stack([ring.real, ring.imag]) for ring in (circle, circle, circle + 5)]
    is_fill = np.array([False, True, True])
    drawn = cs.Strokes.from_polylines(rings, closed=True).with_stroke_data(**{FILLED: is_fill, UNLINED: is_fill})
    contacts = find_contacts(drawn, np.flatnonzero(is_fill), rank_guides(drawn, np.zeros(3, bool)), 0.1)
    runs = contacts.samples.runs
    assert runs.counts[1] < runs.counts[0] / 10
    assert contacts.guide.tolist() == runs.repeat(np.array([0, 2])).tolist()


def covers(fills, points):
    """Whether each of the points is inside any of the fills."""
    rays = [(edge[:, :2] @ [1, 1j]) - (np.asarray(points) @ [1, 1j])[:, None] for edge in fills.polylines()]
    return np.any([np.abs(np.angle(np.roll(ray, 1, axis=1) / ray).sum(axis=1)) > np.pi for ray in rays], axis=0)


def painted(strokes):
    return strokes.with_stroke_data(**{PAINT: np.arange(len(strokes))})


def test_ink_leaves_fills_and_accents_as_drawn():
    accent = circle(0.5 + WIDTH)[10:50]
    result = apply(painted(drawing(lines=[RING[3:-3], accent], fills=[INSIDE_RING, box(1, 2)])), "ink")
    for source, points in ((1, accent), (2, INSIDE_RING), (3, box(1, 2))):
        assert np.array_equal(of(result, source).positions[:, :2], points)


def test_a_fill_keeps_its_curve_across_a_short_gap_in_a_bold_line():
    drawn = drawing(lines=[RING[4:-4]], fills=[RING])
    fill = of(apply(drawn.with_values(radius=np.full(drawn.runs.total, 0.03)), "zigzag"), 1)
    assert distances(one(RING[[-1, 0, 1]]), fill).max() < 1e-3


@pytest.mark.parametrize("preset", ["cloud", "vine", "zigzag", "rough-ink"])
@pytest.mark.parametrize("is_cut_in_two", [False, True])
def test_no_crack_opens_along_a_seam(preset, is_cut_in_two):
    outer, inner = box(-1, 1, -1, 1), box(-0.4, 0.4, -0.4, 0.4)
    halves = [np.vstack([outer[corners], inner[corners[::-1]]]) for corners in ([0, 1, 2], [2, 3, 0])]
    whole = [np.vstack([outer[[2, 3, 0, 1, 2]], inner[[2, 1, 0, 3, 2]]])]
    result = apply(drawing(rings=[outer, inner], fills=halves if is_cut_in_two else whole), preset, size=0.3)
    on_seam = np.linspace((0.55, 0.55 + 1e-6), (0.9, 0.9 + 1e-6), 30)
    fills = of(result, 2, 3)
    assert covers(fills, on_seam).all() and covers(fills, on_seam[:, ::-1]).all()
    assert not covers(fills, [(0, 0)]).any()


@pytest.mark.parametrize("seed", range(3))
def test_fills_keep_to_the_stem_of_a_vine(seed):
    lines = [[(0, 0), (1, 0)], box(0, 1, 0, 0.4)[[1, 2, 3, 0]], box(0, 1, 0, -0.4)[[1, 2, 3, 0]]]
    fills = [box(0, 1, 0, 0.4), box(0, 1, -0.4, 0)]
    result = apply(drawing(lines=lines, fills=fills), "vine", seed=seed)
    assert np.abs(of(result, 0).positions[:, 1]).max() > 0.06
    for source in (3, 4):
        x, y, _ = of(result, source).positions.T
        assert np.abs(y[(np.abs(x - 0.5) < 0.35) & (np.abs(y) < 0.2)]).max() < 0.04


def set_back(strokes, depths):
    return replace(strokes, positions=strokes.positions + strokes.runs.repeat(np.outer(depths, [0, 0, 1])))


@pytest.mark.parametrize("depth", [0.005, -0.05, 0.3])
def test_fills_and_accents_on_a_layer_behind_follow_and_keep_their_depth(depth):
    drawn = painted(drawing(lines=[circle(0.5 + WIDTH)[10:50]], rings=[RING], fills=[INSIDE_RING]))
    depths = np.array([depth, 0, depth])
    result = apply(set_back(drawn, depths), "cloud")
    assert np.allclose(result.positions[:, 2], result.runs.repeat(depths))
    seen = set_back(result, -depths)
    assert distances(of(seen, 2), of(seen, 1)).max() < WIDTH
    assert distances(of(seen, 0), of(seen, 1)).max() < 2 * WIDTH


def test_drawings_that_are_stacked_in_depth_keep_to_their_own_lines():
    depths = np.array([0, 0.3, -0.02, 0.28, 0.15])
    result = apply(set_back(drawing(rings=[RING, RING], fills=[RING, RING, circle(0.5, (0.4, 0))]), depths), "cloud")
    seen = set_back(result, -depths)
    assert max(apart(of(seen, 2), of(seen, 0)), apart(of(seen, 3), of(seen, 1))) < WIDTH
    assert apart(of(seen, 4), one(circle(0.5, (0.4, 0)), True)) > 2 * WIDTH  # a pattern of its own


@pytest.mark.parametrize("preset", ["brush", "loose-sketch"])
def test_a_hand_does_not_melt_lines_that_are_thin_fills(preset):
    art = [circle(0.51), circle(0.49), box(1, 1.02)]
    result = apply(drawing(fills=art), preset)
    for source, points in enumerate(art):
        assert np.array_equal(of(result, source).positions[:, :2], points)


@pytest.mark.parametrize("preset", ["clean-up", "brush", "rough-ink"])
def test_a_fill_does_not_cross_itself_where_the_two_sides_of_an_inlet_become_one_line(preset):
    height = np.linspace(0, 0.8, 60)
    middle, gap = 0.5 + 0.05 * np.sin(4 * height), 0.002 + 0.001 * np.sin(9 * height)
    left, right = (np.column_stack([middle + side * gap, height]) for side in (-1, 1))
    edge = np.vstack([[(0, 1), (0, 0)], left, right[::-1], [(1, 0), (1, 1)]])
    result = apply(drawing(lines=[left, right], fills=[edge]), preset, clean_up=True)
    assert not len(of(result, 1))
    assert shapely.Polygon(of(result, 2).positions[:, :2]).is_valid
    assert area(of(result, 2)) == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("preset", ["vine", "brush"])
def test_no_look_leaves_a_ragged_fill_crossing_itself(preset):
    angle = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    radii = 0.4 + np.random.default_rng(0).normal(0, 0.05, (20, 60))
    shapes = [np.column_stack([r * np.cos(angle) + 2 * index, r * np.sin(angle)]) for index, r in enumerate(radii)]
    result = apply(drawing(shapes=shapes), preset)
    fills = result.select(result.flags(FILLED))
    assert len(fills) == 20 and all(shapely.Polygon(edge[:, :2]).is_valid for edge in fills.polylines())
    assert all((np.diff(time) >= 0).all() for time in fills.runs.split(fills.time))


def test_a_line_over_a_fill_is_not_merged_into_one_under_it():
    under, over = (np.linspace((0.1, height), (0.9, height), 40) for height in (0.5, 0.505))
    stack = drawing(lines=[under, over], fills=[box(0, 1)])
    assert apply(stack, "clean-up").source.tolist() == [0, 2]
    between = replace(stack.select(np.array([0, 2, 1])), source=np.arange(3))
    assert apply(between, "clean-up").source.tolist() == [0, 1, 2]


@pytest.mark.parametrize("width", [0.02, 0.06])
def test_lines_that_are_thin_fills_do_not_swell_but_a_solid_shape_is_patterned(width):
    art = [circle(0.5 + width / 2), circle(0.5 - width / 2), RING, box(1, 1 + width)]
    result = apply(drawing(fills=[*art, circle(0.5, (3, 0))]), "cloud")
    for source, points in enumerate(art):
        assert np.array_equal(of(result, source).positions[:, :2], points)
    assert apart(of(result, 4), one(circle(0.5, (3, 0)), True)) > 2 * WIDTH
