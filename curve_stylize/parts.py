"""A large drawing is done in parts, which is faster and needs less memory."""

from collections.abc import Iterator

import numpy as np

from .arrays import Bools, Floats, Ints

POINTS_A_MOTIF = 4
"""What a motif counts for."""
_POINTS_A_PART = 120_000
_RESULTS_A_POINT = 6  # so many points of a result cost about as much as one of a line that is yet to be redrawn


def weigh_motif(result_points: float) -> float:
    """Return what a motif counts for if it is drawn with so many points. One of lace has dozens of times a zigzag's."""
    return max(POINTS_A_MOTIF, result_points / _RESULTS_A_POINT)


def split_into_parts(points: Floats | Ints) -> Iterator[Bools]:
    """Yield masks of neighbouring lines, given the (lines,) number of points that each counts for."""
    part = np.cumsum(points) // _POINTS_A_PART
    for number in np.unique(part):
        yield part == number


def slice_into_parts(count: int) -> Iterator[slice]:
    """Yield slices that cover so many points, or pairs of points. There is at least one."""
    return (slice(start, start + _POINTS_A_PART) for start in range(0, max(count, 1), _POINTS_A_PART))
