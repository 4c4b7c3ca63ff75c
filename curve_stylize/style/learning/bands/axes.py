"""The guide of a whole band, here called its axis: finding it, and straightening the band along it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ....arrays import Complex2D, Floats, Ints
from ....geometry.polyline import arc_lengths, resample
from ....geometry.vectors import TINY, as_vectors, turn, unit

_NODES = 400  # on a curved axis; so many that it is nearly straight between them
_FIT_POINTS = 300  # of the ink, to fit an axis to
_FIT_ROUNDS = 3  # of fitting a curve and finding each point's place on it again
_GENTLE_DEGREES = (2, 3)  # an arch and an S, which can't follow the motifs themselves
_WINDING_DEGREES = (5, 8)  # a U, a corner and a meander
_RING_HARMONICS = (1, 3)  # an oval, and a rounded box
_WINDING_HEIGHT = 0.25  # of its length; a flatter picture doesn't wind
_CURVE_COST = 1.15  # how many times thinner a band must be along a curve than along a line,
_DEGREE_COST = 1.13  # and again for each further degree
_WIDEST_RING_GAP = 0.9  # radians; ink with a wider gap is an arc
_STEEP = 0.2  # cosine to the horizontal, below which a line runs upward rather than rightward
_BOWED, _MOSTLY_ROUND = 0.8, 1.2 * np.pi  # radians of turning
_LEAST_STRETCH = 0.2  # inside a bend, so that a point near its centre doesn't fly off


@dataclass(frozen=True, eq=False)
class Axis:
    nodes: Complex2D
    """Evenly spaced. A ring ends on its first"""
    closed: bool = False
    degree: int = 1
    """Of the curve that was fitted: the higher, the more freely it could bend"""
    has_corners: bool = False

    @classmethod
    def toward(cls, direction: complex) -> "Axis":
        """A straight one through the origin. It runs rightward, or if it is steep, upward."""
        direction /= abs(direction)
        is_backward = direction.imag < 0 if abs(direction.real) < _STEEP else direction.real < 0
        return cls(np.array([0, -direction if is_backward else direction]))

    @classmethod
    def along(cls, line: Complex2D, closed: bool = False) -> "Axis":
        """It has the upper side of the line on its left, or the outer side if the line goes most of the way round."""
        nodes = resample(line, _NODES)
        edges = np.diff(nodes)
        turning = turn(edges[:-1], edges[1:]).sum()
        chord = nodes[-1] - nodes[0]
        is_upright_bow = abs(turning) > _BOWED and abs(chord.real) < abs(chord.imag) / 2  # which has no upper side
        if closed or is_upright_bow or abs(turning) > _MOSTLY_ROUND:
            is_backward = turning > 0
        else:
            is_backward = (cls.toward(chord or 1).nodes[1] * chord.conjugate()).real < 0
        return cls(nodes[::-1] if is_backward else nodes, closed)

    @property
    def is_straight(self) -> bool:
        return len(self.nodes) == 2

    @cached_property
    def distances(self) -> Floats:
        return arc_lengths(self.nodes)

    @property
    def length(self) -> float:
        return float(self.distances[-1])

    @cached_property
    def tangents(self) -> Complex2D:
        return unit(np.gradient(self.nodes))

    @property
    def turning(self) -> float:
        """In radians, between its two most different directions."""
        return float(np.ptp(np.unwrap(np.angle(self.tangents))))

    @cached_property
    def _curvature(self) -> Floats:
        curvature = np.gradient(np.unwrap(np.angle(self.tangents)), self.length / (len(self.nodes) - 1) + TINY)
        curvature[[0, -1]] = 0  # it goes straight on past its ends
        return np.asarray(curvature)

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(as_vectors(self.nodes))

    def _nearest_nodes(self, points: Complex2D) -> Ints:
        if self.is_straight:
            return np.zeros(len(points), int)
        return np.asarray(self._tree.query(as_vectors(points))[1])

    def straighten(self, points: Complex2D) -> Complex2D:
        """Return (n,): the distance of each of `points` (n,) along the axis, plus i times that to its left."""
        node = self._nearest_nodes(points)
        local = (points - self.nodes[node]) * self.tangents[node].conj()
        stretch = np.maximum(1 - self._curvature[node] * local.imag, _LEAST_STRETCH)
        return np.asarray(self.distances[node] + local.real / stretch + 1j * local.imag)

    def straighten_line(self, points: Complex2D) -> Complex2D:
        """The same for the points of one stroke, which stays in one piece where a ring starts."""
        flat = self.straighten(points)
        if not self.closed:
            return flat
        along = np.unwrap(flat.real, period=self.length)
        return np.asarray(along - np.floor(along.mean() / self.length) * self.length + 1j * flat.imag)

    def heading_at(self, point: complex) -> complex:
        return complex(self.tangents[self._nearest_nodes(np.array([point]))[0]])

    def part(self, start: float, stop: float, height: float = 0.0) -> Complex2D:
        """Return (nodes,): the line that straightens to the one at this height between these distances."""
        along = np.linspace(start, stop, len(self.nodes))
        within = along % self.length if self.closed else np.clip(along, 0, self.length)
        past_end = 0.0 if self.closed else along - within
        tangents = unit(np.interp(within, self.distances, self.tangents))
        return np.asarray(np.interp(within, self.distances, self.nodes) + (past_end + 1j * height) * tangents)


def principal_axis(points: Complex2D) -> Axis:
    """The straight one along which the points (n,) spread most."""
    doubled = ((points - points.mean()) ** 2).sum()  # squaring makes opposite directions agree
    return Axis.toward(complex(np.sqrt(doubled)) or 1)


def thin_out(ink: Complex2D) -> Complex2D:
    """Return enough of the `ink` (n,) to fit an axis to."""
    return ink[np.linspace(0, len(ink) - 1, min(len(ink), _FIT_POINTS)).astype(int)]


def measure_cost(axis: Axis, points: Complex2D) -> float:
    """The spread of the points (n,) about it, raised for its freedom to bend."""
    return float(axis.straighten(points).imag.std() * _DEGREE_COST ** (axis.degree - 1))


def find_curved_axes(ink: Complex2D) -> list[Axis]:
    """The few curves or rings that the `ink` (n,) follows clearly better than it follows a line, the best first."""
    points = thin_out(ink)
    flat = principal_axis(points).straighten(points)
    fitted = [replace(axis, degree=degree) for axis, degree in _fit_curves(points, flat)]
    costs = {axis: measure_cost(axis, points) for axis in fitted}
    better = sorted((axis for axis in costs if costs[axis] < flat.imag.std() / _CURVE_COST), key=costs.__getitem__)
    # A runner-up is only of use if it is plainer, where the best has followed the motifs themselves.
    return [axis for rank, axis in enumerate(better) if all(axis.degree < other.degree for other in better[:rank])]


def _fit_curves(points: Complex2D, flat: Complex2D) -> Iterator[tuple[Axis, int]]:
    """Yield each with its degree. `flat` is the points (n,) along their principal axis."""
    if not np.ptp(flat.imag) > 1e-6 * np.ptp(flat.real):
        return
    for degree in _GENTLE_DEGREES:
        yield _fit_open_curve(points, flat.real, degree, rounds=1), degree
    if np.ptp(flat.imag) < _WINDING_HEIGHT * np.ptp(flat.real):
        return
    angles, gap = _measure_angles(points)
    if gap < _WIDEST_RING_GAP:
        for harmonics in _RING_HARMONICS:
            yield _fit_ring(points, angles, harmonics, gap), harmonics + 1
        return
    yield _fit_arc(points, angles), 2
    for places in (angles, _measure_along_tree(points)):
        for degree in (_GENTLE_DEGREES[-1], *_WINDING_DEGREES):
            yield _fit_open_curve(points, places, degree, _FIT_ROUNDS), degree


def _fit_open_curve(points: Complex2D, places: Floats, degree: int, rounds: int) -> Axis:
    """A principal curve (Hastie and Stuetzle, 1989), from a first guess at the `places` (n,) of the points along it."""
    for _ in range(rounds):
        spread = 2 * (places - places.min()) / (np.ptp(places) + TINY) - 1
        weights = np.linalg.lstsq(np.polynomial.chebyshev.chebvander(spread, degree), points, rcond=None)[0]
        axis = Axis.along(np.polynomial.chebyshev.chebval(np.linspace(-1, 1, _NODES), weights))
        places = axis.straighten(points).real
    return axis


def _fit_arc(points: Complex2D, angles: Floats) -> Axis:
    """Of a circle, which keeps its curvature to its ends, as a parabola doesn't."""
    centre, spoke = np.linalg.lstsq(np.exp(1j * np.outer(angles, [0, 1])), points, rcond=None)[0]
    return Axis.along(centre + spoke * np.exp(1j * np.linspace(0, angles.max(), _NODES)))


