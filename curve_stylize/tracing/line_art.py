"""Which filled shapes stand for drawn lines, as letters and brush strokes do."""

import numpy as np

from ..arrays import Array, Bools
from ..errors import StylizeError
from ..geometry.areas import Area
from ..geometry.vectors import TINY
from ..strokes import Strokes
from .trace import trace_area

_SLENDER = 0.42  # thickness over the root of the area. A square has 0.5, and a bar four times as long as wide 0.4
_LARGEST_DOT = 1.6  # times the thickness of the lines; a rounder shape that is no thicker is a dot among them


def are_line_art(areas: Array) -> Bools:
    """Return (areas,), for Shapely areas."""
    import shapely

    area = shapely.area(areas)
    thickness = 2 * area / (shapely.length(areas) + TINY)
    # By its typical part, or many round spots would seem as slender as one long line.
    parts, owner = shapely.get_parts(areas, return_index=True)
    part_area = np.bincount(owner, shapely.area(parts) ** 2, len(areas)) / (area + TINY)
    is_line = (area > 0) & (thickness < _SLENDER * np.sqrt(part_area))
    if not is_line.any():
        return np.asarray(is_line)
    return np.asarray(is_line | ((area > 0) & (thickness < _LARGEST_DOT * np.median(thickness[is_line]))))


def trace_if_visible(area: Area | list[Area]) -> Strokes | None:
    """None for the slivers that a drawing program leaves behind, in which there is nothing to trace."""
    try:
        return trace_area(area)
    except StylizeError:
        return None
