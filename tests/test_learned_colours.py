"""Learned colours and fills in Blender: reading them, writing them, and working on the results."""

from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest
from coloured import BERRY, LEAF, STEM, save_presets
from conftest import MODULE
from scenes import add_drawing, add_material, contents, draw, erase, first, get, pick, put, reopen, sculpt, strokes
from shapes import circle, wave
from test_shading_scenes import disc

import curve_stylize as cs

LINE = wave(3, 0.1)
SIZE = 0.4


def ours(name):
    return import_module(f"{MODULE}.curve_stylize.{name}")


@pytest.fixture(scope="module", autouse=True)
def presets(extension):
    paths = save_presets(import_module(f"{MODULE}.operators.gallery").library().folders[0])
    yield
    for path in paths:
        path.unlink()


@pytest.fixture
def art(bpy):
    """A line in its second material, with a vertex colour."""
    obj = add_drawing(bpy, [LINE])
    slot = add_material(bpy, obj, "Pen")
    put(first(obj), "material_index", "INT", "CURVE", [slot])
    put(first(obj), "vertex_color", "FLOAT_COLOR", "POINT", np.tile([0.0, 1, 1, 1], (len(LINE), 1)))
    return obj


def seen(obj):
    """The strokes as learning reads them."""
    return ours("scene.tools.picking").pick_strokes([obj])


def looks(obj):
    return {(each.line, each.fill) for each in seen(obj).stroke_data["colouring"] if each}


def shows_vine(obj):
    """On 4.5, a fill with a hole is a stroke apart from its outlines."""
    lines, fills = zip(*looks(obj), strict=True)
    return {*lines, *fills} - {None} == {STEM.line, LEAF.fill, BERRY.line, BERRY.fill}


def names(obj):
    return [obj.material_slots[stroke.material_index].name for stroke in first(obj).strokes]


def state(bpy, obj):
    slots = [slot.name for slot in obj.material_slots]
    return contents(first(obj)), slots, sorted(bpy.data.materials.keys()), "curve_stylize_palette" in obj.data


def assign(bpy, obj, marks, slot):
    slots = get(first(obj), "material_index").astype(int)
    slots[marks] = slot
    put(first(obj), "material_index", "INT", "CURVE", slots)


def test_a_border_shows_its_colours_and_reverts_without_a_trace(bpy, ops, art, tmp_path):
    before = state(bpy, art)
    ops.stylize(preset="berry-vine", size=SIZE)
    assert shows_vine(art) and set(names(art)) == {"Stem", "Leaf", "Berry"}
    once = contents(first(art))
    ops.update()
    assert contents(first(art)) == once
    reopen(bpy, tmp_path / "art.blend")
    ops.revert()
    assert state(bpy, bpy.data.objects["Art"]) == before


@pytest.mark.parametrize("look", [{"preset": "curls"}, {"preset": "berry-vine", "own_colour": True}])
def test_another_look_has_the_strokes_own_colour(bpy, ops, art, look):
    before = state(bpy, art)
    ops.stylize(preset="berry-vine", size=SIZE)
    ops.stylize(size=SIZE, **look)
    assert {colour for pair in looks(art) for colour in pair} - {None} == {(0, 1, 1, 1)}
    assert not {"Stem", "Leaf", "Berry"} & set(bpy.data.materials.keys())
    ops.revert()
    assert state(bpy, art) == before


def test_a_recoloured_material_stays_and_an_equal_one_is_reused(bpy, ops, art):
    own = art.material_slots[add_material(bpy, art, "Bark")].material
    own.grease_pencil.color = STEM.line
    ops.stylize(preset="berry-vine", size=SIZE)
    assert set(names(art)) == {"Bark", "Leaf", "Berry"}
    own.grease_pencil.color = bpy.data.materials["Leaf"].grease_pencil.fill_color = (1, 1, 0, 1)
    ops.stylize(preset="berry-vine", size=SIZE, seed=3)
    assert {((1, 1, 0, 1), None), (None, (1, 1, 0, 1))} <= looks(art)
    ops.revert()
    assert [slot.name for slot in art.material_slots][1:] == ["Pen", "Bark"]


