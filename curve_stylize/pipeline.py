"""The one pipeline that operators, the command line and scripts all call."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from .drawing.dots import keep_sparse_dots, respace_dots
from .drawing.fills.accents import NO_GUIDE, find_accents, lay_along_lines
from .drawing.fills.fitting import are_fills_seen_to, finish_fills, prepare_fills, redraw_on_outlines
from .drawing.fills.merges import fit_fills_to_bundles
from .drawing.fills.outlines import Outlines
from .drawing.nibs import centre_lines, sweep_nibs
from .drawing.overdrawn.merging import merge_overdrawn
from .drawing.survey import Survey
from .inheritance import copy_stroke_data
from .parts import POINTS_A_MOTIF, split_into_parts
from .preparation import make_usable, prepare
from .recipe import Recipe
from .scale import Scale, usual_radius
from .shading.assembly import Backdrop, put_in
from .shading.centre_lines import find_line_art, leave_edges_alone, thin_for_pattern, trace_shapes
from .shading.marks import Shader
from .shading.shapes import find_shapes
from .stages.crowding import CrowdingStage
from .stages.hand import HandStage
from .stages.ink import InkStage
from .stages.joints import JointsStage
from .stages.medium import MediumStage
from .stages.pen_size import PenSizeStage
from .stages.recorded_pace import RecordedPaceStage
from .stages.small_marks import SmallMarksStage
from .stages.stage import Context, Stage
from .stages.style import StyleStage
from .stages.subdivision import SubdivisionStage
from .stages.timing import TimingStage
from .strokes import KEEPS_SHAPE, LANDS, PAINT, PLAIN_PLACE, SURFACE, UNLINED, Strokes
from .style.readings.registry import reading_of

_SHADING_TOLERANCE = 0.004  # a scribble or a traced outline is one long stroke, whose turns a looser hand would cut
_SHADING_WOBBLE = 0.02  # marks that strayed further would bunch, and leave bald patches
_SHADING_TAPER = 0.3  # longer tapers would leave a shape pale along its edges
_SHADING_WIDTH_POWER = 0.4  # shading swells less than the lines do, or a bold pen would make it solid again
_TRACED_INK = 0.2  # of the Amount; traced lines have thicks and thins of their own
_GRAINY_WIDTH_POWER = 0.75  # a medium leaves paper showing anyway, and needs width for its grain

STAGES: tuple[type[Stage], ...] = (
    HandStage,
    JointsStage,
    PenSizeStage,
    SmallMarksStage,
    RecordedPaceStage,
    StyleStage,
    SubdivisionStage,
    TimingStage,
    MediumStage,
    InkStage,
    CrowdingStage,
)


def apply(strokes: Strokes, recipe: Recipe, beside: Strokes | None = None) -> Strokes:
    """Redraw strokes, in order. The input is left as it is.

    With `whole_drawing`, they make room for each other and for the lines `beside` them, and overdrawn ones become one.
    """
    if not len(strokes):
        return strokes
    recipe = recipe if recipe.size else Scale.of(strokes).resolve_size(recipe)
    bundles = merge_overdrawn(strokes, recipe)
    result = _redraw_with_accents(fit_fills_to_bundles(strokes, bundles, recipe.size or 1.0), recipe, beside)
    return shade(replace(result, source=bundles.leader[result.source]), recipe, beside)


def shade(results: Strokes, recipe: Recipe, beside: Strokes | None = None, backdrop: Backdrop | None = None) -> Strokes:
    """Redraw the insides of finished results, which have their sources' stroke data. The recipe has a size."""
    size = recipe.size or 1.0
    shapes = find_shapes(centre_lines(results), beside, size) if recipe.fill != "solid" else None
    if shapes is None:
        return results
    # The least of its rings' numbers, so that it doesn't matter whether a hole comes before its outline on some key.
    seeds = results.pattern[shapes.first]
    is_ring = shapes.strokes >= 0
    np.minimum.at(seeds, shapes.strokes[is_ring], results.pattern[is_ring])
    if recipe.fill == "centre-lines":
        lines = trace_shapes(shapes, find_line_art(shapes, results), seeds)
        if lines is None:
            return results
        is_traced = np.isin(np.arange(len(seeds)), lines.source)
        return put_in(results, shapes, is_traced, _redraw_centre_lines(lines, recipe), beside, backdrop, hides=False)
    for_marks = _recipe_for_marks(recipe)
    shader = Shader(shapes, recipe, for_marks.width)
    if marks := shader.draw(seeds):
        drawn = run_stages(replace(marks, source=np.arange(len(marks))), for_marks, size)
        marks = replace(drawn, source=marks.source[drawn.source])
    return put_in(results, shapes, shader.is_shaded, marks, beside, backdrop)


def _redraw_centre_lines(lines: Strokes, recipe: Recipe) -> Strokes:
    """They are as bold as the art was, so a bold pen swells them only a little. Their sources are kept."""
    if recipe.style:
        lines = thin_for_pattern(lines, recipe.size or 1.0)
    pen = {"width": recipe.width**_SHADING_WIDTH_POWER, "tolerance": min(recipe.tolerance, _SHADING_TOLERANCE)}
    drawn = redraw(lines, recipe.changed(fill="solid", ink_amount=_TRACED_INK * recipe.ink_amount, **pen))
    return replace(drawn, source=lines.source[drawn.source])


