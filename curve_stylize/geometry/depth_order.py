"""Which of several things is painted over which, where each must be wholly over or under another."""

from collections.abc import Sequence
from functools import cmp_to_key
from itertools import product

import numpy as np

from ..arrays import Floats
from .planes import axes_facing, drawing_normal
from .runs import Runs

_FLAT = 0.02  # thickness over extent, under which a thing counts as lying in a plane
_DIGITS = 4  # of a scene unit; depths that agree this far differ only by the rounding of single floats


def sort_back_to_front(things: Sequence[Floats], to_viewer: Floats) -> list[int]:
    """Return the indices of `things`, which are each (n, 3). Those at one depth keep their order.

    Flat things in parallel planes go by their planes: seen from the side, the middle of the lower may be the nearer.
    """
    normals = [_find_facing_normal(points, to_viewer) for points in things]
    boxes = [_find_box(points, normal) for points, normal in zip(things, normals, strict=True)]

    def compare(one: int, other: int) -> int:
        pair = np.array([boxes[one], boxes[other]])
        limit = _FLAT * np.ptp(pair, axis=1).max()
        shared = (normal for normal in (normals[one], normals[other]) if np.ptp(pair @ normal, axis=1).max() <= limit)
        nearness = (pair @ next(shared, to_viewer)).mean(axis=1)
        return int(np.sign(round(nearness[0] - nearness[1], _DIGITS)))

    return sorted(range(len(things)), key=cmp_to_key(compare))


def measure_nearness(points: Floats, parts: Runs, to_viewer: Floats) -> Floats:
    """Return (parts,), higher for the nearer parts of one drawing. Flat parts in parallel planes go by their planes."""
    heights = points @ _find_facing_normal(points, to_viewer)
    are_flat = (parts.max(heights) - parts.min(heights)).max() <= _FLAT * np.ptp(points, axis=0).max()
    nearness = parts.mean(heights if are_flat else points @ to_viewer)
    return (nearness - nearness[0]).round(_DIGITS)


def _find_facing_normal(points: Floats, to_viewer: Floats) -> Floats:
    normal = drawing_normal(points, to_viewer)
    return normal if normal @ to_viewer >= 0 else -normal


def _find_box(points: Floats, normal: Floats) -> Floats:
    """Return (8, 3): the corners of a box round the points, with one side facing along the `normal`."""
    axes = axes_facing(normal)
    local = points @ axes.T
    return np.array(list(product(*zip(local.min(axis=0), local.max(axis=0), strict=True)))) @ axes
