"""The pipeline's hand stage: redraw strokes as movements."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..calligraphy.fit.search import fit_keypoints
from ..calligraphy.passes import draw_passes
from ..geometry.fractions import decode_fractions, encode_fractions
from ..geometry.projection import refine_distances
from ..recipe import Recipe
from ..settings.groups import Hand
from ..strokes import OPACITY, Strokes
from .stage import Context, Stage

_STEPS = 20
_FRACTION = "fraction before the hand"


@dataclass(frozen=True)
class HandStage(Stage):
    settings: Hand

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        return cls(recipe.only(Hand)) if recipe.hand else None

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        return _redraw_by_hand(strokes, self.settings, context.seed)


def _redraw_by_hand(strokes: Strokes, hand: Hand, seed: int) -> Strokes:
    """The few key-points can't hold a width or an opacity that changes between them, so those are read afterwards."""
    runs = strokes.runs
    opacity = strokes.point_data.get(OPACITY, np.ones(runs.total))
    if all((runs.max(values) == runs.min(values)).all() for values in (strokes.radius, opacity)):
        return draw_passes(fit_keypoints(strokes, hand.tolerance), hand, seed, _STEPS)
    even = replace(strokes, source=np.arange(len(strokes)))
    even = even.with_values(radius=np.ones(runs.total), **{OPACITY: None, _FRACTION: encode_fractions(strokes.arc)})
    result = draw_passes(fit_keypoints(even, hand.tolerance), hand, seed, _STEPS)

    line = result.runs.repeat(result.source)
    guess = decode_fractions(result.point_data[_FRACTION], strokes.closed[line]) * strokes.arc.length[line]
    places = strokes.arc.locate(line, refine_distances(strokes.positions, strokes.arc, line, result.positions, guess))
    result = result.with_values(radius=result.radius * places.read(strokes.radius), **{_FRACTION: None})
    if OPACITY in strokes.point_data:
        result = result.with_values(**{OPACITY: result.point_data.get(OPACITY, 1.0) * places.read(opacity)})
    return replace(result, source=strokes.source[result.source])
