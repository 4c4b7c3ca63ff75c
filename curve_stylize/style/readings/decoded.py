"""What the readings that decode a hidden Markov model have in common."""

from abc import abstractmethod

from ...arrays import Bools, Ints
from ...settings.groups import Pattern
from ..examples import Style
from ..hmm.model import Model, ModelRules, train
from ..synthesis.reconstruction import SynthesizedLines
from .reading import Lines, Reading, Redrawn


class DecodedReading(Reading, ModelRules):
    """It shapes its model by overriding the methods of `ModelRules`."""

    def train_model(self, style: Style, settings: Pattern) -> Model:
        return train(style, self, settings.follow, settings.mix)

    def redraw(self, style: Style, lines: Lines, settings: Pattern) -> Redrawn | None:
        return self.synthesize(self.train_model(style, settings), lines, settings)

    @abstractmethod
    def synthesize(self, model: Model, lines: Lines, settings: Pattern) -> Redrawn | None:
        """`redraw`, with a model that is trained."""


def attach_channels(model: Model, new: SynthesizedLines, line: Ints, closed: Bools) -> Redrawn:
    """Give each point what the example held at the vertex that it copies. `line` and `closed` are as in `Redrawn`."""
    states = model.states
    channels = {name: states.channel(name)[new.example_vertex] for name in model.channel_names}
    drawn = states.drawn[new.example_vertex] if states.has_pen_lifts else None
    return Redrawn(line, new.runs, new.local, new.distance, closed, channels, drawn)
