"""Which tracks come near each other, and how each such pair lies."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import dot, norm
from .tracks import Tracks, find_nearest_on

_COARSE = 5  # one point in so many is enough to find which tracks are near
_NEIGHBOURS = 28  # of each of those points: enough to see across a bundle, and a bound in a scribble
_ROUGHLY_PARALLEL = 0.7  # cosine, about 45 degrees; tracks that only cross more steeply are not compared
_MOST_PARTNERS = 24  # for each track, among those that are longer
_MOST_PAIRS = 40_000  # beyond which each track gets fewer partners
_FEWEST_PARTNERS = 4  # which still link a bundle together
_PROBES = 24  # along the shorter track of a pair


@dataclass(frozen=True)
class Pairs:
    """Probes along the shorter track of each pair, and the nearest place on the longer. Most are (pairs, probes)."""

    shorter: Ints
    """(pairs,)"""
    longer: Ints
    """(pairs,)"""
    across: Floats
    """(pairs, probes, 3): the way to the probe, square to the longer track"""
    gap: Floats
    """The length of that"""
    distance: Floats
    """The gap, or more for a probe that lies past an end"""
    angle: Floats
    """Between the two tracks, from 0 to a right angle"""
    is_beside: Bools
    """Whether the probe lies between the longer track's ends"""

    @classmethod
    def measure(cls, tracks: Tracks, one: Ints, other: Ints) -> "Pairs":
        """For the tracks `one` and `other`, both (pairs,)."""
        runs = tracks.runs
        shorter, longer = _sort_by_length(tracks, one, other)
        probe = runs.first[shorter, None] + (runs.counts[shorter, None] - 1) * np.arange(_PROBES) // (_PROBES - 1)
        queries = tracks.points[probe.ravel()]
        nearest = find_nearest_on(tracks.points, runs.run_index, queries, longer.repeat(_PROBES)).reshape(probe.shape)

        heading = tracks.headings[nearest]
        offset = tracks.points[probe] - tracks.points[nearest]
        along = dot(offset, heading)
        across = offset - along[..., None] * heading
        is_before = (nearest == runs.first[longer, None]) & (along < 0)
        is_after = (nearest == runs.last[longer, None]) & (along > 0)
        is_beside = tracks.closed[longer, None] | ~(is_before | is_after)
        step = tracks.arc.even_spacing(tracks.counts)[longer, None]
        gap = norm(across)
        distance = np.hypot(gap, np.maximum(np.abs(along) - step, 0))
        angle = np.arccos(np.minimum(np.abs(dot(heading, tracks.headings[probe])), 1))
        return cls(shorter, longer, across, gap, distance, angle, is_beside)


def find_near_tracks(
    tracks: Tracks, within: Floats, asked_from: int = 0, neighbours: int = _NEIGHBOURS
) -> tuple[Ints, Ints]:
    """Return two arrays (pairs,): tracks of one family that run `within` (tracks,) of each other somewhere.

    One of each pair has an index of at least `asked_from`.
    """
    from scipy.spatial import KDTree

    runs = tracks.runs
    is_coarse = runs.index_in_run % _COARSE == 0
    is_coarse[runs.last] = True
    points, headings, track = tracks.points[is_coarse], tracks.headings[is_coarse], runs.run_index[is_coarse]
    asked = np.flatnonzero(track >= asked_from)
    found = KDTree(points, balanced_tree=False).query(points[asked], neighbours, distance_upper_bound=within.max())
    distance, neighbour = map(np.asarray, found)
    row, rank = np.nonzero(distance < within[track[asked], None])
    here, there = asked[row], neighbour[row, rank]
    is_partner = (track[here] != track[there]) & (tracks.family[track[here]] == tracks.family[track[there]])
    here, there = here[is_partner], there[is_partner]
    is_parallel = np.abs(dot(headings[here], headings[there])) > _ROUGHLY_PARALLEL
    shorter, longer = _sort_by_length(tracks, track[here[is_parallel]], track[there[is_parallel]])

    key, contacts = np.unique(shorter * len(tracks) + longer, return_counts=True)
    shorter, longer = np.divmod(key, len(tracks))
    order = np.lexsort((-contacts, shorter))
    most = np.clip(_MOST_PAIRS // len(tracks), _FEWEST_PARTNERS, _MOST_PARTNERS)
    kept = order[Runs.of(np.bincount(shorter)).index_in_run < most]
    return shorter[kept], longer[kept]


def _sort_by_length(tracks: Tracks, one: Ints, other: Ints) -> tuple[Ints, Ints]:
    rank = rank_by_length(tracks)
    is_shorter = rank[one] > rank[other]
    return np.where(is_shorter, one, other), np.where(is_shorter, other, one)


def rank_by_length(tracks: Tracks) -> Ints:
    """Return (tracks,), 0 for the longest. Lengths that differ only by rounding error count as equal."""
    length = tracks.arc.length / tracks.arc.length.max()
    return np.argsort(np.argsort(-length.round(6), kind="stable"))
