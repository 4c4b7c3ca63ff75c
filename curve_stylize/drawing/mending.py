"""Bringing redrawn lines back to the drawing: to its joints, and to its shapes."""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.projection import project_on_lines, refine_distances
from ..geometry.runs import Runs
from ..geometry.smoothing import blur
from ..geometry.vectors import TINY, norm
from ..strokes import Strokes
from .joints import END, Joints, end_points
from .survey import Survey

_PROBE_SPACING = 0.5  # sizes
_FEWEST_PROBES = 4
_BLUR_PASSES = 5  # over the probes, so that the hand keeps its own small turns and gets none of the drawn jitter
_ROUNDS = 3  # of sliding; a line whose end has moved is itself the bar of other joints
_FARTHEST_SLIDE = 0.25  # of the stem's length; an end that has farther to go would make it another line


def rein_in(results: Strokes, survey: Survey, leash: float) -> Strokes:
    """Ease back whatever has swung farther than `leash` from its drawn line, and so changed the picture."""
    drawn = survey.drawn
    arc = results.arc
    probes, distance = arc.space_evenly((arc.length / (_PROBE_SPACING * survey.size)).astype(int) + _FEWEST_PROBES)
    points = arc.locate(probes.run_index, distance).read(results.positions)
    source = probes.repeat(results.source)
    guess = distance * probes.repeat(drawn.arc.length[results.source] / (arc.length + TINY))
    nearest = drawn.arc.locate(source, refine_distances(drawn.positions, drawn.arc, source, points, guess))
    way_back = nearest.read(drawn.positions) - points

    # A guess by length may have settled on the wrong part of the line, so what seems astray is looked at again.
    suspects = np.flatnonzero(norm(way_back) > leash)
    _, exact = project_on_lines(drawn.positions, drawn.arc, source[suspects], points[suspects])
    way_back[suspects] = exact - points[suspects]
    shift = way_back * np.maximum(1 - leash / (norm(way_back) + TINY), 0)[:, None]
    ends = np.append(probes.first[~results.closed], probes.last[~results.closed])
    shift = blur(shift, probes, results.closed, ends, _BLUR_PASSES)
    is_astray = probes.max(norm(shift)) > 0
    if not is_astray.any():
        return results
    shift = _spread_smoothly(shift, probes, results) * results.runs.repeat(is_astray)[:, None]
    return replace(results, positions=results.positions + shift)


def _spread_smoothly(shift: Floats, probes: Runs, results: Strokes) -> Floats:
    """Return (points, 3), from the `shift` at even probes. Straight interpolation would leave a kink at each probe."""
    runs = results.runs
    place = results.arc.distance / runs.repeat(results.arc.even_spacing(probes.counts) + TINY)
    before, t = np.divmod(place, 1)
    near = probes.shift(runs.repeat(probes.first), before.astype(int) + np.arange(-1, 3)[:, None], results.closed)
    catmull_rom = [-t * (1 - t) ** 2, 2 - 5 * t**2 + 3 * t**3, t + 4 * t**2 - 3 * t**3, -(t**2) * (1 - t)]
    return np.einsum("kp,kpd->pd", catmull_rom, shift[near]) / 2


def bend_through_joints(results: Strokes, survey: Survey) -> Strokes:
    """Ease each line back to where its joints were drawn. It suits a hand, whose lines are loose anyway."""
    joints = survey.joints.select(survey.joints.touches)
    main = _main_results(results, survey)
    bars = joints.select(main[joints.bar] >= 0)
    bar = main[bars.bar]
    distance, nearest = project_on_lines(results.positions, results.arc, bar, bars.foot)

    stems = joints.select(_has_ends(results, main[joints.stem]))
    stem = main[stems.stem]
    drawn_tips = survey.lines.positions[end_points(survey.lines)[stems.stem, stems.end]]
    tips = results.positions[end_points(results)[stem, stems.end]]
    return _displace(
        results,
        line=np.append(stem, bar),
        distance=np.append(stems.end * results.arc.length[stem], distance),
        shift=np.vstack([drawn_tips - tips, bars.foot - nearest]),
        is_eased=True,
    )


