"""Which strokes lie too close for a pattern to tell apart. Distances are in sizes of the pattern."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.projection import refine_distances
from ...geometry.vectors import dot, norm, normalize
from ...strokes import Strokes
from .grouping import Grouping
from .likeness import average_where
from .pairs import Pairs, find_near_tracks
from .survey import Survey
from .tracks import Tracks

SPAN = 18.0
"""The size of a drawing that a pattern usually suits."""
MARK_SPACING = 1.5
"""Of the survey."""
_CLOSE = 0.4  # patterns on lines that are closer lie on top of each other
_TOUCHING = 0.05  # lines that come this close look like one, there
_CONVERGING = 0.35  # the narrowest gap over the widest, above which two lines were kept apart on purpose
_PARALLEL = 0.45  # radians
_LEAST_SHARE = 0.45  # of the shorter stroke, that must run along the other
_LONG_OVERLAP = 1.5  # or else it must do so for this far, up to an end
_SLENDER = 6.0  # overlap over mean gap; a stubbier pair is a small shape, such as an eye
_PROBES = (np.arange(5) + 0.5) / 5  # fractions of each stroke at which the survey is asked
_FEWEST_HITS = 2  # probes beside one other stroke, since one alone is usually a junction
_FEWEST_OWN_HITS = 4  # probes beside the same stroke further on
_MARKS_ASKED = 6  # enough to see past a stroke's own marks
_ROUNDS = 2  # the second merges strokes that lie along a new line, but along no one of its members
_AGAINST = -0.3  # the score of a pair that is kept apart, where one that merges has up to 1


def find_suspects(strokes: Strokes, family: Ints, survey: Survey, size: float) -> tuple[Bools, Bools]:
    """Return two (strokes,): which may run along another of their family, and which along themselves."""
    arc = strokes.arc
    stroke = np.flatnonzero(family >= 0).repeat(len(_PROBES))
    distance = arc.length[stroke] * np.resize(_PROBES, len(stroke))
    points, heading = _find_headings(strokes, stroke, distance, size)
    probe, mark = survey.find_near(points, np.full(len(points), MARK_SPACING * size * 0.7), _MARKS_ASKED)
    other = survey.stroke[mark]
    is_elsewhere = (other != stroke[probe]) | (np.abs(survey.distance[mark] - distance[probe]) > MARK_SPACING * size)
    is_elsewhere &= family[other] == family[stroke[probe]]
    probe, mark, other = probe[is_elsewhere], mark[is_elsewhere], other[is_elsewhere]

    foot = refine_distances(strokes.positions, arc, other, points[probe], survey.distance[mark])
    there, other_heading = _find_headings(strokes, other, foot, size)
    is_hit = norm(there - points[probe]) < np.minimum(_CLOSE * size, arc.length[stroke[probe]] / _SLENDER)
    is_hit &= np.abs(dot(heading[probe], other_heading)) > np.cos(_PARALLEL)
    is_hit &= (other != stroke[probe]) | (np.abs(foot - distance[probe]) > size / 2)
    probe, other = np.divmod(np.unique(probe[is_hit] * len(strokes) + other[is_hit]), len(strokes))
    one = stroke[probe]

    is_own = one == other
    repeats = np.bincount(one[is_own], minlength=len(strokes)) >= _FEWEST_OWN_HITS
    hits = np.bincount(stroke[np.unique(probe[~is_own])], minlength=len(strokes))
    is_enough = ~is_own & (hits[one] >= _FEWEST_HITS)
    is_suspect = repeats.copy()
    is_suspect[one[is_enough]] = is_suspect[other[is_enough]] = True
    return is_suspect, repeats & ~strokes.closed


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
        one, other = find_near_tracks(tracks, np.full(len(tracks), 1.2 * _CLOSE * size))
        is_fresh = np.maximum(one, other) >= fresh_from
        if not is_fresh.any():
            break
        pairs = Pairs.measure(tracks, one[is_fresh], other[is_fresh])
        score = _score_pairs(tracks, pairs, size)
        grouping = grouping.merge_pairs(pairs, score, np.full(len(score), _CLOSE * size))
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
    is_along = (share > _LEAST_SHARE) | ((overlap > _LONG_OVERLAP) & (strays < share))
    is_along &= overlap > _SLENDER * mean_gap

    narrowest = np.where(is_close, gap, np.inf).min(axis=1)
    # The passes of a merged line reach out to about twice its spread.
    narrowest -= 2 * (tracks.spread[pairs.shorter] + tracks.spread[pairs.longer]) / size
    meets = (narrowest < _TOUCHING) | (narrowest < _CONVERGING * (gap * is_close).max(axis=1))
    return np.where(is_along, np.where(meets, share * (1 - mean_gap), _AGAINST * mean_gap), 0)
