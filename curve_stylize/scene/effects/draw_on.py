"""Making an object draw itself, and taking that away again."""

from dataclasses import dataclass

import numpy as np

from ...animation.schedule import frames_taken
from ...errors import StylizeError
from ...geometry.planes import axes_facing
from ...pipeline import Scale
from ...recipe import DrawOn
from ...strokes import NORMAL
from ..compat import Blender, blend, context, input_path, set_inputs
from ..data.drawings import Scope, every_drawing, in_scope, key_frames
from ..data.keyframes import check_keyable, find_curve, remove_keys, set_keys
from ..data.nodes import ensure_modifier, modifier_of, remove_modifier
from ..data.objects import bring_back, child_of_kind, delete, hide_behind, kind_of, new_child
from ..data.records import forget, record, recorded
from ..data.splines import bevel_radius
from ..data.tables import read_table, remove_columns, write_column
from ..transaction import Transaction
from . import node_groups, pens, upkeep


@dataclass(frozen=True)
class Extras:
    """The objects that a draw-on may refer to."""

    use_pen: bool = False
    pen: Blender | None = None
    centre: Blender | None = None


def has_bevel(obj: Blender) -> bool:
    return obj.type == "CURVE" and bool(obj.data.bevel_depth or obj.data.extrude or obj.data.bevel_object)


def animated_part(obj: Blender) -> Blender:
    return (obj.type == "CURVE" and child_of_kind(obj, upkeep.STAND_IN)) or obj


def add_draw_on(obj: Blender, settings: DrawOn, extras: Extras | None = None) -> int:
    """For Grease Pencil, hair curves or a bevelled curve. Returns the number of strokes.

    Without `extras` the pen stays as it is. Retimed keys are kept, unless other timing is asked for.
    """
    check_keyable(animated_part(obj))
    if extras and extras.pen is not None and extras.pen in (obj, obj.parent):
        raise StylizeError("The pen must be another object than the drawing")
    obj = _stand_in(obj) if obj.type == "CURVE" else obj
    before, scene = recorded(obj, "draw_on", {}), context().scene
    if settings.start_frame == DrawOn.start_frame:  # it would be over before there was anything to see
        first_key = key_frames(obj)[:1] if obj.type == "GREASEPENCIL" else []
        settings = settings.changed(start_frame=max(settings.start_frame, scene.frame_start, *first_key))
    unchanged = all(before.get(name) == getattr(settings, name) for name in ("start_frame", "duration", "speed"))
    record(obj, end_frame=settings.start_frame + settings.duration if settings.duration else scene.frame_end)
    if extras:
        record(obj, centre=extras.centre)
    if not (found := upkeep.timetables(obj, settings)):
        forget(obj, "end_frame", "centre")
        return 0
    modifier, schedule = ensure_modifier(obj, node_groups.DRAW_ON, node_groups.draw_on, {}), found[0][0].schedule
    if obj.type == "CURVES":
        obj.modifiers.move(obj.modifiers.find(modifier.name), 0)  # before whatever makes a mesh of the curves
    path, fps = input_path(modifier, "Progress"), scene.render.fps / scene.render.fps_base
    curve = find_curve(obj, path)
    if not (unchanged and curve and _keys_of(curve) != recorded(obj, "keys")):
        frames = frames_taken(schedule.seconds, settings, fps, scene.frame_end - settings.start_frame)
        set_keys(obj, path, settings.start_frame + np.array([0.0, frames]), np.array([0.0, 1.0]))
        record(obj, keys=_keys_of(find_curve(obj, path)))
    record(obj, draw_on=settings.values(DrawOn))
    if extras and (extras.use_pen or extras.pen):
        pens.add_pen(
            obj, extras.pen, Scale.of(schedule.strokes).extent, axes_facing(schedule.strokes.stroke_data[NORMAL][0])
        )
    elif extras:
        pens.remove_pen(obj)
    upkeep.write_times(obj, settings, found)
    return len(schedule.strokes)


def _keys_of(curve: Blender) -> str:
    return repr([(*key.co, key.interpolation) for key in curve.keyframe_points])


def frame_range(obj: Blender) -> tuple[int, int] | None:
    modifier = modifier_of(obj, node_groups.DRAW_ON)
    curve = modifier and find_curve(obj, input_path(modifier, "Progress"))
    return (int(np.floor(curve.range()[0])), int(np.ceil(curve.range()[1]))) if curve else None


def _stand_in(source: Blender) -> Blender:
    stand_in, curve = child_of_kind(source, upkeep.STAND_IN), source.data
    if stand_in is None:
        stand_in = new_child(source, f"{source.name} Draw On", blend().hair_curves.new(source.name), upkeep.STAND_IN)
        hide_behind(source, stand_in)
    upkeep.copy_curve(source, stand_in)
    remove_modifier(stand_in, node_groups.TUBE)
    tube = stand_in.modifiers.new(node_groups.TUBE, "NODES")
    tube.node_group = node_groups.tube([slot.material for slot in source.material_slots])
    profile = curve.bevel_object if curve.bevel_mode == "OBJECT" else None
    inputs = {
        "Depth": bevel_radius(source) or 1e-4 * curve.extrude,
        "Sides": 4 + 2 * curve.bevel_resolution,
        "Extrude": curve.extrude,
    }
    set_inputs(tube, inputs | {"Profile": profile, "Use Profile": bool(profile), "Caps": curve.use_fill_caps})
    return stand_in


def remove_draw_on(obj: Blender) -> bool:
    """Returns whether there was one."""
    obj = animated_part(obj)
    modifier = modifier_of(obj, node_groups.DRAW_ON)
    if modifier is None and recorded(obj, "draw_on") is None:
        return False
    pens.remove_pen(obj)
    if modifier:
        remove_keys(obj, input_path(modifier, "Progress"))
    remove_modifier(obj, node_groups.DRAW_ON)
    upkeep.remove_times(obj)
    for drawing in every_drawing(obj) if obj.type == "GREASEPENCIL" else ():
        remove_columns(drawing.data, upkeep.FLIP)
    forget(obj, "draw_on", "end_frame", "centre", "keys")
    if kind_of(obj) == upkeep.STAND_IN and obj.parent:
        remove_modifier(obj, node_groups.TUBE)
        bring_back(obj.parent, obj)
        delete(obj)
    return True


def flip_selected(obj: Blender, transaction: Transaction) -> None:
    for drawing in (key for keys in in_scope(obj, Scope(scope="SELECTED").resolved(obj), transaction) for key in keys):
        if len(table := read_table(drawing.data)):
            write_column(drawing.data, upkeep.FLIP, "CURVE", (table.curve(upkeep.FLIP) > 0) ^ table.selected)
            transaction.done["stroke"] += int(table.selected.sum())
    upkeep.refresh(obj)
