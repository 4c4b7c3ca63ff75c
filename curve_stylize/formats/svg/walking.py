"""Walking an SVG tree to find the shapes that it shows."""

import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from ...arrays import Complex2D
from . import xml
from .colours import CONTEXT_PAINTS, format_colour, parse_colour, parse_link
from .flattening import choose_tolerance, flatten_contours
from .masks import is_own_outline
from .paint_servers import find_server, fits_bounding_box, pin_to_box, resolve_paint
from .path_data import Contours
from .paths import SHAPE_KINDS, needs_font_metrics
from .pinning import pin_clip, pin_mask
from .properties import CSS_GEOMETRY, INHERITED, INITIAL, MARKERS
from .shapes import Shape, parse_length, parse_opacity
from .transforms import Matrix
from .tree import DRAWN, NOT_LINES, VIEWPORTS, Tree, check_point_count, choose_children, make_empty_group, read_corner

_PARTS = ("fill", "stroke")
_REPLACED = {*CSS_GEOMETRY, "d", "points", "x1", "y1", "x2", "y2", *_PARTS, "stroke-width"}
"""Attributes whose animation would not reach the new ink."""
_DASHED = "dashed line"
_WITH_ARROWHEADS = "line with arrowheads"
_OLD_COLOUR = re.compile(r"[#\w]+|(rgb|hsl)a?\(.*,.*\)", re.I)


@dataclass(frozen=True)
class Line:
    """A subpath, in the page's coordinates."""

    shape: int
    """An index into the walker's shapes"""
    points: Complex2D
    closed: bool
    radius: float
    """NaN if the shape is only filled"""


class _Found(NamedTuple):
    shape: Shape
    contours: Contours
    radius: float
    ink: str


