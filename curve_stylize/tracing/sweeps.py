"""Broad areas, which are no stroke: finding them, and painting them as with a brush."""

from itertools import count

import numpy as np

from ..arrays import Complex2D
from ..geometry.areas import Area, list_rings
from ..geometry.vectors import as_complex
from .axis import Axis
from .lines import Line

_STROKE_LIKE = 5.2  # perimeter squared over four areas: a square has 4, and a bar of 3 by 1 has 5.3
_WIDEST_OF_USUAL = 3.0  # how many times as wide as the drawing's heavier strokes a stroke or a dot can be
_WIDEST_OF_SIZE = 0.42  # and as a share of the drawing, which a bold letter's stem stays under
_HEAVIER = 0.75  # the quantile of widths that stands for those
_BRUSH = 0.25  # its radius, in that of the largest disc in the area
_PITCH = 1.5  # of the sweeps, in the brush's radii, so that they overlap
_SLANT = np.exp(1j * np.radians(50))  # of a right hand's shading
_SHORTEST_REST = 1.5  # in the brush's radii: a limb that stands out less has been painted already


def choose_widest(polygons: list[Area], axes: list[Axis]) -> float:
    """The width above which a part of a drawing of size 1 is a broad area."""
    branches = [
        branch
        for polygon, axis in zip(polygons, axes, strict=True)
        if polygon.length**2 > 4 * _STROKE_LIKE * polygon.area
        for branch in axis.branches
        if branch.length > 0
    ]
    if not branches:
        return _WIDEST_OF_SIZE
    radius = np.concatenate([branch.radius[1:] for branch in branches])
    length = np.concatenate([np.diff(branch.distance) for branch in branches])
    order = radius.argsort()
    heavier = np.interp(_HEAVIER * length.sum(), length[order].cumsum(), radius[order])
    return min(2 * _WIDEST_OF_USUAL * float(heavier), _WIDEST_OF_SIZE)


def paint_broad(polygon: Area, axis: Axis) -> tuple[list[Line], Axis]:
    """Return the strokes that paint all that a brush fits in, and the axis of the narrow parts that are left."""
    import shapely

    brush = _BRUSH * axis.largest_radius
    polygon = polygon.simplify(brush / 50)
    # Only what has room for two sweeps is painted. A limb that is narrower is one stroke.
    broad = polygon.buffer(-2 * brush).buffer(3 * brush).intersection(polygon).buffer(-brush)
    lines = []
    for part in shapely.get_parts(broad):
        paths = [np.append(ring, ring[0]) for ring in list_rings(part)] + _sweep(part, _PITCH * brush)
        lines += [Line(path, np.full(len(path), brush)) for path in paths]
    return lines, _keep_outside(axis, broad, _SHORTEST_REST * brush)


def _keep_outside(axis: Axis, area: Area, shortest: float) -> Axis:
    """The stretches of its branches that lie outside the area. Each gets a free end where it was cut."""
    import shapely

    shapely.prepare(area)
    kept = Axis([], [])
    new_nodes = count(int(np.max(axis.ends)) + 1)
    for branch, (first, last) in zip(*axis, strict=True):
        is_outside = ~shapely.contains_xy(area, branch.points.real, branch.points.imag)
        for start, stop in np.flatnonzero(np.diff(is_outside, prepend=False, append=False)).reshape(-1, 2):
            if is_outside.all() or branch[start:stop].length > shortest:
                kept.branches.append(branch[start:stop])
                kept.ends.append(
                    (next(new_nodes) if start else first, next(new_nodes) if stop < len(is_outside) else last)
                )
    return kept


def _sweep(area: Area, pitch: float) -> list[Complex2D]:
    """To and fro across it from the top left, lifting only where the way to the next sweep leaves the area."""
    import shapely

    if area.is_empty:
        return []
    outline = as_complex(shapely.get_coordinates(area)) / _SLANT
    rows = int(np.ceil(np.ptp(outline.imag) / pitch)) + 1
    heights = np.linspace(outline.imag.max(), outline.imag.min(), rows + 1)[1:-1]
    ends = (np.array([outline.real.min() - pitch, outline.real.max() + pitch]) + 1j * heights[:, None]) * _SLANT
    room = area.buffer(pitch / 4)
    shapely.prepare(room)
    paths: list[list[complex]] = []
    open_paths: list[list[complex]] = []
    for row, scan in enumerate(shapely.intersection(shapely.linestrings(ends.real, ends.imag), area)):
        continued = []
        for piece in shapely.get_parts(scan):
            if piece.length == 0:
                continue
            points = as_complex(shapely.get_coordinates(piece))
            start, stop = points[np.argsort((points / _SLANT).real * (-1) ** row)[[0, -1]]]
            for index, path in enumerate(open_paths):
                if room.contains(shapely.linestrings([path[-1].real, start.real], [path[-1].imag, start.imag])):
                    continued.append(open_paths.pop(index))
                    break
            else:
                paths.append([])
                continued.append(paths[-1])
            continued[-1] += [start, stop]
        open_paths = continued
    return [np.array(path) for path in paths]
