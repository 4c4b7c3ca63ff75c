"""Painting filled art on: the lines that the pen takes through it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..errors import StylizeError
from ..geometry.areas import Area, unite
from ..geometry.runs import Runs, repeat_first_point
from ..strokes import NORMAL, SHADES, Strokes
from ..tracing.line_art import trace_if_visible
from .schedule import DELIBERATE, FLIPPED

GUIDES = "Guides"
"""The name of the layer on which an artist draws the pen's way."""

_DARKER = 0.1  # in linear lightness: ink differs from a colour under it by more, and two shades of one colour by less
_UNSEEN = 1e-4  # of the art's extent: a fifth of a pixel when it fills a frame of 1920
_WIDEST_LINE = 0.015  # of the art's extent; what is wider says nothing of how small a deliberate mark can be
_SPECK = 0.6  # line widths across; the dot of an i has about 1
_SLIVER = 0.05  # line widths: too thin to be seen being drawn
_GUIDE_SAMPLES = 200  # along a guide, whose own points may be too few to follow the art's width
_ALMOST_ALL = 1 - 1e-5  # of a guide's length, since all of a ring's is its start again


@dataclass(frozen=True)
class Shape:
    """A fill of one colour, as it looks from the front of the art."""

    area: Area
    to_world: Floats
    """(3, 3): its rows are what x, y and 1 come to"""
    lightness: float
    is_flipped: bool = False
    letters: Sequence[Area] = ()
    """The overlapping outlines that were merged into its area, if those are known"""

    def place(self, points: Floats) -> Floats:
        """Return (n, 3) in the world, for `points` (n, 2 or more) of its area."""
        return points[:, :2] @ self.to_world[:2] + self.to_world[2]


@dataclass(frozen=True)
class Brushwork:
    """The lines along which some shapes are painted."""

    shapes: Sequence[Shape]
    flat: Strokes
    """Open lines, in the plane of the shapes' areas"""
    lines: Strokes
    """The same in the world, with all that a schedule reads"""
    tasks: list[tuple[int, Area, Ints]]
    """A shape's index, all or part of its area, and the lines that uncover that"""
    specks: Sequence[Array]
    """For each shape, the pieces that have no line, and appear as the pen passes nearest"""


def plan_brushwork(shapes: Sequence[Shape], guides: Strokes | None, axes: Floats) -> Brushwork:
    """The `shapes` are in stacking order, and their areas along the first two `axes` (3, 3) of the world.

    A piece of a shape is painted by the guides that touch it, or else along its centre lines.
    """
    import shapely

    flats, worlds = [], []
    tasks: list[tuple[int, Area, Ints]] = []
    courses = np.empty(0, object)
    if guides:
        guides = _resample(guides)
        flat = replace(guides, positions=guides.positions @ axes.T * [1, 1, 0])
        courses = shapely.linestrings(flat.positions[:, :2], indices=flat.runs.run_index)
        flats.append(flat)
        worlds.append(_as_pen_lines(guides, axes, is_late=False, is_flipped=guides.flags(FLIPPED)))
    marks, specks = map(list, zip(*_sort_pieces(shapes), strict=True))
    areas = np.array([shape.area for shape in shapes], object)
    are_late = are_under_ink(areas, np.array([shape.lightness for shape in shapes]))
    for index, (shape, pieces, is_late) in enumerate(zip(shapes, marks, are_late, strict=True)):
        touches = shapely.intersects(pieces[:, None], courses[None, :])
        is_guided = touches.any(axis=1)
        tasks += [(index, pieces[piece], np.flatnonzero(touches[piece])) for piece in np.flatnonzero(is_guided)]
        if is_guided.all():
            continue
        rest = unite(pieces[~is_guided])
        traced = _trace(tuple(area.wkb for area in _part_letters(rest, shape.letters)))
        if traced is None:
            specks[index] = np.concatenate([specks[index], pieces[~is_guided]])
            continue
        tasks.append((index, rest, sum(map(len, flats)) + np.arange(len(traced))))
        flats.append(traced)
        placed = replace(traced, positions=shape.place(traced.positions))
        worlds.append(_as_pen_lines(placed, axes, is_late, shape.is_flipped))
    if not tasks:
        raise StylizeError("The filled shapes are too thin to be painted on. Make them wider, or give them a line")
    return Brushwork(shapes, Strokes.join(flats), Strokes.join_drawings(worlds), tasks, specks)


