"""From an artist's strokes to a style."""

from ...errors import StylizeError
from ...settings.declaration import unknown_name_error
from ...strokes import Strokes
from ..examples import SEEN_AS, Style
from .bands.picture import read_picture
from .fills.learn import learn_fill
from .interpretations import Interpretation, interpret
from .learners import LEARNERS
from .patterns import LEARNED_PROPORTION
from .samples import flatten


def learn(
    examples: Strokes,
    guides: Strokes | None = None,
    *,
    absolute: bool = False,
    reading: str = "pattern",
    seen_as: str | None = None,
) -> Style:
    """Learn shape, pressure, opacity, pen speed, pen lifts, colours and fills.

    Each of `guides` stands for the examples nearest to it. An `absolute` pattern stays upright, where others turn with
    the line. `reading` is "pattern", "outline", "shape" or "fill". A pattern is `seen_as` one of SEEN_AS, by default
    the likeliest.
    """
    reading = Style.declared()["reading"].check("reading", reading)
    if reading == "pattern":
        return choose(rank_interpretations(examples, guides, absolute), seen_as).style
    samples, guide_lines = flatten(examples, guides)
    if reading == "fill":
        return learn_fill(read_picture(examples, samples)).style
    style = LEARNERS[reading].learn(samples, guide_lines, absolute)
    return style.changed(proportion=LEARNED_PROPORTION)


def rank_interpretations(examples: Strokes, guides: Strokes | None, absolute: bool) -> list[Interpretation]:
    """The ways to see the strokes as a pattern, the likeliest first."""
    samples, guide_lines = flatten(examples, guides)
    return interpret(read_picture(examples, samples), samples, guide_lines, absolute)


def choose(ranked: list[Interpretation], seen_as: str | None) -> Interpretation:
    if seen_as is None:
        return ranked[0]
    if seen_as not in SEEN_AS:
        raise unknown_name_error("way to see a pattern", seen_as, list(SEEN_AS))
    for interpretation in ranked:
        if interpretation.seen_as == seen_as:
            return interpretation
    possible = ", ".join(repr(interpretation.seen_as) for interpretation in ranked)
    raise StylizeError(f"These strokes can't be seen as {seen_as!r}. They can be seen as {possible}")
