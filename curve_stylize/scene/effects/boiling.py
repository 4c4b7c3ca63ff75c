"""Boil: an offset for each point in each drawing of the loop, and a modifier that picks among them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ...animation.boil import Boil, boil_offsets
from ...arrays import Floats
from ...geometry.runs import Runs
from ...recipe import Recipe
from ...scale import Scale
from ...strokes import Strokes
from ..compat import Blender
from ..data.conversion import Space
from ..data.drawings import Drawing, every_drawing, shown_at
from ..data.materials import paints
from ..data.nodes import ensure_modifier, modifier_of, modifier_or_remains, remove_modifier
from ..data.objects import linked_duplicates
from ..data.records import forget, read_record, record
from ..data.tables import POLY, read_table, remove_columns, write_column
from ..schema import BOIL_OFFSET
from . import node_groups
from .frames import Changes, Key, all_keys

_LINED = "lined"
_SAME = 1e-3  # in sizes: offsets this close look alike


@dataclass(frozen=True)
class Offsets:
    of_keys: dict[Key, Floats]
    """(points, drawings of the loop, 3), in the layer's space"""
    size: float
    """Of the wobble's waves, in the object's units"""
    strokes: int

    def agrees_with(self, other: "Offsets") -> bool:
        return self.of_keys.keys() == other.of_keys.keys() and all(
            takes.shape == other.of_keys[key].shape and np.allclose(takes, other.of_keys[key], atol=_SAME * self.size)
            for key, takes in self.of_keys.items()
        )


def boil_of(obj: Blender) -> Boil | None:
    return Boil(**read_record(obj, "boil")) if read_record(obj, "boil") and modifier_of(obj, node_groups.BOIL) else None


def has_boil(obj: Blender) -> bool:
    """Or what is left of one."""
    return read_record(obj, "boil") is not None or modifier_or_remains(obj, node_groups.BOIL) is not None


def plan_offsets(obj: Blender, boil: Boil, changed: Sequence[Drawing] | None = None) -> Offsets:
    """For all keys, or for those that the changed drawings affect."""
    lines_of = cache(_control_points)
    scale = Space.of(obj).scale
    size = None if changed is None else read_record(obj, "boil_size")
    if size is None:
        size = Scale.over(list(filter(None, map(lines_of, every_drawing(obj))))).size(Recipe()) / scale
    planned: dict[Key, Floats] = {}
    done: set[Blender] = set()
    count = 0
    changes = Changes(changed)
    for frame in changes.showing(all_keys(obj)):
        # Layers are boiled together, so that a fill follows the lines on another.
        shown = {drawing: lines for drawing in shown_at(obj, frame) if (lines := lines_of(drawing))}
        due = [drawing for drawing in shown if drawing.data not in done and changes.is_due(drawing, frame)]
        if not due:
            continue
        strokes = Strokes.join(list(shown.values()))
        offsets = np.stack(boil_offsets(strokes, strokes.stroke_data[_LINED], size * scale, boil), axis=1)
        parts = dict(zip(shown, Runs.of([lines.runs.total for lines in shown.values()]).split(offsets), strict=True))
        for drawing in due:
            planned[Key.of(drawing)] = drawing.space.vectors_to_local(parts[drawing])
            done.add(drawing.data)
            count += len(shown[drawing])
    return Offsets(planned, size, count)


def _control_points(drawing: Drawing) -> Strokes | None:
    """They stand for a curve well enough, and each needs an offset."""
    if not len(table := read_table(drawing.data)):
        return None
    position = np.nan_to_num(table.points["position"], posinf=0, neginf=0)
    strokes = drawing.strokes(table.with_curves(curve_type=np.full(len(table), POLY)).with_points(position=position))
    lined = paints(drawing.obj, table).lined & (strokes.runs.max(strokes.radius) > 0)
    data = {**strokes.stroke_data, _LINED: lined}
    return replace(strokes, pattern=strokes.pattern + drawing.first_pattern, stroke_data=data)


def write_offsets(obj: Blender, offsets: Offsets) -> None:
    for key, takes in offsets.of_keys.items():
        drawing = key.drawing_in(obj)
        remove_columns(drawing, BOIL_OFFSET)
        for take in range(takes.shape[1]):
            write_column(drawing, f"{BOIL_OFFSET}{take}", "POINT", takes[:, take])
    if offsets.size != read_record(obj, "boil_size"):
        record(obj, boil_size=offsets.size)


def add_boil(obj: Blender, boil: Boil, offsets: Offsets) -> None:
    write_offsets(obj, offsets)
    inputs = {"Amount": boil.amount, "Every": boil.every, "Loop": boil.loop}
    ensure_modifier(obj, node_groups.BOIL, node_groups.boil, inputs)
    record(obj, boil=boil.values())


def remove_boil(obj: Blender) -> None:
    remove_modifier(obj, node_groups.BOIL)
    forget(obj, "boil", "boil_size")
    if not any(map(boil_of, linked_duplicates(obj))):
        for drawing in every_drawing(obj):
            remove_columns(drawing.data, BOIL_OFFSET)
