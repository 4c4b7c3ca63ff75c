"""New styles, or strokes, from styles that exist."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...errors import StylizeError
from ...geometry.vectors import as_vectors
from ...strokes import OPACITY, Strokes
from ..examples import Example, Style
from .learners import LEARNERS

SOURCE = "cs_example"
"""Point data of drawn examples and guides: the style's number, the example's index, and the point's index there.
It is stored in a .blend under this name."""
DRAWN_MOTIF = 0.25
"""The length of one motif when Edit Examples puts a style in the scene."""
LINE_RADIUS = 0.04
"""In motifs: the radius with which a width of 1 is drawn."""
_GUIDE_RADIUS = LINE_RADIUS / 2  # thinner, to tell it from its example
_GAP = 1.5  # in motifs, between examples: room to draw in


class Sources(NamedTuple):
    """The columns of SOURCE, in their stored order. Each is (points,)."""

    style: Floats
    example: Floats
    point: Floats


def combined(straight: Style | None, curved: Style | None = None, wiggly: Style | None = None) -> Style:
    """Several patterns in one. The decoder picks by how each part of a line was drawn, and changes in mid-stroke."""
    styles = {group: style for group, style in enumerate((straight, curved, wiggly)) if style}
    if len(styles) < 2 or not all(_is_combinable(style) for style in styles.values()):
        raise StylizeError("Choose two or three patterns. Leaves, shapes and vehicle paths can't be combined")
    examples = [replace(example, group=group) for group, style in styles.items() for example in style.examples]
    first = next(iter(styles.values()))
    return replace(first, examples=tuple(examples), upward=any(style.upward for style in styles.values()))


def _is_combinable(style: Style) -> bool:
    return LEARNERS[style.reading].can_be_combined and not style.examples[0].cues


def style_number(style: Style) -> int:
    """Tells a style's own strokes from new ones, and from any pasted in from another's. A single float holds it."""
    return 1 + int(style.digest[:4], 16)


def draw_examples(style: Style, size: float) -> tuple[Strokes, Strokes]:
    """Return a style's examples and guides, one below another and with motifs of this `size`, to be edited."""
    examples = []
    guides = []
    top = 0.0
    for number, example in enumerate(style.examples):
        heights = np.append(example.points, example.guide).imag
        shift = 1j * (top - heights.max())
        top -= float(np.ptp(heights)) + _GAP
        examples.append(_add_sources(_draw_marks(example, shift, size), style, number))
        guide = Strokes.from_polylines([as_vectors((example.guide + shift) * size)], radii=[_GUIDE_RADIUS * size])
        guides.append(_add_sources(guide, style, number))
    if not LEARNERS[style.reading].has_guides:
        return _join(examples), Strokes.from_polylines([])
    return _join(examples), _join(guides)


def _draw_marks(example: Example, shift: complex, size: float) -> Strokes:
    """`shift` is in motifs."""
    marks = Strokes.from_polylines([as_vectors((example.points[mark] + shift) * size) for mark in example.marks])
    radius = example.channel("width") * LINE_RADIUS * size
    return marks.with_values(radius=radius, **{OPACITY: example.channel("opacity")})


def _add_sources(strokes: Strokes, style: Style, example: int) -> Strokes:
    count = strokes.runs.total
    sources = Sources(
        style=np.full(count, style_number(style), float),
        example=np.full(count, example, float),
        point=np.arange(count, dtype=float),
    )
    return strokes.with_values(**{SOURCE: np.column_stack(sources)})


def _join(parts: list[Strokes]) -> Strokes:
    strokes = Strokes.join(parts)
    return replace(strokes, pattern=np.arange(len(strokes)), source=np.arange(len(strokes)))
