"""A shape with holes as one ring: a *keyhole*, whose edge goes out to each hole along a bridge, and back.

Blender floods or tears a fill whose edge crosses itself. In 4.5 it may do so where an edge only touches itself.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from .areas import Area, fill_rings, list_rings, unite
from .loops import signed_areas
from .planes import axes_facing, drawing_normal
from .runs import Runs
from .vectors import TINY, as_complex

_AWKWARD_COST = 1e6  # times its length, for a bridge that could cross the ring or a hole that is yet to come
_HAIRLINE = 3e-6  # of the largest coordinate: far too little to see, and well above the rounding of single floats
_LINK = 4.0  # hairlines to each side of an edge, so that enough is left when one is taken off again


class Outline(NamedTuple):
    positions: Floats
    """(corners, 3)"""
    nearest: Ints
    """(corners,): the point of the old ring whose other values each takes"""


def find_holes(rings: list[Complex2D]) -> dict[int, list[int]]:
    """The holes of each outer ring that has some, by the even-odd rule."""
    areas = np.array([abs(signed_areas(ring)) for ring in rings])
    is_inside = _are_inside(rings, areas)
    holes: dict[int, list[int]] = {}
    for hole in np.flatnonzero(is_inside.sum(axis=1) % 2).tolist():
        around = np.flatnonzero(is_inside[hole])
        smallest = int(around[areas[around].argmin()])
        holes.setdefault(smallest, []).append(hole)
    return holes


def _are_inside(rings: list[Complex2D], areas: Floats) -> Bools:
    """Return (rings, rings): whether the row's ring lies in the column's, by the winding number of one point."""
    probes = np.array([ring[len(ring) // 2] for ring in rings])
    is_inside = np.zeros((len(rings), len(rings)), bool)
    for index, ring in enumerate(rings):
        centre = ring.mean()
        is_near = np.abs(probes - centre) <= np.abs(ring - centre).max()
        candidates = np.flatnonzero(is_near & (areas < areas[index]))
        rays = ring - probes[candidates, None]
        winding = np.angle(np.roll(rays, 1, axis=1) / (rays + TINY)).sum(axis=1)
        is_inside[candidates, index] = np.abs(winding) > np.pi
    return is_inside


def detour_round(flat: Complex2D, route: Ints, holes: list[Ints]) -> Ints:
    """Return the `route` with a detour round each hole, from left to right. All are indices into `flat`."""
    turn = float(np.sign(signed_areas(flat[route])))
    for hole in sorted(holes, key=lambda hole: flat[hole].real.min()):
        if signed_areas(flat[hole]) * turn > 0:
            hole = hole[::-1]
        hole = np.roll(hole, -flat[hole].real.argmin())
        start = _find_bridge_end(flat[route], turn, flat[hole[0]])
        route = np.concatenate([route[: start + 1], hole, hole[:1], route[start:]])
    return route


def _find_bridge_end(ring: Complex2D, turn: float, target: complex) -> int:
    """Return the nearest corner that faces the `target` from its left. `turn` is 1 for an anticlockwise `ring`.

    Earlier bridges pass some places twice, and from the wrong pass the ring would cross itself.
    """
    bridges = target - ring
    onward = np.roll(ring, -1) - ring
    back = np.roll(ring, 1) - ring
    to_bridge, to_back = (turn * np.angle(way * onward.conj()) % (2 * np.pi) for way in (bridges, back))
    is_awkward = (bridges.real < 0) | (to_bridge > to_back)
    return int((np.abs(bridges) * np.where(is_awkward, _AWKWARD_COST, 1)).argmin())


def slit_open(keyhole: Floats) -> list[Outline]:
    """Return rings that touch nowhere, and enclose what the flat `keyhole` (n, 3) does, less an unseen strip."""
    plane = _Plane(keyhole)
    return [plane.lift(ring) for ring in _inset(plane.flat, plane.hairline)]


def uncross(ring: Floats, least_hole: float) -> Outline | None:
    """Return one ring round all that the flat `ring` (n, 3) encloses, if anything.

    Holes that are narrower than `least_hole` are filled.
    """
    plane = _Plane(ring)
    # The edge itself holds the pieces together.
    solid = unite([fill_rings([plane.flat], "nonzero"), _thicken(plane.flat, _LINK * plane.hairline)])
    outer, *holes = list_rings(solid)
    holes = [hole for hole in holes if 2 * abs(signed_areas(hole)) > least_hole * np.abs(np.diff(hole)).sum()]
    corners = np.concatenate([outer, *holes])
    route, *detours = Runs.of(list(map(len, [outer, *holes]))).split(np.arange(len(corners)))
    pieces = _inset(corners[detour_round(corners, route, detours)], plane.hairline)
    return plane.lift(max(pieces, key=lambda piece: abs(signed_areas(piece)))) if pieces else None


def _inset(ring: Complex2D, width: float) -> list[Complex2D]:
    import shapely

    pieces = shapely.get_parts(fill_rings([ring], "evenodd").difference(_thicken(ring, width)))
    is_visible = shapely.area(pieces) > width * shapely.length(pieces)
    return list_rings(unite(pieces[is_visible]))


def _thicken(ring: Complex2D, radius: float) -> Area:
    import shapely

    return shapely.linearrings(ring.real, ring.imag).buffer(radius, join_style="mitre", mitre_limit=2)


class _Plane:
    """That of some points (n, 3)."""

    def __init__(self, points: Floats) -> None:
        self._points = points.astype(float)
        self._axes = axes_facing(drawing_normal(self._points))[:2]
        self.flat = as_complex(self._points @ self._axes.T)
        self.hairline = _HAIRLINE * float(np.abs(points).max())

    def lift(self, ring: Complex2D) -> Outline:
        """It starts and turns as the points do. Each corner is as far off the plane as the nearest of them."""
        from scipy.spatial import KDTree

        if signed_areas(ring) * signed_areas(self.flat) < 0:
            ring = ring[::-1]
        ring = np.roll(ring, -np.abs(ring - self.flat[0]).argmin())
        old, new = (np.column_stack([flat.real, flat.imag]) for flat in (self.flat, ring))
        nearest = np.asarray(KDTree(old).query(new)[1])
        return Outline(self._points[nearest] + (new - old[nearest]) @ self._axes, nearest)