def _fit_ring(points: Complex2D, angles: Floats, harmonics: int, gap: float) -> Axis:
    """It starts in the middle of the `gap` that follows the last of the `angles` (n,)."""
    orders = np.arange(-harmonics, harmonics + 1)
    weights = np.linalg.lstsq(np.exp(1j * np.outer(angles, orders)), points, rcond=None)[0]
    around = np.linspace(0, 2 * np.pi, _NODES) - gap / 2
    return Axis.along(np.exp(1j * np.outer(around, orders)) @ weights, closed=True)


def _measure_angles(points: Complex2D) -> tuple[Floats, float]:
    """Return (n,) angles round the circle that fits best, from the end of their widest gap; and that gap."""
    terms = np.column_stack([2 * points.real, 2 * points.imag, np.ones(len(points))])
    x, y, _ = np.linalg.lstsq(terms, np.abs(points) ** 2, rcond=None)[0]
    angles = np.angle(points - complex(x, y))
    ordered = np.sort(angles)
    gaps = np.diff(ordered, prepend=ordered[-1] - 2 * np.pi)
    return (angles - ordered[gaps.argmax()]) % (2 * np.pi), float(gaps.max())


def _measure_along_tree(points: Complex2D) -> Floats:
    """Return (n,): distances from one end of the shortest tree that links the points."""
    from scipy.sparse.csgraph import dijkstra, minimum_spanning_tree

    tree = minimum_spanning_tree(np.abs(points[:, None] - points) + 1e-6)  # a distance of 0 would mean no link
    end = dijkstra(tree, directed=False, indices=np.array([0])).argmax()
    return np.asarray(dijkstra(tree, directed=False, indices=np.array([end]))[0])
