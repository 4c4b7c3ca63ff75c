"""Moving a redrawn stroke from the line that it was made on to that line's counterpart in another key."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array, Bools, Complex2D, Floats, Ints
from ..geometry.arc_length import CurveSamples
from ..geometry.fractions import decode_fractions, encode_fractions
from ..geometry.planes import Planes, axes_facing, planes_of
from ..geometry.runs import Runs
from ..geometry.smoothing import blur
from ..geometry.vectors import TINY, as_complex, as_vectors, dot, unit
from ..inheritance import keep_learned_paint
from ..strokes import NORMAL, OPACITY, Strokes
from .matching import stroke_axes

FRACTION = "fraction of the origin"
"""Point data: how far along its source a point belongs. See `geometry.fractions`."""

_NODES_PER_SIZE = 4  # enough to follow any bend that is as large as a motif
_FEWEST_NODES = 4  # two ends, and a neighbour of its own for each
_POSITION_BLURS = 2  # passes over the nodes, so that neither line's jitter is passed on
_ROTATION_BLURS = 6  # more, since a jitter in direction is magnified by a point's offset from the line

_FLAT_DEPTH = 1e-3  # of a line's length: less depth than this is rounding
_CLEARLY_FLATTER = 4  # in variance: a stroke with depth changes plane only for one in which it is half as deep
_OPPOSED = -1e-3  # a cosine just below zero, so that rounding never decides between planes at a right angle
_OUT = 2  # of a plane's axes: right, up and out


def with_fractions(strokes: Strokes) -> Strokes:
    return strokes.with_values(**{FRACTION: encode_fractions(strokes.arc)})


@dataclass(frozen=True)
class _Nodes:
    """Evenly spaced places that correspond on the old and the new stroke of each pair."""

    runs: Runs
    old: Floats
    """(nodes, 3), smoothed"""
    new: Floats
    """(nodes, 3), smoothed"""
    rotation: Complex2D
    """(nodes,) of length 1: from the old line's direction to the new one's, each in its own plane"""

    def locate(self, pair: Ints, fraction: Floats) -> CurveSamples:
        """Find the nodes on either side of each `fraction` (n,) of its `pair` (n,)."""
        segments = (self.runs.counts - 1)[pair]
        position = fraction * segments
        segment = np.minimum(position.astype(np.intp), segments - 1)
        before = self.runs.first[pair] + segment
        return CurveSamples(before, before + 1, position - segment)


@dataclass(frozen=True)
class Warp:
    """Between pairs of strokes. Fraction u of an old one lies at `shift + way * u` on the new one."""

    old: Strokes
    new: Strokes
    way: Ints
    """(pairs,): 1, or -1 if they run in opposite directions"""
    shift: Floats
    """(pairs,)"""
    size: float

    def measure_tilt(self) -> Floats:
        """Return (pairs,): the mean angle, in radians, by which the line has turned either way."""
        return self._nodes.runs.mean(np.abs(np.angle(self._nodes.rotation)))

    def carry(self, results: Strokes, is_upright: bool) -> Strokes:
        """Move `results` of the old strokes, which have FRACTION and name their pair as their source, to the new."""
        pair = results.runs.repeat(results.source)
        fraction = decode_fractions(results.point_data[FRACTION], self.old.closed[pair])
        positions = self._carry_positions(results, pair, fraction, is_upright)
        moved = self.new.regroup(results.source, results.runs, self._locate_on_new(pair, fraction), positions)

        # What the stages did to width and opacity is kept, on top of this key's own.
        on_old = self._locate_on_old(pair, fraction)
        radius = moved.radius * results.radius / (on_old.read(self.old.radius) + TINY)
        data = {name: values for name, values in results.point_data.items() if name not in self.old.point_data}
        if OPACITY in results.point_data:
            gain = results.point_data[OPACITY]
            if OPACITY in self.old.point_data:
                gain = gain / (on_old.read(self.old.point_data[OPACITY]) + TINY)
            data[OPACITY] = moved.point_data.get(OPACITY, 1.0) * gain
        moved = keep_learned_paint(replace(moved, closed=results.closed, source=results.source), results)
        moved = moved.with_values(radius=radius, time=results.time, **data)
        return _reverse(moved, self.way[results.source] < 0)  # each runs the way that its new source was drawn

    def _carry_positions(self, results: Strokes, pair: Ints, fraction: Floats, is_upright: bool) -> Floats:
        """Return (points, 3). Each point keeps its offset from the line, as measured in that line's own plane."""
        nodes = self._nodes
        beside = nodes.locate(pair, fraction)
        offset = _transform(results.positions - beside.read(nodes.old), self._old_axes[results.source], results.runs)
        if not is_upright:
            offset = as_vectors(as_complex(offset) * beside.read(nodes.rotation), offset[:, _OUT])
        to_world = self._new_axes[results.source].transpose(0, 2, 1)
        return beside.read(nodes.new) + _transform(offset, to_world, results.runs)

    def _locate_on_old(self, pair: Ints, fraction: Floats) -> CurveSamples:
        return self.old.arc.locate(pair, fraction * self.old.arc.length[pair])

    def _locate_on_new(self, pair: Ints, old_fraction: Floats) -> CurveSamples:
        fraction = self.shift[pair] + self.way[pair] * old_fraction
        # Only loops that start in different places wrap round. On other lines, that would take the end to the start.
        ends_agree = self.shift == np.where(self.way < 0, 1.0, 0.0)
        fraction = np.where(ends_agree[pair], fraction, fraction % 1)
        return self.new.arc.locate(pair, fraction * self.new.arc.length[pair])

    @cached_property
    def _old_axes(self) -> Floats:
        """(pairs, 3, 3): rows that point right, up and out of each old stroke's plane."""
        return stroke_axes(self.old)

    @cached_property
    def _new_axes(self) -> Floats:
        return axes_facing(_follow_planes(self.new, self._old_axes[:, _OUT]))

    @cached_property
    def _nodes(self) -> _Nodes:
        runs = Runs.of((self.old.arc.length / self.size * _NODES_PER_SIZE).astype(int) + _FEWEST_NODES)
        fraction = runs.index_in_run / runs.repeat(runs.counts - 1)
        old = self._locate_on_old(runs.run_index, fraction).read(self.old.positions)
        new = self._locate_on_new(runs.run_index, fraction).read(self.new.positions)
        old = _blur_between_ends(old, runs, _POSITION_BLURS)
        new = _blur_between_ends(new, runs, _POSITION_BLURS)

        old_heading = as_complex(_transform(np.gradient(old, axis=0), self._old_axes, runs))
        new_heading = as_complex(_transform(np.gradient(new, axis=0), self._new_axes, runs))
        rotation = new_heading * old_heading.conj()
        # At a stroke's ends, the gradient reaches into its neighbour in the array.
        rotation[runs.first] = rotation[runs.first + 1]
        rotation[runs.last] = rotation[runs.last - 1]
        return _Nodes(runs, old, new, unit(_blur_between_ends(rotation, runs, _ROTATION_BLURS)))


