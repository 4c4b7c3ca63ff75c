"""A highlight that is drawn as a line, along another line, takes that line's shape."""

import numpy as np
import pytest
from scenes import add_drawing, contents, draw, first, get, strokes
from scipy.spatial import KDTree
from shapes import circle, dense, wave

import curve_stylize as cs
from curve_stylize.strokes import PAINT

RADIUS = 0.01
LINE = wave(2, 0.2)
HIGHLIGHT = LINE[20:70] - [0, 0.015]


def farthest(points, line):
    return KDTree(dense(cs.Strokes.from_polylines([line]), 20_000)).query(points)[0].max()


@pytest.mark.parametrize("preset", ["cloud", "zigzag", "graffiti"])
@pytest.mark.parametrize("is_ring", [False, True])
def test_a_highlight_keeps_its_distance_and_takes_no_room(preset, is_ring):
    line = circle(0.6) if is_ring else LINE
    highlight = np.roll(circle(0.585), 20, axis=0)[:45][::-1] if is_ring else HIGHLIGHT
    drawn = cs.Strokes.from_polylines([line, highlight], [is_ring, False], radii=[RADIUS] * 2)
    recipe = cs.preset(preset, size=0.2)
    result = cs.apply(drawn.with_stroke_data(**{PAINT: np.arange(2)}), recipe)
    new_line, new_highlight = result.polylines()
    assert np.array_equal(new_line, cs.apply(drawn.select(np.array([0])), recipe).positions)
    assert farthest(new_highlight, np.vstack([new_line, new_line[:1]])) < 0.02
    assert np.linalg.norm(new_highlight[[0, -1], :2] - highlight[[0, -1]], axis=1).max() < 0.2


@pytest.fixture
def layers(bpy):
    """A line, and a highlight on a layer of its own."""
    obj = add_drawing(bpy, [LINE])
    lines = obj.data.layers[0]
    below = obj.data.layers.new("Highlights").frames.new(1).drawing
    draw(below, [HIGHLIGHT])
    obj.data.layers.active = lines
    return first(obj), below


@pytest.mark.parametrize("scope", ["OBJECT", "LAYER"])
def test_a_highlight_on_another_layer_follows_there_and_back(bpy, layers, scope):
    line, highlight = layers
    before = contents(highlight)
    for preset in ("cloud", "zigzag"):
        bpy.ops.curve_stylize.stylize(preset=preset, size=0.2, scope=scope)
        assert farthest(get(line, "position")[:, [0, 2, 1]], LINE) > 0.05
        assert farthest(get(highlight, "position"), strokes(line)[0]) < 0.02
    bpy.ops.curve_stylize.revert(scope=scope)
    assert contents(highlight) == before


def test_a_locked_highlight_is_left_and_keeps_no_pattern_off_its_line(bpy, layers):
    line, highlight = layers
    before = contents(highlight)
    bpy.context.object.data.layers["Highlights"].lock = True
    bpy.ops.curve_stylize.stylize(preset="zigzag", size=0.2)
    middle = get(line, "position")[:, [0, 2, 1]]
    assert farthest(middle[np.abs(middle[:, 0] - 0.9) < 0.3], LINE) > 0.04
    assert contents(highlight) == before
