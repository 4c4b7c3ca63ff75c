"""Painting filled art on. The exact fill is uncovered by a mask, in which a pen follows its centre lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from ...arrays import Array, Bools, Complex2D
from ...geometry.areas import Area, fill_rings, list_rings
from ...geometry.runs import Runs
from ...geometry.vectors import as_complex
from ...strokes import FILLED, IS_MARK, SHADES, Strokes
from ...tracing.line_art import are_line_art, trace_if_visible
from ...tracing.territories import divide
from . import xml
from .clock import Playback
from .colours import parse_colour
from .document import SHAPE
from .flattening import Subpath
from .masking import WHITE_FILL, add_mask
from .path_text import format_subpaths
from .shapes import Shape
from .smil import Animator

MOST_SHAPES = 300
"""With more, or with more points than the next, fills fade in instead: a browser would stall on so many masks."""
MOST_POINTS = 100_000

_BRIGHTEST_INK = 0.2  # in every channel
_WHOLE_PAGE = 0.95  # of the box round all the art, which allows for rounded corners
_PEN_WIDTH = 1.3  # times a stroke's widest. It is clipped to the stroke's own part of the art
_OVERLAP = 0.1  # radii by which those parts overlap, so that no seam shows between them
_ROUGHNESS = 0.04  # radii; their edges lie under that overlap or outside the art, and need not be exact
_PLAIN = "stroke-opacity:1"  # the mask lies in the shape's group, and would inherit its paint
_PLACES = 2  # decimals, beyond those that tell the usual pen from nothing


@dataclass(frozen=True)
class Painting:
    """The centre lines of one shape, on the page."""

    area: Area
    lines: Strokes
    """None at all for a background"""
    first: int
    """The index of its first line, among the strokes that are animated"""


def plan_paintings(
    strokes: Strokes, shapes: Sequence[Shape], playbacks: Sequence[Playback | None], is_unseen: Bools
) -> dict[int, Painting]:
    """For each shape that is painted on. Their lines are to follow the `strokes`, in the order of this dictionary.

    Among drawn lines, only fills that are line art themselves are painted. With none, all are, and black lines first.
    """
    is_art = is_unseen & strokes.flags(FILLED) & ~strokes.flags(IS_MARK) & ~strokes.flags(SHADES)
    is_art &= np.array([bool(own and not own.use_pen_times) for own in playbacks])[strokes.stroke_data[SHAPE]]
    art = strokes.select(is_art)
    numbers, first = np.unique(art.stroke_data[SHAPE], return_index=True)
    if not 0 < len(numbers) <= MOST_SHAPES or art.runs.total > MOST_POINTS:
        return {}
    rings = art.runs.split(as_complex(art.positions))
    rules = [shapes[number].paint["fill-rule"] for number in numbers]
    areas = np.empty(len(numbers), object)
    areas[:] = [
        fill_rings(rings[start:stop], rule) for start, stop, rule in zip(first, [*first[1:], None], rules, strict=True)
    ]

    is_line = are_line_art(areas)
    is_broad = ~is_line & np.array([area.area > 0 for area in areas]) & is_unseen.all()
    paintings = {}
    count = len(strokes)
    is_ink = is_line & np.array([_is_black(shapes[number]) for number in numbers])
    is_rest = (is_line | is_broad) & ~is_ink
    if _is_background(areas):
        is_ink[0] = is_rest[0] = False
        paintings[int(numbers[0])] = Painting(areas[0], art.select(np.zeros(len(art), bool)), count)
    for index in np.append(np.flatnonzero(is_ink), np.flatnonzero(is_rest)):
        if not (lines := trace_if_visible(areas[index])):
            continue
        lines = lines.with_stroke_data(**{SHAPE: np.full(len(lines), numbers[index])})
        paintings[int(numbers[index])] = Painting(areas[index], lines, count)
        count += len(lines)
    return paintings


def _is_background(areas: Array) -> bool:
    """Whether the lowest of the (shapes,) areas is the page that the others are on, and so is there from the start."""
    import shapely

    page = shapely.box(*shapely.total_bounds(areas))
    return len(areas) > 1 and bool(areas[0].area > _WHOLE_PAGE * page.area)


def _is_black(shape: Shape) -> bool:
    colour = parse_colour(shape.paint["fill"])
    return colour is not None and max(colour[:3]) < _BRIGHTEST_INK


def with_centre_lines(strokes: Strokes, paintings: dict[int, Painting]) -> Strokes:
    """Return the strokes that are animated."""
    joined = Strokes.join([strokes, *(painting.lines for painting in paintings.values())])
    return replace(joined, source=np.arange(len(joined))) if paintings else strokes


def paint_on(fill: Element, shape: Shape, painting: Painting, animator: Animator) -> None:
    """Give the `fill`, which is in the shape's element, its mask."""
    lines = painting.lines
    if not lines:
        return
    radius = lines.runs.mean(lines.radius)
    decimals = max(int(-np.log10(np.median(radius) / shape.scale)), 0) + _PLACES

    def spell(points: Sequence[Complex2D], closed: bool) -> str:
        runs = Runs.of([len(own) for own in points])
        own = shape.from_page(np.concatenate(points))
        return "".join(format_subpaths(own, runs, np.full(len(runs), closed), np.full(len(runs), decimals)))

    name = f"curve-stylize-paint-{painting.first}"
    box = shape.from_page(list_rings(painting.area.buffer(radius.max(), quad_segs=1).envelope)[0])
    mask = add_mask(fill, shape.element, name, box, margin=0)

    widest = lines.runs.max(lines.radius)
    for index, (territory, points) in enumerate(zip(divide(painting.area, lines), lines.polylines(), strict=True)):
        rings = list_rings(territory.buffer(_OVERLAP * radius[index], quad_segs=2).simplify(_ROUGHNESS * radius[index]))
        if not rings:
            continue
        stroke = painting.first + index
        part = spell(rings, closed=True)
        xml.add(xml.add(mask, "clipPath", id=f"{name}-{index}"), "path", d=part)
        line = as_complex(points)
        line = np.append(line, line[0]) if lines.closed[index] or len(line) == 1 else line
        width = 2 * _PEN_WIDTH * widest[index] / shape.scale
        style = f"fill:none;stroke:white;stroke-width:{width:.4g};stroke-linecap:round;stroke-linejoin:round;{_PLAIN}"
        pen = xml.add(mask, "path", d=spell([line], closed=False), style=style)
        pen.set("clip-path", f"url(#{name}-{index})")
        animator.reveal(pen, stroke, Subpath(shape.from_page(line), False))
        animator.show_when_drawn(xml.add(mask, "path", d=part, style=WHITE_FILL), np.array([stroke]))
    # At the end the mask is all white, so that the last frame is exactly the art.
    every_line = painting.first + np.arange(len(lines))
    region = {side: mask.attrib[side] for side in ("x", "y", "width", "height")}
    animator.show_when_drawn(xml.add(mask, "rect", style=WHITE_FILL, **region), every_line)
    animator.show_when_begun(fill, every_line)
