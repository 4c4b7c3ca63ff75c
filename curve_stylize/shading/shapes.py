"""The shapes of a drawing that can be shaded, each as an area in its own plane."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, Bools, Complex2D, Floats, Ints
from ..colouring import Colouring, number_colourings, to_srgb
from ..geometry.areas import fill_rings
from ..geometry.planes import axes_facing, drawing_normal, extents, planes_of, rotate_by_run
from ..geometry.runs import Runs
from ..geometry.vectors import JUST_OFF_ROUND, TINY, as_complex, norm
from ..strokes import COLOURING, FILL_GROUP, FILLED, IS_MARK, NORMAL, Strokes

_WIDEST_OPENING = 0.15 + JUST_OFF_ROUND  # of a line's extent; ends that are nearer were meant to meet
_FEWEST_CORNERS = 3
_SAME_PLANE = 0.1  # the step, in normals and in sizes of depth, to which planes are rounded to be compared
_MID_TONE = 0.45  # for a shape with no colour
_OPAQUE = 0.99
_LUMA = np.array([0.299, 0.587, 0.114])


@dataclass(frozen=True)
class Shapes:
    """Arrays are (shapes,), from the bottom up."""

    strokes: Ints
    """(strokes,): the shape that each bounds, or -1"""
    first: Ints
    """Its first stroke"""
    area: Array
    """Shapely's, in the coordinates of its axes"""
    axes: Floats
    depth: Floats
    plane: Ints
    """A number that shapes in one plane share"""
    colouring: list[Colouring | None]
    are_fills: bool
    """Whether they are fills, rather than closed lines"""

    @property
    def darkness(self) -> Floats:
        """From 0 for white or clear, to 1 for black."""
        fills = [own and own.mean_fill for own in self.colouring]
        colours = to_srgb(np.array([fill or (0, 0, 0, _MID_TONE) for fill in fills], float))
        return np.asarray((1 - colours[:, :3] @ _LUMA) * colours[:, 3])

    @property
    def has_colour(self) -> Bools:
        """Whether it has a fill of a known colour, as a closed line has not."""
        return np.array([bool(own and own.fill) for own in self.colouring])

    @property
    def is_opaque(self) -> Bools:
        return np.array([not (own and own.fill) or own.fill[3] > _OPAQUE for own in self.colouring])


def find_shapes(strokes: Strokes, beside: Strokes | None, size: float) -> Shapes | None:
    """The fills of a drawing that has any. In one that has none, its closed lines."""
    has_fills = strokes.flags(FILLED).any() or (beside is not None and beside.flags(FILLED).any())
    is_ring = strokes.flags(FILLED) & ~_are_holdouts(strokes) if has_fills else _find_closed_lines(strokes)
    rows = np.flatnonzero(is_ring & (strokes.runs.counts >= _FEWEST_CORNERS))
    if not len(rows):
        return None
    rings = strokes.select(rows)
    facing = rings.stroke_data.get(NORMAL, np.tile(drawing_normal(strokes.positions), (len(rings), 1)))
    axes = planes_of(rings.positions, rings.arc, facing).axes

    is_grouped = has_fills and FILL_GROUP in rings.stroke_data
    leader = _find_leaders(rings.stroke_data[FILL_GROUP]) if is_grouped else np.arange(len(rings))
    local = rotate_by_run(rings.positions, axes[leader], rings.runs)
    depth = rings.runs.mean(local[:, 2])
    places = np.column_stack([axes[:, 2], depth / size])[leader]
    plane = np.unique(np.round(places / _SAME_PLANE + JUST_OFF_ROUND), axis=0, return_inverse=True)[1].ravel()
    points = as_complex(local)
    area = _fill_each(points, rings.runs)
    if not is_grouped:
        leader = _find_holes(area, plane)

    first, shape = np.unique(leader, return_inverse=True)
    area = area[first]
    outlines = rings.runs.split(points)
    for number in np.flatnonzero(np.bincount(shape) > 1):
        area[number] = fill_rings([outlines[ring] for ring in np.flatnonzero(shape == number)], "evenodd")
    of_stroke = np.full(len(strokes), -1)
    of_stroke[rows] = shape
    colourings = rings.stroke_data.get(COLOURING, np.zeros(len(rings), int))[first]
    own_colourings = [own or None for own in colourings]
    return Shapes(
        of_stroke, rows[first], area, axes[first], depth[first], plane[first], own_colourings, bool(has_fills)
    )


def _are_holdouts(strokes: Strokes) -> Bools:
    if COLOURING not in strokes.stroke_data:
        return np.zeros(len(strokes), bool)
    colourings, number = number_colourings(strokes.stroke_data[COLOURING])
    return np.array([bool(own and own.fill_holdout) for own in colourings])[number]


