"""Turning the finished lines of a flat nib into the ink that it leaves, and finding the pen's line again."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Complex2D, Floats
from ..geometry.nib_pulls import Pulls
from ..geometry.nib_walk import Walk, walk_pulls
from ..geometry.planes import planes_of
from ..geometry.runs import Runs, repeat_first_point
from ..geometry.simplify import find_needed_points
from ..geometry.vectors import TINY, as_complex, dot, norm
from ..parts import split_into_parts
from ..recipe import Recipe
from ..strokes import (
    DOTTED,
    EDGING,
    FILLED,
    INK_AS_SWEPT,
    MITER_ANGLE,
    NIB_EDGE,
    NORMAL,
    OPACITY,
    TO_PEN,
    UNLINED,
    Strokes,
)

# In nib radii.
_TOLERANCE = 0.006  # by which dropping a point may move the ink's edge
_DOT_EXTENT = 0.63  # a smaller stroke is a touch of the pen, whatever its direction
_RING_OVERLAP = 0.15  # by which a ring is drawn past its start, so that no crack shows there
_DIAMOND = 0.8  # half the side of a dot; a full one looks heavier than the stems beside it

_TIME_WEIGHT = 0.05  # the pen may be this many times less exact in its place at a given time than the ink in its shape
_OPACITY_WEIGHT = 0.3  # which keeps opacity to within 0.02
_LIGHTEST = 1e-3  # of a stroke's widest nib; with less, the edge has no direction
_SAME_PLACE = 1e-5  # nib radii
_FLAT = 1e-8  # of the variance along a stroke; with less across it, it says nothing of how it has been turned


def sweep_nibs(strokes: Strokes, recipe: Recipe) -> Strokes:
    """Use up NIB_EDGE. Each stroke stays one, though in a whole drawing a fill is parted from its line."""
    if NIB_EDGE not in strokes.point_data:
        return strokes
    has_nib = strokes.runs.max(_measure_nibs(strokes)) > 0
    has_nib &= ~strokes.flags(UNLINED) & ~strokes.flags(DOTTED)
    is_filled = strokes.flags(FILLED)
    if not recipe.whole_drawing:
        has_nib &= ~is_filled  # the detours into corners would tangle a fill's edge
    stays = ~has_nib | is_filled
    others = strokes.with_values(radius=strokes.radius * strokes.runs.repeat(~has_nib)).select(stays)
    lines = strokes.select(has_nib)
    if is_filled.any():
        lines = lines.with_stroke_data(**{FILLED: np.zeros(len(lines), bool)})
    parts = [others] if len(others) else []
    if len(lines):
        parts += [_sweep(lines.select(rows), recipe.nib) for rows in split_into_parts(lines.runs.counts)]
    order = np.argsort(np.append(np.flatnonzero(stays), np.flatnonzero(has_nib)), kind="stable")
    return Strokes.join([part.with_values(**{NIB_EDGE: None}) for part in parts]).select(order)


def _measure_nibs(strokes: Strokes) -> Floats:
    """Return (points,): half the nib's width."""
    return norm(strokes.point_data[NIB_EDGE]) * strokes.radius


