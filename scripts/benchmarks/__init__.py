"""Timing, and saying whether a target is met."""

import resource
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import datasets
import numpy as np

import curve_stylize as cs

_PITCH = 1.15  # from one sketch of a page to the next


def processor_time() -> float:
    """Return the seconds that this process and its finished children have computed for. Other work adds little."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best(
    action: Callable, repeats: int = 3, before: Callable = lambda: None, clock: Callable[[], float] = processor_time
) -> float:
    """Return the least of several times, in seconds."""
    times = []
    for _ in range(repeats):
        before()
        start = clock()
        action()
        times.append(clock() - start)
    return min(times)


def report(what: str, value: float, unit: str, at_most: float | None = None, at_least: float | None = None) -> None:
    met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    target = f"  (at most {at_most})" if at_most else f"  (at least {at_least})" if at_least else ""
    print(f"{what:72}{value:9.2f} {unit}{target}{'' if met else '  MISSED'}", flush=True)


@cache
def real_strokes(data: Path, count: int) -> cs.Strokes:
    """A page of sketches side by side, each scaled to 1, shuffled, and repeated if need be. One is a typical stroke."""
    sketches = datasets.sketches(data)
    if count == 1:
        strokes = cs.Strokes.join(sketches)
        return replace(strokes.select(np.argsort(strokes.arc.length)[[len(strokes) * 3 // 4]]), pattern=np.arange(1))
    order = np.resize(np.random.default_rng(count).permutation(len(sketches)), max(count, 1))
    needed = np.searchsorted(np.cumsum([len(sketches[index]) for index in order]), count) + 1
    rows, columns = np.divmod(np.arange(needed), int(np.ceil(np.sqrt(needed))))
    placed = [
        replace(sketches[index], positions=sketches[index].positions + _PITCH * np.array([column, row, 0]))
        for index, row, column in zip(order, rows, columns, strict=False)
    ]
    return replace(cs.Strokes.join(placed).select(np.arange(count)), pattern=np.arange(count))


def scribble(data: Path, count: int) -> cs.Strokes:
    """The same strokes, all in one place."""
    page = real_strokes(data, count)
    return replace(page, positions=page.positions % _PITCH)
