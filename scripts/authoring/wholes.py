"""Styles that take a stroke as a whole: leaves and shapes."""

import itertools

import numpy as np
from numpy.random import Generator

import curve_stylize as cs
from curve_stylize.geometry.vectors import as_vectors
from curve_stylize.style.examples import Example
from curve_stylize.style.learning.samples import Sample
from curve_stylize.style.learning.simplification import make_example
from curve_stylize.style.readings.outline import MOTIFS_A_HALF

from .pen import arc, chain, curve, line


def _margin(points: np.ndarray) -> Example:
    """Bend a margin, written along x from the base at 0 to the tip, round half a plain leaf."""
    guide = arc(0, 1, 0.5, 129)
    guide *= MOTIFS_A_HALF / np.abs(np.diff(guide)).sum()
    along = np.linspace(0, MOTIFS_A_HALF, len(guide))
    heading = np.gradient(guide) / np.abs(np.gradient(guide))
    foot = points.real.clip(0, MOTIFS_A_HALF)
    bent = np.interp(foot, along, guide) + (points - foot) * np.interp(foot, along, heading)
    return make_example(Sample(bent, np.ones(len(bent), bool), {}), guide, 1.0, foot)


def _toothed(edges: np.ndarray, tooth: callable, height: float) -> Example:
    """Smooth at the base, toothed between `edges` and drawn out to a point. Teeth are largest near the middle."""
    teeth = [
        start
        + (shape := tooth()).real * (stop - start)
        + 1j * shape.imag * height * np.sin(np.pi * (0.12 + 0.8 * start / MOTIFS_A_HALF))
        for start, stop in itertools.pairwise(edges)
    ]
    return _margin(chain(arc(0, edges[0], 0.08), *teeth, arc(edges[-1], MOTIFS_A_HALF, -0.12)))


def leaves(chance: Generator) -> cs.Style:
    def serration() -> np.ndarray:
        tip = chance.uniform(0.95, 1.08) + 1j * chance.uniform(0.85, 1.1)
        return chain(arc(0, tip, 0.12, 8), line(tip, 1))

    def double() -> np.ndarray:
        return chain(arc(0, 0.42 + 0.7j, 0.1, 6), arc(0.42 + 0.35j, 1.03 + 1.1j, 0.1, 6), line(1.03 + 1.1j, 1))

    margins = [
        _toothed(np.linspace(0.75, 7.125, 11), serration, 0.3),
        _toothed(np.linspace(0.875, 7, 8), serration, 0.45),
        _toothed(np.linspace(0.75, 7, 6), double, 0.55),
        _toothed(np.linspace(1, 7, 6), serration, 0.7),
    ]
    return cs.Style(examples=tuple(margins), reading="outline")


def oak(chance: Generator) -> cs.Style:
    def lobed(count: int) -> Example:
        edges, knots = np.linspace(0.5, 7.4, count + 1), [0j]
        for start, stop in itertools.pairwise(edges):
            height = chance.uniform(0.85, 1.1) * np.sin(np.pi * (0.2 + 0.62 * start / MOTIFS_A_HALF))
            lobe = np.array([0.25 - 0.05j, 0.55 + 0.42j, 0.85 + 0.45j, 0.88 + 0j, 0.9 - 0.42j, 1.05 - 0.45j])
            knots += list(start + lobe.real * (stop - start) + 1j * (lobe.imag + 0.38) * height)
        return _margin(curve(*knots[:-1], 7.6 + 0.06j, MOTIFS_A_HALF, count=260))

    return cs.Style(examples=tuple(lobed(count) for count in (4, 4, 5)), reading="outline")


def holly(chance: Generator) -> cs.Style:
    def spiny(count: int) -> Example:
        tips = np.linspace(0, MOTIFS_A_HALF, count + 1) + 0j
        tips[1:-1] += 1j * chance.uniform(0.35, 0.5, count - 1) + chance.uniform(0, 0.25, count - 1)
        return _margin(chain(*(arc(start, stop, -0.55 if start else -0.2) for start, stop in itertools.pairwise(tips))))

    return cs.Style(examples=tuple(spiny(count) for count in (4, 5, 5)), reading="outline")


def shapes(_: Generator) -> cs.Style:
    def polygon(corners: int) -> np.ndarray:
        return np.exp(1j * (2 * np.pi * (np.arange(corners) + 0.5) / corners - np.pi / 2))

    star = np.repeat(polygon(5), 2) * np.tile([1, 0.42 * np.exp(0.2j * np.pi)], 5)
    closed = [polygon(4), polygon(3), polygon(64), polygon(5), polygon(6), star, polygon(5)[[0, 2, 4, 1, 3]]]
    lines = [*closed, line(0, 1), arc(0, 1, 0.35, 17), arc(0, 1, 1, 25)]
    return cs.learn(
        cs.Strokes.from_polylines(map(as_vectors, lines), np.arange(len(lines)) < len(closed)), reading="shape"
    ).changed(proportion=cs.Style.proportion)
