"""Whole shapes at any size: a rough loop becomes the example it resembles, and other lines get clean sides."""

from collections.abc import Iterator

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...geometry.arc_length import ArcLength
from ...geometry.loops import at_indices, even_indices, loop_spans, sample_rows
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, as_vectors, turn
from ..examples import Style
from ..synthesis.segments import corners_of
from .affine_icp import SAMPLES, mapped, nearest_on, registered, rounded_out, tidied
from .pattern import Redrawn

_FARTHEST = 0.145  # of a stroke's extent: what nothing explains more closely than this stays as drawn
_TYPICAL = 0.052  # the same, for the RMS distance
_DENSE = 192
_SIDE_SAMPLES = 17


def shaped(style: Style, local: Floats, arc: ArcLength) -> Redrawn | None:
    spans, every = loop_spans(local, arc), np.arange(len(arc.runs))
    extent = (arc.runs.max(local) - arc.runs.min(local)).max(axis=1)
    share = np.linspace(0, 1, _DENSE + 1)
    drawn = sample_rows(local, arc, every, arc.length[:, None] * share) / extent[:, None]
    rows = sample_rows(local, arc, every, spans.distances(every[:, None], share)) / extent[:, None]
    rows[spans.loops, -1] = rows[spans.loops, 0]
    curves = [example.points for example in style.examples]
    shapes = [curve - curve.mean() for curve in curves if curve[0] == curve[-1]]
    sides = [(curve - curve[0]) / (curve[-1] - curve[0]) for curve in curves if curve[0] != curve[-1]]

    found = dict(_whole_shapes(shapes, rows, drawn, np.flatnonzero(spans.loops)))
    rest = np.setdiff1d(every, list(found))
    if sides and len(rest):
        found |= _clean_sides(sides, rows, drawn, rest, spans.loops[rest])
    if not found:
        return None
    line = np.array(sorted(found))
    curves = [found[index][: -1 if spans.loops[index] else None] for index in line]
    runs, points = Runs.of([len(curve) for curve in curves]), np.concatenate(curves)
    nearest = np.concatenate(
        [np.abs(curve[:, None] - rows[at]).argmin(axis=1) for at, curve in zip(line, curves, strict=True)]
    )
    distance = spans.distances(runs.repeat(line), share[nearest])
    depth = arc.locate(runs.repeat(line), distance).read(local[:, 2])
    return Redrawn(line, runs, as_vectors(points * runs.repeat(extent[line]), depth), distance, spans.loops[line])


def _farthest(drawn: Complex2D, curves: Complex2D) -> Floats:
    """The largest distance from either of each pair of rows to the other."""
    spots = at_indices(curves, even_indices(curves, 4 * SAMPLES))
    back = np.column_stack([spots, curves]) if curves.shape[1] < SAMPLES else spots
    return np.maximum(nearest_on(drawn, curves)[0].max(axis=1), nearest_on(back, drawn[:, ::4])[0].max(axis=1))


def _whole_shapes(
    shapes: list[Complex2D], rows: Complex2D, drawn: Complex2D, loops: Ints
) -> Iterator[tuple[int, Complex2D]]:
    if not (shapes and len(loops)):
        return
    rings = at_indices(rows[loops], rounded_out(rows[loops]))
    perimeter = np.abs(np.diff(rows[loops, ::2])).sum(axis=1)
    fits, doubt = [], []
    for shape in shapes:
        unit_shape = shape / np.abs(shape).max()
        maps = registered(rings, unit_shape)
        laid = mapped(maps, unit_shape[None])
        error = np.sqrt((nearest_on(rings, laid)[0] ** 2).mean(axis=1))
        # A scribble is near any shape that covers it, but is much longer.
        unlike = np.abs(np.log(np.abs(np.diff(laid)).sum(axis=1) / perimeter + TINY))
        doubt.append(np.where((unlike < 0.2) & (error < _TYPICAL), error * _rarity(shape) * (1 + 2 * unlike), np.inf))
        fits.append((mapped(tidied(maps, unit_shape), unit_shape[None]), laid))
    best, explained = np.argmin(doubt, axis=0), np.isfinite(np.min(doubt, axis=0))
    for index, (tidy, laid) in enumerate(fits):
        waiting = np.flatnonzero(explained & (best == index))
        for curves in (tidy, laid):
            if len(waiting):
                near = _farthest(drawn[loops[waiting]], curves[waiting]) < _FARTHEST
                yield from zip(loops[waiting[near]].tolist(), curves[waiting[near]], strict=True)
                waiting = waiting[~near]


def _rarity(shape: Complex2D) -> float:
    """Many corners can imitate a few, or none, so such a shape must fit clearly better to be chosen."""
    edges = np.diff(shape)
    corners = int((np.abs(turn(np.roll(edges, 1), edges)) > 0.5).sum())
    return 1.7 if corners > 4 else 0.8 if corners else 1.0


def _clean_sides(
    sides: list[Complex2D], rows: Complex2D, drawn: Complex2D, lines: Ints, loops: Bools
) -> dict[int, Complex2D]:
    """Cut each line at its corners, and replace each part by the open example that fits it, bent as far as need be."""
    rows = at_indices(rows[lines], even_indices(rows[lines], _DENSE + 1))
    # Corners are measured over a twentieth of the line, or less where it is long for its size.
    samples = Runs.of(np.clip(np.abs(np.diff(rows)).sum(axis=1) * 36, 48, _DENSE).astype(int))
    index = samples.index_in_run * samples.repeat(_DENSE / (samples.counts - ~loops))
    points = rows[samples.run_index, index.round().astype(int)]
    starts = np.zeros(samples.total, bool)
    starts[corners_of(as_vectors(points), samples, loops, np.radians(38))] = True
    starts[samples.first] |= ~loops | ~samples.max(starts)
    parts, owner, start = Runs.of(samples.sum(starts.astype(int))), samples.run_index[starts], index[starts]
    stop = np.roll(start, -1)
    stop[parts.last] = _DENSE + start[parts.first] * loops
    at = start[:, None] + (stop - start)[:, None] * np.linspace(0, 1, _SIDE_SAMPLES)
    legs = at_indices(rows[owner], np.where(at > _DENSE, at - _DENSE, at))
    chord = legs[:, -1:] - legs[:, :1]
    seen = (legs - legs[:, :1]) / (chord + 1e-9)

    curves, errors = [], []
    # A side must bend clearly to be kept bent, and the more so where it could close a polygon.
    bias = np.abs(chord[:, 0]) * parts.repeat(np.where(loops & (parts.counts > 2), 0.11, 0.05))
    for side in sides:
        height = np.interp(seen.real, np.maximum.accumulate(side.real), side.imag)
        bulge = (height * seen.imag).sum(axis=1, keepdims=True) / ((height**2).sum(axis=1, keepdims=True) + 1e-9)
        curves.append(legs[:, :1] + chord * (side.real + 1j * bulge * side.imag))
        errors.append(nearest_on(legs, curves[-1])[0].max(axis=1) + bias * (len(side) > 2))
    choice, fitting = np.argmin(errors, axis=0), parts.max(np.min(errors, axis=0)) < np.where(loops, 0.14, 0.095)
    found = {}
    for which in np.flatnonzero(fitting):
        pieces = [curves[choice[leg]][leg] for leg in range(parts.first[which], parts.last[which] + 1)]
        curve = np.concatenate([pieces[0][:1], *(piece[1:] for piece in pieces)])
        if len(curve) > (3 if loops[which] else 1) and _farthest(drawn[lines[which], None], curve[None]) < _FARTHEST:
            found[int(lines[which])] = curve
    return found
