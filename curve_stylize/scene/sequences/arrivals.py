"""Taking in a board that has been appended, pasted, or linked from another scene.

Its pieces remember their steps, but the sequence's token and its markers belong to a scene, and so stayed behind.
"""

import uuid
from collections import defaultdict
from dataclasses import replace

from bpy.types import ID, Object, Scene, TimelineMarker

from ..compat import blend
from ..data.records import forget, read_record, record
from ..effects.step_records import DRAW, read_steps, write_steps
from ..journal import on_rollback
from ..schema import PEN_CARRIER, SEQUENCE_CAMERA
from . import following_camera, one_pen
from .crew import find_crew
from .steps import Step, find_steps, gather_steps, token_of


def renew_tokens(appended: list[ID]) -> None:
    """Give their sequences new tokens. They may be from an older copy of this file, whose steps would mix with ours."""
    tokens: defaultdict[str, str] = defaultdict(lambda: uuid.uuid4().hex)
    for block in appended:
        if token := read_record(block, "sequence"):  # of a scene, or of its crew
            record(block, sequence=tokens[token])
    # All are read before any is written, since linked duplicates share their steps.
    pieces = {block: read_steps(block) for block in appended if isinstance(block, Object)}
    for obj, steps in pieces.items():
        write_steps(obj, {role: replace(step, sequence=tokens[step.sequence]) for role, step in steps.items()})


def adopt_board(scene: Scene) -> None:
    """Make a board that has come into the scene its sequence, with its cues, unless it has one."""
    by_token = gather_steps(scene)
    if token_of(scene) in by_token:
        return
    steps = next((steps for steps in by_token.values() if _is_board(scene, steps)), None)
    if steps is None:
        return
    record(scene, sequence=steps[0].record.sequence)
    forget(scene, "sequence_end")
    for step in filter(_began_on_cue, steps):
        if step.record.marker not in scene.timeline_markers:
            _add_marker(scene, step.record.marker, step.record.marker_frame)
    if following_camera.find_camera(scene) and scene.camera is None:  # a shot keeps the camera that it has
        following_camera.add_camera(scene, steps[0].objects[0])


def _is_board(scene: Scene, steps: list[Step]) -> bool:
    """Tell them from a lone piece, and from a part of another scene's board. Those are to play as they are keyed."""
    token = steps[0].record.sequence
    pieces = _collect_objects(steps)
    for owner in (each for each in blend().scenes if token_of(each) == token):
        owned = _collect_objects(find_steps(owner))
        if owned & pieces and owned - pieces:
            return False
    has_crew = any(find_crew(scene, kind, token) for kind in (PEN_CARRIER, SEQUENCE_CAMERA))
    return has_crew or sum(step.role == DRAW for step in steps) > 1


def _collect_objects(steps: list[Step]) -> set[Object]:
    return {obj for step in steps for obj in step.objects}


def _began_on_cue(step: Step) -> bool:
    """Tell whether its marker was still there when it was last timed. A step keeps the name of a deleted one."""
    return bool(step.record.marker) and step.record.start == step.record.marker_frame + step.record.delay


def _add_marker(scene: Scene, name: str, frame: int) -> TimelineMarker:
    marker = scene.timeline_markers.new(name, frame=frame)
    marker.select = False
    on_rollback(lambda: scene.timeline_markers.remove(marker))
    return marker


def join_boards(scene: Scene, chosen: list[Object]) -> list[Step]:
    """Return the steps of other boards that have `chosen` pieces, made ready to follow those of the scene's sequence.

    Their order, timing and erasures stay. Their markers come back, as much later as the sequence needs.
    """
    joined: list[Step] = []
    free_from = max((step.record.end + step.record.hold for step in find_steps(scene)), default=scene.frame_start)
    for token, steps in gather_steps(scene).items():
        if token == token_of(scene) or _collect_objects(steps).isdisjoint(chosen) or not _is_board(scene, steps):
            continue
        shift = max(free_from - steps[0].record.start, 0)
        free_from = steps[-1].record.end + steps[-1].record.hold + shift
        for step in steps:
            cue = step.record.marker_frame + shift
            marker = _add_marker(scene, step.record.marker, cue) if _began_on_cue(step) else None
            joined.append(step.cued_to(marker).changed(sequence=token_of(scene)))
        one_pen.remove_pen(scene, token)
        if camera := find_crew(scene, SEQUENCE_CAMERA, token):
            following_camera.release_camera(camera)
    return joined
