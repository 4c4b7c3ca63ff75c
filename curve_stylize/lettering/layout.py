"""Setting text: letters into words, and words into rows."""

import re
import unicodedata
from dataclasses import dataclass
from functools import partial
from math import radians

import numpy as np

from ..arrays import Complex2D, Floats
from ..errors import StylizeError
from ..randomness import draw_normal
from ..settings.declaration import Settings, setting
from .colour import colour_setting
from .fonts import AnyFont, Font
from .joining import join_line
from .letters import Letter, spell
from .outline_fonts import OutlineFont
from .outline_setting import OutlineTypesetter
from .true_ink import Ink

_MOST_CHARACTERS = 20_000  # which bounds the time and the memory that writing takes
_MOST_POINTS = 3_000_000  # the same for a font of very detailed letters; 150 for each of the most characters
_MOST_NAMED = 12  # missing characters in a note, so that it stays readable
_TAB_SPACES = 4
_CLUSTER = re.compile(".[\u0300-\u036f]*")  # a character, and any combining accents after it
_EMOJI_SELECTOR = "\N{VARIATION SELECTOR-16}"

_ALIGNMENTS = {
    "left": "Lines start at the origin",
    "center": "Lines are centred on the origin",
    "right": "Lines end at the origin",
}
ANCHORS = {"left": 0.0, "center": 0.5, "right": 1.0}
"""For each alignment, the fraction of a row that lies before the origin."""

# In capital heights, and about as wide as a small letter.
_MISSING_ADVANCE = 0.6  # left for a character that can't be made
_USUAL_SPACE = 0.5  # for a font that has none

# The baseline drifts by a sum of sine waves, which were chosen by eye. Lengths are in capital heights.
_DRIFT_FREQUENCIES = np.array([0.5, 1.1, 2.3])  # radians per length; none is a multiple of another
_DRIFT_AMPLITUDE = 0.045  # of each wave, at full Wander
_FREQUENCY_DEVIATION = 0.1  # from row to row, as a fraction
_PHASE_DEVIATION = 9  # radians; over a full turn, so that any phase is as likely as another
_DRIFT_SPACING = 0.25  # between the places where it is worked out: ten to the shortest wave
_DRIFT_BEFORE = 1  # how far it reaches beyond the row, for letters that overhang
_DRIFT_AFTER = 4


@dataclass(frozen=True, kw_only=True)
class Lettering(Settings):
    height: float = setting(
        1.0, "Height", "The height of a capital letter", limits=(1e-6, 1e6), soft_max=10, unit="DISTANCE"
    )
    slant: float = setting(
        0.0, "Slant", "Lean the letters to the right", limits=(-radians(60), radians(60)), unit="ANGLE"
    )
    spacing: float = setting(
        0.0, "Spacing", "Extra room between letters, as a share of Height", limits=(-0.2, 2), soft_max=0.5
    )
    word_spacing: float = setting(
        0.0, "Word Spacing", "Extra room between words, as a share of Height", limits=(-0.3, 10), soft_max=2
    )
    line_spacing: float = setting(
        1.8,
        "Line Spacing",
        "Distance from one line of text to the next, in multiples of Height",
        limits=(0.1, 10),
        soft_max=3,
    )
    wander: float = setting(0.3, "Wander", "How far the baseline drifts up and down", unit="FACTOR")
    variety: float = setting(0.4, "Variety", "How much each letter differs from the font's", unit="FACTOR")
    align: str = setting("left", "Align", "How the lines of text line up with the object's origin", choices=_ALIGNMENTS)
    colour: str = colour_setting("Colour", "The colour of the ink. A border keeps the colours that it has learned")


@dataclass(frozen=True)
class Layout:
    lines: list[Complex2D]
    """In the order of writing"""
    missing: list[str]
    """The characters that the font can't make"""
    radii: list[Floats] | None = None
    """For each line of an outline font"""
    inks: list[Ink] | None = None
    """The same, if its true shapes were asked for"""

    def check_legible(self, text: str) -> None:
        """Refuse the `text` that it was made of, if most of that is missing."""
        written = [character for character in text if not (character.isspace() or _is_invisible(character))]
        if 2 * sum(text.count(cluster) * len(cluster) for cluster in self.missing) > len(written):
            raise StylizeError(f"Most of the text can't be written. {self.note}. Choose a font that has them")

    @property
    def note(self) -> str:
        """For the user, or empty if nothing is missing."""
        if not self.missing:
            return ""
        named = ", ".join(_describe(cluster) for cluster in self.missing[:_MOST_NAMED])
        unnamed = len(self.missing) - _MOST_NAMED
        more = f" and {unnamed} more" if unnamed > 0 else ""
        return f"The font has no {named}{more}"


def _describe(cluster: str) -> str:
    character = cluster[0]
    name = unicodedata.name(character, f"U+{ord(character):04X}")
    return f"{cluster} ({name})"


