"""SVG's geometry on the way in, and its ink and page on the way out."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from curve_stylize.cli import main
from curve_stylize.errors import StylizeError
from curve_stylize.formats.svg.document import read
from curve_stylize.formats.svg.flattening import flatten_contours
from curve_stylize.formats.svg.path_data import read_path_data
from curve_stylize.formats.svg.path_text import format_subpaths
from curve_stylize.formats.svg.paths import flatten_shape, read_contours
from curve_stylize.formats.svg.units import Units, Viewport
from curve_stylize.geometry.runs import Runs

PAGE = 'width="100mm" height="100mm" viewBox="0 0 200 200"'
RING = '<circle cx="100" cy="100" r="98.5" fill="none" stroke="black" stroke-width="3"/>'
PLAIN = ("-p", "ink", "--set", "ink=false")


def write_page(folder, body, page=PAGE):
    path = folder / "in.svg"
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {page}>{body}</svg>')
    return path


def stylize(folder, body, *options, page=PAGE):
    assert main(["apply", str(write_page(folder, body, page)), *options, "-o", str(folder / "out.svg")]) == 0
    return ElementTree.parse(folder / "out.svg").getroot()


def rings_of(path):
    return [subpath.points for subpath in flatten_shape("path", path.attrib)]


def is_inked(root, point):
    """By the nonzero rule, in the paths' own coordinates."""
    for path in root.findall(".//{*}path"):
        turns = sum(np.angle((np.roll(ring, -1) - point) / (ring - point)).sum() for ring in rings_of(path))
        if abs(turns) > np.pi:
            return True
    return False


def view_box_of(root):
    return [float(number) for number in root.get("viewBox").split()]


@pytest.mark.parametrize(
    ("short", "spelled_out"),
    [
        ("m1 2 3 4h5v6", "M1 2L4 6L9 6L9 12"),
        ("M.5.5-1-1e1+2E-1,3", "M0.5 0.5L-1 -10L0.2 3"),
        ("M1 1h4v4zl2 2", "M1 1L5 1L5 5ZM1 1L3 3"),
        ("M0 0c1 2 3 2 4 0s3-2 4 0", "M0 0C1 2 3 2 4 0C5 -2 7 -2 8 0"),
        ("M0 0q3 3 6 0t6 0t6 0", "M0 0Q3 3 6 0Q9 -3 12 0Q15 3 18 0"),
        ("M0 0Q3 3 6 0S9 3 12 0", "M0 0Q3 3 6 0C6 0 9 3 12 0"),
        ("M0 0C1 2 3 2 4 0T9 0", "M0 0C1 2 3 2 4 0Q4 0 9 0"),
        ("M0 0a5 5 0 1110 0", "M0 0A5 5 0 1 1 10 0"),
        ("M0 0A1 -1 0 0 1 10 0", "M0 0A5 5 0 0 1 10 0"),
        ("M0 0A0 5 0 0 1 10 0A5 5 0 0 1 10 0", "M0 0L10 0"),
    ],
)
def test_short_forms_of_path_data_mean_the_same(short, spelled_out):
    found, expected = read_path_data(short), read_path_data(spelled_out)
    assert not found.is_damaged
    assert (found.starts, found.closed) == (expected.starts, expected.closed)
    assert found.nodes + found.handles == pytest.approx(expected.nodes + expected.handles)


@pytest.mark.parametrize(
    ("flags", "centre", "turns"), [("0 1", 10j, 1), ("0 0", 10, -1), ("1 1", 10, 3), ("1 0", 10j, -3)]
)
def test_an_arcs_flags_choose_its_centre_and_its_way_round(flags, centre, turns):
    [(points, _)] = flatten_shape("path", {"d": f"M0 0A10 10 0 {flags} 10 10"})
    spokes = points - centre
    assert np.abs(spokes) == pytest.approx(10, abs=1e-3)
    assert np.angle(spokes[1:] / spokes[:-1]).sum() == pytest.approx(turns * np.pi / 2)


@pytest.mark.parametrize("error", ["L", "L5", "L5 nan", "X5 5", "L5,,5", "A1 1 0 2 0 5 5", "C1 1 2 2", " 7"])
def test_a_damaged_path_keeps_what_came_before_its_error(error):
    contours = read_path_data(f"M0 0L3 4{error}L9 9")
    assert contours.is_damaged
    assert contours.nodes == [0, 3 + 4j]


def test_a_damaged_glyph_is_refused():
    with pytest.raises(StylizeError, match="damaged"):
        flatten_shape("path", {"d": "M0 0L1e999 1"})


def test_damaged_shapes_are_drawn_and_named(tmp_path):
    body = '<g stroke="red"><path id="roof" d="M9 9H90L"/><polyline points="9 50 90 50 7"/></g>'
    root = stylize(tmp_path, body, *PLAIN, "--report", str(tmp_path / "report.json"))
    assert is_inked(root, 50 + 9j)
    assert is_inked(root, 50 + 50j)
    assert re.search("path roof.*polyline number 2", json.dumps(json.loads((tmp_path / "report.json").read_text())))


@pytest.mark.parametrize(
    ("length", "expected"),
    [("1in", 96), ("101.6Q", 96), ("2em", 40), ("2ex", 20), ("2rem", 20), ("10%", 30), ("10vh", 50), ("10vmax", 70)],
)
def test_lengths_have_every_unit(length, expected):
    units = Units(Viewport(300, 400), font_size=20, root_font_size=10, window=Viewport(700, 500))
    assert read_contours("line", {"x2": length}, units).nodes[-1] == pytest.approx(expected)


def test_a_shape_that_needs_a_fonts_metrics_is_kept_and_named(tmp_path):
    document = read(write_page(tmp_path, '<rect x="2ch" width="9" height="9"/>'))
    assert document.kept == {"shape that is measured by its font": 1}


