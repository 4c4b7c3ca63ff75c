"""The stage that redraws each stroke as a movement: it fits a few Gaussians, and tracks them by LQT."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..geometry.arc_length import CurveSamples
from ..geometry.fractions import decode_fractions, encode_fractions
from ..geometry.projection import refine_distances
from ..recipe import Recipe
from ..settings.groups import Hand
from ..strokes import KEEPS_SHAPE, NORMAL, OPACITY, Strokes
from .stage import Context, Stage

_STEPS = 20  # points in each interval between key-points; chosen by eye as enough to look smooth
_FRACTION = "fraction before the hand"  # point data that tells which place on the drawn line a point stands for


@dataclass(frozen=True)
class HandStage(Stage):
    settings: Hand

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        return cls(recipe.only(Hand)) if recipe.hand else None

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        keeps_shape = strokes.flags(KEEPS_SHAPE)
        if keeps_shape.all():
            return strokes
        if keeps_shape.any():
            return Strokes.merge([self.run(strokes.select(~keeps_shape), context), strokes.select(keeps_shape)])
        if _is_even(strokes):
            return self._redraw(strokes, context.seed)
        # The few key-points can't hold a width or an opacity that changes between them, so those are read afterwards.
        trajectories = self._redraw(make_even(strokes), context.seed)
        return restore_width_and_opacity(trajectories, strokes)

    def _redraw(self, strokes: Strokes, seed: int) -> Strokes:
        from ..calligraphy.fit.search import fit_for_hand  # so that a look with no hand needn't load the solver
        from ..calligraphy.passes import draw_passes

        # The fit needs only the planes. Other stroke data changes with the size, and would rule out reusing it.
        bare = replace(strokes, stroke_data={NORMAL: strokes.stroke_data[NORMAL]})
        gaussians = fit_for_hand(bare, self.settings)
        keypoints = replace(gaussians.keypoints, stroke_data=strokes.stroke_data)
        return draw_passes(replace(gaussians, keypoints=keypoints), self.settings, seed, _STEPS)


def _is_even(strokes: Strokes) -> bool:
    """Whether every stroke has one width and one opacity all along."""
    runs = strokes.runs
    opacity = strokes.point_data.get(OPACITY, np.ones(runs.total))
    return all((runs.max(values) == runs.min(values)).all() for values in (strokes.radius, opacity))


def make_even(strokes: Strokes) -> Strokes:
    """Return the strokes with a radius of 1 and no opacity, and labelled so that their places can be found again."""
    numbered = replace(strokes, source=np.arange(len(strokes)))
    point_data = {OPACITY: None, _FRACTION: encode_fractions(strokes.arc)}
    return numbered.with_values(radius=np.ones(strokes.runs.total), **point_data)


def restore_width_and_opacity(trajectories: Strokes, drawn: Strokes) -> Strokes:
    """Undo `make_even`. The drawn values multiply those of the trajectories, whose later passes are lighter."""
    places = _find_drawn_places(trajectories, drawn)
    result = trajectories.with_values(radius=trajectories.radius * places.read(drawn.radius), **{_FRACTION: None})
    if OPACITY in drawn.point_data:
        opacity = result.point_data.get(OPACITY, 1.0) * places.read(drawn.point_data[OPACITY])
        result = result.with_values(**{OPACITY: opacity})
    return replace(result, source=drawn.source[result.source])


def _find_drawn_places(trajectories: Strokes, drawn: Strokes) -> CurveSamples:
    """For each point of the trajectories, the nearest place on the part of the drawn line that it stands for."""
    line = trajectories.runs.repeat(trajectories.source)
    guess = decode_fractions(trajectories.point_data[_FRACTION], drawn.closed[line]) * drawn.arc.length[line]
    distance = refine_distances(drawn.positions, drawn.arc, line, trajectories.positions, guess)
    return drawn.arc.locate(line, distance)
