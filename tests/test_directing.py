"""Sequences: pieces that draw one after another, with one pen and a camera."""

import numpy as np
import pytest
from scenes import add_drawing, first, length, reopen, select, shown, strokes

from curve_stylize.sequence.board import order_for_reading
from curve_stylize.sequence.camera import choose_views, plan_moves
from curve_stylize.sequence.timing import StepTiming, Turn, lay_out

SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0.1)], float)


def boxes(*rows):
    return np.array([[(x, y), (x + width, y + height)] for x, y, width, height in rows], float)


@pytest.mark.parametrize(
    "layout",
    [
        [(x, -y + 0.1 * x, 1, 1) for y in (0, 2, 4) for x in (0, 3, 6)],
        [(0, 0, 2, 2), (-0.3, -0.6, 2.6, 0.4), (4, 0, 2, 2), (4.5, -1.6, 1, 0.4)],
        [(1, 3, 4, 0.6), (0, 0, 2, 2), (4, 0, 2, 2)],
        [(0, 0, 0.5, 0.5), (1, 0, 2, 3), (4, 0, 0.5, 0.5)],
        [(-1, -1, 9, 9), (0, 5, 1, 1), (3, 5, 1, 1), (0, 0, 1, 1)],
    ],
    ids=["a crooked grid", "captions", "a title", "on one ground", "in a frame"],
)
def test_reading_order(layout):
    shuffled = np.random.default_rng(0).permutation(len(layout))
    assert shuffled[order_for_reading(boxes(*layout)[shuffled])].tolist() == list(range(len(layout)))


def test_steps_hurry_to_a_cue_and_set_durations_give_way_last():
    free, fixed = Turn(StepTiming(hold=10), 40), Turn(StepTiming(duration=40, hold=10), 99)
    assert lay_out([free, fixed, Turn(StepTiming(), 5, cue=200)], 0).tolist() == [[0, 40], [50, 90], [200, 205]]
    assert lay_out([free, fixed, Turn(StepTiming(), 5, cue=70)], 0).tolist() == [[0, 23], [27, 67], [70, 75]]
    for cue in (20, 1, -50):
        spans = lay_out([free, fixed, Turn(StepTiming(), 5, cue=cue)], 0)
        assert (spans[:, 0] < spans[:, 1]).all() and (np.diff(spans.ravel()) >= 0).all()
        assert spans[2, 0] == max(cue, 2)


def add_pieces(bpy):
    """A, B and C from left to right, made in another order."""
    made = {name: add_drawing(bpy, [SQUARE + np.array([x, 0])], name) for name, x in (("C", 12), ("A", 0), ("B", 6))}
    select(bpy, *made.values())
    return made["A"], made["B"], made["C"]


@pytest.fixture
def pieces(bpy):
    return add_pieces(bpy)


def rows(bpy):
    bpy.context.view_layer.update()
    return bpy.context.scene.curve_stylize_sequence.steps


def names(bpy):
    return ["-" * row.is_erasure + row.name for row in rows(bpy)]


def progress_curve(obj):
    animation = obj.animation_data
    return animation.action.layers[0].strips[0].channelbag(animation.action_slot).fcurves[0]


def key_frames(obj):
    return [round(key.co.x) for key in progress_curve(obj).keyframe_points]


def middle(obj):
    return sum(key_frames(obj)[:2]) // 2


def drawn(bpy, obj, frame):
    return length(strokes(shown(bpy, obj, frame))) / length(strokes(first(obj)))


def place_of(bpy, obj, frame):
    bpy.context.scene.frame_set(frame)
    return np.array(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world.translation)


def is_in_picture(bpy, point):
    from bpy_extras.object_utils import world_to_camera_view
    from mathutils import Vector

    x, y, _ = world_to_camera_view(bpy.context.scene, bpy.context.scene.camera, Vector(point))
    return 0 < x < 1 and 0 < y < 1


def assert_pen_draws(bpy, pen, piece):
    frame = middle(piece)
    tip = (np.array(piece.matrix_world) @ [*strokes(shown(bpy, piece, frame))[-1][-1], 1])[:3]
    assert np.allclose(place_of(bpy, pen, frame), tip, atol=0.02)


