"""The medial axis of a polygon: the centres and radii of the discs that touch its edge twice."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ..arrays import Complex2D, Ints
from ..geometry.areas import Area, list_rings
from ..geometry.polyline import arc_lengths, resample
from ..geometry.runs import Runs
from .lines import Line

_SPACING = 0.45  # of the edge's samples, in mean radii; closer ones only cost time
_FEWEST_SAMPLES = 12  # on a ring, so that a small hole stays open
_MOST_SAMPLES = 12_000  # bounds the time that a hair of a shape can take
_REFINEMENTS = 3  # each halves the spacing beside a hairline
_PINHOLE = 0.5  # in mean radii squared; the eye of a very bold e is larger
_JITTER = 1e-4  # in spacings; samples on one circle have no single triangulation
_LEAST_REACH = 1.55  # of a branch, in radii of its fork; a square corner reaches 1.41


class Axis(NamedTuple):
    branches: list[Line]
    ends: list[tuple[int, int]]
    """The numbers of the two nodes that each branch joins"""

    @property
    def largest_radius(self) -> float:
        return max(float(branch.radius.max()) for branch in self.branches)


def find_axis(polygon: Area) -> Axis:
    """Only the branches that stand for strokes. A shape with none gives its largest disc, as a line of one point."""
    discs, links = _find_discs(_fill_pinholes(polygon))
    chains = _prune(_chain([list(link) for link in links.tolist()]), discs)
    if not chains:
        return Axis([discs[np.array([discs.radius.argmax()])]], [(0, 1)])
    return Axis([discs[np.array(chain)] for chain in chains], [(chain[0], chain[-1]) for chain in chains])


def _fill_pinholes(polygon: Area) -> Area:
    """A dry brush leaves specks in a stroke, and the axis would go round each."""
    import shapely

    smallest = _PINHOLE * (polygon.area / polygon.length) ** 2
    return shapely.Polygon(
        polygon.exterior, [ring for ring in polygon.interiors if shapely.Polygon(ring).area > smallest]
    )


def _find_discs(polygon: Area) -> tuple[Line, Ints]:
    """Return the circles of the Delaunay triangles inside, and the pairs (links, 2) of those that share a side."""
    import shapely
    from scipy.spatial import Delaunay

    spacing = max(_SPACING * polygon.area / polygon.length, polygon.length / _MOST_SAMPLES)
    edge = _sample_edge(polygon, spacing)
    jitter = np.random.default_rng(0).normal(0, _JITTER * spacing, (len(edge), 2))
    mesh = Delaunay(np.column_stack([edge.real, edge.imag]) + jitter)
    first, second, third = (mesh.points @ [1, 1j])[mesh.simplices].T
    side, other = second - first, third - first
    twice_area = (side.conj() * other).imag
    to_centre = (abs(side) ** 2 * other - abs(other) ** 2 * side) / (2j * np.where(twice_area, twice_area, 1e-30))
    centre, middle = first + to_centre, (first + second + third) / 3

    shapely.prepare(polygon)
    inside = np.flatnonzero(shapely.contains_xy(polygon, centre.real, centre.imag))
    inside = inside[shapely.contains_xy(polygon, middle.real[inside], middle.imag[inside])]
    if not len(inside):
        point = polygon.representative_point()
        return Line(np.array([point.x + 1j * point.y]), np.array([polygon.area / polygon.length])), np.zeros(
            (0, 2), int
        )
    number = np.full(len(centre) + 1, -1)  # the last stands for the missing neighbour of a triangle on the hull
    number[inside] = np.arange(len(inside))
    links = np.column_stack([np.arange(len(inside)).repeat(3), number[mesh.neighbors[inside]].ravel()])
    return Line(centre[inside], abs(to_centre[inside])), links[links[:, 0] < links[:, 1]]


def _sample_edge(polygon: Area, spacing: float) -> Complex2D:
    """Return (n,): even samples, and closer ones wherever another part of the edge is nearer than the next sample."""
    from scipy.spatial import KDTree

    rings = [np.append(ring, ring[0]) for ring in list_rings(polygon)]
    rings = [resample(ring, max(_FEWEST_SAMPLES, round(arc_lengths(ring)[-1] / spacing)) + 1) for ring in rings]
    start = np.concatenate([ring[:-1] for ring in rings])
    step = np.concatenate([np.diff(ring) for ring in rings])
    for _ in range(_REFINEMENTS):
        middle = start + step / 2
        tree = KDTree(np.column_stack([start.real, start.imag]))
        third_nearest = np.ravel(tree.query(np.column_stack([middle.real, middle.imag]), k=[3])[0])
        is_crowded = third_nearest < abs(step)
        if not is_crowded.any() or len(start) > 2 * _MOST_SAMPLES:
            break
        halves = Runs.of(1 + is_crowded)
        step = halves.repeat(step / (1 + is_crowded))
        start = halves.repeat(start) + halves.index_in_run * step
    return start


def _list_meetings(chains: list[list[int]]) -> dict[int, list[int]]:
    """The ends that lie at each node: twice the chain's index for its start, and one more for its end."""
    meetings = defaultdict(list)
    for index, chain in enumerate(chains):
        meetings[chain[0]].append(2 * index)
        meetings[chain[-1]].append(2 * index + 1)
    return meetings


def _chain(pieces: list[list[int]]) -> list[list[int]]:
    """Join lists of nodes wherever just two meet."""
    meetings = _list_meetings(pieces)
    is_used = [False] * len(pieces)
    chains = []
    for node in sorted(meetings, key=lambda node: len(meetings[node]) == 2):
        for end in meetings[node]:
            chain = [node]
            while not is_used[end // 2]:
                is_used[end // 2] = True
                chain += pieces[end // 2][-2::-1] if end % 2 else pieces[end // 2][1:]
                if len(onward := meetings[chain[-1]]) == 2:
                    end = sum(onward) - (end ^ 1)
            if len(chain) > 1:
                chains.append(chain)
    return chains


def _prune(chains: list[list[int]], discs: Line) -> list[list[int]]:
    """Drop the twigs that only lead to a corner or a ripple of the edge."""
    while True:
        meetings = _list_meetings(chains)
        dropped: set[int] = set()
        for fork, ends in meetings.items():
            if len(ends) < 3:
                continue
            twigs = [end // 2 for end in ends if len(meetings[chains[end // 2][end % 2 - 1]]) == 1]
            dropped.update(twig for twig in twigs if _measure_reach(chains[twig], fork, discs) < _LEAST_REACH)
        if not dropped:
            return chains
        chains = _chain([chain for index, chain in enumerate(chains) if index not in dropped])


def _measure_reach(chain: list[int], fork: int, discs: Line) -> float:
    """How far its discs reach from the fork's centre, in radii of the fork."""
    return float((abs(discs.points[chain] - discs.points[fork]) + discs.radius[chain]).max() / discs.radius[fork])
