"""The pipeline's style stage: strokes in, strokes out."""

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
from ..strokes import FACING, MOTIF, NORMAL, OPACITY, RHYTHM, Strokes
from ..style.examples import CHANNELS, STEPS, Style
from ..style.hmm.model import Model, train
from ..style.readings.outline import outlined
from ..style.readings.pattern import Redrawn, patterned
from ..style.readings.shape import shaped
from .pen_lifts import split_at_pen_lifts
from .stage import Context, Stage

MOST_POINTS = 20_000_000

_SMALLEST = 0.45  # of the size: the smallest motif, which small strokes get
_MOTIFS_ACROSS = 3.5  # the fewest across a stroke, until the motif is at its smallest


@dataclass(frozen=True)
class StyleStage(Stage):
    style: Style
    settings: Pattern

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        return cls(recipe.style, recipe.only(Pattern)) if recipe.style and recipe.strength else None

    def check(self, strokes: Strokes, context: Context) -> None:
        if self.style.reading == "pattern":
            model = train(self.style, self.settings.follow, self.settings.mix)
            points = strokes.arc.length.sum() / context.size * STEPS * model.states.vertex_count.mean()
            if points > MOST_POINTS:
                raise StylizeError(
                    f"This size would make about {points:,.0f} points, and the limit is {MOST_POINTS:,}. "
                    "Use a larger size"
                )

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        numbered = replace(strokes, source=np.arange(len(strokes)))  # the passes of a hand have one source
        styled = apply_style(numbered, self.style, self.settings, context.size)
        if styled is None:
            return strokes
        is_left = np.bincount(styled.source, minlength=len(strokes)) == 0
        result = Strokes.merge([styled, numbered.select(is_left)] if is_left.any() else [styled])
        return replace(result, source=strokes.source[result.source])


def apply_style(strokes: Strokes, style: Style, settings: Pattern, size: float) -> Strokes | None:
    """Redraw the strokes that the style suits, and leave the others out."""
    motif = _motif_lengths(strokes, size, style)
    if not motif.any():
        return None
    strokes, motif = strokes.select(motif > 0), motif[motif > 0]
    runs = strokes.runs
    planes = planes_of(strokes.positions, strokes.arc, strokes.stroke_data[NORMAL])
    local = planes.to_local(strokes.positions, runs) / runs.repeat(motif)[:, None]
    arc = ArcLength(local, runs, strokes.closed)
    model = None if style.reading == "shape" else train(style, settings.follow, settings.mix)
    new = _redrawn(strokes, local, arc, style, model, settings)
    if new is None:
        return None

    places = arc.locate(new.runs.repeat(new.line), new.distance)
    positions = planes.select(new.line).to_world(new.local * new.runs.repeat(motif[new.line])[:, None], new.runs)
    if settings.strength < 1:
        positions += (1 - settings.strength) * (places.read(strokes.positions) - positions)
    for new_ends, old_ends in ((new.runs.first, runs.first), (new.runs.last, runs.last)):
        positions[new_ends[~new.closed]] = strokes.positions[old_ends[new.line[~new.closed]]]
    result = strokes.regroup(new.line, new.runs, places, positions)
    result = replace(result, closed=new.closed, stroke_data={**result.stroke_data, MOTIF: motif[new.line]})
    return result if model is None else _with_learned_channels(result, model, new, settings.strength)


def _motif_lengths(strokes: Strokes, size: float, style: Style) -> Floats:
    """The motif's length on each stroke: less on small ones, and 0 on those that any pattern would drown."""
    extent, length = extents(strokes.positions, strokes.arc), strokes.arc.length
    radius = strokes.runs.mean(strokes.radius)
    if style.reading == "shape":
        return np.where(extent > 4.03 * radius, extent / 3, 0.0)
    if style.reading == "outline":  # a short open line is a vein or a stalk
        return np.where(extent > np.where(length > 1.903 * extent, 24.03 * radius, 9.03 * size), extent / 3, 0.0)
    motif = np.clip(extent / _MOTIFS_ACROSS, _SMALLEST * size, size)
    scribbled, clogged = length > 5.03 * extent, motif < 5.03 * radius
    eye = extent < np.where(length > 2.03 * extent, 1.803, 0.903) * size
    return np.where(eye | ((motif < size) & (scribbled | clogged)), 0.0, motif)


def _redrawn(
    strokes: Strokes, local: Floats, arc: ArcLength, style: Style, model: Model | None, settings: Pattern
) -> Redrawn | None:
    if model is None:
        return shaped(style, local, arc)
    keys = hash_integers(settings.seed, strokes.pattern)
    if style.reading == "outline":
        return outlined(model, local, arc, keys, settings)
    return patterned(model, local, arc, keys, strokes.point_data.get(FACING, np.zeros(len(local))), settings)


def _with_learned_channels(strokes: Strokes, model: Model, new: Redrawn, strength: float) -> Strokes:
    learned = {
        name: rest + strength * (model.states.channels[new.learned, column] - rest)
        for column, (name, rest) in enumerate(CHANNELS.items())
        if name in model.channels
    }
    data: dict[str, Floats | None] = {RHYTHM: learned.get("pace")}
    if "opacity" in learned:
        data[OPACITY] = strokes.point_data.get(OPACITY, 1.0) * learned["opacity"]
    if "facing" in learned:
        data[FACING] = np.pi * (learned["facing"] > np.pi / 2)
    strokes = strokes.with_values(radius=strokes.radius * learned.get("width", 1.0), **data)
    return split_at_pen_lifts(strokes, model.states.drawn[new.learned]) if model.lifts_pen else strokes
