"""The panel shows and edits the selection. `look(bpy)` is what it draws, and `scene.curve_stylize` what scripts set."""

import threading
from importlib import import_module

import numpy as np
import pytest
from conftest import MODULE
from scenes import LINES, add_drawing, assert_shows, contents, draw, first, get, pick, reopen, select
from shapes import wave

LANDSCAPE = ("skyline", "cloud", "water", "grass")


def module(name):
    return import_module(f"{MODULE}.{name}")


def look(bpy):
    return module("operators.look_properties").panel_settings(bpy.context)


def shown_name(bpy):
    return module("operators.state").shown_look(bpy.context)[1]


def recipes(drawing):
    """One for each run of strokes that share a look, and None for plain ones."""
    numbers = get(drawing, "cs_look").astype(int)
    archive = module("curve_stylize.scene.originals.archive").Archive()
    looks = [archive.look(int(number)) for number in numbers[np.append(True, np.diff(numbers) != 0)]]
    return [found and found.recipe for found in looks]


def preset(name, **settings):
    return module("curve_stylize").preset(name, **settings)


@pytest.fixture
def landscape(bpy, ops):
    obj = add_drawing(bpy, [wave(2, 0.1, 1, (0, height)) for height in range(4)])
    for index, name in enumerate(LANDSCAPE):
        pick(bpy, obj, index)
        ops.stylize(preset=name)
    bpy.ops.object.mode_set(mode="OBJECT")
    return obj


def test_a_slider_changes_only_its_setting_in_each_look(bpy, landscape):
    before = get(first(landscape), "radius").mean()
    look(bpy).width = 2
    assert recipes(first(landscape)) == [preset(name, width=2) for name in LANDSCAPE]
    assert get(first(landscape), "radius").mean() > 1.3 * before
    assert bpy.context.scene.curve_stylize.width == pytest.approx(preset("grass").width), "the brush is left alone"


def test_a_cancelled_drag_gives_each_look_its_own_value_back(bpy, landscape):
    before = recipes(first(landscape))
    for name in ("size", "ink_amount"):
        shown = getattr(look(bpy), name)
        for factor in (1.1, 1.2):
            setattr(look(bpy), name, shown * factor + 0.01)
        setattr(look(bpy), name, shown)
        assert recipes(first(landscape)) == before


@pytest.mark.parametrize("mode", ["OBJECT", "PAINT_GREASE_PENCIL"])
def test_update_keeps_several_looks_until_a_preset_is_chosen(bpy, ops, landscape, mode):
    bpy.ops.object.mode_set(mode=mode)
    bpy.context.scene.curve_stylize.width = 2
    ops.update(from_panel=True)
    assert recipes(first(landscape)) == [preset(name, width=2) for name in LANDSCAPE]
    bpy.context.scene.curve_stylize.preset = "grass"
    ops.update(from_panel=True)
    assert recipes(first(landscape)) == [preset("grass")]


def test_edit_mode_shows_and_changes_the_selected_strokes(bpy, ops, landscape):
    pick(bpy, landscape, 1)
    assert shown_name(bpy) == "cloud" and look(bpy).id_data == landscape.data
    ops.choose_look(preset="stitches")
    pick(bpy, landscape, 2)  # one stitch stands for its whole line
    look(bpy).seed = 3
    assert recipes(first(landscape)) == [preset("skyline"), preset("stitches", seed=3), *map(preset, LANDSCAPE[2:])]


def test_a_click_stylizes_plain_strokes_and_a_slider_does_not(bpy, ops):
    obj = add_drawing(bpy)
    look(bpy).seed = 4
    assert_shows(first(obj), LINES)
    ops.choose_look(preset="curls")
    clicked = contents(first(obj))
    ops.revert()
    assert_shows(first(obj), LINES)
    ops.stylize(preset="curls", seed=4)
    assert contents(first(obj)) == clicked
    draw(first(obj), [wave(2, 0.2, 1, (0, 3))])
    look(bpy).width = 2
    assert recipes(first(obj)) == [preset("curls", seed=4, width=2), None]