def test_the_original_finds_its_material_when_slots_are_renamed_and_removed(bpy, ops, art):
    ops.stylize(preset="berry-vine", size=SIZE)
    bpy.data.materials["Pen"].name = "Quill"
    bpy.ops.object.material_slot_remove_unused()
    ops.revert()
    assert names(art) == ["Quill"] == [slot.name for slot in art.material_slots]


@pytest.mark.parametrize("preset", ["berry-vine", "berries"])
@pytest.mark.parametrize("is_ring", [False, True])
def test_a_moved_border_with_a_leaf_erased_reverts_to_the_whole_line(bpy, ops, preset, is_ring):
    obj = add_drawing(bpy, [circle(0.8) if is_ring else LINE])
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", [is_ring])
    (line,) = strokes(first(obj))
    ops.stylize(preset=preset, size=SIZE)
    sculpt(first(obj), lambda points: points + np.array([1, 0, 2]))
    first(obj).remove_strokes(indices=[np.flatnonzero(np.array(names(obj)) == "Leaf")[2].item()])
    ops.revert()
    assert np.allclose(strokes(first(obj)), [line + np.array([1, 0, 2])], atol=1e-4)


@pytest.mark.parametrize("preset", ["berry-vine", "berries"])
def test_a_cut_and_a_bend_go_back_to_the_line(bpy, ops, art, preset):
    ops.stylize(preset=preset, size=SIZE)
    sculpt(first(art), lambda points: points + np.outer(0.1 * points[:, 0] ** 2, [0, 0, 1]))
    erase(bpy, art, lambda points: np.abs(points[:, 0] - 1.5) < 0.3)
    ops.revert()
    left, right = strokes(first(art))
    assert left[0, 0] < 0.05 and 1 < left[-1, 0] < 1.4 and 1.6 < right[0, 0] < 2 and right[-1, 0] > 2.95
    for x, _, z in (left.T, right.T):
        assert np.abs(z - np.interp(x, *LINE.T) - 0.1 * x**2).max() < 0.06
    assert names(art) == ["Pen", "Pen"] and (get(first(art), "vertex_color") == [0, 1, 1, 1]).all()


def test_paint_on_a_border_stays_on_top_and_reaches_the_line(bpy, ops, art):
    def red_at(x):
        return get(first(art), "vertex_color")[np.abs(get(first(art), "position")[:, 0] - x) < 0.2]

    ops.stylize(preset="berry-vine", size=SIZE)
    put(
        first(art),
        "vertex_color",
        "FLOAT_COLOR",
        "POINT",
        np.outer(get(first(art), "position")[:, 0] > 1.5, [1.0, 0, 0, 1]),
    )
    ops.stylize(preset="berry-vine", size=SIZE, seed=2)
    assert np.allclose(red_at(2.5), [1, 0, 0, 1]) and not red_at(0.5).any()
    ops.revert()
    assert np.allclose(red_at(2.5), [1, 0, 0, 1]) and np.allclose(red_at(0.5), [0, 1, 1, 1])
    assert not [name for name in contents(first(art)) if name.startswith("cs_")]


def test_a_material_given_to_the_stem_replaces_only_that_colour(bpy, ops, art):
    ops.stylize(preset="berry-vine", size=SIZE)
    assign(bpy, art, np.array(names(art)) == "Stem", add_material(bpy, art, "Gold"))
    for seed in (1, 2):
        ops.stylize(preset="berry-vine", size=SIZE, seed=seed)
        assert set(names(art)) == {"Gold", "Leaf", "Berry"}
    ops.revert()
    assert names(art) == ["Gold"]


def test_a_material_given_to_the_whole_border_goes_to_the_whole_line(bpy, ops, art):
    ops.stylize(preset="berry-vine", size=SIZE)
    assign(bpy, art, slice(None), add_material(bpy, art, "Gold"))
    ops.stylize(preset="berry-vine", size=SIZE, seed=2)
    assert set(names(art)) == {"Gold"}
    ops.revert()
    assert names(art) == ["Gold"] and len(strokes(first(art))[0]) == len(LINE)


