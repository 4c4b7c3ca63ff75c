"""What the model observes of a guide (section 3.2), and how well each state explains it (Eq. 4 and Eq. 9).

Every feature is an angle, so that the paper's one sigmoid serves for all. Thresholds that are not the paper's were
chosen by eye on the bundled examples.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Complex2D, Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import round_stable, turn, wrap_angles
from ..examples import STEPS
from .states import States

_LIKELY = np.radians(14)  # the paper's difference at which the sigmoid is 90%
_UNLIKELY = np.radians(38)  # and 10%
_LOGIT_90 = np.log(9)  # the 2.197 of Eq. 9

_BEND_REACH = STEPS // 2  # steps each way, so that a bend is measured over one motif
_GESTURE_REACH = 2 * STEPS  # steps each way, over which a line counts as straight or curved
_CURVED_TURN = np.radians(22)  # the least, over that reach
_WIGGLY = 0.13  # of the drawn length; a line that loses more by smoothing is wiggly
_STRAIGHT_GROUP, _CURVED_GROUP, _WIGGLY_GROUP = 0, 1, 2  # as in `Example.group`
_GROUP_ANGLE = np.pi / 2  # between groups: far into the sigmoid's tail

_LOOKOUT = 2 * STEPS  # steps each way; a driver must see a manoeuvre coming
_SHARP_TURN = np.radians(45)  # within one motif
_CHANGE_OF_FACING = 1.0  # radians in one step
_FACING_SALIENCE = 4.0  # more than any turn in radians, so that a change of facing outranks a corner
_LEAST_SALIENCE = 1e-9
_EVENT_ANGLE = 0.4 * np.pi  # between events, so that the five are spread evenly round the circle


@dataclass(frozen=True)
class GuideSteps:
    """The steps of guides: those of the examples when training, those of the input when decoding."""

    steps: Runs
    movement: Complex2D
    """(steps,), in motifs"""
    facing: Floats
    """(steps,): the angle from the way ahead at which a vehicle should face"""
    wiggle: Floats
    """(steps,): the fraction of the drawn length that smoothing took away"""

    def turning(self, reach: int) -> Floats:
        """Return (steps,): the angle by which the guide turns from `reach` steps before each to as many after."""
        steps = self.steps
        index = np.arange(steps.total)
        behind = np.maximum(index - reach, steps.repeat(steps.first))
        ahead = np.minimum(index + reach, steps.repeat(steps.last))
        return turn(self.movement[behind], self.movement[ahead])


@dataclass(frozen=True, kw_only=True)
class Feature:
    """An angle that is observed at each step, cut into bins. The paper has only one: the guide's direction, φ."""

    measure: Callable[[GuideSteps], Floats]
    """Returns (steps,), in radians"""
    first: float
    """The centre of the first bin, in degrees"""
    spacing: float
    """Between bins, in degrees"""
    bins: int
    weight: float = 1.0

    def quantize(self, guides: GuideSteps) -> Ints:
        """Return (steps,): the bin that each step falls in."""
        index = round_stable((np.degrees(self.measure(guides)) - self.first) / self.spacing)
        is_full_circle = self.bins * self.spacing == 360
        return index % self.bins if is_full_circle else np.clip(index, 0, self.bins - 1)

    def costs(self, expected: Floats) -> Floats:
        """Return (bins, states), from the (states,) angles that they expect. One that expects NaN takes anything."""
        centres = np.radians(self.first + self.spacing * np.arange(self.bins))
        difference = np.nan_to_num(wrap_angles(centres[:, None] - expected), nan=_LIKELY)
        return self.weight * mismatch_cost(difference)


def mismatch_cost(difference: Floats) -> Floats:
    """Minus the log of Eq. 9's sigmoid, for differences in radians. It forgives the small errors of a drawing hand."""
    steepness = 2 * _LOGIT_90 / (_UNLIKELY - _LIKELY)
    return np.logaddexp(0, steepness * (np.abs(difference) - _LIKELY) - _LOGIT_90)


def _measure_direction(guides: GuideSteps) -> Floats:
    return np.angle(guides.movement)


