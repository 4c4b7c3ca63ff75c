"""What stands in the way of a pattern on each side of a line, and where lines cross or lie on each other."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.vectors import JUST_OFF_ROUND, TINY, dot, norm
from ..strokes import FILLED, KEEPS_SHAPE, UNLINED
from .contour_samples import ContourSamples
from .samples import NearPairs

RIGHT, LEFT = 0, 1
"""The two sides of a line, as columns."""

_COMES_BACK = 1.5 + JUST_OFF_ROUND  # length along a line over the way across; a ring's far side has 1.57, a corner 1.41
_PARALLEL = np.cos(np.radians(30.3))
_ON_THE_LINE = 0.08 + JUST_OFF_ROUND  # sizes; a parallel line that is so near reads as the same one
_CLEAR_CHANNEL = 0.45  # of the way between facing lines, which stays white so that a pane or a letter stays open
_CLOSE = 1.3  # sample spacings; pieces that are farther apart can't cross, and their lengths hardly matter


@dataclass(frozen=True)
class Obstacles:
    room: Floats
    """(samples, 2): on each side, the height that its pattern and the nearest obstacle's may add up to"""
    nearest: Ints
    """(samples, 2): the sample that is that obstacle, or any if the room is infinite"""
    is_covered: Bools
    """(samples,): whether it lies on a line that has the first claim"""
    crossing: Ints
    """(crossings,): the samples that another line crosses"""
    crossing_distance: Floats
    """(crossings,): along their contours"""

    def list_neighbours(self, along: ContourSamples) -> tuple[Ints, Ints]:
        """Return pairs of different contours, of which the second stands beside the first. They repeat."""
        other = along.contour[self.nearest]
        sample, side = np.nonzero(other != along.contour[:, None])
        return along.contour[sample], other[sample, side]


def find_obstacles(along: ContourSamples, reach: float, size: float, width: float, sees_itself: bool) -> Obstacles:
    """Room is the width of the largest empty ball that touches the line there. `reach` is the most that matters."""
    samples = along.samples
    pairs = samples.find_pairs(reach, lambda a, b, distance: _are_apart(along, a, b, distance, sees_itself))
    sample, other, offset = _pick_pairs_in_the_way(along, pairs, reach)
    tangent = along.tangent.take(sample, axis=0)
    other_tangent = along.tangent.take(other, axis=0)
    alignment = np.abs(dot(tangent, other_tangent))
    is_parallel = alignment > _PARALLEL
    radius = samples.radius * np.where(along.is_own, min(width, 1), 1)  # a bolder line is narrowed where it must be
    ink = radius[sample] + radius[other]
    on_the_line = np.maximum(ink, _ON_THE_LINE * size)

    # Between parallel lines the gap is measured squarely, wherever their samples happen to lie.
    close = np.flatnonzero(norm(offset) < _CLOSE * samples.spacing)
    half = samples.half_chord[other[close]]
    slide = dot(offset[close], other_tangent[close]).clip(-half, half) * alignment[close]
    offset[close] -= slide[:, None] * other_tangent[close]
    is_beside = np.abs(dot(offset[close], tangent[close])) < samples.half_chord[sample[close]] / 2
    touching = close[is_parallel[close] & is_beside & (norm(offset[close]) < on_the_line[close])]
    askew = close[~is_parallel[close]]
    crosses, shift = samples.find_crossings(sample[askew], other[askew])
    crossing = sample[askew[crosses]]
    way = dot(along.tangent[crossing], samples.tangent[crossing])

    sideways = dot(offset, along.left.take(sample, axis=0))
    ball = dot(offset, offset) / (np.abs(sideways) + TINY)
    room = np.maximum(ball - ink, 0) * (1 - _CLEAR_CHANNEL * alignment**2)
    room[(ball > reach) | (is_parallel & (np.abs(sideways) < on_the_line))] = np.inf
    least_room, nearest = _keep_nearest(sample, other, sideways > 0, room, pairs.horizon)
    return Obstacles(
        room=least_room,
        nearest=nearest,
        is_covered=_find_covered(along, sample[touching], other[touching]),
        crossing=crossing,
        crossing_distance=along.distance[crossing] + way * shift[crosses],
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


def _pick_pairs_in_the_way(along: ContourSamples, pairs: NearPairs, reach: float) -> tuple[Ints, Ints, Floats]:
    """Return the pairs that are worth a closer look, and the (pairs, 3) way from each sample to the other."""
    samples = along.samples
    offset = samples.centre.take(pairs.other, axis=0) - samples.centre.take(pairs.sample, axis=0)
    sideways = np.abs(dot(offset, along.left.take(pairs.sample, axis=0)))
    counts = (pairs.distance**2 < reach * sideways) | (pairs.distance < _CLOSE * samples.spacing)
    counts &= along.is_own[pairs.sample]

    is_unlined = samples.runs.repeat(samples.lines.flags(UNLINED))
    if is_unlined.any():
        # A fill's bare edge is in the way only of other fills, and only if it may get a pattern itself.
        is_free = ~samples.runs.repeat(samples.lines.flags(KEEPS_SHAPE))
        counts &= ~is_unlined[pairs.other] | (is_free[pairs.other] & is_unlined[pairs.sample])
    rows = np.flatnonzero(counts)
    return pairs.sample[rows], pairs.other[rows], offset.take(rows, axis=0)


def _keep_nearest(sample: Ints, other: Ints, is_on_left: Bools, room: Floats, horizon: Floats) -> tuple[Floats, Ints]:
    """Return `Obstacles.room` and `nearest`, from the `room` that each pair leaves."""
    slot = 2 * sample + np.where(is_on_left, LEFT, RIGHT)
    least = horizon.repeat(2)
    np.minimum.at(least, slot, room)
    is_least = room == least[slot]
    nearest = np.arange(len(horizon)).repeat(2)
    nearest[slot[is_least]] = other[is_least]
    return least.reshape(-1, 2), nearest.reshape(-1, 2)


def _find_covered(along: ContourSamples, sample: Ints, other: Ints) -> Bools:
    """From pairs that lie on each other. Of two fills with one edge, one takes the other's result afterwards."""
    line = along.samples.line
    is_filled = along.samples.lines.flags(FILLED)
    covers = along.has_first_claim(other, sample) & ~(is_filled[line[sample]] & is_filled[line[other]])
    return np.bincount(sample[covers], minlength=len(line)) > 0
