"""Which of the strokes that were drawn last make up one picture, for Draw Mode, where nothing is selected."""

import numpy as np

from ...arrays import Floats
from ...errors import StylizeError
from ...geometry.components import label_components
from ...geometry.vectors import norm
from ...strokes import Strokes
from .bands.lines import measure_course
from .learn import rank_interpretations
from .samples import flatten

MOST_RECENT = 200
"""Strokes that are looked at."""
_REACH = 2.0  # in the sizes of the largest stroke so far; one that is farther off belongs to another drawing
_NEAR = 0.2  # of a motif's size, between its parts
_MUCH_LARGER = 2.0  # than every later stroke: a stem, or else a part of an earlier drawing
_BESIDE = 2.5  # standard deviations across a band: a line within this of its ink is a part of it
_TOUCHING = 0.05  # of a stroke's own size
_PROBES = 100  # along a line, to measure distances from
_MOST_IN_MOTIF = 40  # strokes
_MOST_TRIES = 10  # at reading some of the strokes as a band, which bounds the wait
_UNEVEN = 2.2  # a row's longest tile over its median, from which it has run into something else


def count_recent(strokes: Strokes) -> int:
    """How many of the last strokes are one band; or else one patterned line; or else one motif."""
    low, high = strokes.runs.min(strokes.positions)[::-1], strokes.runs.max(strokes.positions)[::-1]
    sizes = norm(high - low)
    largest = np.maximum.accumulate(sizes)
    all_low, all_high = np.minimum.accumulate(low), np.maximum.accumulate(high)
    gaps = _measure_gaps(low[1:], high[1:], all_low[:-1], all_high[:-1])  # from each stroke to all that came after it

    is_far = np.append(gaps > _REACH * largest[1:], True)
    within_reach = int(is_far.argmax()) + 1
    may_start = np.append((gaps > 0) | (sizes[1:] > _MUCH_LARGER * largest[:-1]), True)[:within_reach]
    counts = np.union1d(np.flatnonzero(may_start) + 1, within_reach)
    counts = counts[counts <= _count_until_stray_line(take_last(strokes, within_reach), sizes)]
    tries = counts[counts > 1][::-1]
    for count in tries[np.unique(np.linspace(0, len(tries) - 1, min(len(tries), _MOST_TRIES)).astype(int))]:
        if _is_band(take_last(strokes, count)):
            return int(count)
    if _is_patterned_line(take_last(strokes, 1)):
        return 1
    return _count_in_motif(low[:within_reach], high[:within_reach])


def take_last(strokes: Strokes, count: int) -> Strokes:
    return strokes.select(np.arange(len(strokes))[-count:])


def _measure_gaps(low: Floats, high: Floats, other_low: Floats, other_high: Floats) -> Floats:
    """Return (...): the distances between boxes, whose corners are (..., 3)."""
    return norm(np.maximum(np.maximum(low - other_high, other_low - high), 0))


def _count_until_stray_line(strokes: Strokes, sizes: Floats) -> int:
    """How many of the last strokes come after a long line that only passes by them. `sizes` start with the last."""
    from scipy.spatial import KDTree

    lines = strokes.polylines()[::-1]
    for count in range(1, len(lines)):
        if sizes[count] < _MUCH_LARGER * np.median(sizes[:count]):
            continue
        later = np.concatenate(lines[:count])
        spreads = np.sqrt(np.linalg.eigvalsh(np.cov(later.T, bias=True)).clip(0))
        line = take_last(strokes, count + 1).select(np.array([0]))
        spots, distance = line.arc.space_evenly(np.array([_PROBES]))
        probes = line.arc.locate(spots.run_index, distance).read(line.positions)
        gap = np.min(KDTree(later).query(probes)[0])
        if gap > max(_BESIDE * spreads[1], _TOUCHING * sizes[count]):
            return count
    return len(lines)


def _is_patterned_line(stroke: Strokes) -> bool:
    if not stroke.arc.length[0] > 0:
        return False
    (sample,), _ = flatten(stroke, None)
    return measure_course(sample.points, sample.channels["width"]).is_patterned


def _is_band(strokes: Strokes) -> bool:
    try:
        best = rank_interpretations(strokes, None, False)[0]
        style = best.style
    except StylizeError:
        return False
    if style.border is None:
        return len(style.examples) == 1 and len(style.examples[0].marks) == len(strokes)
    is_even = style.border.widths.max() < _UNEVEN * np.median(style.border.widths)
    return best.seen_as in ("row", "strands") and bool(is_even)


def _count_in_motif(low: Floats, high: Floats) -> int:
    """The most of these boxes (strokes, 3), the latest first, that hang together."""
    for count in range(min(len(low), _MOST_IN_MOTIF), 1, -1):
        sizes = norm(high[:count] - low[:count])
        gaps = _measure_gaps(low[:count, None], high[:count, None], low[:count], high[:count])
        larger, smaller = np.maximum(sizes[:, None], sizes), np.minimum(sizes[:, None], sizes)
        is_near = gaps <= np.clip(smaller, _TOUCHING * larger, _NEAR * larger)
        if not label_components(count, *np.nonzero(is_near)).any():
            return count
    return 1
