"""Single-stroke fonts: Hershey's, and any in the SVG font format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import product
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from ..arrays import Complex2D
from ..errors import StylizeError
from ..formats.files import read_bytes
from ..geometry.polyline import arc_lengths, resample
from ..settings.declaration import unknown_name_error

FONTS = {
    "script": "Joined handwriting",
    "print": "Plain, separate letters",
    "blackletter": "Old English, best with a broad nib",
}
LARGEST = 16 * 2**20
_HERSHEY = {"script": "scripts", "print": "futural", "blackletter": "gothiceng"}
_HERSHEY_CAP, _HERSHEY_BASE = 21, 9


@dataclass(frozen=True)
class Glyph:
    lines: list[Complex2D]
    advance: float


@dataclass(frozen=True)
class Font:
    glyphs: Mapping[str, Glyph]
    kerning: Mapping[tuple[str, str], float] = field(default_factory=dict)
    weight: float = 0.8
    """How thick a pen suits it"""

    @cached_property
    def x_height(self) -> float:
        lines = self.glyphs.get("x", Glyph([], 0)).lines
        return max((float(line.imag.max()) for line in lines), default=0.6)

    @cached_property
    def joins(self) -> bool:
        """Whether each letter leaves off where the next sets out."""
        glyphs = [self.glyphs[letter] for letter in "nuimrl" if letter in self.glyphs and self.glyphs[letter].lines]
        gaps = [
            min(
                np.abs(resample(other, 40) + glyph.advance - line[-1]).min()
                for line in glyph.lines
                for other in glyph.lines
            )
            for glyph in glyphs
        ]
        return bool(gaps) and bool(np.median(gaps) < 0.12 * self.x_height)


def font(name: str | Path) -> Font:
    """A bundled font by its name, or an .svg file."""
    if name in FONTS:
        return _hershey(str(name))
    if not Path(name).suffix:
        raise unknown_name_error("font", str(name), list(FONTS))
    return parse_font(read_bytes(Path(name), LARGEST), Path(name).name)


@cache
def _hershey(name: str) -> Font:
    from HersheyFonts import HersheyFonts

    source, glyphs = HersheyFonts(), {}
    source.load_default_font(_HERSHEY[name])
    for letter, glyph in source.all_glyphs.items():
        lines = [
            (np.array(line) @ [1, -1j] - glyph.left_offset + 1j * _HERSHEY_BASE) / _HERSHEY_CAP
            for line in glyph.strokes
        ]
        if letter.isprintable():
            glyphs[letter] = Glyph(
                _middle_lines(lines) if name == "blackletter" else lines, glyph.char_width / _HERSHEY_CAP
            )
    return Font(glyphs, weight={"script": 0.85, "print": 1.2, "blackletter": 1.15}[name])


def _middle_lines(lines: list[Complex2D]) -> list[Complex2D]:
    """Hershey shaded thick strokes with lines side by side. Keep the few that a pen would need to cover them."""
    if not lines:
        return lines
    spots = [resample(line, int(arc_lengths(line)[-1] * 50) + 2) for line in lines]
    ink = np.concatenate(spots)
    covers = np.array([np.abs(ink[:, None] - line).min(axis=1) < 1.55 / _HERSHEY_CAP for line in spots])
    chosen: list[int] = []
    while covers.sum(axis=1).max() > 3:
        chosen.append(int(covers.sum(axis=1).argmax()))
        covers = covers & ~covers[chosen[-1]]
    return [lines[index] for index in sorted(chosen)] or lines


@lru_cache(maxsize=4)
def parse_font(data: bytes, name: str) -> Font:
    from ..formats.svg import xml

    try:
        if data[:4] in (b"\0\1\0\0", b"OTTO", b"true", b"ttcf", b"wOFF", b"wOF2"):
            raise StylizeError(_OUTLINES)
        element = next(xml.parse(data).iter(xml.tag("font")), None)
        if element is None:
            raise StylizeError("It is a picture, not an SVG font")
        return _svg_font(element)
    except ValueError as error:
        raise StylizeError(f"Can't use the font {name}. {error}") from error


_OUTLINES = "It is an outline font, and writing needs a single-stroke SVG font"


def _svg_font(element: Element) -> Font:
    from ..formats.svg import paths, xml

    entries = {glyph.get("unicode", ""): glyph for glyph in reversed(element.findall(xml.tag("glyph")))}
    shapes = {letter: paths.subpaths("path", glyph.attrib) for letter, glyph in entries.items() if len(letter) == 1}
    letters = [lines for letter, lines in shapes.items() if letter.isalnum() and lines]
    if not letters:
        raise StylizeError("It has no letters")
    if np.mean([all(closed or points[0] == points[-1] for points, closed in lines) for lines in letters]) > 0.8:
        raise StylizeError(_OUTLINES)
    capitals = [shapes[letter] for letter in "HEITLN" if shapes.get(letter)] or letters
    cap = float(np.median([max(points.imag.max() for points, _ in lines) for lines in capitals]))
    advances = {letter: float(entries[letter].get("horiz-adv-x", element.get("horiz-adv-x", 0))) for letter in shapes}
    if not (cap > 0 and np.isfinite(list(advances.values())).all()):
        raise StylizeError("Its letters have no height, or no usable width")
    glyphs = {
        letter: Glyph(
            [np.append(points, points[: int(closed)]) / cap for points, closed in lines], advances[letter] / cap
        )
        for letter, lines in shapes.items()
    }
    named = {glyph.get("glyph-name"): letter for letter, glyph in entries.items()}

    def side(pair: Element, number: int) -> list[str]:
        by_name = [named.get(name.strip(), "") for name in pair.get(f"g{number}", "").split(",")]
        listed = pair.get(f"u{number}", "")
        return [letter for letter in by_name + ([listed] if len(listed) == 1 else listed.split(",")) if letter]

    pairs = reversed(element.findall(xml.tag("hkern")))
    return Font(
        glyphs,
        {both: -float(pair.get("k", 0)) / cap for pair in pairs for both in product(side(pair, 1), side(pair, 2))},
    )