def test_a_material_given_to_one_leaf_stays_on_that_leaf(bpy, ops, art):
    ops.stylize(preset="berries", size=SIZE)
    assign(bpy, art, np.flatnonzero(np.array(names(art)) == "Leaf")[3], add_material(bpy, art, "Gold"))
    given = names(art)
    ops.update()
    assert names(art) == given
    ops.revert()
    assert names(art) == ["Pen", "Gold", "Pen"]


def test_a_filled_shape_keeps_its_fill_under_the_border(bpy, ops):
    obj = add_drawing(bpy, [circle(1)])
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", [True])
    obj.active_material.grease_pencil.fill_color = (1, 1, 0, 1)
    if bpy.app.version >= (5, 1):
        put(first(obj), "fill_id", "INT", "CURVE", [1])
    else:
        obj.active_material.grease_pencil.show_fill = True
    before = state(bpy, obj)
    ops.stylize(preset="berry-vine", size=SIZE)
    fill, *marks = seen(obj).stroke_data["colouring"]
    groups = seen(obj).stroke_data["fill group"]
    assert fill.fill == (1, 1, 0, 1) and groups[0] not in groups[1:]
    assert np.allclose(np.linalg.norm(strokes(first(obj))[0], axis=1), 1, atol=0.01)
    assert {mark.fill for mark in marks} == {None, LEAF.fill, BERRY.fill}
    ops.revert()
    assert state(bpy, obj) == before


def test_stylizing_one_stroke_leaves_anothers_border_as_it_was(bpy, ops, art):
    ops.stylize(preset="berry-vine", size=SIZE)
    before = seen(art)
    draw(first(art), [LINE + np.array([0, 2])])
    pick(bpy, art, len(before))
    ops.stylize(preset="berries", size=SIZE)
    bpy.ops.object.mode_set(mode="OBJECT")
    after = seen(art)
    for name in ("colouring", "fill group"):
        assert after.stroke_data[name][: len(before)].tolist() == before.stroke_data[name].tolist()
    assert after.stroke_data["fill group"][len(before) :].max() > len(before) and len(art.material_slots) == 5


def test_edit_sketch_shows_the_original_and_keeps_a_recolouring(bpy, ops, art):
    ops.stylize(preset="berry-vine", size=SIZE)
    bpy.data.materials["Leaf"].grease_pencil.fill_color = (1, 1, 0, 1)
    ops.edit_sketch()
    assert names(art) == ["Pen"]
    ops.edit_sketch()
    bpy.ops.object.mode_set(mode="OBJECT")
    assert (None, (1, 1, 0, 1)) in looks(art)


def test_an_in_between_reverts_to_its_own_line(bpy, ops, art):
    layer = art.data.layers[0]
    sculpt(layer.frames.copy(1, 5).drawing, lambda points: points + np.array([0, 0, 1]))
    ops.stylize(preset="berry-vine", size=SIZE)
    bpy.context.scene.frame_set(3)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.grease_pencil.interpolate_sequence(step=2, flip="NONE")
    bpy.ops.object.mode_set(mode="OBJECT")
    ops.revert()
    between = layer.get_frame_at(3).drawing
    ((x, _, z),) = (line.T for line in strokes(between))
    assert np.ptp(x) > 2.9 and np.ptp(z - np.interp(x, *LINE.T)) < 0.05 and not between.strokes[0].cyclic
    assert art.material_slots[between.strokes[0].material_index].name == "Pen"


@pytest.mark.parametrize("is_blended", [False, True])
def test_a_bare_fill_that_is_given_a_width_reverts_to_that(bpy, ops, is_blended):
    """Interpolate does so when it pairs the fill with a line."""
    obj = disc(bpy)
    ops.stylize(preset="berry-vine", size=SIZE)
    drawing = first(obj)
    drawing.remove_strokes(indices=list(range(1, len(drawing.strokes))))
    assert not get(drawing, "radius").any()
    put(drawing, "radius", "FLOAT", "POINT", get(drawing, "radius") + 0.005)
    put(drawing, "cs_along", "FLOAT", "POINT", get(drawing, "cs_along") * (0.99 if is_blended else 1))
    ops.revert()
    assert get(first(obj), "radius") == pytest.approx(0.005, rel=0.01)


