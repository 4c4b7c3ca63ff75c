"""Small generated drawings, for the demo and for thumbnails."""

from dataclasses import replace

import numpy as np

from .arrays import Complex2D
from .geometry.vectors import as_vectors
from .pipeline import apply
from .recipe import Recipe
from .strokes import FACING, Strokes

_T = np.linspace(0, 1, 120)


def _strokes(*lines: Complex2D, closed: bool = False) -> Strokes:
    return Strokes.from_polylines([as_vectors(line) for line in lines], closed)


def _oval(centre: complex, width: float, height: float) -> Complex2D:
    angle = 2 * np.pi * _T[:-1]
    return centre + width * np.cos(angle) + 1j * height * np.sin(angle)


def landscape() -> dict[str, Strokes]:
    """A plain sketch about 4 wide, by the preset that suits each part."""
    hill = -0.62 + 0.3 * np.exp(-(((_T - 0.12) / 0.3) ** 2)) - 0.35 * _T**2
    return {
        "skyline": _strokes(-0.35 + 2.3 * _T + 1j * (-0.25 + 0.3 * np.exp(-(((_T - 0.55) / 0.25) ** 2)))),
        "sun": _strokes(_oval(1.45 + 1.05j, 0.2, 0.2), closed=True),
        "cloud": _strokes(_oval(0.4 + 1.0j, 0.45, 0.14), _oval(-0.55 + 0.68j, 0.27, 0.08), closed=True),
        "foliage": _strokes(_oval(-1.45 + 0.62j, 0.42, 0.4), closed=True),
        "bark": _strokes(*(-1.45 + side * (0.06 + 0.09 * _T**3) + 1j * (0.14 - 0.44 * _T) for side in (-1, 1))),
        "grass": _strokes(-2 + 2.1 * _T + 1j * hill),
        "water": _strokes(
            *(
                start + length * _T + 1j * height
                for start, length, height in ((0, 1.95, -0.55), (0.4, 1.2, -0.76), (0.8, 1.0, -0.97))
            )
        ),
    }


def swatch(recipe: Recipe) -> Strokes:
    """A recipe shown on a line that suits it, about 1 wide."""
    style, size = recipe.style, 0.2
    if style is None:
        line = _strokes(0.62 * _T + 0.2 * np.sin(4 * np.pi * _T) + 1j * (0.3 - 0.1 * _T) * (1 - np.cos(4 * np.pi * _T)))
        return apply(line.with_values(radius=np.full(len(_T), 0.013)), recipe.changed(size=0.15))
    if style.reading == "outline":
        angle = 2 * np.pi * _T[:-1]
        line = _strokes(
            (0.5 * np.cos(angle) + 0.27j * np.sin(angle) * (1 - 0.35 * np.cos(angle))) * np.exp(0.9j), closed=True
        )
    elif style.reading == "shape":
        line = _strokes(
            np.array([0, 0.5, 0.52 + 0.5j, 0.48j]),
            np.array([0.4 + 0.35j, 1 + 0.37j, 0.7 + 0.9j]),
            _oval(0.22 + 0.72j, 0.2, 0.2),
            closed=True,
        )
    elif style.examples[0].cues:
        line = _strokes(np.interp(_T, [0, 0.55, 1], [-0.3, 0.9, 0.35j]), -0.3 - 0.45j + 1.2 * _T)
        line, size = line.with_values(**{FACING: np.append(0 * _T, np.pi * (_T > 0.5))}), 0.24
    elif style.examples[-1].group:
        line = _strokes(_T, _oval(0.5 + 0.68j, 0.3, 0.16), _T - 0.25j + 0.04j * np.sin(40 * _T))
    elif style.upward or style.examples[0].absolute:
        line = _strokes(_T + 0.05j * np.sin(np.pi * _T) + 0.45j, _T + 0.05j * np.sin(np.pi * _T))
        size = 0.27
    else:
        line, size = _strokes(_oval(0, 0.42, 0.42), closed=True), float(np.clip(3.6 * style.proportion, 0.17, 0.36))
    line = replace(line, radius=np.full(line.runs.total, 0.011))
    return apply(line, recipe.changed(size=size))
