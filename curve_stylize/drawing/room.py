"""Which side of each contour a pattern takes, and how large its motifs can be there."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.components import label_components
from ..geometry.vectors import JUST_OFF_ROUND, TINY, dot, norm
from .contour_samples import ContourSamples
from .obstacles import LEFT, RIGHT, Obstacles
from .wants import Wants

# What a side is worth, where 1 is room for the full pattern all along. Chosen by eye.
_WORTH_OF_FITTING = 0.6  # for the smallest motif; the rest grows with its size
_WORTH_OF_OWN_OUTSIDE = 0.55  # a ring or an arch turned inside out reads as a hole
_WORTH_OF_FIGURES_OUTSIDE = 0.3
_WORTH_OF_HABIT = 0.03 + JUST_OFF_ROUND  # the side that the line would take alone, when nothing else decides

_LEAST_SHARE = 0.2  # of a gap, so that a pattern is not shrunk for the little that its bare side takes
_PENDING_HEIGHT = 0.5  # of the pattern's; a neighbour that is yet to be redrawn may take either side


def choose_sides(along: ContourSamples, obstacles: Obstacles, wants: Wants) -> Bools:
    """Return (contours,): whether each one's pattern is mirrored, and so lies mostly on its right."""
    count = len(along.samples)
    worth = [
        along.average(_worth(along, wants, _fit_alone(along, obstacles, wants, np.full(count, is_mirrored))))
        for is_mirrored in (False, True)
    ]
    toward_habit = np.where(wants.habit, 1, -1)
    for_mirroring = worth[True] - worth[False]
    for_mirroring += toward_habit * np.where(wants.has_outside, _WORTH_OF_OWN_OUTSIDE, _WORTH_OF_HABIT)
    for_mirroring -= _WORTH_OF_FIGURES_OUTSIDE * _measure_outwardness(along, obstacles)
    return np.where(wants.is_side_fixed, wants.habit, for_mirroring > 0)


def share_room(along: ContourSamples, obstacles: Obstacles, wants: Wants, is_mirrored: Bools) -> Floats:
    """Return (samples,): the longest motif that fits at each. Patterns that face each other share the gap.

    `is_mirrored` is (samples,).
    """
    smallest = along.spread(wants.smallest)
    alone = _fit_alone(along, obstacles, wants, is_mirrored)
    alone[alone < smallest] = 0
    sample, side = np.nonzero(np.isfinite(obstacles.room) & (alone > 0)[:, None])
    other = obstacles.nearest[sample, side]
    room = obstacles.room[sample, side]

    centre = along.samples.centre
    faces_left = dot(centre.take(sample, axis=0) - centre.take(other, axis=0), along.left.take(other, axis=0)) > 0
    own_height = _heights(wants, is_mirrored[sample], side == LEFT)
    other_height = _heights(wants, is_mirrored[other], faces_left)
    is_pending = along.is_pending[other]
    other_height[is_pending] = _PENDING_HEIGHT * max(wants.heights)
    other_motif = np.where(is_pending, wants.largest.max(), alone[other])

    even = room / (own_height + other_height)
    what_is_left = np.maximum(room - other_height * other_motif, _LEAST_SHARE * room) / own_height
    # Where there is room for only one pattern, the better claim has it.
    is_shared = (even >= smallest[sample]) | along.has_first_claim(other, sample)
    np.minimum.at(alone, sample[is_shared], np.maximum(even, what_is_left)[is_shared])
    return alone


def turn_to_free_side(along: ContourSamples, obstacles: Obstacles, wants: Wants, is_mirrored: Bools) -> Bools:
    """Return (samples,), for a pattern such as a vine, whose leaves may change sides wherever theirs is blocked."""
    smallest = along.spread(wants.smallest)
    is_blocked = _fit_alone(along, obstacles, wants, is_mirrored) < smallest
    return is_mirrored != (is_blocked & (_fit_alone(along, obstacles, wants, ~is_mirrored) >= smallest))


def _fit_alone(along: ContourSamples, obstacles: Obstacles, wants: Wants, is_mirrored: Bools) -> Floats:
    """Return (samples,): the longest motif that would fit if all other lines were plain."""
    on_right = obstacles.room[:, RIGHT] / _heights(wants, is_mirrored, is_on_left=False)
    on_left = obstacles.room[:, LEFT] / _heights(wants, is_mirrored, is_on_left=True)
    motif = np.minimum(along.spread(wants.largest), np.minimum(on_right, on_left))
    motif[obstacles.is_covered] = 0
    return motif


def _heights(wants: Wants, is_mirrored: Bools, is_on_left: Bools | bool) -> Floats:
    right, left = wants.heights
    return np.where(is_on_left != is_mirrored, left, right)


def _worth(along: ContourSamples, wants: Wants, motif: Floats) -> Floats:
    fraction = motif / (along.spread(wants.largest) + TINY)
    return np.where(motif >= along.spread(wants.smallest), _WORTH_OF_FITTING + (1 - _WORTH_OF_FITTING) * fraction, 0)


def _measure_outwardness(along: ContourSamples, obstacles: Obstacles) -> Floats:
    """Return (contours,), from -1 to 1: how far each one's left faces away from the middle of its figure."""
    samples = along.samples
    figure = _find_figures(along, obstacles)[along.contour]
    length = np.bincount(figure, samples.length) + TINY
    middle = np.column_stack([np.bincount(figure, samples.length * axis) / length for axis in samples.centre.T])
    outward = samples.centre - middle[figure]
    typical = np.bincount(figure, samples.length * norm(outward)) / length + TINY
    return along.average(np.clip(dot(outward, along.left) / typical[figure], -1, 1))


def _find_figures(along: ContourSamples, obstacles: Obstacles) -> Ints:
    """Return (contours and neighbours,): a number that those share which come near each other."""
    return label_components(len(along.contour_length), *obstacles.list_neighbours(along))
