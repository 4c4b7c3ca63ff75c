"""The stage that reads the recorded times, before a style makes new points that have none."""

from dataclasses import dataclass
from typing import Self

from ..pace import read_recorded_pace
from ..recipe import Recipe
from ..strokes import Strokes
from .stage import Context, Stage


@dataclass(frozen=True)
class RecordedPaceStage(Stage):
    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self:
        return cls()

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        return read_recorded_pace(strokes)
