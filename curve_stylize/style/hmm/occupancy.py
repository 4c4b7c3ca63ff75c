"""Making the decoder use all of a style's examples, where the paper notes that it can get stuck (section 4.3).

The likeliest path circles on the blandest piece, where splices are cheapest, and a rugged coast comes out smooth.
So each state gets an occupancy penalty, raised where trial decodings use it too often and lowered where too seldom.
The numbers here were chosen by eye on the bundled examples.
"""

import numpy as np

from ...arrays import Floats
from ...geometry.runs import Runs
from ...geometry.vectors import round_stable
from ...randomness import draw_uniform, hash_integers
from ..examples import STEPS
from .emissions import BEND
from .noise import FULL_NOISE, draw_noise_offsets
from .transitions import START_ROWS
from .viterbi import BeamViterbi, Sequences

_ROUNDS = 14
_FIRST_RATE = 0.26  # of the log of a state's excess use, which one round adds to its penalty
_RATE_DECAY = 0.87  # per round, so that the penalties settle
_LEAST_USE = 0.25  # of an even use; added to all, so that an unused state has a finite log
_USE_WINDOW = np.hanning(9) / 4  # it sums to 1; a state shares its use with its neighbours, so few trials are enough

_TRIAL_LINES = 120  # in each round
_TRIAL_MOTIFS = (2, 3, 5, 8, 12, 24)  # their lengths
_TRIAL_NOISE = FULL_NOISE / 2  # as at the default Variation
_STEPS_A_BEND = 2 * STEPS  # after which a trial line bends anew
_SHARPEST_BEND = 2.4  # bins of BEND either side of straight
_BEND_SEED = 1  # so that the bends don't follow the noise


def fit_occupancy_penalty(viterbi: BeamViterbi, state_count: int) -> Floats:
    """Return (states,) costs, for a model that observes BEND alone."""
    steps = Runs.of(np.resize(_TRIAL_MOTIFS, _TRIAL_LINES) * STEPS)
    penalty = np.zeros(state_count)
    for round_number in range(_ROUNDS):
        lines = _draw_trial_lines(steps, state_count, round_number)
        path = viterbi.decode(lines, _TRIAL_NOISE, occupancy_penalty=penalty)
        use = np.bincount(path, minlength=state_count) * state_count / steps.total  # 1 if all are used evenly
        padded = np.pad(use, len(_USE_WINDOW) // 2, "edge")
        excess = np.log(np.convolve(padded, _USE_WINDOW, "valid") + _LEAST_USE)
        penalty += _FIRST_RATE * _RATE_DECAY**round_number * (excess - excess.mean())
    return penalty - penalty.min()


def _draw_trial_lines(steps: Runs, state_count: int, seed: int) -> Sequences:
    """Random lines, about as long and as bent as a sketch's."""
    line_seeds = hash_integers(seed, np.arange(len(steps)))
    uniform = draw_uniform(steps.repeat(line_seeds), steps.index_in_run // _STEPS_A_BEND, _BEND_SEED)
    bend = (2 * uniform - 1) ** 3  # cubed, so that most are slight
    straight_bin = BEND.bins // 2
    return Sequences(
        steps=steps,
        symbol=straight_bin + round_stable(_SHARPEST_BEND * bend),
        noise_offset=draw_noise_offsets(line_seeds, steps),
        movement=np.zeros(steps.total, complex),
        start_row=state_count + line_seeds % START_ROWS,
        end_column=np.full(len(steps), state_count),
    )
