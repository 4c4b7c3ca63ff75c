"""The cascade and the structure of SVG, as a browser reads them."""

import gzip
from dataclasses import replace

import numpy as np
import pytest

from curve_stylize.errors import StylizeError
from curve_stylize.formats.svg import tree, xml
from curve_stylize.formats.svg.colours import parse_colour
from curve_stylize.formats.svg.document import SHAPE, read
from curve_stylize.formats.svg.for_scenes import prepare_scene
from curve_stylize.formats.svg.writing import write_svg_text
from curve_stylize.geometry.areas import fill_rings
from curve_stylize.geometry.vectors import as_complex
from curve_stylize.strokes import FILLED

RED, BLUE = (1, 0, 0, 1), (0, 0, 1, 1)
LINE = 'd="M10 10H30" fill="none"'


@pytest.fixture
def load(tmp_path):
    def load(content, root='viewBox="0 0 100 100"'):
        whole = content if content.startswith("<?xml") else f"<svg {root}>{content}</svg>"
        (tmp_path / "art.svg").write_text(whole)
        return read(tmp_path / "art.svg")

    return load


def redraw(document, is_plot=False):
    strokes = document.strokes.with_values(radius=np.nan_to_num(document.strokes.radius))
    return write_svg_text(document, strokes, is_plot, None)


def lines_of(strokes):
    return [as_complex(line).conj() for line in strokes.polylines()]


@pytest.mark.parametrize(
    ("sheet", "attributes"),
    [
        (":root{--ink:red} path{stroke:var(--ink)}", ""),
        ("path{stroke:var(--none, var(--other, red))}", ""),
        ("path{--a:var(--b);--b:var(--a);stroke:var(--a, red)}", ""),
        ("g{stroke:red} path{stroke:blue;stroke:var(--none)}", ""),
        ("path{stroke:red;stroke:nonsense}", 'stroke="blue"'),
        ("g>path:first-child{stroke:red!important}", 'style="stroke:blue"'),
        ("@media screen and (min-width:50px){path{stroke:red}} @media print{path{stroke:blue}}", ""),
        ("path{stroke:red} @media (prefers-color-scheme:dark){path{stroke:blue}}", ""),
        ("path{stroke:red} @layer base{g path{stroke:blue}}", ""),
        ("g{color:red}", 'stroke="url(#missing) currentColor"'),
    ],
)
def test_the_cascade_finds_the_colour(load, sheet, attributes):
    document = load(f"<style>{sheet}</style><g><path {LINE} {attributes}/></g>")
    assert document.colour(document.shapes[0], "stroke") == RED


@pytest.mark.parametrize(
    "text",
    [
        "rgb(255 0 0 / 100%)",
        "hwb(0 0% 0%)",
        "lab(54.29 80.8 69.89)",
        "oklch(0.628 0.2577 29.23)",
        "color(display-p3 0.9175 0.2003 0.1386)",
        "color-mix(in srgb, red 100%, blue)",
    ],
)
def test_modern_colours(text):
    assert parse_colour(text) == pytest.approx(RED, abs=0.01)


@pytest.mark.parametrize(
    ("attributes", "start"),
    [
        ('transform="scale(3)" style="transform:translateX(10%)"', 20 + 10j),
        ('transform="rotate(180)" transform-origin="center"', 90 + 90j),
        ('style="transform:rotate(.5turn);transform-origin:center;transform-box:fill-box"', 30 + 10j),
        ('style="--x:2px;transform:translate(calc(var(--x) * 3 + 1px), 0)"', 17 + 10j),
        ('transform="translate(5-5) , scale(2)" style="transform:rotate(45)"', 25 + 15j),
        ('transform="scale(2) wobble(3)"', 10 + 10j),
    ],
)
def test_transforms(load, attributes, start):
    assert lines_of(load(f'<path {LINE} stroke="red" {attributes}/>').strokes)[0][0] == pytest.approx(start)


def test_a_non_scaling_stroke_is_in_pixels(load):
    path = f'<path {LINE} stroke="red" stroke-width="4" transform="scale(3)" vector-effect="non-scaling-stroke"/>'
    assert load(path, 'viewBox="0 0 100 100" width="200"').strokes.radius == pytest.approx(1)


def test_a_switch_shows_its_first_child_that_fits(load):
    children = '<circle id="a" r="1" systemLanguage="xx"/><circle id="b" r="1"/><circle id="c" r="1"/>'
    assert [shape.names[-1] for shape in load(f"<switch><desc/>{children}</switch>").shapes] == ["b"]


def test_context_paint_comes_from_the_use(load):
    document = load(f'<defs><path id="p" {LINE} stroke="context-fill"/></defs><use href="#p" fill="blue"/>')
    assert document.colour(document.shapes[0], "stroke") == BLUE


