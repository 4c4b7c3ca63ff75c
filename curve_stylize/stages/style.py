"""The stage that redraws strokes in a learned style. How it does so is up to the style's reading."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats
from ..errors import StylizeError
from ..geometry.arc_length import ArcLength
from ..geometry.planes import extents, planes_of
from ..randomness import hash_integers
from ..recipe import Recipe
from ..settings.groups import Pattern
from ..strokes import FACING, KEEPS_SHAPE, MOTIF, NORMAL, OPACITY, RHYTHM, Strokes
from ..style.examples import CHANNELS, Style
from ..style.readings.reading import Lines, Redrawn, StrokeMetrics
from ..style.readings.registry import reading_of
from .pen_lifts import split_at_pen_lifts
from .stage import Context, Stage

MOST_POINTS = 20_000_000
"""In one job, so that a mistyped Size is refused rather than using up the memory."""


@dataclass(frozen=True)
class StyleStage(Stage):
    """It leaves a MOTIF on the strokes that it redraws, and a RHYTHM if the examples have a pace."""

    style: Style
    settings: Pattern

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        return cls(recipe.style, recipe.only(Pattern)) if recipe.style and recipe.strength else None

    def check(self, strokes: Strokes, context: Context) -> None:
        length = strokes.arc.length.sum() / context.size
        points = reading_of(self.style).estimate_points(self.style, self.settings, length)
        if points > MOST_POINTS:
            raise StylizeError(
                f"This size would make about {points:,.0f} points, and the limit is {MOST_POINTS:,}. Use a larger size"
            )

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        numbered = replace(strokes, source=np.arange(len(strokes)))  # the passes of a hand have one source
        styled = _apply_style(numbered, self.style, self.settings, context.size)
        if styled is None:
            return strokes
        stays_as_drawn = np.bincount(styled.source, minlength=len(strokes)) == 0
        parts = [styled, numbered.select(stays_as_drawn)] if stays_as_drawn.any() else [styled]
        result = Strokes.merge(parts)
        return replace(result, source=strokes.source[result.source])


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
    result = _move_strokes(strokes, lines, new, positions, settings.strength)
    result = replace(result, stroke_data={**result.stroke_data, MOTIF: motif})
    result = _apply_channels(result, new, settings.strength)
    return result if new.drawn is None else split_at_pen_lifts(result, new.drawn)


def _measure_strokes(strokes: Strokes) -> StrokeMetrics:
    return StrokeMetrics(
        extent=extents(strokes.positions, strokes.arc),
        length=strokes.arc.length,
        radius=strokes.runs.mean(strokes.radius),
    )


def _move_strokes(strokes: Strokes, lines: Lines, new: Redrawn, positions: Floats, strength: float) -> Strokes:
    """Return the new lines at their (points, 3) `positions`, with the old ones' values. Open ends stay exactly put."""
    places = lines.arc.locate(new.runs.repeat(new.line), new.distance)
    if strength < 1:
        positions += (1 - strength) * (places.read(strokes.positions) - positions)
    is_open = ~new.closed
    open_line = new.line[is_open]
    positions[new.runs.first[is_open]] = strokes.positions[strokes.runs.first[open_line]]
    positions[new.runs.last[is_open]] = strokes.positions[strokes.runs.last[open_line]]
    return replace(strokes.regroup(new.line, new.runs, places, positions), closed=new.closed)


def _apply_channels(strokes: Strokes, new: Redrawn, strength: float) -> Strokes:
    """Give the strokes the width, opacity, pace and facing that the examples held."""
    learned = {name: CHANNELS[name] + strength * (values - CHANNELS[name]) for name, values in new.channels.items()}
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
