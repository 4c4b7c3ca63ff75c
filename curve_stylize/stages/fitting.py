"""A style on a whole drawing. The strokes have the shapes that the survey has, and each is its own source."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Ints
from ..drawing.bordering import draw_border
from ..drawing.layout import Layout
from ..drawing.mending import slide_ends_to_lines
from ..drawing.patterning import draw_layout
from ..drawing.survey import Survey
from ..drawing.tangles import Tangles
from ..geometry.runs import Runs
from ..parts import split_into_parts, weigh_motif
from ..settings.groups import Pattern
from ..strokes import Strokes
from ..style.examples import Style
from ..style.readings.reading import Fallback, Footprint
from ..style.readings.registry import reading_of
from .channels import apply_channels, weaken
from .marks import finish_marks, hide_lines
from .restyling import finish_lines, redraw_alone

_LOOK = ("width", "opacity")  # the channels that a line gets even if it stays plain
_ROUNDS = 4  # of falling back; each change can make a misfit of a neighbour


def fit_pattern(
    strokes: Strokes, layout: Layout, footprint: Footprint, style: Style, settings: Pattern
) -> Iterator[Strokes]:
    """Yield the results in parts, in order."""
    contours = layout.contours
    motif_weight = weigh_motif(reading_of(style).estimate_points(style, settings, 1))
    for rows in _split_between_contours(strokes, layout, motif_weight):
        is_in_part = np.isin(layout.stretches.contour, contours.contour[rows])
        results = []
        if is_in_part.any():
            part = replace(layout, stretches=layout.stretches.select(is_in_part))
            results.append(_draw_part(strokes, part, footprint, style, settings))
            rows = np.setdiff1d(rows, results[0].source)
        if len(rows):
            results.append(give_look(strokes.select(rows), footprint, settings))
        yield Strokes.merge(results)


def _draw_part(strokes: Strokes, layout: Layout, footprint: Footprint, style: Style, settings: Pattern) -> Strokes:
    """Return the results of the strokes whose contours have stretches."""
    draw = partial(reading_of(style).redraw, style, settings=settings)
    motif = layout.largest[layout.contours.contour]
    if style.border:
        marks = draw_border(layout, draw, settings.seed, list(style.border.ribbons.values()))
        # A short stroke of a contour may lie between two motifs. It must still have a result, to be found again.
        is_bare = np.isin(layout.contours.contour, layout.stretches.contour)
        is_bare[marks.line] = False
        bare = hide_lines(strokes.select(is_bare))
        return Strokes.merge([bare, finish_marks(strokes, marks, motif, style.border, settings)])
    new = draw_layout(layout, draw, settings.seed, footprint.plain_channels)
    places = strokes.arc.locate(new.runs.repeat(new.line), new.distance)
    lines = strokes.regroup(new.line, new.runs, places, weaken(strokes, places, new.local, settings.strength))
    return finish_lines(lines, new, motif[new.line], settings.strength)


def _split_between_contours(strokes: Strokes, layout: Layout, motif_weight: float) -> Iterator[Ints]:
    """Yield the indices of neighbouring strokes, among which each contour is whole."""
    contours = layout.contours
    last_member = contours.members.max(contours.stroke)[contours.contour]
    may_stop = np.maximum.accumulate(last_member) == np.arange(len(strokes))
    groups = Runs(np.append(0, np.flatnonzero(may_stop) + 1))
    motifs = strokes.arc.length / layout.largest.max() if layout.largest.any() else 0
    for part in split_into_parts(groups.sum(strokes.runs.counts + motif_weight * motifs)):
        yield groups.select(part)[1]


def give_look(plain: Strokes, footprint: Footprint, settings: Pattern) -> Strokes:
    """Lines that get no pattern still get its usual width and opacity."""
    usual = {name: value for name, value in footprint.plain_channels.items() if name in _LOOK}
    channels = {name: np.full(plain.runs.total, value) for name, value in usual.items()}
    return apply_channels(plain, channels, settings.strength)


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
