"""Which strokes become one line under a recipe."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...preparation import drop_broken_points
from ...recipe import Recipe
from ...reuse import run_or_reuse
from ...scale import usual_radius
from ...strokes import FILLED, PAINT, STRATUM, UNLINED, Strokes
from . import crowded
from .bundles import Bundles
from .figures import find_figures
from .grouping import Grouping
from .landings import NOWHERE, find_landings, pull_ends
from .likeness import load_network
from .lines import make_lines
from .loose_ends import find_loose_ends
from .marks import Marks
from .rough import group_rough_strokes
from .strays import group_without_loss
from .tracks import Tracks
from .trimming import move_ends

_LEEWAY_RANGE = 9.0  # from no reach to full reach, distances grow by this factor
_SHORTEST = 1e-6  # spans; a shorter stroke is a dot, with no direction to compare
_MARK_SPACING = crowded.MARK_SPACING / crowded.SPAN  # spans
_NO_FAMILY = -1


def merge_overdrawn(strokes: Strokes, recipe: Recipe) -> Bundles:
    """For a recipe that has a size. Clean Up merges what is drawn roughly, and a pattern what it can't tell apart."""
    has_pattern = recipe.style and recipe.strength > 0
    if not (len(strokes) and recipe.whole_drawing and (recipe.clean_up or has_pattern)):
        return Bundles.apart(strokes)
    usable = drop_broken_points(strokes)
    size = recipe.size or 1.0
    if recipe.clean_up:
        pen_radius = 0.0 if np.isfinite(usable.radius).all() else usual_radius(recipe, size)
        bundles = run_or_reuse(_clean_up, usable, recipe.reach, pen_radius)
    else:
        bundles = run_or_reuse(_share_lines, usable, size)
    if not bundles.is_new.any():
        return Bundles.apart(strokes)
    if usable is strokes:
        return bundles
    as_drawn = np.flatnonzero(~bundles.is_new)
    return replace(bundles, lines=_substitute(bundles.lines, as_drawn, strokes.select(bundles.leader[as_drawn])))


def _clean_up(strokes: Strokes, reach: float, pen_radius: float) -> Bundles:
    """`pen_radius` is for strokes that bring none."""
    leeway = _LEEWAY_RANGE ** (reach - 0.5)
    figure, span = find_figures(strokes)
    spacing = _MARK_SPACING * span
    marks = Marks.of(strokes, spacing)
    is_buried = marks.find_buried(spacing)
    family = _find_families(strokes, span, is_buried)
    free = np.flatnonzero(family != _NO_FAMILY)
    if not len(free):
        return Bundles.apart(strokes)
    tracks = Tracks.of(strokes.select(free), span[free], (family * len(strokes) + figure)[free])
    grouping = group_without_loss(tracks, lambda some, _: group_rough_strokes(some, load_network(), leeway))
    # A line can only be made heavier once it has a radius.
    radius = np.where(np.isfinite(strokes.radius), np.abs(strokes.radius), pen_radius)
    bundles = _bundle(strokes, free, grouping, strokes.with_values(radius=radius), adds_weight=True)
    landing = find_landings(strokes, marks, bundles, span)
    bundles, tidied = _tidy_ends(bundles, span[bundles.leader], is_buried[bundles.leader], leeway)
    return _land(bundles, np.where(tidied == NOWHERE, landing, tidied), span, is_buried)


def _share_lines(strokes: Strokes, size: float) -> Bundles:
    span = np.full(len(strokes), crowded.SPAN * size)
    spacing = _MARK_SPACING * span
    marks = Marks.of(strokes, spacing)
    is_buried = marks.find_buried(spacing)
    family = _find_families(strokes, span, is_buried)
    is_suspect, repeats = crowded.find_suspects(strokes, family, marks, size)
    suspects = np.flatnonzero(is_suspect)
    if not len(suspects):
        return Bundles.apart(strokes)
    tracks = Tracks.of(strokes.select(suspects), span[suspects], family[suspects])
    repeats = repeats[suspects]
    grouping = group_without_loss(tracks, lambda some, which: crowded.group_crowded_strokes(some, repeats[which], size))
    bundles = _bundle(strokes, suspects, grouping, strokes, adds_weight=False)
    return _land(bundles, find_landings(strokes, marks, bundles, span), span, is_buried)


