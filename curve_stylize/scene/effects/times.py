"""Working out and writing the times at which a draw-on reaches an object's points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...animation.schedule import DELIBERATE, FILL_GROUP, FLIPPED, UNSEEN, window
from ...arrays import Floats
from ...geometry.planes import TOP, axes_facing
from ...pace import has_record
from ...settings.groups import DrawOn
from ...strokes import NORMAL, Strokes
from ..compat import Blender
from ..data.conversion import Space, to_strokes
from ..data.drawings import Drawing, every_drawing, shown_at
from ..data.materials import paints
from ..data.nodes import modifier_of, set_inputs
from ..data.objects import child_of_kind, kind_of
from ..data.tables import AttributeTable, read_table, remove_columns
from ..schema import EASE, FLIP, PEN_PATH, RESULT, TIME
from . import node_groups, pens
from .frames import Changes, Key, all_keys
from .timetable import CONTROL, Timetable, timetable

_SAME = 1e-4  # of the whole: times this close play alike
_AT_ONCE = 1e-9  # a fade too short to see
_JUST_UNDER = 0.999  # so that rounding leaves no fill short of opaque at the end


@dataclass(frozen=True)
class Times:
    """For the strokes that one frame shows."""

    timetable: Timetable
    keys: list[Key | None]
    """Each drawing's key, or None if its times come from another frame. Hair curves have no keys"""
    counts: list[int]
    """Each drawing's number of strokes"""
    leads: bool
    """Whether this is the first frame with strokes, which sets the pace and the pen's path"""

    def agrees_with(self, other: "Times") -> bool:
        return self.keys == other.keys and np.allclose(self.timetable.time, other.timetable.time, atol=_SAME)


def plan_times(
    obj: Blender, settings: DrawOn, end_frame: int, centre: Blender | None, changed: Sequence[Drawing] | None = None
) -> list[Times]:
    """For the drawings shown when it starts, and for each key that comes while it runs; or for those that changed."""
    place = None if centre is None else np.array(centre.matrix_world.translation)
    if obj.type == "CURVES":
        return _plan_for_hair(obj, settings, place)
    if not len(keys := all_keys(obj)):
        return []
    later = keys[(keys > settings.start_frame) & (keys <= max(end_frame, keys[0]))]
    frames = np.concatenate([[settings.start_frame], later])
    first = next((frame for frame in frames.tolist() if any(map(_has_strokes, shown_at(obj, frame)))), None)
    changes = Changes(changed)
    wanted = changes.showing(frames)
    if first is None or not wanted:
        return []
    if wanted[0] < first:  # the frame that led may have been emptied
        wanted = sorted({*wanted, first})
    done: set[Blender] = set()
    planned = []
    for frame in wanted:
        if not (shown := list(filter(_has_strokes, shown_at(obj, frame)))):
            continue
        tables = [read_table(drawing.data) for drawing in shown]
        strokes = Strokes.join([_to_time(drawing, tables[index], index) for index, drawing in enumerate(shown)])
        times = timetable(strokes, np.concatenate([table.runs.counts for table in tables]), settings, place)
        due = [drawing for drawing in shown if frame == first or changes.is_due(drawing, frame)]
        targets = [Key.of(drawing) if drawing in due and drawing.data not in done else None for drawing in shown]
        done |= {drawing.data for drawing in shown}
        planned.append(Times(times, targets, [len(table) for table in tables], leads=frame == first))
    return planned


def _has_strokes(drawing: Drawing) -> bool:
    return len(drawing.data.curve_offsets) > 1


def _with_controls(table: AttributeTable) -> AttributeTable:
    return table.with_points(**{CONTROL: table.runs.index_in_run.astype(np.float32)})


def _plan_for_hair(obj: Blender, settings: DrawOn, centre: Floats | None) -> list[Times]:
    if not len(table := read_table(obj.data)):
        return []
    strokes = to_strokes(_with_controls(table), Space.of(obj), TOP)
    strokes = strokes.with_values(radius=np.zeros(strokes.runs.total))
    return [Times(timetable(strokes, table.runs.counts, settings, centre), [], [len(table)], leads=True)]


def _to_time(drawing: Drawing, table: AttributeTable, index: int) -> Strokes:
    paint = paints(drawing.obj, table)
    group = table.curve("fill_id").astype(np.int64)
    strokes = drawing.strokes(_with_controls(table))
    data = {
        DELIBERATE: has_record(strokes) & (kind_of(drawing.obj) != RESULT),
        FLIPPED: table.curve(FLIP) > 0,
        UNSEEN: ~paint.lined | paint.hidden | (table.runs.max(table.point("radius")) == 0),
        FILL_GROUP: np.where(group == 0, 0, group + (index << 32)),
    }
    return replace(strokes, stroke_data={**strokes.stroke_data, **data})


def write_times(obj: Blender, settings: DrawOn, planned: list[Times], changed: Sequence[Drawing] | None = None) -> None:
    remove_times(obj, changed)
    for times in planned:
        drawings = [obj.data] if obj.type == "CURVES" else [key and key.drawing_in(obj) for key in times.keys]
        times.timetable.write(list(zip(drawings, times.counts, strict=True)))
        if times.leads:
            _set_pace(obj, settings, times.timetable)


def _set_pace(obj: Blender, settings: DrawOn, times: Timetable) -> None:
    schedule = times.schedule
    rate, lead, tail = window(settings)
    fade = schedule.fade * _JUST_UNDER or _AT_ONCE  # with no fill of ours to fade, any other appears at once
    inputs = {"Rate": rate, "Lead": lead, "Tail": tail, "Tip": settings.tip, "Fade": fade}
    set_inputs(modifier_of(obj, node_groups.DRAW_ON), inputs)
    if helper := child_of_kind(obj, PEN_PATH):
        up = axes_facing(schedule.strokes.stroke_data[NORMAL][0])[2]
        pens.lay_path(helper, times.tip_path(), schedule.order, up, rate)


def remove_times(obj: Blender, drawings: Sequence[Drawing] | None = None) -> None:
    """From these drawings, or from all."""
    if obj.type == "CURVES":
        remove_columns(obj.data, TIME, EASE)
        return
    for drawing in every_drawing(obj) if drawings is None else drawings:
        remove_columns(drawing.data, TIME, EASE)
