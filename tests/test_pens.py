"""Flat and pointed nibs, and sharp corners."""

import runpy
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from scenes import add_drawing, contents, first, get, length, pick, put, sculpt, shown, strokes

import curve_stylize as cs
from curve_stylize.cli import main
from curve_stylize.drawing.nibs import sweep_nibs
from curve_stylize.formats.svg.paths import flatten_shape
from curve_stylize.geometry.vectors import as_complex, as_vectors
from curve_stylize.pipeline import prepare_drawing, run_stages

FIGURES = runpy.run_path(str(Path(__file__).parents[1] / "scripts" / "pen_figures.py"))
down_over_up, inked_area, overlap, swept_area = map(
    FIGURES.get, ("down_over_up", "inked_area", "overlap", "swept_area")
)
ALONG = np.linspace(0, 1, 60)
LINES = {
    "stem": [1j, 0],
    "tick": [0, 0.15],
    "arc": 0.5 * np.exp(4j * ALONG),
    "loops": ALONG + 0.3 * np.exp(13j * ALONG),
    "zigzag": [0, 0.25 + 1j, 0.5, 0.75 + 1j, 1],
    "steps": [1j, 0.5j, 0.5 + 0.3j, 0.5 - 0.2j, 0.5 - 0.2j],
    "ring": 0.5 * np.exp(2j * np.pi * ALONG[:-1]),
}
NIB = cs.preset("broad-nib", hand=False, width=1.0, whole_drawing=False, size=1.0)
ZIGZAG = '<path d="M20 20L60 160L100 20L140 160" fill="none" stroke="black" stroke-width="16"/>'


def line_of(name, radius=0.1):
    points = as_vectors(np.asarray(LINES[name], complex))
    return cs.Strokes.from_polylines([points], closed=name == "ring", radii=[radius])


def paths_written(folder, *options):
    (folder / "in.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 200">{ZIGZAG}</svg>')
    options = [*options, "--set", "hand=false", "--set", "width=1", "-o", str(folder / "out.svg")]
    assert main(["apply", str(folder / "in.svg"), *options]) == 0
    return [flatten_shape("path", path.attrib) for path in ElementTree.parse(folder / "out.svg").findall(".//{*}path")]


@pytest.mark.parametrize("name", LINES)
def test_a_flat_nib_leaves_the_area_that_it_sweeps(name):
    line = line_of(name)
    ink = cs.apply(line, NIB)
    assert len(ink) == 1 and ink.closed == line.closed and (np.diff(ink.time) >= 0).all()
    assert overlap(inked_area(ink), swept_area(line, NIB.nib_angle)) > 0.97


def test_a_flat_nib_follows_pressure_and_turns():
    turn = 0.8 * ALONG
    line = line_of("arc", 0.04 + 0.08 * np.sin(3 * ALONG))
    ink = sweep_nibs(run_stages(prepare_drawing(line.with_values(nib_turn=turn), NIB), NIB, 1.0), NIB)
    assert overlap(inked_area(ink), swept_area(line, NIB.nib_angle + turn)) > 0.97


def test_a_dot_is_a_diamond():
    dot = inked_area(cs.apply(cs.Strokes.from_polylines([[(0, 0)]], radii=[0.1]), NIB))
    assert dot.area > 0.95 * shapely.oriented_envelope(dot).area and dot.area < 0.65 * dot.envelope.area


def test_the_pens_line_is_found_after_the_ink_is_turned_and_scaled():
    line = line_of("loops")
    ink = cs.apply(line, NIB)
    found = cs.centre_lines(replace(ink, positions=as_vectors(2j * as_complex(ink.positions))))
    expected = as_vectors(2j * as_complex(line.positions))
    assert shapely.hausdorff_distance(shapely.LineString(found.positions), shapely.LineString(expected)) < 0.01
    assert found.arc.length == pytest.approx(2 * line.arc.length, rel=0.01)


def test_a_fill_is_parted_from_its_swept_line():
    ring = line_of("ring").with_stroke_data(filled=np.array([True]))
    result = cs.apply(ring, NIB.changed(whole_drawing=True))
    assert result.flags("filled").tolist() == [True, False]
    assert result.runs.max(result.radius)[0] == 0 and result.arc.length[0] == pytest.approx(np.pi, rel=0.01)


def test_a_plot_is_the_pens_line(tmp_path):
    ((line,),) = paths_written(tmp_path, "-p", "broad-nib", "--format", "plot")
    assert np.abs(np.diff(line.points)).sum() == pytest.approx(3 * np.hypot(40, 140), rel=0.01)


def test_svg_has_sharp_corners_when_asked(tmp_path):
    options = ["-p", "ink", "--set", "ink=false", "--overwrite", "--set"]
    cut, own = (paths_written(tmp_path, *options, f"sharp_corners={value}")[0][0] for value in ("true", "false"))
    assert cut.points.imag.max() < 165 < own.points.imag.max()  # its mitres would be spikes


def test_a_pointed_pen_swells_only_when_pulled_down():
    written = cs.write("minimum hello", cs.preset("copperplate"))
    assert down_over_up(written) > 2.5 and written.radius.min() > 0.1 * written.radius.max()
    down, up = (
        cs.apply(cs.Strokes.from_polylines([ends], radii=[0.02]), cs.preset("copperplate")).radius.max()
        for ends in ([(0, 1), (0, 0)], [(0, 0), (0, 1)])
    )
    assert down > 2.5 * up


@pytest.mark.parametrize("preset", ["gothic", "skyline"])
def test_revert_gives_back_a_strokes_own_corners(bpy, ops, preset):
    drawing = first(add_drawing(bpy))
    put(drawing, "miter_angle", "FLOAT", "POINT", np.full(len(get(drawing, "radius")), 0.3))
    before = contents(drawing)
    ops.stylize(preset=preset)
    assert np.allclose(get(drawing, "miter_angle"), 0 if preset == "gothic" else np.radians(40))
    ops.revert()
    assert {name: contents(drawing)[name] for name in before} == before
    assert "cs_to_pen" not in drawing.attributes


def test_sculpting_a_flat_nibs_ink_bends_its_line(bpy, ops):
    across = np.linspace(0, 2, 40)
    drawing = first(add_drawing(bpy, [np.column_stack([across, 0.3 * np.sin(4 * across)])]))
    ops.stylize(preset="broad-nib")
    sculpt(drawing, lambda points: points + np.outer(0.1 * points[:, 0] ** 2, [0, 0, 1]))
    ops.revert()
    x, _, z = strokes(drawing)[0].T
    assert np.abs(z - 0.3 * np.sin(4 * x) - 0.1 * x**2).max() < 0.01


def test_a_flat_nib_draws_on(bpy, ops):
    ops.write_text(text="no", preset="broad-nib", animate=True, duration=40)
    text = bpy.context.object
    lengths = [length(strokes(shown(bpy, text, frame))) for frame in (5, 15, 25, 35, 45)]
    assert (np.diff(lengths) > 0).all() and lengths[-1] == pytest.approx(length(strokes(first(text))), rel=1e-3)


def test_switching_direction_moves_a_pointed_pens_swell(bpy, ops):
    obj = add_drawing(bpy, [np.column_stack([0.1 * ALONG, ALONG])])
    ops.stylize(preset="copperplate")
    hairline = get(first(obj), "radius").max()
    pick(bpy, obj, 0)
    bpy.ops.grease_pencil.stroke_switch_direction()
    ops.update()
    assert get(first(obj), "radius").max() > 2.5 * hairline
