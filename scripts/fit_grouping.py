"""Fit the network by which Clean Up tells whether two strokes are one line, and write its weights.

Usage: python scripts/fit_grouping.py DATA [--folds N]
DATA holds `overdrawn/` and `quickdraw/`. With --folds nothing is written: each sketch is cleaned up with a network
that was fitted without it, and the pairwise F-scores are printed.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import datasets
import numpy as np
from authoring.sketches import generate
from scipy.optimize import minimize
from scipy.spatial import KDTree
from scipy.special import expit

import curve_stylize as cs
from curve_stylize.drawing.overdrawn import merging, rough
from curve_stylize.drawing.overdrawn.figures import find_figures
from curve_stylize.drawing.overdrawn.likeness import WEIGHTS, Network, describe_pairs
from curve_stylize.drawing.overdrawn.tracks import Tracks, sample_evenly

CREDIT = (
    "Fitted by scripts/fit_grouping.py to the labelled sketches of StrokeStrip (MIT License, copyright 2021 Dave"
    " Pagurek van Mossel, Chenxi Liu, Nicholas Vining, Mikhail Bessmeltsev and Alla Sheffer), to sketches from"
    " Google's Quick, Draw! (CC BY 4.0), and to generated hatching"
)
_UNITS = 16
_NETWORKS = 3  # are averaged, since each alone depends on its random start
_DECAY = 1.5e-4
_ITERATIONS = 200
_GENERATED = 600
_VARIANTS = 3
_NUDGE = 0.002  # of a sketch's size
_SHARES = {"overdrawn": 1.0, "generated": 0.35, "clean": 0.12}  # of the loss
_HELD_BACK = (0.6, 0.3, 0.1, 0.0)  # the share of the tracks that wait in each round, as doubtful ones would

Examples = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Features (pairs, features), whether each pair is one line, and its weight."""


def collect(strokes: cs.Strokes, labels: np.ndarray, chance: np.random.Generator) -> Examples | None:
    """The pairs of each round, as a drawing is merged bit by bit according to its labels."""
    labels = labels[strokes.arc.length > 0]
    strokes = strokes.select(strokes.arc.length > 0)
    figure, span = find_figures(strokes)
    grouping = rough.merge_scrubs(Tracks.of(strokes, span, figure), 1.0)
    rounds = []
    for held_back in _HELD_BACK:
        tracks = grouping.tracks
        pairs = rough.find_pairs(tracks, 1.0)
        if pairs is None:
            break
        label = np.empty(len(tracks), int)
        label[grouping.track_of] = labels
        is_same = label[pairs.shorter] == label[pairs.longer]
        # A wrong choice between two large bundles costs many pairs of strokes.
        members = np.bincount(grouping.track_of)
        weight = (members[pairs.shorter] * members[pairs.longer]) ** 0.35
        rounds.append((describe_pairs(tracks, pairs, 1.0), is_same, weight))
        if not held_back or not is_same.any():
            break
        gap = np.quantile(pairs.distance, 0.3, axis=1) * chance.lognormal(0, 0.5, len(is_same))
        is_sure = is_same & (gap <= np.quantile(gap[is_same], 1 - held_back))
        grouping = rough.merge_likely(grouping, pairs, np.where(is_sure, 1.0, -0.7), 1.0)
    return join(rounds) if rounds else None


def vary(strokes: cs.Strokes, labels: np.ndarray, chance: np.random.Generator) -> Examples:
    """The examples of a sketch and of variants of it: with fewer strokes, stretched, and with each stroke nudged."""
    variants = [collect(strokes, labels, chance)]
    for _ in range(_VARIANTS):
        is_kept = chance.random(len(strokes)) < chance.uniform(0.6, 1.1)
        is_kept[:3] = True
        nudge = chance.normal(0, chance.uniform(0, _NUDGE), (len(strokes), 3)) * [1, 1, 0]
        positions = (strokes.positions + strokes.runs.repeat(nudge)) * [chance.lognormal(0, 0.2), 1, 1]
        variants.append(collect(replace(strokes, positions=positions).select(is_kept), labels[is_kept], chance))
    return join(list(filter(None, variants)))


