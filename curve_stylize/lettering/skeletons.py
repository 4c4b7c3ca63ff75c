"""The notation in which our own glyphs are written: the path of the pen's middle.

A glyph is its advance, a colon, and its lines with "|" between them. A line is points "x,y", in 21sts of a capital's
height, with y upward from the baseline. The pen goes straight from point to point, except that those marked "~" only
pull it, as the control points of a quadratic B-spline. A line of one point is a dot.

In place of a line, "=o" borrows all the lines of the o. "=o 6,0" moves them, and "=o 6,0 0.5,1" first scales them. A
glyph that is only borrowed needs no advance.
"""

from collections.abc import Mapping

import numpy as np

from ..arrays import Complex2D
from .glyphs import Glyph

UNITS = 21
"""To a capital's height, as in Hershey's fonts."""
_ALONG_ARC = np.linspace(0, 1, 7)[1:]  # an arc turns by about a right angle, so no step turns by much over 15 degrees


def read_skeletons(written: Mapping[str, str], known: Mapping[str, Glyph]) -> dict[str, Glyph]:
    """Return the `known` glyphs with the `written` ones, each of which may borrow from any before it."""
    glyphs = dict(known)
    for character, text in written.items():
        if text.startswith("="):
            glyphs[character] = _read_borrowed(text, glyphs)
            continue
        advance, parts = text.split(":")
        lines: list[Complex2D] = []
        for part in map(str.strip, parts.split("|")):
            lines += _read_borrowed(part, glyphs).lines if part.startswith("=") else [_read_line(part) / UNITS]
        glyphs[character] = Glyph(lines, float(advance) / UNITS)
    return glyphs


def borrow(characters: str, lenders: str, placing: str = "") -> dict[str, str]:
    """Return skeletons in which each of the `characters` is the glyph of its counterpart among the `lenders`."""
    return {character: f"={lender} {placing}" for character, lender in zip(characters, lenders, strict=True)}


def _read_borrowed(text: str, glyphs: Mapping[str, Glyph]) -> Glyph:
    lender, *placing = text.removeprefix("=").split()
    shift = _read_point(placing[0]) / UNITS if placing else 0j
    scale = _read_point(placing[1]) if len(placing) > 1 else 1 + 1j
    glyph = glyphs[lender]
    lines = [shift + scale.real * line.real + 1j * scale.imag * line.imag for line in glyph.lines]
    return Glyph(lines, scale.real * glyph.advance)


def _read_point(word: str) -> complex:
    return complex(*map(float, word.lstrip("~").split(",")))


def _read_line(text: str) -> Complex2D:
    words = text.split()
    points = [_read_point(word) for word in words]
    is_control = [word.startswith("~") for word in words]
    line = points[:1]
    for index, point in enumerate(points[1:], start=1):
        if is_control[index]:
            end = (point + points[index + 1]) / 2 if is_control[index + 1] else points[index + 1]
            t = _ALONG_ARC
            line.extend((1 - t) ** 2 * line[-1] + 2 * t * (1 - t) * point + t**2 * end)
        elif not is_control[index - 1]:
            line.append(point)
    return np.array(line)
