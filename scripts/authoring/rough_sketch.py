"""A generated rough sketch of a cat, about 2 wide and 2.4 high. Each line is gone over several times."""

import numpy as np

from curve_stylize import Strokes
from curve_stylize.geometry.vectors import as_vectors

from .pen import arc, chain, curve

_INK = "#2b2530"
_FUR, _CREAM, _PINK, _WOOL = "#f5a54a", "#fff0d8", "#ee8a8a", "#56a8c9"
_RADIUS = 0.0042
_STRAY = 0.013  # how far one stroke usually lies from the line that it stands for
_STROKE_LENGTH = 0.42
_POINTS = 30


def _smooth(*points: complex) -> np.ndarray:
    return curve(*points, count=80)


def _mirror(line: np.ndarray) -> np.ndarray:
    return -line.conj()


def _ring(middle: complex, width: float, height: float) -> np.ndarray:
    turn = np.exp(1j * np.linspace(0, 2 * np.pi, 80))
    return middle + width * turn.real + 1j * height * turn.imag


_CHEEK = _smooth(0.45 + 1.86j, 0.56 + 1.6j, 0.47 + 1.33j, 0.24 + 1.2j, 1.17j)
_EAR_OUT = _smooth(0.5 + 2.3j, 0.52 + 2.07j, 0.45 + 1.86j)
_EAR_IN = _smooth(0.15 + 2.02j, 0.31 + 2.19j, 0.5 + 2.3j)
_BROW = arc(-0.15 + 2.02j, 0.15 + 2.02j, 0.12)
_JAW = chain(_CHEEK, _mirror(_CHEEK)[::-1])
_FLANK = _smooth(0.3 + 1.22j, 0.43 + 0.92j, 0.6 + 0.52j, 0.6 + 0.18j, 0.4)
_LEG = _smooth(0.27 + 0.62j, 0.25 + 0.3j, 0.28 + 0.08j, 0.17, 0.02 + 0.06j, 0.3j, 0.52j)
_TAIL = _smooth(
    *(0.6 + 0.36j, 0.84 + 0.44j, 0.88 + 0.72j, 0.82 + 1.02j, 0.93 + 1.2j, 1.07 + 1.1j),
    *(1.08 + 0.75j, 1.0 + 0.3j, 0.78 + 0.13j, 0.56 + 0.11j),
)
_BIB = _smooth(-0.2 + 1.19j, -0.19 + 0.95j, 0.72j, 0.19 + 0.95j, 0.2 + 1.19j)
_BALL = _ring(-0.98 + 0.24j, 0.24, 0.24)
_NOSE = _smooth(1.47j, -0.055 + 1.53j, 1.555j, 0.055 + 1.53j, 1.47j)


def _list_lines() -> list[np.ndarray]:
    """Return the lines that the sketch stands for, and that are gone over several times."""
    sides = [_EAR_OUT, _EAR_IN, _FLANK]
    ground = np.linspace(-1.35, 1.15, 80) + 0j
    return [_JAW, _BROW, _TAIL, _BALL, ground, _LEG, _mirror(_LEG)[:52], *sides, *map(_mirror, sides)]


def _list_details() -> list[np.ndarray]:
    """Return the small lines, which are drawn once."""
    eye = arc(0.14 + 1.65j, 0.34 + 1.65j, 0.75)
    smile = arc(1.47j, 0.15 + 1.43j, -0.8)
    whiskers = [arc(0.36 + 1.51j, 0.8 + 1.58j, 0.12), arc(0.35 + 1.43j, 0.77 + 1.36j, 0.12)]
    stripes = [arc(0.46 + 0.84j, 0.33 + 0.79j, 0.2), arc(0.57 + 0.62j, 0.41 + 0.55j, 0.2)]
    half = [eye, smile, *whiskers, *stripes, arc(0.1 + 2.0j, 0.09 + 1.88j, 0.1)]
    wool = [
        arc(-1.19 + 0.34j, -0.8 + 0.1j, 0.3),
        arc(-1.08 + 0.45j, -0.745 + 0.25j, 0.25),
        arc(-1.21 + 0.19j, -0.94, 0.3),
    ]
    return [*half, *map(_mirror, half), arc(2.03j, 1.85j, 0.02), _NOSE, *wool]


def _list_colours() -> list[tuple[np.ndarray, str]]:
    ear = chain(_EAR_IN, _EAR_OUT)
    inner_ear = 0.385 + 2.09j + 0.5 * (ear - 0.37 - 2.07j)
    head = chain(_BROW, ear, _JAW, _mirror(ear)[::-1])
    return [
        (_TAIL, _FUR),
        (chain(_FLANK, _mirror(_FLANK)[::-1]), _FUR),
        (_BIB, _CREAM),
        (head, _FUR),
        *((shape, _PINK) for shape in (inner_ear, _mirror(inner_ear), _NOSE)),
        (_BALL, _WOOL),
    ]


def _go_over(line: np.ndarray, chance: np.random.Generator) -> list[np.ndarray]:
    """Return short strokes that overlap along the line, each a little off it."""
    along = np.append(0, np.abs(np.diff(line)).cumsum())
    length = min(_STROKE_LENGTH, along[-1])
    count = 3 + round(2.6 * (along[-1] - length) / length)
    starts = np.clip(np.linspace(-0.25 * length, along[-1] - 0.75 * length, count), 0, along[-1] - 0.8 * length)
    share = np.linspace(-1, 1, _POINTS)
    strokes = []
    for start in starts:
        points = np.interp(np.linspace(start, min(start + length, along[-1]), _POINTS), along, line)
        heading = np.gradient(points)
        aside = _STRAY * np.polyval(chance.normal(size=3) * [0.9, 1.0, 0.7], share)
        strokes.append(points + 1j * aside * heading / np.abs(heading))
    return strokes


def draw_rough_sketch(coloured: bool = True) -> Strokes:
    """Return it in the XY plane. If it is `coloured`, flat fills lie under the lines."""
    chance = np.random.default_rng(3)
    lines = [stroke for line in _list_lines() for stroke in _go_over(line, chance)] + _list_details()
    sketch = Strokes.from_polylines(map(as_vectors, lines), radii=[_RADIUS] * len(lines), colours=_INK)
    if not coloured:
        return sketch
    shapes, fills = zip(*_list_colours(), strict=True)
    return Strokes.join([Strokes.from_polylines(map(as_vectors, shapes), True, lined=False, fills=fills), sketch])
