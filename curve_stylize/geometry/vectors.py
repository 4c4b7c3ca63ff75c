"""Row-wise arithmetic on vectors, and on points of a plane as complex numbers."""

import numpy as np

from ..arrays import Array, Bools, Floats, Points

TINY = 1e-30


def dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("...i,...i->...", a, b)


def norm(vectors: Floats) -> Floats:
    return np.sqrt(dot(vectors, vectors))


def are_finite(vectors: Floats) -> Bools:
    """For each row, whether all its numbers are."""
    return np.asarray(np.isfinite(vectors).all(axis=-1))


def normalized(vectors: Floats) -> Floats:
    return vectors / np.maximum(norm(vectors), TINY)[..., None]


def unit(points: Points) -> Points:
    """Directions of length 1; a zero points along the real axis."""
    nudged = points + TINY
    return nudged * (1 / np.abs(nudged))


def as_complex(coordinates: Floats) -> Points:
    return coordinates[..., 0] + 1j * coordinates[..., 1]


def as_vectors(points: Points, depth: Array | float = 0.0) -> Floats:
    vectors = np.empty((*points.shape, 3))
    vectors[..., 0], vectors[..., 1], vectors[..., 2] = points.real, points.imag, depth
    return vectors


def turn(before: Points, after: Points) -> Floats:
    """The signed angle from one direction to another, positive to the left."""
    return np.angle(after * before.conj())


def wrapped(angles: Floats) -> Floats:
    return (angles + np.pi) % (2 * np.pi) - np.pi


def whole(values: Floats) -> Array:
    """Round to integers. The threshold is just off a half, where tidy input would leave it to float error."""
    return np.floor(values + 0.50137).astype(np.intp)
