"""Where along its line each mark of a border lies, so that a draw-on can grow the border as one thing."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.fractions import decode_fractions, encode_fractions
from ..strokes import FILLED, GROWS_AFTER, GROWS_ALONG, GROWTH, IS_MARK, MOTIF_NUMBER, UNLINED, Strokes

_PLACE = "place on the bordered line"
_SEAM = 1e-3  # of a ring: a mark that starts this little before the first one starts with it, and not a lap later


def carry_places(strokes: Strokes) -> Strokes:
    """Whatever is made of these can then go to `note_growth`, however the lines are divided on the way."""
    return strokes.with_values(**{_PLACE: encode_fractions(strokes.arc)})


def note_growth(results: Strokes, lines: Strokes) -> Strokes:
    """Give a GROWTH to the `results` of those `lines` that got marks."""
    carried = results.point_data.get(_PLACE)
    results = results.with_values(**{_PLACE: None})
    is_mark = results.flags(IS_MARK)
    if carried is None or not is_mark.any():
        return results
    on_ring = np.isin(results.source, lines.source[lines.closed])
    motif = results.stroke_data[MOTIF_NUMBER] * is_mark
    ends = _find_ends(results, carried, on_ring, motif)
    ends = np.where(on_ring[:, None], _open_rings(ends, results.source, motif > 0), ends)

    is_fill = ~is_mark & (results.flags(FILLED) | results.flags(UNLINED))
    grows = np.isin(results.source, results.source[is_mark]) & ~is_fill
    growth = np.column_stack([ends, np.where(motif > 0, GROWS_AFTER, GROWS_ALONG)]) * grows[:, None]
    return results.with_stroke_data(**{GROWTH: growth.astype(np.float32)})


def _find_ends(results: Strokes, carried: Floats, on_ring: Bools, motif: Ints) -> Floats:
    """Return (strokes, 2): the fractions at a strand's two ends, or the least and the most that a motif covers."""
    runs = results.runs
    place = decode_fractions(carried, runs.repeat(on_ring))
    laps = np.cumsum(np.round(np.diff(place, prepend=0)))
    place -= (laps - runs.repeat(laps[runs.first])) * runs.repeat(on_ring)
    first, last = place[runs.first], place[runs.last]

    kinds = np.column_stack([results.source, motif])
    _, leader, number = np.unique(kinds, axis=0, return_index=True, return_inverse=True)
    number = number.ravel()
    apart = np.round(first - first[leader][number]) * on_ring  # a motif may lie across a ring's start
    low, high = np.full(len(leader), np.inf), np.full(len(leader), -np.inf)
    np.minimum.at(low, number, runs.min(place) - apart)
    np.maximum.at(high, number, runs.max(place) - apart)
    return np.where((motif > 0)[:, None], np.column_stack([low, high])[number], np.column_stack([first, last]))


def _open_rings(ends: Floats, source: Ints, is_motif: Bools) -> Floats:
    """Return the `ends` (strokes, 2), measured from where each ring's longest strand begins, if it has one."""
    longest_first = np.lexsort((-np.ptp(ends, axis=1), is_motif, source))
    _, first, ring = np.unique(source[longest_first], return_index=True, return_inverse=True)
    origin = np.empty(len(ends))
    origin[longest_first] = (ends.min(axis=1) * ~is_motif)[longest_first[first]][ring]
    ends = ends - origin[:, None]
    begin = np.where(is_motif, ends.mean(axis=1), ends.min(axis=1))
    return ends - np.floor(begin + _SEAM)[:, None]
