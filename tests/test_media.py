"""Pencil, charcoal, crayon, watercolor and the dry brush."""

import numpy as np
import pytest
from PIL import Image
from scenes import add_drawing, contents, draw, first, get, put, reopen, shown, strokes

import curve_stylize as cs
from curve_stylize.formats.picture import coverage

PRESETS = ["pencil", "charcoal", "crayon", "watercolor", "dry-brush"]
ALONG = np.linspace(0, 1, 80)
LINE = np.column_stack([ALONG, 0 * ALONG])


def picture(preset, radii=0.006 + 0 * ALONG, times=ALONG):
    """Return the cover along the middle of a straight line."""
    line = cs.Strokes.from_polylines([LINE], radii=[radii], times=[times])
    recipe = cs.preset(preset, hand=False, ink_amount=0, taper_start=0, taper_end=0, width=4, size=0.05)
    return coverage(cs.apply(line, recipe), 600, 8, (0.5, 0, 0.9))


def style_of(obj):
    return obj.material_slots[first(obj).strokes[0].material_index].material.grease_pencil


def inventory(bpy, obj):
    return contents(first(obj)), obj.data.materials.keys(), bpy.data.materials.keys(), bpy.data.images.keys()


@pytest.mark.parametrize("preset", PRESETS)
def test_a_medium_has_grain_and_is_thinner_where_the_hand_is_quick_or_light(preset):
    even = picture(preset)
    assert even.std() > 0.03 and picture("ink").std() < 0.001
    quick_end = picture(preset, times=np.minimum(ALONG, 0.45 + 0.1 * ALONG))
    light_end = picture(preset, radii=np.where(ALONG < 0.5, 0.008, 0.004))
    for uneven in (quick_end, light_end):
        assert uneven[:, 350:].mean() < even[:, 350:].mean()


def test_a_brush_runs_dry():
    cover = picture("dry-brush")
    assert cover[:, :60].mean() > 0.8 and 0.1 < cover[:, -100:].mean() < 0.75


def test_media_add_no_points_and_leave_nothing_behind(bpy, ops):
    obj = add_drawing(bpy)
    before = inventory(bpy, obj)
    for preset in PRESETS:
        ops.stylize(preset=preset, medium="ink")
        plain = list(map(len, strokes(first(obj))))
        assert inventory(bpy, obj)[1:] == before[1:]
        ops.stylize(preset=preset)
        assert list(map(len, strokes(first(obj)))) == plain
        assert style_of(obj).stroke_image.packed_file
    ops.revert()
    assert inventory(bpy, obj) == before


def test_the_artists_own_texture_placement_comes_back(bpy, ops):
    obj = add_drawing(bpy)
    put(first(obj), "u_scale", "FLOAT", "CURVE", [2, 3, 4])
    before = contents(first(obj))
    ops.stylize(preset="crayon")
    ops.update(seed=1)
    ops.revert()
    assert contents(first(obj)) == before


@pytest.mark.parametrize("preset", ["pencil-sketch", "fill-stipple+medium:crayon"])
def test_light_marks_and_dots_are_not_taken_for_the_artists_paint(bpy, ops, preset):
    obj = add_drawing(bpy)
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", [False, True, False])
    before = inventory(bpy, obj)
    ops.stylize(preset=preset, size=0.2)
    assert len(set(get(first(obj), "material_index"))) > 1
    ops.update(seed=1)
    ops.revert()
    assert inventory(bpy, obj) == before


def test_a_medium_follows_its_recoloured_material_at_once(bpy, ops):
    obj = add_drawing(bpy)
    ops.stylize(preset="charcoal")
    obj.data.materials[0].grease_pencil.color = 1, 0.5, 0, 1
    twin = style_of(obj).id_data.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert twin.name != obj.data.materials[0].name and twin.grease_pencil.color[:] == (1, 0.5, 0, 1)


def test_the_grain_holds_still_when_a_stroke_is_drawn_from_its_end(bpy, ops):
    obj = add_drawing(bpy, [LINE])
    ops.stylize(preset="pencil", animate=True, direction="reversed", duration=20)
    places, starts = [], []
    for frame in (8, 12, 30):
        drawing = shown(bpy, obj, frame)
        (line,) = strokes(drawing)
        starts.append(line[0, 0])
        places.append(get(drawing, "u_translation")[0] + get(drawing, "u_scale")[0] * (1 - line[0, 0]))
    assert np.ptp(starts) > 0.3 and np.ptp(places) < 1e-4


