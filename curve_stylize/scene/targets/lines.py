"""Which line each generated stroke was made of, and where on it each point lies.

A line is a curve's spline, a rig's stroke or one movement of a word. Its labels stay the same when it is made again,
which is how the artist's paint finds its way from the old strokes to the new.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.vectors import TINY
from ...randomness import hash_integers
from ...strokes import PLAIN_PLACE, SHADES, Strokes
from ..data.attribute_table import AttributeTable
from ..data.conversion import Space, to_table
from ..schema import LINE, LINE_PLACE, PATTERN_OFFSET

_BEARING = "bearing"
"""Point data, (points, 2): a place on a circle, which unlike a fraction can be interpolated past a ring's start."""
_OPEN_ARC = np.pi / 2  # radians for an open line; small enough that a chord between far points stays near the arc
_FULL_TURN = 2 * np.pi  # radians for a ring
_OPPOSITE = 1e-6  # the sine of an angle between two bearings, below which they have no chord to speak of

WORD = 0
"""The column of `LINE` that labels a word, a rig's stroke or a spline."""
PART = 1
"""The column of `LINE` that labels a line within that."""


def count_segments_passed(places: Floats, segments: Ints, closed: Bools) -> Floats:
    """Return (points,): how many of its line's `segments` each place has passed, if their ends had even places.

    A bearing is interpolated along a chord, so a place runs unevenly between two points. This undoes that.
    """
    segments = np.maximum(segments, 1)
    whole, fraction = np.divmod(np.where(closed, places % 1, places.clip(0, 1)) * segments, 1)
    angle = np.where(closed, _FULL_TURN, _OPEN_ARC) / segments
    behind = np.sin(fraction * angle)
    ahead = np.sin((1 - fraction) * angle)
    return whole + np.where(np.sin(angle) > _OPPOSITE, behind / np.maximum(behind + ahead, TINY), fraction)


@dataclass(frozen=True)
class LabelledLines:
    strokes: Strokes
    """What the pipeline is to be given"""
    labels: Ints
    """(lines, 2): see `LINE`"""

    @classmethod
    def of(cls, strokes: Strokes, labels: Ints, places: Floats | None = None) -> "LabelledLines":
        """`places` (points,) go from 0 to 1 along each line, by default by length."""
        if places is None:
            places = strokes.arc.distance / strokes.runs.repeat(np.maximum(strokes.arc.length, TINY))
        whole_angle = np.where(strokes.closed, _FULL_TURN, _OPEN_ARC)
        angle = np.nan_to_num(places) * strokes.runs.repeat(whole_angle)
        bearing = np.column_stack([np.cos(angle), np.sin(angle)])
        strokes = replace(strokes, source=np.arange(len(strokes)))
        return cls(strokes.with_values(**{_BEARING: bearing}), labels)

    def asking_for_offsets(self) -> "LabelledLines":
        """Return the same lines, marked so that their results will have a PATTERN_OFFSET."""
        return replace(self, strokes=self.strokes.with_values(**{PLAIN_PLACE: self.strokes.positions}))

    def table_of(self, result: Strokes, space: Space, like: AttributeTable | None = None) -> AttributeTable:
        """For what the pipeline made of these lines."""
        placed = result.with_values(**{_BEARING: None, LINE_PLACE: self._read_places(result)})
        if (plain := result.point_data.get(PLAIN_PLACE)) is not None:
            is_on_line = result.runs.repeat(~result.flags(SHADES))[:, None]
            placed = placed.with_values(**{PLAIN_PLACE: None, PATTERN_OFFSET: (result.positions - plain) * is_on_line})
        return to_table(placed, space, like).with_curves(**{LINE: self._label(result)})

    def _read_places(self, result: Strokes) -> Floats:
        """Return (points,): from 0 to 1 along the line that each was made of."""
        cosine, sine = result.point_data[_BEARING].T
        angle = np.arctan2(sine, cosine)
        is_on_ring = result.runs.repeat(self.strokes.closed[result.source])
        return np.where(is_on_ring, angle / _FULL_TURN % 1, angle / _OPEN_ARC)

    def _label(self, result: Strokes) -> Ints:
        """Return (strokes, 2). Each further pass over a line counts as a line of its own."""
        labels = self.labels[result.source].astype(np.int32)
        is_later_pass = result.pattern != self.strokes.pattern[result.source]
        if is_later_pass.any():
            labels[is_later_pass, PART] = hash_integers(labels[is_later_pass, PART], result.pattern[is_later_pass])
        return labels
