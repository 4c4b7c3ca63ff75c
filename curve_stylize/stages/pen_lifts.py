"""Pen lifts: one redrawn line becomes separate marks, such as stitches or fur."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools
from ..geometry.runs import Runs
from ..strokes import DURATION, FILLED, LANDS, Strokes


def split_at_pen_lifts(strokes: Strokes, drawn: Bools) -> Strokes:
    """`drawn` (points,) says whether the pen is down on the way to each point.

    A filled stroke stays in one piece, since its fill needs that, and has no width where the pen is up.
    """
    runs = strokes.runs
    arrives_drawn = drawn.copy()
    arrives_drawn[runs.first] = False
    leaves_drawn = np.append(arrives_drawn[1:], False)
    is_filled = strokes.flags(FILLED)
    has_mark = runs.max(arrives_drawn)
    stays_whole = is_filled | ~has_mark  # a line must not vanish for want of a mark

    is_in_mark = (arrives_drawn | leaves_drawn) & ~runs.repeat(stays_whole)
    marks = _gather_marks(strokes, is_in_mark, arrives_drawn)
    is_hidden = runs.repeat(is_filled) & ~(arrives_drawn & leaves_drawn)
    whole_strokes = strokes.with_values(radius=np.where(is_hidden, 0.0, strokes.radius)).select(stays_whole)
    return Strokes.join([marks, whole_strokes])


def _gather_marks(strokes: Strokes, is_in_mark: Bools, arrives_drawn: Bools) -> Strokes:
    """Return an open stroke for each mark, from (points,) flags. It has neither the line's duration nor its joints."""
    points = np.flatnonzero(is_in_mark)
    starts = np.flatnonzero(~arrives_drawn[points])
    stroke_of_mark = strokes.runs.run_index[points[starts]]
    marks = strokes.regroup(stroke_of_mark, Runs(np.append(starts, len(points))), points)
    marks = marks.with_stroke_data(**{DURATION: np.full(len(marks), np.nan), LANDS: np.zeros((len(marks), 2), bool)})
    return replace(marks, closed=np.zeros(len(marks), bool))