def test_a_use_of_itself_shows_nothing(load):
    document = load('<g id="g"><circle r="5"/><use href="#g"/></g>')
    assert len(document.shapes) == len(load(redraw(document)).shapes) == 1


def test_a_use_sizes_its_symbol(load):
    symbol = '<symbol id="s" viewBox="0 0 1 1"><rect width="1" height="1"/></symbol>'
    again = load(redraw(load(f'{symbol}<use href="#s" x="10" width="20" height="20"/>')))
    assert np.unique(again.strokes.positions[:, 0]).tolist() == [10, 30]


@pytest.mark.parametrize("user", ['<text><textPath href="#p"/></text>', '<clipPath><use href="#p"/></clipPath>'])
def test_what_refers_to_a_shape_keeps_its_geometry(load, user):
    root = xml.parse(redraw(load(f'<path id="p" {LINE} stroke="red"/>{user}')).encode())
    assert [element.get("d") for element in root.iter() if element.get("id") == "p"] == ["M10 10H30"]


def test_sheets_style_the_new_elements_as_they_did_the_old(load):
    sheet = "<style>rect{opacity:.5;transform:translate(20px)} path{fill:blue!important;opacity:.1}</style>"
    again = load(redraw(load(f'{sheet}<rect width="10" height="10" fill="red"/>')))
    assert again.colour(again.shapes[0], "fill") == (1, 0, 0, 0.5)
    assert again.strokes.positions[:, 0].min() == pytest.approx(20)


def test_a_gradient_on_a_line_stays_on_the_old_bounding_box(load):
    stops = '<style>.a{stop-color:red}</style><linearGradient id="g"><stop class="a"/></linearGradient>'
    document = load(f'{stops}<rect x="10" y="20" width="30" height="40" fill="none" stroke="url(#g)"/>')
    assert document.colour(document.shapes[0], "stroke") == pytest.approx(RED)
    assert 'gradientTransform="matrix(30,0,0,40,10,20)"' in redraw(document)


@pytest.mark.parametrize(
    "clip",
    [
        '<clipPath id="c"><rect x="20" width="30" height="100"/></clipPath>',
        '<clipPath id="c" clipPathUnits="objectBoundingBox"><rect x=".2" y="-1" width=".3" height="3"/></clipPath>',
        '<defs><rect id="r" width="30" height="100"/></defs><clipPath id="c"><use href="#r" x="20"/></clipPath>',
        '<clipPath id="d"><rect width="50" height="99"/></clipPath>'
        '<clipPath id="c" clip-path="url(#d)"><rect x="20" width="70" height="100"/></clipPath>',
    ],
)
def test_a_plot_is_clipped(load, clip):
    plot = redraw(load(f'{clip}<g clip-path="url(#c)"><path d="M0 10L100 20" stroke="red"/></g>'), is_plot=True)
    (line,) = lines_of(load(plot).strokes)
    assert line == pytest.approx([20 + 12j, 50 + 15j], abs=0.05)


def test_a_plot_is_ordered_within_each_colour_and_its_dots_have_length(load):
    paths = [("M90 5H70", "red"), ("M9 9h0", "blue"), ("M30 5H10", "red"), ("M40 5H60", "#f00"), ("M200 0h9", "red")]
    document = load("".join(f'<path d="{d}" stroke="{ink}" stroke-linecap="round"/>' for d, ink in paths))
    *red, dot = lines_of(load(redraw(document, is_plot=True)).strokes)
    assert np.concatenate(red).real.tolist() == [10, 30, 40, 60, 70, 90]
    assert 0 < abs(dot[1] - dot[0]) < 0.5


@pytest.mark.parametrize(("rule", "area"), [("nonzero", 50 * 40), ("evenodd", 50 * 40 - 100)])
def test_a_scene_gets_fills_by_their_rule_and_cut_to_the_page(load, rule, area):
    document = load(f'<path d="M-50 0H50V40H-50Z M10 10h10v10h-10Z" fill-rule="{rule}"/><circle cx="-99" r="9"/>')
    strokes = prepare_scene(document, document.strokes.with_values(radius=np.zeros(document.strokes.runs.total)))
    assert strokes.flags(FILLED).all() and not strokes.stroke_data[SHAPE].any()
    assert fill_rings(lines_of(strokes), "evenodd").area == pytest.approx(area)
    assert document.lost == {
        "shape that is off the page or clipped away": 1,
        "the part of a shape that is off the page": 1,
    }


def test_limits_hold_for_elements_points_and_unpacked_size(load, monkeypatch):
    assert len(xml.parse(gzip.compress(b"<svg><g/></svg>"))) == 1
    monkeypatch.setattr(xml, "MOST_ELEMENTS", 10)
    monkeypatch.setattr(xml, "LARGEST", 1000)
    monkeypatch.setattr(tree, "MOST_POINTS", 10)
    with pytest.raises(StylizeError, match="limit of 10 elements"):
        xml.parse(b"<svg>" + b"<g/>" * 10 + b"<never closed")
    with pytest.raises(StylizeError, match="Unpacked"):
        xml.parse(gzip.compress(b"<svg>" + b" " * 1000 + b"</svg>"))
    with pytest.raises(StylizeError, match="limit of 10 points"):
        load('<path d="M0 0 1 1 2 0 3 1"/>' * 3)


