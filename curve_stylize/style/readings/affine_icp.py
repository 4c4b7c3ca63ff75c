"""Laying an example shape over drawn loops, by iterative closest points (ICP) with an affine map.

A map is z -> a z + b conj(z) + c. `a` turns and scales, `b` stretches or mirrors, and `c` moves. Maps are passed as
(rows, 3) complex arrays of a, b and c, with one row for each loop. Lengths are in extents of the loop.
"""

import numpy as np

from ...arrays import Complex2D, Floats, Ints
from ...geometry.loops import at_indices, even_indices
from ...geometry.vectors import TINY, unit

SAMPLES = 48
"""Round each loop. It divides by 3, 4, 6 and 8, so the corners of the usual polygons can all fall on samples."""
_DENSE_SAMPLES = 4 * SAMPLES  # round the example, from which its SAMPLES are picked
_LEAST_ROUNDNESS = 1e-4  # 1 - |elongation|^2; it keeps a loop that is nearly a line from being squeezed to a point
_LEAST_EDGE = np.complex64(1e-12)  # added to each segment, so that an empty one has a direction

_UPRIGHT_BONUS = 1e-3  # so small that it only decides between matchings that symmetry makes equal
_ICP_ROUNDS = 5  # few are needed, since the first map is already the best of all matchings
_DAMPING = 0.3  # beside a weight of 1 for each sample; without it, nothing would hold a circle from spinning

# What is taken to have been meant exactly. These were chosen by eye.
_ALMOST_SIMILAR = 0.055  # |b / a|: about a tenth more in one direction than in the other
_ALMOST_SQUARE = np.radians(14)  # from a right angle
_ALMOST_LEVEL = np.radians(6)  # from level or upright
_SHORTEST_SIDE = 0.1  # of the perimeter; a shorter edge is a part of a curve, and is not levelled


def apply_maps(maps: Complex2D, points: Complex2D) -> Complex2D:
    """Return (rows, n): `points`, (rows, n) or (1, n), under each row's map."""
    a, b, c = maps.T[..., None]
    return a * points + b * points.conj() + c


def find_nearest(points: Complex2D, lines: Complex2D) -> tuple[Floats, Ints, Floats]:
    """Find where each of `points` (rows, n) is nearest to its row's polyline in `lines` (rows, m).

    Return the distance, the segment and the fraction along it, each (rows, n).
    """
    # Every point meets every segment, so this works in single floats, and in each segment's own frame.
    start = lines[:, None, :-1].astype(np.complex64)
    edge = np.diff(lines)[:, None].astype(np.complex64) + _LEAST_EDGE
    length = np.abs(edge)
    local = (points[:, :, None].astype(np.complex64) - start) * (edge.conj() / length)
    along = np.clip(local.real, 0, length)
    squared_distance = (local.real - along) ** 2 + local.imag**2
    segment = squared_distance.argmin(axis=2)

    def at_nearest(values: Floats) -> Floats:
        return np.take_along_axis(values, segment[..., None], axis=2)[..., 0]

    return np.sqrt(at_nearest(squared_distance)), segment, at_nearest(along / length)


def whitened_indices(rings: Complex2D) -> Floats:
    """Return (rows, SAMPLES): fractional indices into `rings` (rows, n), which end on their first points.

    They would be evenly spaced if each ring were as wide as it is long, so they match however it was stretched.
    """
    centred = rings - rings.mean(axis=1, keepdims=True)
    variance = (np.abs(centred) ** 2).mean(axis=1, keepdims=True)
    elongation = (centred**2).mean(axis=1, keepdims=True) / (variance + TINY)  # of size 0 for a circle, 1 for a line
    roundness = np.maximum(1 - np.abs(elongation) ** 2, _LEAST_ROUNDNESS)
    squeeze = elongation / (1 + np.sqrt(roundness))
    whitened = centred - squeeze * centred.conj()
    return even_indices(whitened, SAMPLES + 1)[:, :-1]


def register(rings: Complex2D, shape: Complex2D) -> Complex2D:
    """Return the maps that lay `shape` (n,), whose last point repeats its first, over `rings` (rows, SAMPLES)."""
    dense = at_indices(shape[None], even_indices(shape[None], _DENSE_SAMPLES + 1))
    shape_samples = at_indices(dense, whitened_indices(dense))[0]
    maps = _fit_best_matching(rings, shape_samples)
    for _ in range(_ICP_ROUNDS):
        maps = _refine(maps, rings, shape)
    return maps


def _affine_basis(points: Complex2D) -> Complex2D:
    """Return (..., 3): what a, b and c multiply, for `points` (...)."""
    return np.stack([points, points.conj(), np.ones_like(points)], axis=-1)


