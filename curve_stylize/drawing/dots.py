"""A dotted material draws a dot at each point, so a redrawn line needs its points as far apart as they were."""

import numpy as np

from ..arrays import Floats, Ints
from ..geometry.fractions import fractions_along
from ..geometry.runs import Runs
from ..geometry.vectors import TINY, round_stable
from ..strokes import DOTTED, KEEPS_SHAPE, Strokes

DOTS_APART = 1.8
"""Radii from one dot to the next, past which they read as beads and not as a line."""
_DOTS_A_MOTIF = 5  # the fewest in which one can be made out
_FEWEST_DOTS = 2  # on a line that had as many, so that even a short mark shows
_LARGEST_DOT = 0.33  # the radius, as a share of the spacing, up to which a bold pen swells dots that were apart


def keep_sparse_dots(drawn: Strokes, size: float) -> Strokes:
    """Keep a pattern off the dotted lines whose dots are too far apart to show it, and would only look scattered."""
    is_sparse = drawn.flags(DOTTED) & (drawn.runs.counts < _DOTS_A_MOTIF * drawn.arc.length / size)
    return drawn.with_stroke_data(**{KEEPS_SHAPE: drawn.flags(KEEPS_SHAPE) | is_sparse}) if is_sparse.any() else drawn


def respace_dots(results: Strokes, drawn: Strokes) -> Strokes:
    """Give the results of DOTTED strokes their source's spacing, with its crowding and thinning out."""
    is_dotted = drawn.flags(DOTTED)[results.source] & (drawn.arc.length > 0)[results.source]
    if not is_dotted.any():
        return results
    dotted = results.select(is_dotted)
    source = dotted.source
    drawn_count = drawn.runs.counts[source]
    gaps = np.where(drawn.closed[source], drawn_count, drawn_count - 1)
    new_gaps = np.maximum(round_stable(gaps * dotted.arc.length / drawn.arc.length[source]), _FEWEST_DOTS - 1)
    runs = Runs.of(np.where(dotted.closed, new_gaps, new_gaps + 1))

    index: Floats = runs.repeat(gaps / new_gaps) * runs.index_in_run
    is_whole_line = np.bincount(source)[source] == 1
    even = runs.index_in_run / runs.repeat(new_gaps)
    fraction = np.where(runs.repeat(is_whole_line), _fractions_at(drawn, runs.repeat(source), index), even)
    places = dotted.arc.locate(runs.run_index, fraction * runs.repeat(dotted.arc.length))
    respaced = dotted.regroup(np.arange(len(dotted)), runs, places)
    # On a ring's closing segment, time would otherwise run back to the start.
    respaced = respaced.with_values(time=np.maximum(respaced.time, dotted.time[places.before]))
    respaced = _keep_apart(respaced, drawn)
    order = np.argsort(np.append(np.flatnonzero(~is_dotted), np.flatnonzero(is_dotted)))
    return Strokes.join([results.select(~is_dotted), respaced]).select(order)


def _keep_apart(dots: Strokes, drawn: Strokes) -> Strokes:
    """Narrow the lines whose dots a bold pen would run together, though never to less than they were drawn."""
    spacing = drawn.arc.even_spacing(drawn.runs.counts)[dots.source]
    drawn_radius = drawn.runs.mean(drawn.radius)[dots.source]
    largest = np.where(spacing > DOTS_APART * drawn_radius, np.maximum(_LARGEST_DOT * spacing, drawn_radius), np.inf)
    narrowing = np.minimum(largest / (dots.runs.mean(dots.radius) + TINY), 1)
    return dots.with_values(radius=dots.radius * dots.runs.repeat(narrowing))


def _fractions_at(drawn: Strokes, stroke: Ints, index: Floats) -> Floats:
    """Return (n,): how far along each `stroke` its fractional point `index` lies."""
    before = np.minimum(drawn.runs.first[stroke] + index.astype(int), drawn.runs.last[stroke])
    between = index - drawn.runs.index_in_run[before]
    return fractions_along(drawn.arc)[before] + between * drawn.arc.segment[before] / (drawn.arc.length[stroke] + TINY)
