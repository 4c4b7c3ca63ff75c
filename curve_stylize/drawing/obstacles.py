"""What stands in the way of a pattern on each side of a line, and where lines cross or lie on each other."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.vectors import JUST_OFF_ROUND, TINY, dot, norm
from ..strokes import FILLED, KEEPS_SHAPE, PENDING, UNLINED
from .contour_samples import ContourSamples

_COMES_BACK = 1.5 + JUST_OFF_ROUND  # length along a line over the way across; a ring's far side has 1.57, a corner 1.41
_PARALLEL = np.cos(np.radians(30.3))
_ON_THE_LINE = 0.12 + JUST_OFF_ROUND  # sizes; a parallel line that is so near reads as the same one
_CLEAR_CHANNEL = 0.45  # of the way between facing lines, which stays white so that a pane or a letter stays open
_LENGTH_DIGITS = 6  # so that rounding doesn't choose between two contours of one length


@dataclass(frozen=True)
class Obstacles:
    """Pairs of a sample on a contour and another that limits its pattern."""

    sample: Ints
    other: Ints
    is_on_left: Bools
    faces_others_left: Bools
    """Whether the sample lies on the other's left"""
    room: Floats
    """The height that the patterns of both may add up to"""
    other_leads: Bools
    """Whether the other has the first claim, as a longer contour has"""

    horizon: Floats
    """(samples,): room beyond this is unknown"""
    is_covered: Bools
    """(samples,): whether it lies on a line that has the first claim"""
    crossing: Ints
    """(crossings,): the samples that another line crosses"""
    crossing_distance: Floats
    """(crossings,): along their contours"""


def find_obstacles(along: ContourSamples, reach: float, size: float, width: float, sees_itself: bool) -> Obstacles:
    """Room is the width of the largest empty ball that touches the line there. `reach` is the most that matters."""
    samples = along.samples
    pairs = samples.find_pairs(reach, lambda a, b, distance: _are_apart(along, a, b, distance, sees_itself))
    counts = along.is_own[pairs.sample] & _takes_room(along, pairs.sample, pairs.other)
    sample = pairs.sample[counts]
    other = pairs.other[counts]

    tangent = along.tangent.take(sample, axis=0)
    left = along.left.take(sample, axis=0)
    other_tangent = along.tangent.take(other, axis=0)
    offset = samples.centre.take(other, axis=0) - samples.centre.take(sample, axis=0)
    alignment = np.abs(dot(tangent, other_tangent))
    is_parallel = alignment > _PARALLEL
    near = np.flatnonzero(~is_parallel & (pairs.distance[counts] < 2 * samples.spacing))
    crosses, shift = samples.find_crossings(sample[near], other[near])

    # Between parallel lines the gap is measured squarely, wherever their samples happen to lie.
    half = samples.half_chord[other]
    offset -= (dot(offset, other_tangent).clip(-half, half) * alignment)[:, None] * other_tangent
    sideways = dot(offset, left)
    distance = norm(offset)
    radius = samples.radius * np.where(along.is_own, min(width, 1), 1)  # a bolder line is narrowed where it must be
    ink = radius[sample] + radius[other]
    on_the_line = np.maximum(ink, _ON_THE_LINE * size)
    other_leads = _leads(along, other, sample)

    # Of two fills with one edge, one takes the other's result afterwards.
    is_filled = samples.runs.repeat(samples.lines.flags(FILLED))
    is_beside = np.abs(dot(offset, tangent)) < samples.half_chord[sample] / 2
    covers = is_parallel & is_beside & (distance < on_the_line) & other_leads & ~(is_filled[sample] & is_filled[other])

    ball = distance**2 / (np.abs(sideways) + TINY)
    room = np.maximum(ball - ink, 0) * (1 - _CLEAR_CHANNEL * alignment**2)
    limits = (ball < reach) & ~(is_parallel & (np.abs(sideways) < on_the_line))
    return Obstacles(
        sample=sample[limits],
        other=other[limits],
        is_on_left=sideways[limits] > 0,
        faces_others_left=dot(offset[limits], along.left[other[limits]]) < 0,
        room=room[limits],
        other_leads=other_leads[limits],
        horizon=pairs.horizon,
        is_covered=np.bincount(sample[covers], minlength=len(samples)) > 0,
        crossing=sample[near[crosses]],
        crossing_distance=along.distance[sample[near[crosses]]]
        + shift[crosses] * dot(tangent[near[crosses]], samples.tangent[sample[near[crosses]]]),
    )


def _are_apart(along: ContourSamples, sample: Ints, other: Ints, distance: Floats, sees_itself: bool) -> Bools:
    """Whether each pair is on two contours, or on one that has gone away and come back."""
    contour = along.contour[sample]
    is_apart = contour != along.contour[other]
    if not sees_itself:
        return is_apart
    way = np.abs(along.distance[sample] - along.distance[other])
    way = np.minimum(way, along.lap[contour] - way)
    return is_apart | (way > _COMES_BACK * distance + along.samples.spacing)


def _takes_room(along: ContourSamples, sample: Ints, other: Ints) -> Bools:
    """A fill's bare edge is in the way only of other fills, and only if it may get a pattern itself."""
    lines = along.samples.lines
    line = along.samples.line
    is_unlined = lines.flags(UNLINED)
    if not is_unlined.any():
        return np.ones(len(sample), bool)
    is_free_fill = is_unlined & ~lines.flags(KEEPS_SHAPE)
    return ~is_unlined[line[other]] | (is_free_fill[line[other]] & is_unlined[line[sample]])


def _leads(along: ContourSamples, sample: Ints, other: Ints) -> Bools:
    """Whether each `sample` has a better claim than the `other`: a finished neighbour, then the longer, the earlier."""
    samples = along.samples
    length = (along.contour_length / along.contour_length.max(initial=TINY)).round(_LENGTH_DIGITS)
    is_finished = ~along.is_own & ~samples.runs.repeat(samples.lines.flags(PENDING))
    claim = np.where(is_finished, np.inf, length[along.contour])
    return (claim[sample] > claim[other]) | ((claim[sample] == claim[other]) & (sample < other))
