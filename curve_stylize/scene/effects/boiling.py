"""Boil: an offset for each point in each drawing of the loop, and a modifier that picks among them."""

from dataclasses import replace

import numpy as np

from ...animation.boil import Boil, boil_offsets
from ...arrays import Floats
from ...geometry.runs import Runs
from ...pipeline import Scale
from ...recipe import Recipe
from ...strokes import Strokes
from ..compat import Blender
from ..data.drawings import Drawing, every_drawing, key_frames, shown_at
from ..data.materials import paints
from ..data.nodes import ensure_modifier, modifier_of, remove_modifier
from ..data.records import forget, record, recorded
from ..data.tables import POLY, read_table, remove_columns, write_column
from . import node_groups

_LINED = "lined"


def boil_of(obj: Blender) -> Boil | None:
    return Boil(**recorded(obj, "boil")) if recorded(obj, "boil") and modifier_of(obj, node_groups.BOIL) else None


def add_boil(obj: Blender, boil: Boil) -> int:
    """Returns the number of strokes."""
    count = write_boil(obj, boil)
    if count:
        ensure_modifier(
            obj, node_groups.BOIL, node_groups.boil, {"Amount": boil.amount, "Every": boil.every, "Loop": boil.loop}
        )
        record(obj, boil=boil.values())
    return count


def remove_boil(obj: Blender) -> bool:
    found = recorded(obj, "boil") is not None
    remove_modifier(obj, node_groups.BOIL)
    for drawing in every_drawing(obj):
        remove_columns(drawing.data, node_groups.OFFSET)
    forget(obj, "boil")
    return found


def write_boil(obj: Blender, boil: Boil) -> int:
    lines = {key.data: strokes for key in every_drawing(obj) if (strokes := _control_points(key))}
    size, waiting = Scale.over(list(lines.values())).size(Recipe()), set(lines)
    for frame in key_frames(obj):
        # Layers are boiled together, so that a fill follows the lines on another.
        shown = [key for key in shown_at(obj, frame) if key.data in lines]
        if not waiting.intersection(key.data for key in shown):
            continue
        strokes = Strokes.join([lines[key.data] for key in shown])
        offsets = np.stack(boil_offsets(strokes, strokes.stroke_data[_LINED], size, boil), axis=1)
        for key, own in zip(shown, Runs.of([lines[key.data].runs.total for key in shown]).split(offsets), strict=True):
            if key.data in waiting:
                waiting.remove(key.data)
                _write(key, key.space.vectors_to_local(own))
    return sum(len(strokes) for data, strokes in lines.items() if data not in waiting)


def _control_points(drawing: Drawing) -> Strokes | None:
    """They stand for a curve well enough, and each needs an offset."""
    if not len(table := read_table(drawing.data)):
        return None
    position = np.nan_to_num(table.points["position"], posinf=0, neginf=0)
    strokes = drawing.strokes(table.with_curves(curve_type=np.full(len(table), POLY)).with_points(position=position))
    lined = paints(drawing.obj, table).lined & (strokes.runs.max(strokes.radius) > 0)
    data = {**strokes.stroke_data, _LINED: lined}
    return replace(strokes, pattern=strokes.pattern + drawing.first_pattern, stroke_data=data)


def _write(drawing: Drawing, offsets: Floats) -> None:
    remove_columns(drawing.data, node_groups.OFFSET)
    for take in range(offsets.shape[1]):
        write_column(drawing.data, f"{node_groups.OFFSET}{take}", "POINT", offsets[:, take])
