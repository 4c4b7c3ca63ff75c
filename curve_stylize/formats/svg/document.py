"""An SVG document: which shapes it shows, in what paint, and their lines as strokes."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
from xml.etree.ElementTree import Element

import numpy as np
from svgelements import Color

from ...arrays import Ints
from ...errors import StylizeError
from ...geometry.planes import TOP
from ...geometry.vectors import as_vectors
from ...strokes import FILLED, NORMAL, PAINT, UNLINED, Strokes
from ..files import read_bytes
from . import xml
from .cascade import read_properties
from .paths import strip_geometry
from .shapes import Colour, Shape, parse_length
from .walking import Line, Walker

SHAPE = "shape"
"""Stroke data: the index of the shape that it belongs to."""

_PAINT_LINK = re.compile(r"""url\(\s*['"]?#(?P<id>[^'")]+)""")


@dataclass
class Document:
    root: Element
    shapes: list[Shape]
    strokes: Strokes
    """In the page's coordinates, sorted by their SHAPE"""
    kept: Counter[str] = field(default_factory=Counter)
    """What is left as it is, by kind"""
    damaged: list[str] = field(default_factory=list)
    """The shapes that are drawn only up to an error, each by its id or its place"""

    def relink(self, old_folder: Path, new_folder: Path) -> None:
        """Keep relative links to images working from another folder."""
        for image in self.root.iter(xml.tag("image")):
            for attribute in xml.LINKS:
                link = image.get(attribute, "")
                if _is_relative(link):
                    path = Path(os.path.relpath(old_folder / unquote(link), new_folder))
                    image.set(attribute, quote(path.as_posix()))

    def clear_shapes(self, indices: Iterable[int]) -> None:
        """Make each one's element an empty group, which keeps its id, class and transform."""
        for index in indices:
            element = self.shapes[index].element
            element.tag = xml.tag("g")
            element.attrib = strip_geometry(element.attrib)

    def colour(self, shape: Shape, part: str) -> Colour | None:
        """Return the colour of its "fill" or "stroke". A gradient gives the mean of its stops."""
        paint = shape.paint[part]
        if paint == "none":
            return None
        link = _PAINT_LINK.match(paint)
        colours = self._read_stop_colours(link["id"]) if link else [paint]
        red, green, blue, alpha = np.mean([_parse_colour(colour) for colour in colours], axis=0) / 255
        return red, green, blue, alpha * shape.opacity * parse_length(shape.paint[f"{part}-opacity"], whole=1)

    def _read_stop_colours(self, gradient_id: str) -> list[str]:
        """A paint that is missing, or is no gradient, gives grey."""
        by_id = xml.index_by_id(self.root)
        gradient = by_id.get(gradient_id, Element(""))
        if not len(gradient):  # it may borrow another's stops
            gradient = by_id.get(xml.linked_id(gradient), gradient)
        stops = [child for child in gradient if xml.local_name(child) == "stop"]
        return [read_properties(stop)[stop].get("stop-color", "black") for stop in stops] or ["gray"]


def _is_relative(link: str) -> bool:
    return bool(link) and not urlsplit(link).scheme and not link.startswith(("/", "#"))


def _parse_colour(text: str) -> list[int]:
    """Return sRGB and alpha, from 0 to 255."""
    colour = Color(text)
    return [channel or 0 for channel in (colour.red, colour.green, colour.blue, colour.alpha)]


def read(path: Path) -> Document:
    root = xml.parse(read_bytes(path, xml.LARGEST))
    walker = Walker(root)
    try:
        walker.walk()
    except StylizeError:
        raise
    except (ValueError, IndexError, TypeError, ArithmeticError) as error:
        raise StylizeError(f"It has a damaged transform or length: {error}") from error
    return Document(root, walker.shapes, _make_strokes(walker.lines, walker.shapes), walker.kept, walker.damaged)


def _make_strokes(lines: Sequence[Line], shapes: Sequence[Shape]) -> Strokes:
    strokes = Strokes.from_polylines(
        [as_vectors(line.points) for line in lines],
        [line.closed for line in lines],
        radii=[line.radius for line in lines],
    )
    shape_index = np.array([line.shape for line in lines], int)
    has_fill = np.array([shape.paint["fill"] != "none" for shape in shapes], bool)[shape_index]
    has_area = strokes.closed | (strokes.runs.counts > 2)
    data = {
        SHAPE: shape_index,
        FILLED: has_fill & has_area,
        UNLINED: np.array([shape.paint["stroke"] == "none" for shape in shapes], bool)[shape_index],
        PAINT: _number_paints(shapes)[shape_index],
        NORMAL: np.tile(TOP, (len(lines), 1)),
    }
    return replace(strokes, stroke_data=data)


def _number_paints(shapes: Sequence[Shape]) -> Ints:
    """Return (shapes,): equal for those whose lines have one colour, however that is spelled."""
    numbers: dict[str | tuple[int, ...], int] = {}
    paints = [shape.paint["stroke"] for shape in shapes]
    keys = {paint: paint if _PAINT_LINK.match(paint) else tuple(_parse_colour(paint)) for paint in set(paints)}
    return np.array([numbers.setdefault(keys[paint], len(numbers)) for paint in paints], int)
