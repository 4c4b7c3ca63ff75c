"""A large drawing is done in parts, which is faster and needs less memory."""

from collections.abc import Iterator

import numpy as np

from .arrays import Bools, Floats, Ints

POINTS_A_MOTIF = 4
"""What a motif counts for."""
_POINTS_A_PART = 120_000


def split_into_parts(points: Floats | Ints) -> Iterator[Bools]:
    """Yield masks of neighbouring lines, given the (lines,) number of points that each counts for."""
    part = np.cumsum(points) // _POINTS_A_PART
    for number in np.unique(part):
        yield part == number
