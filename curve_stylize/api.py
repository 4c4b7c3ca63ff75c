"""Calligraphy for scripts, in plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .calligraphy.fit.search import fit_keypoints
from .calligraphy.trajectory import SPREAD, STEPS, Gaussians, mean_spacing, solve_trajectories
from .errors import StylizeError
from .geometry.planes import TOP
from .geometry.runs import Runs
from .preparation import make_usable
from .recipe import Recipe
from .strokes import NORMAL, Strokes


def trajectory(
    means: ArrayLike | Sequence[ArrayLike],
    covariances: ArrayLike | Sequence[ArrayLike] | None = None,
    closed: ArrayLike = False,
    *,
    steps: int = STEPS,
    **settings: Any,
) -> Strokes:
    """The movement through Gaussians with means (m, d) and covariances (m, d, d), or through lists of such.

    `settings` are the hand's, as in a Recipe: order, hold, looseness, free_end, tied, wobble, seed and so on.
    """
    given: Any = means
    spreads: Any = covariances
    if not 1 <= steps <= 10_000:
        raise StylizeError(f"steps must be from 1 to 10,000, not {steps}")
    if len(given) and np.ndim(given[0]) < 2:
        given, spreads = [given], None if spreads is None else [spreads]
    keys = Strokes.from_polylines(given, closed)
    if not len(keys):
        return keys
    spacing = mean_spacing(keys.arc)
    if spreads is None:
        matrices: Floats = (SPREAD * keys.runs.repeat(spacing))[:, None, None] ** 2 * np.eye(3)
    else:
        matrices = _matrices(spreads, keys.runs)
    broken = np.flatnonzero(~keys.runs.min(np.isfinite(keys.positions.sum(axis=1) + matrices.sum(axis=(1, 2)))))
    if len(broken):
        raise StylizeError(f"Stroke {broken[0]} has a mean or a covariance that is not a finite number")
    radius = keys.runs.repeat(np.where(spacing > 0, 0.03 * spacing, 0.01))
    keys = replace(keys, radius=radius, stroke_data={NORMAL: np.tile(TOP, (len(keys), 1))})
    recipe = Recipe().changed(**settings)
    return replace(solve_trajectories(Gaussians(keys, matrices, spacing), recipe, recipe.seed, steps), stroke_data={})


def _matrices(covariances: Sequence[ArrayLike], keys: Runs) -> Floats:
    if len(covariances) != len(keys):
        raise StylizeError(f"There are means for {len(keys)} strokes but covariances for {len(covariances)}")
    matrices = np.zeros((keys.total, 3, 3))
    for index, (given, target) in enumerate(zip(covariances, keys.split(matrices), strict=True)):
        shape = np.shape(given)
        if shape[-2:] not in ((2, 2), (3, 3)) or shape[:-2] not in ((), (len(target),)):
            raise StylizeError(f"Stroke {index} needs covariances of shape ({len(target)}, d, d), not {shape}")
        target[:, : shape[-1], : shape[-1]] = given
    return matrices


@dataclass(frozen=True)
class Fit:
    means: Floats
    """(m, 3)"""
    covariances: Floats
    """(m, 3, 3)"""
    closed: bool

    def trajectory(self, **settings: Any) -> Strokes:
        return trajectory(self.means, self.covariances, self.closed, **settings)


def fit_gaussians(strokes: Strokes, tolerance: float = 0.01) -> list[Fit]:
    """For each stroke, few Gaussians whose trajectory stays within about `tolerance` of its size."""
    if not len(strokes):
        return []
    gaussians = fit_keypoints(make_usable(strokes), Recipe(tolerance=tolerance).tolerance)
    keys = gaussians.keys
    return list(map(Fit, keys.polylines(), keys.runs.split(gaussians.covariances), keys.closed.tolist()))
