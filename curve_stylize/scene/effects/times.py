"""Working out and writing the times at which a draw-on reaches an object's points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Object

from ...animation.reveal import Reveal
from ...animation.schedule import DELIBERATE, FILL_GROUP, FLIPPED, UNSEEN
from ...animation.turns import BORDER
from ...arrays import Floats, Ints
from ...geometry.planes import TOP, axes_facing
from ...geometry.runs import Runs
from ...pace import has_record
from ...settings.groups import DrawOn
from ...strokes import FILLED, GROWTH, NORMAL, SHADES, Strokes
from ..compat import Blender, present
from ..data.attribute_table import AttributeTable
from ..data.conversion import Space, to_strokes
from ..data.drawings import Drawing, drawings_shown_at, every_drawing
from ..data.hair import hair_of, has_hair
from ..data.materials import paints
from ..data.nodes import modifier_of, renew_group, set_inputs
from ..data.objects import child_of_kind, grease_pencil_of, kind_of
from ..data.roles import LEFT_OUT, layers_with, refresh_roles
from ..data.shading import are_shading
from ..data.tables import read_table, remove_columns, runs_of, write_column
from ..schema import (
    ALWAYS_SHOWN,
    EASE,
    FLIP,
    ID,
    LEARNED,
    LEARNED_GROWTH,
    LINE,
    PEN_PATH,
    RESULT,
    TIME,
    TIME_CELLS,
    TIME_STROKE,
    TUBE,
)
from . import node_groups, pens, progress, seals, solids
from .cells import Paint, write_cells
from .draw_on_nodes import build_draw_on
from .frames import Changes, Key, keyed_frames
from .paint_nodes import CELLS
from .painted_fills import plan_fills
from .pen_following import PLAIN_LAYER, number_parented_layers
from .stack import Stack
from .step_records import record_measures
from .timetable import CONTROL, Timetable, make_timetable
from .trim_nodes import AS_DRAWN, HOLD_DASHES, KEEP_WEIGHTS, OUTLINED

_SAME_TIME = 1e-4  # of the schedule: times this close play alike
_SHORTEST_FADE = 1e-9  # of the schedule: too short to see
_FADE_HASTE = 0.999  # a factor on its length, so that rounding leaves no fill short of opaque at the end
_ALWAYS_FILLED = [1e3, -1e3]  # times of a fill that is finished before any head, and begun after any tail
_FILL_IDS = 2**32  # more than one drawing can have, so that the fills and borders of several stay apart


@dataclass(frozen=True)
class FrameTimetable:
    """The timetable of the strokes that one frame shows, and where it is to be written."""

    timetable: Timetable
    keys: list[Key | None]
    """Each drawing's key, or None if its times come from another frame. Hair curves have no keys"""
    stroke_counts: list[int]
    """For each drawing"""
    is_leading: bool
    """Whether this is the first frame with strokes, which sets the modifier's inputs and the pen's path"""
    paint: Paint | None = None
    """Of the fills that are painted on. Only the leading frame has any"""
    roles: Floats | None = None
    """With paint on Grease Pencil, (strokes, 3): each one's TIME_CELLS"""

    def agrees_with(self, other: "FrameTimetable") -> bool:
        if self.timetable.time.shape != other.timetable.time.shape:
            return False
        return self.keys == other.keys and np.allclose(self.timetable.time, other.timetable.time, atol=_SAME_TIME)

    def write(self, obj: Object) -> None:
        strokes = np.arange(sum(self.stroke_counts))
        if has_hair(obj):
            if self.paint is None:
                self.timetable.write(present(hair_of(obj)), strokes, PLAIN_LAYER)
            return
        numbers = {layer.name: number for layer, number in number_parented_layers(obj).items()}
        for key, of_drawing in zip(self.keys, Runs.of(self.stroke_counts).split(strokes), strict=True):
            if key:
                self.timetable.write(key.drawing_in(obj), of_drawing, numbers.get(key.layer, PLAIN_LAYER))
                if self.roles is not None:
                    write_column(key.drawing_in(obj), TIME_CELLS, "CURVE", self.roles[of_drawing])


