"""The stage that redraws strokes in a learned style. How it does so is up to the style's reading."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..drawing.layout import lay_out
from ..drawing.survey import Survey
from ..errors import StylizeError
from ..geometry.runs import Runs
from ..recipe import Recipe
from ..settings.groups import Pattern
from ..strokes import COLOURING, FILL_GROUP, FILLED, IS_MARK, KEEPS_SHAPE, UNLINED, Strokes
from ..style.examples import Style
from ..style.readings.registry import reading_of
from .fitting import fit_pattern, fit_wholes, give_look
from .restyling import redraw_alone
from .stage import Context, Stage
from .wreaths import close_wreaths

MOST_POINTS = 20_000_000
"""In one job, so that a mistyped Size is refused rather than using up the memory."""
_MOST_POINTS_A_STROKE = 3_000_000  # a stroke can't be done in parts, and takes about 500 bytes a point


@dataclass(frozen=True)
class StyleStage(Stage):
    """It leaves a MOTIF on the strokes that it redraws, and a RHYTHM if the examples have a pace."""

    sees_whole_drawing = True

    style: Style
    settings: Pattern
    width: float
    """The factor that the ink will put on the line, which a small motif must bear"""
    may_stand: bool
    """Whether a SURFACE is a real one, out of which a pattern can grow"""

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        if not (recipe.style and recipe.strength):
            return None
        return cls(recipe.style, recipe.only(Pattern), recipe.width, may_stand=recipe.plane != "camera")

    def check(self, strokes: Strokes, context: Context) -> None:
        for length, limit, what in (
            (strokes.arc.length.sum(), MOST_POINTS, "points"),
            (strokes.arc.length.max(initial=0), _MOST_POINTS_A_STROKE, "points on one stroke"),
        ):
            points = reading_of(self.style).estimate_points(self.style, self.settings, length / context.size)
            if points > limit:
                raise StylizeError(
                    f"This size would make about {points:,.0f} {what}, and the limit is {limit:,}. Use a larger size"
                )

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        lines = close_wreaths(_renumber(strokes), context.size) if self.style.border else _renumber(strokes)
        results = redraw_alone(lines, self.style, self.settings, context.size)
        return self._colour(_keep_sources(strokes, results))

    def run_on_drawing(self, strokes: Strokes, context: Context) -> Iterator[Strokes]:
        return map(self._colour, self._fit_passes(strokes, context))

    def _colour(self, results: Strokes) -> Strokes:
        """Give the style's colour to every line that has none from a border's picture. A fill keeps its own."""
        colouring = self.style.border.plain_colouring if self.style.border else self.style.colouring
        if self.settings.own_colour or not colouring:
            return results
        is_mark = results.flags(IS_MARK)
        paint = {
            IS_MARK: is_mark | ~(results.flags(UNLINED) | results.flags(FILLED)),
            COLOURING: np.where(is_mark, results.stroke_data.get(COLOURING, 0), np.array(colouring, object)),
            FILL_GROUP: is_mark * results.stroke_data.get(FILL_GROUP, 0),
            UNLINED: results.flags(UNLINED),
        }
        return results.with_stroke_data(**paint)

    def _fit_passes(self, strokes: Strokes, context: Context) -> Iterator[Strokes]:
        assert context.survey
        if not context.is_trajectory:
            yield from self._fit(strokes, context.survey)
            return
        # A hand has moved the lines, and each of its passes is a drawing of its own.
        pass_number = Runs.of(np.bincount(strokes.source)).index_in_run
        results = []
        for number in range(pass_number.max() + 1):
            lines = strokes.select(pass_number == number)
            drawn = _renumber(lines)
            results += [_keep_sources(lines, part) for part in self._fit(drawn, replace(context.survey, drawn=drawn))]
        yield Strokes.merge(results)

    def _fit(self, strokes: Strokes, survey: Survey) -> Iterator[Strokes]:
        footprint = reading_of(self.style).measure_footprint(self.style, self.settings)
        if footprint is None:
            yield fit_wholes(strokes, survey, self.style, self.settings)
        elif strokes.flags(KEEPS_SHAPE).all():
            yield give_look(strokes, footprint, self.settings)
        else:
            if self.style.border and (closed := close_wreaths(strokes, survey.size)) is not strokes:
                strokes, survey = closed, replace(survey, drawn=closed)
            layout = lay_out(survey, footprint, self.width, self.may_stand and self.style.grows)
            yield from fit_pattern(strokes, layout, footprint, self.style, self.settings)


def _renumber(strokes: Strokes) -> Strokes:
    """Each its own source, which the passes of a hand are not."""
    return replace(strokes, source=np.arange(len(strokes)))


def _keep_sources(strokes: Strokes, results: Strokes) -> Strokes:
    """Undo `_renumber` in the results."""
    return replace(results, source=strokes.source[results.source])