def test_the_grain_stays_put_over_held_keys(bpy, ops):
    obj = add_drawing(bpy, [LINE, LINE + 1])
    later = obj.data.layers[0].frames.new(5).drawing
    draw(later, [LINE + 1.01, 1.02 * LINE])
    ops.stylize(preset="charcoal")
    for name in ("u_scale", "u_translation"):
        assert np.array_equal(get(first(obj), name), get(later, name)[::-1])


def test_an_image_of_ones_own_travels_in_the_file(bpy, ops, tmp_path):
    path = tmp_path / "leaf.png"
    Image.fromarray(np.uint8(255 * (1 - np.eye(8, 16)))).save(path)
    add_drawing(bpy)
    ops.stylize(preset="ink", stamp=str(path))
    path.unlink()
    reopen(bpy, tmp_path / "art.blend")
    ops.update(width=2)
    image = style_of(bpy.data.objects["Art"]).stroke_image
    assert image.packed_file and np.array_equal(np.reshape(image.pixels[:], (8, 16, 4))[::-1, :, 3], np.eye(8, 16))
    ops.revert()
    assert not bpy.data.images


@pytest.mark.parametrize(("name", "cause"), [("gone", "neither"), ("text", "can't be read"), ("white", "is blank")])
def test_a_bad_image_is_named_and_changes_nothing(bpy, ops, tmp_path, name, cause):
    (tmp_path / "text.png").write_text("no picture")
    Image.new("RGB", (4, 4), "white").save(tmp_path / "white.png")
    obj = add_drawing(bpy)
    before = inventory(bpy, obj)
    with pytest.raises(RuntimeError, match=f"{name}.png.*{cause}"):
        ops.stylize(preset="pencil", stamp=str(tmp_path / f"{name}.png"))
    assert inventory(bpy, obj) == before


def test_a_curve_in_a_medium_leaves_nothing_behind(bpy, ops):
    bpy.ops.curve.primitive_bezier_circle_add()
    ops.stylize(preset="ivy+watercolor")
    assert bpy.data.images
    ops.revert()
    assert not bpy.data.images and not bpy.data.materials


def test_a_wash_does_not_repeat_in_a_shape_and_its_outline_hides_its_edge(bpy, ops):
    ring = np.column_stack([np.cos(2 * np.pi * ALONG[:-1]), np.sin(2 * np.pi * ALONG[:-1])])
    obj = add_drawing(bpy, [ring, ring / 2])
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", [True, True])
    if bpy.app.version >= (5, 1):
        put(first(obj), "fill_id", "INT", "CURVE", [1, 2])
    else:
        obj.data.materials[0].grease_pencil.show_fill = True
    before = inventory(bpy, obj)
    ops.stylize(preset="watercolor")
    style = style_of(obj)
    assert style.fill_image and min(style.texture_scale) >= 2
    outer, inner = first(obj).attributes["uv_translation"].data
    assert outer.vector != inner.vector
    columns, rows = style.stroke_image.size
    middle = np.reshape(style.stroke_image.pixels[:], (rows, columns, 4))[rows // 2, :, 3]
    assert middle.min() * min(point.opacity for point in first(obj).strokes[0].points) > 0.97
    ops.update(seed=1)
    ops.revert()
    assert inventory(bpy, obj) == before


@pytest.mark.parametrize("preset", PRESETS)
def test_a_dotted_line_stays_dotted(bpy, ops, preset):
    obj = add_drawing(bpy, [LINE[::4]])
    put(first(obj), "radius", "FLOAT", "POINT", np.full(20, 0.008))
    style = style_of(obj)
    style.mode = "DOTS"
    if hasattr(style, "placement_mode"):
        style.placement_mode, style.placement_count = "COUNT", 1
    before = inventory(bpy, obj)
    ops.stylize(preset=preset)
    gaps = np.linalg.norm(np.diff(strokes(first(obj))[0], axis=0), axis=1)
    assert style_of(obj).mode == "DOTS" and style_of(obj).stroke_style == "TEXTURE"
    assert np.median(gaps) > 2 * get(first(obj), "radius").mean()
    ops.revert()
    assert inventory(bpy, obj) == before
