"""How far a trajectory is from the line that it should follow. Lengths are in tolerances."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, norm
from ..lqt import LQTSolver
from .kinks import Kinks, find_kinks
from .open_lines import OpenLines
from .parameters import FitParameters

SAMPLES = 8
"""Of the trajectory, in each interval."""


@dataclass(frozen=True)
class Residuals:
    """Measured both ways, so that a trajectory can neither stray from its line nor skip a part of it."""

    solver: LQTSolver
    states: Floats
    """(d, key-points, interval.size, 1): the optimum, with each axis as a problem of its own"""
    gaps: Floats
    """(key-points, SAMPLES, d): the longest way by which each sample should move"""
    gap_lengths: Floats
    """(key-points, SAMPLES)"""
    turns: Floats
    """(key-points, SAMPLES): the sharpest turn of the line near each sample"""
    kinks: Kinks
    interval_errors: Floats
    """(key-points,): the longest gap in the interval that each starts, or its kink's error if that is more"""
    errors: Floats
    """(lines,): the greatest of those"""
    anchors: Floats
    """(key-points,): the distance along its line at which the trajectory now passes each"""


def measure_residuals(parameters: FitParameters, lines: OpenLines, closed: bool) -> Residuals:
    keypoints = parameters.keypoints
    solver = LQTSolver.for_round_gaussians(keypoints, parameters.looseness, "closed" if closed else "stop")
    states = solver.solve_mean(parameters.means.T[..., None])
    points = solver.positions(states, SAMPLES).reshape(len(states), -1).T.copy()
    paths = OpenLines(points, Runs(keypoints.offsets * SAMPLES))

    on_lines = lines.find_feet(paths, _guess_distances(paths, parameters.anchors))
    progress, sample_of_point = _match_in_order(paths, lines, on_lines.distance)
    on_paths = paths.find_feet(lines, np.interp(sample_of_point, np.arange(len(points)), paths.arc.distance))
    gaps, gap_lengths = _longest_gaps(-on_lines.offset, on_paths.offset, sample_of_point)

    anchors = progress[::SAMPLES].copy()
    anchors[keypoints.last] = lines.arc.length
    turns = lines.turns_at(paths.runs.run_index, progress)
    kinks = find_kinks(paths, turns, SAMPLES, closed)
    interval_errors = np.maximum(gap_lengths.reshape(-1, SAMPLES).max(axis=1), kinks.errors)
    return Residuals(
        solver=solver,
        states=states,
        gaps=gaps.reshape(keypoints.total, SAMPLES, -1),
        gap_lengths=gap_lengths.reshape(keypoints.total, SAMPLES),
        turns=turns.reshape(keypoints.total, SAMPLES),
        kinks=kinks,
        interval_errors=interval_errors,
        errors=keypoints.max(interval_errors),
        anchors=anchors,
    )


def _guess_distances(paths: OpenLines, anchors: Floats) -> Floats:
    """Return (samples,): distances along the lines, spread between the anchors as the samples are along the paths."""
    travelled = paths.arc.distance.reshape(-1, SAMPLES)
    interval_length = paths.arc.segment.reshape(-1, SAMPLES).sum(axis=1, keepdims=True)
    fraction = (travelled - travelled[:, :1]) / (interval_length + TINY)
    to_next_anchor = np.diff(anchors, append=0)
    return (anchors[:, None] + fraction * to_next_anchor[:, None]).ravel()


def _match_in_order(paths: OpenLines, lines: OpenLines, foot_distance: Floats) -> tuple[Floats, Floats]:
    """Pair paths with their lines from end to end, never going back, given each sample's `foot_distance` (samples,).

    Return each sample's distance along its line (samples,), and each line point's fractional sample index (points,).
    """
    distance = foot_distance.copy()
    distance[paths.runs.first] = 0
    distance[paths.runs.last] = lines.arc.length
    # Laid end to end with room between, all lines are served by one running maximum and one interpolation.
    line_start = np.append(0, np.cumsum(np.ceil(lines.arc.length) + 1))[:-1]
    sample_start = paths.runs.repeat(line_start)
    rising = np.maximum.accumulate(distance + sample_start)
    sample_of_point = np.interp(lines.arc.distance + lines.runs.repeat(line_start), rising, np.arange(len(rising)))
    return rising - sample_start, sample_of_point


def _longest_gaps(to_line: Floats, to_point: Floats, sample_of_point: Floats) -> tuple[Floats, Floats]:
    """Return each sample's gap (samples, d) and its length (samples,).

    That is its own way `to_line` (samples, d), unless it is nearest to a line point whose `to_point` (points, d), the
    way to it from the path, is longer.
    """
    sample = np.rint(sample_of_point).astype(np.intp)
    point_lengths = norm(to_point)
    lengths = norm(to_line)
    np.maximum.at(lengths, sample, point_lengths)
    is_longest = point_lengths == lengths[sample]
    gaps = to_line.copy()
    gaps[sample[is_longest]] = to_point[is_longest]
    return gaps, lengths
