"""The cost of going from any state to any other: minus the log of the paper's M (Eq. 2) and of its π.

The weights here were chosen by eye on the bundled examples.
"""

import numpy as np

from ...arrays import Floats
from ...geometry.vectors import dot
from ...randomness import draw_uniform
from ..content import CHANNELS
from ..examples import STEPS
from .states import AHEAD, BEHIND, END, SCALES, START, States

START_ROWS = 32
"""Extra rows of the transition matrix, each a different random preference among good first states."""

_OUT_OF_SEQUENCE_COST = 2.0  # of any splice, so that long runs are copied: minus the log of section 4.3's q
_MIX_RANGE = 4.0  # Mix at 0 multiplies the cost of a splice by this, and at 1 divides it
_CHANGE_OF_GROUP_COST = 25.0  # so that a combined style doesn't flicker between its parts
_START_NOISE = 2.0  # the largest random cost of a first state

# How much each part of a joint's context counts: Eq. 8's w.
_OFFSET_WEIGHT = 0.35
_CHORDS_WEIGHT = 0.65  # shared by all scales
_CHANNEL_WEIGHTS = {"width": 0.7, "opacity": 0.7, "pace": 0.1, "facing": 1.0}
_IN_MARK_WEIGHT = 1.0
_DRAWN_NEARBY_WEIGHT = 0.2
_LEAST_SPREAD = 0.003  # motifs; a part of the context that hardly varies would otherwise be blown up
_LEAST_SPREAD_OF_MARKS = 0.04  # the same, where the pen lifts

# Squared distances between contexts, in which two random joints differ by about 1.
_RANDOM_DISTANCE = 1
_LEAST_VARIANCE = 0.02  # the tightest blur: joints this alike count as the same
_MOST_VARIANCE = 0.4  # added to that, so that a joint like no other doesn't splice with everything
_NEAREST_RANK = 3  # a joint's variance is its distance to the third most alike
_STATES_A_RANK = 24  # or to a nearer one in a small model, which holds fewer repeats of a motif
_OWN_NEIGHBOURS = (-1, 0, 1, 2, 3)  # the states, from a state, whose starts lie within two steps of its end

_BAD_MARK_COST = 40.0  # of a splice that loses marks, or their beat
_LONG_EXAMPLE = 3 * STEPS  # steps; a shorter example can't spare its ends
_THIN_END = STEPS / 2  # steps at each end of an example
_EVEN_CHANGE = 0.25  # of the contexts' variance; marks that change less from motif to motif have a beat

_OFF_GUIDE_COST = 30.0  # of an end that is as far from the guide as the pattern's RMS offset
_LEAST_AMPLITUDE = 0.01  # motifs
_BACKWARD_COST = 30.0  # of an end, for each step by which it falls back beyond the allowance
_BACKWARD_ALLOWANCE = 0.7  # steps by which the curve may fall behind its guide in one step
_MID_MARK_COST = 3.0  # of an end within a mark, if it could be in a gap
_MOST_END_COST = 60.0


class Transitions:
    """A matrix of costs from row to column, with views of its three parts.

    After the states come `START_ROWS` rows to start a line from, and one column to end it in.
    """

    def __init__(self, state_count: int) -> None:
        self.matrix = np.zeros((state_count + START_ROWS, state_count + 1), np.float32)
        self.between = self.matrix[:state_count, :state_count]
        self.start = self.matrix[state_count:, :state_count]
        self.end = self.matrix[:state_count, state_count]


def build_transitions(states: States, mix: float, scales: int) -> Transitions:
    """Cost every transition as a splice. Joints are compared at the finest `scales` of SCALES."""
    context = _describe_joints(states, scales)
    freedom = _MIX_RANGE ** (2 * mix - 1)
    splice = (_splice_costs(context) + _OUT_OF_SEQUENCE_COST) / freedom
    if states.has_pen_lifts:
        splice = splice + _mark_costs(states, context)
    start_end = start_end_costs(states)

    transitions = Transitions(len(states))
    transitions.between[:] = splice
    transitions.start[:] = start_end[:, START] + _START_NOISE * draw_start_preferences(len(states))
    transitions.end[:] = start_end[:, END]
    if states.has_groups:  # one group comes to rest, and the next sets out
        change = _CHANGE_OF_GROUP_COST + start_end[:, END, None] + start_end[:, START]
        np.copyto(transitions.between, change, where=states.group[:, None] != states.group, casting="same_kind")
    return transitions


def draw_start_preferences(state_count: int) -> Floats:
    """Return (START_ROWS, states), from 0 to 1."""
    return draw_uniform(np.arange(START_ROWS)[:, None], np.arange(state_count))


