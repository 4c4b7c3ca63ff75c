"""Pen lifts: one redrawn line becomes separate marks, such as stitches or fur."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools
from ..geometry.runs import Runs
from ..strokes import DURATION, FILLED, Strokes


def split_at_pen_lifts(strokes: Strokes, drawn: Bools) -> Strokes:
    """`drawn` says of each point whether the pen is down on the way to it."""
    runs, drawn = strokes.runs, drawn.copy()
    drawn[runs.first] = False
    leaves_drawn = np.append(drawn[1:], False)
    # A fill needs its outline in one piece, and a line must not vanish for want of a mark.
    filled = strokes.stroke_data.get(FILLED, np.zeros(len(strokes), bool))
    whole = filled | ~runs.max(drawn)
    marked = np.flatnonzero((drawn | leaves_drawn) & ~runs.repeat(whole))
    starts = np.flatnonzero(~drawn[marked])
    marks = strokes.regroup(runs.run_index[marked[starts]], Runs(np.append(starts, len(marked))), marked)
    untimed = {**marks.stroke_data, DURATION: np.full(len(marks), np.nan)}
    marks = replace(marks, closed=np.zeros(len(marks), bool), stroke_data=untimed)
    hidden = runs.repeat(filled) & ~(drawn & leaves_drawn)
    return Strokes.join([marks, strokes.with_values(radius=np.where(hidden, 0.0, strokes.radius)).select(whole)])
