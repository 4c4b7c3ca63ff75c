"""Row-wise arithmetic on vectors, and on points of a plane as complex numbers."""

import numpy as np

from ..arrays import Array, Bools, Complex2D, Floats

TINY = 1e-30

OFF_ROUND = 0.03
"""Added to a round threshold. Tidy input, such as a square, lands exactly on round numbers, where rounding error
would decide, and a turned or scaled copy would then come out differently."""
JUST_OFF_ROUND = 0.003
"""The same, for a threshold near or below 2."""


def dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("...i,...i->...", a, b)


def norm(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def are_finite(vectors: Floats) -> Bools:
    """For each row, whether all its numbers are."""
    return np.asarray(np.isfinite(vectors).all(axis=-1))


def normalize(vectors: Floats) -> Floats:
    return vectors / np.maximum(norm(vectors), TINY)[..., None]


def unit(points: Complex2D) -> Complex2D:
    """Directions of length 1; a zero points along the real axis."""
    nudged = points + TINY
    return nudged * (1 / np.abs(nudged))


def as_complex(coordinates: Floats) -> Complex2D:
    return coordinates[..., 0] + 1j * coordinates[..., 1]


def as_vectors(points: Complex2D, depth: Array | float = 0.0) -> Floats:
    vectors = np.empty((*points.shape, 3))
    vectors[..., 0], vectors[..., 1], vectors[..., 2] = points.real, points.imag, depth
    return vectors


def turn(before: Complex2D, after: Complex2D) -> Floats:
    """The signed angle from one direction to another, positive to the left."""
    return np.angle(after * before.conj())


def wrap_angles(angles: Floats) -> Floats:
    return (angles + np.pi) % (2 * np.pi) - np.pi


def round_stable(values: Floats) -> Array:
    """Round to integers. The threshold is just off a half, where tidy input would leave it to float error."""
    return np.floor(values + 0.50137).astype(np.intp)