def _fit_best_matching(rings: Complex2D, shape_samples: Complex2D) -> Complex2D:
    """Return the least-squares maps, trying `shape_samples` (SAMPLES,) from every start and in both directions."""
    basis = _affine_basis(shape_samples)
    forward = (np.arange(SAMPLES) + np.arange(SAMPLES)[:, None]) % SAMPLES
    matchings = np.concatenate([forward, forward[:, ::-1]])
    # The axes are r for rings, m for matchings, n for samples, and k and l for a map's coefficients.
    maps = np.einsum("mkn,rn->rmk", np.linalg.pinv(basis[matchings]), rings, optimize=True)

    # The fit that explains most of a ring's sum of squares leaves the least error. All have the same Gram matrix.
    gram = basis.conj().T @ basis
    explained = np.einsum("rmk,kl,rml->rm", maps.conj(), gram, maps, optimize=True).real
    a, b, _c = np.moveaxis(maps, -1, 0)
    uprightness = (a + b).real  # how far the shape's right still points to the right
    best = (explained + _UPRIGHT_BONUS * uprightness).argmax(axis=1)
    return maps[np.arange(len(rings)), best]


def _refine(maps: Complex2D, rings: Complex2D, shape: Complex2D) -> Complex2D:
    """One damped round of point-to-line ICP: a point may slide along its side, but not across it."""
    placed = apply_maps(maps, shape[None])
    _distance, segment, fraction = find_nearest(rings, placed)
    foot = shape[segment] + fraction * np.diff(shape)[segment]
    normal = 1j * unit(np.take_along_axis(np.diff(placed), segment, axis=1))
    residual = ((rings - apply_maps(maps, foot)) * normal.conj()).real

    # The six unknowns are the changes in the real parts of a, b and c, and then in their imaginary parts.
    along_normal = _affine_basis(foot) * normal.conj()[..., None]
    jacobian = np.concatenate([along_normal.real, -along_normal.imag], axis=2)
    transposed = jacobian.transpose(0, 2, 1)
    damped = transposed @ jacobian + _DAMPING * np.eye(jacobian.shape[2])
    step = np.linalg.solve(damped, transposed @ residual[..., None])[..., 0]
    real_step, imaginary_step = np.split(step, 2, axis=1)
    return maps + real_step + 1j * imaginary_step


def snap_maps(maps: Complex2D, shape: Complex2D) -> Complex2D:
    """Make exact what is nearly so: the proportions of `shape` (n,), its right angles, and a level or upright side."""
    return _snap_to_level(_snap_proportions(maps), shape)


def _snap_proportions(maps: Complex2D) -> Complex2D:
    """Remove a slight shear, and with it a slight stretch."""
    a, b, c = maps.T
    right = a + b  # where the shape's two axes go
    up = 1j * (a - b)
    is_mirrored = np.abs(a) < np.abs(b)
    quarter_turn = np.where(is_mirrored, -1j, 1j)
    shear = np.angle(up / (quarter_turn * right + TINY))
    is_square = np.abs(shear) < _ALMOST_SQUARE
    is_similar = np.minimum(np.abs(a), np.abs(b)) < _ALMOST_SIMILAR * np.maximum(np.abs(a), np.abs(b))

    width = np.abs(right)
    height = np.abs(up)
    heading = unit(unit(right) * width**2 + unit(up) / quarter_turn * height**2)  # the longer axis counts for more
    mean_side = (width + height) / 2
    width = np.where(is_similar, mean_side, width)
    height = np.where(is_similar, mean_side, height)
    right = np.where(is_square, heading * width, right)
    up = np.where(is_square, heading * quarter_turn * height, up)
    return np.column_stack([(right - 1j * up) / 2, (right + 1j * up) / 2, c])


def _snap_to_level(maps: Complex2D, shape: Complex2D) -> Complex2D:
    """Turn each map a little, if that makes a side of the shape level or upright."""
    edges = np.diff(apply_maps(maps, shape[None]))
    lengths = np.abs(edges)
    is_side = lengths > _SHORTEST_SIDE * lengths.sum(axis=1, keepdims=True)
    tilts = np.angle(edges**4) / 4  # from the nearest of the four directions along the axes
    straightest = np.where(is_side, np.abs(tilts), np.inf).argmin(axis=1)
    tilt = tilts[np.arange(len(maps)), straightest]
    should_turn = is_side.any(axis=1) & (np.abs(tilt) < _ALMOST_LEVEL)
    rotation = np.exp(-1j * np.where(should_turn, tilt, 0.0))
    a, b, c = maps.T
    return np.column_stack([a * rotation, b * rotation, c])
