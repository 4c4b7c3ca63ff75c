"""An SVG element that is drawn, with the place and the paint that its groups give it."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np
from svgelements import Length, Matrix

from ...arrays import Complex2D
from .units import PIXELS_AN_INCH

Colour = tuple[float, float, float, float]
"""sRGB and alpha, from 0 to 1."""

_FONT_SIZE = 16  # pixels in an em: the browsers' default


@dataclass(frozen=True)
class Shape:
    element: Element
    matrix: Matrix
    """From its own coordinates to the page's"""
    paint: dict[str, str]
    """A value for each of the properties in `cascade.INHERITED`"""
    opacity: float = 1.0
    """Its own and its groups' together"""
    names: tuple[str, ...] = ()
    """Its groups', outermost first, and then its own"""

    @property
    def scale(self) -> float:
        """Page units for each of its own."""
        return float(np.sqrt(abs(self.matrix.determinant)))

    @property
    def stretch(self) -> float:
        """The same, along the axis that has the most."""
        return max(abs(complex(self.matrix.a, self.matrix.b)), abs(complex(self.matrix.c, self.matrix.d)))

    def to_page(self, points: Complex2D) -> Complex2D:
        """On the page y is up, as it is for strokes. In SVG it is down."""
        return _transform(self.matrix, points).conj()

    def from_page(self, points: Complex2D) -> Complex2D:
        return _transform(~self.matrix, points.conj())


def _transform(matrix: Matrix, points: Complex2D) -> Complex2D:
    x_axis = complex(matrix.a, matrix.b)
    y_axis = complex(matrix.c, matrix.d)
    origin = complex(matrix.e, matrix.f)
    return points.real * x_axis + points.imag * y_axis + origin


def parse_length(value: str | None, whole: float, default: float = 0.0, font_size: float = _FONT_SIZE) -> float:
    """Return a CSS length in user units, or a plain number as it is. A percentage is of `whole`."""
    if value in (None, "auto"):
        return default
    return float(Length(value).value(ppi=PIXELS_AN_INCH, relative_length=whole, font_size=font_size))
