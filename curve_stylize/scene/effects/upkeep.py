"""Keeping an object's draw-on and boil in step with its strokes."""

from collections.abc import Sequence

from bpy.types import Object

from ...settings.groups import DrawOn
from ..data.drawings import Drawing
from ..data.nodes import modifier_of
from ..data.objects import kind_of, linked_duplicates, why_unwritable
from ..data.records import read_record
from ..data.stand_ins import stand_ins_of
from ..schema import TUBE
from . import node_groups, tubes
from .boiling import boil_of, plan_offsets, write_offsets
from .times import FrameTimetable, plan_times, write_times


def refresh(obj: Object, changed: Sequence[Drawing] | None = None) -> None:
    """After its strokes have been written. Given the drawings that `changed`, only frames that show them are redone."""
    if obj.type in ("CURVE", "FONT"):
        for tube in stand_ins_of(obj, TUBE):
            refresh(tube)
        return
    if kind_of(obj) == TUBE:
        tubes.follow_source(obj)
    # The strokes are those of its linked duplicates too, which may have effects that it lacks.
    for user in (*linked_duplicates(obj), obj):
        if not why_unwritable(user):
            _refresh_effects(user, changed)


def _refresh_effects(obj: Object, changed: Sequence[Drawing] | None) -> None:
    if boil := boil_of(obj):
        write_offsets(obj, plan_offsets(obj, boil, changed), changed)
    if settings := draw_on_of(obj):
        write_times(obj, settings, replan_times(obj, settings, changed), changed)


def replan_times(
    obj: Object, settings: DrawOn, changed: Sequence[Drawing] | None = None, may_paint: bool = True
) -> list[FrameTimetable]:
    """Plan the draw-on that it has, with the end frame and the centre that were recorded for that."""
    return plan_times(obj, settings, read_record(obj, "end_frame", 0), read_record(obj, "centre"), changed, may_paint)


def draw_on_of(obj: Object) -> DrawOn | None:
    """Return the settings of its draw-on, if it has one that plays."""
    values = read_record(obj, "draw_on")
    return DrawOn(**values) if values and modifier_of(obj, node_groups.DRAW_ON) else None
