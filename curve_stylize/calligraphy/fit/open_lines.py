"""The polylines that the fit compares: the drawn lines, and the trajectories that should follow them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Array, Floats, Ints
from ...geometry.arc_length import ArcLength
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, dot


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

    @cached_property
    def arc(self) -> ArcLength:
        return ArcLength(self.points, self.runs, np.zeros(len(self.runs), bool))

    def select(self, which: Array) -> "OpenLines":
        runs, index = self.runs.select(which)
        return OpenLines(self.points.take(index, axis=0), runs)

    def points_at(self, line: Ints, distance: Floats) -> Floats:
        """Return (n, d): the point at each `distance` (n,) along its `line` (n,)."""
        return self.arc.locate(line, distance).read(self.points)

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
