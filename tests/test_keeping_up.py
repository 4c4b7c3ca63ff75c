"""A draw-on and a boil follow edits, modifiers and left-out layers with no further click."""

from importlib import import_module
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import MODULE
from scenes import LINES, add_drawing, draw, erase, first, get, length, put, reopen, sculpt, select, shown, strokes
from shapes import circle, wave

from curve_stylize.cli import main
from curve_stylize.formats.svg.dashes import with_dashes
from curve_stylize.formats.svg.document import read

HIGH = wave(2, 0.2, 1, (0, 4))
SPARSE = [wave(2, 0.2)[::4], circle(0.6, (1, 1.2))[::6], wave(2, 0.3, 1, (0, -1))[::-4]]


def link(bpy, name, data=None):
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def high_length(bpy, obj, frame, layer=0):
    return length([line for line in strokes(shown(bpy, obj, frame, layer)) if line[:, 2].min() > 3])


def progress_curve(obj):
    animation = obj.animation_data
    return animation.action.layers[0].strips[0].channelbag(animation.action_slot).fcurves[0]


def pen_place(bpy):
    return np.array(bpy.data.objects["Pen"].evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world)[:3, 3]


def assert_drawn_last(bpy, obj, layer=0):
    early, late, whole = (high_length(bpy, obj, frame, layer) for frame in (3, 38, 41))
    assert early == 0 < late < whole == pytest.approx(length([HIGH]), rel=1e-4)


@pytest.fixture
def art(bpy, ops):
    obj = add_drawing(bpy)
    ops.animate(duration=40, use_pen=True)
    shown(bpy, obj, 2)
    return obj


def test_a_new_stroke_joins_with_the_pen_and_the_keys_stay(bpy, art):
    progress_curve(art).keyframe_points[1].interpolation = "BOUNCE"
    draw(first(art), [HIGH])
    assert_drawn_last(bpy, art)
    assert pen_place(bpy)[2] > 3
    assert [(*key.co, key.interpolation) for key in progress_curve(art).keyframe_points][1] == (41, 1, "BOUNCE")


def test_a_new_layer_joins(bpy, art):
    draw(art.data.layers.new("More").frames.new(1).drawing, [HIGH])
    assert_drawn_last(bpy, art, "More")


def test_a_joined_object_joins(bpy, art):
    select(bpy, add_drawing(bpy, [HIGH], "Other"), art)
    bpy.ops.object.join()
    assert_drawn_last(bpy, art, art.data.layers[-1].name)


def test_an_erased_stroke_leaves_no_pause(bpy, art):
    erase(bpy, art, lambda points: np.arange(len(points)) < len(LINES[0]))
    assert strokes(shown(bpy, art, 3))


def test_a_saved_file_holds_the_new_times(bpy, art, tmp_path):
    draw(first(art), [HIGH])
    reopen(bpy, tmp_path / "art.blend")
    assert get(first(bpy.data.objects["Art"]), "cs_time")[-len(HIGH) :].min() > 0.5


def test_undo_and_redo_keep_it_in_step(bpy, art):
    bpy.ops.ed.undo_push()
    draw(first(art), [HIGH])
    bpy.ops.ed.undo_push()
    assert_drawn_last(bpy, art)
    bpy.ops.ed.undo()
    assert len(strokes(shown(bpy, bpy.data.objects["Art"], 41))) == len(LINES)
    assert pen_place(bpy)[2] < 3
    bpy.ops.ed.redo()
    assert_drawn_last(bpy, bpy.data.objects["Art"])


def test_a_key_draws_on_once_progress_is_dragged_past_it(bpy, art):
    draw(art.data.layers[0].frames.new(50).drawing, [HIGH])
    assert high_length(bpy, art, 50) == pytest.approx(length([HIGH]), rel=1e-4)
    progress_curve(art).keyframe_points[1].co.x = 100
    assert 0 < high_length(bpy, art, 51) < 0.9 * length([HIGH])


def test_playback_writes_nothing(bpy, art):
    activity = import_module(f"{MODULE}.operators.activity").activity
    writes = activity.writes
    for frame in range(3, 8):
        shown(bpy, art, frame)
    assert activity.writes == writes


def test_new_strokes_and_keys_boil(bpy, ops):
    obj = add_drawing(bpy)
    ops.boil()
    draw(first(obj), [HIGH])
    draw(obj.data.layers[0].frames.new(10).drawing, [HIGH])
    for frames in ((1, 4), (10, 13)):
        one, other = (strokes(shown(bpy, obj, frame))[-1] for frame in frames)
        assert np.abs(one - other).mean() > 1e-3


