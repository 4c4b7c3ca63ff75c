"""Shading in Blender: writing it, working on it, and getting the fill back."""

import numpy as np
import pytest
from scenes import add_drawing, add_material, contents, draw, erase, first, get, pick, put, sculpt, strokes, weights
from shapes import circle

from curve_stylize.formats.svg.writing import write_svg_text

SIZE = 0.3
RED = (0.8, 0.1, 0.05, 1.0)


def fill(bpy, obj, drawing, groups, lined=True):
    """Fill every stroke in red. Before fill ids, there are no groups."""
    slot = obj.data.materials.find("Red")
    slot = add_material(bpy, obj, "Red") if slot < 0 else slot
    style = obj.data.materials[slot].grease_pencil
    style.fill_color = RED
    put(drawing, "material_index", "INT", "CURVE", [slot] * len(groups))
    if bpy.app.version >= (5, 1):
        put(drawing, "fill_id", "INT", "CURVE", groups)
        put(drawing, "hide_stroke", "BOOLEAN", "CURVE", [not lined] * len(groups))
    else:
        style.show_fill, style.show_stroke = True, lined


def disc(bpy, lined=True, lines=None):
    lines = lines or [circle(1)]
    obj = add_drawing(bpy, lines)
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", [True] * len(lines))
    fill(bpy, obj, first(obj), list(range(1, len(lines) + 1)), lined)
    return obj


def are_marks(drawing):
    return get(drawing, "cs_shading") > 0


def on_marks(drawing):
    return np.repeat(are_marks(drawing), [len(line) for line in strokes(drawing)])


def shading(drawing):
    """The points of the marks that show."""
    return get(drawing, "position")[on_marks(drawing) & (get(drawing, "radius") > 0)]


def mark_colours(obj):
    slots = get(first(obj), "material_index")[are_marks(first(obj))].astype(int)
    return {tuple(np.round(obj.data.materials[slot].grease_pencil.color, 3)) for slot in slots}


def state(bpy, obj):
    return contents(first(obj)), obj.data.materials.keys(), bpy.data.materials.keys()


@pytest.mark.parametrize("lined", [True, False])
def test_a_fill_becomes_marks_in_its_colour_and_comes_back_exactly(bpy, ops, lined):
    obj = disc(bpy, lined)
    before = state(bpy, obj)
    ops.stylize(preset="fill-hatch", size=SIZE)
    hatched = contents(first(obj))
    assert are_marks(first(obj)).sum() > 10
    assert mark_colours(obj) == {RED}
    assert get(first(obj), "fill_opacity")[-1] == 0
    ops.stylize(preset="fill-stipple", size=SIZE)
    ops.stylize(preset="curls", size=SIZE)
    assert get(first(obj), "fill_opacity").max() == 1
    ops.stylize(preset="fill-hatch", size=SIZE)
    assert contents(first(obj))["position"] == hatched["position"]
    ops.revert()
    assert state(bpy, obj) == before


def test_edits_to_shading_outlive_another_look_and_leave_the_outline_alone(bpy, ops):
    obj = disc(bpy)
    before = state(bpy, obj)
    ops.stylize(preset="fill-hatch", size=SIZE)
    erase(bpy, obj, lambda points: np.linalg.norm(points, axis=1) < 0.5)
    is_pushed = on_marks(first(obj)) & (get(first(obj), "position")[:, 0] > 0.6)
    sculpt(first(obj), lambda points: points + np.outer(is_pushed, [0, 0.2, 0]))
    edited = shading(first(obj))
    ops.update()
    assert np.allclose(shading(first(obj)), edited, atol=1e-5)
    ops.stylize(preset="fill-stipple", size=SIZE)
    x, y, z = shading(first(obj)).T
    assert 0.4 < np.hypot(x, z).min() < 0.6
    assert np.allclose(y[x > 0.75], 0.2) and np.allclose(y[x < 0.45], 0)
    ops.stylize(preset="fill-stipple", size=SIZE, force=True)
    assert np.linalg.norm(shading(first(obj)), axis=1).min() < 0.1
    ops.revert()
    assert state(bpy, obj) == before


