"""Putting a bundled face together: Hershey's ASCII, our mended glyphs, and our letters and signs beyond it."""

from collections.abc import Mapping

import numpy as np

from . import blackletter_letters, print_letters, script_letters
from .blackletter import BLACKLETTER
from .glyphs import Glyph
from .hershey import load_hershey_glyphs
from .mended import PRINT, SCRIPT, SIGNS
from .signs import SHARED_SIGNS, SMALL_FORMS
from .skeletons import UNITS, read_skeletons

# In the units of `skeletons`.
_PRINT_HEIGHTS = [-7, 0, 14, 21, 28]  # a descender, the baseline, a small letter, a capital, and room above
_SCRIPT_HEIGHTS = [-10, 0, 9, 19, 26]  # the same for small Greek letters in the script
_DASH_DROP = 2.5  # from the middle of the print's small letters to the middle of the script's
_DASH_BEARING = 1.5  # more on each side, or a dash would look like the join between two letters

_SLANT = 0.3  # the script's, to the right for each of height
_SLANT_PIVOT = 0.25  # capital heights; what is at this height stays between its neighbours
_SMALL_GREEK_WIDTH = 0.72  # of the print's, so that a bowl is about as wide as the script's o
_DASHES = "-\N{EN DASH}\N{EM DASH}\N{MIDDLE DOT}"


def make_print() -> dict[str, Glyph]:
    glyphs = _start_from("futural")
    return _add(glyphs, PRINT, print_letters.LATIN, print_letters.CYRILLIC, print_letters.GREEK, SMALL_FORMS)


def make_blackletter() -> dict[str, Glyph]:
    letters = blackletter_letters
    return _add(_start_from("gothiceng"), BLACKLETTER, letters.LATIN, letters.CYRILLIC, letters.GREEK, SMALL_FORMS)


def make_script() -> dict[str, Glyph]:
    """Its signs and its Greek are the print's, slanted. Greek is not joined, as in most people's writing."""
    upright = make_print()
    glyphs = _start_from("scripts")
    for character in (*SHARED_SIGNS, *print_letters.GREEK):
        glyph = upright[character]
        if character in _DASHES:
            glyph = _place_dash(glyph)
        glyphs[character] = _slant(_shrink_to_script(glyph) if character.islower() else glyph)
    return _add(glyphs, SCRIPT, script_letters.LATIN, script_letters.CYRILLIC, SMALL_FORMS)


def _start_from(hershey_name: str) -> dict[str, Glyph]:
    return _add(load_hershey_glyphs(hershey_name), SIGNS, SHARED_SIGNS)


def _add(glyphs: dict[str, Glyph], *tables: Mapping[str, str]) -> dict[str, Glyph]:
    for table in tables:
        glyphs = read_skeletons(table, glyphs)
    return glyphs


def _place_dash(glyph: Glyph) -> Glyph:
    shift = complex(_DASH_BEARING, -_DASH_DROP) / UNITS
    return Glyph([line + shift for line in glyph.lines], glyph.advance + 2 * shift.real)


def _shrink_to_script(glyph: Glyph) -> Glyph:
    lines = [
        _SMALL_GREEK_WIDTH * line.real + 1j * np.interp(line.imag * UNITS, _PRINT_HEIGHTS, _SCRIPT_HEIGHTS) / UNITS
        for line in glyph.lines
    ]
    return Glyph(lines, _SMALL_GREEK_WIDTH * glyph.advance)


def _slant(glyph: Glyph) -> Glyph:
    lines = [line + _SLANT * (line.imag - _SLANT_PIVOT) for line in glyph.lines]
    return Glyph(lines, glyph.advance, is_joinable=False)