def test_pieces_draw_in_turn_and_the_end_is_held(bpy, ops, pieces):
    bpy.context.scene.frame_end = 30
    ops.sequence()
    assert names(bpy) == ["A", "B", "C"]
    a, b, c = (drawn(bpy, piece, middle(pieces[1])) for piece in pieces)
    assert a == pytest.approx(1) and 0 < b < 1 and c == 0
    assert bpy.context.scene.frame_end >= key_frames(pieces[2])[-1] + 2 * bpy.context.scene.render.fps


def test_the_scene_grows_with_the_steps_unless_it_is_cut_short(bpy, ops, pieces):
    scene = bpy.context.scene
    ops.sequence(use_pen=False)
    scene.frame_end = key_frames(pieces[2])[-1] + 5
    rows(bpy)[0].hold += 100
    assert scene.frame_end > key_frames(pieces[2])[-1]
    scene.frame_end = 20
    rows(bpy)[0].hold += 100
    assert scene.frame_end == 20


def test_a_caption_shares_its_pictures_view_however_long_it_is():
    for width in (1, 7):
        pairs = [row for x in (0, 8, 16) for row in ((x, 0, 2, 2), (x + 1 - width / 2, -0.8, width, 0.5))]
        middles = choose_views(boxes(*pairs), 16 / 9).mean(axis=1)[:, 0]
        assert middles == pytest.approx([1, 1, 9, 9, 17, 17])


def test_the_camera_takes_its_time_between_hurried_steps():
    views = boxes((0, 0, 2, 1), (5, 0, 2, 1))
    frames, seen = plan_moves(np.array([[0, 40], [42, 80]]), views, views[1], 24)
    (move,) = np.flatnonzero(np.diff(seen[:, 0, 0]))
    assert frames[move : move + 2].tolist() == [35, 47]


def test_a_restyled_logo_is_still_drawn_part_by_part(bpy, ops):
    for x in (0, 3):
        bpy.ops.curve.primitive_bezier_circle_add(location=(x, 0, 0))
        bpy.context.object.data.dimensions, bpy.context.object.data.fill_mode = "2D", "BOTH"
    select(bpy, *bpy.context.scene.objects)
    ops.sequence()
    assert len(rows(bpy)) == 1
    ops.stylize(preset="ink")
    assert len(rows(bpy)) == 2
    for part in (obj for obj in bpy.context.scene.objects if obj.type == "GREASEPENCIL"):
        assert_pen_draws(bpy, bpy.data.objects["Pen"], part)


def test_one_pen_and_the_camera_play_without_the_extension(bpy, ops, pieces, extension, tmp_path):
    ops.animate(use_pen=True)
    ops.sequence(use_camera=True)
    extension.unregister()
    try:
        reopen(bpy, tmp_path / "board.blend")
        scene = bpy.context.scene
        (pen,) = [obj for obj in scene.objects if obj.type == "MESH" and len(obj.data.polygons)]
        for name in "ABC":
            assert_pen_draws(bpy, pen, scene.objects[name])
            seen = [other for other in "ABC" if is_in_picture(bpy, strokes(first(scene.objects[other]))[0][0])]
            assert seen == [name]
        for frame in (scene.frame_start, scene.frame_end):
            assert not is_in_picture(bpy, place_of(bpy, pen, frame))
        assert all(is_in_picture(bpy, point) for name in "ABC" for point in strokes(first(scene.objects[name]))[0])
        assert scene.view_layers[0].use_pass_z
    finally:
        extension.register()


def test_a_marker_retimes_what_follows_it_even_when_renamed(bpy, ops, pieces):
    a, b, c = pieces
    ops.sequence()
    marker = bpy.context.scene.timeline_markers.new("Cue", frame=200)
    rows(bpy)[1].marker = "Cue"
    first_keys, last_keys = key_frames(a), key_frames(c)
    marker.name = "Chorus"
    bpy.context.scene.frame_set(1)
    marker.frame = 300
    bpy.context.scene.frame_set(1)
    assert key_frames(a) == first_keys and key_frames(b)[0] == 300
    assert key_frames(c) == [frame + 100 for frame in last_keys]
    assert_pen_draws(bpy, bpy.data.objects["Pen"], c)


