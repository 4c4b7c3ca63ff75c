"""CSS colours, and SVG's paints."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...colouring import to_linear, to_srgb

Colour = tuple[float, float, float, float]
"""sRGB and alpha, from 0 to 1."""

CONTEXT_PAINTS = {"context-fill": "fill", "context-stroke": "stroke"}
"""Each stands for this property of the `use` that shows the shape."""

_LINK = re.compile(r"""url\(\s*['"]?(?P<address>[^'")]*?)['"]?\s*\)\s*(?P<fallback>.*)""", re.I | re.S)
_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_SHARE = re.compile(r"(?:^|\s)([\d.]+)%(?=\s*$)|^\s*([\d.]+)%")
# These spare most files the import of a CSS parser.
_COMMON = {"black": "#000", "white": "#fff", "red": "#f00", "green": "#008000", "blue": "#00f"}
_SYSTEM = {"canvas": "#fff", "canvastext": "#000"}

_D65 = (0.3127, 0.3290)
_D50 = (0.3457, 0.3585)
_GAMUTS = {
    "srgb-linear": ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06), _D65),
    "display-p3": ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06), _D65),
    "a98-rgb": ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06), _D65),
    "rec2020": ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046), _D65),
    "prophoto-rgb": ((0.734699, 0.265301), (0.159597, 0.840403), (0.036598, 0.000105), _D50),
}
"""The chromaticities of red, green, blue and white."""
_GAMMAS = {"srgb-linear": 1.0, "a98-rgb": 563 / 256, "rec2020": 2.4, "prophoto-rgb": 1.8}
_XYZ_OF = {"lab": "xyz-d50", "lch": "xyz-d50", "oklab": "xyz-d65", "oklch": "xyz-d65", "xyz": "xyz-d65"}
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])


class Link(NamedTuple):
    """A `url()` value."""

    id: str
    fallback: str
    """The paint to use if the link leads nowhere, or nothing"""


def parse_link(text: str) -> Link | None:
    found = _LINK.match(text)
    return Link(found["address"].removeprefix("#"), found["fallback"]) if found else None


def is_colour(text: str) -> bool:
    return "currentcolor" in text.lower() or parse_colour(text) is not None


def is_paint(text: str) -> bool:
    if link := parse_link(text):
        return link.fallback in ("", "none") or is_colour(link.fallback)
    return text.lower() in ("none", *CONTEXT_PAINTS) or is_colour(text)


@lru_cache(maxsize=4096)
def parse_colour(text: str) -> Colour | None:
    """Return None if it is no colour. One that sRGB can't show is clipped to it."""
    text = text.lower().partition("icc-color(")[0].strip()
    text = _COMMON.get(text) or _SYSTEM.get(text, text)
    if _HEX.fullmatch(text):
        digits = text[1:] if len(text) > len("#rgba") else "".join(2 * digit for digit in text[1:])
        red, green, blue, alpha = bytes.fromhex(digits.ljust(8, "f"))
        return red / 255, green / 255, blue / 255, alpha / 255
    if text == "none" or text.startswith("url("):
        return None
    if text.startswith("light-dark("):
        return parse_colour(_split_arguments(text)[0])
    if text.startswith("color-mix("):
        return _mix(_split_arguments(text)[-2:])

    from tinycss2 import color4

    colour = color4.parse_color(text)
    if colour is None or isinstance(colour, str):
        return None
    colour = colour.to("srgb" if colour.space in ("hsl", "hwb") else _XYZ_OF.get(colour.space, colour.space))
    red, green, blue = _to_srgb(colour.space, np.array(colour.coordinates)).clip(0, 1).tolist()
    return red, green, blue, colour.alpha


def format_colour(colour: Colour) -> str:
    """Return it in a form that every reader of SVG knows."""
    red, green, blue = (round(255 * channel) for channel in colour[:3])
    return f"#{red:02x}{green:02x}{blue:02x}" if colour[3] == 1 else f"rgba({red},{green},{blue},{colour[3]:.3g})"


def _split_arguments(call: str) -> list[str]:
    import tinycss2

    arguments = [""]
    for token in getattr(tinycss2.parse_one_component_value(call), "arguments", []):
        if token == ",":
            arguments.append("")
        else:
            arguments[-1] += token.serialize()
    return arguments


def _mix(parts: list[str]) -> Colour | None:
    """Mix two colours, each with an optional percentage. It is done in sRGB, whichever space was asked for."""
    colours = [parse_colour(_SHARE.sub("", part)) for part in parts]
    if len(colours) != 2 or None in colours:
        return None
    first, second = (float(found[1] or found[2]) / 100 if (found := _SHARE.search(part)) else None for part in parts)
    if first is None:
        first = 0.5 if second is None else 1 - second
    shares = np.array([first, 1 - first if second is None else second])
    channels = np.array(colours)
    weights = shares * channels[:, 3]
    red, green, blue = (weights @ channels[:, :3] / (weights.sum() or 1)).tolist()
    return red, green, blue, float(weights.sum() / max(shares.sum(), 1))


def _to_srgb(space: str, coordinates: Floats) -> Floats:
    """Convert (3,) from an RGB or XYZ space."""
    if space == "srgb":
        return coordinates
    if space in _GAMUTS:
        size = np.abs(coordinates)
        linear = size ** _GAMMAS[space] if space in _GAMMAS else to_linear(size)
        coordinates = _rgb_to_xyz(space) @ np.copysign(linear, coordinates)
    if space in ("xyz-d50", "prophoto-rgb"):
        gains = (_BRADFORD @ _as_xyz(*_D65)) / (_BRADFORD @ _as_xyz(*_D50))
        coordinates = np.linalg.solve(_BRADFORD, gains * (_BRADFORD @ coordinates))
    linear = np.linalg.solve(_rgb_to_xyz("srgb-linear"), coordinates)
    return to_srgb(linear)


def _as_xyz(x: float, y: float) -> Floats:
    return np.array([x, y, 1 - x - y]) / y


def _rgb_to_xyz(space: str) -> Floats:
    """Return the (3, 3) matrix for linear values."""
    *primaries, white = (_as_xyz(*chromaticity) for chromaticity in _GAMUTS[space])
    columns = np.column_stack(primaries)
    return columns * np.linalg.solve(columns, white)
