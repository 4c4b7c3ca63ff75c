"""CSS lengths, in every unit."""

import re
from typing import NamedTuple


class Viewport(NamedTuple):
    """What percentages are of, in user units."""

    width: float
    height: float

    @property
    def diagonal(self) -> float:
        """What SVG takes a percentage to be of, for a length that has no direction."""
        return abs(complex(*self)) / abs(1 + 1j)


DEFAULT_VIEWPORT = Viewport(100.0, 100.0)
"""Around the outermost element, where a viewer would have its window."""
PIXELS_AN_INCH = 96  # as CSS defines it
FONT_SIZE = 16.0  # pixels in an em: the browsers' default

LENGTH = re.compile(r"\s*(?P<number>[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(?P<unit>[a-z]*|%)\s*", re.IGNORECASE)
_UNITS_AN_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "q": 101.6, "pt": 72, "pc": 6}
ABSOLUTE_UNITS = {"": 1.0, "px": 1.0} | {unit: PIXELS_AN_INCH / count for unit, count in _UNITS_AN_INCH.items()}
"""Pixels in each."""
_EMS = {"em": 1.0, "ex": 0.5, "ch": 0.5, "ic": 1.0}  # what CSS prescribes where the font isn't known


class Units(NamedTuple):
    """What relative lengths are measured by at one element, in user units."""

    viewport: Viewport = DEFAULT_VIEWPORT
    font_size: float = FONT_SIZE
    root_font_size: float = FONT_SIZE
    window: Viewport = DEFAULT_VIEWPORT
    """The outermost element's size, for `vw` and its like"""

    def measure(self, text: str | None, whole: float) -> float | None:
        """Return a length in user units, or None if it is missing or no length. A percentage is of `whole`."""
        match = LENGTH.fullmatch(text or "")
        if match is None:
            return None
        unit = match["unit"].lower()
        size = ABSOLUTE_UNITS.get(unit) or self._list_relative_units(whole).get(unit)
        return None if size is None else float(match["number"]) * size

    def _list_relative_units(self, whole: float) -> dict[str, float]:
        width, height = self.window
        wholes = {"%": whole, "vw": width, "vi": width, "vh": height, "vb": height}
        wholes |= {"vmin": min(width, height), "vmax": max(width, height)}
        return (
            {unit: size / 100 for unit, size in wholes.items()}
            | {unit: ems * self.font_size for unit, ems in _EMS.items()}
            | {f"r{unit}": ems * self.root_font_size for unit, ems in _EMS.items()}
        )
