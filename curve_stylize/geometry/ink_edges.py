"""The edge of a line of varying width, with round ends and joins."""

import numpy as np

from ..arrays import Bools, Complex2D, Floats
from .runs import Runs
from .vectors import turn, unit

_SMOOTH = 0.5  # radians that one vertex of the edge may turn


def trace_edges(points: Complex2D, radius: Floats, runs: Runs, closed: Bools) -> list[list[Complex2D]]:
    """For each line, the rings that enclose its ink under the nonzero rule: the left side there and back."""
    moved = np.abs(np.diff(points, prepend=np.inf)) > 1e-3 * radius
    moved[runs.first] = True
    points, radius, runs = points[moved], radius[moved], Runs.of(runs.sum(moved.astype(int)))
    closed = closed & (runs.counts > 2)
    rings = Runs.of(1 + closed)
    line, count = rings.run_index, rings.repeat(runs.counts)
    walks = Runs.of(np.where(closed[line], count, np.maximum(2 * count - 2, 1)))
    last = walks.repeat(count - 1)
    there_and_back = last - np.abs(walks.index_in_run - last)
    index = walks.repeat(runs.first[line]) + np.where(
        walks.repeat(rings.index_in_run == 1), last - walks.index_in_run, there_and_back
    )
    centre, radius, every, ring = points[index], radius[index], np.arange(walks.total), np.ones(len(walks), bool)
    leaving = unit(centre[walks.shift(every, 1, ring)] - centre)
    arriving = leaving[walks.shift(every, -1, ring)]
    bend = turn(arriving, leaving)
    bend[bend > np.pi - 1e-6] = -np.pi  # an end turns round its outside
    bend[last == 0] = -2 * np.pi

    inner = bend > _SMOOTH
    fans = Runs.of(np.where(inner, 3, np.where(bend < -_SMOOTH, np.ceil(-bend / _SMOOTH).astype(int) + 1, 1)))
    counts = fans.repeat(fans.counts)
    swept = np.where(counts > 1, fans.index_in_run / np.maximum(counts - 1, 1), 0.5) * fans.repeat(bend)
    # The inside of a sharp turn goes by way of the centre, which leaves no gap however short the segments are.
    reach = fans.repeat(radius * arriving) * ~(fans.repeat(inner) & (fans.index_in_run == 1))
    edges = Runs(fans.offsets[walks.offsets]).split(fans.repeat(centre) + reach * 1j * np.exp(1j * swept))
    return [edges[start:stop] for start, stop in zip(rings.first, rings.offsets[1:], strict=True)]
