"""An SVG tree as a browser sees it: what shows, where each element stands, and how large it is."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from xml.etree.ElementTree import Element

import numpy as np

from ...errors import StylizeError
from . import xml
from .cascade import Cascade
from .colours import parse_link
from .flattening import Subpath, choose_tolerance, flatten_contours
from .path_data import Contours
from .paths import SHAPE_KINDS, read_contours
from .properties import CSS_GEOMETRY, INITIAL
from .shapes import Clip, Shape, parse_length, parse_opacity
from .transforms import Box, Matrix, fit_view_box, move_origin, parse_position, parse_transform, parse_view_box
from .units import DEFAULT_VIEWPORT, Units, Viewport
from .uses import Uses
from .values import NUMBER

GROUPS = ("svg", "g", "a", "switch")
VIEWPORTS = ("svg", "symbol")
NOT_LINES = ("text", "image", "foreignObject")
DRAWN = (*SHAPE_KINDS, *GROUPS, *NOT_LINES, "use")
MOST_POINTS = 2_000_000
"""In all of a file's shapes, with the handles of their curves."""

_MOST_NUMBERS_A_POINT = 3  # a point takes two, and an arc takes seven for three points
_LANGUAGE = "en"  # fixed, so that a file gives the same result on every machine
_EXTENSIONS = {"http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML"}  # those that browsers have
_CSS_PATH = re.compile(r"""path\(\s*['"](.*)['"]\s*\)""", re.S)
_CSS_ANIMATION = re.compile(r"@keyframes|transition[-\w]*\s*:")
_EFFECTS = {"mask": "mask", "filter": "filter", "mix-blend-mode": "blend mode"}


