"""Arc length along polylines: measuring, sampling and smoothing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from .runs import Runs
from .vectors import TINY, norm


@dataclass(frozen=True)
class CurveSamples:
    """Spots on polylines, each a fraction of the way from one point to another."""

    before: Ints
    after: Ints
    fraction: Floats

    @cached_property
    def nearest(self) -> Ints:
        return np.where(self.fraction < 0.5, self.before, self.after)

    def read(self, values: Array) -> Array:
        """Interpolate per-point values. Integers and flags take the nearest point's."""
        if values.dtype.kind not in "fc":
            return values.take(self.nearest, axis=0)
        start, change = values.take(self.before, axis=0), values.take(self.after, axis=0)
        change -= start
        change *= self.fraction.reshape(-1, *[1] * (values.ndim - 1))
        change += start
        return change


class ArcLength:
    """Distances along polylines. Segment `i` starts at point `i`; an open line's last one is empty."""

    def __init__(self, positions: Floats, runs: Runs, closed: Bools) -> None:
        self.runs, self.closed = runs, closed
        self.following: Ints = np.arange(1, runs.total + 1)
        self.following[runs.last] = np.where(closed, runs.first, runs.last)
        self.segment: Floats = norm(positions.take(self.following, axis=0) - positions)
        self.length: Floats = runs.sum(self.segment)

    @cached_property
    def preceding(self) -> Ints:
        preceding = np.arange(-1, self.runs.total - 1)
        preceding[self.runs.first] = np.where(self.closed, self.runs.last, self.runs.first)
        return preceding

    @cached_property
    def distance(self) -> Floats:
        """Of each point from the start of its line."""
        return self.runs.sum_before(self.segment)

    @cached_property
    def _scale(self) -> tuple[Floats, Floats]:
        """One rising scale for all lines, on which line `i` spans 2i to 2i + 1, and the point at each mark."""
        runs = self.runs
        share = np.minimum(self.distance / runs.repeat(np.maximum(self.length, TINY)), 1)
        marks = np.insert(2.0 * runs.run_index + share, runs.offsets[1:], 2.0 * np.arange(len(runs)) + 1)
        return marks, np.insert(np.arange(runs.total, dtype=float), runs.offsets[1:], runs.offsets[1:])

    def locate(self, line: Ints, distance: Floats) -> CurveSamples:
        """The spots at given distances along given lines: round and round a closed one, up to an open one's ends."""
        share = distance / np.maximum(self.length, TINY)[line]
        if self.closed.any():
            share -= np.floor(share) * self.closed[line]
        index = np.interp(2.0 * line + np.clip(share, 0, 1), *self._scale)
        before = np.minimum(index.astype(np.intp), self.runs.last[line])
        return CurveSamples(before, self.following[before], index - before)

    def even_spacing(self, counts: Ints) -> Floats:
        """Return (lines,): the distance between `counts` (lines,) evenly spaced samples on each line."""
        segments = np.where(self.closed, counts, counts - 1)
        return self.length / np.maximum(segments, 1)

    def space_evenly(self, counts: Ints) -> tuple[Runs, Floats]:
        """Distances of `counts` evenly spaced spots on each line. A closed line's first is not repeated."""
        spots = Runs.of(counts)
        return spots, spots.repeat(self.even_spacing(counts)) * spots.index_in_run

    def average(self, per_segment: Floats) -> Floats:
        """Each line's mean by length; 0 for a line that has none."""
        return self.runs.sum(per_segment * self.segment) / np.maximum(self.length, TINY)

    def at_points(self, per_segment: Floats) -> Floats:
        """The mean of the two segments that meet at each point."""
        values = per_segment.copy()
        ends = self.runs.last[~self.closed]
        values[ends] = values[self.preceding[ends]]
        return (values + values[self.preceding]) / 2

    def at_segments(self, per_point: Array) -> Array:
        return (per_point + per_point.take(self.following, axis=0)) / 2

    def density(self, amounts: Floats, window: Floats) -> Floats:
        """Non-negative amounts per segment, as amount per length within `window` (one per line) of each middle."""
        runs, line = self.runs, self.runs.run_index
        totals, length = runs.sum(amounts), runs.repeat(np.maximum(self.length, TINY))
        closed, reach = runs.repeat(self.closed), runs.repeat(window / 2)
        before, middle = runs.sum_before(amounts), self.distance + self.segment / 2

        def up_to(distance: Floats) -> tuple[Floats, Floats]:
            distance = np.where(closed, distance, np.clip(distance, 0, length))
            spot, laps = self.locate(line, distance), np.floor(distance / length) * closed
            return distance, before[spot.before] + spot.fraction * amounts[spot.before] + laps * totals[line]

        (start, low), (stop, high) = up_to(middle - reach), up_to(middle + reach)
        return (high - low) / np.maximum(stop - start, TINY)