def _measure_bend(guides: GuideSteps) -> Floats:
    """Unlike the direction, it is the same however the line is turned (section 4.4)."""
    return guides.turning(_BEND_REACH)


def _measure_facing(guides: GuideSteps) -> Floats:
    return guides.facing


def _measure_gesture(guides: GuideSteps) -> Floats:
    """The group of a combined style that suits each step, as an angle."""
    is_curved = np.abs(guides.turning(_GESTURE_REACH)) > _CURVED_TURN
    group = np.where(is_curved, _CURVED_GROUP, _STRAIGHT_GROUP)
    group[guides.wiggle > _WIGGLY] = _WIGGLY_GROUP
    return _GROUP_ANGLE * group


def _measure_sharpest_turn(guides: GuideSteps) -> Floats:
    """Halved, so that hairpins to the left and to the right don't meet at a half turn."""
    nearby = _look_around(guides, _measure_bend(guides))
    return nearby[np.arange(len(nearby)), np.abs(nearby).argmax(axis=1)] / 2


def _measure_event(guides: GuideSteps) -> Floats:
    """One `_EVENT_ANGLE` where a corner lies ahead and two where the facing changes; negative if that lies behind."""
    changes_facing = np.append(np.abs(wrap_angles(np.diff(guides.facing))) > _CHANGE_OF_FACING, False)
    changes_facing[guides.steps.last] = False
    is_sharp = np.abs(_measure_bend(guides)) > _SHARP_TURN
    salience = np.where(is_sharp, np.abs(guides.turning(1)), 0.0)
    salience[changes_facing] += _FACING_SALIENCE

    nearby = _look_around(guides, salience)
    event = np.digitize(nearby.max(axis=1), [_LEAST_SALIENCE, _FACING_SALIENCE])
    is_behind = nearby.argmax(axis=1) < _LOOKOUT
    return _EVENT_ANGLE * np.where(is_behind, -event, event)


def _look_around(guides: GuideSteps, values: Floats) -> Floats:
    """Return (steps, 2 * _LOOKOUT + 1): the (steps,) values from behind each step to ahead of it."""
    index = np.arange(guides.steps.total)[:, None]
    closed = np.zeros(len(guides.steps), bool)
    return values[guides.steps.shift(index, np.arange(-_LOOKOUT, _LOOKOUT + 1), closed)]


DIRECTION = Feature(measure=_measure_direction, first=0, spacing=15, bins=24)
BEND = Feature(measure=_measure_bend, first=-80, spacing=20, bins=9, weight=0.03)
GESTURE = Feature(measure=_measure_gesture, first=0, spacing=90, bins=3, weight=0.25)
TURN = Feature(measure=_measure_sharpest_turn, first=-90, spacing=15, bins=13, weight=2)
FACING = Feature(measure=_measure_facing, first=0, spacing=90, bins=4)
EVENT = Feature(measure=_measure_event, first=-144, spacing=72, bins=5, weight=0.3)


def observe_symbols(features: Sequence[Feature], guides: GuideSteps) -> Ints:
    """Return (steps,): the bins of all features at each step, as one number."""
    bins = [feature.quantize(guides) for feature in features]
    return np.ravel_multi_index(bins, [feature.bins for feature in features])


def emission_costs(features: Sequence[Feature], states: States) -> Floats:
    """Return (symbols, states): minus the log of the confusion matrix B (Eq. 4). Features count as independent."""
    total: Floats = np.zeros((1, len(states)))
    for feature in features:
        costs = feature.costs(_expected_angles(feature, states))
        total = (total[:, None] + costs).reshape(-1, len(states))
    return total


def _expected_angles(feature: Feature, states: States) -> Floats:
    """Return (states,): what each state's own guide shows of the feature, or NaN if it doesn't matter."""
    if feature is GESTURE:
        return _GROUP_ANGLE * states.group
    guides = GuideSteps(states.examples, states.guide_step, states.cue("facing"), wiggle=np.zeros(len(states)))
    angles = feature.measure(guides)
    return np.where(states.is_absolute, angles, np.nan) if feature is DIRECTION else angles
