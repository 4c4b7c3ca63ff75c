"""Single-stroke fonts: Hershey's with our own glyphs among them, and any in the SVG font format."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np

from ..errors import StylizeError
from ..formats.files import read_bytes
from ..geometry.polyline import resample
from ..settings.declaration import unknown_name_error
from .faces import make_blackletter, make_print, make_script
from .glyphs import Glyph, Kerning


@dataclass(frozen=True)
class _BundledFont:
    description: str
    make_glyphs: Callable[[], dict[str, Glyph]]
    weight: float
    """See `Font.weight`. These were chosen by eye"""
    space: float
    """Between words, in capital heights. With the letters' own margins, it leaves about the room of a small o"""
    is_angular: bool = False


_BUNDLED = {
    "script": _BundledFont("Joined handwriting", make_script, weight=0.85, space=0.42),
    "print": _BundledFont("Plain, separate letters", make_print, weight=1.2, space=0.45),
    "blackletter": _BundledFont(
        "Old English, best with a broad nib",
        make_blackletter,
        weight=1.15,
        space=0.4,
        is_angular=True,
    ),
}
FONTS = {name: bundled.description for name, bundled in _BUNDLED.items()}
MOST_FONT_BYTES = 16 * 2**20
"""Bytes in a font's file, which is kept whole in a .blend."""

_USUAL_X_HEIGHT = 0.6  # capital heights, for a font that has no x
_JOINING_LETTERS = "nuimrl"  # in any script, these set out and leave off at the usual height
_WIDEST_JOIN = 0.12  # x-heights; a wider gap between letters was meant to be one
_JOIN_PROBES = 40  # along each line, to measure that gap to


@dataclass(frozen=True)
class Font:
    glyphs: Mapping[str, Glyph]
    kerning: Kerning = field(default_factory=dict)
    weight: float = 0.8
    """How thick a pen suits it, as a factor on the usual one"""
    is_angular: bool = False
    """Whether every vertex of its lines is meant as a corner"""

    @cached_property
    def x_height(self) -> float:
        """In capital heights."""
        lines = self.glyphs["x"].lines if "x" in self.glyphs else []
        return max((float(line.imag.max()) for line in lines), default=_USUAL_X_HEIGHT)

    @cached_property
    def is_joined(self) -> bool:
        """Whether each letter leaves off where the next sets out."""
        glyphs = [self.glyphs[letter] for letter in _JOINING_LETTERS if letter in self.glyphs]
        gaps = [_measure_gap(glyph) for glyph in glyphs if glyph.lines]
        return bool(gaps) and bool(np.median(gaps) < _WIDEST_JOIN * self.x_height)


def _measure_gap(glyph: Glyph) -> float:
    """How near the end of any of its lines comes to a second copy, written after it."""
    ends = np.array([line[-1] for line in glyph.lines])
    next_copy = np.concatenate([resample(line, _JOIN_PROBES) for line in glyph.lines]) + glyph.advance
    return float(np.abs(next_copy - ends[:, None]).min())


def load_font(name: str | Path) -> Font:
    """Load a bundled font by its name, or an .svg file."""
    if name in FONTS:
        return _load_bundled(str(name))
    path = Path(name)
    if not path.suffix:
        raise unknown_name_error("font", str(name), list(FONTS))
    return parse_font(read_bytes(path, MOST_FONT_BYTES), path.name)


@cache
def _load_bundled(name: str) -> Font:
    bundled = _BUNDLED[name]
    glyphs = bundled.make_glyphs()
    glyphs[" "] = Glyph([], bundled.space)
    return Font(glyphs, weight=bundled.weight, is_angular=bundled.is_angular)


@lru_cache(maxsize=4)
def parse_font(data: bytes, name: str) -> Font:
    """From the content of an .svg file. `name` is for the error message."""
    from .svg_fonts import read_svg_font  # the SVG libraries are slow to import

    try:
        glyphs, kerning = read_svg_font(data)
    except ValueError as error:
        raise StylizeError(f"Can't use the font {name}. {error}") from error
    return Font(glyphs, kerning)
