"""Ordinary borders as an artist would draw them, each with a pen's jitter."""

from dataclasses import dataclass, replace

import numpy as np

import curve_stylize as cs
from curve_stylize.colouring import Colouring
from curve_stylize.geometry.vectors import as_vectors
from curve_stylize.strokes import COLOURING

BLACK = (0.0, 0.0, 0.0, 1.0)
INK = Colouring(line=BLACK)
RED = Colouring(line=(0.7, 0.04, 0.05, 1.0), name="Red")
GREY = Colouring(line=(0.12, 0.12, 0.14, 1.0), name="Grey")
LEAF = Colouring(line=BLACK, fill=(0.1, 0.55, 0.08, 1.0), name="Leaf")
BLOT = Colouring(line=BLACK, fill=BLACK)

_T = np.linspace(0, 1, 60)
_TURN = 2 * np.pi * _T
_LONG = np.linspace(0, 1, 240)
HEART = (16 * np.sin(_TURN) ** 3 + 1j * np.cos(np.outer(_TURN, [1, 2, 3, 4])) @ [13, -5, -2, -1]) / 32
STAR = np.interp(np.linspace(0, 5, 61), np.arange(6), 0.5j * np.exp(0.8j * np.pi * np.arange(6)))


@dataclass(frozen=True)
class Line:
    points: np.ndarray
    colouring: Colouring = INK
    radius: float | np.ndarray = 0.025


def oval(width, height):
    return width / 2 * np.cos(_TURN) + 0.5j * height * np.sin(_TURN)


def row(shape, count, pitch, chance):
    """No two are the same size, lean the same way or stand at the same distance."""
    places = pitch * (np.arange(count) + chance.normal(0, 0.025, count)) + 1j * chance.normal(0, 0.025, count)
    return [place + shape * chance.uniform(0.93, 1.07) * np.exp(1j * chance.normal(0, 0.05)) for place in places]


def uneven(chance):
    """From 0 to 1, at a pace that drifts."""
    return _LONG + 0.008 * np.sin(np.pi * _LONG) * np.sin(9 * _LONG + chance.uniform(0, 6))


def hearts(chance):
    return [Line(points) for points in row(HEART, 5, 1.4, chance)]


def stars(chance):
    return [Line(points) for points in row(STAR, 5, 1.4, chance)]


def chain(chance):
    links = [oval(1.3, 0.62) if index % 2 == 0 else oval(1.1, 0.25) for index in range(7)]
    return [Line(link + 0.95 * index + chance.normal(0, 0.02)) for index, link in enumerate(links)]


def lace(chance):
    arches = [7 * _LONG + 1j * height * np.abs(np.sin(5 * np.pi * uneven(chance))) for height in (0.7, 0.35)]
    beads = row(oval(0.22, 0.22) + 0.7 + 1j, 5, 1.4, chance)
    return [Line(points) for points in (7 * _LONG + 0j, *arches, *beads)]


def braid(chance):
    return [
        Line(7 * _LONG + 0.3j * side * np.sin(8 * np.pi * uneven(chance)), colouring, 0.06)
        for side, colouring in ((1, RED), (-1, GREY))
    ]


def branch(chance):
    blade = (_T[::2] + 0.3j * np.sin(np.pi * _T[::2])) * 0.95
    leaf = np.append(blade, blade[::-1].conj()) * np.exp(0.95j)
    leaves = [
        (leaf.conj() if index % 2 else leaf) * chance.uniform(0.9, 1.1) + 0.4 + 0.82 * index + chance.normal(0, 0.03)
        for index in range(8)
    ]
    return [Line(7 * _LONG + 0j, radius=0.04), *(Line(points, LEAF) for points in leaves)]


def footprints(chance):
    places = [1.4 * index + 0.35j * (-1) ** index + chance.normal(0, 0.03) for index in range(5)]
    return [Line(place + part, BLOT) for place in places for part in (oval(0.55, 0.3), oval(0.2, 0.2) - 0.48)]


def triple(chance):
    waves = [np.sin(chance.uniform(5, 10) * _LONG + 2.1 * index) for index in range(3)]
    return [Line(chance.normal(0, 0.1) + 7 * _LONG + 0.13j * wave, radius=0.012) for wave in waves]


def pressure(chance):
    return [Line(7 * _LONG + 0j, radius=0.02 + 0.07 * np.sin(5 * np.pi * uneven(chance)) ** 2)]


def one_heart(_chance):
    return [Line(HEART)]


def one_loop(_chance):
    along = 2 * _T - 1
    return [Line(0.8 * along - 0.85 * np.sin(np.pi * along) * np.exp(-4 * along**2) + 0.8j * np.exp(-7 * along**2))]


SEEN_AS = {
    hearts: "row",
    stars: "row",
    chain: "row",
    lace: "strands",
    braid: "strands",
    branch: "strands",
    footprints: "row",
    triple: "strands",
    pressure: "line",
    one_heart: "motif",
    one_loop: "repeat",
}


def shake(points, chance):
    """A slow drift of the hand, and the tablet's own noise."""
    along = np.linspace(0, 1, len(points))[:, None]
    drift = np.sin(along * chance.uniform(3, 14, 3) + chance.uniform(0, 6, 3)) @ (
        chance.normal(0, 0.007, (3, 2)) @ [1, 1j]
    )
    return points + drift + chance.normal(0, 0.002, (len(points), 2)) @ [1, 1j]


def draw(border, seed=0, place=lambda points: points):
    """`place` moves or bends the whole picture."""
    chance = np.random.default_rng(seed)
    return as_strokes([replace(line, points=place(shake(line.points, chance))) for line in border(chance)])


def as_strokes(lines):
    filled = [line.colouring.fill is not None for line in lines]
    radii = [line.radius for line in lines]
    strokes = cs.Strokes.from_polylines([as_vectors(line.points) for line in lines], filled, radii=radii, filled=filled)
    return strokes.with_stroke_data(**{COLOURING: np.array([line.colouring for line in lines], object)})


def bend(radius):
    """Onto a circle, with the picture's upper side outward."""
    return lambda points: 1j * (radius + points.imag) * np.exp(-1j * points.real / radius)
