"""One line of round points that inks what a flat edge sweeps. Lengths are in nib radii.

It follows each pull's spine, and on its way goes out into each corner and back.

Blender mitres a turn of less than 120 degrees, which distorts a line whose width changes fast, and draws a sharper
turn round. So wherever the line changes between wide and fine, it doubles back by a tiny step. It never goes
back exactly the way that it came, since Blender 4.5 draws a spike there.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Array, Bools, Complex2D, Floats, Ints
from .nib_pulls import Pulls
from .nib_skeleton import UNSEEN, Branches, Spines, find_branches, find_spines
from .runs import Runs
from .vectors import TINY, unit

HAIRLINE = 0.07
"""The radius of the line where it runs along the edge, and would otherwise leave nothing."""

# Blender fades a line that is under a pixel wide, and the same stroke can't paint over it. So no radius is less than:
_TIP = 0.033  # in a sharp corner
_FINE_TIP = 0.055  # on a fine branch, which lies on a hairline
_ROUNDING = 0.012  # that a blunt corner may lose, which lets its tip be wider and its flanks straighter
_WIDE = 1.6 * HAIRLINE  # a narrower disc is not visibly distorted
_TINY_STEP = UNSEEN / 2
_VEER = np.exp(0.35j)  # turns a tiny step aside, by much less than would make its corner a mitre
_FLANK = 0.3  # of a branch's radius: that of the lines along its flanks, which a renderer leaves bare as it tapers
_LEAD_STEPS = np.array([0, 1 / 3, 2 / 3])  # of the way from a pull's end to its spine
_LEAD_IN, _ARRIVAL, _BRANCH, _DEPARTURE, _LEAD_OUT = range(5)  # what the line does at a disc of the spine, in order


class Walk(NamedTuple):
    """All but the first are (points,)."""

    lines: Runs
    centre: Complex2D
    radius: Floats
    distance: Floats
    """How far along its line the pen is. It stands still while a corner is inked"""
    is_needed: Bools
    """Whether the point must stay, however near it lies to the line between its neighbours"""


class _Steps(NamedTuple):
    """Points of the walk, all (points,)."""

    disc: Ints
    phase: Ints
    centre: Complex2D
    radius: Floats
    place: Floats
    is_needed: Bools


def walk_pulls(pulls: Pulls) -> Walk:
    spines = find_spines(pulls)
    branches = find_branches(pulls, spines, HAIRLINE)
    parts = [*_lead_to_ends(pulls, spines), *_follow_spines(spines, branches), _visit_corners(spines, branches)]
    steps = _Steps(*(np.concatenate(column) for column in zip(*parts, strict=True)))
    order = np.lexsort((steps.phase, steps.disc))
    pull = spines.runs.run_index[steps.disc[order]]
    return Walk(
        Runs.of(np.bincount(pulls.line[pull])),
        steps.centre[order],
        steps.radius[order],
        steps.place[order] + pulls.to_distance[pull],
        steps.is_needed[order],
    )


def _list_steps(is_taken: Array, disc: Ints, phase: int, *columns: Array) -> _Steps:
    """`disc` is (rows,). The rest are broadcast to (rows, steps), and `columns` are the other fields of _Steps."""
    is_taken, *fields = np.broadcast_arrays(is_taken, disc[:, None], phase, *columns)
    return _Steps(*(field[is_taken] for field in fields))


def _measure_fine(radius: Floats) -> Floats:
    """Return (n,): the radius at which the line moves about inside discs of this `radius` (n,)."""
    return np.maximum(_FLANK * radius, HAIRLINE)


def _lead_to_ends(pulls: Pulls, spines: Spines) -> list[_Steps]:
    """A fine line joins each end of a spine to the middle of the edge there, and so to the next pull."""
    parts = []
    for phase, point, disc, fractions in (
        (_LEAD_IN, pulls.runs.first, spines.runs.first, _LEAD_STEPS),
        (_LEAD_OUT, pulls.runs.last, spines.runs.last, _LEAD_STEPS[::-1]),
    ):
        centre, radius = (values[disc] for values in spines.discs)
        inset = np.where(radius > HAIRLINE, HAIRLINE / (radius + TINY), 0)  # so that it doesn't bulge from the cut
        end = pulls.middle[point] + inset * (centre - pulls.middle[point])
        centres = end[:, None] + np.outer(centre - end, fractions)
        places = pulls.place[point, None] + np.outer(spines.place[disc] - pulls.place[point], fractions)
        radii = HAIRLINE + np.outer(_measure_fine(radius) - HAIRLINE, fractions)
        parts.append(_list_steps(np.array(True), disc, phase, centres, radii, places, np.array(False)))
    return parts


def _follow_spines(spines: Spines, branches: Branches) -> list[_Steps]:
    """At a *stop*, which is an end or the root of a branch, the line becomes fine and then wide again."""
    runs = spines.runs
    disc = np.arange(runs.total)
    centre = spines.discs.centre
    radius = np.maximum(spines.discs.radius, HAIRLINE)
    fine = _measure_fine(radius)
    arrives = runs.index_in_run > 0
    departs = disc < runs.repeat(runs.last)
    is_stop = ~arrives | ~departs | np.isin(disc, branches.root)
    is_wide_stop = is_stop & (radius > _WIDE)
    back = _TINY_STEP * unit(np.roll(centre, 1) - centre)
    ahead = _TINY_STEP * unit(np.roll(centre, -1) - centre)

    def list_phase(phase: int, *steps: tuple[Bools, Complex2D, Floats]) -> _Steps:
        is_taken, centres, radii = (np.column_stack(column) for column in zip(*steps, strict=True))
        return _list_steps(is_taken, disc, phase, centres, radii, spines.place[:, None], is_stop[:, None])

    arrival = list_phase(
        _ARRIVAL,
        (arrives | ~is_wide_stop, centre, radius),
        (arrives & is_wide_stop, centre + _VEER * back, radius),
        (is_wide_stop, centre - arrives * back, fine),
    )
    departure = list_phase(
        _DEPARTURE,
        (is_wide_stop, centre - departs * ahead, fine),
        (departs & is_wide_stop, centre + _VEER * ahead, radius),
        (is_stop & (departs | ~is_wide_stop), centre, radius),
    )
    return [arrival, departure]


def _measure_tips(branches: Branches) -> Floats:
    """Return (branches, 1): the radius at each one's tip."""
    radius = branches.radius[:, :1]
    protrusion = np.abs(branches.corner[:, None] - branches.centre[:, :1]) - radius
    widest = np.minimum(_ROUNDING / np.maximum(protrusion, TINY), _FLANK) * radius
    return np.where(radius > _WIDE, np.maximum(widest, _TIP), _FINE_TIP)


