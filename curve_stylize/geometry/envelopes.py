"""Limits on values along lines: how fast they may change, and how narrow a dip counts."""

import numpy as np

from ..arrays import Bools, Floats
from .runs import Runs


def limit_slope(values: Floats, rise: Floats, runs: Runs, closed: Bools, spread: float) -> Floats:
    """Lower the (items,) `values` until none differs from the next by more than its (items,) `rise`.

    `spread` is more than any two values differ by.
    """
    rise = np.minimum(rise, spread)
    closing_rise = np.where(closed, rise[runs.last], spread)
    rise[runs.last] = spread  # so that no run limits the next
    climb = np.cumsum(rise) - rise
    for _lap in range(2 if closed.any() else 1):
        values = np.minimum.accumulate(values - climb) + climb
        values = np.minimum.accumulate((values + climb)[::-1])[::-1] - climb
        values[runs.first] = np.minimum(values[runs.first], values[runs.last] + closing_rise)
        values[runs.last] = np.minimum(values[runs.last], values[runs.first] + closing_rise)
    return values


def fill_dips(values: Floats, runs: Runs, closed: Bools, reach: int) -> Floats:
    """Raise the (items,) `values` in each dip that is no more than twice `reach` items wide, or `reach` at an end."""
    every = np.arange(runs.total)
    before = runs.shift(every, -1, closed)
    after = runs.shift(every, 1, closed)
    for extreme in (np.maximum, np.minimum):
        for _ in range(reach):
            values = extreme(values, extreme(values[before], values[after]))
    return values
