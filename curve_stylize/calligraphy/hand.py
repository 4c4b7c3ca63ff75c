"""The pipeline's hand stage: redraw strokes as movements."""

from dataclasses import replace

import numpy as np

from ..geometry.projection import refine_distances
from ..geometry.runs import Runs
from ..geometry.shares import decode_shares, encode_shares
from ..randomness import hashed
from ..recipe import Recipe
from ..strokes import FILLED, OPACITY, Strokes
from .fitting import fitted
from .gaussians import Gaussians, performed

_STEPS = 20
_SHARE = "share before the hand"


def handwritten(strokes: Strokes, recipe: Recipe) -> Strokes:
    """The few key-points can't hold a width or an opacity that changes between them, so those are read afterwards."""
    runs = strokes.runs
    opacity = strokes.point_data.get(OPACITY, np.ones(runs.total))
    if all((runs.max(values) == runs.min(values)).all() for values in (strokes.radius, opacity)):
        return in_passes(fitted(strokes, recipe.tolerance), recipe, _STEPS)
    even = replace(strokes, source=np.arange(len(strokes)))
    even = even.with_values(radius=np.ones(runs.total), **{OPACITY: None, _SHARE: encode_shares(strokes.ruler)})
    result = in_passes(fitted(even, recipe.tolerance), recipe, _STEPS)

    line = result.runs.spread(result.source)
    guess = decode_shares(result.point_data[_SHARE], strokes.closed[line]) * strokes.ruler.length[line]
    places = strokes.ruler.locate(
        line, refine_distances(strokes.positions, strokes.ruler, line, result.positions, guess)
    )
    result = result.with_values(radius=result.radius * places.read(strokes.radius), **{_SHARE: None})
    if OPACITY in strokes.point_data:
        result = result.with_values(**{OPACITY: result.point_data.get(OPACITY, 1.0) * places.read(opacity)})
    return replace(result, source=strokes.source[result.source])


def in_passes(gaussians: Gaussians, recipe: Recipe, steps: int) -> Strokes:
    """Each stroke gone over `recipe.passes` times, the later ones lighter. A fill's outline is drawn once."""
    if recipe.passes == 1:
        return performed(gaussians, recipe, steps)
    filled = gaussians.keys.stroke_data.get(FILLED, np.zeros(len(gaussians.keys), bool))
    passes = Runs.of(np.where(filled | (gaussians.spacing == 0), 1, recipe.passes))
    repeated = gaussians.select(passes.owner)
    keys, again = repeated.keys, passes.rank > 0
    opacity = keys.point_data.get(OPACITY, 1.0) * keys.runs.spread(np.where(again, 0.6, 1.0))
    keys = keys.with_values(radius=keys.radius * keys.runs.spread(np.where(again, 0.7, 1.0)), **{OPACITY: opacity})
    keys = replace(keys, pattern=np.where(again, hashed(keys.pattern, passes.rank), keys.pattern))
    return performed(replace(repeated, keys=keys), recipe, steps)
