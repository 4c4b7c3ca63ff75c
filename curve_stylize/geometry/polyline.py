"""Measuring and resampling a single plane polyline, given as complex numbers. `arc_length` does many at once."""

import numpy as np

from ..arrays import Complex2D, Floats
from .vectors import as_vectors, unit

_NODES = 2048  # on a guide, among which the nearest is sought; so many that it is straight between them
_EXPECTATION_WEIGHT = 0.25  # of distance along the guide against distance in the plane; small, so nearness leads


def arc_lengths(points: Complex2D) -> Floats:
    """Return (..., n): the distance of each of `points` (..., n) along its line."""
    start = np.zeros((*points.shape[:-1], 1))
    return np.concatenate([start, np.abs(np.diff(points)).cumsum(axis=-1)], axis=-1)


def resample(points: Complex2D, count: int) -> Complex2D:
    """Return (count,): evenly spaced points, from the first of `points` (n,) to the last."""
    distance = arc_lengths(points)
    return np.interp(np.linspace(0, distance[-1], count), distance, points)


def project(points: Complex2D, guide: Complex2D, expected: Floats | None = None) -> Floats:
    """Return (n,): the distance along the guide of the foot of each of `points` (n,).

    `expected` distances (n,) keep crossing branches apart, by serving as a third coordinate.
    """
    from scipy.spatial import KDTree

    length = arc_lengths(guide)[-1]
    nodes = resample(guide, _NODES)
    node_distance = np.linspace(0, length, _NODES)
    if expected is None:
        _, nearest = KDTree(as_vectors(nodes)).query(as_vectors(points))
    else:
        tree = KDTree(as_vectors(nodes, _EXPECTATION_WEIGHT * node_distance))
        _, nearest = tree.query(as_vectors(points, _EXPECTATION_WEIGHT * expected))
    tangent = unit(np.gradient(nodes))[nearest]
    past_node = ((points - nodes[nearest]) * tangent.conj()).real
    return np.clip(node_distance[nearest] + past_node, 0, length)


def make_monotonic(distances: Floats) -> Floats:
    """Return `distances` (n,) along a guide, changed so that they never fall.

    Where a curve runs backward, as in a loop, it waits at one spot on the guide, and so stays in one piece.
    """
    highest_so_far = np.maximum.accumulate(distances)
    lowest_to_come = np.minimum.accumulate(distances[::-1])[::-1]
    return (highest_so_far + lowest_to_come) / 2
