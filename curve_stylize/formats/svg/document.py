"""Reading an SVG document: which shapes it shows, where, and in what paint."""

import copy
import os
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
from xml.etree.ElementTree import Element

import numpy as np
from svgelements import Color, Length, Matrix, Viewbox

from ...arrays import Complex2D
from ...errors import StylizeError
from ...geometry.planes import TOP
from ...geometry.vectors import as_vectors
from ...strokes import FILLED, NORMAL, Strokes
from ..files import read_bytes
from . import xml
from .cascade import INHERITED, declared
from .paths import SHAPES, Subpath, subpaths

SHAPE = "shape"
"""Stroke data: the index of the shape that it belongs to."""
_GROUPS = ("svg", "g", "a", "switch")


@dataclass(frozen=True)
class Shape:
    element: Element
    matrix: Matrix
    """From its own coordinates to the page's"""
    paint: dict[str, str]
    opacity: float = 1.0
    """Its own and its groups' together"""
    names: tuple[str, ...] = ()
    """Its groups', outermost first, and then its own"""

    @property
    def scale(self) -> float:
        return float(np.sqrt(abs(self.matrix.determinant)))

    def to_page(self, points: Complex2D) -> Complex2D:
        """With y up."""
        return _mapped(self.matrix, points).conj()

    def from_page(self, points: Complex2D) -> Complex2D:
        return _mapped(~Matrix(self.matrix), points.conj())


def _mapped(matrix: Matrix, points: Complex2D) -> Complex2D:
    return (
        points.real * complex(matrix.a, matrix.b)
        + points.imag * complex(matrix.c, matrix.d)
        + complex(matrix.e, matrix.f)
    )


@dataclass
class Document:
    root: Element
    shapes: list[Shape]
    strokes: Strokes
    kept: Counter[str] = field(default_factory=Counter)
    """What is left as it is, by kind"""

    def relink(self, old_folder: Path, new_folder: Path) -> None:
        """Keep relative links to images working from another folder."""
        for image in self.root.iter(xml.tag("image")):
            for key in ("href", f"{{{xml.XLINK}}}href"):
                link = image.get(key, "")
                if link and not (urlsplit(link).scheme or link.startswith(("/", "#"))):
                    image.set(key, quote(Path(os.path.relpath(old_folder / unquote(link), new_folder)).as_posix()))

    def colour(self, shape: Shape, part: str) -> tuple[float, float, float, float] | None:
        """The sRGB and alpha of its "fill" or "stroke". A gradient gives the mean of its stops."""
        paints = [shape.paint[part]]
        if paints == ["none"]:
            return None
        if link := re.match(r"""url\(\s*['"]?#([^'")]+)""", paints[0]):
            by_id = {element.get("id"): element for element in self.root.iter()}
            gradient = by_id.get(link[1], Element(""))
            stops = list(gradient if len(gradient) else by_id.get(_target(gradient), gradient))
            paints = [
                declared(stop)[stop].get("stop-color", "black") for stop in stops if xml.name(stop) == "stop"
            ] or ["gray"]
        colours = [Color(paint) for paint in paints]
        red, green, blue, alpha = (
            np.mean([[c.red or 0, c.green or 0, c.blue or 0, c.alpha or 0] for c in colours], axis=0) / 255
        )
        return red, green, blue, alpha * shape.opacity * _length(shape.paint[f"{part}-opacity"], 1)


def read(path: Path) -> Document:
    reader = _Reader(xml.parse(read_bytes(path, xml.LARGEST)))
    try:
        reader.visit(reader.root, Shape(reader.root, Matrix(), INHERITED), (100.0, 100.0), ())
    except StylizeError:
        raise
    except (ValueError, IndexError, TypeError, ArithmeticError) as error:
        raise StylizeError(f"It has a damaged transform or length: {error}") from error
    owner = np.array([index for index, _, _ in reader.lines], int)
    strokes = Strokes.from_polylines(
        [as_vectors(points) for _, (points, _), _ in reader.lines],
        [closed for _, (_, closed), _ in reader.lines],
        radii=[radius for _, _, radius in reader.lines],
    )
    filled = np.array([shape.paint["fill"] != "none" for shape in reader.shapes], bool)[owner]
    data = {
        SHAPE: owner,
        FILLED: filled & (strokes.closed | (strokes.runs.counts > 2)),
        NORMAL: np.tile(TOP, (len(owner), 1)),
    }
    return Document(reader.root, reader.shapes, replace(strokes, stroke_data=data), reader.kept)


def _length(value: str | None, whole: float, default: float = 0.0) -> float:
    return (
        default if value in (None, "auto") else float(Length(value).value(ppi=96, relative_length=whole, font_size=16))
    )


def _target(element: Element) -> str:
    return (element.get("href") or element.get(f"{{{xml.XLINK}}}href") or "").removeprefix("#")


