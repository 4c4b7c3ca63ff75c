"""An SVG element that is drawn, with the place and the paint that its groups give it."""

import math
from contextlib import suppress
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from ...arrays import Complex2D
from .colours import Colour
from .transforms import Box, Matrix
from .units import DEFAULT_VIEWPORT, FONT_SIZE, Viewport
from .values import read_length

__all__ = ["Clip", "Colour", "Shape", "parse_length"]


@dataclass(frozen=True)
class Shape:
    element: Element
    matrix: Matrix
    """From its own coordinates to the page's"""
    paint: dict[str, str]
    """A value for each of the properties in `properties.INHERITED`"""
    opacity: float = 1.0
    """Its own and its groups' together"""
    names: tuple[str, ...] = ()
    """Its groups', outermost first, and then its own"""
    viewport: Viewport = DEFAULT_VIEWPORT
    clips: tuple["Clip", ...] = ()
    """Its own and its groups'"""
    effects: tuple[str, ...] = ()
    """The kinds of those on it or its groups that only a viewer of SVG can show, such as a mask"""
    context: "Shape | None" = None
    """The `use` that shows it"""
    filtered: tuple["Shape", ...] = ()
    """Those among it and its groups that have a filter"""
    current_parts: tuple[str, ...] = ()
    """Those of "fill" and "stroke" that are `currentColor`, which a web page may set"""

    @property
    def scale(self) -> float:
        """Page units for each of its own."""
        return math.sqrt(abs(self.matrix.determinant))

    @property
    def stretch(self) -> float:
        """The same, along the axis that has the most."""
        return max(abs(complex(self.matrix.a, self.matrix.b)), abs(complex(self.matrix.c, self.matrix.d)))

    @property
    def font_size(self) -> float:
        return float(self.paint["font-size"])

    def to_page(self, points: Complex2D) -> Complex2D:
        """On the page y is up, as it is for strokes. In SVG it is down."""
        return self.matrix.apply(points).conj()

    def from_page(self, points: Complex2D) -> Complex2D:
        return self.matrix.invert().apply(points.conj())


@dataclass(frozen=True, eq=False)
class Clip:
    """Outside it, nothing of a shape shows."""

    outline: Element | Box
    """A `clipPath`, a `mask`, or the edge of a nested viewport"""
    user: Shape
    """What it is set on, in whose coordinates it is"""
    box: Box | None = None
    """The user's bounding box, if the clip's units are that"""


def parse_length(value: str | None, whole: float, default: float = 0.0, font_size: float = FONT_SIZE) -> float:
    """Return a CSS length in user units, or the `default` if it is invalid. A percentage is of `whole`."""
    if value:
        with suppress(ValueError):
            return read_length(value, whole, font_size)
    return default


def parse_opacity(value: str) -> float:
    return min(max(parse_length(value, whole=1, default=1), 0), 1)