def test_a_material_given_to_shading_stays(bpy, ops):
    obj = disc(bpy)
    ops.stylize(preset="fill-hatch", size=SIZE)
    slot = add_material(bpy, obj, "Blue")
    obj.data.materials[slot].grease_pencil.color = (0, 0, 1, 1)
    slots = np.where(are_marks(first(obj)), slot, get(first(obj), "material_index"))
    put(first(obj), "material_index", "INT", "CURVE", slots.astype(int))
    ops.stylize(preset="fill-scribble", size=SIZE)
    assert mark_colours(obj) == {(0, 0, 1, 1)}
    ops.revert()
    assert obj.data.materials[first(obj).strokes[0].material_index].name == "Red"


def test_a_bare_fill_is_found_and_moved_by_its_shading(bpy, ops):
    obj = disc(bpy, lined=False)
    drawn = strokes(first(obj))[0]
    ops.stylize(preset="fill-hatch", size=SIZE)
    sculpt(first(obj), lambda points: points + np.outer(on_marks(first(obj)), [3, 0, 0]))
    pick(bpy, obj, 2)
    ops.revert()
    (found,) = strokes(first(obj))
    assert np.allclose(found, drawn + np.array([3, 0, 0]), atol=1e-4)


def test_shading_without_its_outline_is_kept(bpy, ops):
    obj = disc(bpy)
    ops.stylize(preset="fill-hatch", size=SIZE)
    marks = shading(first(obj))
    erase(bpy, obj, lambda points: ~on_marks(first(obj)))
    draw(first(obj), [circle(0.3, (4, 0))])
    pick(bpy, obj, len(strokes(first(obj))) - 1)
    ops.stylize(preset="curls", size=SIZE)
    bpy.ops.object.mode_set(mode="OBJECT")
    ops.revert()
    assert np.array_equal(shading(first(obj)), marks)


def test_shading_follows_the_weights_of_its_outline(bpy, ops):
    obj = disc(bpy)
    group = obj.vertex_groups.new(name="Arm")
    bpy.ops.object.mode_set(mode="EDIT")
    put(first(obj), ".selection", "BOOLEAN", "POINT", get(first(obj), "position")[:, 0] > 0)
    bpy.ops.object.vertex_group_assign()
    bpy.ops.object.mode_set(mode="OBJECT")
    ops.stylize(preset="fill-hatch", size=SIZE)
    is_mark = on_marks(first(obj))
    x = get(first(obj), "position")[is_mark, 0]
    weight = weights(bpy, obj, group.name)[is_mark]
    assert weight[x > 0.7].min() > 0.8 and weight[x < -0.7].max() < 0.2
    assert np.median(weight[np.abs(x) < 0.1]) == pytest.approx(0.5, abs=0.1)


def test_a_bare_fill_hides_the_shading_of_the_shape_that_it_lies_in(bpy, ops):
    obj = disc(bpy)
    top = obj.data.layers.new("Top").frames.new(1).drawing
    draw(top, [circle(0.4)])
    fill(bpy, obj, top, [1])
    ops.stylize(preset="fill-hatch", size=SIZE)
    assert obj.data.materials[top.strokes[0].material_index].grease_pencil.use_fill_holdout


def test_shading_holds_still_over_shuffled_keys(bpy, ops):
    lines = [circle(1), circle(0.7, (3, 0))]
    obj = disc(bpy, lines=lines)
    later = obj.data.layers[0].frames.new(2).drawing
    draw(later, [line + np.array([0.1, 0]) for line in lines[::-1]])
    put(later, "cyclic", "BOOLEAN", "CURVE", [True, True])
    fill(bpy, obj, later, [1, 2])
    ops.stylize(preset="fill-stipple", size=SIZE)
    before, after = shading(first(obj)), shading(obj.data.layers[0].frames[1].drawing) - [0.1, 0, 0]
    assert np.allclose(np.sort(before, axis=0), np.sort(after, axis=0), atol=1e-3)


