"""The cost of going from any state to any other (Eq. 8, and the coherence of section 4.3)."""

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.vectors import dot
from ..examples import CHANNELS, STEPS
from .states import SCALES, States

_FINEST = 0.02  # the tightest blur: joints this alike, as a share of a random pair's difference, count as the same
_NEIGHBOURS = 3


def joint_features(states: States, scales: int = len(SCALES)) -> Floats:
    """(states, 2, n), scaled so that two random joints differ by about 1 in squared distance."""
    shape = states.joints[:, :, : 1 + 2 * scales]
    spread = np.maximum(shape.std(axis=(0, 1)), 0.003 if states.drawn.all() else 0.04)
    weight = np.append(0.35, np.full(2 * scales, 0.65 / max(2 * scales, 1)))
    shape = shape * np.sqrt(weight / 2) / spread
    channels = states.joint_channels * np.array([0.7, 0.7, 0.1, 1.0, 1.0, 0.2, 0.2, 0.2, 0.2])
    return np.concatenate([shape.real, shape.imag, channels], axis=2).astype(np.float32)


def jump_costs(features: Floats) -> Floats:
    """Squared difference from each state's end to each state's start, over the blur's variance.

    The variance is set at each joint by its nearest few, or the path would circle on the blandest
    piece of an example, where all joints look alike.
    """
    ends, starts = features[:, 1], features[:, 0]
    difference = ends @ (-2 * starts.T)
    difference += dot(ends, ends)[:, None]
    difference += dot(starts, starts)
    np.maximum(difference, 0, out=difference)
    state = np.arange(len(features))
    others = difference.copy()
    for shift in (-1, 0, 1, 2, 3):  # its own neighbours resemble a joint, and say nothing of the rest
        others[state, np.clip(state + shift, 0, len(state) - 1)] = 1
    nearest = min(_NEIGHBOURS, max(len(state) // 24, 1)) - 1
    for axis in (0, 1):
        variance = np.partition(others, nearest, axis=axis).take([nearest], axis=axis)
        difference /= np.sqrt(np.clip(variance, 0, 0.4) + _FINEST)
    return difference


def mark_costs(states: States, features: Floats) -> Floats:
    """Further costs for a pattern of separate marks, which show a bad splice more than a line does.

    An example's ends lack the marks that would overlap them, and even marks, such as stitches, must keep their beat.
    """
    state, count = np.arange(len(states)), np.bincount(states.example)[states.example]
    step, long = states.phase * count, count >= 3 * STEPS
    costs = 40.0 * ((long & (step > count - STEPS / 2))[:, None] | (long & (step < STEPS / 2)))
    if long.all() and not states.example[-1]:
        change = features[STEPS:, 0] - features[:-STEPS, 0]
        if np.median(dot(change, change)) < 0.25 * features[:, 0].var(axis=0).sum():
            costs += 40 * ((state[:, None] + 1 - state) % STEPS != 0)
    return costs


def rest_costs(states: States) -> Floats:
    """(states, 2): how badly a line would start at each state's start, and stop at its end.

    A line starts well where its example is on the guide and heading on, or where the pen is up.
    """
    offset = states.joints[:, :, 0]
    amplitude = max(float(np.sqrt(np.mean(np.abs(states.offset) ** 2))), 0.01)
    reach = np.array(SCALES)[1] / 8
    backward = np.column_stack([-states.joints[:, 0, 4].real, states.joints[:, 1, 3].real]) - 0.7 * reach
    cost = 30 * np.abs(offset / amplitude) ** 2 + 30 * np.maximum(backward / reach, 0)
    pen_down = states.joint_channels[:, :, len(CHANNELS)]
    cost = (cost + 3 * (1 - pen_down.all())) * pen_down
    return np.minimum(cost - cost.min(axis=0), 60)


def in_sequence(states: States) -> Ints:
    """The states whose successor is simply the next one."""
    return np.flatnonzero(np.diff(states.example) == 0)
