"""Painting filled art on: the lines that the pen takes through it, and when each small cell of it appears."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..arrays import Array, Bools, Floats, Ints
from ..geometry.areas import Area
from ..geometry.runs import Runs, repeat_first_point
from ..strokes import NORMAL, SHADES, Strokes
from ..tracing.territories import divide, slice_up
from ..tracing.trace import trace_area
from .schedule import DELIBERATE, FLIPPED, Schedule

GUIDES = "Guides"
"""The name of the layer on which an artist draws the pen's way."""

_DARKER = 0.1  # in linear lightness: ink differs from a colour under it by more, and two shades of one colour by less
_WIDEST_LINE = 0.015  # of a shape's extent; what is wider says nothing of how small a deliberate mark can be
_SPECK = 0.6  # line widths across; the dot of an i has about 1
_SLIVER = 0.05  # line widths: too thin to be seen being drawn
_GUIDE_SAMPLES = 200  # along a guide, whose own points may be too few to follow the art's width
_OFF_CENTRE = 1.25  # times the room beside a guide, since no hand keeps to the very middle
_MARGIN = 1e-5  # of the schedule, so that no cell shows at its very start and all do at its end


@dataclass(frozen=True)
class Shape:
    """A fill of one colour, as it looks from the front of the art."""

    area: Area
    to_world: Floats
    """(3, 3): its rows are what x, y and 1 come to"""
    lightness: float
    is_flipped: bool = False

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


@dataclass(frozen=True)
class Cells:
    """Polygons without holes, in the order of their shapes."""

    runs: Runs
    corners: Floats
    """(corners, 3), in the world"""
    time: Floats
    """(cells,), in the schedule"""
    shape: Ints
    """(cells,)"""

    def span_groups(self, group: Ints, count: int) -> Floats:
        """Return (count, 2): the first and the last time of the cells in each `group` (cells,)."""
        begun, finished = np.full(count, 1 - _MARGIN), np.full(count, _MARGIN)
        np.minimum.at(begun, group, self.time)
        np.maximum.at(finished, group, self.time)
        return np.column_stack([begun, finished])


def plan_brushwork(shapes: Sequence[Shape], guides: Strokes | None, axes: Floats) -> Brushwork:
    """The `shapes` are in stacking order, and their areas along the first two `axes` (3, 3) of the world.

    A piece of a shape is painted by the guides that touch it, or else along its centre lines.
    """
    import shapely

    flats, worlds, tasks = [], [], []
    courses = np.empty(0, object)
    if guides:
        guides = _resample(guides)
        flat = replace(guides, positions=guides.positions @ axes.T * [1, 1, 0])
        courses = shapely.linestrings(flat.positions[:, :2], indices=flat.runs.run_index)
        flats.append(flat)
        worlds.append(_as_pen_lines(guides, axes, is_late=False, is_flipped=guides.flags(FLIPPED)))
    for index, (shape, is_late) in enumerate(zip(shapes, _are_under_ink(shapes), strict=True)):
        pieces = shapely.get_parts(shape.area)
        touches = shapely.intersects(pieces[:, None], courses[None, :])
        is_guided = touches.any(axis=1)
        tasks += [(index, pieces[piece], np.flatnonzero(touches[piece])) for piece in np.flatnonzero(is_guided)]
        if is_guided.all():
            continue
        rest = shapely.multipolygons(pieces[~is_guided])
        flat = _trace(_drop_specks(rest).wkb)
        tasks.append((index, rest, sum(map(len, flats)) + np.arange(len(flat))))
        flats.append(flat)
        placed = replace(flat, positions=shape.place(flat.positions))
        worlds.append(_as_pen_lines(placed, axes, is_late, shape.is_flipped))
    return Brushwork(shapes, Strokes.join(flats), Strokes.join_drawings(worlds), tasks)


def _drop_specks(area: Area) -> Area:
    """A dry brush leaves specks that are not worth a stroke each. They appear as the pen passes nearest to them."""
    import shapely

    pieces = shapely.get_parts(area)
    size = np.sqrt(shapely.area(pieces))
    width = 2 * shapely.area(pieces) / shapely.length(pieces)
    extent = np.ptp(np.reshape(area.bounds, (2, 2)), axis=0).max()
    usual_width = min(np.average(width, weights=size**2), _WIDEST_LINE * extent)
    is_kept = (size > _SPECK * usual_width) & (width > _SLIVER * usual_width)
    is_kept[size.argmax()] = True
    return shapely.multipolygons(pieces[is_kept])


@lru_cache(maxsize=256)
def _trace(wkb: bytes) -> Strokes:
    """A change of timing, or of another stroke, needn't wait for the same art to be traced again."""
    import shapely

    traced = trace_area(shapely.from_wkb(wkb))
    runs, index = repeat_first_point(traced.runs, traced.closed | (traced.runs.counts == 1))
    return Strokes.from_polylines(runs.split(traced.positions[index]), radii=runs.split(traced.radius[index]))


