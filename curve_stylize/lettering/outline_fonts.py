"""Outline fonts, whose glyphs are traced as they are needed. Lengths are in capital heights."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ..errors import StylizeError
from ..geometry.areas import Area, fill_rings
from ..geometry.vectors import as_complex
from ..tracing.trace import trace_area
from .opentype import Typeface
from .traced_glyphs import WIDEST_GAP, TracedGlyph

_WIDEST_STROKE = 0.7  # about half an em, so that the boldest stem is one stroke and a full stop is a dot
_WEIGHED_LETTERS = "n\N{CYRILLIC SMALL LETTER I}\N{ARABIC LETTER SEEN}N"
_LIGHT_TO_BOLD = (0.012, 0.04, 0.08)  # the mean radius of a font's lines,
_PEN_WEIGHTS = (0.45, 1.0, 1.25)  # and the pen that leaves its letters as open; chosen by eye
_ABOVE_SERIFS = 0.08  # from here
_BELOW_SERIFS = 0.5  # to here, letters that touch are joined
_JOINING_SAMPLES = ("unimul", "ишимил")


class OutlineFont:
    is_angular = False

    def __init__(self, data: bytes, name: str) -> None:
        """From the content of a .ttf or .otf file. `name` is for error messages."""
        self._name = name
        self._glyphs: dict[tuple[int, bool], TracedGlyph | None] = {}
        try:
            self.typeface = Typeface(data)
        except StylizeError as error:
            raise StylizeError(f"Can't use the font {name}. {error}") from error

    def trace(self, number: int, character: str, is_right_to_left: bool = False) -> TracedGlyph | None:
        """None for a glyph that has no ink. The `character` that it stands for is for error messages."""
        key = (number, is_right_to_left)
        if key not in self._glyphs:
            try:
                self._glyphs[key] = self._trace_anew(number, is_right_to_left)
            except StylizeError as error:
                raise StylizeError(f"Can't write the {character} of the font {self._name}. {error}") from error
        return self._glyphs[key]

    def _trace_anew(self, number: int, is_right_to_left: bool) -> TracedGlyph | None:
        rings = self.typeface.read_rings(number)
        if not rings or not (area := fill_rings(rings, "nonzero")).area:
            return None
        # The tracer writes from left to right, so it is shown such a glyph in a mirror.
        seen = fill_rings([-ring.conj() for ring in rings], "nonzero") if is_right_to_left else area
        strokes = trace_area(seen, _WIDEST_STROKE)
        if not len(strokes):
            return None
        glyph = TracedGlyph(as_complex(strokes.positions[:, :2]), strokes.radius, strokes.runs, area)
        return replace(glyph, points=-glyph.points.conj()) if is_right_to_left else glyph

    @cached_property
    def weight(self) -> float:
        """How thick a pen suits it, as a factor on the usual one. It follows the font's own lines."""
        sample = next(filter(self.typeface.has, _WEIGHED_LETTERS), "")
        areas = [self._read_area(glyph.number, 0j) for glyph in self.typeface.shape(sample)]
        if not (areas and areas[0].area):
            return 1.0
        radius = areas[0].area / areas[0].length  # as for any long, thin shape
        return float(np.interp(radius, _LIGHT_TO_BOLD, _PEN_WEIGHTS))

    def _read_area(self, number: int, origin: complex) -> Area:
        """Empty for a damaged glyph, which is reported only if the text has it."""
        import shapely

        try:
            rings = self.typeface.read_rings(number)
        except StylizeError:
            rings = []
        return fill_rings([ring + origin for ring in rings], "nonzero") if rings else shapely.Polygon()

    @cached_property
    def is_joined(self) -> bool:
        """Whether its small letters run into each other by more than their serifs."""
        import shapely

        sample = next((text for text in _JOINING_SAMPLES if all(map(self.typeface.has, text))), "")
        areas, x = [], 0.0
        for glyph in self.typeface.shape(sample, has_ligatures=False):
            area = self._read_area(glyph.number, x + glyph.offset)
            areas.append(area & shapely.box(x - 1, _ABOVE_SERIFS, x + 2, _BELOW_SERIFS))
            x += glyph.advance
        return len(areas) > 1 and bool(np.mean(shapely.dwithin(areas[:-1], areas[1:], WIDEST_GAP)) > 1 / 2)
