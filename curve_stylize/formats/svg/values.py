"""Lengths, angles and lists in CSS values."""

import math
import re

from .calc import calculate, is_calculation
from .units import FONT_SIZE, Units, Viewport

NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
QUANTITY = re.compile(rf"({NUMBER.pattern})([a-zA-Z]*%?)")

_RADIANS = {"": math.tau / 360, "deg": math.tau / 360, "grad": math.tau / 400, "rad": 1, "turn": math.tau}


def read_length(text: str, whole: float, font_size: float = FONT_SIZE) -> float:
    """Return it in user units, or raise ValueError. A percentage is of `whole`."""
    if is_calculation(text):
        return calculate(text, lambda part: read_length(part, whole, font_size))
    length = Units(font_size=font_size, window=Viewport(whole, whole)).measure(text, whole)
    if length is None or not math.isfinite(length):
        raise ValueError(f"{text} is not a length")
    return length


def read_angle(text: str) -> float:
    """Return it in radians, or raise ValueError."""
    if is_calculation(text):
        return math.radians(calculate(text, lambda part: math.degrees(read_angle(part))))
    found = QUANTITY.fullmatch(text)
    if not found or found[2].lower() not in _RADIANS:
        raise ValueError(f"{text} is not an angle")
    return float(found[1]) * _RADIANS[found[2].lower()]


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
