"""Making the decoder use all of a style's examples.

The likeliest path circles on the blandest piece, where jumps are cheapest, and a rugged coast comes out smooth.
So each state gets a toll, raised where trial decodings use it too often and lowered where too seldom.
"""

import numpy as np

from ...arrays import Floats
from ...geometry.runs import Runs
from ...geometry.vectors import round_stable
from ...randomness import hash_integers
from ..examples import STEPS
from .emissions import BEND
from .viterbi import STARTS, BeamViterbi, Sequences, luck_keys

_ROUNDS = 14
_TRIALS = 120
_MOTIFS = (2, 3, 5, 8, 12, 24)
_SPREAD = np.hanning(9) / 4  # a state shares its use with its neighbours, so few trials are enough


def tolls(beam: BeamViterbi, states: int, chance: float) -> Floats:
    """A cost for each state, found on seeded lines about as long and as bent as a sketch's."""
    steps, toll = Runs.of(np.resize(_MOTIFS, _TRIALS) * STEPS), np.zeros(states)
    for trial in range(_ROUNDS):
        keys = hash_integers(trial, np.arange(_TRIALS))
        bend = (hash_integers(steps.repeat(keys), steps.index_in_run // (2 * STEPS), 1) / 2**30 - 1) ** 3
        symbol, still = BEND.bins // 2 + round_stable(2.4 * bend), np.zeros(steps.total, complex)
        lines = Sequences(
            steps, symbol, luck_keys(keys, steps), still, states + keys % STARTS, np.full(_TRIALS, states)
        )
        use = np.bincount(beam.decode(lines, chance, toll=toll), minlength=states) * states / steps.total
        excess = np.log(np.convolve(np.pad(use, 4, "edge"), _SPREAD, "valid") + 0.25)
        toll += 0.26 * 0.87**trial * (excess - excess.mean())
    return toll - toll.min()