def _sweep(strokes: Strokes, flatness: float) -> Strokes:
    """The nib is an edge of `flatness` times its width, and the rest is its thickness."""
    normal = strokes.stroke_data[NORMAL]
    axes = planes_of(strokes.positions, strokes.arc, normal).axes[:, :2]
    nib = strokes.runs.max(_measure_nibs(strokes))
    lines = _open_rings(_pull_dots(strokes, axes, nib, flatness), nib)
    start = lines.positions[lines.runs.first]

    def flatten(some: Strokes) -> Complex2D:
        runs = some.runs
        return as_complex(dot(runs.repeat(axes), (some.positions - runs.repeat(start))[:, None])) / runs.repeat(nib)

    walk = _walk(lines, flatten(lines), nib, flatness)
    line = walk.lines.run_index
    # A ring's overlap is inked as the pen comes back to its start.
    distance = np.minimum(walk.distance * nib[line], (lines.arc.length - _RING_OVERLAP * nib * strokes.closed)[line])
    pen = lines.regroup(np.arange(len(lines)), walk.lines, lines.arc.locate(line, distance))
    aside = walk.centre - flatten(pen)
    to_pen = -nib[line, None] * (aside.real[:, None] * axes[line, 0] + aside.imag[:, None] * axes[line, 1])
    positions = pen.positions - to_pen
    radius = walk.radius * nib[line] + (1 - flatness) * _measure_nibs(pen)
    ink = replace(pen, positions=positions, radius=radius, closed=strokes.closed & (strokes.runs.counts > 1))
    ink = ink.with_values(**{TO_PEN: to_pen, INK_AS_SWEPT: positions - start[line]})
    if MITER_ANGLE in ink.point_data:  # the corners are in its shape, and its points must be round
        ink = ink.with_values(**{MITER_ANGLE: np.zeros(walk.lines.total)})
    return ink.keep_points(_find_needed_ink(ink, walk, aside, lines.arc.length / nib))


def _pull_dots(strokes: Strokes, axes: Floats, nib: Floats, flatness: float) -> Strokes:
    """A dot is a short pull, square to the edge, which leaves a diamond. `axes` is (strokes, 2, 3)."""
    runs = strokes.runs
    is_dot = norm(runs.max(strokes.positions) - runs.min(strokes.positions)) < _DOT_EXTENT * nib
    if not is_dot.any():
        return strokes
    pulled = Runs.of(np.where(is_dot, 2, runs.counts))
    widest = runs.argmax(_measure_nibs(strokes))
    is_in_dot = pulled.repeat(is_dot)
    points = np.where(is_in_dot, pulled.repeat(widest), pulled.repeat(runs.first) + pulled.index_in_run)
    dots = strokes.regroup(np.arange(len(strokes)), pulled, points)

    pull = -1j * _DIAMOND * flatness * as_complex(strokes.point_data[NIB_EDGE][widest]) * strokes.radius[widest]
    half_way = (pull.real[:, None] * axes[:, 0] + pull.imag[:, None] * axes[:, 1])[is_dot]
    middle = runs.mean(strokes.positions)[is_dot]
    for end, own_end, way in ((pulled.first, runs.first, -1), (pulled.last, runs.last, 1)):
        dots.positions[end[is_dot]] = middle + way * half_way
        dots.time[end[is_dot]] = strokes.time[own_end[is_dot]]
    return replace(dots, radius=dots.radius * np.where(is_in_dot, _DIAMOND, 1), closed=strokes.closed & ~is_dot)


def _open_rings(strokes: Strokes, nib: Floats) -> Strokes:
    """Each ring becomes an open line that runs a little past its start."""
    if not strokes.closed.any():
        return strokes
    arc = strokes.arc
    runs, points = repeat_first_point(strokes.runs, strokes.closed)
    distance = arc.distance[points]
    distance[runs.last] = arc.length
    rings = np.flatnonzero(strokes.closed)
    distance = np.insert(distance, runs.last[rings] + 1, (arc.length + _RING_OVERLAP * nib)[rings])
    runs = Runs.of(runs.counts + strokes.closed)
    lines = strokes.regroup(np.arange(len(strokes)), runs, arc.locate(runs.run_index, distance))

    # The pen closes a ring at its mean speed.
    last_time, last_distance = (runs.repeat(values[strokes.runs.last]) for values in (strokes.time, arc.distance))
    time = np.where(distance > last_distance, last_time * distance / (last_distance + TINY), lines.time)
    return replace(lines, closed=np.zeros(len(lines), bool), time=time)


