"""The plain marks that shade a drawing's shapes, before any hand or ink. The numbers were chosen by eye."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..colouring import BRIGHTEST_INK
from ..errors import StylizeError
from ..geometry.planes import rotate_by_run
from ..geometry.vectors import TINY, as_complex, as_vectors
from ..media import MEDIA
from ..randomness import hash_integers
from ..recipe import Recipe
from ..strokes import NORMAL, OPACITY, Strokes
from ..style.examples import Style
from ..style.patches import Course, Patch
from .lines import draw_lines
from .scanning import Frames, scan
from .shapes import Shapes, cut_hidden_parts
from .sketched import Sketched
from .stamps import draw_stamps

_CROSSING = -np.radians(80)  # lines that cross squarely look like cloth
_PATCHES = {
    "hatch": Patch(courses=(Course(),), radius=0.19),
    "cross-hatch": Patch(courses=(Course(spacing=1.2), Course(spacing=1.2, angle=_CROSSING)), radius=0.135),
    "scribble": Patch(courses=(Course(spacing=0.8, scatter=0.15, is_joined=True),), radius=0.12),
    "stipple": Patch(courses=(Course(spacing=0.85, pitch=0.98, scatter=0.3),), radius=0.25),
}
_READING = 1 - 0.5j  # the way in which a hand goes over a shape: to the right, and down
_THIRD_COURSE = Course(spacing=1.2, angle=_CROSSING / 2)
_DARK = 0.7  # a cross-hatched fill that is darker gets that too

_GAP = 0.28  # sizes between hatch lines, in a plain look
_GAP_ON_WHITE = 1.3  # times that, falling evenly with the tone
_GAP_ON_BLACK = 0.62
_ROWS_ACROSS = 3.0  # the fewest across a shape's thickness, until its marks are at their finest
_FINEST = 0.4  # of the usual gap
# An automatic size goes by the strokes, which in a rough sketch are short. These keep its marks large enough to see.
_LEAST_USUAL_GAP = 0.011  # of the drawing's extent
_LEAST_GAP = 0.007  # the same, in the narrowest shape
_SMALLEST_LOOP = 0.02  # the same, for a closed line's thickness; a smaller one is a detail, such as an eye
_THINNEST = 0.55  # of the usual gap; a thinner fill is a line or a speck, and stays solid
_THINNEST_IN_INK = 2.0  # the same for pupils and brush lines, which carry the drawing
_SHORTEST_OUTLINE = 40  # an ink fill's length over its thickness; a bold letter has less than half of that
_BOLDEST_BRUSH_LINE = 1.6  # times the thickness of such outlines; ink that is no thicker was drawn with the same brush
# The share of a fill that its marks cover, so that it keeps its colour. Blender mixes light, in which a little bare
# paper pales a colour a lot.
_COVER_ON_WHITE = 0.72
_COVER_ON_BLACK = 0.92
MOST_MARKS = 2_000_000
"""In one drawing, so that a mistyped Spacing is refused rather than using up the memory."""
_LENGTH_A_MARK = 10  # rows, about, for counting lines against that


@dataclass(frozen=True)
class Shader:
    shapes: Shapes
    recipe: Recipe
    """It has a size"""
    pen_width: float
    """The factor by which the ink will widen the marks"""

    @cached_property
    def _usual_gap(self) -> float:
        """A pattern's or a hand's size is larger than a plain look's, and the shading should not grow with it."""
        recipe = self.recipe
        proportion = recipe.style.proportion if recipe.style else Style.proportion * (2 if recipe.hand else 1)
        return _GAP * (recipe.size or 1.0) * Style.proportion / proportion

    @cached_property
    def _thickness(self) -> Floats:
        """(shapes,): the width of a strip with its area and its length of edge."""
        import shapely

        return np.asarray(2 * shapely.area(self.shapes.area) / (shapely.length(self.shapes.area) + TINY))

    @cached_property
    def is_shaded(self) -> Bools:
        """(shapes,)"""
        is_ink = self.shapes.darkness > 1 - BRIGHTEST_INK
        thinnest_ink = max(_THINNEST_IN_INK * self._usual_gap, _BOLDEST_BRUSH_LINE * self._measure_outlines(is_ink))
        thinnest = np.where(is_ink, thinnest_ink, _THINNEST * self._usual_gap)
        thinnest_seen = (_LEAST_GAP if self.shapes.are_fills else _SMALLEST_LOOP) * self.recipe.page_extent
        return self._thickness > np.maximum(thinnest, thinnest_seen)

    def _measure_outlines(self, is_ink: Bools) -> float:
        """Return the thickness of the long ink fills that outline colours, as in brush art, or 0 if there are none."""
        import shapely

        area = self.shapes.area
        wiry = np.flatnonzero(is_ink & (shapely.area(area) > _SHORTEST_OUTLINE * self._thickness**2))
        ink, colour = shapely.STRtree(area[~is_ink]).query(area[wiry], predicate="intersects")
        # Lettering on a coloured ground lies wholly inside it, and outlines nothing.
        is_on_edge = ~shapely.contains_properly(area[~is_ink][colour], area[wiry][ink])
        return float(self._thickness[wiry[ink[is_on_edge]]].max(initial=0))

    def draw(self, seeds: Ints) -> Strokes | None:
        """Return marks whose source is their shape. `seeds` is (shapes,)."""
        import shapely

        shapes = self.shapes
        area = cut_hidden_parts(shapes)
        shapely.prepare(area)
        origin = np.zeros(len(area), complex)
        origin[self.is_shaded] = as_complex(shapely.get_coordinates(shapely.centroid(shapes.area[self.is_shaded])))
        gap = self._plain_gap * self.recipe.fill_spacing

        parts = []
        for number, (course, applies) in enumerate(self._list_courses()):
            step = gap * course.spacing * _choose_heading(self.recipe.fill_angle, course)
            frames = Frames(
                np.where(applies, area, np.array(None)), origin, step, hash_integers(self.recipe.seed, seeds, number)
            )
            _check_count(frames.area, step, course)
            if sketched := self._sketch(frames, course):
                parts.append(self._as_strokes(sketched, frames, self._choose_radius(course)))
        return Strokes.merge(parts) if parts else None

    @cached_property
    def _unit(self) -> Floats:
        """(shapes,): the gap that suits each one's thickness."""
        widest = max(self._usual_gap, _LEAST_USUAL_GAP * self.recipe.page_extent)
        finest = max(_FINEST * self._usual_gap, _LEAST_GAP * self.recipe.page_extent)
        return np.clip(2 * self._thickness / _ROWS_ACROSS, finest, widest)

    @cached_property
    def _plain_gap(self) -> Floats:
        """(shapes,): the gap that suits each one's tone too, at a Spacing of 1."""
        return self._unit * np.interp(self.shapes.darkness, [0, 1], [_GAP_ON_WHITE, _GAP_ON_BLACK])

    def _choose_radius(self, course: Course) -> Floats:
        """Return (shapes,). A closed line is shaded with a fine pen, and a colour with one that covers most of it."""
        if course.pitch and course.marks:  # a learned motif keeps its proportions
            return self._patch.radius * self._plain_gap * self.recipe.fill_spacing
        fine = self._patch.radius * self._unit
        if self.recipe.fill not in _PATCHES:  # a learned line keeps its weight
            return fine
        cover = np.interp(self.shapes.darkness, [0, 1], [_COVER_ON_WHITE, _COVER_ON_BLACK])
        # Each course covers a share of what the others leave bare. So does a bold pen, which then never fills it in.
        courses = np.sum([applies for _, applies in self._list_courses()], axis=0).clip(1)
        share = 1 - (1 - cover) ** (max(self.pen_width, 1) / courses)
        if self.recipe.ink and self.recipe.medium in MEDIA:  # its grain leaves paper showing within each mark
            share /= MEDIA[self.recipe.medium].weight
        dot_radius = np.sqrt(share * course.pitch * course.spacing / np.pi)
        line_radius = share * course.spacing / 2
        radius = dot_radius if course.pitch else line_radius
        return np.where(self.shapes.has_colour, radius * self._plain_gap / self.pen_width, fine)

    @property
    def _patch(self) -> Patch:
        learned = self.recipe.fill_style and self.recipe.fill_style.patch
        return _PATCHES.get(self.recipe.fill) or learned or _PATCHES["hatch"]

    def _list_courses(self) -> Iterator[tuple[Course, Bools]]:
        """Yield each with (shapes,): whether it goes on them."""
        for course in self._patch.courses:
            yield course, self.is_shaded
        if self.recipe.fill == "cross-hatch":
            yield _THIRD_COURSE, self.is_shaded & (self.shapes.darkness > _DARK)

    def _sketch(self, frames: Frames, course: Course) -> Sketched | None:
        looseness = self.recipe.fill_looseness
        scatter = min(course.scatter + looseness, 1) if course.pitch else min(course.scatter + looseness / 2, 1)
        spans = scan(frames, 0.0 if course.pitch else scatter)
        if not len(spans):
            return None
        if course.pitch:
            sketched = draw_stamps(frames, spans, course, looseness, scatter)
        else:
            sketched = draw_lines(frames, spans, course, looseness)
        return sketched if len(sketched.shape) else None

    def _as_strokes(self, sketched: Sketched, frames: Frames, radius: Floats) -> Strokes:
        """`radius` is (shapes,)."""
        runs = sketched.runs
        shape = runs.repeat(sketched.shape)
        axes = self.shapes.axes[sketched.shape]
        local = as_vectors(frames.to_plane(shape, sketched.points), self.shapes.depth[shape])
        return Strokes(
            positions=rotate_by_run(local, axes.transpose(0, 2, 1), runs),
            offsets=runs.offsets,
            closed=sketched.closed,
            radius=radius[shape] * sketched.width,
            time=np.full(runs.total, np.nan),
            pattern=sketched.seed,
            source=sketched.shape,
            point_data={} if (sketched.opacity == 1).all() else {OPACITY: sketched.opacity},
            stroke_data={NORMAL: axes[:, 2]},
        )


def _choose_heading(angle: float, course: Course) -> complex:
    """Return the direction of its rows. Plain ones are turned about if need be, to follow in reading order."""
    heading = complex(np.exp(1j * (angle + course.angle)))
    to_next_row = 1j * heading
    is_backward = to_next_row.real * _READING.real + to_next_row.imag * _READING.imag < 0
    return -heading if is_backward and not course.marks else heading


def _check_count(area: Array, step: Array, course: Course) -> None:
    import shapely

    square_rows = np.nansum(shapely.area(area) / np.abs(step) ** 2)
    marks = square_rows * course.spacing / course.pitch if course.pitch else square_rows / _LENGTH_A_MARK
    if marks > MOST_MARKS:
        raise StylizeError(
            f"This shading would take about {marks:,.0f} marks, and the limit is {MOST_MARKS:,}. "
            "Use a larger Spacing or Size"
        )
