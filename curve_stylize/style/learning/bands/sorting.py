"""The ways to sort a picture into a band. Each says too whether the picture is evidence for it.

The thresholds were chosen on rows of Quick, Draw! doodles and on borders drawn with a shaky pen.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ....arrays import Complex2D, Floats
from ....geometry.vectors import TINY
from ...borders import MOST_STRANDS, Mark
from .assembly import Band
from .axes import Axis, principal_axis
from .lines import is_plain_mark
from .motifs import ALIKE, Motif, cut_between, find_motifs, join_motifs, measure_difference, measure_gaps, split_lanes
from .picture import Picture
from .strands import common_span, cut_at_repeats, straighten_strand

LEVEL = Axis.toward(1)
_LONE_GAP = 0.25  # of a motif's size, between the copies of one that was drawn alone
_FEWEST_IN_ROW = 3  # unless they are alike
_FEWEST_ON_CURVE = 4
_FEWEST_ON_RING = 5
_MANY = 7
_MOST_SIDES = 9  # of a shape that is drawn a side at a time
_MOST_RAYS = 18  # of a sun or a clock's face

# A band's length over its height, from which it is plainly a band and not a doodle.
_LEVEL_ROW = 1.6
_OTHER_ROW = 2.8  # slanted, upright or touching: a snowman is no row
_CURVED_ROW = 4.0
_RING = 7.0
_REPEATING_STRANDS = 2.2
_PLAIN_STRANDS = 5.0

_LEAST_COVER = 0.55  # of a stem, between its first thing and its last
_WIDEST_ON_STEM = 0.42  # of the stem, for one thing
_LARGEST_STRAY = 0.02  # of a band's length; a smaller mark beside strands is a tap of the pen
_STEADY_STRAND = 0.12  # of the band's height; a strand that keeps within this can be cut anywhere
_PLAIN_TILES = 4  # into which strands that never repeat are cut
_LANE_GAP = 0.75  # of their height; rows that are farther apart are separate examples
_LIKE_HEIGHT = 0.5  # of the tallest; a lower lane is a trimming of its neighbour
_FARTHEST_STRANDS = 1.0  # wiggles that are more than their own height apart are separate examples
_LENS_END = 0.35  # of their greatest distance; two lines that close in so far at both ends are an outline
_LEAST_CHORD = 0.6  # of a line's span, for its ends to be the places where it joins its copies
_LEVEL_CHORD = 0.25  # radians


class Sorted(NamedTuple):
    bands: list[Band]
    is_evident: bool


def _straighten(picture: Picture, axis: Axis) -> list[Motif]:
    return [Motif((index,), axis.straighten_line(ink)) for index, ink in enumerate(picture.ink)]


def _slenderness(strokes: Sequence[Motif]) -> float:
    whole = join_motifs(strokes)
    return whole.width / (whole.height + TINY)


def sort_as_motif(picture: Picture, axis: Axis = LEVEL) -> Sorted:
    whole = join_motifs(_straighten(picture, axis))
    gap = _LONE_GAP * (whole.size or 1.0) + 2 * picture.radius
    return Sorted([Band(picture, axis, cut_between([whole], gap), [whole], level=whole.centre.imag)], True)


def sort_as_row(picture: Picture, axis: Axis) -> Sorted | None:
    strokes = _straighten(picture, axis)
    row = motifs = find_motifs(strokes)
    if len(row) < _FEWEST_IN_ROW and len(lanes := _find_lanes(strokes)) > 1:  # staggered, as bricks are
        row = min(lanes, key=len)
        motifs = [motif for lane in lanes for motif in lane]
    if len(row) < 2:
        return None
    band = _make_row(picture, axis, row, motifs)
    are_alike = measure_difference([motif.ink for motif in row]) < ALIKE
    if not axis.is_straight:
        return Sorted([band], _is_curved_row(row, axis, are_alike or _are_alike_as_drawn(picture, row)))
    are_apart = np.median(measure_gaps(row)) > 0
    is_level = axis is LEVEL and are_apart
    is_slender = _slenderness(strokes) > (_LEVEL_ROW if is_level else _OTHER_ROW)
    if len(row) < _FEWEST_IN_ROW:
        return Sorted([band], bool(are_alike and are_apart and (is_slender or is_level)))
    are_tall = min(motif.height for motif in row) > _LIKE_HEIGHT * join_motifs(row).height
    return Sorted([band], bool(is_slender or (is_level and are_tall)))


def _are_alike_as_drawn(picture: Picture, row: list[Motif]) -> bool:
    return measure_difference([picture.select(motif.strokes).all_ink for motif in row]) < ALIKE


def _is_curved_row(row: list[Motif], axis: Axis, are_alike: bool) -> bool:
    """The sides of any doodle follow some curve. So its motifs must be many, or else shapes in their own right."""
    is_slender = _slenderness(row) > (_RING if axis.closed and not are_alike else _CURVED_ROW)
    is_shape = [not is_plain_mark(motif.ink) and motif.width < _OTHER_ROW * motif.height for motif in row]
    fewest = _FEWEST_ON_RING if axis.closed else _FEWEST_ON_CURVE
    are_shapes = np.mean(is_shape) > (0.5 if are_alike else 0.8) and len(row) >= fewest
    are_enough = len(row) > axis.degree + 1  # or the curve could pass through any such motifs
    return bool(is_slender and are_enough and (are_shapes or (are_alike and len(row) > _MOST_SIDES)))


def _make_row(picture: Picture, axis: Axis, row: list[Motif], motifs: list[Motif]) -> Band:
    """The `row` sets the cuts. `motifs` may hold other lanes too."""
    cuts = cut_between(row)
    return Band(picture, axis, cuts, motifs, level=float(np.mean([motif.centre.imag for motif in motifs])))


def _find_lanes(strokes: list[Motif]) -> list[list[Motif]]:
    """Return the motifs of each of the rows that lie one under another, or nothing if any lane is no row."""
    lanes = [find_motifs(lane) for lane in split_lanes(strokes)]
    return lanes if all(len(lane) >= 2 for lane in lanes) else []


def sort_as_rows(picture: Picture, axis: Axis) -> Sorted | None:
    """Rows one under another, as more examples of one row."""
    strokes = _straighten(picture, axis)
    lanes = _find_lanes(strokes)
    if len(lanes) < 2:
        return None
    wholes = [join_motifs(lane) for lane in lanes]
    heights = [whole.height for whole in wholes]
    gaps = measure_gaps([Motif(whole.strokes, whole.ink * 1j) for whole in wholes])
    take_turns = len(find_motifs(strokes)) >= 0.9 * sum(map(len, lanes))  # as left and right footprints do
    are_rows = min(map(len, lanes)) >= _FEWEST_IN_ROW and min(heights) > _LIKE_HEIGHT * max(heights)
    are_apart = gaps.min() > _LANE_GAP * max(heights)
    are_shapes = not any(is_plain_mark(lane[0].ink) for lane in lanes)
    bands = [_make_row(picture, axis, lane, lane) for lane in lanes]
    return Sorted(bands, bool(are_rows and are_apart and are_shapes and not take_turns))


def sort_as_strands(picture: Picture, axis: Axis) -> Sorted | None:
    """Lines that run the length of the band, with any things on them."""
    strokes = _straighten(picture, axis)
    whole = join_motifs(strokes)
    length = axis.length if axis.closed else whole.width
    found = (straighten_strand(mark, own.ink, axis, length) for mark, own in zip(picture.marks, strokes, strict=True))
    strands = {index: strand for index, strand in enumerate(found) if strand}
    if not 0 < len(strands) <= MOST_STRANDS:
        return None
    lines = list(strands.values())
    start, stop = (0.0, length) if axis.closed else common_span(lines)
    others = [stroke for index, stroke in enumerate(strokes) if index not in strands]
    if len(others) < _FEWEST_IN_ROW and all(stroke.size < _LARGEST_STRAY * length for stroke in others):
        others = []
    if stop - start < length / 4:
        return None
    things = _find_things(others, [strokes[index] for index in strands])
    cuts, repeats = _cut_strands(lines, things, start, stop, whole.height)
    level = float(np.mean([strokes[index].ink.imag.mean() for index in strands]))
    band = Band(picture, axis, cuts, things, strands, level)
    if things:
        is_band = _are_spread(things, length) and _slenderness(strokes) > _REPEATING_STRANDS
    else:
        is_slender = _slenderness(strokes) > (_REPEATING_STRANDS if repeats else _PLAIN_STRANDS)
        is_band = len(lines) > 1 and is_slender and _belong_together([strokes[index] for index in strands], repeats)
    if is_band and not axis.is_straight:
        is_band = _is_curved_band(band, strokes, repeats)
    return Sorted([band], is_band)


def _is_curved_band(band: Band, strokes: list[Motif], repeats: bool) -> bool:
    """A sun is not a ring with things on it, nor is a rainbow a bent band of strands."""
    are_alike = len(band.motifs) > 1 and measure_difference([thing.ink for thing in band.motifs]) < ALIKE
    if _slenderness(strokes) < (_RING if band.axis.closed and not (repeats or are_alike) else _OTHER_ROW):
        return False
    if band.motifs:
        are_rays = np.mean([is_plain_mark(thing.ink) for thing in band.motifs]) > 0.5
        fewest = (_MOST_RAYS if are_rays else _MANY) if band.axis.closed else _MANY if are_rays else _FEWEST_ON_CURVE
        return len(band.motifs) >= fewest or (repeats and len(band.strands) > 1)
    fewest = _MANY if band.axis.closed else max(_FEWEST_ON_CURVE, band.axis.degree + 1)
    return (repeats and len(band.cuts) >= fewest) or _count_crossings(strokes) >= fewest


def _measure_apart(one: Motif, other: Motif) -> Floats:
    """Return (n,): how far one strand is above another, along the span that they share."""
    along = np.linspace(max(one.left, other.left), min(one.right, other.right))
    ordered = [strand.ink[np.argsort(strand.ink.real)] for strand in (one, other)]
    heights = [np.interp(along, ink.real, ink.imag) for ink in ordered]
    return np.asarray(heights[0] - heights[1])


def _count_crossings(strands: list[Motif]) -> int:
    sides = [_measure_apart(one, other) > 0 for one, other in combinations(strands, 2)]
    return int(np.count_nonzero(np.diff(sides))) if sides else 0


def _find_things(others: list[Motif], strands: list[Motif]) -> list[Motif]:
    """Those on the two sides of a stem are found apart, since they may overlap along it."""
    if not others:
        return []
    stem = join_motifs(strands).ink
    stem = stem[np.argsort(stem.real)]
    together = find_motifs(others, on_stem=True)
    is_above = [stroke.centre.imag > np.interp(stroke.centre.real, stem.real, stem.imag) for stroke in others]
    sides = [[stroke for stroke, above in zip(others, is_above, strict=True) if above == side] for side in (True, False)]
    apart = [motif for side in sides if side for motif in find_motifs(side, on_stem=True)]
    is_crowded = max(motif.width for motif in together) > 1.6 * max(motif.width for motif in apart)
    return sorted(apart, key=lambda motif: motif.centre.real) if is_crowded else together


def _are_spread(things: list[Motif], length: float) -> bool:
    cover = (things[-1].right - things[0].left) / length
    is_any_wide = max(thing.width for thing in things) > _WIDEST_ON_STEM * length
    return len(things) >= _FEWEST_IN_ROW and cover > _LEAST_COVER and not is_any_wide


def _belong_together(strands: list[Motif], repeats: bool) -> bool:
    """Not if they are wiggles drawn well apart, or the two sides of a fish."""
    lanes = [join_motifs(lane) for lane in split_lanes(strands)]
    gaps = measure_gaps([Motif(lane.strokes, lane.ink * 1j) for lane in lanes])
    wiggle = min(strand.height for strand in strands)
    are_straight = wiggle < 0.03 * strands[0].width
    if len(gaps) and not are_straight and gaps.max() > _FARTHEST_STRANDS * max(lane.height for lane in lanes):
        return False
    if repeats or len(strands) != 2:
        return True
    apart = _measure_apart(*strands)
    is_lens = np.abs(apart[[0, -1]]).max() < _LENS_END * np.abs(apart).max() and abs(np.sign(apart).mean()) > 0.7
    return not is_lens


def _cut_strands(
    strands: list[Mark], things: list[Motif], start: float, stop: float, height: float
) -> tuple[Floats, bool]:
    """Return the cuts, and whether the strands repeat from one to the next."""
    are_steady = max(np.ptp(strand.points.imag) for strand in strands) < _STEADY_STRAND * height
    cuts = None if are_steady else cut_at_repeats(strands, start, stop)
    if cuts is not None and (not things or len(things) >= 0.75 * (len(cuts) - 1)):
        return cuts, True
    inside = [thing for thing in things if start < thing.centre.real < stop]
    if len(inside) > 1:
        between = cut_between(inside).clip(start, stop)
        if cuts is not None:  # there are several repeats to a thing
            between = cuts[np.abs(cuts - between[:, None]).argmin(axis=1)]
        is_distinct = np.diff(between, prepend=-np.inf) > 0.1 * np.diff(between).mean()
        if is_distinct.sum() > 1:
            return between[is_distinct], cuts is not None
    return np.linspace(start, stop, 2 if things else _PLAIN_TILES + 1), False


def sort_as_repeat(picture: Picture) -> Sorted | None:
    """One line whose end is to be joined to its start, with whatever else is drawn beside it."""
    index = max(range(len(picture)), key=lambda index: len(picture.ink[index]))
    mark, ink = picture.marks[index], picture.ink[index]
    chord = ink[-1] - ink[0]
    if not chord:
        return None
    axis = Axis.toward(chord)
    strokes = _straighten(picture, axis)
    flat = strokes[index].ink
    if mark.fill_group or mark.closed or abs(chord) < _LEAST_CHORD * join_motifs(strokes).width:
        return None
    order = slice(None, None, 1 if flat[-1].real > flat[0].real else -1)
    channels = {name: values[order] for name, values in mark.channels.items()}
    points = axis.straighten(mark.points[order])
    strand = replace(mark, points=points, channels=channels, splices=np.array([0, len(points) - 1]))
    others = [stroke for stroke in strokes if stroke is not strokes[index]]
    things = [join_motifs(others)] if others else []
    band = Band(picture, axis, points.real[[0, -1]], things, {index: strand}, float(flat[0].imag))
    return Sorted([band], not others and _looks_like_repeat(flat[order], axis))


def _looks_like_repeat(flat: Complex2D, axis: Axis) -> bool:
    """A level line does. Any other must run out along its chord at both ends, as a loop in a thread does."""
    if abs(np.angle(axis.nodes[1])) < _LEVEL_CHORD:
        return True
    tail = max(len(flat) // 12, 1)
    headings = np.angle([flat[tail] - flat[0], flat[-1] - flat[-1 - tail]])
    return bool(np.abs(headings).max() < 2 * _LEVEL_CHORD)


def straight_axes(picture: Picture) -> list[Axis]:
    """Those worth trying, the likeliest first. A row that is nearly level is taken to be level."""
    principal = principal_axis(picture.all_ink)
    axes = [LEVEL, principal]
    row = find_motifs(_straighten(picture, principal))
    if len(row) > 1:  # tall or uneven motifs mislead the principal axis of the ink, but not that of their centres
        centres = np.array([motif.centre for motif in row]) * principal.nodes[1]
        axes.insert(1, principal_axis(centres))
    axes.insert(1, Axis.toward(1j))
    heights = [np.ptp(axis.straighten(picture.all_ink).imag) for axis in axes]
    favours = [1.2, 1.2, 1.05, 1.0][: len(axes)]
    best = axes[int(np.argmin(np.divide(heights, favours)))]
    return [best] if best is LEVEL else [best, LEVEL]
