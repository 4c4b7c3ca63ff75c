"""Measure the results on real drawings, and make contact sheets to look at.

Usage: python scripts/evaluate.py DATA OUT [SECTION...]
The figures for single lines are taken with `whole_drawing` off.
"""

import sys
from dataclasses import replace
from pathlib import Path

import datasets
import numpy as np
from doodles import doodles
from drawing_sections import clean_up, drawing_sheets, drawings, fills
from kinks import count_kinks
from pen_figures import down_over_up, nib_overlaps
from scipy.spatial import KDTree
from sheets import sheet

import curve_stylize as cs
from curve_stylize.animation.schedule import make_schedule
from curve_stylize.geometry.nib_walk import HAIRLINE
from curve_stylize.geometry.vectors import as_complex, as_vectors, turn
from curve_stylize.library import Library

SIZE = 0.04
NIB_STROKES = 40  # about so many of each drawing are measured, since exact areas are slow


def along(strokes: cs.Strokes, spacing: float) -> list[np.ndarray]:
    spots, distance = strokes.arc.space_evenly((strokes.arc.length / spacing).astype(int) + 2)
    return spots.split(strokes.arc.locate(spots.run_index, distance).read(strokes.positions))


def gaps(result: cs.Strokes, source: cs.Strokes, spacing: float) -> list[np.ndarray]:
    """For each result, the distances from points all along it to its source."""
    trees = [KDTree(line) for line in along(source, spacing / 3)]
    return [trees[own].query(line)[0] for own, line in zip(result.source, along(result, spacing), strict=True)]


def detail(result: cs.Strokes, source: cs.Strokes, size: float) -> tuple[float, float]:
    """The RMS distance from the source in sizes, and the share of length added."""
    rms = np.sqrt(np.mean(np.concatenate(gaps(result, source, size / 20)) ** 2)) / size
    return rms, result.arc.length.sum() / source.arc.length.sum() - 1


def example_detail(style: cs.Style) -> tuple[float, float]:
    lines = ([as_vectors(getattr(example, part)) for example in style.examples] for part in ("points", "guide"))
    return detail(*map(cs.Strokes.from_polylines, lines), 1.0)


def long_strokes(data: Path) -> cs.Strokes:
    strokes = cs.Strokes.join(datasets.sketches(data))
    extent = np.linalg.norm(strokes.runs.max(strokes.positions) - strokes.runs.min(strokes.positions), axis=1)
    chosen = strokes.select((strokes.arc.length > 25 * SIZE) & (strokes.arc.length < 4 * extent))
    return replace(chosen, pattern=np.arange(len(chosen)))


def motifs(result: cs.Strokes, name: str) -> float:
    """Counted from the result's own turns: teeth, loops or cusps."""
    count = 0.0
    for line in result.polylines():
        edges = np.diff(as_complex(line))
        bends = turn(*(edges[np.abs(edges) > 1e-6][part] for part in (slice(-1), slice(1, None))))
        count += {
            "zigzag": (np.abs(bends) > 1).sum() / 2,
            "cloud": (np.abs(bends) > 1.3).sum(),
            "curls": abs(bends.sum()) / (2 * np.pi),
        }[name]
    return count


