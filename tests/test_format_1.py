"""A .blend that was saved in format 1 opens whole."""

import json

import numpy as np
import pytest
from conftest import ROOT
from scenes import first, get, reopen, sculpt, select, shown, strokes, weights
from shapes import apart, one

FIXTURES = ROOT / "tests" / "fixtures" / "v1"
ORIGINALS = json.loads((FIXTURES / "originals.json").read_text())


@pytest.fixture
def opened(bpy):
    bpy.ops.wm.open_mainfile(filepath=str(FIXTURES / "scene.blend"))

    def choose(name):
        select(bpy, bpy.data.objects[name])
        return bpy.context.object

    return choose


def points_by_key(obj):
    return [get(key.drawing, "position") for key in obj.data.layers[0].frames]


def assert_original(obj):
    assert all(
        found.shape == np.shape(meant) and np.allclose(found, meant, atol=2e-6)
        for found, meant in zip(points_by_key(obj), ORIGINALS[obj.name], strict=True)
    )


@pytest.mark.parametrize("name", ORIGINALS)
def test_it_reverts(opened, ops, name):
    obj = opened(name)
    ops.revert()
    assert_original(obj)


@pytest.mark.parametrize("name", ORIGINALS)
def test_it_updates_to_the_same_look_and_still_reverts(bpy, opened, ops, name, tmp_path):
    before = points_by_key(opened(name))
    ops.update()
    for was, now in zip(before, points_by_key(bpy.context.object), strict=True):
        assert np.allclose(was, now, atol=1e-4)
    ops.remove_unused()
    reopen(bpy, tmp_path / "a.blend")
    ops.revert()
    assert_original(bpy.context.object)


def test_it_plays_before_and_after_an_update(bpy, opened, ops):
    for _ in range(2):
        marks = opened("Marks")
        assert 0 < len(strokes(shown(bpy, marks, 20))) < len(strokes(shown(bpy, marks, 41)))
        ops.update()
        keys = opened("Keys")
        assert not np.array_equal(get(shown(bpy, keys, 1), "position"), get(first(keys), "position"))
        ops.update()


def test_its_text_rig_and_curve_go_on_working(bpy, opened, ops):
    title = opened("Title")
    width = np.ptp(get(first(title), "position")[:, 0])
    title.curve_stylize.text = "Hello again"
    assert np.ptp(get(first(title), "position")[:, 0]) > 1.5 * width and len(title.data.layers) == 1
    rig = opened("Calligraphy")
    before = get(first(rig), "position")
    rig.children[0].location.z += 1
    bpy.context.view_layer.update()
    assert np.abs(get(first(rig), "position") - before).max() > 0.3 and len(rig.data.layers) == 1
    opened("Ring Stylized")
    assert ops.update(seed=1) == ops.revert() == {"FINISHED"}
    assert bpy.data.objects["Ring"].visible_get() and "Ring Stylized" not in bpy.data.objects


@pytest.mark.parametrize("name", ["Learned", "Brushed", "Marks"])
def test_its_edits_flow_back_too(bpy, opened, ops, name):
    def lift(points):
        return points + np.outer(np.clip(points[:, 0] - 1.6, 0, 0.3) / 0.3 * (points[:, 2] < -0.5), [0, 0, -0.8])

    obj = opened(name)
    ops.remove_animation()
    obj.vertex_groups.new(name="Arm")
    count = len(get(first(obj), "radius"))
    first(obj).set_vertex_weights("Arm", list(range(count)), [0.5] * count)
    sculpt(first(obj), lift)
    ops.stylize(preset="zigzag")
    ops.revert()
    meant = np.split(lift(np.array(ORIGINALS[name][0])), [100, 199])
    assert all(apart(one(line), one(own)) < 0.2 for line, own in zip(strokes(first(obj)), meant, strict=True))
    assert np.allclose(weights(bpy, obj, "Arm"), 0.5) and np.allclose(get(first(obj), "radius"), 0.01, rtol=0.1)


def test_it_is_not_stuck_without_its_blocks(bpy, opened, ops, extension):
    obj = opened("Learned")
    bpy.data.batch_remove(bpy.data.texts)
    extension.curve_stylize.scene.data.blocks.forget_remembered()
    ops.revert()
    meant = np.split(np.array(ORIGINALS["Learned"][0]), [100, 199])
    assert all(apart(one(line), one(own)) < 0.1 for line, own in zip(strokes(first(obj)), meant, strict=True))


def test_it_loses_the_layer_attribute_that_crashes_join(bpy, opened):
    assert not opened("Title").data.attributes and not opened("Calligraphy").data.attributes
