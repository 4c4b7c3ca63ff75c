"""Pictures of borders, which the bundled styles are learned from just as an artist's are. A motif is about 1 long."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.interpolate import CubicSpline

import curve_stylize as cs
from curve_stylize.colouring import Colour, Colouring, to_linear
from curve_stylize.geometry.vectors import as_vectors
from curve_stylize.strokes import COLOURING, FILL_GROUP

from .pen import arc, chain, curve

Chance = np.random.Generator
_LINE = 0.016  # the radius of an outline
_TURN = np.linspace(0, 2 * np.pi, 28, endpoint=False)


@dataclass(frozen=True)
class Drawn:
    """One stroke. Colours are sRGB in hex, and a filled stroke is closed."""

    points: np.ndarray
    line: str | None
    fill: str | None = None
    radius: float | np.ndarray = _LINE
    is_hole: bool = False
    """In the fill of the stroke before it"""


def as_strokes(picture: list[Drawn], name: str) -> cs.Strokes:
    is_filled = np.array([stroke.fill is not None for stroke in picture])
    strokes = cs.Strokes.from_polylines(
        [as_vectors(stroke.points) for stroke in picture],
        closed=is_filled,
        radii=[stroke.radius for stroke in picture],
        filled=is_filled,
        lined=[stroke.line is not None for stroke in picture],
    )
    colourings = [Colouring(line=_linear(stroke.line), fill=_linear(stroke.fill), name=name) for stroke in picture]
    group = np.cumsum([not stroke.is_hole for stroke in picture]) * is_filled
    return strokes.with_stroke_data(**{COLOURING: np.array(colourings, object), FILL_GROUP: group})


def _linear(colour: str | None) -> Colour | None:
    if colour is None:
        return None
    linear = to_linear(np.array(list(bytes.fromhex(colour))) / 255)
    return (*linear.round(4), 1.0)


def _place(motif: list[Drawn], at: complex, factor: complex = 1) -> list[Drawn]:
    return [replace(stroke, points=at + factor * stroke.points) for stroke in motif]


def _mirror(motif: list[Drawn]) -> list[Drawn]:
    return [replace(stroke, points=stroke.points.conj()) for stroke in motif]


def _vary(chance: Chance, turn: float, size: float = 0.05) -> complex:
    return (1 + chance.uniform(-size, size)) * np.exp(1j * chance.uniform(-turn, turn))


def _oval(centre: complex, half_length: float, half_width: float, angle: float = 0.0, step: int = 1) -> np.ndarray:
    return centre + np.exp(1j * angle) * (half_length * np.cos(_TURN[::step]) + 1j * half_width * np.sin(_TURN[::step]))


def _ring(*points: complex, count: int = 40) -> np.ndarray:
    """A smooth closed line through the points."""
    spline = CubicSpline(range(len(points) + 1), np.array([*points, points[0]], complex), bc_type="periodic")
    return spline(np.linspace(0, len(points), count, endpoint=False))


def _with_mirror_image(half: np.ndarray) -> np.ndarray:
    """Close half an outline, whose ends lie on the x axis."""
    return np.concatenate([half, half[-2:0:-1].conj()])


def _leaf(length: float, line: str, fill: str) -> list[Drawn]:
    """From the origin, along x."""
    blade = _with_mirror_image(length * curve(0, 0.3 + 0.24j, 0.66 + 0.19j, 1, count=12))
    return [Drawn(blade, line, fill), Drawn(length * np.array([0.05, 0.68]) + 0j, line, radius=0.7 * _LINE)]


def hearts(chance: Chance) -> Iterator[Drawn]:
    half = curve(-0.36, -0.16 + 0.17j, 0.06 + 0.34j, 0.25 + 0.34j, 0.35 + 0.2j, 0.3 + 0.06j, 0.2, count=26)
    shine = Drawn(curve(0.08 + 0.25j, 0.19 + 0.265j, 0.265 + 0.2j, count=7), "fff1f1", radius=0.022)
    for index in range(6):
        is_large = index % 2 == 0
        heart = [Drawn(_with_mirror_image(half), "8f1d35", "e63950" if is_large else "ff9db1", radius=0.02), shine]
        yield from _place(heart, index, 1j * _vary(chance, 0.17) * (1.22 if is_large else 0.92))


def stars(chance: Chance) -> Iterator[Drawn]:
    corners = np.tile([0.47, 0.22], 5) * 1j * np.exp(2j * np.pi * np.arange(10) / 10)
    facets = [Drawn(np.array([0, corners[tip], corners[tip - 1]]), None, "f2a51a") for tip in range(0, 10, 2)]
    star = [Drawn(corners, None, "ffd84a"), *facets, Drawn(np.append(corners, corners[0]), "a8620d", radius=0.018)]
    for index in range(6):
        yield from _place(star, index, _vary(chance, 0.3) * (0.68 if index % 2 else 1.1))


def flowers(chance: Chance) -> Iterator[Drawn]:
    petals_by_flower = [("ffb3c7", "b8456b", 5), ("fffaf0", "8d7f6a", 8), ("b9a6f2", "5f4aa8", 6)]
    for index, (fill, line, count) in enumerate(petals_by_flower * 2):
        flower = []
        for side in (1, -1):
            heading = side * np.exp(0.8j) * _vary(chance, 0.15)
            flower += _place(_leaf(0.4, "2f6b3a", "7cbf62"), 0.17 * heading, heading)
        breadth = 0.72 / count
        petal = _with_mirror_image(
            curve(0.04, 0.17 + 0.72j * breadth, 0.29 + 0.95j * breadth, 0.365 + 0.5j * breadth, 0.385, count=12)
        )
        start = chance.uniform(0, 1)
        for angle in 2 * np.pi * (np.arange(count) + start) / count:
            flower += _place([Drawn(petal, line, fill, 0.012)], 0, np.exp(1j * angle) * _vary(chance, 0.05, 0.04))
        flower.append(Drawn(_oval(0, 0.1, 0.1, step=2), "b9770e", "ffcf3f", 0.012))
        yield from _place(flower, index, _vary(chance, 0.0))


def ivy(chance: Chance) -> Iterator[Drawn]:
    def stem(x: np.ndarray | float) -> np.ndarray:
        return x + 0.09j * np.sin(2 * np.pi * np.asarray(x))

    tips = [0.0, -0.1 + 0.27j, 0.26 + 0.38j, 0.66]
    hollows = [0.1 + 0.24j, 0.31 + 0.17j]
    half = chain(
        arc(tips[0], tips[1], -0.25, 6),
        curve(tips[1], 0.02 + 0.28j, hollows[0], count=4),
        curve(hollows[0], 0.16 + 0.32j, tips[2], count=5),
        curve(tips[2], 0.31 + 0.27j, hollows[1], count=5),
        curve(hollows[1], 0.48 + 0.12j, tips[3], count=7),
    )
    veins = [np.array([0.8 * tip, 0.03, 0.8 * np.conj(tip)]) for tip in tips[1:3]] + [np.array([0.03, 0.54]) + 0j]
    yield Drawn(stem(np.linspace(0, 4, 120)), "5c4a2e", radius=0.02)
    for index, fill in enumerate(["3f8f4a", "6db35a", "2f7a45", "57a552"] * 2):
        side = -1 if index % 2 else 1
        heading = np.exp(1.0j * side) * _vary(chance, 0.22, 0.14) * 0.85
        blade = [Drawn(_with_mirror_image(half), "1f4f2e", fill, 0.012)]
        blade += [Drawn(vein, "d5ecb4", radius=0.007) for vein in veins]
        stalk = Drawn(arc(0, 0.17, 0.2 * side, 5), "5c4a2e", radius=0.012)
        yield from _place([stalk, *_place(blade, 0.17)], stem(0.25 + index / 2), heading)


def bunting(chance: Chance) -> Iterator[Drawn]:
    for index, fill in enumerate(["ef5b5b", "ffc93c", "3fb8af", "f78fb3", "5b8def"] * 2):
        tip = chance.uniform(-0.06, 0.06) - 1j * chance.uniform(0.92, 1.0)
        flag = chain(arc(-0.42 + 0j, tip, -0.03, 6), arc(tip, 0.42 + 0j, -0.03, 6))
        spots = [Drawn(np.array([at]), "fffaf0", radius=0.045) for at in (-0.16 - 0.2j, 0.16 - 0.2j, -0.45j)]
        yield from _place([Drawn(flag, "4a3b38", fill), *(spots if index % 5 in (0, 2, 4) else [])], index + 0.5)
    yield Drawn(np.linspace(0, 10, 101) + 0j, "4a3b38", radius=0.028)


def chain_links(_chance: Chance) -> Iterator[Drawn]:
    def stadium(half_length: float, radius: float) -> np.ndarray:
        end = half_length - radius + radius * np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 11))
        return np.concatenate([end, -end])

    face_on = [
        Drawn(stadium(0.8, 0.46), "6b4a12", "e8b53a", 0.028),
        Drawn(stadium(0.56, 0.22), "6b4a12", "e8b53a", 0.028, is_hole=True),
        Drawn(curve(-0.6 + 0.23j, -0.45 + 0.33j, -0.2 + 0.35j, 0.1 + 0.35j, count=9), "fff2b8", radius=0.028),
    ]
    edge_on = [
        Drawn(stadium(0.72, 0.135), "6b4a12", "c98f1f", 0.028),
        Drawn(np.array([-0.5, 0.0]) + 0.03j, "fff2b8", radius=0.028),
    ]
    for index in range(4):
        yield from _place(face_on, 2 * index)
    for index in range(4):
        yield from _place(edge_on, 2 * index + 1)


def braid(chance: Chance) -> Iterator[Drawn]:
    """A plait's locks each run from an edge to the middle, where the next lies over them."""
    outer = curve(-0.75 + 0.42j, -0.3 + 0.58j, 0.3 + 0.42j, 0.95 - 0.2j, count=16)
    inner = curve(0.95 - 0.2j, 0.3 - 0.22j, -0.3 + 0.05j, -0.75 + 0.42j, count=14)
    for index, fill in enumerate(["c8763a", "e09a52", "a85a2a"] * 4):
        lock = [Drawn(chain(outer, inner)[:-1], "55290f", fill, 0.024)]
        for height in (0.0, 0.16):
            hair = curve(-0.38 + 0.27j, 0.05 + 0.13j, 0.42 - 0.07j, count=8) + 1j * height + chance.uniform(0, 0.12)
            lock.append(Drawn(hair, "55290f", radius=0.014 * np.sin(np.linspace(0.3, 2.9, len(hair)))))
        yield from _place(_mirror(lock) if index % 2 else lock, 0.55 * index)


