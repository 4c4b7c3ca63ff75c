"""The stage that redraws strokes in a learned style. How it does so is up to the style's reading."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from ..arrays import Floats
from ..drawing.layout import lay_out
from ..drawing.patterning import draw_layout
from ..drawing.survey import Survey
from ..errors import StylizeError
from ..geometry.arc_length import ArcLength, CurveSamples
from ..geometry.planes import extents, planes_of
from ..geometry.runs import Runs
from ..parts import POINTS_A_MOTIF, split_into_parts
from ..randomness import hash_integers
from ..recipe import Recipe
from ..settings.groups import Pattern
from ..strokes import FACING, KEEPS_SHAPE, MOTIF, NORMAL, OPACITY, RHYTHM, Strokes
from ..style.examples import CHANNELS, Style
from ..style.readings.reading import Footprint, Lines, Redrawn, StrokeMetrics
from ..style.readings.registry import reading_of
from .pen_lifts import split_at_pen_lifts
from .stage import Context, Stage

MOST_POINTS = 20_000_000
"""In one job, so that a mistyped Size is refused rather than using up the memory."""
_LOOK = {"width", "opacity"}  # the channels that a line gets even if it stays plain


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
        length = strokes.arc.length.sum() / context.size
        points = reading_of(self.style).estimate_points(self.style, self.settings, length)
        if points > MOST_POINTS:
            raise StylizeError(
                f"This size would make about {points:,.0f} points, and the limit is {MOST_POINTS:,}. Use a larger size"
            )

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        numbered = replace(strokes, source=np.arange(len(strokes)))  # the passes of a hand have one source
        footprint = reading_of(self.style).measure_footprint(self.style, self.settings)
        if context.survey and footprint:
            rank = Runs.of(np.bincount(strokes.source)).index_in_run
            passes = [numbered.select(rank == number) for number in range(rank.max() + 1)]
            styled = [self._fit_pattern(lines, footprint, context.survey, context.is_trajectory) for lines in passes]
        else:
            parts = split_into_parts(strokes.runs.counts + POINTS_A_MOTIF * strokes.arc.length / context.size)
            styled = [_apply_style(numbered.select(part), self.style, self.settings, context.size) for part in parts]

        results = [part for part in styled if part is not None]
        stays_as_drawn = np.ones(len(strokes), bool)
        for part in results:
            stays_as_drawn[part.source] = False
        if stays_as_drawn.any():
            plain = numbered.select(stays_as_drawn)
            if context.survey and footprint:
                usual = {name: footprint.plain_channels[name] for name in _LOOK & footprint.plain_channels.keys()}
                plain = _apply_channels(
                    plain, {n: np.full(plain.runs.total, v) for n, v in usual.items()}, self.settings.strength
                )
            results.append(plain)
        result = Strokes.merge(results)
        return replace(result, source=strokes.source[result.source])

    def _fit_pattern(self, strokes: Strokes, footprint: Footprint, survey: Survey, has_moved: bool) -> Strokes | None:
        """Redraw the strokes that have room for any of the pattern, and leave the others out."""
        if has_moved:
            survey = replace(survey, drawn=strokes)
        layout = lay_out(survey, footprint, self.width, self.may_stand)
        if not len(layout.stretches.contour):
            return None
        draw = partial(reading_of(self.style).redraw, self.style, settings=self.settings)
        new = draw_layout(layout, draw, self.settings.seed, footprint.plain_channels)

        places = strokes.arc.locate(new.runs.repeat(new.line), new.distance)
        positions = _weaken(strokes, places, new.local, self.settings.strength)
        result = strokes.regroup(new.line, new.runs, places, positions)
        return _finish(result, new, layout.largest[layout.contours.contour[new.line]], self.settings.strength)


def _apply_style(strokes: Strokes, style: Style, settings: Pattern, size: float) -> Strokes | None:
    """Redraw the strokes that the style suits, and leave the others out."""
    reading = reading_of(style)
    motif = reading.motif_lengths(_measure_strokes(strokes), size)
    is_suited = (motif > 0) & ~strokes.flags(KEEPS_SHAPE)
    if not is_suited.any():
        return None
    strokes = strokes.select(is_suited)
    motif = motif[is_suited]

    planes = planes_of(strokes.positions, strokes.arc, strokes.stroke_data[NORMAL])
    local = planes.to_local(strokes.positions, strokes.runs) / strokes.runs.repeat(motif)[:, None]
    lines = Lines(
        local=local,
        arc=ArcLength(local, strokes.runs, strokes.closed),
        stroke_seeds=hash_integers(settings.seed, strokes.pattern),
        facing=strokes.point_data.get(FACING, np.zeros(len(local))),
    )
    new = reading.redraw(style, lines, settings)
    if new is None:
        return None

    motif = motif[new.line]
    positions = planes.select(new.line).to_world(new.local * new.runs.repeat(motif)[:, None], new.runs)
    return _finish(_move_strokes(strokes, lines, new, positions, settings.strength), new, motif, settings.strength)


def _finish(result: Strokes, new: Redrawn, motif: Floats, strength: float) -> Strokes:
    """Give the new lines their (lines,) `motif` lengths, the examples' channels and their pen lifts."""
    result = _apply_channels(result.with_stroke_data(**{MOTIF: motif}), new.channels, strength)
    return result if new.drawn is None else split_at_pen_lifts(result, new.drawn)


def _weaken(strokes: Strokes, places: CurveSamples, positions: Floats, strength: float) -> Floats:
    """Move the (points, 3) `positions` back toward their `places` on the strokes, unless at full strength."""
    return positions + (1 - strength) * (places.read(strokes.positions) - positions) if strength < 1 else positions


def _measure_strokes(strokes: Strokes) -> StrokeMetrics:
    return StrokeMetrics(
        extent=extents(strokes.positions, strokes.arc),
        length=strokes.arc.length,
        radius=strokes.runs.mean(strokes.radius),
    )


def _move_strokes(strokes: Strokes, lines: Lines, new: Redrawn, positions: Floats, strength: float) -> Strokes:
    """Return the new lines at their (points, 3) `positions`, with the old ones' values. Open ends stay exactly put."""
    places = lines.arc.locate(new.runs.repeat(new.line), new.distance)
    positions = _weaken(strokes, places, positions, strength)
    is_open = ~new.closed
    open_line = new.line[is_open]
    positions[new.runs.first[is_open]] = strokes.positions[strokes.runs.first[open_line]]
    positions[new.runs.last[is_open]] = strokes.positions[strokes.runs.last[open_line]]
    return replace(strokes.regroup(new.line, new.runs, places, positions), closed=new.closed)


def _apply_channels(strokes: Strokes, channels: Mapping[str, Floats], strength: float) -> Strokes:
    """Give the strokes the width, opacity, pace and facing that the examples held."""
    learned = {name: CHANNELS[name] + strength * (values - CHANNELS[name]) for name, values in channels.items()}
    changes: dict[str, Floats] = {}
    if "width" in learned:
        changes["radius"] = strokes.radius * learned["width"]
    if "pace" in learned:
        changes[RHYTHM] = learned["pace"]
    if "opacity" in learned:
        changes[OPACITY] = strokes.point_data.get(OPACITY, 1.0) * learned["opacity"]
    if "facing" in learned:  # a vehicle goes either forward or backward
        changes[FACING] = np.where(learned["facing"] > np.pi / 2, np.pi, 0.0)
    return strokes.with_values(**changes)
