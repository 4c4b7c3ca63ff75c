"""What is done for fills before the stages, and after them."""

from ...recipe import Recipe
from ...strokes import Strokes


def prepare_fills(drawn: Strokes, recipe: Recipe) -> Strokes:
    return drawn


def finish_fills(results: Strokes, drawn: Strokes, recipe: Recipe) -> Strokes:
    return results
