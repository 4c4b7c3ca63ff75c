"""Making an object draw itself, and taking that away again."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from bpy.types import Object

from ...errors import StylizeError
from ...geometry.planes import axes_facing
from ...scale import Scale
from ...settings.groups import DrawOn
from ...strokes import NORMAL, Strokes
from ..compat import context, input_path, present
from ..data.conversion import Space
from ..data.drawings import every_drawing
from ..data.hair import has_hair
from ..data.keyframes import check_keyable
from ..data.nodes import ensure_modifier, modifier_of, modifier_or_remains, move_to_top, remove_modifier, renew_group
from ..data.objects import check_writable, kind_of, linked_duplicates, make_single_user, object_of_kind
from ..data.records import forget, read_record, record
from ..data.stand_ins import source_of, stand_ins_of
from ..data.tables import remove_columns
from ..journal import atomic
from ..schema import FLIP, PEN, PEN_CARRIER, TUBE
from . import cells, pens, progress, seals, solids, tubes
from .draw_on_nodes import build_draw_on
from .frames import keyed_frames
from .node_groups import DRAW_ON, PROGRESS
from .pen_depth import bring_pen_to_front
from .step_records import give_own_turn, read_steps, write_steps
from .times import FrameTimetable, plan_times, remove_times, write_times
from .trim_nodes import AS_DRAWN
from .upkeep import draw_on_of, replan_times


@dataclass(frozen=True)
class Extras:
    """The objects that a draw-on may refer to."""

    use_pen: bool = False
    pen: Object | None = None
    """The artist's own. Without one, `use_pen` has a pen supplied"""
    centre: Object | None = None
    """Where an outward order begins"""


@dataclass(frozen=True)
class Plan:
    """A draw-on that has been worked out, with nothing written yet."""

    settings: DrawOn
    extras: Extras | None
    end_frame: int
    """Keys up to this frame are drawn on"""
    frames: list[FrameTimetable]

    @property
    def strokes(self) -> int:
        """How many the first frame shows."""
        return sum(self.frames[0].stroke_counts) if self.frames else 0


def animated_part(obj: Object) -> Object:
    """Return a curve's tube, or else the object itself."""
    return next(iter(stand_ins_of(obj, TUBE)), obj) if obj.type in ("CURVE", "FONT") else obj


def has_draw_on(obj: Object) -> bool:
    """What is left of one counts too, such as a modifier whose group was deleted."""
    return read_record(obj, "draw_on") is not None or modifier_or_remains(obj, DRAW_ON) is not None


def extras_of(obj: Object) -> Extras:
    pen = pens.pen_of(obj)
    is_supplied = pen is not None and kind_of(pen) == PEN and pen.parent == obj
    return Extras(use_pen=pen is not None, pen=None if is_supplied else pen, centre=read_record(obj, "centre"))


def check_draw_on(obj: Object, extras: Extras | None = None) -> None:
    """Raise whatever would stop this object, or a result that is yet to be made of it, from drawing itself."""
    check_writable(obj)
    Space.of(obj)  # raises if it has a scale of zero
    if obj.type == "GREASEPENCIL" or has_hair(obj):
        check_keyable(obj)
    if modifier := modifier_of(obj, DRAW_ON):
        input_path(modifier, PROGRESS)  # raises if the group has lost that input
    if extras and extras.pen is not None:
        if extras.pen == obj or obj in extras.pen.children_recursive:
            raise StylizeError("The pen can't be the drawing itself or its parent. Choose another object")
        if not extras.pen.is_editable:
            raise StylizeError(f"The pen {extras.pen.name} is linked from another file, so it can't be made to follow")


def plan_draw_on(obj: Object, settings: DrawOn, extras: Extras | None = None) -> Plan:
    """For Grease Pencil or hair curves. Without `extras` the pen and the centre stay as they are."""
    check_draw_on(obj, extras)
    settings = settings.changed(start_frame=_resolve_start_frame(obj, settings.start_frame))
    end_frame = settings.start_frame + settings.duration if settings.duration else context().scene.frame_end
    centre = extras.centre if extras else read_record(obj, "centre")
    return Plan(settings, extras, end_frame, plan_times(obj, settings, end_frame, centre))


def _resolve_start_frame(obj: Object, start_frame: int) -> int:
    """A new draw-on at the default start waits for the scene and the first key, or it would be over unseen."""
    is_as_before = start_frame == read_record(obj, "draw_on", {}).get("start_frame")
    if is_as_before or start_frame != DrawOn.start_frame:
        return start_frame
    first_key = keyed_frames(obj)[:1].tolist() if obj.type == "GREASEPENCIL" else []
    return max(start_frame, context().scene.frame_start, *first_key)


