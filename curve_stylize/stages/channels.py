"""What Strength and a style's channels do to strokes."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..geometry.arc_length import CurveSamples
from ..strokes import FACING, OPACITY, RHYTHM, Strokes
from ..style.content import CHANNELS


def weaken(strokes: Strokes, places: CurveSamples, positions: Floats, strength: float) -> Floats:
    """Move the (points, 3) `positions` back toward their `places` on the strokes, unless at full strength."""
    return positions + (1 - strength) * (places.read(strokes.positions) - positions) if strength < 1 else positions


def apply_channels(strokes: Strokes, channels: Mapping[str, Floats], strength: float) -> Strokes:
    """Give the strokes the width, opacity, pace and facing that the examples held."""
    learned = {name: CHANNELS[name] + strength * (values - CHANNELS[name]) for name, values in channels.items()}
    changes: dict[str, Floats] = {}
    if "width" in learned:
        changes["radius"] = strokes.radius * learned["width"]
    if "pace" in learned:
        changes[RHYTHM] = learned["pace"]
    if "opacity" in learned:
        changes[OPACITY] = strokes.point_data.get(OPACITY, 1.0) * learned["opacity"]
    if "facing" in learned:  # a vehicle goes either forward or backward
        changes[FACING] = np.where(learned["facing"] > np.pi / 2, np.pi, 0.0)
    return strokes.with_values(**changes)
