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
from ..geometry.projection import refine_distances
from ..geometry.vectors import TINY, as_vectors, normalize
from ..inheritance import copy_stroke_data
from ..pipeline import redraw, run_stages
from ..recipe import Recipe
from ..scale import relative_size
from ..settings.groups import Hand, Shading, WholeDrawing
from ..settings.refusal import refuse_settings
from ..stages.hand import make_even, restore_width_and_opacity
from ..strokes import NORMAL, Strokes
from ..style.readings.registry import reading_of
from .fonts import AnyFont
from .layout import ANCHORS, Layout, Lettering, lay_out
from .outline_fonts import OutlineFont
from .rounding import make_strokes, round_lines
from .true_ink import lay_ink, make_ink_strokes
from .weight import ease_look, keeps_weight, suit_radii_to_hand

# These were chosen by eye on the bundled fonts.
_PEN_RADIUS = 0.019  # capital heights, for a font of weight 1
_USUAL_SIZE = 0.12  # capital heights; a motif must be small enough to leave the letter legible
_WIDEST_BORDER = 0.11  # capital heights; a broader band would fill the bowls of small letters
_LONGEST_STEP = 0.062  # the same, from one loose motif to the next; sparser ones would not spell a letter
_TALLEST_MOTIF = 0.07  # the same, from the line, in an outline font, whose small letters stand closer
_PATTERNED_DOT = 0.6  # of an outline font's own dot; a pattern's fine pen would leave only a speck
_BOLDEST_PATTERN = 0.08  # the pen's radius in sizes, so that it doesn't fill a motif in
_DOT_WEIGHT = 1.35  # times the pen's radius; a dot as thin as the line looks faint
_LETTER_EXTENT = 1.15  # capital heights; a joined word is fitted as closely as one letter would be
_WOBBLE_A_VARIETY = 0.2  # the hand's wobble that full Variety adds

_LONGEST_TITLE = 1000  # characters; those of a longer text are small, and true corners take several times the points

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
        drawn = redraw(self.lines, self.recipe)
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
    traced: Strokes | None = None
    """An outline font's lines, whose thicks and thins are too many for key-points, and are put back afterwards"""

    @property
    def lines(self) -> Strokes:
        return self.gaussians.keypoints

    def with_lines(self, lines: Strokes) -> "FittedText":
        return replace(self, gaussians=replace(self.gaussians, keypoints=lines))

    def rig_gaussians(self) -> Gaussians:
        """A rig has only key-points, so each takes the font's width at its place."""
        return replace(self.gaussians, keypoints=self._restore_widths(self.lines))

    def _restore_widths(self, strokes: Strokes) -> Strokes:
        return strokes if self.traced is None else restore_width_and_opacity(strokes, self.traced)

    def strokes(self) -> Strokes:
        recipe = self.recipe
        trajectories = self._restore_widths(draw_passes(self.gaussians, recipe, recipe.seed, _TRAJECTORY_STEPS))
        strokes = sweep_nibs(run_stages(trajectories, recipe, recipe.size or 1, are_trajectories=True), recipe)
        return copy_stroke_data(replace(trajectories, stroke_data={}), strokes)


WrittenText = FittedText | TracedText


def _has_plain_pen(recipe: Recipe) -> bool:
    """Whether the look inks all of a line's width, and does nothing else to it."""
    shapes_line = recipe.ink and any((recipe.ink_amount, recipe.taper_start, recipe.taper_end, recipe.nib))
    return recipe.width >= 1 and not (shapes_line or recipe.style or recipe.is_textured or recipe.sharp_corners)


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
    if recipe.hand or not (isinstance(font, OutlineFont) and keeps_weight(recipe)):
        return fit_text(text, font, lettering, recipe, along)
    has_true_shapes = _has_plain_pen(recipe) and len(text) <= _LONGEST_TITLE
    layout = lay_out(text, font, lettering, recipe.seed, has_true_shapes)
    layout.check_legible(text)

    def place(strokes: Strokes) -> Strokes:
        return _place(replace(strokes, radius=strokes.radius * lettering.height), lettering, along)

    lines = place(Strokes.from_polylines(map(as_vectors, layout.lines), radii=layout.radii))
    ink = place(make_ink_strokes(layout.inks, lines.runs)) if layout.inks else None
    recipe = ease_look(recipe, lines.radius / lettering.height)
    recipe = recipe.changed(size=motif_size(lettering.height, recipe, is_outline_font=True), whole_drawing=False)
    return TracedText(lines, recipe, _write_note(layout, recipe), ink)


