"""Each object's draw-on and boil are its own, and touching one key redoes only that."""

import json
from importlib import import_module

import numpy as np
import pytest
from scenes import LINES, add_drawing, contents, draw, first, get, put, select, shown


def module(extension, name):
    return import_module(f"{extension.__name__}.curve_stylize.scene.{name}")


@pytest.fixture
def frames(extension):
    return module(extension, "effects.draw_on").frame_range


@pytest.fixture
def pair(bpy, ops):
    """Two drawings that were timed through the panel, the first with a pen."""
    panel, objects = bpy.context.scene.curve_stylize, []
    for name, start, duration in (("A", 10, 30), ("B", 100, 60)):
        objects.append(add_drawing(bpy, name=name))
        panel.start_frame, panel.duration, panel.use_pen = start, duration, name == "A"
        ops.animate()
    return objects


def test_animate_starts_from_the_objects_own_settings(bpy, ops, pair, frames):
    panel = bpy.context.scene.curve_stylize
    select(bpy, pair[0])
    assert (panel.start_frame, panel.duration, pair[0].curve_stylize.use_pen) == (10, 30, True)
    pen = bpy.data.objects["Pen"]
    ops.animate()
    assert frames(pair[0]) == (10, 40) and pen.parent == pair[0]
    panel.duration = 5
    select(bpy, pair[1])
    assert panel.duration == 60
    select(bpy, *pair)
    ops.animate(tip=0.1)
    assert list(map(frames, pair)) == [(10, 15), (100, 160)] and not pair[1].children
    select(bpy, pair[0])
    pair[0].curve_stylize.use_pen = False
    ops.animate()
    assert not pair[0].children and panel.tip == pytest.approx(0.1)


def test_the_redo_panel_changes_only_what_was_touched(bpy, ops, pair, frames):
    """Blender runs the operator again with all that it showed, which is the active object's."""
    select(bpy, *pair)
    showing = {"start_frame": 100, "duration": 60, "use_pen": False}
    ops.animate(**showing | {"duration": 20}, shown=json.dumps(showing))
    assert list(map(frames, pair)) == [(10, 30), (100, 120)] and pair[0].children


def test_stylize_and_batch_keep_the_timing_unless_it_is_given(bpy, ops, pair, frames):
    natural = add_drawing(bpy)
    ops.animate(start_frame=3, duration=0)
    before = frames(natural)
    select(bpy, *pair, natural)
    ops.stylize(preset="stitches", animate=True)
    ops.batch(preset="curls", animate=True)
    assert list(map(frames, [*pair, natural])) == [(10, 40), (100, 160), before] and pair[0].children
    ops.batch(preset="ink", animate=True, duration=8)
    assert list(map(frames, pair)) == [(10, 18), (100, 108)]


def test_animated_text_keeps_its_timing_when_a_setting_changes(bpy, ops, frames):
    ops.write_text(text="Hi", animate=True)
    obj = bpy.context.object
    ops.animate(start_frame=50, duration=20)
    obj.curve_stylize.seed = 4
    assert frames(obj) == (50, 70)
    obj.curve_stylize.duration = 10
    assert frames(obj) == (50, 60)


@pytest.mark.parametrize("has_own_keys", [False, True])
@pytest.mark.parametrize(
    ("operator", "settings", "stays_linked"),
    [
        ("remove_animation", {}, True),
        ("remove_boil", {}, True),
        ("animate", {"start_frame": 3, "duration": 9}, True),
        ("animate", {"direction": "reversed"}, False),
        ("boil", {"amount": 2}, True),
        ("boil", {"loop": 2, "seed": 5}, False),
    ],
)
def test_a_linked_duplicate_plays_on(bpy, ops, operator, settings, stays_linked, has_own_keys):
    obj = add_drawing(bpy)
    if has_own_keys:
        obj.keyframe_insert("location", frame=1)
    ops.animate(duration=20)
    ops.boil()
    before = get(shown(bpy, obj, 8), "position")
    bpy.ops.object.duplicate(linked=True)
    duplicate = bpy.context.object
    duplicate.animation_data.action = obj.animation_data.action
    getattr(ops, operator)(**settings)
    assert np.array_equal(get(shown(bpy, obj, 8), "position"), before)
    assert not np.array_equal(get(shown(bpy, duplicate, 8), "position"), before)
    assert (duplicate.data == obj.data) == stays_linked


