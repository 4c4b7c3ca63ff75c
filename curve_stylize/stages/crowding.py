"""The stage that narrows bold ink where it would clog the drawing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from ..drawing.narrowing import narrow_where_tight
from ..recipe import Recipe
from ..strokes import Strokes
from ..style.readings.registry import reading_of
from .stage import Context, Stage


@dataclass(frozen=True)
class CrowdingStage(Stage):
    sees_whole_drawing = True

    is_patterned: bool

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        if recipe.style and recipe.strength and recipe.style.border:
            return None  # its lines are as bold as its picture has them
        return cls(bool(recipe.style and recipe.strength and reading_of(recipe.style).has_sized_motifs))

    def run_on_drawing(self, strokes: Strokes, context: Context) -> Iterator[Strokes]:
        yield self.run(strokes, context)  # it is the last, so parts would only be joined again

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        return narrow_where_tight(strokes, context.survey, not self.is_patterned) if context.survey else strokes