def join(parts: list[Examples]) -> Examples:
    features, is_same, weight = map(np.concatenate, zip(*parts, strict=True))
    return features, is_same, weight


def pool(drawings: list[Examples | None], share: float) -> Examples:
    """With weights that add up to `share`, and in which a large drawing counts for little more than a small one."""
    features, is_same, weight = join([(x, y, w / w.sum() ** 0.8) for x, y, w in filter(None, drawings)])
    return features, is_same, weight * share / weight.sum()


def fit(examples: Examples) -> Network:
    features, is_same, weight = examples
    mean, deviation = features.mean(axis=0), features.std(axis=0)
    inputs = np.column_stack([(features - mean) / deviation, np.ones(len(features))]).astype(np.float32)
    split = inputs.shape[1] * _UNITS

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        single = flat.astype(np.float32)
        active = np.tanh(inputs @ single[:split].reshape(-1, _UNITS))
        score = active @ single[split:-1] + single[-1]
        error = (weight * (expit(score) - is_same)).astype(np.float32)
        back = inputs.T @ (error[:, None] * (1 - active**2)) * single[split:-1]
        value = weight @ (np.logaddexp(0, score) - is_same * score) + _DECAY * flat @ flat / 2
        return value, np.concatenate([back.ravel(), error @ active, [error.sum()]]) + _DECAY * flat

    starts = np.random.default_rng(0).normal(0, 0.2, (_NETWORKS, split + _UNITS + 1))
    fits = np.array(
        [minimize(loss, x, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS}).x for x in starts]
    )
    hidden = np.hstack([flat[:split].reshape(-1, _UNITS) for flat in fits])
    hidden[:-1] /= deviation[:, None]
    hidden[-1] -= mean @ hidden[:-1]
    return Network(hidden, np.append(fits[:, split:-1].ravel() / _NETWORKS, fits[:, -1].mean()))


def score_grouping(strokes: cs.Strokes, labels: np.ndarray, result: cs.Strokes) -> float:
    """The pairwise F-score, with each stroke put with the line of the result that is nearest on average."""
    probes = sample_evenly(strokes.positions, strokes.arc, np.full(len(strokes), 9))
    lines = sample_evenly(result.positions, result.arc, np.full(len(result), 1000)).reshape(len(result), -1, 3)
    found = np.argmin([KDTree(line).query(probes)[0].reshape(-1, 9).mean(axis=1) for line in lines], axis=0)
    true, ours = (np.triu(np.equal.outer(groups, groups), 1) for groups in (labels, found))
    return 2 * (true & ours).sum() / max(1, true.sum() + ours.sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--folds", type=int)
    options = parser.parse_args()
    chance = np.random.default_rng(0)
    sketches = datasets.overdrawn(options.data)
    labelled = {name: vary(*sketch, chance) for name, sketch in sketches.items()}
    generated = [collect(*generate(chance), chance) for _ in range(_GENERATED)]
    plain = [sketch for sketch in datasets.sketches(options.data)[::2] if len(sketch) > 2]
    clean = [collect(sketch, np.arange(len(sketch)), chance) for sketch in plain]
    others = [pool(generated, _SHARES["generated"]), pool(clean, _SHARES["clean"])]

    def fit_without(names: list[str]) -> Network:
        kept = [examples for name, examples in labelled.items() if name not in names]
        return fit(join([pool(kept, _SHARES["overdrawn"]), *others]))

    if not options.folds:
        network = fit_without([])
        weights = {"hidden": network.hidden.round(4).tolist(), "output": network.output.round(4).tolist()}
        WEIGHTS.write_text(json.dumps({"credit": CREDIT, **weights}) + "\n", encoding="utf-8")
        return
    scores = {}
    for fold in range(options.folds):
        names = list(sketches)[fold :: options.folds]
        with patch.object(merging, "load_network", return_value=fit_without(names)):
            for name in names:
                scores[name] = score_grouping(*sketches[name], cs.apply(sketches[name][0], cs.preset("clean-up")))
                print(f"{name:24}{scores[name]:.2f}")
    print(f"mean {np.mean(list(scores.values())):.3f}, median {np.median(list(scores.values())):.3f}")


if __name__ == "__main__":
    main()
