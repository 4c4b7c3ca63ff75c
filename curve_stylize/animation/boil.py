"""Boil: how a hand would miss a drawing's lines each time it traced them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from ..calligraphy.lqt import LQTSolver
from ..calligraphy.precisions import LOOSENESS_PER_DEVIATION
from ..calligraphy.trajectory import SPREAD, hash_keypoints
from ..drawing.nibs import are_swept
from ..geometry.fractions import fractions_along
from ..geometry.planes import planes_of
from ..geometry.runs import Runs
from ..geometry.vectors import dot
from ..randomness import draw_normal, draw_uniform
from ..settings.declaration import Settings, setting
from ..strokes import NORMAL, Strokes

_SPACING = 1.6  # sizes between key-points, which sets the length of a waver; chosen by eye
_FEWEST_INTERVALS = 3  # so that a short stroke bends, and doesn't only shift
_SPARE_INTERVALS = 2  # past each end of a stroke, since a trajectory's own ends hold still
_STEPS = 8  # samples of a deviation in each interval, between which it is interpolated

_REACH = 0.22  # sizes by which a deviation of 1 moves a line; chosen by eye
_SHORT_STROKE = 3.0  # sizes; a shorter stroke strays less in proportion, so that details stay legible
_LEAST_REACH = 0.3  # of the full reach, so that even a dot boils

# The waves that shapes ride on. At these, chosen by eye, a shape is stretched by about a twentieth.
_WAVE_COUNT = 6
_WAVELENGTH = 9.0  # sizes
_WAVE_REACH = 0.1  # sizes, as the root mean square along each axis


@dataclass(frozen=True, kw_only=True)
class Boil(Settings):
    amount: float = setting(1.0, "Amount", "How far the lines stray", limits=(0, 10), soft_max=2)
    every: int = setting(3, "Every", "How many frames pass before the lines shift again", limits=(1, 1000), soft_max=12)
    loop: int = setting(3, "Loop", "How many different versions of the lines play before they repeat", limits=(2, 12))
    fills: bool = setting(
        True, "Fills Follow", "Move fills that have no line of their own along with the nearest lines"
    )
    seed: int = setting(0, "Seed", "Change this number to get a different random shimmer", limits=(0, 2**31 - 1))


def boil_offsets(strokes: Strokes, lines: Bools, motifs: Bools, size: float, boil: Boil) -> list[Floats]:
    """Return (points, 3) for each drawing of the loop, at an amount of 1.

    `lines` (strokes,) is false for a bare fill, and `motifs` (strokes,) is true for the marks of a border. Those, art
    that is all fill, and ink that darts into corners ride on long waves. If each edge strayed by itself, thin shapes
    would swell or vanish, and corners would grow lumps.
    """
    runs = strokes.runs
    arc = strokes.arc
    axes = planes_of(strokes.positions, arc, strokes.stroke_data[NORMAL]).axes
    right, up, _normal = runs.repeat(axes).transpose(1, 0, 2)
    reach = runs.repeat(_REACH * size * np.clip(arc.length / (_SHORT_STROKE * size), _LEAST_REACH, 1))
    offsets = []
    rides = runs.repeat(motifs | are_swept(strokes) | ~lines.any())
    from_middle = strokes.positions[rides] - strokes.positions.mean(axis=0)
    places = (dot(from_middle, right[rides]) + 1j * dot(from_middle, up[rides])) / size
    for take, deviation in enumerate(_deviations_at_points(strokes, size, boil)):
        in_plane = deviation * reach
        in_plane[rides] = size * _sum_waves(places, boil.seed, take)
        offsets.append(in_plane.real[:, None] * right + in_plane.imag[:, None] * up)

    is_on_line = runs.repeat(lines)
    if not boil.fills:
        return [offset * is_on_line[:, None] for offset in offsets]
    leader = _find_leaders(strokes.positions, is_on_line)
    return [offset[leader] for offset in offsets]


def _sum_waves(places: Complex2D, seed: int, take: int) -> Complex2D:
    """Return (points,): how far each of the `places` (points,) moves in that drawing of the loop. Both are in sizes."""
    turn, phase_right, phase_up = 2 * np.pi * draw_uniform(seed, take, np.arange(3 * _WAVE_COUNT)).reshape(3, -1)
    angle = 2 * np.pi / _WAVELENGTH * (places[:, None] * np.exp(-1j * turn)).real
    waves = np.cos(angle + phase_right) + 1j * np.cos(angle + phase_up)
    return _WAVE_REACH * np.sqrt(2 / _WAVE_COUNT) * waves.sum(axis=1)


def _deviations_at_points(strokes: Strokes, size: float, boil: Boil) -> Iterator[Complex2D]:
    """For each drawing of the loop, (points,): a deviation that is laid along each stroke by arc length."""
    runs = strokes.runs
    intervals = np.maximum(np.rint(strokes.arc.length / (_SPACING * size)), _FEWEST_INTERVALS).astype(int)
    keypoints = Runs.of(intervals + 1 + 2 * _SPARE_INTERVALS)
    first_sample = (keypoints.first + _SPARE_INTERVALS) * _STEPS
    samples_along = intervals * _STEPS
    fraction = fractions_along(strokes.arc)
    sample = runs.repeat(first_sample) + fraction * runs.repeat(samples_along)
    for deviation in _sample_deviations(keypoints, strokes.pattern, boil):
        # A ring's ends must meet, so their difference is taken out evenly along it.
        mismatch = np.where(strokes.closed, deviation[first_sample + samples_along] - deviation[first_sample], 0)
        yield np.interp(sample, np.arange(len(deviation)), deviation) - fraction * runs.repeat(mismatch)


def _sample_deviations(keypoints: Runs, stroke_seeds: Ints, boil: Boil) -> Complex2D:
    """Return (drawings, key-points * _STEPS): draws from the LQT trajectory distribution, less its mean.

    They depend only on the precisions, so no means need to be fitted.
    """
    looseness = np.full(keypoints.total, LOOSENESS_PER_DEVIATION * SPREAD)
    solver = LQTSolver.for_round_gaussians(keypoints, looseness, "stop")
    problem = np.arange(2 * boil.loop)  # one for each axis of each drawing
    keypoint_seeds = hash_keypoints(boil.seed, stroke_seeds, keypoints)
    noise = draw_normal(problem[:, None, None], keypoint_seeds[:, None], np.arange(solver.interval.size))
    states = solver.sample_deviation(noise[..., None])
    rightward, upward = solver.positions(states, _STEPS).reshape(2, boil.loop, -1)
    return rightward + 1j * upward


def _find_leaders(positions: Floats, is_on_line: Bools) -> Ints:
    """Return (points,): the point whose offset each takes. That is its own on a line, or else the nearest on one."""
    from scipy.spatial import KDTree

    leader = np.arange(len(positions))
    if is_on_line.any() and not is_on_line.all():
        _, nearest = KDTree(positions[is_on_line]).query(positions[~is_on_line])
        leader[~is_on_line] = np.flatnonzero(is_on_line)[nearest]
    return leader
