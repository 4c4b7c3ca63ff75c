"""The inverse problem: few key-points whose trajectory follows a drawn stroke."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.planes import planes_of
from ...geometry.runs import Runs, repeat_first_point
from ...geometry.turning import count_half_turns
from ...geometry.vectors import TINY, norm
from ...reuse import run_or_reuse
from ...settings.groups import Hand
from ...strokes import NORMAL, Strokes
from ..batches import LQTBatch, batch_strokes
from ..precisions import DEPTH, LOOSENESS_PER_DEVIATION
from ..trajectory import Gaussians, mean_spacing
from .first_guess import FEWEST_ON_RING, guess_parameters, tidy_lines
from .gauss_newton import GOOD_ERROR, refine
from .open_lines import OpenLines
from .parameters import TIGHTEST, TYPICAL, FitParameters, find_tightest
from .residuals import SAMPLES, measure_residuals

_DECIMALS = 6  # of a tolerance, to which points are rounded so that float error breaks no ties
_FLAT = 0.01  # tolerances; a stroke with less depth is fitted in its plane
_HALF_TURNS_A_LETTER = 2.2  # so much of a written line is as long as a tall letter is large
_SMALLEST_LETTER = 0.25  # of the stroke; finer turns are a rough edge, which a hand is meant to sweep past
_TIGHT_TO_SWEEPING = (0.4, 0.9)  # a hand's looseness, over which it comes to cut inside as the fit expects
_LEAST_SWEEP = 0.3  # so that a polygon's sides lie as much outside a bowl as inside it

_ADDING_ROUNDS = 7  # each halves the intervals beside all the peaks, so few lines need as many
_WORTHWHILE = 0.95  # of the best error so far; more key-points must do better than that to be kept
_ALLOWED_ERROR = 1.0  # tolerances, by their definition
_POLYGON_ERROR = 2.0  # tolerances; a key-point in mid-side would hold it closer, but be a kink in a tight hand
_BESIDE = np.array([-1, 0, 1])  # an interval and its neighbours
_HALVING_PREFERENCE = np.array([1, 1.5, 1])  # for those, on their lengths; a neighbour must be much the longer

_DROPPING_ROUNDS = 3  # each drops at most one key-point from a line, and costs a refinement
_NEARLY_STRAIGHT = 2.5  # tolerances; a key-point that lies further aside from its neighbours isn't worth trying
_FEWEST_ON_LINE = 2  # key-points: its ends

# For a line's turn, the tolerances over which it is smooth: about a third of its radius, and none at a corner.
_TURNS = np.radians([8, 15, 30, 70, 110])
_SMOOTHNESS = np.array([4.5, 3.2, 1.9, 1.1, 0])


def fit_keypoints(
    strokes: Strokes, tolerance: float, largest: float | None = None, sweep: float = 1.0, sees_curves: bool = True
) -> Gaussians:
    """`tolerance` is a fraction of each stroke's size, its box's diagonal, or of `largest` if that is less.

    Without that, a stroke that turns often, as a written word does, is fitted as closely as its letters would be.
    `sweep` is the share of their distance from the line that the means keep. Unless it `sees_curves`, the
    fit goes by distance alone, and takes every point for a possible corner.
    """
    runs = strokes.runs
    planes = planes_of(strokes.positions, strokes.arc, strokes.stroke_data[NORMAL])
    local = planes.to_local(strokes.positions, runs)
    box = runs.max(local) - runs.min(local)
    size = np.minimum(norm(box), largest) if largest else _measure_letters(strokes, norm(box))
    unit = np.maximum(tolerance * size, TINY)
    local = (local / runs.repeat(unit)[:, None]).round(_DECIMALS)

    found = _make_dots(len(strokes))
    smoothness_by_batch = []
    has_depth = box[:, DEPTH] > _FLAT * unit
    for batch in batch_strokes(has_depth, strokes.closed, among=strokes.arc.length > 0):
        fitted, smoothness = _fit_batch(strokes, local, batch, sees_curves)
        found = found.replace_lines(batch.strokes, fitted)
        smoothness_by_batch.append((batch.strokes, smoothness))
    means = planes.to_world(found.means * found.keypoints.repeat(unit)[:, None], found.keypoints)
    smoothness = np.zeros((found.keypoints.total, SAMPLES))
    for which, values in smoothness_by_batch:
        smoothness[found.keypoints.select(which)[1]] = values
    smoothness *= found.keypoints.repeat(unit)[:, None]
    return replace(_make_gaussians(strokes, replace(found, means=means), sweep), smoothness=smoothness)


def fit_for_hand(strokes: Strokes, hand: Hand, largest: float | None = None) -> Gaussians:
    """`fit_keypoints` as suits the hand."""
    if not hand.true_curves:
        return run_or_reuse(fit_keypoints, strokes, hand.tolerance, largest or np.inf, 1.0, False)
    return run_or_reuse(fit_keypoints, strokes, hand.tolerance, largest, _find_sweep(hand))


def _find_sweep(hand: Hand) -> float:
    """A round hand cuts inside its key-points, so they lie outside the line. A tight one would spike out to them."""
    return float(np.interp(hand.looseness, _TIGHT_TO_SWEEPING, [_LEAST_SWEEP, 1]))


def _measure_letters(strokes: Strokes, diagonal: Floats) -> Floats:
    """Return (strokes,): the size of each, or of its letters if it is a word."""
    half_turns = count_half_turns(strokes.positions, strokes.arc)
    letter = _HALF_TURNS_A_LETTER * strokes.arc.length / np.maximum(half_turns, 1)
    return np.clip(letter, _SMALLEST_LETTER * diagonal, diagonal)


def _make_dots(count: int) -> FitParameters:
    """One key-point for each stroke, at the origin of its plane."""
    return FitParameters(Runs.of(np.ones(count, int)), np.zeros((count, 3)), np.full(count, TYPICAL), np.zeros(count))


def _make_gaussians(strokes: Strokes, found: FitParameters, sweep: float) -> Gaussians:
    """From means and anchors in the strokes' own space. Each key-point takes the point data at its anchor."""
    runs = found.keypoints
    anchors = strokes.arc.locate(runs.run_index, found.anchors)
    means = found.means + (1 - sweep) * (anchors.read(strokes.positions) - found.means)
    keypoints = strokes.regroup(np.arange(len(strokes)), runs, anchors, means)
    spacing = mean_spacing(keypoints.arc)
    deviation = found.looseness * runs.repeat(spacing) / LOOSENESS_PER_DEVIATION
    return Gaussians(keypoints, deviation[:, None, None] ** 2 * np.eye(3), spacing)


