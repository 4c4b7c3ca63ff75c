"""How large an object's drawings are, which sets the size when a recipe has none."""

from functools import partial

import numpy as np

from ...pipeline import Scale
from ...strokes import Strokes
from ..compat import Blender
from ..data.drawings import Drawing, key_frames, shown_at
from ..data.records import record, recorded
from ..data.tables import Table, read_table
from ..transaction import Transaction
from . import snapshots
from .provenance import MISSING, surveyed


class Measure:
    """An object's scale is found once and stored, so that strokes stylized at different times match."""

    def __init__(self, obj: Blender, transaction: Transaction) -> None:
        self._obj, self._transaction, self._scale = (
            obj,
            transaction,
            None if not len(snapshots.numbers_in(obj.data)) else stored_scale(obj),
        )
        self._checked = False

    def scale(self, drawing: Drawing, originals: Table) -> Scale:
        if self._scale is not None and not self._checked:
            reach = np.nanmax(
                np.nanmax(originals.points["position"], axis=0) - np.nanmin(originals.points["position"], axis=0)
            )
            self._scale = None if reach > 4 * self._scale.extent else self._scale  # the drawing has outgrown it
        if self._scale is None:
            frames = key_frames(self._obj)
            keys = [_sketch_at(self._obj, frame) for frame in frames[:: -(-len(frames) // 6)]]
            found = Scale.over([strokes for strokes in keys if strokes] or [drawing.strokes(originals)])
            self._scale = scale = found.times(1 / drawing.space.scale)
            self._transaction.changes.append(partial(store_scale, self._obj, scale))
        self._checked = True
        return self._scale


def _sketch_at(obj: Blender, frame: int) -> Strokes | None:
    parts = []
    for drawing in shown_at(obj, frame):
        if len(table := read_table(drawing.data)):
            survey = surveyed(table)
            sound = survey.finite & (survey.state != MISSING)
            parts += [drawing.strokes(survey.originals(np.flatnonzero(sound)))] if sound.any() else []
    return Strokes.join(parts) if parts else None


def stored_scale(obj: Blender) -> Scale | None:
    values = recorded(obj, "scale")
    return None if values is None else Scale(*values)


def store_scale(obj: Blender, scale: Scale) -> None:
    record(obj, scale=[scale.extent, scale.stroke_extent, scale.line_radius])
