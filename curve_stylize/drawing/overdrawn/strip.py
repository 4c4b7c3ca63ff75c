"""A strip: passes of the pen that share one arc length, so that they can be averaged into one line."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.smoothing import blur_gaussian, interpolate
from ...geometry.vectors import TINY, dot, norm, normalize, round_stable
from .alignment import align

_FORKS = (0.8, 2.0)  # tolerances; a shorter stray end is a flick of the pen, and a longer one is a line of its own
_FORK_SHARE = 0.3  # in between, it is a flick up to this share of the stretch that it has in common with the strip
_LENIENCE = 1.7  # tolerances that are allowed to a pass that follows well and only drifts off toward its end
_SAME_WAY = 0.8  # the least cosine between the start of a ring and the line that comes back to it
_FINENESS = 2.0  # points in a tolerance, which is enough for aligning a pass and much faster than all of them
_FEWEST_ALIGNED = 16  # points, so that a short pass keeps its shape
_FADE = 0.3  # the share of a pass, at each end, over which its weight fades, so that the line has no step there
_FAINTEST = 0.02  # the weight at a pass's very end
_SHORTEST_RING = 6.0  # tolerances; round a smaller one, opposite sides could be taken for each other
_SETTLING = 7.0  # times the widest spread: the distance over which the line drifts to the middle of its passes
_LEAST_SETTLING = 2.0  # the same in steps, for passes that nearly coincide

# The columns of `Strip.sums`. All but the first are multiplied by the weight.
_WEIGHT, _SQUARE, _POSITION, _CHORD = 0, 1, slice(2, 5), slice(5, 8)


@dataclass(frozen=True)
class Strip:
    """Stations about a `step` apart, each with sums over the passes that go by it."""

    sums: Floats
    """(stations, 8)"""
    closed: bool
    step: float
    tolerance: float
    """How far from the middle a pass may lie"""

    @classmethod
    def start(cls, points: Floats, closed: bool, passes: float, step: float, tolerance: float) -> "Strip":
        """From one pass, whose `points` (n, 3) are a `step` apart."""
        return cls(_tabulate(points, passes, fades=not closed), closed, step, tolerance)

    @cached_property
    def middle(self) -> Floats:
        """(stations, 3)"""
        return self.sums[:, _POSITION] / self.sums[:, :1]

    @cached_property
    def headings(self) -> Floats:
        """(stations, 3)"""
        return normalize(self.sums[:, _CHORD])

    @cached_property
    def _variance(self) -> Floats:
        """(stations,): the mean square of the passes' distances from the middle."""
        return np.maximum(self.sums[:, _SQUARE] / self.sums[:, _WEIGHT] - dot(self.middle, self.middle), 0)

    @property
    def spread(self) -> float:
        """The root mean square of the passes' distances from the middle."""
        return float(np.sqrt(np.average(self._variance, weights=self.sums[:, _WEIGHT])))

    def add(self, points: Floats, passes: float) -> "Strip | None":
        """With one more pass, whose `points` (n, 3) are a step apart. None if it lies elsewhere or branches off."""
        return self._add_within(points, passes, self.tolerance)

    def _add_within(self, points: Floats, passes: float, tolerance: float) -> "Strip | None":
        match = self._match(points, tolerance)
        if match is None:
            return None
        points, first, places = match
        count = len(self.sums)
        stop = first + len(places)
        before, after = first, len(points) - stop
        own_before, own_after = (np.inf, np.inf) if self.closed else (places[0], count - 1 - places[-1])
        fork = max(min(before, own_before), min(after, own_after))
        if fork > np.clip(_FORK_SHARE * len(places), *np.multiply(_FORKS, self.tolerance / self.step)):
            may_retry = tolerance == self.tolerance and fork < _FORK_SHARE * len(places)
            return self._add_within(points, passes, _LENIENCE * tolerance) if may_retry else None

        # Where the two part, the longer goes on and the other is dropped.
        own = np.arange(count)
        if before > max(own_before, 0):
            own = own[own >= min(places[0], count - 1)]
            places = np.concatenate([places[0] - np.arange(before, 0, -1), places])
            first = 0
        if after > max(own_after, 0):
            own = own[own <= max(places[-1], own[0])]
            places = np.concatenate([places, places[-1] + np.arange(after) + 1])
            stop = len(points)
        stations = np.arange(round(places[0]), round(places[-1]) + 1)
        if len(stations) < 2:
            return self
        added = _tabulate(interpolate(stations, places, points[first:stop]), passes)
        if self.closed:
            sums = self.sums.copy()
            np.add.at(sums, stations % count, added)
        else:
            lowest = min(own[0], stations[0])
            sums = np.zeros((max(own[-1], stations[-1]) + 1 - lowest, added.shape[1]))
            sums[own - lowest] = self.sums[own]
            sums[stations - lowest] += added
            sums = _bridge_gaps(sums)
        return Strip(sums, self.closed, self.step, self.tolerance)

    def _match(self, points: Floats, tolerance: float) -> tuple[Floats, int, Floats] | None:
        """Find the longest stretch of `points` (n, 3) that follows the strip.

        Return the points in the strip's direction, the index at which the stretch starts, and its places in stations.
        """
        from scipy.spatial.distance import cdist

        count = len(self.sums)
        stride = np.clip(
            min(self.tolerance / self.step / _FINENESS, min(len(points), count) / _FEWEST_ALIGNED), 1, None
        )
        rows = _pick_evenly(len(points), stride)
        columns = _pick_evenly(count + self.closed, stride)[: -1 if self.closed else None]
        squared = cdist(points[rows], self.middle[columns], "sqeuclidean") / tolerance**2
        found = align(squared, normalize(_find_chords(points)[rows]) @ self.headings[columns].T, self.closed)
        if found is None:
            return None
        if found.way < 0:
            points, rows = points[::-1], len(points) - 1 - rows[::-1]
        rows = rows[found.first : found.first + len(found.stations)]
        laps, column = np.divmod(found.stations, len(columns))
        coarse = self._slide(points[rows], laps * count + columns[column])
        every = np.arange(rows[0], rows[-1] + 1)
        return points, int(rows[0]), self._slide(points[every], round_stable(np.interp(every, rows, coarse)))

    def _slide(self, points: Floats, stations: Ints) -> Floats:
        """Return (n,), rising: the place abreast of each of `points` (n, 3), from `stations` (n,) near them."""
        if not self.closed:
            stations = stations.clip(0, len(self.sums) - 1)
        station = stations % len(self.sums)
        return _make_rising(stations + dot(points - self.middle[station], self.headings[station]) / self.step)

    def close(self) -> "Strip":
        """As a ring if it goes on along its own start, and otherwise as it is."""
        reach = int(self.tolerance / self.step)
        for start in () if self.closed else (0, reach):  # the second try leaves out a hook at the start
            earliest = start + int(_SHORTEST_RING * self.tolerance / self.step) + 4
            if earliest >= len(self.sums):
                break
            distance = norm(self.middle[earliest:] - self.middle[start])
            is_back = (distance < self.tolerance) & (self.headings[earliest:] @ self.headings[start] > _SAME_WAY)
            if not is_back.any():
                continue
            back = int(is_back.argmax())
            stop = earliest + back + int(distance[back : back + 2 * reach + 1].argmin())
            ring = Strip(self.sums[start:stop], True, self.step, self.tolerance)
            if len(self.sums) - stop < 2:
                continue
            if whole := ring.add(self.middle[stop:], float(self.sums[stop:, _WEIGHT].max())):
                return whole
        return self

    def fit(self) -> Floats:
        """Return (stations, 3): a line that heads as the passes do, and drifts gently to their middle.

        The middle itself would swerve wherever a pass starts or stops.
        """
        chords = self.sums[:, _CHORD] / self.sums[:, :1]
        if self.closed:
            chords -= chords.mean(axis=0)
        path = np.cumsum(chords, axis=0) - chords / 2
        settling = min(_SETTLING * np.sqrt(self._variance.max()) / self.step, len(path) / 6) + _LEAST_SETTLING
        return path + blur_gaussian(self.middle - path, settling, self.closed)


