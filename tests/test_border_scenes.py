"""Coloured borders in previews and draw-ons, and beside dotted lines."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from coloured import vine
from scenes import add_drawing, first, get, put
from shapes import circle, wave
from test_learned_colours import SIZE, art, names, ours, presets  # noqa: F401

import curve_stylize as cs
from curve_stylize.animation.schedule import make_schedule
from curve_stylize.settings.groups import DrawOn
from curve_stylize.strokes import DOTTED, IS_MARK, MOTIF_NUMBER


def test_a_preview_starts_from_the_line_under_a_border(bpy, ops, art):  # noqa: F811
    def preview():
        view = ours("previews.sample").View(np.eye(3), np.zeros(3))
        return ours("scene.tools.samples").read_sample([art], view).strokes

    before = preview()
    ops.stylize(preset="berries", size=SIZE)
    after = preview()
    np.testing.assert_allclose(after.positions, before.positions, atol=1e-5)
    for name in ("colouring", "filled", "unlined"):
        assert after.stroke_data[name].tolist() == before.stroke_data[name].tolist()


@pytest.mark.parametrize("direction", ["drawn", "reversed"])
@pytest.mark.parametrize("is_ring", [False, True])
def test_motifs_come_just_after_the_pen_has_passed(is_ring, direction):
    line = cs.Strokes.from_polylines([circle(1) if is_ring else wave(6, 0.1)], closed=is_ring)
    marks = cs.apply(line, vine().changed(size=SIZE))
    schedule = make_schedule(marks, DrawOn(direction=direction))
    is_motif = marks.stroke_data[MOTIF_NUMBER] > 0
    stem, motifs = schedule.strokes.select(~is_motif), schedule.strokes.select(is_motif)
    middles = motifs.runs.mean(motifs.positions)
    nearest = np.linalg.norm(middles[:, None] - stem.positions, axis=2).argmin(axis=1)
    delay = motifs.runs.min(motifs.time) - stem.time[nearest]
    assert delay.min() > 0 and delay.max() < 0.1
    assert not is_motif[schedule.order].any()


@pytest.mark.parametrize("preset", ["berry-vine", "berries"])
def test_borders_grow_one_after_another_in_blender(bpy, ops, preset):
    line = wave(3, 0.1)
    obj = add_drawing(bpy, [line, line + np.array([5, 0, 0])[: line.shape[1]]])
    ops.stylize(preset=preset, size=SIZE)
    ops.animate(duration=40, overlap=0)
    drawing = first(obj)
    x = np.array([np.mean([point.position[0] for point in stroke.points]) for stroke in drawing.strokes])
    begun = get(drawing, "cs_time_fill")[:, 0]
    is_motif = np.array(names(obj)) != "Stem"
    assert np.diff(begun[is_motif][np.argsort(x[is_motif])]).min() > -1e-6


def test_a_dotted_line_that_stays_plain_keeps_its_material():
    lines = cs.Strokes.from_polylines([wave(3, 0.1), 0.01 * wave(3, 0.1) + 5, 0.01 * wave(3, 0.1) + 7])
    result = cs.apply(lines.with_stroke_data(**{DOTTED: np.array([False, True, False])}), vine().changed(size=SIZE))
    assert result.flags(IS_MARK)[result.source > 0].tolist() == [False, True]


def test_paint_on_one_fill_stays_through_updates(bpy, ops, art):  # noqa: F811
    ops.stylize(preset="berry-vine", size=SIZE)
    colours = np.zeros((len(names(art)), 4))
    colours[names(art).index("Leaf")] = [1, 0, 1, 1]
    put(first(art), "fill_color", "FLOAT_COLOR", "CURVE", colours)
    for _ in range(2):
        ops.update()
        np.testing.assert_allclose(get(first(art), "fill_color"), colours)


def test_an_svg_border_grows_along_each_line_in_turn(tmp_path):
    source, preset, result = (tmp_path / name for name in ("in.svg", "vine.json", "out.svg"))
    paths = "".join(f'<path d="M{x} 50h200" stroke="black" fill="none"/>' for x in (10, 300))
    source.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 520 100">{paths}</svg>')
    cs.save(vine(), preset)
    command = [sys.executable, "-m", "curve_stylize", "apply", source, "-o", result, "--preset", preset, "--animate"]
    subprocess.run(command, check=True)
    fills = []
    for path in ElementTree.parse(result).iterfind(".//{*}path"):
        if (fade := path.find("{*}animate[@attributeName='opacity']")) is not None:
            whole = fade.get("values").split(";").index("1.000")
            fills.append((float(re.search(r"[\d.]+", path.get("d"))[0]), float(fade.get("keyTimes").split(";")[whole])))
    assert len(fills) > 8 and np.corrcoef(np.transpose(fills))[0, 1] > 0.97