def start_end_costs(states: States) -> Floats:
    """Return (states, START or END): how badly a line would start at each state's start, and stop at its end.

    A line starts well where its example is on the guide and heading on, or where the pen is up.
    """
    amplitude = max(float(np.sqrt(np.mean(np.abs(states.offset) ** 2))), _LEAST_AMPLITUDE)
    off_guide = np.abs(states.joint_offset / amplitude) ** 2

    step = 1 / STEPS
    chords = states.joint_chords[:, :, SCALES.index(1.0)]
    fallen_back = np.column_stack([-chords[:, START, AHEAD].real, chords[:, END, BEHIND].real])
    backward = np.maximum((fallen_back - _BACKWARD_ALLOWANCE * step) / step, 0)

    cost = _OFF_GUIDE_COST * off_guide + _BACKWARD_COST * backward
    if not states.joint_in_mark.all():
        cost = np.where(states.joint_in_mark, cost + _MID_MARK_COST, 0.0)
    return np.minimum(cost - cost.min(axis=0), _MOST_END_COST)


def _describe_joints(states: States, scales: int) -> Floats:
    """Return the context (states, START or END, n): the paper's multi-scale state (section 4.1), weighted for Eq. 8.

    Its shape is scaled so that two random joints differ by about 1 in squared distance.
    """
    chord_count = 2 * scales
    chords = states.joint_chords[:, :, :scales].reshape(len(states), 2, chord_count)
    shape = np.concatenate([states.joint_offset[..., None], chords], axis=2)
    least_spread = _LEAST_SPREAD_OF_MARKS if states.has_pen_lifts else _LEAST_SPREAD
    spread = np.maximum(shape.std(axis=(0, 1)), least_spread)
    weight = np.append(_OFFSET_WEIGHT, np.full(chord_count, _CHORDS_WEIGHT / max(chord_count, 1)))
    shape = shape * np.sqrt(weight / 2) / spread  # a difference of two has twice the variance of one
    parts = [
        shape.real,
        shape.imag,
        states.joint_channels * np.array([_CHANNEL_WEIGHTS[name] for name in CHANNELS]),
        np.where(states.joint_in_mark[..., None], _IN_MARK_WEIGHT, 0.0),
        np.where(states.joint_drawn_nearby, _DRAWN_NEARBY_WEIGHT, 0.0),
    ]
    return np.concatenate(parts, axis=2).astype(np.float32)


def _splice_costs(context: Floats) -> Floats:
    """Return (states, states): Eq. 8's exponent, from each state's end to each state's start.

    That is a squared distance over the blur's variance. The paper has one variance. Ours is set at each joint by its
    nearest few, or the path would circle on the blandest piece of an example, where all joints look alike.
    """
    ends = context[:, END]
    starts = context[:, START]
    distance = ends @ (-2 * starts.T)
    distance += dot(ends, ends)[:, None]
    distance += dot(starts, starts)
    np.maximum(distance, 0, out=distance)

    # A joint's own neighbours resemble it, and say nothing of the rest.
    count = len(context)
    state = np.arange(count)
    to_others = distance.copy()
    for shift in _OWN_NEIGHBOURS:
        to_others[state, np.clip(state + shift, 0, count - 1)] = _RANDOM_DISTANCE
    nearest = min(_NEAREST_RANK, max(count // _STATES_A_RANK, 1)) - 1
    for axis in (0, 1):  # the geometric mean of the start's variance and the end's
        variance = np.partition(to_others, nearest, axis=axis).take([nearest], axis=axis)
        distance /= np.sqrt(np.clip(variance, 0, _MOST_VARIANCE) + _LEAST_VARIANCE)
    return distance


def _mark_costs(states: States, context: Floats) -> Floats:
    """Return (states, states): further costs for separate marks, which show a bad splice more than a line does.

    An example's ends lack the marks that would overlap them, and even marks, such as stitches, must keep their beat.
    """
    step = states.phase * states.example_steps
    is_long = states.example_steps >= _LONG_EXAMPLE
    is_near_start = is_long & (step < _THIN_END)
    is_near_end = is_long & (step > states.example_steps - _THIN_END)
    costs = np.where(is_near_end[:, None] | is_near_start, _BAD_MARK_COST, 0.0)
    if len(states.examples) == 1 and is_long.all() and _has_beat(context[:, START]):
        state = np.arange(len(states))
        is_off_beat = (state[:, None] + 1 - state) % STEPS != 0
        costs[is_off_beat] += _BAD_MARK_COST
    return costs


def _has_beat(context: Floats) -> bool:
    """Whether the (states, n) context of one example comes round again with each motif."""
    change = context[STEPS:] - context[:-STEPS]
    return bool(np.median(dot(change, change)) < _EVEN_CHANGE * context.var(axis=0).sum())