def write_draw_on(obj: Object, plan: Plan, keep_keys: bool = False) -> None:
    """With `keep_keys`, its keys stay even if the artist hasn't retimed them. See `progress.are_keys_kept`."""
    if not plan.frames:
        return
    modifier = ensure_modifier(obj, DRAW_ON, build_draw_on, {})
    if has_hair(obj):
        move_to_top(obj, modifier)  # before whatever makes a mesh of the curves
        tubes.put_lines_first(obj)
    schedule = plan.frames[0].timetable.schedule
    if not progress.are_keys_kept(obj, plan.settings, keep_keys):
        progress.key_progress(obj, modifier, plan.settings, schedule.seconds)
    _record_settings(obj, plan)
    if plan.extras:
        _write_extras(obj, plan.extras, schedule.strokes)
    renew_groups(obj)
    write_times(obj, plan.settings, plan.frames)


def renew_groups(obj: Object) -> None:
    """Replace the node groups that an earlier release stored for its draw-on. Its times must then be written."""
    if modifier := modifier_of(obj, DRAW_ON):
        renew_group(modifier, DRAW_ON, build_draw_on, AS_DRAWN)
    pens.renew_helper(obj)


def _record_settings(obj: Object, plan: Plan) -> None:
    """A change in the panel that was waiting gives way to a later change of the same setting."""
    old = read_record(obj, "draw_on", {})
    new = plan.settings.values(DrawOn)
    changes = dict(read_record(obj, "draw_on_changes", {}))
    waiting = {name: value for name, value in changes.items() if old.get(name) == new.get(name)}
    record(obj, draw_on=new, draw_on_changes=waiting or None, end_frame=plan.end_frame)


def _write_extras(obj: Object, extras: Extras, strokes: Strokes) -> None:
    record(obj, centre=extras.centre)
    if extras.use_pen or extras.pen:
        axes = axes_facing(strokes.stroke_data[NORMAL][0])
        pens.add_pen(obj, extras.pen, Scale.of(strokes).extent, axes)
        bring_pen_to_front(context().scene, strokes.positions.mean(axis=0), axes[2])
    else:
        pens.remove_pen(obj)


def add_draw_on(obj: Object, settings: DrawOn, extras: Extras | None = None, keep_keys: bool = False) -> int:
    """Plan and write at once, for Grease Pencil, hair, or a bevelled or filled curve. Returns the number of strokes."""
    obj = animated_part(obj)
    with atomic():
        if obj.type == "CURVE" or solids.is_solid(obj):
            obj = tubes.new_tube(obj)
        if kind_of(obj) == TUBE:
            tubes.follow_source(obj)
        plan = plan_draw_on(obj, settings, extras)
        if disturbs_duplicates(obj, {obj: plan}):
            make_single_user(obj)
        write_draw_on(obj, plan, keep_keys)
    return plan.strokes


def disturbs_duplicates(obj: Object, plans: Mapping[Object, Plan]) -> bool:
    """Whether a linked duplicate needs other times in the strokes than this object's plan has."""
    for other in linked_duplicates(obj):
        if other in plans:
            needed = plans[other].frames
        elif settings := draw_on_of(other):
            needed = replan_times(other, settings)
        else:
            continue
        if not _are_alike(needed, plans[obj].frames):
            return True
    return False


def _are_alike(some: list[FrameTimetable], others: list[FrameTimetable]) -> bool:
    return len(some) == len(others) and all(map(FrameTimetable.agrees_with, some, others))


def frame_range(obj: Object) -> tuple[int, int] | None:
    """Return the whole frames between which the object draws itself."""
    curve = progress.find_progress_curve(obj)
    if curve is None:
        return None
    first, last = curve.range().to_tuple()
    return math.floor(first), math.ceil(last)


def copy_draw_on(old: Object, new: Object) -> None:
    """With its keys and its pen, to an object that shows the same strokes in another way."""
    settings = draw_on_of(old)
    if settings is None:
        return
    extras = extras_of(old)
    company = solids.company_of(old)
    leaves_logo = len(company) > 1 and source_of(old) in company and bool(read_steps(old))
    if leaves_logo and (carrier := object_of_kind(context().scene, PEN_CARRIER)):
        extras = Extras(True, carrier, extras.centre)
    if not add_draw_on(new, settings, extras):
        return
    progress.copy_progress(old, animated_part(new))
    if leaves_logo:
        give_own_turn(animated_part(new), company.index(present(source_of(old))), len(company))


def remove_draw_on(obj: Object) -> None:
    """From Grease Pencil or hair curves. A tube is left for the caller to remove."""
    if not has_draw_on(obj):
        return
    write_steps(obj, {})
    pens.remove_pen(obj)
    cells.remove_cells(obj)
    remove_modifier(obj, DRAW_ON)
    forget(obj, "draw_on", "draw_on_changes", "end_frame", "centre", "keys", "shared_keys", "company", "guides")
    forget(obj, "seconds", "corners", "setting_seal", "solid_seal")
    if any(map(draw_on_of, linked_duplicates(obj))):
        return  # they share its strokes, and still need the times
    remove_times(obj)
    seals.OF_TIMES.remove(obj)
    if obj.type == "GREASEPENCIL":
        for drawing in every_drawing(obj):
            remove_columns(drawing.data, FLIP)
