"""Lines that were meant to be closed, though drawn with a gap or an overshoot, and their shapes as rows of points."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from .arc_length import ArcLength
from .planes import extents
from .polyline import arc_lengths
from .vectors import JUST_OFF_ROUND, TINY, as_complex

_SAMPLES = 96  # along a line, so a cut is placed to about a hundredth of its length
_END_SAMPLES = _SAMPLES // 4  # at each end, among which to cut: an overshoot is at most a quarter of the line
_CUT_COST = 0.1 + JUST_OFF_ROUND  # length of gap that is as bad as one length cut off; chosen by eye
_WIDEST_GAP = 0.33  # of the line's extent; with a wider one it reads as a C. Chosen by eye
_SHORTEST_LOOP = 1.9  # extents; the flattest loop, straight there and back, is 2 long
_BOWED = 0.06 + JUST_OFF_ROUND / 10  # area over the chord's square: an arc of about 40 degrees


@dataclass(frozen=True)
class Spans:
    """For each line, the distances along it between which it goes round once, or its ends if it doesn't."""

    start: Floats
    stop: Floats
    loops: Bools
    """(lines,): whether it goes round"""

    def distances(self, line: Ints, fraction: Floats) -> Floats:
        """Return the distance along each `line` at a `fraction` of its span. The two are broadcast together."""
        return self.start[line] + fraction * (self.stop - self.start)[line]


def sample_rows(local: Floats, arc: ArcLength, line: Ints, distance: Floats) -> Complex2D:
    """Return (rows, n): the points at `distance` (rows, n) along each `line` (rows,).

    `local` (points, 3) is in the axes of each line's plane.
    """
    places = arc.locate(np.repeat(line, distance.shape[1]), distance.ravel())
    return places.read(as_complex(local)).reshape(distance.shape)


def find_loop_spans(local: Floats, arc: ArcLength) -> Spans:
    """Cut each line of `local` (points, 3) where its first and last parts come closest, preferring to cut little."""
    line = np.arange(len(arc.runs))
    fraction = np.linspace(0, 1, _SAMPLES)
    points = sample_rows(local, arc, line, arc.length[:, None] * fraction)
    heads = points[:, :_END_SAMPLES]
    tails = points[:, ::-1][:, :_END_SAMPLES]

    # Both have an entry for each pair of a head and a tail.
    gap = np.abs(heads[:, :, None] - tails[:, None, :]).reshape(len(line), -1)
    cut_fraction = np.add.outer(fraction[:_END_SAMPLES], fraction[:_END_SAMPLES]).ravel()
    best_pair = (gap + _CUT_COST * cut_fraction * arc.length[:, None]).argmin(axis=1)

    extent = extents(local, arc)
    has_small_gap = gap[line, best_pair] < _WIDEST_GAP * extent
    is_open_loop = has_small_gap & (arc.length > _SHORTEST_LOOP * extent) & ~arc.closed
    head, tail = np.divmod(np.where(is_open_loop, best_pair, 0), _END_SAMPLES)
    return Spans(fraction[head] * arc.length, (1 - fraction[tail]) * arc.length, is_open_loop | arc.closed)


def signed_areas(rings: Complex2D) -> Floats:
    """Return (...) for rows of points (..., n), each closed by its chord. Positive when anticlockwise."""
    rings = rings - rings[..., :1]
    return (rings[..., :-1].conj() * rings[..., 1:]).imag.sum(axis=-1) / 2


def is_bowed(area: Floats | float, chord: Floats | float) -> Bools:
    """Whether a line encloses so much `area` with its chord, of that length, that it has an inside and an outside."""
    return np.asarray(np.abs(area) > _BOWED * chord**2)


def even_indices(rows: Complex2D, count: int) -> Floats:
    """Return (rows, count): fractional indices into each of `rows` (rows, n), evenly spaced from end to end."""
    distance = arc_lengths(rows)
    fraction = distance / np.maximum(distance[:, -1:], TINY)
    # Row i spans 2 i to 2 i + 1 on one rising scale, so that one interpolation serves them all.
    row_start = 2.0 * np.arange(len(rows))[:, None]
    index = np.broadcast_to(np.arange(rows.shape[1], dtype=float), rows.shape)
    return np.interp(np.linspace(0, 1, count) + row_start, (fraction + row_start).ravel(), index.ravel())


def at_indices(rows: Complex2D, index: Floats) -> Complex2D:
    """Return (rows, m): each of `rows` (rows, n), read at its own fractional `index` (rows, m)."""
    segment = np.minimum(index.astype(int), rows.shape[1] - 2)
    before = np.take_along_axis(rows, segment, axis=1)
    after = np.take_along_axis(rows, segment + 1, axis=1)
    return before + (index - segment) * (after - before)