def _sort_pieces(shapes: Sequence[Shape]) -> list[tuple[Array, Array]]:
    """Return each shape's connected pieces: those that are worth a stroke, and the specks that a dry brush leaves."""
    import shapely

    pieces, shape = shapely.get_parts([each.area for each in shapes], return_index=True)
    size = np.sqrt(shapely.area(pieces))
    width = 2 * size**2 / shapely.length(pieces)
    extent = np.ptp(np.reshape(shapely.total_bounds(pieces), (2, 2)), axis=0).max()
    usual_width = min(np.average(width, weights=size**2), _WIDEST_LINE * extent)
    is_mark = (size > _SPECK * usual_width) & (width > _SLIVER * usual_width)
    is_mark[size.argmax()] = True
    pieces[is_mark] = shapely.simplify(pieces[is_mark], _UNSEEN * extent)
    return [(pieces[(shape == index) & is_mark], pieces[(shape == index) & ~is_mark]) for index in range(len(shapes))]


def _part_letters(area: Area, letters: Sequence[Area]) -> list[Area]:
    """Return the letters that lie in the area, or else itself. Traced as one, a word loses its order."""
    return [letter for letter in letters if area.intersects(letter.point_on_surface())] or [area]


@lru_cache(maxsize=256)
def _trace(wkbs: tuple[bytes, ...]) -> Strokes | None:
    """A change of timing, or of another stroke, needn't wait for the same art to be traced again."""
    import shapely

    traced = trace_if_visible([shapely.from_wkb(wkb) for wkb in wkbs])
    if traced is None:
        return None
    runs, index = repeat_first_point(traced.runs, traced.closed | (traced.runs.counts == 1))
    return Strokes.from_polylines(runs.split(traced.positions[index]), radii=runs.split(traced.radius[index]))


def _resample(guides: Strokes) -> Strokes:
    """Return open lines of even steps, which take their widths from the art."""
    runs = Runs.of(np.full(len(guides), _GUIDE_SAMPLES))
    distance = np.outer(guides.arc.length, np.linspace(0, _ALMOST_ALL, _GUIDE_SAMPLES)).ravel()
    positions = guides.arc.locate(runs.run_index, distance).read(guides.positions)
    return Strokes.from_polylines(runs.split(positions)).with_stroke_data(**{FLIPPED: guides.flags(FLIPPED)})


def _as_pen_lines(lines: Strokes, axes: Floats, is_late: bool, is_flipped: Bools | bool) -> Strokes:
    """A schedule leaves shading until last and hurries it, which suits broad colours too."""
    count = len(lines)
    data = {
        NORMAL: np.tile(axes[2], (count, 1)),
        DELIBERATE: np.ones(count, bool),
        SHADES: np.full(count, is_late),
        FLIPPED: np.full(count, is_flipped),
    }
    return replace(lines, radius=np.zeros(lines.runs.total), stroke_data=data)


def are_under_ink(areas: Array, lightness: Floats) -> Bools:
    """Return whether each shape's colour anywhere touches a darker shape that lies over it or is thinner.

    Those are painted last. All three are (shapes,), in stacking order.
    """
    import shapely

    width = shapely.area(areas) / shapely.length(areas)
    colour, ink = shapely.STRtree(areas).query(areas, predicate="intersects")
    is_inked = (lightness[ink] < lightness[colour] - _DARKER) & ((ink > colour) | (width[ink] < width[colour]))
    return np.isin(lightness, lightness[colour[is_inked]])
