"""Tracing a fill's new edge along its guides."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.cutting import cut_between
from ...geometry.fractions import fractions_along
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, norm
from ...strokes import UNLINED, Strokes
from ..joints import END, START
from .stretches import EdgeStretches

_SEARCH = 3.0  # times the gap between two stretches' ends: how far along each their meeting is looked for
_PROBES = np.linspace(-1, 1, 17)  # across that range
_NARROWINGS = (1.0, 1 / 8)  # a second search, between the probes of the first, places it to a twentieth of the gap
_SLIDE_COST = 0.2  # length of gap that is as bad as sliding one length; an end slides only to close most of a gap
_MOST_TRIMMED = 0.45  # of a stretch at each end, so that some is always left
_MOST_COVERED = 0.9  # the same for a plain free stretch, which a bulge of the line may all but cover
_SAME_POINT = 1e-7  # of the edge's length


def meet_at_corners(
    stretches: EdgeStretches, guides: Strokes, closed: Bools, is_bridged: Bools, is_plain: Bools | bool = False
) -> EdgeStretches:
    """Slide the ends of neighbouring stretches along their `guides`, to where those cross or come closest.

    `closed` (strokes,) says which fills go all the way round. EdgeStretches that `is_bridged` marks meet already.
    One that is free and `is_plain` (stretches,) may run on along its own edge, until it is under the line.
    """
    following = stretches.neighbours(1, closed)
    is_corner = ~is_bridged & (following != np.arange(len(following)))
    before = np.flatnonzero(is_corner)
    after = following[before]
    if not len(before):
        return stretches
    corner = np.arange(len(before))
    way = stretches.way
    # Each has a row for the stretches that arrive and one for those that leave.
    pair = np.stack([before, after])
    outward = np.stack([way[before], -way[after]])
    end = np.stack([stretches.along[before, END], stretches.along[after, START]])
    is_loose = stretches.is_free & is_plain
    least = -(np.where(is_loose, _MOST_COVERED, _MOST_TRIMMED)[:, None] * np.abs(np.diff(stretches.along)))[pair]
    # Past its stretch, the patterned edge of a fill has given way to a line, and is not there to be followed.
    is_edge = (stretches.is_free | guides.flags(UNLINED)[stretches.guide]) & ~is_loose
    most = np.where(is_edge[pair], 0, np.inf)[..., None]

    def read_points(slides: Floats) -> Floats:
        """Return (2, corners, n, 3) for `slides` (2, corners, n)."""
        guide = np.broadcast_to(stretches.guide[pair][..., None], slides.shape)
        distance = end[..., None] + outward[..., None] * slides
        points = guides.arc.locate(guide.ravel(), distance.ravel()).read(guides.positions)
        return points.reshape(*slides.shape, 3) + stretches.lift[pair][:, :, None]

    slide = np.zeros((*pair.shape, 1))
    arriving, leaving = read_points(slide)
    search = _SEARCH * norm(arriving - leaving)
    for narrowing in _NARROWINGS:
        slides = np.clip(slide + narrowing * search * _PROBES, least, most)
        arriving, leaving = read_points(slides)
        # A plain edge gives way freely to a bulge that covers it.
        effort = _SLIDE_COST * np.where(is_loose[pair][..., None], np.maximum(slides, 0), np.abs(slides))
        cost = norm(arriving[:, :, None] - leaving[:, None]) + effort[0][:, :, None] + effort[1][:, None]
        best = np.divmod(cost.reshape(len(corner), -1).argmin(axis=1), len(_PROBES))
        slide = np.stack([slides[0, corner, best[0]], slides[1, corner, best[1]]])[..., None]

    along = stretches.along.copy()
    along[before, END], along[after, START] = end + outward * slide[..., 0]
    is_covered = is_loose & (along[:, END] < along[:, START])
    along[is_covered] = along[is_covered].mean(axis=1, keepdims=True)
    return replace(stretches, along=along)


def trace(stretches: EdgeStretches, guides: Strokes, fills: Strokes) -> Strokes:
    """Return a stroke for each fill that has stretches, through the points of its `guides`.

    Its other values are read from `fills`, along which the stretches' `edge` is measured.
    """
    runs, distance = points_between(guides, stretches.guide, stretches.along)
    positions = guides.arc.locate(runs.repeat(stretches.guide), distance).read(guides.positions)
    positions += runs.repeat(stretches.lift)
    step = norm(np.diff(positions, axis=0, append=positions[-1:]))
    step[runs.last] = 0
    share = runs.sum_before(step) / runs.repeat(runs.sum(step) + TINY)
    start, stop = runs.repeat(stretches.edge).T
    values = fills.arc.locate(runs.repeat(stretches.fill), start + share * (stop - start))

    which = stretches.fill[stretches.runs.first]
    traced = fills.regroup(which, Runs(runs.offsets[stretches.runs.offsets]), values, positions)
    is_repeat = traced.arc.segment <= _SAME_POINT * traced.runs.repeat(traced.arc.length)
    is_repeat[traced.runs.last[~traced.closed]] = False
    is_repeat[traced.runs.first[traced.arc.length == 0]] = False
    return spread_time(traced.keep_points(~is_repeat), fills.runs.max(fills.time)[which])


def spread_time(strokes: Strokes, duration: Floats) -> Strokes:
    """Drawn at an even pace, each in its `duration` (strokes,)."""
    return strokes.with_values(time=fractions_along(strokes.arc) * strokes.runs.repeat(duration))


def points_between(strokes: Strokes, line: Ints, ends: Floats) -> tuple[Runs, Floats]:
    """For each `line` (n,): its two distances `ends` (n, 2), with those of all its points between them."""
    arc = strokes.arc
    length = arc.length[line, None] + TINY
    laps = np.floor(ends.min(axis=1, keepdims=True) / length)
    low, high = np.sort(np.where(strokes.closed[line, None], ends - laps * length, ends.clip(0, length))).T
    runs, distance = cut_between(arc, line, low, high, longest=2 * float(length.max()))
    is_backward = ends[:, END] < ends[:, START]
    return runs, distance[runs.reverse_indices(is_backward)]
