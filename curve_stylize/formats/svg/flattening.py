"""Turning the curves of many shapes into polylines, all at once."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...arrays import Complex2D, Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import TINY
from .path_data import Contours

_PAGE_TOLERANCE = 1 / 4000  # of the page's longer side: a quarter of a pixel, where the page fills a screen
_WIDTH_TOLERANCE = 1 / 5  # of a line's radius, so that its true course lies well inside its ink
_FINEST_TOLERANCE = 1 / 50_000  # of the page's longer side, so that a hairline doesn't cost endless points
_LARGEST_TURN = 0.12  # radians from chord to chord; more shows as a corner on a wide line, and a style follows it
_MOST_CHORDS = 256  # for one curve, which is enough for one that spans the page at the finest tolerance
_MOST_ADDED_POINTS = 4_000_000  # at once; beyond it all curves get coarser, so that a small file can't fill the memory
_SAME_POINT = 1e-6  # user units; a ring that ends this near its start has repeated it


class Subpath(NamedTuple):
    points: Complex2D
    closed: bool


def choose_tolerance(page_side: float, radius: float) -> float:
    """Return how far a chord may stray from its curve. All are in one unit, and a bare fill's `radius` is NaN."""
    tolerance = _PAGE_TOLERANCE * page_side
    if radius > 0:
        tolerance = min(tolerance, _WIDTH_TOLERANCE * radius)
    return max(tolerance, _FINEST_TOLERANCE * page_side, TINY)


def flatten_contours(shapes: Sequence[Contours], tolerances: Sequence[float]) -> list[list[Subpath]]:
    """Return each shape's subpaths. Its tolerance is in its own coordinates.

    A lone point is dropped, unless it is closed, which SVG may show as a dot.
    """
    nodes_of_shapes = Runs.of([len(shape.nodes) for shape in shapes])
    curves_of_shapes = Runs.of([len(shape.curve_ends) for shape in shapes])
    subpaths_of_shapes = Runs.of([len(shape.starts) for shape in shapes])
    nodes = np.fromiter(chain.from_iterable(shape.nodes for shape in shapes), complex)
    handles = np.fromiter(chain.from_iterable(shape.handles for shape in shapes), complex)
    ends = np.fromiter(chain.from_iterable(shape.curve_ends for shape in shapes), int)
    ends += curves_of_shapes.repeat(nodes_of_shapes.first)
    starts = np.fromiter(chain.from_iterable(shape.starts for shape in shapes), int)
    starts += subpaths_of_shapes.repeat(nodes_of_shapes.first)

    controls = np.array([nodes[ends - 1], handles[::2], handles[1::2], nodes[ends]])
    chords = _count_chords(controls, curves_of_shapes.repeat(np.array(tolerances)))
    counts = np.ones(len(nodes), int)
    counts[ends] = chords
    points_of_nodes = Runs.of(counts)
    points = points_of_nodes.repeat(nodes)
    inner = Runs.of(chords - 1)
    points[inner.repeat(points_of_nodes.first[ends]) + inner.index_in_run] = _sample_inside(controls, inner)

    lines = iter(Runs(np.append(points_of_nodes.first[starts], len(points))).split(points))
    return [
        [
            _close(line) if closed else Subpath(line, closed=False)
            for closed, line in zip(shape.closed, lines, strict=False)
            if closed or len(line) > 1
        ]
        for shape in shapes
    ]


def _count_chords(controls: Complex2D, tolerance: Floats) -> Ints:
    """Return (curves,), for cubic Bézier curves (4, curves) that each have a `tolerance`."""
    legs = np.diff(controls, axis=0)
    # Wang's bound on how far the chords of even steps stray.
    near_enough = np.sqrt(0.75 * np.abs(np.diff(legs, axis=0)).max(axis=0) / tolerance)
    turning = np.abs(np.angle(legs[1:] * legs[:-1].conj() + 0.0)).sum(axis=0)  # adding 0 makes -0 no half turn
    smooth_enough = np.minimum(turning / _LARGEST_TURN, np.abs(legs).sum(axis=0) / tolerance)
    chords = np.minimum(np.maximum(near_enough, smooth_enough), _MOST_CHORDS)
    chords *= _MOST_ADDED_POINTS / max(chords.sum(), _MOST_ADDED_POINTS)
    return np.maximum(np.ceil(chords), 1).astype(int)


def _sample_inside(controls: Complex2D, inner: Runs) -> Complex2D:
    """Return (points,): so many as `inner` gives each curve (4, curves), at even steps between its ends."""
    start, first, second, end = controls
    along = (inner.index_in_run + 1) / inner.repeat(inner.counts + 1)
    points = inner.repeat(end - start + 3 * (first - second))
    for coefficient in (3 * (start - 2 * first + second), 3 * (first - start), start):  # Horner's rule
        points = points * along + inner.repeat(coefficient)
    return points


def _close(points: Complex2D) -> Subpath:
    repeats_start = len(points) > 1 and abs(points[-1] - points[0]) < _SAME_POINT
    return Subpath(points[:-1] if repeats_start else points, closed=True)
