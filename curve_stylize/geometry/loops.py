"""Lines that were meant to be closed, though drawn with a gap or an overshoot."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from .arc_length import ArcLength
from .planes import extents
from .vectors import JUST_OFF_ROUND, as_complex

_SAMPLES = 96
_BOWED = 0.06 + JUST_OFF_ROUND / 10  # area over the chord's square: an arc of about 40 degrees
_WIDEST_GAP = 0.33  # of the line's extent


@dataclass(frozen=True)
class Spans:
    """For each line, the distances along it between which it goes round once, or its ends if it doesn't."""

    start: Floats
    stop: Floats
    loops: Bools

    def distances(self, line: Ints, fraction: Floats) -> Floats:
        return self.start[line] + fraction * (self.stop - self.start)[line]


def sample_rows(local: Floats, arc: ArcLength, line: Ints, distance: Floats) -> Complex2D:
    """The points at `distance` (lines, n) along each of `line`."""
    places = arc.locate(np.repeat(line, distance.shape[1]), distance.ravel())
    return places.read(as_complex(local)).reshape(distance.shape)


def loop_spans(local: Floats, arc: ArcLength) -> Spans:
    """Cut each line where its first and last parts come closest, preferring to cut little."""
    fraction, reach = np.linspace(0, 1, _SAMPLES), _SAMPLES // 4
    points = sample_rows(local, arc, np.arange(len(arc.runs)), arc.length[:, None] * fraction)
    extent = extents(local, arc)
    gap = np.abs(points[:, :reach, None] - points[:, None, : -reach - 1 : -1]).reshape(len(points), -1)
    cut = np.add.outer(fraction[:reach], fraction[:reach]).ravel()
    best = (gap + 0.103 * cut * arc.length[:, None]).argmin(axis=1)
    nearly = (gap[np.arange(len(gap)), best] < _WIDEST_GAP * extent) & (arc.length > 1.9 * extent) & ~arc.closed
    head, tail = np.divmod(best * nearly, reach)
    return Spans(fraction[head] * arc.length, (1 - fraction[tail]) * arc.length, nearly | arc.closed)


def signed_areas(rings: Complex2D) -> Floats:
    """Of rows of points, each closed by its chord. Positive when anticlockwise."""
    rings = rings - rings[..., :1]
    return (rings[..., :-1].conj() * rings[..., 1:]).imag.sum(axis=-1) / 2


def is_bowed(area: Floats | float, chord: Floats | float) -> Bools:
    """Whether a line encloses so much `area` with its chord, of that length, that it has an inside and an outside."""
    return np.asarray(np.abs(area) > _BOWED * chord**2)


def even_indices(rows: Complex2D, count: int) -> Floats:
    """For each row of points, the fractional indices of `count` spots evenly spaced from its first to its last."""
    arc = np.abs(np.diff(rows, prepend=rows[:, :1])).cumsum(axis=1)
    lane = 2.0 * np.arange(len(rows))[:, None]
    marks = arc / np.maximum(arc[:, -1:], 1e-30) + lane
    index = np.broadcast_to(np.arange(rows.shape[1], dtype=float), rows.shape)
    return np.interp(np.linspace(0, 1, count) + lane, marks.ravel(), index.ravel())


def at_indices(rows: Complex2D, index: Floats) -> Complex2D:
    """Each row read at its own fractional indices."""
    low = np.minimum(index.astype(int), rows.shape[1] - 2)
    before, after = np.take_along_axis(rows, low, 1), np.take_along_axis(rows, low + 1, 1)
    return before + (index - low) * (after - before)
