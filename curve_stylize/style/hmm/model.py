"""Training: from a style's examples to a hidden Markov model that is ready to decode."""

from functools import lru_cache

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.runs import Runs
from ...geometry.vectors import wrap_angles
from ...randomness import hash_integers
from ..examples import Example, Style
from .emissions import BEND, DIRECTION, EVENT, FACING, GESTURE, TURN, Feature, GuideSteps, emission_costs
from .occupancy import tolls
from .states import SCALES, states_of
from .transitions import in_sequence, joint_features, jump_costs, mark_costs, rest_costs
from .viterbi import DEAREST, STARTS, BeamViterbi, Magnet

CHANCE = 1.8
"""The largest random cost of a step, at full variation."""
_SEAMS = 16
_CHANGE_OF_STYLE = 25.0


class Model:
    """States 0 to n - 1, then `STARTS` rows to start a line from, and column n to end one in."""

    def __init__(self, style: Style, follow: float, mix: float, scales: int = len(SCALES)) -> None:
        self.style = style
        examples = _with_every_direction(style.examples)
        self.states = states = states_of(examples)
        self.absolute = np.array([example.absolute for example in examples])[states.example]
        self.stiffness = np.array([example.stiffness for example in examples])[states.example]
        self.group = np.array([example.group for example in examples])[states.example]
        self.channels = {name for example in examples for name in example.channels}
        self.lifts_pen = not states.drawn.all()
        self.steers = any("facing" in example.cues for example in examples)
        """Whether corners are manoeuvres to be observed, rather than breaks in a pattern"""
        self.combined = bool(np.ptp(self.group))
        sideways = states.offset.imag[~states.pieces.repeat(self.absolute) & states.drawn]
        self.reach = np.abs(np.quantile(np.append(sideways, 0), [0.02, 0.98])) * (not self.steers) + 1e-6
        """How far a relative pattern goes to the right and to the left of its guide"""

        self._rest = rest_costs(states)
        self.transition = self._transitions(mix, scales)
        self.senses = self._senses()
        self.emission = self._emissions() * 2 * follow
        # An outline's examples all have one even length, so only an odd beam keeps them in different classes.
        width = 31 if style.reading == "outline" else 32 if self.absolute.any() or self.steers or self.combined else 16
        self.beam = BeamViterbi(self.transition, self.emission, width, self.group)
        self._seams = self._best_seams()
        evenly = style.reading == "pattern" and self.senses == [BEND]
        self.toll = tolls(self.beam, len(states), CHANCE / 2) if evenly else None

    def _transitions(self, mix: float, scales: int) -> Floats:
        count, freedom, phase = len(self.states), 4.0 ** (2 * mix - 1), self.states.phase
        costs = np.zeros((count + STARTS, count + 1), np.float32)
        between = costs[:count, :count]
        features = joint_features(self.states, scales)
        between[:] = (jump_costs(features) + 2.0) / freedom + (
            mark_costs(self.states, features) if self.lifts_pen else 0
        )
        chance = hash_integers(np.arange(STARTS)[:, None], np.arange(count)) / 2**31
        costs[count:, :count] = self._rest[:, 0] + 2 * chance
        costs[:count, count] = self._rest[:, 1]
        if self.combined:  # one style comes to rest, and the next sets out
            change = _CHANGE_OF_STYLE + self._rest[:, 1:] + self._rest[:, 0]
            np.copyto(between, change, where=self.group[:, None] != self.group, casting="same_kind")
        if self.steers:  # a manoeuvre that is left halfway leaves a kink
            aside = 60 * np.abs(self.states.joints[:, :, 0])
            between += aside[:, 1:] + aside[:, 0]
        if self.style.reading == "outline":  # the stationarity window
            reached, window = phase + 1 / np.bincount(self.states.example)[self.states.example], self.style.window
            between += np.minimum(((reached[:, None] - phase) / window * 3) ** 2, DEAREST)
            costs[count:, :count] = (phase / window * 3) ** 2 + 6 * chance
            costs[:count, count] = ((1 - reached) / window * 3) ** 2
        onward = in_sequence(self.states)
        costs[onward, onward + 1] = 0
        return costs

    def _senses(self) -> list[Feature]:
        if self.steers:
            return [TURN, FACING, EVENT]
        if self.combined:
            return [DIRECTION, GESTURE] if self.absolute.any() else [GESTURE]
        return [DIRECTION if self.absolute.any() else BEND]

    def _emissions(self) -> Floats:
        states = self.states
        guides = GuideSteps(
            Runs.of(np.bincount(states.example)), states.guide_step, states.cues[:, 0], np.zeros(len(states))
        )
        expected = {sense: sense.measure(guides) for sense in self.senses}
        if GESTURE in expected:
            expected[GESTURE] = np.pi / 2 * self.group
        if DIRECTION in expected:
            expected[DIRECTION] = np.where(self.absolute, expected[DIRECTION], np.nan)
        return emission_costs([sense.costs(angles) for sense, angles in expected.items()])

    def _best_seams(self) -> Ints:
        """(symbols, `_SEAMS`): states after which a ring can be cut, and joined again with no trace."""
        onward = in_sequence(self.states) if len(self.states) > self.states.example[-1] + 1 else np.zeros(1, int)
        # A seam near an example's end would have nowhere to come from or go to.
        near_end = np.abs(self.states.phase[onward] - 0.5) > 0.4
        cost = self._rest[onward, 1] + 4 * self.emission[:, onward] + 3 * near_end
        chance = hash_integers(np.arange(_SEAMS)[:, None], onward) / 2**31
        return onward[(cost[:, None] + chance).argmin(axis=2)]

    def seam(self, symbol: Ints, key: Ints) -> Ints:
        return self._seams[symbol, key % _SEAMS]

    def magnet(self, magnetism: float) -> Magnet | None:
        """A relative pattern is laid in the drawn line's own frame, so only absolute ones can drift."""
        if not (magnetism and self.absolute.any()):
            return None
        start, end = self.states.joints[:, :, 0].T * self.absolute
        displacement = self.states.guide_step + end - start
        held = self.absolute.astype(np.float32)
        return Magnet(4 * magnetism**2, displacement.astype(np.complex64), end.astype(np.complex64), held)


train = lru_cache(maxsize=12)(Model)
"""Equal styles share a model, wherever each was loaded from."""


def _with_every_direction(examples: tuple[Example, ...]) -> list[Example]:
    """Add reversed copies of absolute examples, and turned ones if no example runs that way."""
    absolute = [example for example in examples if example.absolute]
    copies = [*examples, *(example.reversed() for example in absolute)]
    if absolute and len(absolute) == len(examples):
        directions = np.concatenate([np.angle(np.diff(example.guide)) for example in copies])
        gaps = np.abs(wrap_angles(directions[:, None] - np.radians(np.arange(0, 180, 15)))).min(axis=0)
        if gaps.max() > np.radians(50):
            copies += [example.turned(np.pi / 2) for example in copies]
    return copies
