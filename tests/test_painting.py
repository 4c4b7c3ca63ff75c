"""Animate paints filled art on."""

import importlib

import numpy as np
import pytest
import shapely
from scenes import add_drawing, contents, draw, first, get, put, reopen, select, shown, strokes

BAR = shapely.box(-2, -0.15, 2, 0.15)
STEM = shapely.box(-0.15, -2, 0.15, 2)
CROSS = BAR | STEM


@pytest.fixture
def dumps(bpy):
    """It imports bpy, which has to wait for the extension's folder."""
    return importlib.import_module("dumps")


def add_fills(bpy, *areas):
    """Each is darker than the one before."""
    obj = add_drawing(bpy, [np.array(area.exterior.coords)[:-1] for area in areas])
    drawing, count = first(obj), len(areas)
    obj.data.materials.clear()
    for lightness in np.linspace(0.8, 0, count):
        material = bpy.data.materials.new("Fill")
        bpy.data.materials.create_gpencil_data(material)
        material.grease_pencil.fill_color = (lightness, lightness, lightness, 1)
        if bpy.app.version < (5, 1):
            material.grease_pencil.show_fill, material.grease_pencil.show_stroke = True, False
        obj.data.materials.append(material)
    put(drawing, "cyclic", "BOOLEAN", "CURVE", np.ones(count, bool))
    put(drawing, "material_index", "INT", "CURVE", np.arange(count, dtype=np.int32))
    put(drawing, "fill_id", "INT", "CURVE", np.arange(count, dtype=np.int32) + 1)
    put(drawing, "hide_stroke", "BOOLEAN", "CURVE", np.ones(count, bool))
    return obj


def add_curve(bpy, area, name="Logo"):
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions, curve.fill_mode = "2D", "BOTH"
    spline = curve.splines.new("POLY")
    points = np.array(area.exterior.coords)[:-1]
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", np.pad(points, ((0, 0), (0, 2))).ravel())
    spline.use_cyclic_u = True
    obj = bpy.data.objects.new(name, curve)
    bpy.context.collection.objects.link(obj)
    select(bpy, obj)
    return obj


def add_guides(obj, lines):
    draw(obj.data.layers.new("Guides").frames.new(1).drawing, [np.array(line, float) for line in lines])


def inked(bpy, obj, frame, slot=0):
    drawing = shown(bpy, obj, frame)
    rings = [
        ring for ring, stroke in zip(strokes(drawing), drawing.strokes, strict=True) if stroke.material_index == slot
    ]
    return shapely.union_all([shapely.Polygon(ring[:, [0, 2]]).buffer(0) for ring in rings])


def faces(bpy, obj, frame):
    """The corners and the material's name of each."""
    bpy.context.scene.frame_set(frame)
    geometry = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
    if (mesh := geometry.mesh) is None:
        return []
    names = [material and material.name for material in mesh.materials] or [None]
    return [([mesh.vertices[i].co[:] for i in face.vertices], names[face.material_index]) for face in mesh.polygons]


def covered(bpy, obj, frame):
    return shapely.union_all([shapely.Polygon(np.array(ring)[:, :2]).buffer(0) for ring, _ in faces(bpy, obj, frame)])


def test_a_fill_grows_stroke_by_stroke_and_ends_as_it_was(bpy, ops, dumps, tmp_path):
    obj = add_fills(bpy, CROSS)
    before, still = dumps.dump(), contents(first(obj))
    ops.animate(duration=20, use_pen=True)
    ops.remove_animation()
    assert not dumps.differences(before, dumps.dump())

    ops.animate(duration=20)
    reopen(bpy, tmp_path / "painted.blend")
    obj = bpy.data.objects["Art"]
    steps = [inked(bpy, obj, frame) for frame in range(1, 22)]
    sizes = np.array([step.area for step in steps]) / CROSS.area
    assert sizes[0] == 0 and (np.diff(sizes) > -1e-5).all() and np.diff(sizes).max() < 0.25
    assert all(step.difference(CROSS).area < 1e-4 for step in steps)
    for step in (step for step in steps if step.area < 0.9 * BAR.area):
        assert min(step.difference(arm.buffer(0.08)).area for arm in (BAR, STEM)) < 1e-4
    assert all(contents(shown(bpy, obj, 21))[name] == values for name, values in still.items())


