"""The grain of media in our own pictures, laid as Blender lays it."""

from typing import NamedTuple

import numpy as np

from ..arrays import Complex2D, Floats, Ints
from ..geometry.raster import Fragments
from ..geometry.vectors import TINY
from ..media import (
    DOT,
    MEDIA,
    SHEET_ANGLE,
    Lines,
    choose_touches,
    draw_chances,
    draw_stamp,
    repeat_strip,
    stretch_sweep,
)
from ..strokes import FILLED, MEDIUM, OPACITY, Strokes

_SHEETS_A_PICTURE = 1.5  # across its width
_BLOOMING_SHEETS = 0.7  # the same, so that not even the picture's diagonal holds a bloom twice
_GAMMA = 1.6  # pictures mix colours in sRGB, where the same cover looks darker than in Blender; matched by eye


class Segments(NamedTuple):
    """Short pieces of the strokes' lines. All are (segments,), and in pixels."""

    stroke: Ints
    start: Complex2D
    stop: Complex2D
    radius: Floats
    distance: Floats
    """Of the start, along its stroke"""


def grain_lines(fragments: Fragments, segments: Segments, strokes: Strokes, scale: float, width: int) -> Floats:
    """Return (fragments,) cover. Their shapes are the `segments`, in a picture with `scale` pixels to a unit."""
    if MEDIUM not in strokes.stroke_data:
        return fragments.cover
    stroke = segments.stroke[fragments.shape]
    start, stop, radius, distance = (values[fragments.shape] for values in segments[1:])
    row, column = np.divmod(fragments.pixel, width)
    offset = (column + 0.5 + 1j * (row + 0.5) - start) * np.exp(-1j * np.angle(stop - start))
    along = (distance + offset.real).clip(0, strokes.arc.length[stroke] * scale)
    across = (0.5 + offset.imag / (2 * radius + 1)).clip(0, 1)

    runs = strokes.runs
    opacity = strokes.point_data.get(OPACITY, np.ones(runs.total))
    line_width = np.nan_to_num(2 * runs.mean(strokes.radius) * scale) + TINY
    lines = Lines(
        strokes.arc.length * scale, strokes.closed, line_width, runs.mean(opacity), draw_chances(strokes.pattern)
    )
    cover = fragments.cover.copy()
    for number, medium in enumerate(MEDIA.values(), 1):
        touches = choose_touches(medium, runs, opacity, strokes.flags(FILLED))
        touches[strokes.stroke_data[MEDIUM] != number] = DOT
        for touch in np.unique(touches[touches != DOT]).tolist():
            strip = draw_stamp(medium, touch)
            if medium.runs_dry:
                rate, first = stretch_sweep(medium, lines)
            else:
                rate, first = repeat_strip(strip.shape[1] / len(strip), lines)
            own = touches[stroke] == touch
            place = first[stroke[own]] + rate[stroke[own]] * along[own]
            cover[own] *= _look_up(_reduce(strip, np.median(line_width[touches == touch])), across[own], place)
    return cover


def grain_fills(fragments: Fragments, stroke: Ints, strokes: Strokes, width: int) -> Floats:
    """Return (fragments,) cover, for fills that are each of a `stroke` (fragments,)."""
    if MEDIUM not in strokes.stroke_data:
        return fragments.cover
    row, column = np.divmod(fragments.pixel, width)
    place = (column + 1j * row) * np.exp(1j * SHEET_ANGLE) / width
    cover = fragments.cover.copy()
    for number, medium in enumerate(MEDIA.values(), 1):
        if (own := strokes.stroke_data[MEDIUM][stroke] == number).any():
            sheets = _BLOOMING_SHEETS if medium.has_blooms else _SHEETS_A_PICTURE
            sheet = _reduce(medium.draw_sheet(), width / sheets)
            cover[own] *= _look_up(sheet, sheets * place[own].imag % 1, sheets * place[own].real)
    return cover


def _reduce(stamp: Floats, height: float) -> Floats:
    """Halve it until it has about as many rows as the pixels that it will be high."""
    while len(stamp) > 2 * max(height, 2):
        stamp = (stamp[::2, ::2] + stamp[1::2, ::2] + stamp[::2, 1::2] + stamp[1::2, 1::2]) / 4
    return stamp


def _look_up(stamp: Floats, across: Floats, along: Floats) -> Floats:
    """Both are fractions of the stamp, which repeats along."""
    rows, columns = stamp.shape
    cover = stamp[np.minimum(across * rows, rows - 1).astype(int), (along * columns).astype(int) % columns]
    return np.asarray(1 - (1 - cover) ** (1 / _GAMMA))
