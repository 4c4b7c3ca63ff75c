"""What an artist does next with a sequence: appends it, hides or deletes a piece, erases one, and moves its cues."""

import numpy as np
import pytest
from scenes import add_drawing, reopen, select
from test_directing import (
    SQUARE,
    add_pieces,
    assert_pen_draws,
    drawn,
    is_in_picture,
    key_frames,
    middle,
    names,
    place_of,
    progress_curve,
    rows,
)

from curve_stylize.sequence.timing import StepTiming, Turn, lay_out


@pytest.fixture
def pieces(bpy):
    return add_pieces(bpy)


@pytest.fixture
def board_file(bpy, ops, pieces, tmp_path):
    """A saved board with a camera, an erasure and a cue. The scene is then empty."""
    board = bpy.data.collections.new("Board")
    bpy.context.scene.collection.children.link(board)
    for piece in pieces:
        bpy.context.scene.collection.objects.unlink(piece)
        board.objects.link(piece)
    select(bpy, *pieces)
    ops.sequence(use_camera=True)
    ops.erase_piece(step=0)
    bpy.context.scene.timeline_markers.new("Chorus", frame=300)
    rows(bpy)[3].marker = "Chorus"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "board.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    return tmp_path / "board.blend"


def append(bpy, path):
    bpy.ops.wm.append(directory=f"{path}/Collection/", filename="Board")
    bpy.context.scene.frame_set(1)


def test_an_appended_board_brings_its_steps_its_cues_and_its_camera(bpy, ops, board_file):
    append(bpy, board_file)
    scene = bpy.context.scene
    assert names(bpy) == ["A", "-A", "B", "C"] and rows(bpy)[3].start == 300
    assert scene.camera.name == "Sequence Camera"
    before = set(scene.objects)
    select(bpy, *(scene.objects[name] for name in "ABC"))
    ops.sequence()
    assert set(scene.objects) == before and names(bpy) == ["A", "-A", "B", "C"]
    scene.timeline_markers["Chorus"].frame = 350
    scene.frame_set(1)
    assert key_frames(scene.objects["C"])[0] == 350
    assert_pen_draws(bpy, scene.objects["Pen"], scene.objects["C"])


def test_a_shot_keeps_its_own_camera_when_a_board_is_appended(bpy, board_file):
    bpy.ops.object.camera_add()
    camera = bpy.context.scene.camera = bpy.context.object
    append(bpy, board_file)
    assert len(rows(bpy)) == 4 and bpy.context.scene.camera == camera


def test_an_appended_board_joins_the_scenes_own_sequence_whole(bpy, ops, board_file):
    scene = bpy.context.scene
    select(bpy, *(add_drawing(bpy, [SQUARE + np.array([x, 5])], name) for name, x in (("X", 0), ("Y", 6))))
    ops.sequence()
    append(bpy, board_file)
    assert names(bpy) == ["X", "Y"]
    select(bpy, *(scene.objects[name] for name in "ABC"))
    ops.sequence()
    assert names(bpy) == ["X", "Y", "A", "-A", "B", "C"]
    assert rows(bpy)[5].marker == "Chorus" and "Sequence Camera" in scene.objects
    assert [obj.name for obj in scene.objects if obj.name.startswith("Pen.")] == []
    for name in "XYABC":
        assert_pen_draws(bpy, scene.objects["Pen"], scene.objects[name])


def test_an_older_copy_of_the_same_board_leaves_the_sequence_alone(bpy, board_file, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(board_file))
    bpy.ops.curve_stylize.move_step(step=3, direction="UP")
    reopen(bpy, tmp_path / "later.blend")
    before = [(row.name, row.start, row.duration, row.marker) for row in rows(bpy)]
    append(bpy, board_file)
    assert [(row.name, row.start, row.duration, row.marker) for row in rows(bpy)] == before
    bpy.data.batch_remove(bpy.data.collections["Board.001"].objects)
    bpy.context.scene.frame_set(2)
    assert [(row.name, row.start, row.duration, row.marker) for row in rows(bpy)] == before


def test_an_appended_scene_keeps_its_sequence(bpy, board_file):
    bpy.ops.wm.append(directory=f"{board_file}/Scene/", filename="Scene")
    with bpy.context.temp_override(scene=bpy.data.scenes["Scene.001"]):
        bpy.ops.curve_stylize.move_step(step=3, direction="UP")
        assert names(bpy) == ["A", "-A", "C", "B"]


def test_appended_titles_bring_no_helpers_or_hidden_text_into_view(bpy, ops, tmp_path):
    board = bpy.data.collections.new("Board")
    bpy.context.scene.collection.children.link(board)
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children[0]
    bpy.ops.object.text_add()
    ops.write_text()
    written = bpy.context.object
    bpy.ops.object.text_add(location=(5, 0, 0))
    select(bpy, written, bpy.context.object)
    ops.sequence()
    steps = names(bpy)
    objects = {obj.name: obj.visible_get() for obj in bpy.context.scene.objects}
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "titles.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    append(bpy, tmp_path / "titles.blend")
    assert {obj.name: obj.visible_get() for obj in bpy.context.scene.objects} == objects
    ops.sequence()
    assert names(bpy) == steps


