"""Points for a material that stamps each of them."""

import numpy as np

from ..arrays import Floats
from ..strokes import Strokes

_DAB_SPACING = 0.3  # line radii; wider dabs show as beads
_FEWEST_DABS = 6
_MOST_DABS = 20_000  # on one stroke, so that a hairline doesn't cost millions of points


def resample_as_dabs(strokes: Strokes, mean_radius: Floats) -> Strokes:
    """A textured line is stamped at each point, so they must be close and even."""
    arc = strokes.arc
    counts = np.clip(arc.length / (_DAB_SPACING * mean_radius), _FEWEST_DABS, _MOST_DABS).astype(int)
    runs, distance = arc.space_evenly(counts)
    dabs = strokes.regroup(np.arange(len(strokes)), runs, arc.locate(runs.run_index, distance))
    # On a ring's closing segment, time would otherwise run back to the start.
    is_closing = distance > runs.repeat(arc.distance[strokes.runs.last])
    return dabs.with_values(time=np.where(is_closing, runs.repeat(strokes.time[strokes.runs.last]), dabs.time))
