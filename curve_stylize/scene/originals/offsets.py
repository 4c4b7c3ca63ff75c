"""What a result's offsets from its line tell about its pattern."""

import numpy as np

from ...arrays import Floats
from ...geometry.smoothing import smooth_along
from ...geometry.vectors import TINY, norm
from ..data.attribute_table import AttributeTable
from ..schema import ALONG, OFFSET

_MOTIF = 4.0  # a pattern's motif is about so many times as long as its RMS offset
_SWING = 5.7  # a sine wave's path across its line, in one period, over its RMS height
_FLATTEST = 5.0  # motifs; offsets that swing more slowly are a hand's drift, which is no pattern
_FIRMEST = 1e-3  # of the offsets' mean square: a direction in which they vary less tells nothing
_STRONGEST_BEND = 2.0  # a half turn moves a pattern's tip by twice its offset, and nothing ordinary does more


def motif_length(result: AttributeTable) -> float:
    """About how long a motif of its pattern is, to judge by the height of the offsets."""
    if OFFSET not in result.points:
        return 0.0
    return _MOTIF * float(np.sqrt((result.points[OFFSET] ** 2).sum(axis=1).mean()))


def wavelength(result: AttributeTable, line: AttributeTable) -> float:
    """Like `motif_length`, but longer for a flat pattern, to judge by how fast the offsets swing."""
    if OFFSET not in result.points or result.runs.total < 3:
        return motif_length(result)
    offsets = result.points[OFFSET].astype(float)
    swing = np.sqrt(((offsets - offsets.mean(axis=0)) ** 2).sum(axis=1).mean())
    steps = np.abs(np.diff(result.point(ALONG)))
    within = steps < 0.5  # a step of more than half the line is one across the start of a ring
    travel = norm(np.diff(offsets, axis=0))[within].sum() / (steps[within].sum() * line.arc.length[0] + TINY)
    return float(np.clip(_SWING * swing / (travel + TINY), motif_length(result), _FLATTEST * motif_length(result)))


def moves_of_the_line(moves: Floats, offsets: Floats, along: Floats, reach: float, period: float | None) -> Floats:
    """Return (n, 3): the moves of points at rising fractions, less the part that depends on their offsets.

    A bend or the Smooth brush moves the tips of a pattern differently from its line. Nearby, that difference is a
    linear map of the offsets, which a regression finds. Left in, it would come back as a ripple in the plain line.
    """
    both = np.hstack([offsets, moves]).astype(float)
    detail = both - smooth_along(along, along, both, reach, period)
    products = (detail[:, :3, None] * detail[:, None, :]).reshape(len(along), -1)
    sums = smooth_along(along, along, products, 2 * reach, period, keep_ends=False).reshape(-1, 3, 6)
    ridge = (_FIRMEST * (offsets**2).sum(axis=1).mean() + TINY) * np.eye(3)
    maps = np.linalg.solve(sums[:, :, :3] + ridge, sums[:, :, 3:])
    of_pattern = np.einsum("ni,nij->nj", offsets, maps)
    # Where the offsets hardly vary, the map is a wild guess.
    trust = np.minimum(_STRONGEST_BEND * norm(offsets) / (norm(of_pattern) + TINY), 1)
    return np.where(moves.any(axis=1, keepdims=True), moves - trust[:, None] * of_pattern, 0.0)
