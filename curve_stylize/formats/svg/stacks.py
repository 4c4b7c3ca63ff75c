"""Layers of painted strokes that lie over one another, with masks and erasers, as Grease Pencil's do."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.cutting import cut_between
from ...geometry.vectors import TINY
from ...strokes import Strokes
from .document import SHAPE
from .motion import Motion
from .smil import PEN_TIMES

LINE_COLOUR = "line colour"
"""Stroke data, (strokes, 4): sRGB and alpha, which is 0 for no line."""
FILL_COLOUR = "fill colour"
"""Stroke data, (strokes, 4): sRGB and alpha, which is 0 for no fill."""
ERASES = "erases"
"""Stroke data: whether it is a holdout, which takes away what is under it."""


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    strokes: Strokes
    """With the data above, and PEN_TIMES. Neighbours with the same SHAPE are painted alike, and share one fill"""
    opacity: float = 1.0
    """Of the sheet as a whole. With none, it only serves as a mask"""
    blend_mode: str = "normal"
    """As CSS names it"""
    masks: tuple[tuple[int, bool], ...] = ()
    """Other sheets of its stack by index, and whether each is inverted. In turn, each adds to what shows, or if
    inverted takes from it. Before the first, all shows if that one is inverted, and otherwise nothing"""
    motion: Motion | None = None
    """How it moves over a page that draws itself"""
    is_drawn_on: bool = True
    """False if it is left out of its object's draw-on, and shows from the start"""

    @property
    def is_plain(self) -> bool:
        """Whether it is painted straight on those below, so that its holdouts erase them too."""
        return self.opacity == 1 and self.blend_mode == "normal" and not self.masks

    @property
    def starts_shape(self) -> Bools:
        """(strokes,)"""
        return np.diff(self.strokes.stroke_data[SHAPE], prepend=-1) != 0


Stack = list[Sheet]
"""The sheets of one object, from the bottom up. Masks and holdouts reach no further."""


def split_runs(strokes: Strokes, name: str) -> list[Strokes]:
    """Return each run of neighbours that have one value of this stroke data."""
    changes = np.flatnonzero(np.diff(strokes.stroke_data[name])) + 1
    return [strokes.select(run) for run in np.split(np.arange(len(strokes)), changes) if len(run)]


class Holdout(NamedTuple):
    """A run of strokes that erase."""

    box: Floats
    eraser: Any
    """What stands for them: an SVG element, or a region"""


def measure_box(strokes: Strokes) -> Floats:
    """Return (2, 2): the lowest and the highest corner of their ink on the page."""
    points = strokes.positions[:, :2]
    margin = strokes.radius.max()
    return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])


def find_erasers(holdouts: list[Holdout], strokes: Strokes) -> list[Any]:
    """Return those that may touch the strokes. Passing over the rest keeps many small holdouts cheap."""
    low, high = measure_box(strokes)
    return [eraser for box, eraser in holdouts if (box[0] <= high).all() and (box[1] >= low).all()]


def take_stretches(strokes: Strokes, line: Ints, start: Floats, stop: Floats) -> Strokes:
    """Return an open stroke for each `line` (n,), between two distances along it, with its share of the pen's time."""
    if not len(line):
        return strokes.select(line)
    arc = strokes.arc
    runs, distance = cut_between(arc, line, start, stop, longest=2 * arc.length.max() + TINY)
    pieces = strokes.regroup(line, runs, arc.locate(runs.repeat(line), distance))
    pieces.closed[:] = False
    begun, finished = strokes.stroke_data[PEN_TIMES][line].T[:, :, None]
    fractions = np.column_stack([start, stop]) / np.maximum(arc.length[line, None], TINY)
    return pieces.with_stroke_data(**{PEN_TIMES: begun + fractions * (finished - begun)})