def _walk(lines: Strokes, middle: Complex2D, nib: Floats, flatness: float) -> Walk:
    """`middle` (points,) is the lines in their planes, in units of each one's `nib` (strokes,)."""
    runs = lines.runs
    half = as_complex(lines.point_data[NIB_EDGE]) * np.maximum(lines.radius / runs.repeat(nib), _LIGHTEST) * flatness
    is_end = np.zeros(runs.total, bool)
    is_end[runs.first] = is_end[runs.last] = True
    kept = find_needed_points(np.column_stack([middle.real, middle.imag, half.real, half.imag]), is_end, _TOLERANCE)
    distance = lines.arc.distance / runs.repeat(nib)
    return walk_pulls(Pulls(middle[kept], half[kept], distance[kept], Runs.of(runs.count(kept))))


def _find_needed_ink(ink: Strokes, walk: Walk, aside: Complex2D, length: Floats) -> Bools:
    """Return (points,). `aside` (points,) leads from the pen to the ink, and `length` is (strokes,), in nib radii."""
    runs = walk.lines
    pen = walk.centre - aside
    travel = np.nan_to_num(ink.time * runs.repeat(length / (ink.time[runs.last] + TINY)))
    opacity = ink.point_data.get(OPACITY, np.ones(runs.total))
    shape = [walk.centre.real, walk.centre.imag, walk.radius]
    values = np.column_stack([*shape, pen.real, pen.imag, _TIME_WEIGHT * travel, _OPACITY_WEIGHT * opacity])
    must_stay = walk.is_needed.copy()
    must_stay[runs.first] = must_stay[runs.last] = True
    is_needed = find_needed_points(values, must_stay, 2 * _TOLERANCE)

    kept = np.flatnonzero(is_needed)
    is_repeat = norm(np.diff(np.column_stack(shape)[kept], axis=0)) < _SAME_PLACE
    is_needed[kept[1:][is_repeat]] = False
    is_needed[runs.first] = is_needed[runs.last] = True
    return is_needed


def are_swept(strokes: Strokes) -> Bools:
    """Return (strokes,): whether each is ink that darts aside from its pen, as a flat nib's does."""
    if TO_PEN not in strokes.point_data:
        return np.zeros(len(strokes), bool)
    return strokes.runs.max(norm(strokes.point_data[TO_PEN])) > 0


def find_pen_positions(strokes: Strokes) -> Floats:
    """Return (points, 3): where the middle of the pen was as it inked each point.

    The strokes may have been moved, turned or projected since, so each one's best linear map is applied to TO_PEN.
    """
    if not (len(strokes) and {TO_PEN, INK_AS_SWEPT} <= strokes.point_data.keys()):
        return strokes.positions
    runs = strokes.runs
    swept, now = (
        points - runs.repeat(runs.mean(points))
        for points in (strokes.point_data[INK_AS_SWEPT].astype(float), np.nan_to_num(strokes.positions))
    )
    spread, match = (runs.sum(swept[:, :, None] * points[:, None, :]) for points in (swept, now))
    maps = np.linalg.pinv(spread, _FLAT, hermitian=True) @ match
    return strokes.positions + np.einsum("pi,pij->pj", strokes.point_data[TO_PEN], runs.repeat(maps))


def centre_lines(strokes: Strokes) -> Strokes:
    """Return the strokes with a flat nib's ink replaced by the line that the pen followed, at the ink's mean width."""
    is_swept = are_swept(strokes)
    if not is_swept.any():
        return strokes
    runs = strokes.runs
    ink_data = dict.fromkeys((TO_PEN, INK_AS_SWEPT, EDGING))
    lines = replace(strokes, positions=find_pen_positions(strokes)).with_values(**ink_data)
    mean_radius = lines.arc.average(lines.arc.at_segments(strokes.radius))
    is_ink = runs.repeat(is_swept)
    has_moved = lines.arc.segment[lines.arc.preceding] > _TOLERANCE * runs.repeat(runs.max(strokes.radius))
    has_moved[runs.first] = True
    lines = lines.with_values(radius=np.where(is_ink, runs.repeat(mean_radius), strokes.radius))
    return lines.keep_points(has_moved | ~is_ink)
