"""Small generated drawings, for the demo and for thumbnails. Their coordinates were chosen by eye."""

import numpy as np

from .arrays import Floats
from .pipeline import apply
from .recipe import Recipe
from .strokes import OPACITY, Strokes
from .style.readings.reading import Swatch
from .style.readings.registry import reading_of
from .style.readings.sample_lines import ALONG, draw_oval, make_strokes

# Line radii, on a swatch about 1 wide.
_STYLE_RADIUS = 0.011
_PLAIN_RADIUS = 0.013  # bolder, since the ink is all that there is to see


def landscape() -> dict[str, Strokes]:
    """A plain sketch about 4 wide, by the preset that suits each part."""
    skyline = -0.35 + 2.3 * ALONG + 1j * (-0.25 + 0.3 * _bump(centre=0.55, width=0.25))
    hill = -2 + 2.1 * ALONG + 1j * (-0.62 + 0.3 * _bump(centre=0.12, width=0.3) - 0.35 * ALONG**2)
    trunk = -1.45 + 1j * (0.14 - 0.44 * ALONG)
    trunk_radius = 0.06 + 0.09 * ALONG**3
    return {
        "skyline": make_strokes(skyline),
        "sun": make_strokes(draw_oval(1.45 + 1.05j, 0.2, 0.2), closed=True),
        "cloud": make_strokes(draw_oval(0.4 + 1.0j, 0.45, 0.14), draw_oval(-0.55 + 0.68j, 0.27, 0.08), closed=True),
        "foliage": make_strokes(draw_oval(-1.45 + 0.62j, 0.42, 0.4), closed=True),
        "bark": make_strokes(trunk - trunk_radius, trunk + trunk_radius),
        "grass": make_strokes(hill),
        "water": make_strokes(-0.55j + 1.95 * ALONG, 0.4 - 0.76j + 1.2 * ALONG, 0.8 - 0.97j + ALONG),
    }


def swatch(recipe: Recipe) -> Strokes:
    """A recipe shown on a line that suits it, about 1 wide."""
    if recipe.clean_up and recipe.style is None and not recipe.hand:
        return _show_before_and_after(recipe)
    if recipe.fill == "centre-lines" and recipe.style is None and not recipe.hand:
        return _show_inside_bold_line()
    if recipe.fill != "solid" and recipe.style is None:
        plain = Swatch(
            make_strokes(draw_oval(0, 0.42, 0.42), draw_oval(0.1 + 0.08j, 0.13, 0.13), closed=True), size=0.24
        )
        radius = _STYLE_RADIUS
    elif recipe.style is None:
        plain = _draw_loops()
        radius = _PLAIN_RADIUS
    else:
        plain = reading_of(recipe.style).draw_swatch(recipe.style)
        radius = _STYLE_RADIUS
    lines = plain.lines.with_values(radius=np.full(plain.lines.runs.total, radius))
    return apply(lines, recipe.changed(size=plain.size))


def _show_before_and_after(recipe: Recipe) -> Strokes:
    """A rough curve, above what Clean Up makes of it."""
    tries = []
    for index, start in enumerate(np.linspace(0, 0.6, 7)):
        x = start + 0.4 * ALONG
        tries.append(x + 1j * (0.13 * np.sin(2 * np.pi * x) + 0.022 * np.cos(4 * ALONG + 2.4 * index)))
    rough, lowered = (make_strokes(*(line - 1j * drop for line in tries)) for drop in (0, 0.42))
    rough = rough.with_values(radius=np.full(rough.runs.total, _PLAIN_RADIUS / 3))
    lowered = lowered.with_values(radius=np.full(lowered.runs.total, _PLAIN_RADIUS))
    return Strokes.join([rough, apply(lowered, recipe.changed(size=0.15))])


def _show_inside_bold_line() -> Strokes:
    """A centre line, over the pale shape that it stands for."""
    line = _draw_loops().lines
    everywhere = np.ones(line.runs.total)
    shape = line.with_values(radius=5 * _PLAIN_RADIUS * everywhere, **{OPACITY: 0.22 * everywhere})
    return Strokes.join_drawings([shape, line.with_values(radius=_STYLE_RADIUS * everywhere)])


def _draw_loops() -> Swatch:
    """Two loops of handwriting, which show a pen's changes of speed and direction."""
    angle = 4 * np.pi * ALONG
    x = 0.62 * ALONG + 0.2 * np.sin(angle)
    y = (0.3 - 0.1 * ALONG) * (1 - np.cos(angle))
    return Swatch(make_strokes(x + 1j * y), size=0.15)


def _bump(centre: float, width: float) -> Floats:
    """Return a Gaussian of height 1 over ALONG."""
    return np.exp(-(((ALONG - centre) / width) ** 2))
