"""Lengths, angles and lists in CSS values."""

import math
import re

from .calc import calculate, is_calculation

NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
QUANTITY = re.compile(rf"({NUMBER.pattern})([a-zA-Z]*%?)")
FONT_SIZE = 16.0
"""Pixels in an em: the browsers' default."""

_PIXELS = {
    "": 1,
    "px": 1,
    "in": 96,
    "cm": 96 / 2.54,
    "mm": 96 / 25.4,
    "q": 96 / 101.6,
    "pt": 4 / 3,
    "pc": 16,
    "rem": 16,
}
_EMS = {"em": 1, "ex": 0.5, "ch": 0.5}
_SHARES = ("%", "vw", "vh", "vi", "vb", "vmin", "vmax")
_RADIANS = {"": math.tau / 360, "deg": math.tau / 360, "grad": math.tau / 400, "rad": 1, "turn": math.tau}


def read_length(text: str, whole: float, font_size: float = FONT_SIZE) -> float:
    """Return it in user units, or raise ValueError. A percentage is of `whole`."""
    if is_calculation(text):
        return calculate(text, lambda part: read_length(part, whole, font_size))
    number, unit = _split_quantity(text)
    if unit in _PIXELS:
        return number * _PIXELS[unit]
    if unit in _EMS:
        return number * _EMS[unit] * font_size
    if unit in _SHARES:
        return number * whole / 100
    raise ValueError(f"{text} is not a length")


def read_angle(text: str) -> float:
    """Return it in radians, or raise ValueError."""
    if is_calculation(text):
        return math.radians(calculate(text, lambda part: math.degrees(read_angle(part))))
    number, unit = _split_quantity(text)
    if unit not in _RADIANS:
        raise ValueError(f"{text} is not an angle")
    return number * _RADIANS[unit]


def _split_quantity(text: str) -> tuple[float, str]:
    found = QUANTITY.fullmatch(text.strip())
    if not found or not math.isfinite(float(found[1])):
        raise ValueError(f"{text} is not a number")
    return float(found[1]), found[2].lower()


def split_values(text: str) -> list[str]:
    """Split it at commas and spaces, and after each call, but never inside brackets."""
    values = [""]
    depth = 0
    for piece in re.split(r"([()]|[\s,]+)", text):
        depth += (piece == "(") - (piece == ")")
        is_gap = piece.startswith(",") or piece[:1].isspace()
        if depth or not is_gap:
            values[-1] += piece
        if not depth and (is_gap or piece == ")"):
            values.append("")
    return [value for value in values if value]
