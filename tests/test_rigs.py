import numpy as np
import pytest
from scenes import LINES, add_drawing, first, get, length, put, reopen, select, shown, strokes, upright
from shapes import apart, one


def keys(rig):
    return sorted(rig.children, key=lambda key: (key["cs_stroke"], key["cs_order"]))


def line(bpy, rig):
    bpy.context.view_layer.update()
    return strokes(first(rig))[0]


@pytest.fixture
def rig(bpy, ops):
    ops.add_calligraphy()
    return bpy.context.object


@pytest.mark.parametrize(("name", "value"), [("location", (0, 0, 2)), ("scale", (1, 0.1, 0.1)), ("scale", (0, -1, 0))])
def test_the_stroke_follows_its_empties(bpy, rig, name, value):
    before = line(bpy, rig)
    setattr(keys(rig)[3], name, value)
    assert np.isfinite(line(bpy, rig)).all() and np.abs(line(bpy, rig) - before).max() > 0.01


def test_a_rig_survives_renaming_copying_deleting_undo_and_reopening(bpy, ops, rig, tmp_path):
    before = line(bpy, rig)
    for index, key in enumerate(keys(rig)):
        key.name = f"{9 - index}"
    select(bpy, *rig.children, rig)
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    bpy.ops.ed.undo_push()
    bpy.data.objects.remove(keys(copy)[2])
    assert len(line(bpy, copy)) < len(before) and np.array_equal(line(bpy, rig), before)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert np.array_equal(line(bpy, bpy.context.object), before)
    reopen(bpy, tmp_path / "a.blend")
    keys(bpy.context.object)[-1].location.x += 1
    assert line(bpy, bpy.context.object)[-1, 0] == pytest.approx(before[-1, 0] + 1, abs=1e-4)
    assert len(bpy.context.object.data.layers) == 1


def test_editing_key_points(bpy, ops, rig):
    before = line(bpy, rig)
    ops.edit_key_points(action="REVERSE")
    assert np.allclose(line(bpy, rig)[::-1], before, atol=1e-4)
    select(bpy, keys(rig)[2])
    ops.edit_key_points(action="INSERT")
    ops.edit_key_points(action="LATER")
    assert keys(rig).index(bpy.context.object) == 4
    ops.edit_key_points(action="SPLIT")
    ops.edit_key_points(action="CLOSE")
    assert get(first(rig), "cyclic").tolist() == [0, 1]
    ops.edit_key_points(action="DELETE")
    assert len(rig.children) == 7


def test_selected_empties_become_a_rig(bpy, ops):
    for place in ((0, 0, 0), (1, 0, 1), (2, 0, 0)):
        bpy.ops.object.empty_add(location=place)
    select(bpy, *bpy.data.objects)
    ops.add_calligraphy()
    points = line(bpy, bpy.context.object)
    assert np.allclose(points[[0, -1]], [[0, 0, 0], [2, 0, 0]], atol=1e-5) and 0.6 < points[:, 2].max() < 1.3


def test_fitting_makes_a_rig_that_follows_the_strokes(bpy, ops):
    add_drawing(bpy)
    ops.fit_gaussians()
    rig = bpy.context.object
    assert len(rig.children) < 30
    assert all(
        apart(one(ours), one(upright(drawn))) < 0.03 for ours, drawn in zip(strokes(first(rig)), LINES, strict=True)
    )


def test_panel_settings_width_and_presets_apply_to_the_rig(bpy, ops, rig):
    before = get(first(rig), "radius")
    rig.curve_stylize.width *= 2
    assert get(first(rig), "radius").max() == pytest.approx(2 * before.max(), rel=0.15)
    keys(rig)[3]["cs_width"] = 0.0
    keys(rig)[3].update_tag()
    bpy.context.view_layer.update()
    assert get(first(rig), "radius")[96] == 0
    ops.stylize(preset="dry-brush")
    assert (
        rig.material_slots[int(get(first(rig), "material_index")[0])].material.grease_pencil.stroke_style == "TEXTURE"
    )


def test_strokes_changed_by_hand_are_set_aside(bpy, rig):
    put(first(rig), "radius", "FLOAT", "POINT", get(first(rig), "radius") * 3)
    edited = line(bpy, rig)
    keys(rig)[1].location.z += 1
    assert np.array_equal(line(bpy, rig), edited) and len(rig.data.layers) == 2


def test_variations_and_baked_keyframes(bpy, ops, rig):
    ops.variations(count=5, overlaid=True)
    takes = strokes(first(bpy.data.objects["Calligraphy Variations"]))
    assert len(takes) == 5 and 0.01 < np.abs(takes[0] - takes[1]).max() < 0.6
    last = bpy.data.objects["Key-Point.006"]
    for frame in (1, 5):
        last.location.z = frame
        last.keyframe_insert("location", frame=frame)
    ops.bake(start=1, end=9)
    frames = bpy.context.object.data.layers[0].frames
    assert len(frames) == 5 and strokes(frames[4].drawing)[0][-1, 2] == pytest.approx(5)


def test_text_stays_editable_and_its_animation_follows(bpy, ops):
    ops.write_text(text="Hi", animate=True)
    obj = bpy.context.object
    short = length(strokes(shown(bpy, obj, 250)))
    obj.curve_stylize.text = "Hi there"
    obj.curve_stylize.font = "print"
    assert length(strokes(shown(bpy, obj, 8))) < short < length(strokes(shown(bpy, obj, 250)))
    before = get(first(obj), "position")
    obj.curve_stylize.text = ""
    assert obj.curve_stylize.text == "Hi there" and "no text" in obj["curve_stylize_record"]["problem"]
    ops.fit_gaussians()
    assert len(obj.children) > 20 and apart(one(get(first(obj), "position")), one(before)) < 0.02


def test_a_text_object_can_be_the_source(bpy, ops, capfd):
    bpy.ops.object.text_add(location=(3, 0, 0))
    source = bpy.context.object
    source.data.body = "minimum ☃"
    ops.write_text(preset="broad-nib")
    assert len(strokes(first(bpy.context.object))) == 3 and bpy.context.object.location.x == 3 and source.hide_get()
    assert "SNOWMAN" in capfd.readouterr().out


def test_a_rig_finds_its_layer_after_that_is_renamed(bpy, rig):
    before = line(bpy, rig)
    rig.data.layers.new("Notes")
    rig.data.layers[0].name = "Flourish"
    keys(rig)[1].location.z += 1
    assert np.abs(line(bpy, rig) - before).max() > 0.1 and rig.data.layers.keys() == ["Flourish", "Notes"]


def test_text_that_was_moved_as_a_whole_is_rewritten_where_it_is(bpy, ops):
    ops.write_text(text="Hi")
    obj = bpy.context.object
    for _ in range(2):
        obj.location.z, obj.scale = 3, (2, 2, 2)
        bpy.ops.object.transform_apply()
        moved = get(first(obj), "position"), get(first(obj), "radius")
        obj.curve_stylize.text = "Ho"
        obj.curve_stylize.text = "Hi"
        assert len(obj.data.layers) == 1
        assert np.allclose(get(first(obj), "position"), moved[0], atol=1e-3)
        assert np.allclose(get(first(obj), "radius"), moved[1], atol=1e-4)
