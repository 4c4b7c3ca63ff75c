"""Which part of its guide each point of an example belongs to."""

import numpy as np

from ..arrays import Complex2D, Floats
from .vectors import as_vectors, unit


def arc_lengths(points: Complex2D) -> Floats:
    return np.append(0.0, np.abs(np.diff(points)).cumsum())


def resample(points: Complex2D, count: int) -> Complex2D:
    arc = arc_lengths(points)
    return np.interp(np.linspace(0, arc[-1], count), arc, points)


def project(points: Complex2D, guide: Complex2D, expected: Floats | None = None) -> Floats:
    """The distance along the guide of each point's foot. `expected` distances keep crossing branches apart."""
    from scipy.spatial import KDTree

    length = arc_lengths(guide)[-1]
    nodes = resample(guide, 2048)
    at = np.linspace(0, length, len(nodes))
    hint = 0.0 if expected is None else 0.25
    tree = KDTree(as_vectors(nodes, hint * at))
    nearest = tree.query(as_vectors(points, 0.0 if expected is None else hint * expected))[1]
    slide = ((points - nodes[nearest]) * unit(np.gradient(nodes))[nearest].conj()).real
    return np.clip(at[nearest] + slide, 0, length)


def never_falling(distances: Floats) -> Floats:
    """Where a curve runs backward, as in a loop, it waits at one spot on the guide, and so stays in one piece."""
    return (np.maximum.accumulate(distances) + np.minimum.accumulate(distances[::-1])[::-1]) / 2