class Walker:
    """After `walk`, it holds what was found. Each `use` in the tree then shows a copy of its own."""

    def __init__(self, tree: Tree) -> None:
        self.shapes: list[Shape] = []
        self.lines: list[Line] = []
        self.kept: Counter[str] = Counter()
        """What is left as it is, by kind"""
        self.damaged: list[str] = []
        """The shapes that are drawn only up to an error, each by its id or its place"""
        self.inks: dict[int, str] = {}
        """By a shape's index, the paint for its new lines, where its own stroke's would not do"""
        self.layers: dict[Element, Shape] = {}
        """The root, and the groups directly in it"""
        self.inside_strokes: set[Element] = set()
        """Shapes that are masked by their own outline"""
        self.invisible: list[Element] = []
        """Shapes that have no paint to see"""
        self.kept_shapes: list[Shape] = []
        self.kept_lines: list[Line] = []
        """Those of the shapes left as they are that can be drawn on all the same"""
        self._tree = tree
        self._points = 0
        self._unflattened: list[_Found] = []

    def walk(self) -> None:
        self._visit(self._tree.root, self._tree.outside)
        self._flatten()
        self._tree.uses.keep_originals({shape.element for shape in self.shapes})

    def _visit(self, element: Element, parent: Shape) -> None:
        kind = xml.local_name(element)
        shape = self._tree.enter(element, parent)
        if shape is None:
            self.kept["hidden part"] += 1
            return
        if kind in NOT_LINES:
            self.kept[kind] += 1
            return
        shape = self._add_mask(self._add_clip(shape))
        if shape.paint["filter"] != "none":
            shape = replace(shape, filtered=(*shape.filtered, shape))
        if kind in SHAPE_KINDS:
            self._add(shape)
        elif kind == "use":
            self._expand(shape)
        else:
            if element is self._tree.root or (kind == "g" and len(shape.names) == 1):
                self.layers[element] = shape
            elif kind in VIEWPORTS:
                shape = self._tree.open_viewport(shape)
            for child in choose_children(element):
                self._visit(child, shape)

    def _add_clip(self, shape: Shape) -> Shape:
        if shape.paint["clip-path"] == "none":
            return shape
        clip = self._tree.find_clip(shape)
        if clip is None:
            is_basic_shape = not parse_link(shape.paint["clip-path"])
            return replace(shape, effects=(*shape.effects, "clip by a CSS shape")) if is_basic_shape else shape
        pin_clip(self._tree, clip)
        return replace(shape, clips=(*shape.clips, clip))

    def _add_mask(self, shape: Shape) -> Shape:
        mask = self._tree.find_mask(shape) if shape.paint["mask"] != "none" else None
        if mask is None:
            return shape
        if is_own_outline(self._tree, mask):
            # Figma's inside stroke: twice as wide, with the outer half masked. That mask would hide the pattern.
            self.inside_strokes.add(shape.element)
            width = parse_length(shape.paint["stroke-width"], shape.viewport.diagonal)
            return replace(shape, paint=shape.paint | {"stroke-width": str(width / 2)})
        pin_mask(self._tree, shape)
        return replace(shape, clips=(*shape.clips, mask))

    def _expand(self, use: Shape) -> None:
        """Give it a copy of what it shows, which can then be redrawn at its own scale."""
        element = use.element
        target = self._tree.uses.find_target(element)
        if target is None or xml.local_name(target) not in (*DRAWN, "symbol"):
            self.kept["link to a missing part"] += 1
            self._tree.uses.unlink_circle(element)
            return
        clone = self._tree.uses.clone(target)
        xml.unlink(element)
        # A group can't size a symbol, provide context paint, or add an offset to a transform that CSS sets.
        has_css_transform = any(use.paint[name] != INITIAL[name] for name in ("transform", "transform-origin"))
        if xml.local_name(clone) in VIEWPORTS or has_css_transform or self._uses_context_paint(clone, use):
            element.set(xml.LINKS[1], f"#{self._tree.uses.define(clone)}")
        else:
            self._make_group(use, clone)
        self._visit(clone, replace(use, context=use))

    def _uses_context_paint(self, clone: Element, use: Shape) -> bool:
        styles = (self._tree.cascade.compute(element, use.paint) for element in clone.iter())
        return any(style[part] in CONTEXT_PAINTS for style in styles for part in _PARTS)

    def _make_group(self, use: Shape, content: Element) -> None:
        element = use.element
        x, y = read_corner(use)
        if x or y:
            element.set("transform", str(self._tree.read_transform(use) @ Matrix(e=x, f=y)))
        make_empty_group(element)
        for name in ("x", "y", "width", "height"):
            element.attrib.pop(name, None)
        element.append(content)

    def _add(self, shape: Shape) -> None:
        tree = self._tree
        paint = {name: shape.paint[name] for name in INHERITED}
        paint |= {part: resolve_paint(tree, shape, part) for part in _PARTS}
        scale = tree.pixel if paint["vector-effect"] == "non-scaling-stroke" else shape.scale
        radius = parse_length(paint["stroke-width"], shape.viewport.diagonal) * scale / 2
        if radius <= 0:
            paint["stroke"] = "none"
        ink = self._choose_ink(shape, paint)
        current_parts = tuple(part for part in _PARTS if shape.paint[part] == "currentcolor" and paint[part] != "none")
        drawn = replace(shape, paint=paint, current_parts=current_parts)
        is_unpainted = paint["fill"] == paint["stroke"] == "none"
        if is_unpainted or (_is_transparent(drawn) and not tree.is_animated):  # an animation may fade it in
            self.invisible.append(shape.element)
            self.kept["hidden part"] += 1
            return
        if reason := self._why_kept(drawn) or _find_dispute(shape):
            self.kept[reason] += 1
            if reason in (_DASHED, _WITH_ARROWHEADS) and paint["stroke"] != "none":
                self._add_kept(drawn, radius)
            return
        contours = tree.read_contours(shape)
        self._points += len(contours.nodes) + len(contours.handles)
        check_point_count(self._points)
        if contours.is_damaged:
            name = shape.element.get("id") or f"number {len(self._unflattened) + 1} of the shapes shown"
            self.damaged.append(f"{xml.local_name(shape.element)} {name}")
        self._unflattened.append(_Found(drawn, contours, np.nan if paint["stroke"] == "none" else radius, ink))

    def _add_kept(self, shape: Shape, radius: float) -> None:
        """Note the lines of a shape that is left as it is, unless they move or depend on a font."""
        if len(shape.element.findall(xml.tag("animate"))) or needs_font_metrics(shape.element.attrib):
            return
        contours = self._tree.read_contours(shape)
        self._points += len(contours.nodes) + len(contours.handles)
        check_point_count(self._points)
        tolerance = choose_tolerance(max(self._tree.outside.viewport), radius) / shape.stretch
        if subpaths := flatten_contours([contours], [tolerance])[0]:
            index = len(self.kept_shapes)
            self.kept_lines += [Line(index, shape.to_page(points), closed, radius) for points, closed in subpaths]
            self.kept_shapes.append(shape)

    def _flatten(self) -> None:
        """All shapes at once, which is much faster than one by one."""
        page_side = max(self._tree.outside.viewport)
        tolerances = [choose_tolerance(page_side, found.radius) / found.shape.stretch for found in self._unflattened]
        flattened = flatten_contours([found.contours for found in self._unflattened], tolerances)
        for (shape, _, radius, ink), subpaths in zip(self._unflattened, flattened, strict=True):
            if subpaths:
                index = len(self.shapes)
                self.lines += [Line(index, shape.to_page(points), closed, radius) for points, closed in subpaths]
                self.shapes.append(shape)
                if ink != shape.paint["stroke"]:
                    self.inks[index] = ink

    def _choose_ink(self, shape: Shape, paint: dict[str, str]) -> str:
        """Return the paint for its new lines. Where the stroke can't be painted, put its fallback in `paint`."""
        stroke = paint["stroke"]
        server = find_server(self._tree, stroke)
        if server is not None and fits_bounding_box(self._tree, server):
            # Each new mark has a bounding box of its own, and would show the whole gradient.
            box = self._tree.measure(shape)
            if box and box.width and box.height:
                return pin_to_box(self._tree, server, box)
            link = parse_link(stroke)
            fallback = replace(shape, paint=paint | {"stroke": (link and link.fallback) or "none"})
            paint["stroke"] = resolve_paint(self._tree, fallback, "stroke")
        elif server is None and not _OLD_COLOUR.fullmatch(stroke) and (colour := parse_colour(stroke)):
            return format_colour(colour)  # a reader that lacks this syntax would paint the ink with the fill's colour
        return paint["stroke"]

    def _why_kept(self, shape: Shape) -> str | None:
        """Return what kind of thing it is, if it can't be redrawn."""
        paint = shape.paint
        markers = (self._tree.find_linked(paint[name], "marker") for name in MARKERS if paint[name] != "none")
        if paint["visibility"] != "visible" or not 0 < shape.scale < math.inf:
            return "hidden part"
        if any(marker is not None for marker in markers):
            return _WITH_ARROWHEADS
        if any(child.get("attributeName") in _REPLACED for child in shape.element):
            return "shape whose size or paint is animated"
        if paint["stroke"] != "none" and re.search("[1-9]", paint["stroke-dasharray"]):
            return _DASHED
        if needs_font_metrics(shape.element.attrib):
            return "shape that is measured by its font"
        return None


def _is_transparent(shape: Shape) -> bool:
    """Such as the areas that a chart keeps for the mouse."""
    return shape.opacity == 0 or all(_is_clear(shape, part) for part in _PARTS)


def _is_clear(shape: Shape, part: str) -> bool:
    if shape.paint[part] == "none" or parse_opacity(shape.paint[f"{part}-opacity"]) == 0:
        return True
    colour = parse_colour(shape.paint[part])
    return colour is not None and colour[-1] == 0


def _find_dispute(shape: Shape) -> str | None:
    """Browsers let CSS overrule a geometry attribute and editors don't, so no redrawing would be right in both."""
    attributes = shape.element.attrib
    for name in attributes.keys() & shape.paint.keys() & set(CSS_GEOMETRY):
        if parse_length(attributes[name], whole=1) != parse_length(shape.paint[name], whole=1):
            return "shape whose size differs between its CSS and its attributes"
    return None
