"""Strokes as they were drawn and as they now show, and the way between places on the two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Array, Bools, Floats, Ints
from ...geometry.projection import nearest_distances
from ...geometry.runs import repeat_first_point
from ...geometry.vectors import TINY, norm
from ...recipe import Recipe
from ...strokes import UNLINED, Strokes

PLACE = "place on the drawn line"
"""Point data on shown strokes: how far along the drawn stroke each point belongs."""
STAYS = "stays as drawn"
"""Stroke data on drawn strokes: whether it has no new shape to follow, being plain or made of separate marks."""
YIELDS = "yields"
"""Stroke data on drawn strokes: whether no fill may follow it, because it will follow them."""

_LOST = 1.5  # times as far as the nearest place; by less, the carried one may be the right branch of a crossing
_UNMOVED = 1e-4  # of a stroke's length; a result that is nowhere further from it differs only by rounding
_LANE = 8.0  # laps between strokes on the scale that all share; more than any result goes round its line


def close_fills(strokes: Strokes) -> Strokes:
    """The edge of a fill that shows no line goes all the way round, whether or not its stroke is closed."""
    return replace(strokes, closed=strokes.closed | strokes.flags(UNLINED))


def mend_places(shown: Strokes, drawn: Strokes, place: Floats, recipe: Recipe) -> Floats:
    """Return (points,): each `place` of the shown strokes, or the nearest one if the recipe's hand has lost it.

    A hand carries values only on its few key-points, which on a long or jagged line can put them far out.
    """
    if not recipe.hand:
        return place
    line = shown.runs.run_index
    nearest = nearest_distances(drawn.positions, drawn.arc, line, shown.positions)
    miss, least = (norm(drawn.arc.locate(line, at).read(drawn.positions) - shown.positions) for at in (place, nearest))
    pattern_height = (recipe.size or 1.0) if recipe.style and recipe.strength else 0.0
    return np.where(miss > _LOST * least + pattern_height + drawn.runs.mean(drawn.radius)[line], nearest, place)


def are_unchanged(shown: Strokes, drawn: Strokes) -> Bools:
    """Return (strokes,): whether each `shown` one, with its PLACE, has its drawn shape, whatever its width."""
    tolerance = _UNMOVED * drawn.arc.length
    is_as_long = np.abs(shown.arc.length - drawn.arc.length) <= tolerance
    if not is_as_long.any():
        return is_as_long
    under = drawn.arc.locate(shown.runs.run_index, shown.point_data[PLACE]).read(drawn.positions)
    return is_as_long & (shown.runs.max(norm(shown.positions - under)) <= tolerance)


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

    @cached_property
    def stays(self) -> Bools:
        """(strokes,): whether each has no new shape to follow."""
        return self.drawn.flags(STAYS) | are_unchanged(self.shown, self.drawn)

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
        self._progress = progress.clip(0, 1)
        self._travelled = self.shown.arc.distance[points] / chains.repeat(self._shown_length)
        self._travelled[chains.last] = 1
        self._chains = chains

    @cached_property
    def _table(self) -> tuple[Floats, Floats]:
        """Fractions of the drawn and of the shown strokes, each on one scale that never falls."""
        lane = _LANE * self._chains.run_index
        # Sorted, a few wrong places, as where a hand cuts a spike off, shift the others only by as many points.
        return np.sort(self._progress + lane), self._travelled + lane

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
