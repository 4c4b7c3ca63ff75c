"""Which line each generated stroke was made of, and where on it each point lies.

A line is a curve's spline, a rig's stroke or one movement of a word. Its labels stay the same when it is made again,
which is how the artist's paint finds its way from the old strokes to the new.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.vectors import TINY
from ...randomness import hash_integers
from ...strokes import Strokes
from ..data.conversion import Space, to_table
from ..data.tables import AttributeTable
from ..schema import LINE, LINE_PLACE

_BEARING = "bearing"
"""Point data: a place as a point on a circle, which unlike a fraction can be interpolated past the start of a ring."""
_OPEN_ARC = np.pi / 2  # small enough that the chord between two far points stays near the arc


@dataclass(frozen=True)
class Lines:
    strokes: Strokes
    """What the pipeline is to be given"""
    labels: Ints
    """(lines, 2): see `LINE`"""

    @classmethod
    def of(cls, strokes: Strokes, labels: Ints, places: Floats | None = None) -> "Lines":
        """`places` go from 0 to 1 along each line, by default by length."""
        if places is None:
            places = strokes.arc.distance / strokes.runs.repeat(np.maximum(strokes.arc.length, TINY))
        angle = np.nan_to_num(places) * strokes.runs.repeat(np.where(strokes.closed, 2 * np.pi, _OPEN_ARC))
        strokes = replace(strokes, source=np.arange(len(strokes)))
        return cls(strokes.with_values(**{_BEARING: np.column_stack([np.cos(angle), np.sin(angle)])}), labels)

    def table_of(self, result: Strokes, space: Space, like: AttributeTable | None = None) -> AttributeTable:
        """For what the pipeline made of these lines."""
        bearing = result.point_data[_BEARING]
        angle = np.arctan2(bearing[:, 1], bearing[:, 0])
        on_ring = result.runs.repeat(self.strokes.closed[result.source])
        places = np.where(on_ring, angle / (2 * np.pi) % 1, angle / _OPEN_ARC)
        labels = self.labels[result.source].astype(np.int32)
        later_pass = result.pattern != self.strokes.pattern[result.source]
        if later_pass.any():
            labels[later_pass, 1] = hash_integers(labels[later_pass, 1], result.pattern[later_pass])
        table = to_table(result.with_values(**{_BEARING: None, LINE_PLACE: places}), space, like)
        return table.with_curves(**{LINE: labels})