def _recipe_for_marks(recipe: Recipe) -> Recipe:
    """They take a pattern that stays within its line, such as rough ink. A taller one would run them together."""
    style = recipe.style
    footprint = style and reading_of(style).measure_footprint(style, recipe)
    is_texture = footprint and footprint.is_texture
    tolerance = min(recipe.tolerance, _SHADING_TOLERANCE)
    width = recipe.width ** (_SHADING_WIDTH_POWER if recipe.medium == "ink" else _GRAINY_WIDTH_POWER)
    # The pen is held as a round one. Marks that all ran along a nib's edge would be hairlines.
    pen = {"nib": 0.0, "nib_shape": "oval", "width": width}
    tapers = {name: min(getattr(recipe, name), _SHADING_TAPER) for name in ("taper_start", "taper_end")}
    hand = {"passes": 1, "tolerance": tolerance, "wobble": min(recipe.wobble, _SHADING_WOBBLE)}
    return recipe.changed(style=style if is_texture else None, **hand, **pen, **tapers)


def _redraw_with_accents(strokes: Strokes, recipe: Recipe, beside: Strokes | None) -> Strokes:
    """The lines first, and then the highlights and shadows that lie along them."""
    if not (recipe.whole_drawing and PAINT in strokes.stroke_data):
        return redraw(strokes, recipe, beside)
    is_accent = find_accents(make_usable(strokes), strokes.stroke_data[PAINT], recipe.size or 1.0) != NO_GUIDE
    if not is_accent.any():
        return redraw(strokes, recipe, beside)
    draw = partial(redraw, recipe=recipe, beside=beside)
    lines, outlines = redraw_on_outlines(strokes.select(~is_accent), recipe, None, draw)
    accents = redraw_accents(strokes.select(is_accent), recipe, outlines)
    parts = ((lines, ~is_accent), (accents, is_accent))
    return Strokes.merge([replace(part, source=np.flatnonzero(rows)[part.source]) for part, rows in parts])


def redraw_accents(accents: Strokes, recipe: Recipe, outlines: Outlines | None) -> Strokes:
    """They get the recipe's ink, and the shapes of the `outlines` that they lie along."""
    laid, _ = lay_along_lines(make_usable(accents), outlines, recipe.size or 1.0)
    result = redraw(laid.with_stroke_data(**{KEEPS_SHAPE: np.ones(len(laid), bool)}), recipe)
    return copy_stroke_data(accents, result)


def redraw(strokes: Strokes, recipe: Recipe, beside: Strokes | None = None) -> Strokes:
    """`apply` for a recipe that has a size, without the merging: every stroke gets at least one."""
    size = recipe.size or 1.0
    drawn = prepare_drawing(strokes, recipe)
    result = run_stages(drawn, recipe, size, survey=Survey(drawn, beside, size) if recipe.whole_drawing else None)
    return copy_stroke_data(strokes, finish_drawing(result, drawn, recipe))


def prepare_drawing(strokes: Strokes, recipe: Recipe) -> Strokes:
    """Make the strokes fit for the stages. The recipe has a size."""
    if recipe.fill == "centre-lines":
        strokes = leave_edges_alone(strokes)
    drawn = prepare(strokes, usual_radius(recipe, recipe.size or 1.0))
    if not recipe.whole_drawing:
        return drawn
    return prepare_fills(keep_sparse_dots(drawn, recipe.size or 1.0) if recipe.style else drawn, recipe)


def finish_drawing(results: Strokes, drawn: Strokes, recipe: Recipe) -> Strokes:
    """What can be done only when all lines have their final shape."""
    results = results.with_values(**{SURFACE: None})
    if recipe.whole_drawing:
        results = _fit_fills_and_dots(results, drawn, recipe)
    return results if are_fills_seen_to(drawn) else sweep_nibs(results, recipe)


def _fit_fills_and_dots(results: Strokes, drawn: Strokes, recipe: Recipe) -> Strokes:
    results = finish_fills(results, drawn, recipe)
    return results if recipe.has_dabs else respace_dots(results, drawn)


def run_stages(
    strokes: Strokes, recipe: Recipe, size: float, are_trajectories: bool = False, survey: Survey | None = None
) -> Strokes:
    """For strokes that have been prepared. Rigs and text bring trajectories of their own, and so skip the hand."""
    context = Context(size, recipe.seed, are_trajectories or recipe.hand, survey)
    kinds = [kind for kind in STAGES if not (are_trajectories and kind is HandStage)]
    stages = [stage for kind in kinds if (stage := kind.from_recipe(recipe))]
    for stage in stages:
        stage.check(strokes, context)
    if are_trajectories and PLAIN_PLACE in strokes.point_data:
        strokes = strokes.with_values(**{PLAIN_PLACE: strokes.positions})
    if survey and recipe.ink and not strokes.flags(UNLINED).all():
        strokes = strokes.with_stroke_data(**{LANDS: survey.landed_ends})

    # The parts pass through the stages one at a time, and are joined only for a stage that must see them all.
    motifs = strokes.arc.length / size if recipe.style and not survey else 0
    parts: Iterable[Strokes] = map(strokes.select, split_into_parts(strokes.runs.counts + POINTS_A_MOTIF * motifs))
    for stage in stages:
        if survey and stage.sees_whole_drawing:
            parts = stage.run_on_drawing(_join(parts), context)
        else:
            parts = map(partial(stage.run, context=context), parts)
    return _join(parts)


def _join(parts: Iterable[Strokes]) -> Strokes:
    return Strokes.join([replace(part) for part in parts])  # without their cached arc lengths, which would pile up
