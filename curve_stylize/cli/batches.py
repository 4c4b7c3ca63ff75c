"""Redrawing one picture whose strokes have several recipes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..arrays import Ints
from ..drawing.fills.fitting import redraw_on_outlines
from ..drawing.fills.merges import move_fills, outline_bundles
from ..drawing.fills.outlines import Outlines
from ..drawing.overdrawn.merging import find_strata, merge_overdrawn
from ..errors import StylizeError
from ..pipeline import apply, redraw, shade
from ..preparation import prepare
from ..recipe import Recipe
from ..scale import usual_radius
from ..strokes import FILLED, PENDING, STRATUM, UNLINED, Strokes


@dataclass(frozen=True)
class Batch:
    rows: Ints
    """Of the picture's strokes"""
    recipe: Recipe
    """It has a size"""


def apply_batches(strokes: Strokes, batches: Sequence[Batch]) -> list[Strokes]:
    """Return results whose sources are rows of `strokes`. Each batch sees the others, and the strokes in none."""
    are_alone = not any(batch.recipe.whole_drawing or batch.recipe.fill != "solid" for batch in batches)
    if are_alone or len(batches[0].rows) == len(strokes):
        return [_with_rows(apply(strokes.select(batch.rows), batch.recipe), batch) for batch in batches]

    strokes = strokes.with_stroke_data(**{STRATUM: find_strata(strokes)})
    drawn = prepare(strokes, usual_radius(batches[0].recipe, batches[0].recipe.size or 1.0))
    is_pending = np.isin(drawn.source, np.concatenate([batch.rows for batch in batches]))
    is_as_drawn = np.ones(len(drawn), bool)
    results: list[Strokes] = []
    recipes: list[Recipe] = []
    outlines: list[Outlines] = []
    members: list[Outlines] = []
    for batch in _put_lines_first(strokes, batches):
        is_as_drawn[batch.rows] = False
        others = drawn.with_stroke_data(**{PENDING: is_pending}).select(is_as_drawn)
        plain = [Outlines.plain(others).yielding(others.flags(PENDING))] if len(others) else []
        around = Outlines.join([*outlines, *plain]) if outlines or plain else None
        size = batch.recipe.size or 1.0
        own = strokes.select(batch.rows)
        bundles = merge_overdrawn(own, batch.recipe)
        lines = bundles.lines
        if members and batch.recipe.whole_drawing:
            lines = move_fills(lines, Outlines.join(members), size)
        shown = [part for part in (*results, others) if len(part)]
        draw = partial(redraw, recipe=batch.recipe, beside=Strokes.join(shown) if shown else None)
        result, outline = redraw_on_outlines(lines, batch.recipe, around, draw)
        members += filter(None, [outline_bundles(own, bundles, size)])
        results.append(_with_rows(replace(result, source=bundles.leader[result.source]), batch))
        outlines.append(outline)
        recipes.append(batch.recipe)
    return _shade_each(results, recipes, drawn.select(is_as_drawn))


def _shade_each(results: list[Strokes], recipes: list[Recipe], left_alone: Strokes) -> list[Strokes]:
    """All the `results` of one recipe together, now that every line has its shape."""
    shaded = []
    for recipe in dict.fromkeys(recipes):
        own = [part for part, its in zip(results, recipes, strict=True) if its == recipe]
        others = [part for part, its in zip(results, recipes, strict=True) if its != recipe]
        beside = [part for part in (*others, left_alone) if len(part)]
        shaded.append(shade(Strokes.merge(own), recipe, Strokes.join(beside) if beside else None))
    return shaded


def _put_lines_first(strokes: Strokes, batches: Sequence[Batch]) -> list[Batch]:
    """Split the batches, so that every line has its shape before a fill follows it."""
    turn = strokes.flags(FILLED).astype(int) + strokes.flags(UNLINED)
    parts = [replace(batch, rows=batch.rows[turn[batch.rows] == now]) for now in np.unique(turn) for batch in batches]
    return [part for part in parts if len(part.rows)]


def _with_rows(result: Strokes, batch: Batch) -> Strokes:
    """Only a whole drawing merges strokes. Otherwise one without a result would be lost."""
    sources = batch.rows[result.source]
    if not batch.recipe.whole_drawing and (lost := len(np.setdiff1d(batch.rows, sources))):
        raise StylizeError(f"{lost} of its strokes would be lost with this preset, so nothing was written")
    return replace(result, source=sources)
