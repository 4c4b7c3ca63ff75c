"""Arc length along polylines: measuring, sampling and smoothing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from .runs import Runs
from .vectors import TINY, norm

_LINE_PITCH = 2.0  # on the scale that all lines share, each is 1 long and is followed by a gap


@dataclass(frozen=True)
class CurveSamples:
    """Places on polylines, each a fraction of the way from one point to another. All three are (samples,)."""

    before: Ints
    after: Ints
    fraction: Floats

    @cached_property
    def nearest(self) -> Ints:
        """(samples,): the nearer of the two points."""
        return np.where(self.fraction < 0.5, self.before, self.after)

    def read(self, values: Array) -> Array:
        """Return (samples, ...), interpolated from `values` (points, ...). Integers and flags take the nearest."""
        if values.dtype.kind not in "fc":
            return values.take(self.nearest, axis=0)
        start = values.take(self.before, axis=0)
        # In place, which is faster and keeps the values' precision.
        result = values.take(self.after, axis=0)
        result -= start
        result *= self.fraction.reshape(-1, *[1] * (values.ndim - 1))
        result += start
        return result


class ArcLength:
    """Distances along the polylines of `positions` (points, d), in its units.

    Segment `i` starts at point `i`, so values for segments are (points,) too. An open line's last segment is empty.
    """

    def __init__(self, positions: Floats, runs: Runs, closed: Bools) -> None:
        self.runs = runs
        self.closed = closed
        self.following: Ints = np.arange(1, runs.total + 1)
        """(points,): the next point of the line. An open line's last is its own"""
        self.following[runs.last] = np.where(closed, runs.first, runs.last)
        self.segment: Floats = norm(positions.take(self.following, axis=0) - positions)
        """(points,): the length of each segment"""
        self.length: Floats = runs.sum(self.segment)
        """(lines,)"""

    @cached_property
    def preceding(self) -> Ints:
        """(points,): the previous point of the line. An open line's first is its own."""
        preceding = np.arange(-1, self.runs.total - 1)
        preceding[self.runs.first] = np.where(self.closed, self.runs.last, self.runs.first)
        return preceding

    @cached_property
    def distance(self) -> Floats:
        """(points,): from the start of the line."""
        return self.runs.sum_before(self.segment)

    @cached_property
    def _index_table(self) -> tuple[Floats, Floats]:
        """Places on one rising scale for all lines, and the point index at each, both (points + lines,).

        Each line has an entry for its end as well, which on a ring lies a segment past its last point.
        """
        runs = self.runs
        fraction = np.minimum(self.distance / runs.repeat(np.maximum(self.length, TINY)), 1)
        past_last = runs.offsets[1:]
        line_ends = _LINE_PITCH * np.arange(len(runs)) + 1
        places = np.insert(_LINE_PITCH * runs.run_index + fraction, past_last, line_ends)
        indices = np.insert(np.arange(runs.total, dtype=float), past_last, past_last)
        return places, indices

    def locate(self, line: Ints, distance: Floats) -> CurveSamples:
        """Find each `distance` (n,) along its `line` (n,): round and round a closed one, up to an open one's ends."""
        fraction = distance / np.maximum(self.length, TINY)[line]
        if self.closed.any():
            fraction -= self._count_laps(fraction, self.closed[line])
        index = np.interp(_LINE_PITCH * line + np.clip(fraction, 0, 1), *self._index_table)
        before = np.minimum(index.astype(np.intp), self.runs.last[line])
        return CurveSamples(before, self.following[before], index - before)

    @staticmethod
    def _count_laps(fraction: Floats, is_on_ring: Bools) -> Floats:
        return np.where(is_on_ring, np.floor(fraction), 0)

    def even_spacing(self, counts: Ints) -> Floats:
        """Return (lines,): the distance between `counts` (lines,) evenly spaced samples on each line."""
        segments = np.where(self.closed, counts, counts - 1)
        return self.length / np.maximum(segments, 1)

    def space_evenly(self, counts: Ints) -> tuple[Runs, Floats]:
        """Return runs of `counts` (lines,) even samples, and their distances. A ring's first is not repeated."""
        samples = Runs.of(counts)
        return samples, samples.repeat(self.even_spacing(counts)) * samples.index_in_run

    def average(self, per_segment: Floats) -> Floats:
        """Return (lines,): each line's mean by length, or 0 if it has no length."""
        return self.runs.sum(per_segment * self.segment) / np.maximum(self.length, TINY)

    def at_points(self, per_segment: Floats) -> Floats:
        """Return (points,): the mean of the two segments that meet at each point."""
        values = per_segment.copy()
        empty_segments = self.runs.last[~self.closed]
        values[empty_segments] = values[self.preceding[empty_segments]]
        return (values + values[self.preceding]) / 2

    def at_segments(self, per_point: Array) -> Array:
        """Return (points, ...): the mean of each segment's two ends."""
        return (per_point + per_point.take(self.following, axis=0)) / 2

    def density(self, amounts: Floats, window: Floats) -> Floats:
        """Return (points,): the amount per length in a `window` (lines,) that is centred on each segment.

        `amounts` (points,) are what each segment holds, and must not be negative.
        """
        runs = self.runs
        line = runs.run_index
        length = runs.repeat(np.maximum(self.length, TINY))
        is_on_ring = runs.repeat(self.closed)
        per_lap = runs.repeat(runs.sum(amounts))
        before_segment = runs.sum_before(amounts)

        def clip_to_line(distance: Floats) -> Floats:
            return np.where(is_on_ring, distance, np.clip(distance, 0, length))

        def amount_up_to(distance: Floats) -> Floats:
            places = self.locate(line, distance)
            in_lap = before_segment[places.before] + places.fraction * amounts[places.before]
            return in_lap + self._count_laps(distance / length, is_on_ring) * per_lap

        middle = self.distance + self.segment / 2
        reach = runs.repeat(window / 2)
        start = clip_to_line(middle - reach)
        stop = clip_to_line(middle + reach)
        return (amount_up_to(stop) - amount_up_to(start)) / np.maximum(stop - start, TINY)
