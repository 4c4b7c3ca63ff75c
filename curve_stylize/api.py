"""The functions for scripts that take loose settings. Each refuses, by name, one that it can't honour."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .calligraphy.fit.search import fit_keypoints
from .calligraphy.passes import draw_passes
from .calligraphy.trajectory import SPREAD, STEPS, Gaussians, mean_spacing
from .errors import StylizeError
from .geometry.planes import TOP
from .geometry.runs import Runs
from .lettering.colour import colour_strokes
from .lettering.fonts import load_font
from .lettering.typed import DEFAULT_WRITING_PRESET
from .lettering.writing import fit_text, split_settings
from .library import preset
from .preparation import make_usable
from .proposals import Proposal, Proposals
from .recipe import Recipe
from .settings.groups import DrawOn, Hand
from .settings.refusal import refuse_settings, require_hand
from .strokes import NORMAL, Strokes
from .style.examples import Style
from .style.learning.learn import learn as learn_style
from .style.learning.learners import LEARNERS

_MOST_STEPS = 10_000  # points between two key-points; more can only be a slip, and would fill the memory
_PEN_RADIUS = 0.03  # of the key-points' spacing; chosen by eye
_DOT_RADIUS = 0.01  # in the means' units, since a dot has no spacing to go by


def trajectory(
    means: ArrayLike | Sequence[ArrayLike],
    covariances: ArrayLike | Sequence[ArrayLike] | None = None,
    closed: ArrayLike = False,
    *,
    steps: int = STEPS,
    **settings: Any,
) -> Strokes:
    """The movement through Gaussians with means (m, d) and covariances (m, d, d), or through lists of such.

    `settings` are `seed` and the hand's, except those of the fit: order, hold, looseness, wobble, passes and so on.
    """
    recipe = _trajectory_recipe(settings)
    if not 1 <= steps <= _MOST_STEPS:
        raise StylizeError(f"steps must be from 1 to {_MOST_STEPS:,}, not {steps}")
    all_means, all_covariances = _as_batch(means, covariances)
    keypoints = Strokes.from_polylines(all_means, closed)
    if not len(keypoints):
        return keypoints
    gaussians = _make_gaussians(keypoints, all_covariances)
    return replace(draw_passes(gaussians, recipe.only(Hand), recipe.seed, steps), stroke_data={})


def _trajectory_recipe(settings: Mapping[str, Any]) -> Recipe:
    recipe = Recipe().changed(**settings)
    not_the_hands = settings.keys() - Hand.declared().keys() - {"seed"}
    refuse_settings(settings, not_the_hands, "a trajectory is only a movement. Pass it to apply for a style or ink")
    refuse_settings(settings, ["true_curves"], "there is no drawn line to be true to")
    refuse_settings(settings, ["tolerance"], "the key-points are already chosen. Give it to fit_gaussians")
    require_hand(settings)
    return recipe


def _as_batch(means: Any, covariances: Any) -> tuple[Any, Any]:
    """Return a list of each, though they were given for one stroke."""
    is_one_stroke = len(means) > 0 and np.ndim(means[0]) < 2
    if not is_one_stroke:
        return means, covariances
    return [means], None if covariances is None else [covariances]


def _make_gaussians(keypoints: Strokes, covariances: Sequence[ArrayLike] | None) -> Gaussians:
    """With no `covariances`, they are round, and in proportion to each stroke's spacing."""
    runs = keypoints.runs
    spacing = mean_spacing(keypoints.arc)
    if covariances is None:
        deviation = SPREAD * runs.repeat(spacing)
        matrices: Floats = deviation[:, None, None] ** 2 * np.eye(3)
    else:
        matrices = _stack_covariances(covariances, runs)

    is_finite = np.isfinite(keypoints.positions).all(axis=1) & np.isfinite(matrices).all(axis=(1, 2))
    if not is_finite.all():
        stroke = runs.run_index[~is_finite][0]
        raise StylizeError(f"Stroke {stroke} has a mean or a covariance that is not a finite number")

    radius = np.where(spacing > 0, _PEN_RADIUS * spacing, _DOT_RADIUS)
    normals = np.tile(TOP, (len(keypoints), 1))
    return Gaussians(replace(keypoints, radius=runs.repeat(radius), stroke_data={NORMAL: normals}), matrices, spacing)


