"""New styles, or strokes, from styles that exist."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...colouring import as_column
from ...errors import StylizeError
from ...geometry.runs import Runs
from ...geometry.vectors import as_vectors
from ...strokes import COLOURING, FILL_GROUP, OPACITY, Strokes
from ..borders import Border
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
    if any(style.border for style in styles.values()):
        raise StylizeError(
            "A border of motifs or strands can't be combined, since it can't change in mid-stroke. "
            "Give each stroke its own look instead"
        )
    if len(styles) < 2 or not all(_is_combinable(style) for style in styles.values()):
        raise StylizeError("Choose two or three patterns. Leaves, shapes and vehicle paths can't be combined")
    examples = [replace(example, group=group) for group, style in styles.items() for example in style.examples]
    first = next(iter(styles.values()))
    upward = any(style.upward for style in styles.values())
    is_one_colour = all(style.colouring == first.colouring for style in styles.values())
    return replace(first, examples=tuple(examples), upward=upward, colouring=first.colouring if is_one_colour else None)


def _is_combinable(style: Style) -> bool:
    return LEARNERS[style.reading].can_be_combined and not style.examples[0].cues


def style_number(style: Style) -> int:
    """Tells a style's own strokes from new ones, and from any pasted in from another's. A single float holds it."""
    return 1 + int(style.digest[:4], 16)


def draw_examples(style: Style, size: float) -> tuple[Strokes, Strokes]:
    """Return a style's examples and guides, one below another and with motifs of this `size`, to be edited."""
    if style.border:
        return _draw_border(style, style.border, size)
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
    lines = _join(examples)
    if style.colouring:
        lines = lines.with_stroke_data(**{COLOURING: as_column([style.colouring] * len(lines))})
    return lines, _join(guides) if LEARNERS[style.reading].has_guides else Strokes.from_polylines([])


def _draw_border(style: Style, border: Border, size: float) -> tuple[Strokes, Strokes]:
    """Each mark counts as one example."""
    parts = []
    for number, mark in enumerate(border.marks):
        radius = mark.channel("width") * (border.radius or LINE_RADIUS) * size
        stroke = Strokes.from_polylines([as_vectors(mark.points * size)], mark.closed, radii=[radius])
        parts.append(_add_sources(stroke.with_values(**{OPACITY: mark.channel("opacity")}), style, number))
    fills = [(0 if mark.fill_group in border.ribbons else mark.motif, mark.fill_group) for mark in border.marks]
    numbers = {fill: number for number, fill in enumerate(dict.fromkeys(fills), 1)}
    groups = np.array([numbers[fill] if fill[1] else 0 for fill in fills])
    paint = {COLOURING: as_column(mark.colouring for mark in border.marks), FILL_GROUP: groups}
    guide = Strokes.from_polylines([as_vectors(border.cuts[[0, -1]] * size + 0j)], radii=[_GUIDE_RADIUS * size])
    return _close_ribbons(_join(parts).with_stroke_data(**paint), border), _add_sources(guide, style, 0)


def _close_ribbons(marks: Strokes, border: Border) -> Strokes:
    """Each is one closed stroke, out along one edge and back along the other, so that its fill shows."""
    routes = dict(enumerate(marks.runs.split(np.arange(marks.runs.total))))
    closed = marks.closed.copy()
    for one, other in border.ribbons.values():
        routes[one] = np.append(routes[one], routes.pop(other)[::-1])
        closed[one] = True
    runs = Runs.of([len(route) for route in routes.values()])
    whole = marks.regroup(np.array(list(routes)), runs, np.concatenate(list(routes.values())))
    return replace(whole, closed=closed[list(routes)])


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
