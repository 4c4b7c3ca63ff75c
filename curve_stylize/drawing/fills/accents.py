"""Accents: highlights and shadows that are drawn as lines along another line. They take its shape, as fills do."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.projection import project_on_lines
from ...geometry.runs import Runs
from ...geometry.vectors import JUST_OFF_ROUND, TINY, dot, norm
from ...strokes import FILLED, UNLINED, Strokes
from ..samples import Samples
from .depths import Layers
from .outlines import Correspondence, Outlines
from .tracing import points_between

NO_GUIDE = -1

_SAMPLES_A_SIZE = 3
_TOUCHING = 1.5 + JUST_OFF_ROUND  # times the two lines' radii together, between their middles
_LEAST_GAP = 0.05  # sizes, which counts as touching for hairlines
_PARALLEL = 0.85  # cosine, about 30 degrees
_MOSTLY = 0.6 + JUST_OFF_ROUND  # of its length along one line
_SAME_LENGTH = 0.1  # in the logarithm; of two lines that are so alike, the lower is the accent
_FARTHEST = 3.5  # sizes from its guide, for the last of several accents side by side, or one on a layer behind
_CANDIDATES = 8  # samples near each of an accent's
_LONGEST_CHAIN = 8  # of accents along accents, as in a rainbow


def find_accents(lines: Strokes, paint: Ints, size: float) -> Ints:
    """Return (lines,): the line that each is an accent of, or NO_GUIDE. That has another `paint` (lines,)."""
    is_lined = ~lines.flags(UNLINED)
    if len(np.unique(paint[is_lined])) < 2:
        return np.full(len(lines), NO_GUIDE)
    layers = Layers.find(lines, size)
    samples = Samples(layers.squash(lines) if layers else lines, size / _SAMPLES_A_SIZE)
    line = samples.line
    radius = np.nan_to_num(lines.runs.mean(lines.radius))
    reach = max(2 * _TOUCHING * radius.max(), _LEAST_GAP * size) + samples.spacing
    pairs = samples.find_pairs(reach, lambda a, b, _: (line[a] != line[b]) & is_lined[line[a]] & is_lined[line[b]])
    own, other = line[pairs.sample], line[pairs.other]
    gap = _measure_gaps(samples.centre[pairs.sample], samples.tangent[pairs.sample], samples, pairs.other)
    touches = gap < np.maximum(_TOUCHING * (radius[own] + radius[other]), _LEAST_GAP * size)
    is_same_paint = paint[own] == paint[other]
    if layers:
        touches &= np.where(is_same_paint, layers.level[own] == layers.level[other], layers.are_near(own, other))

    def find_partners(counts: Bools) -> Ints:
        best, hits = _vote(samples, pairs.sample[counts], other[counts])
        return np.where(hits > _MOSTLY * samples.runs.counts, best, NO_GUIDE)

    longer_by = np.log((lines.arc.length[other] + TINY) / (lines.arc.length[own] + TINY))
    leads = np.where(np.abs(longer_by) < _SAME_LENGTH, other > own, longer_by > 0)
    guide = find_partners(touches & leads & ~is_same_paint)
    is_overdrawn = find_partners(touches & is_same_paint) != NO_GUIDE
    guide[is_overdrawn | lines.flags(FILLED)] = NO_GUIDE
    for _ in range(_LONGEST_CHAIN):
        guide = np.where((guide != NO_GUIDE) & (guide[guide] != NO_GUIDE), guide[guide], guide)
    return np.where(guide[guide] == NO_GUIDE, guide, NO_GUIDE)


def lay_along_lines(accents: Strokes, outlines: Outlines | None, size: float) -> tuple[Strokes, Bools]:
    """Give each accent the new shape of the line that it runs along, at its own distance. Also return which moved."""
    has_moved = np.zeros(len(accents), bool)
    if outlines is None or outlines.drawn.flags(UNLINED).all():
        return accents, has_moved
    outlines = outlines.select(~outlines.drawn.flags(UNLINED))
    guide = _find_nearest_guides(accents, outlines.drawn, size)
    has_moved = (guide != NO_GUIDE) & ~outlines.stays[guide]
    if not has_moved.any():
        return accents, has_moved
    moved = _trace(accents.select(has_moved), guide[has_moved], Correspondence(outlines), size)
    order = np.argsort(np.append(np.flatnonzero(~has_moved), np.flatnonzero(has_moved)))
    return Strokes.join([accents.select(~has_moved), moved]).select(order), has_moved


def _measure_gaps(points: Floats, tangents: Floats, samples: Samples, other: Ints) -> Floats:
    """Return (n,): from each point to the piece `other`, or infinity if the two don't run the same way."""
    tangent = samples.tangent[other]
    offset = points - samples.centre[other]
    half = samples.half_chord[other]
    gap = norm(offset - dot(offset, tangent).clip(-half, half)[:, None] * tangent)
    return np.where(np.abs(dot(tangents, tangent)) > _PARALLEL, gap, np.inf)