def fit_text(
    text: str, font: AnyFont, lettering: Lettering, recipe: Recipe, along: Strokes | None = None
) -> FittedText:
    """Set the text, in the XY plane or `along` a stroke, and fit key-points to its lines."""
    layout = lay_out(text, font, lettering, recipe.seed)
    layout.check_legible(text)
    height = lettering.height
    size = motif_size(height, recipe, isinstance(font, OutlineFont))
    is_patterned = bool(recipe.style) and not (layout.radii and keeps_weight(recipe))
    pen_radius = min(_PEN_RADIUS, _BOLDEST_PATTERN * size / height) if is_patterned else _PEN_RADIUS * font.weight

    strokes = make_strokes(layout.lines if font.is_angular else round_lines(layout.lines))
    is_dot = strokes.runs.counts == 1
    dot_radius = np.full(len(strokes), _DOT_WEIGHT * pen_radius)
    if layout.radii:
        dot_radius = np.maximum(dot_radius, [_PATTERNED_DOT * radii[0] for radii in layout.radii])
    radius = strokes.runs.repeat(np.where(is_dot, dot_radius, pen_radius))
    has_own_widths = layout.radii and not is_patterned
    if has_own_widths:
        own_radius = _read_widths(strokes, layout)
        radius = suit_radii_to_hand(own_radius, pen_radius, recipe)
        recipe = ease_look(recipe.changed(hand=True), own_radius)
    strokes = _place(replace(strokes, radius=radius * height), lettering, along)
    gaussians = fit_for_hand(make_even(strokes) if has_own_widths else strokes, recipe, _LETTER_EXTENT * height)

    # Between its key-points a tight hand wobbles the more, which would bend its straight cuts.
    variety = _WOBBLE_A_VARIETY * lettering.variety * min(recipe.looseness, 1)
    wobble = float(np.hypot(recipe.wobble, variety))  # as independent noises add
    recipe = recipe.changed(hand=True, size=size, wobble=min(wobble, _MOST_WOBBLE))
    return FittedText(gaussians, recipe, _write_note(layout, recipe), strokes if has_own_widths else None)


def _read_widths(strokes: Strokes, layout: Layout) -> Floats:
    """Return (points,): the radii of the layout's lines, for the `strokes` that were rounded from them."""
    traced = Strokes.from_polylines(map(as_vectors, layout.lines), radii=layout.radii)
    line = strokes.runs.run_index
    guess = strokes.arc.distance * strokes.runs.repeat(traced.arc.length / (strokes.arc.length + TINY))
    distance = refine_distances(traced.positions, traced.arc, line, strokes.positions, guess)
    return traced.arc.locate(line, distance).read(traced.radius)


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


def motif_size(height: float, recipe: Recipe, is_outline_font: bool) -> float:
    """For letters of that height."""
    size = _USUAL_SIZE * relative_size(recipe)
    if recipe.style and (border := recipe.style.border):
        size = min(size, _WIDEST_BORDER / (border.breadth + TINY), size if border.strands else _LONGEST_STEP)
    footprint = recipe.style and reading_of(recipe.style).measure_footprint(recipe.style, recipe)
    if is_outline_font and footprint:
        size = min(size, _TALLEST_MOTIF / (max(footprint.heights) + TINY))
    return recipe.size or size * height
