"""Making an object draw itself, and taking that away again."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...animation.schedule import frames_taken
from ...errors import StylizeError
from ...geometry.planes import axes_facing
from ...scale import Scale
from ...settings.groups import DrawOn
from ...strokes import NORMAL
from ..compat import Blender, context, has_input, input_path
from ..data.conversion import Space
from ..data.drawings import every_drawing
from ..data.keyframes import check_keyable, copy_curve, find_curve, set_keys
from ..data.nodes import ensure_modifier, modifier_of, modifier_or_remains, move_to_top, remove_modifier
from ..data.objects import check_writable, kind_of, linked_duplicates, make_single_user
from ..data.records import forget, read_record, record
from ..data.stand_ins import stand_ins_of
from ..data.tables import remove_columns
from ..journal import atomic
from ..schema import FLIP, PEN, TUBE
from . import node_groups, pens, tubes
from .frames import all_keys
from .times import Times, plan_times, remove_times, write_times
from .upkeep import draw_on_of

_IN_THE_KEYS = ("start_frame", "duration", "speed")


@dataclass(frozen=True)
class Extras:
    """The objects that a draw-on may refer to."""

    use_pen: bool = False
    pen: Blender | None = None
    centre: Blender | None = None


@dataclass(frozen=True)
class Plan:
    settings: DrawOn
    extras: Extras | None
    end_frame: int
    times: list[Times]

    @property
    def strokes(self) -> int:
        return len(self.times[0].timetable.schedule.strokes) if self.times else 0

    def agrees_with(self, other: "Plan") -> bool:
        """Whether the same times in the strokes would serve both."""
        return len(self.times) == len(other.times) and all(map(Times.agrees_with, self.times, other.times))


def animated_part(obj: Blender) -> Blender:
    """A curve's tube, or else the object itself."""
    return next(iter(stand_ins_of(obj, TUBE)), obj) if obj.type == "CURVE" else obj


def has_draw_on(obj: Blender) -> bool:
    """Or what is left of one."""
    return read_record(obj, "draw_on") is not None or modifier_or_remains(obj, node_groups.DRAW_ON) is not None


def extras_of(obj: Blender) -> Extras:
    pen = pens.pen_of(obj)
    is_supplied = pen is not None and kind_of(pen) == PEN and pen.parent == obj
    return Extras(pen is not None, None if is_supplied else pen, read_record(obj, "centre"))


def check_draw_on(obj: Blender, extras: Extras | None = None) -> None:
    """Raise whatever would stop this object, or a result that is yet to be made of it, from drawing itself."""
    check_writable(obj)
    Space.of(obj)
    if obj.type in ("GREASEPENCIL", "CURVES"):
        check_keyable(obj)
    if modifier := modifier_of(obj, node_groups.DRAW_ON):
        input_path(modifier, "Progress")
    if extras and extras.pen is not None:
        if extras.pen == obj or obj in extras.pen.children_recursive:
            raise StylizeError("The pen must be another object than the drawing, and not its parent")
        if not extras.pen.is_editable:
            raise StylizeError(f"The pen {extras.pen.name} is linked from another file, so it can't be made to follow")


def plan_draw_on(obj: Blender, settings: DrawOn, extras: Extras | None = None) -> Plan:
    """For Grease Pencil or hair curves. Without `extras` the pen and the centre stay as they are."""
    check_draw_on(obj, extras)
    scene = context().scene
    is_new_start = settings.start_frame != read_record(obj, "draw_on", {}).get("start_frame")
    if is_new_start and settings.start_frame == DrawOn.start_frame:  # or it would be over before anything shows
        first_key = all_keys(obj)[:1].tolist() if obj.type == "GREASEPENCIL" else []
        settings = settings.changed(start_frame=max(settings.start_frame, scene.frame_start, *first_key))
    end_frame = settings.start_frame + settings.duration if settings.duration else scene.frame_end
    centre = extras.centre if extras else read_record(obj, "centre")
    return Plan(settings, extras, end_frame, plan_times(obj, settings, end_frame, centre))


def write_draw_on(obj: Blender, plan: Plan, keep_keys: bool = False) -> None:
    """Its keys stay if the same timing is asked for, and either they have been retimed or `keep_keys` is given."""
    if not plan.times:
        return
    modifier = ensure_modifier(obj, node_groups.DRAW_ON, node_groups.draw_on, {})
    if obj.type == "CURVES":
        move_to_top(obj, modifier)  # before whatever makes a mesh of the curves
    schedule = plan.times[0].timetable.schedule
    if not _keeps_keys(obj, plan.settings, keep_keys):
        _key_progress(obj, input_path(modifier, "Progress"), plan.settings, schedule.seconds)
    _record_settings(obj, plan)
    if extras := plan.extras:
        record(obj, centre=extras.centre)
        if extras.use_pen or extras.pen:
            axes = axes_facing(schedule.strokes.stroke_data[NORMAL][0])
            pens.add_pen(obj, extras.pen, Scale.of(schedule.strokes).extent, axes)
        else:
            pens.remove_pen(obj)
    write_times(obj, plan.settings, plan.times)


