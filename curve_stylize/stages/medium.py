"""The stage that says how much of a medium the paper takes: less where the hand is quick or light."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats
from ..geometry.vectors import TINY
from ..media import MEDIA
from ..recipe import Recipe
from ..strokes import FILLED, MEDIUM, OPACITY, Strokes
from .ink import measure_swell
from .stage import Context, Stage
from .timing import estimate_durations

# How much each thing thins the medium, where 1 is as thin as it gets. These were chosen by eye.
_BY_SPEED = 0.8  # per unit of swell, within a stroke
_BY_HASTE = 0.5  # for a whole stroke that was drawn far more quickly than is natural
_BY_PRESSURE = 1.2  # for a drawn width of nothing, against the stroke's mean


@dataclass(frozen=True)
class MediumStage(Stage):
    """It comes before the ink, while the width is still the drawn pressure."""

    name: str

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        return cls(recipe.medium) if recipe.ink and recipe.medium in MEDIA else None

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        runs = strokes.runs
        pressure = strokes.radius / runs.repeat(np.maximum(runs.mean(strokes.radius), TINY))
        thinning = _BY_PRESSURE * (1 - pressure) - _BY_SPEED * measure_swell(strokes)
        thinning += _BY_HASTE * runs.repeat(_measure_haste(strokes, context.size))
        eased = np.clip(thinning, 0, 1) ** 1.5  # so that the fading sets in with no edge
        if MEDIA[self.name].draw_outline:  # a faded one would not hide its fill's edge
            eased[runs.repeat(strokes.flags(FILLED))] = 0
        opacity = strokes.point_data.get(OPACITY, 1.0) * (1 - MEDIA[self.name].fade * eased)
        number = np.full(len(strokes), list(MEDIA).index(self.name) + 1)
        return strokes.with_values(**{OPACITY: opacity}).with_stroke_data(**{MEDIUM: number})


def _measure_haste(strokes: Strokes, size: float) -> Floats:
    """Return (strokes,): 0 at a natural pace or a slower one, and up to 1 for a flick."""
    natural = estimate_durations(strokes.arc.length, size)
    return np.clip(1 - strokes.runs.max(strokes.time) / np.maximum(natural, TINY), 0, 1) * (natural > 0)
