"""The list of a scene's steps, as its pieces and its markers give it."""

from dataclasses import dataclass, replace

from bpy.types import Object, Scene, TimelineMarker

from ...animation.reveal import Reveal
from ...sequence.timing import QUICKEST_ERASING, StepTiming, Turn, choose_seconds, order_by_cues
from ..compat import present
from ..data.body_links import bodies_of
from ..data.objects import kind_of, why_unwritable
from ..data.records import read_record
from ..data.render_switches import included_objects, list_rendered_layers, may_render
from ..data.stand_ins import source_of, stand_ins_of
from ..effects.progress import find_progress_curve
from ..effects.step_records import DRAW, ERASE, StepRecord, read_steps, write_steps
from ..effects.upkeep import draw_on_of
from ..journal import is_discarded
from ..schema import TEXT

_ROUNDING = 1  # frames that a step may lose because it begins and ends on whole ones


@dataclass(frozen=True)
class Step:
    role: str
    objects: list[Object]
    """The first leads, and the pen follows it"""
    record: StepRecord
    cue: int | None = None
    """The frame of its marker, if that is still there"""
    is_skipped: bool = False
    """Whether its piece is left out of renders, so that it takes no time"""

    @property
    def name(self) -> str:
        """What the artist knows the piece by."""
        leader = self.objects[0]
        return leader.name if kind_of(leader) == TEXT else (source_of(leader) or leader).name

    def changed(self, **values: int | str) -> "Step":
        return replace(self, record=replace(self.record, **values))  # type: ignore[arg-type]

    def cued_to(self, marker: TimelineMarker | None) -> "Step":
        if marker is None:
            return replace(self.changed(marker="", marker_frame=0), cue=None)
        return replace(self.changed(marker=marker.name, marker_frame=marker.frame), cue=marker.frame)

    def as_turn(self, fps: float) -> Turn:
        leader = self.objects[0]
        settings = present(draw_on_of(leader))
        natural_seconds = read_record(leader, "seconds", 0.0) * Reveal.of(settings).rate
        seconds = choose_seconds(natural_seconds, self.role == ERASE) / (settings.speed if self.role == DRAW else 1)
        timing = StepTiming(**{name: getattr(self.record, name) for name in StepTiming.declared()})
        return Turn(timing, seconds * fps, self.cue, QUICKEST_ERASING * fps if self.role == ERASE else 0.0)

    def is_hurried(self, fps: float) -> bool:
        """Tell whether a marker has left it less time than it would take."""
        turn = self.as_turn(fps)
        lost_frames = (turn.timing.duration or turn.usual_duration) - (self.record.end - self.record.start)
        return not self.is_skipped and lost_frames > _ROUNDING

    def store(self) -> None:
        for obj in self.objects:
            write_steps(obj, read_steps(obj) | {self.role: self.record})


def token_of(scene: Scene) -> str:
    """Return what marks the steps of its sequence, or nothing if it has none."""
    return str(read_record(scene, "sequence", ""))


def find_steps(scene: Scene) -> list[Step]:
    """Return those of its sequence, in the order in which they play."""
    token = token_of(scene)
    listed = [_follow_marker(step, scene) for step in gather_steps(scene).get(token, [])] if token else []
    included = _find_included(scene) if listed else set()
    listed = [replace(step, is_skipped=not any(_shows(obj, included) for obj in step.objects)) for step in listed]
    return _draw_before_erasing([listed[index] for index in order_by_cues([step.cue for step in listed])])


def gather_steps(scene: Scene) -> dict[str, list[Step]]:
    """Return all the steps that its objects remember, by their sequences' tokens, and in the order of their ranks."""
    found: dict[tuple[str, float, str], Step] = {}
    for obj in sorted(filter(read_steps, scene.objects), key=lambda each: each.name):
        for role, record in read_steps(obj).items() if _can_take_part(obj) else ():
            found.setdefault((record.sequence, record.rank, role), Step(role, [], record)).objects.append(obj)
    by_token: dict[str, list[Step]] = {}
    for _, step in sorted(found.items()):
        by_token.setdefault(step.record.sequence, []).append(step)
    return by_token


def _find_included(scene: Scene) -> set[Object]:
    """Return the objects whose collections are rendered, in the scene itself or as instances."""
    included = {obj for layer in list_rendered_layers(scene) for obj in included_objects(layer.layer_collection)}
    instanced = {obj.instance_collection for obj in included if obj.instance_type == "COLLECTION" and may_render(obj)}
    return included.union(*(collection.all_objects for collection in instanced if collection))


def _shows(obj: Object, included: set[Object]) -> bool:
    """Tell whether a render shows it on any frame, or shows a bake or a 3D body in its place."""
    if obj in included and may_render(obj):
        return True
    return any(_shows(other, included) for other in (*stand_ins_of(obj), *bodies_of(obj)))


def list_playing(steps: list[Step]) -> list[Step]:
    """Leave out those that are skipped. A step that followed one of them still waits for that one's marker."""
    playing = []
    cue = None
    for step in steps:
        cue = cue if step.cue is None else step.cue
        if not step.is_skipped:
            playing.append(replace(step, cue=cue))
            cue = None
    return playing


def _can_take_part(obj: Object) -> bool:
    """Tell whether it still draws itself by keys that we may change, even if a bake now shows it."""
    if is_discarded(obj) or why_unwritable(obj):
        return False
    is_keyed = draw_on_of(obj) is not None and find_progress_curve(obj) is not None
    return is_keyed and present(present(obj.animation_data).action).is_editable


def _follow_marker(step: Step, scene: Scene) -> Step:
    marker = find_marker(scene, step.record.marker, step.record.marker_frame)
    return step.cued_to(marker) if marker else step


def find_marker(scene: Scene, name: str, last_frame: int) -> TimelineMarker | None:
    """Return the nearest of that name, since names need not be unique, or else the one that is in its place."""
    if not name:
        return None
    named = [marker for marker in scene.timeline_markers if marker.name == name]
    candidates = named or [marker for marker in scene.timeline_markers if marker.frame == last_frame and marker.name]
    return min(candidates, key=lambda marker: abs(marker.frame - last_frame), default=None)


def _draw_before_erasing(steps: list[Step]) -> list[Step]:
    """Put off each erasure whose marker comes before its piece is drawn, until just after that."""
    ordered: list[Step] = []
    drawn: set[Object] = set()
    waiting: list[Step] = []
    for step in steps:
        if step.role == ERASE and not drawn.issuperset(step.objects):
            waiting.append(replace(step, cue=None))
            continue
        ordered.append(step)
        drawn.update(step.objects)
        ordered += [erasure for erasure in waiting if drawn.issuperset(erasure.objects)]
        waiting = [erasure for erasure in waiting if not drawn.issuperset(erasure.objects)]
    return ordered


def store_order(steps: list[Step]) -> None:
    for rank, step in enumerate(steps):
        step.changed(rank=rank).store()
