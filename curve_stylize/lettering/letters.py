"""One character as a writer makes it: its body now, and its dots, bars and accents when the word is done."""

import unicodedata
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Complex2D
from ..geometry.polyline import resample
from .accents import ABOVE, ACCENTS, ACUTE, BAR, SLASH, TICK, draw_accent
from .fonts import Font

_SPELLINGS = {  # for characters that Unicode doesn't decompose
    "ø": "o" + SLASH,
    "Ø": "O" + SLASH,
    "đ": "d" + BAR,
    "Đ": "D" + BAR,
    "ð": "d" + BAR,
    "Ð": "D" + BAR,
    "ħ": "h" + BAR,
    "Ħ": "H" + BAR,
    "ł": "l" + TICK,
    "Ł": "L" + TICK,
    "æ": "ae",
    "Æ": "AE",
    "œ": "oe",
    "Œ": "OE",
    "ß": "ss",
    "\N{LEFT SINGLE QUOTATION MARK}": "'",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
    "\N{SINGLE LOW-9 QUOTATION MARK}": ",",
    "\N{LEFT DOUBLE QUOTATION MARK}": '"',
    "\N{RIGHT DOUBLE QUOTATION MARK}": '"',
    "\N{DOUBLE LOW-9 QUOTATION MARK}": '"',
    "\N{HYPHEN}": "-",
    "\N{NON-BREAKING HYPHEN}": "-",
    "\N{EN DASH}": "-",
    "\N{EM DASH}": "-",
    "\N{MINUS SIGN}": "-",
}
_UPRIGHT_SIGNS = {"¿": "?", "¡": "!"}
_GUILLEMETS = {  # how many chevrons, and which way along the row they point
    "«": (2, -1),
    "»": (2, 1),
    "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}": (1, -1),
    "\N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK}": (1, 1),
}
_DOTLESS_I = "\N{LATIN SMALL LETTER DOTLESS I}"
_DOTTED = "ij\N{CYRILLIC SMALL LETTER BYELORUSSIAN-UKRAINIAN I}\N{CYRILLIC SMALL LETTER JE}"
_EXES = "x\N{CYRILLIC SMALL LETTER HA}"
_CROSSED = "эєґћђџłđ"  # in a script, the last line of these waits for the end of the word

# These were chosen by eye on the bundled fonts.
_INVERTED_TOP = 0.7  # capital heights; an inverted sign hangs from here, to below the baseline
_LARGEST_DOT = 0.125  # capital heights across; fonts draw a dot as a small ring, where a pen only touches
_FLOATING = 1.03  # times the letter's height; a line that is all above this is a dot or an accent
_STEEPEST_CROSSBAR = 0.35  # its height over its width
_AT_EXIT = 0.9  # of a letter's advance; past this lies its join to the next
_LOWEST_CROSSBAR = 0.6  # x-heights; a lower level line is a foot or a join
_TONOS_PROBES = 40  # along each line of a capital, to find its edge beside the accent

# In capital heights.
_CHEVRON = np.array([-0.085 + 0.18j, 0.085, -0.085 - 0.18j])  # from its middle, pointing right, and drawn downward
_CHEVRON_PITCH = 0.24  # which keeps two apart under a broad nib
_CHEVRON_BEARING = 0.22  # from its middle to the next letter
_TONOS = np.array([0.05 + 1.03j, 0.78j])  # from its foot's place along the row
_TONOS_CLEARANCE = 0.22  # from its foot to the capital
_TONOS_BEARING = 0.1  # and to the letter before
_SCRIPT_SLANT = 0.25  # to the right, for each of height


@dataclass(frozen=True)
class Letter:
    base: str
    """The character without its accents"""
    body: list[Complex2D]
    delayed: list[Complex2D]
    """The lines that are written when the word is done"""
    advance: float
    is_joinable: bool = True


def spell(cluster: str, font: Font) -> list[Letter] | None:
    """Return the letters for a character with its combining accents, or None if the font can't make it."""
    composed = unicodedata.normalize("NFC", cluster)
    if composed in font.glyphs:
        return [_read_letter(composed, font)]
    decomposed = unicodedata.normalize("NFKD", cluster)
    parts = "".join(_SPELLINGS.get(part, part) for part in decomposed)
    letters: list[Letter] = []
    for part in parts:
        if letter := _make_letter(part, font):
            letters.append(letter)
        elif part in ACCENTS and letters and letters[-1].body:
            letters[-1] = _add_accent(letters[-1], part, font)
        else:
            return None
    return letters


