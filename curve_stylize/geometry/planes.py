"""The plane in which each stroke is drawn."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .arc_length import ArcLength
from .runs import Runs
from .vectors import TINY, are_finite, dot, norm, normalize

TOP, FRONT, SIDE = np.array([[0.0, 0.0, 1.0], [0.0, -1.0, 0.0], [1.0, 0.0, 0.0]])
_VIEWER = TOP + 1.31 * FRONT + 0.73 * SIDE  # Blender's three standard views all face it
_STRAIGHT = 1e-7  # variance across over variance along, below which a line has no plane of its own
_FLAT = 1e-3  # variance in depth over variance across, below which a stroke is taken as flat


@dataclass(frozen=True)
class Planes:
    """For each stroke an origin (s, 3), and axes (s, 3, 3) whose rows point right, up and at the viewer."""

    origin: Floats
    axes: Floats

    def select(self, which: Ints) -> "Planes":
        return Planes(self.origin[which], self.axes[which])

    def to_local(self, positions: Floats, runs: Runs) -> Floats:
        return _turned(positions - runs.repeat(self.origin), self.axes, runs)

    def to_world(self, local: Floats, runs: Runs) -> Floats:
        return _turned(local, self.axes.transpose(0, 2, 1), runs) + runs.repeat(self.origin)


def _turned(vectors: Floats, matrices: Floats, runs: Runs) -> Floats:
    if len(matrices) and np.ptp(matrices, axis=0).max() < 1e-12:  # one plane, as in most drawings
        return vectors @ matrices[0].T
    return np.einsum("pij,pj->pi", runs.repeat(matrices), vectors)


def centres(positions: Floats, arc: ArcLength) -> Floats:
    """Each line's centre of length."""
    moment = arc.runs.sum(arc.at_segments(positions) * arc.segment[:, None])
    has_length = arc.length[:, None] > 0
    return np.where(has_length, moment / np.maximum(arc.length, TINY)[:, None], positions[arc.runs.first])


def extents(positions: Floats, arc: ArcLength) -> Floats:
    """Each line's diameter about its centre, which turning doesn't change."""
    return 2 * arc.runs.max(norm(positions - arc.runs.repeat(centres(positions, arc))))


def drawing_normal(positions: Floats, preferred: Floats = TOP) -> Floats:
    """The normal of the plane that fits all points; for points in a row, the nearest to `preferred`."""
    offset = positions - positions.mean(axis=0) if len(positions) else positions
    return _normals((offset.T @ offset)[None], preferred[None])[0]


def is_straight(positions: Floats) -> bool:
    """Whether the points lie in a row, and so have no plane of their own."""
    offset = positions - positions.mean(axis=0) if len(positions) else positions
    variance = np.linalg.eigvalsh(offset.T @ offset)
    return bool(variance[1] <= _STRAIGHT * variance[2])


def usual_normal(drawings: Iterable[Floats], otherwise: Floats) -> Floats:
    """The normal of the first of these sets of points that has a plane."""
    finite = (positions[are_finite(positions)].astype(float) for positions in drawings)
    return next((drawing_normal(positions, otherwise) for positions in finite if not is_straight(positions)), otherwise)


def planes_of(positions: Floats, arc: ArcLength, facing: Floats) -> Planes:
    """Fit each stroke's plane. `facing` (s, 3) decides for straight strokes."""
    origin = centres(positions, arc)
    offset = positions - arc.runs.repeat(origin)
    scatter = arc.runs.sum(np.einsum("pi,pj->pij", offset, offset))
    return Planes(origin, axes_facing(_normals(scatter, facing)))


def axes_facing(normal: Floats) -> Floats:
    """Rows that point right, up and along each normal. Up is Z, or Y in a level plane."""
    level = np.abs(normal[..., 2:]) > 0.95
    right = normalize(np.cross(np.where(level, -FRONT, TOP), normal))
    return np.stack([right, np.cross(normal, right), normal], axis=-2)


def _normals(scatter: Floats, preferred: Floats) -> Floats:
    variance, directions = np.linalg.eigh(scatter)
    thinnest, longest = directions[:, :, 0], directions[:, :, 2] * (variance[:, 2:] > 0)
    across = np.zeros_like(thinnest)
    for choice in (SIDE, FRONT, preferred):
        rest = choice - longest * dot(longest, choice)[:, None]
        across = np.where(norm(rest)[:, None] > 0.1, normalize(rest), across)
    straight = variance[:, 1] <= _STRAIGHT * variance[:, 2]
    # A nearly straight stroke that wavers every way, as on a surface, has no plane worth trusting.
    wavering = (variance[:, 0] > _FLAT * variance[:, 1]) & (variance[:, 1] < 2e-3 * variance[:, 2])
    normal = np.where((straight | wavering)[:, None], across, thinnest)
    return normal * np.where(normal @ _VIEWER < 0, -1.0, 1.0)[:, None]
