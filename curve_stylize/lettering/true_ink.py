"""The ink that gives written lines a font's true shapes. As a flat nib's does, it darts aside while the pen waits."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Complex2D, Floats, Ints
from ..geometry.runs import Runs
from ..geometry.vectors import as_vectors, unit
from ..strokes import EDGING, INK_AS_SWEPT, TO_PEN, Strokes
from .discs import FINEST, Discs, suit_to_blender
from .edging import Edging

PEN_POINT = "pen point"
"""Point data on the ink, (points,): the index of the point of the written lines at which the pen is."""

_CROSSING = 0.5  # of the radius: the width on the way from one stroke to another, which adds nothing to the shape


class Ink(NamedTuple):
    """Of one written line."""

    discs: Discs
    pen_point: Ints
    """(discs,): the point of the line at which the pen is"""
    is_on_line: Bools
    """(discs,): whether the disc is that point's own"""

    def select(self, which: Array) -> "Ink":
        return Ink(self.discs.select(which), self.pen_point[which], self.is_on_line[which])

    def moved_to(self, centre: Complex2D) -> "Ink":
        return self._replace(discs=self.discs._replace(centre=centre))


def ink_route(edging: Edging, route: Ints, skipped: Ints) -> Ink:
    """Ink the points (n,) of a glyph that the pen passes, with their detours. `skipped` (m,) lead up to its first."""
    points = np.concatenate([skipped[::-1], skipped, route])
    pen_point = np.append(np.zeros(2 * len(skipped), int), np.arange(len(route)))
    centre, radius, is_round = edging.line.select(points)
    is_crossing = np.abs(np.diff(points)) > 1
    is_round |= np.append(True, is_crossing) | np.append(is_crossing, True)

    extras = []
    roots, first_visits = np.unique(points, return_index=True)
    for root, visit in zip(roots.tolist(), first_visits.tolist(), strict=True):
        if root in edging.detours:
            extras.append((visit, edging.detours[root]))
    for visit in np.flatnonzero(is_crossing).tolist():
        extras.append((visit, _cross(centre[visit : visit + 2], radius[visit : visit + 2])))
    discs = Discs.join([Discs(centre, radius, is_round), *(extra for _, extra in extras)])
    visit = np.concatenate([np.arange(len(points)), *(np.full(len(extra.centre), at) for at, extra in extras)])
    is_on_line = np.arange(len(visit)) < len(points)
    return Ink(discs, pen_point[visit], is_on_line).select(np.argsort(visit, kind="stable"))


def _cross(ends: Complex2D, radii: Floats) -> Discs:
    """The narrow way between two discs."""
    way = ends[1] - ends[0]
    inside = np.minimum(_CROSSING * radii / 2, abs(way) / 3) * unit(way) * [1, -1]
    return Discs(ends + inside, np.full(2, max(_CROSSING * radii.min(), FINEST)), np.zeros(2, bool))


def join_inks(inks: list[Ink], counts: list[int]) -> Ink:
    """For lines of those numbers of points, which the pen writes as one."""
    parts = [inks[0]]
    for ink, start in zip(inks[1:], np.cumsum(counts), strict=False):
        before, after = parts[-1].discs, ink.discs
        ends = np.array([before.centre[-1], after.centre[0]])
        crossing = _cross(ends, np.array([before.radius[-1], after.radius[0]]))
        parts.append(Ink(crossing, np.array([start - 1, start]), np.zeros(2, bool)))
        parts.append(ink._replace(pen_point=ink.pen_point + start))
    discs, pen_points, are_on_line = zip(*parts, strict=True)
    return Ink(Discs.join(list(discs)), np.concatenate(pen_points), np.concatenate(are_on_line))


def make_ink_strokes(inks: list[Ink], lines: Runs) -> Strokes:
    """Return a stroke for each of the written `lines`, in capital heights."""
    runs = Runs.of(np.array([len(ink.pen_point) for ink in inks]))
    pen_point = np.concatenate([ink.pen_point for ink in inks]) + runs.repeat(lines.first)
    planned = Discs.join([ink.discs for ink in inks])
    discs, runs, source = suit_to_blender(planned, runs)
    is_added = discs.centre != planned.centre[source]
    is_edging = is_added | ~np.concatenate([ink.is_on_line for ink in inks])[source]
    strokes = Strokes.from_polylines(runs.split(as_vectors(discs.centre)))
    return strokes.with_values(radius=discs.radius, **{PEN_POINT: pen_point[source], EDGING: is_edging.astype(float)})


def lay_ink(ink: Strokes, lines: Strokes, drawn: Strokes, swell: float) -> Strokes:
    """Return the `ink` of the written `lines`, wider by `swell`, and with the data that they have as `drawn`."""
    distance = lines.arc.distance[ink.point_data[PEN_POINT]]
    pen = drawn.regroup(np.arange(len(drawn)), ink.runs, drawn.arc.locate(ink.runs.run_index, distance))
    start = ink.runs.repeat(drawn.positions[drawn.runs.first])
    laid = replace(pen, positions=ink.positions, radius=ink.radius + swell)
    way_to_pen = {TO_PEN: pen.positions - ink.positions, INK_AS_SWEPT: ink.positions - start}
    return laid.with_values(**way_to_pen, **{EDGING: ink.point_data[EDGING]})
