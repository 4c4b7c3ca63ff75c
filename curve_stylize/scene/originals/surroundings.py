"""What else a frame shows, around the strokes that are being redrawn."""

from dataclasses import dataclass

from ...animation.coherence import KeyTracker
from ...pipeline import redraw
from ...recipe import Recipe
from ...strokes import Strokes


@dataclass(frozen=True)
class Surroundings:
    beside: Strokes | None = None
    """In the world, as they now show"""

    def redraw(self, strokes: Strokes, recipe: Recipe, shot: KeyTracker | None) -> Strokes:
        return shot.redraw(strokes, self.beside) if shot else redraw(strokes, recipe, self.beside)


ALONE = Surroundings()
