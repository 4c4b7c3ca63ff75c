"""Fills that stand for drawn lines, as in traced brush art. A pattern on their edges would swell them into blobs."""

import numpy as np

from ...arrays import Bools, Ints
from ...geometry.vectors import dot, normalize
from ...strokes import Strokes
from ..samples import Samples
from .contacts import Probes, area_vectors

_WIDEST = 0.5  # sizes; a motif on each side would more than double a narrower fill
_SAME_EDGE = 0.03  # sizes; another fill's edge that is so near is shared, and is not the far side
_SAMPLES_A_WIDTH = 2
_CANDIDATES = 12  # nearest samples; each edge that passes has about four among them
_PARALLEL = 0.7  # cosine, about 45 degrees, which allows for a brush's swell and taper
_MOSTLY = 0.6  # of an edge


def are_line_work(fills: Strokes, size: float) -> Bools:
    """Return (fills,): those that are thin, alone or with their holes, and those that thin ones outline."""
    width = _WIDEST * size
    probes = Probes.along(fills, np.arange(len(fills)), size)
    edges = Samples(fills, width / _SAMPLES_A_WIDTH)
    probe, sample, _ = edges.find_nearest(probes.positions, _CANDIDATES, width + edges.spacing / 2)
    own, other = probes.stroke[probe], edges.line[sample]
    offset = edges.centre[sample] - probes.positions[probe]
    heading = probes.heading[probe]
    cosine = dot(heading, edges.tangent[sample])
    inward = dot(offset, np.cross(normalize(area_vectors(fills))[own], heading))
    is_abreast = (np.abs(dot(offset, heading)) < edges.spacing) & (np.abs(cosine) > _PARALLEL)
    is_far_side = np.where(own == other, (cosine < 0) & (inward > 0), inward > _SAME_EDGE * size) & (inward < width)

    def are_mostly(found: Ints) -> Bools:
        return probes.runs.count(np.bincount(found, minlength=probes.runs.total) > 0) > _MOSTLY * probes.runs.counts

    is_thin = are_mostly(probe[is_abreast & is_far_side])
    return is_thin | are_mostly(probe[is_abreast & is_thin[other]])
