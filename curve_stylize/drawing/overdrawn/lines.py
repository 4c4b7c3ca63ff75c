"""Turning merged tracks into strokes, with the direction, pace, weight and data of their members."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.arc_length import CurveSamples
from ...geometry.runs import Runs
from ...geometry.simplify import find_needed_points
from ...geometry.vectors import TINY, dot, round_stable
from ...pace import has_record
from ...strokes import OPACITY, Strokes
from .polishing import polish
from .tracks import Tracks, find_nearest_on, sample_evenly

_FAITHFUL = 0.04  # steps by which a line may stray from its track, where its members had few points
_FEWEST_POINTS = 60  # to which a track is coarsened, so that polishing leaves a small shape whole
_BLENDING_PASSES = 6  # near and then wide, which blends over about six points, so that none jumps where a member ends
_OVERHANG = 2.0  # samples of ink past the end of a line that still belong to it
_MOST_PASSES = 6.0  # more make a line no heavier or darker
_WEIGHT_GAIN = 0.25  # the power of the passes by which the radius grows: by half at five


def make_lines(members: Strokes, line_of: Ints, tracks: Tracks, adds_weight: bool) -> Strokes:
    """Return a stroke for each of `tracks`, like the first of the `members` whose `line_of` (members,) it is."""
    leader = np.unique(line_of, return_index=True)[1]
    tracks = _coarsen(tracks)
    ink = _Ink.of(members, line_of, tracks)
    tracks, is_fixed = polish(_follow_leaders(tracks, ink, leader))
    runs = tracks.runs
    blend = _Blend.of(tracks, ink)

    nearest = find_nearest_on(ink.points, ink.line, tracks.points, runs.run_index)
    places = CurveSamples(ink.places.before[nearest], ink.places.after[nearest], ink.places.fraction[nearest])
    lines = replace(members.regroup(leader, runs, places, tracks.points), closed=tracks.closed)
    passes = np.clip(blend.count_passes(), 1, _MOST_PASSES)
    radius = blend.average(ink.places.read(members.radius))
    pace = blend.average(_measure_pace(members)[ink.places.before])
    lines = lines.with_values(
        radius=radius * passes**_WEIGHT_GAIN if adds_weight else radius, time=_add_up(tracks, pace)
    )
    opacity = members.point_data.get(OPACITY)
    if opacity is not None and opacity.ndim == 1:
        clearness = 1 - np.nan_to_num(blend.average(ink.places.read(opacity)), nan=1).clip(0, 1)
        lines = lines.with_values(**{OPACITY: (1 - clearness**passes).astype(opacity.dtype)})

    spacing = np.bincount(line_of, members.arc.length) / np.bincount(line_of, members.runs.counts)
    return _match_density(lines, is_fixed, spacing)


@dataclass(frozen=True)
class _Ink:
    """Even samples of the members, about as close as their tracks' points. All but `runs` are (samples, ...)."""

    runs: Runs
    places: CurveSamples
    points: Floats
    line: Ints
    length: Floats
    """Of the stroke that each stands for"""

    @classmethod
    def of(cls, members: Strokes, line_of: Ints, tracks: Tracks) -> "_Ink":
        arc = members.arc
        counts = round_stable(arc.length / tracks.arc.even_spacing(tracks.counts)[line_of]) + 2
        runs, distance = arc.space_evenly(counts)
        places = arc.locate(runs.run_index, distance)
        return cls(runs, places, places.read(members.positions), runs.repeat(line_of), runs.repeat(arc.length / counts))


