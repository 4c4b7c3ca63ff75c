"""The ink that gives written lines a font's true shapes. As a flat nib's does, it darts aside while the pen waits."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Complex2D, Floats, Ints
from ..geometry.runs import Runs
from ..geometry.simplify import find_needed_points
from ..geometry.vectors import as_vectors, turn, unit
from ..strokes import INK_AS_SWEPT, TO_PEN, Strokes
from .edging import UNSEEN, Discs, Edging

PEN_POINT = "pen point"
"""Point data on the ink, (points,): the index of the point of the written lines at which the pen is."""

# Blender mitres a turn of less than 120 degrees, and draws a sharper one round. So a disc that must be round is made
# of tiny steps with sharp turns between them. None goes exactly back, since Blender 4.5 draws a spike there.
_TINY_STEP = UNSEEN / 4
_SAME_PLACE = 2 * _TINY_STEP
_VEER = 0.15  # radians
_GENTLE = np.radians(80)  # a lesser turn is made of two sharp ones, and a greater of three
_SPARSEST = 5  # one point in so many stays even on a straight stem, to keep the pen's pace and to bend along a path
_CROSSING = 0.5  # of the radius: the width on the way from one stroke to another, which adds nothing to the shape


class Ink(NamedTuple):
    """Of one written line."""

    discs: Discs
    pen_point: Ints
    """(discs,): the point of the line at which the pen is"""

    def select(self, which: Array) -> "Ink":
        return Ink(Discs(*(values[which] for values in self.discs)), self.pen_point[which])

    def moved_to(self, centre: Complex2D) -> "Ink":
        return Ink(self.discs._replace(centre=centre), self.pen_point)


def ink_route(edging: Edging, route: Ints, skipped: Ints) -> Ink:
    """Ink the points (n,) of a glyph that the pen passes, with their detours. `skipped` (m,) lead up to its first."""
    points = np.concatenate([skipped[::-1], skipped, route])
    pen_point = np.append(np.zeros(2 * len(skipped), int), np.arange(len(route)))
    centre, radius, is_round = (values[points] for values in edging.line)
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
    return Ink(discs, pen_point[visit]).select(np.argsort(visit, kind="stable"))


def _cross(ends: Complex2D, radii: Floats) -> Discs:
    """The narrow way between two discs."""
    way = ends[1] - ends[0]
    inside = np.minimum((1 - _CROSSING) * radii, abs(way) / 3) * unit(way) * [1, -1]
    return Discs(ends + inside, np.full(2, _CROSSING * radii.min()), np.zeros(2, bool))


def join_inks(inks: list[Ink], counts: list[int]) -> Ink:
    """For lines of those numbers of points, which the pen writes as one."""
    parts, pen_points = [inks[0].discs], [inks[0].pen_point]
    for ink, start in zip(inks[1:], np.cumsum(counts), strict=False):
        before, after = parts[-1], ink.discs
        ends = np.array([before.centre[-1], after.centre[0]])
        parts += [_cross(ends, np.array([before.radius[-1], after.radius[0]])), after]
        pen_points += [np.array([start - 1, start]), ink.pen_point + start]
    return Ink(Discs.join(parts), np.concatenate(pen_points))


def make_ink_strokes(inks: list[Ink], lines: Runs) -> Strokes:
    """Return a stroke for each of the written `lines`, in capital heights."""
    runs = Runs.of(np.array([len(ink.pen_point) for ink in inks]))
    pen_point = np.concatenate([ink.pen_point for ink in inks]) + runs.repeat(lines.first)
    ink, runs = _drop_repeats(Ink(Discs.join([ink.discs for ink in inks]), pen_point), runs)
    ink, runs = _drop_needless(ink, runs)
    copies, centre = _round_turns(ink.discs, runs)
    strokes = Strokes.from_polylines(Runs(copies.offsets[runs.offsets]).split(as_vectors(centre)))
    return strokes.with_values(radius=copies.repeat(ink.discs.radius), **{PEN_POINT: copies.repeat(ink.pen_point)})


def _drop_repeats(ink: Ink, runs: Runs) -> tuple[Ink, Runs]:
    """Make one of the discs in a row that are at one place, since a turn between them has no angle."""
    centre, radius, is_round = ink.discs
    has_moved = np.append(True, np.abs(np.diff(centre)) > _SAME_PLACE) | (runs.index_in_run == 0)
    kept = np.flatnonzero(has_moved)
    discs = Discs(centre[kept], np.maximum.reduceat(radius, kept), np.logical_or.reduceat(is_round, kept))
    return Ink(discs, ink.pen_point[kept]), Runs.of(runs.count(has_moved))


def _drop_needless(ink: Ink, runs: Runs) -> tuple[Ink, Runs]:
    centre, radius, is_round = ink.discs
    must_stay = is_round | (runs.index_in_run % _SPARSEST == 0)
    must_stay[runs.last] = True
    is_needed = find_needed_points(np.column_stack([centre.real, centre.imag, radius]), must_stay, UNSEEN / 4)
    return ink.select(is_needed), Runs.of(runs.count(is_needed))


def _round_turns(discs: Discs, runs: Runs) -> tuple[Runs, Complex2D]:
    """Return how many points each disc becomes, and their centres. Any whose mitre would show is made round too."""
    centre, radius, is_round = discs
    arriving = unit(centre - np.roll(centre, 1))
    angle = turn(arriving, np.roll(arriving, -1))
    has_spike = radius > (radius + UNSEEN / 2) * np.cos(angle / 2)
    is_split = is_round | has_spike
    is_split[runs.first] = is_split[runs.last] = False
    is_gentle = np.abs(angle) < _GENTLE
    copies = Runs.of(1 + is_split * np.where(is_gentle, 1, 2))

    sharp_turn = np.where(is_gentle, np.pi + angle / 2, (angle + np.copysign(2 * np.pi, angle)) / 3) + _VEER
    first_step = _TINY_STEP * arriving * np.exp(1j * sharp_turn)
    second_step = first_step * np.exp(1j * sharp_turn)
    shifts = np.column_stack([np.zeros(len(centre)), first_step, first_step + second_step])
    return copies, copies.repeat(centre) + shifts[copies.run_index, copies.index_in_run]


def lay_ink(ink: Strokes, lines: Strokes, drawn: Strokes, swell: float) -> Strokes:
    """Return the `ink` of the written `lines`, wider by `swell`, and with the data that they have as `drawn`."""
    distance = lines.arc.distance[ink.point_data[PEN_POINT]]
    pen = drawn.regroup(np.arange(len(drawn)), ink.runs, drawn.arc.locate(ink.runs.run_index, distance))
    start = ink.runs.repeat(drawn.positions[drawn.runs.first])
    laid = replace(pen, positions=ink.positions, radius=ink.radius + swell)
    return laid.with_values(**{TO_PEN: pen.positions - ink.positions, INK_AS_SWEPT: ink.positions - start})
