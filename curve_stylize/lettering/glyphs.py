"""What a font holds for each character."""

from dataclasses import dataclass

from ..arrays import Complex2D

Kerning = dict[tuple[str, str], float]
"""For a pair of characters, the room to add between them, in capital heights."""


@dataclass(frozen=True)
class Glyph:
    """In capital heights, from its left edge on the baseline."""

    lines: list[Complex2D]
    """In the order of writing. A closed one ends on its first point"""
    advance: float
    """How far the next glyph starts to the right"""
    is_joinable: bool = True
    """Whether the pen may run on into it, in a joined script"""
