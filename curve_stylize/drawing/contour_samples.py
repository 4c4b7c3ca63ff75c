"""A survey's samples as the contours see them."""

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..geometry.runs import Runs
from ..geometry.vectors import normalize
from .contours import Contours
from .samples import Samples


class ContourSamples:
    """The contours' own strokes come first among the `samples`' lines. Each neighbour counts as a further contour."""

    def __init__(self, samples: Samples, contours: Contours, normals: Floats) -> None:
        """`normals` (own samples, 3) are those of the planes in which the pattern lies."""
        own_count = len(normals)
        own_line = samples.line[:own_count]
        neighbours = np.arange(len(contours.contour), len(samples.lines))
        self.samples = samples
        self.contours = contours
        self.is_own: Bools = np.arange(len(samples)) < own_count

        neighbours_contour = len(contours.lines) + np.arange(len(neighbours))
        self.contour: Ints = samples.runs.repeat(np.append(contours.contour, neighbours_contour))
        """(samples,)"""
        self.contour_length: Floats = np.append(contours.lines.arc.length, samples.lines.arc.length[neighbours])
        closed = np.append(contours.lines.closed, samples.lines.closed[neighbours])
        self.lap: Floats = np.where(closed, self.contour_length, np.inf)
        """(contours,): the way round a closed one"""
        self.distance: Floats = samples.distance.copy()
        """(samples,): along its contour"""
        self.distance[:own_count] = contours.along_contour(own_line, samples.distance[:own_count])

        self.tangent: Floats = samples.tangent.copy()
        """(samples, 3): the way its contour runs"""
        self.tangent[:own_count][contours.is_reversed[own_line]] *= -1
        self.left: Floats = np.zeros((len(samples), 3))
        """(samples, 3): zero on neighbours"""
        self.left[:own_count] = normalize(np.cross(normals, self.tangent[:own_count]))

        members, order = samples.runs.select(contours.stroke)
        self.order: Ints = order[members.reverse_indices(contours.is_reversed[contours.stroke])]
        """(own samples,): those of each contour, from its start to its end"""
        self.runs = Runs(members.offsets[contours.members.offsets])
        """Of each contour, in that order"""

    def spread(self, per_contour: Array) -> Array:
        """Turn (own contours,) into (samples,), with zeros on the neighbours."""
        return np.pad(per_contour, (0, len(self.contour_length) - len(per_contour)))[self.contour]

    def average(self, values: Floats) -> Floats:
        """Return (own contours,): the mean of the (samples,) `values` on each."""
        return self.runs.mean(values[self.order].astype(float))
