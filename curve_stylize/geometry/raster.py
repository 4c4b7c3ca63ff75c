"""Which pixels lines and fills cover, and by how much.

Points are in pixels, as x + iy, with y down. The first pixel spans 0 to 1 both ways.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Complex2D, Floats, Ints
from .runs import Runs
from .vectors import TINY

_SCANS_A_ROW = 4  # lines across each row of pixels, which give a level edge as many shades
_THINNEST = 0.5  # pixels of radius; a thinner line is drawn paler instead
_FAINTEST = 1 / 512  # less cover doesn't change a byte


class Fragments(NamedTuple):
    """Each is one shape's share of one pixel. All are (fragments,)."""

    shape: Ints
    pixel: Ints
    """Counted row by row"""
    cover: Floats

    @classmethod
    def join(cls, parts: list["Fragments"]) -> "Fragments":
        nothing = cls(np.zeros(0, int), np.zeros(0, int), np.zeros(0))
        return cls(*map(np.concatenate, zip(nothing, *parts, strict=True)))


def cover_segments(
    start: Complex2D, stop: Complex2D, radius: Floats, opacity: Floats, shape: Ints, size: tuple[int, int]
) -> Fragments:
    """For short segments with round ends, all (segments,), in a picture of that width and height.

    A shape's segments overlap, so it has several fragments on a pixel, of which the largest counts.
    """
    width, height = size
    opacity = opacity * np.minimum(radius / _THINNEST, 1)
    radius = np.maximum(radius, _THINNEST)
    middle = (start + stop) / 2
    half = (stop - start) / 2
    sides = np.ceil(2 * (radius + np.abs(half)) + 1).astype(int)
    parts = []
    for side in np.unique(sides).tolist():
        rows = np.flatnonzero(sides == side)
        columns = _list_pixels_near(middle[rows].real, side, width)[:, None, :]
        lines = _list_pixels_near(middle[rows].imag, side, height)[:, :, None]
        own_middle, own_half = middle[rows, None, None], half[rows, None, None].astype(np.complex64)
        x = (columns + 0.5 - own_middle.real).astype(np.float32)
        y = (lines + 0.5 - own_middle.imag).astype(np.float32)
        along = ((x * own_half.real + y * own_half.imag) / (np.abs(own_half) ** 2 + TINY)).clip(-1, 1)
        distance = np.sqrt((x - along * own_half.real) ** 2 + (y - along * own_half.imag) ** 2)
        cover = (radius[rows, None, None] + 0.5 - distance).clip(0, 1) * opacity[rows, None, None]
        shows = cover > _FAINTEST
        shapes = shape[rows].repeat(shows.sum(axis=(1, 2)))
        parts.append(Fragments(shapes, (lines * width + columns)[shows], cover[shows]))
    return Fragments.join(parts)


def _list_pixels_near(middle: Floats, count: int, limit: int) -> Ints:
    """Return (middles, up to count): the columns or rows round each, moved to lie within the picture."""
    count = min(count, limit)
    first = np.round(middle - count / 2).clip(0, limit - count).astype(int)
    return first[:, None] + np.arange(count)


def cover_rings(points: Complex2D, rings: Runs, shape: Ints, size: tuple[int, int]) -> Fragments:
    """For fills by the even-odd rule, in a picture of that width and height. `shape` (rings,) says which each is of."""
    width, height = size
    edge, scan, x = _cross_scans(points, rings, height)
    if not len(edge):
        return Fragments.join([])
    owner = rings.repeat(shape)[edge]
    order = np.lexsort((x, scan, owner))
    x = x[order].clip(0, width)
    row = owner[order] * height + scan[order] // _SCANS_A_ROW

    # Crossings enter and leave in turn. Each changes the cover from its own pixel on, so a running sum gives that.
    change = np.where(np.arange(len(x)) % 2, -1, 1) / _SCANS_A_ROW
    stride = width + 2
    cell = row * stride + x.astype(int)
    cells, index = np.unique(np.append(cell, cell + 1), return_inverse=True)
    cover = np.bincount(index, np.append(change * (1 - x % 1), change * (x % 1))).cumsum()[:-1]
    shows = cover > _FAINTEST
    spans = Runs.of(np.diff(cells)[shows])
    row, column = np.divmod(cells[:-1][shows], stride)
    pixel = spans.repeat(row % height * width + column) + spans.index_in_run
    return Fragments(spans.repeat(row // height), pixel, spans.repeat(cover[shows].clip(0, 1)))


def _cross_scans(points: Complex2D, rings: Runs, height: int) -> tuple[Ints, Ints, Floats]:
    """Return, for each crossing of an edge with a scan line: the edge's first point, the line's number, and x."""
    following = rings.shift(np.arange(rings.total), 1, np.ones(len(rings), bool))
    y = points.imag * _SCANS_A_ROW - 0.5
    next_scan = np.ceil(y).clip(0, height * _SCANS_A_ROW).astype(int)
    crossings = Runs.of(np.abs(next_scan[following] - next_scan))
    start = crossings.run_index
    stop = following[start]
    scan = np.minimum(next_scan[start], next_scan[stop]) + crossings.index_in_run
    fraction = (scan - y[start]) / (y[stop] - y[start])
    return start, scan, points.real[start] + fraction * (points.real[stop] - points.real[start])
