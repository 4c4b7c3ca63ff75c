"""Which strokes lie too close for a pattern to tell apart. Distances are in sizes of the pattern."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.projection import refine_distances
from ...geometry.vectors import dot, norm, normalize
from ...strokes import Strokes
from .grouping import Grouping
from .likeness import average_where
from .marks import Marks
from .pairs import Pairs, find_near_tracks
from .tracks import Tracks

SPAN = 18.0
"""The size of a drawing that a pattern usually suits."""
MARK_SPACING = 1.5
"""Between the marks along a stroke."""
_CLOSE = 0.4  # patterns on lines that are closer lie on top of each other
_TOUCHING = 0.05  # lines that come this close look like one, there
_CONVERGING = 0.35  # the narrowest gap over the widest, above which two lines were kept apart on purpose
_PARALLEL = 0.45  # radians
_LEAST_SHARE = 0.45  # of the shorter stroke, that must run along the other
_LONG_OVERLAP = 0.8  # or else it must do so for this far
_MOST_STRAYING = 0.5  # the length that lies further off, over the length that runs along; with more, the two fork
_SLENDER = 6.0  # overlap over mean gap; a stubbier pair is a small shape, such as an eye
_SLIGHT_STRAYING = 0.15  # _MOST_STRAYING for two strokes that have no third beside them
_OPEN = 0.3  # the gap that makes a spike of two strokes that start together
_COPIED = 0.01  # the widest gap between a stroke and its copy, which the sampling alone can cause
_ROUGH_HOPS = 3  # from a bundle to the strokes beside it and on; so far, the drawing is taken to be rough
_JAGGED = 6  # turns by more than a right angle; a hooked stroke or a triangle has fewer
_SCRAP = 0.25  # of a jagged line's length
_FIRST_PROBES = 4  # places on every stroke round which marks are looked for
_SECOND_PROBES = 14  # on those beside which something was found
_MOSTLY = 0.6  # of those
_THICK = 3.0  # other strokes found at each of those, on average
_END_PROBES = 3  # of those, in a row from an end; fewer are usually a junction
_MARKS_ASKED = 6  # enough to see past a stroke's own marks
_NEIGHBOURS = 12  # of each point: fewer than Clean Up needs, since the search is narrower
_ROUNDS = 2  # the second merges strokes that lie along a new line, but along no one of its members
_AGAINST = -0.3  # the score of a pair that is kept apart, where one that merges has up to 1


def find_suspects(strokes: Strokes, family: Ints, marks: Marks, size: float) -> tuple[Bools, Bools]:
    """Return two (strokes,): which may run along another of their family, and which along themselves."""
    asked = np.flatnonzero(family >= 0)
    row, _, _ = _probe(strokes, family, marks, size, asked, _FIRST_PROBES)
    asked = asked[np.unique(row)]
    if not len(asked):
        return np.zeros(len(strokes), bool), np.zeros(len(strokes), bool)
    row, rank, other = _probe(strokes, family, marks, size, asked, _SECOND_PROBES)
    one = asked[row]
    is_own = one == other
    repeats = np.bincount(one[is_own], minlength=len(strokes)) > _MOSTLY * _SECOND_PROBES

    # A stroke that is one line with another follows it for most of its length, or from one of its ends.
    pair, index, hits = np.unique(one * len(strokes) + other, return_inverse=True, return_counts=True)
    at_ends = [np.bincount(index, inward < _END_PROBES, len(pair)) for inward in (rank, _SECOND_PROBES - 1 - rank)]
    one, other = np.divmod(pair, len(strokes))
    follows = (one != other) & ((hits > _MOSTLY * _SECOND_PROBES) | (np.maximum(*at_ends) == _END_PROBES))
    # In a thick bundle each place finds different strokes first, so no one of them is found often.
    follows |= np.bincount(one, hits * (one != other))[one] > _THICK * _SECOND_PROBES
    is_suspect = repeats.copy()
    is_suspect[one[follows]] = is_suspect[other[follows]] = True
    return is_suspect, repeats & ~strokes.closed


def _probe(
    strokes: Strokes, family: Ints, marks: Marks, size: float, asked: Ints, count: int
) -> tuple[Ints, Ints, Ints]:
    """Look round `count` even places on each of the strokes `asked` for strokes that run close by.

    Return three (hits,): the index in `asked`, which of its places it is, and the stroke that runs there.
    """
    arc = strokes.arc
    stroke = asked.repeat(count)
    distance = arc.length[stroke] * np.tile((np.arange(count) + 0.5) / count, len(asked))
    points, heading = _find_headings(strokes, stroke, distance, size)
    probe, mark = marks.find_near(points, np.full(len(points), MARK_SPACING * size * 0.7), _MARKS_ASKED)
    other = marks.stroke[mark]
    is_elsewhere = (other != stroke[probe]) | (np.abs(marks.distance[mark] - distance[probe]) > MARK_SPACING * size)
    is_elsewhere &= family[other] == family[stroke[probe]]
    probe, mark, other = probe[is_elsewhere], mark[is_elsewhere], other[is_elsewhere]

    foot = refine_distances(strokes.positions, arc, other, points[probe], marks.distance[mark])
    there, other_heading = _find_headings(strokes, other, foot, size)
    is_hit = norm(there - points[probe]) < _CLOSE * size
    is_hit &= np.abs(dot(heading[probe], other_heading)) > np.cos(_PARALLEL)
    is_hit &= (other != stroke[probe]) | (np.abs(foot - distance[probe]) > size / 2)
    probe, other = np.divmod(np.unique(probe[is_hit] * len(strokes) + other[is_hit]), len(strokes))
    return probe // count, probe % count, other


def _find_headings(strokes: Strokes, stroke: Ints, distance: Floats, size: float) -> tuple[Floats, Floats]:
    """Return the point at each `distance` (n,) along its `stroke` (n,), and the heading there, both (n, 3)."""
    behind, point, ahead = (
        strokes.arc.locate(stroke, distance + way * _CLOSE * size / 2).read(strokes.positions) for way in (-1, 0, 1)
    )
    return point, normalize(ahead - behind)


def group_crowded_strokes(tracks: Tracks, repeats: Bools, size: float) -> Grouping:
    """`repeats` (tracks,) flags those that may run along themselves."""
    grouping = Grouping.apart(tracks).merge_alone(np.flatnonzero(repeats), np.full(len(tracks), _CLOSE * size))
    fresh_from = 0
    for _ in range(_ROUNDS):
        tracks = grouping.tracks
        one, other = find_near_tracks(tracks, np.full(len(tracks), _CLOSE * size), fresh_from, _NEIGHBOURS)
        if not len(one):
            break
        pairs = Pairs.measure(tracks, one, other)
        score = _score_pairs(tracks, pairs, size)
        grouping = grouping.merge_pairs(pairs, score, np.full(len(score), _CLOSE * size))
        if grouping.tracks is tracks:
            break
        fresh_from = grouping.merged_from
    return grouping


def _score_pairs(tracks: Tracks, pairs: Pairs, size: float) -> Floats:
    """Return (pairs,): positive for one line, negative for two that are kept apart, and otherwise 0."""
    gap = pairs.distance / size
    is_close = pairs.is_beside & (gap < _CLOSE)
    share = (is_close & (pairs.angle < _PARALLEL)).mean(axis=1)
    overlap = share * tracks.arc.length[pairs.shorter] / size
    strays = (pairs.is_beside & ~is_close).mean(axis=1)
    mean_gap = average_where(gap, is_close)
    # The passes of a merged line reach out to about twice its spread.
    breadth = 2 * (tracks.spread[pairs.shorter] + tracks.spread[pairs.longer]) / size
    is_along = ((share > _LEAST_SHARE) | (overlap > _LONG_OVERLAP)) & (strays < _MOST_STRAYING * share)
    is_along &= overlap > _SLENDER * (mean_gap - breadth)

    narrowest = np.where(is_close, gap, np.inf).min(axis=1) - breadth
    meets = (narrowest < _TOUCHING) | (narrowest < _CONVERGING * (gap * is_close).max(axis=1))
    is_along &= ~_are_on_jagged_lines(tracks, pairs)

    # Without a third try to bear them out, two strokes are as likely a spike, a fork or two lines of a hatching.
    is_spike = (np.minimum(gap[:, 0], gap[:, -1]) < _TOUCHING) & ((gap * pairs.is_beside).max(axis=1) > _OPEN)
    is_clear = (narrowest < _TOUCHING) & (strays < _SLIGHT_STRAYING * share) & ~is_spike & (overlap > _LONG_OVERLAP)
    is_copy = gap.max(axis=1) < _COPIED
    is_along &= is_clear | is_copy | ~_are_lone(tracks, pairs, is_along & meets)
    return np.where(is_along, np.where(meets, share * (1 - mean_gap), _AGAINST * mean_gap), 0)


def _are_lone(tracks: Tracks, pairs: Pairs, is_link: Bools) -> Bools:
    """Return (pairs,): the links (pairs,) between two strokes that have no other, and no bundle near them."""
    links = np.bincount(np.append(pairs.shorter[is_link], pairs.longer[is_link]), minlength=len(tracks))
    is_rough = (links > 1) | (tracks.passes > 1)
    for _ in range(_ROUGH_HOPS):
        is_reached = is_rough[pairs.shorter] | is_rough[pairs.longer]
        is_rough[pairs.shorter[is_reached]] = is_rough[pairs.longer[is_reached]] = True
    return is_link & ~is_rough[pairs.shorter] & ~is_rough[pairs.longer]


def _are_on_jagged_lines(tracks: Tracks, pairs: Pairs) -> Bools:
    """Return (pairs,): whether the longer has spikes, as fur does, which tracing it anew for a scrap would blunt."""
    arc = tracks.arc
    is_tip = dot(tracks.headings[arc.preceding], tracks.headings[arc.following]) < 0
    tips = tracks.runs.count(is_tip & ~is_tip[arc.preceding])
    return (tips[pairs.longer] >= _JAGGED) & (arc.length[pairs.shorter] < _SCRAP * arc.length[pairs.longer])
