"""What a result takes from its source when the stages are done, and what stays its own."""

from dataclasses import replace

import numpy as np

from .arrays import Array, Bools
from .colouring import Colouring
from .strokes import COLOURING, FILL_GROUP, FILLED, GROWTH, IS_MARK, MEDIUM, MOTIF_NUMBER, UNLINED, Strokes


def copy_stroke_data(sources: Strokes, result: Strokes) -> Strokes:
    """Return the result with its sources' stroke data, in place of what the stages passed along."""
    stroke_data = {name: data[result.source] for name, data in sources.stroke_data.items()}
    if FILLED in stroke_data:  # the marks round a fill are not filled themselves
        stroke_data[FILLED] = result.flags(FILLED)
    if MEDIUM in result.stroke_data:
        stroke_data[MEDIUM] = result.stroke_data[MEDIUM]
    is_mark = result.flags(IS_MARK)
    if is_mark.any():
        stroke_data |= _merge_paint(stroke_data, result, is_mark)
    return replace(result, stroke_data=stroke_data)


def keep_learned_paint(carried: Strokes, marks: Strokes) -> Strokes:
    """Return the `carried` copies of some results with the colours and fills of those among them that are `marks`."""
    is_mark = marks.flags(IS_MARK)
    if not is_mark.any():
        return carried
    paint = _merge_paint(dict(carried.stroke_data), marks, is_mark)
    return carried.with_stroke_data(**paint, **{FILLED: carried.flags(FILLED) & ~is_mark})


def _merge_paint(inherited: dict[str, Array], result: Strokes, is_mark: Bools) -> dict[str, Array]:
    own = result.stroke_data
    kept = {name: np.where(is_mark, own[name], inherited.get(name, own[name])) for name in (FILL_GROUP, UNLINED)}
    colouring = np.where(is_mark, own[COLOURING], inherited.get(COLOURING, 0))
    if COLOURING in inherited:
        takes_sources = is_mark & ~colouring.astype(bool)
        pairs = zip(inherited[COLOURING][takes_sources], kept[FILL_GROUP][takes_sources] > 0, strict=True)
        colouring[takes_sources] = [source and _in_line_colour(source, is_filled) for source, is_filled in pairs]
    if GROWTH in own:
        kept[GROWTH] = own[GROWTH]
    return {**kept, COLOURING: colouring, IS_MARK: is_mark, MOTIF_NUMBER: own.get(MOTIF_NUMBER, 0 * is_mark)}


def _in_line_colour(source: Colouring, is_filled: bool) -> Colouring:
    colour = source.line or source.fill
    return replace(source, line=colour, fill=colour if is_filled else None)
