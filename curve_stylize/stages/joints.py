"""The stage that closes the joints that a hand has opened. A style sees to its own."""

from dataclasses import dataclass
from typing import Self

from ..drawing.mending import bend_through_joints
from ..recipe import Recipe
from ..strokes import Strokes
from .stage import Context, Stage


@dataclass(frozen=True)
class JointsStage(Stage):
    sees_whole_drawing = True

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        return cls() if recipe.hand else None

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        return bend_through_joints(strokes, context.survey) if context.survey else strokes
