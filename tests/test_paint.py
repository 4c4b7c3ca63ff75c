"""What the artist gives to generated strokes is still there when they have been made again."""

import zlib

import numpy as np
import pytest
from scenes import first, get, put, reopen, select, strokes


def add_material(bpy, obj):
    material = bpy.data.materials.new("Red")
    bpy.data.materials.create_gpencil_data(material)
    obj.data.materials.append(material)
    return len(obj.data.materials) - 1


def material_names(obj):
    return [obj.material_slots[stroke.material_index].name for stroke in first(obj).strokes]


def weights(obj):
    import dumps

    return dumps.weights(obj, "Arm")


def paint_where(obj, inside):
    drawing = first(obj)
    obj.vertex_groups.new(name="Arm")
    drawing.set_vertex_weights("Arm", np.flatnonzero(inside).tolist(), [1.0] * int(inside.sum()))
    obj.vertex_groups["Arm"].lock_weight = True
    put(drawing, "vertex_color", "FLOAT_COLOR", "POINT", np.outer(inside, [1.0, 0, 0, 1]))
    put(drawing, "heat", "FLOAT", "POINT", inside * 7.0)


def painted(obj):
    """Where all that `paint_where` gave is."""
    inside = get(first(obj), "vertex_color")[:, 3] == 1
    assert np.array_equal(weights(obj), inside) and np.array_equal(get(first(obj), "heat"), inside * 7)
    return inside


def across(obj):
    return get(first(obj), "position")[:, 0]


def text(bpy, ops):
    ops.write_text(text="II", font="print", spacing=1.0, align="center")


def rig(bpy, ops):
    for x in range(-3, 4):
        bpy.ops.object.empty_add(location=(x, 0, 0.3 * (x % 2)))
    select(bpy, *bpy.data.objects)
    ops.add_calligraphy()


def ring(bpy, ops):
    bpy.ops.curve.primitive_bezier_circle_add(radius=2)
    ops.stylize()


@pytest.mark.parametrize("make", [text, rig, ring])
def test_paint_outlives_other_presets(bpy, ops, make, tmp_path):
    make(bpy, ops)
    obj = bpy.context.object
    paint_where(obj, across(obj) > 0)
    count = len(first(obj).strokes)
    put(first(obj), "material_index", "INT", "CURVE", [add_material(bpy, obj)] * count)
    put(first(obj), "softness", "FLOAT", "CURVE", [0.5] * count)
    for preset in ("stitches", "dry-brush", "loose-sketch", "zigzag", "brush"):
        assert ops.stylize(preset=preset) == {"FINISHED"}
        reopen(bpy, tmp_path / "a.blend")
        obj = bpy.context.object
        clear = np.abs(across(obj)) > 0.45  # a loose hand strays
        assert np.array_equal(painted(obj)[clear], across(obj)[clear] > 0), preset
        assert 0 < (across(obj)[clear] > 0).mean() < 1
        assert set(material_names(obj)) == {"Red Bristles" if preset == "dry-brush" else "Red"}
        assert (get(first(obj), "softness") == 0.5).all() and len(obj.data.layers) == 1


def test_many_drags_neither_move_nor_blur_it(bpy, ops):
    rig(bpy, ops)
    obj, key = bpy.context.object, bpy.data.objects["Empty.003"]
    ops.stylize(preset="stitches")
    inside = np.sin(9 * across(obj)) > 0
    paint_where(obj, inside)
    for height in [*np.linspace(0.1, 3, 25), 0]:
        key.location.z = height
        bpy.context.view_layer.update()
    assert np.array_equal(painted(obj), inside)


@pytest.mark.parametrize("action", ["REVERSE", "INSERT", "SPLIT", "DELETE"])
def test_paint_stays_in_place_when_key_points_change(bpy, ops, action):
    rig(bpy, ops)
    obj = bpy.context.object
    paint_where(obj, across(obj) > 1)
    select(bpy, bpy.data.objects["Empty.002"])
    ops.edit_key_points(action=action)
    clear = np.abs(across(obj) - 1) > 0.15
    assert np.array_equal(painted(obj)[clear], across(obj)[clear] > 1)


def test_a_word_keeps_its_material_when_the_text_is_retyped(bpy, ops):
    ops.write_text(text="one red word", align="center")
    obj = bpy.context.object
    middles = np.array([line[:, 0].mean() for line in strokes(first(obj))])
    is_red = np.abs(middles) < np.abs(middles).min() + 0.4
    put(first(obj), "material_index", "INT", "CURVE", is_red * add_material(bpy, obj))

    def red_words(words):
        """Each word is on a line of its own."""
        obj.curve_stylize.text = "\\n".join(words.split())
        rows = [round((0.3 - line[:, 1].mean()) / 1.8) for line in strokes(first(obj))]
        return {words.split()[row] for row, name in zip(rows, material_names(obj), strict=True) if name == "Red"}

    assert red_words("just one more red word") == {"red"}
    obj.curve_stylize.font = "print"
    assert red_words("just one more red word") == {"red"}
    assert red_words("just one more rose word") == {"rose"}
    assert len(obj.data.layers) == 1


def test_painted_opacity_multiplies_that_of_the_ink(bpy, ops):
    ops.add_calligraphy()
    obj = bpy.context.object
    obj.curve_stylize.dry = 1
    dry = get(first(obj), "opacity")
    put(first(obj), "opacity", "FLOAT", "POINT", dry / 2)
    obj.curve_stylize.dry = 0
    assert np.allclose(get(first(obj), "opacity"), 0.5)
    obj.curve_stylize.dry = 1
    assert np.allclose(get(first(obj), "opacity"), dry / 2) and len(obj.data.layers) == 1


def test_paint_that_is_wiped_off_stays_off(bpy, ops):
    ops.add_calligraphy()
    obj = bpy.context.object
    put(first(obj), "material_index", "INT", "CURVE", [add_material(bpy, obj)])
    obj.curve_stylize.seed = 1
    put(first(obj), "material_index", "INT", "CURVE", [0])
    obj.curve_stylize.seed = 2
    assert material_names(obj) == ["Ink"]


def test_a_curves_curve_keeps_the_material_of_a_spline(bpy, ops):
    bpy.ops.curve.primitive_bezier_circle_add()
    ops.stylize(output="CURVE")
    result = bpy.context.object
    for name in ("Black", "Red"):
        result.data.materials.append(bpy.data.materials.new(name))
    result.data.splines[0].material_index = 1
    ops.update(preset="stitches")
    assert len(result.data.splines) > 1 and {spline.material_index for spline in result.data.splines} == {1}


def test_text_from_format_1_is_not_taken_for_edited(bpy, ops):
    ops.write_text(text="Hi", dry=1.0)
    obj = bpy.context.object
    drawing, stored = first(obj), obj["curve_stylize_record"]
    for name in [item.name for item in drawing.attributes if item.name.startswith("cs_")]:
        drawing.attributes.remove(drawing.attributes[name])
    columns = (get(drawing, name).astype(np.float32) for name in ("position", "radius", "opacity"))
    stored["digest"] = "-".join(str(zlib.crc32(column.tobytes())) for column in columns)
    stored["version"] = 1
    del stored["columns"]
    put(drawing, "material_index", "INT", "CURVE", [add_material(bpy, obj)] * len(drawing.strokes))
    obj.curve_stylize.dry = 0
    assert len(obj.data.layers) == 1 and set(material_names(obj)) == {"Red"}
    assert "opacity" not in first(obj).attributes
