"""What release 0.2.0 saved, in format 4, opens whole."""

import json

import numpy as np
import pytest
from conftest import ROOT
from scenes import first, get, length, select, shown, strokes

import curve_stylize as cs

FIXTURES = ROOT / "tests" / "fixtures" / "v4"
ORIGINALS = json.loads((FIXTURES / "originals.json").read_text())


@pytest.fixture
def objects(bpy):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "scene.blend"))
    return bpy.data.objects


@pytest.mark.parametrize("name", ORIGINALS)
def test_it_updates_as_it_was_and_reverts(bpy, ops, objects, name):
    select(bpy, objects[name])
    stored = get(first(objects[name]), "position")
    ops.update()
    assert np.allclose(get(first(objects[name]), "position"), stored, atol=1e-3)
    ops.revert()
    assert np.allclose(get(first(objects[name]), "position"), ORIGINALS[name], atol=1e-5)


def test_its_sequence_follows_a_marker(bpy, objects):
    scene = bpy.context.scene
    scene.timeline_markers["Cue"].frame += 10
    assert length(strokes(shown(bpy, objects["Crayon"], 39))) == 0 < length(strokes(shown(bpy, objects["Crayon"], 45)))
    steps = [(step.name, step.is_erasure) for step in scene.curve_stylize_sequence.steps]
    assert steps == [("Border", False), ("Crayon", False), ("Crayon", True), ("Hi", False)]


def test_its_rig_plays(bpy, objects):
    tops = [get(shown(bpy, objects["Calligraphy"], frame), "position")[:, 2].max() for frame in (1, 20)]
    assert tops[1] > tops[0] + 0.3


def test_its_3d_text_follows_retyping(bpy, objects):
    (body,) = [child for child in objects["Hi"].children if child.type == "MESH" and not child.hide_render]
    widths = []
    for text in ("Hi", "Hi there"):
        objects["Hi"].curve_stylize.text = text
        bpy.context.scene.frame_set(200)
        widths.append(body.evaluated_get(bpy.context.evaluated_depsgraph_get()).dimensions.x)
    assert widths[1] > 2 * widths[0] > 0


def test_a_learned_border_draws_as_it_did():
    line = cs.Strokes.from_polylines([np.linspace((0, 0), (2, 0), 20)])
    result = cs.apply(line, cs.preset(FIXTURES / "beads.json"))
    assert np.allclose(result.positions, json.loads((FIXTURES / "beads-points.json").read_text()), atol=1e-4)