class _Reader:
    def __init__(self, root: Element) -> None:
        self.root, self.declared = root, declared(root)
        self.shapes: list[Shape] = []
        self.lines: list[tuple[int, Subpath, float]] = []
        self.kept: Counter[str] = Counter()
        self._by_id = {element.get("id"): element for element in root.iter()}
        self._sizes: dict[Element, int] = {}
        if self._expanded_size(root, 0) > xml.MOST_ELEMENTS:
            raise StylizeError(
                f"With every `use` expanded it has more than the limit of {xml.MOST_ELEMENTS:,} elements"
            )
        # Clones are made from the document as it was read.
        used = {_target(use) for use in root.iter(xml.tag("use"))} & self._by_id.keys()
        self._pristine = {key: self._clone(self._by_id[key]) for key in used}

    def _expanded_size(self, element: Element, depth: int) -> int:
        if depth > xml.DEEPEST:
            raise StylizeError(f"A `use` refers to itself, or is nested deeper than the limit of {xml.DEEPEST}")
        if element not in self._sizes:
            used = self._by_id.get(_target(element)) if xml.name(element) == "use" else None
            self._sizes[element] = 1 + sum(
                self._expanded_size(child, depth + 1) for child in ([used] if used is not None else element)
            )
        return self._sizes[element]

    def _clone(self, element: Element) -> Element:
        clone = copy.deepcopy(element)
        for old, new in zip(element.iter(), clone.iter(), strict=True):
            self.declared[new] = self.declared[old]
            new.attrib.pop("id", None)
        return clone

    def visit(self, element: Element, outer: Shape, viewport: tuple[float, float], names: tuple[str, ...]) -> None:
        kind, own = xml.name(element), self.declared[element]
        if kind in ("text", "image", "foreignObject"):
            self.kept[kind] += 1
        if kind not in (*_GROUPS, *SHAPES, "use"):
            return
        if own.get("display") == "none":
            self.kept["hidden part"] += 1
            return
        if kind == "use" and _target(element) in self._pristine:
            self._expand(element, viewport)
        paint = outer.paint | {key: value for key, value in own.items() if key in INHERITED}
        matrix = Matrix(element.get("transform", "")) * outer.matrix
        if kind == "svg":
            matrix, viewport = self._viewport(element, matrix, viewport)
        if element is not self.root:
            names += (element.get(f"{{{xml.INKSCAPE}}}label") or element.get("id") or "",)
        shape = Shape(element, matrix, paint, outer.opacity * _length(own.get("opacity"), 1, 1), names)
        if kind in SHAPES:
            self._add(shape, kind, viewport)
        elif xml.name(element) == "use":
            self.kept["link to a missing part"] += 1
        else:
            for child in element:
                self.visit(child, shape, viewport, names)

    def _expand(self, use: Element, viewport: tuple[float, float]) -> None:
        """Make it a group that holds a copy, which can then be redrawn at its own scale."""
        clone = self._clone(self._pristine[_target(use)])
        if xml.name(clone) in ("symbol", "svg"):
            clone.tag = xml.tag("svg")
            clone.attrib |= {key: use.attrib[key] for key in ("width", "height") if key in use.attrib}
        x, y = (_length(use.get(key), whole) for key, whole in zip("xy", viewport, strict=True))
        use.tag = xml.tag("g")
        use.set("transform", f"{use.get('transform', '')} translate({x} {y})".strip())
        for key in ("x", "y", "width", "height", "href", f"{{{xml.XLINK}}}href"):
            use.attrib.pop(key, None)
        use.append(clone)

    def _viewport(self, svg: Element, matrix: Matrix, outer: tuple[float, float]) -> tuple[Matrix, tuple[float, float]]:
        """The page's coordinates are those inside the outermost one."""
        x, y = (_length(svg.get(key), whole) for key, whole in zip("xy", outer, strict=True))
        width, height = (
            _length(svg.get(key), whole, whole) for key, whole in zip(("width", "height"), outer, strict=True)
        )
        box = Viewbox(svg.get("viewBox"))
        if not (box.width and box.height):
            return (matrix if svg is self.root else Matrix.translate(x, y) * matrix), (width, height)
        fitting = Viewbox.viewbox_transform(
            x, y, width, height, box.x, box.y, box.width, box.height, svg.get("preserveAspectRatio")
        )
        return (matrix if svg is self.root else Matrix(fitting) * matrix), (box.width, box.height)

    def _add(self, shape: Shape, kind: str, viewport: tuple[float, float]) -> None:
        paint = {
            key: shape.paint["color"] if value.lower() == "currentcolor" else value
            for key, value in shape.paint.items()
        }
        radius = _length(paint["stroke-width"], float(np.hypot(*viewport)) / np.sqrt(2)) * shape.scale / 2
        paint |= {"stroke": "none"} if radius <= 0 else {}
        if paint["visibility"] != "visible" or paint["fill"] == paint["stroke"] == "none" or not shape.scale:
            self.kept["hidden part"] += 1
        elif any(value != "none" for key, value in paint.items() if key.startswith("marker")):
            self.kept["line with arrowheads"] += 1
        elif paint["stroke"] != "none" and re.search("[1-9]", paint["stroke-dasharray"]):
            self.kept["dashed line"] += 1
        elif lines := subpaths(kind, shape.element.attrib, viewport):
            radius = np.nan if paint["stroke"] == "none" else radius
            self.lines += [(len(self.shapes), (shape.to_page(points), closed), radius) for points, closed in lines]
            self.shapes.append(replace(shape, paint=paint))
