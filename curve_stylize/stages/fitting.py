"""A style on a whole drawing. The strokes have the shapes that the survey has, and each is its own source."""

from functools import partial

import numpy as np

from ..drawing.layout import Layout
from ..drawing.mending import slide_ends_to_lines
from ..drawing.patterning import draw_layout
from ..drawing.survey import Survey
from ..drawing.tangles import find_misfits
from ..settings.groups import Pattern
from ..strokes import Strokes
from ..style.examples import Style
from ..style.readings.reading import Footprint
from ..style.readings.registry import reading_of
from .restyling import apply_channels, finish_lines, left_as_drawn, redraw_alone, weaken

_LOOK = ("width", "opacity")  # the channels that a line gets even if it stays plain
_ROUNDS = 5  # of falling back; each change can make a misfit of a neighbour


def fit_pattern(strokes: Strokes, layout: Layout, footprint: Footprint, style: Style, settings: Pattern) -> Strokes:
    results = []
    if len(layout.stretches.contour):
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
    """For a style that replaces each stroke whole. One that then spoils the drawing falls back on a plainer version."""
    versions = [redraw_alone(strokes, style, settings, survey.size)]
    plainer = reading_of(style).find_plainer_style(style)
    result = slide_ends_to_lines(versions[0], survey)
    if plainer is None:
        return result

    version = np.zeros(len(strokes), int)
    for _ in range(_ROUNDS):
        is_misfit = find_misfits(result, survey)
        if not is_misfit.any():
            break
        if len(versions) == 1:
            versions += [redraw_alone(strokes, plainer, settings, survey.size), strokes]
        version = np.minimum(version + is_misfit, len(versions) - 1)
        chosen = [lines.select(version[lines.source] == number) for number, lines in enumerate(versions)]
        result = slide_ends_to_lines(Strokes.merge([lines for lines in chosen if len(lines)]), survey)
    return result
