"""The stage that turns a flat nib for an accent or a bar, which would be a mere hairline if it ran along the edge."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..geometry.planes import planes_of
from ..geometry.vectors import TINY, as_complex, dot
from ..recipe import Recipe
from ..settings.groups import Ink
from ..strokes import NIB_TURN, NORMAL, Strokes
from .stage import Context, Stage

_LEAST_ANGLE = np.radians(28)  # between the edge and a small mark, at which that has about half of the pen's width
_SMALL = (8.0, 11.0)  # pen radii of length, over which a mark grows into a line that shows even as a hairline
_STRAIGHT = (0.8, 0.9)  # its chord over its length; a mark that is more bent has a thick part anyway


@dataclass(frozen=True)
class SmallMarksStage(Stage):
    settings: Ink

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        has_flat_nib = recipe.ink and recipe.nib and recipe.nib_shape == "flat"
        return cls(recipe.only(Ink)) if has_flat_nib and recipe.hand and not recipe.style else None

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        runs = strokes.runs
        length = strokes.arc.length
        axes = planes_of(strokes.positions, strokes.arc, strokes.stroke_data[NORMAL]).axes[:, :2]
        chord = as_complex(dot(axes, (strokes.positions[runs.last] - strokes.positions[runs.first])[:, None]))
        pen_radius = runs.mean(strokes.radius) * self.settings.width
        smallness = np.interp(length / (pen_radius + TINY), _SMALL, [1, 0])
        straightness = np.interp(np.abs(chord) / (length + TINY), _STRAIGHT, [0, 1])

        own_turn = strokes.point_data.get(NIB_TURN, np.zeros(runs.total))
        edge = self.settings.nib_angle + runs.mean(own_turn)
        from_edge = (np.angle(chord) - edge + np.pi / 2) % np.pi - np.pi / 2
        turn = -np.copysign(np.maximum(_LEAST_ANGLE - np.abs(from_edge), 0), from_edge)
        return strokes.with_values(**{NIB_TURN: own_turn + runs.repeat(turn * smallness * straightness)})
