"""The demo's plain sketch, about 4 wide, and a look for each of its layers. All was chosen by eye."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Complex2D
from ..geometry.vectors import as_vectors
from ..strokes import Strokes
from ..style.readings.sample_lines import ALONG, draw_oval

_RADIUS = 0.0065


@dataclass(frozen=True)
class Part:
    strokes: Strokes
    look: str
    """A preset, or a mixture of them"""
    settings: dict[str, Any] = field(default_factory=dict)


def _draw(*lines: Complex2D, colour: str, fill: str | None = None) -> Strokes:
    points = [as_vectors(line) for line in lines]
    return Strokes.from_polylines(points, closed=bool(fill), radii=[_RADIUS] * len(lines), colours=colour, fills=fill)


def _hang(start: complex, stop: complex, sag: float) -> Complex2D:
    return start + (stop - start) * ALONG - 4j * sag * ALONG * (1 - ALONG)


def draw_sketch() -> dict[str, Part]:
    """By the name of each layer, from the bottom up."""
    town = 0.1 + 1.9 * ALONG - 0.3j
    hill = -2 + 2.3 * ALONG + 1j * (-0.42 + 0.12 * np.sin(4 * ALONG + 0.6) - 0.5 * ALONG**2)
    trunk = -1.42 + 1j * (0.2 - 0.5 * ALONG)
    girth = 0.055 + 0.08 * ALONG**3
    return {
        "Sun": Part(
            _draw(draw_oval(1.68 + 0.95j, 0.19, 0.19), colour="#e8890c", fill="#ffc21a"),
            "sun+fill-scribble+medium:crayon",
            {"size": 0.13},
        ),
        "Cloud": Part(
            _draw(draw_oval(1.0 + 0.5j, 0.36, 0.085), colour="#4a7fb5", fill="#8fbde8"),
            "cloud+fill-hatch+medium:pencil",
            {"size": 0.18},
        ),
        "Town": Part(_draw(town, colour="#3b3f5c"), "skyline", {"size": 0.2, "whole_drawing": False}),
        "Water": Part(
            _draw(
                *(
                    x + 1j * y + length * ALONG
                    for x, y, length in ((0.15, -0.48, 1.85), (0.5, -0.68, 1.2), (0.9, -0.88, 1.0))
                ),
                colour="#2a7fc9",
            ),
            "water+medium:watercolor",
            {"size": 0.2},
        ),
        "Trunk": Part(
            _draw(np.append(trunk - girth, (trunk + girth)[::-1]), colour="#4d3320", fill="#8a5a33"),
            "fill-hatch+medium:charcoal",
            {"size": 0.09, "fill_angle": 1.5},
        ),
        "Crown": Part(
            _draw(draw_oval(-1.42 + 0.62j, 0.46, 0.42), colour="#1f5c2e", fill="#4fa845"),
            "cloud+fill-scribble+medium:crayon",
            {"size": 0.21},
        ),
        "Grass": Part(_draw(hill, colour="#3c8a38"), "grass", {"size": 0.2, "whole_drawing": False}),
        "Flowers": Part(_draw(hill[6:78] - 0.26j, colour="#000000"), "flowers", {"size": 0.2}),
        "Pole": Part(_draw(0.1 - 0.3j + 0.72j * ALONG, colour="#3b3f5c"), "ink"),
        "Bunting": Part(_draw(_hang(-1.0 + 0.42j, 0.1 + 0.4j, 0.14), colour="#000000"), "bunting", {"size": 0.13}),
    }
