"""Viterbi decoding (Eq. 5 to 7) of many sequences at once, with a beam.

Costs are negative log probabilities, so the paper's products are sums here, and its maxima are minima.

The beam has one *slot* for each residue class of states (index mod width), which keeps its best survivor. Successors
in sequence never collide, nothing is sorted, and a model no larger than the beam is decoded exactly.

Costs are in fixed point, and *packed*: an index fills their low bits, so that one integer minimum gives both the best
cost and where it came from.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...arrays import Complex2D, Floats, Ints
from ...geometry.runs import Runs
from ...randomness import draw_uniform

MAX_COST = 400.0
"""Any larger cost of a transition or an emission counts as this."""
MAX_STEPS = 384
"""In one sequence. With `MAX_COST`, it keeps a path's packed cost within 31 bits."""

_RESOLUTION = 128  # fixed-point units in a cost of 1
_SLOT_BITS = 5  # so a beam has at most 32 slots
_SLOT_MASK = (1 << _SLOT_BITS) - 1
_BLOCK_BITS = 10  # for a state's place among those that share its slot
_BLOCK_MASK = (1 << _BLOCK_BITS) - 1
_NOISE_TABLE = 1 << 16  # numbers, so that an index of 16 bits wraps round it
_EMISSION_PRUNE_MARGIN = 12.0  # an emission this far above the best is a negligible tail, as in section 4.2
_CHUNK = 512  # sequences decoded together, so that a step's arrays stay in the cache


@dataclass(frozen=True)
class Magnet:
    """Eq. 10: each path carries its position, and pays for its distance from where the input wants it."""

    strength: float
    """The paper's k, per square motif"""
    displacement: Complex2D
    """(states,): from its start to its end, in motifs"""
    offset: Complex2D
    """(states,): of its end from its guide"""
    drift_factor: Floats
    """(states,): 1 if it carries on a path's drift, and 0 if it is laid on the guide"""

    def move(self, drift: Complex2D, state: Ints, movement: Complex2D) -> Complex2D:
        """Return each path's `drift` from the input, after it lays `state` and the input makes its `movement`."""
        return (drift + self.displacement.take(state) - movement) * self.drift_factor.take(state)

    def packed_costs(self, drift: Complex2D, state: Ints) -> Ints:
        """The log of Eq. 10's divisor. The distance leaves out what the example itself strays from its guide."""
        distance = np.abs(drift - self.offset.take(state))
        return (np.log1p(self.strength * distance * distance) * _RESOLUTION).astype(np.int32) << _SLOT_BITS


@dataclass(frozen=True)
class Sequences:
    """The observations that the decoder is to explain."""

    steps: Runs
    symbol: Ints
    """(steps,): what was observed"""
    noise_offset: Ints
    """(steps,), from `draw_noise_offsets`"""
    movement: Complex2D
    """(steps,): the input's displacement, in motifs"""
    start_row: Ints
    """(sequences,): the row of the transition matrix that it starts from"""
    end_column: Ints
    """(sequences,): the column that it ends in"""


@dataclass(frozen=True)
class _Biases:
    """What a step costs beside its transition and emission (section 4.3). The arrays are packed."""

    noise: Ints
    occupancy_penalty: Ints | None
    magnet: Magnet | None


class _Trellis:
    """The survivors of some sequences. These are longest first, so the unfinished ones are always a prefix."""

    def __init__(self, sequences: Sequences, chosen: Ints, width: int) -> None:
        self.lengths = sequences.steps.counts[chosen]
        self.end_column = sequences.end_column[chosen]
        time = np.arange(self.lengths[0])[:, None]
        self.flat_step = sequences.steps.first[chosen] + np.minimum(time, self.lengths - 1)
        """(time, sequences): the index into all steps"""
        self.unfinished: list[int] = (time < self.lengths).sum(axis=1).tolist()
        """For each time, how many sequences go on"""
        self.first_slot = np.arange(len(chosen))[:, None] * width
        """(sequences, 1): where each starts in a flattened (sequences, slots) array"""

        self.state = np.empty((len(time) + 1, len(chosen), width), np.int16)
        """(1 + time, sequences, slots): the start row, and then each survivor's state"""
        self.state[0] = sequences.start_row[chosen, None]
        self.back_pointer = np.empty((len(time), len(chosen), width), np.uint8)
        """(time, sequences, slots): the slot that each survivor came from"""
        self.cost = np.tile(np.arange(width, dtype=np.int32), (len(chosen), 1))
        """(sequences, slots): each survivor's cost so far, packed with its slot"""