def _pick_evenly(count: int, stride: float) -> Ints:
    """Return indices about a `stride` apart, from 0 to the last of `count`."""
    steps = max(int(round_stable(np.array((count - 1) / stride))), 1)
    return round_stable(np.arange(steps + 1) * ((count - 1) / steps))


def _find_chords(points: Floats) -> Floats:
    """Return (n, 3): the step at each of `points` (n, 3), by central differences."""
    steps = points[1:] - points[:-1]
    return np.concatenate([steps[:1], (steps[1:] + steps[:-1]) / 2, steps[-1:]])


def _tabulate(points: Floats, passes: float, fades: bool = True) -> Floats:
    """Return (n, 8): what a pass with `points` (n, 3), one at each station, adds to the sums."""
    along = np.arange(len(points)) / (len(points) - 1)
    weight = np.clip(np.minimum(along, 1 - along) / _FADE, _FAINTEST, 1) if fades else np.ones(len(points))
    return (
        passes
        * weight[:, None]
        * np.column_stack([np.ones(len(points)), dot(points, points), points, _find_chords(points)])
    )


def _make_rising(places: Floats) -> Floats:
    """Return (n,): midway between the least rising values above `places` (n,) and the greatest below."""
    return (np.maximum.accumulate(places) + np.minimum.accumulate(places[::-1])[::-1]) / 2


def _bridge_gaps(sums: Floats) -> Floats:
    """Return `sums` (stations, 8), in which the stations between two passes are filled in from both."""
    is_known = sums[:, _WEIGHT] > TINY
    if is_known.all():
        return sums
    known = np.flatnonzero(is_known)
    means = interpolate(np.flatnonzero(~is_known).astype(float), known.astype(float), sums[known] / sums[known, :1])
    sums[~is_known] = _FAINTEST * means
    return sums
