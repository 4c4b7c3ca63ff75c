"""Filled art: painted on in a self-drawing SVG, and given a look on its centre lines."""

from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from scenes import first

import curve_stylize as cs
from curve_stylize.cli import main
from curve_stylize.strokes import COLOURING, FILLED, SHADES

SVG = "{http://www.w3.org/2000/svg}"
CROSS = '<path id="cross" fill="#111" d="M10 46h80v8h-80zM46 10h8v80h-8z"/>'
DISC = '<circle id="disc" fill="gold" cx="50" cy="50" r="30"/>'
BAR = np.array([(0, 0), (3, 0), (3, 0.12), (0, 0.12)])
SQUARE = np.array([(0, 1), (1, 1), (1, 2), (0, 2)])


def animated(folder, *shapes):
    (folder / "in.svg").write_text(f'<svg xmlns="{SVG[1:-1]}" viewBox="0 0 100 100">{"".join(shapes)}</svg>')
    assert main(["apply", str(folder / "in.svg"), "--animate", "-o", str(folder / "out.svg")]) == 0
    return {group.get("id"): group for group in ElementTree.parse(folder / "out.svg").iter()}


def appearance(element):
    """The moment at which it becomes visible."""
    (animation,) = (own for own in element if own.get("attributeName") == "visibility")
    return float(animation.get("keyTimes").split(";")[animation.get("values").split(";").index("visible")])


def test_ink_is_painted_stroke_by_stroke_before_the_colour_under_it(tmp_path):
    found = animated(tmp_path, DISC, CROSS)
    masks = {name: found[name].find(f"{SVG}mask") for name in ("cross", "disc")}
    pens = {name: [appearance(path) for path in mask if path.get("clip-path")] for name, mask in masks.items()}
    assert len(pens["cross"]) == 2 and max(pens["cross"]) < appearance(masks["cross"][-1]) <= min(pens["disc"])
    assert masks["disc"][-1].tag == f"{SVG}rect" and appearance(masks["disc"][-1]) <= 1


def test_a_background_is_there_from_the_start(tmp_path):
    found = animated(tmp_path, '<rect id="page" width="100" height="100" fill="navy"/>', DISC)
    assert not list(found["page"].iter(f"{SVG}animate")) and found["disc"].find(f"{SVG}mask") is not None


def test_a_broad_fill_among_drawn_lines_still_fades(tmp_path):
    found = animated(tmp_path, DISC, '<path stroke="black" fill="none" d="M0 0L100 100"/>')
    assert found["disc"].find(f"{SVG}mask") is None
    assert [own.get("attributeName") for own in found["disc"].iter(f"{SVG}animate")] == ["opacity"]


@pytest.mark.parametrize("name", ["ink", "stitches", "brush"])
def test_a_look_goes_down_the_middle_of_a_slender_fill(name):
    art = cs.Strokes.from_polylines([BAR, SQUARE], closed=True, fills=[(1, 0, 0), (0, 0, 1)], lined=False)
    result = cs.apply(art, cs.preset(name, fill="centre-lines", size=0.2))
    lines = result.select(result.flags(SHADES))
    assert shapely.contains_xy(shapely.Polygon(BAR), *lines.positions[:, :2].T).mean() > 0.95
    assert np.ptp(lines.positions[:, 0]) > 2.7 and np.abs(np.median(lines.positions[:, 1]) - 0.06) < 0.01
    assert {own.line for own in lines.stroke_data[COLOURING]} == {(1, 0, 0, 1)}
    assert result.source[result.flags(FILLED)].tolist() == [1]


def test_a_text_object_is_stitched_along_its_letters(bpy, ops):
    bpy.ops.object.text_add()
    bpy.context.object.data.body = "TL"
    ops.stylize(preset="stitches", fill="centre-lines", size=0.1)
    (result,) = (obj for obj in bpy.context.scene.objects if obj.type == "GREASEPENCIL")
    shown = [stroke for stroke in first(result).strokes if stroke.points[0].radius > 0]
    assert 12 < len(shown) < 32  # the edges would take twice as many
