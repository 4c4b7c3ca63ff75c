"""The stage that keeps a hand near the drawing, and closes the joints that it has opened. A style sees to its own."""

from dataclasses import dataclass
from typing import Self

from ..drawing.mending import bend_through_joints, rein_in
from ..recipe import Recipe
from ..settings.groups import Hand
from ..strokes import Strokes
from .stage import Context, Stage

_LEASH = 0.3  # sizes that a line may stray, for a hand that is no looser than the usual one
_LEASH_A_WOBBLE = 4.0  # times that, further


@dataclass(frozen=True)
class JointsStage(Stage):
    sees_whole_drawing = True

    settings: Hand

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        return cls(recipe.only(Hand)) if recipe.hand else None

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        survey = context.survey
        if survey is None:
            return strokes
        if len(survey.lines) > 1:  # a lone line is no picture, and may swing as it likes
            hand = self.settings
            slack = max(hand.looseness, 1) * (1 + _LEASH_A_WOBBLE * hand.wobble)
            strokes = rein_in(strokes, survey, _LEASH * slack * context.size)
        return bend_through_joints(strokes, survey)