def test_live_gives_each_stroke_fills_of_its_own(bpy, ops, art):
    settings = bpy.context.scene.curve_stylize
    settings.preset = "berry-vine"
    settings.size = SIZE
    bpy.ops.object.mode_set(mode="PAINT_GREASE_PENCIL")
    ops.live()
    bpy.ops.ed.undo_push()
    for height in (1, 2):
        draw(first(art), [LINE + np.array([0, height])])
        bpy.ops.ed.undo_push()
        bpy.context.view_layer.update()
    bpy.ops.ed.undo_push()
    for step in (bpy.ops.ed.undo,) * 3 + (bpy.ops.ed.redo,) * 3:
        step()
        art = bpy.data.objects["Art"]
        assert all(art.data.materials) and (len(strokes(first(art))) == 1 or "Leaf" in names(art))
    bpy.ops.object.mode_set(mode="OBJECT")
    groups = seen(art).stroke_data["fill group"]
    assert set(names(art)) == {"Pen", "Stem", "Leaf", "Berry"} and np.bincount(groups)[1:].max() <= 2
    ops.revert()
    assert len(strokes(first(art))) == 3 and len(art.material_slots) == 2


@pytest.mark.parametrize("kind", ["curve", "text", "rig"])
def test_generated_strokes_have_the_colours(bpy, ops, kind):
    if kind == "curve":
        bpy.ops.curve.primitive_bezier_circle_add(radius=2)
        ops.stylize(preset="berry-vine", size=SIZE)
    elif kind == "text":
        ops.write_text(text="lo", preset="berry-vine")
    else:
        ops.add_calligraphy(preset="berry-vine")
    (obj,) = (obj for obj in bpy.data.objects if obj.type == "GREASEPENCIL")
    assert shows_vine(obj)
    ops.update()
    assert shows_vine(obj) and len(obj.material_slots) == 4
    if kind == "curve":
        ops.revert()
        assert not bpy.data.materials


def test_a_curve_that_stays_a_curve_gets_the_colours_and_loses_them_again(bpy, ops):
    bpy.ops.curve.primitive_bezier_circle_add(radius=2)
    ops.stylize(preset="berry-vine", size=SIZE, output="CURVE")
    curve = bpy.context.object.data
    used = {curve.materials[spline.material_index] for spline in curve.splines}
    assert np.allclose(sorted(each.diffuse_color[:] for each in used), sorted([STEM.line, LEAF.fill, BERRY.line]))
    ops.stylize(preset="curls", size=SIZE, output="CURVE")
    assert not bpy.data.materials


def test_fills_come_in_one_by_one_and_a_bake_keeps_them(bpy, ops, art):
    ops.stylize(preset="berries", size=SIZE)
    ops.animate(duration=40)
    is_leaf = np.array(names(art)) == "Leaf"
    assert (np.diff(get(first(art), "cs_time_fill")[is_leaf, 1]) > 0).all()
    ops.remove_animation()
    ops.boil()
    ops.bake(start=1, end=2)
    assert looks(bpy.data.objects["Art Baked"]) == looks(art)


def test_bristles_come_and_go_with_the_learned_colours(bpy, ops, art):
    ops.stylize(preset="berry-vine", size=SIZE, ink=True, bristles=True)
    assert "Stem Bristles" in names(art) and shows_vine(art)
    ops.revert()
    assert names(art) == ["Pen"] and not [each for each in bpy.data.materials if each.name.startswith("Stem")]


def test_dots_gradients_and_holdouts_are_read_back_as_they_were_made(bpy, art):
    colouring = ours("colouring").Colouring(line=(1, 0, 0, 1), fill=(0, 1, 0, 0.5), name="Odd", tip="squares")
    colouring = replace(colouring, second_fill=(0, 0, 1, 1), gradient="radial", line_holdout=True)
    slot = ours("scene.data.palettes").Palette(art).slot_for(colouring)
    assert ours("scene.data.colourings").read_colouring(art.material_slots[slot].material) == colouring


