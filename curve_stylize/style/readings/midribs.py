"""Finding the base and the tip of a drawn leaf. The weights were chosen by eye."""

import numpy as np

from ...arrays import Bools, Complex2D, Ints
from ...geometry.vectors import JUST_OFF_ROUND, TINY, turn, unit

RING_SAMPLES = 96
"""Evenly spaced round a leaf."""

_HALF = RING_SAMPLES // 2
_MIRROR_STRIDE = 4  # samples between those that are compared with their mirror images
_POINT_ARM = 5  # samples each way, over which a point's sharpness is measured
_POINT_WEIGHT = 0.15  # of a radian of sharpness, against the longest chord
_DECIMALS = 6  # so that float error doesn't choose between equals
_MIDDLE = 0.5 + JUST_OFF_ROUND / 10  # of the midrib; an oval is widest exactly halfway


def find_base_and_tip(rows: Complex2D, is_loop: Bools) -> tuple[Ints, Ints]:
    """Return two (lines,) indices into `rows` (lines, RING_SAMPLES + 1). An open line's are its ends."""
    one_end = np.where(is_loop, _find_midrib(rows[:, :-1]), 0)
    other_end = np.where(is_loop, one_end + _HALF, RING_SAMPLES)

    # A leaf is widest nearer its base.
    start = np.take_along_axis(rows, one_end[:, None], axis=1)
    stop = np.take_along_axis(rows, other_end[:, None], axis=1)
    on_midrib = (rows - start) / (stop - start + TINY)
    width_squared = on_midrib.imag**2
    is_backward = (on_midrib.real * width_squared).sum(axis=1) > _MIDDLE * width_squared.sum(axis=1)
    return np.where(is_backward, other_end, one_end), np.where(is_backward, one_end, other_end)


def _find_midrib(rings: Complex2D) -> Ints:
    """Return (rings,): the sample from which the chord halfway round is most like a midrib: long, pointed, a mirror."""
    chord = rings[:, _HALF:] - rings[:, :_HALF]  # (rings, candidates)
    longest = np.abs(chord).max(axis=1, keepdims=True) + TINY

    candidate = np.arange(_HALF)[:, None]
    stride = np.arange(_MIRROR_STRIDE, _HALF, _MIRROR_STRIDE)
    origin = rings[:, :_HALF, None]
    into_frame = unit(chord).conj()[..., None]
    ahead = (rings[:, (candidate + stride) % RING_SAMPLES] - origin) * into_frame
    behind = (rings[:, (candidate - stride) % RING_SAMPLES] - origin) * into_frame
    asymmetry = np.abs(ahead - behind.conj()).mean(axis=2) / longest

    arriving = rings - np.roll(rings, _POINT_ARM, axis=1)
    leaving = np.roll(rings, -_POINT_ARM, axis=1) - rings
    sharpness = np.abs(turn(arriving, leaving))
    sharper_end = np.maximum(sharpness[:, :_HALF], sharpness[:, _HALF:])

    score = np.abs(chord) / longest - asymmetry + _POINT_WEIGHT * sharper_end
    return score.round(_DECIMALS).argmax(axis=1)
