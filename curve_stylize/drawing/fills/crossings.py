"""Mending fills whose edges cross themselves, as they do again and again where two sides come to lie on one line."""

import numpy as np

from ...arrays import Bools
from ...geometry.keyholes import uncross
from ...geometry.planes import TOP, planes_of
from ...geometry.runs import Runs
from ...strokes import NORMAL, Strokes

_LEAST_HOLE = 0.02  # sizes; a narrower one between two edges lies under the line that they share
_FEWEST_TO_CROSS = 4  # points


def mend_crossings(fills: Strokes, drawn: Strokes, which: Bools, size: float) -> Strokes:
    """Mend the fills whose sources are among `which` (drawn,). One that was `drawn` crossing itself is meant to."""
    suspects = np.flatnonzero(which[fills.source])
    suspects = suspects[_are_crossed(fills.select(suspects))]
    suspects = suspects[~_are_crossed(drawn.select(fills.source[suspects]))]
    if not len(suspects):
        return fills
    rows = fills.runs.split(np.arange(fills.runs.total))
    positions = fills.runs.split(fills.positions)
    for index in suspects:
        if outline := uncross(positions[index], _LEAST_HOLE * size):
            rows[index] = rows[index][outline.nearest]
            positions[index] = outline.positions
    runs = Runs.of(list(map(len, rows)))
    mended = fills.regroup(np.arange(len(fills)), runs, np.concatenate(rows), np.concatenate(positions))
    # A new edge may pass the old points in another order.
    return mended.with_values(time=fills.time[np.concatenate(list(map(np.sort, rows)))])


def _are_crossed(fills: Strokes) -> Bools:
    """Return (fills,)."""
    import shapely

    is_crossed = fills.runs.counts >= _FEWEST_TO_CROSS
    if is_crossed.any():
        rings = fills.select(is_crossed)
        facing = rings.stroke_data.get(NORMAL, np.tile(TOP, (len(rings), 1)))
        flat = planes_of(rings.positions, rings.arc, facing).to_local(rings.positions, rings.runs)[:, :2]
        is_crossed[is_crossed] = ~shapely.is_simple(shapely.linearrings(flat, indices=rings.runs.run_index))
    return is_crossed
