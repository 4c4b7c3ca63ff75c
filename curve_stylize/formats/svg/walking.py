"""Walking an SVG tree to find the shapes that it shows."""

import copy
import re
from collections import Counter
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np
from svgelements import Matrix, Viewbox

from ...arrays import Complex2D
from ...errors import StylizeError
from . import xml
from .cascade import INHERITED, read_properties
from .flattening import choose_tolerance, flatten_contours
from .path_data import Contours
from .paths import SHAPE_KINDS, read_contours
from .shapes import Shape, parse_length
from .units import DEFAULT_VIEWPORT, Units, Viewport

_GROUPS = ("svg", "g", "a", "switch")
_NOT_LINES = ("text", "image", "foreignObject")


@dataclass(frozen=True)
class Line:
    """A subpath, in the page's coordinates."""

    shape: int
    """An index into the walker's shapes"""
    points: Complex2D
    closed: bool
    radius: float
    """NaN if the shape is only filled"""


class Walker:
    """After `walk`, it holds what was found. Each `use` in the tree is then a group that holds a copy."""

    def __init__(self, root: Element) -> None:
        self.shapes: list[Shape] = []
        self.lines: list[Line] = []
        self.kept: Counter[str] = Counter()
        """What is left as it is, by kind"""
        self.damaged: list[str] = []
        """The shapes that are drawn only up to an error, each by its id or its place"""
        self._root = root
        self._page_units = Units()
        self._unflattened: list[tuple[Shape, Contours, float]] = []
        """With the radius of each one's line"""
        self._properties = read_properties(root)
        self._by_id = xml.index_by_id(root)
        self._counts: dict[Element, int] = {}
        if self._count_expanded(root, 0) > xml.MOST_ELEMENTS:
            raise StylizeError(
                f"With every `use` expanded it has more than the limit of {xml.MOST_ELEMENTS:,} elements"
            )
        # Walking changes the tree, and clones are made from the document as it was read.
        used = {xml.linked_id(use) for use in root.iter(xml.tag("use"))} & self._by_id.keys()
        self._templates = {name: self._clone(self._by_id[name]) for name in used}

    def walk(self) -> None:
        self._visit(self._root, Shape(self._root, Matrix(), INHERITED), DEFAULT_VIEWPORT)
        self._flatten()

    def _count_expanded(self, element: Element, depth: int) -> int:
        """Return how many elements this one would come to with every `use` expanded."""
        if depth > xml.DEEPEST:
            raise StylizeError(f"A `use` refers to itself, or is nested deeper than the limit of {xml.DEEPEST}")
        if element not in self._counts:
            used = self._by_id.get(xml.linked_id(element)) if xml.local_name(element) == "use" else None
            children = list(element) if used is None else [used]
            self._counts[element] = 1 + sum(self._count_expanded(child, depth + 1) for child in children)
        return self._counts[element]

    def _clone(self, element: Element) -> Element:
        clone = copy.deepcopy(element)
        for old, new in zip(element.iter(), clone.iter(), strict=True):
            self._properties[new] = self._properties[old]
            new.attrib.pop("id", None)
        return clone

    def _visit(self, element: Element, parent: Shape, viewport: Viewport) -> None:
        kind = xml.local_name(element)
        if kind in _NOT_LINES:
            self.kept[kind] += 1
        if kind not in (*_GROUPS, *SHAPE_KINDS, "use"):
            return
        if self._properties[element].get("display") == "none":
            self.kept["hidden part"] += 1
            return
        if kind == "use" and xml.linked_id(element) in self._templates:
            self._expand(element, viewport)
            kind = "g"

        shape = self._inherit(element, parent)
        if kind == "svg":
            to_outer, viewport = _enter_viewport(element, viewport)
            if element is not self._root:  # the page's coordinates are those inside the outermost one
                shape = replace(shape, matrix=Matrix(to_outer) * shape.matrix)
            else:
                self._page_units = Units(root_font_size=float(shape.paint["font-size"]), window=viewport)

        if kind in SHAPE_KINDS:
            self._add(shape, kind, viewport)
        elif kind == "use":
            self.kept["link to a missing part"] += 1
        else:
            for child in element:
                self._visit(child, shape, viewport)

    def _inherit(self, element: Element, parent: Shape) -> Shape:
        own = self._properties[element]
        names = parent.names
        if element is not self._root:
            names += (element.get(xml.INKSCAPE_LABEL) or element.get("id") or "",)
        paint = parent.paint | {name: value for name, value in own.items() if name in INHERITED}
        paint["vector-effect"] = own.get("vector-effect", "none")
        outer_size = float(parent.paint["font-size"])
        paint["font-size"] = str(parse_length(own.get("font-size"), outer_size, outer_size, outer_size))
        return Shape(
            element,
            matrix=Matrix(element.get("transform", "")) * parent.matrix,
            paint=paint,
            opacity=parent.opacity * parse_length(own.get("opacity"), whole=1, default=1),
            names=names,
        )

    def _expand(self, use: Element, viewport: Viewport) -> None:
        """Make it a group that holds a copy, which can then be redrawn at its own scale."""
        clone = self._clone(self._templates[xml.linked_id(use)])
        if xml.local_name(clone) in ("symbol", "svg"):
            clone.tag = xml.tag("svg")
            clone.attrib |= {name: use.attrib[name] for name in ("width", "height") if name in use.attrib}
        x, y = _read_corner(use, viewport)
        use.tag = xml.tag("g")
        use.set("transform", f"{use.get('transform', '')} translate({x} {y})".strip())
        for name in ("x", "y", "width", "height", *xml.LINKS):
            use.attrib.pop(name, None)
        use.append(clone)

    def _add(self, shape: Shape, kind: str, viewport: Viewport) -> None:
        paint = {
            name: shape.paint["color"] if value.lower() == "currentcolor" else value
            for name, value in shape.paint.items()
        }
        diagonal = float(np.hypot(*viewport)) / np.sqrt(2)  # what SVG takes a percentage of a width to be of
        radius = parse_length(paint["stroke-width"], diagonal) * shape.scale / 2
        if radius <= 0:
            paint["stroke"] = "none"
        if paint["stroke"] == "none":
            radius = np.nan
        shape = replace(shape, paint=paint)
        if reason := _why_kept(shape):
            self.kept[reason] += 1
            return
        units = self._page_units._replace(viewport=viewport, font_size=float(paint["font-size"]))
        contours = read_contours(kind, shape.element.attrib, units)
        if contours.is_damaged:
            name = shape.element.get("id") or f"number {len(self._unflattened) + 1} of the shapes shown"
            self.damaged.append(f"{kind} {name}")
        self._unflattened.append((shape, contours, radius))

    def _flatten(self) -> None:
        """All shapes at once, which is much faster than one by one."""
        page_side = max(self._page_units.window)
        tolerances = [choose_tolerance(page_side, radius) / shape.stretch for shape, _, radius in self._unflattened]
        flattened = flatten_contours([contours for _, contours, _ in self._unflattened], tolerances)
        for (shape, _, radius), found in zip(self._unflattened, flattened, strict=True):
            if found:
                index = len(self.shapes)
                self.lines += [Line(index, shape.to_page(points), closed, radius) for points, closed in found]
                self.shapes.append(shape)


