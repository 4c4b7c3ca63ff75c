"""Laying tracks into strips, each of which gives one new track."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.smoothing import interpolate
from ...geometry.vectors import TINY, dot, norm, normalize, round_stable
from .pairs import rank_by_length
from .strip import Strip
from .tracks import STEP, Tracks

_FEWEST_STATIONS = 40  # along a bundle's longest track, so that a small one keeps its shape
_MOST_STATIONS = 1000  # along it, since matching takes the square of this
_WIDEST = 0.2  # the tolerance, in extents of a bundle; a small shape would otherwise match itself anywhere
_PROBES = 8  # on each waiting pass, by which the next is chosen

_HAIRPIN = -0.6  # the cosine, across a few points, below which the pen has turned back
_HAIRPIN_POINTS = 2  # to each side
_MOST_SCRUBS = 100  # a stroke that turns back more often is shading
_WIDEST_SCRUB = 0.08  # the tolerance, in extents of the stroke; wider passes are a zigzag or a spiral
_LEAST_SCRUBBING = 1.7  # passes; a letter that retraces its stem has fewer


@dataclass(frozen=True)
class Merged:
    members: Ints
    """The tracks that it replaces"""
    track: Tracks
    """Just one"""


def trace_group(tracks: Tracks, members: Ints, tolerance: float) -> Iterator[Merged]:
    """Merge the `members` (n,) whose passes lie within `tolerance` of their middle. Each branch gives its own track."""
    group = tracks.select(members)
    origin = group.points[0]
    tolerance = min(tolerance, _WIDEST * _measure_extent(group.points))
    step = _choose_step(group.arc.length.max(), group.span[0])
    passes = [_respace(group.line(index) - origin, group.closed[index], step) for index in range(len(group))]
    waiting = np.lexsort((rank_by_length(group), ~group.closed)).tolist()
    while len(waiting) > 1:
        first, *others = waiting
        strip = Strip.start(passes[first], group.closed[first], group.passes[first], step, tolerance)
        offered = [_open_beside(passes[index], strip) if group.closed[index] else passes[index] for index in others]
        strip, added = _grow(strip, offered, group.passes[others], is_scrub=False)
        taken = [first, *(others[index] for index in added)]
        waiting = [index for index in others if index not in taken]
        if added:
            yield Merged(members[taken], _make_track(strip, origin, group.select(np.array(taken))))


def trace_alone(tracks: Tracks, track: int, tolerance: float) -> Merged | None:
    """Merge a track with itself, if it scrubs back and forth or goes round a ring again."""
    members = np.array([track])
    line = tracks.line(track)
    parts = _cut_at_hairpins(line - line[0])
    tolerance = min(tolerance, (_WIDEST_SCRUB if len(parts) > 1 else _WIDEST) * _measure_extent(line))
    if len(parts) > _MOST_SCRUBS or not all(_are_together(*both, tolerance) for both in pairwise(parts)):
        return None
    lengths = [norm(np.diff(part, axis=0)).sum() for part in parts]
    step = _choose_step(max(lengths), tracks.span[track])
    first, *others = (_respace(parts[index], False, step) for index in np.argsort(lengths)[::-1])
    if len(others) == 1:
        tolerance /= 2  # out and back may as well be a thin blade
    strip, added = _grow(Strip.start(first, False, 1, step, tolerance), others, np.ones(len(others)), is_scrub=True)
    if len(added) < len(others):
        return None
    strip = strip.close()
    if not strip.closed and sum(lengths) < _LEAST_SCRUBBING * step * len(strip.sums):
        return None
    return Merged(members, _make_track(strip, line[0], tracks.select(members)))


def _grow(strip: Strip, passes: Sequence[Floats], weights: Floats, is_scrub: bool) -> tuple[Strip, list[int]]:
    """Add each of `passes` that fits, those that overlap the strip most first. Return it, and which were added.

    A scrub is all or nothing, so the first of its passes that doesn't fit ends the work.
    """
    from scipy.spatial.distance import cdist

    added: list[int] = []
    if not passes:
        return strip, added
    probes = np.concatenate([line[np.arange(_PROBES) * (len(line) - 1) // (_PROBES - 1)] for line in passes])
    distance = np.full((len(passes), _PROBES), np.inf)
    is_waiting = np.ones(len(passes), bool)
    is_tried = ~is_waiting
    latest = strip.middle
    while True:
        to_latest = cdist(probes, latest).min(axis=1).reshape(distance.shape)
        distance = np.minimum(distance, to_latest)
        is_tried &= to_latest.min(axis=1) > strip.tolerance  # the strip has changed beside the others
        remoteness = np.minimum(distance / strip.tolerance, 2).mean(axis=1).round(6)
        for index in np.argsort(remoteness, kind="stable").tolist():
            if is_waiting[index] and not is_tried[index] and remoteness[index] < 2:
                is_tried[index] = True
                if grown := strip.add(passes[index], weights[index]):
                    break
                if is_scrub:
                    return strip, added
        else:
            return strip, added
        strip = grown if is_scrub else grown.close()
        is_waiting[index] = False
        added.append(index)
        latest = passes[index]


def _open_beside(ring: Floats, strip: Strip) -> Floats:
    """Return `ring` (n, 3) starting where it is closest to the strip, so that its ends are not taken for a fork."""
    from scipy.spatial.distance import cdist

    return np.roll(ring, -cdist(ring, strip.middle).min(axis=1).argmin(), axis=0)


def _make_track(strip: Strip, origin: Floats, members: Tracks) -> Tracks:
    points = _respace(strip.fit(), strip.closed, strip.step) + origin
    drawn = members.arc.length * members.passes
    passes = max(drawn.sum() / (len(points) * strip.step), 1.0)
    spread = np.sqrt(strip.spread**2 + np.average(members.spread**2, weights=drawn))
    columns = (len(points), strip.closed, members.span[0], members.family[0], passes, spread)
    return Tracks(points, *(np.array([value]) for value in columns))


def _cut_at_hairpins(line: Floats) -> list[Floats]:
    """Return the parts of `line` (n, 3) between the places where it turns back."""
    reach = _HAIRPIN_POINTS
    chords = normalize(line[reach:] - line[:-reach])
    cosine = dot(chords[:-reach], chords[reach:])
    turning = np.flatnonzero(cosine < _HAIRPIN)
    turns = np.split(turning, np.flatnonzero(np.diff(turning) > reach) + 1) if len(turning) else []
    cuts = [0, *(turn[cosine[turn].argmin()] + reach for turn in turns), len(line) - 1]
    return [line[start : stop + 1] for start, stop in pairwise(cuts)]


def _are_together(before: Floats, after: Floats, tolerance: float) -> bool:
    """Whether two parts (n, 3) that meet in a hairpin are still close, halfway along the shorter."""
    half = min(len(before), len(after)) // 2
    return bool(norm(before[-1 - half] - after[: 2 * half + 1]).min() < tolerance)


def _choose_step(length: float, span: float) -> float:
    return float(np.clip(STEP * span, length / _MOST_STATIONS, length / _FEWEST_STATIONS))


def _measure_extent(points: Floats) -> float:
    return 2 * float(norm(points - points.mean(axis=0)).max())


def _respace(line: Floats, closed: bool, step: float) -> Floats:
    """Return (m, 3): at least four even points along `line` (n, 3), about a `step` apart."""
    if closed:
        line = np.concatenate([line, line[:1]])
    distance = np.append(0, np.cumsum(norm(np.diff(line, axis=0))))
    count = max(int(round_stable(distance[-1] / (step + TINY))), 3) + 1
    return interpolate(np.linspace(0, distance[-1], count, endpoint=not closed), distance, line)
