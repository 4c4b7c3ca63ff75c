"""Least squares for a line's vertices: keep the edge into each, pull gently to a target, and pin the line's ends.

The unknowns are the vertices' shifts from their targets. Each edge ties only two neighbours, so the normal equations
are banded. Arrays are (vertices,) unless they say otherwise, and an edge has the index of the vertex that it leads to.
"""

import numpy as np

from ...arrays import Array, Bools, Complex2D, Floats
from ...geometry.runs import Runs
from ...geometry.vectors import unit

_PIN_WEIGHT = 1e14  # on a line's ends; it outweighs all else
_PEN_UP_WEIGHT = 1e-6  # on the gap between two marks, which may stretch freely
_LENGTH_PADDING = 0.004  # motifs, added to each edge, so that an empty one has a finite weight
_SHORTEST_STIFF = 0.0001  # motifs; a shorter edge has no direction to keep

_X, _Y = 0, 1


def solve_positions(
    target: Complex2D, edge: Complex2D, drawn: Bools, stiffness: Floats | None, pull: float, lines: Runs
) -> Complex2D:
    """Return the positions, in motifs. `pull` is the targets' weight per motif of line.

    An edge's `stiffness` is how many times harder it is to turn than to stretch.
    """
    length = np.abs(edge) + _LENGTH_PADDING
    edge_weight = np.where(drawn, 1 / length, _PEN_UP_WEIGHT)
    edge_weight[lines.first] = 0
    target_weight = pull * length
    target_weight[lines.first] = _PIN_WEIGHT
    target_weight[lines.last] = _PIN_WEIGHT
    misfit = edge.copy()
    misfit[1:] -= np.diff(target)

    if stiffness is None:
        return target + _solve_isotropic(misfit, edge_weight, target_weight)
    across_weight = np.where(np.abs(edge) > _SHORTEST_STIFF, edge_weight * (stiffness - 1), 0.0)
    return target + _solve_stiff(misfit, edge_weight, target_weight, 1j * unit(edge), across_weight)


def _solve_isotropic(misfit: Complex2D, edge_weight: Floats, target_weight: Floats) -> Complex2D:
    """Here x and y are alike and independent, so one tridiagonal matrix serves both."""
    diagonal = target_weight + _sum_at_vertices(edge_weight)
    below_diagonal = -np.append(edge_weight[1:], 0)
    right_side = -np.diff(edge_weight * misfit, append=0)
    x, y = _solve_banded(np.array([diagonal, below_diagonal]), np.array([right_side.real, right_side.imag]).T).T
    return x + 1j * y


def _solve_stiff(
    misfit: Complex2D, edge_weight: Floats, target_weight: Floats, across: Complex2D, across_weight: Floats
) -> Complex2D:
    """A further weight on the direction `across` each edge couples x and y, so the unknowns alternate between them."""
    xx = edge_weight + across_weight * across.real**2
    yy = edge_weight + across_weight * across.imag**2
    xy = across_weight * across.real * across.imag

    band = np.zeros((len(misfit), 2, 4))  # (vertex, coordinate, rows below the diagonal)
    band[:, _X, 0] = target_weight + _sum_at_vertices(xx)
    band[:, _Y, 0] = target_weight + _sum_at_vertices(yy)
    band[:, _X, 1] = _sum_at_vertices(xy)  # x with its own y
    band[:-1, _X, 2] = -xx[1:]  # x with the next x
    band[:-1, _X, 3] = -xy[1:]  # x with the next y
    band[:-1, _Y, 1] = -xy[1:]  # y with the next x
    band[:-1, _Y, 2] = -yy[1:]  # y with the next y

    weighted_misfit = edge_weight * misfit + across_weight * across * (misfit * across.conj()).real
    right_side = -np.diff(weighted_misfit, append=0)
    x, y = _solve_banded(band.reshape(-1, 4).T, right_side.view(float)).reshape(-1, 2).T
    return x + 1j * y


def _sum_at_vertices(per_edge: Floats) -> Floats:
    return per_edge + np.append(per_edge[1:], 0)


def _solve_banded(lower_band: Floats, right_side: Array) -> Floats:
    from scipy.linalg import solveh_banded  # slow to import, so not before it is needed

    return solveh_banded(lower_band, right_side, lower=True, check_finite=False)
