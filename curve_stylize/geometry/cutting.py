"""Taking stretches out of lines, with their shape exactly as it is."""

import numpy as np

from ..arrays import Floats, Ints
from .arc_length import ArcLength
from .runs import Runs

_SAME_PLACE = 1e-9  # of the longest segment that is allowed


def cut_between(arc: ArcLength, line: Ints, start: Floats, stop: Floats, longest: float) -> tuple[Runs, Floats]:
    """Return the distances of the points of (n,) stretches: both ends, and the line's own points between them.

    Round a closed line, `stop` may be up to a lap past its length. No segment is left longer than `longest`.
    """
    # Every line is laid out twice over on one rising scale, so that a stretch can pass a ring's start.
    used, line = np.unique(line, return_inverse=True)
    counts = arc.runs.counts[used]
    laps = Runs.of(np.where(arc.closed[used], 2, 1) * counts)
    lap, index = np.divmod(laps.index_in_run, laps.repeat(counts))
    own_distance = arc.distance[laps.repeat(arc.runs.first[used]) + index] + lap * laps.repeat(arc.length[used])
    pitch = 2 * arc.length[used] + longest
    origin = pitch.cumsum() - pitch
    places = laps.repeat(origin) + own_distance

    slack = _SAME_PLACE * longest
    first_inside = np.searchsorted(places, origin[line] + start + slack)
    inside = np.maximum(np.searchsorted(places, origin[line] + stop - slack) - first_inside, 0)
    runs = Runs.of(inside + 2)
    distance = own_distance.take(runs.repeat(first_inside - 1) + runs.index_in_run, mode="clip")
    distance[runs.first] = start
    distance[runs.last] = stop

    segment = np.diff(distance, append=0)
    segment[runs.last] = 0
    pieces = Runs.of((segment / longest).astype(int) + 1)
    distance = pieces.repeat(distance) + pieces.index_in_run * pieces.repeat(segment / pieces.counts)
    return Runs(pieces.offsets[runs.offsets]), distance
