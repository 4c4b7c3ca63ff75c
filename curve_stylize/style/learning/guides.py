"""Making a guide, the paper's control curve, by smoothing an example's detail away."""

import numpy as np

from ...arrays import Complex2D, Floats
from ...geometry.polyline import arc_lengths, resample

_WINDOW = 33  # samples in one period; an odd number, so that the average is centred

_EASING_PASSES = 3  # smoothing bunches the points at a tight turn, so each pass spaces them evenly again
_EASING_SAMPLES = 16  # in one motif
_EASING_BLUR = 7  # the Gaussian's deviation in samples: nearly half a motif
_EASING_MARGIN = 32  # samples; more than the four deviations that the Gaussian reaches


def average_over_period(points: Complex2D, period: float) -> tuple[Complex2D, Floats]:
    """Average a line (points,) over a `period` of its length, which cancels the motif.

    Return that guide (nodes,), and (points,): how far along it each point would be expected.
    """
    from scipy.ndimage import uniform_filter1d

    distance = arc_lengths(points)
    length = distance[-1]
    edges = max(round(length / period * _WINDOW), _WINDOW)
    line = resample(points, edges + 1)

    # Beyond its ends the line is taken to go on as it did, so the guide doesn't swerve to meet them.
    first_advance = line[_WINDOW] - line[0]
    last_advance = line[-1] - line[-1 - _WINDOW]
    extended = np.concatenate([line[:_WINDOW] - first_advance, line, line[-_WINDOW:] + last_advance])

    # The second pass removes the ripple that is left where the period is a little off.
    once = uniform_filter1d(extended, _WINDOW)
    guide = uniform_filter1d(once, _WINDOW)[_WINDOW:-_WINDOW]
    expected = np.interp(distance, np.linspace(0, length, len(guide)), arc_lengths(guide))
    return guide, expected


def ease_turns(guide: Complex2D, motif: float) -> tuple[Complex2D, Floats]:
    """Widen turns that are tighter than a motif, in which detail would cross itself once the guide was straightened.

    Return the new guide, and for each node of the old `guide` (nodes,) the matching distance along the new.
    """
    distance = arc_lengths(guide)
    for _ in range(_EASING_PASSES):
        length = arc_lengths(guide)[-1]
        count = max(round(_EASING_SAMPLES * length / motif), _EASING_SAMPLES)
        guide = smooth_keeping_ends(resample(guide, count), _EASING_BLUR, _EASING_MARGIN)
        distance = np.interp(distance, np.linspace(0, length, count), arc_lengths(guide))
    return guide, distance


def smooth_keeping_ends(points: Complex2D, deviation: float, margin: int) -> Complex2D:
    """Gaussian smoothing of evenly spaced `points` (n,). `deviation` and `margin` are counts of points.

    The line is continued for `margin` by a half turn about each end, so that its ends stay where they are.
    """
    from scipy.ndimage import gaussian_filter1d

    extended = np.pad(points, margin, "reflect", reflect_type="odd")
    return gaussian_filter1d(extended, deviation)[margin:-margin]
