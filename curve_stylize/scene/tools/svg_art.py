"""Filled art for an SVG: Text objects, filled curves, and the cells by which a draw-on paints fills on."""

from dataclasses import dataclass, replace

import numpy as np
from bpy.types import Object

from ...animation.reveal import Reveal
from ...arrays import Floats
from ...colouring import to_srgb
from ...formats.svg.cell_masks import PAINT_CELLS, PaintCells
from ...formats.svg.document import SHAPE
from ...formats.svg.smil import PEN_TIMES
from ...formats.svg.stacks import ERASES, FILL_COLOUR, LINE_COLOUR
from ...geometry.areas import Area, intersect, list_rings, unite
from ...geometry.runs import Runs
from ...strokes import OPACITY, Strokes
from ..compat import blend
from ..data.attribute_table import AttributeTable
from ..data.conversion import Space
from ..data.inks import colour_of
from ..data.materials import Colour
from ..data.render_switches import is_stood_in_for
from ..effects import solids
from ..effects.cells import read_cells
from ..effects.upkeep import draw_on_of
from ..schema import TIME_CELLS

_STRAY_AREA = 0.02  # of the art; cells that miss it by more were cut before it was retyped or edited


@dataclass(frozen=True)
class Solid:
    """The front of a Text object or a filled curve, in its own space."""

    faces: list[tuple[Area, Colour]]
    """One for each of its materials"""
    front: float
    is_deep: bool
    cells: PaintCells | None
    """If it is painted on"""

    def place(self, space: Space) -> Strokes:
        """Return its fills in the world, with the data that a `Sheet` needs."""
        parts = [Strokes.from_polylines([])]
        for index, (area, colour) in enumerate(self.faces):
            rings = [
                np.column_stack([ring.real, ring.imag, np.full(len(ring), self.front)]) for ring in list_rings(area)
            ]
            outlines = Strokes.from_polylines(map(space.to_world, rings), closed=True)
            count = len(outlines)
            data = {
                SHAPE: np.full(count, index),
                LINE_COLOUR: np.zeros((count, 4)),
                FILL_COLOUR: np.tile(to_srgb(np.array(colour)), (count, 1)),
                PEN_TIMES: np.tile([0.0, 1.0], (count, 1)),
                ERASES: np.zeros(count, bool),
                PAINT_CELLS: np.full(count, _move_cells(self.cells, space) if self.cells else 0, object),
            }
            outlines = outlines.with_values(radius=np.zeros(outlines.runs.total))
            parts.append(replace(outlines, point_data={OPACITY: np.ones(outlines.runs.total)}, stroke_data=data))
        return Strokes.join(parts)

    def cut_to(self, reveal: Reveal, progress: float) -> "Solid":
        """Return as much of it as has been painted at this progress."""
        if self.cells is None:
            return self
        head = reveal.rate * progress + reveal.lead
        is_shown = (self.cells.time <= head) & (self.cells.time >= head - reveal.tail)
        if is_shown.all():
            return replace(self, cells=None)
        painted = unite(self.cells.make_polygons()[is_shown])
        faces = [(intersect(area, painted), colour) for area, colour in self.faces]
        return replace(self, faces=[(area, colour) for area, colour in faces if not area.is_empty], cells=None)


def read_solids() -> dict[Object, Solid]:
    """Return the file's filled art, by the object that shows it: a stand-in if it is painted on, or else itself."""
    found = {}
    for obj in blend().objects:
        source = solids.solid_of(obj) or (obj if not is_stood_in_for(obj) and solids.is_solid(obj) else None)
        if source is None:
            continue
        areas, back, front = solids.read_faces(source)
        materials = [slot.material for slot in source.material_slots] or [None]
        faces = [(area, colour_of(materials[min(slot, len(materials) - 1)])) for slot, area in areas.items()]
        if cells := read_paint_cells(obj):
            cells.corners[:, 2] = front
            cells = _fit_cells(cells, unite(list(areas.values())), front)
        found[obj] = Solid(faces, front, front > back, cells)
    return found


def _fit_cells(cells: PaintCells, art: Area, front: float) -> PaintCells:
    """Return the cells, or if they are of other art, a box for each piece, timed from left to right as in Blender."""
    import shapely

    if unite(cells.make_polygons()).symmetric_difference(art).area < _STRAY_AREA * art.area:
        return cells
    left, bottom, right, top = shapely.bounds(shapely.get_parts(art)).T
    x = np.column_stack([left, right, right, left]).ravel()
    y = np.column_stack([bottom, bottom, top, top]).ravel()
    time = ((left + right) / 2 - x.min()) / np.ptp(x)
    return PaintCells(Runs.of(np.full(len(time), 4)), np.column_stack([x, y, np.full(len(x), front)]), time)


def read_paint_cells(obj: Object) -> PaintCells | None:
    """Return all the cells of an object's draw-on, in the space of their layers or of their solid."""
    paint = read_cells(obj) if draw_on_of(obj) else None
    return PaintCells(paint.runs, paint.corners, paint.time) if paint else None


def with_cells(strokes: Strokes, table: AttributeTable, cells: PaintCells | None, space: Space) -> Strokes:
    """Give each painted fill of a layer its own part of the object's `cells`. The `table` has the strokes' sources."""
    if cells is None or TIME_CELLS not in table.curves:
        return strokes
    first, count, _ = table.curves[TIME_CELLS][strokes.source].astype(int).T
    column = np.zeros(len(strokes), object)
    for stroke in np.flatnonzero((count > 0) & (first + count <= len(cells.time))):
        own = first[stroke] + np.arange(count[stroke])
        runs, corners = cells.runs.select(own)
        column[stroke] = _move_cells(PaintCells(runs, cells.corners[corners], cells.time[own]), space)
    return strokes.with_stroke_data(**{PAINT_CELLS: column})


def _move_cells(cells: PaintCells, space: Space) -> PaintCells:
    corners: Floats = space.to_world(cells.corners)
    return replace(cells, corners=corners)