def _fit_batch(strokes: Strokes, local: Floats, batch: LQTBatch, sees_curves: bool) -> tuple[FitParameters, Floats]:
    """Fit to the points `local` (points, 3), which are in tolerances and in the axes of each stroke's plane.

    The result has means like those, anchors in the strokes' own units, and no repeated key-point on a ring. With it
    comes `Gaussians.smoothness`, in tolerances.
    """
    runs, index = strokes.runs.select(batch.strokes)
    chains, index_in_batch = repeat_first_point(runs, batch.closed)
    lines = tidy_lines(OpenLines(local[index[index_in_batch], : batch.dimensions], chains), batch.closed)
    if not sees_curves:
        lines = replace(lines, turns=np.full(lines.runs.total, np.pi))

    found, errors = _add_keypoints(guess_parameters(lines, batch.closed, sees_curves), lines, batch.closed)
    found = _drop_keypoints(found, errors, lines, batch.closed)
    smoothness = np.interp(measure_residuals(found, lines, batch.closed).turns, _TURNS, _SMOOTHNESS)

    means = np.pad(found.means, ((0, 0), (0, 3 - batch.dimensions)))
    anchors = found.anchors * found.keypoints.repeat(strokes.arc.length[batch.strokes] / lines.arc.length)
    found = replace(found, means=means, anchors=anchors)
    if batch.closed:
        return found.drop_keypoints(found.keypoints.last), np.delete(smoothness, found.keypoints.last, axis=0)
    return found, smoothness


