"""How each reading's examples are learned, and learned again after editing. Each reading needs a row in LEARNERS."""

from abc import ABC, abstractmethod
from typing import ClassVar

from ...arrays import Complex2D
from ...errors import StylizeError
from ..examples import Example, Style
from ..readings.outline import MOTIFS_A_HALF
from .patterns import learn_pattern
from .samples import Sample
from .wholes import learn_halves, learn_shape


class Learner(ABC):
    has_guides: ClassVar[bool]
    """Whether Edit Examples draws a guide beside each example. If not, each line is learned again by itself"""
    adopts_new_lines: ClassVar[bool]
    """Whether a line that is newly drawn beside an example's guide becomes a part of that example"""
    can_be_upright: ClassVar[bool]
    """Whether `absolute` means anything to its examples"""
    can_be_combined: ClassVar[bool]
    """Whether its examples can be one of the groups of a combined style"""

    @abstractmethod
    def learn(self, samples: list[Sample], guides: list[Complex2D], absolute: bool) -> Style:
        """The samples and the guides are in the scene's units."""

    def resize_edited(self, example: Example) -> Example:
        """Return an example that was rebuilt from its edited lines, at the size that the style is to hold."""
        return example

    def resize_new(self, example: Example, relative_motif: float) -> Example:
        """The same for a newly drawn one, whose motif was drawn `relative_motif` times as long as the others'."""
        return example


class PatternLearner(Learner):
    has_guides = True
    adopts_new_lines = True
    can_be_upright = True
    can_be_combined = True

    def learn(self, samples: list[Sample], guides: list[Complex2D], absolute: bool) -> Style:
        return learn_pattern(samples, guides, absolute)[0]

    def resize_new(self, example: Example, relative_motif: float) -> Example:
        """A new pattern keeps the size that it has beside the others."""
        return example.scale(relative_motif)


class OutlineLearner(Learner):
    has_guides = True
    adopts_new_lines = False  # a new outline is a whole of its own, whatever it is drawn beside
    can_be_upright = False
    can_be_combined = False

    def learn(self, samples: list[Sample], guides: list[Complex2D], absolute: bool) -> Style:
        halves = [half for sample in _drop_dots(samples) for half in learn_halves(sample)]
        return Style(examples=tuple(halves), reading="outline")

    def resize_edited(self, example: Example) -> Example:
        """All halves have one length."""
        return example.scale(MOTIFS_A_HALF / example.length)


class ShapeLearner(Learner):
    has_guides = False  # a shape is its own guide
    adopts_new_lines = False
    can_be_upright = False
    can_be_combined = False

    def learn(self, samples: list[Sample], guides: list[Complex2D], absolute: bool) -> Style:
        shapes = [learn_shape(sample) for sample in _drop_dots(samples)]
        return Style(examples=tuple(shapes), reading="shape")


class FillLearner(Learner):
    """A new fill is learned from its whole picture, in `fills.py`. This serves only edited examples."""

    has_guides = False
    adopts_new_lines = False
    can_be_upright = False
    can_be_combined = False

    def learn(self, samples: list[Sample], guides: list[Complex2D], absolute: bool) -> Style:
        raise StylizeError("A pattern's examples can't become a fill. Shade a patch in another drawing, and learn that")


LEARNERS: dict[str, Learner] = {
    "pattern": PatternLearner(),
    "outline": OutlineLearner(),
    "shape": ShapeLearner(),
    "fill": FillLearner(),
}


def _drop_dots(samples: list[Sample]) -> list[Sample]:
    lines = [sample for sample in samples if sample.length]
    if not lines:
        raise StylizeError("There are only dots to learn from. Draw a whole outline or shape")
    return lines
