import subprocess
import sys

import numpy as np
import pytest
from scenes import LINES, add_drawing, contents, draw, first, get, length, put, select, shown, strokes
from shapes import T, circle, through, wave

AWKWARD = [*LINES, np.array([[0, 2.0]]), np.ones((3, 2)), np.array([[0, -2], [2, -2.0]])]


def progress_curve(obj):
    return obj.animation_data.action.layers[0].strips[0].channelbags[0].fcurves[-1]


def test_it_starts_empty_only_grows_and_ends_as_the_still(bpy, ops):
    obj = add_drawing(bpy, AWKWARD)
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", np.arange(6) == 1)
    put(first(obj), "delta_time", "FLOAT", "POINT", np.concatenate([T.round(1), -T[1:], T, np.zeros(6)]))
    before = contents(first(obj))
    ops.animate(start_frame=5, duration=30)
    assert not strokes(shown(bpy, obj, 3)) and not strokes(shown(bpy, obj, 5))
    lengths = []
    for frame in np.arange(5.25, 35.1, 0.25):
        drawing = shown(bpy, obj, frame)
        rings = zip(strokes(drawing), (stroke.cyclic for stroke in drawing.strokes), strict=True)
        lengths.append(length([np.vstack([line, line[: int(closed)]]) for line, closed in rings]))
    assert (np.diff(lengths) > -1e-5).all()
    assert all(contents(shown(bpy, obj, 35))[name] == values for name, values in before.items())
    ops.remove_animation()
    assert contents(first(obj)) == before and not (obj.modifiers or obj.animation_data or obj.keys())
    assert not (bpy.data.actions or bpy.data.node_groups)


@pytest.mark.parametrize("fps", [24, 60])
def test_the_tip_is_where_the_recorded_times_say(bpy, ops, fps):
    bpy.context.scene.render.fps = fps
    obj = add_drawing(bpy, [through([(0, 0), (1, 0)])])
    put(first(obj), "delta_time", "FLOAT", "POINT", 2 * T**2)
    ops.animate()
    for seconds in (0.31, 1.0, 1.77):
        assert strokes(shown(bpy, obj, 1 + seconds * fps))[0][-1, 0] == pytest.approx(np.sqrt(seconds / 2), abs=1e-3)


@pytest.mark.parametrize("direction", ["drawn", "reversed"])
def test_the_pen_stays_on_the_tip_when_retimed(bpy, ops, direction):
    obj = add_drawing(bpy, [LINES[0], np.array([[0, -2], [2, -2.0]])])
    obj.location, obj.scale = (1, 2, 3), (2, 2, 2)
    ops.animate(duration=40, use_pen=True, direction=direction)
    progress_curve(obj).keyframe_points[0].interpolation = "SINE"
    on_tip = 0
    for frame in np.arange(2, 41, 0.7):
        tip = np.array(obj.matrix_world) @ np.append(strokes(shown(bpy, obj, frame))[-1][-(direction == "drawn")], 1)
        pen = np.array(bpy.data.objects["Pen"].matrix_world.translation)
        lifted = pen[1] < 2 - 1e-4
        assert lifted or np.linalg.norm(pen - tip[:3]) < 0.003
        on_tip += not lifted
    assert 40 < on_tip < 56
    ops.animate(duration=40, use_pen=True, overlap=0.2)
    assert progress_curve(obj).keyframe_points[0].interpolation == "SINE"
    ops.remove_animation()
    assert list(bpy.data.objects) == [obj]


def test_a_bare_line_speeds_up_and_slows_down(bpy, ops):
    obj = add_drawing(bpy, [np.array([[0, 0], [2, 0.0]])])
    ops.animate(duration=10)
    steps = np.diff([strokes(shown(bpy, obj, frame))[0][-1, 0] for frame in range(2, 12)], prepend=0)
    assert steps[5] > 2 * max(steps[0], steps[-1])


@pytest.mark.parametrize(("sequence", "leader"), [("drawn", 0), ("reading", 2), ("size", 1), ("outward", 3)])
def test_order_is_apart_from_stacking(bpy, ops, sequence, leader):
    lines = [wave(1, 0.2, 1, (4, 0)), wave(3, 0.2, 3, (0, 0)), wave(1, 0.2, 1, (0, 2)), wave(1, 0.2, 1, (4, 2))]
    bpy.ops.object.empty_add(location=(5, 0, 3))
    obj = add_drawing(bpy, lines)
    ops.animate(duration=50, sequence=sequence, centre="Empty")
    assert np.allclose(strokes(shown(bpy, obj, 3))[0][0, ::2], lines[leader][0])
    assert all(np.allclose(a[:, ::2], b, atol=1e-6) for a, b in zip(strokes(shown(bpy, obj, 51)), lines, strict=True))


