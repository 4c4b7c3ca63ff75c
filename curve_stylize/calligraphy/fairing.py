"""Fairing: taking the kinks out of a trajectory, where the line that it was fitted to has none.

The pen slows at each key-point, and does most of its turning there, so a close-up of a curve shows a rounded polygon.
A smoothing spline by arc length evens that out. It keeps the third derivative small, and so leaves an arc as it is.
"""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..geometry.envelopes import limit_slope
from ..geometry.runs import Runs
from ..geometry.vectors import TINY
from ..strokes import Strokes
from .banded import BandedCholesky

_THIRD_DIFFERENCE = np.array([-1.0, 3.0, -3.0, 1.0])
_STEEPEST = 0.15  # change of reach over length; a spline that is stiff beside a soft spot folds there
_LONGEST_REACH = 8.0  # nodes; the system of a longer one would lose accuracy
_MARGIN = 48  # nodes by which a ring is continued each way: six reaches, after which its ends have no effect
_PINNED = 1e9  # the weight of an open line's ends, which dwarfs the stiffness


def fair(trajectories: Strokes, reach: Floats) -> Strokes:
    """Smooth over the length `reach` (points,) at each point. Where that is 0 they stay, as do the ends."""
    arc = trajectories.arc
    runs = trajectories.runs
    closed = trajectories.closed
    reach = limit_slope(reach, _STEEPEST * arc.segment, runs, closed, spread=float(reach.max()))
    spacing = np.maximum(arc.even_spacing(runs.counts), TINY)
    margin = np.where(closed, _MARGIN, 0)
    nodes = Runs.of(runs.counts + 2 * margin)
    distance: Floats = nodes.repeat(spacing) * (nodes.index_in_run - nodes.repeat(margin))
    places = arc.locate(nodes.run_index, distance)
    origin = trajectories.positions[runs.first]
    points = places.read(trajectories.positions) - nodes.repeat(origin)
    node_reach = np.minimum(places.read(reach) / nodes.repeat(spacing), _LONGEST_REACH)

    weight = np.ones(nodes.total)
    weight[np.append(nodes.first[~closed], nodes.last[~closed])] = _PINNED
    spline = _solve_spline(points, weight, node_reach, nodes)

    at_node = runs.repeat(margin) + arc.distance / runs.repeat(spacing)
    faired = _read_cubic(spline, nodes, runs, at_node) + runs.repeat(origin)
    # The nodes are too far apart to hold a corner, so there the trajectory's own points are kept.
    share = np.minimum(reach / runs.repeat(spacing), 1)
    share[np.append(runs.first[~closed], runs.last[~closed])] = 0
    return replace(trajectories, positions=trajectories.positions + share[:, None] * (faired - trajectories.positions))


def _solve_spline(points: Floats, weight: Floats, reach: Floats, nodes: Runs) -> Floats:
    """Return (nodes, 3), which minimise `weight * |miss|^2 + reach^6 * |third difference|^2`, with reach in nodes."""
    width = len(_THIRD_DIFFERENCE)
    least_reach = np.min([np.roll(reach, -ahead) for ahead in range(width)], axis=0)
    is_whole = nodes.index_in_run + width <= nodes.repeat(nodes.counts)
    stiffness = least_reach**6 * is_whole  # of the difference that starts at each node
    band = np.zeros((nodes.total, width))
    band[:, 0] = weight
    for column, factor in enumerate(_THIRD_DIFFERENCE):
        band[:, : width - column] += np.outer(np.roll(stiffness, column), factor * _THIRD_DIFFERENCE[column:])
    return BandedCholesky(band).solve(np.ascontiguousarray(points.T * weight)).T


def _read_cubic(values: Floats, nodes: Runs, runs: Runs, at_node: Floats) -> Floats:
    """Return (points, 3): the cubic through the four `values` (nodes, 3) round each place `at_node` (points,)."""
    start = np.clip(np.floor(at_node) - 1, 0, runs.repeat(np.maximum(nodes.counts - 4, 0)))
    t = at_node - start
    first = runs.repeat(nodes.first) + start.astype(np.intp)
    lagrange = [
        (1 - t) * (t - 2) * (t - 3) / 6,
        t * (t - 2) * (t - 3) / 2,
        t * (1 - t) * (t - 3) / 2,
        t * (t - 1) * (t - 2) / 6,
    ]
    near = values.take(first + np.arange(4)[:, None], axis=0, mode="clip")
    return np.einsum("kp,kpd->pd", lagrange, near)
