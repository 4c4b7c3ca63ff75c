"""Timing, and saying whether a target is met."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import datasets
import numpy as np

import curve_stylize as cs


def best(action: Callable, repeats: int = 3, before: Callable = lambda: None) -> float:
    """The least of several wall times, in seconds."""
    times = []
    for _ in range(repeats):
        before()
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def report(what: str, value: float, unit: str, at_most: float | None = None, at_least: float | None = None) -> None:
    met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    target = f"  (at most {at_most})" if at_most else f"  (at least {at_least})" if at_least else ""
    print(f"{what:72}{value:9.2f} {unit}{target}{'' if met else '  MISSED'}", flush=True)


@cache
def real_strokes(data: Path, count: int) -> cs.Strokes:
    """From sketches scaled to 1, all in one place, shuffled, and repeated if need be."""
    strokes = cs.Strokes.join(datasets.sketches(data))
    order = np.random.default_rng(count).permutation(len(strokes))
    typical = np.argsort(strokes.arc.length)[[len(strokes) * 3 // 4]]
    return replace(strokes.select(np.resize(order, count) if count > 1 else typical), pattern=np.arange(count))
