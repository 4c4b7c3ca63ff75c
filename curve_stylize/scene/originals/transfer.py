"""Giving a recovered original the values that were found on its result."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Array, Floats, Ints
from ...geometry.smoothing import smooth_along
from ..data.attribute_table import AttributeTable


@dataclass(frozen=True)
class Transfer:
    """Takes values from the n points of the marks to the m points of the new original."""

    order: Ints
    """(n,) the marks' points, by rising fraction"""
    along: Floats
    """(n,) those fractions"""
    fractions: Floats
    """(m,) of the new points"""
    period: float | None
    """1 round a ring"""

    def smooth(self, values: Array, reach: float) -> Floats:
        """Return (m, k) for `values` (n, ...), averaged over a fraction `reach` each way."""
        columns = values[self.order].reshape(len(self.order), -1).astype(float)
        return smooth_along(self.fractions, self.along, columns, reach, self.period)

    def nearest(self, values: Array) -> Array:
        """Return (m, ...) for `values` (n, ...) that can't be blended."""
        rank = np.interp(self.fractions, self.along, np.arange(len(self.order)))
        return values[self.order][rank.round().astype(int)]


def with_columns(stroke: AttributeTable, columns: dict[str, Array]) -> AttributeTable:
    limits = {"radius": (0, np.inf), "opacity": (0, 1)}
    columns = {name: values.clip(*limits[name]) if name in limits else values for name, values in columns.items()}
    single = {name: values.astype(np.float32) for name, values in columns.items() if values.dtype.kind == "f"}
    return stroke.with_points(**columns | single)


def switch_direction(stroke: AttributeTable) -> AttributeTable:
    stroke = stroke.reversed()
    if "delta_time" not in stroke.points:
        return stroke
    times = stroke.points["delta_time"]
    return replace(stroke, points={**stroke.points, "delta_time": stroke.runs.repeat(times[stroke.runs.first]) - times})
