"""Reading the glyphs and the kerning of a font in the SVG font format."""

from itertools import product
from xml.etree.ElementTree import Element

import numpy as np

from ..arrays import Complex2D
from ..errors import StylizeError
from ..formats.svg import paths, xml
from .doubles import cut_way_back, drop_doubles
from .glyphs import Glyph, Kerning
from .opentype import SIGNATURES

_IS_OUTLINE_FONT = "It is an outline font, which must be a .ttf or .otf file. An SVG font must be single-stroke"
_MOST_CLOSED = 0.8  # of the letters; in a single-stroke font only a few, such as O, are all closed lines
_MOST_RINGS = 0.3  # of the letters, which may still be closed once the lines that only come back have been cut
_LARGEST_GLYPH = 50  # capital heights; the longest flourish is a few
_MOST_KERNING_PAIRS = 2_000_000
_FLAT_CAPITALS = "HEITLN"  # round ones overshoot the capital height


def read_svg_font(data: bytes) -> tuple[dict[str, Glyph], Kerning]:
    """Raise a ValueError if it is no single-stroke SVG font."""
    font = _find_font_element(data)
    # Reversed, so that the first of two glyphs for one character wins.
    elements = {glyph.get("unicode", ""): glyph for glyph in reversed(font.findall(xml.tag("glyph")))}
    characters = [text for text in elements if len(text) == 1]  # and so no ligatures
    lines = {character: _read_lines(elements[character]) for character in characters}
    is_all_closed = _share_closed(lines) > _MOST_CLOSED
    lines = {character: [cut_way_back(line) for line in lines[character]] for character in characters}
    if is_all_closed and _share_closed(lines) > _MOST_RINGS:
        raise StylizeError(_IS_OUTLINE_FONT)
    height = _measure_capital_height(lines)
    usual_advance = font.get("horiz-adv-x", "0")
    advances = {character: float(elements[character].get("horiz-adv-x", usual_advance)) for character in characters}
    if not (height > 0 and np.isfinite(list(advances.values())).all()):
        raise StylizeError("Its letters have no height, or no usable width")
    for character in characters:
        reach = max([abs(advances[character]), *(np.abs(line).max() for line in lines[character])])
        if not reach <= _LARGEST_GLYPH * height:
            raise StylizeError(f"Its {character!r} reaches past the limit of {_LARGEST_GLYPH} capital heights")
    glyphs = {
        character: Glyph(drop_doubles([line / height for line in lines[character]]), advances[character] / height)
        for character in characters
    }
    by_name = {glyph.get("glyph-name"): text for text, glyph in elements.items()}
    return glyphs, _read_kerning(font, by_name, height)


def _find_font_element(data: bytes) -> Element:
    if data.startswith(SIGNATURES):
        raise StylizeError(_IS_OUTLINE_FONT)
    font = next(xml.parse(data).iter(xml.tag("font")), None)
    if font is None:
        raise StylizeError("It is a picture, not an SVG font")
    return font


def _read_lines(glyph: Element) -> list[Complex2D]:
    """In the font's units. A closed one ends on its first point."""
    subpaths = paths.flatten_shape("path", glyph.attrib)
    return [np.append(points, points[0]) if is_closed else points for points, is_closed in subpaths]


def _list_letters(glyph_lines: dict[str, list[Complex2D]]) -> list[list[Complex2D]]:
    letters = [lines for character, lines in glyph_lines.items() if character.isalnum() and lines]
    if not letters:
        raise StylizeError("It has no letters")
    return letters


def _share_closed(glyph_lines: dict[str, list[Complex2D]]) -> float:
    """The share of the letters whose lines are all closed."""
    return float(np.mean([all(line[0] == line[-1] for line in lines) for lines in _list_letters(glyph_lines)]))


def _measure_capital_height(glyph_lines: dict[str, list[Complex2D]]) -> float:
    """In the font's units."""
    capitals = [glyph_lines[character] for character in _FLAT_CAPITALS if glyph_lines.get(character)]
    tops = [max(line.imag.max() for line in lines) for lines in capitals or _list_letters(glyph_lines)]
    return float(np.median(tops))


def _read_kerning(font: Element, by_name: dict[str | None, str], height: float) -> Kerning:
    kerning: dict[tuple[str, str], float] = {}
    listed = 0
    for rule in reversed(font.findall(xml.tag("hkern"))):  # the first rule for a pair wins
        lefts = _list_characters(rule.get("g1", ""), rule.get("u1", ""), by_name)
        rights = _list_characters(rule.get("g2", ""), rule.get("u2", ""), by_name)
        listed += len(lefts) * len(rights)
        if listed > _MOST_KERNING_PAIRS:
            raise StylizeError(f"It has more than the limit of {_MOST_KERNING_PAIRS:,} kerning pairs")
        amount = -float(rule.get("k", 0)) / height  # SVG gives the room to take away
        if not abs(amount) <= _LARGEST_GLYPH:
            raise StylizeError(f"It has a kerning past the limit of {_LARGEST_GLYPH} capital heights")
        kerning |= dict.fromkeys(product(lefts, rights), amount)
    return kerning


def _list_characters(names: str, characters: str, by_name: dict[str | None, str]) -> list[str]:
    """One side of a kerning rule, from its two lists with commas between. A lone comma stands for itself."""
    named = [by_name.get(name.strip(), "") for name in names.split(",")]
    listed = [characters] if len(characters) == 1 else characters.split(",")
    return [character for character in named + listed if character]