def test_cueing_all_and_reordering_keeps_the_markers_in_order(bpy, ops, pieces):
    ops.sequence()
    markers = [bpy.context.scene.timeline_markers.new(name, frame=at) for name, at in (("c", 20), ("x", 60), ("x", 99))]
    ops.cue_to_markers()
    assert [(row.name, row.start) for row in rows(bpy)] == [("C", 20), ("A", 60), ("B", 99)]
    ops.move_step(step=2, direction="UP")
    assert [(row.name, row.start) for row in rows(bpy)] == [("C", 20), ("B", 60), ("A", 99)]
    bpy.context.scene.timeline_markers.new("Music", frame=5)
    ops.cue_to_markers()
    assert [row.start for row in rows(bpy)] == [20, 60, 99]
    markers[0].frame = 150
    bpy.context.scene.frame_set(1)
    assert names(bpy) == ["B", "A", "C"]
    for piece in pieces:
        assert_pen_draws(bpy, bpy.data.objects["Pen"], piece)


def test_erasing(bpy, ops, pieces):
    a, b, _ = pieces
    ops.sequence()
    ops.erase_piece(step=0)
    ops.move_step(direction="DOWN")
    assert names(bpy) == ["A", "B", "-A", "C"]
    erasure = rows(bpy)[2]
    frames = middle(b), erasure.start + erasure.duration // 2, bpy.context.scene.frame_end
    whole, part, none = (drawn(bpy, a, frame) for frame in frames)
    assert whole == pytest.approx(1) and 0 < part < 1 and none == 0
    ops.move_step(step=2, direction="UP")
    with pytest.raises(RuntimeError, match="before it is drawn"):
        ops.move_step(step=1, direction="UP")
    ops.remove_step(step=1)
    assert names(bpy) == ["A", "B", "C"] and len(key_frames(a)) == 2


def test_dragged_keys_keep_their_place_and_ease_and_push_the_rest(bpy, ops, pieces):
    _a, b, c = pieces
    ops.sequence()
    last_keys = key_frames(c)
    start, end = progress_curve(b).keyframe_points
    start.interpolation = "QUAD"
    end.co.x += 30
    start.co.x += 10
    dragged = key_frames(b)
    bpy.context.scene.frame_set(1)
    assert key_frames(b) == dragged and key_frames(c) == [frame + 30 for frame in last_keys]
    rows(bpy)[0].hold += 5
    assert key_frames(b) == [frame + 5 for frame in dragged]
    assert progress_curve(b).keyframe_points[0].interpolation == "QUAD"


@pytest.mark.parametrize("name, shifts", [("duration", [0, 7, 7]), ("hold", [0, 0, 7]), ("delay", [7, 7, 7])])
def test_a_steps_timing_moves_its_keys_and_the_next(bpy, ops, pieces, name, shifts):
    ops.sequence(use_pen=False)
    before = np.array([*key_frames(pieces[1]), key_frames(pieces[2])[0]])
    setattr(rows(bpy)[1], name, getattr(rows(bpy)[1], name) + 7)
    assert [*key_frames(pieces[1]), key_frames(pieces[2])[0]] == (before + shifts).tolist()


def test_animate_with_a_duration_keeps_the_turn_and_the_erasure(bpy, ops, pieces):
    _, b, _ = pieces
    ops.sequence()
    ops.erase_piece(step=1)
    start = key_frames(b)[0]
    select(bpy, b)
    ops.animate(duration=77)
    assert names(bpy) == ["A", "B", "-B", "C"]
    assert key_frames(b)[:2] == [start, start + 77] and len(key_frames(b)) == 4
    assert_pen_draws(bpy, bpy.data.objects["Pen"], b)


def test_deleting_duplicating_and_adding_pieces(bpy, ops, pieces):
    a, b, c = pieces
    ops.sequence()
    second_start = key_frames(b)[0]
    select(bpy, b)
    bpy.ops.object.delete()
    assert names(bpy) == ["A", "C"] and key_frames(c)[0] == second_start
    select(bpy, c)
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    rows(bpy)[0].duration = 100
    assert key_frames(copy) == key_frames(c)
    ops.sequence()
    assert names(bpy) == ["A", "C", "C.001"]
    for piece in (a, c, copy):
        assert_pen_draws(bpy, bpy.data.objects["Pen"], piece)


