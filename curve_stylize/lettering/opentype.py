"""Reading a TrueType or OpenType file through HarfBuzz: its outlines, and which glyphs stand where for some text."""

import struct
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any

import numpy as np

from ..arrays import Complex2D
from ..errors import StylizeError
from .bidi import find_levels, order_from_left

_COLLECTION = b"ttcf"
_WEB_SIGNATURES = (b"wOFF", b"wOF2")
SIGNATURES = (b"\0\1\0\0", b"OTTO", b"true", _COLLECTION, *_WEB_SIGNATURES)
"""How such a file starts."""

_OUTLINE_TABLES = {b"glyf", b"CFF ", b"CFF2"}
_COLOUR_TABLES = {b"COLR", b"CBDT", b"sbix", b"SVG "}
_BITMAP_TABLES = {b"EBDT", b"bdat"}
_NEEDED_TABLES = {b"cmap", b"head", b"hhea", b"hmtx", b"maxp"}
_DAMAGED = "The file is damaged or incomplete. Get a new copy"
_NO_HARFBUZZ = (
    "TTF and OTF fonts need the uharfbuzz library, which is not installed, and is not made for Windows on ARM. "
    "In Blender, add a Text object in this font and press Animate"
)

_FARTHEST_POINT = 12  # ems from a glyph's origin; the widest ligature, a whole Arabic phrase, is about ten
_HIGHEST_POINT = 5  # ems above or below the baseline; the tallest flourishes and brackets reach about three
_MOST_NODES = 10_000  # in a glyph, which bounds the time to trace it; a rough brush letter has a thousand or two
_FLAT_CAPITALS = "HEITLN\N{CYRILLIC CAPITAL LETTER EN}\N{GREEK CAPITAL LETTER ETA}"  # round ones overshoot
_USUAL_CAPITAL = 0.7  # ems, for a font that has no capitals
_LIKELY_CAPITALS = (0.2, 2.0)  # ems; a height outside these is a mistake in the font
_TOLERANCE = 0.0007  # capital heights by which a chord may stray: under a pixel, for a letter that fills a screen
_NO_LIGATURES = {"liga": False, "clig": False}


@dataclass(frozen=True)
class ShapedGlyph:
    """Lengths are in capital heights."""

    number: int
    """In the font, or 0 if it has none for the character"""
    index: int
    """Of its first character in the row"""
    advance: float
    offset: complex
    is_right_to_left: bool


class Typeface:
    """Raises a StylizeError that gives the cause, if the file's `data` can't be written with."""

    def __init__(self, data: bytes) -> None:
        _check_tables(data)
        harfbuzz = _import_harfbuzz()
        face = harfbuzz.Face(data)
        if not (face.glyph_count and len(face.unicodes)):
            raise StylizeError(_DAMAGED)
        self._font = harfbuzz.Font(face)
        self._em = face.upem
        self._capital = self._measure_capital()
        _left, bottom, _right, top = struct.unpack_from(">4h", face.reference_table("head").data.ljust(44), 36)
        self.full_height = (top - bottom) / self._capital
        """Of the box that the font gives for all of its glyphs, in capital heights"""

    def _measure_capital(self) -> float:
        """In the font's units."""
        least, most = _LIKELY_CAPITALS
        for number in filter(None, map(self._font.get_nominal_glyph, map(ord, _FLAT_CAPITALS))):
            extents = self._font.get_glyph_extents(number)
            if extents and least < extents.y_bearing / self._em < most:
                return float(extents.y_bearing)
        return _USUAL_CAPITAL * self._em

    def has(self, character: str) -> bool:
        return bool(self._font.get_nominal_glyph(ord(character)))

    def read_rings(self, number: int) -> list[Complex2D]:
        """Return a glyph's contours, in capital heights."""
        from ..formats.svg.flattening import flatten_contours  # the SVG libraries are slow to import
        from ..formats.svg.path_data import Contours

        contours = Contours()
        self._font.draw_glyph(number, _make_pen(), contours)
        if not contours.nodes:
            return []
        if len(contours.nodes) > _MOST_NODES:
            raise StylizeError(f"It has {len(contours.nodes):,} points, and the limit is {_MOST_NODES:,}")
        points = np.array([*contours.nodes, *contours.handles]) / self._em
        farthest = np.abs(points).max()
        if not (farthest < _FARTHEST_POINT and np.abs(points.imag).max() < _HIGHEST_POINT):
            raise StylizeError(f"It has a coordinate {farthest:.0f} times the font's size, so the font is damaged")
        (subpaths,) = flatten_contours([contours], [_TOLERANCE * self._capital])
        return [subpath.points / self._capital for subpath in subpaths if len(subpath.points) > 2]

    def shape(self, row: str, has_ligatures: bool = True) -> list[ShapedGlyph]:
        """Return a row's glyphs from left to right."""
        levels = find_levels(row)
        kinds = list(zip(levels, _find_scripts(row), strict=True))
        runs = [list(run) for _kind, run in groupby(range(len(row)), kinds.__getitem__)]
        codes = [ord(character) for character in row]
        harfbuzz = _import_harfbuzz()
        glyphs = []
        for rank in order_from_left([levels[run[0]] for run in runs]):
            start = runs[rank][0]
            is_backward = levels[start] % 2 == 1
            buffer = harfbuzz.Buffer()
            buffer.add_codepoints(codes, start, len(runs[rank]))
            buffer.direction = "rtl" if is_backward else "ltr"
            buffer.language = "und"  # rather than this machine's, so that a file looks the same everywhere
            buffer.cluster_level = harfbuzz.BufferClusterLevel.MONOTONE_CHARACTERS
            buffer.flags = harfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
            buffer.guess_segment_properties()
            harfbuzz.shape(self._font, buffer, {} if has_ligatures else _NO_LIGATURES)
            for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or [], strict=True):
                advance = place.x_advance / self._capital
                offset = complex(place.x_offset, place.y_offset) / self._capital
                glyphs.append(ShapedGlyph(info.codepoint, info.cluster, advance, offset, is_backward))
        return glyphs


