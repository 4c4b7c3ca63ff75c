"""Sorting a picture into strands and the things on them, or into one repeat of a line."""

from collections import Counter
from dataclasses import replace
from itertools import combinations

import numpy as np

from ....arrays import Complex2D, Floats
from ...borders import MOST_STRANDS, Mark
from .assembly import Band
from .axes import Axis
from .lines import is_plain_mark
from .motifs import ALIKE, Motif, cut_between, find_motifs, join_motifs, measure_difference, measure_gaps, split_lanes
from .picture import Picture
from .ribbons import split_ribbons
from .sorting import (
    FEWEST_IN_ROW,
    FEWEST_ON_CURVE,
    FEWEST_ON_RING,
    OTHER_ROW,
    RING,
    Sorted,
    measure_slenderness,
    straighten_strokes,
)
from .strands import common_span, cut_at_repeats, straighten_strand

_MANY = 7  # repeats round a ring, or plain marks on a curve; a doodle has fewer
_MOST_RAYS = 18  # of a sun or a clock's face
_REPEATING_STRANDS = 2.2  # length over height, from which repeating strands are a band and not a doodle
_PLAIN_STRANDS = 5.0  # the same for those that don't repeat
_LEAST_COVER = 0.55  # of a stem, between its first thing and its last
_WIDEST_ON_STEM = 0.42  # of the stem, for one thing
_LARGEST_STRAY = 0.02  # of a band's length; a smaller mark beside strands is a tap of the pen
_STEADY_STRAND = 0.12  # of the band's height; a strand that keeps within this can be cut anywhere
_CLOSER_LOOK = 6  # times, at the start of a band
_PLAIN_TILES = 4  # into which strands that never repeat are cut
_FARTHEST_STRANDS = 1.0  # wiggles that are more than their own height apart are separate examples
_COPY = 1e-3  # of their height; lines that are nowhere farther apart are one, selected twice
_STRAIGHT_STRAND = 0.03  # height over length; such lines are no wiggles, however far apart they are
_CROWDED = 1.6  # times the widest thing on either side; a wider one is several that overlap
_FEWEST_THINGS = 0.75  # to a repeat of the strands; with fewer, it is the things that set the tiles
_LENS_END = 0.35  # of their greatest distance; two lines that close in so far at both ends are an outline
_LEAST_CHORD = 0.6  # of a line's span, for its ends to be the places where it joins its copies
_TALLEST_REPEAT = 0.6  # of its length; a taller line is more likely a motif, such as a crown
_LEVEL_CHORD = 0.25  # radians


def sort_as_strands(picture: Picture, axis: Axis) -> Sorted | None:
    """Lines that run the length of the band, with any things on them."""
    picture = split_ribbons(picture, axis)
    strokes = straighten_strokes(picture, axis)
    whole = join_motifs(strokes)
    length = axis.length if axis.closed else whole.width
    found = (straighten_strand(mark, own.ink, axis, length) for mark, own in zip(picture.marks, strokes, strict=True))
    strands = {index: strand for index, strand in enumerate(found) if strand}
    edges = Counter(strand.fill_group for strand in strands.values())
    strands = {index: own for index, own in strands.items() if not own.fill_group or edges[own.fill_group] == 2}
    if not 0 < len(strands) <= MOST_STRANDS:
        return None
    lines = list(strands.values())
    start, stop = (0.0, length) if axis.closed else common_span(lines)
    others = [stroke for index, stroke in enumerate(strokes) if index not in strands]
    if len(others) < FEWEST_IN_ROW and all(stroke.size < _LARGEST_STRAY * length for stroke in others):
        others = []
    if stop - start <= length / 4:
        return None
    things = _find_things(others, [strokes[index] for index in strands])
    cuts, repeats = _cut_strands(lines, things, start, stop, whole.height)
    level = float(np.mean([strokes[index].ink.imag.mean() for index in strands]))
    band = Band(picture, axis, cuts, things, strands, level)
    if things:
        is_band = _are_spread(things, length) and measure_slenderness(strokes) > _REPEATING_STRANDS
        is_band &= len(things) >= FEWEST_IN_ROW or (len(cuts) > 2 and len(lines) == 1 and axis.turning < 1)
    else:
        is_slender = measure_slenderness(strokes) > (_REPEATING_STRANDS if repeats else _PLAIN_STRANDS)
        is_ribbon = any(line.fill_group for line in lines)
        is_band = len(lines) > 1 and is_slender
        is_band = is_band and (is_ribbon or _belong_together([strokes[index] for index in strands], repeats))
    if is_band and not axis.is_straight:
        is_band = _is_curved_band(band, strokes, repeats)
    return Sorted([band], is_band)