def test_shading_is_drawn_on_after_the_lines(bpy, ops):
    obj = disc(bpy, lines=[circle(1, (3 * place, 0)) for place in range(6)])
    ops.stylize(preset="fill-cross-hatch", size=SIZE)
    ops.animate()
    time = get(first(obj), "cs_time")
    is_mark = on_marks(first(obj))
    assert 0.3 < time[~is_mark].max() <= time[is_mark].min()


def test_a_filled_curve_is_shaded_round_its_hole(bpy, ops):
    bpy.ops.object.text_add()
    bpy.context.object.data.size = 4
    bpy.context.object.data.body = "O"
    ops.stylize(preset="fill-hatch", size=0.1)
    result = next(obj for obj in bpy.data.objects if obj.type == "GREASEPENCIL")
    points = shading(first(result))
    assert np.linalg.norm(points - (points.min(axis=0) + points.max(axis=0)) / 2, axis=1).min() > 0.7
    assert not get(first(result), "fill_opacity")[~are_marks(first(result))].any()
    hatched = contents(first(result))
    ops.update()
    assert contents(first(result))["position"] == hatched["position"]


def papers(obj):
    """The colour of each fill of paper."""
    materials = [obj.data.materials[stroke.material_index] for stroke in first(obj).strokes]
    return [tuple(np.round(each.grease_pencil.fill_color, 3)) for each in materials if each.name.startswith("Paper")]


def test_only_a_shape_that_covers_another_drawing_gets_paper(bpy, ops):
    add_drawing(bpy, [np.array([[-0.5, 0], [0.5, 0], [0.5, 3], [6, 3]])], name="Background")
    obj = disc(bpy, lines=[circle(1), circle(1) + np.array([4, 0])])
    ops.stylize(preset="fill-hatch", size=SIZE)
    assert papers(obj) == [(1, 1, 1, 1)]


def test_paper_has_the_colour_of_the_page_behind_it(bpy, ops):
    page = disc(bpy, lines=[circle(5)])
    page.location.y = 0.01
    page.data.materials["Red"].grease_pencil.fill_color = (0.25, 0.5, 1, 1)
    obj = disc(bpy)
    before = state(bpy, obj)
    ops.stylize(preset="fill-hatch", size=SIZE)
    assert obj.data.materials[first(obj).strokes[0].material_index].grease_pencil.fill_color[:] == (0.25, 0.5, 1, 1)
    ops.revert()
    assert state(bpy, obj) == before


def test_a_drawing_in_front_needs_no_paper_behind_it(bpy, ops):
    add_drawing(bpy, name="Foreground").location.y = -0.1
    obj = disc(bpy)
    ops.stylize(preset="fill-hatch", size=SIZE)
    assert not papers(obj)


def test_marks_stay_large_enough_to_see_among_short_strokes_and_through_an_update(bpy, ops):
    obj = disc(bpy)
    specks = [np.array([[x, 2], [x, 2.02]]) for x in np.linspace(-1, 1, 200)]
    draw(obj.data.layers.new("Specks").frames.new(1).drawing, specks)
    ops.stylize(preset="fill-hatch")
    hatched = contents(first(obj))
    assert 10 < are_marks(first(obj)).sum() < 200
    ops.update()
    assert contents(first(obj))["position"] == hatched["position"]


def test_shading_over_another_object_gets_paper(bpy, ops):
    add_drawing(bpy, name="Background")
    obj = disc(bpy)
    before = state(bpy, obj)
    ops.stylize(preset="fill-hatch", size=SIZE)
    paper = obj.data.materials[first(obj).strokes[0].material_index].grease_pencil
    assert paper.fill_color[:] == (1, 1, 1, 1) and not paper.use_fill_holdout
    ops.revert()
    assert state(bpy, obj) == before


