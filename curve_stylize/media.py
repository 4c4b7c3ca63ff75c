"""What each medium is, and where its strip lies on a stroke. Blender's materials and our own pictures both go by this.

A medium is a strip that is laid along the line, rather than a row of dabs. So it needs no points of its own, can't
bead, and is drawn alike by every Blender.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from . import stamps
from .arrays import Bools, Floats, Ints
from .geometry.runs import Runs
from .geometry.vectors import TINY
from .randomness import draw_uniform

FIRM, LIGHT, DOT, OUTLINE, DOTS = range(5)
"""A stroke's *touch*, which chooses among its medium's stamps. DOT is a single point, and DOTS a dotted line."""
SHEET_ANGLE = 0.7
"""Radians. An area is coloured in on a slant."""
_LIGHT_PRESSURE = 0.5  # of a firm touch
_LIGHT_BELOW = 0.72  # a stroke's mean opacity, under which only the top of the paper's tooth takes colour
_WIDTH_STEPS = 2  # to a doubling. The grain's length goes in steps, so that it holds when a width changes a little
_BRUSH_LOAD = 11.0  # line widths, in which a brush spends about two thirds of its ink
_DRIEST_START = 0.45  # of a sweep, for the quickest and lightest stroke
_WHITE = 0.99  # in every channel
_SWEEP_MARGIN = 0.02  # of a sweep, kept clear at its end so that its neighbour doesn't bleed in


@dataclass(frozen=True)
class Medium:
    label: str
    draw_strip: Callable[[float, float], Floats]
    draw_sheet: Callable[[], Floats]
    fade: float
    """The opacity that it loses where the hand is quickest and lightest"""
    weight: float
    """The opacity of a plain line or fill that looks as dark"""
    usual_radius: float
    """Of the drawing's extent: the line for which its grain was drawn"""
    runs_dry: bool = False
    """Whether one sweep of its strip is stretched over a stroke, rather than the strip repeated"""
    draw_outline: Callable[[float], Floats] | None = None
    """A strip for the line round a fill, where the usual one is so clear that the fill's edge would show through"""
    has_blooms: bool = False
    """Whether its sheet has shapes that the eye would know again, so that it must not repeat within a drawing"""


MEDIA = {
    "pencil": Medium(
        "Pencil", stamps.draw_pencil, stamps.draw_pencilled_sheet, fade=0.35, weight=0.6, usual_radius=0.004
    ),
    "charcoal": Medium(
        "Charcoal", stamps.draw_charcoal, stamps.draw_smudged_sheet, fade=0.36, weight=0.7, usual_radius=0.009
    ),
    "crayon": Medium("Crayon", stamps.draw_crayon, stamps.draw_rubbed_sheet, fade=0.33, weight=0.8, usual_radius=0.007),
    "watercolor": Medium(
        "Watercolor",
        stamps.draw_wash,
        stamps.draw_washed_sheet,
        fade=0.35,
        weight=0.55,
        usual_radius=0.01,
        draw_outline=stamps.draw_loaded_wash,
        has_blooms=True,
    ),
    "brush": Medium(
        "Bristles",
        stamps.draw_bristles,
        stamps.draw_brushed_sheet,
        fade=0.06,
        weight=0.85,
        usual_radius=0.01,
        runs_dry=True,
    ),
}
"""By the values of the setting `medium`."""


@cache
def draw_stamp(medium: Medium, touch: int, coarseness: float = 1.0) -> Floats:
    """Return (rows, columns) cover."""
    if touch in (DOT, DOTS):
        return stamps.bend_into_dot(draw_stamp(medium, FIRM, coarseness))
    if touch == OUTLINE and medium.draw_outline:
        return medium.draw_outline(coarseness)
    return medium.draw_strip(_LIGHT_PRESSURE if touch == LIGHT else 1.0, coarseness)


def choose_touches(medium: Medium, runs: Runs, opacity: Floats, filled: Bools) -> Ints:
    """Return (strokes,), for `opacity` (points,) and `filled` (strokes,). A light brush starts drier instead."""
    is_light = (runs.mean(opacity) < _LIGHT_BELOW) & (not medium.runs_dry)
    is_outline = filled & (medium.draw_outline is not None)
    return np.select([runs.counts == 1, is_outline, is_light], [DOT, OUTLINE, LIGHT], FIRM)


def choose_coarseness(medium: Medium, radius: float, extent: float) -> float:
    """A half, 1 or 2. A strip is scaled to its line, but the paper's tooth is the same under thin lines and bold."""
    if not (radius > 0 and extent > 0):
        return 1.0
    return float(2 ** np.clip(np.round(np.log2(medium.usual_radius * extent / radius)), -1, 1))


def is_paper_white(colour: Sequence[float]) -> bool:
    """A fill of opaque, pure white stands for bare paper, and so takes no medium."""
    return min(colour) >= _WHITE


def weigh_plain_lines(numbers: Ints) -> Floats:
    """Return the opacities of plain lines that stand in for these values of the stroke data MEDIUM."""
    return np.array([1.0, *(medium.weight for medium in MEDIA.values())])[numbers]


def draw_chances(pattern: Ints) -> Floats:
    """Return (strokes,) from 0 to 1. The marks of one stroke share its `pattern`, so their rank counts too."""
    is_first = np.append(True, pattern[1:] != pattern[:-1])
    marks = Runs(np.append(np.flatnonzero(is_first), len(pattern)))
    return draw_uniform(pattern, marks.index_in_run)


class Lines(NamedTuple):
    """What decides where a strip lies on some strokes. All are (strokes,)."""

    length: Floats
    closed: Bools
    width: Floats
    """The mean, as is the opacity"""
    opacity: Floats
    chance: Floats
    """From 0 to 1"""


def repeat_strip(aspect: float, lines: Lines) -> tuple[Floats, Floats]:
    """Return (strokes,) twice: strips to a unit of length, and how far into the strip each stroke starts."""
    stepped = 2 ** (np.round(_WIDTH_STEPS * np.log2(np.maximum(lines.width, TINY))) / _WIDTH_STEPS)
    rate = 1 / (aspect * stepped)
    repeats = np.round(rate * lines.length)  # a ring that holds a whole number of strips has no seam
    return np.where(lines.closed & (repeats > 0), repeats / np.maximum(lines.length, TINY), rate), lines.chance


def stretch_sweep(medium: Medium, lines: Lines) -> tuple[Floats, Floats]:
    """`repeat_strip` for a brush, which starts drier on a quick or light stroke, and ends drier on a long one.

    A ring takes a whole sweep, so that its dry end runs into the hairs' first touch.
    """
    haste = np.clip((1 - lines.opacity) / medium.fade, 0, 1)
    start = stamps.LANDING + _DRIEST_START * haste
    spent = (1 - _SWEEP_MARGIN - start) * -np.expm1(-lines.length / np.maximum(_BRUSH_LOAD * lines.width, TINY))
    start, spent = np.where(lines.closed, 0, start), np.where(lines.closed, 1, spent)
    sweep = np.floor(lines.chance * stamps.SWEEPS)
    return spent / np.maximum(lines.length, TINY) / stamps.SWEEPS, (sweep + start) / stamps.SWEEPS
