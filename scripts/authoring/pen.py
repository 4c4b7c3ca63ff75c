"""Helpers to write examples with. Points are complex; a motif is about 1 long, along x, with its outer side up."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.interpolate import CubicSpline

from curve_stylize.style.examples import STEPS, Example
from curve_stylize.style.learning.samples import Sample
from curve_stylize.style.learning.simplification import make_example

Mark = np.ndarray | tuple[np.ndarray, dict]
"""Points, or points and their channels."""


def curve(*points: complex, count: int = 24) -> np.ndarray:
    """A smooth line through the points."""
    knots = np.append(0, np.sqrt(np.abs(np.diff(points))).cumsum())
    return CubicSpline(knots, np.array(points, complex), bc_type="not-a-knot")(np.linspace(0, knots[-1], count))


def arc(start: complex, end: complex, bulge: float, count: int = 20) -> np.ndarray:
    """Part of a circle, whose height to the left is `bulge` times half its chord."""
    sweep = -4 * np.arctan(bulge)
    return start + (end - start) * (np.exp(1j * sweep * np.linspace(0, 1, count)) - 1) / (np.exp(1j * sweep) - 1)


def line(*points: complex, count: int = 2) -> np.ndarray:
    return (
        np.interp(np.linspace(0, len(points) - 1, (len(points) - 1) * (count - 1) + 1), range(len(points)), points) + 0j
    )


def chain(*parts: np.ndarray) -> np.ndarray:
    points = np.concatenate(parts)
    return points[np.append(True, np.abs(np.diff(points)) > 1e-9)]


def spans(widths: Sequence[float]) -> list[tuple[float, float]]:
    """The start and width of each motif, with every joint on a step and a mean width of 1."""
    edges = np.round(np.append(0, np.cumsum(widths)) / np.mean(widths) * STEPS) / STEPS
    return list(zip(edges[:-1], np.diff(edges), strict=True))


def repeated(motif: Callable[[float], np.ndarray], widths: Sequence[float]) -> np.ndarray:
    """`motif` draws from 0 to the width that it is given."""
    return chain(*(start + motif(width) for start, width in spans(widths)))


def noise(chance: np.random.Generator, x: np.ndarray, wavelength: float) -> np.ndarray:
    knots = np.arange(x.min() - wavelength, x.max() + 2 * wavelength, wavelength)
    return CubicSpline(knots, chance.normal(size=len(knots)))(x)


def swelling(points: np.ndarray, start: float, middle: float, end: float) -> tuple[np.ndarray, dict]:
    """A mark whose width passes through three values."""
    share = np.linspace(0, 1, len(points))
    return points, {"width": np.polyval(np.polyfit([0, 0.5, 1], [start, middle, end], 2), share)}


def on_baseline(*marks: Mark, length: float | None = None, **settings: float) -> Example:
    """An example whose guide is the x axis. The pen lifts between marks."""
    parts = [mark if isinstance(mark, tuple) else (mark, {}) for mark in marks]
    points = np.concatenate([part for part, _ in parts])
    drawn = np.concatenate([np.arange(len(part)) > 0 for part, _ in parts])
    names = sorted({name for _, channels in parts for name in channels})
    channels = {
        name: np.concatenate([np.broadcast_to(values.get(name, 1.0), len(part)) for part, values in parts])
        for name in names
    }
    length = length or round(points[-1].real * STEPS) / STEPS
    return make_example(Sample(points, drawn, channels), np.array([0j, length]), 1.0, **settings)
