"""What every stage of the pipeline has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Self

from ..drawing.survey import Survey
from ..parts import split_into_parts
from ..recipe import Recipe
from ..strokes import Strokes


@dataclass(frozen=True)
class Context:
    """What all stages may know, beside their own settings."""

    size: float
    """The length of a typical motif, in the strokes' units. A stage measures its distances in this"""
    seed: int
    is_trajectory: bool
    """Whether the lines are LQT trajectories, from the hand stage, a rig or written text"""
    survey: Survey | None = None
    """Of the drawing as it was before any stage, or None if each stroke is to be redrawn as if it were alone"""


class Stage(ABC):
    """A frozen dataclass that holds its own settings. `pipeline.STAGES` lists them in order."""

    sees_whole_drawing: ClassVar[bool] = False
    """Whether, when there is a survey, it is given all strokes at once, through `run_on_drawing`"""

    @classmethod
    @abstractmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        """Take the stage's settings from a recipe, or return None if it switches the stage off."""

    def check(self, strokes: Strokes, context: Context) -> None:  # noqa: B027
        """Raise a StylizeError if the job is past a limit. All stages are asked before any runs."""

    @abstractmethod
    def run(self, strokes: Strokes, context: Context) -> Strokes:
        """Return at least one stroke for each, in order and with its `source`. The input is left as it is.

        A large drawing comes in parts, so unless the stage `sees_whole_drawing`, a stroke's result must not depend on
        the other strokes.
        """

    def run_on_drawing(self, strokes: Strokes, context: Context) -> Iterator[Strokes]:
        """Yield what `run` returns, in parts. A stage whose results are large may make them one part at a time."""
        results = self.run(strokes, context)
        return map(results.select, split_into_parts(results.runs.counts))
