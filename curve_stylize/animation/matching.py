"""Finding each stroke's counterpart in the key before."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from ..geometry.planes import planes_of
from ..geometry.vectors import TINY, as_complex, norm
from ..strokes import NORMAL, Strokes

_SAMPLES = 32
_CANDIDATES = 6  # old strokes that each new one is compared with in full
_LOOP_GAP = 0.06  # of its length: a line whose ends are closer than this counts as a loop


def stroke_axes(strokes: Strokes) -> Floats:
    """(strokes, 3, 3): right, up and out of each stroke's own plane, which is the one that its pattern is laid in."""
    return planes_of(strokes.positions, strokes.arc, strokes.stroke_data[NORMAL]).axes


@dataclass(frozen=True)
class ShapeDescriptors:
    """What strokes are compared by."""

    centre: Floats
    shape: Floats
    """(strokes, samples, 3) about the centre"""
    axes: Floats
    length: Floats
    loops: Bools
    """Closed, or so nearly that the next key's may start elsewhere"""

    @classmethod
    def of(cls, strokes: Strokes) -> "ShapeDescriptors":
        runs = strokes.runs
        length = strokes.arc.length
        gap = norm(strokes.positions[runs.last] - strokes.positions[runs.first])
        distance = length[:, None] * (np.arange(_SAMPLES) + 0.5) / _SAMPLES
        places = strokes.arc.locate(np.repeat(np.arange(len(runs)), _SAMPLES), distance.ravel())
        points = places.read(strokes.positions).reshape(len(runs), _SAMPLES, 3)
        centre = points.mean(axis=1)
        loops = strokes.closed | (gap < _LOOP_GAP * length)
        return cls(centre, points - centre[:, None], stroke_axes(strokes), length, loops)

    def features(self, drift: Floats) -> Floats:
        """They don't depend on where a stroke starts, which way it runs, or which plane it is taken to lie in."""
        covariance = self.shape.transpose(0, 2, 1) @ self.shape / _SAMPLES
        radius = np.sqrt(np.trace(covariance, axis1=1, axis2=2))
        slant = covariance.reshape(-1, 9) / (radius[:, None] + TINY)
        return np.column_stack([self.centre + drift, 2 * radius, slant, self.length / 4])

    def flatten(self, which: Ints, axes: Floats) -> Complex2D:
        """(len(which), samples): those strokes' shapes, each seen in a plane of its own."""
        return as_complex(self.shape[which] @ axes.transpose(0, 2, 1))


@dataclass(frozen=True)
class Matches:
    """The spot at fraction u of an old stroke is at `shift + way * u` on the new one, round and round a loop."""

    new: Ints
    old: Ints
    way: Ints
    shift: Floats


def match_strokes(old: ShapeDescriptors, new: ShapeDescriptors, size: float) -> Matches:
    from scipy.spatial import KDTree

    def middle(outlines: ShapeDescriptors) -> Floats:
        return np.average(outlines.centre, axis=0, weights=outlines.length + TINY)

    # The drawing may have moved as a whole, or only seem to because strokes came and went.
    options = []
    for drift in (np.zeros(3), middle(new) - middle(old)):
        apart, nearest = KDTree(old.features(drift)).query(
            new.features(np.zeros(3)), range(1, min(len(old.length), _CANDIDATES) + 1)
        )
        options.append((np.median(np.asarray(apart)[:, 0]), drift, np.asarray(nearest)))
    _, drift, nearest = min(options, key=lambda option: option[0])
    a, b = nearest.ravel(), np.repeat(np.arange(len(nearest)), nearest.shape[1])
    # Both of a pair are seen in one plane, so that neither is turned or squashed by the way it is looked at.
    old_shapes = old.flatten(a, new.axes[b])
    new_shapes = new.flatten(b, new.axes[b])
    way, shift, gap, unlike = _aligned(old_shapes, new_shapes, old.loops[a] & new.loops[b])
    radius = np.sqrt((np.abs(new_shapes) ** 2).mean(axis=1))
    moved = norm(new.centre[b] - old.centre[a] - drift)
    grown = np.abs(np.log((new.length[b] + size) / (old.length[a] + size)))
    alike = (
        (unlike < 0.35 * radius + 0.2 * size) & (gap < radius + size) & (moved < 2 * radius + 5 * size) & (grown < 0.8)
    )
    pairs = _mutually_best(a, b, np.where(alike, gap + unlike + moved, np.inf))
    return Matches(b[pairs], a[pairs], way[pairs], shift[pairs])


def _aligned(old: Complex2D, new: Complex2D, loops: Bools) -> tuple[Ints, Floats, Floats, Floats]:
    """The best way and shift for each pair; then their RMS distance, as they lie and when turned and scaled to fit."""
    both = np.stack([old, old[:, ::-1]], axis=1)
    overlap = np.fft.ifft(np.fft.fft(new)[:, None] * np.fft.fft(both).conj()) / _SAMPLES
    old_power, new_power = ((np.abs(shape) ** 2).mean(axis=1) for shape in (old, new))
    squared = (old_power + new_power)[:, None, None] - 2 * overlap.real
    # Another starting point is believed only if it fits clearly better.
    cost = squared.copy()
    cost[:, :, 1:] = np.where(loops[:, None, None], 3 * squared[:, :, 1:] + 0.01 * new_power[:, None, None], np.inf)
    pair, (reverse, step) = np.arange(len(old)), np.divmod(cost.reshape(len(old), -1).argmin(axis=1), _SAMPLES)
    before, best, after = (squared[pair, reverse, (step + by) % _SAMPLES] for by in (-1, 0, 1))
    between = np.clip((before - after) / (2 * (before + after - 2 * best) + TINY), -1, 1) * (step > 0)
    unlike = new_power - np.abs(overlap[pair, reverse, step]) ** 2 / (old_power + TINY)
    return 1 - 2 * reverse, reverse + (step + between) / _SAMPLES, np.sqrt(np.abs(best)), np.sqrt(np.abs(unlike))


def _mutually_best(a: Ints, b: Ints, cost: Floats) -> Ints:
    """Indices of pairs, cheapest first, in which no stroke appears twice."""
    waiting, chosen = np.argsort(cost, kind="stable")[: np.isfinite(cost).sum()], [np.empty(0, int)]
    while len(waiting):
        first_a, first_b = (np.unique(side[waiting], return_index=True)[1] for side in (a, b))
        chosen.append(waiting[np.intersect1d(first_a, first_b)])
        waiting = waiting[~np.isin(a[waiting], a[chosen[-1]]) & ~np.isin(b[waiting], b[chosen[-1]])]
    return np.concatenate(chosen)
