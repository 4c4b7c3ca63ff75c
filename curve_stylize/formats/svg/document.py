"""An SVG document: which shapes it shows, in what paint, and their lines as strokes."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit
from xml.etree.ElementTree import Element

import numpy as np

from ...arrays import Floats, Ints
from ...errors import StylizeError
from ...geometry.planes import TOP
from ...geometry.vectors import as_vectors
from ...strokes import FILLED, NORMAL, PAINT, UNLINED, Strokes
from ..files import read_bytes
from . import xml
from .cascade import add_style
from .colourings import read_colours
from .colours import Colour, parse_colour
from .paint_servers import average_colour
from .paths import strip_geometry
from .shapes import Shape, parse_opacity
from .tree import Tree, make_empty_group
from .walking import Line, Walker

SHAPE = "shape"
"""Stroke data: the index of the shape that it belongs to."""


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
    lost: Counter[str] = field(default_factory=Counter)
    """What a plot or a .blend could not show, by kind"""
    source: Tree | None = None
    """None for a page that was not read from a file"""
    inks: dict[int, str] = field(default_factory=dict)
    """By a shape's index, the paint for its new lines, where its own stroke's would not do"""
    layers: dict[Element, Shape] = field(default_factory=dict)
    """The root, and the groups directly in it"""
    inside_strokes: set[Element] = field(default_factory=set)
    """Shapes that are masked by their own outline, and lose that mask when redrawn"""
    invisible: list[Element] = field(default_factory=list)
    """Shapes that have no paint to see"""
    growth: tuple[Floats, Floats] | None = None
    """The page as it was read and as it is now, once it has grown"""
    parents: dict[int, int] = field(default_factory=dict)
    """For the shapes that were added for a border's marks, the shape that each stands in"""
    kept_shapes: list[Shape] = field(default_factory=list)
    """Dashed lines and lines with arrowheads, which are left as they are but can be drawn on"""
    kept_lines: Strokes | None = None
    """Their lines, whose SHAPE is an index into those"""

    @cached_property
    def tree(self) -> Tree:
        return self.source or Tree(self.root)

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
            make_empty_group(element)
            element.attrib = strip_geometry(element.attrib)
            if element in self.inside_strokes:
                add_style(element, "mask", "none")
            if index in self.inks:
                self.shapes[index].paint["stroke"] = self.inks[index]

    def find_originals(self, shapes: Ints) -> Ints:
        """Return the same indices, but for a shape that was added, that of the one it stands in."""
        return np.array([self.parents.get(index, index) for index in shapes.tolist()], int)

    def colour(self, shape: Shape, part: str) -> Colour | None:
        """Return the colour of its "fill" or "stroke". A gradient gives its mean."""
        paint = shape.paint[part]
        if paint == "none":
            return None
        red, green, blue, alpha = parse_colour(paint) or average_colour(self.tree, shape, part)
        return red, green, blue, alpha * shape.opacity * parse_opacity(shape.paint[f"{part}-opacity"])

    def describe_omissions(self, verb: str) -> list[str]:
        """Return notes on what was not drawn in full. The `verb` says what became of the parts that are kept."""
        notes = [f"{verb}: {kind} ({count})" for kind, count in self.kept.items()]
        notes += [f"Not carried over: {kind} ({count})" for kind, count in self.lost.items()]
        return notes + [f"Damaged, and drawn up to its error: {name}" for name in self.damaged]

    def serialize(self) -> str:
        """Return it as SVG, once its shapes are redrawn."""
        if self.source:
            self.source.cascade.settle()
        return xml.serialize(self.root)


def _is_relative(link: str) -> bool:
    return bool(link) and not urlsplit(link).scheme and not link.startswith(("/", "#"))


def read(path: Path) -> Document:
    root = xml.parse(read_bytes(path, xml.LARGEST))
    tree = Tree(root)
    walker = Walker(tree)
    try:
        walker.walk()
    except StylizeError:
        raise
    except (ValueError, IndexError, TypeError, ArithmeticError) as error:
        raise StylizeError(f"It has a damaged transform or length: {error}") from error
    strokes = _make_strokes(walker.lines, walker.shapes)
    document = Document(
        root,
        walker.shapes,
        strokes,
        walker.kept,
        walker.damaged,
        source=tree,
        inks=walker.inks,
        layers=walker.layers,
        inside_strokes=walker.inside_strokes,
        invisible=walker.invisible,
        kept_shapes=walker.kept_shapes,
        kept_lines=_make_strokes(walker.kept_lines, walker.kept_shapes),
    )
    colours = read_colours(strokes, strokes.stroke_data[SHAPE], walker.shapes, document.colour)
    document.strokes = strokes.with_stroke_data(**colours)
    return document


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
    numbers: dict[str | Colour, int] = {}
    paints = [shape.paint["stroke"] for shape in shapes]
    keys = {paint: parse_colour(paint) or paint for paint in set(paints)}
    return np.array([numbers.setdefault(keys[paint], len(numbers)) for paint in paints], int)