def test_a_rects_missing_radius_is_the_other_before_it_is_limited():
    nodes = read_contours("rect", {"width": "100", "height": "20", "rx": "30"}, Units()).nodes
    assert {30, 70, 100 + 10j} <= set(nodes)


@pytest.mark.parametrize("zoom", [1, 100])
def test_curves_are_flattened_to_suit_the_page(tmp_path, zoom):
    body = f'<circle r="{90 / zoom}" transform="scale({zoom})" stroke="red" stroke-width="{0.1 / zoom}"/>'
    points = read(write_page(tmp_path, body)).strokes.positions
    assert np.linalg.norm((points[1:] + points[:-1]) / 2, axis=1) == pytest.approx(90, abs=0.011)
    assert len(points) < 400


def test_a_huge_curve_makes_a_bounded_number_of_points():
    [[(points, _)]] = flatten_contours([read_path_data("M0 0C1e12 0 0 1e12 1 1")], [1e-3])
    assert len(points) < 300


@pytest.mark.parametrize("decimals", [0, 2, 3, 7])
def test_numbers_are_spelled_as_python_spells_them(decimals):
    points = np.array([0, 1.26 - 3.0004j, -10000.04 + 99999.99999999j, 100020003.7 + 7.0501j])
    texts = format_subpaths(points, Runs.of([1, 3]), np.array([False, True]), np.array([1, decimals]))
    spelled = " ".join(f"{point.real:.{decimals}f},{point.imag:.{decimals}f}" for point in points[1:])
    assert texts == ["M0.0,0.0", f"M{spelled}Z"]


@pytest.mark.parametrize(
    ("stroke", "inked", "clear"),
    [
        ("", [51 + 59j, 109 + 41j], [49 + 50j]),
        ('stroke-linecap="round" stroke-linejoin="round"', [41 + 50j, 106 + 44j], [42 + 58j, 108 + 42j]),
        ('stroke-linecap="square" stroke-linejoin="bevel"', [41 + 59j, 104 + 46j], [39 + 50j, 106 + 44j]),
        ('stroke-miterlimit="1.4"', [104 + 46j], [106 + 44j]),
        ('transform="scale(1.5 0.5)"', [70 + 59j, 109 + 80j], [70 + 61j, 111 + 80j]),
    ],
)
def test_ink_has_the_sources_caps_joins_and_pen(tmp_path, stroke, inked, clear):
    root = stylize(tmp_path, f'<path d="M50 50H100V100" fill="none" stroke="red" stroke-width="20" {stroke}/>', *PLAIN)
    assert all(is_inked(root, point) for point in inked)
    assert not any(is_inked(root, point) for point in clear)


@pytest.mark.parametrize(("cap", "shown"), [("butt", [0, 0]), ("round", [1, 0]), ("square", [1, 1])])
def test_a_line_of_no_length_is_its_caps(tmp_path, cap, shown):
    root = stylize(tmp_path, f'<path d="M50 50h0" stroke="red" stroke-width="20" stroke-linecap="{cap}"/>', *PLAIN)
    assert [is_inked(root, point) for point in (55 + 51j, 59 + 59j)] == shown


def test_a_ring_that_is_wider_than_its_hole_is_solid(tmp_path):
    root = stylize(tmp_path, '<circle cx="99" cy="99" r="5" fill="none" stroke="red" stroke-width="40"/>', *PLAIN)
    assert is_inked(root, 101 + 100j)


@pytest.mark.parametrize(
    ("order", "top"), [("normal", "red"), ("stroke", "gold"), ("markers stroke", "gold"), ("stroke x", "red")]
)
def test_paint_order_decides_what_is_on_top(tmp_path, order, top):
    root = stylize(tmp_path, f'<circle cx="99" cy="99" r="50" fill="gold" stroke="red" paint-order="{order}"/>', *PLAIN)
    assert f"fill:{top}" in root.findall(".//{*}path")[-1].get("style")


def test_the_page_grows_at_its_scale_with_its_background_and_frame(tmp_path):
    frame = '<clipPath id="frame"><rect width="200" height="200"/></clipPath>'
    body = f'{frame}<g clip-path="url(#frame)"><rect width="100%" height="100%" fill="tan"/>{RING}</g>'
    root = stylize(tmp_path, body, "-p", "cloud")
    x, y, width, height = view_box_of(root)
    background, ink = (np.concatenate(rings_of(path)) for path in root.findall(".//{*}path"))
    assert x < ink.real.min() < 0
    assert 200 < ink.imag.max() < y + height
    assert float(root.get("width").removesuffix("mm")) == pytest.approx(width / 2)
    assert background[::2] == pytest.approx([complex(x, y), complex(x + width, y + height)], abs=0.1)
    assert float(root.find(".//{*}clipPath/{*}rect").get("width")) == width


def test_percentages_still_refer_to_the_old_page(tmp_path):
    root = stylize(tmp_path, f'{RING}<text x="50%">a</text>', "-p", "cloud", page='width="200" height="200"')
    inner = root.find("{*}svg")
    assert float(root.get("width")) == view_box_of(root)[2] > 200
    assert view_box_of(inner) == [0, 0, 200, 200]
    assert inner.find("{*}text") is not None


@pytest.mark.parametrize(
    ("body", "options"),
    [(RING, PLAIN), ('<path d="M-50 99H250M0 -90H200" stroke="red"/>', ("-p", "zigzag", "--set", "size=10"))],
)
def test_the_page_stays_unless_something_newly_leaves_it(tmp_path, body, options):
    assert view_box_of(stylize(tmp_path, body, *options)) == [0, 0, 200, 200]