def slide_ends_to_lines(results: Strokes, survey: Survey) -> Strokes:
    """Move each end to the line that it was drawn on. Straight sides stay straight, and rings stay as they are."""
    joints = survey.joints.select(survey.joints.touches)
    main = _main_results(results, survey)
    joints = joints.select(_has_ends(results, main[joints.stem]))
    main[main < 0] = len(results) + np.arange((main < 0).sum())
    for _ in range(_ROUNDS):
        line, distance, shift = _find_slides(survey.with_neighbours(results), joints, main)
        if not len(line):
            break
        results = _displace(results, line, distance, shift, is_eased=False)
    return results


def _find_slides(results: Strokes, joints: Joints, main: Ints) -> tuple[Ints, Floats, Floats]:
    """Return the results with an end that meets none of its bars, the end's distance, and its way to the nearest."""
    stem = main[joints.stem]
    tips = results.positions[end_points(results)[stem, joints.end]]
    _, nearest = project_on_lines(results.positions, results.arc, main[joints.bar], tips)
    gap = norm(nearest - tips)
    nearest_first = np.argsort(gap, kind="stable")
    _, first = np.unique((2 * stem + joints.end)[nearest_first], return_index=True)
    best = nearest_first[first]
    length = results.arc.length[stem[best]]
    is_open = gap[best] > joints.gap[best] + results.runs.mean(results.radius)[stem[best]] / 2
    best = best[is_open & (gap[best] < _FARTHEST_SLIDE * length)]
    return stem[best], (joints.end[best] == END) * results.arc.length[stem[best]], (nearest - tips)[best]


def _main_results(results: Strokes, survey: Survey) -> Ints:
    """Return, for each of the survey's lines, its first result, or -1 for a neighbour."""
    main = np.full(len(survey.lines), -1)
    sources, first = np.unique(results.source, return_index=True)
    main[sources] = first
    return main


def _has_ends(results: Strokes, row: Ints) -> Bools:
    return (row >= 0) & ~results.closed[row]


def _displace(strokes: Strokes, line: Ints, distance: Floats, shift: Floats, is_eased: bool) -> Strokes:
    """Move (n,) places by their (n, 3) `shift`, and the line between them in proportion. Other ends stay put."""
    if not len(line):
        return strokes
    arc = strokes.arc
    moved = np.unique(line)
    length = arc.length[line] + TINY
    fraction = distance / length
    is_ring = strokes.closed[line]
    still = moved[~strokes.closed[moved]]
    # The given places come first, and so overrule an end that would stay put. A ring's repeat a lap either way.
    knot_line = np.concatenate([line, line[is_ring], line[is_ring], still, still])
    knot_fraction = np.concatenate(
        [fraction, fraction[is_ring] - 1, fraction[is_ring] + 1, np.zeros(len(still)), np.ones(len(still))]
    )
    knot_shift = np.vstack([shift, shift[is_ring], shift[is_ring], np.zeros((2 * len(still), 3))])
    pitch = 4  # fractions; a ring's knots span 3
    knots, first = np.unique(pitch * knot_line + knot_fraction.round(3), return_index=True)

    runs, points = strokes.runs.select(moved)
    place = pitch * runs.repeat(moved) + arc.distance[points] / runs.repeat(arc.length[moved] + TINY)
    before, between = np.divmod(np.interp(place, knots, np.arange(len(knots))), 1)
    if is_eased:
        between = between**2 * (3 - 2 * between)
    start = knot_shift[first[before.astype(int)]]
    stop = knot_shift[first.take(before.astype(int) + 1, mode="clip")]
    positions = strokes.positions.copy()
    positions[points] += start + between[:, None] * (stop - start)
    return replace(strokes, positions=positions)
