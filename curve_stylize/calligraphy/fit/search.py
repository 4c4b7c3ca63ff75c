"""The inverse problem: few key-points whose trajectory follows a drawn stroke."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.arc_length import ArcLength
from ...geometry.planes import planes_of
from ...geometry.runs import Runs, repeat_first_point
from ...geometry.simplify import needed_points
from ...geometry.vectors import TINY, dot, norm, normalize
from ...strokes import NORMAL, Strokes
from ..trajectory import SMOOTHNESS, Gaussians, mean_spacing
from .gauss_newton import GOOD, TIGHTEST, TYPICAL, refined
from .residuals import Candidate, Lines

_SEEDING = 6.03  # tolerances by which the first key-points' polygon may miss the line
_ROUNDS, _STEPS = 7, 3


def fit_keypoints(strokes: Strokes, tolerance: float, largest: float = np.inf) -> Gaussians:
    """`tolerance` is a fraction of each stroke's size, its box's diagonal, or of `largest` if that is less."""
    planes = planes_of(strokes.positions, strokes.arc, strokes.stroke_data[NORMAL])
    runs, local = strokes.runs, planes.to_local(strokes.positions, strokes.runs)
    box = runs.max(local) - runs.min(local)
    unit = np.maximum(tolerance * np.minimum(norm(box), largest), TINY)
    local = (local / runs.repeat(unit)[:, None]).round(6)  # so that float error breaks no ties
    kind = np.where(strokes.arc.length > 0, 2 * (box[:, 2] > 0.01 * unit) + strokes.closed, -1)

    dots = Runs.of(np.ones(len(strokes), int))
    found = Candidate(dots, np.zeros((len(dots), 3)), np.full(len(dots), TYPICAL), np.zeros(len(dots)))
    for which in np.unique(kind[kind >= 0]):
        chosen, closed = np.flatnonzero(kind == which), bool(which % 2)
        selected, index = runs.select(chosen)
        chains, repeat = repeat_first_point(selected, closed)
        drawn = Lines(local[index[repeat], : 2 + which // 2], chains)
        lines = _tidied(drawn)
        best = _searched(_seeded(lines, closed), lines, closed)
        anchor = best.anchor * best.keys.repeat(strokes.arc.length[chosen] / lines.arc.length)
        best = replace(best, means=np.pad(best.means, ((0, 0), (0, 1 - which // 2))), anchor=anchor)
        found = found.replaced(chosen, _without(best, best.keys.last) if closed else best)

    means = planes.to_world(found.means * found.keys.repeat(unit)[:, None], found.keys)
    keys = strokes.regroup(
        np.arange(len(strokes)), found.keys, strokes.arc.locate(found.keys.run_index, found.anchor), means
    )
    spacing = mean_spacing(ArcLength(means, found.keys, strokes.closed))
    deviation = found.looseness * found.keys.repeat(spacing) / SMOOTHNESS
    return Gaussians(keys, deviation[:, None, None] ** 2 * np.eye(3), spacing)


def _tidied(drawn: Lines) -> Lines:
    """Evenly spaced, and without jitter far below the tolerance."""
    spots, distance = drawn.arc.space_evenly(np.maximum(drawn.arc.length * 0.803, 8).astype(int))
    points = drawn.at(spots.run_index, distance)
    bend = np.zeros_like(points)
    bend[1:-1] = (points[2:] + points[:-2] - 2 * points[1:-1]) / 4
    bend[spots.first] = bend[spots.last] = 0
    return Lines(points + bend * np.minimum(0.15 / (norm(bend) + TINY), 1)[:, None], spots)


def _seeded(lines: Lines, closed: bool) -> Candidate:
    runs, keep = lines.runs, np.zeros(lines.runs.total, bool)
    keep[runs.first] = keep[runs.last] = True
    keep = needed_points(lines.points, keep, _SEEDING)
    if closed:  # a ring needs three
        few = runs.sum(keep.astype(int)) < 4
        keep[(runs.first + runs.counts // 3)[few]] = keep[(runs.last - runs.counts // 3)[few]] = True
    index, keys = np.flatnonzero(keep), Runs.of(runs.sum(keep.astype(int)))
    rings = np.full(len(runs), closed)
    before, after = (normalize(lines.points[runs.shift(index, by, rings)] - lines.points[index]) for by in (-3, 3))
    looseness = np.where(dot(before, after) > -0.5, 0.08, TYPICAL)
    # A polygon's legs are straight only if the pen all but stops at each corner.
    polygon = runs.sum(needed_points(lines.points, keep, 1.3).astype(int)) == keys.counts
    looseness[keys.repeat(polygon)] = TIGHTEST
    looseness[keys.last] = looseness[keys.first] = (
        looseness[keys.first] if closed else np.where(polygon, TIGHTEST, TYPICAL)
    )
    return Candidate(keys, lines.points[index], looseness, lines.arc.distance[index])


def _searched(candidate: Candidate, lines: Lines, closed: bool) -> Candidate:
    """Add key-points where the error peaks until it is small enough, then drop those that aren't needed."""
    best, errors, active, left = candidate, np.full(len(lines.runs), np.inf), np.arange(len(lines.runs)), lines
    # A key-point in mid-leg would hold a polygon closer, but would show as a kink in a tight hand.
    allowed = np.where((candidate.keys.max(candidate.looseness) == TIGHTEST) & (candidate.keys.counts > 2), 2, 1)
    for _ in range(_ROUNDS):
        candidate, error, worst = refined(candidate, left, closed, _STEPS)
        better = error < errors[active] * 0.95
        best, errors[active[better]] = best.replaced(active[better], candidate.select(better)), error[better]
        going = errors[active] > allowed[active]
        if not going.any():
            break
        left, active = left.select(going), active[going]
        candidate = _split(candidate.select(going), worst[candidate.keys.repeat(going)], left)
    return _pruned(best, errors, lines, closed)