def _record_settings(obj: Blender, plan: Plan) -> None:
    """A change in the panel that was waiting gives way to a later change of the same setting."""
    before, settings = read_record(obj, "draw_on", {}), plan.settings.values(DrawOn)
    changes = dict(read_record(obj, "draw_on_changes", {}))
    waiting = {name: value for name, value in changes.items() if before.get(name) == settings.get(name)}
    record(obj, draw_on=settings, draw_on_changes=waiting or None, end_frame=plan.end_frame)


def add_draw_on(obj: Blender, settings: DrawOn, extras: Extras | None = None, keep_keys: bool = False) -> int:
    """Plan and write at once, for Grease Pencil, hair curves or a bevelled curve. Returns the number of strokes."""
    obj = animated_part(obj)
    with atomic():
        if obj.type == "CURVE":
            obj = tubes.new_tube(obj)
        if kind_of(obj) == TUBE:
            tubes.follow_source(obj)
        plan = plan_draw_on(obj, settings, extras)
        if disturbs_duplicates(obj, {obj: plan}):
            make_single_user(obj)
        write_draw_on(obj, plan, keep_keys)
    return plan.strokes


def disturbs_duplicates(obj: Blender, plans: Mapping[Blender, Plan]) -> bool:
    """Whether a linked duplicate needs other times in the strokes than this object's plan has."""
    for other in linked_duplicates(obj):
        plan = plans.get(other)
        if plan is None and (settings := draw_on_of(other)):
            times = plan_times(other, settings, read_record(other, "end_frame", 0), read_record(other, "centre"))
            plan = Plan(settings, None, 0, times)
        if plan is not None and not plan.agrees_with(plans[obj]):
            return True
    return False


def _keeps_keys(obj: Blender, settings: DrawOn, keep_keys: bool) -> bool:
    before = read_record(obj, "draw_on", {})
    curve = _progress_curve(obj)
    if curve is None or any(before.get(name) != getattr(settings, name) for name in _IN_THE_KEYS):
        return False
    return keep_keys or _keys_of(curve) != read_record(obj, "keys")


def _key_progress(obj: Blender, path: str, settings: DrawOn, seconds: float) -> None:
    scene = context().scene
    fps = scene.render.fps / scene.render.fps_base
    frames = frames_taken(seconds, settings, fps, scene.frame_end - settings.start_frame)
    set_keys(obj, path, settings.start_frame + np.array([0.0, frames]), np.array([0.0, 1.0]))
    record(obj, keys=_keys_of(find_curve(obj, path)))


def _keys_of(curve: Blender) -> str:
    return repr([(*key.co, key.interpolation) for key in curve.keyframe_points])


def _progress_curve(obj: Blender) -> Blender | None:
    modifier = modifier_of(obj, node_groups.DRAW_ON)
    if modifier is None or not has_input(modifier, "Progress"):
        return None
    curve = find_curve(obj, input_path(modifier, "Progress"))
    return curve if curve and len(curve.keyframe_points) else None


def frame_range(obj: Blender) -> tuple[int, int] | None:
    curve = _progress_curve(obj)
    return (int(np.floor(curve.range()[0])), int(np.ceil(curve.range()[1]))) if curve else None


def copy_draw_on(old: Blender, new: Blender) -> None:
    """With its keys and its pen, to an object that shows the same strokes in another way."""
    settings = draw_on_of(old)
    if settings is None or not add_draw_on(new, settings, extras_of(old)):
        return
    new = animated_part(new)
    if curve := _progress_curve(old):
        copy_curve(curve, new, input_path(modifier_of(new, node_groups.DRAW_ON), "Progress"))
        record(new, keys=read_record(old, "keys"))


def remove_draw_on(obj: Blender) -> None:
    """From Grease Pencil or hair curves. A tube is left for the caller to remove."""
    if not has_draw_on(obj):
        return
    pens.remove_pen(obj)
    remove_modifier(obj, node_groups.DRAW_ON)
    forget(obj, "draw_on", "draw_on_changes", "end_frame", "centre", "keys")
    if not any(map(draw_on_of, linked_duplicates(obj))):
        remove_times(obj)
        for drawing in every_drawing(obj) if obj.type == "GREASEPENCIL" else ():
            remove_columns(drawing.data, FLIP)
