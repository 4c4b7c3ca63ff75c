"""A stroke with a line and a fill, under a style of separate marks: its plain fill comes first, and then the marks.

The marks are written with no fill. That is our doing, so it is the fill that speaks for the original's paint.
"""

import numpy as np

from ...arrays import Bools, Ints
from ...strokes import FILLED, Strokes
from ..compat import HAS_FILL_IDS
from ..data.attribute_table import AttributeTable
from ..data.replacements import are_replaced
from ..schema import REPLACES, UNFILLED


def flag_unfilled(results: AttributeTable, redrawn: Strokes, strokes: Strokes) -> AttributeTable:
    """`results` hold what was `redrawn` of the `strokes`."""
    is_unfilled = strokes.flags(FILLED)[redrawn.source] & ~redrawn.flags(FILLED)
    return results.with_curves(**{UNFILLED: is_unfilled}) if is_unfilled.any() else results


def hide_fills(results: AttributeTable) -> AttributeTable:
    """Those of the flagged marks. Without fill ids a material fills all its strokes, so theirs are made clear."""
    if UNFILLED not in results.curves:
        return results
    name, dtype = ("fill_id", np.int32) if HAS_FILL_IDS else ("fill_opacity", np.float32)
    return results.with_curves(**{name: np.where(are_unfilled(results), 0, results.curve(name)).astype(dtype)})


def are_unfilled(results: AttributeTable) -> Bools:
    return results.curve(UNFILLED) > 0


def are_telling(marks: AttributeTable) -> Bools:
    """Return (marks,): those that say where the line has which material.

    If the artist has replaced some of a border's colours, only marks of those do: of the commonest such change.
    """
    replaces = marks.curve(REPLACES)
    sets, counts = np.unique(replaces[replaces != 0], return_counts=True)
    is_telling = are_replaced(marks, sets[np.argsort(counts)[-1:]])
    return is_telling if is_telling.any() else ~is_telling


def leading_mark(result: AttributeTable, marks: Ints) -> int:
    """The one of these strokes of a result whose stroke attributes their original takes: the fill, or the first."""
    return int(marks[np.lexsort((~are_telling(result)[marks], are_unfilled(result)[marks]))[0]])
