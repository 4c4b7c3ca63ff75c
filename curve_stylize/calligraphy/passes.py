"""Going over a stroke several times."""

from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..geometry.runs import Runs
from ..randomness import hash_integers
from ..settings.groups import Hand
from ..strokes import FILLED, OPACITY, Strokes
from .trajectory import Gaussians, solve_trajectories

# Of the first pass's, so that it stays the main line. Chosen by eye.
_LATER_OPACITY = 0.6
_LATER_RADIUS = 0.7


def draw_passes(gaussians: Gaussians, hand: Hand, seed: int, steps: int) -> Strokes:
    """Go over each stroke `hand.passes` times, the later ones lighter. A dot, or a fill's outline, is drawn once."""
    if hand.passes == 1:
        return solve_trajectories(gaussians, hand, seed, steps)
    is_filled = gaussians.keypoints.stroke_data.get(FILLED, np.zeros(len(gaussians.keypoints), bool))
    is_dot = gaussians.spacing == 0
    passes = Runs.of(np.where(is_filled | is_dot, 1, hand.passes))
    repeated = gaussians.select(passes.run_index)
    keypoints = _vary_later_passes(repeated.keypoints, passes.index_in_run)
    return solve_trajectories(replace(repeated, keypoints=keypoints), hand, seed, steps)


def _vary_later_passes(keypoints: Strokes, pass_number: Ints) -> Strokes:
    """Lighten the strokes whose `pass_number` (strokes,) is above 0, and give each a wobble of its own."""
    is_later = pass_number > 0
    radius = keypoints.radius * keypoints.runs.repeat(np.where(is_later, _LATER_RADIUS, 1.0))
    opacity = keypoints.point_data.get(OPACITY, 1.0) * keypoints.runs.repeat(np.where(is_later, _LATER_OPACITY, 1.0))
    stroke_seeds = np.where(is_later, hash_integers(keypoints.pattern, pass_number), keypoints.pattern)
    return replace(keypoints.with_values(radius=radius, **{OPACITY: opacity}), pattern=stroke_seeds)
