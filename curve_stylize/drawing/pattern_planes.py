"""Which way a pattern lies along each line: in the line's own plane, on a surface, or standing up from one."""

from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.arc_length import ArcLength, CurveSamples
from ..geometry.planes import TOP, planes_of
from ..geometry.unrolling import Unrolled, axes_lying_on, axes_standing_on
from ..geometry.vectors import dot, norm, normalize
from ..strokes import NORMAL, SURFACE, Strokes
from .contours import Contours
from .samples import Samples

_HEADING_REACH = 0.4  # sizes each way, over which a standing pattern's heading is measured
_FLAT = np.cos(np.radians(3))  # a surface whose normals stay so near their mean is a plane
_STEEP = np.cos(np.radians(60))  # a steeper plane is a wall or a canvas, on which grass grows upward, not outward
_UP, _OUT = 1, 2  # rows of the axes


class PatternPlanes:
    def __init__(self, lines: Strokes, size: float, grows: bool) -> None:
        """A pattern that `grows` stands up from the SURFACE under the lines, and any other lies on it."""
        self._lines = lines
        self._size = size
        self._own_axes = planes_of(lines.positions, lines.arc, lines.stroke_data[NORMAL]).axes
        surface = lines.point_data.get(SURFACE)
        self.is_on_surface: Bools = np.zeros(len(lines), bool)
        """(lines,)"""
        self.stands: Bools = self.is_on_surface
        """(lines,)"""
        if surface is not None:
            self.is_on_surface = lines.runs.min(norm(surface)) > 0
            mean = normalize(lines.runs.sum(surface))
            is_flat = lines.runs.min(dot(normalize(surface), lines.runs.repeat(mean))) > _FLAT
            self.stands = self.is_on_surface & grows & ~(is_flat & (np.abs(mean @ TOP) < _STEEP))

    @cached_property
    def _axes_at_points(self) -> Floats:
        """(points, 3, 3)"""
        lines = self._lines
        runs = lines.runs
        axes = runs.repeat(self._own_axes)
        is_on_surface = runs.repeat(self.is_on_surface)
        normals = np.where(is_on_surface[:, None], normalize(lines.point_data[SURFACE]), axes[:, _OUT])
        axes[is_on_surface] = axes_lying_on(normals, runs)[is_on_surface]
        reach = _HEADING_REACH * self._size
        ahead = lines.arc.locate(runs.run_index, lines.arc.distance + reach).read(lines.positions)
        behind = lines.arc.locate(runs.run_index, lines.arc.distance - reach).read(lines.positions)
        stands = runs.repeat(self.stands)
        axes[stands] = axes_standing_on(normals, ahead - behind)[stands]
        return axes

    @cached_property
    def flat(self) -> Unrolled:
        """The whole lines, at their own scale."""
        lines = self._lines
        every = np.arange(lines.runs.total)
        points = CurveSamples(every, every, np.zeros(len(every)))
        return self.unroll(np.arange(len(lines)), points, lines.arc, lines.positions, np.ones(len(every)))

    def unroll(self, line: Ints, places: CurveSamples, arc: ArcLength, positions: Floats, motif: Floats) -> Unrolled:
        """For pieces of each `line`, whose points lie at `places` and have those `positions` and `motif` lengths."""
        if not self.is_on_surface.any():
            return Unrolled(positions, arc, motif, self._own_axes[line], has_axes_a_point=False)
        normals = normalize(places.read(self._axes_at_points[:, _OUT]))
        axes = places.read(self._axes_at_points)
        # Round a ring the axes come back twisted, so a piece that passes its start is given its own.
        lies_on_ring = arc.runs.repeat((self._lines.closed & self.is_on_surface & ~self.stands)[line])
        axes[lies_on_ring] = axes_lying_on(normals, arc.runs)[lies_on_ring]
        return Unrolled(positions, arc, motif, axes, has_axes_a_point=True)

    def normals_at_samples(self, samples: Samples, contours: Contours) -> Floats:
        """Return (own samples, 3): the normal of the pattern's plane, for the samples of the contours' strokes."""
        count = samples.runs.offsets[len(contours.contour)]
        stroke = samples.line[:count]
        contour = contours.contour[stroke]
        if not self.is_on_surface.any():
            return self._own_axes[contour, _OUT]
        places = self._lines.arc.locate(contour, contours.along_contour(stroke, samples.distance[:count]))
        return normalize(places.read(self._axes_at_points[:, _OUT]))
