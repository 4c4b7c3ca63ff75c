"""Which of a drawing's strokes were made of one original."""

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.arc_length import ArcLength
from ...geometry.runs import Runs
from ...geometry.vectors import norm
from ..data.attribute_table import AttributeTable
from ..schema import ALONG, ID, ID_BLOCK, LEARNED, LOOK, MARK, MARK_COUNT, OFFSET, SHAPE, SHAPE_POINTS

_CRUMB = 1.0  # times its own largest offset: how short a crumb's stretch is, and how near the end of a longer one
_SAME_PLACE = 1e-3  # fractions; two pieces of one mark overlap by less, and a copy by more


def are_cut(table: AttributeTable) -> Bools:
    """For each stroke, whether it has fewer points than we wrote."""
    return table.runs.counts < table.pairs(SHAPE)[:, SHAPE_POINTS]


def have_offsets(table: AttributeTable) -> Bools:
    """For each stroke."""
    if OFFSET not in table.points:
        return np.zeros(len(table), bool)
    return table.runs.max(norm(table.points[OFFSET])) > 0


def find_units(table: AttributeTable) -> Runs:
    """Marks go on while their ranks rise. The pieces of a cut mark have one rank, but so has a copy of it."""
    ids = table.pairs(ID)
    rank, count = table.pairs(MARK).T
    goes_on = (ids[1:] == ids[:-1]).all(axis=1) & (ids[1:, ID_BLOCK] != 0) & (count[1:] > 1)
    goes_on &= np.diff(table.curve(LOOK)) == 0
    if not goes_on.any():
        return Runs(np.arange(len(table) + 1))
    low = table.runs.min(table.point(ALONG))
    high = table.runs.max(table.point(ALONG))
    overlap = np.minimum(high[1:], high[:-1]) - np.maximum(low[1:], low[:-1])
    is_cut = are_cut(table)
    # A border's strands may loop back, and its motifs are closed, so their pieces overlap too. Only a copy is alike.
    is_unlike = np.diff([low, high, table.runs.counts]).any(axis=0)
    is_other_part = (table.curve(LEARNED)[1:] > 0) & is_unlike
    is_next_piece = (np.diff(rank) == 0) & is_cut[1:] & is_cut[:-1] & ((overlap < _SAME_PLACE) | is_other_part)
    goes_on &= (np.diff(rank) > 0) | is_next_piece
    return Runs(np.flatnonzero(np.concatenate([[True], ~goes_on, [True]])))


def find_crumbs(table: AttributeTable, all_units: Runs, units: Ints) -> Ints:
    """Those of the `units` that are bits of a motif, cut off from a longer piece. They stand for no line."""
    first = all_units.first[units]
    is_piece = are_cut(table)[first] & (table.pairs(MARK)[first, MARK_COUNT] == 1)
    units = units[is_piece]
    if len(units) < 2 or OFFSET not in table.points:
        return units[:0]
    pieces = table.select(all_units.select(units)[1])
    under = pieces.points["position"] - pieces.points[OFFSET]
    height = pieces.runs.max(norm(pieces.points[OFFSET]))
    is_short = ArcLength(under, pieces.runs, np.zeros(len(units), bool)).length < _CRUMB * height
    ends = under[np.column_stack([pieces.runs.first, pieces.runs.last])]
    ids = pieces.pairs(ID)
    crumbs = []
    for piece in np.flatnonzero(is_short):
        longer = ~is_short & (ids == ids[piece]).all(axis=1)
        if (norm(ends[longer] - ends[piece, 0]) < _CRUMB * height[piece]).any():
            crumbs.append(piece)
    return units[crumbs]
