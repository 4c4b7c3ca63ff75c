"""Measure how well Quick, Draw! doodles are learned, four in a row and one alone, and put whole on a long line."""

from pathlib import Path

import datasets
import numpy as np
from scipy.spatial import KDTree
from sheets import sheet

import curve_stylize as cs
from curve_stylize.geometry.vectors import as_complex, as_vectors
from curve_stylize.library import learned_recipe

TOLERANCE = 0.06  # of a doodle's size
TRIALS = 8  # of each kind, for each category
_LINE = 24  # in doodles' sizes
_SPACING = 0.02  # the same, between the points that are compared


def lay_out(doodles: list[cs.Strokes], chance: np.random.Generator) -> list[cs.Strokes]:
    """In a row, with small and uneven gaps, and standing on one line or centred on it."""
    placed, left = [], 0.0
    usual_gap, share_below = chance.uniform(0.1, 0.5), chance.choice([0, 0.5])
    for doodle in doodles:
        width, height, _ = np.ptp(doodle.positions, axis=0)
        shift = [left, chance.normal(0, 0.03) - share_below * height, 0]
        placed.append(cs.Strokes.from_polylines([line + shift for line in doodle.polylines()]))
        left += width + usual_gap * chance.uniform(0.5, 1.5)
    return placed


def ink_of(strokes: cs.Strokes) -> list[np.ndarray]:
    spots, distance = strokes.arc.space_evenly((strokes.arc.length / _SPACING).astype(int) + 2)
    return spots.split(as_complex(strokes.arc.locate(spots.run_index, distance).read(strokes.positions)))


def carries_whole(result: cs.Strokes, doodles: list[cs.Strokes]) -> bool:
    """Whether every stroke of the result is in a complete copy of one of the doodles, moved but not turned."""
    lines = ink_of(result)
    tree = KDTree(as_vectors(np.concatenate(lines)))
    is_explained = np.zeros(len(lines), bool)
    for doodle in doodles:
        parts = ink_of(doodle)
        ink, longest = np.concatenate(parts), max(parts, key=len)
        own_tree = KDTree(as_vectors(ink))
        for line in lines:
            shift = _middle(line) - _middle(longest)
            if abs(np.ptp(line.real) - np.ptp(longest.real)) > 2 * TOLERANCE:
                continue
            if tree.query(as_vectors(ink + shift))[0].max() < TOLERANCE:
                is_explained |= [own_tree.query(as_vectors(other - shift))[0].max() < TOLERANCE for other in lines]
    return bool(is_explained.all()) and len(lines) > len(doodles)


def _middle(points: np.ndarray) -> complex:
    return complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max()) / 2


def redraw(example: cs.Strokes) -> cs.Strokes:
    style = cs.learn(example)
    line = cs.Strokes.from_polylines([[[0, 0], [_LINE, 0]]])
    return cs.apply(line, learned_recipe(style).changed(size=style.size))


def doodles(data: Path, out: Path) -> None:
    categories = sorted(path.stem for path in (data / "quickdraw").glob("*.ndjson"))
    chance, cells = np.random.default_rng(0), []
    for count, label in ((4, "four in a row"), (1, "one alone")):
        passed = {}
        for category in categories:
            sketches = datasets.sketches(data, category)
            passed[category] = 0
            for trial in range(TRIALS):
                placed = lay_out([sketches[index] for index in chance.choice(len(sketches), count, False)], chance)
                try:
                    result = redraw(cs.Strokes.join(placed))
                except cs.StylizeError:
                    continue
                passed[category] += carries_whole(result, placed)
                if count > 1 and not trial:
                    cells.append(result)
        for half, names in (("tuned on", categories[::2]), ("others", categories[1::2])):
            share = sum(passed[name] for name in names)
            missed = ", ".join(f"{name} {passed[name]}" for name in names if passed[name] < TRIALS)
            print(f"doodles, {label}, {half}: {share} of {TRIALS * len(names)} whole; short of {TRIALS}: {missed}")
    sheet(out / "doodles.png", cells, 2, (800, 60))
