"""Giving a style's own marks shapes of their own, since a shape has one paint and a border has many."""

from dataclasses import replace

import numpy as np

from ...arrays import Ints
from ...colouring import Colour, Colouring, to_srgb
from ...strokes import COLOURING, FILL_GROUP, FILLED, IS_MARK, SHADES, UNLINED, Strokes
from . import xml
from .colours import format_colour
from .document import SHAPE, Document
from .shapes import Shape, parse_opacity

_MARK_PAINT = {"fill-rule": "evenodd", "paint-order": "normal", "stroke-linecap": "round", "stroke-linejoin": "round"}


def separate_marks(document: Document, strokes: Strokes, with_elements: bool) -> Strokes:
    """Return them sorted by SHAPE, in new shapes that keep their stacking order, unless none is a mark.

    `with_elements` clears the shapes that had marks, and puts a group in them for each new shape.
    """
    is_mark = strokes.flags(IS_MARK)
    if not is_mark.any():
        return strokes
    data = strokes.stroke_data
    is_shading = strokes.flags(SHADES)
    marked = set(data[SHAPE][is_mark].tolist())
    if with_elements:
        document.clear_shapes(np.unique(data[SHAPE]))
    leaders, part = np.unique(_find_leaders(strokes), return_inverse=True)
    first_new = len(document.shapes)
    for row in leaders.tolist():
        parent = int(data[SHAPE][row])
        shape = document.shapes[parent]
        if is_shading[row]:
            shape = _paint_shading(shape)
        elif is_mark[row]:
            shape = _paint_mark(shape, data[COLOURING][row] or None, data[FILL_GROUP][row] > 0)
        if with_elements and parent in marked:
            shape = replace(shape, element=xml.add(shape.element, "g"))
        document.parents[len(document.shapes)] = parent
        document.shapes.append(shape)
    for colouring in set(data[COLOURING][is_mark & ~is_shading].tolist()) - {0}:
        document.lost.update(_list_losses(colouring))
    is_filled = np.where(is_mark, data[FILL_GROUP] > 0, strokes.flags(FILLED))
    separate = strokes.with_stroke_data(**{SHAPE: first_new + part, FILLED: is_filled, UNLINED: strokes.flags(UNLINED)})
    return separate.select(np.argsort(part, kind="stable"))


def _find_leaders(strokes: Strokes) -> Ints:
    """Return (strokes,): the first stroke of each one's new shape.

    That is a shape's strokes that are no marks, the marks of one fill, or unfilled marks of one colour in a row.
    """
    columns = [strokes.stroke_data[name].tolist() for name in (SHAPE, IS_MARK, COLOURING, FILL_GROUP)]
    columns.append(strokes.flags(SHADES).tolist())
    first: dict[tuple[int, ...], int] = {}
    leaders: list[int] = []
    before = None
    for row, paint in enumerate(zip(*columns, strict=True)):
        shape, is_mark, _, group, is_shading = paint
        if not is_mark:
            leaders.append(first.setdefault((shape,), row))
        elif group:
            leaders.append(first.setdefault((shape, strokes.source[row], group, is_shading), row))
        else:
            leaders.append(leaders[-1] if paint == before else row)
        before = paint
    return np.array(leaders)


def _paint_mark(shape: Shape, colouring: Colouring | None, is_filled: bool) -> Shape:
    """With no `colouring`, it is all in the paint of the shape's line."""
    line = fill = (shape.paint["stroke"], parse_opacity(shape.paint["stroke-opacity"]))
    current_parts = ("stroke", "fill") if "stroke" in shape.current_parts and not colouring else ()
    if colouring:
        line = _spell(None if colouring.line_holdout else colouring.line)
        fill = _spell(None if colouring.fill_holdout else colouring.mean_fill or colouring.line)
    paint = {
        "stroke": line[0],
        "stroke-opacity": f"{line[1]:.3g}",
        "fill": fill[0] if is_filled else "none",
        "fill-opacity": f"{fill[1]:.3g}",
    }
    return replace(shape, paint=shape.paint | _MARK_PAINT | paint, current_parts=current_parts)


def _paint_shading(shape: Shape) -> Shape:
    """Lines in the paint of the shape's fill as it is written, which may be a gradient; or else in that of its line."""
    part = "stroke" if shape.paint["fill"] == "none" else "fill"
    paint = {"stroke": shape.paint[part], "stroke-opacity": shape.paint[f"{part}-opacity"], "fill": "none"}
    current_parts = ("stroke",) if part in shape.current_parts else ()
    return replace(shape, paint=shape.paint | _MARK_PAINT | paint, current_parts=current_parts)


def _spell(colour: Colour | None) -> tuple[str, float]:
    """Return a paint and its opacity."""
    if colour is None:
        return "none", 1.0
    red, green, blue, alpha = to_srgb(np.array(colour)).tolist()
    return format_colour((red, green, blue, 1)), alpha


def _list_losses(colouring: Colouring) -> list[str]:
    losses = {
        "learned gradient, which became one colour": colouring.second_fill is not None,
        "learned dots or squares, which became a line": colouring.tip != "line",
        "learned holdout, which was left out": colouring.line_holdout or colouring.fill_holdout,
    }
    return [loss for loss, applies in losses.items() if applies]
