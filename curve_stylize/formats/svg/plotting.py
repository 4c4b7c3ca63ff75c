"""Making strokes fit for a pen plotter, which knows nothing of clips, and can't draw a line with no length."""

from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from ...drawing.nibs import centre_lines
from ...geometry.runs import Runs
from ...geometry.travel import plan_travel
from ...geometry.vectors import as_complex
from ...strokes import FILLED, IS_MARK, UNLINED, Strokes
from . import xml
from .cascade import add_style
from .clipping import clip_strokes, sort_by_shape
from .colours import parse_colour
from .document import SHAPE, Document
from .properties import INHERITED
from .shapes import Shape, parse_opacity
from .transforms import Matrix

_DOT_LENGTH = 0.25  # radii: the dot still looks round, and its ends stay apart when coordinates are rounded
_THINNEST_PEN = 1e-4  # of the drawing's size, as the radius for a dot that has none


def prepare_plot(document: Document, strokes: Strokes, is_animated: bool) -> Strokes:
    """Return them sorted by SHAPE. Unless they are animated, lines move to new shapes, one for each layer and pen."""
    shapes = np.unique(strokes.stroke_data[SHAPE]).tolist()
    _hide_from_plotters(document)
    strokes = clip_strokes(document, centre_lines(strokes))
    document.clear_shapes(shapes)
    if not len(strokes):
        return strokes
    strokes = _lengthen_dots(strokes)
    return strokes if is_animated else _order_lines(document, strokes)


def _hide_from_plotters(document: Document) -> None:
    """Their software traces every shape that is displayed outside `defs`, whatever its paint."""
    for element in document.invisible:
        add_style(element, "display", "none")
    for parent in list(document.root.iter()):
        masks = parent.findall(xml.tag("mask"))
        if masks and xml.local_name(parent) != "defs":
            parent[:] = [child for child in parent if child not in masks]
            xml.add(parent, "defs").extend(masks)


def _lengthen_dots(strokes: Strokes) -> Strokes:
    runs = strokes.runs
    length = _DOT_LENGTH * np.maximum(
        runs.mean(strokes.radius), _THINNEST_PEN * np.ptp(strokes.positions, axis=0).max()
    )
    extent = (runs.max(strokes.positions) - runs.min(strokes.positions)).max(axis=1)
    is_dot = (extent < length) & ~strokes.flags(UNLINED)
    if not is_dot.any():
        return strokes
    new_runs = Runs.of(np.where(is_dot, 2, runs.counts))
    is_in_dot = new_runs.repeat(is_dot)
    points = new_runs.repeat(runs.first) + np.where(is_in_dot, 0, new_runs.index_in_run)
    positions = strokes.positions[points]
    positions[is_in_dot, 0] += np.outer(length[is_dot], [-0.5, 0.5]).ravel()
    return replace(
        strokes.regroup(np.arange(len(strokes)), new_runs, points, positions), closed=strokes.closed & ~is_dot
    )


def _order_lines(document: Document, strokes: Strokes) -> Strokes:
    """A fill stays in its shape, unless that has a line: the pen would go round it twice."""
    shape_index = strokes.stroke_data[SHAPE]
    is_filled = strokes.flags(FILLED)
    is_lined = np.array([shape.paint["stroke"] != "none" for shape in document.shapes])[shape_index]
    is_lined &= ~is_filled | (strokes.runs.max(strokes.radius) > 0)
    original = document.find_originals(shape_index)
    has_line = np.isin(shape_index, shape_index[is_lined])
    has_line |= ~strokes.flags(IS_MARK) & np.isin(original, original[is_lined])  # a fill under a border
    fills = strokes.select(is_filled & ~has_line)
    parts = [replace(fills, radius=np.zeros(fills.runs.total))]

    lines = strokes.with_stroke_data(**{FILLED: np.zeros(len(strokes), bool)}).select(is_lined)
    shapes, shape_of_line = np.unique(lines.stroke_data[SHAPE], return_inverse=True)
    pen = np.array(_add_pens(document, shapes.tolist()), int)[shape_of_line]
    lines = lines.with_stroke_data(**{SHAPE: pen})
    page = document.source and document.source.page
    home = complex(page.x, -page.y) if page else 0j
    by_pen = np.argsort(pen, kind="stable")
    for rows in np.split(by_pen, np.flatnonzero(np.diff(pen[by_pen])) + 1) if len(lines) else []:
        parts.append(_order(lines.select(rows), home))
    return sort_by_shape(parts)


def _order(lines: Strokes, home: complex) -> Strokes:
    points = as_complex(lines.positions)
    runs = lines.runs
    order, is_reversed = plan_travel(points[runs.first], points[np.where(lines.closed, runs.first, runs.last)], home)
    lines = lines.select(order)
    return lines.regroup(np.arange(len(lines)), lines.runs, lines.runs.reverse_indices(is_reversed))


def _add_pens(document: Document, shapes: list[int]) -> list[int]:
    """Add a shape for each layer and colour among these, and return for each the one that takes its lines."""
    layer_of = _find_layers(document)
    pens: dict[tuple[object, ...], int] = {}
    chosen = []
    for index in shapes:
        shape = document.shapes[index]
        placed = shape
        while placed.context:  # what a `use` shows may be kept elsewhere in the file
            placed = placed.context
        layer = layer_of[placed.element]
        colour = parse_colour(shape.paint["stroke"])
        opacity = parse_opacity(shape.paint["stroke-opacity"]) * shape.opacity / (layer.opacity or 1)
        # A gradient or an effect looks right only where the shape stands.
        is_movable = colour is not None and shape.effects == layer.effects
        key = (layer.element, colour, opacity) if is_movable else (index,)
        if key not in pens:
            pens[key] = len(document.shapes)
            paint = shape.paint | {"fill": "none"}
            if is_movable:
                paint["stroke-opacity"] = f"{opacity:.3g}"
            parent = layer if is_movable else shape
            # The layer may set these for its other content.
            group = xml.add(parent.element, "g", style="stroke-dasharray:none;marker:none;visibility:visible")
            document.shapes.append(replace(parent, element=group, paint=paint))
        chosen.append(pens[key])
    return chosen


def _find_layers(document: Document) -> dict[Element, Shape]:
    """Return each element's layer: the named top group that it is in, or else the root."""
    layers = document.layers or {
        element: Shape(element, Matrix(), INHERITED, names=(element.get(xml.INKSCAPE_LABEL, ""),))
        for element in (document.root, *document.root)
    }
    # The root comes first, so that the groups overrule it.
    named = [layer for layer in layers.values() if layer.element is document.root or any(layer.names)]
    return {element: layer for layer in named for element in layer.element.iter()}