@dataclass(frozen=True)
class _Blend:
    """Gathers values from samples of ink onto the tracks' points."""

    tracks: Tracks
    point: Ints
    """(samples,): the nearest to each"""
    length: Floats
    """(samples,)"""

    @classmethod
    def of(cls, tracks: Tracks, ink: _Ink) -> "_Blend":
        """Ink that runs on past the end of a line is left out, since it would pile up there as a blot."""
        point = find_nearest_on(tracks.points, tracks.runs.run_index, ink.points, ink.line)
        is_end = (tracks.arc.preceding[point] == point) | (tracks.arc.following[point] == point)
        beyond = np.abs(dot(ink.points - tracks.points[point], tracks.headings[point]))
        return cls(tracks, point, ink.length * ~(is_end & (beyond > _OVERHANG * ink.length)))

    def count_passes(self) -> Floats:
        """Return (points,): the length of ink for each length of line."""
        tracks = self.tracks
        return self._gather(self.length) / tracks.runs.repeat(tracks.arc.length / tracks.counts)

    def average(self, values: Floats) -> Floats:
        """Return (points,), from `values` (samples,). It is NaN along a line whose members have no finite one."""
        is_known = np.isfinite(values)
        weight = self.length * is_known
        weighted = weight * np.where(is_known, values, 0)
        runs = self.tracks.runs
        line = runs.run_index[self.point]
        total = np.bincount(line, weight, len(runs))
        mean = runs.repeat(np.bincount(line, weighted, len(runs)) / np.where(total > 0, total, np.nan))
        local = self._gather(weight)
        return np.where(local > 0, self._gather(weighted) / np.where(local > 0, local, 1), mean)

    @cached_property
    def _wide_taps(self) -> tuple[Ints, Ints]:
        """The points three places before and after each."""
        before, after = self.tracks.arc.preceding, self.tracks.arc.following
        return before[before[before]], after[after[after]]

    def _gather(self, amounts: Floats) -> Floats:
        runs = self.tracks.runs
        gathered = np.bincount(self.point, amounts, runs.total).astype(float)
        arc = self.tracks.arc
        for before, after in ((arc.preceding, arc.following), self._wide_taps):
            for _ in range(_BLENDING_PASSES):
                gathered = (gathered[before] + gathered + gathered[after]) / 3
        return gathered


def _coarsen(tracks: Tracks) -> Tracks:
    """Return them with points no closer than their spread. Finer detail is chance, and polishing goes by points."""
    affordable = np.minimum(tracks.arc.length / (tracks.spread + TINY), tracks.counts)
    counts = np.minimum(np.maximum(round_stable(affordable), _FEWEST_POINTS), tracks.counts)
    return replace(tracks, points=sample_evenly(tracks.points, tracks.arc, counts), counts=counts)


def _follow_leaders(tracks: Tracks, ink: _Ink, leader: Ints) -> Tracks:
    """Return the tracks running as their leaders set out. A ring also starts where its leader does."""
    runs = tracks.runs
    led, sample = ink.runs.select(leader)
    nearest = find_nearest_on(tracks.points, runs.run_index, ink.points[sample], led.run_index)
    step = ink.points[np.minimum(sample + 1, led.repeat(sample[led.last]))] - ink.points[sample]
    earliness = 1 - led.index_in_run / led.repeat(led.counts)  # a scrub runs both ways, so its start decides
    is_reversed = led.sum(dot(step, tracks.headings[nearest]) * earliness) < 0
    start = np.where(tracks.closed, nearest[led.first], np.where(is_reversed, runs.last, runs.first))
    order = runs.shift(runs.repeat(start), runs.repeat(np.where(is_reversed, -1, 1)) * runs.index_in_run, tracks.closed)
    return replace(tracks, points=tracks.points[order])


def _measure_pace(strokes: Strokes) -> Floats:
    """Return (points,): the seconds per length on each segment, or NaN where that is not known."""
    arc = strokes.arc
    is_known = strokes.runs.repeat(has_record(strokes)) & (arc.segment > 0)
    is_known[strokes.runs.last] = False
    time = np.where(np.isfinite(strokes.time), strokes.time, 0)
    return np.where(is_known, np.maximum(time[arc.following] - time, 0) / (arc.segment + TINY), np.nan)


def _add_up(tracks: Tracks, pace: Floats) -> Floats:
    """Return (points,): the seconds from the start of each track, at `pace` (points,)."""
    return np.where(np.isnan(pace), np.nan, tracks.runs.sum_before(np.nan_to_num(pace) * tracks.arc.segment))


def _match_density(lines: Strokes, is_fixed: Bools, spacing: Floats) -> Strokes:
    """Return the lines with points about `spacing` (lines,) apart, and closer where a curve needs that."""
    runs, arc = lines.runs, lines.arc
    step = arc.even_spacing(runs.counts)
    keep = is_fixed | (runs.index_in_run % runs.repeat(np.maximum(round_stable(spacing / step), 1)) == 0)
    keep[runs.last] = True
    in_steps = (lines.positions - runs.repeat(lines.positions[runs.first])) / runs.repeat(step)[:, None]
    keep = find_needed_points(in_steps, keep, _FAITHFUL)

    parts = Runs.of(keep * runs.repeat(np.maximum(round_stable(step / spacing), 1)))
    point = parts.run_index
    places = CurveSamples(point, arc.following[point], parts.index_in_run / parts.repeat(parts.counts))
    is_needed = (places.fraction == 0) | (places.before != places.after)
    return lines.regroup(np.arange(len(lines)), Runs.of(runs.sum(parts.counts)), places).keep_points(is_needed)
