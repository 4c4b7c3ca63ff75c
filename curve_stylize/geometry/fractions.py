"""Places along lines, in a form that survives being interpolated as point data.

A fraction is a distance along a line over the line's length. Between a ring's last point and its first it would run
backward, so there it is carried as a direction, a complex number of length 1.
"""

import numpy as np

from ..arrays import Array, Bools, Floats
from .arc_length import ArcLength
from .vectors import TINY


def fractions_along(arc: ArcLength) -> Floats:
    """Return (points,): each point's own fraction."""
    return arc.distance / arc.runs.repeat(arc.length + TINY)


def encode_fractions(arc: ArcLength) -> Array:
    """Return (points,): complex if any line is closed."""
    fractions = fractions_along(arc)
    if not arc.closed.any():
        return fractions
    return np.where(arc.runs.repeat(arc.closed), np.exp(2j * np.pi * fractions), fractions)


def decode_fractions(carried: Array, on_ring: Bools) -> Floats:
    """The inverse, for values (n,) that may have been interpolated."""
    return np.where(on_ring, np.angle(carried) / (2 * np.pi) % 1, carried.real.clip(0, 1))
