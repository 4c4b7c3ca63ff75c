"""Finding the corners of evenly sampled lines. The thresholds were chosen by eye on hand-drawn sketches."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import dot, normalize

_ARM = 4  # samples each way over which a corner's angle is measured
_APART = 6  # samples between corners, and from a corner to an end
_PROMINENCE = 0.15  # in the turn's cosine, over the line on both sides; an even curve, however tight, has no corner
_DECIMALS = 6  # so that float error doesn't choose between equals


def find_corners(points: Floats, samples: Runs, closed: Bools, least_turn: float) -> Ints:
    """Return the indices of the (samples, 3) `points` that turn by `least_turn` radians, and more than any near.

    A hook at the end of a line that is not `closed` (lines,) is no corner.
    """
    every = np.arange(samples.total)
    behind = points.take(samples.shift(every, -_ARM, closed), axis=0)
    ahead = points.take(samples.shift(every, _ARM, closed), axis=0)
    cosine = dot(normalize(points - behind), normalize(ahead - points)).round(_DECIMALS)
    is_inside = (samples.index_in_run >= _APART) & (samples.index_in_run < samples.repeat(samples.counts) - _APART)
    cosine[~(is_inside | samples.repeat(closed))] = 1

    sharp = np.flatnonzero(cosine < np.cos(least_turn))
    reach = np.arange(1, _APART)
    earlier = cosine[samples.shift(sharp[:, None], -reach, closed)]
    later = cosine[samples.shift(sharp[:, None], reach, closed)]
    own = cosine[sharp]
    is_sharpest = (own < earlier.min(axis=1)) & (own <= later.min(axis=1))
    is_prominent = own + _PROMINENCE < np.minimum(earlier.max(axis=1), later.max(axis=1))
    return sharp[is_sharpest & is_prominent]


def split_at_corners(
    samples: Runs, corners: Ints, closed: Bools, place: Floats, length: Floats | float
) -> tuple[Ints, Floats]:
    """Return, for each stretch between corners or ends, its first sample and the place where it stops.

    `place` (samples,) runs from 0 to the `length` (lines,) of each line. A ring's last stretch stops beyond that, at
    its first corner.
    """
    is_start = np.zeros(samples.total, bool)
    is_start[corners] = True
    is_start[samples.first] |= ~closed | ~samples.max(is_start)
    start = place[is_start]
    stretches = Runs.of(samples.count(is_start))
    stop = np.roll(start, -1)
    stop[stretches.last] = length + np.where(closed, start[stretches.first], 0.0)
    return np.flatnonzero(is_start), stop
