"""The stage that gives width from speed: thick where the pen is slow, thin where it is fast."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats
from ..geometry.envelopes import limit_slope
from ..geometry.vectors import JUST_OFF_ROUND, TINY, norm
from ..recipe import Recipe
from ..settings.groups import Ink
from ..strokes import LANDS, NIB_TURN, OPACITY, PACE, Strokes
from .corners import clear_corners, sharpen_corners
from .dabs import resample_as_dabs
from .pens import shape_by_nib
from .stage import Context, Stage

_CONTRAST = 0.9  # at full amount, width stays within this fraction of the drawn width either way
_WIDEST = 2.0  # so no factor on the width reaches this
_STEEPEST = 0.07  # change of radius over length; a trajectory stops dead at each sharp turn, which would leave a bead

_DRIEST = 0.85  # of the opacity; the fastest part of a dry stroke still shows
_DRY_WHEN_TYPICAL = 0.35  # how dry the ink is at the stroke's typical speed
_DRYING = 1.3  # per unit of swell, so that it is fully dry well below the top speed

_SHORTEST_TAPERED = 4.0  # line radii; a dot or a tick is all ends, and tapering would erase it
_TAPER_FADE = 8.0  # line radii of further length, over which tapers come to their full depth
_ENDS_MEET = 0.5 + JUST_OFF_ROUND  # line radii; nearer ends make a ring, in which tapers would look like a break
_SHORT_STROKE = 140.0  # line radii; a shorter stroke's tapers shrink with it


@dataclass(frozen=True)
class _Taper:
    tip: float
    """The width at the very end, as a fraction"""
    reach: float
    """The longest that it gets, in line radii"""


# A pen lands bluntly and lifts off slowly.
_START = _Taper(tip=0.3, reach=24)
_END = _Taper(tip=0.12, reach=56)


@dataclass(frozen=True)
class InkStage(Stage):
    """It uses up the PACE that the timing stage left."""

    settings: Ink

    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self:
        return cls(recipe.only(Ink))

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        strokes = strokes.with_values(radius=strokes.radius * self.settings.width)
        if self.settings.ink:
            strokes = _apply_ink(strokes, self.settings, context.is_trajectory)
        if self.settings.sharp_corners:
            strokes = sharpen_corners(clear_corners(strokes) if context.is_trajectory else strokes)
        return strokes.with_values(**{PACE: None, NIB_TURN: None})


def _apply_ink(strokes: Strokes, ink: Ink, is_trajectory: bool) -> Strokes:
    swell = measure_swell(strokes)
    mean_radius = np.maximum(strokes.runs.mean(strokes.radius), TINY)
    factor = 1 + _CONTRAST * ink.ink_amount * (-swell if ink.ink_invert else swell)
    if is_trajectory:
        factor = _limit_slope(strokes, factor, _STEEPEST / mean_radius)
    strokes = strokes.with_values(radius=strokes.radius * factor * _taper_ends(strokes, mean_radius, ink))
    if ink.dry:
        dryness = np.clip(_DRY_WHEN_TYPICAL - _DRYING * swell, 0, 1)
        opacity = strokes.point_data.get(OPACITY, 1.0) * (1 - _DRIEST * ink.dry * dryness)
        strokes = strokes.with_values(**{OPACITY: opacity})
    if ink.nib:
        strokes = shape_by_nib(strokes, mean_radius, ink)
    if ink.has_dabs:
        strokes = resample_as_dabs(strokes, mean_radius)
    return strokes


def measure_swell(strokes: Strokes) -> Floats:
    """Return (points,): 0 at the typical speed. It levels off at 1 and -1, so a stop leaves no blob, a flick no gap."""
    arc = strokes.arc
    slowness = np.log(strokes.point_data[PACE])
    slowness -= strokes.runs.repeat(arc.average(arc.at_segments(slowness)))
    return np.where(strokes.runs.repeat(arc.length > 0), np.tanh(slowness), 0.0)


def _limit_slope(strokes: Strokes, factor: Floats, slope: Floats) -> Floats:
    """Lower the (points,) `factor` until it changes by no more than the (strokes,) `slope` per length."""
    rise = strokes.arc.segment * strokes.runs.repeat(slope)
    return limit_slope(factor, rise, strokes.runs, strokes.closed, spread=_WIDEST)


def _taper_ends(strokes: Strokes, mean_radius: Floats, ink: Ink) -> Floats:
    """Return (points,) factors. They go by arc length, since by time a taper would vanish at a slow start."""
    arc = strokes.arc
    runs = strokes.runs
    gap = norm(strokes.positions[runs.last] - strokes.positions[runs.first])
    is_open = ~strokes.closed & (gap > _ENDS_MEET * mean_radius)
    depth = np.clip((arc.length / mean_radius - _SHORTEST_TAPERED) / _TAPER_FADE, 0, 1)
    depth = runs.repeat(np.where(is_open, depth, 0.0))
    to_end = runs.repeat(arc.length) - arc.distance

    factor = np.ones(runs.total)
    start_lands, end_lands = strokes.stroke_data.get(LANDS, np.zeros((len(strokes), 2), bool)).T
    for amount, taper, distance, lands in (
        (ink.taper_start, _START, arc.distance, start_lands),
        (ink.taper_end, _END, to_end, end_lands),
    ):
        if amount:
            length = amount * taper.reach * np.minimum(mean_radius, arc.length / _SHORT_STROKE)
            remaining = np.clip(1 - distance / runs.repeat(np.maximum(length, TINY)), 0, 1)
            remaining[runs.repeat(lands)] = 0
            factor *= 1 - depth * (1 - taper.tip) * remaining**2
    return factor
