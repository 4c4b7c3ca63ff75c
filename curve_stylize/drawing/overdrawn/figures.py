"""How large the drawing is that each stroke belongs to, since a page may hold many."""

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.components import label_components
from ...geometry.planes import centres, extents
from ...geometry.runs import Runs
from ...geometry.vectors import JUST_OFF_ROUND, TINY, norm
from ...strokes import Strokes

_NEIGHBOURS = 40  # more than the strokes of one line, so that its figure grows beyond it
_LARGEST_SPAN = 8.0  # typical strokes; a figure that is wider is a page of writing or a crowd


def find_figures(strokes: Strokes) -> tuple[Ints, Floats]:
    """Return each stroke's figure and that figure's span, both (strokes,).

    Two strokes are of one figure if the balls round them overlap. Its span is its diameter, within a limit.
    """
    from scipy.spatial import KDTree

    count = len(strokes)
    centre = centres(strokes.positions, strokes.arc)
    extent = extents(strokes.positions, strokes.arc)
    found = KDTree(centre).query(centre, np.arange(min(_NEIGHBOURS, count)) + 1)
    distance, neighbour = map(np.asarray, found)
    one, rank = np.nonzero(distance * (2 - JUST_OFF_ROUND) <= extent[:, None] + extent[neighbour])
    figure = label_components(count, one, neighbour[one, rank])

    order = np.argsort(figure, kind="stable")
    members = Runs.of(np.bincount(figure))
    typical = members.sum(extent[order] ** 2) / (members.sum(extent[order]) + TINY)
    runs, points = strokes.runs.select(order)
    diameter = _measure_diameters(strokes.positions[points], Runs.of(members.sum(runs.counts)))
    return figure, np.minimum(diameter, _LARGEST_SPAN * typical)[figure]


def _measure_diameters(points: Floats, runs: Runs) -> Floats:
    """Return (runs,), by two hops to the farthest of each run's `points` (n, 3)."""
    farthest = points[runs.argmax(norm(points - runs.repeat(runs.mean(points))))]
    return runs.max(norm(points - runs.repeat(farthest)))