def test_a_writer_goes_rightward_unless_a_stroke_is_flipped(bpy, ops):
    obj = add_drawing(bpy, [LINES[0][::-1]])
    ops.animate(duration=20)
    assert strokes(shown(bpy, obj, 5))[0][:, 0].max() < 1
    bpy.ops.object.mode_set(mode="EDIT")
    ops.flip_direction()
    assert strokes(shown(bpy, obj, 5))[0][:, 0].min() > 1


def test_overlap_erase_travel_and_tip(bpy, ops):
    obj = add_drawing(bpy)
    whole = length(LINES)
    ops.animate(duration=20, overlap=1.0)
    assert len(strokes(shown(bpy, obj, 4))) == 3 and get(shown(bpy, obj, 8), "radius")[-1] < 0.004
    ops.animate(overlap=0.0, reveal="erase")
    assert length(strokes(shown(bpy, obj, 1))) == pytest.approx(whole) and not strokes(shown(bpy, obj, 21))
    ops.animate(duration=20, reveal="travel")
    assert not strokes(shown(bpy, obj, 1)) and not strokes(shown(bpy, obj, 21))
    assert 0 < length(strokes(shown(bpy, obj, 11))) < whole / 3
    ops.animate(duration=1, reveal="draw")
    assert length(strokes(shown(bpy, obj, 2))) == pytest.approx(whole)


def test_a_fill_fades_in_after_its_outline(bpy, ops):
    obj = add_drawing(bpy, [circle()])
    put(first(obj), "fill_id", "INT", "CURVE", [1])
    if bpy.app.version < (5, 1):
        obj.data.materials[0].grease_pencil.show_fill = True
    ops.animate(duration=40)
    fills = [
        (len(strokes(drawing)[0]) == 99, get(drawing, "fill_opacity")[0])
        for frame in range(2, 42)
        for drawing in [shown(bpy, obj, frame)]
    ]
    assert not any(opacity for done, opacity in fills if not done)
    assert any(0 < opacity < 1 for _, opacity in fills) and fills[-1][1] == 1


def test_a_fill_on_a_lower_layer_waits_for_its_lines(bpy, ops):
    obj = add_drawing(bpy, [])
    draw(first(obj), [circle()], radius=0)
    draw(obj.data.layers.new("Lines").frames.new(1).drawing, [circle()])
    ops.animate(duration=40)
    assert len(strokes(shown(bpy, obj, 10, 1))[0]) < 99 and get(shown(bpy, obj, 10), "fill_opacity")[0] == 0


def test_it_outlives_stylize_and_leaves_the_artists_keys(bpy, ops):
    obj = add_drawing(bpy)
    obj.keyframe_insert("location", frame=3)
    obj.modifiers.new("Tint", "GREASE_PENCIL_TINT")
    ops.animate(duration=20)
    ops.stylize(preset="stitches")
    assert 0 < len(strokes(shown(bpy, obj, 10))) < len(strokes(shown(bpy, obj, 21))) == len(strokes(first(obj)))
    ops.remove_animation()
    assert progress_curve(obj).data_path == "location" and len(obj.modifiers) == 1


@pytest.mark.parametrize("depth", [0, 0.05])
def test_curves_animate_too(bpy, ops, depth):
    bpy.ops.curve.primitive_bezier_circle_add()
    source = bpy.context.object
    source.data.bevel_depth = depth
    ops.animate(duration=20)
    sizes = []
    for frame in (1, 8, 21):
        bpy.context.scene.frame_set(frame)
        geometry = bpy.context.object.evaluated_get(bpy.context.evaluated_depsgraph_get()).evaluated_geometry()
        drawing = geometry.mesh if depth else geometry.grease_pencil.layers[0].frames[0].drawing
        sizes.append(len(drawing.attributes["position"].data) if drawing and "position" in drawing.attributes else 0)
    assert 0 == sizes[0] < sizes[1] < sizes[2]
    assert not depth or np.linalg.norm(get(drawing, "position"), axis=1).max() == pytest.approx(1.05, abs=0.003)
    ops.remove_animation()
    assert list(bpy.data.objects) == [source] and source.visible_get()