def _find_families(strokes: Strokes, span: Floats, is_buried: Bools) -> Ints:
    """Return (strokes,): a number that those share which may merge, or _NO_FAMILY."""
    paint = np.unique(strokes.stroke_data.get(PAINT, np.zeros(len(strokes))), return_inverse=True)[1]
    family = np.unique(find_strata(strokes) * len(strokes) + paint, return_inverse=True)[1]
    return np.where(_may_change(strokes, span) & ~is_buried, family, _NO_FAMILY)


def find_strata(strokes: Strokes) -> Ints:
    """Return (strokes,): their STRATUM. If they don't have one, they are taken to be the whole stack."""
    return strokes.stroke_data.get(STRATUM, np.cumsum(strokes.flags(FILLED)))


def _may_change(strokes: Strokes, span: Floats) -> Bools:
    return _is_visible_line(strokes, span) & ~strokes.flags(FILLED)


def _is_visible_line(strokes: Strokes, span: Floats) -> Bools:
    return (strokes.arc.length > _SHORTEST * span) & ~strokes.flags(UNLINED)


def _bundle(strokes: Strokes, grouped: Ints, grouping: Grouping, inked: Strokes, adds_weight: bool) -> Bundles:
    """From a `grouping` of the strokes `grouped`. New lines take their values from `inked`, which is like `strokes`."""
    is_member = grouping.track_of >= grouping.merged_from
    if not is_member.any():
        return Bundles.apart(strokes)
    members, track_of = grouped[is_member], grouping.track_of[is_member] - grouping.merged_from
    first = members[np.unique(track_of, return_index=True)[1]]
    leader_of = np.arange(len(strokes))
    leader_of[members] = first[track_of]
    leader, line_of = np.unique(leader_of, return_inverse=True)
    tracks = grouping.tracks.select(np.arange(grouping.merged_from, len(grouping.tracks)))
    made = make_lines(inked.select(members), track_of, tracks, adds_weight)
    return Bundles(_substitute(strokes.select(leader), line_of[first], made), leader, line_of, np.isin(leader, first))


def _tidy_ends(bundles: Bundles, span: Floats, is_buried: Bools, leeway: float) -> tuple[Bundles, Ints]:
    """Trim overshoots and close gaps. Also return (ends,): the line that each should now lie on, or NOWHERE."""
    lines = bundles.lines
    visible = np.flatnonzero(_is_visible_line(lines, span) & ~is_buried)
    ends = find_loose_ends(lines.select(visible), _may_change(lines, span)[visible], span[visible], leeway)
    landing = np.full((len(lines), 2), NOWHERE)
    landing[visible] = np.where(ends.landing == NOWHERE, NOWHERE, visible[ends.landing]).reshape(-1, 2)
    is_moved = (ends.inward[0::2] != 0) | (ends.inward[1::2] != 0)
    moved = visible[is_moved]
    if len(moved):
        lines = _substitute(lines, moved, move_ends(lines.select(moved), ends.select(is_moved), span[moved]))
    is_new = bundles.is_new | np.isin(np.arange(len(lines)), moved)
    return replace(bundles, lines=lines, is_new=is_new), landing.ravel()


def _land(bundles: Bundles, landing: Ints, span: Floats, is_buried: Bools) -> Bundles:
    """Put each end on its `landing` (ends,). `span` and `is_buried` are (strokes,)."""
    span = span[bundles.leader]
    is_free = _may_change(bundles.lines, span) & ~bundles.lines.closed & ~is_buried[bundles.leader]
    return pull_ends(bundles, np.where(is_free.repeat(2), landing, NOWHERE), span)


def _substitute(strokes: Strokes, which: Ints, others: Strokes) -> Strokes:
    """Return `strokes` with `others` in place of those at `which`."""
    order = np.arange(len(strokes))
    order[which] = len(strokes) + np.arange(len(which))
    return Strokes.join([strokes, others]).select(order)