def test_draw_mode_sets_only_the_brush(bpy, ops, landscape):
    bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")
    before = contents(first(landscape))
    ops.choose_look(preset="vine")
    look(bpy).width = 3
    brush = bpy.context.scene.curve_stylize
    assert contents(first(landscape)) == before and (brush.preset, brush.width) == ("vine", 3)


def test_a_script_prepares_the_next_object_while_another_is_selected(bpy, ops, landscape):
    other = add_drawing(bpy)
    select(bpy, landscape)
    before = contents(first(landscape))
    bpy.context.scene.curve_stylize.preset = "zigzag"
    bpy.context.scene.curve_stylize.seed = 7
    select(bpy, other)
    ops.stylize()
    assert contents(first(landscape)) == before and recipes(first(other)) == [preset("zigzag", seed=7)]


def test_a_new_look_keeps_the_artists_size_but_not_a_presets(bpy, ops):
    obj = add_drawing(bpy)
    bpy.context.scene.curve_stylize.preset = "curls"
    automatic = look(bpy).size
    ops.choose_look(preset="curls")
    assert look(bpy).size == pytest.approx(automatic)
    shape = get(first(obj), "position")
    look(bpy).use_automatic_size = False
    assert automatic > 0 and np.allclose(get(first(obj), "position"), shape, atol=1e-4), "it shows the size in use"
    look(bpy).size = 0.25
    ops.choose_look(preset="cloud")
    assert recipes(first(obj)) == [preset("cloud", size=0.25)]
    ops.stylize(preset="waves", size=0.5)
    ops.save_preset(name="Large Waves")
    try:
        ops.choose_look(preset="cloud")
    finally:
        module("operators.gallery").library().path("Large Waves").unlink()
    assert recipes(first(obj)) == [preset("cloud")]


@pytest.mark.parametrize("output", ["GREASE_PENCIL", "CURVE"])
def test_a_curves_stand_in_is_shown_and_edited(bpy, ops, output):
    bpy.ops.curve.primitive_bezier_circle_add()
    ops.stylize(preset="zigzag", output=output)
    bpy.context.scene.curve_stylize.preset = "ink"
    assert shown_name(bpy) == "zigzag" and look(bpy).size > 0 and look(bpy).use_automatic_size
    blocks = len(bpy.data.texts)
    for width in np.linspace(1.1, 2, 6):
        look(bpy).width = width
    ops.choose_look(preset="cloud")
    assert shown_name(bpy) == "cloud" and len(bpy.data.objects) == 2 and len(bpy.data.texts) <= blocks + 3


def test_a_drag_leaves_one_block_and_the_result_of_update(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="brush")
    blocks = len(bpy.data.texts)
    for width in np.linspace(1.1, 2, 10):
        look(bpy).width = width
    dragged = contents(first(obj))
    assert len(bpy.data.texts) == blocks + 1
    ops.update()
    assert contents(first(obj)) == dragged