class Tree:
    def __init__(self, root: Element) -> None:
        self.root = root
        self.by_id = xml.index_by_id(root)
        view = parse_view_box(root.get("viewBox", ""))
        sides = [root.get(name, "") for name in ("width", "height")]
        width, height = (0 if "%" in side else max(parse_length(side, whole=0), 0) for side in sides)
        self.page: Box | None = view or (Box(0, 0, width, height) if width and height else None)
        """In SVG's coordinates, where y is down. None if the file leaves it to the viewer's window"""
        self.pixel = 1.0
        """Page units in a pixel, when the picture is shown at its own size"""
        if view and (width or height):
            self.pixel = max(inner / outer for inner, outer in ((view.width, width), (view.height, height)) if outer)
        viewport = Viewport(*self.page[2:]) if self.page else DEFAULT_VIEWPORT
        self.cascade = Cascade(root, [side / self.pixel for side in viewport])
        self.uses = Uses(root, self.by_id, self.cascade)
        self._root_font_size = float(self.cascade.compute(root, INITIAL)["font-size"])
        self.outside = Shape(root, Matrix(), INITIAL, viewport=viewport)
        """What the root is entered from"""

    @cached_property
    def _parents(self) -> dict[Element, Element]:
        return {child: parent for parent in self.root.iter() for child in parent}

    @cached_property
    def is_animated(self) -> bool:
        """Whether anything in it changes with time, by SMIL or by CSS."""
        elements = self.root.iter()
        return any("attributeName" in each.attrib or _CSS_ANIMATION.search(xml.read_css(each)) for each in elements)

    def find_linked(self, value: str, *kinds: str) -> Element | None:
        """Return the element that a `url()` names, if it is of one of these kinds."""
        link = parse_link(value)
        element = self.by_id.get(link.id) if link else None
        return element if element is not None and xml.local_name(element) in kinds else None

    def compute_style(self, element: Element) -> dict[str, str]:
        """For one that inherits from where it stands rather than from what uses it, as a gradient's stop does."""
        parent = self._parents.get(element)
        return self.cascade.compute(element, INITIAL if parent is None else self.compute_style(parent))

    def enter(self, element: Element, parent: Shape) -> Shape | None:
        """Return it with its style and its place, or None if it doesn't show."""
        style = self.cascade.compute(element, parent.paint)
        if style["display"] == "none" or not meets_conditions(element):
            return None
        is_root = element is self.root
        name = element.get(xml.INKSCAPE_LABEL) or element.get("id") or ""
        shape = replace(
            parent,
            element=element,
            paint=style,
            opacity=parent.opacity * parse_opacity(style["opacity"]),
            names=() if is_root else (*parent.names, name),
            effects=parent.effects + tuple(kind for key, kind in _EFFECTS.items() if style[key] != INITIAL[key]),
        )
        if is_root:  # the page's coordinates are those inside it
            return shape
        if style["transform"] != "none" or "transform" in element.attrib:
            shape = replace(shape, matrix=parent.matrix @ self.read_transform(shape))
        if xml.local_name(element) == "use":
            x, y = read_corner(shape)
            shape = replace(shape, matrix=shape.matrix @ Matrix(e=x, f=y))
        return shape

    def read_transform(self, shape: Shape) -> Matrix:
        style = shape.paint
        text = shape.element.get("transform", "") if style["transform"] == "none" else style["transform"]
        box = Box(0, 0, *shape.viewport)
        if style["transform-box"] != "view-box":
            box = self.measure(shape) or box
        matrix = parse_transform(text, box, shape.font_size) or Matrix()
        return move_origin(matrix, parse_position(style["transform-origin"], box, shape.font_size))

    def open_viewport(self, svg: Shape) -> Shape:
        """Return a nested `svg` or a `symbol` with the coordinates that its children have."""
        element = svg.element
        use = svg.context
        is_used_directly = use is not None and len(svg.names) == len(use.names) + 1
        sizes = element.attrib | (use.element.attrib if use and is_used_directly else {})
        width, height = (
            parse_length(sizes.get(name), whole, whole, svg.font_size)
            for name, whole in zip(("width", "height"), svg.viewport, strict=True)
        )
        port = Box(*read_corner(svg), width, height)
        view = parse_view_box(element.get("viewBox", ""))
        inward = Matrix(e=port.x, f=port.y)
        if view:
            inward = fit_view_box(view, port, element.get("preserveAspectRatio", ""))
        clips = () if svg.paint["overflow"] in ("visible", "auto") else (Clip(port, svg),)
        viewport = Viewport(*(view or port)[2:])
        return replace(svg, matrix=svg.matrix @ inward, viewport=viewport, clips=svg.clips + clips)

    def find_clip(self, shape: Shape) -> Clip | None:
        """Return the one that is set on this element itself."""
        outline = self.find_linked(shape.paint["clip-path"], "clipPath")
        if outline is None:
            return None
        fits_box = outline.get("clipPathUnits") == "objectBoundingBox"
        return Clip(outline, shape, self.measure(shape) if fits_box else None)

    def find_mask(self, shape: Shape) -> Clip | None:
        """Return the one that is set on this element itself."""
        mask = self.find_linked(shape.paint["mask"], "mask")
        if mask is None:
            return None
        fits_box = mask.get("maskContentUnits") == "objectBoundingBox"
        return Clip(mask, shape, self.measure(shape) if fits_box else None)

    def flatten(self, shape: Shape) -> list[Subpath]:
        """Return its lines, in its own coordinates."""
        tolerance = choose_tolerance(max(self.outside.viewport), radius=0) / (shape.stretch or 1)
        return flatten_contours([self.read_contours(shape)], [tolerance])[0]

    def read_contours(self, shape: Shape) -> Contours:
        """Return the curves of one of the `SHAPE_KINDS`, in its own coordinates."""
        style = shape.paint
        attributes = shape.element.attrib | {name: style[name] for name in CSS_GEOMETRY if style.get(name)}
        if path := _CSS_PATH.fullmatch(style.get("d", "")):
            attributes["d"] = path[1]
        data = attributes.get("d") or attributes.get("points", "")
        if len(data) > MOST_POINTS:  # one shape could fill the memory before its points were counted
            numbers = islice(NUMBER.finditer(data), _MOST_NUMBERS_A_POINT * (MOST_POINTS + 1))
            check_point_count(sum(1 for _ in numbers) // _MOST_NUMBERS_A_POINT)
        units = Units(shape.viewport, shape.font_size, self._root_font_size, self.outside.viewport)
        return read_contours(xml.local_name(shape.element), attributes, units)

    def find_leaves(self, shape: Shape) -> Iterator[Shape]:
        """Yield the shapes, texts and images that it consists of, without changing the tree."""
        element = shape.element
        kind = xml.local_name(element)
        if kind in (*SHAPE_KINDS, *NOT_LINES):
            yield shape
            return
        children = choose_children(element)
        if kind == "use":
            target = self.uses.find_target(element)
            children = [] if target is None else [target]
            shape = replace(shape, context=shape)
        elif kind in VIEWPORTS and element is not self.root:
            shape = self.open_viewport(shape)
        for child in children:
            if inner := self.enter(child, shape):
                yield from self.find_leaves(inner)

    def measure(self, shape: Shape) -> Box | None:
        """Return its bounding box in its own coordinates, or None if it is empty or holds text or an image."""
        # At its true scale, so that curves are flattened as finely as they are for drawing.
        scale = shape.scale or 1
        parts = []
        for leaf in self.find_leaves(replace(shape, matrix=Matrix(a=scale, d=scale))):
            if xml.local_name(leaf.element) in NOT_LINES:
                return None
            parts += [leaf.matrix.apply(subpath.points) / scale for subpath in self.flatten(leaf)]
        if not parts:
            return None
        points = np.concatenate(parts)
        return Box(*map(float, (points.real.min(), points.imag.min(), np.ptp(points.real), np.ptp(points.imag))))


def check_point_count(count: int) -> None:
    if count > MOST_POINTS:
        raise StylizeError(f"Its shapes have more than the limit of {MOST_POINTS:,} points")


def meets_conditions(element: Element) -> bool:
    languages = element.get("systemLanguage")
    if languages is not None and _LANGUAGE not in (tag.strip().lower().split("-")[0] for tag in languages.split(",")):
        return False
    extensions = element.get("requiredExtensions")
    return extensions is None or (bool(extensions.strip()) and set(extensions.split()) <= _EXTENSIONS)


def choose_children(group: Element) -> list[Element]:
    """Return those that can be drawn. A `switch` shows only the first whose conditions are met."""
    children = [child for child in group if xml.local_name(child) in DRAWN]
    return list(filter(meets_conditions, children))[:1] if xml.local_name(group) == "switch" else children


def make_empty_group(element: Element) -> None:
    """Its title and its animations stay. Shapes inside it go, since they didn't show and now would."""
    if xml.local_name(element) != "g":
        element.tag = xml.tag("g")
        element[:] = [child for child in element if xml.local_name(child) not in DRAWN]


def read_corner(shape: Shape) -> tuple[float, float]:
    x = parse_length(shape.element.get("x"), shape.viewport.width, font_size=shape.font_size)
    y = parse_length(shape.element.get("y"), shape.viewport.height, font_size=shape.font_size)
    return x, y
