"""Changing the steps of a sequence: their order, their timing, their markers, and erasures."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
from bpy.types import Object, Scene, TimelineMarker

from ...errors import StylizeError
from ...sequence.board import find_overlapping, is_caption
from ...sequence.timing import HOLD_BEFORE_ERASING, USUAL_HOLD, StepTiming
from ..effects.step_records import DRAW, ERASE, StepRecord, read_steps, write_steps
from ..journal import assign
from ..sequences.eraser import provide_eraser
from ..sequences.piece_keys import place_keys, read_spans
from ..sequences.places import Board
from ..sequences.retiming import frame_rate, lay_out, retime
from ..sequences.steps import Step, find_marker, find_steps, list_playing, store_order, token_of
from .stylizing import shown_by

_UNNOTICED_HASTE = 2  # frames that steps may lose without anyone seeing it


def find_step(steps: list[Step], obj: Object | None, role: str) -> int | None:
    """Return the index of the step in which that object, or what shows it, has this `role`."""
    shown = set(shown_by(obj)) if obj else set()
    return next((index for index, step in enumerate(steps) if step.role == role and shown & set(step.objects)), None)


def find_hurried(scene: Scene, before: list[Step], after: list[Step]) -> list[Step]:
    """Return the steps `after` an edit that are sped up, and either new or shorter than `before` it."""
    frames = {(step.role, step.objects[0]): step.record.end - step.record.start for step in before}
    hurried = (step for step in after if step.is_hurried(frame_rate(scene)))
    return [
        step
        for step in hurried
        if step.record.end - step.record.start < frames.get((step.role, step.objects[0]), math.inf) - _UNNOTICED_HASTE
    ]


def _current_steps(scene: Scene) -> list[Step]:
    """Return the steps once any keys that a script has just moved are taken in."""
    retime(scene)
    return find_steps(scene)


def _store(scene: Scene, steps: list[Step]) -> None:
    store_order(steps)
    provide_eraser(scene)
    retime(scene)


def change_timing(scene: Scene, index: int, name: str, frames: int) -> None:
    StepTiming().changed(**{name: frames})  # raises if it is out of bounds
    steps = _current_steps(scene)
    steps[index] = steps[index].changed(**{name: frames})
    _store(scene, steps)


def cue(scene: Scene, index: int, marker_name: str) -> None:
    """Have a step begin at that marker. Another step that had it then simply takes its turn."""
    steps = _current_steps(scene)
    if marker_name and marker_name not in scene.timeline_markers:
        raise StylizeError(f"There is no marker called {marker_name!r}. Add one with M, over the timeline")
    marker = find_marker(scene, marker_name, steps[index].record.start)
    if marker:
        steps = [step.cued_to(None) if step.cue == marker.frame else step for step in steps]
    steps[index] = steps[index].cued_to(marker).changed(delay=0)
    _store(scene, steps)


def cue_to_markers(scene: Scene) -> int:
    """Give the free markers, in their order, to the steps that have none. Returns how many steps are cued.

    A marker that has a piece's name goes to that piece.
    """
    steps = _current_steps(scene)
    markers = sorted((each for each in scene.timeline_markers if not each.camera), key=lambda each: each.frame)
    if not markers:
        raise StylizeError("The timeline has no markers. Add one with M for each piece, and click again")
    _return_named_markers(steps)
    runs = _find_uncued_runs(steps)
    for marker in markers:
        assign(marker, name=marker.name or f"F_{marker.frame:02}")  # as Blender names a new one
    for index, step in enumerate(steps):
        named = [each for each in _find_free(markers, steps) if _is_named_after(each.name, step)]
        if named and not _has_own_marker(step):
            steps[index] = step.cued_to(named[0]).changed(delay=0)
    free = _find_free(markers, steps)
    for run, earliest, latest in runs:
        uncued = [index for index in run if steps[index].cue is None and not steps[index].is_skipped]
        between = [marker for marker in free if earliest < marker.frame < latest]
        # An erasure gets a marker only if there are enough for all.
        takers = [index for index in uncued if steps[index].role == DRAW or len(between) >= len(uncued)]
        for index, marker in zip(takers, between, strict=False):
            steps[index] = steps[index].cued_to(marker).changed(delay=0)
            free.remove(marker)
    _store(scene, steps)
    return sum(step.cue is not None for step in steps)


def _is_named_after(marker_name: str, step: Step) -> bool:
    return step.role == DRAW and marker_name.casefold() == step.name.casefold()


def _has_own_marker(step: Step) -> bool:
    return step.cue is not None and _is_named_after(step.record.marker, step)


def _return_named_markers(steps: list[Step]) -> None:
    """Have each step whose named marker is with another step swap markers with that one."""
    for index in range(len(steps)):
        step = steps[index]
        cued = (other for other, each in enumerate(steps) if each.cue is not None)
        holder = next((other for other in cued if _is_named_after(steps[other].record.marker, step)), None)
        if holder is not None and not _has_own_marker(step):
            steps[index] = _with_marker_of(step, steps[holder]).changed(delay=0)
            steps[holder] = _with_marker_of(steps[holder], step).changed(delay=0)


def _find_free(markers: list[TimelineMarker], steps: list[Step]) -> list[TimelineMarker]:
    taken = {step.cue for step in steps}
    return [marker for marker in markers if marker.frame not in taken]


def _find_uncued_runs(steps: list[Step]) -> list[tuple[list[int], float, float]]:
    """Return the indices of each run of steps with no marker, and the frames between which its markers must lie."""
    cues = {index: step.cue for index, step in enumerate(steps) if step.cue is not None}
    bounds = {-1: -math.inf, **cues, len(steps): math.inf}
    return [(list(range(first + 1, last)), bounds[first], bounds[last]) for first, last in pairwise(bounds)]


def move_step(scene: Scene, index: int, by: int) -> None:
    """Swap a step with its neighbour. If both are cued, they swap markers too, so the markers stay in order."""
    steps = _current_steps(scene)
    if not 0 <= index + by < len(steps):
        return
    upper = min(index, index + by)
    first, second = steps[upper : upper + 2]
    if first.role == DRAW and second.role == ERASE and set(first.objects) & set(second.objects):
        raise StylizeError(f"{first.name} can't be erased before it is drawn. Keep its Erase step lower in the list")
    if first.cue is not None and second.cue is not None:
        first, second = _with_marker_of(first, second), _with_marker_of(second, first)
    steps[upper : upper + 2] = second.changed(delay=0), first.changed(delay=0)
    _store(scene, steps)


def _with_marker_of(step: Step, other: Step) -> Step:
    return replace(step.changed(marker=other.record.marker, marker_frame=other.record.marker_frame), cue=other.cue)


def add_erasure(scene: Scene, index: int) -> None:
    """Erase the piece that this step draws, where that hurries the steps least."""
    steps = _current_steps(scene)
    drawing = steps[index]
    if ERASE in read_steps(drawing.objects[0]):
        return
    choices = [_insert_erasure(scene, steps, drawing, place) for place in _list_erasure_places(scene, steps, index)]
    busy = np.array([_count_busy_frames(scene, choice) for choice in choices])
    _store(scene, choices[int(np.argmax(busy >= busy.max() - _UNNOTICED_HASTE))])


def _list_erasure_places(scene: Scene, steps: list[Step], index: int) -> list[int]:
    """Return where in the list that step's piece may be erased, with the best first.

    That is as late as can be before the next piece in its place, or else as soon as can be after its caption.
    """
    boxes = Board.of(scene, [step.objects for step in steps]).boxes
    is_in_its_place = find_overlapping(boxes[index], boxes)
    drawn_later = (each for each in range(index + 1, len(steps)) if steps[each].role == DRAW)
    later = [each for each in drawn_later if is_in_its_place[each] and not is_caption(boxes[each], boxes[index])]
    has_caption = index + 1 < len(steps) and is_caption(boxes[index + 1], boxes[index])
    earliest = index + 1 + has_caption
    # Only a marker can leave too little room, so the other places worth trying are those just before one.
    before_cues = [each for each in range(earliest, len(steps)) if steps[each].cue is not None]
    if later:
        return [later[0], *(each for each in reversed(before_cues) if each < later[0])]
    return [earliest, *before_cues, len(steps)]


def _insert_erasure(scene: Scene, steps: list[Step], drawing: Step, place: int) -> list[Step]:
    fps = frame_rate(scene)
    before = steps[place - 1]
    held = before.changed(hold=max(before.record.hold, round(HOLD_BEFORE_ERASING * fps)))
    record = StepRecord(token_of(scene), 0, hold=round(USUAL_HOLD * fps))
    return [*steps[: place - 1], held, Step(ERASE, drawing.objects, record, None, drawing.is_skipped), *steps[place:]]


def _count_busy_frames(scene: Scene, steps: list[Step]) -> int:
    """Return the frames in which these steps would draw or erase. They are fewer if any step is hurried."""
    return int(np.diff(lay_out(scene, list_playing(steps))).sum())


def remove_erasure(scene: Scene, index: int) -> None:
    """Have the piece of this step stay."""
    for obj in _current_steps(scene)[index].objects:
        place_keys(obj, {DRAW: read_spans(obj)[DRAW]})
        write_steps(obj, {DRAW: read_steps(obj)[DRAW]})
    provide_eraser(scene)
    retime(scene)
