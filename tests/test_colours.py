"""Learned colours without Blender: in pictures, from polylines, and from and to SVG."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from coloured import RING, save_presets, vine
from test_command import run_in, svg

import curve_stylize as cs
from curve_stylize.colouring import Colouring
from curve_stylize.formats.picture import render
from curve_stylize.formats.svg.document import read
from curve_stylize.geometry.vectors import as_vectors
from curve_stylize.strokes import COLOURING, FILL_GROUP, UNLINED

WHITE = (1, 1, 1, 1)
RED, BLUE = (1, 0, 0, 1), (0, 0, 1, 1)
STEM, LEAF, RIM, BERRY = "#7c5927", "#3faa3f", "#000095", "#f33f3f"
"""The vine's colours in sRGB."""


def rings(*shapes, **paint):
    return cs.Strokes.from_polylines(map(as_vectors, shapes), closed=True, radii=[0.05] * len(shapes), **paint)


def test_a_picture_has_fills_holes_stacking_and_smooth_edges():
    strokes = rings(RING, RING / 2, 1 + 0.3 * RING, fills=["#ff0000", "#ff0000", "#0000ff"], fill_groups=[1, 1, 0])
    picture = render(strokes, 80, 50, (0, 0, 4), paper=WHITE)
    assert np.allclose(picture[25, [5, 25, 40, 57]], [WHITE, RED, WHITE, BLUE], atol=1e-3)
    ring_area = (1 - render(strokes.select(np.arange(2)), 80, 50, (0, 0, 4), paper=WHITE)[..., 1]).sum() / 20**2
    assert ring_area == pytest.approx(0.75 * 10 * np.sin(np.pi / 10), rel=0.005)


def test_a_picture_shows_a_border_and_takes_own_colours_from_the_sources():
    line = cs.Strokes.from_polylines([[[0, 0], [4, 0]]], radii=[0.03], colours="#0000ff")

    def count(colour, **settings):
        picture = render(cs.apply(line, vine().changed(size=1.0, **settings)), 300, 100, sources=line, paper=WHITE)
        return np.isclose(picture, colour, atol=0.01).all(axis=2).sum()

    green = (*np.array(list(bytes.fromhex(LEAF[1:]))) / 255, 1)
    assert count(green) > 500 and count(BLUE) == 0
    assert count(BLUE, own_colour=True) > 500 and count(green, own_colour=True) == 0


def test_svg_and_polylines_give_the_same_colourings(tmp_path):
    body = '<path d="M0 0H9V9H0ZM3 3V6H6V3Z" fill="#f80" stroke="#123456"/><circle r="4" fill="red" opacity=".5"/>'
    read_in = read(svg(tmp_path / "art.svg", body)).strokes.stroke_data
    fills = ["#ff8800", "#ff8800", (1, 0, 0, 0.5)]
    given = rings(RING, RING, RING, colours=["#123456"] * 2 + [None], fills=fills, fill_groups=[1, 1, 2]).stroke_data
    for name in (COLOURING, FILL_GROUP, UNLINED):
        assert read_in[name].tolist() == given[name].tolist()


@pytest.mark.parametrize(
    "paint",
    [{"colours": "red"}, {"colours": 3}, {"fills": [RED, RED]}, {"fills": (1, -1, 0)}, {"fill_groups": [0.5]}],
)
def test_bad_colours_are_refused(paint):
    with pytest.raises(cs.StylizeError, match=r"colour|fill"):
        rings(RING, **paint)


@pytest.mark.parametrize("field", [{"tip": "star"}, {"second_fill": "abcd"}, {"fill_holdout": 1}, {"dot_spacing": -1}])
def test_a_bad_colouring_is_refused(field):
    with pytest.raises(cs.StylizeError, match="colour"):
        Colouring(line=RED, **field)


def stylize(folder, *options):
    """Return each path's fill, stroke and element."""
    body = '<rect x="20" y="20" width="60" height="60" fill="gold" stroke="teal"/>'
    preset, _ = save_presets(folder)
    run_in(
        folder,
        "apply",
        svg(folder / "in.svg", body),
        "-o",
        "out.svg",
        "--preset",
        preset,
        "--set",
        "size=20",
        *options,
    )
    paths = ElementTree.parse(folder / "out.svg").findall(".//{*}path")
    return [(*re.match(r"fill:([^;]+).*?stroke:([^;]+)", path.get("style")).groups(), path) for path in paths]


def test_an_svg_has_the_borders_colours_over_the_shapes_own_fill(tmp_path):
    paths = stylize(tmp_path)
    fills = [fill for fill, _, _ in paths]
    assert fills[:2] == ["gold", STEM] and set(fills) == {"gold", STEM, LEAF, RIM, BERRY}
    berries = [path for fill, _, path in paths if fill == BERRY]
    assert all(path.get("d").count("M") == 2 and "evenodd" in path.get("style") for path in berries)


def test_in_its_own_colour_a_border_fills_with_the_lines_paint(tmp_path):
    assert {fill for fill, _, _ in stylize(tmp_path, "--set", "own_colour=true")} == {"gold", "teal"}


def test_a_plot_has_a_pen_for_each_colour(tmp_path):
    paths = stylize(tmp_path, "--format", "plot")
    pens = [stroke for _, stroke, _ in paths if stroke != "none"]
    assert {fill for fill, _, _ in paths} == {"none", LEAF}
    assert set(pens) == {STEM, RIM} and pens == sorted(pens, key=pens.index)


def test_in_a_self_drawing_svg_each_leaf_comes_in_its_turn(tmp_path):
    leaves = [path for fill, _, path in stylize(tmp_path, "--animate") if fill == LEAF]
    assert len({leaf.find("{*}animate").get("keyTimes") for leaf in leaves}) == len(leaves) > 4
