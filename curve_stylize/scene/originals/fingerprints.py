"""Telling whether a result is as we left it, apart from having been moved, turned or scaled."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, norm
from ...randomness import hashed
from ..data.tables import Table

_SPOTS = np.append(np.arange(11) * 0.618034 % 1, 1)
_WEIGHTS = ((0.5 + hashed(np.arange(4093)) / 2**32) * (1 - 2 * (hashed(np.arange(4093), 1) % 2))).astype(np.float32)
_ROUNDING = 4e-6
WIDTH = 3 * len(_SPOTS) + 7


def fingerprints(table: Table, results: Runs) -> Floats:
    """A row for each run of strokes: some of its points, weighted sums over all of them, and its number of points."""
    points = Runs(table.runs.offsets[results.offsets])
    position, radius, weight = table.points["position"], table.point("radius"), _WEIGHTS.take(points.rank, mode="wrap")
    spots = position[points.first[:, None] + (_SPOTS * (points.counts[:, None] - 1)).astype(int)]

    def total(values: Floats) -> Floats:
        return np.add.reduceat(values, points.first, axis=0, dtype=float)

    paint = table.points.get("opacity", np.float32(1)) - 1
    if "vertex_color" in table.points:
        paint = paint + table.points["vertex_color"] @ np.array([1.1, 1.3, 1.7, 1.9], np.float32)
    moment = total((position - points.spread(spots[:, 0])) * weight[:, None])
    painted = total(weight * paint) + results.sum(table.curve("cyclic").astype(int))
    return np.column_stack(
        [spots.reshape(len(spots), -1), moment, total(radius), total(weight * radius), painted, points.counts]
    )


@dataclass(frozen=True)
class Fit:
    intact: Bools
    matrix: Floats
    """(n, 3, 3), for row vectors"""
    shift: Floats
    thickening: Floats


def compared(before: Floats, now: Floats) -> Fit:
    same, finite = (before == now).all(axis=1), np.isfinite(now.sum(axis=1))
    now = np.where(finite[:, None], now, before)
    old, new = (prints[:, :-7].reshape(len(prints), -1, 3) for prints in (before, now))
    old_centre, new_centre = old.mean(axis=1, keepdims=True), new.mean(axis=1, keepdims=True)
    old, magnitude, new = old - old_centre, np.abs(new).max(axis=(1, 2)), new - new_centre
    # A similarity settles the directions in which a flat or straight result has no extent.
    left, _, right = np.linalg.svd(old.transpose(0, 2, 1) @ new + 1e-12 * magnitude[:, None, None] ** 2 * np.eye(3))
    scale = np.sqrt(((new**2).sum(axis=(1, 2)) + TINY) / ((old**2).sum(axis=(1, 2)) + TINY))
    matrix = left @ right * scale[:, None, None]
    matrix += np.linalg.pinv(old, 1e-3) @ (new - old @ matrix)
    matrix[same] = np.eye(3)

    count, slack = now[:, -1], _ROUNDING * (magnitude + scale * np.abs(before[:, :-7]).max(axis=1))
    thickening = np.where(same | (before[:, -4] == 0), 1, now[:, -4] / (before[:, -4] + TINY))
    intact = finite & (count == before[:, -1]) & (norm(old @ matrix - new).max(axis=1) <= slack)
    intact &= norm((before[:, None, -7:-4] @ matrix)[:, 0] - now[:, -7:-4]) <= slack * np.sqrt(count)
    intact &= np.abs(before[:, -3] * thickening - now[:, -3]) <= _ROUNDING * np.abs(now[:, -4]) / np.sqrt(count)
    intact &= np.abs(before[:, -2] - now[:, -2]) < 1e-3
    return Fit(intact, matrix, (new_centre - old_centre @ matrix)[:, 0], thickening)