def styles(data: Path, out: Path) -> None:
    sketches, long = datasets.sketches(data), long_strokes(data)
    source = cs.Strokes.join(sketches)
    print(f"{len(source):,} strokes at size {SIZE}; amplitude and motifs over the examples', on {len(long)} long ones")
    for name in Library().paths():
        recipe = cs.preset(name, size=SIZE, whole_drawing=False)
        sheet(
            out / f"{name}.png",
            [cs.apply(drawing, cs.preset(name)) for drawing in sketches[3 :: len(sketches) // 24][:24]],
            6,
            (260, 260),
        )
        if recipe.style is None or recipe.style.reading != "pattern":
            continue
        result = cs.apply(source, recipe)
        assert np.isfinite(result.positions).all() and len(np.unique(result.source)) == len(source)
        line = f"{name:14} strays {max(map(np.max, gaps(result, source, SIZE / 4))) / SIZE:.2f} sizes"
        if len(result) == len(source):
            ends = max(
                np.abs(result.positions[getattr(result.runs, end)] - source.positions[getattr(source.runs, end)]).max()
                for end in ("first", "last")
            )
            on_long = cs.apply(long, recipe)
            amplitude = detail(on_long, long, SIZE)[0] / example_detail(recipe.style)[0]
            line += f", ends move {ends:.0e}, amplitude {amplitude:.2f}"
            if name in ("zigzag", "curls", "cloud"):
                line += f", motifs {motifs(on_long, name) * SIZE / long.arc.length.sum():.2f}"
        if name == "skyline":
            level = cs.apply(cs.Strokes.from_polylines([[[0, 0], [100 * SIZE, 0]]]), recipe).positions[:, 1]
            line += f", towers on a level line {np.count_nonzero(np.diff(level > 0.15 * SIZE)) / 200:.2f}"
        print(line)


def ink(data: Path, _out: Path) -> None:
    result, found = (
        cs.apply(cs.Strokes.join(datasets.sketches(data)), cs.preset("ink", size=SIZE, whole_drawing=False)),
        [],
    )
    for points, radius, time in zip(
        result.polylines(), result.runs.split(result.radius), result.runs.split(result.time), strict=True
    ):
        step = np.linalg.norm(np.diff(points, axis=0), axis=1)
        middle = (step > 0) & (np.abs(step.cumsum() / (step.sum() or 1) - 0.45) < 0.3)
        if middle.sum() > 8 and np.ptp(radius[1:][middle]):
            found.append(np.corrcoef((radius[1:] + radius[:-1])[middle], step[middle] / np.diff(time)[middle])[0, 1])
    print(f"ink: median correlation of radius with speed {np.median(found):.2f}, on {len(found)} strokes")


def character(data: Path, out: Path) -> None:
    long, cells = long_strokes(data), []
    for name, examples in (datasets.coastlines(data) | {"grapevine": datasets.leaf_margins(data)}).items():
        recipe = cs.Recipe(style=cs.learn(examples), size=SIZE, whole_drawing=False)
        amplitude, added = np.divide(detail(cs.apply(long, recipe), long, SIZE), example_detail(recipe.style))
        line = cs.apply(cs.Strokes.from_polylines([[[0, 0], [200 * SIZE, 0]]]), recipe)
        height = along(line, line.arc.length[0] / 8000)[0][:, 1]
        likeness = np.correlate(height - height.mean(), height - height.mean(), "full")[len(height) - 1 :]
        print(
            f"{name:14} amplitude {amplitude:.2f}, added length {added:.2f}, "
            f"likeness to itself 2 to 20 motifs on {likeness[80:800].max() / likeness[0]:.2f}"
        )
        cells += [
            cs.apply(datasets.sketches(data, "cloud")[0], recipe.changed(size=0.08, seed=seed, width=0.5))
            for seed in (0, 1)
        ]
    sheet(out / "character.png", cells, 4, (380, 280))


def shapes(data: Path, _out: Path) -> None:
    recipe = cs.preset("shapes", whole_drawing=False)
    for category, corners in (("square", 4), ("triangle", 3), ("circle", 0)):
        single = [drawing for drawing in datasets.sketches(data, category) if len(drawing) == 1]
        results = [
            cs.apply(one, recipe) for one in single if np.linalg.norm(one.positions[0] - one.positions[-1]) < 0.3
        ]
        edges = [np.diff(as_complex(result.positions), append=as_complex(result.positions[:2])) for result in results]
        right = sum(
            result.closed[0]
            and (np.abs(turn(edge[:-1], edge[1:])) > 0.5).sum() == corners
            and (not corners or len(edge) == corners + 1)
            for result, edge in zip(results, edges, strict=True)
        )
        print(f"shapes: {right} of {len(results)} {category}s")
    moved = []
    for source in datasets.sketches(data):
        result = cs.apply(source, recipe)
        extent = (source.runs.max(source.positions) - source.runs.min(source.positions)).max(axis=1)
        far = np.maximum(*([gap.max() for gap in gaps(*pair, 0.002)] for pair in ((result, source), (source, result))))
        moved += list((far / np.maximum(extent, 0.02))[extent > 0])
    print(f"shapes: no stroke moves more than {max(moved):.1%} of its extent")


def fit(data: Path, out: Path) -> None:
    pages = datasets.pages(data)
    for name, source in (
        ("uci", datasets.letters(data)),
        ("wacom", cs.Strokes.join(pages)),
        ("quickdraw", cs.Strokes.join(datasets.sketches(data))),
    ):
        source, errors = source.select(source.arc.length > 0), []
        fits = cs.fit_gaussians(source)
        for found, line in zip(fits, source.polylines(), strict=True):
            pair, size = (found.trajectory(), cs.Strokes.from_polylines([line])), np.linalg.norm(np.ptp(line, axis=0))
            errors.append(max(gaps(*pair[::way], size / 300)[0].max() for way in (1, -1)) / size)
        print(
            f"fit, {name}: median error {np.median(errors):.2%}, {np.mean(np.less(errors, 0.03)):.1%} within 3%, "
            f"median {np.median([len(found.means) for found in fits]):.0f} key-points"
        )
        bare_hands = [cs.Recipe(hand=True, ink=False, whole_drawing=False, true_curves=on) for on in (True, False)]
        kinks, without = (count_kinks(source, cs.apply(source, hand)) for hand in bare_hands)
        print(f"kinks, {name}: {kinks} in {len(source)} strokes; {without} without True Curves")
    hands = [name for name in Library().paths() if cs.preset(name).hand]
    sheet(
        out / "handwriting.png",
        [cs.apply(pages[1].select(np.arange(45)), cs.preset(name)) for name in hands],
        1,
        (1400, 100),
        hands,
    )


def speed(data: Path, _out: Path) -> None:
    for name, source in (("uci", datasets.letters(data)), ("wacom", cs.Strokes.join(datasets.pages(data)))):
        found = []
        for line, time in zip(source.polylines(), source.runs.split(source.time), strict=True):
            if len(line) < 20 or not np.ptp(line, axis=0).any():
                continue
            drawn = cs.Strokes.from_polylines([line])
            # Only the shape is given: the spacing of the recorded points would tell their speed.
            shape = cs.Strokes.from_polylines(along(drawn, drawn.arc.length[0] / 200))
            distance = drawn.arc.distance * shape.arc.length[0] / drawn.arc.length[0]
            predicted = make_schedule(shape, cs.Recipe(direction="drawn")).time_at(np.zeros(len(line), int), distance)
            step, recorded, ours = (values[2:] - values[:-2] for values in (distance, time, predicted))
            moving = (step > 0) & (recorded > 0) & (ours > 0)
            found.append(
                np.corrcoef(np.log(step[moving] / recorded[moving]), np.log(step[moving] / ours[moving]))[0, 1]
            )
        print(
            f"speed, {name}: median correlation of predicted with recorded log speed "
            f"{np.nanmedian(found):.2f}, on {len(found)} strokes"
        )


def coherence(data: Path, out: Path) -> None:
    chance, recipe, moved = (
        np.random.default_rng(0),
        cs.preset("coastline", size=SIZE, whole_drawing=False),
        {"together": [], "one by one": []},
    )
    for index, drawing in enumerate(datasets.sketches(data)):
        phase, drift = chance.uniform(0, 6, 3), chance.normal(0, 0.005, 3) * [1, 1, 0]

        def deformed(points: np.ndarray, key: int, phase: np.ndarray = phase, drift: np.ndarray = drift) -> np.ndarray:
            return points + key * (drift + 0.01 * np.sin(2 * points[:, [1, 0, 2]] + phase) * [1, 1, 0])

        orders = [chance.permutation(len(drawing)) for _ in range(12)]
        lines = drawing.polylines()
        keys = [
            cs.Strokes.from_polylines([deformed(lines[own], key)[:: chance.choice([1, 1, -1])] for own in order])
            for key, order in enumerate(orders)
        ]
        for name, results in (
            ("together", cs.apply_frames(keys, recipe)),
            ("one by one", [cs.apply(key, recipe) for key in keys]),
        ):
            shown = [
                [lines[own] for own in np.argsort(order)]
                for order, lines in zip(orders, (along(result, SIZE / 25) for result in results), strict=True)
            ]
            for key in range(11):
                for before, after, length in zip(shown[key], shown[key + 1], drawing.arc.length, strict=True):
                    if length > 5 * SIZE:
                        undeformed = before - (deformed(before, key) - before)
                        expected = before + deformed(undeformed, 1) - undeformed
                        moved[name].append(KDTree(after).query(expected[::4])[0].mean() / SIZE)
            if index == 30:
                sheet(out / f"keys {name}.png", results, 6, (260, 260))
    print(
        "coherence: the detail moves by a median of "
        + ", ".join(f"{np.median(values):.3f} sizes a key {name}" for name, values in moved.items())
    )


def pens(data: Path, _out: Path) -> None:
    samples = {"letters": datasets.letters(data), "page": datasets.pages(data)[0]}
    for name, drawing in samples.items():
        some = drawing.select(np.arange(0, len(drawing), max(len(drawing) // NIB_STROKES, 1)))
        for hairline in (0.0, HAIRLINE):
            overlaps = nib_overlaps(some, cs.preset("broad-nib"), hairline)
            figures = f"median {np.median(overlaps):.3f}, least {min(overlaps):.3f}"
            print(f"broad nib on {len(overlaps)} strokes of the {name}, hairline {hairline}: {figures}")
    copperplate = cs.preset("copperplate")
    results = {name: cs.apply(drawing, copperplate) for name, drawing in samples.items()}
    results["written text"] = cs.write("The quick brown fox jumps over the lazy dog", copperplate)
    for name, inked in results.items():
        print(f"copperplate, {name}: downstrokes are {down_over_up(inked):.1f} times as wide as upstrokes")


if __name__ == "__main__":
    data_folder, out_folder = map(Path, sys.argv[1:3])
    out_folder.mkdir(parents=True, exist_ok=True)
    for section in (
        styles,
        ink,
        pens,
        character,
        doodles,
        shapes,
        fit,
        speed,
        coherence,
        drawings,
        clean_up,
        fills,
        drawing_sheets,
    ):
        if section.__name__ in (sys.argv[3:] or [section.__name__]):
            section(data_folder, out_folder)