def lace(_chance: Chance) -> Iterator[Drawn]:
    thread, cloth = "a9778a", "fff4f2"
    sweep = np.exp(1j * np.linspace(np.pi, 0, 8))
    picots = chain(*(arc(0.48 * one, 0.48 * other, 0.75, 7) for one, other in pairwise(sweep)))
    fan = [Drawn(picots, thread, cloth, 0.011)]
    for heading in np.exp(1j * np.pi * (np.arange(7) + 0.5) / 7):
        fan.append(Drawn(heading * np.array([0.22, 0.35]), "d9a9ba", radius=np.array([0.016, 0.038])))
        fan.append(Drawn(np.array([0.475 * heading]), thread, radius=0.024))
    fan.append(Drawn(arc(-0.15 + 0j, 0.15 + 0j, 1, 11), thread, radius=0.011))
    for index in range(4):
        yield from _place(fan, index + 0.5)
    yield Drawn(np.linspace(0, 4, 81) + 0j, thread, radius=0.02)
    for side in (1, -1):
        x = np.linspace(0, 4, 161)
        yield Drawn(x - 0.085j + side * 0.05j * np.sin(4 * np.pi * x), thread, radius=0.009)


def footprints(chance: Chance) -> Iterator[Drawn]:
    outline = (-0.45, -0.36 + 0.11j, -0.1 + 0.13j, 0.14 + 0.18j, 0.26 + 0.06j, 0.27 - 0.1j, 0.12 - 0.15j, -0.03 - 0.03j)
    sole = _ring(*outline, -0.2 - 0.05j, -0.38 - 0.1j)
    toes = [
        (0.395 - 0.1j, 0.062),
        (0.385 + 0.02j, 0.04),
        (0.35 + 0.1j, 0.036),
        (0.3 + 0.17j, 0.032),
        (0.23 + 0.225j, 0.028),
    ]
    left = [
        Drawn(sole, None, "8a6a4c"),
        *(Drawn(_oval(at, 1.25 * size, size, step=2), None, "8a6a4c") for at, size in toes),
    ]
    for index in range(6):
        foot = _place(left, 0.24j, np.exp(0.12j) * _vary(chance, 0.07, 0.01))
        yield from _place(_mirror(foot) if index % 2 else foot, index)


