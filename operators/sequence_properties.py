"""A scene's sequence as properties, for the panel and for scripts. The rows only mirror what the pieces remember."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, cast

from bpy.props import BoolProperty, CollectionProperty, IntProperty, StringProperty
from bpy.types import ID, PropertyGroup, Scene

from ..curve_stylize.scene.compat import Blender
from ..curve_stylize.scene.data.objects import select_only
from ..curve_stylize.scene.effects.step_records import DRAW, ERASE
from ..curve_stylize.scene.journal import on_rollback
from ..curve_stylize.scene.sequences.retiming import frame_rate
from ..curve_stylize.scene.sequences.steps import Step, find_steps
from ..curve_stylize.scene.tools import sequencing, step_editing
from ..curve_stylize.sequence.timing import StepTiming
from .activity import after_render
from .base import named_object
from .problems import changing
from .properties import holder_of, property_for

DIRECTION: dict[str, dict[str, Any]] = {
    "use_pen": {"name": "Pen", "description": "Have one pen enter, draw each piece and leave"},
    "pen": {
        "name": "Pen Object",
        "description": "Your own pen or hand, with its origin at the tip. Leave it empty for the built-in pen",
    },
    "use_camera": {
        "name": "Camera Follows",
        "description": "Add a camera that moves from piece to piece, and then shows them all",
    },
}
_PROPERTY = "curve_stylize_sequence"
_mirroring: list[bool] = []
"""Not empty while the rows are being written, so that this isn't taken for the artist's edit."""


def sequence_of(scene: Blender) -> Blender:
    return getattr(scene, _PROPERTY)


def has_rows(scene: Scene) -> bool:
    """Tell it without reading the property, which would add that to every scene."""
    return scene.is_property_set(_PROPERTY) and len(sequence_of(scene).steps) > 0


@contextmanager
def _without_updates() -> Iterator[None]:
    _mirroring.append(True)
    try:
        yield
    finally:
        _mirroring.pop()


def mirror_steps(scene: Scene, active: int | None = None) -> None:
    """Bring the rows up to date, and make that one `active`."""
    steps = find_steps(scene)
    if not scene.is_property_set(_PROPERTY):
        on_rollback(partial(scene.property_unset, _PROPERTY))
    sequence = sequence_of(scene)
    active = max(min(sequence.active if active is None else active, len(steps) - 1), 0)
    before = [{name: getattr(row, name) for name in ("name", *_STEP)} for row in sequence.steps], sequence.active
    wanted = [_describe(step, frame_rate(scene)) for step in steps], active
    if wanted != before:
        on_rollback(partial(_write_rows, sequence, *before))
        _write_rows(sequence, *wanted)


def _write_rows(sequence: Blender, rows: list[dict[str, Any]], active: int) -> None:
    while len(sequence.steps) > len(rows):
        sequence.steps.remove(len(rows))
    while len(sequence.steps) < len(rows):
        sequence.steps.add()
    with _without_updates():
        for row, values in zip(sequence.steps, rows, strict=True):
            for name, value in values.items():
                setattr(row, name, value)
        sequence.active = active


def _describe(step: Step, fps: float) -> dict[str, Any]:
    record = step.record
    return {
        "name": step.name,
        "is_erasure": step.role == ERASE,
        "start": record.start,
        "duration": 0 if step.is_skipped else record.end - record.start,
        "is_skipped": step.is_skipped,
        "is_hurried": step.is_hurried(fps),
        "is_automatic": not record.duration,
        "hold": record.hold,
        "delay": record.delay,
        "marker": record.marker,
    }


@after_render
def _edit_step(scene: ID, address: str, value: Any) -> None:
    """The `address` is the step's index and the property's name, with a space between."""
    scene = cast(Scene, scene)
    index, name = address.split()
    with changing(scene):
        if name == "marker":
            step_editing.cue(scene, int(index), value)
        else:
            step_editing.change_timing(scene, int(index), name, value)
    mirror_steps(scene)


def _on_step_edited(name: str) -> Callable[[PropertyGroup, Any], None]:
    def edited(row: PropertyGroup, _context: Any) -> None:
        if not _mirroring:
            scene = holder_of(row)
            _edit_step(scene, f"{list(sequence_of(scene).steps).index(row)} {name}", getattr(row, name))

    return edited


def _on_row_chosen(sequence: Blender, context: Blender) -> None:
    """Select the step's piece, and go to a frame on which it is whole."""
    steps = [] if _mirroring or holder_of(sequence) != context.scene else find_steps(context.scene)
    if 0 <= sequence.active < len(steps):
        step = steps[sequence.active]
        context.scene.frame_current = step.record.end if step.role == DRAW else step.record.start
        if context.mode == "OBJECT" and (visible := [obj for obj in step.objects if obj.visible_get()]):
            select_only(*visible)


@after_render
def _redirect(scene: ID, name: str, value: Any) -> None:
    scene = cast(Scene, scene)
    with changing(scene):
        given: Any = named_object(value) if name == "pen" else value
        sequencing.direct(scene, replace(sequencing.Direction.of(scene), **{name: given}))


def _direction_property(kind: Callable[..., Any], name: str) -> Any:
    def get(sequence: PropertyGroup) -> Any:
        value = getattr(sequencing.Direction.of(cast(Scene, holder_of(sequence))), name)
        return getattr(value, "name", "") if name == "pen" else value

    def put(sequence: PropertyGroup, value: Any) -> None:
        _redirect(holder_of(sequence), name, value)

    return kind(**DIRECTION[name], get=get, set=put, options=set())


_STEP = {
    name: property_for(declared, update=_on_step_edited(name), options=set())
    for name, declared in StepTiming.declared().items()
} | {
    "marker": StringProperty(
        name="Marker", description="The timeline marker at which this step begins", update=_on_step_edited("marker")
    ),
    "start": IntProperty(name="Start", description="The frame on which this step begins", options=set()),
    "is_erasure": BoolProperty(description="Whether this step erases its piece", options=set()),
    "is_skipped": BoolProperty(description="Whether its piece is left out of renders", options=set()),
    "is_hurried": BoolProperty(description="Whether it is sped up to end before the next marker", options=set()),
    "is_automatic": BoolProperty(description="Whether the duration is chosen for you", options=set()),
}
CURVE_STYLIZE_PG_step = type("CURVE_STYLIZE_PG_step", (PropertyGroup,), {"__annotations__": _STEP})
_SEQUENCE = {
    "steps": CollectionProperty(type=CURVE_STYLIZE_PG_step, description="The steps, in the order in which they play"),
    "active": IntProperty(
        name="Step",
        description="Click a step to select its piece and go to its frame",
        update=_on_row_chosen,
        options=set(),
    ),
    "use_pen": _direction_property(BoolProperty, "use_pen"),
    "pen": _direction_property(StringProperty, "pen"),
    "use_camera": _direction_property(BoolProperty, "use_camera"),
}
CURVE_STYLIZE_PG_sequence = type("CURVE_STYLIZE_PG_sequence", (PropertyGroup,), {"__annotations__": _SEQUENCE})
CLASSES = CURVE_STYLIZE_PG_step, CURVE_STYLIZE_PG_sequence
