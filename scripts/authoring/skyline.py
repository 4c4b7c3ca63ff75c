"""Buildings that stay upright, on level, sloping and vertical guides."""

import numpy as np
from numpy.random import Generator

from curve_stylize.style.examples import Example
from curve_stylize.style.learning.samples import Sample
from curve_stylize.style.learning.simplification import make_example

from .pen import arc, chain, line, spans

_UPRIGHT = {"absolute": True, "stiffness": 3000.0}


def _roof(chance: Generator, width: float, tall: bool) -> np.ndarray:
    """From the top of the left wall, at 0, to the top of the right one."""

    def tiers(*corners: complex) -> np.ndarray:
        left = np.array(corners).real * width + 1j * np.array(corners).imag
        return line(0, *left, *(width - left.conj())[::-1], width)

    kind = (
        chance.choice(["flat", "step", "mast", "spire", "dome", "slant"], p=[0.15, 0.25, 0.25, 0.15, 0.1, 0.1])
        if tall
        else chance.choice(["flat", "gable", "shed"], p=[0.65, 0.15, 0.2])
    )
    return {
        "flat": line(0, width),
        "step": tiers(0.22, 0.22 + 0.22j),
        "mast": tiers(0.2, 0.2 + 0.18j, 0.5 + 0.18j, 0.5 + 0.55j),
        "spire": tiers(0.18, 0.18 + 0.12j, 0.5 + 0.6j),
        "dome": chain(line(0, 0.14 * width), arc(0.14 * width, 0.86 * width, 0.95, 12), line(0.86 * width, width)),
        "slant": line(0, width + 0.3j, width),
        "gable": tiers(0.5 + 0.28j),
        "shed": line(0, 0.2 * width, 0.2 * width + 0.16j, 0.5 * width + 0.16j, 0.5 * width, width),
    }[kind]


def _street(chance: Generator, slope: float, count: int) -> Example:
    """Each motif is a tower and a lower house, beside a guide that climbs at `slope` degrees."""
    heading, parts = np.exp(1j * np.radians(slope)), []
    rise = max(heading.real - 0.2, 0) / 0.8
    for start, width in spans(chance.uniform(0.75, 1.3, count)):
        first, last, across = start * heading, (start + width) * heading, width * heading.real
        tower, tall = across * chance.uniform(0.5, 0.66), chance.random() < 0.55 and slope < 50
        top = first + 1j * (
            (last - first).imag * 0.75 + rise * (chance.uniform(0.5, 0.85) if tall else chance.uniform(0.2, 0.45))
        )
        low = first + tower + 1j * ((last - first).imag * 0.6 - rise * chance.uniform(0.0, 0.4))
        roof = _roof(chance, tower, tall) if slope < 50 else line(0, tower)
        parts += [line(first, top), top + roof, line(top + tower, low, low + across - tower, last)]
    points = chain(*parts)
    return make_example(Sample(points, np.ones(len(points), bool), {}), np.array([0, count * heading]), 1.0, **_UPRIGHT)


def _wall(chance: Generator, count: int) -> Example:
    parts = []
    for start, width in spans(chance.uniform(0.8, 1.2, count)):
        ledge, low, high = (
            chance.choice([-1, 1]) * chance.uniform(0.12, 0.22),
            start + 0.25 * width,
            start + 0.75 * width,
        )
        parts.append(line(1j * start, 1j * low, 1j * low + ledge, 1j * high + ledge, 1j * high, 1j * (start + width)))
    points = chain(*parts)
    return make_example(Sample(points, np.ones(len(points), bool), {}), np.array([0, count * 1j]), 1.0, **_UPRIGHT)


def skyline(chance: Generator) -> list[Example]:
    sloping = [_street(chance, slope, count) for slope, count in ((30, 6), (60, 4))]
    return [_street(chance, 0, 16), *sloping, *(example.mirror() for example in sloping), _wall(chance, 4)]