def plan_times(
    obj: Object,
    settings: DrawOn,
    end_frame: int,
    centre: Object | None,
    changed: Sequence[Drawing] | None = None,
    may_paint: bool = True,
) -> list[FrameTimetable]:
    """For the drawings shown when it starts, and for each key that comes while it runs; or for those that changed."""
    location = None if centre is None else np.array(centre.matrix_world.translation)
    if solid := solids.solid_of(obj):
        timetable, paint = solids.plan_solid(obj, solid, settings, location)
        return [FrameTimetable(timetable, [], [len(timetable.schedule.strokes)], is_leading=True, paint=paint)]
    if has_hair(obj):
        return _plan_for_hair(obj, settings, location)
    stack = Stack.of(obj)
    frames = _frames_played(obj, settings.start_frame, max(end_frame, progress.find_last_frame(obj)))
    if stack.is_time_shifted:
        frames = np.append(frames, np.setdiff1d(keyed_frames(obj), frames))
    leading_frame = next((frame for frame in frames.tolist() if _shown_with_strokes(obj, frame)), None)
    changes = Changes(changed)
    affected = changes.select_affected(frames)
    if leading_frame is None or not affected:
        return []
    if affected[0] < leading_frame:  # the frame that led may have been emptied
        affected = sorted({*affected, leading_frame})

    done: set[Blender] = set()
    planned = []
    for frame in affected:
        shown = _shown_with_strokes(obj, frame)
        if not shown:
            continue
        is_leading = frame == leading_frame
        due = [drawing for drawing in shown if is_leading or changes.is_due(drawing, frame)]
        keys = [Key.of(drawing) if drawing in due and drawing.data not in done else None for drawing in shown]
        done |= {drawing.data for drawing in shown}
        is_painted = is_leading and may_paint and stack.lets_fills_be_painted
        timed = _time_together(shown, keys, is_leading, is_painted, settings, location)
        planned.append(_show_outlines_filled(timed) if stack.is_outlined else timed)
    return planned


def _frames_played(obj: Object, start_frame: int, end_frame: int) -> Ints:
    """Return the start, and each key that comes while it runs. The first key counts, however late it is."""
    keys = keyed_frames(obj)
    if not len(keys):
        return keys
    later = keys[(keys > start_frame) & (keys <= max(end_frame, keys[0]))]
    return np.concatenate([[start_frame], later])


def _shown_with_strokes(obj: Object, frame: int) -> list[Drawing]:
    """Return the drawings that are drawn on at that frame."""
    left_out = layers_with(grease_pencil_of(obj), LEFT_OUT)
    return [key for key in drawings_shown_at(obj, frame) if key.has_strokes and key.layer not in left_out]


def _show_outlines_filled(frame: FrameTimetable) -> FrameTimetable:
    """Keep the fill that an Outline modifier gives to a plain line from waiting until the line is finished."""
    schedule = frame.timetable.schedule
    fill = np.where(schedule.strokes.flags(FILLED)[:, None], schedule.fill, _ALWAYS_FILLED)
    return (
        frame
        if frame.paint
        else replace(frame, timetable=replace(frame.timetable, schedule=replace(schedule, fill=fill)))
    )


def _time_together(
    drawings: list[Drawing],
    keys: list[Key | None],
    is_leading: bool,
    may_paint: bool,
    settings: DrawOn,
    centre: Floats | None,
) -> FrameTimetable:
    """Return one timetable for all the drawings."""
    tables = [read_table(drawing.data) for drawing in drawings]
    strokes = Strokes.join([_read_strokes(drawing, tables[index], index) for index, drawing in enumerate(drawings)])
    stroke_counts = [len(table) for table in tables]
    if may_paint and (fills := plan_fills(drawings, tables, strokes, settings, centre)):
        return FrameTimetable(fills.timetable, keys, stroke_counts, is_leading, fills.paint, fills.roles)
    control_counts = np.concatenate([table.runs.counts for table in tables])
    return FrameTimetable(make_timetable(strokes, control_counts, settings, centre), keys, stroke_counts, is_leading)


def _plan_for_hair(obj: Object, settings: DrawOn, centre: Floats | None) -> list[FrameTimetable]:
    hair = hair_of(obj)
    if hair is None or not len(table := read_table(hair)):
        return []
    strokes = to_strokes(_with_controls(table), Space.of(obj), TOP)
    strokes = strokes.with_values(radius=np.zeros(strokes.runs.total))
    timetable = make_timetable(strokes, table.runs.counts, settings, centre)
    return [FrameTimetable(timetable, keys=[], stroke_counts=[len(table)], is_leading=True)]


def _with_controls(table: AttributeTable) -> AttributeTable:
    return table.with_points(**{CONTROL: table.runs.index_in_run.astype(np.float32)})