def test_retyped_text_is_painted_by_the_pen(bpy, ops):
    bpy.ops.object.text_add()
    text = bpy.context.object
    text.data.body = "I"
    ops.animate(duration=20, use_pen=True)
    bpy.context.scene.frame_set(2)
    text.data.body = "I      I"
    bpy.context.scene.frame_set(21)
    assert pen_place(bpy)[0] > 1


def test_a_logo_follows_the_dragged_key_of_one_piece(bpy, ops):
    curves = []
    for x in (0, 3):
        bpy.ops.curve.primitive_bezier_circle_add(location=(x, 0, 0))
        curves.append(bpy.context.object)
        curves[-1].data.dimensions = "2D"
        curves[-1].data.fill_mode = "BOTH"
    select(bpy, *curves)
    ops.animate(duration=20)
    pieces = [obj for obj in bpy.data.objects if obj.animation_data and obj not in curves]
    for piece, frame in zip(pieces, (50, 31), strict=True):
        progress_curve(piece).keyframe_points[1].co.x = frame
        bpy.context.scene.frame_set(frame)
        assert [progress_curve(each).keyframe_points[1].co.x for each in pieces] == [frame] * 2


def add_modifier(bpy, obj, kind):
    modifier = obj.modifiers.new(kind, f"GREASE_PENCIL_{kind}")
    if kind == "ARMATURE":
        modifier.object = link(bpy, "Rig", bpy.data.armatures.new("Rig"))
        select(bpy, modifier.object)
        bpy.ops.object.mode_set(mode="EDIT")
        modifier.object.data.edit_bones.new("Bone").tail = (0, 0, 1)
        bpy.ops.object.mode_set(mode="OBJECT")
        modifier.object.pose.bones[0].location.x = 3
        select(bpy, obj)
    elif kind == "HOOK":
        modifier.object = link(bpy, "Hook")
        modifier.object.location.z = 2
        modifier.vertex_group_name = "Bone"
    elif kind == "DASH":
        modifier.segments[0].dash = 4


def distances_to(lines, points):
    """From each of the points to the nearest segment of the lines, taken as rings."""
    starts = np.concatenate(lines)
    steps = np.concatenate([np.roll(line, -1, axis=0) for line in lines]) - starts
    offsets = points[:, None] - starts
    along = ((offsets * steps).sum(axis=2) / ((steps**2).sum(axis=1) + 1e-12)).clip(0, 1)
    return np.linalg.norm(offsets - along[..., None] * steps, axis=2).min(axis=1)


@pytest.mark.parametrize("is_after", [False, True])
@pytest.mark.parametrize("kind", ["ARMATURE", "HOOK", "DASH", "SUBDIV", "OUTLINE"])
def test_it_draws_what_a_modifier_shows_with_the_pen_on_it(bpy, ops, kind, is_after):
    obj = add_drawing(bpy, SPARSE)
    put(first(obj), "cyclic", "BOOLEAN", "CURVE", [False, True, False])
    weights = np.linspace(0.2, 1, sum(map(len, SPARSE)))
    obj.vertex_groups.new(name="Bone")
    first(obj).set_vertex_weights("Bone", list(range(len(weights))), weights.tolist())
    bpy.context.scene.camera = link(bpy, "Camera", bpy.data.cameras.new("Camera"))
    bpy.context.scene.camera.location.y = -10
    add_modifier(bpy, obj, kind)
    whole = strokes(shown(bpy, obj, 1))
    ops.animate(duration=40, use_pen=True)
    if is_after:
        obj.modifiers.move(1, 0)
    lengths = []
    for frame in (4, 9, 19, 24, 34, 38):  # on which the pen is down
        lines = strokes(shown(bpy, obj, frame))
        assert distances_to(whole, np.concatenate(lines)).max() < 0.05
        assert distances_to(lines, pen_place(bpy)[None]) < (0.25 if kind in ("DASH", "OUTLINE") else 1e-3)
        lengths.append(length(lines))
    assert (np.diff([0, *lengths, length(whole)]) > 0).all()


