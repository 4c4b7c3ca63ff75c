"""The polylines that the fit compares: the drawn lines, and the trajectories that should follow them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Array, Floats, Ints
from ...geometry.arc_length import ArcLength
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, dot, normalize

TURN_ARM = 2.5
"""Tolerances each way, over which a line's turn is measured. A smaller wiggle is not followed."""
CORNER_TURN = np.radians(55)
"""A line that turns so much within those arms has a corner, as far as the fit can tell."""


@dataclass(frozen=True)
class Feet:
    """The nearest places on lines to n points."""

    distance: Floats
    """(n,): along the line"""
    offset: Floats
    """(n, d): from the foot to its point"""


@dataclass(frozen=True)
class OpenLines:
    """One that stands for a ring ends on its first point."""

    points: Floats
    """(points, d)"""
    runs: Runs
    turns: Floats | None = None
    """(points,): for a drawn line, the sharpest turn near each point, in radians"""

    @cached_property
    def arc(self) -> ArcLength:
        return ArcLength(self.points, self.runs, np.zeros(len(self.runs), bool))

    def select(self, which: Array) -> "OpenLines":
        runs, index = self.runs.select(which)
        return OpenLines(self.points.take(index, axis=0), runs, None if self.turns is None else self.turns[index])

    def points_at(self, line: Ints, distance: Floats) -> Floats:
        """Return (n, d): the point at each `distance` (n,) along its `line` (n,)."""
        return self.arc.locate(line, distance).read(self.points)

    def turns_at(self, line: Ints, distance: Floats) -> Floats:
        """Return (n,): the sharpest turn near each `distance` (n,) along its `line` (n,)."""
        assert self.turns is not None
        return self.arc.locate(line, distance).read(self.turns)

    def measure_turns(self, points: Ints, reach: int, closed: bool) -> Floats:
        """Return (n,): the angle by which the line turns within `reach` points each way of these `points` (n,)."""
        is_ring = np.full(len(self.runs), closed)
        here = self.points[points]
        incoming = normalize(here - self.points[self.runs.shift(points, -reach, is_ring)])
        outgoing = normalize(self.points[self.runs.shift(points, reach, is_ring)] - here)
        has_both_arms = incoming.any(axis=1) & outgoing.any(axis=1)
        return np.arccos(dot(incoming, outgoing).clip(-1, 1)) * has_both_arms

    def find_feet(self, others: "OpenLines", guess: Floats) -> Feet:
        """Project each point of `others` on the matching line, near a `guess` (points,) of the distance along it.

        It tries the segment at the guess and the one to which that leads, and takes the nearer foot.
        """
        chords = self.points.take(self.arc.following, axis=0) - self.points
        tangents = chords / (self.arc.segment[:, None] + TINY)
        first, next_guess = self._project_at(others, guess, tangents)
        second, _ = self._project_at(others, next_guess, tangents)
        is_nearer = dot(second.offset, second.offset) < dot(first.offset, first.offset)
        return Feet(
            distance=np.where(is_nearer, second.distance, first.distance),
            offset=np.where(is_nearer[:, None], second.offset, first.offset),
        )

    def _project_at(self, others: "OpenLines", guess: Floats, tangents: Floats) -> tuple[Feet, Floats]:
        """Return the feet on the segments at `guess`, and the distances that they'd have if those ran on for ever."""
        segment = self.arc.locate(others.runs.run_index, guess).before
        offset = others.points - self.points.take(segment, axis=0)
        tangent = tangents.take(segment, axis=0)
        along = dot(offset, tangent)
        within = np.clip(along, 0, self.arc.segment[segment])
        unclipped = self.arc.distance[segment] + along
        return Feet(unclipped - along + within, offset - within[:, None] * tangent), unclipped