def _split(candidate: Candidate, worst: Floats, lines: Lines) -> Candidate:
    """Errors come from uneven legs under even timing, so the longest leg beside each peak is halved."""
    keys, index, straight = candidate.keys, np.arange(candidate.keys.total), np.zeros(len(candidate.keys), bool)
    around = worst[keys.shift(index[:, None], np.arange(-1, 2), straight)].max(axis=1)
    peaks = np.flatnonzero((worst >= around) & (worst > 1))
    legs = np.diff(candidate.anchor, append=0)
    legs[keys.last] = -1
    beside = keys.shift(peaks[:, None], np.arange(-1, 2), straight)
    halved = np.unique(beside[np.arange(len(peaks)), (legs[beside] * [1, 1.5, 1]).argmax(axis=1)])
    anchor, line = candidate.anchor[halved] + legs[halved] / 2, keys.run_index[halved]
    grown = Runs.of(keys.counts + np.bincount(line, minlength=len(keys)))
    anchors = np.insert(candidate.anchor, halved + 1, anchor)
    means = np.insert(candidate.means, halved + 1, lines.at(line, anchor), axis=0)
    # Means that had strayed to make up for the missing key-point come halfway back.
    means = (means + lines.at(grown.run_index, anchors)) / 2
    return Candidate(grown, means, np.insert(candidate.looseness, halved + 1, TYPICAL), anchors)


def _pruned(candidate: Candidate, errors: Floats, lines: Lines, closed: bool) -> Candidate:
    """Try each stroke without the key-point that lies most nearly on a straight leg, and again if that worked."""
    trying: Bools = np.ones(len(errors), bool)
    for _ in range(3):
        keys, means = candidate.keys, candidate.means
        before, after = np.roll(means, 1, axis=0) - means, np.roll(means, -1, axis=0) - means
        detour = norm(before) + norm(after) - norm(after - before)
        aside = np.sqrt(np.maximum(detour, 0) * (2 * norm(after - before) + detour)) / 2
        aside[keys.first] = aside[keys.last] = np.inf
        flattest = keys.argmax(-aside)
        trying &= (aside[flattest] < 2.5) & (keys.counts > (4 if closed else 2))
        if not trying.any():
            break
        which = np.flatnonzero(trying)
        fewer, error, _ = refined(
            _without(candidate, flattest[which]).select(which), lines.select(which), closed, _STEPS
        )
        trying[which] = error <= np.maximum(errors[which], GOOD)
        candidate = candidate.replaced(which[trying[which]], fewer.select(trying[which]))
    return candidate


def _without(candidate: Candidate, dropped: Ints) -> Candidate:
    keys = candidate.keys
    fewer = Runs.of(keys.counts - np.bincount(keys.run_index[dropped], minlength=len(keys)))
    return candidate.taken(fewer, np.delete(np.arange(keys.total), dropped))
