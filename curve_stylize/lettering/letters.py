"""One character as a writer makes it: its body now, and its dots, bars and accents when the word is done."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from ..arrays import Complex2D
from .fonts import Font

_ARCH = np.exp(1j * np.linspace(np.pi, 0, 7))
_ABOVE = {  # each about 2 wide and 1 tall, standing on 0
    "\u0300": [[-0.7 + 1.2j, 0.4]],
    "\u0301": [[0.9 + 1.2j, -0.3]],
    "\u0302": [[-1, 1.1j, 1]],
    "\u0303": [np.linspace(-1.3, 1.3, 9) + 0.4j + 0.35j * np.sin(np.linspace(0, 2 * np.pi, 9))],
    "\u0304": [[-1.1 + 0.4j, 1.1 + 0.4j]],
    "\u0306": [_ARCH.conj() + 1j],
    "\u0307": [[0.4j]],
    "\u0308": [[-0.85 + 0.4j], [0.85 + 0.4j]],
    "\u0309": [[-0.4 + 1.2j, 0.2 + 1.4j, 0.5 + 0.9j, 0.4j, 0]],
    "\u030a": [0.65j + 0.65 * np.exp(1j * np.linspace(1.5, 7.9, 13))],
    "\u030b": [[1.2j, -0.8], [1.3 + 1.2j, 0.5]],
    "\u030c": [[-1 + 1.1j, 0, 1 + 1.1j]],
}
_BELOW = {
    "\u0323": [[-1.3j]],
    "\u0326": [[0.2 - 0.9j, -0.3 - 2j]],
    "\u0327": [[0, -0.2 - 0.6j, 0.5 - 0.9j, 0.5 - 1.5j, -0.6 - 1.8j]],
    "\u0328": [[1.2, 0.5 - 0.7j, 0.5 - 1.4j, 1.4 - 1.5j]],
}
_HORN, _SLASH, _BAR, _TICK = "\u031b", "\u0338", "\u0335", "\u0337"
_SPELLINGS = {
    **dict(zip("øØđĐðÐħĦ", [f"o{_SLASH}", f"O{_SLASH}", *(letter + _BAR for letter in "dDdDhH")], strict=True)),
    "ł": f"l{_TICK}",
    "Ł": f"L{_TICK}",
    "æ": "ae",
    "Æ": "AE",
    "œ": "oe",
    "Œ": "OE",
    "ß": "ss",
    **dict(zip("\u2018\u2019\u201a\u201c\u201d\u201e\u2010\u2011\u2013\u2014\u2212", '\'\',"""-----', strict=True)),
    "«": "<<",
    "»": ">>",
}
_ACCENT, _DOT = 0.105, 0.125  # an accent's unit, and the largest mark that is a dot


@dataclass(frozen=True)
class Letter:
    base: str
    body: list[Complex2D]
    marks: list[Complex2D]
    advance: float


def letters_of(cluster: str, font: Font) -> list[Letter] | None:
    """For a character with its combining marks. None if the font can't make it."""
    whole = unicodedata.normalize("NFC", cluster)
    if whole in font.glyphs:
        return [_plain(whole, font)]
    letters: list[Letter] = []
    for part in "".join(_SPELLINGS.get(part, part) for part in unicodedata.normalize("NFKD", cluster)):
        if part in font.glyphs and not unicodedata.combining(part):
            letters.append(_plain(part, font))
        elif part in "¿¡" and (upright := "?!"["¿¡".index(part)]) in font.glyphs:
            sign = _plain(upright, font)
            letters.append(
                Letter(part, [sign.advance + 0.7j - line for line in sign.body + sign.marks], [], sign.advance)
            )
        elif part == "\u0131" and "i" in font.glyphs:
            dotted = _plain("i", font)
            letters.append(Letter("i", dotted.body, [], dotted.advance))
        elif letters and letters[-1].body and part in (*_ABOVE, *_BELOW, _HORN, _SLASH, _BAR, _TICK):
            letters[-1] = _accented(letters[-1], part, font)
        else:
            return None
    return letters


def _plain(character: str, font: Font) -> Letter:
    glyph, base = font.glyphs[character], unicodedata.normalize("NFD", character)[0]
    lines = [line.mean(keepdims=True) if np.abs(line - line.mean()).max() < _DOT / 2 else line for line in glyph.lines]

    def later(index: int, line: Complex2D) -> bool:
        floats = line.imag.min() > (font.x_height if base.islower() else 1) * 1.03 and (
            base != character or base in "ij"
        )
        crosses = (
            base in "tf" and np.ptp(line.imag) < 0.35 * np.ptp(line.real) and line.imag.min() > 0.6 * font.x_height
        )
        return bool(floats or crosses or (font.joins and base == "x" and index > 0))

    late = [character.isalpha() and len(lines) > 1 and later(index, line) for index, line in enumerate(lines)]
    body, marks = (
        [line for line, is_late in zip(lines, late, strict=True) if is_late == wanted] for wanted in (False, True)
    )
    return Letter(base, body, marks, glyph.advance)


def _accented(letter: Letter, accent: str, font: Font) -> Letter:
    marks = [
        mark
        for mark in letter.marks
        if not (letter.base in "ij" and accent in _ABOVE and mark is letter.marks[0] and len(mark) == 1)
    ]
    ink = np.concatenate(letter.body)
    top, bottom = np.concatenate([ink, *marks]).imag.max(), max(ink.imag.min(), 0)

    def middle(height: float) -> float:
        near = ink.real[np.abs(ink.imag - height) <= np.abs(ink.imag - height).min() + 0.3 * font.x_height]
        return float(near.min() + near.max()) / 2

    crown, lean = complex(middle(ink.imag.max()), top), 0.06 * font.joins
    if accent in _ABOVE:
        new = [crown + lean + 0.13j + _ACCENT * np.array(line, complex) for line in _ABOVE[accent]]
    elif accent in _BELOW:
        new = [middle(bottom) - 2 * lean + _ACCENT * np.array(line, complex) for line in _BELOW[accent]]
    else:
        stem = ink.real[ink.imag > 0.7 * top].min() if letter.base.isupper() else crown.real - lean
        struck = {
            _HORN: crown + np.array([0.15 - 0.05j, 0.27, 0.27 + 0.14j]),
            _SLASH: middle(top / 2) + np.array([0.22 + 1j * (top + 0.08), -0.28 - 0.08j]),
            _BAR: stem + 1j * top * (0.5 if letter.base.isupper() else 0.8) + np.array([-0.16, 0.16]),
            _TICK: stem - lean + 0.55j + np.array([-0.15 - 0.08j, 0.15 + 0.08j]),
        }
        new = [struck[accent]]
    return Letter(letter.base, letter.body, marks + new, letter.advance)
