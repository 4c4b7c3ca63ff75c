"""Where parallel lines cross shapes. Each shape has a frame in which those lines are level, and 1 apart."""

from dataclasses import dataclass, fields, replace

import numpy as np

from ..arrays import Array, Bools, Complex2D, Floats, Ints
from ..geometry.runs import Runs
from ..geometry.vectors import as_complex
from ..randomness import draw_signed, hash_integers

_FARTHEST_STRAY = 0.35  # of the way to the next line, so that lines never change places


@dataclass(frozen=True)
class Frames:
    """Arrays are (shapes,)."""

    area: Array
    """Shapely's, prepared"""
    origin: Complex2D
    step: Complex2D
    """Along the lines, and as long as they are apart"""
    seed: Ints

    def to_plane(self, shape: Ints, points: Complex2D) -> Complex2D:
        return self.origin[shape] + self.step[shape] * points

    def contain(self, shape: Ints, points: Complex2D) -> Bools:
        """Return (n,), for `points` in the frames of their shapes."""
        import shapely

        in_plane = self.to_plane(shape, points)
        return np.asarray(shapely.intersects_xy(self.area[shape], in_plane.real, in_plane.imag))


@dataclass(frozen=True)
class Spans:
    """The stretches of the lines that lie inside, by shape, then row, then from the left. Arrays are (spans,)."""

    shape: Ints
    row: Ints
    y: Floats
    left: Floats
    right: Floats
    seed: Ints
    """It depends only on the shape and the row, so that it stays as the shape changes"""

    def __len__(self) -> int:
        return len(self.shape)

    def select(self, which: Array) -> "Spans":
        return Spans(*(getattr(self, field.name)[which] for field in fields(self)))

    def between(self, left: Floats, right: Floats) -> "Spans":
        return replace(self, left=left, right=right)


def scan(frames: Frames, scatter: float) -> Spans:
    """`scatter`, from 0 to 1, spaces the lines unevenly."""
    shape, start, end = _list_edges(frames)
    lowest = np.ceil(np.minimum(start.imag, end.imag) - _FARTHEST_STRAY).astype(int)
    highest = np.floor(np.maximum(start.imag, end.imag) + _FARTHEST_STRAY).astype(int)
    candidates = Runs.of(highest - lowest + 1)
    shape, start, end = (candidates.repeat(values) for values in (shape, start, end))
    row = candidates.repeat(lowest) + candidates.index_in_run
    seed = hash_integers(frames.seed[shape], row)
    y = row + _FARTHEST_STRAY * scatter * draw_signed(seed)

    crossing = np.flatnonzero((start.imag <= y) != (end.imag <= y))
    start, end = start[crossing], end[crossing]
    x = start.real + (y[crossing] - start.imag) * (end.real - start.real) / (end.imag - start.imag)
    order = np.lexsort((x, row[crossing], shape[crossing]))
    enters = crossing[order[::2]]
    return Spans(shape[enters], row[enters], y[enters], x[order[::2]], x[order[1::2]], seed[enters])


def _list_edges(frames: Frames) -> tuple[Ints, Complex2D, Complex2D]:
    """Return each one's shape, and its two ends in that shape's frame."""
    import shapely

    parts, shape_of_part = shapely.get_parts(frames.area, return_index=True)
    rings, part_of_ring = shapely.get_rings(parts, return_index=True)
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    shape = shape_of_part[part_of_ring][ring]
    points = (as_complex(corners) - frames.origin[shape]) / frames.step[shape]
    first = np.flatnonzero(ring[1:] == ring[:-1])
    return shape[first], points[first], points[first + 1]