def _find_tips(branches: Branches, tip_radius: Floats) -> Complex2D:
    """Return (branches,): where each has narrowed to its `tip_radius` (branches, 1), or its corner if never so wide."""
    centre = np.column_stack([branches.centre, branches.corner])
    radius = np.pad(branches.radius, ((0, 0), (0, 1)))
    row = np.arange(len(radius))
    after = np.argmax(radius < tip_radius, axis=1)
    fraction = (tip_radius[:, 0] - radius[row, after]) / (radius[row, after - 1] - radius[row, after] + TINY)
    tips = centre[row, after] + fraction * (centre[row, after - 1] - centre[row, after])
    return np.where(after > 0, tips, branches.corner)


def _visit_corners(spines: Spines, branches: Branches) -> _Steps:
    """Out along one flank, down the middle and back, and home along the other flank. A fine branch has no middle."""
    centre, radius, corner = branches.centre, branches.radius, branches.corner[:, None]
    tip_radius = _measure_tips(branches)
    tip = _find_tips(branches, tip_radius)[:, None]
    is_past_tip = (radius < tip_radius) & (radius[:, :1] > tip_radius)
    is_wide = radius[:, :1] > _WIDE
    chord = np.diff(np.hstack([centre, corner]))
    slope = np.clip(-np.diff(radius, append=0) / (np.abs(chord) + TINY), -1, 1)
    flank_radius = np.maximum(np.where(is_wide, _FLANK * radius, radius), tip_radius)
    to_flank = np.maximum(radius - flank_radius, 0) * unit(chord)
    left, right = (centre + to_flank * (slope + way * np.sqrt(1 - slope**2)) for way in (1j, -1j))

    def order_steps(first: Array, at_tip: Array, middle: Array, last: Array) -> Array:
        at_tip = np.broadcast_to(at_tip, corner.shape)
        return np.hstack([first, at_tip, middle[:, :0:-1], middle, at_tip, last[:, ::-1]])

    is_taken = ~is_past_tip
    at_root = is_taken & (np.arange(centre.shape[1]) == 0)
    centres = order_steps(left, tip, centre, right)
    centres[:, centres.shape[1] // 2 + 1 :] += 0.5j * _TINY_STEP * unit(chord[:, :1])  # the way back
    return _list_steps(
        order_steps(is_taken, np.array(True), is_taken & is_wide, is_taken),
        branches.root,
        _BRANCH,
        centres,
        order_steps(flank_radius, tip_radius, np.maximum(radius, tip_radius), flank_radius),
        spines.place[branches.root, None],
        order_steps(at_root, np.array(True), at_root, at_root),
    )
