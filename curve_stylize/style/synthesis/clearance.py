"""Flattening a pattern on the inside of bends and corners, where it would knot. The numbers were chosen by eye."""

import numpy as np

from ...arrays import Bools, Floats
from ...geometry.vectors import turn
from ..examples import STEPS
from ..hmm.states import States
from .segments import GuideSegments

_USABLE_ROOM = 0.7  # of the way to a bend's centre, or to a corner's bisector
_BEND_REACH = 2  # steps each way over which curvature is measured
_AT_CORNER = 0.05  # of its height, which the pattern keeps at a corner itself
_SLOWEST_RECOVERY = 0.5  # of its height per motif, on leaving even the sharpest corner
_LEAST_TANGENT = 1e-3  # it is divided by


def inner_clearance(states: States, segments: GuideSegments, is_mirrored: Bools) -> Floats:
    """Return (nodes,): the fraction of its height that the pattern has room for. `is_mirrored` is (segments,)."""
    nodes = segments.nodes
    index = np.arange(nodes.total)
    first = nodes.repeat(nodes.first)
    last = nodes.repeat(nodes.last)

    behind = segments.frame[np.maximum(index - _BEND_REACH, first)]
    ahead = segments.frame[np.minimum(index + _BEND_REACH, last)]
    bend = turn(behind, ahead)
    curvature = np.abs(bend) * STEPS / (2 * _BEND_REACH)
    room_needed = curvature * _inner_heights(states, bend, nodes.repeat(is_mirrored))
    clearance = _USABLE_ROOM / np.maximum(room_needed, _USABLE_ROOM)

    for corner_turn, steps_away in ((segments.start_turn, index - first), (segments.end_turn, last - index)):
        bisector_slope = 1 / np.maximum(np.tan(np.abs(corner_turn) / 2), _LEAST_TANGENT)
        recovery = _USABLE_ROOM * bisector_slope / _inner_heights(states, corner_turn, is_mirrored)
        recovery_a_step = np.maximum(recovery, _SLOWEST_RECOVERY) / STEPS
        at_end = np.where(corner_turn != 0, _AT_CORNER, 1)
        clearance = np.minimum(clearance, steps_away * nodes.repeat(recovery_a_step) + nodes.repeat(at_end))
    return clearance


def _inner_heights(states: States, turning: Floats, is_mirrored: Bools) -> Floats:
    """Return (n,) in motifs: how far the pattern goes to the inside of each of (n,) turns."""
    right, left = states.heights
    is_left_inside = np.where(is_mirrored, -turning, turning) > 0
    return np.where(is_left_inside, left, right)
