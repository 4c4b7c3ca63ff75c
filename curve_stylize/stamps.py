"""The pictures that media are drawn with, as cover from 0 to 1. Their numbers were chosen by eye.

A *strip* is what a straight stroke leaves: its rows run along the stroke, and it repeats. A *sheet* is a square that
repeats both ways, for fills. `pressure` is from 0 to 1, and `coarseness` multiplies the size of the paper's tooth.
Blender mixes cover in linear light, where 0.9 of black on white is still a mid grey.
"""

import numpy as np

from .arrays import Floats
from .randomness import draw_normal, draw_uniform

SWEEPS = 4
"""A brush's strip holds so many strokes, one after another, each from loaded to dry."""
LANDING = 0.04
"""The part of a sweep in which the hairs come down, one after another."""
_SHEET = (384, 384)
_WASHED_SHEET = (768, 768)  # it has to cover a whole drawing

# The dab of a brush with bristles.
_DAB_PIXELS = 128  # along each side
_HAIRS = 27  # across it
_HAIR_SEED = 5
_HAIR_CONTRAST = 2.5  # the power of each hair's random density, which leaves most of them faint
_HAIR_GAIN = 1.5  # so that the densest are opaque
_LEAST_ALPHA = 0.03  # between the hairs
_EDGE_SHARPNESS = 5  # the dab fades over the outer fifth of its radius


def _make_noise(shape: tuple[int, int], seed: int, across: float, along: float | None = None) -> Floats:
    """Return normal noise that repeats both ways, blurred by so many pixels `across` the rows and `along` them."""
    white = draw_normal(np.arange(shape[0] * shape[1]), seed).reshape(shape)
    frequency = np.hypot(across * np.fft.fftfreq(shape[0])[:, None], (along or across) * np.fft.rfftfreq(shape[1]))
    noise = np.fft.irfft2(np.fft.rfft2(white) * np.exp(-2 * (np.pi * frequency) ** 2), shape)
    return np.asarray((noise - noise.mean()) / noise.std())


def _make_tooth(shape: tuple[int, int], seed: int, size: float, drag: float = 1.3) -> Floats:
    """Return the paper's height. It has coarser bumps too, which still show when a line is too thin for the fine."""
    octaves = ((0.55, 0.5), (1.0, 0.7), (2.4, 0.5))
    return np.sum(
        [
            weight * _make_noise(shape, seed + index, size * scale, size * scale * drag)
            for index, (scale, weight) in enumerate(octaves)
        ],
        axis=0,
    )


def _step(values: Floats, softness: float) -> Floats:
    """From 0 to 1 round zero."""
    return 0.5 + 0.5 * np.tanh(values / softness)


def _measure_from_middle(shape: tuple[int, int]) -> Floats:
    """Return (rows, 1): 0 on the stroke's middle, and 1 on its edges."""
    return np.abs(np.linspace(-1, 1, shape[0]))[:, None]


def _fade_edges(off_middle: Floats) -> Floats:
    """Blender cuts a strip off straight at the line's width, so nothing may reach that."""
    return np.clip(12 * (1 - off_middle), 0, 1)


def draw_pencil(pressure: float, coarseness: float) -> Floats:
    """Graphite greys the whole line, and is darkest on the tooth."""
    shape = (48, 4096)
    off_middle = _measure_from_middle(shape)
    bite = 0.9 * pressure + 0.25 - 2.6 * off_middle**2.5 + 0.18 * _make_noise(shape, 10, 30, 90)
    tooth = _make_tooth(shape, 11, 2.0 * coarseness, drag=1.5)
    return 0.97 * _step(tooth + bite + 0.45, 0.7) * _fade_edges(off_middle)


