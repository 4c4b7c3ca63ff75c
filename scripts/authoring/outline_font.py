"""A generated TrueType font that has just the letters of "Hello", so that the manual shows nobody else's font."""

import struct
from itertools import pairwise

import numpy as np
import shapely

from curve_stylize.geometry.areas import list_rings

from .pen import curve, line

_EM = 1000
_SLANT = 0.18
_NIB = np.exp(0.5j) * (52 * np.cos(np.linspace(0, 2 * np.pi, 16)) + 15j * np.sin(np.linspace(0, 2 * np.pi, 16)))
_LETTERS = {
    "H": (720, [line(130 + 700j, 130), line(570 + 700j, 570), line(130 + 360j, 570 + 360j)]),
    "e": (470, [curve(100 + 220j, 290 + 270j, 360 + 390j, 260 + 450j, 100 + 300j, 190 + 15j, 400 + 110j, count=60)]),
    "l": (290, [np.append(110 + 740j, curve(110 + 160j, 125 + 40j, 180 + 10j, 260 + 70j))]),
    "o": (520, [250 + 230j + 165 * np.cos(np.linspace(0, 2 * np.pi)) + 220j * np.sin(np.linspace(0, 2 * np.pi))]),
}
"""Each letter's advance, and the lines along which the nib is swept."""


def _sweep_nib(lines: list[np.ndarray]) -> list[np.ndarray]:
    """Return the letter's outlines."""
    slanted = [points + _SLANT * points.imag for points in lines]
    steps = [np.append(a + _NIB, b + _NIB) for points in slanted for a, b in pairwise(points)]
    hulls = [shapely.multipoints(np.column_stack([step.real, step.imag])).convex_hull for step in steps]
    return list_rings(shapely.orient_polygons(shapely.union_all(hulls)))


def _encode_glyph(rings: list[np.ndarray]) -> bytes:
    points = np.concatenate(rings).round()
    x, y = points.real.astype(int), points.imag.astype(int)
    header = struct.pack(">5h", len(rings), x.min(), y.min(), x.max(), y.max())
    ends = struct.pack(f">{len(rings) + 1}H", *(np.cumsum([len(ring) for ring in rings]) - 1), 0)
    steps = np.diff([x, y], prepend=0).astype(">i2").tobytes()
    glyph = header + ends + b"\1" * len(points) + steps
    return glyph + bytes(len(glyph) % 2)


def make_font() -> bytes:
    """Return the content of a .ttf file."""
    glyphs = [b"", *(_encode_glyph(_sweep_nib(lines)) for _, lines in _LETTERS.values())]
    advances = [_EM // 2, *(advance for advance, _ in _LETTERS.values())]
    left_edges = [glyph[2:4] or bytes(2) for glyph in glyphs]
    groups = b"".join(struct.pack(">3I", ord(each), ord(each), index) for index, each in enumerate(_LETTERS, 1))
    head = (0x10000, 0, 0, 0x5F0F3CF5, 0, _EM, 0, 0, 0, -200, 800, 900, 0, 8, 2, 1, 0)
    tables = {
        "cmap": struct.pack(">4HI2H3I", 0, 1, 3, 10, 12, 12, 0, 16 + len(groups), 0, len(_LETTERS)) + groups,
        "glyf": b"".join(glyphs),
        "head": struct.pack(">4I2H2q4h2H3h", *head),
        "hhea": struct.pack(">I2h26xH", 0x10000, 900, -200, len(glyphs)),
        "hmtx": b"".join(struct.pack(">H", width) + edge for width, edge in zip(advances, left_edges, strict=True)),
        "loca": np.cumsum([0, *map(len, glyphs)]).astype(">u4").tobytes(),
        "maxp": struct.pack(">I3H22x", 0x10000, len(glyphs), 1000, 16),
        "name": struct.pack(">9H", 0, 1, 18, 3, 1, 0x409, 1, 6, 0) + "Nib".encode("utf-16-be"),
        "post": struct.pack(">I28x", 0x30000),
    }
    directory, content = struct.pack(">IH6x", 0x10000, len(tables)), b""
    for tag, table in tables.items():
        directory += struct.pack(">4s4x2I", tag.encode(), 12 + 16 * len(tables) + len(content), len(table))
        content += table + bytes(-len(table) % 4)
    return directory + content
