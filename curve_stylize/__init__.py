"""Redraw strokes in a learned style or as calligraphy, with width that follows the pen's speed."""

from .animation.coherence import apply_frames
from .api import fit_gaussians, learn, trajectory, write
from .errors import StylizeError
from .library import preset, save
from .pipeline import apply
from .recipe import Recipe
from .strokes import Strokes
from .style.examples import Style
from .style.learning.editing import combined

__all__ = [
    "Recipe",
    "Strokes",
    "Style",
    "StylizeError",
    "apply",
    "apply_frames",
    "combined",
    "fit_gaussians",
    "learn",
    "preset",
    "save",
    "trajectory",
    "write",
]
