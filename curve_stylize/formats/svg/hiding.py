"""Keeping hidden what a shaded shape lies over, now that it has no solid fill to cover that with.

Both functions take strokes whose marks have shapes of their own. They drop holdouts, and the outlines of bare fills.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...geometry.areas import Area, fill_rings, list_rings
from ...geometry.runs import Runs
from ...strokes import FILLED, IS_MARK, SHADES, UNLINED, Strokes
from . import xml
from .clipping import cut_to_area, group_fills, read_rings, sort_by_shape
from .document import SHAPE, Document
from .path_text import format_subpaths
from .stacks import split_runs

_INSET = 1e-4  # of the drawing's extent, so that a line on the very edge of a shape stays whole
_REACH = 4.0  # radii; a mitred corner ends within this of its line


def cut_hidden(document: Document, strokes: Strokes) -> Strokes:
    """Cut the strokes themselves, for a plot or a scene."""
    parts = [cut_to_area(document, shape, area) if area is not None else shape for shape, area in _list_shown(strokes)]
    return sort_by_shape(parts) if parts else strokes


def clip_hidden(document: Document, strokes: Strokes) -> Strokes:
    """Give each covered shape a clip path, which unlike a cut ends a wide line exactly at the edge that hides it."""
    parts = []
    for part, area in _list_shown(strokes):
        if area is not None and area.is_empty:
            continue
        if area is not None:
            tolerance = _INSET * float(np.sqrt(area.envelope.area))
            _add_clip(document, int(part.stroke_data[SHAPE][0]), area, tolerance)
        parts.append(part)
    return sort_by_shape(parts) if parts else strokes


def _list_shown(strokes: Strokes) -> Iterator[tuple[Strokes, Area | None]]:
    """Yield the strokes of each shape, with where they may show if any holdout covers them. Nothing if unshaded."""
    is_shading = strokes.flags(SHADES) & strokes.flags(IS_MARK)  # a scene's holdouts are masks already
    if not is_shading.any():
        return
    import shapely

    is_holdout = is_shading & strokes.flags(FILLED)
    holdouts = strokes.select(is_holdout)
    fills = group_fills(holdouts)
    inset = _INSET * np.ptp(strokes.positions, axis=0).max()
    areas = np.array([fill_rings(read_rings(holdouts, rows), "evenodd").buffer(-inset) for rows in fills], object)
    stacking = np.array([holdouts.stroke_data[SHAPE][rows[0]] for rows in fills], int)
    tree = shapely.STRtree(areas)
    for shape in split_runs(strokes.select(~is_holdout & (strokes.flags(FILLED) | ~strokes.flags(UNLINED))), SHAPE):
        points = shape.positions[:, :2]
        margin = inset + _REACH * shape.radius.max()
        box = shapely.box(*points.min(axis=0) - margin, *points.max(axis=0) + margin)
        near = tree.query(box, predicate="intersects")
        over = near[stacking[near] > shape.stroke_data[SHAPE][0]]
        yield shape, box - shapely.union_all(areas[over]) if len(over) else None


def _add_clip(document: Document, index: int, area: Area, tolerance: float) -> None:
    """On a new group inside the shape, which may have a clip of its own."""
    shape = document.shapes[index]
    rings = list_rings(area.simplify(tolerance))
    decimals = np.full(len(rings), max(int(np.ceil(np.log10(shape.stretch / tolerance))), 0))
    runs = Runs.of([len(ring) for ring in rings])
    outlines = format_subpaths(shape.from_page(np.concatenate(rings)), runs, np.ones(len(rings), bool), decimals)
    name = f"curve-stylize-shown-{index}"
    xml.add(xml.add(shape.element, "clipPath", id=name), "path", d="".join(outlines))
    group = xml.add(shape.element, "g", style=f"clip-path:url(#{name})")
    document.shapes[index] = replace(shape, element=group)