def test_it_plays_without_the_add_on(bpy, ops, tmp_path):
    obj = add_drawing(bpy)
    ops.stylize(preset="curls")
    ops.animate(duration=20, use_pen=True)
    ops.boil()
    expected = (
        round(get(shown(bpy, obj, 9), "position").sum(), 2),
        round(bpy.data.objects["Pen"].matrix_world[0][3], 3),
    )
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    script = f"""
import bpy
bpy.ops.wm.open_mainfile(filepath={str(tmp_path / "a.blend")!r}, use_scripts=False)
assert not hasattr(bpy.types.Scene, "curve_stylize")
bpy.context.scene.frame_set(9)
art = bpy.data.objects["Art"].evaluated_get(bpy.context.evaluated_depsgraph_get())
points = art.data.layers[0].frames[0].drawing.attributes["position"].data
print("=", round(sum(sum(point.vector) for point in points), 2), round(bpy.data.objects["Pen"].matrix_world[0][3], 3))
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert f"= {expected[0]} {expected[1]}" in output


def test_bake_writes_ordinary_drawings_on_twos(bpy, ops):
    obj = add_drawing(bpy)
    ops.animate(duration=9)
    expected = get(shown(bpy, obj, 5), "position")
    ops.bake(step=2)
    baked = bpy.context.object
    assert [frame.frame_number for frame in baked.data.layers[0].frames] == [1, 3, 5, 7, 9, 10] and not baked.modifiers
    assert np.array_equal(get(shown(bpy, baked, 6), "position"), expected)


def test_boil_loops_without_keys_and_can_be_removed(bpy, ops):
    obj = add_drawing(bpy)
    before = contents(first(obj))
    ops.boil(every=2, loop=3)
    seen = [get(shown(bpy, obj, frame), "position") for frame in (1, 2, 3, 7)]
    assert (
        np.array_equal(seen[0], seen[1])
        and np.array_equal(seen[0], seen[3])
        and 0.005 < np.abs(seen[2] - seen[0]).max() < 0.1
    )
    assert len(obj.data.layers[0].frames) == 1
    ops.remove_boil()
    assert contents(first(obj)) == before and not obj.modifiers


@pytest.mark.parametrize("follow", [True, False])
def test_fills_follow_a_boil_or_hold_still(bpy, ops, follow):
    obj = add_drawing(bpy, [circle()])
    draw(obj.data.layers.new("Fills").frames.new(1).drawing, [circle()], radius=0)
    ops.boil(fills=follow)
    line, fill = (get(shown(bpy, obj, 1, layer), "position") for layer in (0, 1))
    assert np.array_equal(fill, line if follow else get(first(obj), "position"))


def test_line_art_is_baked_and_stylized(bpy, ops):
    bpy.ops.mesh.primitive_monkey_add()
    for frame, angle in ((1, 0), (3, 0.1)):
        bpy.context.object.rotation_euler.z = angle
        bpy.context.object.keyframe_insert("rotation_euler", frame=frame)
    bpy.ops.object.camera_add(location=(0, -6, 0), rotation=(np.pi / 2, 0, 0))
    bpy.context.scene.camera = bpy.context.object
    bpy.ops.object.grease_pencil_add(type="LINEART_SCENE")
    select(bpy, bpy.context.object)
    bpy.context.scene.curve_stylize.preset = "rough-ink"
    ops.bake(start=1, end=3, stylize=True)
    frames = bpy.context.object.data.layers[0].frames
    assert len(frames) == 3 and all(get(frame.drawing, "cs_id")[:, 0].all() for frame in frames)


def test_the_nearest_stroke_is_found_from_where_the_pen_really_lifts(bpy, ops):
    """Drawn in reverse, the first stroke ends on the left."""
    middle, right, left = (through([(x, 0), (x + 1, 0)]) for x in (0, 2, -2))
    obj = add_drawing(bpy, [middle, right, left])
    ops.animate(duration=30, sequence="nearest", direction="reversed")
    halfway = get(shown(bpy, obj, 16), "position")[:, 0]
    assert halfway.min() < -1 and halfway.max() < 1.5


def test_a_boiling_ring_has_no_step_at_its_seam(bpy, ops):
    angle = np.linspace(0, 2 * np.pi, 3000, endpoint=False)  # so close that a step stands out
    obj = add_drawing(bpy, [np.column_stack([np.cos(angle), np.sin(angle)])])
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", [True])
    ops.boil(every=1, loop=6)
    for frame in range(1, 7):
        offsets = get(shown(bpy, obj, frame), "position") - get(first(obj), "position")
        steps = np.linalg.norm(offsets - np.roll(offsets, 1, axis=0), axis=1)
        assert steps[0] < 1.5 * steps[1:].max()


def test_a_boil_stays_in_the_plane_of_a_turned_drawing(bpy, ops):
    obj = add_drawing(bpy)
    obj.rotation_euler = (0.7, 0, 1)
    bpy.context.view_layer.update()
    ops.boil()
    offsets = np.abs(get(shown(bpy, obj, 1), "position") - get(first(obj), "position"))
    assert offsets[:, 1].max() < 1e-5 and offsets.max() > 0.005


def test_recorded_seconds_follow_the_frame_rates_base(bpy, ops):
    bpy.context.scene.render.fps, bpy.context.scene.render.fps_base = 25, 2
    obj = add_drawing(bpy, [through([(0, 0), (1, 0)])])
    put(first(obj), "delta_time", "FLOAT", "POINT", 2 * T)
    ops.animate()
    assert [key.co.x for key in progress_curve(obj).keyframe_points] == pytest.approx([1, 26])
