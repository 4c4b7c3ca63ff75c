"""Filled art cut into small cells, each of which appears as the pen passes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Array, Floats, Ints
from ..geometry.areas import Area
from ..geometry.runs import Runs
from ..strokes import Strokes
from ..tracing.territories import divide, slice_up
from .painting import Brushwork
from .schedule import Schedule

_OFF_CENTRE = 1.25  # times the room beside a guide, since no hand keeps to the very middle
_MARGIN = 1e-5  # of the schedule, so that no cell shows at its very start and all do at its end


@dataclass(frozen=True)
class Cells:
    """Anticlockwise polygons without holes, in the order of their shapes."""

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


def cut_cells(brushwork: Brushwork, schedule: Schedule) -> Cells:
    """The brushwork's lines are the last of the schedule, whose order decides who gets each crossing."""
    import shapely

    parts = list(_slice_tasks(brushwork, schedule))
    parts += _time_specks(brushwork, parts)
    parts.sort(key=lambda part: part.shape)
    corners, counts, times = [], [], []
    for part in parts:
        polygons, cell = _split_at_holes(part.cells)
        points, polygon = shapely.get_coordinates(polygons, return_index=True)
        rings = Runs.of(np.bincount(polygon))
        is_clockwise = ~shapely.is_ccw(shapely.get_exterior_ring(polygons))
        points = np.delete(points[rings.reverse_indices(is_clockwise)], rings.last, axis=0)
        corners.append(brushwork.shapes[part.shape].place(points))
        counts.append(rings.counts - 1)
        times.append(part.time[cell].clip(_MARGIN, 1 - _MARGIN))
    shape = np.repeat([part.shape for part in parts], [len(time) for time in times])
    return Cells(Runs.of(np.concatenate(counts)), np.concatenate(corners), np.concatenate(times), shape)


@dataclass(frozen=True)
class _Part:
    """Of one shape."""

    shape: int
    cells: Array
    """(cells,) areas"""
    time: Floats
    """(cells,)"""


def _slice_tasks(brushwork: Brushwork, schedule: Schedule) -> Iterator[_Part]:
    first_line = len(schedule.strokes) - len(brushwork.lines)
    start, stop = schedule.ends[first_line:].T
    flat = brushwork.flat
    turned = flat.runs.reverse_indices(stop < start)
    flat = replace(flat, positions=flat.positions[turned], radius=flat.radius[turned])
    world_distance = flat.runs.split(brushwork.lines.arc.distance[turned])
    for shape, area, members in brushwork.tasks:
        members = members[np.argsort(np.minimum(start, stop)[members], kind="stable")]
        cells, line, distance = _slice_along(area, flat.select(members), [world_distance[i] for i in members])
        yield _Part(shape, cells, schedule.time_at(first_line + members[line], distance))


def _time_specks(brushwork: Brushwork, parts: list[_Part]) -> list[_Part]:
    """Each appears with the nearest cell of its shape, or of any if that is nothing but specks."""
    import shapely

    timed = []
    for shape, specks in enumerate(brushwork.specks):
        if len(specks):
            near = [part for part in parts if part.shape == shape] or parts
            nearest = shapely.STRtree(np.concatenate([part.cells for part in near])).nearest(shapely.centroid(specks))
            timed.append(_Part(shape, specks, np.concatenate([part.time for part in near])[nearest]))
    return timed


def _slice_along(area: Area, lines: Strokes, distances: list[Floats]) -> tuple[Array, Ints, Floats]:
    """Return (cells,) areas, each one's line, and its place there by the `distances` of that line's points."""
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
    return np.concatenate(cells), np.concatenate(owners), np.concatenate(places)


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
    """Return polygons without holes, and the index of each one's cell."""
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
    return np.concatenate(polygons), np.concatenate(owners)
