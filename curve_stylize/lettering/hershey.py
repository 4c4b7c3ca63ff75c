"""Reading the glyphs of Hershey's fonts."""

import numpy as np

from ..geometry.vectors import as_complex
from .glyphs import Glyph
from .skeletons import UNITS

_BASELINE = 9  # in Hershey's own units, in which y runs downward


def load_hershey_glyphs(name: str) -> dict[str, Glyph]:
    """`name` is Hershey's."""
    from HersheyFonts import HersheyFonts

    source = HersheyFonts()
    source.load_default_font(name)
    glyphs = {}
    for character, glyph in source.all_glyphs.items():
        if character.isprintable():
            origin = complex(glyph.left_offset, _BASELINE)
            lines = [(as_complex(np.array(line)) - origin).conj() / UNITS for line in glyph.strokes]
            glyphs[character] = Glyph(lines, glyph.char_width / UNITS)
    return glyphs
