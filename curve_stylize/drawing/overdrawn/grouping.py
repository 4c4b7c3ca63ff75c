"""From scores for pairs of tracks to fewer tracks."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from .pairs import Pairs
from .tracing import Merged, trace_alone, trace_group
from .tracks import Tracks

_LARGEST_GROUP = 80  # tracks, which bounds the work of tracing one. A later round can merge two such groups


@dataclass(frozen=True)
class Grouping:
    """The tracks so far."""

    tracks: Tracks
    track_of: Ints
    """(strokes,): the track that stands for each stroke"""
    merged_from: int
    """The tracks from this index on are merged ones, and those before it are strokes as drawn"""

    @classmethod
    def apart(cls, tracks: Tracks) -> "Grouping":
        return cls(tracks, np.arange(len(tracks)), len(tracks))

    def merge_alone(self, which: Ints, tolerance: Floats) -> "Grouping":
        """Merge each track of `which` with itself where it can be, within its `tolerance` (tracks,)."""
        return self.replace_tracks(filter(None, (trace_alone(self.tracks, track, tolerance[track]) for track in which)))

    def merge_pairs(self, pairs: Pairs, score: Floats, tolerance: Floats) -> "Grouping":
        """Merge by `score` (pairs,), which is positive for one line. `tolerance` (pairs,) is the width each needs."""
        group = find_groups(len(self.tracks), pairs.shorter, pairs.longer, score)
        is_link = (score > 0) & (group[pairs.shorter] == group[pairs.longer])
        widest = np.zeros(len(group))
        np.maximum.at(widest, group[pairs.shorter[is_link]], tolerance[is_link])
        return self.replace_tracks(
            merged
            for number in np.flatnonzero(widest)
            for merged in trace_group(self.tracks, np.flatnonzero(group == number), widest[number])
        )

    def substitute(self, strokes: Ints, anew: "Grouping") -> "Grouping":
        """With the `strokes` (n,), which make up whole merged tracks, grouped as in `anew`."""
        track_of = self.track_of.copy()
        track_of[strokes] = len(self.tracks) + anew.track_of
        is_merged = np.concatenate([np.arange(len(part.tracks)) >= part.merged_from for part in (self, anew)])
        used = np.unique(track_of)
        order = used[np.argsort(is_merged[used], kind="stable")]
        new_index = np.empty(len(is_merged), np.intp)
        new_index[order] = np.arange(len(order))
        tracks = Tracks.join([self.tracks, anew.tracks]).select(order)
        return Grouping(tracks, new_index[track_of], int((~is_merged[used]).sum()))

    def replace_tracks(self, merges: Iterable[Merged]) -> "Grouping":
        merges = list(merges)
        if not merges:
            return self
        kept = np.setdiff1d(np.arange(len(self.tracks)), np.concatenate([merged.members for merged in merges]))
        new_index = np.empty(len(self.tracks), np.intp)
        new_index[kept] = np.arange(len(kept))
        for index, merged in enumerate(merges, len(kept)):
            new_index[merged.members] = index
        tracks = Tracks.join([self.tracks.select(kept), *(merged.track for merged in merges)])
        return Grouping(tracks, new_index[self.track_of], int((kept < self.merged_from).sum()))


def find_groups(count: int, one: Ints, other: Ints, score: Floats) -> Ints:
    """Return (count,): a group for each item, from the `score` of each pair of `one` and `other`, all (pairs,).

    The two groups with the highest sum of scores between them are joined, for as long as that is positive.
    """
    between: dict[int, dict[int, float]] = defaultdict(dict)
    queue = []
    for first, second, value in zip(one.tolist(), other.tolist(), score.round(4).tolist(), strict=True):
        between[first][second] = between[second][first] = value
        if value > 0:
            queue.append((-value, first, second))
    heapq.heapify(queue)
    members = {item: [item] for item in between}
    while queue:
        negated, kept, gone = heapq.heappop(queue)
        is_current = between[kept].get(gone) == -negated
        if not is_current or len(members[kept]) + len(members[gone]) > _LARGEST_GROUP:
            continue
        members[kept] += members.pop(gone)
        for third, value in between.pop(gone).items():
            del between[third][gone]
            if third != kept:
                total = between[kept][third] = between[third][kept] = between[kept].get(third, 0) + value
                if total > 0:
                    heapq.heappush(queue, (-total, kept, third))
    group = np.arange(count)
    for number, items in members.items():
        group[items] = number
    return group
