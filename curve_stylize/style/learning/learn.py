"""From an artist's strokes to a style."""

from ...strokes import Strokes
from ..examples import Style
from .learners import LEARNERS
from .samples import flatten


def learn(
    examples: Strokes, guides: Strokes | None = None, *, absolute: bool = False, reading: str = "pattern"
) -> Style:
    """Learn shape, pressure, opacity, pen speed and pen lifts. A row of short strokes is one example, made of marks.

    Each of `guides` stands for the examples nearest to it. An `absolute` pattern stays upright, where others turn
    with the line. `reading` is "pattern", "outline" or "shape".
    """
    reading = Style.declared()["reading"].check("reading", reading)
    samples, guide_lines = flatten(examples, guides)
    return LEARNERS[reading].learn(samples, guide_lines, absolute)
