"""Viterbi decoding of many sequences at once, with a beam.

The beam keeps one survivor for each residue class of states (index mod width). Successors in
sequence never collide, nothing is sorted, and a model no larger than the beam is decoded exactly.
Costs are negative log probabilities in fixed point, with an index packed into their low bits, so
that one integer minimum gives both the best cost and where it came from.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...arrays import Complex2D, Floats, Ints
from ...geometry.runs import Runs
from ...randomness import hash_integers

LONGEST = 384
"""Steps in one sequence. With `DEAREST`, it keeps a path's packed cost within 31 bits."""
DEAREST = 400.0
"""Any larger cost counts as this."""

STARTS = 32
"""Extra rows of the transition matrix, each a different random preference among good first states."""

_LUCKY_RUN = 24  # steps after which chance favours other parts of the examples
_RESOLUTION = 128
_SLOT_BITS, _BLOCK_BITS = 5, 10
_HOPELESS = 12.0  # an emission this far above the best is the tail that the paper thresholds away
_CHUNK = 512  # sequences decoded together, so that a step's arrays stay in the cache


@dataclass(frozen=True)
class Magnet:
    """Eq. 10: each path carries its position, and pays for its distance from where the input wants it."""

    strength: float
    displacement: Complex2D
    """For each state"""
    offset: Complex2D
    """For each state, of its end from its guide"""
    held: Floats
    """For each state, 1 if it can drift and 0 if it can't"""


@dataclass(frozen=True)
class Sequences:
    steps: Runs
    symbol: Ints
    """For each step, what was observed"""
    key: Ints
    """For each step, a key to chance. Paths that go on in sequence keep their luck while it falls by one a step"""
    movement: Complex2D
    """For each step, the input's displacement"""
    before: Ints
    """For each sequence, the row of the transition matrix that it starts from"""
    after: Ints
    """For each sequence, the column that it ends in"""


def luck_keys(keys: Ints, steps: Runs) -> Ints:
    """`Sequences.key`, from a key for each sequence."""
    return hash_integers(steps.repeat(keys), steps.index_in_run // _LUCKY_RUN) - steps.index_in_run


def _fixed(costs: Floats) -> Ints:
    return (np.minimum(costs, DEAREST) * _RESOLUTION + 0.5).astype(np.int32)


@lru_cache(maxsize=4)
def _luck(chance: float) -> Ints:
    return _fixed(hash_integers(np.arange(1 << 16)) / 2**31 * chance) << _SLOT_BITS


def _classes(groups: Ints, width: int) -> Ints:
    """A column of states for each class. Short columns are filled up with repeats."""
    each = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    columns = width // len(each)
    blocks = -(-max(map(len, each)) // columns)
    return np.hstack([np.resize(states, (blocks, columns)) for states in each])


class BeamViterbi:
    """`emission` is (symbols, states). `transition` is from row to column, with extra ones for starts and ends.

    Each of the states' `groups` gets classes of its own, so that a costly change of group isn't pruned before it pays.
    """

    def __init__(self, transition: Floats, emission: Floats, width: int = 16, groups: Ints | None = None) -> None:
        self.transition, self.rows = _fixed(transition), len(transition)
        members = _classes(np.zeros(emission.shape[1], int) if groups is None else groups, width)
        blocks, self.width = members.shape
        width, onward, padded = self.width, self.transition.T[members] << _BLOCK_BITS, emission[:, members]

        # For each symbol, state and residue: the best successor, and the cost of going there.
        best: Ints = np.full((len(emission), width, self.rows), np.iinfo(np.int32).max, np.int32)
        for table, costs in zip(best, padded, strict=True):
            packed = (_fixed(costs) << _BLOCK_BITS) + np.arange(blocks, dtype=np.int32)[:, None]
            for block in np.flatnonzero(costs.min(axis=1) <= costs.min() + _HOPELESS):
                np.minimum(table, onward[block] + packed[block, :, None], out=table)
        best = best.transpose(0, 2, 1).reshape(-1, width)
        self.cost = np.ascontiguousarray(best >> _BLOCK_BITS << _SLOT_BITS)
        self.successor = members.astype(np.int16)[best & ((1 << _BLOCK_BITS) - 1), np.arange(width)].ravel()

    def decode(
        self, sequences: Sequences, chance: float = 0.0, magnet: Magnet | None = None, toll: Floats | None = None
    ) -> Ints:
        """The state of every step. `chance` is the largest random cost of one step, and `toll` one for each state."""
        luck, fee = _luck(chance), None if toll is None else _fixed(toll) << _SLOT_BITS
        states = np.empty(sequences.steps.total, np.intp)
        longest_first = np.argsort(-sequences.steps.counts, kind="stable")
        for start in range(0, len(longest_first), _CHUNK):
            self._decode_chunk(sequences, longest_first[start : start + _CHUNK], luck, fee, magnet, states)
        return states

    def _decode_chunk(
        self, sequences: Sequences, chosen: Ints, luck: Ints, fee: Ints | None, magnet: Magnet | None, out: Ints
    ) -> None:
        """Arrays are (step, sequence, slot). Sequences are longest first, so the unfinished ones are a prefix."""
        counts, width = sequences.steps.counts[chosen], self.width
        time = np.arange(counts[0])[:, None]
        flat = sequences.steps.first[chosen] + np.minimum(time, counts - 1)
        alive = (time < counts).sum(axis=1).tolist()
        table_row, key = sequences.symbol[flat, None] * self.rows, sequences.key[flat, None].astype(np.uint16)
        slots, slot_mask = np.arange(width, dtype=np.int32), (1 << _SLOT_BITS) - 1
        own_row = np.arange(len(chosen))[:, None] * width

        state = np.empty((len(time) + 1, len(chosen), width), np.int16)
        parent = np.empty((len(time), len(chosen), width), np.uint8)
        state[0] = sequences.before[chosen, None]
        cost = np.tile(slots, (len(chosen), 1))
        drift = np.zeros(cost.shape, np.complex64)
        movement = sequences.movement[flat, None].astype(np.complex64)
        for step, count in enumerate(alive):
            rows = table_row[step, :count] + state[step, :count]
            options = self.cost.take(rows.T, axis=0)
            options += cost[:count].T[:, :, None]
            best = np.minimum.reduce(options)
            parent[step, :count] = source = best & slot_mask
            origin = own_row[:count] + source
            state[step + 1, :count] = new = self.successor.take(rows.take(origin) * width + slots)
            best += luck.take(new.view(np.uint16) + key[step, :count])
            if fee is not None:
                best += fee.take(new)
            if magnet:
                drift = (
                    drift.take(origin) + magnet.displacement.take(new) - movement[step, :count]
                ) * magnet.held.take(new)
                away = np.abs(drift - magnet.offset.take(new))
                best += (np.log1p(magnet.strength * away * away) * _RESOLUTION).astype(np.int32) << _SLOT_BITS
            np.add(best - source, slots, out=cost[:count])

        every = np.arange(len(chosen))
        ending = self.transition[state[counts, every], sequences.after[chosen, None]]
        slot = ((cost >> _SLOT_BITS) + ending).argmin(axis=1)
        for step in range(len(alive) - 1, -1, -1):
            count = alive[step]
            place = own_row[:count, 0] + slot[:count]
            out[flat[step, :count]] = state[step + 1].take(place)
            slot[:count] = parent[step].take(place)
