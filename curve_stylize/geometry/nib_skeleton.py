"""The medial axis of each pull of a flat edge: a spine, and a branch into each corner. Lengths are in nib radii."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from .nib_pulls import SIDES, Discs, Edges, Pulls, pair_with_segments
from .runs import Runs
from .vectors import JUST_OFF_ROUND, TINY, turn, unit

UNSEEN = 0.015
"""A corner that stands out from the discs by less needs no branch."""

_SPACING = 0.3 + JUST_OFF_ROUND  # of the spine's discs; with more, they would round the inner corners off
_FINE_SPACING = 0.1 + JUST_OFF_ROUND  # the same on a pull with a sharp turn, where the spine has a corner to hit
_FEWEST_DISCS = 5  # on a pull, so that even a short one shows where its ends take over from its sides
_BRANCH_STEPS = np.array([1, 0.75, 0.5, 0.25])  # of the way from a corner to the spine; enough to follow a curve
_SHARP_TURN = 0.3  # radians; the branch of a pull's end follows a gentler one by itself
_TIGHT = 1.0 + JUST_OFF_ROUND  # radians per length; round a tighter bend, a side leaves that branch too
_STEEPEST = 0.999  # change of radius over length; at 1, one disc holds the other


class Spines(NamedTuple):
    """At least two discs for each pull."""

    runs: Runs
    place: Floats
    discs: Discs


class Branches(NamedTuple):
    root: Ints
    """(branches,): the disc of a spine that each leaves from"""
    centre: Complex2D
    """(branches, 4): its discs, from the spine outward"""
    radius: Floats
    corner: Complex2D
    """(branches,)"""


def find_spines(pulls: Pulls) -> Spines:
    """Each runs between the two discs that touch both sides and an end. A very short pull's lies along the edge."""
    spacing = np.where(pulls.runs.max(_are_sharp(pulls.middle, pulls.runs)), _FINE_SPACING, _SPACING)
    samples = Runs.of(np.maximum(pulls.length / spacing + 2, _FEWEST_DISCS).astype(int))
    pull = samples.run_index
    place = pulls.start[pull] + samples.index_in_run * samples.repeat(pulls.length / (samples.counts - 1))
    edges = Edges(pulls, pull, place)
    spot = edges.find_midway()
    to_side = edges.measure_to_side(1, spot)
    to_start, to_end = edges.measure_to_ends(spot)
    first = _find_first_rise(to_start - np.minimum(to_side, to_end), place, samples)
    backward = samples.reverse_indices(np.ones(len(samples), bool))
    last = _find_first_rise((to_end - np.minimum(to_side, to_start))[backward], place[backward], samples)
    halfway = (first + last) / 2
    first, last = np.minimum(first, halfway), np.maximum(last, halfway)

    # A pull's own first and last samples make way for those two discs.
    is_kept = (place > first[pull] + UNSEEN) & (place < last[pull] - UNSEEN)
    centre, radius = edges.fit_discs(spot)
    for side, end, end_place in zip(SIDES, (samples.first, samples.last), (first, last), strict=True):
        centre[end], radius[end] = _fit_beside(pulls, np.arange(len(samples)), end_place, side)
        place[end] = end_place
        is_kept[end] = True
    return Spines(Runs.of(samples.count(is_kept)), place[is_kept], Discs(centre[is_kept], radius[is_kept]))


def _find_first_rise(values: Floats, place: Floats, runs: Runs) -> Floats:
    """Return (runs,): the `place` (items,) at which the `values` (items,) first rise above zero, or else the last."""
    has_risen = values > 0
    has_risen[runs.first] = False
    has_risen[runs.last] = True
    after = runs.argmax(has_risen)
    before = after - 1
    fraction = np.clip(-values[before] / np.maximum(values[after] - values[before], TINY), 0, 1)
    return place[before] + fraction * (place[after] - place[before])


def _fit_beside(pulls: Pulls, pull: Ints, place: Floats, side: int) -> Discs:
    edges = Edges(pulls, pull, place)
    return edges.fit_discs(edges.find_beside(side))


