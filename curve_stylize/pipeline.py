"""The one pipeline that operators, the command line and scripts all call."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from .drawing.fills.fitting import finish_fills, prepare_fills
from .drawing.overdrawn.merging import merge_overdrawn
from .preparation import prepare
from .recipe import Recipe
from .scale import Scale, usual_radius
from .stages.hand import HandStage
from .stages.ink import InkStage
from .stages.recorded_pace import RecordedPaceStage
from .stages.stage import Context, Stage
from .stages.style import StyleStage
from .stages.subdivision import SubdivisionStage
from .stages.timing import TimingStage
from .strokes import FILLED, Strokes

STAGES: tuple[type[Stage], ...] = (
    HandStage,
    RecordedPaceStage,
    StyleStage,
    SubdivisionStage,
    TimingStage,
    InkStage,
)

_POINTS_A_PART = 120_000  # a larger drawing is done in parts, which is faster and needs less memory
_POINTS_A_MOTIF = 4  # what a motif counts for in a part


def apply(strokes: Strokes, recipe: Recipe, beside: Strokes | None = None) -> Strokes:
    """Redraw strokes, in order. The input is left as it is.

    With `whole_drawing`, they make room for each other and for the lines `beside` them, and overdrawn ones become one.
    """
    if not len(strokes):
        return strokes
    recipe = recipe if recipe.size else Scale.of(strokes).resolve_size(recipe)
    bundles = merge_overdrawn(strokes, recipe)
    result = redraw(bundles.lines, recipe, beside)
    return replace(result, source=bundles.leader[result.source])


def redraw(strokes: Strokes, recipe: Recipe, beside: Strokes | None = None) -> Strokes:
    """`apply` for a recipe that has a size, without the merging: every stroke gets at least one."""
    size = recipe.size or 1.0
    drawn = prepare(strokes, usual_radius(recipe, size))
    if not recipe.whole_drawing:
        return copy_stroke_data(strokes, run_stages(drawn, recipe, size))
    drawn = prepare_fills(drawn, recipe)
    result = run_stages(drawn, recipe, size)
    return copy_stroke_data(strokes, finish_fills(result, drawn, recipe))


def run_stages(strokes: Strokes, recipe: Recipe, size: float, are_trajectories: bool = False) -> Strokes:
    """For strokes that have been prepared. Rigs and text bring trajectories of their own, and so skip the hand."""
    context = Context(size, recipe.seed, is_trajectory=are_trajectories or recipe.hand)
    kinds = [kind for kind in STAGES if not (are_trajectories and kind is HandStage)]
    stages = [stage for kind in kinds if (stage := kind.from_recipe(recipe))]
    for stage in stages:
        stage.check(strokes, context)
    return Strokes.join([_run_part(part, stages, context) for part in _split(strokes, recipe, size)])


def _run_part(strokes: Strokes, stages: Sequence[Stage], context: Context) -> Strokes:
    for stage in stages:
        strokes = stage.run(strokes, context)
    return replace(strokes)  # without its cached arc lengths, which would pile up over the parts


def _split(strokes: Strokes, recipe: Recipe, size: float) -> Iterator[Strokes]:
    """One part at a time, so that only one is in memory."""
    points = strokes.runs.counts.astype(float)
    if recipe.style:
        points += _POINTS_A_MOTIF * strokes.arc.length / size
    part = np.cumsum(points) // _POINTS_A_PART
    for number in np.unique(part):
        yield strokes.select(part == number)


def copy_stroke_data(sources: Strokes, result: Strokes) -> Strokes:
    """Return the result with its sources' stroke data, in place of what the stages passed along."""
    stroke_data = {name: data[result.source] for name, data in sources.stroke_data.items()}
    if FILLED in stroke_data:  # the marks round a fill are not filled themselves
        stroke_data[FILLED] = result.flags(FILLED)
    return replace(result, stroke_data=stroke_data)
