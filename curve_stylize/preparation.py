"""Making any strokes fit for the stages: finite points, a plane and a radius."""

from dataclasses import replace

import numpy as np

from .errors import StylizeError
from .geometry.planes import drawing_normal
from .strokes import NORMAL, Strokes

_FARTHEST = 1e30  # the square of a larger coordinate, summed over many points, could overflow


def prepare(strokes: Strokes, usual_radius: float) -> Strokes:
    """Make them usable, and give `usual_radius` to the points that have none."""
    strokes = make_usable(strokes)
    return strokes.with_values(radius=np.where(np.isfinite(strokes.radius), np.abs(strokes.radius), usual_radius))


def make_usable(strokes: Strokes) -> Strokes:
    """With only finite points, a plane to fall back on, and each stroke its own source."""
    strokes = drop_broken_points(strokes)
    stroke_data = dict(strokes.stroke_data)
    if NORMAL not in stroke_data:
        stroke_data[NORMAL] = np.tile(drawing_normal(strokes.positions), (len(strokes), 1))
    return replace(strokes, source=np.arange(len(strokes)), stroke_data=stroke_data)


def drop_broken_points(strokes: Strokes) -> Strokes:
    is_finite = np.abs(strokes.positions) @ np.ones(3) < _FARTHEST
    lost = np.flatnonzero(~strokes.runs.max(is_finite))
    if len(lost):
        raise StylizeError(f"Stroke {lost[0]} has no point with a finite position")
    return strokes.keep_points(is_finite)
