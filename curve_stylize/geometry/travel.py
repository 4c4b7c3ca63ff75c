"""An order for drawing lines in which the lifted pen travels little."""

import numpy as np

from ..arrays import Bools, Complex2D, Ints

_FIRST_LOOK = 8  # neighbours; one of so many is nearly always still to be drawn


def plan_travel(starts: Complex2D, ends: Complex2D, home: complex) -> tuple[Ints, Bools]:
    """Return an order for the lines (n,), and whether each in that order is drawn backwards.

    From `home`, the pen always goes on to the nearest end. The given order is kept if it is no longer.
    """
    count = len(starts)
    tips = np.concatenate([starts, ends])
    entries = _visit_nearest(tips, home)
    exits = (entries + count) % len(tips)
    if _measure_travel(tips[entries], tips[exits], home) < _measure_travel(starts, ends, home):
        is_closed = (starts == ends)[entries % count]
        return entries % count, (entries >= count) & ~is_closed
    return np.arange(count), np.zeros(count, bool)


def _measure_travel(starts: Complex2D, ends: Complex2D, home: complex) -> float:
    return float(np.abs(starts - np.append(home, ends[:-1])).sum())


def _visit_nearest(tips: Complex2D, home: complex) -> Ints:
    """Return (n,): the tip at which each line is entered, in order. `tips` is (2n,): all starts, and then all ends."""
    from scipy.spatial import KDTree

    count = len(tips) // 2
    places = np.column_stack([tips.real, tips.imag])
    is_waiting = np.ones(len(tips), bool)
    entries: list[int] = []
    pen = np.array([home.real, home.imag])
    while len(entries) < count:
        # Once half of its tips are used up, a new tree is quicker than looking past them.
        in_tree = np.flatnonzero(is_waiting)
        tree = KDTree(places[in_tree])
        for _ in range(max(len(in_tree) // 4, 1)):
            neighbours = _FIRST_LOOK
            while not is_waiting[near := in_tree[tree.query(pen, min(neighbours, len(in_tree)))[1]]].any():
                neighbours *= _FIRST_LOOK
            entry = int(near[is_waiting[near].argmax()])
            other_tip = (entry + count) % len(tips)
            is_waiting[entry] = is_waiting[other_tip] = False
            entries.append(entry)
            pen = places[other_tip]
    return np.array(entries)