def test_shading_lies_on_the_mesh_that_its_outline_does(bpy, ops):
    bpy.ops.mesh.primitive_uv_sphere_add()
    x, z = circle(0.7).T
    obj = disc(bpy, lines=[np.column_stack([x, np.full(len(x), -np.sqrt(1.01**2 - 0.7**2)), z])])
    ops.stylize(preset="fill-hatch", size=SIZE)
    assert np.allclose(np.linalg.norm(shading(first(obj)), axis=1), 1.01, atol=0.02)


@pytest.mark.parametrize("then", ["fill-hatch", "fill-scribble"])
def test_marks_that_were_moved_apart_stretch_no_new_mark(bpy, ops, then):
    obj = disc(bpy)
    ops.stylize(preset="fill-hatch", size=SIZE)
    lines = strokes(first(obj))
    is_taken = are_marks(first(obj)) & [line[:, 0].mean() > 0.3 for line in lines]
    is_moved = np.repeat(is_taken, [len(line) for line in lines])
    sculpt(first(obj), lambda points: points + np.outer(is_moved, [0, 0, 5]))
    ops.stylize(preset=then, size=SIZE, seed=3)
    assert all(np.ptp(line[:, 2]) < 2.5 for line in strokes(first(obj)))
    carried = shading(first(obj))
    assert 0.1 < (carried[:, 2] > 3).mean() < 0.6
    ops.update()
    assert np.allclose(shading(first(obj)), carried, atol=1e-5)


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
def test_reverting_an_open_sketch_clears_the_materials_of_its_shading(bpy, ops, mode):
    obj = disc(bpy)
    before = state(bpy, obj)[1:]
    ops.stylize(preset="fill-hatch+medium:pencil", size=SIZE)
    ops.edit_sketch()
    assert state(bpy, obj)[1:] != before
    obj.select_set(True)
    bpy.ops.object.mode_set(mode=mode)
    ops.revert()
    if mode == "EDIT":  # whose undo needs the slots until the sketch is finished
        ops.edit_sketch()
    assert state(bpy, obj)[1:] == before


def test_a_plot_of_overlapping_shaded_shapes_has_every_line_in_its_own_pen(bpy, ops):
    from curve_stylize.scene.tools.svg_export import export_page

    bpy.ops.object.grease_pencil_add(type="MONKEY")
    ops.stylize(preset="fill-hatch")
    page = export_page(True, None, {})
    on_page = set(page.document.root.iter())
    assert all(shape.element in on_page for shape in page.document.shapes)
    assert write_svg_text(page.document, page.document.strokes, True, None).count("<path") > 100


@pytest.mark.parametrize(("colour", "opacity"), [(RED, 0.6), ((1, 1, 1, 1), 1)])
def test_an_exported_fill_is_as_pale_as_its_medium_unless_it_is_paper(bpy, ops, colour, opacity):
    from curve_stylize.scene.tools.svg_export import export_page

    disc(bpy).data.materials["Red"].grease_pencil.fill_color = colour
    ops.stylize(preset="pencil", size=SIZE)
    paints = [shape.paint for shape in export_page(False, None, {}).document.shapes]
    assert [float(paint["fill-opacity"]) for paint in paints if paint["fill"] != "none"] == [opacity]


def test_a_fill_that_only_changes_its_medium_is_reported_as_stylized(bpy, ops, capfd):
    disc(bpy, lined=False)
    for preset, report in (("crayon", "1 stroke"), ("crayon", "nothing"), ("pencil", "1 stroke"), ("ink", "1 stroke")):
        ops.stylize(preset=preset)
        assert f"Stylized {report}" in capfd.readouterr().out
