"""Lines as short straight pieces in one k-d tree, to find what lies near what."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.arc_length import CurveSamples
from ..geometry.runs import Runs
from ..geometry.vectors import TINY, dot, norm, round_stable
from ..parts import slice_into_parts
from ..strokes import Strokes

if TYPE_CHECKING:
    from scipy.spatial import KDTree

_MOST_SAMPLES = 4_000_000  # they are spaced more widely rather than fill the memory
_MOST_PAIRS = 40  # a sample, on average; in a denser drawing each looks only at its nearest
_NEAREST = 24  # enough to see past its own line and a neighbour
_BURIED = 12  # samples in a cell one sample wide: a scribble, in which nothing can be told apart
_PARALLEL = 1e-12  # the least square of a sine that is divided by
_CELL_MIXERS = np.array([1, 2_097_169, 4_398_046_511_119])  # primes that keep the numbers of near cells apart


@dataclass(frozen=True)
class NearPairs:
    """Samples that lie near each other. Most pairs come both ways round."""

    sample: Ints
    other: Ints
    distance: Floats
    horizon: Floats
    """(samples,): how far each has seen everything. It is infinite unless the drawing is too dense for that"""


class Samples:
    """Each stands for one piece of a line. All arrays are (samples, ...)."""

    def __init__(self, lines: Strokes, spacing: float) -> None:
        arc = lines.arc
        self.lines = lines
        self.spacing = max(spacing, arc.length.sum() / _MOST_SAMPLES)
        self.runs = Runs.of(np.maximum(round_stable(arc.length / self.spacing), 1))
        self.line = self.runs.run_index
        self.length: Floats = self.runs.repeat(arc.length / self.runs.counts)
        """Of its piece, along the line"""
        self.distance: Floats = (self.runs.index_in_run + 0.5) * self.length
        """From the start of its line to its middle"""

        borders = Runs.of(self.runs.counts + 1)
        border_distance: Floats = borders.repeat(arc.length / self.runs.counts) * borders.index_in_run
        places = arc.locate(borders.run_index, border_distance)
        border_positions = places.read(lines.positions)
        start = np.arange(self.runs.total) + self.line
        self.starts = CurveSamples(places.before[start], places.after[start], places.fraction[start])
        """Where its piece starts, for reading the lines' other values"""
        start_position = border_positions.take(start, axis=0)
        chord = border_positions.take(start + 1, axis=0) - start_position
        self.centre: Floats = start_position + chord / 2
        self.half_chord: Floats = norm(chord) / 2
        self.tangent: Floats = chord / (2 * self.half_chord + TINY)[:, None]

    def __len__(self) -> int:
        return self.runs.total

    @cached_property
    def radius(self) -> Floats:
        return self.starts.read(self.lines.radius)

    @cached_property
    def tree(self) -> "KDTree":
        from scipy.spatial import KDTree

        return KDTree(self.centre, balanced_tree=False, compact_nodes=False)

    def find_nearest(self, points: Floats, count: int, reach: float) -> tuple[Ints, Ints, Floats]:
        """Return pairs of one of the (n, 3) `points` and one of its `count` nearest samples, and their distances."""
        distance, sample = self.tree.query(points, count, distance_upper_bound=reach)
        point, rank = np.nonzero(np.isfinite(distance))
        return point, np.asarray(sample)[point, rank], np.asarray(distance)[point, rank]

    def find_pairs(self, reach: float, are_wanted: Callable[[Ints, Ints, Floats], Bools]) -> NearPairs:
        """Their number is bounded by that of the samples, however dense the drawing.

        `are_wanted` is given two arrays of samples and their distances, and must not care which array is which.
        It may be given the pairs in parts.
        """
        horizon = np.full(len(self), np.inf)
        expected_pairs = self._count_cell_mates(reach).sum() * np.pi / 2
        if expected_pairs < _MOST_PAIRS * len(self):
            first, second, distance = self._list_pairs(reach, are_wanted)
            return NearPairs(np.append(first, second), np.append(second, first), np.tile(distance, 2), horizon)

        is_buried: Bools = self._count_cell_mates(self.spacing) > _BURIED
        horizon[is_buried] = 0
        seeing = np.flatnonzero(~is_buried)
        point, other, distance = self.find_nearest(self.centre[seeing], _NEAREST, reach)
        found = np.bincount(point, minlength=len(seeing))
        is_full = found == _NEAREST
        horizon[seeing[is_full]] = distance[(found.cumsum() - 1)[is_full]]
        is_wanted = are_wanted(seeing[point], other, distance)
        return NearPairs(seeing[point[is_wanted]], other[is_wanted], distance[is_wanted], horizon)

    def _list_pairs(self, reach: float, are_wanted: Callable[[Ints, Ints, Floats], Bools]) -> tuple[Ints, Ints, Floats]:
        """Return each wanted pair once, with its distance."""
        pairs = self.tree.query_pairs(reach, output_type="ndarray")
        kept = []
        for part in slice_into_parts(len(pairs)):
            first, second = pairs[part].T
            distance = norm(self.centre.take(first, axis=0) - self.centre.take(second, axis=0))
            is_wanted = are_wanted(first, second, distance)
            kept.append((first[is_wanted], second[is_wanted], distance[is_wanted]))
        first, second, distance = map(np.concatenate, zip(*kept, strict=True))
        return first, second, distance

    def project(self, sample: Ints, points: Floats) -> Floats:
        """Return (n,): how far along its line each `sample` comes nearest to that one of the (n, 3) `points`."""
        ahead = dot(points - self.centre[sample], self.tangent[sample]) / (2 * self.half_chord[sample] + TINY)
        return self.distance[sample] + ahead.clip(-0.5, 0.5) * self.length[sample]

    def find_crossings(self, sample: Ints, other: Ints) -> tuple[Bools, Floats]:
        """Return whether the pieces of each pair cross, and how far on from the middle of `sample`."""
        offset = self.centre[other] - self.centre[sample]
        tangent = self.tangent[sample]
        other_tangent = self.tangent[other]
        cosine = dot(tangent, other_tangent)
        sine_squared = np.maximum(1 - cosine**2, _PARALLEL)
        on_sample = (dot(offset, tangent) - cosine * dot(offset, other_tangent)) / sine_squared
        on_other = cosine * on_sample - dot(offset, other_tangent)
        miss = norm(offset + on_other[:, None] * other_tangent - on_sample[:, None] * tangent)
        is_within = (np.abs(on_sample) <= self.half_chord[sample]) & (np.abs(on_other) <= self.half_chord[other])
        return is_within & (miss < self.spacing), on_sample  # in 3D, one may pass far behind the other

    def _count_cell_mates(self, width: float) -> Ints:
        """Return (samples,): how many share each one's cell, in a grid of that width."""
        cell, counts = find_cells(self.centre, width)
        return counts[cell]


def find_cells(points: Floats, width: Floats | float) -> tuple[Ints, Ints]:
    """Return (n,): the cell of each of `points` (n, 3) in a grid of that `width`, and (cells,): how many each holds."""
    # Rounding about the first point keeps a flat drawing within one slab of cells.
    cells = np.rint((points - points[0]) / width).astype(np.int64) @ _CELL_MIXERS
    _, cell, counts = np.unique(cells, return_inverse=True, return_counts=True)
    return cell, counts
