"""The area that a flat edge sweeps, and the largest discs that fit in it.

A *pull* is a stretch of a line in which the edge advances to one side of itself. Its area is bounded by the paths of
the edge's two corners, its *sides*, and by the edge itself at its start and at its end.
All lengths are in nib radii: half the edge's usual length is about 1.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Complex2D, Floats, Ints
from .runs import Runs

SIDES = (-1, 1)
"""The two corners of the edge, as multiples of the vector from its middle to one of them."""

_WINDOW = 2.5  # half edges along the line; a side is not touched by a disc from further away
_HALVINGS = 5  # of the edge, after which a disc's room is nearly linear in its place
_CENTRING = 0.003  # a slight pull to the middle, which decides where the line runs along the edge and has no area
_SMALL = 1e-12  # a squared length that counts as none, and that single floats can hold


class Discs(NamedTuple):
    centre: Complex2D
    radius: Floats


class Pulls:
    """Of open lines, with the edge's `middle`, its `half` vector and the `distance` along the line, all (points,).

    A *place* is a distance on one rising scale for all pulls.
    """

    def __init__(self, middle: Complex2D, half: Complex2D, distance: Floats, lines: Runs) -> None:
        advances_left = (np.diff(middle) * (half[1:] + half[:-1]).conj()).imag > 0
        is_turn = np.zeros(lines.total, bool)
        is_turn[1:-1] = advances_left[1:] != advances_left[:-1]
        is_turn[lines.first] = is_turn[lines.last] = False
        starts = np.union1d(lines.first, np.flatnonzero(is_turn))
        stops = np.union1d(lines.last, np.flatnonzero(is_turn))

        self.runs = Runs.of(stops - starts + 1)
        index = self.runs.repeat(starts) + self.runs.index_in_run
        self.line: Ints = lines.run_index[starts]
        self.middle: Complex2D = middle[index]
        self.half: Complex2D = half[index]
        self.length: Floats = distance[stops] - distance[starts]
        self.start: Floats = np.cumsum(self.length + 1) - self.length
        """(pulls,): the place at which each starts"""
        self.to_distance: Floats = distance[starts] - self.start
        """(pulls,): what turns a place into a distance along the line"""
        self.place: Floats = distance[index] - self.runs.repeat(self.to_distance)

    def read(self, values: Complex2D, place: Floats) -> Complex2D:
        """Return (n,): the `values` (points,) at each `place` (n,)."""
        return np.interp(place, self.place, values)


def pair_with_segments(knots: Floats, runs: Runs, run: Ints, place: Floats, half: Floats) -> tuple[Runs, Ints]:
    """Return the nearby segments for each `place` (n,) on its `run` (n,), where the edge is 2 x `half` (n,) long.

    `knots` (points,) are the rising places of the points of `runs`. A segment is named by its first point.
    """
    first, last = (
        np.clip(np.searchsorted(knots, place + way * _WINDOW * half) - 1, runs.first[run], runs.last[run] - 1)
        for way in (-1, 1)
    )
    pairs = Runs.of(last - first + 1)
    return pairs, pairs.repeat(first) + pairs.index_in_run


class _Segments:
    """From `start` to `stop` (n,), for measuring from points on the real axis."""

    def __init__(self, start: Complex2D, stop: Complex2D) -> None:
        chord = stop - start
        parts = (start.real, start.imag, chord.real, chord.imag)
        self._x, self._y, self._run, self._rise = (part.astype(np.float32) for part in parts)
        self._inverse_square = 1 / (self._run**2 + self._rise**2 + _SMALL)

    def measure_squares(self, x: Floats) -> Floats:
        """Return (n,): the squared distance from each `x` (n,) to its segment."""
        x = x - self._x
        fraction = np.clip((x * self._run - self._y * self._rise) * self._inverse_square, 0, 1)
        return (x - fraction * self._run) ** 2 + (self._y + fraction * self._rise) ** 2


class Edges:
    """The edge as it lies at each `place` (n,) of a `pull` (n,). A *spot* on it runs from -1 to 1."""

    def __init__(self, pulls: Pulls, pull: Ints, place: Floats) -> None:
        self._middle = pulls.read(pulls.middle, place)
        self._half = pulls.read(pulls.half, place)
        self._scale = np.maximum(np.abs(self._half), np.sqrt(_SMALL))
        self._pairs, segment = pair_with_segments(pulls.place, pulls.runs, pull, place, self._scale)
        to_spots = self._half.conj() / self._scale**2

        paths = {side: pulls.middle + side * pulls.half for side in SIDES}
        pair_middle, pair_to_spots = self._pairs.repeat(self._middle), self._pairs.repeat(to_spots)
        self._sides = {
            side: _Segments(*((path[point] - pair_middle) * pair_to_spots for point in (segment, segment + 1)))
            for side, path in paths.items()
        }
        self._ends = [
            _Segments(*((path[point[pull]] - self._middle) * to_spots for path in paths.values()))
            for point in (pulls.runs.first, pulls.runs.last)
        ]

    def measure_to_side(self, side: int, spot: Floats) -> Floats:
        """Return (n,) distances, in half edges."""
        return np.sqrt(self._pairs.min(self._sides[side].measure_squares(self._pairs.repeat(spot))))

    def measure_to_ends(self, spot: Floats) -> Floats:
        """Return (2, n) distances to the pull's start and its end, in half edges."""
        return np.sqrt([end.measure_squares(spot) for end in self._ends])

    def find_midway(self) -> Floats:
        """Return (n,): the spots that are as far from one side as from the other."""
        return self._solve(lambda spot: self.measure_to_side(-1, spot) - self.measure_to_side(1, spot))

    def find_beside(self, side: int) -> Floats:
        """Return (n,): the spots that are as far from that side as from the rest of the boundary."""

        def measure_excess(spot: Floats) -> Floats:
            to_rest = np.minimum(self.measure_to_side(-side, spot), self.measure_to_ends(spot).min(axis=0))
            return side * (to_rest - self.measure_to_side(side, spot))

        return self._solve(measure_excess)

    def fit_discs(self, spot: Floats) -> Discs:
        """Return the largest that fit in the pull, round each `spot` (n,)."""
        room = np.min([*(self.measure_to_side(side, spot) for side in SIDES), *self.measure_to_ends(spot)], axis=0)
        return Discs(self._middle + spot * self._half, room * self._scale)

    def _solve(self, rising: Callable[[Floats], Floats]) -> Floats:
        """Return (n,): the spots at which the function is zero, by bisection and then by a chord."""
        low = np.full(len(self._scale), -1, np.float32)
        width = 2.0
        for _ in range(_HALVINGS):
            width /= 2
            trial = low + width
            low = np.where(rising(trial) + _CENTRING * trial < 0, trial, low)
        below, above = (rising(spot) + _CENTRING * spot for spot in (low, low + width))
        return low + width * np.clip(-below / np.maximum(above - below, _SMALL), 0, 1)