def test_erasing_starts_whole_and_ends_empty(bpy, ops):
    obj = add_fills(bpy, CROSS)
    ops.animate(duration=20, reveal="erase")
    whole, half, none = (inked(bpy, obj, frame).area / CROSS.area for frame in (1, 11, 21))
    assert whole == pytest.approx(1) and 0.2 < half < 0.8 and none == 0


def test_ink_comes_before_the_colour_under_it(bpy, ops):
    obj = add_fills(bpy, shapely.box(-1, -1, 1, 1), CROSS)
    ops.animate(duration=40)
    frame = next(frame for frame in range(1, 42) if inked(bpy, obj, frame, slot=0).area)
    assert inked(bpy, obj, frame, slot=1).area == pytest.approx(CROSS.area)
    assert (np.diff(get(shown(bpy, obj, frame), "material_index").ravel()) >= 0).all()


def test_brush_lines_are_painted_before_the_hatching_under_them(bpy, ops):
    brush_lines = CROSS.buffer(-0.12, join_style="mitre")
    obj = add_fills(bpy, shapely.box(-1.5, -1.5, 1.5, 1.5), brush_lines)
    ops.stylize(preset="fill-hatch")
    ops.animate(duration=40)
    hatching = obj.data.materials.find("Fill Shading")
    hatched_from = next(
        frame
        for frame in range(2, 42)
        if any(mark.material_index == hatching for mark in shown(bpy, obj, frame).strokes)
    )
    sizes = np.array([inked(bpy, obj, frame, slot=1).area for frame in range(1, hatched_from + 1)]) / brush_lines.area
    assert np.diff(sizes).max() < 0.25 and sizes[-1] == pytest.approx(1, abs=0.01)


def test_a_fill_under_a_line_still_fades(bpy, ops):
    obj = add_fills(bpy, CROSS)
    draw(obj.data.layers.new("Lines").frames.new(1).drawing, [np.array([[-2.0, 0], [2, 0]])])
    if bpy.app.version < (5, 1):
        obj.data.materials.append(None)
        put(obj.data.layers["Lines"].frames[0].drawing, "material_index", "INT", "CURVE", np.ones(1, np.int32))
    ops.animate(duration=100)
    assert inked(bpy, obj, 95).area == pytest.approx(CROSS.area)
    assert 0 < shown(bpy, obj, 95).strokes[0].fill_opacity < 1


@pytest.mark.parametrize("is_hidden", [False, True])
def test_guides_lead_the_pen_and_never_show(bpy, ops, is_hidden):
    obj = add_fills(bpy, CROSS)
    add_guides(obj, [[(2, 0.03), (-2, -0.03)], [(0, -2), (0, 2)]])
    obj.data.layers["Guides"].hide = is_hidden
    ops.animate(duration=40)
    early = inked(bpy, obj, 8)
    assert early.bounds[0] > 0 and early.bounds[2] == pytest.approx(2)
    assert inked(bpy, obj, 41).area == pytest.approx(CROSS.area)
    assert is_hidden or not strokes(shown(bpy, obj, 41, layer=1))


def test_guides_in_another_object_lead_the_pen_over_a_curve(bpy, ops):
    curve = add_curve(bpy, BAR)
    curve.rotation_euler.x = np.pi / 2
    guides = add_drawing(bpy, [np.array([[2.0, 0], [-2, 0]])])
    guides.data.layers[0].name = "Guides"
    select(bpy, curve, guides)
    ops.animate(duration=20, use_pen=True)
    left, _, right, _ = covered(bpy, bpy.data.objects["Logo Draw On"], 9).bounds
    assert left > -1 and right == pytest.approx(2) and not guides.modifiers
    assert bpy.data.objects["Pen"].matrix_world.translation.x == pytest.approx(left, abs=0.15)