def spread(document, factor=1.5):
    """Stands in for a pattern: every shape grows about the page's middle."""
    middle = np.array([50, -50, 0])
    strokes = document.strokes.with_values(radius=np.nan_to_num(document.strokes.radius))
    return replace(strokes, positions=middle + factor * (strokes.positions - middle), source=np.arange(len(strokes)))


@pytest.mark.parametrize("unseen", ['fill="transparent"', 'opacity="0"', 'fill-opacity="0"', 'fill="none"'])
def test_a_shape_that_cannot_be_seen_is_neither_redrawn_nor_plotted(load, unseen):
    document = load(f'<rect width="9" height="9" {unseen}/><path {LINE} stroke="red"/>')
    assert len(document.shapes) == 1
    redraw(document, is_plot=True)
    assert "display:none" in document.root.find("{*}rect").get("style")


@pytest.mark.parametrize(
    "fade", ['<animate attributeName="opacity" to="1" dur="1s"/>', "<style>@keyframes in {to {opacity: 1}}</style>"]
)
def test_a_shape_that_fades_in_is_redrawn(load, fade):
    assert len(load(f'<g opacity="0">{fade}<path {LINE} stroke="red"/></g>').shapes) == 1


def test_a_filled_shape_with_a_line_is_plotted_once(load):
    plot = redraw(load('<rect x="5" y="5" width="9" height="9" fill="white" stroke="red"/>'), is_plot=True)
    assert len(load(plot).strokes) == 1


@pytest.mark.parametrize(
    ("content", "ends", "lost"),
    [
        ('<rect x="20" width="30" height="99" fill="white"/>', [20, 50], {}),
        ('<rect width="50" height="99" fill="white"/><rect width="30" height="99"/>', [30, 50], {}),
        ('<rect width="50" height="99" fill="grey"/>', [0, 100], {"mask that is not a plain cut-out": 1}),
    ],
)
def test_a_mask_that_is_a_cut_out_cuts_a_plot(load, content, ends, lost):
    document = load(f'<mask id="m">{content}</mask><g mask="url(#m)"><path d="M0 10L100 20" stroke="red"/></g>')
    (line,) = lines_of(load(redraw(document, is_plot=True)).strokes)
    assert line.real == pytest.approx(ends, abs=0.05)
    assert document.lost == lost
    assert document.root.find("{*}mask") is None


def test_an_inside_stroke_loses_the_mask_that_would_hide_its_pattern(load):
    outline = 'd="M10 10H60V60Z"'
    mask = f'<mask id="m" fill="white"><path {outline}/></mask>'
    document = load(f'{mask}<path {outline} stroke="red" stroke-width="6" mask="url(#m)"/>')
    assert document.strokes.radius == pytest.approx(1.5)
    assert load(redraw(document)).shapes[0].effects == ()


def test_a_filters_region_grows_with_the_pattern(load):
    effect = '<filter id="f" x="30" y="30" width="40" height="40" filterUnits="userSpaceOnUse"/>'
    document = load(f'{effect}<g filter="url(#f)"><rect x="30" y="30" width="40" height="40"/></g>')
    write_svg_text(document, spread(document), False, None)
    assert [float(document.root[0].get(name)) for name in ("x", "y", "width", "height")] == [20, 20, 60, 60]


def test_a_scene_and_its_svg_get_the_same_grown_frame_and_plain_background(load):
    frame = '<clipPath id="c"><rect width="100" height="100"/></clipPath>'
    art = '<rect width="100" height="100" fill="tan"/><path d="M10 50H90" stroke="red"/>'
    document = load(f'{frame}<g clip-path="url(#c)">{art}</g>')
    strokes = spread(document)
    background, line = lines_of(prepare_scene(document, strokes))
    assert line.real.tolist() == [-10, 110]
    page = document.root.get("viewBox")
    write_svg_text(document, strokes, False, None)
    assert document.root.get("viewBox") == page
    assert float(page.split()[2]) == pytest.approx(np.ptp(background.real))


def test_ink_still_follows_the_colour_of_the_web_page(load):
    icon = redraw(load('<rect width="9" height="9" fill="currentColor" stroke="currentColor"/>'))
    assert icon.count("fill:currentColor") == 2


def test_a_shape_whose_size_is_animated_is_kept(load):
    document = load('<circle r="9"><animate attributeName="r" to="20" dur="1s"/></circle>')
    assert document.kept == {"shape whose size or paint is animated": 1}
