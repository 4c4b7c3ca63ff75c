"""Training (section 3): from a style's examples to a hidden Markov model that is ready to decode."""

from functools import lru_cache

import numpy as np

from ...arrays import Ints
from ...geometry.vectors import wrap_angles
from ...randomness import draw_uniform
from ..examples import Example, Style
from .emissions import BEND, DIRECTION, GESTURE, Feature, emission_costs
from .occupancy import fit_occupancy_penalty
from .states import END, SCALES, START, States, cut_into_states
from .transitions import Transitions, build_transitions, start_end_costs
from .viterbi import BeamViterbi, Magnet

WIDE_BEAM = 32
"""Slots, for a model that has real choices to weigh. It is the most that the decoder can hold."""
_NARROW_BEAM = 16  # slots; faster, and enough where the guide hardly constrains the path

_FULL_FOLLOW = 2  # the weight of the emissions when Follow is 1, so that the default leaves them as they are
_FULL_MAGNETISM = 4  # Eq. 10's k when Magnetism is 1, so that the default gives 1 per square motif

_SEAM_CHOICES = 16  # for each symbol, so that rings don't all join at the same state
_SEAM_EMISSION_WEIGHT = 4  # a seam is fixed before decoding, so it must suit the guide well; chosen by eye
_SEAM_MIDDLE = 0.4  # of an example, either side of its middle
_SEAM_NEAR_END_COST = 3.0  # beyond that, a seam would have nowhere to come from or go to

_TESTED_DIRECTIONS = np.radians(np.arange(0, 180, 15))  # a half turn is enough, since examples are also reversed
_WIDEST_DIRECTION_GAP = np.radians(50)  # level and upright examples leave 45 degrees, and need no turned copies


class ModelRules:
    """What a reading may change in its model. The defaults suit a stationary style."""

    balances_occupancy = False
    """Whether to even out the use of the states, where the guide leaves the choice free"""

    def choose_features(self, states: States) -> list[Feature]:
        """What the model observes of a guide."""
        if states.has_groups:
            return [DIRECTION, GESTURE] if states.has_absolute else [GESTURE]
        return [DIRECTION] if states.has_absolute else [BEND]

    def choose_beam_width(self, states: States) -> int:
        return WIDE_BEAM if states.has_absolute or states.has_groups else _NARROW_BEAM

    def adjust_transitions(self, transitions: Transitions, states: States, style: Style) -> None:
        """Change the costs in place. Going on in sequence is made free afterwards."""


class Model:
    """The paper's Λ (Eq. 1), as costs. `transition` holds its M and π, and `emission` its B."""

    def __init__(self, style: Style, rules: ModelRules, follow: float, mix: float, scales: int = len(SCALES)) -> None:
        examples = _cover_every_direction(style.examples)
        states = cut_into_states(examples)
        self.style = style
        self.states = states
        self.channel_names = {name for example in examples for name in example.channels}

        transitions = build_transitions(states, mix, scales)
        rules.adjust_transitions(transitions, states, style)
        transitions.between[states.continued, states.continued + 1] = 0
        self.transition = transitions.matrix
        self.features = rules.choose_features(states)
        self.emission = emission_costs(self.features, states) * _FULL_FOLLOW * follow
        self.viterbi = BeamViterbi(self.transition, self.emission, rules.choose_beam_width(states), states.group)

        self._seams = self._find_seams()
        is_balanced = rules.balances_occupancy and self.features == [BEND]
        self.occupancy_penalty = fit_occupancy_penalty(self.viterbi, len(states)) if is_balanced else None

    def choose_seams(self, symbol: Ints, seeds: Ints) -> Ints:
        """Return (n,) states after which a line can be cut, and joined again with no trace, given what is observed."""
        return self._seams[symbol, seeds % _SEAM_CHOICES]

    def build_magnet(self, magnetism: float) -> Magnet | None:
        """For Eq. 10. A relative pattern is laid in the drawn line's own frame, so only absolute ones can drift."""
        states = self.states
        if not (magnetism and states.has_absolute):
            return None
        offset = np.where(states.is_absolute[:, None], states.joint_offset, 0)
        return Magnet(
            strength=_FULL_MAGNETISM * magnetism**2,
            displacement=(states.guide_step + offset[:, END] - offset[:, START]).astype(np.complex64),
            offset=offset[:, END].astype(np.complex64),
            drift_factor=states.is_absolute.astype(np.float32),
        )

    def _find_seams(self) -> Ints:
        """Return (symbols, _SEAM_CHOICES): states that explain the symbol, and end near their guide."""
        states = self.states
        candidates = states.continued if len(states.continued) else np.zeros(1, int)
        is_near_end = np.abs(states.phase[candidates] - 0.5) > _SEAM_MIDDLE
        cost = start_end_costs(states)[candidates, END] + _SEAM_EMISSION_WEIGHT * self.emission[:, candidates]
        cost += np.where(is_near_end, _SEAM_NEAR_END_COST, 0.0)
        noise = draw_uniform(np.arange(_SEAM_CHOICES)[:, None], candidates)
        return candidates[(cost[:, None] + noise).argmin(axis=2)]


train = lru_cache(maxsize=12)(Model)
"""Equal styles share a model, wherever each was loaded from."""


def _cover_every_direction(examples: tuple[Example, ...]) -> list[Example]:
    """Add reversed copies of absolute examples, and turned ones if no example runs that way (section 4.4)."""
    absolute = [example for example in examples if example.absolute]
    copies = [*examples, *(example.reverse() for example in absolute)]
    if len(absolute) == len(examples):
        directions = np.concatenate([np.angle(np.diff(example.guide)) for example in copies])
        gaps = np.abs(wrap_angles(directions[:, None] - _TESTED_DIRECTIONS)).min(axis=0)
        if gaps.max() > _WIDEST_DIRECTION_GAP:
            copies += [example.rotate(np.pi / 2) for example in copies]
    return copies
