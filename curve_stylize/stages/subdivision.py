"""The stage that adds points on segments too long to show a change of width. The shape stays exactly as it is."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Ints
from ..geometry.arc_length import CurveSamples
from ..geometry.runs import Runs
from ..geometry.vectors import OFF_ROUND, TINY
from ..recipe import Recipe
from ..strokes import Strokes
from .stage import Context, Stage

_FEWEST_SEGMENTS = 6 + OFF_ROUND  # a stroke needs so many to show two tapers and a swell
_FINE_ENOUGH = 8.0  # line radii; a shorter segment is never too long
_PIECES = 8 + OFF_ROUND  # into which a segment that is just too long is cut


@dataclass(frozen=True)
class SubdivisionStage(Stage):
    @classmethod
    def from_recipe(cls, recipe: Recipe) -> Self | None:
        return cls() if recipe.ink else None

    def run(self, strokes: Strokes, context: Context) -> Strokes:
        return subdivide(strokes)


def subdivide(strokes: Strokes) -> Strokes:
    arc = strokes.arc
    runs = strokes.runs
    longest = np.maximum(arc.length / _FEWEST_SEGMENTS, _FINE_ENOUGH * runs.mean(strokes.radius))
    relative_length = arc.segment / runs.repeat(np.maximum(longest, TINY))
    is_sparse = runs.repeat(runs.max(relative_length) > 1)
    if not is_sparse.any():
        return strokes
    return cut_segments(strokes, np.where(is_sparse, _PIECES * relative_length, 0).astype(int) + 1)


def cut_segments(strokes: Strokes, counts: Ints) -> Strokes:
    """Cut each segment into `counts` (points,) equal pieces."""
    pieces = Runs.of(counts)
    fraction = pieces.index_in_run / pieces.repeat(pieces.counts)
    samples = CurveSamples(pieces.run_index, pieces.repeat(strokes.arc.following), fraction)
    cut = strokes.regroup(np.arange(len(strokes)), Runs(pieces.offsets[strokes.runs.offsets]), samples)
    is_closing = samples.after < samples.before  # there a ring's time would run back to its start
    return cut.with_values(time=np.where(is_closing, strokes.time[samples.before], cut.time))
