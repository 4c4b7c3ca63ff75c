"""The plane in which each stroke is drawn."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .arc_length import ArcLength
from .runs import Runs
from .vectors import TINY, are_finite, dot, norm, normalize

# The normals that face Blender's three standard views.
TOP = np.array([0.0, 0.0, 1.0])
FRONT = np.array([0.0, -1.0, 0.0])
SIDE = np.array([1.0, 0.0, 0.0])

# Every normal is turned toward this. Its weights are uneven, so that no tidy plane is seen exactly edge on.
_VIEWER = TOP + 1.31 * FRONT + 0.73 * SIDE

_STRAIGHT = 1e-7  # variance across over variance along, below which a line has no plane of its own
_NEARLY_STRAIGHT = 2e-3  # the same, below which a line's plane is trusted only if it is flat
_FLAT = 1e-3  # variance in depth over variance across, below which a stroke is taken as flat
_LEVEL = 0.95  # cosine from the normal to Z, about 18 degrees; in a more level plane Z shows no clear way up
_ACROSS_LINE = 0.1  # sine from a straight line to a normal; one more nearly along the line is passed over
_SAME_AXES = 1e-12  # axes that differ by less differ only by rounding


@dataclass(frozen=True)
class Planes:
    origin: Floats
    """(strokes, 3)"""
    axes: Floats
    """(strokes, 3, 3), whose rows point right, up and at the viewer"""

    def select(self, which: Ints) -> "Planes":
        return Planes(self.origin[which], self.axes[which])

    def to_local(self, positions: Floats, runs: Runs) -> Floats:
        """Return `positions` (points, 3) as right, up and depth from the origins of their strokes."""
        return rotate_by_run(positions - runs.repeat(self.origin), self.axes, runs)

    def to_world(self, local: Floats, runs: Runs) -> Floats:
        """The inverse of `to_local`."""
        return rotate_by_run(local, self.axes.transpose(0, 2, 1), runs) + runs.repeat(self.origin)


def rotate_by_run(vectors: Floats, matrices: Floats, runs: Runs) -> Floats:
    """Multiply each of `vectors` (points, 3) by its stroke's matrix in `matrices` (strokes, 3, 3)."""
    if len(matrices) and np.ptp(matrices, axis=0).max() < _SAME_AXES:  # one plane, as in most drawings
        return vectors @ matrices[0].T
    return np.einsum("pij,pj->pi", runs.repeat(matrices), vectors)


def centres(positions: Floats, arc: ArcLength) -> Floats:
    """Return (lines, d): each line's centre of length, for `positions` (points, d)."""
    moment = arc.runs.sum(arc.at_segments(positions) * arc.segment[:, None])
    has_length = arc.length[:, None] > 0
    return np.where(has_length, moment / np.maximum(arc.length, TINY)[:, None], positions[arc.runs.first])


def extents(positions: Floats, arc: ArcLength) -> Floats:
    """Return (lines,): each line's diameter about its centre, which turning doesn't change."""
    from_centre = positions - arc.runs.repeat(centres(positions, arc))
    return 2 * arc.runs.max(norm(from_centre))


def drawing_normal(positions: Floats, preferred: Floats = TOP) -> Floats:
    """Return (3,): the normal of the plane of `positions` (n, 3); for points in a row, the nearest to `preferred`."""
    (normal,) = _fit_normals(_scatter_matrix(positions)[None], preferred[None])
    return normal


def is_straight(positions: Floats) -> bool:
    """Whether the points (n, 3) lie in a row, and so have no plane of their own."""
    _in_depth, across, along = np.linalg.eigvalsh(_scatter_matrix(positions))
    return bool(across <= _STRAIGHT * along)


def _scatter_matrix(positions: Floats) -> Floats:
    """Return (3, 3): the covariance of `positions` (n, 3), times n."""
    offset = positions - positions.mean(axis=0) if len(positions) else positions
    return offset.T @ offset


def usual_normal(drawings: Iterable[Floats], otherwise: Floats) -> Floats:
    """Return (3,): the normal of the first of these sets of points (n, 3) that has a plane."""
    for positions in drawings:
        finite = positions[are_finite(positions)].astype(float)
        if not is_straight(finite):
            return drawing_normal(finite, otherwise)
    return otherwise


def planes_of(positions: Floats, arc: ArcLength, facing: Floats) -> Planes:
    """Fit a plane to each stroke of `positions` (points, 3). `facing` (strokes, 3) decides for straight strokes."""
    origin = centres(positions, arc)
    offset = positions - arc.runs.repeat(origin)
    scatter = arc.runs.sum(np.einsum("pi,pj->pij", offset, offset))
    return Planes(origin, axes_facing(_fit_normals(scatter, facing)))


def axes_facing(normal: Floats) -> Floats:
    """Return (..., 3, 3): rows that point right, up and along `normal` (..., 3). Up is Z, or Y in a level plane."""
    is_level = np.abs(normal @ TOP) > _LEVEL
    upward = np.where(is_level[..., None], -FRONT, TOP)
    right = normalize(np.cross(upward, normal))
    return np.stack([right, np.cross(normal, right), normal], axis=-2)


def _fit_normals(scatter: Floats, preferred: Floats) -> Floats:
    """Return (n, 3), facing the viewer, from scatter matrices (n, 3, 3) and the `preferred` normals (n, 3)."""
    variances, directions = np.linalg.eigh(scatter)
    in_depth, across, along = variances.T
    thinnest, _, longest = directions.transpose(2, 0, 1)
    longest = np.where(along[:, None] > 0, longest, 0)  # a dot has no direction
    is_in_row = across <= _STRAIGHT * along
    # A nearly straight stroke that wavers every way, as on a surface, has no plane worth trusting.
    is_wavering = (in_depth > _FLAT * across) & (across < _NEARLY_STRAIGHT * along)
    normal = np.where((is_in_row | is_wavering)[:, None], _choose_normals(longest, preferred), thinnest)
    is_facing_away = normal @ _VIEWER < 0
    return np.where(is_facing_away[:, None], -normal, normal)


def _choose_normals(direction: Floats, preferred: Floats) -> Floats:
    """Return (n, 3): square to each line's `direction` (n, 3), and nearest to `preferred`, or else to a view's."""
    normal = np.zeros_like(direction)
    for choice in (SIDE, FRONT, preferred):  # a later one overrules an earlier
        square_part = choice - direction * dot(direction, choice)[:, None]
        normal = np.where(norm(square_part)[:, None] > _ACROSS_LINE, normalize(square_part), normal)
    return normal
