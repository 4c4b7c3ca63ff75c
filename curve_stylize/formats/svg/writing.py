"""Putting redrawn strokes in the place of a document's shapes."""

from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from ...animation.schedule import UNSEEN
from ...arrays import Complex2D, Ints
from ...geometry.ink_edges import trace_edges
from ...geometry.vectors import as_complex
from ...strokes import FILLED, OPACITY, Strokes
from . import xml
from .document import SHAPE, Document
from .paths import Subpath, format_path
from .shapes import Shape
from .smil import Animator, Playback

_STEPS_A_RADIUS = 25  # coordinates are rounded this finely for a typical line, which doesn't show
_FINEST_STEP = 1e-9  # page units, for lines with no width
_OPAQUE = 0.995  # any more would be written as 1.00
_MASK_WIDTH = 1.15  # times a stroke's widest, so that the mask's soft edge lies clear of the ink
_MASK_MARGIN = 3.0  # radii of the mask's line, by which its region reaches past the stroke's points


def write_svg_text(
    document: Document, strokes: Strokes, centre_lines: bool, timing: Playback | Sequence[Playback] | None
) -> str:
    """Put the strokes, sorted by their SHAPE, in the document, and return it as SVG.

    They are filled outlines, or with `centre_lines` lines of even width. `timing` is one for all, or one a shape.
    """
    if len(strokes):
        playbacks = [timing] * len(document.shapes) if isinstance(timing, Playback) else timing
        animator = _make_animator(document.shapes, strokes, playbacks) if playbacks else None
        writer = _Writer(strokes, centre_lines, animator)
        shape_indices, starts = np.unique(strokes.stroke_data[SHAPE], return_index=True)
        document.clear_shapes(shape_indices)
        for index, members in zip(shape_indices, np.split(np.arange(len(strokes)), starts[1:]), strict=True):
            writer.add_strokes(document.shapes[index], members)
    return document.serialize()


def _make_animator(shapes: Sequence[Shape], strokes: Strokes, playbacks: Sequence[Playback]) -> Animator:
    is_unseen = np.array([shape.paint["stroke"] == "none" for shape in shapes])[strokes.stroke_data[SHAPE]]
    return Animator(replace(strokes, stroke_data={**strokes.stroke_data, UNSEEN: is_unseen}), playbacks)


class _Writer:
    """Makes elements of strokes, which it names by their index."""

    def __init__(self, strokes: Strokes, centre_lines: bool, animator: Animator | None) -> None:
        runs = strokes.runs
        points = as_complex(strokes.positions)
        self._centre_lines = centre_lines
        self._animator = animator
        self._lines = list(map(Subpath, runs.split(points), strokes.closed.tolist()))
        self._edges = [] if centre_lines else trace_edges(points, strokes.radius, runs, strokes.closed)
        self._is_filled = strokes.stroke_data[FILLED]
        self._opacity = runs.mean(strokes.point_data.get(OPACITY, np.ones(runs.total)))
        self._mean_radius = runs.mean(strokes.radius)
        self._largest_radius = runs.max(strokes.radius)
        self._step = max(np.median(self._mean_radius) / _STEPS_A_RADIUS, _FINEST_STEP)

    def add_strokes(self, shape: Shape, members: Ints) -> None:
        """Put these strokes in its element, which has been cleared."""
        digits = max(int(np.ceil(np.log10(shape.scale / self._step))), 0)
        if self._is_filled[members].any():
            self._add_fill(shape, members, digits)
        if shape.paint["stroke"] != "none":
            add_ink = self._add_centre_line if self._centre_lines else self._add_outline
            is_bare_fill = self._is_filled[members] & (self._largest_radius[members] == 0)
            for stroke in members[~is_bare_fill]:
                add_ink(shape, stroke, digits)

    def _add_fill(self, shape: Shape, members: Ints, digits: int) -> None:
        paint = shape.paint
        lines = [self._lines[stroke] for stroke in members[self._is_filled[members]]]
        data = format_path([Subpath(shape.from_page(points), closed) for points, closed in lines], digits)
        style = _fill_style(paint["fill"], paint["fill-opacity"], paint["fill-rule"])
        fill = xml.add(shape.element, "path", d=data, style=style)
        if self._animator:
            self._animator.fade(fill, members)

    def _add_centre_line(self, shape: Shape, stroke: int, digits: int) -> None:
        line = self._local_line(shape, stroke)
        radius = self._mean_radius[stroke] / shape.scale
        style = _line_style(shape.paint["stroke"], shape.paint["stroke-opacity"], radius)
        ink = self._add_ink(shape, stroke, format_path([line], digits), style)
        if self._animator:
            self._animator.reveal(ink, stroke, line)

    def _add_outline(self, shape: Shape, stroke: int, digits: int) -> None:
        rings = [Subpath(shape.from_page(ring), closed=True) for ring in self._edges[stroke]]
        style = _fill_style(shape.paint["stroke"], shape.paint["stroke-opacity"], "nonzero")
        ink = self._add_ink(shape, stroke, format_path(rings, digits), style)
        if self._animator:
            # Only a stroked line can be dashed, so one in a mask uncovers the outline.
            line = self._local_line(shape, stroke)
            radius = _MASK_WIDTH * self._largest_radius[stroke] / shape.scale
            mask_id = f"curve-stylize-{stroke}"
            mask = _add_mask(shape.element, mask_id, line.points, _MASK_MARGIN * radius)
            path = xml.add(mask, "path", d=format_path([line], digits), style=_line_style("white", "1", radius))
            self._animator.reveal(path, stroke, line)
            ink.set("mask", f"url(#{mask_id})")

    def _add_ink(self, shape: Shape, stroke: int, data: str, style: str) -> Element:
        ink = xml.add(shape.element, "path", d=data, style=style)
        if self._opacity[stroke] < _OPAQUE:
            ink.set("opacity", f"{self._opacity[stroke]:.2f}")
        return ink

    def _local_line(self, shape: Shape, stroke: int) -> Subpath:
        """Return the stroke in the shape's coordinates. A dot's point is doubled, since SVG doesn't draw a lone one."""
        points, closed = self._lines[stroke]
        if len(points) == 1:
            points = np.repeat(points, 2)
        return Subpath(shape.from_page(points), closed)


def _fill_style(paint: str, opacity: str, rule: str) -> str:
    return f"fill:{paint};fill-opacity:{opacity};fill-rule:{rule};stroke:none"


def _line_style(paint: str, opacity: str, radius: float) -> str:
    round_ends = "stroke-linecap:round;stroke-linejoin:round"
    return f"fill:none;stroke:{paint};stroke-width:{2 * radius:.4g};{round_ends};stroke-opacity:{opacity}"


def _add_mask(group: Element, mask_id: str, points: Complex2D, margin: float) -> Element:
    """Its region is the box round the `points`, widened by the `margin`."""
    region = {
        "x": points.real.min() - margin,
        "y": points.imag.min() - margin,
        "width": np.ptp(points.real) + 2 * margin,
        "height": np.ptp(points.imag) + 2 * margin,
    }
    attributes = {name: f"{value:.7g}" for name, value in region.items()}
    return xml.add(group, "mask", id=mask_id, maskUnits="userSpaceOnUse", **attributes)
