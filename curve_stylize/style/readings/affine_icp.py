"""Laying an example shape over drawn loops by an affine map, written z -> a z + b conj(z) + c."""

import numpy as np

from ...arrays import Complex2D, Floats, Ints
from ...geometry.loops import at_indices, even_indices
from ...geometry.vectors import TINY, unit

SAMPLES = 48
_ROUNDS = 5
_ALMOST_SIMILAR = 0.055  # |b / a|: about a tenth more in one direction than in the other
_ALMOST_SQUARE, _ALMOST_LEVEL = np.radians([14, 6])


def mapped(maps: Complex2D, points: Complex2D) -> Complex2D:
    """Rows of points under maps (rows, 3)."""
    return maps[:, :1] * points + maps[:, 1:2] * points.conj() + maps[:, 2:]


def nearest_on(points: Complex2D, lines: Complex2D) -> tuple[Floats, Ints, Floats]:
    """For each row of points, the distance to that row's polyline, the nearest segment and the fraction along it."""
    start, edge = lines[:, None, :-1].astype(np.complex64), np.diff(lines)[:, None].astype(np.complex64)
    edge = edge + np.complex64(1e-12)  # so that an empty segment has a direction
    length = np.abs(edge)
    seen = (points[:, :, None].astype(np.complex64) - start) * (edge.conj() / length)
    along = np.clip(seen.real, 0, length)
    squared = (seen.real - along) ** 2 + seen.imag**2
    segment = squared.argmin(axis=2)[..., None]
    distance, fraction = (np.take_along_axis(values, segment, 2)[..., 0] for values in (squared, along / length))
    return np.sqrt(distance), segment[..., 0], fraction


def rounded_out(rings: Complex2D) -> Floats:
    """Indices of `SAMPLES` spots that would be evenly spaced if each ring were as wide as it is long."""
    centred = rings - rings.mean(axis=1, keepdims=True)
    skew = (centred**2).mean(axis=1, keepdims=True) / ((np.abs(centred) ** 2).mean(axis=1, keepdims=True) + TINY)
    squeeze = skew / (1 + np.sqrt(np.maximum(1 - np.abs(skew) ** 2, 1e-4)))
    return even_indices(centred - squeeze * centred.conj(), SAMPLES + 1)[:, :-1]


def registered(rings: Complex2D, shape: Complex2D) -> Complex2D:
    """Maps that lay `shape`, whose last point repeats its first, over each row of `SAMPLES` spots."""
    dense = at_indices(shape[None], even_indices(shape[None], 4 * SAMPLES + 1))
    spots = at_indices(dense, rounded_out(dense))[0]
    # Every starting point and both directions; the map's matrix is the same for all.
    basis = np.column_stack([spots, spots.conj(), np.ones(SAMPLES)])
    shifts = (np.arange(SAMPLES) + np.arange(SAMPLES)[:, None]) % SAMPLES
    ways = np.concatenate([basis[shifts], basis[shifts[:, ::-1]]])
    solved = np.einsum("wkn,rn->rwk", np.linalg.pinv(ways), rings, optimize=True)
    explained = np.einsum("rwk,kl,rwl->rw", solved.conj(), basis.conj().T @ basis, solved, optimize=True).real
    upright = solved[..., 0].real + solved[..., 1].real  # only decides between ways that symmetry makes equal
    maps = solved[np.arange(len(rings)), (explained + 1e-3 * upright).argmax(axis=1)]
    for _ in range(_ROUNDS):
        maps = _refined(maps, rings, shape)
    return maps


def _refined(maps: Complex2D, rings: Complex2D, shape: Complex2D) -> Complex2D:
    """One round of closest points. A point may slide along its side, but not across it."""
    laid = mapped(maps, shape[None])
    _, segment, fraction = nearest_on(rings, laid)
    foot = shape[segment] + fraction * np.diff(shape)[segment]
    across = (1j * unit(np.take_along_axis(np.diff(laid), segment, 1))).conj()
    rows = np.stack([foot, foot.conj(), np.ones_like(foot)], axis=2) * across[..., None]
    design = np.concatenate([rows.real, -rows.imag], axis=2)
    gap = ((rings - mapped(maps, foot)) * across).real
    normal = design.transpose(0, 2, 1) @ design + 0.3 * np.eye(6)
    step = np.linalg.solve(normal, design.transpose(0, 2, 1) @ gap[..., None])[..., 0]
    return maps + step[:, :3] + 1j * step[:, 3:]


def tidied(maps: Complex2D, shape: Complex2D) -> Complex2D:
    """Make exact what is nearly so: the example's proportions, its right angles, and a level or upright side."""
    a, b, c = maps.T
    right, up = a + b, 1j * (a - b)
    handed = np.where(np.abs(a) >= np.abs(b), 1j, -1j)
    squared = np.abs(np.angle(up / (handed * right + TINY))) < _ALMOST_SQUARE
    heading = unit(unit(right) * np.abs(right) ** 2 + unit(up) / handed * np.abs(up) ** 2)
    similar = np.minimum(np.abs(a), np.abs(b)) < _ALMOST_SIMILAR * np.maximum(np.abs(a), np.abs(b))
    width, height = (np.where(similar, (np.abs(right) + np.abs(up)) / 2, np.abs(side)) for side in (right, up))
    right, up = np.where(squared, heading * width, right), np.where(squared, heading * handed * height, up)
    maps = np.column_stack([(right - 1j * up) / 2, (right + 1j * up) / 2, c])

    edges = np.diff(mapped(maps, shape[None]))
    tilt = np.angle(edges**4) / 4
    long_enough = np.abs(edges) > 0.1 * np.abs(edges).sum(axis=1, keepdims=True)
    least = np.take_along_axis(tilt, np.where(long_enough, np.abs(tilt), np.inf).argmin(axis=1)[:, None], 1)
    maps[:, :2] *= np.exp(-1j * least * (np.abs(least) < _ALMOST_LEVEL) * long_enough.any(axis=1, keepdims=True))
    return maps