def _vote(samples: Samples, sample: Ints, candidate: Ints) -> tuple[Ints, Ints]:
    """Return two (lines,): the candidate that most of each line's samples name, and how many do."""
    span = int(candidate.max(initial=0)) + 1
    sample, candidate = np.divmod(np.unique(sample * span + candidate), span)
    pair, hits = np.unique(samples.line[sample] * span + candidate, return_counts=True)
    line, candidate = np.divmod(pair[np.argsort(hits, kind="stable")], span)
    best = np.full(len(samples.runs), NO_GUIDE)
    most = np.zeros(len(samples.runs), int)
    best[line] = candidate  # the last of each line's counts
    most[line] = np.sort(hits)
    return best, most


def _find_nearest_guides(accents: Strokes, lines: Strokes, size: float) -> Ints:
    own, theirs = (Samples(strokes, size / _SAMPLES_A_SIZE) for strokes in (accents, lines))
    sample, other, _ = theirs.find_nearest(own.centre, _CANDIDATES, _FARTHEST * size)
    gap = _measure_gaps(own.centre[sample], own.tangent[sample], theirs, other)
    least = np.full(len(own), np.inf)
    np.minimum.at(least, sample, gap)
    is_nearest = np.isfinite(gap) & (gap == least[sample])
    return _vote(own, sample[is_nearest], theirs.line[other[is_nearest]])[0]


def _trace(accents: Strokes, guide: Ints, between: Correspondence, size: float) -> Strokes:
    """An accent gets a point for each of its guide's that it lies beside, and keeps its own ends."""
    drawn = between.drawn
    counts = (accents.arc.length / size * _SAMPLES_A_SIZE).astype(int) + 4
    probes = Runs.of(counts)
    on_accent: Floats = probes.repeat(accents.arc.length / (counts - 1)) * probes.index_in_run
    points = accents.arc.locate(probes.run_index, on_accent).read(accents.positions)
    along, _ = project_on_lines(drawn.positions, drawn.arc, probes.repeat(guide), points)

    # How far along its guide the accent has come, never falling, and round and round a ring.
    length = probes.repeat(drawn.arc.length[guide] + TINY)
    step = np.diff(along, append=0)
    step -= np.round(step / length) * length * probes.repeat(drawn.closed[guide])
    step[np.abs(step) > length / 2] = 0  # across the gap of a guide that nearly closes
    step[probes.last] = 0
    way = np.where(probes.sum(step) < 0, -1, 1)
    progress = probes.sum_before(np.maximum(step * probes.repeat(way), 0))
    start = along[probes.first]
    ends = np.column_stack([start, start + way * progress[probes.last]])

    runs, on_shown = points_between(between.shown, guide, between.to_shown(guide[:, None], ends))
    line = runs.repeat(guide)
    shown_points = between.shown.arc.locate(line, on_shown).read(between.shown.positions)
    on_drawn = between.to_drawn(line, on_shown)
    laps = np.round((start - on_drawn[runs.first]) / length[probes.first]) * drawn.closed[guide]
    on_drawn += runs.repeat(laps * length[probes.first])
    displacement = shown_points - drawn.arc.locate(line, on_drawn).read(drawn.positions)

    lane = np.cumsum(progress[probes.last] + size) - (progress[probes.last] + size)
    wanted = np.clip((on_drawn - runs.repeat(start)) * runs.repeat(way), 0, runs.repeat(progress[probes.last]))
    distance = np.interp(runs.repeat(lane) + wanted, probes.repeat(lane) + progress, on_accent)
    distance[runs.first] = 0
    distance[runs.last] = accents.arc.length
    places = accents.arc.locate(runs.run_index, distance)
    traced = accents.regroup(np.arange(len(accents)), runs, places, places.read(accents.positions) + displacement)
    return replace(traced, time=np.full(runs.total, np.nan))
