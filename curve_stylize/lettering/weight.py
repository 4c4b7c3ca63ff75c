"""Keeping an outline font's weight under a look. Lengths are in capital heights.

A look's Width, swell and tapers are meant for a fine, even line. A font's strokes have their width and their thicks and
thins already, and a heavy font can't be read without them.
"""

import numpy as np

from ..arrays import Floats
from ..geometry.vectors import TINY
from ..recipe import Recipe
from ..style.readings.registry import reading_of

# These were chosen by eye on heavy and light fonts.
_BROADEST_LOOK = 4.0  # up to this Width, letters swell only a little, or they would run together
_MOST_SWELL = 1.25  # which makes up for a grain's faint edge, or for a taper
_LIGHT_TO_HEAVY = (0.03, 0.06)  # the mean radius of a font's lines
_KEPT_WHEN_HEAVY = 0.2  # of a look's swell and tapers; more would leave blobs, and eat stems
_ROUGHNESS_WHEN_HEAVY = 0.35  # of a texture's Strength; each wiggle of a broad line is a spike on its edge
_FINE_TO_HEAVY = (0.015, 0.06)  # the mean radii between which that eases
_HAIRLINE = 0.5  # of the radius that the look gives a bundled font: the least that a round pen leaves
_STEM = 75  # the percentile of a font's radii that stands for its stems
_UNBROKEN = 0.95  # of its guide's length: an example that inks less has gaps, as stitches have


def keeps_weight(recipe: Recipe) -> bool:
    """Whether the look draws a solid line. A pattern's motifs need a fine one, which doesn't fill them in."""
    if not (style := recipe.style):
        return True
    footprint = reading_of(style).measure_footprint(style, recipe)
    if style.border or not (footprint and footprint.is_texture):
        return False
    inked = sum(np.abs(np.diff(example.points))[example.drawn[1:]].sum() for example in style.examples)
    return bool(inked > _UNBROKEN * sum(np.abs(np.diff(example.guide)).sum() for example in style.examples))


def ease_look(recipe: Recipe, radii: Floats) -> Recipe:
    """Return the look for lines of these `radii` (points,). The heavier they are, the less it reshapes them."""
    kept = float(np.interp(radii.mean(), _LIGHT_TO_HEAVY, [1, _KEPT_WHEN_HEAVY]))
    taper_kept = _KEPT_WHEN_HEAVY if recipe.is_textured else kept
    roughness = float(np.interp(radii.mean(), _FINE_TO_HEAVY, [1, _ROUGHNESS_WHEN_HEAVY]))
    return recipe.changed(
        strength=roughness * recipe.strength,
        width=_ease_width(recipe.width) if _is_broad_by_design(recipe) else recipe.width,
        ink_amount=kept * recipe.ink_amount,
        taper_start=taper_kept * recipe.taper_start,
        taper_end=taper_kept * recipe.taper_end,
    )


def _is_broad_by_design(recipe: Recipe) -> bool:
    """Otherwise its Width is the artist's wish for bolder letters."""
    return bool(recipe.is_textured or recipe.hand or recipe.style)


def _ease_width(width: float) -> float:
    swell = np.interp(width, [0, 1, _BROADEST_LOOK], [0, 1, _MOST_SWELL])
    return float(swell * max(width / _BROADEST_LOOK, 1))


def suit_radii_to_hand(radii: Floats, pen_radius: float, recipe: Recipe) -> Floats:
    """Return (points,), for the eased look. `pen_radius` is what the look would start from in a bundled font.

    A nib makes thicks and thins of its own, so the flatter it is, the more it keeps to the width of the stems.
    """
    nib = recipe.nib if recipe.ink else 0.0
    evened = radii + nib * (np.percentile(radii, _STEM) - radii)
    least = np.interp(nib, [0, 1], [_HAIRLINE, 1]) * pen_radius * recipe.width / max(_ease_width(recipe.width), TINY)
    return np.maximum(evened, least)
