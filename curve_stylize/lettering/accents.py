"""Drawing the accents that a font lacks. The shapes and their places were chosen by eye on the bundled fonts."""

import numpy as np

from ..arrays import Complex2D
from .fonts import Font

ACUTE = "\N{COMBINING ACUTE ACCENT}"
HORN = "\N{COMBINING HORN}"
SLASH = "\N{COMBINING LONG SOLIDUS OVERLAY}"
BAR = "\N{COMBINING SHORT STROKE OVERLAY}"
TICK = "\N{COMBINING SHORT SOLIDUS OVERLAY}"

_ACCENT_UNIT = 0.105  # capital heights
_CUP = np.exp(1j * np.linspace(np.pi, 0, 7)).conj() + 1j
_WAVE = np.linspace(-1.3, 1.3, 9) + 0.4j + 0.35j * np.sin(np.linspace(0, 2 * np.pi, 9))
_RING = 0.65j + 0.65 * np.exp(1j * np.linspace(1.5, 7.9, 13))

ABOVE = {
    "\N{COMBINING GRAVE ACCENT}": [[-0.7 + 1.2j, 0.4]],
    ACUTE: [[0.9 + 1.2j, -0.3]],
    "\N{COMBINING CIRCUMFLEX ACCENT}": [[-1, 1.1j, 1]],
    "\N{COMBINING TILDE}": [_WAVE],
    "\N{COMBINING MACRON}": [[-1.1 + 0.4j, 1.1 + 0.4j]],
    "\N{COMBINING BREVE}": [_CUP],
    "\N{COMBINING DOT ABOVE}": [[0.4j]],
    "\N{COMBINING DIAERESIS}": [[-1.1 + 0.4j], [1.1 + 0.4j]],
    "\N{COMBINING HOOK ABOVE}": [[-0.4 + 1.2j, 0.2 + 1.4j, 0.5 + 0.9j, 0.4j, 0]],
    "\N{COMBINING RING ABOVE}": [_RING],
    "\N{COMBINING DOUBLE ACUTE ACCENT}": [[1.2j, -0.8], [1.3 + 1.2j, 0.5]],
    "\N{COMBINING CARON}": [[-1 + 1.1j, 0, 1 + 1.1j]],
}
"""Each one's lines, in accent units: about 2 wide and 1 tall, standing on 0."""
_BELOW = {  # the same, hanging from the baseline
    "\N{COMBINING DOT BELOW}": [[-1.3j]],
    "\N{COMBINING COMMA BELOW}": [[0.2 - 0.9j, -0.3 - 2j]],
    "\N{COMBINING CEDILLA}": [[0, -0.2 - 0.6j, 0.5 - 0.9j, 0.5 - 1.5j, -0.6 - 1.8j]],
    "\N{COMBINING OGONEK}": [[1.2, 0.5 - 0.7j, 0.5 - 1.4j, 1.4 - 1.5j]],
}
ACCENTS = frozenset([*ABOVE, *_BELOW, HORN, SLASH, BAR, TICK])

# In capital heights.
_CLEARANCE = 0.13  # between a letter and an accent above it
_SCRIPT_LEAN = 0.06  # how far right an accent above goes in a joined script, which slants; one below goes left
_HORN_LINE = np.array([0.15 - 0.05j, 0.27, 0.27 + 0.14j])  # from the middle of the letter's top
_SLASH_START = 0.22 + 0.08j  # from the top, over the letter's middle
_SLASH_END = -0.28 - 0.08j  # from the baseline, under it
_BAR_LINE = np.array([-0.16, 0.16])  # from the stem
_TICK_LINE = np.array([-0.15 - 0.08j, 0.15 + 0.08j])  # from the stem
_TICK_HEIGHT = 0.55

# As fractions of the letter's height.
_CAPITAL_BAR = 0.5
_SMALL_BAR = 0.8  # on the ascender, clear of the bowl
_STEM_ABOVE = 0.7  # a capital's stem is its leftmost ink above this, which is clear of a flourish at its foot

_BAND = 0.3  # x-heights: the depth of the band of ink that an accent is centred on


def draw_accent(accent: str, body: Complex2D, top: float, is_capital: bool, font: Font) -> list[Complex2D]:
    """Return the lines of one of ACCENTS, for a letter with the points `body` (n,).

    `top` is the letter's height, with any accents that it has already.
    """

    def middle_at(height: float) -> float:
        distance = np.abs(body.imag - height)
        band = body.real[distance <= distance.min() + _BAND * font.x_height]
        return float(band.min() + band.max()) / 2

    crown = complex(middle_at(body.imag.max()), top)
    lean = _SCRIPT_LEAN if font.is_joined else 0.0
    if accent in ABOVE:
        anchor = crown + lean + 1j * _CLEARANCE
        return [anchor + _ACCENT_UNIT * np.array(line, complex) for line in ABOVE[accent]]
    if accent in _BELOW:
        foot = middle_at(max(body.imag.min(), 0)) - 2 * lean
        return [foot + _ACCENT_UNIT * np.array(line, complex) for line in _BELOW[accent]]
    if accent == HORN:
        return [crown + _HORN_LINE]
    if accent == SLASH:
        return [middle_at(top / 2) + np.array([1j * top + _SLASH_START, _SLASH_END])]

    stem = body.real[body.imag > _STEM_ABOVE * top].min() if is_capital else crown.real - lean
    if accent == BAR:
        fraction = _CAPITAL_BAR if is_capital else _SMALL_BAR
        return [stem + 1j * top * fraction + _BAR_LINE]
    return [stem - lean + 1j * _TICK_HEIGHT + _TICK_LINE]
