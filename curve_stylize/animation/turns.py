"""The turns that a pen takes. A stroke is one, and so are all the marks of a border, which grow along their line."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..geometry.fractions import fractions_along
from ..geometry.runs import Runs
from ..geometry.vectors import TINY
from ..strokes import GROWS_AFTER, GROWS_ALONG, GROWTH, Strokes

BORDER = "border"
"""Stroke data: a number that the marks along one line share. Where it is absent, their source is that."""

_MARKS_AT_ONCE = 3  # about so many of a border's marks are under way together; chosen by eye
_QUICKEST_MOTIF = 0.01  # of its line, so that one with no width along the line is still seen to be drawn
_SLOWEST_MOTIF = 0.1  # of its line, so that one on a short line doesn't lag far behind the pen


@dataclass(frozen=True)
class Turns:
    turn: Ints
    """(strokes,): each one's. They are numbered in the order of their first strokes"""
    growth: Floats
    """(strokes, 3): their GROWTH"""

    @classmethod
    def of(cls, strokes: Strokes, is_unseen: Bools) -> "Turns":
        growth = strokes.stroke_data.get(GROWTH, np.zeros((len(strokes), 3))) * ~is_unseen[:, None]
        border = strokes.stroke_data.get(BORDER, strokes.source)
        label = np.where(growth[:, 2] > 0, border, -1 - np.arange(len(strokes)))
        _, first, inverse = np.unique(label, return_index=True, return_inverse=True)
        return cls(np.unique(first[inverse], return_inverse=True)[1], growth.astype(float))

    @cached_property
    def _members(self) -> tuple[Runs, Ints]:
        return Runs.of(np.bincount(self.turn)), np.argsort(self.turn, kind="stable")

    @property
    def is_mark(self) -> Bools:
        return self.growth[:, 2] > 0

    def max(self, values: Array) -> Array:
        """Return (turns,), from (strokes,)."""
        runs, strokes = self._members
        return runs.max(values[strokes])

    def measure_durations(self, duration: Floats) -> Floats:
        """Return (turns,), from how long each stroke would take alone."""
        return np.maximum(self.max(duration), np.bincount(self.turn, duration) / _MARKS_AT_ONCE)

    def trace(self, lines: Strokes) -> tuple[Runs, Ints]:
        """Return the points of each turn, from its beginning to its end. A border's are in order along its line."""
        point_turn = lines.runs.repeat(self.turn)
        return Runs.of(np.bincount(point_turn)), np.lexsort((_spread(lines, self.growth[:, :2]), point_turn))

    def time_marks(self, lines: Strokes, is_backward: Bools) -> Floats:
        """Return (points,): for marks, when the pen is there as a fraction of their turn. `is_backward` is (turns,)."""
        ends = self.growth[:, :2] * np.where(is_backward[self.turn], -1, 1)[:, None]
        passed = ends.max(axis=1)
        taken = np.ptp(ends, axis=1).clip(_QUICKEST_MOTIF, _SLOWEST_MOTIF)
        is_motif = self.growth[:, 2] == GROWS_AFTER
        ends = np.where(is_motif[:, None], np.column_stack([passed, passed + taken]), ends)
        ends += self.max(-ends.min(axis=1))[self.turn, None]
        return _spread(lines, ends / (self.max(ends.max(axis=1))[self.turn, None] + TINY))

    def list_visits(self, order: Ints, start: Floats) -> Ints:
        """Return the strokes that the pen follows, for turns in this `order`. It stays on a border's strands if any."""
        is_strand = self.growth[:, 2] == GROWS_ALONG
        rank = np.full(self.turn.max() + 1, -1)
        rank[order] = np.arange(len(order))
        rank = rank[self.turn]
        visits = np.flatnonzero((rank >= 0) & (is_strand | ~self.max(is_strand)[self.turn]))
        return visits[np.lexsort((rank[visits], start[visits]))]


def _spread(lines: Strokes, ends: Floats) -> Floats:
    """Return (points,): values that go evenly along each open line, between its `ends` (strokes, 2)."""
    first, last = lines.runs.repeat(ends).T
    fraction = fractions_along(lines.arc)
    fraction[lines.runs.last] = 1  # for a dot too
    return first + fraction * (last - first)