def test_every_kind_of_piece_stays_in_the_list_when_restyled_and_reverted(bpy, ops):
    scene = bpy.context.scene
    scene.frame_current = 400
    late = add_drawing(bpy, [SQUARE], "Late")
    for index, add in enumerate((bpy.ops.curve.primitive_bezier_circle_add, bpy.ops.object.text_add), 1):
        add(location=(5 * index, 0, 0.5), rotation=(np.pi / 2, 0, 0))
    scene.cursor.location = (16, 0, 0.5)
    ops.add_calligraphy()
    select(bpy, *scene.objects)
    ops.sequence()
    before = names(bpy)
    assert len(before) == 4 and 0 < drawn(bpy, late, middle(late)) < 1
    ops.stylize(preset="ink")
    assert names(bpy) == before
    ops.revert()
    assert names(bpy) == before
    select(bpy, *(obj for obj in scene.objects if obj.visible_get()))
    ops.remove_animation()
    assert not names(bpy) and "Pen" not in scene.objects


def test_a_piece_keeps_its_turn_as_a_rig_or_a_bake(bpy, ops, pieces):
    ops.sequence()
    starts = [row.start for row in rows(bpy)]
    select(bpy, pieces[2])
    ops.fit_gaussians()
    assert_pen_draws(bpy, bpy.data.objects["Pen"], bpy.context.object)
    select(bpy, pieces[0])
    ops.bake(start=starts[0], end=starts[0] + 3)
    assert [row.start for row in rows(bpy)] == starts


def test_own_pen_and_camera_are_left_as_they_were(bpy, ops, pieces):
    scene = bpy.context.scene
    bpy.ops.object.camera_add()
    camera = scene.camera = bpy.context.object
    bpy.ops.object.empty_add()
    hand = bpy.context.object
    before = set(scene.objects)
    select(bpy, *pieces)
    ops.sequence(pen=hand.name, use_camera=True)
    assert scene.camera != camera and "Pen" not in scene.objects
    assert_pen_draws(bpy, hand, pieces[2])
    ops.remove_sequence()
    assert set(scene.objects) == before and scene.camera == camera
    assert not hand.constraints and not hand.animation_data and not bpy.data.actions


def test_the_artists_camera_keys_are_never_overwritten(bpy, ops, pieces):
    ops.sequence(use_camera=True)
    camera = bpy.context.scene.camera
    progress_curve(camera).keyframe_points[0].co.y = 123
    rows(bpy)[0].duration = 200
    bpy.context.scene.curve_stylize_sequence.use_camera = False
    assert progress_curve(camera).keyframe_points[0].co.y == 123


def test_undo_takes_back_a_drag_and_all_that_it_pushed(bpy, ops, pieces):
    ops.sequence()
    before = {name: key_frames(bpy.data.objects[name]) for name in "ABC"}
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo_push()
    progress_curve(pieces[0]).keyframe_points[1].co.x += 50
    bpy.ops.ed.undo_push()
    bpy.context.scene.frame_set(2)
    assert key_frames(pieces[2]) != before["C"]
    bpy.ops.ed.undo()
    bpy.context.scene.frame_set(1)
    assert {name: key_frames(bpy.data.objects[name]) for name in "ABC"} == before


def test_a_pen_given_to_several_drawings_follows_the_one_being_drawn(bpy, ops, pieces):
    bpy.ops.object.empty_add()
    pen = bpy.context.object
    for piece, start in zip(pieces, (100, 1, 50), strict=True):
        select(bpy, piece)
        ops.animate(start_frame=start, duration=40, pen=pen.name)
    for key in reversed(progress_curve(pieces[1]).keyframe_points):
        key.co.x += 200
    for piece in pieces:
        assert_pen_draws(bpy, pen, piece)
    assert all(curve.driver.type == "AVERAGE" for curve in pen.animation_data.drivers)


@pytest.mark.parametrize("depth, stays_in_front", [(3, False), (0, True)])
def test_the_pen_passes_over_drawings_unless_that_would_hide_one(bpy, ops, pieces, depth, stays_in_front):
    bpy.ops.mesh.primitive_cube_add(location=(0, depth, 0))
    select(bpy, pieces[0])
    ops.sequence()
    assert [piece.show_in_front for piece in pieces] == [stays_in_front] * 3