def _why_kept(shape: Shape) -> str | None:
    """Return what kind of thing it is, if it can't be redrawn."""
    paint = shape.paint
    if paint["visibility"] != "visible" or paint["fill"] == paint["stroke"] == "none" or not shape.scale:
        return "hidden part"
    if any(value != "none" for name, value in paint.items() if name.startswith("marker")):
        return "line with arrowheads"
    if paint["stroke"] != "none" and re.search("[1-9]", paint["stroke-dasharray"]):
        return "dashed line"
    return None


def _read_corner(element: Element, viewport: Viewport) -> tuple[float, float]:
    return parse_length(element.get("x"), viewport.width), parse_length(element.get("y"), viewport.height)


def _enter_viewport(svg: Element, outer: Viewport) -> tuple[Matrix | str, Viewport]:
    """Return the transform from the coordinates inside an `svg` element to those around it, and its viewport."""
    x, y = _read_corner(svg, outer)
    width = parse_length(svg.get("width"), outer.width, default=outer.width)
    height = parse_length(svg.get("height"), outer.height, default=outer.height)
    box = Viewbox(svg.get("viewBox"))
    if not (box.width and box.height):
        return Matrix.translate(x, y), Viewport(width, height)
    transform = Viewbox.viewbox_transform(
        x, y, width, height, box.x, box.y, box.width, box.height, svg.get("preserveAspectRatio")
    )
    return transform, Viewport(box.width, box.height)
