"""How much lines turn, which tells the size of the letters in a written word."""

import numpy as np

from ..arrays import Floats
from .arc_length import ArcLength
from .planes import extents
from .runs import Runs
from .simplify import find_needed_points
from .vectors import OFF_ROUND, dot, normalize

_JITTER = 0.012  # of a line's extent; a smaller wiggle is no turn
_SAMPLES_AN_EXTENT = 40 + OFF_ROUND  # enough for each letter of a long word


def count_half_turns(positions: Floats, arc: ArcLength) -> Floats:
    """Return (lines,): all the turning of each line, to either side, over pi. An o has 2, and an m about 5."""
    extent = extents(positions, arc)
    extent = np.where(extent > 0, extent, 1)
    samples = Runs.of((arc.length / extent * _SAMPLES_AN_EXTENT).astype(int) + 2)
    distance: Floats = samples.repeat(arc.length / (samples.counts - 1)) * samples.index_in_run
    points = arc.locate(samples.run_index, distance).read(positions) / samples.repeat(extent)[:, None]
    is_end = np.zeros(samples.total, bool)
    is_end[np.append(samples.first, samples.last)] = True
    is_vertex = find_needed_points(points, is_end, _JITTER)

    vertices = points[is_vertex]
    heading = normalize(np.roll(vertices, -1, axis=0) - vertices)
    turns = np.arccos(dot(heading, np.roll(heading, 1, axis=0)).clip(-1, 1))
    turns[is_end[is_vertex]] = 0
    return Runs.of(samples.count(is_vertex)).sum(turns) / np.pi
