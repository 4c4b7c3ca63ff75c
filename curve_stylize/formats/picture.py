"""Strokes as pixels, without Blender: for thumbnails."""

import numpy as np

from ..arrays import Floats
from ..strokes import OPACITY, Strokes

Window = tuple[float, float, float]
"""The x and y at a picture's centre, and the width that it shows, in the strokes' units."""

_DABS_A_PIXEL = 2  # along a line, so that its edge looks smooth
_USUAL_RADIUS = 0.6  # pixels, for a stroke that has none
_THINNEST = 0.5  # pixels of radius; a thinner line is drawn paler instead
_MARGIN = 1.12  # the window's width over the drawing's
_PAPER = np.array([0.96, 0.94, 0.9, 1])
_INK = np.array([0.08, 0.07, 0.09, 1])


def coverage(strokes: Strokes, width: int, height: int, window: Window | None = None) -> Floats:
    """Return (height, width): how much ink is on each pixel, from 0 to 1, top row first, seen from above.

    Without a `window`, everything is shown.
    """
    ink = np.zeros((height + 2, width + 2), np.float32)  # a border of one pixel catches all that falls outside
    if len(strokes):
        _paint(ink, strokes, window or fit_window(strokes, width / height))
    return ink[1:-1, 1:-1]


def _paint(ink: Floats, strokes: Strokes, window: Window) -> None:
    """Paint each line as a row of round dabs."""
    x, y, span = window
    rows, columns = ink.shape
    scale = (columns - 2) / span
    arc = strokes.arc
    dabs, distance = arc.space_evenly((arc.length * scale * _DABS_A_PIXEL).astype(int) + 2)
    samples = arc.locate(dabs.run_index, distance)

    middle_pixel = [(columns - 1) / 2, (rows - 1) / 2]
    centre = (samples.read(strokes.positions[:, :2]) - [x, y]) * [scale, -scale] + middle_pixel
    radius = samples.read(np.nan_to_num(strokes.radius * scale, nan=_USUAL_RADIUS))
    opacity = samples.read(strokes.point_data.get(OPACITY, np.ones(strokes.runs.total)))
    opacity = opacity * np.minimum(radius / _THINNEST, 1)
    reaches = np.ceil(radius + 0.5).astype(int)
    for reach in np.unique(reaches):
        which = reaches == reach
        _stamp(ink, centre[which], np.maximum(radius[which], _THINNEST), opacity[which], reach)


def _stamp(ink: Floats, centre: Floats, radius: Floats, opacity: Floats, reach: int) -> None:
    """Stamp discs at `centre` (dabs, 2), in pixels. None reaches more than `reach` pixels from its own."""
    rows, columns = ink.shape
    x, y = centre.T[:, :, None, None]
    around = np.arange(-reach, reach + 1)
    column = x.round().astype(int) + around
    row = y.round().astype(int) + around[:, None]
    inside = np.clip(radius[:, None, None] + 0.5 - np.hypot(column - x, row - y), 0, 1)
    pixel = row.clip(0, rows - 1) * columns + column.clip(0, columns - 1)
    np.maximum.at(ink.reshape(-1), pixel.ravel(), (inside * opacity[:, None, None]).astype(np.float32).ravel())


def fit_window(strokes: Strokes, aspect: float) -> Window:
    """Return the window that shows all the strokes in a picture that is `aspect` times as wide as it is high."""
    low = strokes.positions[:, :2].min(axis=0)
    high = strokes.positions[:, :2].max(axis=0)
    x, y = (low + high) / 2
    width, height = high - low + 2 * np.nan_to_num(strokes.radius).max()
    return x, y, _MARGIN * max(width, height * aspect) or 1.0


def thumbnail(strokes: Strokes, side: int) -> Floats:
    """Return ink on paper, as (side, side, 4) sRGB and alpha, top row first."""
    ink = coverage(strokes, side, side)[..., None]
    return (1 - ink) * _PAPER + ink * _INK
