"""A style on a whole drawing. The strokes have the shapes that the survey has, and each is its own source."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..drawing.layout import Layout
from ..drawing.mending import slide_ends_to_lines
from ..drawing.patterning import draw_layout
from ..drawing.survey import Survey
from ..drawing.tangles import Tangles
from ..settings.groups import Pattern
from ..strokes import Strokes
from ..style.examples import Style
from ..style.readings.reading import Fallback, Footprint
from ..style.readings.registry import reading_of
from .restyling import apply_channels, finish_lines, left_as_drawn, redraw_alone, weaken

_LOOK = ("width", "opacity")  # the channels that a line gets even if it stays plain
_ROUNDS = 4  # of falling back; each change can make a misfit of a neighbour


def fit_pattern(
    strokes: Strokes, layout: Layout | None, footprint: Footprint, style: Style, settings: Pattern
) -> Strokes:
    results = []
    if layout and len(layout.stretches.contour):
        draw = partial(reading_of(style).redraw, style, settings=settings)
        new = draw_layout(layout, draw, settings.seed, footprint.plain_channels)
        places = strokes.arc.locate(new.runs.repeat(new.line), new.distance)
        lines = strokes.regroup(new.line, new.runs, places, weaken(strokes, places, new.local, settings.strength))
        results.append(finish_lines(lines, new, layout.largest[layout.contours.contour[new.line]], settings.strength))
    for plain in left_as_drawn(strokes, results):
        usual = {
            name: np.full(plain.runs.total, value) for name, value in footprint.plain_channels.items() if name in _LOOK
        }
        results.append(apply_channels(plain, usual, settings.strength))
    return Strokes.merge(results)


def fit_wholes(strokes: Strokes, survey: Survey, style: Style, settings: Pattern) -> Strokes:
    """For a style that replaces each stroke whole. One that then spoils the drawing falls back on a tamer version."""
    fallbacks = reading_of(style).list_fallbacks(style)
    shapes = redraw_alone(strokes, style, settings, survey.size)
    result = slide_ends_to_lines(shapes, survey)
    if not fallbacks or len(survey.lines) < 2:
        return result
    tangles = Tangles(survey)
    tried = np.zeros(len(strokes), int)
    has_changed = np.ones(len(strokes), bool)
    for _ in range(_ROUNDS):
        has_changed = tangles.find_misfits(result, near=has_changed) & (tried < len(fallbacks))
        if not has_changed.any():
            break
        parts = [shapes.select(~has_changed)]
        for number in np.unique(tried[has_changed]):
            misfits = strokes.select(has_changed & (tried == number))
            parts.append(_redraw_tamer(misfits, fallbacks[number], settings, survey.size))
        tried += has_changed
        shapes = Strokes.merge([part for part in parts if len(part)])
        result = slide_ends_to_lines(shapes, survey)
    return result


def _redraw_tamer(strokes: Strokes, fallback: Fallback, settings: Pattern, size: float) -> Strokes:
    if not fallback.strength:
        return strokes
    numbered = replace(strokes, source=np.arange(len(strokes)))
    tamer = redraw_alone(
        numbered, fallback.style, settings.changed(strength=settings.strength * fallback.strength), size
    )
    return replace(tamer, source=strokes.source[tamer.source])