def add_fill(bpy, obj, fill_ids, name="Sand"):
    """Fill those strokes of the first drawing that have an id, in a new material with no line."""
    slot = add_material(bpy, obj, name)
    is_filled = np.array(fill_ids) > 0
    put(first(obj), "material_index", "INT", "CURVE", slot * is_filled)
    style = obj.material_slots[slot].material.grease_pencil
    style.fill_color = (1, 1, 0, 1)
    if bpy.app.version >= (5, 1):
        put(first(obj), "fill_id", "INT", "CURVE", fill_ids)
        put(first(obj), "hide_stroke", "BOOLEAN", "CURVE", is_filled)
    else:
        style.show_fill, style.show_stroke = True, False


def test_a_fill_beside_a_border_follows_no_motif(bpy, ops):
    obj = add_drawing(bpy, [circle(1), circle(1)])
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", [True, True])
    add_fill(bpy, obj, [1, 0])
    before = state(bpy, obj)
    for seed in (1, 2):
        ops.stylize(preset="berries", size=SIZE, seed=seed)
        assert names(obj)[0] == "Sand" and np.allclose(np.linalg.norm(strokes(first(obj))[0], axis=1), 1, atol=0.01)
    ops.revert()
    assert state(bpy, obj) == before


def test_a_border_holds_still_over_keys_in_the_same_materials(bpy, ops, art):
    later = art.data.layers[0].frames.copy(1, 5).drawing
    sculpt(later, lambda points: points * 1.01)
    before = contents(later)
    ops.stylize(preset="berry-vine", size=SIZE)
    assert get(later, "material_index").tolist() == get(first(art), "material_index").tolist()
    assert np.allclose(get(later, "position"), get(first(art), "position"), atol=0.05)
    ops.revert(keys="CURRENT")
    assert len(art.material_slots) == 5
    ops.revert()
    assert contents(later) == before and len(art.material_slots) == 2


@pytest.mark.parametrize("preset", ["curls", "berry-vine"])
def test_a_job_that_fails_leaves_colours_and_materials_as_they_were(bpy, ops, art, monkeypatch, preset):
    def fail(*_):
        raise ours("errors").StylizeError("No room")

    ops.stylize(preset="berries", size=SIZE)
    before = state(bpy, art)
    monkeypatch.setattr(ours("scene.targets.grease_pencil"), "refresh", fail)
    with pytest.raises(RuntimeError, match="No room"):
        ops.stylize(preset=preset, size=SIZE)
    assert state(bpy, art) == before


def test_blender_and_python_learn_the_same_coloured_border(bpy):
    rings = [
        np.array([[-0.25, -0.25], [0.25, -0.125], [0.125, 0.375], [-0.25, 0.25]]) + np.array([x, 0]) for x in range(4)
    ]
    obj = add_drawing(bpy, rings)
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", [True] * 4)
    add_fill(bpy, obj, [1, 2, 3, 4])
    given = cs.Strokes.from_polylines(rings, closed=True, radii=[0.01] * 4, fills="#ffff00")
    marks = (ours("api").learn(seen(obj)).border.marks, cs.learn(given).border.marks)
    for one, other in zip(*marks, strict=True):
        assert (one.colouring.line, one.colouring.fill) == (None, other.colouring.fill) == (None, (1, 1, 0, 1))
        assert one.fill_group == other.fill_group > 0 and np.allclose(one.points, other.points, atol=1e-3)


def test_a_border_whose_materials_are_locked_is_skipped(bpy, ops, art):
    ops.stylize(preset="berries", size=SIZE)
    for name in ("Leaf", "Berry"):
        bpy.data.materials[name].grease_pencil.lock = True
    before = state(bpy, art)
    ops.stylize(preset="curls")
    assert state(bpy, art) == before


def test_a_half_tint_is_learned_as_it_shows_and_a_curve_in_its_colour(bpy, art):
    put(first(art), "vertex_color", "FLOAT_COLOR", "POINT", np.tile([1.0, 0, 0, 0.5], (len(LINE), 1)))
    assert looks(art) == {((0.5, 0, 0, 1), None)}
    bpy.ops.curve.primitive_bezier_circle_add()
    bpy.context.object.data.materials.append(bpy.data.materials.new("Teal"))
    bpy.data.materials["Teal"].diffuse_color = (0, 0.5, 0.5, 1)
    assert looks(bpy.context.object) == {((0, 0.5, 0.5, 1), None)}
