"""Fitting a shape style's examples to rough lines: closed ones as wholes, and open ones from corner to corner.

Lengths are in each line's own extent. The thresholds were chosen by eye on hand-drawn shapes.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...geometry.loops import at_indices, even_indices
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, as_vectors, turn
from ..synthesis.corners import find_corners, split_at_corners
from .affine_icp import SAMPLES, apply_maps, find_nearest, register, snap_maps, whitened_indices

ROW_STEPS = 192
"""In which each rough line is sampled."""

_FARTHEST = 0.145  # extents; what nothing explains more closely than this stays as drawn
_COARSE_STRIDE = 4  # samples; so coarse a copy of the drawn line is enough to measure from, and faster

_MOST_RMS_ERROR = 0.052  # extents, of a whole shape
_PERIMETER_STRIDE = 2  # samples; it leaves out some of the hand's tremor
_MOST_LENGTH_MISMATCH = 0.2  # in the log of the perimeters' ratio; a scribble is near any shape, but much longer
_LENGTH_MISMATCH_WEIGHT = 2  # in choosing between shapes
_CORNER_OF_EXAMPLE = 0.5  # radians
_FEW_CORNERS = 4
# Factors on a shape's error. Many corners can imitate a few, or none, so such a shape must fit clearly better.
_MANY_CORNERS_FACTOR = 1.7
_FEW_CORNERS_FACTOR = 0.8

_CORNER_TURN = np.radians(38)  # the least, on a drawn line
_CORNER_SAMPLES_AN_EXTENT = 36  # so corners are measured over a ninth of the extent each way
_FEWEST_CORNER_SAMPLES = 48  # or over a twelfth of a short line
_SIDE_SAMPLES = 17
_BEND_MARGIN = 0.05  # of its chord; a side must bend clearly to be kept bent
_BEND_MARGIN_IN_POLYGON = 0.11  # and the more so where it could close a polygon
_FEWEST_POLYGON_SIDES = 3
_MOST_SIDE_ERROR = 0.095  # extents
_MOST_SIDE_ERROR_IN_LOOP = 0.14
_PADDING = 1e-9  # on divisors that can be 0


@dataclass(frozen=True)
class RoughLines:
    drawn: Complex2D
    """(lines, ROW_STEPS + 1): from end to end"""
    trimmed: Complex2D
    """The same, but a loop goes round once, and ends on its first point"""
    is_loop: Bools
    """(lines,)"""


@dataclass(frozen=True)
class _ShapeFit:
    """One example, laid over each of some loops."""

    closest: Complex2D
    """(loops, its points)"""
    tidy: Complex2D
    """The same, with what was nearly square or level made so"""
    cost: Floats
    """(loops,): infinite where it doesn't explain the loop"""


def fit_whole_shapes(shapes: list[Complex2D], rough: RoughLines) -> dict[int, Complex2D]:
    """Return a curve for each loop that one of the closed `shapes` explains, by its line."""
    loops = np.flatnonzero(rough.is_loop)
    if not (shapes and len(loops)):
        return {}
    rows = rough.trimmed[loops]
    rings = at_indices(rows, whitened_indices(rows))
    perimeter = _row_lengths(rows[:, ::_PERIMETER_STRIDE])
    fits = [_fit_shape(shape - shape.mean(), rings, perimeter) for shape in shapes]
    costs = np.array([fit.cost for fit in fits])
    best = costs.argmin(axis=0)
    is_explained = np.isfinite(costs.min(axis=0))

    found: dict[int, Complex2D] = {}
    for index, fit in enumerate(fits):
        waiting = np.flatnonzero(is_explained & (best == index))
        for curves in (fit.tidy, fit.closest):
            if len(waiting):
                is_near = _hausdorff_distances(rough.drawn[loops[waiting]], curves[waiting]) < _FARTHEST
                accepted = waiting[is_near]
                found.update(zip(loops[accepted].tolist(), curves[accepted], strict=True))
                waiting = waiting[~is_near]
    return found


def _fit_shape(shape: Complex2D, rings: Complex2D, perimeter: Floats) -> _ShapeFit:
    """Lay a centred `shape` over the (loops, SAMPLES) `rings`."""
    unit_shape = shape / np.abs(shape).max()
    maps = register(rings, unit_shape)
    closest = apply_maps(maps, unit_shape[None])
    error = np.sqrt((_distances_to(rings, closest) ** 2).mean(axis=1))
    length_mismatch = np.abs(np.log(_row_lengths(closest) / perimeter + TINY))
    is_plausible = (length_mismatch < _MOST_LENGTH_MISMATCH) & (error < _MOST_RMS_ERROR)
    cost = error * _corner_factor(shape) * (1 + _LENGTH_MISMATCH_WEIGHT * length_mismatch)
    tidy = apply_maps(snap_maps(maps, unit_shape), unit_shape[None])
    return _ShapeFit(closest, tidy, np.where(is_plausible, cost, np.inf))


def _corner_factor(shape: Complex2D) -> float:
    edges = np.diff(shape)
    corners = np.count_nonzero(np.abs(turn(np.roll(edges, 1), edges)) > _CORNER_OF_EXAMPLE)
    if corners > _FEW_CORNERS:
        return _MANY_CORNERS_FACTOR
    return _FEW_CORNERS_FACTOR if corners else 1.0


