"""Which strokes of a rough sketch are one line."""

import numpy as np

from ...arrays import Bools, Floats
from ...geometry.planes import extents
from ...geometry.vectors import norm
from .grouping import Grouping
from .likeness import NEAR, Network, average_where, describe_pairs
from .pairs import Pairs, find_near_tracks
from .tracks import Tracks

_DOUBTS = (2.0, 1.0, 0.3, -0.2)
"""For each round, the log odds that a pair must exceed. Sure merges come first, and their strips inform the rest."""
_SCORES = (-2.0, 4.0)  # log odds are held between these, so that no one pair decides for a whole group
_SNAPPED = 1e-5  # spans between two ends that are the same point but for rounding
_NO_OVERLAP = 0.1  # the share of a track that may seem to lie beside another which it only touches
_WINDING = 1.5  # length over extent, below which a stroke can't have gone over itself
_WIDEST_ALONE = 0.06  # spans between the passes of a single stroke
_TOLERANCES = (0.016, 0.075)  # the least and the most, in spans, by which a pass may stray from its strip
_SLACK = 3.0  # times the mean gap of a pair that is one line, since gaps widen toward the ends


def group_rough_strokes(tracks: Tracks, network: Network, leeway: float) -> Grouping:
    """`leeway` multiplies every distance across which strokes merge."""
    grouping = merge_scrubs(tracks, leeway)
    doubts = list(_DOUBTS)
    while doubts and (pairs := find_pairs(grouping.tracks, leeway)):
        score = network.score(describe_pairs(grouping.tracks, pairs, leeway))
        score[_are_constructed(grouping.tracks, pairs)] = -np.inf
        scored = grouping
        while doubts and grouping is scored:  # a round that merges nothing leaves the scores as they are
            grouping = merge_likely(scored, pairs, score - doubts.pop(0), leeway)
    return grouping


def _are_constructed(tracks: Tracks, pairs: Pairs) -> Bools:
    """Return (pairs,): whether the two only meet end to end, and so exactly that no hand drew them."""
    tips = tracks.points[np.column_stack([tracks.runs.first, tracks.runs.last])]
    apart = norm(tips[pairs.shorter, :, None] - tips[pairs.longer, None]).min(axis=(1, 2))
    return (apart < _SNAPPED * tracks.span[pairs.longer]) & (pairs.is_beside.mean(axis=1) < _NO_OVERLAP)


def merge_scrubs(tracks: Tracks, leeway: float) -> Grouping:
    winding = np.flatnonzero(~tracks.closed & (tracks.arc.length > _WINDING * extents(tracks.points, tracks.arc)))
    return Grouping.apart(tracks).merge_alone(winding, _WIDEST_ALONE * leeway * tracks.span)


def find_pairs(tracks: Tracks, leeway: float) -> Pairs | None:
    one, other = find_near_tracks(tracks, NEAR * max(leeway, 1) * tracks.span)
    return Pairs.measure(tracks, one, other) if len(one) else None


def merge_likely(grouping: Grouping, pairs: Pairs, score: Floats, leeway: float) -> Grouping:
    """One round, for a `score` (pairs,) that is positive where a pair should merge."""
    unit = leeway * grouping.tracks.span[pairs.longer]
    gap = average_where(pairs.gap, pairs.is_beside & (pairs.distance < NEAR * unit[:, None]))
    needed = _SLACK * np.maximum(gap, pairs.distance.min(axis=1))
    least, most = _TOLERANCES
    return grouping.merge_pairs(pairs, np.clip(score, *_SCORES), np.clip(needed, least * unit, most * unit))
