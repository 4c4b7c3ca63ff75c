"""The colour of written text. It is held as "#rrggbb", and is empty for text in the usual ink."""

from dataclasses import field
from typing import Any

import numpy as np

from ..colouring import Colour, Colouring, as_column, check_colour, to_linear, to_srgb
from ..errors import StylizeError
from ..formats.svg.colours import format_colour, parse_colour
from ..settings.declaration import Setting
from ..strokes import COLOURING, FILL_GROUP, FILLED, Strokes


class ColourSetting(Setting):
    def check(self, name: str, value: Any) -> str:
        """It takes an opaque CSS colour, or linear red, green and blue."""
        if isinstance(value, str):
            if not value:
                return value
            colour = parse_colour(value)
        else:
            colour = _encode(value)
        if colour is None or colour[3] != 1:
            raise StylizeError(
                f"{name} must be an opaque colour, such as '#c02040', 'navy' or three numbers from 0 to 1,"
                f" not {value!r}"
            )
        return format_colour(colour)


def colour_setting(label: str, tooltip: str) -> Any:
    """A dataclass field that is a `ColourSetting`."""
    return field(default="", metadata={"setting": ColourSetting("", label, tooltip, unit="COLOUR")})


def _encode(channels: Any) -> tuple[float, float, float, float] | None:
    """From linear RGB or RGBA to sRGB and alpha. None if it is neither."""
    try:
        linear = check_colour([*channels, 1] if len(channels) == 3 else channels)
    except (StylizeError, TypeError):
        return None
    if max(linear) > 1:
        return None
    red, green, blue, alpha = to_srgb(np.array(linear)).tolist()
    return red, green, blue, alpha


def linear_colour(colour: str) -> Colour:
    """Return the setting's value as linear RGBA. The usual ink is black."""
    return tuple(to_linear(np.array(parse_colour(colour or "black"))).tolist())


def colour_strokes(strokes: Strokes, colour: str) -> Strokes:
    """Marks that have learned colours of their own keep them."""
    if not colour:
        return strokes
    linear = linear_colour(colour)
    blank = np.zeros(len(strokes), int)
    is_filled = strokes.flags(FILLED) | (strokes.stroke_data.get(FILL_GROUP, blank) > 0)
    inks = as_column([Colouring(line=linear), Colouring(line=linear, fill=linear)])[is_filled.astype(int)]
    learned = strokes.stroke_data.get(COLOURING, blank)
    return strokes.with_stroke_data(**{COLOURING: np.where(learned.astype(bool), learned, inks)})