class BeamViterbi:
    """`emission` is (symbols, states). `transition` is from row to column, with extra ones for starts and ends.

    Each of the (states,) `groups` gets slots of its own, so that a costly change of group isn't pruned before it pays.
    """

    def __init__(self, transition: Floats, emission: Floats, width: int = 16, groups: Ints | None = None) -> None:
        if groups is None:
            groups = np.zeros(emission.shape[1], int)
        members = _assign_slots(groups, width)
        self.width = members.shape[1]
        self._transition = _to_fixed_point(transition)
        best = _tabulate_steps(self._transition, emission, members)
        # Both tables are (symbols * rows, slots), and the second is flattened.
        self._step_cost = np.ascontiguousarray(best >> _BLOCK_BITS << _SLOT_BITS)
        self._successor = members.astype(np.int16)[best & _BLOCK_MASK, np.arange(self.width)].ravel()

    def decode(
        self,
        sequences: Sequences,
        noise_scale: float = 0.0,
        magnet: Magnet | None = None,
        occupancy_penalty: Floats | None = None,
    ) -> Ints:
        """Return (steps,): the likeliest path of states through each sequence (Eq. 5).

        `noise_scale` is the largest random cost of one step, and `occupancy_penalty` is a cost for each state.
        """
        if (sequences.steps.counts > MAX_STEPS).any():
            raise ValueError(f"A sequence of more than {MAX_STEPS} steps could overflow its cost")
        penalty = None if occupancy_penalty is None else _to_fixed_point(occupancy_penalty) << _SLOT_BITS
        biases = _Biases(_tabulate_noise(noise_scale), penalty, magnet)
        path = np.empty(sequences.steps.total, np.intp)
        longest_first = np.argsort(-sequences.steps.counts, kind="stable")
        for start in range(0, len(longest_first), _CHUNK):
            trellis = _Trellis(sequences, longest_first[start : start + _CHUNK], self.width)
            self._run_forward(trellis, sequences, biases)
            self._backtrack(trellis, path)
        return path

    def _run_forward(self, trellis: _Trellis, sequences: Sequences, biases: _Biases) -> None:
        """Fill the trellis: Eq. 6 picks each survivor's best predecessor, and Eq. 7 weighs it by the observation."""
        symbol_row = sequences.symbol[trellis.flat_step, None] * len(self._transition)
        noise_offset = sequences.noise_offset[trellis.flat_step, None].astype(np.uint16)
        movement = sequences.movement[trellis.flat_step, None].astype(np.complex64)
        slots = np.arange(self.width, dtype=np.int32)
        drift = np.zeros(trellis.cost.shape, np.complex64)

        for time, count in enumerate(trellis.unfinished):
            table_row = symbol_row[time, :count] + trellis.state[time, :count]
            options = self._step_cost.take(table_row.T, axis=0)  # (old slot, sequence, new slot)
            options += trellis.cost[:count].T[:, :, None]
            best = np.minimum.reduce(options)
            old_slot = best & _SLOT_MASK
            parent = trellis.first_slot[:count] + old_slot
            state = self._successor.take(table_row.take(parent) * self.width + slots)

            best += biases.noise.take(state.view(np.uint16) + noise_offset[time, :count])
            if biases.occupancy_penalty is not None:
                best += biases.occupancy_penalty.take(state)
            if biases.magnet:
                drift = biases.magnet.move(drift.take(parent), state, movement[time, :count])
                best += biases.magnet.packed_costs(drift, state)

            trellis.state[time + 1, :count] = state
            trellis.back_pointer[time, :count] = old_slot
            np.add(best - old_slot, slots, out=trellis.cost[:count])

    def _backtrack(self, trellis: _Trellis, path: Ints) -> None:
        """Follow the pointers back from each sequence's best ending, and write its states into the (steps,) `path`."""
        last_state = trellis.state[trellis.lengths, np.arange(len(trellis.lengths))]
        ending_cost = self._transition[last_state, trellis.end_column[:, None]]
        slot = ((trellis.cost >> _SLOT_BITS) + ending_cost).argmin(axis=1)
        first_slot = trellis.first_slot.ravel()
        for time in reversed(range(len(trellis.unfinished))):
            count = trellis.unfinished[time]
            survivor = first_slot[:count] + slot[:count]
            path[trellis.flat_step[time, :count]] = trellis.state[time + 1].take(survivor)
            slot[:count] = trellis.back_pointer[time].take(survivor)


def _to_fixed_point(costs: Floats) -> Ints:
    return (np.minimum(costs, MAX_COST) * _RESOLUTION + 0.5).astype(np.int32)


@lru_cache(maxsize=4)
def _tabulate_noise(noise_scale: float) -> Ints:
    """Return (_NOISE_TABLE,) packed costs."""
    return _to_fixed_point(draw_uniform(np.arange(_NOISE_TABLE)) * noise_scale) << _SLOT_BITS


def _assign_slots(groups: Ints, width: int) -> Ints:
    """Return (blocks, slots): a column of states for each slot. Short columns are filled up with repeats."""
    states_by_group = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    slots_a_group = width // len(states_by_group)
    blocks = int(np.ceil(max(map(len, states_by_group)) / slots_a_group))
    return np.hstack([np.resize(states, (blocks, slots_a_group)) for states in states_by_group])


def _tabulate_steps(transition: Ints, emission: Floats, members: Ints) -> Ints:
    """Return (symbols * rows, slots): the least transition plus emission into each slot, packed with its block.

    Doing this once, at training, is what makes a step's work independent of the number of states.
    """
    blocks, width = members.shape
    packed_transition = transition.T[members] << _BLOCK_BITS  # (blocks, slots, rows)
    block_index = np.arange(blocks, dtype=np.int32)[:, None]
    best: Ints = np.full((len(emission), width, len(transition)), np.iinfo(np.int32).max, np.int32)
    for table, costs in zip(best, emission[:, members], strict=True):
        packed_emission = (_to_fixed_point(costs) << _BLOCK_BITS) + block_index
        is_likely = costs.min(axis=1) <= costs.min() + _EMISSION_PRUNE_MARGIN
        for block in np.flatnonzero(is_likely):
            np.minimum(table, packed_transition[block] + packed_emission[block, :, None], out=table)
    return best.transpose(0, 2, 1).reshape(-1, width)