def _resample(guides: Strokes) -> Strokes:
    """Return open lines of even steps, which take their widths from the art."""
    runs = Runs.of(np.full(len(guides), _GUIDE_SAMPLES))
    distance = np.outer(guides.arc.length, np.linspace(0, 1 - _MARGIN, _GUIDE_SAMPLES)).ravel()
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


def _are_under_ink(shapes: Sequence[Shape]) -> Bools:
    """Return (shapes,): whether a darker shape touches it, and lies over it or is thinner."""
    import shapely

    areas = np.array([shape.area for shape in shapes], object)
    lightness = np.array([shape.lightness for shape in shapes])
    width = shapely.area(areas) / shapely.length(areas)
    colour, ink = shapely.STRtree(areas).query(areas, predicate="intersects")
    is_inked = (lightness[ink] < lightness[colour] - _DARKER) & ((ink > colour) | (width[ink] < width[colour]))
    return np.bincount(colour[is_inked], minlength=len(shapes)) > 0


def cut_cells(brushwork: Brushwork, schedule: Schedule) -> Cells:
    """The brushwork's lines are the last of the schedule, whose order decides who gets each crossing."""
    import shapely

    first_line = len(schedule.strokes) - len(brushwork.lines)
    start, stop = schedule.ends[first_line:].T
    is_backward = stop < start
    flat = brushwork.flat
    turned = flat.runs.reverse_indices(is_backward)
    flat = replace(flat, positions=flat.positions[turned], radius=flat.radius[turned])
    world_distance = flat.runs.split(brushwork.lines.arc.distance[turned])

    corners, counts, times, owners = [], [], [], []
    for index, area, members in brushwork.tasks:
        members = members[np.argsort(np.minimum(start, stop)[members], kind="stable")]
        polygons, line, distance = _slice_along(area, flat.select(members), [world_distance[i] for i in members])
        points, cell = shapely.get_coordinates(polygons, return_index=True)
        rings = Runs.of(np.bincount(cell))
        corners.append(brushwork.shapes[index].place(np.delete(points, rings.last, axis=0)))
        counts.append(rings.counts - 1)
        times.append(schedule.time_at(first_line + members[line], distance))
        owners.append(np.full(len(polygons), index))
    time = np.concatenate(times).clip(_MARGIN, 1 - _MARGIN)
    return Cells(Runs.of(np.concatenate(counts)), np.concatenate(corners), time, np.concatenate(owners))


def _slice_along(area: Area, lines: Strokes, distances: list[Floats]) -> tuple[Array, Ints, Floats]:
    """Return (cells,) polygons, each one's line, and its place there by the `distances` of that line's points."""
    lines = _with_widths(lines, area)
    cells, owners, places = [], [], []
    for index, territory in enumerate(divide(area, lines)):
        if territory.is_empty:
            continue
        line = lines.select(np.array([index]))
        slices, along = slice_up(territory, line)
        cells.append(slices)
        owners.append(np.full(len(slices), index))
        places.append(np.interp(along, line.arc.distance, distances[index]))
    polygons, cell = _split_at_holes(np.concatenate(cells))
    return polygons, np.concatenate(owners)[cell], np.concatenate(places)[cell]


def _with_widths(lines: Strokes, area: Area) -> Strokes:
    """A guide is as wide as the art under it usually is, so that it doesn't swell into a stroke that it crosses."""
    import shapely

    if np.isfinite(lines.radius).all():
        return lines
    points = shapely.points(lines.positions[:, :2])
    room = np.where(shapely.contains(area, points), shapely.distance(area.boundary, points), 0)
    usual = np.array([np.median(own[own > 0]) if own.any() else 0 for own in lines.runs.split(room)])
    return lines.with_values(radius=np.where(room > 0, lines.runs.repeat(_OFF_CENTRE * usual), 0))


def _split_at_holes(cells: Array) -> tuple[Array, Ints]:
    """Return polygons without holes, which turn anticlockwise, and the index of each one's cell."""
    import shapely

    parts, cell = shapely.get_parts(cells, return_index=True)
    has_area = shapely.area(parts) > 0
    parts, cell = parts[has_area], cell[has_area]
    is_plain = shapely.get_num_interior_rings(parts) == 0
    polygons, owners = [parts[is_plain]], [cell[is_plain]]
    for part, owner in zip(parts[~is_plain], cell[~is_plain], strict=True):
        left, bottom, right, top = part.bounds
        cuts = np.unique([left, right, *(hole.centroid.x for hole in part.interiors)])
        strips = shapely.get_parts(shapely.intersection(part, shapely.box(cuts[:-1], bottom, cuts[1:], top)))
        strips = strips[shapely.area(strips) > 0]
        polygons.append(shapely.polygons(shapely.get_exterior_ring(strips)))
        owners.append(np.full(len(strips), owner))
    return shapely.reverse(shapely.normalize(np.concatenate(polygons))), np.concatenate(owners)
