"""Keeping an object's draw-on and boil in step with its strokes."""

from dataclasses import replace

import numpy as np

from ...animation.schedule import DELIBERATE, FILL_GROUP, FLIPPED, UNSEEN, window
from ...geometry.planes import TOP, axes_facing
from ...recipe import DrawOn
from ...strokes import NORMAL, Strokes
from ...timing import has_record
from ..compat import Blender, blend, set_inputs
from ..data.conversion import Space, to_strokes
from ..data.drawings import Drawing, every_drawing, key_frames, shown_at
from ..data.evaluation import as_polylines
from ..data.materials import paints
from ..data.nodes import modifier_of
from ..data.objects import child_of_kind, kind_of
from ..data.records import recorded
from ..data.splines import RESULT, read_curves
from ..data.tables import POLY, Table, read_table, remove_columns, write_table
from . import node_groups, pens
from .boiling import boil_of, write_boil
from .timetable import CONTROL, Timetable, timetable

FLIP = "cs_flip"
STAND_IN = "draw-on stand-in"


def refresh(obj: Blender) -> None:
    if obj.type == "CURVE" and (stand_in := child_of_kind(obj, STAND_IN)):
        copy_curve(obj, stand_in)
        obj = stand_in
    if boil := boil_of(obj):
        write_boil(obj, boil)
    if settings := draw_on_of(obj):
        write_times(obj, settings)


def draw_on_of(obj: Blender) -> DrawOn | None:
    return (
        DrawOn(**recorded(obj, "draw_on"))
        if recorded(obj, "draw_on") and modifier_of(obj, node_groups.DRAW_ON)
        else None
    )


def copy_curve(source: Blender, stand_in: Blender) -> None:
    table, old = read_curves(source), stand_in.data
    stand_in.data = blend().hair_curves.new(stand_in.name)
    blend().hair_curves.remove(old)
    lines = as_polylines(table)
    curves = {
        "curve_type": np.full(len(table), POLY),
        "cyclic": table.curve("cyclic"),
        node_groups.SLOT: table.curve("material_index"),
    }
    if source.data.dimensions == "2D" or source.data.twist_mode == "Z_UP":
        curves["normal_mode"] = np.ones(len(table), np.int8)
    write_table(
        stand_in.data, Table(lines.runs, {name: lines.points[name] for name in ("position", "radius")}, curves, {})
    )


def _to_time(drawing: Drawing, table: Table, index: int) -> Strokes:
    paint, group = paints(drawing.obj, table), table.curve("fill_id")
    strokes = drawing.strokes(table.with_points(**{CONTROL: table.runs.rank.astype(np.float32)}))
    data = {
        DELIBERATE: has_record(strokes) & (kind_of(drawing.obj) != RESULT),
        FLIPPED: table.curve(FLIP) > 0,
        UNSEEN: ~paint.lined | paint.hidden | (table.runs.max(table.point("radius")) == 0),
        FILL_GROUP: (group.astype(np.int64) + (index << 32)) * (group != 0),
    }
    return replace(strokes, stroke_data={**strokes.stroke_data, **data})


def timetables(obj: Blender, settings: DrawOn) -> list[tuple[Timetable, list[tuple[Blender | None, int]]]]:
    """One for the drawings shown when it starts, and one for each later key that comes while it runs."""
    centre = recorded(obj, "centre")
    place = None if centre is None else np.array(centre.matrix_world.translation)
    if obj.type == "CURVES":
        if not len(table := read_table(obj.data)):
            return []
        strokes = to_strokes(table.with_points(**{CONTROL: table.runs.rank.astype(np.float32)}), Space.of(obj), TOP)
        strokes = strokes.with_values(radius=np.zeros(strokes.runs.total))
        return [(timetable(strokes, table.runs.counts, settings, place), [(obj.data, len(table))])]
    keys, seen, found = key_frames(obj), set[int](), []
    later = [frame for frame in keys if settings.start_frame < frame <= max(recorded(obj, "end_frame", 0), keys[0])]
    for frame in [settings.start_frame, *later]:
        shown = [(drawing, table) for drawing in shown_at(obj, frame) if len(table := read_table(drawing.data))]
        if shown:
            strokes = Strokes.join([_to_time(drawing, table, index) for index, (drawing, table) in enumerate(shown)])
            counts = np.concatenate([table.runs.counts for _, table in shown])
            targets = [
                (None if drawing.data.as_pointer() in seen else drawing.data, len(table)) for drawing, table in shown
            ]
            seen |= {drawing.data.as_pointer() for drawing, _ in shown}
            found.append((timetable(strokes, counts, settings, place), targets))
    return found


def write_times(
    obj: Blender, settings: DrawOn, found: list[tuple[Timetable, list[tuple[Blender | None, int]]]] | None = None
) -> None:
    found = timetables(obj, settings) if found is None else found
    remove_times(obj)
    for times, targets in found:
        times.write(targets)
    if found:
        schedule, (rate, lead, tail) = found[0][0].schedule, window(settings)
        # With no fill of ours to fade, any other appears at once.
        inputs = {"Rate": rate, "Lead": lead, "Tail": tail, "Tip": settings.tip, "Fade": schedule.fade * 0.999 or 1e-9}
        set_inputs(modifier_of(obj, node_groups.DRAW_ON), inputs)
        if helper := child_of_kind(obj, pens.PEN_PATH):
            pens.lay_path(
                helper,
                found[0][0].tip_path(),
                schedule.order,
                axes_facing(schedule.strokes.stroke_data[NORMAL][0])[2],
                rate,
            )


def remove_times(obj: Blender) -> None:
    for data in [obj.data] if obj.type == "CURVES" else [drawing.data for drawing in every_drawing(obj)]:
        remove_columns(data, node_groups.TIME, node_groups.EASE)
