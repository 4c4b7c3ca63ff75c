"""Finding the place on a line that is nearest to a point."""

import numpy as np

from ..arrays import Array, Floats, Ints
from .arc_length import ArcLength
from .vectors import TINY, dot, norm

_PROBES = 256  # per line, among which the search starts
_SEGMENTS_A_BATCH = 200_000  # to bound the memory
_REFINEMENTS = 3  # enough to settle on any line that is smooth at the scale of the first guess's error


def project_on_segments(offset: Array, chord: Array) -> tuple[Floats, Array]:
    """Return the fraction along each segment that is nearest to its point, and the way from there to the point.

    `offset` is the point and `chord` the segment's end, both from the segment's start. They are vectors (..., d) or
    complex numbers (...), and are broadcast together.
    """
    if np.iscomplexobj(chord):
        fraction = np.clip((offset * (chord.conj() / (np.abs(chord) ** 2 + TINY))).real, 0, 1)
        return fraction, offset - fraction * chord
    fraction = np.clip(dot(offset, chord) / (dot(chord, chord) + TINY), 0, 1)
    return fraction, offset - fraction[..., None] * chord


def project_on_lines(positions: Floats, arc: ArcLength, line: Ints, points: Floats) -> tuple[Floats, Floats]:
    """Return the distance along its `line` (n,) of the place nearest to each of `points` (n, 3), and that place.

    It is exact, and tries every segment, so it suits a few points for each line.
    """
    distance = np.zeros(len(line))
    nearest = np.zeros((len(line), 3))
    batch = np.cumsum(arc.runs.counts[line]) // _SEGMENTS_A_BATCH
    for number in np.unique(batch):
        rows = np.flatnonzero(batch == number)
        tries, segment = arc.runs.select(line[rows])
        start = positions.take(segment, axis=0)
        chord = positions.take(arc.following[segment], axis=0) - start
        fraction, miss = project_on_segments(tries.repeat(points[rows]) - start, chord)
        best = tries.argmax(-dot(miss, miss))
        distance[rows] = arc.distance[segment[best]] + fraction[best] * arc.segment[segment[best]]
        nearest[rows] = points[rows] - miss[best]
    return distance, nearest


def nearest_distances(positions: Floats, arc: ArcLength, line: Ints, points: Floats) -> Floats:
    """Return (n,): how far along its `line` (n,) the nearest place to each of `points` (n, 3) lies."""
    from scipy.spatial import KDTree

    probes, distance = arc.space_evenly(np.full(len(arc.runs), _PROBES))
    probed = arc.locate(probes.run_index, distance).read(positions)
    # A fourth coordinate holds the lines so far apart that each point finds only its own.
    apart = 4 * float(np.ptp(np.vstack([probed, points]))) + 1
    tree = KDTree(np.column_stack([probed, probes.run_index * apart]))
    _, nearest = tree.query(np.column_stack([points, line * apart]))
    return refine_distances(positions, arc, line, points, distance[nearest])


def refine_distances(positions: Floats, arc: ArcLength, line: Ints, points: Floats, distance: Floats) -> Floats:
    """Return (n,): each guess of `distance` (n,), slid along its `line` (n,) toward its one of `points` (n, 3).

    Where a line crosses itself, the guess picks the branch.
    """
    length = arc.length[line]
    closed = arc.closed[line]
    places = arc.locate(line, distance)
    miss = points - places.read(positions)
    heading = positions[places.after] - positions[places.before]
    for _ in range(_REFINEMENTS):
        moved = distance + dot(miss, heading) / (norm(heading) + TINY)
        moved = np.where(closed, moved % (length + TINY), moved.clip(0, length))
        places = arc.locate(line, moved)
        new_miss = points - places.read(positions)
        is_closer = norm(new_miss) < norm(miss)
        distance = np.where(is_closer, moved, distance)
        miss[is_closer] = new_miss[is_closer]
        heading[is_closer] = (positions[places.after] - positions[places.before])[is_closer]
    return distance