def _add_keypoints(parameters: FitParameters, lines: OpenLines, closed: bool) -> tuple[FitParameters, Floats]:
    """Add key-points where the error peaks, until it is small enough. Return the best fits and their errors."""
    keypoints = parameters.keypoints
    is_polygon = (keypoints.max(parameters.looseness) == TIGHTEST) & (keypoints.counts > _FEWEST_ON_LINE)
    allowed = np.where(is_polygon, _POLYGON_ERROR, _ALLOWED_ERROR)
    best = parameters
    errors = np.full(len(lines.runs), np.inf)
    active = np.arange(len(lines.runs))
    for _ in range(_ADDING_ROUNDS):
        refined = refine(parameters, lines, closed)
        is_better = refined.errors < errors[active] * _WORTHWHILE
        best = best.replace_lines(active[is_better], refined.parameters.select(is_better))
        errors[active[is_better]] = refined.errors[is_better]

        is_off = errors[active] > allowed[active]
        if not is_off.any():
            break
        lines = lines.select(is_off)
        active = active[is_off]
        parameters = refined.parameters.select(is_off)
        interval_errors = refined.interval_errors[refined.parameters.keypoints.repeat(is_off)]
        parameters = _halve_intervals(parameters, _choose_intervals(parameters, interval_errors), lines)
    return best, errors


def _choose_intervals(parameters: FitParameters, interval_errors: Floats) -> Ints:
    """Errors come from uneven intervals under even timing, so choose the longest interval beside each peak."""
    keypoints = parameters.keypoints
    never_closed = np.zeros(len(keypoints), bool)
    beside = keypoints.shift(np.arange(keypoints.total)[:, None], _BESIDE, never_closed)
    is_peak = (interval_errors >= interval_errors[beside].max(axis=1)) & (interval_errors > _ALLOWED_ERROR)
    lengths = np.diff(parameters.anchors, append=0)
    lengths[keypoints.last] = -1  # no interval starts there
    candidates = beside[is_peak]
    longest = (lengths[candidates] * _HALVING_PREFERENCE).argmax(axis=1)
    return np.unique(candidates[np.arange(len(candidates)), longest])


def _halve_intervals(parameters: FitParameters, intervals: Ints, lines: OpenLines) -> FitParameters:
    """Insert a key-point, on the line, in the middle of each of these intervals."""
    line = parameters.keypoints.run_index[intervals]
    keypoints = Runs.of(parameters.keypoints.counts + np.bincount(line, minlength=len(lines.runs)))
    start = parameters.anchors[intervals]
    middle = start + (parameters.anchors[intervals + 1] - start) / 2
    anchors = np.insert(parameters.anchors, intervals + 1, middle)
    looseness = np.insert(
        parameters.looseness, intervals + 1, np.maximum(find_tightest(lines.turns_at(line, middle)), TYPICAL)
    )
    means = np.insert(parameters.means, intervals + 1, lines.points_at(line, middle), axis=0)
    # Means that had strayed to make up for the missing key-point come halfway back.
    means = (means + lines.points_at(keypoints.run_index, anchors)) / 2
    return FitParameters(keypoints, means, looseness, anchors)


def _drop_keypoints(parameters: FitParameters, errors: Floats, lines: OpenLines, closed: bool) -> FitParameters:
    """Try each line without the key-point that is most nearly between its neighbours, and again if that worked."""
    fewest = FEWEST_ON_RING if closed else _FEWEST_ON_LINE
    is_trying: Bools = np.ones(len(errors), bool)
    for _ in range(_DROPPING_ROUNDS):
        aside = _distances_aside(parameters)
        straightest = parameters.keypoints.argmax(-aside)
        is_trying &= (aside[straightest] < _NEARLY_STRAIGHT) & (parameters.keypoints.counts > fewest)
        if not is_trying.any():
            break
        tried = np.flatnonzero(is_trying)
        fewer = parameters.drop_keypoints(straightest[tried]).select(tried)
        refined = refine(fewer, lines.select(tried), closed)
        is_as_good = refined.errors <= np.maximum(errors[tried], GOOD_ERROR)
        parameters = parameters.replace_lines(tried[is_as_good], refined.parameters.select(is_as_good))
        is_trying[tried] = is_as_good
    return parameters


def _distances_aside(parameters: FitParameters) -> Floats:
    """Return (key-points,): how far each mean is from lying between its neighbours; infinite at a line's ends.

    It is the semi-minor axis of the ellipse through the mean that has its neighbours as foci.
    """
    means = parameters.means
    to_previous = np.roll(means, 1, axis=0) - means
    to_next = np.roll(means, -1, axis=0) - means
    chord = norm(to_next - to_previous)
    detour = norm(to_previous) + norm(to_next) - chord
    aside = np.sqrt(np.maximum(detour, 0) * (2 * chord + detour)) / 2
    aside[parameters.keypoints.first] = np.inf
    aside[parameters.keypoints.last] = np.inf
    return aside
