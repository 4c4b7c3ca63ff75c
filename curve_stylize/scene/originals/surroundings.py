"""What else a frame shows, around the strokes that are being redrawn."""

from dataclasses import dataclass

from ...animation.coherence import KeyTracker
from ...drawing.fills.fitting import redraw_on_outlines
from ...drawing.fills.merges import move_fills
from ...drawing.fills.outlines import Outlines
from ...pipeline import redraw, redraw_accents
from ...recipe import Recipe
from ...strokes import Strokes


@dataclass(frozen=True)
class Surroundings:
    beside: Strokes | None = None
    """In the world, as they now show"""
    outlines: Outlines | None = None
    """Of those among them that the strokes' fills may lie on"""
    members: Outlines | None = None
    """The strokes that merged lines among those stand for, on which the fills were made"""
    is_for_accents: bool = False
    fill_units: tuple[int, ...] = ()
    """Rising: where fills lie in the stack of the strokes' own drawing"""

    def redraw(self, strokes: Strokes, recipe: Recipe, shot: KeyTracker | None) -> Strokes:
        def draw(lines: Strokes) -> Strokes:
            return shot.redraw(lines, self.beside) if shot else redraw(lines, recipe, self.beside)

        if self.is_for_accents:
            return redraw_accents(strokes, recipe, self.outlines)
        if self.members:
            strokes = move_fills(strokes, self.members, recipe.size or 1.0)
        return redraw_on_outlines(strokes, recipe, self.outlines, draw)[0] if self.outlines else draw(strokes)


ALONE = Surroundings()
