"""What the model sees of a guide, and how well each state explains it (Eq. 9)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Complex2D, Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import round_stable, turn, wrap_angles
from ..examples import STEPS

_SURE, _UNLIKELY = np.radians([14, 38])  # where the sigmoid is 90% and 10%
_LOGIT_90 = np.log(9)


def mismatch_cost(difference: Floats) -> Floats:
    """Minus the log of the paper's sigmoid, for a difference of angles."""
    steepness = 2 * _LOGIT_90 / (_UNLIKELY - _SURE)
    return np.logaddexp(0, steepness * (np.abs(difference) - _SURE) - _LOGIT_90)


@dataclass(frozen=True)
class GuideSteps:
    """The steps of guides: those of the examples when training, those of the input when decoding."""

    steps: Runs
    movement: Complex2D
    facing: Floats
    wiggle: Floats

    def turning(self, reach: int) -> Floats:
        """How far the guide turns from `reach` steps before each step to as many after."""
        steps, index = self.steps, np.arange(self.steps.total)
        behind = np.maximum(index - reach, steps.repeat(steps.first))
        return turn(self.movement[behind], self.movement[np.minimum(index + reach, steps.repeat(steps.last))])


@dataclass(frozen=True)
class Feature:
    """An angle that is observed at each step, cut into bins."""

    measure: Callable[[GuideSteps], Floats]
    first: float
    spacing: float
    bins: int
    weight: float = 1.0

    def bin(self, guides: GuideSteps) -> Ints:
        index = round_stable((np.degrees(self.measure(guides)) - self.first) / self.spacing)
        return index % self.bins if self.bins * self.spacing == 360 else np.clip(index, 0, self.bins - 1)

    def costs(self, expected: Floats) -> Floats:
        """(bins, states). A state that expects NaN takes anything."""
        centres = np.radians(self.first + self.spacing * np.arange(self.bins))
        return self.weight * mismatch_cost(np.nan_to_num(wrap_angles(centres[:, None] - expected), nan=_SURE))


def _gesture(guides: GuideSteps) -> Floats:
    """0 where the line is straight, a right angle where it is curved, and two where it wiggles."""
    curved = np.abs(guides.turning(2 * STEPS)) > np.radians(22)
    return np.pi / 2 * np.where(guides.wiggle > 0.13, 2, curved)


def _surroundings(guides: GuideSteps, values: Floats) -> Floats:
    """(steps, n): the values within two motifs of each step. A driver must see a manoeuvre coming."""
    index, still = np.arange(guides.steps.total)[:, None], np.zeros(len(guides.steps), bool)
    return values[guides.steps.shift(index, np.arange(-2 * STEPS, 2 * STEPS + 1), still)]


def _sharpest_turn(guides: GuideSteps) -> Floats:
    nearby = _surroundings(guides, guides.turning(STEPS // 2))
    return nearby[np.arange(len(nearby)), np.abs(nearby).argmax(axis=1)] / 2  # halved, so that hairpins keep their side


def _event(guides: GuideSteps) -> Floats:
    """A fifth of a turn where a corner lies ahead and two where the facing changes; negative where that lies behind."""
    refaced = np.abs(wrap_angles(guides.facing[1:] - guides.facing[:-1])) > 1
    sharp = np.abs(guides.turning(STEPS // 2)) > np.radians(45)
    refaced[guides.steps.last[:-1]] = False
    nearby = _surroundings(guides, 4 * np.append(refaced, False) + sharp * np.abs(guides.turning(1)))
    kind = np.digitize(nearby.max(axis=1), [1e-9, 4])
    return 0.4 * np.pi * np.where(nearby.argmax(axis=1) < 2 * STEPS, -kind, kind)


DIRECTION = Feature(lambda guides: np.angle(guides.movement), 0, 15, 24)
BEND = Feature(lambda guides: guides.turning(STEPS // 2), -80, 20, 9, weight=0.03)
TURN = Feature(_sharpest_turn, -90, 15, 13, weight=2)
EVENT = Feature(_event, -144, 72, 5, weight=0.3)
FACING = Feature(lambda guides: guides.facing, 0, 90, 4)
GESTURE = Feature(_gesture, 0, 90, 3, weight=0.25)


def symbols(senses: Sequence[Feature], guides: GuideSteps) -> Ints:
    """Everything that is sensed at each step, as one number."""
    return np.ravel_multi_index([sense.bin(guides) for sense in senses], [sense.bins for sense in senses])


def emission_costs(costs: Sequence[Floats]) -> Floats:
    """(symbols, states), from each sense's (bins, states)."""
    total = costs[0]
    for more in costs[1:]:
        total = (total[:, None] + more).reshape(-1, total.shape[1])
    return total