def test_the_pen_follows_a_boil_a_later_key_and_a_moving_layer(bpy, ops, art):
    ops.boil(amount=3)
    layer = art.data.layers[0]
    draw(layer.frames.new(20).drawing, [HIGH])
    layer.parent = link(bpy, "Parent")
    shown(bpy, art, 2)
    layer.parent.location.x = 2
    layer.parent.rotation_euler.y = 0.5
    layer.translation[2] = 1
    for frame in (5, 30):
        tip = strokes(shown(bpy, art, frame))[-1][-1]
        matrix = np.array(layer.parent.matrix_world @ layer.matrix_parent_inverse @ layer.matrix_local)
        assert np.allclose(pen_place(bpy), (matrix @ [*tip, 1])[:3], atol=1e-3)
    ops.remove_animation()
    assert [group.name for group in bpy.data.node_groups] == ["Boil"]


def test_a_sculpted_stroke_moves_the_pens_start(bpy, art):
    sculpt(first(art), lambda points: np.add(points, [0, 0, 5]))
    shown(bpy, art, 1)
    assert np.allclose(pen_place(bpy), strokes(first(art))[0][0], atol=1e-4)


def test_a_left_out_layer_is_always_there_whatever_it_is_called(bpy, ops, art):
    layer = art.data.layers.new("Sky")
    draw(layer.frames.new(1).drawing, [HIGH])
    ops.leave_out_layer(layer="Sky")
    layer.name = "Backdrop"
    art.data.layers.new("Empty")
    draw(layer.frames[0].drawing, [HIGH])
    for frame in (1, 20, 41):
        assert high_length(bpy, art, frame, "Backdrop") == pytest.approx(2 * length([HIGH]), rel=1e-4)
        assert pen_place(bpy)[2] < 3
    ops.leave_out_layer(layer="Backdrop", leave_out=False)
    assert high_length(bpy, art, 1, "Backdrop") == 0
    with pytest.raises(RuntimeError, match="no layer called 'Sky'"):
        ops.leave_out_layer(layer="Sky")


def test_an_svg_does_not_animate_a_left_out_layer(bpy, ops, art):
    draw(art.data.layers.new("Sky").frames.new(1).drawing, [HIGH])
    ops.leave_out_layer(layer="Sky")
    export = import_module(f"{MODULE}.curve_stylize.scene.tools.svg_export")
    page = export.export_page(False, None, {}, export.Scope(played=range(1, 42)))
    assert [timing is not None for timing in page.timings] == [True] * len(LINES) + [False]


@pytest.mark.parametrize("other", ["", '<path d="M20,50 Q100,0 180,50"/>'])
def test_a_dashed_line_of_an_svg_is_uncovered(tmp_path, other):
    dashed = '<path id="dashed" d="M20,150 Q100,100 180,150" stroke-dasharray="9 7"/>'
    (tmp_path / "in.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 200" fill="none" stroke="red">{other}{dashed}</svg>'
    )
    assert not main(["apply", str(tmp_path / "in.svg"), "-p", "ink", "--animate", "-o", str(tmp_path / "out.svg")])
    by_id = {element.get("id"): element for element in ElementTree.parse(tmp_path / "out.svg").iter()}
    assert by_id["dashed"].get("stroke-dasharray") == "9 7"
    mask = by_id[by_id["dashed"].get("mask").removeprefix("url(#").removesuffix(")")]
    assert "stroke-dasharray" in {element.get("attributeName") for element in mask.iter()}


def test_a_dashed_line_of_an_svg_becomes_its_dashes(tmp_path):
    (tmp_path / "in.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0H15V20" fill="none" stroke="red" stroke-dasharray="6 4"/>'
        "</svg>"
    )
    document = read(tmp_path / "in.svg")
    dashes = with_dashes(document, document.strokes)
    assert np.allclose(dashes.arc.length, [6, 6, 6, 5])
    assert np.allclose(dashes.polylines()[1][:, :2], [(10, 0), (15, 0), (15, -1)])
    assert not document.kept


def test_a_boil_keeps_the_width_of_thin_filled_shapes():
    import curve_stylize as cs
    from curve_stylize.animation.boil import Boil, boil_offsets
    from curve_stylize.strokes import NORMAL

    edge = np.linspace((0, 0), (4, 0), 50)
    sliver = cs.Strokes.from_polylines([np.vstack([edge, edge[::-1] + np.array([0, 0.02])])], closed=True)
    sliver = sliver.with_stroke_data(**{NORMAL: np.array([[0, 0, 1.0]])})
    for offsets in boil_offsets(sliver, np.array([False]), np.array([False]), 0.2, Boil()):
        assert np.abs(offsets).max() > 0.01
        assert np.abs(offsets[:50] - offsets[:49:-1]).max() < 0.2 * 0.02
