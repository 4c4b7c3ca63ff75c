"""Boil: how a hand would miss a drawing's lines each time it traced them."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from ..calligraphy.hermite import interval_of
from ..calligraphy.lqt import LQTSolver
from ..calligraphy.trajectory import SMOOTHNESS, SPREAD
from ..geometry.planes import planes_of
from ..geometry.runs import Runs
from ..geometry.vectors import TINY
from ..randomness import draw_normal, hash_integers
from ..settings.declaration import Settings, setting
from ..strokes import NORMAL, Strokes

_SPACING = 1.6  # sizes between key-points
_STEPS = 8


@dataclass(frozen=True, kw_only=True)
class Boil(Settings):
    amount: float = setting(0.5, "Amount", "How far the lines stray", limits=(0, 10), soft_max=2)
    every: int = setting(3, "Every", "Frames for which each drawing is held", limits=(1, 1000), soft_max=12)
    loop: int = setting(3, "Loop", "Drawings before the boil repeats", limits=(2, 12))
    fills: bool = setting(
        True, "Fills Follow", "Move fills that have no line of their own along with the nearest lines"
    )
    seed: int = setting(0, "Seed", "Another number gives another boil", limits=(0, 2**31 - 1))


def boil_offsets(strokes: Strokes, lines: Bools, size: float, boil: Boil) -> list[Floats]:
    """For each drawing of the loop, (points, 3) at an amount of 1. `lines` is false for fills with no line."""
    runs, arc = strokes.runs, strokes.arc
    intervals = np.maximum(np.rint(arc.length / (_SPACING * size)), 3).astype(int)
    # Draws from the trajectory distribution, less its mean. Its ends hold still, so two spare key-points lie past each.
    keys, interval = Runs.of(intervals + 5), interval_of(4, 0.5, 1)
    tracker = LQTSolver(interval, keys, np.full((keys.total, 1, 1), (SMOOTHNESS * SPREAD) ** -2), "stop")
    seeds = hash_integers(keys.repeat(hash_integers(boil.seed, strokes.pattern)), keys.index_in_run)
    noise = draw_normal(np.arange(2 * boil.loop)[:, None, None], seeds[:, None], np.arange(interval.size))
    misses = tracker.positions(tracker.sample_deviation(noise[..., None]), _STEPS).reshape(2, boil.loop, -1)

    fraction, start = arc.distance / runs.repeat(arc.length + TINY), (keys.first + 2) * _STEPS
    step = runs.repeat(start) + fraction * runs.repeat(intervals * _STEPS)
    axes = runs.repeat(planes_of(strokes.positions, arc, strokes.stroke_data[NORMAL]).axes)
    reach, offsets = runs.repeat(0.22 * size * np.clip(arc.length / (3 * size), 0.3, 1)), list[Floats]()
    for miss in misses[0] + 1j * misses[1]:
        seam = (miss[start + intervals * _STEPS] - miss[start]) * strokes.closed
        across = (np.interp(step, np.arange(len(miss)), miss) - fraction * runs.repeat(seam)) * reach
        offsets.append(across.real[:, None] * axes[:, 0] + across.imag[:, None] * axes[:, 1])
    return _for_fills(offsets, strokes, runs.repeat(lines), boil.fills)


def _for_fills(offsets: list[Floats], strokes: Strokes, on_line: Bools, follow: bool) -> list[Floats]:
    from scipy.spatial import KDTree

    if not follow:
        return [offset * on_line[:, None] for offset in offsets]
    leader = np.arange(len(on_line))
    if on_line.any() and not on_line.all():
        leader[~on_line] = leader[on_line][KDTree(strokes.positions[on_line]).query(strokes.positions[~on_line])[1]]
    return [offset[leader] for offset in offsets]