def _import_harfbuzz() -> Any:
    try:
        import uharfbuzz
    except ImportError as error:
        raise StylizeError(_NO_HARFBUZZ) from error
    return uharfbuzz


def _check_tables(data: bytes) -> None:
    """HarfBuzz reads what it can of any file, and never says what was wrong."""
    if data.startswith(_WEB_SIGNATURES):
        raise StylizeError("It is compressed for the web (WOFF). Use the same font's TTF or OTF file")
    if not data.startswith(SIGNATURES):
        raise StylizeError("It is damaged, or is not a TrueType or OpenType font")
    try:
        (start,) = struct.unpack_from(">I", data, 12) if data.startswith(_COLLECTION) else (0,)
        (count,) = struct.unpack_from(">H", data, start + 4)
        tables = [struct.unpack_from(">4s4xII", data, start + 12 + 16 * row) for row in range(count)]
    except struct.error as error:
        raise StylizeError(_DAMAGED) from error
    if any(offset + length > len(data) for _tag, offset, length in tables):
        raise StylizeError(_DAMAGED)
    tags = {tag for tag, _offset, length in tables if length}
    if tags & _COLOUR_TABLES:
        raise StylizeError("It is a colour font, whose letters are pictures. Use a font of plain outlines")
    if tags & _BITMAP_TABLES and not tags & _OUTLINE_TABLES:
        raise StylizeError("It is a bitmap font, whose letters are pixels. Use a font of outlines")
    if not (tags & _OUTLINE_TABLES and tags >= _NEEDED_TABLES):
        raise StylizeError(_DAMAGED)


def _find_scripts(row: str) -> list[str | None]:
    """Spaces, digits and marks belong to the script before them, or else to the first."""
    own = [_find_script(character) for character in row]
    script = next(filter(None, own), None)
    return [script := found or script for found in own]


@cache
def _find_script(character: str) -> str | None:
    buffer = _import_harfbuzz().Buffer()
    buffer.add_codepoints([ord(character)])
    buffer.guess_segment_properties()
    return buffer.script


@cache
def _make_pen() -> Any:
    """It draws into `Contours`. HarfBuzz makes quadratic curves cubic for it."""

    def move(x: float, y: float, contours: Any) -> None:
        contours.starts.append(len(contours.nodes))
        contours.closed.append(True)
        line(x, y, contours)

    def line(x: float, y: float, contours: Any) -> None:
        contours.nodes.append(complex(x, y))

    def curve(x1: float, y1: float, x2: float, y2: float, x: float, y: float, contours: Any) -> None:
        contours.handles.extend([complex(x1, y1), complex(x2, y2)])
        contours.curve_ends.append(len(contours.nodes))
        line(x, y, contours)

    pen = _import_harfbuzz().DrawFuncs()
    pen.set_move_to_func(move)
    pen.set_line_to_func(line)
    pen.set_cubic_to_func(curve)
    return pen