def test_stylizing_a_linked_duplicate_keeps_the_others_draw_on(bpy, ops):
    obj = add_drawing(bpy)
    ops.animate(duration=20)
    bpy.ops.object.duplicate(linked=True)
    ops.remove_animation()
    ops.stylize(preset="stitches")
    assert 0 < len(shown(bpy, obj, 10).strokes) < len(first(obj).strokes)


def without_groups(bpy):
    bpy.data.batch_remove(list(bpy.data.node_groups))


def without_modifiers(bpy):
    for obj in bpy.data.objects:
        obj.modifiers.clear()


def without_helper(bpy):
    bpy.data.batch_remove([obj for obj in bpy.data.objects if obj.name.endswith("Pen Path")])


def without_animation(bpy):
    for obj in bpy.data.objects:
        obj.animation_data_clear()


@pytest.mark.parametrize("damage", [without_groups, without_modifiers, without_helper, without_animation])
@pytest.mark.parametrize("is_curve", [False, True])
@pytest.mark.parametrize("mend", [False, True])
def test_what_has_been_deleted_is_mended_or_cleared_away(bpy, ops, frames, damage, is_curve, mend):
    if is_curve:
        bpy.ops.curve.primitive_bezier_circle_add()
        bpy.context.object.data.bevel_depth = 0.1
    else:
        add_drawing(bpy)
        ops.stylize()
    source = bpy.context.object
    ops.animate(start_frame=4, duration=20, use_pen=True)
    damage(bpy)
    ops.update(seed=1)
    if mend:
        ops.animate(use_pen=True)
        places = []
        for frame in (6, 18):
            bpy.context.scene.frame_set(frame)
            places.append(bpy.data.objects["Pen"].matrix_world.translation.copy())
        assert frames(bpy.context.object) == (4, 24) and (places[0] - places[1]).length > 0.3
    ops.remove_animation()
    assert list(bpy.data.objects) == [source] and not source.modifiers and not source.animation_data


def add_shot(bpy, ops, keys):
    obj = add_drawing(bpy)
    for frame in range(2, keys + 1):
        draw(obj.data.layers[0].frames.new(2 * frame - 1).drawing, [line + 0.01 * frame for line in LINES])
    fills = obj.data.layers.new("Fills")
    for frame in (2, 6):
        draw(fills.frames.new(frame).drawing, LINES[1:2], radius=0)
    ops.animate(duration=2 * keys, use_pen=True)
    ops.boil()
    return obj


@pytest.mark.parametrize(("layer", "index"), [(0, 0), (0, 2), (1, 0)])
def test_refreshing_a_changed_key_gives_what_refreshing_all_does(bpy, ops, extension, layer, index):
    refresh = module(extension, "effects.upkeep").refresh
    obj = add_shot(bpy, ops, keys=5)
    drawing = module(extension, "data.drawings").keys_of(obj, obj.data.layers[layer])[index]
    drawing.data.reorder_strokes(new_indices=list(range(len(drawing.data.strokes)))[::-1])
    if layer:
        put(drawing.data, "position", "FLOAT_VECTOR", "POINT", get(drawing.data, "position") - [0, 0, 1])

    def everything():
        return [contents(frame.drawing) for layer in obj.data.layers for frame in layer.frames]

    before = everything()
    refresh(obj, [drawing])
    partly = everything()
    refresh(obj)
    assert partly != before
    for one, other in zip(partly, everything(), strict=True):
        assert one.keys() == other.keys() and all(np.allclose(one[name], other[name], atol=1e-5) for name in one)


def test_refreshing_a_key_reads_no_more_in_a_long_shot(bpy, ops, extension, monkeypatch):
    tables = module(extension, "data.tables")
    reads = []

    def read_column(*arguments, read=tables.read_column):
        reads[-1] += 1
        return read(*arguments)

    shots = [add_shot(bpy, ops, keys) for keys in (6, 60)]
    monkeypatch.setattr(tables, "read_column", read_column)
    for obj in shots:
        reads.append(0)
        drawing = module(extension, "data.drawings").keys_of(obj, obj.data.layers[0])[4]
        module(extension, "effects.upkeep").refresh(obj, [drawing])
    assert reads[0] == reads[1] > 0
