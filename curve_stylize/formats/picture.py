"""Strokes as pixels, without Blender: for thumbnails."""

import numpy as np

from ..arrays import Floats
from ..strokes import OPACITY, Strokes


def coverage(strokes: Strokes, width: int, height: int, window: tuple[float, float, float] | None = None) -> Floats:
    """How much ink is on each pixel, top row first, seen from above.

    `window` is the x and y at the picture's centre, and the width that it shows. Left out, everything is shown.
    """
    ink = np.zeros((height + 2) * (width + 2), np.float32)
    if len(strokes):
        x, y, span = window or fitting_window(strokes, width / height)
        scale, arc = width / span, strokes.arc
        spots, distance = arc.space_evenly((arc.length * scale * 2).astype(int) + 2)
        places = arc.locate(spots.run_index, distance)
        centre = (places.read(strokes.positions[:, :2]) - [x, y]) * [scale, -scale] + [
            width / 2 + 0.5,
            height / 2 + 0.5,
        ]
        radius = places.read(np.nan_to_num(strokes.radius * scale, nan=0.6))
        opacity = places.read(strokes.point_data.get(OPACITY, np.ones(strokes.runs.total))) * np.minimum(2 * radius, 1)
        reach = np.ceil(radius + 0.5).astype(int)
        for size in np.unique(reach):
            dabs, around = reach == size, np.arange(-size, size + 1)
            pixel = centre[dabs].round().astype(int)[:, :, None] + around
            across, down = (pixel - centre[dabs, :, None]).transpose(1, 0, 2)
            inside = np.maximum(radius[dabs], 0.5)[:, None, None] + 0.5 - np.hypot(across[:, None], down[:, :, None])
            index = pixel[:, 1, :, None].clip(0, height + 1) * (width + 2) + pixel[:, 0, None].clip(0, width + 1)
            np.maximum.at(
                ink, index.ravel(), (inside.clip(0, 1) * opacity[dabs, None, None]).astype(np.float32).ravel()
            )
    return ink.reshape(height + 2, width + 2)[1:-1, 1:-1]


def fitting_window(strokes: Strokes, aspect: float) -> tuple[float, float, float]:
    low, high = strokes.positions[:, :2].min(axis=0), strokes.positions[:, :2].max(axis=0)
    wide, tall = high - low + 2 * np.nan_to_num(strokes.radius).max()
    return (low[0] + high[0]) / 2, (low[1] + high[1]) / 2, 1.12 * max(wide, tall * aspect) or 1.0


def thumbnail(strokes: Strokes, side: int) -> Floats:
    """Ink on paper, as (side, side, 4) sRGB and alpha, top row first."""
    ink = coverage(strokes, side, side)[..., None]
    return (1 - ink) * np.array([0.96, 0.94, 0.9, 1]) + ink * np.array([0.08, 0.07, 0.09, 1])
