"""The generated drawings that the manual's walk-throughs start from. All lie in the XY plane."""

import numpy as np

from curve_stylize import Strokes
from curve_stylize.geometry.vectors import as_vectors
from curve_stylize.strokes import FILL_GROUP
from curve_stylize.style.readings.sample_lines import ALONG, draw_oval

from .pen import curve, line

_INK = "#2b2530"


def draw_lines(*lines: np.ndarray, colour: str = _INK, radius: float = 0.012, closed: bool = False) -> Strokes:
    return Strokes.from_polylines(map(as_vectors, lines), closed, radii=[radius] * len(lines), colours=colour)


def draw_shapes(*rings: np.ndarray, fill: str, colour: str | None = _INK, radius: float = 0.012) -> Strokes:
    radii = [radius] * len(rings)
    return Strokes.from_polylines(map(as_vectors, rings), True, radii=radii, colours=colour, fills=fill)


def stack(parts: list[Strokes]) -> Strokes:
    """Join drawings from the bottom up. Each numbers its fills from 1, so they are numbered anew to stay apart."""
    joined = Strokes.join(parts)
    is_filled = joined.stroke_data[FILL_GROUP] > 0
    return joined.with_stroke_data(**{FILL_GROUP: np.cumsum(is_filled) * is_filled})


def draw_landscape() -> dict[str, Strokes]:
    """Return plain lines, each under the name of the preset that is meant for it."""
    ripples = [x + 1j * y + length * ALONG for x, y, length in ((0.0, -0.4, 1.5), (0.35, -0.62, 1.0))]
    return {
        "cloud": draw_lines(draw_oval(-0.8 + 0.6j, 0.5, 0.16), radius=0.007, closed=True),
        "skyline": draw_lines(-0.1 - 0.15j + 1.6 * ALONG, radius=0.007),
        "water": draw_lines(*ripples, radius=0.007),
        "grass": draw_lines(curve(-1.5 - 0.3j, -1 - 0.2j, -0.5 - 0.4j, 0.1 - 0.8j, count=80), radius=0.007),
    }


def draw_sheep() -> dict[str, Strokes]:
    """Return its layers from the bottom up."""
    legs = [line(x - 0.5j, x - 1.0j, x + 0.08 - 1.0j, count=8) for x in (-0.55, -0.28, 0.25, 0.52)]
    ears = [0.85 + 0.58j + np.exp(1j * turn) * draw_oval(0.36, 0.2, 0.085) for turn in (-0.25, np.pi + 0.25)]
    eyes = [draw_oval(x + 0.42j, 0.028, 0.04) for x in (0.74, 0.98)]
    smile = curve(0.77 + 0.17j, 0.86 + 0.12j, 0.95 + 0.17j)
    return {
        "Legs": draw_lines(*legs, colour="#5c4640", radius=0.045),
        "Wool": draw_shapes(draw_oval(0, 0.95, 0.64), fill="#ffe9b8"),
        "Head": stack(
            [
                draw_shapes(*ears, fill="#e8a598"),
                draw_shapes(draw_oval(0.86 + 0.36j, 0.29, 0.38), fill="#f7cdbb"),
                draw_shapes(*eyes, fill=_INK, colour=None),
                draw_lines(smile, line(0.86 + 0.24j, 0.86 + 0.12j, count=5)),
            ]
        ),
    }


def draw_toadstools() -> Strokes:
    """Return a row of four, as an example to learn a border from."""
    cap = np.append(curve(-0.4, -0.28 + 0.28j, 0.4j, 0.28 + 0.28j, 0.4), curve(0.3 - 0.04j, -0.07j, -0.3 - 0.04j))
    stalk = curve(-0.1, -0.14 - 0.28j, -0.4j, 0.14 - 0.28j, 0.1)
    spots = [draw_oval(centre, 0.06, 0.05)[::6] for centre in (-0.19 + 0.11j, 0.02 + 0.26j, 0.2 + 0.09j)]
    parts = []
    for place, (fill, pose) in enumerate(
        [("#e2433b", 1), ("#f5a623", 0.8 + 0.1j), ("#e2433b", 1 - 0.1j), ("#a86bd1", 0.8)]
    ):
        for rings, paint, colour in (([stalk], "#fff0d6", _INK), ([cap], fill, _INK), (spots, "#ffffff", None)):
            placed = [0.4 * (place + pose * ring) for ring in rings]
            parts.append(draw_shapes(*placed, fill=paint, colour=colour, radius=0.007))
    return stack(parts)


def draw_logo() -> Strokes:
    """Return a steaming cup that is made of fills alone."""

    def sweep(middle: np.ndarray, half_width: np.ndarray | float) -> np.ndarray:
        heading = np.gradient(middle)
        side = 1j * heading / np.abs(heading) * half_width
        return np.append(middle + side, (middle - side)[::-1])

    swell = 0.012 + 0.06 * np.sin(np.linspace(0, np.pi, 50))
    bowl = curve(-0.75 + 0.1j, -0.55 - 0.55j, -0.8j, 0.55 - 0.55j, 0.75 + 0.1j, count=50)
    handle = curve(0.85 - 0.05j, 1.15 - 0.1j, 1.05 - 0.42j, 0.72 - 0.5j, count=50)
    saucer = curve(-1 - 0.85j, -1.02j, 1 - 0.85j, count=50)
    steam = [x + curve(0.28j, -0.08 + 0.52j, 0.08 + 0.85j, 1.1j, count=50) for x in (-0.35, 0, 0.35)]
    cup = draw_shapes(bowl, sweep(handle, swell), sweep(saucer, swell), fill="#1f6f78", colour=None)
    return stack([cup, draw_shapes(*(sweep(wisp, swell) for wisp in steam), fill="#ee8434", colour=None)])
