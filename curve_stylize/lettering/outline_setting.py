"""Setting a row in an outline font: shaped glyphs into words, and joined letters into one movement."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from .opentype import ShapedGlyph
from .outline_fonts import OutlineFont
from .traced_glyphs import Contact, TracedGlyph
from .true_ink import Ink, ink_route, join_inks

_BARRED = "tf"
_MISSING_ADVANCE = 0.6  # capital heights, left for a character that the font lacks
_LARGEST_ACCENT = 0.06  # square capital heights; a larger glyph that takes no room is a letter, stacked on the next
_JOINED_SCRIPTS = ("ARABIC", "SYRIAC", "NKO", "ADLAM", "MANDAIC")  # in every font; their characters' names start so
_SCRIPTS_THAT_MAY_JOIN = ("LATIN", "CYRILLIC", "GREEK")
_NO_POINTS = np.zeros(0, int)


@dataclass(frozen=True)
class _Placed:
    glyph: TracedGlyph
    origin: complex
    index: int
    character: str
    can_join: bool
    is_body: Bools
    """(strokes,): the others wait until the word is written"""


class _Stretch(NamedTuple):
    """The part of a movement that lies in one letter."""

    letter: _Placed
    route: Ints
    """The points of its glyph that the pen passes"""
    skipped: Ints = _NO_POINTS
    """Those before them that the pen leaves out"""

    def lay_ink(self, lean: float) -> Ink:
        """Fitted to the leaning letter, and then stood upright again, since the layout makes everything lean."""
        ink = ink_route(self.letter.glyph.fit_edging(lean), self.route, self.skipped)
        upright = ink.discs.centre - lean * ink.discs.centre.imag
        return ink.moved_to(upright + self.letter.origin)


@dataclass(frozen=True)
class Movement:
    """What the pen writes without lifting."""

    stretches: list[_Stretch]

    @property
    def points(self) -> Complex2D:
        return np.concatenate([letter.glyph.points[route] + letter.origin for letter, route, _ in self.stretches])

    @property
    def radii(self) -> Floats:
        return np.concatenate([letter.glyph.radii[route] for letter, route, _ in self.stretches])

    def lay_ink(self, lean: float) -> Ink:
        inks = [stretch.lay_ink(lean) for stretch in self.stretches]
        return join_inks(inks, [len(stretch.route) for stretch in self.stretches])


class OutlineTypesetter:
    """Sets rows on a level baseline, from x = 0, and remembers which characters the font lacks."""

    def __init__(self, font: OutlineFont, spacing: float, word_spacing: float) -> None:
        self._font = font
        self._spacing = spacing
        self._word_spacing = word_spacing
        self.missing: list[str] = []
        self.movements: list[Movement] = []
        """For every line that it has set"""

    def set_row(self, text: str) -> tuple[list[Complex2D], float]:
        """Return its lines in the order of writing, and its width."""
        placed, width = self._place(text)
        placed.sort(key=lambda letter: letter.index)
        word_numbers = np.cumsum([character.isspace() for character in text])
        words = groupby(placed, lambda letter: word_numbers[letter.index])
        movements = [Movement(stretches) for _number, word in words for stretches in _write_word(list(word))]
        self.movements += movements
        return [movement.points for movement in movements], width

    def _place(self, text: str) -> tuple[list[_Placed], float]:
        """Return the glyphs that have ink, and the row's width. Those of one character are in the order of writing."""
        placed: list[_Placed] = []
        x = room = 0.0
        shaped = self._font.typeface.shape(text, has_ligatures=not self._spacing)
        for index, group in groupby(shaped, lambda glyph: glyph.index):
            character, glyphs = text[index], list(group)
            x += room if any(glyph.advance for glyph in glyphs) and not _is_mark(character) else 0
            own = []
            for glyph in glyphs:
                if traced := self._trace(glyph, character):
                    own.append(self._stand(traced, glyph, character, x))
                x += glyph.advance if glyph.number else 0 if _is_mark(character) else _MISSING_ADVANCE
            placed += own[::-1] if glyphs[0].is_right_to_left else own
            room = self._measure_room(character, room)
        return placed, x

    def _measure_room(self, character: str, before: float) -> float:
        """After it. Spacing would break the joins without which a script such as Arabic can't be read."""
        if _is_mark(character):
            return before
        if character.isspace():
            return self._word_spacing
        return 0.0 if _script_of(character) in _JOINED_SCRIPTS else self._spacing

    def _trace(self, glyph: ShapedGlyph, character: str) -> TracedGlyph | None:
        traced = self._font.trace(glyph.number, character, glyph.is_right_to_left) if glyph.number else None
        is_blank = traced is None and glyph.advance > 0 and character.isalnum()
        if (is_blank or not glyph.number) and not character.isspace() and character not in self.missing:
            self.missing.append(character)
        return traced

    def _stand(self, traced: TracedGlyph, glyph: ShapedGlyph, character: str, x: float) -> _Placed:
        script = _script_of(character)
        is_script = script in _JOINED_SCRIPTS or (script in _SCRIPTS_THAT_MAY_JOIN and self._font.is_joined)
        can_join = is_script and character.isalpha()
        is_body = np.ones(len(traced.runs), bool)
        if _is_mark(character) and (is_script or self._font.is_joined):
            is_body = ~is_body
        elif can_join:
            is_barred = unicodedata.normalize("NFD", character)[0] in _BARRED
            is_accent = not glyph.advance and traced.area.area < _LARGEST_ACCENT
            is_body = ~(traced.is_mark | (traced.is_level & is_barred) | is_accent)
        return _Placed(traced, x + glyph.offset, glyph.index, character, can_join, is_body)


def _is_mark(character: str) -> bool:
    return unicodedata.category(character) == "Mn"


def _script_of(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]


def _write_word(word: list[_Placed]) -> Iterator[list[_Stretch]]:
    """The bodies of its letters, and then their dots, bars and accents."""
    letters = [letter for letter in word if letter.is_body.any()]
    contacts = [None, *(_find_contact(one, other) for one, other in pairwise(letters)), None]
    movements: list[list[_Stretch]] = []
    for letter, into, out in zip(letters, contacts, contacts[1:], strict=False):
        if letter.can_join:
            routes = letter.glyph.route(letter.is_body, into, out, letter.character.isupper())
        else:
            routes = [letter.glyph.strokes[row] for row in np.flatnonzero(letter.is_body)]
        if into:
            movements[-1].append(_Stretch(letter, routes[0], letter.glyph.find_skipped(routes)))
        movements += [[_Stretch(letter, route)] for route in routes[bool(into) :]]
    yield from movements
    for letter in word:
        yield from ([_Stretch(letter, letter.glyph.strokes[row])] for row in np.flatnonzero(~letter.is_body))


def _find_contact(one: _Placed, other: _Placed) -> Contact | None:
    if not (one.can_join and other.can_join) or other.character.isupper():
        return None
    return one.glyph.find_contact(one.is_body, other.glyph, other.is_body, other.origin - one.origin)
