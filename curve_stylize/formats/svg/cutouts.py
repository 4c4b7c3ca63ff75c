"""Masks and holdouts cut out of the lines themselves, since a plotter draws every path whole."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.runs import Runs
from ...strokes import OPACITY, SHADES, Strokes
from .document import SHAPE
from .stacks import (
    ERASES,
    FILL_COLOUR,
    LINE_COLOUR,
    Holdout,
    Sheet,
    Stack,
    find_erasers,
    measure_box,
    split_runs,
    take_stretches,
)

Region = Any
"""A Shapely geometry in the page's plane."""

_COVERS = 0.5  # of alpha; a pen draws or doesn't, so a fainter mask or holdout counts as none
_ARC_SEGMENTS = 6  # to a quarter circle, which strays under 1% of a line's radius
_HAIR = 1e-9  # of a line's length: a shorter gap or piece is rounding


def cut_stacks(stacks: list[Stack], size: tuple[float, float] | None) -> list[Stack]:
    """`cut_stack` for each, from back to front. What lies under shading hides the stacks behind it too."""
    cut = []
    in_front: list[Holdout] = []
    for stack in reversed(stacks):
        cut.append(cut_stack(stack, size, in_front))
        for strokes in (sheet.strokes for sheet in stack if sheet.opacity and sheet.is_plain):
            backing = strokes.select(strokes.flags(SHADES) & strokes.flags(ERASES))
            in_front += [Holdout(measure_box(fill), _find_ink(fill)) for fill in split_runs(backing, SHAPE)]
    return cut[::-1]


def cut_stack(stack: Stack, size: tuple[float, float] | None, in_front: list[Holdout]) -> Stack:
    """Return the sheets that show, with no masks or holdouts, and only what those left of their strokes.

    They are also cut to a page of that `size`, which lies right of and below the origin.
    """
    cut = []
    holdouts_above = in_front
    covered = {index: _find_covered(stack[index]) for index in {index for sheet in stack for index, _ in sheet.masks}}
    for sheet in reversed(stack):
        if not sheet.opacity:
            continue
        allowed = _keep_on_page(_combine_masks(sheet, covered), sheet.strokes, size)
        holdouts = list(holdouts_above)
        parts = []
        for strokes in reversed(split_runs(sheet.strokes, ERASES)):
            if strokes.stroke_data[ERASES][0]:
                holdouts.append(Holdout(measure_box(strokes), _find_ink(strokes)))
            else:
                parts.append(_cut_strokes(strokes, allowed, find_erasers(holdouts, strokes)))
        if sheet.is_plain:
            holdouts_above = holdouts
        if parts:
            cut.append(replace(sheet, strokes=Strokes.join(parts[::-1]), masks=()))
    return cut[::-1]


def _find_covered(sheet: Sheet) -> Region:
    import shapely

    covered = shapely.Polygon()
    for strokes in split_runs(sheet.strokes, ERASES):
        ink = _find_ink(strokes)
        covered = covered - ink if strokes.stroke_data[ERASES][0] else covered | ink
    return covered


def _combine_masks(sheet: Sheet, covered: dict[int, Region]) -> Region | None:
    """Return where the sheet may show, or None for everywhere."""
    import shapely

    if not (sheet.masks and len(sheet.strokes)):
        return None
    points = sheet.strokes.positions[:, :2]
    margin = np.ptp(points) + 1
    everywhere = shapely.box(*points.min(axis=0) - margin, *points.max(axis=0) + margin)
    allowed = everywhere if sheet.masks[0][1] else shapely.Polygon()
    for index, is_inverted in sheet.masks:
        allowed = allowed - covered[index] if is_inverted else allowed | covered[index]
    return allowed


def _keep_on_page(allowed: Region | None, strokes: Strokes, size: tuple[float, float] | None) -> Region | None:
    import shapely

    if size is None:
        return allowed
    page = shapely.box(0, -size[1], size[0], 0)
    if shapely.intersects_xy(page, strokes.positions[:, :2]).all():
        return allowed
    return page if allowed is None else allowed & page


def _find_ink(strokes: Strokes) -> Region:
    """Return all that their fills and lines cover."""
    import shapely

    data = strokes.stroke_data
    fills = [_find_fill(fill) for fill in split_runs(strokes.select(data[FILL_COLOUR][:, 3] >= _COVERS), SHAPE)]
    lines = strokes.select(data[LINE_COLOUR][:, 3] * strokes.runs.mean(strokes.point_data[OPACITY]) >= _COVERS)
    if not len(lines):
        return shapely.union_all([shapely.Polygon(), *fills])
    # Each segment covers the hull of the discs at its ends.
    angles = np.linspace(0, 2 * np.pi, 4 * _ARC_SEGMENTS, endpoint=False)
    discs = lines.positions[:, None, :2] + lines.radius[:, None, None] * np.column_stack(
        [np.cos(angles), np.sin(angles)]
    )
    hulls = shapely.convex_hull(shapely.linestrings(np.concatenate([discs, discs[lines.arc.following]], axis=1)))
    return shapely.union_all([shapely.Polygon(), *fills, *hulls[shapely.area(hulls) > 0]])


