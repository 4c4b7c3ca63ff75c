"""Seams, where colour meets colour with no line over it. Unless both sides coincide, a crack opens.

A fill with a hole is either cut in two, or has an edge that goes out to the hole and back the same way.
"""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.projection import project_on_lines
from ...geometry.runs import Runs
from ...geometry.vectors import norm
from ...strokes import Strokes
from ..joints import END, START
from .stretches import EdgeStretches

_SAME_POINT = 2e-3  # sizes
_STUB = 0.25  # sizes from a seam's end, within which the drawn edge is only a stub if the rest has moved on


def share_seam_ends(stretches: EdgeStretches, guides: Strokes, size: float) -> EdgeStretches:
    """Where a seam between two fills comes to a line, the later fill goes there by the points of the earlier."""
    from scipy.spatial import KDTree

    neighbour = np.column_stack([stretches.neighbours(by, guides.closed) for by in (-1, 1)])
    stretch, end = np.nonzero(stretches.is_free[:, None] & ~stretches.is_free[neighbour])
    if len(stretch) < 2:
        return stretches
    fill = stretches.fill[stretch]
    tip = stretches.along[stretch, end]
    inward = np.minimum(_STUB * size, stretches.length[stretch] / 2) * np.where(end == START, 1, -1)
    tips, probes = (guides.arc.locate(fill, at).read(guides.positions) for at in (tip, tip + inward))
    leader, follower = KDTree(tips).query_pairs(_STUB * size, output_type="ndarray").T
    _, nearest = project_on_lines(guides.positions, guides.arc, fill[leader], probes[follower])
    is_seam = (fill[leader] != fill[follower]) & (norm(nearest - probes[follower]) < _SAME_POINT * size)
    follower, first = np.unique(follower[is_seam], return_index=True)
    leader = leader[is_seam][first]

    # Two stretches of no length: the leader's last free point, and its first on the line.
    copied = np.column_stack([stretch[leader], neighbour[stretch[leader], end[leader]]])
    copied_end = np.column_stack([end[leader], START + END - end[leader]])
    copies = stretches.select(copied.ravel())
    along = stretches.along[copied, copied_end].reshape(-1, 1)
    own, own_end = stretch[follower], end[follower]
    edge = stretches.edge[own, own_end].repeat(2)[:, None]
    copies = replace(copies, fill=stretches.fill[own].repeat(2), along=along.repeat(2, 1), edge=edge.repeat(2, 1))
    turn = own[:, None] + np.where(own_end == END, 1, -1)[:, None] * [0.2, 0.4]
    return stretches.extend(copies).select(np.argsort(np.append(np.arange(len(stretches.fill)), turn)))


def close_seams(edges: Strokes, place: Floats, drawn: Strokes, size: float) -> Strokes:
    """Return the new `edges` of the `drawn` fills with each seam redrawn, straight out and back.

    `place` (points,) is how far along its drawn edge each point belongs.
    """
    seamed, sides = _find_seams(drawn, _SAME_POINT * size)
    if not len(seamed):
        return edges
    under = drawn.arc.locate(edges.runs.run_index, place).read(drawn.positions)
    has_moved = norm(edges.positions - under) > _SAME_POINT * size
    points = edges.runs.split(np.arange(edges.runs.total))
    for fill in np.unique(seamed).tolist():
        own = points[fill]
        order = _rejoin(place[own], has_moved[own], sides[seamed == fill], drawn.arc.length[fill], size)
        points[fill] = own[order]
    return edges.regroup(np.arange(len(edges)), Runs.of([len(own) for own in points]), np.concatenate(points))


def _find_seams(fills: Strokes, tolerance: float) -> tuple[Ints, Floats]:
    """Return (seams,): the fill of each, and (seams, 2, 2): the distances at which its two sides start and stop."""
    from scipy.spatial import KDTree

    arc = fills.arc
    fill = fills.runs.run_index
    start, stop = fills.positions, fills.positions[arc.following]
    long = np.flatnonzero(arc.segment > 2 * tolerance)
    # A fourth coordinate holds fills apart.
    middles = np.column_stack([(start + stop) / 2, 2 * tolerance * fill])[long]
    tree = KDTree(middles, balanced_tree=False, compact_nodes=False)
    pairs = long[tree.query_pairs(tolerance, output_type="ndarray")]
    pairs = pairs[norm(start[pairs[:, 0]] - stop[pairs[:, 1]]) < tolerance]
    if not len(pairs):
        return fill[:0], np.zeros((0, 2, 2))
    out, back = pairs[np.argsort(pairs[:, 0])].T
    goes_on = (np.diff(out) == 1) & (np.diff(back) == -1)
    seams = Runs(np.flatnonzero(np.concatenate([[True], ~goes_on, [True]])))
    first = np.column_stack([out[seams.first], back[seams.last]])
    last = np.column_stack([out[seams.last], back[seams.first]])
    sides = np.stack([arc.distance[first], arc.distance[last] + arc.segment[last]], axis=-1)
    seamed = fill[first[:, 0]]
    # With nothing beyond one of its ends, it is only a spike.
    inner = sides[:, 1, 0] - sides[:, 0, 1]
    outer = arc.length[seamed] - (sides[:, 1, 1] - sides[:, 0, 0])
    is_seam = np.minimum(inner, outer) > tolerance
    return seamed[is_seam], sides[is_seam]


def _rejoin(place: Floats, has_moved: Bools, seams: Floats, length: float, size: float) -> Ints:
    """Return the order in which to visit the points of one fill. `seams` is (seams, 2, 2), as from `_find_seams`."""

    def measure_from(distance: Floats | float) -> Floats:
        return (place - distance + length / 2) % length - length / 2

    is_kept = np.ones(len(place), bool)
    for sides in seams:
        for start, stop in sides:
            is_kept &= np.abs(measure_from((start + stop) / 2)) > (stop - start) / 2 - _SAME_POINT * size
        for one, other in zip(sides[0], sides[1, ::-1], strict=True):
            is_near = np.minimum(np.abs(measure_from(one)), np.abs(measure_from(other))) < _STUB * size
            if (is_near & has_moved).any():
                is_kept &= has_moved | ~is_near
    kept = np.flatnonzero(is_kept)
    if len(kept) < 3:
        return np.arange(len(place))

    # The point after which each side leaves. The way back then visits both ends of the way out.
    passed = (place[kept] - seams.mean(axis=-1)[..., None]) % length
    out, back = (passed - np.roll(passed, -1, axis=-1)).argmax(axis=-1).T
    ends = np.column_stack([np.roll(kept, -1)[out], kept[out]])
    return np.insert(kept, np.repeat(back + 1, 2), ends.ravel())
