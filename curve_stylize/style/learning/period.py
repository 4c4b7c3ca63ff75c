"""Finding how often an example repeats, by autocorrelation. The weights were chosen by eye on the bundled examples."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...arrays import Array, Complex2D, Floats
from ...geometry.polyline import arc_lengths, resample
from ...geometry.vectors import TINY, unit

_LEAST_SCORE = 0.22  # a perfect repeat scores about 1
_LEAST_SCORE_AT_START = 0.6  # higher, since a short part may repeat by chance
_START_DIVISOR = 10  # the start is a tenth of the points,
_FEWEST_AT_START = 200  # or this many

_SAMPLES_A_POINT = 2  # in the signal, so that resampling loses no corner
_FEWEST_SAMPLES = 1024
_MOST_SAMPLES = 16384  # which bounds the time taken
_LEAST_WIGGLE = 0.08  # radians, roughly, from the general heading; a straighter line's pattern is in its pressure

# The deviations of Gaussian blurs, as the signal's length over these.
_HEADING_DIVISOR = 10  # leaves the general heading
_JITTER_DIVISOR = 600  # removes the jitter of the pen
_TREND_DIVISORS = (1, 6, 24)  # leave the guide, which may itself be straight, curved or winding

_LONGEST_LAG = 0.58  # of the signal; a little over half, so that two repeats are enough
_LONGEST_LAG_IN_TRENDS = 3  # deviations of the trend's blur; much of a slower wave was removed with the trend
_OVERLAP_CORRECTION = 0.8  # of what a lag loses by overlapping less; not all of it, so that the shorter lag wins
_LOBE_WEIGHTS = (1.0, 0.6)  # of the first two positive lobes after lag 0; the second is often just two repeats
_STRAIGHT_PREFERENCE = 0.06  # the exponent by which a score falls as the trend is allowed to wind more

_POINTS_AN_IRREGULAR_MOTIF = 40  # enough to have some character
_FEWEST_IRREGULAR_MOTIFS = 14  # in one line, so that each is a small part of it
_MOST_IRREGULAR_MOTIFS = 60  # so that a finely drawn line doesn't make a large model


class _Peak(NamedTuple):
    """Of an autocorrelation. They are ordered by score."""

    score: float
    lag: int
    """In samples"""


def find_period(points: Complex2D, pressure: Floats) -> float | None:
    """Return the length of line after which its direction, or failing that its pressure, repeats, if either does.

    Both arrays are (points,).
    """
    if period := _find_clear_period(points, pressure, _LEAST_SCORE):
        return period
    # Hundreds of repeats are too fine to be seen in the whole.
    start = slice(max(len(points) // _START_DIVISOR, _FEWEST_AT_START))
    return _find_clear_period(points[start], pressure[start], _LEAST_SCORE_AT_START)


def choose_irregular_period(points: Complex2D) -> float:
    """Return a length of line to serve as the period of `points` (n,) that never repeat."""
    motifs = np.clip(len(points) / _POINTS_AN_IRREGULAR_MOTIF, _FEWEST_IRREGULAR_MOTIFS, _MOST_IRREGULAR_MOTIFS)
    return float(arc_lengths(points)[-1] / motifs)


def _find_clear_period(points: Complex2D, pressure: Floats, least_score: float) -> float | None:
    signal = _sample_signal(points, pressure)
    best = max(_find_peaks(signal), default=None)
    if best is None or best.score <= least_score:
        return None
    return float(best.lag * arc_lengths(points)[-1] / len(signal))


def _sample_signal(points: Complex2D, pressure: Floats) -> Array:
    """Return (samples,) at even arc lengths: headings as complex numbers if the line wiggles, or else pressures."""
    from scipy.ndimage import gaussian_filter1d

    count = int(np.clip(_SAMPLES_A_POINT * len(points), _FEWEST_SAMPLES, _MOST_SAMPLES))
    heading = unit(np.diff(resample(points, count + 1)))
    general_heading = gaussian_filter1d(heading, count / _HEADING_DIVISOR)
    if np.abs(heading - general_heading).mean() > _LEAST_WIGGLE:
        return heading
    distance = arc_lengths(points)
    return np.interp(np.linspace(0, distance[-1], count), distance, pressure)


def _find_peaks(signal: Array) -> Iterator[_Peak]:
    """Yield the lags at which the `signal` (samples,) may repeat, for each guess at how much its guide winds."""
    from scipy.ndimage import gaussian_filter1d

    count = len(signal)
    steady = gaussian_filter1d(signal, count / _JITTER_DIVISOR)
    for divisor in _TREND_DIVISORS:
        trend_blur = count / divisor
        correlation = _autocorrelate(steady - _blur_by_fft(signal, trend_blur))
        longest_lag = min(_LONGEST_LAG_IN_TRENDS * trend_blur, len(correlation) - 1)
        preference = (trend_blur / count) ** _STRAIGHT_PREFERENCE
        for weight, lag in zip(_LOBE_WEIGHTS, _find_lobe_tops(correlation), strict=False):
            if lag < longest_lag:
                yield _Peak(correlation[lag] * weight * preference, lag)


def _autocorrelate(signal: Array) -> Floats:
    """Return (lags,): how like itself the `signal` (samples,) is after each lag, with 1 at lag 0."""
    count = len(signal)
    lags = np.arange(int(_LONGEST_LAG * count))
    # By the FFT, padded so that it doesn't wrap round. Importing scipy.signal takes far longer than learning does.
    power = np.abs(np.fft.fft(signal, 2 * count)) ** 2
    correlation = np.fft.ifft(power).real[lags]
    overlap = 1 - _OVERLAP_CORRECTION * lags / count
    return correlation / ((correlation[0] + TINY) * overlap)


def _find_lobe_tops(correlation: Floats) -> Iterator[int]:
    """Yield the lag at the top of each positive lobe of the `correlation` (lags,), after the one at lag 0."""
    changes_sign = np.diff(correlation < 0, prepend=False)
    crossings = np.cumsum(changes_sign)
    for lobe in range(2, crossings[-1] + 1, 2):  # it is positive again after an even number of crossings
        lags = np.flatnonzero(crossings == lobe)
        yield int(lags[correlation[lags].argmax()])


def _blur_by_fft(signal: Array, deviation: float) -> Array:
    """A Gaussian blur of `signal` (samples,), mirrored at its ends, whose cost doesn't grow with the deviation."""
    mirrored = np.concatenate([signal, signal[::-1]])
    gain = np.exp(-2 * (np.pi * deviation * np.fft.fftfreq(len(mirrored))) ** 2)
    return np.fft.ifft(np.fft.fft(mirrored) * gain)[: len(signal)]