def draw_charcoal(pressure: float, coarseness: float) -> Floats:
    """A black core that crumbles toward its edges, in a smudge of dust."""
    shape = (96, 3072)
    off_middle = _measure_from_middle(shape)
    ragged = off_middle * (1.05 + 0.12 * _make_noise(shape, 20, 25, 45))
    streaks = 0.4 * _make_noise(shape, 21, 3, 110) + 0.35 * _make_noise(shape, 22, 35, 110)
    tooth = _make_tooth(shape, 23, 1.7 * coarseness)
    crumbs = _step(tooth + streaks + 2.1 * pressure - 0.45 - 4.0 * ragged**2.4, 0.4)
    dust = 0.55 * pressure * np.clip(1 - ragged**2, 0, 1) * _step(tooth + 0.6, 1.5)
    return (1 - (1 - crumbs) * (1 - dust)) * _fade_edges(off_middle)


def draw_crayon(pressure: float, coarseness: float) -> Floats:
    """Wax is all or nothing: it has a blunt edge, and skips the paper's pits."""
    shape = (64, 3072)
    off_middle = _measure_from_middle(shape)
    ragged = off_middle * (1.02 + 0.07 * _make_noise(shape, 30, 14, 18))
    streaks = 0.35 * _make_noise(shape, 31, 2.5, 60) + 0.25 * _make_noise(shape, 32, 30, 60)
    bite = 1.4 * pressure - 0.2 - 0.6 * ragged**2 - 4.0 * ragged**7
    return _step(_make_tooth(shape, 33, 1.5 * coarseness, drag=1.15) + streaks + bite, 0.22) * _fade_edges(off_middle)


def draw_wash(pressure: float, coarseness: float) -> Floats:
    """Water carries pigment to the wash's wavering edge, where it dries as a dark rim."""
    shape = (96, 4096)
    waver = 0.05 * _make_noise(shape, 40, 30, 70) + 0.016 * _make_noise(shape, 41, 6)
    inside = 0.86 + waver - _measure_from_middle(shape)
    rim = np.exp(-inside.clip(0) / 0.085) * (1.15 + 0.4 * _make_noise(shape, 42, 30, 110)).clip(0.2)
    pools = np.exp(0.3 * _make_noise(shape, 43, 35, 130) + 0.12 * _make_noise(shape, 44, 11, 20))
    density = (0.45 + 0.75 * pressure) * (pools + 1.6 * rim) * (1 + 0.09 * _make_tooth(shape, 45, 1.8 * coarseness))
    return (1 - np.exp(-density)) * _step(inside, 0.018) * _fade_edges(_measure_from_middle(shape))


def draw_loaded_wash(coarseness: float) -> Floats:
    """A wash whose middle is too rich in pigment to see through, and bleeds unevenly toward its edges."""
    wash = draw_wash(1.0, coarseness)
    shape = (len(wash), wash.shape[1])
    bleed = 0.2 * _make_noise(shape, 46, 22, 60) + 0.07 * _make_noise(shape, 47, 6, 10)
    reach = 0.3 * np.exp(bleed + 0.04 * _make_tooth(shape, 45, 1.8 * coarseness))
    off_middle = _measure_from_middle(shape)
    density = 5.0 * np.exp(-((off_middle / reach) ** 2)) * (1 - off_middle**2) ** 2
    return 1 - (1 - wash) * np.exp(-density * wash / wash.mean())


def draw_bristles(_pressure: float, coarseness: float) -> Floats:
    """Each hair has its own load of ink, and skips over the tooth before it runs out. The outer ones go first."""
    shape = (128, 1024)
    off_middle = _measure_from_middle(shape)
    spent = np.linspace(0, 1, shape[1])
    spent = np.maximum(spent, 1 - spent / LANDING)
    sweeps = []
    for seed in range(50, 50 + 10 * SWEEPS, 10):
        hairs = 0.62 * _make_noise(shape, seed, 0.9, 130) + 0.7 * _make_noise(shape, seed + 1, 3.6, 170)
        skips = (0.2 + 0.3 * spent) * _make_noise(shape, seed + 2, 1.1 * coarseness, 3.5)
        load = 2.5 - 2.5 * spent**0.7 - 0.7 * off_middle**2 - 4.5 * off_middle**9
        sweeps.append(_step(hairs + skips + load, 0.17) * _fade_edges(off_middle))
    return np.hstack(sweeps)


