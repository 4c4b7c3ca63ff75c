"""Generated drawings whose grouping is known: hatching and double lines, which stay apart, and overdrawn lines."""

import numpy as np

from curve_stylize import Strokes

_ALONG = np.linspace(0, 1, 40)
Lines = list[np.ndarray]


def _wobble(chance: np.random.Generator, size: float) -> np.ndarray:
    """A slow drift of the hand along one stroke."""
    return size * sum(
        chance.normal() * np.cos(np.pi * wave * _ALONG + chance.uniform(0, 7)) / wave for wave in (1, 2, 3)
    )


def _arc(length: float, turn: float, along: np.ndarray, aside: np.ndarray | float) -> np.ndarray:
    """Points at the fractions `along` an arc that turns by so many radians, and `aside` from it."""
    radius = length / turn
    return 1j * radius - 1j * (radius - aside) * np.exp(1j * turn * (along - 0.5))


def _bend(chance: np.random.Generator, most: float) -> float:
    return chance.choice([1e-4, chance.uniform(0.01, most)])


def hatching(chance: np.random.Generator) -> Lines:
    length = np.exp(chance.uniform(np.log(0.05), np.log(0.8)))
    spacing = np.exp(chance.uniform(np.log(0.006), np.log(0.04)))
    looseness = chance.choice([0, 0.05, 0.1, 0.16])
    turn, slant = _bend(chance, 0.7), chance.choice([0, chance.uniform(-1, 1)])
    lines = []
    for row in range(chance.integers(4, 16)):
        along = _ALONG * (1 + chance.normal() * looseness) + chance.normal() * looseness / 2
        lines.append(_arc(length, turn, along, _wobble(chance, looseness * spacing)) + row * spacing * (1j + slant))
    if chance.random() < 0.3:
        middle = np.mean(lines)
        lines += [(line - middle) * np.exp(1.3j) + middle for line in lines]
    return lines


def double_line(chance: np.random.Generator) -> Lines:
    length = chance.uniform(0.2, 1.5)
    spacing = np.exp(chance.uniform(np.log(0.009), np.log(0.05)))
    looseness = chance.choice([0, 0.04, 0.08])
    turn = min(chance.choice([_bend(chance, 2), 2 * np.pi]), length / spacing / 5)
    rows = range(chance.choice([2, 2, 2, 3]))
    return [_arc(length, turn, _ALONG, row * spacing + _wobble(chance, looseness * spacing)) for row in rows]


def overdrawn_line(chance: np.random.Generator) -> Lines:
    length, turn = chance.uniform(0.3, 1.5), _bend(chance, 4)
    stray = np.exp(chance.uniform(np.log(0.0005), np.log(0.008)))
    if chance.random() < 0.2:  # copies, a hair apart
        return [_arc(length, turn, _ALONG, row * stray / 2) for row in range(chance.integers(2, 5))]
    if chance.random() < 0.6:
        spans = chance.normal([0, 1], 0.03, (chance.integers(2, 6), 2))
    else:  # feathered
        starts = np.linspace(0, 1, chance.integers(4, 14))
        spans = np.column_stack([starts, starts + starts[1] * chance.uniform(1.3, 3)]) / 1.5
        stray /= 2
    return [_arc(length, turn, start + (stop - start) * _ALONG, _wobble(chance, stray)) for start, stop in spans]


def rough_figure(chance: np.random.Generator) -> tuple[Strokes, np.ndarray]:
    """One large ring or curve in loose strokes, which may lie far apart since nothing else is near."""
    is_ring = chance.random() < 0.6
    sweep = 2 * np.pi if is_ring else chance.uniform(2, 5)
    length = np.exp(chance.uniform(np.log(0.4), np.log(3)))
    count = int(sweep / length * chance.uniform(1.25, 3)) + 2
    stray = chance.uniform(0.004, 0.018)
    shingling = chance.choice([0, chance.uniform(-1.5, 1.5)])  # each stroke starts inside the one before
    lobes, depth, squash = chance.integers(2, 5), chance.uniform(0, 0.1), chance.uniform(0.6, 1)
    lines = []
    for start in (np.arange(count) + chance.normal(0, 0.15, count)) * (sweep - length * (not is_ring)) / count:
        angle = start + length * chance.uniform(0.85, 1.15) * _ALONG
        flattening = chance.uniform(0, 2) * stray * (2 * _ALONG - 1) ** 2
        tilt = shingling * stray * (2 * _ALONG - 1)
        radius = 0.5 + depth * np.cos(lobes * angle) + _wobble(chance, stray) + flattening + tilt
        lines.append(np.column_stack([radius * np.cos(angle), squash * radius * np.sin(angle)]))
    return Strokes.from_polylines(lines), np.zeros(count, int)


def generate(chance: np.random.Generator) -> tuple[Strokes, np.ndarray]:
    """A drawing about 1 across, and the number of the line that each stroke is of."""
    if chance.random() < 0.25:
        return rough_figure(chance)
    lines: Lines = []
    labels: list[int] = []
    count = chance.choice([1, 1, 2, 3])
    for index in range(count):
        author = (hatching, double_line, overdrawn_line)[chance.integers(3)]
        made = author(chance)
        labels += [len(lines) + (0 if author is overdrawn_line else row) for row in range(len(made))]
        top = max((line.imag.max() for line in lines), default=0) + 0.08 * index
        lines += [line + 1j * (top - np.imag(made).min()) for line in made]
    if chance.random() < 0.6:  # an outline round it all
        middle = np.mean(lines)
        labels.append(len(lines))
        lines.append(middle + max(np.abs(np.array(lines) - middle).max() + 0.06, 0.5) * np.exp(6.2j * _ALONG))
    return Strokes.from_polylines([np.column_stack([line.real, line.imag]) for line in lines]), np.array(labels)
