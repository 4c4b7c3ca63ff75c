"""A border's HMM. A state is a tile, and the observation is how sharply the line bends. Costs were chosen by eye."""

from functools import lru_cache

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.runs import Runs
from ...randomness import hash_integers
from ...settings.groups import Pattern
from ..borders import Border
from ..hmm.noise import FULL_NOISE
from ..hmm.viterbi import BeamViterbi, Magnet, Sequences
from .likeness import compare_motifs, has_an_up, match_strands
from .stacking import find_stacking
from .tiles import Tiles

_OUT_OF_SEQUENCE_COST = 0.25  # low, since a row in the very order of its example is soon seen to repeat
_MIX_RANGE = 6.0  # Mix at 0 multiplies that by this, and at 1 divides it
_TWIN_COST = 1.5  # of the same tile twice running
_UNSEEN_JOIN = 0.5  # of the mean unlikeness, for last tile to first: nothing shows whether they may follow each other
_BENDS = np.array([0, 0.3, 0.6, 1.0])  # radians in one motif: the observation's symbols
_WIDE_ON_BEND_COST = 2.0  # for each radian, and each square motif of a tile's width
_FULL_MAGNET = 0.6  # per square motif by which the tiles have run ahead of the line, or behind it

_LONGEST_BEAT = 6  # tiles after which a border comes round
_SAME_COST = 1.5  # by which a shorter round may be worse than the best, and still be the beat
_LONGEST_SEQUENCE = 360  # tiles; the decoder takes no more than 384, and every beat divides this
_BEAM = 32


class BorderModel:
    def __init__(self, border: Border, follow: float, mix: float) -> None:
        self.tiles = tiles = Tiles(border)
        self.stacking = find_stacking(tiles)
        self.has_an_up = has_an_up(tiles)
        strand_cost, self._goes_on_as = match_strands(tiles)
        splice = strand_cost[1:, :-1] + _price_changes_of_motif(compare_motifs(tiles))
        self.beat, self._good_seams = _find_beat(splice)
        """The number of tiles on a ring must be a multiple of this"""

        jump = _OUT_OF_SEQUENCE_COST * _MIX_RANGE ** (1 - 2 * mix)
        between = splice + jump * (1 - np.eye(len(tiles), k=1)) + _TWIN_COST * np.eye(len(tiles))
        # A sequence starts as if after a seam's tile. It ends in that tile, or one like it, or in the free last column.
        ending = compare_motifs(tiles) + strand_cost[1:, 1:]
        transition = np.hstack([between, ending, np.zeros((len(tiles), 1))])
        emission = 2 * follow * _WIDE_ON_BEND_COST * np.outer(_BENDS, tiles.widths**2 * (tiles.motifs.counts > 0))
        emission -= emission.min(axis=1, keepdims=True)
        self._viterbi = BeamViterbi(transition, emission, width=min(_BEAM, len(tiles)))

    def choose_tiles(
        self, steps: Runs, closed: Bools, bend: Floats, room: Floats, seeds: Ints, settings: Pattern
    ) -> Ints:
        """Return (steps,). Each step has its `bend` and the `room` for its tile; `closed` and `seeds` are (lines,)."""
        count = len(self.tiles)
        sequences = Runs(np.append(np.flatnonzero(steps.index_in_run % _LONGEST_SEQUENCE == 0), steps.total))
        line = steps.run_index[sequences.first]
        seam = self._good_seams[seeds[line] % len(self._good_seams)]
        ends_freely = (sequences.last == steps.last[line]) & ~closed[line]
        observed = Sequences(
            steps=sequences,
            symbol=np.abs(bend[:, None] - _BENDS).argmin(axis=1),
            noise_offset=hash_integers(steps.repeat(seeds), steps.index_in_run),
            movement=room + 0j,
            start_row=seam,
            end_column=np.where(ends_freely, 2 * count, count + seam),
        )
        magnet = Magnet(
            _FULL_MAGNET * settings.magnetism, self.tiles.widths + 0j, np.zeros(count, complex), np.ones(count)
        )
        return self._viterbi.decode(observed, 2 * FULL_NOISE * settings.variation, magnet)

    def link_strands(self, before: Ints, after: Ints) -> Ints:
        """Return (n, strands): for each strand of the tiles `before` (n,), which it goes on as in those `after`."""
        return self._goes_on_as[before + 1, after]


def _price_changes_of_motif(unlikeness: Floats) -> Floats:
    """Return (tiles, tiles). A good jump lands on a tile like the true next, and leaves one like the true last."""
    like_next = np.pad(unlikeness[1:], ((0, 1), (0, 0)))
    like_last = np.pad(unlikeness[:, :-1], ((0, 0), (1, 0)))
    witnesses = np.full(unlikeness.shape, 2.0)
    witnesses[-1] -= 1
    witnesses[:, 0] -= 1
    cost = (like_next + like_last) / np.maximum(witnesses, 1)
    cost[-1, 0] = _UNSEEN_JOIN * unlikeness.mean()
    return np.asarray(cost)


def _find_beat(splice: Floats) -> tuple[int, Ints]:
    """Return the fewest tiles after which the border comes round well, and the tiles that lie on such a round."""
    rounds = []
    paths = splice
    for _ in range(_LONGEST_BEAT):
        rounds.append(paths.diagonal())
        paths = np.array([(row[:, None] + splice).min(axis=0) for row in paths])
    is_good = np.array(rounds) <= np.min(rounds) + _SAME_COST
    shortest = int(is_good.any(axis=1).argmax())
    return shortest + 1, np.flatnonzero(is_good[shortest])


@lru_cache(maxsize=16)
def train_border(border: Border, follow: float, mix: float) -> BorderModel:
    return BorderModel(border, follow, mix)
