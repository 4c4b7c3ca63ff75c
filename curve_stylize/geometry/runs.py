"""Consecutive runs of a flat array, such as the points of each stroke."""

from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Bools, Ints


class Runs:
    """Run `i` is `values[offsets[i]:offsets[i + 1]]`.

    The reductions, `sum` to `argmax`, turn (items, ...) into (runs, ...), and need every run to be non-empty.
    """

    def __init__(self, offsets: ArrayLike) -> None:
        self.offsets: Ints = np.asarray(offsets, np.intp)
        self.counts: Ints = np.diff(self.offsets)
        self.first: Ints = self.offsets[:-1]
        self.last: Ints = self.offsets[1:] - 1
        self.total = int(self.offsets[-1])

    @classmethod
    def of(cls, counts: ArrayLike) -> "Runs":
        """Make runs with so many items each."""
        return cls(np.append(0, np.cumsum(counts, dtype=np.intp)))

    def __len__(self) -> int:
        return len(self.counts)

    @cached_property
    def run_index(self) -> Ints:
        """(items,): the run that each belongs to."""
        return self.repeat(np.arange(len(self)))

    @cached_property
    def index_in_run(self) -> Ints:
        """(items,): each one's place within its run."""
        return np.arange(self.total) - self.repeat(self.first)

    def repeat(self, per_run: Array) -> Array:
        """Turn (runs, ...) into (items, ...), giving each item its run's value."""
        return np.repeat(per_run, self.counts, axis=0)

    def sum(self, values: Array) -> Array:
        return np.add.reduceat(values, self.first, axis=0)

    def count(self, flags: Bools) -> Ints:
        """Return (runs,): how many of each run's items are flagged."""
        return self.sum(flags.astype(np.intp))

    def max(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.first, axis=0)

    def min(self, values: Array) -> Array:
        return np.minimum.reduceat(values, self.first, axis=0)

    def mean(self, values: Array) -> Array:
        return (self.sum(values).T / self.counts).T

    def argmax(self, values: Array) -> Ints:
        """The flat index of each run's first largest item."""
        is_largest = values == self.repeat(self.max(values))
        return self.min(np.where(is_largest, np.arange(self.total), self.total))

    def sum_before(self, values: Array) -> Array:
        """Return (items,): the sum of the earlier items of the same run, for non-negative values."""
        # Summing fractions keeps a huge run from costing its neighbours their precision.
        totals = self.sum(values)
        scale = self.repeat(np.where(totals > 0, totals, 1.0))
        running = np.append(0.0, np.cumsum(values / scale, dtype=float)[:-1])[: self.total]
        return (running - self.repeat(running[self.first])) * scale

    def shift(self, index: Ints, by: Ints | int, closed: Bools) -> Ints:
        """Return the items `by` places on from `index`, with which it is broadcast.

        It goes round and round a run that is `closed` (runs,), and up to an open one's ends.
        """
        run = self.run_index[index]
        count = self.counts[run]
        place = self.index_in_run[index] + by
        return self.first[run] + np.where(closed[run], place % count, np.clip(place, 0, count - 1))

    def reverse_indices(self, which: Bools) -> Ints:
        """Return (items,): the flat indices that turn the runs flagged in `which` (runs,) back to front."""
        return np.where(self.repeat(which), self.repeat(self.last) - self.index_in_run, np.arange(self.total))

    def select(self, which: Array) -> tuple["Runs", Ints]:
        """The runs picked by a mask or by indices, and the flat indices of their items."""
        picked = Runs.of(self.counts[which])
        return picked, np.arange(picked.total) + picked.repeat(self.first[which] - picked.first)

    def split(self, values: Array) -> list[Array]:
        """Return a view of `values` (items, ...) for each run."""
        return [values[start:stop] for start, stop in pairwise(self.offsets.tolist())]


def repeat_first_point(runs: Runs, closed: Bools | bool) -> tuple[Runs, Ints]:
    """Runs in which each closed one ends on its first item again, and the index of each item."""
    chains = Runs.of(np.where(closed, runs.counts + 1, runs.counts))
    return chains, chains.repeat(runs.first) + chains.index_in_run % chains.repeat(runs.counts)
