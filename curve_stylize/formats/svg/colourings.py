"""The paint of a document's shapes as colourings, for a style to learn."""

from collections.abc import Callable, Sequence

import numpy as np

from ...arrays import Array, Bools, Ints
from ...colouring import Colouring, as_column, to_linear
from ...geometry.runs import Runs
from ...geometry.vectors import as_complex
from ...strokes import COLOURING, FILL_GROUP, FILLED, Strokes
from .colours import Colour
from .shapes import Shape

_PAINT = ("stroke", "fill", "stroke-opacity", "fill-opacity")


def read_colours(
    strokes: Strokes, shape_index: Ints, shapes: Sequence[Shape], colour_of: Callable[[Shape, str], Colour | None]
) -> dict[str, Array]:
    """Return the stroke data COLOURING and FILL_GROUP. `shape_index` (strokes,) says which shape each is of."""
    found: dict[tuple[object, ...], Colouring] = {}
    colourings = []
    is_filled = strokes.flags(FILLED)
    for index, has_fill in zip(shape_index.tolist(), is_filled.tolist(), strict=True):
        shape = shapes[index]
        key = (*(shape.paint[name] for name in _PAINT), shape.opacity, has_fill)
        if key not in found:
            parts = (colour_of(shape, "stroke"), colour_of(shape, "fill") if has_fill else None)
            line, fill = (part and tuple(to_linear(np.array(part))) for part in parts)
            found[key] = Colouring(line=line, fill=fill)
        colourings.append(found[key])
    is_nonzero = np.array([shape.paint["fill-rule"] == "nonzero" for shape in shapes], bool)
    return {COLOURING: as_column(colourings), FILL_GROUP: _group_fills(strokes, shape_index, is_nonzero) * is_filled}


def _group_fills(strokes: Strokes, shape_index: Ints, is_nonzero: Bools) -> Ints:
    """Return (strokes,), from 1. By the nonzero rule, rings that all turn one way cut no holes in each other."""
    if not len(strokes):
        return shape_index
    points = as_complex(strokes.positions)
    following = strokes.runs.shift(np.arange(len(points)), 1, np.ones(len(strokes), bool))
    turn = np.sign(strokes.runs.sum((points.conj() * points[following]).imag))
    shapes = Runs.of(np.unique(shape_index, return_counts=True)[1])
    is_apart = is_nonzero[shape_index] & shapes.repeat(shapes.min(turn) * shapes.max(turn) >= 0)
    return np.cumsum(is_apart | (shapes.index_in_run == 0))