def find_branches(pulls: Pulls, spines: Spines, hairline: float) -> Branches:
    """For the corners that the spines leave bare, when none of their discs is smaller than the `hairline`."""
    ends = ((pulls.runs.first, spines.runs.first), (pulls.runs.last, spines.runs.last))
    parts = [_branch_to_ends(pulls, spines, point, root, side) for point, root in ends for side in SIDES]
    parts += [_branch_to_bends(pulls, spines, side, hairline) for side in SIDES]
    return Branches(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _branch_to_ends(pulls: Pulls, spines: Spines, point: Ints, root: Ints, side: int) -> Branches:
    """To one corner of the edge at a `point` (pulls,), which is each pull's first or its last."""
    place = pulls.place[point, None] + np.outer(spines.place[root] - pulls.place[point], _BRANCH_STEPS)
    pull = np.repeat(np.arange(len(point)), len(_BRANCH_STEPS))
    centre, radius = (values.reshape(place.shape) for values in _fit_beside(pulls, pull, place.ravel(), side))
    corner = pulls.middle[point] + side * pulls.half[point]
    is_bare = np.abs(corner - centre[:, 0]) - radius[:, 0] > UNSEEN
    return Branches(root[is_bare], centre[is_bare], radius[is_bare], corner[is_bare])


def _branch_to_bends(pulls: Pulls, spines: Spines, side: int, hairline: float) -> Branches:
    """To the points of a side at which it bends more tightly than the spine's discs are round."""
    path = pulls.middle + side * pulls.half
    point = np.flatnonzero(_are_bends(pulls, spines, path, side))
    corner = path[point]
    pull = pulls.runs.run_index[point]
    pairs, segment = pair_with_segments(spines.place, spines.runs, pull, pulls.place[point], np.abs(pulls.half[point]))
    centre = spines.discs.centre
    radius = np.maximum(spines.discs.radius, hairline)
    gap, fraction = _measure_gaps(pairs.repeat(corner), Discs(centre, radius), segment)
    nearest = pairs.argmax(-gap)
    nearest = nearest[is_bare := gap[nearest] > UNSEEN]
    root = segment[nearest] + (fraction[nearest] > 0.5)
    corner = corner[is_bare]
    centres = corner[:, None] + np.outer(centre[root] - corner, _BRANCH_STEPS)
    return Branches(root, centres, np.outer(spines.discs.radius[root], _BRANCH_STEPS), corner)


def _are_bends(pulls: Pulls, spines: Spines, path: Complex2D, side: int) -> Bools:
    """Return (points,): whether each point of a side's `path` may need a branch of its own."""
    runs = pulls.runs
    is_past_start = pulls.place > runs.repeat(spines.place[spines.runs.first]) + UNSEEN
    is_before_end = pulls.place < runs.repeat(spines.place[spines.runs.last]) - UNSEEN
    arriving, leaving = path - np.roll(path, 1), np.roll(path, -1) - path
    inward = np.sign(turn(leaving, -side * pulls.half))
    is_tight = inward * turn(arriving, leaving) > _TIGHT * (np.abs(arriving) + np.abs(leaving)) / 2
    is_tight[runs.first] = is_tight[runs.last] = False
    return (is_past_start & is_before_end) | _are_sharp(path, runs) | is_tight


def _are_sharp(path: Complex2D, runs: Runs) -> Bools:
    """Return (points,): whether the `path` (points,) turns sharply there. An end doesn't."""
    is_sharp = np.abs(turn(path - np.roll(path, 1), np.roll(path, -1) - path)) > _SHARP_TURN
    is_sharp[runs.first] = is_sharp[runs.last] = False
    return is_sharp


def _measure_gaps(points: Complex2D, discs: Discs, first: Ints) -> tuple[Floats, Floats]:
    """Return how far `points` (n,) lie outside the hull of a disc and the next, and at what fraction between those."""
    chord = discs.centre[first + 1] - discs.centre[first]
    length = np.abs(chord) + TINY
    growth = discs.radius[first + 1] - discs.radius[first]
    slope = np.clip(growth / length, -_STEEPEST, _STEEPEST)
    seen = (points - discs.centre[first]) * unit(chord).conj()
    fraction = np.clip((seen.real + np.abs(seen.imag) * slope / np.sqrt(1 - slope**2)) / length, 0, 1)
    return np.abs(seen - fraction * length) - discs.radius[first] - fraction * growth, fraction
