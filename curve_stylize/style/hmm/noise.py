"""Seeded noise in the decoder's costs. Without it, equal lines would all get the same likeliest path."""

from ...arrays import Ints
from ...geometry.runs import Runs
from ...randomness import hash_integers

FULL_NOISE = 1.8
"""The largest random cost of one step, when Variation is 1. Chosen by eye."""

_STEPS_A_DRAW = 24  # three motifs, after which the noise favours other parts of the examples


def draw_noise_offsets(sequence_seeds: Ints, steps: Runs) -> Ints:
    """Return (steps,), from (sequences,) seeds. State `s` reads the table of noise at `s` plus its step's offset.

    The offset falls by one a step, so a path that copies an example in order keeps reading the same number. The noise
    thus favours whole stretches of an example, rather than jumps between lucky states.
    """
    draw = steps.index_in_run // _STEPS_A_DRAW
    return hash_integers(steps.repeat(sequence_seeds), draw) - steps.index_in_run
