"""The automatic size: how large a motif is, and how thick a line, when the recipe doesn't say."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .geometry.planes import extents
from .geometry.vectors import JUST_OFF_ROUND, TINY, norm
from .preparation import drop_broken_points
from .recipe import Recipe
from .strokes import UNLINED, Strokes
from .style.examples import Style
from .style.readings.registry import reading_of

_LARGEST_PLAIN = 0.15  # of a typical stroke's extent, so that a page of writing is inked by the size of its words
_CLEAR_MOTIF = 11.0  # line radii; a line would fill a smaller motif in
_BOLDEST_HAND = 0.016  # the radius, in extents of a typical stroke, up to which a hand's swells still show
_THINNEST_HAND = 0.45  # of the drawn width; a bold drawing must still look bold
_USUAL_RADIUS = 0.0028  # of the drawing's extent: a fine pen on a page
_THINNEST = Recipe.declared()["width"].limits[0]


@dataclass(frozen=True)
class _Boldness:
    """What a pattern does about a bold line."""

    most_growth: float
    """Times the usual size, to which a motif grows"""
    boldest: float
    """The radius, in sizes, past which the line is thinned"""


_ALONE = _Boldness(most_growth=3.0, boldest=0.13)
_IN_A_DRAWING = _Boldness(most_growth=1.35, boldest=0.09)  # large motifs would hide its shapes, and find no room


@dataclass(frozen=True)
class Scale:
    """How large a drawing is, in its own units."""

    extent: float
    stroke_extent: float
    """Of a typical stroke"""
    line_radius: float

    @classmethod
    def of(cls, strokes: Strokes) -> "Scale":
        if not len(strokes):
            return cls(0.0, 0.0, 0.0)
        strokes = drop_broken_points(strokes)
        points = strokes.positions
        # Two hops to the farthest point come close to the diameter, whichever way the drawing is turned.
        farthest = points[norm(points - points.mean(axis=0)).argmax()]
        diameter = norm(points - farthest).max()
        # A median that is weighted by extent, so that many dots don't count for much.
        each = np.sort(extents(points, strokes.arc))
        typical = each[np.searchsorted(each.cumsum(), each.sum() / (2 + JUST_OFF_ROUND))]
        # The Fill tool gives its shapes a fine radius that never shows, and would make bold lines pass for thin.
        is_lined = ~strokes.flags(UNLINED)
        counts = strokes.runs.repeat(is_lined | ~is_lined.any())
        radii = strokes.radius[counts & np.isfinite(strokes.radius)]
        return cls(float(diameter), float(typical), float(radii.mean()) if len(radii) else 0.0)

    @classmethod
    def over(cls, keys: Sequence[Strokes]) -> "Scale":
        """Of the first key that is at least half as large as any, so that few new keys change it."""
        scales = [cls.of(strokes) for strokes in keys] or [cls(0.0, 0.0, 0.0)]
        largest = max(scale.extent for scale in scales)
        return next(scale for scale in scales if scale.extent >= largest / 2)

    def times(self, factor: float) -> "Scale":
        return Scale(self.extent * factor, self.stroke_extent * factor, self.line_radius * factor)

    def size(self, recipe: Recipe) -> float:
        if recipe.size is not None:
            return recipe.size
        if recipe.style is None:
            proportion = 2 * Style.proportion if recipe.hand else Style.proportion  # a hand moves in wider sweeps
            return min(proportion * self.extent, _LARGEST_PLAIN * self.stroke_extent) or 1.0
        usual = recipe.style.proportion * self.extent
        clear = _CLEAR_MOTIF * self.line_radius * recipe.width * relative_size(recipe)
        return float(np.clip(clear, usual, _boldness(recipe).most_growth * usual)) or 1.0

    def resolve_size(self, recipe: Recipe) -> Recipe:
        """With a size. If that was left out, a line as bold as an icon's is thinned so that the look still shows."""
        if recipe.size is not None:
            return recipe
        size = self.size(recipe)
        radius = self.line_radius + TINY
        thinning = 1.0
        if recipe.style and reading_of(recipe.style).has_sized_motifs and recipe.strength:
            thinning = min(_boldness(recipe).boldest * size / radius, 1)
        elif recipe.hand:
            thinning = float(np.clip(_BOLDEST_HAND * self.stroke_extent / radius, _THINNEST_HAND, 1))
        sized = recipe.changed(size=size, width=max(recipe.width * thinning, _THINNEST))
        return sized if recipe.fill == "solid" else replace(sized, page_extent=self.extent)


def _boldness(recipe: Recipe) -> _Boldness:
    if not (recipe.style and recipe.whole_drawing):
        return _ALONE
    footprint = reading_of(recipe.style).measure_footprint(recipe.style, recipe)
    return _IN_A_DRAWING if footprint and not footprint.is_texture else _ALONE


def relative_size(recipe: Recipe) -> float:
    """How much larger than most styles' its motif is, where a pen or a letter sets the size and not a drawing."""
    return float(np.sqrt((recipe.style or Style).proportion / Style.proportion))


def usual_radius(recipe: Recipe, size: float) -> float:
    """For strokes that bring none: one that suits the drawing that this size would suit."""
    return _USUAL_RADIUS * size / (recipe.style or Style).proportion
