"""Strokes as they were drawn and as they now show, and the way between places on the two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Array, Bools, Floats, Ints
from ...geometry.runs import repeat_first_point
from ...geometry.vectors import TINY
from ...strokes import UNLINED, Strokes

PLACE = "place on the drawn line"
"""Point data on shown strokes: how far along the drawn stroke each point belongs."""
STAYS = "stays as drawn"
"""Stroke data on drawn strokes: whether it has no new shape to follow, being plain or made of separate marks."""
YIELDS = "yields"
"""Stroke data on drawn strokes: whether no fill may follow it, because it will follow them."""

_LANE = 8.0  # laps between strokes on the scale that all share; more than any result goes round its line


def close_fills(strokes: Strokes) -> Strokes:
    """The edge of a fill that shows no line goes all the way round, whether or not its stroke is closed."""
    return replace(strokes, closed=strokes.closed | strokes.flags(UNLINED))


@dataclass(frozen=True)
class Outlines:
    drawn: Strokes
    shown: Strokes
    """One for each drawn stroke, with a PLACE on its points"""

    @classmethod
    def plain(cls, drawn: Strokes) -> "Outlines":
        """Of strokes that show as they were drawn."""
        drawn = drawn.with_stroke_data(**{STAYS: np.ones(len(drawn), bool)})
        return cls(drawn, drawn.with_values(**{PLACE: drawn.arc.distance}))

    @classmethod
    def join(cls, parts: Sequence["Outlines"]) -> "Outlines":
        """Only the first part's point data is kept, since the others are there just to be followed."""
        kept = {PLACE, *parts[0].shown.point_data}
        shown = Strokes.join([part.shown for part in parts])
        point_data = {name: values for name, values in shown.point_data.items() if name in kept}
        return cls(Strokes.join([part.drawn for part in parts]), replace(shown, point_data=point_data))

    def __len__(self) -> int:
        return len(self.drawn)

    def select(self, which: Array) -> "Outlines":
        return Outlines(self.drawn.select(which), self.shown.select(which))

    def yielding(self, which: Bools) -> "Outlines":
        return replace(self, drawn=self.drawn.with_stroke_data(**{YIELDS: which}))


class Correspondence:
    """Turns distances along drawn strokes into distances along the shown ones, and back.

    Round a ring, both go on past its length and below zero.
    """

    def __init__(self, outlines: Outlines) -> None:
        self.drawn = close_fills(outlines.drawn)
        self.shown = replace(outlines.shown, closed=outlines.shown.closed | self.drawn.closed)
        self._drawn_length = self.drawn.arc.length + TINY
        self._shown_length = self.shown.arc.length + TINY

        chains, points = repeat_first_point(self.shown.runs, self.shown.closed)
        place = self.shown.point_data[PLACE][points] / chains.repeat(self._drawn_length)
        laps = np.cumsum(np.round(np.diff(place, prepend=0)))
        laps -= chains.repeat(laps[chains.first])
        self._wraps = self.shown.closed & (laps[chains.last] != 0)
        place -= laps * chains.repeat(self._wraps)
        self._way = np.where(place[chains.last] < place[chains.first], -1, 1)
        place *= chains.repeat(self._way)
        self._first_place = place[chains.first]
        progress = place - chains.repeat(self._first_place)
        self._progress = np.minimum(progress, 1)
        self._travelled = self.shown.arc.distance[points] / chains.repeat(self._shown_length)
        self._travelled[chains.last] = 1
        self._chains = chains

    @cached_property
    def _table(self) -> tuple[Floats, Floats]:
        """Fractions of the drawn and of the shown strokes, each on one scale that never falls."""
        lane = _LANE * self._chains.run_index
        # Where a pattern doubles back, a place counts as reached when the pen first passes it.
        return np.maximum.accumulate(self._progress + lane), self._travelled + lane

    def to_shown(self, line: Ints, distance: Floats) -> Floats:
        """Return (...): for each `distance` (...) along its drawn `line`, with which it is broadcast."""
        progress = self._way[line] * distance / self._drawn_length[line] - self._first_place[line]
        return self._look_up(line, progress, *self._table) * self._shown_length[line]

    def to_drawn(self, line: Ints, distance: Floats) -> Floats:
        """The inverse of `to_shown`."""
        progress = self._look_up(line, distance / self._shown_length[line], *self._table[::-1])
        return self._way[line] * (progress + self._first_place[line]) * self._drawn_length[line]

    def _look_up(self, line: Ints, fraction: Floats, given: Floats, wanted: Floats) -> Floats:
        laps = np.floor(fraction) * self._wraps[line]
        lane = _LANE * line
        on_scale = np.clip(lane + fraction - laps, given[self._chains.first[line]], given[self._chains.last[line]])
        return np.interp(on_scale, given, wanted) - lane + laps
