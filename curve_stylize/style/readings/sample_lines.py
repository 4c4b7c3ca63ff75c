"""Parts for small generated drawings, such as the readings' swatches."""

import numpy as np

from ...arrays import Complex2D
from ...geometry.vectors import as_vectors
from ...strokes import Strokes

ALONG = np.linspace(0, 1, 120)
"""The fraction of an open line at each of its points."""
AROUND = 2 * np.pi * ALONG[:-1]
"""The angle at each point of a closed one."""


def make_strokes(*lines: Complex2D, closed: bool = False) -> Strokes:
    return Strokes.from_polylines([as_vectors(line) for line in lines], closed)


def draw_oval(centre: complex, half_width: float, half_height: float) -> Complex2D:
    return centre + half_width * np.cos(AROUND) + 1j * half_height * np.sin(AROUND)