def _stack_covariances(covariances: Sequence[ArrayLike], runs: Runs) -> Floats:
    """Return (key-points, 3, 3). Each stroke has (m, d, d), or one (d, d) for all of its key-points."""
    if len(covariances) != len(runs):
        raise StylizeError(f"There are means for {len(runs)} strokes but covariances for {len(covariances)}")
    matrices = np.zeros((runs.total, 3, 3))
    for index, (given, target) in enumerate(zip(covariances, runs.split(matrices), strict=True)):
        shape = np.shape(given)
        is_2d_or_3d = shape[-2:] in ((2, 2), (3, 3))
        is_one_or_each = shape[:-2] in ((), (len(target),))
        if not (is_2d_or_3d and is_one_or_each):
            raise StylizeError(f"Stroke {index} needs covariances of shape ({len(target)}, d, d), not {shape}")
        dimensions = shape[-1]
        target[:, :dimensions, :dimensions] = given
    return matrices


@dataclass(frozen=True)
class Fit:
    """The Gaussians that were found for one stroke."""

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
    gaussians = fit_keypoints(make_usable(strokes), Hand(tolerance=tolerance).tolerance)
    keypoints = gaussians.keypoints
    covariances = keypoints.runs.split(gaussians.covariances)
    return [Fit(*parts) for parts in zip(keypoints.polylines(), covariances, keypoints.closed.tolist(), strict=True)]


def write(
    text: str,
    recipe: Recipe | None = None,
    *,
    font: str | Path = "script",
    along: Strokes | None = None,
    **settings: Any,
) -> Strokes:
    """Write in the XY plane from the origin, or `along` a stroke.

    `settings` are a Lettering's or a Recipe's, except the draw-on's. A character that can't be made leaves a gap, and
    is named in a warning.
    """
    lettering, recipe = split_settings(recipe or preset(DEFAULT_WRITING_PRESET), settings)
    refuse_settings(settings, DrawOn.declared(), "only Blender and the command can make text draw itself")
    refuse_settings(settings, ["stamp"], "only Blender can draw with an image")
    require_hand(settings)
    written = fit_text(text, load_font(font), lettering, recipe, along)
    if written.note:
        warnings.warn(written.note, stacklevel=2)
    return colour_strokes(written.strokes(), lettering.colour)


def learn(
    examples: Strokes,
    guides: Strokes | None = None,
    *,
    absolute: bool = False,
    reading: str = "pattern",
    seen_as: str | None = None,
) -> Style:
    """Learn what the strokes show, with its pressure, opacity, colours and fills. Warn if it doesn't look like them.

    `reading` is "pattern", "outline", "shape" or "fill". The other options are for a pattern. Each of `guides` stands
    for the examples nearest to it. An `absolute` pattern stays upright, where others turn with the line. It is
    `seen_as` a "line", "row", "rows", "strands", "repeat", "motif" or "fill": by default, whichever is likeliest.
    """
    reading = Style.declared()["reading"].check("reading", reading)
    if not LEARNERS[reading].can_be_upright:
        options = {"guides": guides, "absolute": absolute, "seen_as": seen_as}
        given = {name: value for name, value in options.items() if value}
        refuse_settings(given, options, f"that is for the reading 'pattern', not {reading!r}")
        return learn_style(examples, reading=reading)
    proposal = Proposals(examples, guides, absolute).choose(seen_as)
    if proposal.warning:
        warnings.warn(proposal.warning, stacklevel=2)
    return proposal.style


def propose(examples: Strokes, guides: Strokes | None = None, *, absolute: bool = False) -> list[Proposal]:
    """Every way to see the strokes as a pattern, starting with the one that `learn` takes.

    Each has its `style`, what it is `seen_as`, a `summary`, its `resemblance` from 0 to 1, and any `warning`.
    """
    proposals = Proposals(examples, guides, absolute)
    best = proposals.choose()
    return [best, *(proposal for proposal in proposals.ranked if proposal is not best)]
