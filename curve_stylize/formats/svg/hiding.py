"""What a shaded shape hides is cut away, since the shape no longer has a solid fill to cover it with."""

import numpy as np

from ...geometry.areas import fill_rings
from ...strokes import FILLED, IS_MARK, SHADES, UNLINED, Strokes
from .clipping import cut_to_area, group_fills, read_rings, sort_by_shape
from .document import SHAPE, Document
from .stacks import split_runs

_INSET = 1e-4  # of the drawing's extent, so that a line on the very edge of a shape stays whole


def cut_hidden(document: Document, strokes: Strokes) -> Strokes:
    """For strokes whose marks have shapes of their own. Holdouts go, and so do the outlines of shaded bare fills."""
    if not (strokes.flags(SHADES) & strokes.flags(IS_MARK)).any():  # a scene's holdouts are masks already
        return strokes
    is_holdout = strokes.flags(SHADES) & strokes.flags(FILLED)
    shown = strokes.select(~is_holdout & (strokes.flags(FILLED) | ~strokes.flags(UNLINED)))
    if not (is_holdout.any() and len(shown)):
        return shown
    import shapely

    holdouts = strokes.select(is_holdout)
    fills = group_fills(holdouts)
    extent = np.ptp(strokes.positions, axis=0).max()
    areas = shapely.buffer([fill_rings(read_rings(holdouts, rows), "evenodd") for rows in fills], -_INSET * extent)
    stacking = np.array([holdouts.stroke_data[SHAPE][rows[0]] for rows in fills])
    tree = shapely.STRtree(areas)
    parts = []
    for shape in split_runs(shown, SHAPE):
        points = shape.positions[:, :2]
        margin = _INSET * extent
        box = shapely.box(*points.min(axis=0) - margin, *points.max(axis=0) + margin)
        near = tree.query(box, predicate="intersects")
        over = near[stacking[near] > shape.stroke_data[SHAPE][0]]
        parts.append(cut_to_area(document, shape, box - shapely.union_all(areas[over])) if len(over) else shape)
    return sort_by_shape(parts)