def fit_sides(examples: list[Complex2D], rough: RoughLines, lines: Ints) -> dict[int, Complex2D]:
    """Cut `lines` at their corners, and replace each side by the open example that fits it, bent as far as need be.

    Return a curve for each line whose sides are all explained.
    """
    if not (examples and len(lines)):
        return {}
    is_loop = rough.is_loop[lines]
    sides_of_line, sides = _cut_into_sides(rough.trimmed[lines], is_loop)
    is_polygon = is_loop & (sides_of_line.counts >= _FEWEST_POLYGON_SIDES)
    margin = sides_of_line.repeat(np.where(is_polygon, _BEND_MARGIN_IN_POLYGON, _BEND_MARGIN))
    bend_cost = np.abs(sides[:, -1] - sides[:, 0]) * margin

    curves = [_bend_to_sides(example, sides) for example in examples]
    errors = np.array([_distances_to(sides, curve).max(axis=1) for curve in curves])  # (examples, sides)
    is_bent = np.array([len(example) > 2 for example in examples])
    errors = errors + np.where(is_bent[:, None], bend_cost, 0.0)
    choice = errors.argmin(axis=0)
    most_error = np.where(is_loop, _MOST_SIDE_ERROR_IN_LOOP, _MOST_SIDE_ERROR)
    is_explained = sides_of_line.max(errors.min(axis=0)) < most_error

    found = {}
    for index in np.flatnonzero(is_explained):
        own_sides = range(sides_of_line.first[index], sides_of_line.last[index] + 1)
        curve = _chain([curves[choice[side]][side] for side in own_sides])
        line = int(lines[index])
        is_flat_loop = is_loop[index] and len(curve) - 1 < _FEWEST_POLYGON_SIDES
        if not is_flat_loop and _hausdorff_distances(rough.drawn[line, None], curve[None]) < _FARTHEST:
            found[line] = curve
    return found


def _cut_into_sides(rows: Complex2D, is_loop: Bools) -> tuple[Runs, Complex2D]:
    """Return the sides of each of the (lines, n) `rows`, and their (sides, _SIDE_SAMPLES) points."""
    rows = at_indices(rows, even_indices(rows, ROW_STEPS + 1))
    counts = np.clip(_row_lengths(rows) * _CORNER_SAMPLES_AN_EXTENT, _FEWEST_CORNER_SAMPLES, ROW_STEPS).astype(int)
    samples = Runs.of(counts)
    gaps = np.where(is_loop, counts, counts - 1)
    spacing: Floats = samples.repeat(ROW_STEPS / gaps)
    column = spacing * samples.index_in_run
    points = rows[samples.run_index, column.round().astype(int)]
    corners = find_corners(as_vectors(points), samples, is_loop, _CORNER_TURN)

    first_sample, stop = split_at_corners(samples, corners, is_loop, column, ROW_STEPS)
    line = samples.run_index[first_sample]
    start = column[first_sample]
    side_columns = start[:, None] + (stop - start)[:, None] * np.linspace(0, 1, _SIDE_SAMPLES)
    side_columns[side_columns > ROW_STEPS] -= ROW_STEPS  # past a loop's start
    return Runs.of(np.bincount(line)), at_indices(rows[line], side_columns)


def _bend_to_sides(example: Complex2D, sides: Complex2D) -> Complex2D:
    """Return (sides, its points): the example from end to end of each side, with its bulge scaled by least squares."""
    example = (example - example[0]) / (example[-1] - example[0])
    start = sides[:, :1]
    chord = sides[:, -1:] - start
    on_chord = (sides - start) / (chord + _PADDING)
    height = np.interp(on_chord.real, np.maximum.accumulate(example.real), example.imag)
    bulge = (height * on_chord.imag).sum(axis=1, keepdims=True) / ((height**2).sum(axis=1, keepdims=True) + _PADDING)
    return start + chord * (example.real + 1j * bulge * example.imag)


def _chain(pieces: list[Complex2D]) -> Complex2D:
    """Join curves of which each starts where the one before it ends."""
    return np.concatenate([pieces[0][:1], *(piece[1:] for piece in pieces)])


def _hausdorff_distances(drawn: Complex2D, curves: Complex2D) -> Floats:
    """Return (rows,): the largest distance from either of each pair of rows to the other."""
    spots = at_indices(curves, even_indices(curves, ROW_STEPS))
    if curves.shape[1] < SAMPLES:  # its few points are corners, which even spots would miss
        spots = np.column_stack([spots, curves])
    there = _distances_to(drawn, curves).max(axis=1)
    back = _distances_to(spots, drawn[:, ::_COARSE_STRIDE]).max(axis=1)
    return np.maximum(there, back)


def _distances_to(points: Complex2D, polylines: Complex2D) -> Floats:
    """Return (rows, n): from each row of `points` to the same row of `polylines`."""
    distance, _segment, _fraction = find_nearest(points, polylines)
    return distance


def _row_lengths(rows: Complex2D) -> Floats:
    return np.abs(np.diff(rows)).sum(axis=1)
