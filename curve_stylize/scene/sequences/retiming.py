"""Keeping a sequence's keys in step with its list, its markers and its pieces. What is right already is not written."""

import math
from dataclasses import replace

import numpy as np
from bpy.types import Object, Scene

from ...arrays import Ints
from ...sequence import board, camera, timing
from ...sequence.pen import plan_pen
from ..data.records import read_record, record
from ..effects.step_records import DRAW, ERASE, read_steps, write_steps
from ..journal import assign
from . import eraser, following_camera, one_pen
from .piece_keys import Span, place_keys, read_spans
from .places import Board
from .steps import Step, find_steps, list_playing


def frame_rate(scene: Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def retime(scene: Scene) -> bool:
    """Key the pieces, the pen and the camera. Returns whether any step has moved."""
    steps = _take_in_drags(scene, list_playing(_drop_deleted_erasures(find_steps(scene))))
    if not steps:
        return False
    spans = lay_out(scene, steps)
    has_moved = _place_pieces(steps, spans)
    last_end = int(spans[-1, 1])
    _extend_scene(scene, last_end, timing.find_last_frame(last_end, steps[-1].record.hold, frame_rate(scene)))
    _direct(scene, steps, spans)
    return has_moved


def lay_out(scene: Scene, steps: list[Step]) -> Ints:
    """Return (steps, 2): the frames on which each of these steps, which all play, would begin and end."""
    fps = frame_rate(scene)
    first_frame = scene.frame_start + round(timing.ENTRY * fps)
    turns = [step.as_turn(fps) for step in steps]
    spans = timing.lay_out(turns, first_frame)
    has_lost_holds = (spans[1:, 0] - spans[:-1, 1] < [step.record.hold for step in steps[:-1]]).any()
    if not (has_lost_holds and following_camera.find_camera(scene)):
        return spans
    views = camera.choose_views(_find_places(scene, steps, spans).boxes, _find_aspect(scene))
    travels = camera.find_travels(views, fps)
    turns = [replace(turn, travel=travel) for turn, travel in zip(turns, travels, strict=True)]
    return timing.lay_out(turns, first_frame)


def _find_places(scene: Scene, steps: list[Step], spans: Ints) -> Board:
    return Board.of(scene, [step.objects for step in steps], spans.mean(axis=1).tolist())


def _find_aspect(scene: Scene) -> float:
    render = scene.render
    return render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)


def _drop_deleted_erasures(steps: list[Step]) -> list[Step]:
    """Take out each erasure whose keys the artist has deleted."""
    kept = []
    for step in steps:
        if step.role == ERASE and step.record.is_placed and ERASE not in read_spans(step.objects[0]):
            for obj in step.objects:
                write_steps(obj, {DRAW: read_steps(obj)[DRAW]})
        else:
            kept.append(step)
    return kept


def _take_in_drags(scene: Scene, steps: list[Step]) -> list[Step]:
    """Give each step whose keys the artist has moved the delay and the duration that put them there."""
    steps = list(steps)
    for index, step in enumerate(steps):
        if (dragged := _find_drag(step)) is None:
            continue
        start, end = dragged
        if end - start != step.record.end - step.record.start:
            steps[index] = step = step.changed(duration=max(end - start, 1))
        if start != step.record.start:
            delay = step.record.delay + start - int(lay_out(scene, steps)[index, 0])
            is_behind_another = index > 0 and step.cue is None
            steps[index] = step.changed(delay=max(delay, -steps[index - 1].record.hold) if is_behind_another else delay)
    return steps


def _find_drag(step: Step) -> Span | None:
    for obj in step.objects:
        own = read_steps(obj)[step.role]
        span = read_spans(obj).get(step.role)
        if own.is_placed and span not in (None, (own.start, own.end)):
            return span
    return None


def _place_pieces(steps: list[Step], spans: Ints) -> bool:
    wanted: dict[Object, dict[str, Span]] = {}
    for step, (start, end) in zip(steps, spans.tolist(), strict=True):
        for obj in step.objects:
            wanted.setdefault(obj, {})[step.role] = start, end
    misplaced = [obj for obj, own_spans in wanted.items() if read_spans(obj) != own_spans]
    for obj in misplaced:
        place_keys(obj, wanted[obj])
    for step, (start, end) in zip(steps, spans.tolist(), strict=True):
        step.changed(start=start, end=end).store()
    return bool(misplaced)


def _extend_scene(scene: Scene, last_end: int, last_frame: int) -> None:
    """Have the scene's end follow the `last_frame`, unless the artist has put it before the last step's end.

    An end that the artist has put after that is only ever moved later.
    """
    before = read_record(scene, "sequence_end")
    if before == [last_end, last_frame]:
        return
    old_end, old_frame = before or (-math.inf, -math.inf)
    has_grown = last_frame > max(old_frame, scene.frame_end) and scene.frame_end >= old_end
    if has_grown or scene.frame_end == old_frame:
        assign(scene, frame_end=max(last_frame, scene.frame_start))
    record(scene, sequence_end=[last_end, last_frame])


def _direct(scene: Scene, steps: list[Step], spans: Ints) -> None:
    """Key the camera, the pen and the eraser."""
    follower = following_camera.find_camera(scene)
    if follower is None and one_pen.find_carrier(scene) is None:
        return
    fps = frame_rate(scene)
    aspect = _find_aspect(scene)
    places = _find_places(scene, steps, spans)
    is_drawing = np.array([step.role == DRAW for step in steps])
    if follower:
        erased = {obj for step in steps if step.role == ERASE for obj in step.objects}
        is_left = [not erased.issuperset(step.objects) for step in steps]
        views = camera.choose_views(places.boxes, aspect)
        last_view = camera.choose_last_view(places.boxes[is_left], views[-1], aspect)
        if not following_camera.has_artists_keys(follower):
            following_camera.key_camera(scene, follower, *camera.plan_moves(spans, views, last_view, fps), places)
    else:
        fixed_view = places.find_fixed_view(scene)
        last_view = camera.fit_view(board.unite(places.boxes), aspect) if fixed_view is None else fixed_view
        views = np.broadcast_to(last_view, places.boxes.shape)
    leaders = [step.objects[0] for step in steps if step.role == DRAW]
    one_pen.key_pen(scene, leaders, plan_pen(spans, is_drawing, places.boxes, views, last_view, fps), places.axes)
    erased_leaders = [step.objects[0] for step in steps if step.role == ERASE]
    moves = plan_pen(spans, ~is_drawing, places.boxes, views, last_view, fps) if erased_leaders else None
    eraser.key_eraser(scene, erased_leaders, moves, places.axes)