def draw_pencilled_sheet() -> Floats:
    """An area that was coloured in with a fine point, in close strokes."""
    passes = 0.9 * _make_noise(_SHEET, 80, 0.6, 16) + 0.25 * _make_noise(_SHEET, 81, 7, 24)
    return 0.4 + 0.6 * _step(0.7 * _make_tooth(_SHEET, 82, 0.5) + passes + 0.9, 1.0)


def draw_smudged_sheet() -> Floats:
    """An area that was rubbed in with the side of a stick."""
    smudges = 0.4 * _make_noise(_SHEET, 90, 12, 36) + 0.2 * _make_noise(_SHEET, 91, 2, 30)
    return 0.35 + 0.65 * _step(_make_tooth(_SHEET, 92, 0.6) + smudges + 1.2, 1.0)


def draw_rubbed_sheet() -> Floats:
    """An area that was coloured in with wax, to and fro."""
    passes = 0.45 * _make_noise(_SHEET, 100, 1.6, 26) + 0.2 * _make_noise(_SHEET, 101, 9, 40)
    return 0.3 + 0.7 * _step(_make_tooth(_SHEET, 102, 0.9) + passes + 1.25, 0.55)


def draw_washed_sheet() -> Floats:
    """A wash that dried unevenly, with the faint tide lines of its blooms."""
    shape = _WASHED_SHEET
    wetness = _make_noise(shape, 110, 14) + 0.25 * _make_noise(shape, 111, 3.5) + 0.07 * _make_noise(shape, 112, 1)
    beyond = wetness - 0.8
    blooms = 0.25 * np.exp(-np.abs(beyond) / 0.2) - 0.3 * _step(beyond, 0.06)
    pools = 0.15 * _make_noise(shape, 113, 30) + 0.13 * _make_noise(shape, 117, 7)  # the finer show in a small shape
    density = 2.1 * np.exp(pools - 0.1 * wetness + blooms)
    return 1 - np.exp(-density * (1 + 0.05 * _make_tooth(shape, 114, 0.5)))


def draw_brushed_sheet() -> Floats:
    """An area that was brushed in, with a few dry streaks."""
    hairs = 0.7 * _make_noise(_SHEET, 120, 0.7, 22) + 0.6 * _make_noise(_SHEET, 121, 7, 45)
    return _step(hairs + 0.3 * _make_noise(_SHEET, 122, 0.7, 1.5) + 1.8, 0.3)


def bend_into_dot(strip: Floats) -> Floats:
    """Return a square picture of one touch: a piece of the strip, with its edge bent into a ring."""
    side = len(strip)
    y, x = np.mgrid[-1 : 1 : side * 1j, -1 : 1 : side * 1j]
    row = (np.copysign(np.hypot(x, y), y).clip(-1, 1) + 1) / 2 * (side - 1)
    dot = strip[row.round().astype(int), side + np.arange(side)]
    return np.asarray(np.maximum(dot, dot.T))  # crossed with itself, so that streaks leave no arcs


def draw_dab() -> Floats:
    """Rows of uneven density, which line up into streaks as the dab is swept along."""
    across = np.linspace(-1, 1, _DAB_PIXELS)
    density = draw_uniform(np.arange(_HAIRS), _HAIR_SEED) ** _HAIR_CONTRAST
    hairs = np.interp(across, np.linspace(-1, 1, _HAIRS), density)
    rows = np.clip(_LEAST_ALPHA + _HAIR_GAIN * hairs, 0, 1)
    disc = np.clip(_EDGE_SHARPNESS * (1 - np.hypot(across[:, None], across)), 0, 1)
    return np.asarray(rows[:, None] * disc)
