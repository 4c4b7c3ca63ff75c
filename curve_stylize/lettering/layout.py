"""Setting text: letters into words, and words into lines."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import radians

import numpy as np

from ..arrays import Complex2D
from ..errors import StylizeError
from ..randomness import draw_normal
from ..settings.declaration import Settings, setting
from .fonts import Font
from .joining import joined
from .letters import Letter, letters_of

LONGEST = 20_000
_ALIGNMENTS = {"left": "Lines start at the origin", "center": "Lines are centred on it", "right": "Lines end at it"}
_GAP = 0.6  # left for a character that can't be made


@dataclass(frozen=True, kw_only=True)
class Lettering(Settings):
    height: float = setting(1.0, "Height", "Of a capital letter", limits=(1e-6, 1e6), soft_max=10, unit="DISTANCE")
    slant: float = setting(
        0.0, "Slant", "Lean the letters to the right", limits=(-radians(60), radians(60)), unit="ANGLE"
    )
    spacing: float = setting(0.0, "Spacing", "Extra room between letters, in heights", limits=(-0.2, 2), soft_max=0.5)
    line_spacing: float = setting(
        1.8, "Line Spacing", "From one baseline to the next, in heights", limits=(0.1, 10), soft_max=3
    )
    wander: float = setting(0.3, "Wander", "How far the baseline drifts up and down", unit="FACTOR")
    variety: float = setting(0.4, "Variety", "How much each letter differs from the font's", unit="FACTOR")
    align: str = setting("left", "Align", "Where the lines lie", choices=_ALIGNMENTS)


@dataclass(frozen=True)
class Layout:
    lines: list[Complex2D]
    """In the order of writing"""
    missing: list[str]

    @property
    def note(self) -> str:
        named = ", ".join(
            f"{cluster} ({unicodedata.name(cluster[0], f'U+{ord(cluster[0]):04X}')})" for cluster in self.missing[:12]
        )
        more = f" and {len(self.missing) - 12} more" * (len(self.missing) > 12)
        return f"The font has no {named}{more}" if self.missing else ""


def lay_out(text: str, font: Font, lettering: Lettering, seed: int) -> Layout:
    if len(text) > LONGEST:
        raise StylizeError(f"The text has {len(text):,} characters, and the limit is {LONGEST:,}")
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in text):
        raise StylizeError("Right-to-left writing, such as Hebrew or Arabic, is not supported")
    text = "".join(character for character in text if unicodedata.category(character) != "Cf" and character != "\ufe0f")
    if not text.strip():
        raise StylizeError("There is no text to write")
    missing: dict[str, None] = {}

    @cache
    def letters(cluster: str) -> list[Letter]:
        found = letters_of(cluster, font)
        if found is None:
            missing[cluster] = None
        return found or [Letter("", [], [], _GAP)]

    lines: list[Complex2D] = []
    for row, words in enumerate(text.expandtabs(4).splitlines()):
        strokes, width = _row(words.rstrip(), font, letters, lettering.spacing)
        origin = -width * list(_ALIGNMENTS).index(lettering.align) / 2 - 1j * row * lettering.line_spacing
        knots = np.arange(-1, abs(width) + 4, 0.25)
        phase, pitch = draw_normal(seed, row, np.arange(6)).reshape(2, 3, 1)
        drift = (
            0.045
            * lettering.wander
            * np.sin(knots * np.array([[0.5], [1.1], [2.3]]) * (1 + 0.1 * pitch) + 9 * phase).sum(axis=0)
        )
        lines += [
            origin + line + line.imag * np.tan(lettering.slant) + 1j * np.interp(line.real, knots, drift)
            for line in strokes
        ]
    layout = Layout(lines, list(missing))
    if not lines:
        raise StylizeError(f"Nothing can be written. {layout.note}")
    return layout


def _row(
    text: str, font: Font, letters: Callable[[str], list[Letter]], spacing: float
) -> tuple[list[Complex2D], float]:
    strokes: list[Complex2D] = []
    x, space = 0.0, font.glyphs[" "].advance if " " in font.glyphs else 0.5
    for word in re.split(r"\s", text):
        marks: list[Complex2D] = []
        before = ""
        for letter in (letter for cluster in re.findall(".[\u0300-\u036f]*", word) for letter in letters(cluster)):
            x += font.kerning.get((before, letter.base), 0.0)
            for index, line in enumerate(letter.body):
                runs_on = (
                    font.joins and letter.base.isalpha() and (index > 0 or (before.isalpha() and letter.base.islower()))
                )
                reach = font.x_height + (0 if index else max(spacing, 0))
                longer = joined(strokes[-1], line + x, reach) if runs_on and strokes else None
                strokes[len(strokes) - (longer is not None) :] = [line + x if longer is None else longer]
            marks += [mark + x for mark in letter.marks]
            x, before = x + letter.advance + spacing, letter.base
        strokes += marks
        x += space
    return strokes, x - space - spacing
