"""Outline fonts, whose glyphs are traced as they are needed. Lengths are in capital heights."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from ..errors import StylizeError
from ..geometry.areas import fill_rings
from ..geometry.vectors import as_complex
from ..tracing.trace import trace_area
from .opentype import Typeface
from .traced_glyphs import WIDEST_GAP, TracedGlyph

_WIDEST_STROKE = 0.7  # about half an em, so that the boldest stem is one stroke and a full stop is a dot
_ABOVE_SERIFS = 0.08  # from here
_BELOW_SERIFS = 0.5  # to here, letters that touch are joined
_JOINING_SAMPLES = ("unimul", "ишимил")


class OutlineFont:
    weight = 1.0
    """As for a `Font`"""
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
    def is_joined(self) -> bool:
        """Whether its small letters run into each other by more than their serifs."""
        import shapely

        sample = next((text for text in _JOINING_SAMPLES if all(map(self.typeface.has, text))), "")
        areas, x = [], 0.0
        for glyph in self.typeface.shape(sample, has_ligatures=False):
            try:
                rings = self.typeface.read_rings(glyph.number)
            except StylizeError:  # which is reported if the text has that letter
                rings = []
            area = fill_rings([ring + x + glyph.offset for ring in rings], "nonzero") if rings else shapely.Polygon()
            areas.append(area & shapely.box(x - 1, _ABOVE_SERIFS, x + 2, _BELOW_SERIFS))
            x += glyph.advance
        return len(areas) > 1 and bool(np.mean(shapely.dwithin(areas[:-1], areas[1:], WIDEST_GAP)) > 1 / 2)
