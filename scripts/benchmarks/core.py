"""The Python interface against its peers."""

import tracemalloc
from functools import partial
from pathlib import Path

import datasets
import numpy as np
from scipy.linalg import lapack

import curve_stylize as cs
from curve_stylize.style.examples import STEPS, Style
from curve_stylize.style.hmm.model import Model
from curve_stylize.style.readings.decoded import DecodedReading
from curve_stylize.style.readings.registry import reading_of

from . import best, real_strokes, report, scribble


def decoder(data: Path) -> None:
    from hmmlearn import _hmmc

    strokes, chance = real_strokes(data, 1000), np.random.default_rng(0)
    steps = int(strokes.arc.length.mean() / 0.04 * STEPS)
    for name in ("zigzag", "curls", "cloud", "skyline", "coastline"):
        recipe = cs.preset(name, size=0.04)
        states = len(_train_uncached(recipe.style).states)
        start, transitions = np.full(states, 1 / states), chance.dirichlet(np.ones(states), states)
        peer = best(partial(_hmmc.viterbi, start, transitions, np.log(chance.random((steps, states)))))
        ours = best(partial(cs.apply, strokes, recipe))
        report(f"{name}: 1,000 strokes", ours, "s", at_most=1)
        what = f"{name}: faster a stroke than hmmlearn at {states} states and {steps} steps"
        report(what, peer / (ours / 1000), "x", at_least=2)
        report(
            f"{name}: one stroke",
            1e3 * best(lambda recipe=recipe: cs.apply(real_strokes(data, 1), recipe), 9),
            "ms",
            at_most=16,
        )


def _riccati(means: np.ndarray, precisions: np.ndarray, order: int = 4, steps: int = 32) -> np.ndarray:
    """The usual backward and forward passes, vectorised over strokes."""
    strokes, count, size = means.shape
    a, b = (
        np.kron(np.eye(order) + np.eye(order, k=1) / steps, np.eye(size)),
        np.kron(np.eye(order)[:, -1:] / steps, np.eye(size)),
    )
    value, pull, laws = np.zeros((strokes, *a.shape)), np.zeros((strokes, len(a), 1)), []
    for step in range((count - 1) * steps, 0, -1):
        if abs(step / steps - (key := round(step / steps))) < 0.25:
            value[:, :size, :size] += precisions[:, key]
            pull[:, :size] += precisions[:, key] @ means[:, key, :, None]
        inverse = np.linalg.inv(b.T @ value @ b + 2e-4 * np.eye(size)) @ b.T
        closed_loop = a - b @ inverse @ value @ a
        laws.append((closed_loop, b @ inverse @ pull))
        value, pull = a.T @ value @ closed_loop, closed_loop.transpose(0, 2, 1) @ pull
    states = [np.pad(means[:, 0, :, None], ((0, 0), (0, len(a) - size), (0, 0)))]
    for closed_loop, push in reversed(laws):
        states.append(closed_loop @ states[-1] + push)
    return np.array(states)[:, :, :size, 0]


def solver(_data: Path) -> None:
    means, covariances = np.random.default_rng(0).normal(size=(1000, 8, 2)), np.tile(0.05 * np.eye(2), (1000, 8, 1, 1))
    ours = best(lambda: cs.trajectory(means, covariances), 9)
    band = np.asfortranarray(np.vstack([np.full(128_000, 20.0), np.full((15, 128_000), 0.5)]))
    bare = best(lambda: lapack.dpbsv(band, np.ones(128_000), lower=1), 9)
    report("trajectory: 1,000 strokes of 8 key-points", 1e3 * ours, "ms")
    report(
        "trajectory: faster than a Riccati recursion",
        best(lambda: _riccati(means, np.linalg.inv(covariances))) / ours,
        "x",
        at_least=10,
    )
    report("trajectory: over the bare LAPACK call", ours / bare, "x", at_most=2.5)


def fitting(data: Path) -> None:
    strokes = real_strokes(data, 1000)
    ours = best(lambda: cs.fit_gaussians(strokes))
    report("fit_gaussians: 1,000 strokes", ours, "s")
    report(
        "fit_gaussians: over curls",
        ours / best(lambda: cs.apply(strokes, cs.preset("curls", size=0.04))),
        "x",
        at_most=5,
    )


def _train_uncached(style: Style) -> Model:
    reading = reading_of(style)
    assert isinstance(reading, DecodedReading)
    return Model(style, reading, follow=0.5, mix=0.5)


def learning(data: Path) -> None:
    margins = datasets.leaf_margins(data)
    few, many = (
        best(lambda count=count: _train_uncached(cs.learn(margins.select(np.arange(count))))) for count in (3, 30)
    )
    report("learn and train: 3 leaf margins", few, "s", at_most=1)
    report("learn and train: 10x the examples", many / few, "x", at_most=12)
    first_uses = (
        best(lambda name=name: _train_uncached(cs.preset(name).style), 1)
        for name in ("coastline", "vehicle", "skyline", "leaves")
    )
    report("the slowest first use of a bundled style", max(first_uses), "s")


def analysis(data: Path) -> None:
    for name in ("zigzag", "curls", "cloud", "vine", "pencil-sketch", "brush", "shapes"):
        whole, alone = (cs.preset(name, size=0.04, whole_drawing=is_whole) for is_whole in (True, False))
        ours, plain = (best(partial(cs.apply, real_strokes(data, 1000), recipe), 5) for recipe in (whole, alone))
        report(f"{name}: a page of 1,000 in {ours:.2f} s, over each stroke alone", ours / plain, "x", at_most=1.5)
        report(f"{name}: 4,000 strokes in one place", best(partial(cs.apply, scribble(data, 4000), whole), 1), "s")


def shading(_data: Path) -> None:
    """On a page of generated shapes with two to five lobes, each about seven sizes across."""
    turn = np.linspace(0, 2 * np.pi, 120, endpoint=False)
    radii = [0.4 + 0.1 * np.sin((2 + index % 4) * turn + index) for index in range(1000)]
    rings = [
        np.column_stack([own * np.cos(turn), own * np.sin(turn)]) + divmod(index, 32) for index, own in enumerate(radii)
    ]
    outlines, fills = (cs.Strokes.from_polylines(rings, closed=True, filled=is_filled) for is_filled in (False, True))
    curls = best(partial(cs.apply, outlines, cs.preset("curls", size=0.12)))
    for name in ("fill-hatch", "fill-cross-hatch", "fill-scribble", "fill-stipple"):
        ours = best(partial(cs.apply, fills, cs.preset(name, size=0.12)))
        report(f"{name}: 1,000 shapes in {ours:.2f} s, over curls on their outlines", ours / curls, "x", at_most=3)


def scaling(data: Path) -> None:
    for name in ("ink", "zigzag", "stitches", "leaves", "shapes", "brush"):
        recipe, times, peaks = cs.preset(name, size=0.04), [], []
        for count in (1, 1000, 10_000):
            times.append(
                best(
                    lambda count=count, recipe=recipe: cs.apply(real_strokes(data, count), recipe),
                    1 + 2 * (count < 2000),
                )
            )
            tracemalloc.start()
            cs.apply(real_strokes(data, count), recipe)
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
        report(
            f"{name}: {1e3 * times[0]:.0f} ms for 1, {times[1]:.2f} s for 1,000; time for 10,000",
            times[2] / times[1],
            "x",
            at_most=12,
        )
        report(f"{name}: {peaks[1] / 2**20:.0f} MB for 1,000; memory for 10,000", peaks[2] / peaks[1], "x", at_most=12)
