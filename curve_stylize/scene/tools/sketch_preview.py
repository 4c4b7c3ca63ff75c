"""What an open sketch will look like, as lines for the viewport. They are never stored."""

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...geometry.vectors import are_finite
from ...pipeline import apply
from ..compat import context
from ..data.attribute_table import AttributeTable
from ..data.drawings import Drawing, drawings_shown_at
from ..data.tables import read_table
from ..originals.archive import Archive
from ..originals.recorder import sized_recipe
from ..schema import ID, LOOK, PATTERN
from .sketches import is_open, with_new_strokes_styled


class SketchPreview:
    def __init__(self) -> None:
        self.segments: Floats = np.empty((0, 3), np.float32)
        """(2 n, 3): both ends of each segment, in the world"""
        self._by_stroke: dict[int, Floats] = {}

    def update(self, obj: Object | None) -> None:
        """Only the strokes that have changed are redrawn."""
        known = self._by_stroke
        self._by_stroke = {}
        for drawing in drawings_shown_at(obj, context().scene.frame_current) if obj and is_open(obj) else ():
            if len(table := read_table(drawing.data)):
                self._add(drawing, with_new_strokes_styled(table), known)
        self.segments = np.concatenate([self.segments[:0], *self._by_stroke.values()], dtype=np.float32)

    def _add(self, drawing: Drawing, table: AttributeTable, known: dict[int, Floats]) -> None:
        finite = table.runs.min(are_finite(table.points["position"]))
        table = table.select((table.curve(LOOK) > 0) & (table.pairs(ID)[:, 0] == 0) & finite)
        hashes = _hashes(drawing, table)
        self._by_stroke |= {key: known[key] for key in hashes if key in known}
        is_new = np.array([key not in known for key in hashes], bool)
        archive = Archive()
        for number in np.unique(table.curve(LOOK)[is_new]).tolist():
            if look := archive.look(number):
                rows = np.flatnonzero(is_new & (table.curve(LOOK) == number))
                result = apply(drawing.strokes(table.select(rows)), sized_recipe(look, drawing.space))
                ends = np.stack([result.positions, result.positions[result.arc.following]], axis=1)
                starts = result.runs.first[np.searchsorted(result.source, np.arange(1, len(rows)))]
                for row, own in zip(rows, np.split(ends, starts), strict=True):
                    self._by_stroke[hashes[row]] = own.reshape(-1, 3)


def _hashes(drawing: Drawing, table: AttributeTable) -> list[int]:
    names = [name for name in ("position", "radius", "handle_left", "handle_right") if name in table.points]
    shapes = table.runs.split(np.column_stack([table.points[name] for name in names]))
    settings = np.column_stack([table.curve(name) for name in (LOOK, PATTERN, "cyclic", "curve_type")])
    space = drawing.space.matrix.tobytes()
    return [hash((space, shape.tobytes(), own.tobytes())) for shape, own in zip(shapes, settings, strict=True)]
