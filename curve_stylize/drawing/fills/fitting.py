"""What is done for fills before the stages, and after them."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ...arrays import Bools, Floats
from ...geometry.fractions import decode_fractions, encode_fractions
from ...geometry.projection import refine_distances
from ...geometry.runs import Runs
from ...inheritance import copy_stroke_data
from ...preparation import prepare
from ...recipe import Recipe
from ...scale import usual_radius
from ...strokes import FILLED, KEEPS_SHAPE, MEDIUM, UNLINED, Strokes
from ..nibs import sweep_nibs
from .crossings import mend_crossings
from .enclosure import are_enclosed
from .following import find_guides, follow
from .outlines import PLACE, STAYS, Outlines, are_unchanged, close_fills, mend_places
from .seams import close_seams
from .slivers import are_line_work
from .stretches import EdgeStretches
from .tracing import spread_time
from .untangling import drop_crowded_points, find_loops

_FRACTION = "fraction for fills"  # point data for the stages to carry: an encoded fraction of the drawn line
_UNDER = "position for fills"  # the same for the drawn position, which makes that fraction exact on a ring
_IS_PARTED = "parted from its fill"  # stroke data: its line becomes several strokes, so its fill needs one of its own
_IS_SEEN_TO = "fills are seen to"  # stroke data: `redraw_on_outlines` is at work, and leaves the pipeline nothing to do

_MOSTLY = 0.5  # of its edge on lines; the rest of such a fill spans gaps in its outline, where a pattern would spill
_HIDDEN_LOOP = 2 * np.pi  # line radii round; a shorter loop is only a cusp, not worth parting a line from its fill for
_WHOLLY = 0.9  # of its edge on other strokes, which leaves no room for a motif

_Finder = Callable[[], EdgeStretches]  # finds the stretches of the drawn fills, only if they are needed


def prepare_fills(drawn: Strokes, recipe: Recipe) -> Strokes:
    """Say which fills get no pattern of their own, and label all points so that their places can be found again."""
    return _prepare_fills(drawn, recipe, None, partial(_find_stretches, drawn, recipe, None))


def _prepare_fills(drawn: Strokes, recipe: Recipe, around: Outlines | None, find: _Finder) -> Strokes:
    is_filled = drawn.flags(FILLED)
    if not is_filled.any() or drawn.flags(_IS_SEEN_TO).any():
        return drawn
    is_unlined = drawn.flags(UNLINED)
    keeps_shape = drawn.flags(KEEPS_SHAPE).copy()
    if lifts_pen(recipe):
        keeps_shape |= is_filled & is_unlined
    elif recipe.style or recipe.hand:
        keeps_shape[is_filled] |= _are_bound(drawn, recipe, around, find())
    has_several_strokes = lifts_pen(recipe) or (recipe.hand and recipe.passes > 1)
    is_parted = is_filled & ~is_unlined & ~keeps_shape & has_several_strokes
    flags = {KEEPS_SHAPE: keeps_shape, FILLED: is_filled & ~is_parted, _IS_PARTED: is_parted}
    return _label_places(drawn.with_stroke_data(**flags))


def finish_fills(results: Strokes, drawn: Strokes, recipe: Recipe) -> Strokes:
    """`drawn` is from `prepare_fills`, and the `results` are in the order of their sources there."""
    if are_fills_seen_to(drawn):
        return results
    return _drop_labels(_fit_fills(results, drawn, recipe, None, partial(_find_stretches, drawn, recipe, None)))


def are_fills_seen_to(drawn: Strokes) -> bool:
    """Whether `redraw_on_outlines` is at work, and will finish the results itself."""
    return bool(drawn.flags(_IS_SEEN_TO).any())


def redraw_on_outlines(
    strokes: Strokes, recipe: Recipe, around: Outlines | None, redraw: Callable[[Strokes], Strokes]
) -> tuple[Strokes, Outlines]:
    """Call `redraw`, with the fills following the outlines `around` the strokes as well as those among them.

    Also return the strokes' own outlines, for fills that are redrawn later.
    """
    drawn = prepare(strokes, usual_radius(recipe, recipe.size or 1.0))
    find = cache(partial(_find_stretches, drawn, recipe, around))
    drawn = _label_places(_prepare_fills(drawn, recipe, around, find) if recipe.whole_drawing else drawn)
    results = redraw(drawn.with_stroke_data(**{_IS_SEEN_TO: np.ones(len(drawn), bool)}))
    results = _fit_fills(results, drawn, recipe, around, find)
    finished = copy_stroke_data(
        strokes.with_stroke_data(**{FILLED: strokes.flags(FILLED)}), sweep_nibs(results, recipe)
    )
    return _drop_labels(finished), _outlines_of(results, drawn, recipe)


def lifts_pen(recipe: Recipe) -> bool:
    """Whether it makes separate marks of a line."""
    if not (recipe.style and recipe.strength):
        return False
    return bool(recipe.style.border) or not all(example.drawn[1:].all() for example in recipe.style.examples)


def _fit_fills(results: Strokes, drawn: Strokes, recipe: Recipe, around: Outlines | None, find: _Finder) -> Strokes:
    if _IS_PARTED not in drawn.stroke_data:
        return results
    size = recipe.size or 1.0
    own = _outlines_of(results, drawn, recipe)
    is_filled = own.drawn.flags(FILLED)
    edges = own.shown.select(is_filled)
    is_reshaped = ~own.drawn.flags(STAYS)
    outlines = Outlines.join([own, around]) if around else own
    stands_free = drawn.flags(UNLINED).copy()
    if not outlines.stays.all():
        stretches = find()
        shared = stretches.select(~stretches.is_free)
        stands_free &= ~np.isin(drawn.source, np.append(shared.fill, shared.guide))
        if followed := follow(outlines, stretches, size):
            edges = Strokes.merge([edges.select(~np.isin(edges.source, followed.source)), followed])
            is_reshaped[followed.source] = True

    edges = drop_crowded_points(edges, (is_reshaped & drawn.flags(UNLINED))[edges.source], size)
    fills, has_loops = _untangle(edges, drawn, is_reshaped & bool(recipe.style or recipe.hand), stands_free, size)
    fills = _close_seams(fills, drawn, is_reshaped & drawn.flags(UNLINED), size)
    fills = mend_crossings(fills, drawn, is_reshaped & ~(has_loops & stands_free), size)
    keeps_loops = has_loops & ~drawn.flags(UNLINED) & ~drawn.flags(_IS_PARTED)
    is_bare = drawn.flags(_IS_PARTED) | keeps_loops
    fills = fills.with_values(radius=fills.radius * fills.runs.repeat(~is_bare[fills.source]))
    lines = results.select(~drawn.flags(FILLED)[results.source])
    lines = Strokes.join([lines, edges.select(keeps_loops[edges.source])])
    parts = [part.with_stroke_data(**{FILLED: np.full(len(part), part is fills)}) for part in (fills, lines)]
    merged = Strokes.merge([part for part in parts if len(part)])
    if MEDIUM in results.stroke_data:  # a fill that shows as drawn is still in the recipe's medium
        merged = merged.with_stroke_data(**{MEDIUM: np.full(len(merged), results.stroke_data[MEDIUM].max(initial=0))})
    point_data = {name: merged.point_data[name] for name in results.point_data if name in merged.point_data}
    return replace(merged, point_data=point_data)


def _untangle(
    edges: Strokes, drawn: Strokes, is_patterned: Bools, stands_free: Bools, size: float
) -> tuple[Strokes, Bools]:
    """Return the fills' `edges` without their patterns' loops, and which had any. The flags are (drawn,).

    On a fill that `stands_free`, the loops are all that shows of the pattern, so they are only uncrossed.
    """
    has_loops = np.zeros(len(drawn), bool)
    patterned = edges.select(is_patterned[edges.source])
    if not len(patterned):
        return edges, has_loops
    source = patterned.source
    fraction = decode_fractions(patterned.point_data[_FRACTION], patterned.runs.repeat(drawn.closed[source]))
    loops = find_loops(patterned, fraction, drawn.arc.length[source], ~stands_free[source], size)
    ink = patterned.runs.mean(patterned.radius) * ~drawn.flags(UNLINED)[source]
    has_loops[source] = loops.longest > _HIDDEN_LOOP * ink
    parts = [
        edges.select(~has_loops[edges.source]),
        loops.cut().select((has_loops & ~stands_free)[source]),
        loops.turn().select((has_loops & stands_free)[source]),
    ]
    return Strokes.merge(parts), has_loops


def _close_seams(fills: Strokes, drawn: Strokes, which: Bools, size: float) -> Strokes:
    """Of the fills whose sources are among `which` (drawn,)."""
    edges = fills.select(which[fills.source])
    if not len(edges):
        return fills
    originals = drawn.select(edges.source)
    fraction = decode_fractions(edges.point_data[_FRACTION], edges.runs.repeat(originals.closed))
    closed = close_seams(edges, fraction * edges.runs.repeat(originals.arc.length), close_fills(originals), size)
    return fills if closed is edges else Strokes.merge([fills.select(~which[fills.source]), closed])


def _label_places(drawn: Strokes) -> Strokes:
    return drawn.with_values(**{_FRACTION: encode_fractions(drawn.arc), _UNDER: drawn.positions})


def _drop_labels(results: Strokes) -> Strokes:
    return results.with_values(**{_FRACTION: None, _UNDER: None})


def _outlines_of(results: Strokes, drawn: Strokes, recipe: Recipe) -> Outlines:
    """Each labelled `drawn` stroke with the first of its results. Marks, and fills without a pattern, show as drawn."""
    each = Runs.of(np.bincount(results.source, minlength=len(drawn)))
    first = results.select(each.first)
    first = first.with_values(**{PLACE: _find_places(first, drawn, recipe)})
    is_unchanged = are_unchanged(first, drawn)
    is_plain = ((drawn.flags(KEEPS_SHAPE) | is_unchanged) & drawn.flags(UNLINED)) | lifts_pen(recipe)
    duration = first.runs.max(first.time)
    plain = spread_time(Outlines.plain(drawn).shown, duration)
    parts = [part for part in (first.select(~is_plain), plain.select(is_plain)) if len(part)]
    return Outlines(_rejoin_fills(drawn).with_stroke_data(**{STAYS: is_plain | is_unchanged}), Strokes.merge(parts))


def _rejoin_fills(drawn: Strokes) -> Strokes:
    """Return them with the lines that were parted from their fills filled again."""
    return drawn.with_stroke_data(**{FILLED: drawn.flags(FILLED) | drawn.flags(_IS_PARTED)})


def _find_places(results: Strokes, drawn: Strokes, recipe: Recipe) -> Floats:
    """Return (points,): how far along its drawn stroke each point of the results belongs."""
    line = results.runs.repeat(results.source)
    guess = decode_fractions(results.point_data[_FRACTION], drawn.closed[line]) * drawn.arc.length[line]
    # Without a pattern, a result lies nearer to its place than the position that a hand has carried does.
    under = results.point_data[_UNDER] if recipe.style and recipe.strength else results.positions
    return mend_places(results, drawn, refine_distances(drawn.positions, drawn.arc, line, under, guess), recipe)


def _find_stretches(drawn: Strokes, recipe: Recipe, around: Outlines | None) -> EdgeStretches:
    drawn = _rejoin_fills(drawn)
    return find_guides(_with(drawn, around), np.flatnonzero(drawn.flags(FILLED)), len(drawn), recipe.size or 1.0)


def _with(drawn: Strokes, around: Outlines | None) -> Strokes:
    return Strokes.join([drawn, around.drawn]) if around else drawn


def _are_bound(drawn: Strokes, recipe: Recipe, around: Outlines | None, stretches: EdgeStretches) -> Bools:
    """Return (fills,): whether each must have no pattern of its own, being shaped by other strokes or too thin."""
    strokes = close_fills(_with(drawn, around))
    is_unlined = strokes.flags(UNLINED)
    is_bound = stretches.share(~stretches.is_free) > _WHOLLY
    is_only_fill = is_unlined[stretches.fill[stretches.runs.first]]
    is_bound |= is_only_fill & (stretches.share(~stretches.is_free & ~is_unlined[stretches.guide]) > _MOSTLY)
    is_undecided = is_only_fill & ~is_bound
    if is_undecided.any():
        is_bound[is_undecided] = are_enclosed(strokes, stretches.select(stretches.runs.repeat(is_undecided)))
    if (is_only_fill & ~is_bound).any():
        is_line_work = np.zeros(len(strokes), bool)
        is_line_work[is_unlined] = are_line_work(strokes.select(is_unlined), recipe.size or 1.0)
        is_bound |= is_line_work[stretches.fill[stretches.runs.first]]
    return is_bound