def test_extruded_text_stays_a_solid_in_its_materials(bpy, ops, dumps):
    bpy.ops.object.text_add()
    text = bpy.context.object
    text.data.body, text.data.extrude = "LT", 0.1
    for name in ("Gold", "Glass"):
        text.data.materials.append(bpy.data.materials.new(name))
    text.data.body_format[0].material_index = 1
    art = faces(bpy, text, 1)
    before = dumps.dump()
    ops.animate(duration=20)
    stand_in = bpy.context.object
    assert not faces(bpy, stand_in, 1) and faces(bpy, stand_in, 21) == art
    early = faces(bpy, stand_in, 4)
    depths = [corner[2] for ring, _ in early for corner in ring]
    assert {name for _, name in early} == {"Glass"} and (min(depths), max(depths)) == pytest.approx((-0.1, 0.1))
    bpy.context.scene.frame_set(1)
    ops.remove_animation()
    assert not dumps.differences(before, dumps.dump())


def test_retyped_text_is_painted_after_update_and_can_be_stylized(bpy, ops):
    bpy.ops.object.text_add()
    text = bpy.context.object
    text.data.body = "I"
    ops.animate(duration=20)
    text.data.body = "IIII"
    ops.update()
    sizes = [covered(bpy, bpy.context.object, frame).area for frame in (11, 21)]
    assert 0.3 < sizes[0] / sizes[1] < 0.7
    ops.stylize()
    result = bpy.context.object
    assert not strokes(shown(bpy, result, 1)) and strokes(shown(bpy, result, 21))
    assert set(bpy.data.objects) == {text, result}


def test_the_curves_of_a_logo_are_painted_in_turn(bpy, ops):
    select(bpy, add_curve(bpy, BAR, "A"), add_curve(bpy, shapely.box(-2, 1, 2, 1.3), "B"))
    ops.animate(duration=20, use_pen=True)
    a, b = (bpy.data.objects[f"{name} Draw On"] for name in "AB")
    assert covered(bpy, a, 7).area > 0 and covered(bpy, b, 7).area == 0
    assert covered(bpy, a, 15).area == pytest.approx(BAR.area) and 0 < covered(bpy, b, 15).area < BAR.area
    assert "Pen" in bpy.data.objects and "Pen.001" not in bpy.data.objects


def test_a_failure_changes_nothing(bpy, ops, dumps, extension, monkeypatch):
    def fail(*_):
        raise importlib.import_module(f"{extension.__name__}.curve_stylize.errors").StylizeError("No pen")

    obj = add_fills(bpy, CROSS)
    ops.animate(duration=20)
    select(bpy, add_curve(bpy, BAR), obj)
    before = dumps.dump()
    monkeypatch.setattr(
        importlib.import_module(f"{extension.__name__}.curve_stylize.scene.effects.pens"), "lay_path", fail
    )
    with pytest.raises(RuntimeError, match="No pen"):
        ops.animate(direction="reversed", use_pen=True)
    assert not dumps.differences(before, dumps.dump())


def test_a_node_group_from_before_painting_is_replaced_and_keeps_its_keys(bpy, ops):
    obj = add_fills(bpy, CROSS)
    ops.animate(duration=20)
    interface = obj.modifiers[0].node_group.interface
    for name in ("Cells", "Solid"):
        interface.remove(interface.items_tree[name])
    ops.animate()
    assert 0.2 < inked(bpy, obj, 11).area / CROSS.area < 0.8
    assert [group.users for group in bpy.data.node_groups] == [1, 1, 1]  # with its two inner groups