def paw_prints(chance: Chance) -> Iterator[Drawn]:
    pad = _ring(
        0.05, -0.03 + 0.11j, -0.15 + 0.19j, -0.24 + 0.12j, -0.22, -0.24 - 0.12j, -0.15 - 0.19j, -0.03 - 0.11j, count=32
    )
    toes = [
        _oval(0.34 * np.exp(1j * angle) - 0.12, 0.095, 0.066, 0.7 * angle, step=2) for angle in (-0.9, -0.3, 0.3, 0.9)
    ]
    paw = [Drawn(part, None, "4b3a34") for part in (pad, *toes)]
    for index in range(6):
        yield from _place(paw, index + 0.27j * (-1) ** index, 1.15 * _vary(chance, 0.14, 0.02))


def fairy_lights(chance: Chance) -> Iterator[Drawn]:
    wire = "24523a"
    glass = _with_mirror_image(curve(0.17 + 0j, 0.19 + 0.08j, 0.34 + 0.15j, 0.55 + 0.085j, 0.66, count=14))
    socket = np.array([0.02 - 0.06j, 0.2 - 0.075j, 0.2 + 0.075j, 0.02 + 0.06j])
    shine = Drawn(curve(0.29 + 0.07j, 0.37 + 0.085j, 0.47 + 0.06j, count=6), "ffffff", radius=0.016)
    colours = [("ff5a5f", "a82832"), ("ffd23f", "b8860b"), ("4cc9f0", "1d6f9c"), ("7ae582", "2c8a45")]
    for index, (fill, line) in enumerate(colours * 2):
        bulb = [Drawn(glass, line, fill, 0.013), shine, Drawn(socket, wire, wire)]
        yield from _place(bulb, index + 0.5, 1.2j * (-1) ** index * _vary(chance, 0.35, 0.0))
    x = np.linspace(0, 8, 241)
    for side in (1, -1):
        yield Drawn(x + side * 0.07j * np.sin(2 * np.pi * x), wire, radius=0.022)


BORDERS = {
    "hearts": (hearts, "Red and pink hearts", 0.055),
    "stars": (stars, "Gold stars, large and small", 0.055),
    "flowers": (flowers, "Blossoms and daisies, each with two leaves", 0.058),
    "ivy": (ivy, "A winding stem with veined leaves", 0.03),
    "bunting": (bunting, "Party flags on a string", 0.05),
    "chain": (chain_links, "Gold links, face on and edge on", 0.036),
    "braid": (braid, "A plait of three locks", 0.024),
    "lace": (lace, "Scalloped fans on a twisted edge", 0.065),
    "footprints": (footprints, "Bare feet, which walk the way that you draw", 0.055),
    "paw-prints": (paw_prints, "An animal's tracks, which run the way that you draw", 0.045),
    "fairy-lights": (fairy_lights, "Coloured bulbs on a twisted wire", 0.055),
}
"""For each preset, its picture, its description and its proportion."""
