"""What a piece remembers of its steps in a sequence.

That is kept on the action that holds its Progress keys. A handler reads dragged keys into it, and only in the same
data-block does an undo of the drag take that back too.
"""

import math
from dataclasses import asdict, dataclass, replace
from itertools import product

import numpy as np
from bpy.types import Object

from ...animation.schedule import Schedule
from ...geometry.planes import axes_facing
from ...sequence.timing import HOLD_WITHIN_A_DRAWING
from ...strokes import NORMAL
from ..data.conversion import Space
from ..data.records import read_record, record

DRAW = "draw"
ERASE = "erase"
"""The roles of a step."""


@dataclass(frozen=True)
class StepRecord:
    sequence: str
    """The token of its scene's sequence, so that a piece which is appended elsewhere plays by itself"""
    rank: float
    """Its place in the list. Objects with the same rank play together, as a logo's pieces or duplicates do"""
    duration: int = 0
    hold: int = 0
    delay: int = 0
    marker: str = ""
    marker_frame: int = 0
    """Where the marker was last seen, by which it is found after it has been renamed"""
    start: int = 0
    end: int = 0
    """The frames that we last gave its keys, which tell whether the artist has moved them. Equal if we gave none"""

    @property
    def is_placed(self) -> bool:
        return self.start != self.end


def read_steps(obj: Object) -> dict[str, StepRecord]:
    """Return its steps by their roles."""
    animation = obj.animation_data
    if animation is None or animation.action is None:
        return {}
    stored = read_record(animation.action, "steps", {}).get(str(animation.action_slot_handle), {})
    return {role: StepRecord(**values) for role, values in stored.items()}


def write_steps(obj: Object, steps: dict[str, StepRecord]) -> None:
    """Replace its steps. It must have an action, unless there are none."""
    animation = obj.animation_data
    if animation is None or animation.action is None or steps == read_steps(obj):
        return
    by_slot = dict(read_record(animation.action, "steps", {}))
    by_slot[str(animation.action_slot_handle)] = {role: asdict(step) for role, step in steps.items()}
    record(animation.action, steps={slot: stored for slot, stored in by_slot.items() if stored} or None)


def note_fresh_keys(obj: Object, duration: int) -> None:
    """Have the sequence place keys that Animate has just set, and not take them for a drag."""
    steps = {role: replace(step, start=0, end=0) for role, step in read_steps(obj).items()}
    if steps:
        write_steps(obj, steps | {DRAW: replace(steps[DRAW], duration=duration)})


def give_own_turn(obj: Object, index: int, count: int) -> None:
    """Make a step of its own for part `index` of a logo of `count` parts, which no longer shares their timetable."""
    steps = read_steps(obj)
    if DRAW not in steps:
        return
    whole = steps[DRAW]
    own = replace(whole, rank=whole.rank + index / count, duration=math.ceil(whole.duration / count), start=0, end=0)
    if index > 0:
        own = replace(own, marker="", delay=0)
    if index < count - 1:
        own = replace(own, hold=min(whole.hold, HOLD_WITHIN_A_DRAWING))
    write_steps(obj, steps | {DRAW: own})


def record_measures(obj: Object, schedule: Schedule) -> None:
    """Note how long the piece takes a hand, and the corners of its box, so that retiming never reads its strokes."""
    axes = axes_facing(schedule.strokes.stroke_data[NORMAL][0])
    along_axes = axes @ schedule.strokes.positions.T
    corners = np.array(list(product(*zip(along_axes.min(axis=1), along_axes.max(axis=1), strict=True)))) @ axes
    record(obj, seconds=schedule.seconds, corners=Space.of(obj).to_local(corners).ravel().tolist())
