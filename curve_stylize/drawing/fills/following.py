"""Moving the edges of fills from lines as drawn to lines as shown, and back."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.vectors import TINY, norm
from ...strokes import UNLINED, Strokes
from .contacts import rank_guides
from .depths import find_contacts_in_depth
from .outlines import PLACE, STAYS, Correspondence, Outlines, close_fills
from .seams import share_seam_ends
from .stretches import EdgeStretches, bridge, find_stretches, merge_free
from .tracing import meet_at_corners, trace
from .untangling import find_outings

_CLEARLY_CLOSER = 0.1  # of a perfect fit; by less, a fill lies as well on the drawn lines as on the shown ones


def find_guides(strokes: Strokes, fills: Ints, own_count: int, size: float) -> EdgeStretches:
    """Of the `fills`, which are among the first `own_count` of the drawn `strokes`. The rest have their shapes."""
    strokes = close_fills(strokes)
    return find_stretches(strokes, fills, rank_guides(strokes, np.arange(len(strokes)) >= own_count), size)


def follow(outlines: Outlines, stretches: EdgeStretches, size: float) -> Strokes | None:
    """Return new edges for the fills that lie on something with a new shape, with the sources that they had."""
    stays = outlines.stays
    stretches = merge_free(stretches.set_free(stays[stretches.guide] & stays[stretches.fill]))
    stretches = stretches.select(stretches.runs.repeat(stretches.runs.max(~stretches.is_free)))
    # A fill's own line goes round every leaf and curl of its guide, but bare colour keeps to the stem.
    is_bare = outlines.drawn.flags(UNLINED)[stretches.fill]
    parts = []
    if is_bare.any():
        bare = stretches.select(is_bare)
        parts.append(_trace_on_shown(_cut_to_stems(outlines, bare.guide, size), bare, size))
    if not is_bare.all():
        parts.append(_trace_on_shown(outlines, stretches.select(~is_bare), size))
    return Strokes.merge(parts) if parts else None


def _cut_to_stems(outlines: Outlines, guides: Ints, size: float) -> Outlines:
    """Return them with the lines among the `guides` rid of their outings, so that fills on both sides still meet."""
    is_cut = np.isin(np.arange(len(outlines)), guides) & ~outlines.drawn.flags(UNLINED) & ~outlines.stays
    if not is_cut.any():
        return outlines
    lines = outlines.select(is_cut)
    stems = find_outings(lines.shown, lines.shown.point_data[PLACE], lines.drawn.arc.length, size).cut()
    order = np.arange(len(outlines))
    order[is_cut] = len(outlines) + np.arange(len(stems))
    drawn = outlines.drawn.with_stroke_data(**{STAYS: outlines.stays})
    return Outlines(drawn, Strokes.join([outlines.shown, stems]).select(order))


def _trace_on_shown(outlines: Outlines, stretches: EdgeStretches, size: float) -> Strokes:
    between = Correspondence(outlines)
    stretches, is_bridged = bridge(stretches, between.drawn)
    along = between.to_shown(stretches.guide[:, None], stretches.along)
    edge = between.to_shown(stretches.fill[:, None], stretches.edge)
    stretches = replace(stretches, along=along, edge=edge)
    stretches = meet_at_corners(
        stretches, between.shown, between.drawn.closed, is_bridged, outlines.stays[stretches.fill]
    )
    return trace(share_seam_ends(stretches, between.shown, size), between.shown, outlines.shown)


def are_touching(fills: Strokes, lines: Strokes, size: float) -> Bools:
    """Return (fills,): whether some stretch of each lies on one of the `lines`."""
    stretches = find_stretches(*set_beside(fills, lines), size)
    return stretches.runs.max(~stretches.is_free)


def trace_back(fills: Strokes, outlines: Outlines, size: float) -> Strokes | None:
    """Return, of the fills that were made on the shown lines, the edges that they would have on the drawn ones.

    Each has its index as its source.
    """
    fit_on_shown = _measure_fit(fills, outlines.shown, size)
    was_made_on_shown = fit_on_shown > _measure_fit(fills, outlines.drawn, size) + _CLEARLY_CLOSER
    if not was_made_on_shown.any():
        return None
    fills = replace(fills, source=np.arange(len(fills))).select(was_made_on_shown)
    stretches = find_stretches(*set_beside(fills, outlines.shown), size)
    between = Correspondence(Outlines.join([Outlines.plain(fills), outlines]))
    stretches = replace(stretches, along=between.to_drawn(stretches.guide[:, None], stretches.along))
    stretches, is_bridged = bridge(stretches, between.drawn)
    stretches = meet_at_corners(stretches, between.drawn, between.drawn.closed, is_bridged)
    return trace(stretches, between.drawn, fills)


def set_beside(fills: Strokes, lines: Strokes) -> tuple[Strokes, Ints, Floats]:
    """Return both together, the indices of the fills, and ranks by which those follow the lines but not each other."""
    rank = np.repeat([1.0, 0.0], [len(fills), len(lines)])
    return close_fills(Strokes.join([fills, lines])), np.arange(len(fills)), rank


def _measure_fit(fills: Strokes, lines: Strokes, size: float) -> Floats:
    """Return (fills,): 1 for an edge that is all in the middle of lines, and 0 for one that is out of their reach."""
    contacts, _ = find_contacts_in_depth(*set_beside(fills, lines), size)
    closeness = 1 - (norm(contacts.offset) / (contacts.reach + TINY)) ** 2
    return contacts.samples.runs.mean(closeness * (contacts.reach > 0))
