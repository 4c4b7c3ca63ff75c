"""The CSS properties that we read: their initial values, and which values are valid."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from .colours import is_colour, is_paint, parse_link
from .transforms import Box, parse_transform
from .units import FONT_SIZE
from .values import NUMBER, read_length, split_values

INHERITED = {
    "fill": "black",
    "fill-opacity": "1",
    "fill-rule": "nonzero",
    "stroke": "none",
    "stroke-width": "1",
    "stroke-opacity": "1",
    "stroke-dasharray": "none",
    "stroke-linecap": "butt",
    "stroke-linejoin": "miter",
    "stroke-miterlimit": "4",
    "paint-order": "normal",
    "font-size": "16",
    "vector-effect": "none",
    "clip-rule": "nonzero",
    "color": "black",
    "visibility": "visible",
    "marker-start": "none",
    "marker-mid": "none",
    "marker-end": "none",
}
"""What a shape is painted with, and the initial values. All but `vector-effect` pass from parent to child."""
NOT_INHERITED = {
    "vector-effect": "none",
    "display": "inline",
    "opacity": "1",
    "overflow": "hidden",
    "clip-path": "none",
    "mask": "none",
    "filter": "none",
    "mix-blend-mode": "normal",
    "stop-color": "black",
    "stop-opacity": "1",
    "transform": "none",
    "transform-origin": "0 0",
    "transform-box": "view-box",
}
INITIAL = INHERITED | NOT_INHERITED
CSS_GEOMETRY = ("x", "y", "width", "height", "rx", "ry", "cx", "cy", "r")
"""The lengths of a shape that CSS can set too."""
MARKERS = ("marker-start", "marker-mid", "marker-end")
WIDE_KEYWORDS = ("inherit", "initial", "unset", "revert", "revert-layer")
"""Every property takes these."""
FONT_SIZES = {
    "xx-small": "9",
    "x-small": "10",
    "small": "13",
    "medium": "16",
    "large": "18",
    "x-large": "24",
    "xx-large": "32",
    "smaller": "83.3%",
    "larger": "120%",
}


class Declaration(NamedTuple):
    name: str
    value: str
    is_important: bool


def _is_number(text: str, least: float = -float("inf")) -> bool:
    try:
        return read_length(text, whole=1) >= least
    except ValueError:
        return False


def _is_size(text: str) -> bool:
    return _is_number(text, least=0)


def _is_paint_order(text: str) -> bool:
    parts = text.split()
    return text == "normal" or (len(set(parts)) == len(parts) and set(parts) <= {"fill", "stroke", "markers"})


_KEYWORDS = {
    "fill-rule": ("nonzero", "evenodd"),
    "clip-rule": ("nonzero", "evenodd"),
    "stroke-linecap": ("butt", "round", "square"),
    "stroke-linejoin": ("miter", "round", "bevel"),  # browsers have neither `arcs` nor `miter-clip`
    "visibility": ("visible", "hidden", "collapse"),
    "vector-effect": ("none", "non-scaling-stroke"),
}
_TESTS: dict[str, Callable[[str], bool]] = {
    **dict.fromkeys(("fill", "stroke"), is_paint),
    **dict.fromkeys(("color", "stop-color"), is_colour),
    **dict.fromkeys(("opacity", "fill-opacity", "stroke-opacity", "stop-opacity"), _is_number),
    **dict.fromkeys(MARKERS, lambda text: text == "none" or parse_link(text) is not None),
    "stroke-width": _is_size,
    "stroke-miterlimit": lambda text: bool(NUMBER.fullmatch(text)) and float(text) >= 1,
    "stroke-dasharray": lambda text: text == "none" or all(map(_is_size, split_values(text))),
    "paint-order": _is_paint_order,
    "font-size": lambda text: text in FONT_SIZES or _is_size(text),
    "transform": lambda text: parse_transform(text, Box(0, 0, 1, 1), FONT_SIZE, is_css=True) is not None,
}


@lru_cache(maxsize=4096)
def check_value(name: str, value: str) -> str | None:
    """Return the value, in lower case if it is a keyword. Return None if a browser would ignore it."""
    lower = value.lower()
    if lower in (*WIDE_KEYWORDS, *_KEYWORDS.get(name, ())):
        return lower
    if "var(" in lower or name.startswith("--"):  # it can't be judged until the variables are known
        return value
    if lower in ("none", "currentcolor") or lower.startswith("context-") or name == "paint-order":
        value = lower
    is_valid = value and name not in _KEYWORDS and (name not in _TESTS or _TESTS[name](value))
    return value if is_valid else None
