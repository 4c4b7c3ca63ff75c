"""From text to strokes, through the same stages as any drawing."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats
from ..calligraphy.fit.search import fit_for_hand
from ..calligraphy.passes import draw_passes
from ..calligraphy.trajectory import Gaussians
from ..drawing.nibs import sweep_nibs
from ..errors import StylizeError
from ..geometry.planes import TOP, axes_facing, drawing_normal
from ..geometry.vectors import TINY, as_vectors, normalize
from ..inheritance import copy_stroke_data
from ..pipeline import redraw, run_stages
from ..recipe import Recipe
from ..scale import relative_size
from ..settings.groups import Hand, Shading, WholeDrawing
from ..settings.refusal import refuse_settings
from ..strokes import NORMAL, Strokes
from .fonts import AnyFont
from .layout import ANCHORS, Layout, Lettering, lay_out
from .outline_fonts import OutlineFont
from .rounding import make_strokes, round_lines
from .true_ink import lay_ink, make_ink_strokes

# These were chosen by eye on the bundled fonts.
_PEN_RADIUS = 0.019  # capital heights, for a font of weight 1
_USUAL_SIZE = 0.12  # capital heights; a motif must be small enough to leave the letter legible
_WIDEST_BORDER = 0.11  # capital heights; a broader band would fill the bowls of small letters
_LONGEST_STEP = 0.062  # the same, from one loose motif to the next; sparser ones would not spell a letter
_BOLDEST_PATTERN = 0.08  # the pen's radius in sizes, so that it doesn't fill a motif in
_DOT_WEIGHT = 1.35  # times the pen's radius; a dot as thin as the line looks faint
_LETTER_EXTENT = 1.15  # capital heights; a joined word is fitted as closely as one letter would be
_WOBBLE_A_VARIETY = 0.2  # the hand's wobble that full Variety adds

# A medium's Width is meant to give a fine line room for grain. A font's own strokes have that room already, and would
# run together, so up to the broadest medium's Width they swell only enough to make up for the grain's faint edge.
_BROADEST_MEDIUM = 4.0
_MOST_GRAIN_SWELL = 1.25
_TAPER_KEPT = 0.2  # of a medium's tapers; a font shapes its own ends, and a full taper would eat a stem

_NO_INSIDE = "written letters are lines, with no inside. Shade a Text object"
_MOST_WOBBLE = Recipe.declared()["wobble"].limits[1]
_TRAJECTORY_STEPS = 16  # points from one key-point to the next
_HEADING_DIVISOR = 40  # a path's direction is measured over its length divided by this, each way, to ease its corners

OWN_SHAPES = Recipe(ink_amount=0.0, taper_start=0.0, taper_end=0.0)
"""The look that leaves an outline font's letters as they are."""


@dataclass(frozen=True)
class TracedText:
    """Text in an outline font's own shapes."""

    lines: Strokes
    recipe: Recipe
    note: str
    ink: Strokes | None = None
    """What gives the lines the font's true shapes, if the look leaves those alone"""

    def with_lines(self, lines: Strokes) -> "TracedText":
        return replace(self, lines=lines)

    def strokes(self) -> Strokes:
        drawn = redraw(self.lines, _suit_to_own_shapes(self.recipe))
        if self.ink is None:
            return drawn
        return lay_ink(self.ink, self.lines, drawn, swell=(self.recipe.width - 1) * float(self.lines.radius.mean()))


@dataclass(frozen=True)
class FittedText:
    """Text as key-points, which can be drawn or made into a rig."""

    gaussians: Gaussians
    recipe: Recipe
    """With the size and the wobble that suit the lettering"""
    note: str
    """Of any characters that are missing, and of shading that was asked for"""

    @property
    def lines(self) -> Strokes:
        return self.gaussians.keypoints

    def with_lines(self, lines: Strokes) -> "FittedText":
        return replace(self, gaussians=replace(self.gaussians, keypoints=lines))

    def strokes(self) -> Strokes:
        recipe = self.recipe
        trajectories = draw_passes(self.gaussians, recipe, recipe.seed, _TRAJECTORY_STEPS)
        strokes = sweep_nibs(run_stages(trajectories, recipe, recipe.size or 1, are_trajectories=True), recipe)
        return copy_stroke_data(replace(trajectories, stroke_data={}), strokes)


WrittenText = FittedText | TracedText


def _suit_to_own_shapes(recipe: Recipe) -> Recipe:
    """Return the look with a medium's width and tapers eased, so that an outline font's letters stay legible."""
    if not recipe.is_textured:
        return recipe
    swell = np.interp(recipe.width, [0, 1, _BROADEST_MEDIUM], [0, 1, _MOST_GRAIN_SWELL])
    return recipe.changed(
        width=float(swell * max(recipe.width / _BROADEST_MEDIUM, 1)),
        taper_start=_TAPER_KEPT * recipe.taper_start,
        taper_end=_TAPER_KEPT * recipe.taper_end,
    )


def _has_plain_pen(recipe: Recipe) -> bool:
    """Whether the look inks all of a line's width, and does nothing else to it."""
    shapes_line = recipe.ink and any((recipe.ink_amount, recipe.taper_start, recipe.taper_end, recipe.nib))
    return recipe.width >= 1 and not (shapes_line or recipe.is_textured or recipe.sharp_corners)


def keeps_shapes(font: AnyFont, given: Collection[str]) -> bool:
    """Whether text that is given no preset, and settings of these names, stays as the font has it."""
    return isinstance(font, OutlineFont) and not any(name in given for name in (*Hand.declared(), "style"))


