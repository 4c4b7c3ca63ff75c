"""Moving a redrawn stroke from the line that it was made on to that line's counterpart in another key."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Array, Bools, Complex2D, Floats, Ints
from ..geometry.arc_length import CurveSamples
from ..geometry.fractions import decode_fractions, encode_fractions
from ..geometry.planes import Planes, axes_facing, planes_of
from ..geometry.runs import Runs
from ..geometry.vectors import TINY, as_complex, as_vectors, dot, unit
from ..strokes import NORMAL, OPACITY, Strokes
from .matching import stroke_axes

FRACTION = "share"
"""Point data: how far along its source a point belongs. See `geometry.fractions`."""
_NODES_PER_SIZE = 4  # enough to follow any bend that is as large as a motif
_FEWEST_NODES = 4  # two ends, and a neighbour of its own for each
_FLAT_DEPTH = 1e-3  # of a line's length: less depth than this is rounding
_CLEARLY_FLATTER = 4  # in variance: a stroke with depth changes plane only for one in which it is half as deep
_OPPOSED = -1e-3  # a cosine just below zero, so that rounding never decides between planes at a right angle


def with_fractions(strokes: Strokes) -> Strokes:
    return strokes.with_values(**{FRACTION: encode_fractions(strokes.arc)})


@dataclass(frozen=True)
class Warp:
    """Between pairs of strokes. Share u of an old one lies at `shift + way * u` on the new one."""

    old: Strokes
    new: Strokes
    way: Ints
    shift: Floats
    size: float

    def on_new(self, stroke: Ints, fraction: Floats) -> CurveSamples:
        moved = self.shift[stroke] + self.way[stroke] * fraction
        wraps = (self.shift != (self.way < 0))[stroke]
        return self.new.arc.locate(stroke, np.where(wraps, moved % 1, moved) * self.new.arc.length[stroke])

    @cached_property
    def axes(self) -> tuple[Floats, Floats]:
        """(pairs, 3, 3) for the old strokes and for the new: rows that point right, up and out of each one's plane."""
        old_axes = stroke_axes(self.old)
        old_normals = old_axes[:, 2]
        new_normals = _follow_planes(self.new, old_normals)
        return old_axes, axes_facing(new_normals)

    def guides(self) -> tuple[Runs, Floats, Floats, Complex2D]:
        """Matching nodes on both, smoothed so that neither's jitter is passed on, and the rotation at each."""
        nodes = Runs.of((self.old.arc.length / self.size * _NODES_PER_SIZE).astype(int) + _FEWEST_NODES)
        fraction = nodes.index_in_run / nodes.repeat(nodes.counts - 1)
        on_old = self.old.arc.locate(nodes.run_index, fraction * nodes.repeat(self.old.arc.length))
        old = _blurred(on_old.read(self.old.positions), nodes, passes=2)
        new = _blurred(self.on_new(nodes.run_index, fraction).read(self.new.positions), nodes, passes=2)

        old_axes, new_axes = self.axes
        old_heading = as_complex(_transform(np.gradient(old, axis=0), old_axes, nodes))
        new_heading = as_complex(_transform(np.gradient(new, axis=0), new_axes, nodes))
        rotation = new_heading * old_heading.conj()
        # At a stroke's ends, the gradient reaches into its neighbour in the array.
        rotation[nodes.first] = rotation[nodes.first + 1]
        rotation[nodes.last] = rotation[nodes.last - 1]
        return nodes, old, new, unit(_blurred(rotation, nodes, passes=6))

    def carried(self, results: Strokes, upright: bool) -> Strokes:
        """`results` name the pair that each belongs to as their source."""
        stroke = results.runs.repeat(results.source)
        fraction = decode_fractions(results.point_data[FRACTION], self.old.closed[stroke])
        positions = self._carry_positions(results, stroke, fraction, upright)
        moved = self.new.regroup(results.source, results.runs, self.on_new(stroke, fraction), positions)

        # What the stages did to width and opacity is kept, on top of this key's own.
        on_old = self.old.arc.locate(stroke, fraction * self.old.arc.length[stroke])
        data = {name: values for name, values in results.point_data.items() if name not in self.old.point_data}
        if OPACITY in results.point_data:
            fade = results.point_data[OPACITY]
            if OPACITY in self.old.point_data:
                fade = fade / (on_old.read(self.old.point_data[OPACITY]) + TINY)
            data[OPACITY] = moved.point_data.get(OPACITY, 1.0) * fade
        radius = moved.radius * results.radius / (on_old.read(self.old.radius) + TINY)
        moved = replace(moved, closed=results.closed, source=results.source)
        moved = moved.with_values(radius=radius, time=results.time, **data)
        return _reversed(moved, self.way[results.source] < 0)

    def _carry_positions(self, results: Strokes, stroke: Ints, fraction: Floats, upright: bool) -> Floats:
        """Each point keeps its offset from the line, as measured in that line's own plane."""
        nodes, old, new, rotation = self.guides()
        node = fraction * (nodes.counts - 1)[stroke]
        before = np.minimum(node.astype(np.intp), nodes.counts[stroke] - 2)
        beside = CurveSamples(before + nodes.first[stroke], before + nodes.first[stroke] + 1, node - before)

        old_axes, new_axes = self.axes
        offset = _transform(results.positions - beside.read(old), old_axes[results.source], results.runs)
        if not upright:
            offset = as_vectors(as_complex(offset) * beside.read(rotation), offset[:, 2])
        to_world = new_axes[results.source].transpose(0, 2, 1)
        return beside.read(new) + _transform(offset, to_world, results.runs)


def _follow_planes(strokes: Strokes, old_normals: Floats) -> Floats:
    """(strokes, 3): each stroke's normal, which stays near its old one where the stroke leaves a choice."""
    # The plane of a drawing that is one straight line is only a guess, so the pattern's old plane is a better one.
    facing = old_normals if _is_one_line(strokes) else strokes.stroke_data[NORMAL]
    normals = planes_of(strokes.positions, strokes.arc, facing).axes[:, 2]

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
    runs = strokes.runs
    depth = dot(strokes.positions, runs.repeat(normals))
    return runs.mean((depth - runs.repeat(runs.mean(depth))) ** 2)


def _transform(vectors: Floats, matrices: Floats, runs: Runs) -> Floats:
    """Multiply each run's vectors by that run's (3, 3) matrix."""
    return Planes(np.zeros((len(matrices), 3)), matrices).to_local(vectors, runs)


def _blurred(values: Array, nodes: Runs, passes: int) -> Array:
    ends = np.append(nodes.first, nodes.last)
    for _ in range(passes):
        smooth = values.copy()
        smooth[1:-1] = (values[2:] + values[1:-1] + values[:-2]) / 3
        smooth[ends] = values[ends]
        values = smooth
    return values


def _reversed(strokes: Strokes, which: Bools) -> Strokes:
    """So that each runs the way that its own source was drawn."""
    if not which.any():
        return strokes
    runs, turned = strokes.runs, strokes.runs.repeat(which)
    strokes = strokes.regroup(np.arange(len(strokes)), runs, runs.reverse_indices(which))
    return strokes.with_values(
        time=np.where(turned, runs.repeat(strokes.time[runs.first]) - strokes.time, strokes.time)
    )