def _is_curved_band(band: Band, strokes: list[Motif], repeats: bool) -> bool:
    """A sun is not a ring with things on it, nor is a rainbow a bent band of strands."""
    are_alike = len(band.motifs) > 1 and measure_difference([thing.ink for thing in band.motifs]) < ALIKE
    if measure_slenderness(strokes) < (RING if band.axis.closed and not (repeats or are_alike) else OTHER_ROW):
        return False
    if band.motifs:
        are_rays = np.mean([is_plain_mark(thing.ink) for thing in band.motifs]) >= 0.5
        fewest = (_MOST_RAYS if are_rays else _MANY) if band.axis.closed else _MANY if are_rays else FEWEST_ON_CURVE
        is_lace = repeats and len(band.strands) > 1 and len(band.cuts) > FEWEST_ON_RING
        return len(band.motifs) >= fewest or is_lace
    fewest = _MANY if band.axis.closed else max(FEWEST_ON_CURVE, band.axis.degree + 1)
    return (repeats and len(band.cuts) > fewest + 1) or _count_crossings(strokes) >= fewest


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
    sides = [
        [stroke for stroke, above in zip(others, is_above, strict=True) if above == side] for side in (True, False)
    ]
    apart = [motif for side in sides if side for motif in find_motifs(side, on_stem=True)]
    is_crowded = max(motif.width for motif in together) > _CROWDED * max(motif.width for motif in apart)
    return sorted(apart, key=lambda motif: motif.centre.real) if is_crowded else together


def _are_spread(things: list[Motif], length: float) -> bool:
    cover = (things[-1].right - things[0].left) / length
    is_any_wide = max(thing.width for thing in things) > _WIDEST_ON_STEM * length
    are_shapes = not any(is_plain_mark(thing.ink) for thing in things)
    is_pair = len(things) == 2 and are_shapes and measure_difference([thing.ink for thing in things]) < ALIKE / 2
    return (len(things) >= FEWEST_IN_ROW or is_pair) and cover > _LEAST_COVER and not is_any_wide


def _belong_together(strands: list[Motif], repeats: bool) -> bool:
    """Not if they are wiggles drawn well apart, copies of one line, or the two sides of a fish."""
    lanes = [join_motifs(lane) for lane in split_lanes(strands)]
    gaps = measure_gaps([Motif(lane.strokes, lane.ink * 1j) for lane in lanes])
    wiggle = min(strand.height for strand in strands)
    are_straight = wiggle < _STRAIGHT_STRAND * strands[0].width
    if len(gaps) and not are_straight and gaps.max() > _FARTHEST_STRANDS * max(lane.height for lane in lanes):
        return False
    if all(np.abs(_measure_apart(strands[0], other)).max() < _COPY * wiggle for other in strands[1:]):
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
    if cuts is None and not are_steady:  # a hundred repeats are too fine to be seen in the whole
        early = cut_at_repeats(strands, start, start + (stop - start) / _CLOSER_LOOK)
        cuts = early if early is not None and len(early) > _MANY else None
    if cuts is not None and (not things or len(things) >= _FEWEST_THINGS * (len(cuts) - 1)):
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
    strokes = straighten_strokes(picture, axis)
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
    """A low, level line does. Any other must run out along its chord at both ends, as a loop in a thread does."""
    is_low = np.ptp(flat.imag) < _TALLEST_REPEAT * np.ptp(flat.real)
    if is_low and abs(np.angle(axis.nodes[1])) < _LEVEL_CHORD:
        return True
    tail = max(len(flat) // 12, 1)
    headings = np.angle([flat[tail] - flat[0], flat[-1] - flat[-1 - tail]])
    return bool(np.abs(headings).max() < 2 * _LEVEL_CHORD)
