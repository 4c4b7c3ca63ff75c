"""Lines with evenly spaced points, in which form strokes are compared and merged."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.arc_length import ArcLength
from ...geometry.runs import Runs
from ...geometry.vectors import normalize, round_stable
from ...strokes import Strokes

STEP = 0.004
"""The usual distance between a track's points, in spans: finer than the gap between most overdrawn strokes."""
_FEWEST_POINTS = 16  # so that a small stroke keeps its shape
_MOST_POINTS = 3000  # on one track, which bounds the work on a huge stroke
_MOST_POINTS_IN_ALL = 1_000_000  # which bounds the memory for a dense scribble


@dataclass(frozen=True, eq=False)
class Tracks:
    """Each stands for one stroke, or for several that have been merged. All but `points` are (tracks,)."""

    points: Floats
    """(points, 3)"""
    counts: Ints
    closed: Bools
    span: Floats
    """The size of the drawing that it is part of, by which its distances are judged"""
    family: Ints
    """Only tracks of one family may merge"""
    passes: Floats
    """How many times the pen went over it, on average"""
    spread: Floats
    """How far those passes lie from it, as a root mean square"""

    @classmethod
    def of(cls, strokes: Strokes, span: Floats, family: Ints) -> "Tracks":
        """For strokes that have some length."""
        wanted = np.clip(strokes.arc.length / (STEP * span), _FEWEST_POINTS, _MOST_POINTS)
        wanted *= min(1, _MOST_POINTS_IN_ALL / wanted.sum())
        counts = np.maximum(round_stable(wanted), _FEWEST_POINTS)
        points = sample_evenly(strokes.positions, strokes.arc, counts)
        return cls(points, counts, strokes.closed, span, family, np.ones(len(counts)), np.zeros(len(counts)))

    @classmethod
    def join(cls, parts: Sequence["Tracks"]) -> "Tracks":
        return cls(*(np.concatenate([getattr(part, column.name) for part in parts]) for column in fields(cls)))

    def __len__(self) -> int:
        return len(self.counts)

    def select(self, which: Ints) -> "Tracks":
        _, points = self.runs.select(which)
        return Tracks(self.points[points], *(getattr(self, column.name)[which] for column in fields(self)[1:]))

    def line(self, track: int) -> Floats:
        """Return (n, 3): the points of one."""
        return self.points[self.runs.offsets[track] : self.runs.offsets[track + 1]]

    @cached_property
    def runs(self) -> Runs:
        return Runs.of(self.counts)

    @cached_property
    def arc(self) -> ArcLength:
        return ArcLength(self.points, self.runs, self.closed)

    @cached_property
    def headings(self) -> Floats:
        """(points, 3), of length 1."""
        return normalize(self.points[self.arc.following] - self.points[self.arc.preceding])


def sample_evenly(positions: Floats, arc: ArcLength, counts: Ints) -> Floats:
    """Return (samples, 3): `counts` (lines,) evenly spaced points on each line of `positions` (points, 3)."""
    samples, distance = arc.space_evenly(counts)
    return arc.locate(samples.run_index, distance).read(positions)


def find_nearest_on(points: Floats, line: Ints, queries: Floats, wanted_line: Ints) -> Ints:
    """Return (m,): the nearest of `points` (n, 3) to each of `queries` (m, 3), among those of its `wanted_line` (m,).

    `line` (n,) is the line that each point is on.
    """
    from scipy.spatial import KDTree

    wanted = np.flatnonzero(np.isin(line, wanted_line))
    points, line = points[wanted], line[wanted]
    # A fourth coordinate holds the lines so far apart that each query finds only its own.
    apart = 4 * float(np.ptp(np.vstack([points, queries]) - points[0])) or 1.0
    tree = KDTree(np.column_stack([points, line * apart]), balanced_tree=False)
    return wanted[tree.query(np.column_stack([queries, wanted_line * apart]))[1]]