def _find_closed_lines(strokes: Strokes) -> Bools:
    """Return (strokes,). Of a hand's several passes, only the first counts."""
    runs = strokes.runs
    tips = strokes.positions[runs.first], strokes.positions[runs.last]
    # An end that overshoots the start lies near the line, though not near its other end.
    is_early = strokes.arc.distance < runs.repeat(strokes.arc.length) / 4
    to_last_tip = norm(strokes.positions - runs.repeat(tips[1]))
    opening = runs.min(np.where(is_early, to_last_tip, np.inf))
    is_closed = strokes.closed | (opening < _WIDEST_OPENING * extents(strokes.positions, strokes.arc))
    is_first = np.diff(strokes.source, prepend=-1) != 0
    is_part = strokes.flags(IS_MARK) & np.append(~is_first[1:], False)  # such as one heart of a border
    return is_closed & is_first & ~is_part


def _find_leaders(group: Ints) -> Ints:
    """Return (rings,): the first ring of each one's fill."""
    own_label = -1 - np.arange(len(group))
    _, first, number = np.unique(np.where(group > 0, group, own_label), return_index=True, return_inverse=True)
    return first[number]


def _fill_each(points: Complex2D, runs: Runs) -> Array:
    """Return (rings,) areas. The loops of a ring that crosses itself count as inside."""
    import shapely

    area = shapely.polygons(shapely.linearrings(points.real, points.imag, indices=runs.run_index))
    for ring in np.flatnonzero(~shapely.is_valid(area)):
        area[ring] = fill_rings([points[runs.first[ring] : runs.last[ring] + 1]], "nonzero")
    return np.asarray(area)


def _find_holes(area: Array, plane: Ints) -> Ints:
    """Return (rings,): the first ring of each one's shape. A ring in another is a hole, and one in that an island."""
    import shapely

    inner, outer = shapely.STRtree(area).query(area, predicate="within")
    extent = shapely.area(area)
    is_inside = (plane[inner] == plane[outer]) & (extent[inner] < extent[outer])
    inner, outer = inner[is_inside], outer[is_inside]
    outermost = np.arange(len(area))
    largest_last = np.argsort(extent[outer], kind="stable")
    outermost[inner[largest_last]] = outer[largest_last]
    return _find_leaders(outermost + 1)


def cut_hidden_parts(shapes: Shapes) -> Array:
    """Return (shapes,): each area, less the opaque shapes that lie over it."""
    import shapely

    lower, upper = shapely.STRtree(shapes.area).query(shapes.area, predicate="intersects")
    hides = (upper > lower) & (shapes.plane[lower] == shapes.plane[upper]) & shapes.is_opaque[upper]
    covered, first = np.unique(lower[hides], return_index=True)
    visible = shapes.area.copy()
    for shape, covers in zip(covered, np.split(upper[hides], first[1:]), strict=False):
        visible[shape] = shapely.difference(visible[shape], shapely.union_all(shapes.area[covers]))
    return visible


def find_covering(shapes: Shapes, strokes: Strokes, shows: Bools, beside: Strokes | None) -> Bools:
    """Return (shapes,): whether each lies over a stroke that `shows` (strokes,), or over any `beside` them."""
    import shapely

    lines = strokes if beside is None else Strokes.join([_bare(strokes), _bare(beside)])
    stacking = np.where(np.arange(len(lines)) < len(strokes), np.arange(len(lines)), -1)
    is_line = np.append(shows, np.ones(len(lines) - len(strokes), bool)) & np.isfinite(lines.arc.length)
    is_line &= (lines.runs.counts > 1) & (stacking < shapes.first.max())
    is_fill = np.zeros(len(lines), bool)
    if beside is not None:  # a shape may lie wholly inside one of their fills, and cross no line
        is_fill[len(strokes) :] = beside.flags(FILLED) & (beside.runs.counts > _FEWEST_CORNERS)
    covers = np.zeros(len(shapes.first), bool)
    if not is_line.any():
        return covers
    lines, stacking, is_fill = lines.select(is_line), stacking[is_line], is_fill[is_line]
    for facing in np.unique(np.round(shapes.axes[:, 2], 6), axis=0):
        own = np.flatnonzero(norm(shapes.axes[:, 2] - facing) < _SAME_PLANE)
        seen = lines.positions @ axes_facing(facing / (norm(facing) + TINY))[:2].T
        under = np.asarray(shapely.linestrings(seen, indices=lines.runs.run_index))
        if is_fill.any():
            fills, points = lines.runs.select(is_fill)
            under[is_fill] = shapely.polygons(shapely.linearrings(seen[points], indices=fills.run_index))
        shape, line = shapely.STRtree(under).query(shapes.area[own], predicate="intersects")
        covers[own[shape[stacking[line] < shapes.first[own[shape]]]]] = True
    return covers


def _bare(strokes: Strokes) -> Strokes:
    return replace(strokes, point_data={}, stroke_data={})
