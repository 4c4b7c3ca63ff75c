"""Row-wise arithmetic on vectors, and on points of a plane as complex numbers."""

import numpy as np

from ..arrays import Array, Bools, Complex2D, Floats

TINY = 1e-30
"""Keeps a divisor from being 0, and is too small to change any other."""

OFF_ROUND = 0.03
"""Added to a round threshold. Tidy input, such as a square, lands exactly on round numbers, where rounding error
would decide, and a turned or scaled copy would then come out differently."""
JUST_OFF_ROUND = 0.003
"""The same, for a threshold near or below 2."""

_OFF_HALF = 0.50137  # the same for rounding; its digits are arbitrary, so that no simple ratio lands on it

_X, _Y, _Z = range(3)


def dot(a: Floats, b: Floats) -> Floats:
    """Return (...), for vectors (..., d)."""
    return np.einsum("...i,...i->...", a, b)


def norm(vectors: Floats) -> Floats:
    """Return (...): the lengths of `vectors` (..., d)."""
    return np.sqrt(dot(vectors, vectors))


def are_finite(vectors: Floats) -> Bools:
    """Return (...): whether all the numbers of each of `vectors` (..., d) are finite."""
    return np.asarray(np.isfinite(vectors).all(axis=-1))


def normalize(vectors: Floats) -> Floats:
    """Return `vectors` (..., d) at length 1. A zero stays zero."""
    return vectors / np.maximum(norm(vectors), TINY)[..., None]


def unit(points: Complex2D) -> Complex2D:
    """Directions of length 1; a zero points along the real axis."""
    nudged = points + TINY
    return nudged * (1 / np.abs(nudged))


def as_complex(coordinates: Floats) -> Complex2D:
    """Return (...): x + iy of `coordinates` (..., 2 or 3)."""
    return coordinates[..., _X] + 1j * coordinates[..., _Y]


def as_vectors(points: Complex2D, depth: Array | float = 0.0) -> Floats:
    """Return (..., 3): `points` (...) as x and y, with `depth` as z."""
    vectors = np.empty((*points.shape, 3))
    vectors[..., _X] = points.real
    vectors[..., _Y] = points.imag
    vectors[..., _Z] = depth
    return vectors


def turn(before: Complex2D, after: Complex2D) -> Floats:
    """The signed angle in radians from one direction to another, positive to the left."""
    return np.angle(after * before.conj())


def wrap_angles(angles: Floats) -> Floats:
    """Return the same directions, in radians from -pi to pi."""
    return (angles + np.pi) % (2 * np.pi) - np.pi


def round_stable(values: Floats) -> Array:
    """Round to integers. The threshold is just off a half, where tidy input would leave it to float error."""
    return np.floor(values + _OFF_HALF).astype(np.intp)
