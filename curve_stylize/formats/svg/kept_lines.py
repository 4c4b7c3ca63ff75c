"""Drawing on the lines that are kept as they are, such as dashed ones. A pen in a mask uncovers each."""

from dataclasses import replace

import numpy as np

from ...geometry.vectors import as_complex
from ...strokes import FILLED, Strokes
from . import xml
from .document import SHAPE, Document
from .flattening import Subpath
from .masking import WHITE_FILL, add_mask
from .path_text import format_subpaths
from .shapes import Shape
from .smil import Animator

_PEN_WIDTH = 1.5  # times the line's, which covers the corners of square caps
_MARGIN = 2.0  # radii of the pen, by which a mask's region reaches past the line's points
_PLACES = 2  # decimals, beyond those that tell the pen from nothing


def with_kept_lines(strokes: Strokes, document: Document) -> Strokes:
    """Return the strokes followed by the document's kept lines, whose shapes are numbered after all its others."""
    kept = document.kept_lines
    if not kept:
        return strokes
    kept = kept.with_stroke_data(**{SHAPE: kept.stroke_data[SHAPE] + len(document.shapes)})
    joined = Strokes.join([strokes, kept]) if len(strokes) else kept
    return replace(joined, source=np.arange(len(joined)))


def reveal_kept_lines(document: Document, animator: Animator) -> None:
    """Make them draw themselves. They are the last strokes of the `animator`."""
    kept = document.kept_lines
    if not kept:
        return
    first = animator.stroke_count - len(kept)
    for index, shape in enumerate(document.kept_shapes):
        members = np.flatnonzero(kept.stroke_data[SHAPE] == index)
        if shape.paint["mask"] == "none":
            _uncover(document, shape, kept.select(members), first + members[0], animator)
        else:  # it can have only one mask
            animator.show_when_drawn(shape.element, first + members)


def _uncover(document: Document, shape: Shape, lines: Strokes, first: int, animator: Animator) -> None:
    """Give the shape a mask in which its `lines`, which the animator numbers from `first`, draw themselves."""
    radius = _PEN_WIDTH * lines.radius.max() / shape.scale
    points = shape.from_page(as_complex(lines.positions))
    decimals = max(int(-np.log10(radius)), 0) + _PLACES
    paths = format_subpaths(points, lines.runs, lines.closed, np.full(len(lines), decimals))
    strokes = first + np.arange(len(lines))
    mask = add_mask(shape.element, document.root, f"curve-stylize-kept-{first}", points, _MARGIN * radius)
    if lines.flags(FILLED).any():
        animator.fade(xml.add(mask, "path", d="".join(paths), style=f"{WHITE_FILL};marker:none"), strokes)
    style = (
        f"fill:none;stroke:white;stroke-opacity:1;stroke-width:{2 * radius:.4g};"
        "stroke-linecap:round;stroke-linejoin:round;stroke-dasharray:none;marker:none"
    )
    for stroke, path, own, closed in zip(strokes, paths, lines.runs.split(points), lines.closed, strict=True):
        animator.reveal(xml.add(mask, "path", d=path, style=style), stroke, Subpath(own, bool(closed)))
    animator.show_when_begun(shape.element, strokes)
