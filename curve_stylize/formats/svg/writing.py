"""Putting redrawn strokes in the place of a document's shapes."""

from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from ...animation.schedule import UNSEEN
from ...arrays import Floats
from ...geometry.ink_edges import trace_edges
from ...geometry.vectors import as_complex
from ...strokes import FILLED, OPACITY, Strokes
from . import xml
from .document import SHAPE, Document, Shape
from .paths import Subpath, path_data, without_geometry
from .smil import Animator, Timing


def redrawn_text(
    document: Document, strokes: Strokes, centre_lines: bool, timing: Timing | Sequence[Timing] | None
) -> str:
    """Put the strokes in the document, and return it as SVG. `timing` is one for all, or one for each shape."""
    timings = [timing] * len(document.shapes) if isinstance(timing, Timing) else timing
    _redraw(document.shapes, strokes, centre_lines, timings)
    return xml.text(document.root)


def _redraw(shapes: Sequence[Shape], strokes: Strokes, centre_lines: bool, timings: Sequence[Timing] | None) -> None:
    """Strokes are sorted by their shape. Each shape's element becomes a group, keeping its id, class and transform."""
    if not len(strokes):
        return
    runs, points = strokes.runs, as_complex(strokes.positions)
    radius = runs.mean(strokes.radius)
    lines = list(zip(runs.split(points), strokes.closed.tolist(), strict=True))
    inks = [] if centre_lines else trace_edges(points, strokes.radius, runs, strokes.closed)
    opacity = runs.mean(strokes.point_data.get(OPACITY, np.ones(runs.total)))
    filled, precision = strokes.stroke_data[FILLED], max(np.median(radius) / 25, 1e-9)
    unseen = np.array([shape.paint["stroke"] == "none" for shape in shapes])[strokes.stroke_data[SHAPE]]
    animator = None
    if timings:
        animator = Animator(replace(strokes, stroke_data={**strokes.stroke_data, UNSEEN: unseen}), timings)
    owners, starts = np.unique(strokes.stroke_data[SHAPE], return_index=True)
    for owner, own in zip(owners, np.split(np.arange(len(strokes)), starts[1:]), strict=True):
        shape = shapes[owner]
        group, paint, digits = shape.element, shape.paint, max(int(np.ceil(np.log10(shape.scale / precision))), 0)
        group.tag, group.attrib = xml.tag("g"), without_geometry(group.attrib)

        def path(
            parent: Element, parts: list[Subpath], style: str, shape: Shape = shape, digits: int = digits
        ) -> Element:
            data = path_data([(shape.from_page(part), closed) for part, closed in parts], digits)
            return xml.add(parent, "path", d=data, style=style)

        if filled[own].any():
            style = (
                f"fill:{paint['fill']};fill-opacity:{paint['fill-opacity']};fill-rule:{paint['fill-rule']};stroke:none"
            )
            fill = path(group, [lines[index] for index in own[filled[own]]], style)
            if animator:
                animator.fade(fill, own)
        for index in own if paint["stroke"] != "none" else ():
            line = [(np.resize(lines[index][0], max(len(lines[index][0]), 2)), lines[index][1])]
            if centre_lines:
                style = f"{_pen(paint['stroke'], radius[index] / shape.scale)};stroke-opacity:{paint['stroke-opacity']}"
                ink = path(group, line, style)
            else:
                style = f"fill:{paint['stroke']};fill-opacity:{paint['stroke-opacity']};fill-rule:nonzero;stroke:none"
                ink = path(group, [(ring, True) for ring in inks[index]], style)
            if opacity[index] < 0.995:
                ink.set("opacity", f"{opacity[index]:.2f}")
            if animator and centre_lines:
                animator.reveal(ink, index, shape.from_page(line[0][0]), line[0][1])
            elif animator:
                widest = 1.15 * strokes.radius[runs.first[index] : runs.last[index] + 1].max() / shape.scale
                local = shape.from_page(line[0][0])
                mask = _mask(group, f"curve-stylize-{index}", np.column_stack([local.real, local.imag]), 3 * widest)
                animator.reveal(path(mask, line, f"{_pen('white', widest)};stroke-opacity:1"), index, local, line[0][1])
                ink.set("mask", f"url(#{mask.get('id')})")


def _pen(paint: str, radius: float) -> str:
    return f"fill:none;stroke:{paint};stroke-width:{2 * radius:.4g};stroke-linecap:round;stroke-linejoin:round"


def _mask(group: Element, name: str, points: Floats, margin: float) -> Element:
    (x, y), (width, height) = points.min(axis=0) - margin, np.ptp(points, axis=0) + 2 * margin
    box = {key: f"{value:.7g}" for key, value in {"x": x, "y": y, "width": width, "height": height}.items()}
    return xml.add(group, "mask", id=name, maskUnits="userSpaceOnUse", **box)
