"""Places along lines, in a form that survives being interpolated as point data.

A share is a distance along a line over the line's length. Between a ring's last point and its first it would run
backward, so there it is carried as a direction, a complex number of length 1.
"""

import numpy as np

from ..arrays import Array, Bools, Floats
from .ruler import Ruler
from .vectors import TINY


def shares_along(ruler: Ruler) -> Floats:
    """Return (points,): each point's own share."""
    return ruler.distance / ruler.runs.spread(ruler.length + TINY)


def encode_shares(ruler: Ruler) -> Array:
    """Return (points,): complex if any line is closed."""
    shares = shares_along(ruler)
    if not ruler.closed.any():
        return shares
    return np.where(ruler.runs.spread(ruler.closed), np.exp(2j * np.pi * shares), shares)


def decode_shares(carried: Array, on_ring: Bools) -> Floats:
    """The inverse, for values (n,) that may have been interpolated."""
    return np.where(on_ring, np.angle(carried) / (2 * np.pi) % 1, carried.real.clip(0, 1))
