"""From a guide's segments to the likeliest states along them (section 4)."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.runs import Runs
from ...randomness import hash_integers
from ...settings.groups import Pattern
from ..hmm.emissions import GuideSteps, observe_symbols
from ..hmm.model import Model
from ..hmm.noise import FULL_NOISE, draw_noise_offsets
from ..hmm.transitions import START_ROWS
from ..hmm.viterbi import Sequences
from .segments import NO_SEGMENT, GuideSegments


def observe_segments(
    model: Model, segments: GuideSegments, stroke_seeds: Ints, is_mirrored: Bools, facing: Floats | None = None
) -> Sequences:
    """Return the paper's observations φ: one sequence for each segment.

    `stroke_seeds` is (lines,), `is_mirrored` is (segments,), and `facing` is the angle wanted at each of the (steps,).
    """
    steps = segments.steps
    movement = segments.movement
    if not model.states.has_absolute:  # a mirrored pattern sees a mirrored guide
        movement = np.where(steps.repeat(is_mirrored), movement.conj(), movement)
    if facing is None:
        facing = np.zeros(steps.total)
    symbol = observe_symbols(model.features, GuideSteps(steps, movement, facing, segments.wiggle))
    index_in_line = Runs.of(np.bincount(segments.line)).index_in_run
    segment_seeds = hash_integers(stroke_seeds[segments.line], index_in_line)

    # Segments that meet without a corner agree on a joint in the examples, so that the seam is like any other point.
    starts_at_seam = (segments.previous != NO_SEGMENT) & ~segments.starts_at_corner
    ends_at_seam = segments.is_continued & starts_at_seam[segments.following]
    state_before_seam = model.choose_seams(symbol[steps.first], segment_seeds)
    state_count = len(model.states)
    return Sequences(
        steps=steps,
        symbol=symbol,
        noise_offset=draw_noise_offsets(segment_seeds, steps),
        movement=segments.movement / steps.repeat(segments.pattern_scale),
        start_row=np.where(starts_at_seam, state_before_seam, state_count + segment_seeds % START_ROWS),
        end_column=np.where(ends_at_seam, state_before_seam[segments.following] + 1, state_count),
    )


def decode_path(model: Model, observed: Sequences, settings: Pattern) -> Ints:
    """Return (steps,): the state of each (Eq. 5), with the settings' Variation and Magnetism."""
    magnet = model.build_magnet(settings.magnetism)
    return model.viterbi.decode(observed, FULL_NOISE * settings.variation, magnet, model.occupancy_penalty)
