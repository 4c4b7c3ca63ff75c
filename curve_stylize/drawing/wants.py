"""What a pattern asks of each contour, before the room is shared out."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from ..geometry.planes import extents
from ..geometry.vectors import JUST_OFF_ROUND, OFF_ROUND, norm
from ..strokes import KEEPS_SHAPE
from ..style.readings.pattern import find_sides
from ..style.readings.reading import Footprint, StrokeMetrics
from .contour_samples import ContourSamples
from .obstacles import Obstacles
from .pattern_planes import PatternPlanes

THINNING = 0.5
"""The power of a motif's shrinking by which its line thins."""

_SMALLEST_MOTIF = 0.4  # sizes; a smaller one no longer reads as the same pattern
_CLEAR_MOTIF = 8.0  # line radii, after thinning; ink would fill a smaller one
_FOLDED_HEIGHT = 0.05  # of its height, which a folded pattern still takes on its bare side

# A small line in a drawing is a detail. These were chosen by eye on sketches.
_INTRICATE_DETAIL = 0.15 + JUST_OFF_ROUND  # of the drawing that the Size suits, if the line is curved or crossed
_SIMPLE_DETAIL = 0.1 + JUST_OFF_ROUND
_DWARFED = 4 + OFF_ROUND  # times its length, which some other line has
_CURVED = 1.2 + JUST_OFF_ROUND  # length over chord


@dataclass(frozen=True)
class Wants:
    """What the pattern asks of each contour. Arrays are (contours,)."""

    largest: Floats
    """The motif's length where there is room, or 0 for a contour that stays plain"""
    smallest: Floats
    heights: tuple[float, float]
    """How far it goes to the right and to the left, in motifs, when it isn't mirrored"""
    habit: Bools
    """Whether it would be mirrored on this line alone"""
    is_side_fixed: Bools
    """Whether it must keep that side, as grass must"""
    has_outside: Bools
    """Whether that side is the outside of the contour's own curve"""


def find_wants(
    along: ContourSamples, planes: PatternPlanes, obstacles: Obstacles, footprint: Footprint, size: float, width: float
) -> Wants:
    lines = along.contours.lines
    height = max(footprint.heights)
    extent = extents(lines.positions, lines.arc)
    radius = lines.runs.mean(lines.radius) * width
    largest = footprint.motif_lengths(StrokeMetrics(extent, lines.arc.length, radius), size)

    is_detail = _find_details(along, obstacles, extent, size * footprint.sizes_a_drawing) & (not footprint.is_texture)
    largest = np.where(is_detail | lines.flags(KEEPS_SHAPE), 0, largest)

    clear = size * (_CLEAR_MOTIF * radius / size) ** (1 / (1 - THINNING))
    sides = find_sides(planes.flat.local, planes.flat.arc, footprint.grows)
    return Wants(
        largest=largest,
        smallest=np.minimum(np.maximum(clear, _SMALLEST_MOTIF * size), largest),
        heights=(_FOLDED_HEIGHT * height, height) if footprint.can_fold else footprint.heights,
        habit=sides.is_outside_on_right & ~planes.stands,
        is_side_fixed=sides.has_upper_side | planes.stands,
        has_outside=sides.is_bowed,
    )


def _find_details(along: ContourSamples, obstacles: Obstacles, extent: Floats, page: float) -> Bools:
    """Return (contours,): letters, eyes and window bars, which are read by their shape and so stay plain."""
    lines = along.contours.lines
    chord = np.where(lines.closed, 0, norm(lines.positions[lines.runs.last] - lines.positions[lines.runs.first]))
    is_crossed = np.bincount(along.contour[obstacles.crossing], minlength=len(lines)) > 0
    is_intricate = is_crossed | (lines.arc.length > _CURVED * chord)
    is_small = extent < np.where(is_intricate, _INTRICATE_DETAIL, _SIMPLE_DETAIL) * page
    is_among_others = np.bincount(obstacles.list_neighbours(along)[0], minlength=len(lines)) > 0
    is_dwarfed = along.contour_length.max() > _DWARFED * lines.arc.length
    return is_small & (is_among_others | is_dwarfed)
