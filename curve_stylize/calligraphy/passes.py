"""Going over a stroke several times."""

from dataclasses import replace

import numpy as np

from ..geometry.runs import Runs
from ..randomness import hash_integers
from ..settings.groups import Hand
from ..strokes import FILLED, OPACITY, Strokes
from .trajectory import Gaussians, solve_trajectories


def draw_passes(gaussians: Gaussians, hand: Hand, seed: int, steps: int) -> Strokes:
    """Each stroke gone over `hand.passes` times, the later ones lighter. A fill's outline is drawn once."""
    if hand.passes == 1:
        return solve_trajectories(gaussians, hand, seed, steps)
    filled = gaussians.keys.stroke_data.get(FILLED, np.zeros(len(gaussians.keys), bool))
    passes = Runs.of(np.where(filled | (gaussians.spacing == 0), 1, hand.passes))
    repeated = gaussians.select(passes.run_index)
    keys, again = repeated.keys, passes.index_in_run > 0
    opacity = keys.point_data.get(OPACITY, 1.0) * keys.runs.repeat(np.where(again, 0.6, 1.0))
    keys = keys.with_values(radius=keys.radius * keys.runs.repeat(np.where(again, 0.7, 1.0)), **{OPACITY: opacity})
    keys = replace(keys, pattern=np.where(again, hash_integers(keys.pattern, passes.index_in_run), keys.pattern))
    return solve_trajectories(replace(repeated, keys=keys), hand, seed, steps)
