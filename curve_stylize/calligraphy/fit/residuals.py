"""Key-points on their way to fitting drawn lines, and how far off they are. Lengths are in tolerances."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Array, Floats, Ints
from ...geometry.arc_length import ArcLength
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, dot, norm
from ..hermite import interval_of
from ..lqt import LQTSolver
from ..trajectory import mean_spacing

SAMPLES = 8
"""Of the trajectory, in each interval."""


@dataclass(frozen=True)
class Lines:
    """Open polylines. One that stands for a ring ends on its first point."""

    points: Floats
    runs: Runs

    @cached_property
    def arc(self) -> ArcLength:
        return ArcLength(self.points, self.runs, np.zeros(len(self.runs), bool))

    def select(self, which: Array) -> "Lines":
        runs, index = self.runs.select(which)
        return Lines(self.points.take(index, axis=0), runs)

    def at(self, line: Ints, distance: Floats) -> Floats:
        return self.arc.locate(line, distance).read(self.points)

    def feet(self, others: "Lines", guess: Floats) -> tuple[Floats, Floats]:
        """For each point of the matching line in `others`: the distance along to its foot, and the way from there."""
        arc, found = self.arc, []
        heading = (self.points.take(arc.following, axis=0) - self.points) / (arc.segment[:, None] + TINY)
        for _ in range(2):
            segment = arc.locate(others.runs.run_index, guess).before
            offset, along = others.points - self.points.take(segment, axis=0), heading.take(segment, axis=0)
            slide = dot(offset, along)
            inside = np.clip(slide, 0, arc.segment[segment])
            guess = arc.distance[segment] + slide
            found.append((guess - slide + inside, offset - inside[:, None] * along))
        (first, first_gap), (second, second_gap) = found
        better = dot(second_gap, second_gap) < dot(first_gap, first_gap)
        return np.where(better, second, first), np.where(better[:, None], second_gap, first_gap)


@dataclass(frozen=True)
class Candidate:
    """Round Gaussians for each line. A ring's last repeats its first."""

    keys: Runs
    means: Floats
    looseness: Floats
    anchor: Floats
    """For each key-point, the distance along its line that it stands for"""

    def select(self, which: Array) -> "Candidate":
        return self.taken(*self.keys.select(which))

    def taken(self, keys: Runs, index: Ints) -> "Candidate":
        return Candidate(keys, self.means[index], self.looseness[index], self.anchor[index])

    def replaced(self, which: Ints, others: "Candidate") -> "Candidate":
        """With `others` in place of the strokes `which`."""
        keys = Runs.of(np.append(self.keys.counts, others.keys.counts))
        values = (
            np.concatenate([getattr(self, name), getattr(others, name)]) for name in ("means", "looseness", "anchor")
        )
        order = np.arange(len(self.keys))
        order[which] = len(order) + np.arange(len(which))
        return Candidate(keys, *values).select(order)

    @cached_property
    def spacing(self) -> Floats:
        return mean_spacing(Lines(self.means, self.keys).arc)


class Trial:
    """A candidate's trajectory, measured against its lines both ways."""

    def __init__(self, candidate: Candidate, lines: Lines, closed: bool) -> None:
        keys, self.candidate = candidate.keys, candidate
        precisions = candidate.looseness[:, None, None] ** -2.0
        # Round Gaussians make each axis the same scalar problem.
        self.tracker = LQTSolver(interval_of(4, 0.5, 1), keys, precisions, "closed" if closed else "stop")
        self.states = self.tracker.solve_mean(candidate.means.T[..., None])
        points = self.tracker.positions(self.states, SAMPLES).reshape(len(self.states), -1).T.copy()
        path = Lines(points, Runs(keys.offsets * SAMPLES))

        travelled = path.arc.distance.reshape(-1, SAMPLES)
        fraction = (travelled - travelled[:, :1]) / (
            path.arc.segment.reshape(-1, SAMPLES).sum(axis=1, keepdims=True) + TINY
        )
        guess = candidate.anchor[:, None] + fraction * np.diff(candidate.anchor, append=0)[:, None]
        beside, overshoot = lines.feet(path, guess.ravel())
        beside[path.runs.first], beside[path.runs.last] = 0, lines.arc.length
        lane = np.append(0, np.cumsum(np.ceil(lines.arc.length) + 1))[:-1]
        rising = np.maximum.accumulate(beside + path.runs.repeat(lane))
        sample = np.interp(lines.arc.distance + lines.runs.repeat(lane), rising, np.arange(len(rising)))
        missed = path.feet(lines, np.interp(sample, np.arange(len(rising)), path.arc.distance))[1]

        self.gap = -overshoot
        """For each sample, the longest way by which it should move"""
        self.distance, miss, sample = norm(overshoot), norm(missed), np.rint(sample).astype(np.intp)
        np.maximum.at(self.distance, sample, miss)
        worst = miss == self.distance[sample]
        self.gap[sample[worst]] = missed[worst]
        self.error = path.runs.max(self.distance)
        self.anchor = rising[::SAMPLES] - keys.repeat(lane)
        self.anchor[keys.last] = lines.arc.length
