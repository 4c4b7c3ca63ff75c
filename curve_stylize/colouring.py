"""What a stroke is drawn with, in a form that can travel in a preset."""

from dataclasses import dataclass
from math import isfinite

from .errors import StylizeError

Colour = tuple[float, ...]
"""Linear red, green and blue, and alpha."""


@dataclass(frozen=True, kw_only=True)
class Colouring:
    """The colours of a stroke's line and of its fill. None is a part that doesn't show."""

    line: Colour | None
    fill: Colour | None = None
    name: str = ""
    """Of the material that it was learned from"""

    def __post_init__(self) -> None:
        for part in ("line", "fill"):
            if (given := getattr(self, part)) is None:
                continue
            colour = tuple(map(float, given))
            if len(colour) != 4 or not all(isfinite(channel) and channel >= 0 for channel in colour):
                raise StylizeError("A colour needs four numbers, none below 0: red, green, blue and alpha")
            object.__setattr__(self, part, colour)
        if not isinstance(self.name, str):
            raise StylizeError("A material's name must be text")
