"""Gaussians as the ellipses that an artist sees and drags (section 4 of the paper)."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..arrays import Complex2D, Floats
from ..geometry.vectors import TINY, as_complex, dot, norm, unit
from ..settings.groups import Hand
from .precisions import IN_PLANE, LOOSENESS_PER_DEVIATION, compute_precisions
from .trajectory import Gaussians

LONG, SHORT = range(2)
"""The order of an ellipse's semi-axes."""

_ROUND = 1e-4  # of the variance; an ellipse that is nearer than this to a circle has no direction of its own
_SQUARE = 1e-6  # the cosine below which two axes count as square, which is the precision of Blender's matrices
_SWEEPS = 6  # over the pairs of axes; each about squares the error, and three-by-three matrices need four


@dataclass(frozen=True)
class Ellipses:
    """One for each key-point, at one standard deviation, in the plane of its stroke."""

    planes: Floats
    """(key-points, 3, 3), whose rows point right, up and at the viewer"""
    own: Complex2D
    """(key-points, 2): the long and the short semi-axis of the Gaussian as it is stored"""
    in_force: Complex2D
    """(key-points, 2): the same for the Gaussian that the solver uses, after Shared Direction and its limits"""


def find_ellipses(gaussians: Gaussians, hand: Hand, frames: Floats) -> Ellipses:
    """Return the ellipses of the Gaussians. Looseness scales them all alike, and so is left out.

    A circle takes its axes from the columns of its matrix in `frames` (key-points, 3, 3).
    """
    runs = gaussians.keypoints.runs
    planes = runs.repeat(gaussians.planes.axes)
    flat = planes[:, IN_PLANE]
    covariances = flat @ gaussians.covariances @ flat.transpose(0, 2, 1)
    own = _principal_axes(covariances, flat @ frames)

    spacing = runs.repeat(gaussians.spacing)
    spacing = np.where(spacing > 0, spacing, np.abs(own[:, LONG]))  # a dot has no spacing
    to_looseness = LOOSENESS_PER_DEVIATION * hand.looseness / spacing
    precisions = compute_precisions(covariances * to_looseness[:, None, None] ** 2, hand)
    directions = (
        np.broadcast_to(np.exp(1j * hand.tied_angle) * np.array([1, 1j]), own.shape) if hand.tied else unit(own)
    )
    vectors = np.stack([directions.real, directions.imag], axis=-1)
    looseness = dot(vectors @ precisions, vectors) ** -0.5
    return Ellipses(planes, own, directions * looseness / to_looseness[:, None])


def _principal_axes(covariances: Floats, frames: Floats) -> Complex2D:
    """Return (n, 2): the semi-axes of `covariances` (n, 2, 2). A circle's follow the longest of `frames` (n, 2, 3)."""
    variances, vectors = np.linalg.eigh(covariances)
    variances = variances[:, ::-1].clip(TINY)
    columns = as_complex(frames.transpose(0, 2, 1))
    lengths = np.abs(columns)
    first_long_one = np.argmax(lengths >= (1 - _ROUND) * lengths.max(axis=1, keepdims=True), axis=1)
    is_round = variances[:, SHORT] > (1 - _ROUND) * variances[:, LONG]
    direction = np.where(is_round, columns[np.arange(len(columns)), first_long_one], as_complex(vectors[:, :, -1]))
    # An axis has two ends. Always naming the same one keeps a handle from jumping to the other.
    direction = np.where(direction.real + _ROUND * direction.imag < 0, -direction, direction)
    return unit(direction)[:, None] * np.array([1, 1j]) * np.sqrt(variances)


def stretch_axes(frame: Floats, plane: Floats, own: Complex2D, lengths: Floats) -> Floats:
    """Return `frame` (3, 3), stretched so that its ellipse's semi-axes `own` (2,) get the `lengths` (2,).

    The columns of a frame are a Gaussian's axes, and the rows of `plane` (3, 3) are those of its stroke.
    """
    directions = np.column_stack([unit(own).real, unit(own).imag]) @ plane[IN_PLANE]
    growth = lengths / np.abs(own) - 1
    return frame + directions.T * growth @ directions @ frame


def turn_axes(frame: Floats, plane: Floats, angle: float) -> Floats:
    """Return `frame` (3, 3), turned by `angle` radians about the normal of `plane` (3, 3)."""
    cosine, sine = np.cos(angle), np.sin(angle)
    return plane.T @ np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]]) @ plane @ frame


def square_axes(frame: Floats) -> Floats:
    """Return (3, 3): a frame near to `frame` with the same covariance and no shear, which an object can hold.

    These are one-sided Jacobi rotations. Axes that are square already keep their order and their direction.
    """
    frame = frame.copy()
    for pair in list(combinations(range(3), 2)) * _SWEEPS:
        one, other = frame[:, pair].T
        overlap = dot(one, other)
        if abs(overlap) <= _SQUARE * norm(one) * norm(other):
            continue
        difference = dot(one, one) - dot(other, other)
        angle = np.arctan(2 * overlap / (difference or TINY)) / 2
        frame[:, pair] = frame[:, pair] @ np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return frame
