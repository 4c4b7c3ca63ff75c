"""Boil: an offset for each point in each *take*, or tracing, of the loop, and a modifier that picks among them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from bpy.types import Object

from ...animation.boil import Boil, boil_offsets
from ...arrays import Floats
from ...geometry.runs import Runs
from ...recipe import Recipe
from ...scale import Scale
from ...strokes import Strokes
from ..compat import Blender
from ..data.attribute_table import POLY
from ..data.conversion import Space
from ..data.drawings import Drawing, drawings_shown_at, every_drawing
from ..data.materials import paints
from ..data.nodes import ensure_modifier, modifier_of, modifier_or_remains, remove_modifier
from ..data.objects import linked_duplicates
from ..data.records import forget, read_record, record
from ..data.shading import are_shading
from ..data.tables import read_table, remove_columns, write_column
from ..schema import BOIL_OFFSET, LEARNED
from . import node_groups, seals
from .frames import Changes, Key, keyed_frames

_LINED = "lined"
_MOTIF = "motif"
"""Stroke data: false for a fill that has no line."""
_LEAST_SIZE = 0.015  # of the drawing's extent, so that a page of small writing still moves by about a pixel at 1080p
_SAME_OFFSET = 1e-3  # sizes: offsets this close look alike


@dataclass(frozen=True)
class Offsets:
    """A boil that has been worked out, with nothing written yet."""

    by_key: dict[Key, Floats]
    """(points, takes, 3), in the layer's space"""
    size: float
    """Of the wobble's waves, in the object's units"""
    strokes: int
    """How many are boiled"""

    def agrees_with(self, other: "Offsets") -> bool:
        if self.by_key.keys() != other.by_key.keys():
            return False
        return all(self._are_alike(offsets, other.by_key[key]) for key, offsets in self.by_key.items())

    def _are_alike(self, offsets: Floats, others: Floats) -> bool:
        return offsets.shape == others.shape and np.allclose(offsets, others, atol=_SAME_OFFSET * self.size)


def boil_of(obj: Object) -> Boil | None:
    """Return the settings of its boil, if it has one that plays."""
    values = read_record(obj, "boil")
    return Boil(**values) if values and modifier_of(obj, node_groups.BOIL) else None


def has_boil(obj: Object) -> bool:
    """What is left of one counts too, such as a modifier whose group was deleted."""
    return read_record(obj, "boil") is not None or modifier_or_remains(obj, node_groups.BOIL) is not None


def plan_offsets(obj: Object, boil: Boil, changed: Sequence[Drawing] | None = None) -> Offsets:
    """For all keys, or for those that the changed drawings affect."""
    read_lines = cache(_read_control_points)  # a drawing that is held shows on many frames
    scale = Space.of(obj).scale
    size = None if changed is None else read_record(obj, "boil_size")
    if size is None:
        size = _measure_size(map(read_lines, every_drawing(obj)), _least_size_of(obj)) / scale

    by_key: dict[Key, Floats] = {}
    done: set[Blender] = set()
    stroke_count = 0
    changes = Changes(changed)
    for frame in changes.select_affected(keyed_frames(obj)):
        shown = {drawing: lines for drawing in drawings_shown_at(obj, frame) if (lines := read_lines(drawing))}
        due = [drawing for drawing in shown if drawing.data not in done and changes.is_due(drawing, frame)]
        if not due:
            continue
        offsets = _boil_together(shown, size * scale, boil)
        for drawing in due:
            by_key[Key.of(drawing)] = drawing.space.vectors_to_local(offsets[drawing])
            done.add(drawing.data)
            stroke_count += len(shown[drawing])
    return Offsets(by_key, size, stroke_count)


def _least_size_of(obj: Object) -> float:
    """Return it as a fraction of the extent. A boil that was stored without one keeps its look."""
    return float(read_record(obj, "boil_least_size", 0.0 if read_record(obj, "boil") else _LEAST_SIZE))


def _measure_size(keys: Iterable[Strokes | None], least_size: float) -> float:
    scale = Scale.over([lines for lines in keys if lines])
    return max(scale.size(Recipe()), least_size * scale.extent)


def _boil_together(shown: Mapping[Drawing, Strokes], size: float, boil: Boil) -> dict[Drawing, Floats]:
    """Return (points, takes, 3) for each drawing, in the world. A fill follows the lines on another layer too."""
    strokes = Strokes.join(list(shown.values()))
    offsets = np.stack(boil_offsets(strokes, strokes.flags(_LINED), strokes.flags(_MOTIF), size, boil), axis=1)
    points_of_drawings = Runs.of([lines.runs.total for lines in shown.values()])
    return dict(zip(shown, points_of_drawings.split(offsets), strict=True))


def _read_control_points(drawing: Drawing) -> Strokes | None:
    """They stand for a curve well enough, and each needs an offset."""
    table = read_table(drawing.data)
    if not len(table):
        return None
    position = np.nan_to_num(table.points["position"], posinf=0, neginf=0)
    polylines = table.with_curves(curve_type=np.full(len(table), POLY)).with_points(position=position)
    strokes = drawing.strokes(polylines)
    is_mark = table.curve(LEARNED) > 0  # a border's bare fill has no line to follow
    is_lined = (paints(drawing.obj, table).lined | is_mark) & (strokes.runs.max(strokes.radius) > 0)
    is_motif = is_mark & ~are_shading(table)
    stroke_seeds = strokes.pattern + drawing.first_pattern
    return replace(
        strokes, pattern=stroke_seeds, stroke_data={**strokes.stroke_data, _LINED: is_lined, _MOTIF: is_motif}
    )


def write_offsets(obj: Object, offsets: Offsets, changed: Sequence[Drawing] | None = None) -> None:
    """Write offsets that were planned for the `changed` drawings, or for all."""
    for key, of_drawing in offsets.by_key.items():
        drawing = key.drawing_in(obj)
        remove_columns(drawing, BOIL_OFFSET)
        for take, of_take in enumerate(of_drawing.swapaxes(0, 1)):
            write_column(drawing, f"{BOIL_OFFSET}{take}", "POINT", of_take)
    if offsets.size != read_record(obj, "boil_size"):
        record(obj, boil_size=offsets.size)
    written = [key.find_in(obj) for key in offsets.by_key]
    seals.OF_BOIL.write(obj, None if changed is None else [*changed, *written])


def add_boil(obj: Object, boil: Boil, offsets: Offsets) -> None:
    write_offsets(obj, offsets)
    inputs = {"Amount": boil.amount, "Every": boil.every, "Loop": boil.loop}
    ensure_modifier(obj, node_groups.BOIL, node_groups.build_boil, inputs)
    record(obj, boil=boil.values(), boil_least_size=_least_size_of(obj))


def remove_boil(obj: Object) -> None:
    remove_modifier(obj, node_groups.BOIL)
    forget(obj, "boil", "boil_size", "boil_least_size")
    if not any(map(boil_of, linked_duplicates(obj))):
        seals.OF_BOIL.remove(obj)
        for drawing in every_drawing(obj):
            remove_columns(drawing.data, BOIL_OFFSET)
