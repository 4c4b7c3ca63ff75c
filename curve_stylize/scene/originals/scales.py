"""How large an object's drawings are, which sets the size when a recipe has none."""

import math
from functools import partial

import numpy as np
from bpy.types import Object

from ...geometry.vectors import are_finite
from ...scale import Scale
from ...strokes import Strokes
from ..data.attribute_table import AttributeTable
from ..data.drawings import Drawing, drawings_shown_at, frames_of, key_frames, keys_at
from ..data.objects import grease_pencil_of
from ..data.records import read_record, record
from ..schema import ID, LOOK
from ..transaction import Transaction
from .archive import Archive
from .provenance import Provenance

_OUTGROWN = 4  # strokes that reach so many times farther than the stored extent call for a new measure
_KEYS_MEASURED = 6  # spread over the shot


class Measure:
    """An object's scale is found once and stored, so that strokes stylized at different times match."""

    def __init__(self, obj: Object, transaction: Transaction, archive: Archive) -> None:
        self._obj = obj
        self._transaction = transaction
        self._archive = archive
        self._scale: Scale | None = None

    def scale(self, drawing: Drawing, originals: AttributeTable, present: Scale | None) -> Scale:
        """The first call decides. `present` is the scale at which that drawing's strokes are stylized, if any are."""
        if self._scale is None:
            stored = stored_scale(self._obj)
            scale = present or (stored if stored and has_results(self._obj) else None)
            position = originals.points["position"]
            position = position[are_finite(position)]
            if scale is None or np.ptp(position, axis=0).max() > _OUTGROWN * scale.extent:
                scale = self._measure(drawing, originals)
            if scale != stored:
                self._transaction.changes.append(partial(store_scale, self._obj, scale))
            self._scale = scale
        return self._scale

    def _measure(self, drawing: Drawing, originals: AttributeTable) -> Scale:
        frames = key_frames(self._obj)
        step = math.ceil(len(frames) / _KEYS_MEASURED)
        sketches = [sketch for frame in frames[::step] if (sketch := self._sketch_at(frame))]
        return Scale.over(sketches or [drawing.strokes(originals)]).times(1 / drawing.space.scale)

    def _sketch_at(self, frame: int) -> Strokes | None:
        parts = []
        for drawing in drawings_shown_at(self._obj, frame):
            if len(table := drawing.read()):
                provenance = Provenance(table, self._archive)
                if len(units := np.flatnonzero(provenance.finite)):
                    parts.append(drawing.strokes(provenance.originals(units).table))
        return Strokes.join(parts) if parts else None


def has_results(obj: Object) -> bool:
    keys = (key for layer in grease_pencil_of(obj).layers for key in keys_at(obj, layer, frames_of(layer)))
    return any(key.has_strokes and (ID in key.data.attributes or LOOK in key.data.attributes) for key in keys)


def stored_scale(obj: Object) -> Scale | None:
    values = read_record(obj, "scale")
    return None if values is None else Scale(*values)


def store_scale(obj: Object, scale: Scale) -> None:
    record(obj, scale=[scale.extent, scale.stroke_extent, scale.line_radius])
