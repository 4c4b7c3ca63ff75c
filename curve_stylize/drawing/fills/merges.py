"""A fill that lay on overdrawn strokes moves to the one line that stands for them, and then follows that."""

from dataclasses import replace

import numpy as np

from ...arrays import Ints
from ...geometry.projection import nearest_distances
from ...preparation import make_usable
from ...strokes import FILLED, UNLINED, Strokes
from ..overdrawn.bundles import Bundles
from .crossings import mend_crossings
from .following import follow, set_beside
from .outlines import PLACE, Outlines
from .stretches import find_stretches

_POINTS_A_SIZE = 30  # on a member, so that the way between two of them stays within a hairline of the merged line
_MOST_POINTS = 4000  # on a member, so that too small a Size costs no more


def outline_members(members: Strokes, lines: Strokes, line_of: Ints, size: float) -> Outlines:
    """Each of the `members`, shown as the part of its line that it lies beside. `line_of` is (members,)."""
    arc = members.arc
    runs, distance = arc.space_evenly(np.minimum(_POINTS_A_SIZE * arc.length / size, _MOST_POINTS).astype(int) + 2)
    dense = members.regroup(np.arange(len(members)), runs, arc.locate(runs.run_index, distance))
    line = runs.repeat(line_of)
    along = nearest_distances(lines.positions, lines.arc, line, dense.positions)
    positions = lines.arc.locate(line, along).read(lines.positions)
    return Outlines(members, replace(dense, positions=positions, point_data={PLACE: distance}))


def move_fills(strokes: Strokes, members: Outlines, size: float) -> Strokes:
    """Return the strokes, with the fills that show no line moved from the `members` to their lines."""
    rows = np.flatnonzero(strokes.flags(FILLED) & strokes.flags(UNLINED))
    if not len(rows):
        return strokes
    fills = replace(make_usable(strokes.select(rows)), source=rows)
    stretches = find_stretches(*set_beside(fills, members.drawn), size, spans_gaps=True)
    if not (moved := follow(Outlines.join([Outlines.plain(fills), members]), stretches, size)):
        return strokes
    moved = mend_crossings(moved, make_usable(strokes), np.ones(len(strokes), bool), size)
    order = np.arange(len(strokes))
    order[moved.source] = len(strokes) + np.arange(len(moved))
    joined = Strokes.join([strokes, moved.with_values(**{PLACE: None})]).select(order)
    return replace(joined, source=strokes.source, stroke_data=strokes.stroke_data)


def outline_bundles(strokes: Strokes, bundles: Bundles, size: float) -> Outlines | None:
    """`outline_members` for those of the `strokes` that the `bundles` of them have changed."""
    is_member = bundles.is_new[bundles.line_of]
    if not is_member.any():
        return None
    line_of = np.cumsum(bundles.is_new)[bundles.line_of[is_member]] - 1
    return outline_members(make_usable(strokes.select(is_member)), bundles.lines.select(bundles.is_new), line_of, size)


def fit_fills_to_bundles(strokes: Strokes, bundles: Bundles, size: float) -> Strokes:
    """Return the lines of the `bundles` that were made of the `strokes`, with the fills among them moved."""
    members = outline_bundles(strokes, bundles, size) if strokes.flags(UNLINED).any() else None
    return move_fills(bundles.lines, members, size) if members else bundles.lines
