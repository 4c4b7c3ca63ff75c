"""Which strokes become one line under a recipe."""

from ...recipe import Recipe
from ...strokes import Strokes
from .bundles import Bundles


def merge_overdrawn(strokes: Strokes, recipe: Recipe) -> Bundles:
    """For a recipe that has a size."""
    return Bundles.apart(strokes)