def test_pick_and_select_same_look(bpy, ops, landscape):
    cloud = add_drawing(bpy, [wave(2, 0.1, 1, (5, 0))])
    ops.stylize(preset="cloud", seed=2)
    other = add_drawing(bpy, [wave(2, 0.1, 1, (9, 0))])
    ops.stylize(preset="vine")
    select(bpy, cloud)
    ops.pick_look()
    assert (bpy.context.scene.curve_stylize.preset, bpy.context.scene.curve_stylize.seed) == ("cloud", 2)
    ops.select_same_look()
    assert landscape.select_get() and not other.select_get()

    find_look_at = module("curve_stylize.scene.tools.look_picking").find_look_at
    front_view = np.array([[100.0, 0, 0, 0], [0, 0, 100, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
    assert find_look_at(np.array([100, 200]), front_view, bpy.data.objects) == preset("water")
    assert find_look_at(np.array([350, 200]), front_view, bpy.data.objects) is None

    select(bpy, landscape)
    pick(bpy, landscape, 0, 1)
    ops.stylize(preset="saw")
    pick(bpy, landscape, 0)
    ops.select_same_look()
    look(bpy).seed = 5
    assert recipes(first(landscape)) == [preset("saw", seed=5), *map(preset, LANDSCAPE[2:])]


@pytest.fixture
def shot(bpy, ops):
    """Five keys, of which only the third, which shows, has been redrawn wider; and what Update would give."""
    obj = add_drawing(bpy, LINES[:1])
    for frame in range(2, 6):
        draw(obj.data.layers[0].frames.new(frame).drawing, [LINES[0] * (1 + frame / 50)])
    ops.stylize(preset="curls", width=2)
    expected = every_key(obj)
    ops.update(width=1)
    narrow = every_key(obj)
    bpy.context.scene.frame_set(3)
    edits = module("curve_stylize.scene.tools.look_edits")
    scope = module("curve_stylize.scene.data.drawings").Scope()
    with module("operators.activity").writing():
        edits.edit_looks([obj], edits.LookEdit(lambda recipe: recipe.changed(width=2)), scope)
        bpy.context.view_layer.update()
    is_wider = [now["radius"] != old["radius"] for now, old in zip(every_key(obj), narrow, strict=True)]
    assert is_wider == [False, False, True, False, False]
    module("operators.spreading").spreading.look_in([obj.data.session_uid])
    return obj, expected


def every_key(obj):
    return [contents(key.drawing) for key in obj.data.layers[0].frames]


def test_saving_finishes_the_other_keys(bpy, shot, tmp_path):
    obj, expected = shot
    obj.data.layers[0].lock = True
    reopen(bpy, tmp_path / "shot.blend")
    assert every_key(bpy.data.objects["Art"]) == expected


def test_a_render_waits_while_the_other_keys_are_drawn_in_turn(shot):
    obj, expected = shot
    spreading = module("operators.spreading").spreading
    render = threading.Thread(target=spreading.finish_before_render)
    render.start()
    while render.is_alive():
        spreading.advance_for_render()
    for key, wanted in zip(every_key(obj), expected, strict=True):
        assert key.keys() == wanted.keys() and np.allclose(key["position"], wanted["position"], atol=1e-4)
        assert np.allclose(key["radius"], wanted["radius"], atol=1e-5)


def test_revert_takes_waiting_keys_back_to_their_originals(ops, shot):
    obj, _ = shot
    ops.revert()
    assert_shows(first(obj), LINES[:1])
    assert not any(name.startswith("cs_") for key in every_key(obj) for name in key)


def test_a_rig_and_a_drawing_change_together(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="cloud")
    ops.add_calligraphy()
    rig = bpy.context.object
    select(bpy, obj, rig)
    look(bpy).width = 2
    assert rig.curve_stylize.width == 2 and recipes(first(obj)) == [preset("cloud", width=2)]
    assert shown_name(bpy) == "brush" and look(bpy).size > 0


def test_an_open_sketch_gets_the_new_look_when_it_is_finished(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="cloud")
    ops.edit_sketch()
    pick(bpy, obj, 0, 1, 2)
    ops.choose_look(preset="zigzag")
    assert_shows(first(obj), LINES)
    ops.edit_sketch()
    assert recipes(first(obj)) == [preset("zigzag")] and get(first(obj), "cs_id")[:, 0].all()


def test_a_refused_size_changes_nothing_and_is_explained(bpy, landscape):
    before = contents(first(landscape))
    look(bpy).size = 1e-8
    assert contents(first(landscape)) == before
    assert "larger size" in bpy.context.scene["curve_stylize_record"]["problem"]


def test_a_change_during_a_render_reaches_what_was_selected_then(bpy, ops, landscape, monkeypatch):
    other = add_drawing(bpy)
    ops.stylize(preset="vine")
    select(bpy, landscape)
    before = contents(first(landscape))
    waiting = module("operators.activity")
    with monkeypatch.context() as patch:
        patch.setattr(waiting.activity, "in_render", True)
        look(bpy).width = 2
        assert look(bpy).width == 2 and contents(first(landscape)) == before
        select(bpy, other)
    waiting.run_postponed()
    assert recipes(first(landscape)) == [preset(name, width=2) for name in LANDSCAPE]
    assert recipes(first(other)) == [preset("vine")]


def test_showing_a_size_makes_no_scratch_scene(bpy, monkeypatch):
    """Blender refuses that while a panel is drawn."""
    first(add_drawing(bpy)).set_types(type="BEZIER", indices=[0])
    monkeypatch.delattr(module("curve_stylize.scene.data.evaluation"), "_scratch")
    assert look(bpy).size > 0