def test_a_piece_that_is_off_in_renders_takes_no_time_until_it_is_back(bpy, ops, pieces):
    _, b, c = pieces
    ops.sequence()
    starts = [row.start for row in rows(bpy)]
    b.hide_render = True
    bpy.context.scene.frame_set(1)
    assert [row.is_skipped for row in rows(bpy)] == [False, True, False]
    assert key_frames(c)[0] == starts[1]
    assert_pen_draws(bpy, bpy.data.objects["Pen"], c)
    b.hide_render = False
    bpy.context.scene.frame_set(1)
    assert [row.start for row in rows(bpy)] == starts
    assert_pen_draws(bpy, bpy.data.objects["Pen"], b)


def test_a_piece_that_a_3d_body_shows_is_not_skipped(bpy, ops, pieces):
    ops.sequence()
    select(bpy, pieces[1])
    ops.make_3d()
    assert not any(row.is_skipped for row in rows(bpy))


def test_a_deleted_piece_takes_its_helper_along_and_an_undo_brings_both_back(bpy, ops, pieces):
    ops.sequence()
    select(bpy, pieces[1])
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo_push()
    bpy.ops.object.delete()
    bpy.ops.ed.undo_push()
    bpy.context.scene.frame_set(2)
    assert "B Pen Path" not in bpy.context.scene.objects
    bpy.ops.ed.undo()
    bpy.context.scene.frame_set(1)
    assert names(bpy) == ["A", "B", "C"]
    assert_pen_draws(bpy, bpy.data.objects["Pen"], bpy.data.objects["B"])


def test_an_eraser_rubs_a_piece_out_and_goes_with_the_last_erasure(bpy, ops, pieces):
    ops.sequence(use_camera=True)
    before = set(bpy.data.objects)
    ops.erase_piece(step=0)
    eraser, erasure = bpy.data.objects["Eraser"], rows(bpy)[1]
    frame = erasure.start + erasure.duration // 2
    assert 0 < drawn(bpy, pieces[0], frame) < 1 and not eraser.hide_render
    x, _, z = place_of(bpy, eraser, frame)
    assert -0.02 < x < 1.02 and -0.02 < z < 1.02
    assert not is_in_picture(bpy, place_of(bpy, bpy.data.objects["Pen"], frame))
    bpy.context.scene.frame_set(middle(pieces[2]))
    assert eraser.hide_render
    ops.remove_step(step=1)
    assert set(bpy.data.objects) == before


def test_an_erasure_goes_where_the_markers_leave_room_for_it(bpy, ops, pieces):
    ops.sequence()
    for name, frame in zip("ABC", (20, 80, 400), strict=True):
        bpy.context.scene.timeline_markers.new(name, frame=frame)
    ops.cue_to_markers()
    ops.erase_piece(step=0)
    assert names(bpy) == ["A", "B", "-A", "C"]
    assert rows(bpy)[2].duration >= bpy.context.scene.render.fps


def test_erasures_and_the_cameras_moves_give_way_after_drawing_does():
    drawing = Turn(StepTiming(hold=12), 60, travel=12)
    erasing = Turn(StepTiming(hold=0), 30, least_duration=24)
    drawn_span, erased_span, _ = lay_out([drawing, erasing, Turn(StepTiming(), 5, cue=72)], 0)
    assert erased_span[1] - erased_span[0] == 24 and erased_span[0] - drawn_span[1] == 12


def test_named_markers_return_to_their_pieces(bpy, ops, pieces):
    ops.sequence()
    for name, frame in zip("ABC", (20, 120, 220), strict=True):
        bpy.context.scene.timeline_markers.new(name, frame=frame)
    ops.cue_to_markers()
    ops.move_step(step=2, direction="UP")
    assert names(bpy) == ["A", "C", "B"]
    ops.cue_to_markers()
    assert [(row.name, row.marker) for row in rows(bpy)] == [("A", "A"), ("B", "B"), ("C", "C")]


def pen_vertices(bpy, frame):
    bpy.context.scene.frame_set(frame)
    mesh = bpy.data.objects["Pen"].evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return np.array([vertex.co for vertex in mesh.vertices])


def test_a_lone_drawings_pen_leaves_when_its_keys_say_and_needs_no_extension(bpy, ops, extension, tmp_path):
    add_drawing(bpy, [SQUARE])
    ops.animate(use_pen=True, start_frame=40, duration=30)
    extension.unregister()
    try:
        reopen(bpy, tmp_path / "pen.blend")
        at_work = pen_vertices(bpy, 50)
        assert not len(pen_vertices(bpy, 1)) and not len(pen_vertices(bpy, 100))
        assert (pen_vertices(bpy, 78) - at_work)[:, 0].min() > 0.3
        progress_curve(bpy.data.objects["Art"]).keyframe_points[1].co.x = 100
        assert pen_vertices(bpy, 99) == pytest.approx(at_work) and not len(pen_vertices(bpy, 130))
    finally:
        extension.register()


def test_the_supplied_pen_goes_with_its_deleted_drawing(bpy, ops):
    drawing = add_drawing(bpy, [SQUARE])
    ops.animate(use_pen=True)
    bpy.context.scene.frame_set(2)
    select(bpy, drawing)
    bpy.ops.object.delete()
    bpy.context.scene.frame_set(3)
    assert not bpy.context.scene.objects
