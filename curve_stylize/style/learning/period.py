"""Finding an example's motif and its guide, when the artist drew none."""

import numpy as np

from ...arrays import Complex2D, Floats
from ...geometry.polyline import arc_lengths, resample
from ...geometry.vectors import TINY, unit

_MOTIFS_IF_IRREGULAR = 14


def period_of(points: Complex2D, pressure: Floats) -> float | None:
    """The length of line after which its direction, or failing that its pressure, repeats. None if neither does."""
    start = slice(max(len(points) // 10, 200))  # hundreds of repeats are too fine to be seen in the whole
    return _period(points, pressure, 0.22) or _period(points[start], pressure[start], 0.6)


def _period(points: Complex2D, pressure: Floats, least: float) -> float | None:
    from scipy.ndimage import gaussian_filter1d

    count, arc = int(np.clip(2 * len(points), 1024, 16384)), arc_lengths(points)
    heading = unit(np.diff(resample(points, count + 1)))
    shake = gaussian_filter1d(np.abs(heading - gaussian_filter1d(heading, count / 10)), 1).mean()
    signal = heading if shake > 0.08 else np.interp(np.linspace(0, arc[-1], count), arc, pressure)
    found = []
    for trend in (count, count / 6, count / 24):  # the guide may itself be straight, curved or winding
        detail = gaussian_filter1d(signal, count / 600) - _low_passed(signal, trend)
        likeness = np.fft.ifft(np.abs(np.fft.fft(detail, 2 * count)) ** 2).real[: int(0.58 * count)]
        likeness /= (likeness[0] + TINY) * (1 - 0.8 * np.arange(len(likeness)) / count)
        lobes = np.cumsum(np.diff(likeness < 0, prepend=False))
        for lobe in (2, 4):
            lags = np.flatnonzero(lobes == lobe)
            if len(lags) and (lag := lags[likeness[lags].argmax()]) < min(3 * trend, len(likeness) - 1):
                found.append((likeness[lag] * (1 if lobe == 2 else 0.6) * (trend / count) ** 0.06, lag))
    strength, lag = max(found, default=(0.0, 0))
    return float(lag * arc[-1] / count) if strength > least else None


def _low_passed(signal: Complex2D, deviation: float) -> Complex2D:
    padded = np.concatenate([signal, signal[::-1]])
    gain = np.exp(-2 * (np.pi * deviation * np.fft.fftfreq(len(padded))) ** 2)
    return np.fft.ifft(np.fft.fft(padded) * gain)[: len(signal)]


def irregular_period(points: Complex2D) -> float:
    """For a line that never repeats: a small part of it, yet with enough points in it to have some character."""
    return float(arc_lengths(points)[-1] / np.clip(len(points) / 40, _MOTIFS_IF_IRREGULAR, 60))


def eased(guide: Complex2D, motif: float) -> tuple[Complex2D, Floats]:
    """A guide with no turn tighter than a motif, in which detail would cross itself once the guide was straightened.

    Also the distance along it that matches each of the old guide's points.
    """
    from scipy.ndimage import gaussian_filter1d

    distance = arc_lengths(guide)
    for _ in range(3):
        length = arc_lengths(guide)[-1]
        even = resample(guide, count := max(round(16 * length / motif), 16))
        guide = gaussian_filter1d(np.pad(even, 32, "reflect", reflect_type="odd"), 7)[32:-32]
        distance = np.interp(distance, np.linspace(0, length, count), arc_lengths(guide))
    return guide, distance


def guide_of(points: Complex2D, period: float) -> tuple[Complex2D, Floats]:
    """The line averaged over one period, which cancels the motif, and where on it each point would be expected."""
    from scipy.ndimage import uniform_filter1d

    arc, width = arc_lengths(points), 33
    line = resample(points, max(round(arc[-1] / period * width), width) + 1)
    # Beyond its ends the line is taken to go on as it did, so the guide doesn't swerve to meet them.
    before, after = line[:width] - (line[width] - line[0]), line[-width:] + (line[-1] - line[-width - 1])
    guide = uniform_filter1d(uniform_filter1d(np.concatenate([before, line, after]), width), width)[width:-width]
    expected = np.interp(arc, np.linspace(0, arc[-1], len(guide)), arc_lengths(guide))
    return guide, expected