def _find_fill(outlines: Strokes) -> Region:
    """By the even-odd rule."""
    import shapely

    region = shapely.Polygon()
    for ring in outlines.polylines():
        if len(ring) > 2:
            region ^= shapely.MultiPolygon(_list_polygons(shapely.make_valid(shapely.Polygon(ring[:, :2]))))
    return region


def _list_polygons(region: Region) -> list[Region]:
    """Without the stray lines and points that an operation may leave."""
    import shapely

    return [part for part in shapely.get_parts(shapely.get_parts(region)) if part.area > 0]


def _cut_strokes(strokes: Strokes, allowed: Region | None, erasers: list[Region]) -> Strokes:
    """Return what lies where it is `allowed`, and under none of the `erasers`."""
    import shapely

    if allowed is None and not erasers:  # numbered like the cut shapes below, which they join in one sheet
        return strokes.with_stroke_data(**{SHAPE: 2 * strokes.stroke_data[SHAPE]})
    erased = shapely.union_all([shapely.Polygon(), *erasers])
    region, keeps_inside = (erased, False) if allowed is None else (allowed - erased, True)
    region = shapely.MultiPolygon(_list_polygons(region))
    shapely.prepare(region)

    # A cut fill has new edges, which its outline must not follow. So they become two shapes.
    data = strokes.stroke_data
    nothing = np.zeros((len(strokes), 4))
    fills = strokes.with_stroke_data(**{LINE_COLOUR: nothing, SHAPE: 2 * data[SHAPE]})
    lines = strokes.with_stroke_data(**{FILL_COLOUR: nothing, SHAPE: 2 * data[SHAPE] + 1})
    parts = [_cut_lines(lines.select(data[LINE_COLOUR][:, 3] > 0), region, keeps_inside)]
    for fill in split_runs(fills.select(data[FILL_COLOUR][:, 3] > 0), SHAPE):
        whole = _find_fill(fill)
        parts.append(_outline_region(whole & region if keeps_inside else whole - region, like=fill))
    cut = Strokes.join(parts)
    return cut.select(np.argsort(cut.stroke_data[SHAPE], kind="stable"))


def _outline_region(region: Region, like: Strokes) -> Strokes:
    import shapely

    rings = [np.array(ring.coords)[:-1] for part in _list_polygons(region) for ring in shapely.get_rings(part)]
    runs = Runs.of([len(ring) for ring in rings])
    positions = np.pad(np.concatenate([np.empty((0, 2)), *rings]), [(0, 0), (0, 1)])
    outlines = like.regroup(np.zeros(len(rings), int), runs, np.zeros(runs.total, int), positions)
    return replace(outlines, closed=np.ones(len(rings), bool))


def _cut_lines(lines: Strokes, region: Region, keeps_inside: bool) -> Strokes:
    """Cut them where they cross the region's edge. A line that is kept whole stays as it is, closed or not."""
    import shapely

    if not len(lines):
        return lines
    arc = lines.arc
    every = np.arange(len(lines))
    crossed, crossings = _find_crossings(lines, region)
    line = np.concatenate([every, crossed])
    start = np.concatenate([np.zeros(len(lines)), crossings])
    order = np.lexsort((start, line))
    line, start = line[order], start[order]
    stop = np.where(np.diff(line, append=-1) != 0, arc.length[line], np.roll(start, -1))
    is_real = stop - start >= _HAIR * arc.length[line]
    line, start, stop = line[is_real], start[is_real], stop[is_real]

    x, y, _ = arc.locate(line, (start + stop) / 2).read(lines.positions).T
    is_kept: Bools = shapely.intersects_xy(region, x, y) == keeps_inside
    is_whole = ~np.isin(every, line[~is_kept])
    is_piece = is_kept & ~is_whole[line]
    continues = np.append(False, is_piece[:-1] & is_piece[1:] & (np.diff(line) == 0))
    firsts = is_piece & ~continues
    lasts = is_piece & ~np.roll(continues, -1)
    return Strokes.merge([lines.select(is_whole), take_stretches(lines, line[firsts], start[firsts], stop[lasts])])


def _find_crossings(lines: Strokes, region: Region) -> tuple[Ints, Floats]:
    """Return the line, and the distance along it, of each place where one meets the region's edge."""
    import shapely

    arc = lines.arc
    corners, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(region)), return_index=True)
    edges = shapely.linestrings(np.stack([corners[:-1], corners[1:]], axis=1)[np.diff(ring) == 0])
    points = lines.positions[:, :2]
    segments = shapely.linestrings(np.stack([points, points[arc.following]], axis=1))
    segment, edge = shapely.STRtree(edges).query(segments, predicate="intersects")
    places, pair = shapely.get_coordinates(shapely.intersection(segments[segment], edges[edge]), return_index=True)
    point = segment[pair]
    return lines.runs.run_index[point], arc.distance[point] + np.linalg.norm(places - points[point], axis=1)
