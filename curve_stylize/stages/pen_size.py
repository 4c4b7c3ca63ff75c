"""The stage that gives small writing a smaller pen, so that the white inside its letters stays open."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats
from ..drawing.samples import Samples
from ..geometry.turning import count_half_turns
from ..geometry.vectors import TINY
from ..recipe import Recipe
from ..strokes import UNLINED, Strokes
from .stage import Context, Stage

# A bend is a line's length for each half-turn, which in writing is a little more than the height of an x.
_BOLDEST = 0.065  # the pen's radius in bends; that is the usual five nib widths to the x-height
_LEAST_OF_DRAWN = 1.0  # the pen's radius over the drawn one, so that bold writing stays bold
_ENCLOSING = (1.2, 1.9)  # half-turns, over which a line goes from an open curve to one with white inside it

# A dot, a bar or a stem is written with the pen of the letter beside it.
_BESIDE = (1.2, 2.0)  # bends of that letter, over which the distance grows too great
_AS_SMALL = (3.0, 5.0)  # the same, over which the stroke grows too long to belong to it


@dataclass(frozen=True)
class PenSizeStage(Stage):
    """It comes before the ink, so that a nib keeps its thicks and thins."""

    sees_whole_drawing = True

    width: float

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        is_wide_hand = recipe.hand and recipe.true_curves and recipe.width > _LEAST_OF_DRAWN
        return cls(recipe.width) if is_wide_hand and not (recipe.style and recipe.strength) else None

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        if context.survey is None:
            return strokes
        factor = 1 - _find_narrowing(context.survey.lines, self.width)
        return strokes.with_values(radius=strokes.radius * strokes.runs.repeat(factor[strokes.source]))


def _find_narrowing(lines: Strokes, width: float) -> Floats:
    """Return (lines,): the share of its width that the pen loses on each drawn line."""
    half_turns = count_half_turns(lines.positions, lines.arc)
    bend = lines.arc.length / np.maximum(half_turns, 1)
    radius = lines.runs.mean(lines.radius) + TINY
    suitable = np.maximum(_BOLDEST * bend / radius, _LEAST_OF_DRAWN)
    enclosing = np.interp(half_turns, _ENCLOSING, [0, 1]) * ~lines.flags(UNLINED)
    narrowing = enclosing * np.maximum(1 - suitable / width, 0)
    letters = np.flatnonzero(narrowing > 0)
    if not len(letters):
        return narrowing

    samples = Samples(lines.select(letters), float(np.median(bend[letters])) / 2)
    distance, nearest = samples.tree.query(lines.runs.mean(lines.positions))
    letter = letters[samples.line[nearest]]
    belonging = np.interp(distance / bend[letter], _BESIDE, [1, 0])
    belonging *= np.interp(lines.arc.length / bend[letter], _AS_SMALL, [1, 0])
    return np.maximum(narrowing, (1 - enclosing) * belonging * narrowing[letter])
