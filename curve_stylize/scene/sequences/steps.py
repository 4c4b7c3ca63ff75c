"""The list of a scene's steps, as its pieces and its markers give it."""

from dataclasses import dataclass, replace

from bpy.types import Object, Scene, TimelineMarker

from ...animation.reveal import Reveal
from ...sequence.timing import StepTiming, Turn, choose_seconds, order_by_cues
from ..compat import present
from ..data.objects import kind_of, why_unwritable
from ..data.records import read_record
from ..data.stand_ins import source_of
from ..effects.progress import find_progress_curve
from ..effects.step_records import DRAW, ERASE, StepRecord, read_steps, write_steps
from ..effects.upkeep import draw_on_of
from ..journal import is_discarded
from ..schema import TEXT


@dataclass(frozen=True)
class Step:
    role: str
    objects: list[Object]
    """The first leads, and the pen follows it"""
    record: StepRecord
    cue: int | None = None
    """The frame of its marker, if that is still there"""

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
        return Turn(timing, seconds * fps, self.cue)

    def store(self) -> None:
        for obj in self.objects:
            write_steps(obj, read_steps(obj) | {self.role: self.record})


def token_of(scene: Scene) -> str:
    """Return what marks the steps of its sequence, or nothing if it has none."""
    return str(read_record(scene, "sequence", ""))


def find_steps(scene: Scene) -> list[Step]:
    """Return them in the order in which they play."""
    token = token_of(scene)
    found: dict[tuple[float, str], Step] = {}
    for obj in sorted(filter(read_steps, scene.objects if token else ()), key=lambda each: each.name):
        for role, record in read_steps(obj).items() if _can_take_part(obj) else ():
            if record.sequence == token:
                found.setdefault((record.rank, role), Step(role, [], record)).objects.append(obj)
    listed = [_follow_marker(found[key], scene) for key in sorted(found)]
    return _draw_before_erasing([listed[index] for index in order_by_cues([step.cue for step in listed])])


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
