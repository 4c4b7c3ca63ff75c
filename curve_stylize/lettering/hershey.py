"""Reading the glyphs of Hershey's fonts."""

import numpy as np

from ..arrays import Complex2D
from ..geometry.polyline import arc_lengths, resample
from ..geometry.vectors import as_complex
from .glyphs import Glyph

# In Hershey's own units, in which y runs downward.
_CAPITAL_HEIGHT = 21
_BASELINE = 9

_PEN_REACH = 1.55 / _CAPITAL_HEIGHT  # capital heights; lines of shading are one of Hershey's units apart
_SAMPLES_A_HEIGHT = 50  # along each line, so that they are several to the pen's reach
_NEGLIGIBLE_SAMPLES = 3  # a line that would cover no more than this isn't worth a stroke of the pen


def load_hershey_glyphs(name: str, is_shaded: bool) -> dict[str, Glyph]:
    """`name` is Hershey's. A font that `is_shaded` draws its thick strokes as lines side by side."""
    from HersheyFonts import HersheyFonts

    source = HersheyFonts()
    source.load_default_font(name)
    glyphs = {}
    for character, glyph in source.all_glyphs.items():
        if character.isprintable():
            origin = complex(glyph.left_offset, _BASELINE)
            lines = [(as_complex(np.array(line)) - origin).conj() / _CAPITAL_HEIGHT for line in glyph.strokes]
            if is_shaded and lines:
                lines = _drop_shading(lines)
            glyphs[character] = Glyph(lines, glyph.char_width / _CAPITAL_HEIGHT)
    return glyphs


def _drop_shading(lines: list[Complex2D]) -> list[Complex2D]:
    """Keep the few lines that a pen would need to cover them all, by a greedy set cover."""
    samples = [resample(line, int(arc_lengths(line)[-1] * _SAMPLES_A_HEIGHT) + 2) for line in lines]
    ink = np.concatenate(samples)
    # (lines, ink): whether a line would cover a sample that no chosen line does.
    covers = np.array([np.abs(ink[:, None] - line).min(axis=1) < _PEN_REACH for line in samples])
    chosen = []
    while (gains := np.count_nonzero(covers, axis=1)).max() > _NEGLIGIBLE_SAMPLES:
        best = int(gains.argmax())
        chosen.append(best)
        covers = covers & ~covers[best]
    return [lines[index] for index in sorted(chosen)] or lines
