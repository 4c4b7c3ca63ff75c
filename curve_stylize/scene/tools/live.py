"""Live: each stroke is redrawn as the pen lifts.

No undo step is added. The brush's own step holds the stroke as drawn, so after an undo or a redo that shows such a
stroke, it is redrawn again, and comes out the same. One Ctrl+Z therefore takes back one stroke.
"""

from dataclasses import dataclass

import numpy as np

from ...pipeline import Scale
from ...recipe import Recipe
from ..compat import Blender, context
from ..data.drawings import LIVE, Drawing, keys_of, layers_with
from ..data.materials import with_materials
from ..data.tables import POLY, read_table, rewrite_last
from ..effects.upkeep import refresh
from ..originals.provenance import surveyed
from ..originals.recorder import Batch
from ..originals.scales import store_scale, stored_scale
from ..originals.snapshots import ID

Mark = tuple[float, ...]
"""Tells a stroke from others: its number of points, and its ends."""


@dataclass(frozen=True)
class _Glance:
    count: int
    first: Mark = ()
    last: Mark = ()


def live_drawing(obj: Blender | None) -> Drawing | None:
    if obj is None or obj.type != "GREASEPENCIL":
        return None
    layer = obj.data.layers.active
    key = layer and layer in layers_with(obj.data, LIVE) and layer.get_frame_at(context().scene.frame_current)
    return Drawing(obj, layer, key.frame_number, key.drawing) if key else None


def _mark(drawing: Drawing, index: int) -> Mark:
    offsets, points = drawing.data.curve_offsets, drawing.data.attributes["position"].data
    start, stop = offsets[index].value, offsets[index + 1].value
    return (stop - start, *points[start].vector, *points[stop - 1].vector)


def _is_plain(drawing: Drawing, index: int) -> bool:
    ids = drawing.data.attributes.get(ID)
    return ids is None or not ids.data[index].value[0]


def _glance(drawing: Drawing, start: int = 0, short: int = 0) -> _Glance:
    """Of all its strokes, or of all but some at its start and its end."""
    stop = max(len(drawing.data.curve_offsets) - 1, 0) - short
    return _Glance(stop - start, _mark(drawing, start), _mark(drawing, stop - 1)) if stop > start else _Glance(0)


class Live:
    def __init__(self) -> None:
        self._layer: tuple[str, str] | None = None
        self._keys: set[_Glance] = set()
        self._drawn: dict[Mark, tuple[Recipe, Scale]] = {}

    def look(self, drawing: Drawing | None) -> None:
        """Note how the layer's keys are now. The artist may move to any of them unseen."""
        self._layer = (drawing.obj.name, drawing.layer.name) if drawing else None
        self._keys = set(map(_glance, keys_of(drawing.obj, drawing.layer))) if drawing else set()

    def pen_lifted(self, drawing: Drawing, recipe: Recipe, view_extent: float, touched: bool) -> bool:
        """Redraw a stroke that has been added, on top or behind, if that is all that happened.

        `touched` says that a tool was seen at work, so a new key's only stroke is new too.
        """
        now, index = _glance(drawing), None
        known = self._keys if self._layer == (drawing.obj.name, drawing.layer.name) else set()
        if now.count and now not in known:
            if _glance(drawing, short=1) in known or (touched and now.count == 1):
                index = now.count - 1
            elif _glance(drawing, start=1) in known:
                index = 0
        if index is None or not _is_plain(drawing, index):
            self.look(drawing)
            return False
        extent, radius = view_extent / drawing.space.scale, read_table(drawing.data, index).point("radius").mean()
        made = recipe, stored_scale(drawing.obj) or Scale(extent, extent / 3, float(radius))
        self._drawn[_mark(drawing, index)] = made
        try:
            self._redraw(drawing, index, *made)
        finally:
            self.look(drawing)
        return True

    def after_undo(self, drawing: Drawing | None) -> None:
        if drawing is not None and (count := _glance(drawing).count):
            for index in (count - 1, 0):
                if _is_plain(drawing, index) and (made := self._drawn.get(_mark(drawing, index))):
                    self._redraw(drawing, index, *made)
        self.look(drawing)

    def forget(self) -> None:
        """After a Revert, strokes as drawn are meant."""
        self._drawn.clear()

    def _redraw(self, drawing: Drawing, index: int, recipe: Recipe, scale: Scale) -> None:
        obj, count = drawing.obj, len(drawing.data.curve_offsets) - 1
        store_scale(obj, scale)
        batch, stroke = Batch(recipe, scale), read_table(drawing.data, index)
        if index == count - 1 and stroke.curve("curve_type")[0] == POLY and not obj.vertex_groups:
            survey = surveyed(stroke)
            results = batch.redrawn(drawing, survey.originals(np.zeros(1, int), drawing.first_pattern + index))[0]
            batch.store(obj)
            rewrite_last(
                drawing.data,
                with_materials(obj, survey.replaced(np.ones(1, bool), results, np.zeros(len(results), int))),
                stroke,
            )
        else:
            survey = surveyed(drawing.read())
            unit = survey.units.owner[[index]]
            results = batch.redrawn(drawing, survey.originals(unit, drawing.first_pattern + count - 1 - index))[0]
            batch.store(obj)
            drawing.write(survey.replaced(np.arange(len(survey.units)) == unit, results, unit.repeat(len(results))))
        refresh(obj)
