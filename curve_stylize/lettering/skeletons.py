"""The notation in which our own glyphs are written: the path of the pen's middle.

A glyph is its advance, a colon, and its lines with "|" between them. A line is points "x,y", in 21sts of a capital's
height, with y upward from the baseline. The pen goes straight from point to point, except that those marked "~" only
pull it, as the control points of a quadratic B-spline. A line of one point is a dot.
"""

from collections.abc import Mapping

import numpy as np

from ..arrays import Complex2D
from .glyphs import Glyph

UNITS = 21
"""To a capital's height, as in Hershey's fonts."""
_ALONG_ARC = np.linspace(0, 1, 7)[1:]  # an arc turns by about a right angle, so no step turns by much over 15 degrees


def read_skeletons(written: Mapping[str, str]) -> dict[str, Glyph]:
    glyphs = {}
    for character, text in written.items():
        advance, lines = text.split(":")
        glyphs[character] = Glyph([_read_line(line) / UNITS for line in lines.split("|")], float(advance) / UNITS)
    return glyphs


def _read_line(text: str) -> Complex2D:
    words = text.split()
    points = [complex(*map(float, word.lstrip("~").split(","))) for word in words]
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
