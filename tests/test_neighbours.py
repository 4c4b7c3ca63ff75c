"""In Blender, the pipeline is told of the lines around it, and fills follow their lines from layer to layer."""

from importlib import import_module

import numpy as np
import pytest
from conftest import MODULE
from scenes import add_drawing, add_material, contents, draw, first, get, pick, put, select, strokes, upright
from shapes import apart, circle, distances, one, wave

WIDTH = 0.02
RING = circle(1)
INSIDE_RING = circle(0.99)[::-1]


def close_all(drawing):
    put(drawing, "cyclic", "BOOLEAN", "CURVE", np.ones(len(drawing.strokes), bool))


def draw_fill(bpy, obj, drawing, edge):
    slot = add_material(bpy, obj, "Fill")
    draw(drawing, [edge])
    stroke = drawing.strokes[-1]
    stroke.cyclic, stroke.material_index = True, slot
    if hasattr(stroke, "fill_id"):
        stroke.fill_id, stroke.hide_stroke = len(drawing.strokes), True
    else:
        style = obj.data.materials[slot].grease_pencil
        style.show_fill, style.show_stroke = True, False


def add_layer(obj, name, frame=1):
    return obj.data.layers.new(name, set_active=False).frames.new(frame).drawing


def filled_ring(bpy, edge=INSIDE_RING):
    """Returns the object, whose first layer has the ring, and the drawing of a second layer for its fill."""
    obj = add_drawing(bpy, [RING])
    close_all(first(obj))
    fills = add_layer(obj, "Fills")
    if edge is not None:
        draw_fill(bpy, obj, fills, edge)
    return obj, fills


def gap(fills, lines):
    return distances(one(strokes(fills)[0], True), one(strokes(lines)[0], True)).max()


def is_patterned(drawing):
    return np.ptp(np.linalg.norm(strokes(drawing)[0], axis=1)) > 2 * WIDTH


@pytest.fixture
def besides(extension, monkeypatch):
    """What each call of the pipeline was given as its neighbours."""
    calls = []
    for name in ("originals.surroundings", "targets.company"):
        module = import_module(f"{MODULE}.curve_stylize.scene.{name}")

        def spy(lines, recipe, beside=None, redraw=module.redraw):
            calls.append(beside)
            return redraw(lines, recipe, beside)

        monkeypatch.setattr(module, "redraw", spy)
    return calls


def test_a_fill_follows_through_stylize_update_and_revert(bpy, ops):
    obj, fills = filled_ring(bpy)
    drawn = contents(fills)
    ops.stylize(preset="cloud")
    assert is_patterned(fills) and gap(fills, first(obj)) < WIDTH
    obj.location.x = 3
    ops.stylize(preset="zigzag")
    assert is_patterned(fills) and gap(fills, first(obj)) < WIDTH
    ops.revert()
    assert contents(fills) == drawn


def test_a_fill_follows_a_line_that_alone_is_redrawn_and_reverted(bpy, ops):
    obj, fills = filled_ring(bpy)
    drawn = contents(fills)
    for preset in ("cloud", "zigzag"):
        ops.stylize(preset=preset, scope="LAYER")
        assert is_patterned(fills) and gap(fills, first(obj)) < WIDTH
    ops.revert(scope="LAYER")
    assert contents(fills) == drawn


def test_a_stylized_fill_goes_back_to_its_plain_edge_with_its_line(bpy, ops):
    obj, fills = filled_ring(bpy)
    ops.stylize(preset="cloud")
    ops.revert(scope="LAYER")
    assert np.allclose(strokes(fills)[0], upright(INSIDE_RING), atol=1e-6) and not is_patterned(first(obj))


def test_a_selected_line_takes_along_only_its_own_fill(bpy, ops):
    obj = add_drawing(bpy, [RING])
    close_all(first(obj))
    for edge in (INSIDE_RING, circle(0.5, (3, 0))):
        draw_fill(bpy, obj, first(obj), edge)
    pick(bpy, obj, 0)
    ops.stylize(preset="cloud")
    line, fill, _ = strokes(first(obj))
    assert apart(one(line, True), one(fill, True)) < WIDTH
    assert (get(first(obj), "cs_id")[:, 0] != 0).tolist() == [True, True, False]


def test_a_fill_follows_overdrawn_strokes_into_one_line_and_back(bpy, ops):
    rings = [circle(1, shift) for shift in ((0.05, 0), (-0.04, 0.02), (0, -0.03))]
    obj = add_drawing(bpy, rings)
    close_all(first(obj))
    draw_fill(bpy, obj, fills := add_layer(obj, "Fills"), rings[0])
    drawn = contents(fills)
    ops.stylize(preset="clean-up", scope="LAYER")
    assert len(strokes(first(obj))) == 1 and gap(fills, first(obj)) < WIDTH / 2
    ops.revert(scope="LAYER")
    assert contents(fills) == drawn


def test_a_locked_fill_is_left_with_a_note(bpy, ops, capfd):
    obj, fills = filled_ring(bpy)
    obj.data.layers["Fills"].lock = True
    drawn = contents(fills)
    ops.stylize(preset="cloud")
    assert contents(fills) == drawn and "locked fill" in capfd.readouterr().out


def test_without_whole_drawing_no_fill_comes_along(bpy, ops):
    _, fills = filled_ring(bpy)
    drawn = contents(fills)
    ops.stylize(preset="cloud", scope="LAYER", whole_drawing=False)
    assert contents(fills) == drawn


