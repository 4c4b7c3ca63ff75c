"""What a stroke is drawn with, in a form that can travel in a preset."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import isfinite

import numpy as np

from .arrays import Array, Floats, Ints
from .errors import StylizeError

Colour = tuple[float, ...]
"""Linear red, green and blue, and alpha."""

BRIGHTEST_INK = 0.205
"""Of white, as a screen shows it. Anything darker passes for black ink, down from the usual #333333."""
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
"""Of linear red, green and blue."""

_CHOICES = {"tip": ("line", "dots", "squares"), "gradient": ("linear", "radial")}
_WIDEST_SPACING = 1000  # dot widths; more can only be a slip
_DECIMALS = 5  # finer than a screen shows, and coarser than what Blender's single floats lose


@dataclass(frozen=True, kw_only=True)
class Colouring:
    """The colours of a stroke's line and of its fill. None is a part that doesn't show."""

    line: Colour | None
    fill: Colour | None = None
    name: str = ""
    """Of the material that it was learned from"""
    tip: str = "line"
    """A "line", or "dots" or "squares" along it"""
    dot_spacing: float = 0.0
    """Between those, in their own widths. At 0 there is one on each point, as there always is in Blender 4.5"""
    second_fill: Colour | None = None
    """The colour that the fill shades into, across each mark"""
    gradient: str = "linear"
    """How it does so: "linear" or "radial" """
    line_holdout: bool = False
    fill_holdout: bool = False
    """Whether that part erases what is under it"""

    def __post_init__(self) -> None:
        for part in ("line", "fill", "second_fill"):
            if (given := getattr(self, part)) is not None:
                object.__setattr__(self, part, check_colour(given))
        if not isinstance(self.name, str):
            raise StylizeError("A material's name must be text")
        for field, choices in _CHOICES.items():
            if getattr(self, field) not in choices:
                raise StylizeError(f"A colouring's {field} must be one of {', '.join(choices)}")
        if not (isinstance(self.line_holdout, bool) and isinstance(self.fill_holdout, bool)):
            raise StylizeError("A colouring's holdouts must be true or false")
        if not (isinstance(self.dot_spacing, int | float) and 0 <= self.dot_spacing <= _WIDEST_SPACING):
            raise StylizeError(f"A colouring's dot_spacing must be a number from 0 to {_WIDEST_SPACING}")
        object.__setattr__(self, "dot_spacing", round(float(self.dot_spacing), _DECIMALS))

    def showing(self, line: bool, fill: bool) -> "Colouring":
        """Without all that belongs to a part that doesn't show."""
        shown = self if line else replace(self, line=None, tip="line", dot_spacing=0.0, line_holdout=False)
        return shown if fill else replace(shown, fill=None, second_fill=None, gradient="linear", fill_holdout=False)

    @property
    def mean_fill(self) -> Colour | None:
        """The one colour that stands for its fill, where a gradient can't be shown."""
        if self.fill is None or self.second_fill is None:
            return self.fill
        return tuple((first + second) / 2 for first, second in zip(self.fill, self.second_fill, strict=True))


def check_colour(given: Iterable[float]) -> Colour:
    try:
        colour = () if isinstance(given, str) else tuple(round(float(channel), _DECIMALS) for channel in given)
    except (TypeError, ValueError, OverflowError):
        colour = ()
    if len(colour) != 4 or not all(isfinite(channel) and channel >= 0 for channel in colour):
        raise StylizeError("A colour needs four numbers, none below 0: red, green, blue and alpha")
    return colour


def as_column(colourings: Iterable[Colouring | None]) -> Array:
    """Return (strokes,): stroke data, which has 0 in place of None."""
    return np.array([colouring or 0 for colouring in colourings], object)


def number_colourings(column: Array) -> tuple[list[Colouring | None], Ints]:
    """Return the different colourings of some stroke data, and (strokes,) which of them each stroke has."""
    numbers: dict[Colouring | None, int] = {}
    index = [numbers.setdefault(colouring or None, len(numbers)) for colouring in column.tolist()]
    return list(numbers), np.array(index, int)


def to_srgb(colours: Floats) -> Floats:
    """From linear colours. Both are (..., 4), with alpha."""
    linear = colours[..., :3].clip(0, 1)
    encoded = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.concatenate([encoded, colours[..., 3:].clip(0, 1)], axis=-1)


def to_linear(colours: Floats) -> Floats:
    """From sRGB. Both are (..., 3), or (..., 4) with alpha."""
    encoded = colours[..., :3]
    linear = np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    return np.concatenate([linear, colours[..., 3:]], axis=-1)
