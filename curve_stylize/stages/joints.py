"""The stages that keep strokes meeting where they met as drawn."""

from dataclasses import dataclass
from typing import Self

from ..drawing.mending import bend_through_joints, slide_ends_to_lines
from ..recipe import Recipe
from ..strokes import Strokes
from ..style.readings.registry import reading_of
from .stage import Context, Stage


@dataclass(frozen=True)
class HandJointsStage(Stage):
    sees_whole_drawing = True

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        return cls() if recipe.hand else None

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        return bend_through_joints(strokes, context.survey) if context.survey else strokes


@dataclass(frozen=True)
class ShapeJointsStage(Stage):
    """After a style that replaces whole shapes. A pattern comes back to its joints by itself."""

    sees_whole_drawing = True

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        return cls() if recipe.style and recipe.strength and not reading_of(recipe.style).has_sized_motifs else None

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        return slide_ends_to_lines(strokes, context.survey) if context.survey else strokes
