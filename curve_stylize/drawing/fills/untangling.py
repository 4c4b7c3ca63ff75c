"""Cutting a pattern's loops out of a fill's edge. Blender floods or tears a fill whose edge crosses itself."""

from dataclasses import replace

import numpy as np

from ...arrays import Complex2D, Floats, Ints
from ...geometry.planes import planes_of
from ...geometry.runs import Runs
from ...geometry.vectors import as_complex
from ...strokes import NORMAL, Strokes

_WIDEST_LOOP = 1.5  # sizes of the drawn edge that a motif's loop stands for; a wider one is the artist's own
_LARGEST_SHARE = 0.2  # of the drawn edge, for the same on a small fill; a figure of eight's lobes take more


def cut_loops(fills: Strokes, fraction: Floats, drawn_length: Floats, size: float) -> tuple[Strokes, Floats]:
    """Return the fills without their loops, and (fills,) the length of the longest that each had.

    `fraction` (points,) is each point's place along its drawn edge, whose length is `drawn_length` (fills,).
    """
    runs = fills.runs
    arc = fills.arc
    first, second, part_of_first = _find_crossings(fills, size)
    fill = runs.run_index[first]
    share = np.abs((fraction[second] - fraction[first] + 0.5) % 1 - 0.5)
    between = arc.distance[second] - arc.distance[first]
    passes_start = between > arc.length[fill] / 2
    is_loop = (share < _LARGEST_SHARE) & (share * drawn_length[fill] < _WIDEST_LOOP * size)
    is_loop &= fills.closed[fill] | ~passes_start
    longest = np.zeros(len(fills))
    if not is_loop.any():
        return fills, longest
    np.maximum.at(longest, fill[is_loop], np.minimum(between, arc.length[fill] - between)[is_loop])

    first, second, fill, passes_start = (values[is_loop] for values in (first, second, fill, passes_start))
    way = np.where(passes_start, -1, 1)
    opened = np.zeros(runs.total + 1, int)
    for index, change in ((first + 1, way), (second + 1, -way)):
        np.add.at(opened, index, change)
    is_inside = np.cumsum(opened)[:-1] + runs.repeat(np.bincount(fill[passes_start], minlength=len(fills))) > 0
    is_inside &= runs.repeat(runs.count(~is_inside) > 2)  # a fill that is all loops stays whole

    # Each loop leaves one point, where the edge went into it.
    start = fills.positions[first]
    crossing = start + part_of_first[is_loop, None] * (fills.positions[arc.following[first]] - start)
    entry = arc.following[np.where(passes_start, second, first)]
    positions = fills.positions.copy()
    positions[entry[is_inside[entry]]] = crossing[is_inside[entry]]
    return replace(fills, positions=positions).keep_points(~(is_inside & is_inside[arc.preceding])), longest


def _find_crossings(fills: Strokes, size: float) -> tuple[Ints, Ints, Floats]:
    """Return pairs of segments of one fill that cross in its plane, the earlier first, and how far along that one."""
    from scipy.spatial import KDTree

    runs = fills.runs
    arc = fills.arc
    planes = planes_of(fills.positions, arc, fills.stroke_data[NORMAL])
    points = as_complex(planes.to_local(fills.positions, runs))
    chord = points[arc.following] - points
    middle = points + chord / 2
    # The middles of two that cross are nearer than the longer one's length. A third coordinate holds fills apart.
    places = np.column_stack([middle.real, middle.imag, 2 * size * runs.run_index])
    found = KDTree(places).query_ball_point(places, np.minimum(arc.segment, size), return_sorted=False)
    one = Runs.of([len(near) for near in found]).run_index
    other = np.concatenate(list(found)).astype(np.intp)
    first, second = np.minimum(one, other), np.maximum(one, other)
    are_apart = (second > first + 1) & (arc.following[second] != first)
    first, second = first[are_apart], second[are_apart]

    turn = _cross(chord[first], chord[second])
    offset = points[second] - points[first]
    parts = np.stack([_cross(offset, chord[second]), _cross(offset, chord[first])]) / np.where(turn == 0, np.nan, turn)
    crosses = ((parts >= 0) & (parts < 1)).all(axis=0)
    return first[crosses], second[crosses], parts[0, crosses]


def _cross(a: Complex2D, b: Complex2D) -> Floats:
    return (a.conj() * b).imag