def lay_out(text: str, font: AnyFont, lettering: Lettering, seed: int, has_true_shapes: bool = False) -> Layout:
    """In capital heights, with the first row's baseline on the real axis."""
    room = (lettering.spacing, lettering.word_spacing)
    setter = OutlineTypesetter(font, *room) if isinstance(font, OutlineFont) else _Typesetter(font, *room)
    lean = float(np.tan(lettering.slant))
    lines: list[Complex2D] = []
    inks = []
    points = 0
    for row, row_text in enumerate(_split_rows(text, isinstance(font, OutlineFont))):
        row_lines, width = setter.set_row(row_text)
        points += sum(map(len, row_lines))
        _check_points(points)
        origin = complex(-width * ANCHORS[lettering.align], -row * lettering.line_spacing)
        places = np.arange(-_DRIFT_BEFORE, abs(width) + _DRIFT_AFTER, _DRIFT_SPACING)
        drift = _drift_baseline(places, lettering.wander, seed, row)
        stand = partial(_stand, origin=origin, lean=lean, places=places, drift=drift)
        if has_true_shapes and isinstance(setter, OutlineTypesetter):
            row_inks = [movement.lay_ink(lean) for movement in setter.movements[len(lines) :]]
            inks += [ink.moved_to(stand(ink.discs.centre)) for ink in row_inks]
        lines += map(stand, row_lines)
    radii = [movement.radii for movement in setter.movements] if isinstance(setter, OutlineTypesetter) else None
    layout = Layout(lines, setter.missing, radii, inks or None)
    if not lines:
        raise StylizeError(f"Nothing can be written. {layout.note}")
    return layout


def _stand(points: Complex2D, origin: complex, lean: float, places: Floats, drift: Floats) -> Complex2D:
    """Put `points` (n,) of a row in their place, leaning, on a baseline that has that `drift` at those `places`."""
    return origin + points + lean * points.imag + 1j * np.interp(points.real, places, drift)


def _check_points(count: int) -> None:
    if count > _MOST_POINTS:
        raise StylizeError(f"In this font the text has more than the limit of {_MOST_POINTS:,} points")


def _split_rows(text: str, is_shaped: bool) -> list[str]:
    """Refuse text that can't be written. Unless it `is_shaped`, drop the characters that only steer a display."""
    if len(text) > _MOST_CHARACTERS:
        raise StylizeError(f"The text has {len(text):,} characters, and the limit is {_MOST_CHARACTERS:,}")
    if not is_shaped and any(unicodedata.bidirectional(character) in ("R", "AL") for character in text):
        raise StylizeError("Right-to-left writing, such as Hebrew or Arabic, needs a .ttf or .otf font")
    visible = "".join(character for character in text if not _is_invisible(character))
    if not visible.strip():
        raise StylizeError("There is no text to write")
    text = unicodedata.normalize("NFC", text) if is_shaped else visible
    return [row.rstrip() for row in text.expandtabs(_TAB_SPACES).splitlines()]


def _is_invisible(character: str) -> bool:
    is_format_control = unicodedata.category(character) == "Cf"
    return is_format_control or character == _EMOJI_SELECTOR


def _drift_baseline(places: Floats, wander: float, seed: int, row: int) -> Floats:
    """Return (n,): the baseline's height at `places` (n,) along a row."""
    noise = draw_normal(seed, row, np.arange(2 * len(_DRIFT_FREQUENCIES)))
    phase_noise, frequency_noise = np.split(noise[:, None], 2)
    angles = places * _DRIFT_FREQUENCIES[:, None] * (1 + _FREQUENCY_DEVIATION * frequency_noise)
    waves = np.sin(angles + _PHASE_DEVIATION * phase_noise)
    return _DRIFT_AMPLITUDE * wander * waves.sum(axis=0)


class _Typesetter:
    """Sets rows on a level baseline, from x = 0, and remembers which characters the font lacks."""

    def __init__(self, font: Font, spacing: float, word_spacing: float) -> None:
        self._font = font
        self._spacing = spacing
        self._word_spacing = word_spacing
        self._points = 0
        self._spellings: dict[str, list[Letter] | None] = {}

    @property
    def missing(self) -> list[str]:
        return [cluster for cluster, letters in self._spellings.items() if letters is None]

    def set_row(self, text: str) -> tuple[list[Complex2D], float]:
        """Return its lines in the order of writing, and its width."""
        glyphs = self._font.glyphs
        space = (glyphs[" "].advance if " " in glyphs else _USUAL_SPACE) + self._word_spacing
        lines: list[Complex2D] = []
        x = 0.0
        for word in re.split(r"\s", text):
            x = self._append_word(lines, word, x) + space
        return lines, x - space - self._spacing

    def _append_word(self, lines: list[Complex2D], word: str, x: float) -> float:
        """Add the word to `lines`, starting at `x`. Return where a next letter would start."""
        delayed = []
        previous = ""
        for letter in self._spell_word(word):
            x += self._font.kerning.get((previous, letter.base), 0.0)
            self._append_body(lines, letter, previous, x)
            delayed += [line + x for line in letter.delayed]
            x = x + letter.advance + self._spacing
            previous = letter.base
        lines.extend(delayed)
        return x

    def _spell_word(self, word: str) -> list[Letter]:
        letters = []
        for cluster in _CLUSTER.findall(word):
            if cluster not in self._spellings:
                self._spellings[cluster] = spell(cluster, self._font)
            letters += self._spellings[cluster] or [Letter(base="", body=[], delayed=[], advance=_MISSING_ADVANCE)]
        self._points += sum(len(line) for letter in letters for line in (*letter.body, *letter.delayed))
        _check_points(self._points)
        return letters

    def _append_body(self, lines: list[Complex2D], letter: Letter, previous: str, x: float) -> None:
        """In a script, the pen goes on from the last of `lines` where it can. `previous` is the letter before."""
        is_script = self._font.is_joined and letter.base.isalpha() and letter.is_joinable
        follows_letter = previous.isalpha() and letter.base.islower()
        for index, line in enumerate(letter.body):
            is_first = index == 0
            longer = None
            if lines and is_script and (follows_letter or not is_first):
                extra_reach = max(self._spacing, 0) if is_first else 0  # so that spaced letters still join
                longer = join_line(lines[-1], line + x, self._font.x_height + extra_reach)
            if longer is None:
                lines.append(line + x)
            else:
                lines[-1] = longer
