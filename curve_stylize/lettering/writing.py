"""From text to strokes, through the same stages as any drawing."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..calligraphy.fit.search import fit_keypoints
from ..calligraphy.passes import draw_passes
from ..calligraphy.trajectory import Gaussians
from ..errors import StylizeError
from ..geometry.planes import TOP, axes_facing, drawing_normal
from ..geometry.vectors import as_vectors, normalize
from ..library import preset
from ..pipeline import run_stages
from ..recipe import Recipe
from ..scale import relative_size
from ..strokes import NORMAL, Strokes
from .fonts import Font
from .fonts import font as named_font
from .layout import Lettering, lay_out

DEFAULT_WRITING_PRESET = "brush"
_PEN, _LETTER = 0.019, 1.15  # the pen's radius, and the size of one letter, in heights


@dataclass(frozen=True)
class Written:
    gaussians: Gaussians
    recipe: Recipe
    """With the size and the wobble that suit the lettering"""
    note: str

    def strokes(self) -> Strokes:
        return replace(
            run_stages(
                draw_passes(self.gaussians, self.recipe, self.recipe.seed, 16),
                self.recipe,
                self.recipe.size or 1,
                are_trajectories=True,
            ),
            stroke_data={},
        )


def write(
    text: str,
    recipe: Recipe | None = None,
    *,
    font: str | Path = "script",
    along: Strokes | None = None,
    **settings: Any,
) -> Strokes:
    """Write in the XY plane from the origin, or `along` a stroke. `settings` are a Lettering's or a Recipe's.

    A character that can't be made leaves a gap, and is named in a warning.
    """
    lettering, recipe = split_settings(recipe or preset(DEFAULT_WRITING_PRESET), settings)
    result = fit_text(text, named_font(font), lettering, recipe, along)
    if result.note:
        warnings.warn(result.note, stacklevel=2)
    return result.strokes()


def split_settings(recipe: Recipe, settings: dict[str, Any]) -> tuple[Lettering, Recipe]:
    own = {name: value for name, value in settings.items() if name in Lettering.declared()}
    return Lettering(**own), recipe.changed(**{name: value for name, value in settings.items() if name not in own})


def fit_text(text: str, font: Font, lettering: Lettering, recipe: Recipe, along: Strokes | None = None) -> Written:
    layout, height = lay_out(text, font, lettering, recipe.seed), lettering.height
    size = recipe.size or 0.12 * height * relative_size(recipe)
    pen = min(_PEN * height, 0.08 * size) if recipe.style else _PEN * font.weight * height
    radii = [pen * (1.35 if len(line) == 1 else 1) for line in layout.lines]
    strokes, normal = Strokes.from_polylines([as_vectors(line * height) for line in layout.lines], radii=radii), TOP
    if along is not None:
        positions, normal = _bent(strokes.positions, along, lettering.align)
        strokes = replace(strokes, positions=positions)
    strokes = replace(strokes, stroke_data={NORMAL: np.tile(normal, (len(strokes), 1))})
    gaussians = fit_keypoints(strokes, recipe.tolerance, _LETTER * height)
    recipe = recipe.changed(
        hand=True, size=size, wobble=min(float(np.hypot(recipe.wobble, 0.2 * lettering.variety)), 4)
    )
    return Written(gaussians, recipe, layout.note)


def _bent(positions: Floats, path: Strokes, align: str) -> tuple[Floats, Floats]:
    """With the baseline on the path's longest stroke, going straight on past its ends."""
    if not (len(path) and np.isfinite(path.positions).all() and path.arc.length.any()):
        raise StylizeError("The path to write along has no length")
    line, normal = int(path.arc.length.argmax()), axes_facing(drawing_normal(path.positions))[2]
    length = path.arc.length[line]
    distance = positions[:, 0] + length * {"left": 0, "center": 0.5, "right": 1}[align]
    inside = distance if path.closed[line] else distance.clip(0, length)
    behind, foot, ahead = (
        path.arc.locate(np.full(len(positions), line), inside + way * length / 40).read(path.positions)
        for way in (-1, 0, 1)
    )
    heading = normalize(ahead - behind)
    return foot + (distance - inside)[:, None] * heading + positions[:, 1:2] * np.cross(normal, heading), normal
