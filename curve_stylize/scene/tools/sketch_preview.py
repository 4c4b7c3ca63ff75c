"""What an open sketch will look like, as lines for the viewport. They are never stored."""

import numpy as np
from bpy.types import Object

from ...arrays import Floats
from ...geometry.vectors import are_finite
from ...pipeline import apply
from ...strokes import Strokes
from ..compat import context
from ..data.attribute_table import AttributeTable
from ..data.drawings import Drawing, drawings_shown_at
from ..data.tables import read_table
from ..originals.archive import Archive
from ..originals.recorder import sized_recipe
from ..schema import ID, LOOK, PATTERN, SKETCH
from ..targets.company import Company
from ..targets.grease_pencil import Restyler
from ..targets.pictures import Picture
from ..targets.request import Request
from ..targets.turns import redraw_in_turn
from ..transaction import Transaction
from .sketches import assign_sketch_looks, is_open, with_new_strokes_styled


class SketchPreview:
    def __init__(self) -> None:
        self.segments: Floats = np.empty((0, 3), np.float32)
        """(2 n, 3): both ends of each segment, in the world"""
        self._by_stroke: dict[int, Floats] = {}

    def update(self, obj: Object | None) -> None:
        """Only the strokes that have changed are redrawn, unless they have to make room for each other."""
        known = self._by_stroke
        self._by_stroke = {}
        drawings = drawings_shown_at(obj, context().scene.frame_current) if obj and is_open(obj) else []
        tables = [(key, with_new_strokes_styled(table)) for key in drawings if len(table := read_table(key.data))]
        if any(_is_whole_drawing(table) for _, table in tables):
            whole = hash(tuple(own for drawing, table in tables for own in _hashes(drawing, table)))
            self._by_stroke[whole] = known[whole] if whole in known else _plan_finish(drawings)
        else:
            for drawing, table in tables:
                self._add(drawing, table, known)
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
                starts = result.runs.first[np.searchsorted(result.source, np.arange(1, len(rows)))]
                for row, own in zip(rows, np.split(_segment_ends(result), starts), strict=True):
                    self._by_stroke[hashes[row]] = own.reshape(-1, 3)


def _segment_ends(strokes: Strokes) -> Floats:
    """Return (points, 2, 3)."""
    return np.stack([strokes.positions, strokes.positions[strokes.arc.following]], axis=1)


def _is_whole_drawing(table: AttributeTable) -> bool:
    """Whether any stroke of the sketch has a look that depends on its neighbours."""
    numbers = np.unique(table.curve(LOOK)[table.pairs(ID)[:, 0] == 0]).tolist()
    return any(look and look.recipe.whole_drawing for look in map(Archive().look, numbers))


def _plan_finish(drawings: list[Drawing]) -> Floats:
    """Return (2 n, 3): the segments that Finish Sketch would give these keys, by a job that is never committed."""
    obj = drawings[0].obj
    restyler = Restyler(obj, Request(lambda stroke: stroke.present, updating=True), Transaction())
    picture = Picture(obj, restyler.archive)
    layers = [assign_sketch_looks([key], picture, restyler) for key in drawings if SKETCH in key.data.attributes]
    for _ in redraw_in_turn(picture, layers, Company({}), restyler.transaction):
        pass
    results = [cel.drawing.strokes(table) for layer in layers for cel in layer.cels for table in cel.new_tables]
    return np.concatenate([np.empty((0, 2, 3)), *map(_segment_ends, results)]).reshape(-1, 3)


def _hashes(drawing: Drawing, table: AttributeTable) -> list[int]:
    names = [name for name in ("position", "radius", "handle_left", "handle_right") if name in table.points]
    shapes = table.runs.split(np.column_stack([table.points[name] for name in names]))
    settings = np.column_stack([table.curve(name) for name in (LOOK, PATTERN, "cyclic", "curve_type")])
    space = drawing.space.matrix.tobytes()
    return [hash((space, shape.tobytes(), own.tobytes())) for shape, own in zip(shapes, settings, strict=True)]