@pytest.mark.parametrize("live", [False, True])
def test_a_fill_made_on_stylized_lines_follows_them_from_then_on(bpy, ops, live):
    obj, fills = filled_ring(bpy, None)
    ops.stylize(preset="cloud")
    if live:
        bpy.context.scene.curve_stylize.preset = "cloud"
        obj.data.layers.active = obj.data.layers["Fills"]
        bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")
        ops.live()
    draw_fill(bpy, obj, fills, 0.993 * strokes(first(obj))[0][::-2])
    bpy.context.view_layer.update()
    assert ("cs_id" in fills.attributes) == live and gap(fills, first(obj)) < WIDTH
    obj.data.layers.active = obj.data.layers[0]
    ops.stylize(preset="zigzag", scope="LAYER")
    assert gap(fills, first(obj)) < WIDTH
    ops.revert(scope="LAYER")
    assert apart(one(strokes(fills)[0], True), one(upright(RING), True)) < WIDTH


def test_a_held_fill_follows_its_own_key_and_a_held_line_leads_every_key(bpy, ops, capfd):
    obj, fills = filled_ring(bpy)
    later = obj.data.layers["Fills"].frames.copy(1, 3).drawing
    obj.data.layers[0].frames.copy(1, 5)
    ops.stylize(preset="cloud", scope="LAYER", keys="ALL")
    assert max(gap(fills, first(obj)), gap(later, first(obj))) < WIDTH and is_patterned(later)
    assert "held over several keys" in capfd.readouterr().out


def test_a_line_sees_all_that_shows_and_nothing_hidden(bpy, ops, besides):
    obj = add_drawing(bpy, [wave()])
    for height, name in enumerate(("Locked", "Hidden", "Later", "Unseen"), 1):
        draw(add_layer(obj, name), [wave(at=(0, height))])
    layers = obj.data.layers
    layers["Locked"].lock = layers["Hidden"].hide = True
    layers["Unseen"].frames[0].drawing.strokes[0].material_index = slot = add_material(bpy, obj, "Unseen")
    obj.data.materials[slot].grease_pencil.hide = True
    ops.stylize(preset="curls")
    early, late = besides
    assert early.runs.mean(early.positions)[:, 2].round().tolist() == [1, 3]
    assert early.flags("pending").tolist() == [False, True]
    assert np.allclose(late.polylines()[0], strokes(first(obj))[0], atol=1e-6) and not late.flags("pending").any()


def test_objects_of_one_job_see_each_other_only_where_they_are_near(bpy, ops, besides):
    objects = [add_drawing(bpy, [wave(at=(0, height))]) for height in (0, 0.2, 50)]
    for height in (0.4, 0.6):
        bpy.ops.curve.primitive_nurbs_path_add(location=(0, 0, height))
        objects.append(bpy.context.object)
    select(bpy, *objects)
    ops.stylize(preset="curls", size=0.2)
    assert sorted(len(beside or ()) for beside in besides) == [0, 3, 3, 3, 3]
    assert sorted(beside.flags("pending").sum() for beside in besides if beside) == [0, 1, 2, 3]


def test_live_is_given_only_near_lines_and_leaves_them(bpy, ops, besides):
    obj = add_drawing(bpy, [wave(), wave(at=(0, 50))])
    bpy.context.scene.curve_stylize.preset, bpy.context.scene.curve_stylize.size = "curls", 0.1
    ops.stylize()
    before = strokes(first(obj))
    bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")
    ops.live()
    draw(first(obj), [wave(at=(0, 0.15))])
    bpy.context.view_layer.update()
    assert np.allclose(besides[-1].positions, before[0])
    assert all(map(np.array_equal, before, strokes(first(obj))))


def test_the_preview_agrees_with_finishing_across_layers(bpy, ops):
    preview = import_module(f"{MODULE}.curve_stylize.scene.tools.sketch_preview").SketchPreview()
    obj, fills = filled_ring(bpy)
    draw(other := add_layer(obj, "Other"), [circle(1.12)[:40]])
    ops.stylize(preset="cloud")
    ops.edit_sketch()
    preview.update(obj)
    ops.edit_sketch()
    shown = np.concatenate([get(drawing, "position") for drawing in (first(obj), fills, other)])
    assert np.allclose(preview.segments[::2], shown, atol=1e-5)


def test_a_baked_fill_follows_its_line(bpy, ops):
    obj, _ = filled_ring(bpy)
    bpy.context.scene.curve_stylize.preset = "cloud"
    ops.bake(start=1, end=1, stylize=True)
    baked = next(other for other in bpy.data.objects if other != obj)
    fills = baked.data.layers["Fills"].frames[0].drawing
    assert is_patterned(fills) and gap(fills, first(baked)) < WIDTH


def test_the_report_counts_only_what_changed(bpy, ops, capfd):
    obj = add_drawing(bpy, [wave(2, 0.2, at=(3, 0))])
    draw_fill(bpy, obj, first(obj), RING)
    assert ops.stylize(preset="stitches") == {"FINISHED"}
    assert "Stylized 1 stroke. 1 stroke stayed the same" in capfd.readouterr().out
    assert ops.stylize(preset="stitches") == {"FINISHED"}


@pytest.mark.parametrize("what", ["layer", "material"])
def test_an_update_while_the_lines_are_hidden_leaves_their_fills_on_them(bpy, ops, what):
    obj, fills = filled_ring(bpy)
    ops.stylize(preset="cloud")
    hidden = obj.data.layers[0] if what == "layer" else obj.data.materials[0].grease_pencil
    hidden.hide = True
    ops.update(seed=4)
    hidden.hide = False
    assert is_patterned(first(obj)) and gap(fills, first(obj)) < WIDTH