def _read_strokes(drawing: Drawing, table: AttributeTable, drawing_index: int) -> Strokes:
    """Return the strokes with all the data that a schedule and a timetable read."""
    paint = paints(drawing.obj, table)
    fill_id = table.curve("fill_id").astype(np.int64)
    has_no_width = table.runs.max(table.point("radius")) == 0
    # A border's bare fill has no line to come in with, so the pen goes round it.
    is_filled_mark = (table.curve(LEARNED) > 0) & paint.filled & ~paint.lined & ~are_shading(table)
    strokes = drawing.strokes(_with_controls(table))
    data = {
        DELIBERATE: has_record(strokes) & (kind_of(drawing.obj) != RESULT),  # a curve's result has times that we made
        SHADES: are_shading(table),
        FLIPPED: table.curve(FLIP) > 0,
        UNSEEN: paint.hidden | ((~paint.lined | has_no_width) & ~is_filled_mark),
        FILL_GROUP: np.where(fill_id == 0, 0, fill_id + drawing_index * _FILL_IDS),
    }
    if LEARNED_GROWTH in table.curves:
        lines = np.column_stack([table.pairs(ID), table.pairs(LINE)])
        data[BORDER] = np.unique(lines, axis=0, return_inverse=True)[1].ravel() + drawing_index * _FILL_IDS
        data[GROWTH] = table.curves[LEARNED_GROWTH] * lines.any(axis=1, keepdims=True)
    return replace(strokes, stroke_data={**strokes.stroke_data, **data})


def write_times(
    obj: Object, settings: DrawOn, planned: list[FrameTimetable], changed: Sequence[Drawing] | None = None
) -> None:
    if obj.type == "GREASEPENCIL":
        refresh_roles(grease_pencil_of(obj))  # while a renamed layer's strokes still tell that it is left out
    remove_times(obj, changed)
    for frame in planned:
        if frame.is_leading and changed is not None and obj.type == "GREASEPENCIL":
            for drawing in every_drawing(obj):  # the cells that they name are about to be replaced
                remove_columns(drawing.data, TIME_CELLS)
        frame.write(obj)
        if frame.is_leading:
            _set_up_playback(obj, settings, frame)
    if obj.type == "GREASEPENCIL":
        _mark_left_out(obj, changed)
    if kind_of(obj) != TUBE:
        written = [key.find_in(obj) for frame in planned for key in frame.keys if key]
        seals.OF_TIMES.write(obj, None if changed is None else [*changed, *written])
    if changed is None:
        seals.seal_setting(obj)


def _mark_left_out(obj: Object, drawings: Sequence[Drawing] | None) -> None:
    """Have the nodes always show the strokes of left-out layers, in these drawings or in all."""
    if left_out := layers_with(grease_pencil_of(obj), LEFT_OUT):
        for drawing in every_drawing(obj) if drawings is None else drawings:
            if drawing.layer in left_out and drawing.has_strokes:
                marks = np.tile([0.0, 0.0, ALWAYS_SHOWN], (len(runs_of(drawing.data)), 1))
                write_column(drawing.data, TIME_STROKE, "CURVE", marks)


def _set_up_playback(obj: Object, settings: DrawOn, frame: FrameTimetable) -> None:
    """Set the modifier's inputs, and lay the pen's path if there is a pen."""
    timetable = frame.timetable
    schedule = timetable.schedule
    reveal = Reveal.of(settings)
    fade = schedule.fade * _FADE_HASTE or _SHORTEST_FADE  # with no fill of ours to fade, any other appears at once
    inputs = {"Rate": reveal.rate, "Lead": reveal.lead, "Tail": reveal.tail, "Tip": settings.tip, "Fade": fade}
    if modifier := modifier_of(obj, node_groups.DRAW_ON):
        if frame.paint:
            renew_group(modifier, node_groups.DRAW_ON, build_draw_on, CELLS)
        stack = Stack.of(obj)
        switches = {
            KEEP_WEIGHTS: stack.needs_weights,
            HOLD_DASHES: stack.is_dashed_after,
            OUTLINED: stack.is_outlined_before,
            AS_DRAWN: stack.is_first,
        }
        set_inputs(modifier, inputs | switches)
        write_cells(obj, modifier, frame.paint)
    record_measures(obj, schedule)
    if helper := child_of_kind(obj, PEN_PATH):
        _right, _up, normal = axes_facing(schedule.strokes.stroke_data[NORMAL][0])
        pens.lay_path(obj, helper, timetable.trace_tip(), schedule.order, normal, reveal.rate, sum(frame.stroke_counts))


def remove_times(obj: Object, drawings: Sequence[Drawing] | None = None) -> None:
    """From these drawings, or from all."""
    if has_hair(obj):
        if (hair := hair_of(obj)) is not None:
            remove_columns(hair, TIME, EASE)
        return
    for drawing in every_drawing(obj) if drawings is None else drawings:
        remove_columns(drawing.data, TIME, EASE)
