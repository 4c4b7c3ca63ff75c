"""What a setting is worth when a stored preset or style leaves it out.

These are copies, not the declared defaults, so that changing a default in the code can't change a stored file. A
released table is never edited. To add a setting or change a default, see CONTRIBUTING.md.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Defaults:
    recipe: Mapping[str, Any]
    style: Mapping[str, Any]
    example: Mapping[str, Any]


_VERSION_1 = Defaults(
    recipe={
        "size": None,
        "seed": 0,
        "strength": 1.0,
        "flip": False,
        "follow": 0.5,
        "mix": 0.5,
        "magnetism": 0.5,
        "variation": 0.5,
        "hand": False,
        "tolerance": 0.015,
        "looseness": 1.0,
        "order": 4,
        "hold": 0.5,
        "free_end": False,
        "wobble": 0.0,
        "passes": 1,
        "tied": False,
        "tied_angle": 0.7853981633974483,
        "tied_aspect": 1.0,
        "ink": True,
        "ink_amount": 0.6,
        "ink_invert": False,
        "taper_start": 0.5,
        "taper_end": 0.5,
        "nib": 0.0,
        "nib_angle": 0.6108652381980153,
        "dry": 0.0,
        "bristles": False,
        "width": 1.0,
        "animate": False,
        "start_frame": 1,
        "duration": 0,
        "speed": 1.0,
        "sequence": "drawn",
        "direction": "auto",
        "overlap": 0.0,
        "reveal": "draw",
        "tail": 0.15,
        "tip": 0.7,
    },
    style={"reading": "pattern", "window": 0.02, "upward": False, "size": 1.0, "proportion": 0.04},
    example={"absolute": False, "stiffness": 1.0, "group": 0},
)

_VERSION_3 = Defaults(
    recipe={**_VERSION_1.recipe, "whole_drawing": True, "clean_up": False, "reach": 0.5, "plane": "auto"},
    style=_VERSION_1.style,
    example=_VERSION_1.example,
)

_VERSION_4 = Defaults(
    recipe={
        **_VERSION_3.recipe,
        "true_curves": True,
        "own_colour": False,
        "nib_shape": "oval",
        "sharp_corners": False,
        "medium": "ink",
        "stamp": "",
        "fill": "solid",
        "fill_angle": 0.8726646259971648,
        "fill_spacing": 1.0,
        "fill_looseness": 0.4,
    },
    style=_VERSION_1.style,
    example=_VERSION_1.example,
)

DEFAULTS = {1: _VERSION_1, 2: _VERSION_1, 3: _VERSION_3, 4: _VERSION_4}
"""For each format version."""