def _follow_planes(strokes: Strokes, old_normals: Floats) -> Floats:
    """Return (strokes, 3): each stroke's normal, which stays near its old one where the stroke leaves a choice."""
    # The plane of a drawing that is one straight line is only a guess, so the pattern's old plane is a better one.
    facing = old_normals if _is_one_line(strokes) else strokes.stroke_data[NORMAL]
    normals = planes_of(strokes.positions, strokes.arc, facing).axes[:, _OUT]

    # The best plane for a helix can spin round between keys, though the helix has hardly moved.
    depth_along_new = _depth_variance(strokes, normals)
    depth_along_old = _depth_variance(strokes, old_normals)
    is_flat = depth_along_new < (_FLAT_DEPTH * strokes.arc.length) ** 2
    keeps_plane = ~is_flat & (depth_along_old < _CLEARLY_FLATTER * depth_along_new)
    normals = np.where(keeps_plane[:, None], old_normals, normals)

    # Seen from its other side, a one-sided pattern would jump across its line.
    return np.where(dot(normals, old_normals)[:, None] < _OPPOSED, -normals, normals)


def _is_one_line(strokes: Strokes) -> bool:
    offsets = strokes.positions - strokes.positions.mean(axis=0)
    _, across, along = np.linalg.eigvalsh(offsets.T @ offsets)
    return bool(across <= _FLAT_DEPTH**2 * along)


def _depth_variance(strokes: Strokes, normals: Floats) -> Floats:
    """Return (strokes,): of each one's points along its normal in `normals` (strokes, 3)."""
    runs = strokes.runs
    depth = dot(strokes.positions, runs.repeat(normals))
    return runs.mean((depth - runs.repeat(runs.mean(depth))) ** 2)


def _transform(vectors: Floats, matrices: Floats, runs: Runs) -> Floats:
    """Multiply each run's `vectors` (n, 3) by that run's matrix in `matrices` (runs, 3, 3)."""
    return Planes(np.zeros((len(matrices), 3)), matrices).to_local(vectors, runs)


def _blur_between_ends(values: Array, runs: Runs, passes: int) -> Array:
    return blur(values, runs, closed=np.zeros(len(runs), bool), pinned=np.append(runs.first, runs.last), passes=passes)


def _reverse(strokes: Strokes, which: Bools) -> Strokes:
    """Turn the strokes `which` (strokes,) back to front, with times that still rise from 0."""
    if not which.any():
        return strokes
    runs = strokes.runs
    strokes = strokes.regroup(np.arange(len(strokes)), runs, runs.reverse_indices(which))
    time_from_end = runs.repeat(strokes.time[runs.first]) - strokes.time
    return strokes.with_values(time=np.where(runs.repeat(which), time_from_end, strokes.time))