def _make_letter(character: str, font: Font) -> Letter | None:
    """From its own glyph, or else from another's. None for an accent, or if there is no such glyph."""
    if character in font.glyphs and not unicodedata.combining(character):
        return _read_letter(character, font)
    if character in _UPRIGHT_SIGNS and _UPRIGHT_SIGNS[character] in font.glyphs:
        sign = _read_letter(_UPRIGHT_SIGNS[character], font)
        corner = complex(sign.advance, _INVERTED_TOP)
        # Each line is reversed too, so that a downstroke is still one, and a pointed pen swells on it.
        lines = [corner - line[::-1] for line in sign.body + sign.delayed]
        return Letter(character, lines, [], sign.advance)
    if character in _GUILLEMETS:
        return _make_guillemet(character, font)
    if character == _DOTLESS_I and "i" in font.glyphs:
        return replace(_read_letter("i", font), delayed=[])
    return None


def _make_guillemet(character: str, font: Font) -> Letter:
    """Small chevrons, level with the middle of the font's small letters."""
    count, way = _GUILLEMETS[character]
    slant = _SCRIPT_SLANT if font.is_joined else 0.0
    chevron = way * _CHEVRON.real + (slant + 1j) * _CHEVRON.imag + 0.5j * font.x_height
    middles = _CHEVRON_BEARING + _CHEVRON_PITCH * np.arange(count)
    return Letter(character, [middle + chevron for middle in middles], [], float(middles[-1]) + _CHEVRON_BEARING)


def _read_letter(character: str, font: Font) -> Letter:
    glyph = font.glyphs[character]
    can_delay = character.isalpha() and len(glyph.lines) > 1
    body = []
    delayed = []
    for index, line in enumerate(map(_collapse_dot, glyph.lines)):
        if can_delay and _is_delayed(line, index, character, font):
            delayed.append(line)
        else:
            body.append(line)
    if font.is_joined and character.islower() and len(body) == 1 and _runs_backward(body[0], glyph.advance):
        body = [body[0][::-1]]
    return Letter(_base_of(character), body, delayed, glyph.advance, glyph.is_joinable)


def _runs_backward(line: Complex2D, advance: float) -> bool:
    """Whether it starts where the next letter joins, so that the join would have to cross its own letter."""
    return bool(line[-1].real < _AT_EXIT * advance < line[0].real)


def _base_of(character: str) -> str:
    return unicodedata.normalize("NFD", character)[0]


def _collapse_dot(line: Complex2D) -> Complex2D:
    centre = line.mean(keepdims=True)
    return centre if np.abs(line - centre).max() < _LARGEST_DOT / 2 else line


def _is_delayed(line: Complex2D, index: int, character: str, font: Font) -> bool:
    """Whether the glyph's line of this index is a dot, an accent, a crossbar, or what crosses a script's x."""
    base = _base_of(character)
    bottom = line.imag.min()
    if base != character or base in _DOTTED:
        letter_height = font.x_height if base.islower() else 1
        if bottom > _FLOATING * letter_height:
            return True
    if base in "tf":
        is_level = np.ptp(line.imag) < _STEEPEST_CROSSBAR * np.ptp(line.real)
        return bool(is_level and bottom > _LOWEST_CROSSBAR * font.x_height)
    if base in _EXES:
        return index > 0 and font.is_joined
    return font.is_joined and index == len(font.glyphs[character].lines) - 1 and base in _CROSSED


def _add_accent(letter: Letter, accent: str, font: Font) -> Letter:
    delayed = letter.delayed
    has_dot = letter.base in _DOTTED and len(delayed) > 0 and len(delayed[0]) == 1
    if has_dot and accent in ABOVE:  # the accent takes its place
        delayed = delayed[1:]
    if accent == ACUTE and unicodedata.name(letter.base, "").startswith("GREEK CAPITAL"):
        return _add_capital_tonos(letter, font)
    body = np.concatenate(letter.body)
    top = np.concatenate([body, *delayed]).imag.max()
    return replace(letter, delayed=delayed + draw_accent(accent, body, top, letter.base.isupper(), font))


def _add_capital_tonos(letter: Letter, font: Font) -> Letter:
    """Greek puts a capital's accent before it, level with its top. The letter moves along to make room."""
    lean = _SCRIPT_SLANT if font.is_joined else 0.0
    ink = np.concatenate([resample(line, _TONOS_PROBES) for line in letter.body])
    beside = ink[ink.imag >= min(_TONOS.imag.min(), ink.imag.max())]
    foot = float((beside.real - lean * beside.imag).min()) - _TONOS_CLEARANCE
    room = max(_TONOS_BEARING - foot, 0.0)
    tonos = foot + _TONOS + lean * _TONOS.imag
    body = [line + room for line in letter.body]
    delayed = [line + room for line in (*letter.delayed, tonos)]
    return replace(letter, body=body, delayed=delayed, advance=letter.advance + room)