def choose_look(
    font: AnyFont, recipe: Recipe | None, usual: Callable[[], Recipe], settings: dict[str, Any]
) -> tuple[Lettering, Recipe]:
    """`split_settings`, where no `recipe` means an outline font's own shapes, and the `usual` one for other fonts."""
    if recipe is None and keeps_shapes(font, settings):
        return split_settings(OWN_SHAPES, {"wander": 0.0} | settings)
    return split_settings((recipe or usual()).changed(hand=True), settings)


def split_settings(recipe: Recipe, settings: dict[str, Any]) -> tuple[Lettering, Recipe]:
    """Return a Lettering from those of the `settings` that are its own, and the recipe changed by the rest."""
    switched_on = {name: value for name, value in settings.items() if value is not False}
    refuse_settings(switched_on, WholeDrawing.declared(), "a font has already placed and joined its strokes")
    if settings.get("fill") != "solid":
        refuse_settings(settings, Shading.declared(), _NO_INSIDE)
    own = {name: value for name, value in settings.items() if name in Lettering.declared()}
    rest = {name: value for name, value in settings.items() if name not in own}
    return Lettering(**own), recipe.changed(**rest)


def set_text(
    text: str, font: AnyFont, lettering: Lettering, recipe: Recipe, along: Strokes | None = None
) -> WrittenText:
    """In the XY plane or `along` a stroke. An outline font keeps its shapes, unless there is a hand or a pattern."""
    if recipe.hand or recipe.style or not isinstance(font, OutlineFont):
        return fit_text(text, font, lettering, recipe, along)
    layout = lay_out(text, font, lettering, recipe.seed, has_true_shapes=_has_plain_pen(recipe))
    layout.check_legible(text)

    def place(strokes: Strokes) -> Strokes:
        return _place(replace(strokes, radius=strokes.radius * lettering.height), lettering, along)

    lines = place(Strokes.from_polylines(map(as_vectors, layout.lines), radii=layout.radii))
    ink = place(make_ink_strokes(layout.inks, lines.runs)) if layout.inks else None
    recipe = recipe.changed(size=motif_size(lettering.height, recipe), whole_drawing=False)
    return TracedText(lines, recipe, _write_note(layout, recipe), ink)


def fit_text(
    text: str, font: AnyFont, lettering: Lettering, recipe: Recipe, along: Strokes | None = None
) -> FittedText:
    """Set the text, in the XY plane or `along` a stroke, and fit key-points to its lines."""
    layout = lay_out(text, font, lettering, recipe.seed)
    layout.check_legible(text)
    height = lettering.height
    size = motif_size(height, recipe)
    if recipe.style:
        pen_radius = min(_PEN_RADIUS * height, _BOLDEST_PATTERN * size)
    else:
        pen_radius = _PEN_RADIUS * font.weight * height

    strokes = make_strokes(layout.lines if font.is_angular else round_lines(layout.lines))
    radii = np.where(strokes.runs.counts == 1, _DOT_WEIGHT * pen_radius, pen_radius)
    strokes = _place(replace(strokes, radius=strokes.runs.repeat(radii)), lettering, along)
    gaussians = fit_for_hand(strokes, recipe, _LETTER_EXTENT * height)

    # Between its key-points a tight hand wobbles the more, which would bend its straight cuts.
    variety = _WOBBLE_A_VARIETY * lettering.variety * min(recipe.looseness, 1)
    wobble = float(np.hypot(recipe.wobble, variety))  # as independent noises add
    recipe = recipe.changed(hand=True, size=size, wobble=min(wobble, _MOST_WOBBLE))
    return FittedText(gaussians, recipe, _write_note(layout, recipe))


def _write_note(layout: Layout, recipe: Recipe) -> str:
    notes = [layout.note, "" if recipe.fill == "solid" else f"Shading was left out: {_NO_INSIDE}"]
    return ". ".join(filter(None, notes))


def _place(strokes: Strokes, lettering: Lettering, along: Strokes | None) -> Strokes:
    """Bring positions from capital heights to where the text stands."""
    positions, normal = strokes.positions * lettering.height, TOP
    if along is not None:
        positions, normal = _bend_along(positions, along, lettering.align)
    return replace(strokes, positions=positions, stroke_data={NORMAL: np.tile(normal, (len(strokes), 1))})


def _bend_along(positions: Floats, path: Strokes, align: str) -> tuple[Floats, Floats]:
    """Put the baseline on the path's longest stroke, going straight on past its ends.

    Return the new `positions` (points, 3), and the normal (3,) of the path's plane.
    """
    if not (len(path) and np.isfinite(path.positions).all() and path.arc.length.any()):
        raise StylizeError("The path to write along has no length")
    _right, _up, normal = axes_facing(drawing_normal(path.positions))
    longest = int(path.arc.length.argmax())
    length = path.arc.length[longest]

    def read_path(distance: Floats) -> Floats:
        return path.arc.locate(np.full(len(distance), longest), distance).read(path.positions)

    x, y, _z = positions.T
    distance = x + length * ANCHORS[align]
    on_path = distance if path.closed[longest] else distance.clip(0, length)
    overshoot = distance - on_path
    reach = length / _HEADING_DIVISOR
    heading = normalize(read_path(on_path + reach) - read_path(on_path - reach))
    upward = np.cross(normal, heading)
    return read_path(on_path) + overshoot[:, None] * heading + y[:, None] * upward, normal


def motif_size(height: float, recipe: Recipe) -> float:
    """For letters of that height."""
    size = _USUAL_SIZE * relative_size(recipe)
    if recipe.style and (border := recipe.style.border):
        size = min(size, _WIDEST_BORDER / (border.breadth + TINY), size if border.strands else _LONGEST_STEP)
    return recipe.size or size * height
