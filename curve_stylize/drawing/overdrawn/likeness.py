"""How likely two tracks are to stand for one line, by a small network that `scripts/fit_grouping.py` fits."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ...arrays import Bools, Floats
from ...geometry.vectors import TINY, dot, norm
from .pairs import Pairs
from .tracks import Tracks

WEIGHTS = Path(__file__).with_name("likeness.json")

# The weights were fitted to these values, so a change to any of them needs a new fit. Distances are in spans.
NEAR = 0.05
"""Tracks that lie further apart are never one line."""
_GAPS = (0.003, 0.007, 0.015)  # from touching to plainly apart
_FINEST = 0.0007  # added before a logarithm, since smaller distances all look the same
_PARALLEL = 0.3  # radians
_ALONGSIDE = 0.3  # the share of a track that must run by another for that to be its companion


@dataclass(frozen=True)
class Network:
    """One hidden layer. The last row of `hidden` and the last item of `output` are biases."""

    hidden: Floats
    """(features + 1, units)"""
    output: Floats
    """(units + 1,)"""

    def score(self, features: Floats) -> Floats:
        """Return (pairs,): the log odds of being one line, for `features` (pairs, features)."""
        return np.tanh(features @ self.hidden[:-1] + self.hidden[-1]) @ self.output[:-1] + self.output[-1]


@cache
def load_network() -> Network:
    stored = json.loads(WEIGHTS.read_bytes())
    return Network(np.array(stored["hidden"]), np.array(stored["output"]))


def describe_pairs(tracks: Tracks, pairs: Pairs, leeway: float) -> Floats:
    """Return (pairs, features). Gaps are divided by `leeway`, so that a larger one makes tracks look closer."""
    span = tracks.span[pairs.longer]
    gap = pairs.gap / (leeway * span[:, None])
    distance = pairs.distance / (leeway * span[:, None])
    closest = distance.min(axis=1)
    overlaps = pairs.is_beside & (distance < NEAR)
    # Tracks that continue each other have no overlap, and are judged where they come closest.
    judged = np.where(overlaps.any(axis=1, keepdims=True), overlaps, distance <= closest[:, None] + _FINEST)
    share = overlaps.mean(axis=1)
    mean_gap = average_where(gap, judged)
    mean_angle = average_where(pairs.angle, judged)
    widest = (gap * judged).max(axis=1)
    narrowest = np.where(judged, gap, np.inf).min(axis=1)
    mean_across = (pairs.across * judged[..., None]).sum(axis=1) / judged.sum(axis=1)[:, None]
    one_sidedness = norm(mean_across) / (leeway * span) / (mean_gap + _FINEST)
    rows = np.arange(len(span))
    at_ends = np.sort([gap[rows, judged.argmax(axis=1)], gap[rows, -1 - judged[:, ::-1].argmax(axis=1)]], axis=0)
    is_parallel = pairs.angle < _PARALLEL
    length = tracks.arc.length / tracks.span
    chord = norm(tracks.points[tracks.runs.last] - tracks.points[tracks.runs.first])

    distances = [
        *(closest, mean_gap, widest, narrowest, *at_ends),
        np.sqrt(average_where((gap - mean_gap[:, None]) ** 2, judged)),
        share * length[pairs.shorter],
        (pairs.is_beside & ~overlaps).mean(axis=1) * length[pairs.shorter],
        *(values[track] for values in (length, tracks.spread / tracks.span) for track in (pairs.shorter, pairs.longer)),
    ]
    is_companion = (share > _ALONGSIDE) & (mean_angle < _PARALLEL)
    return np.column_stack(
        [
            *np.log(np.array(distances) + _FINEST),
            share,
            pairs.is_beside.mean(axis=1),
            one_sidedness,
            narrowest / (widest + _FINEST),
            mean_angle,
            np.sqrt(mean_angle),
            (pairs.angle * judged).max(axis=1),
            average_where(pairs.angle, distance <= closest[:, None] + _FINEST),
            *((is_parallel & (distance < limit)).mean(axis=1) for limit in _GAPS),
            *(np.log(tracks.passes[track]) for track in (pairs.shorter, pairs.longer)),
            *(chord[track] / tracks.arc.length[track] for track in (pairs.shorter, pairs.longer)),
            *_describe_surroundings(tracks, pairs, mean_gap, mean_across, is_companion, narrowest < widest / 3),
        ]
    )


def _describe_surroundings(
    tracks: Tracks, pairs: Pairs, gap: Floats, across: Floats, is_companion: Bools, converges: Bools
) -> list[Floats]:
    """Return features (pairs,) that tell what else runs beside each track, and how rough the whole figure is."""
    both = np.concatenate([pairs.shorter[is_companion], pairs.longer[is_companion]])
    nearest_gap = np.full(len(tracks), NEAR)
    np.minimum.at(nearest_gap, both, np.tile(gap[is_companion], 2))
    companions = np.bincount(both, minlength=len(tracks))
    converging = np.bincount(both, np.tile(converges[is_companion], 2), len(tracks))
    # In hatching, a track has companions on both sides, whose offsets cancel.
    side = across[is_companion] / (norm(across[is_companion])[:, None] + _FINEST * tracks.span.min() + TINY)
    pull = np.zeros((len(tracks), 3))
    np.add.at(pull, both, np.concatenate([side, -side]))
    flanked = companions - np.sqrt(dot(pull, pull))

    def average_in_family(values: Floats | Bools) -> Floats:
        weight = tracks.arc.length * tracks.passes
        family = np.unique(tracks.family, return_inverse=True)[1]
        return (np.bincount(family, values * weight) / np.bincount(family, weight))[family[pairs.longer]]

    own = (np.log(nearest_gap + _FINEST), np.log1p(companions), np.log1p(converging), np.log1p(np.abs(flanked)))
    return [
        *(values[track] for values in own for track in (pairs.shorter, pairs.longer)),
        average_in_family(own[0]),
        average_in_family((converging > 0) | (tracks.passes > 1)),
        average_in_family(np.log(tracks.passes)),
        np.log(average_in_family(tracks.spread / tracks.span) + _FINEST),
    ]


def average_where(values: Floats, counted: Bools) -> Floats:
    """Return (rows,): the mean of the `counted` ones in each row of `values` (rows, n), or 0 if there is none."""
    return (values * counted).sum(axis=1) / np.maximum(counted.sum(axis=1), 1)
