"""Sorting a picture into one motif, a row or several rows. Each way says too whether the picture is evidence for it.

The thresholds were chosen on rows of Quick, Draw! doodles and on borders drawn with a shaky pen.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ....geometry.vectors import TINY
from .assembly import Band
from .axes import Axis, principal_axis
from .lines import is_plain_mark
from .motifs import ALIKE, Motif, cut_between, find_motifs, join_motifs, measure_difference, measure_gaps, split_lanes
from .picture import Picture

LEVEL = Axis.toward(1)
_LONE_GAP = 0.25  # of a motif's size, between the copies of one that was drawn alone
FEWEST_IN_ROW = 3  # unless they are alike
_LIKE_SIZE = 0.75  # or are two of about one size,
_PAIR_GAP = 0.15  # and this many sizes apart
FEWEST_ON_CURVE = 4  # any three things lie on an arc
FEWEST_ON_RING = 5  # and four in a square
_MOST_SIDES = 9  # of a shape that is drawn a side at a time

# A band's length over its height, from which it is plainly a band and not a doodle.
_LEVEL_ROW = 1.6
OTHER_ROW = 2.8  # slanted, upright or touching: a snowman is no row
_CURVED_ROW = 4.0
RING = 7.0

_FAVOURS = (1.2, 1.2, 1.05, 1.0)  # how much taller a band may be if level, upright, or along its motifs' centres
_LANE_OVERLAP = 0.3  # of their height, for rows that touch
_LANE_GAP = 0.75  # of their height; rows that are farther apart are separate examples
_LIKE_HEIGHT = 0.5  # of the tallest; a lower lane is a trimming of its neighbour


class Sorted(NamedTuple):
    bands: list[Band]
    is_evident: bool


def straighten_strokes(picture: Picture, axis: Axis) -> list[Motif]:
    return [Motif((index,), axis.straighten_line(ink)) for index, ink in enumerate(picture.ink)]


def measure_slenderness(strokes: Sequence[Motif]) -> float:
    whole = join_motifs(strokes)
    return whole.width / (whole.height + TINY)


def sort_as_motif(picture: Picture, axis: Axis = LEVEL) -> Sorted:
    whole = join_motifs(straighten_strokes(picture, axis))
    gap = _LONE_GAP * (whole.size or 1.0) + 2 * picture.radius
    return Sorted([Band(picture, axis, cut_between([whole], gap), [whole], level=whole.centre.imag)], True)


def sort_as_row(picture: Picture, axis: Axis) -> Sorted | None:
    strokes = straighten_strokes(picture, axis)
    row = motifs = find_motifs(strokes)
    if len(row) < FEWEST_IN_ROW and len(lanes := _find_lanes(strokes)) > 1:  # staggered, as bricks are
        row = min(lanes, key=len)
        motifs = [motif for lane in lanes for motif in lane]
    if len(row) < 2:
        return None
    band = _make_row(picture, axis, row, motifs)
    are_alike = measure_difference([motif.ink for motif in row]) < ALIKE
    if not axis.is_straight:
        band = replace(band, centres_motifs=axis.degree > 1 and row is motifs and not _take_turns(row))
        return Sorted([band], _is_curved_row(row, axis, are_alike or _are_alike_as_drawn(picture, row)))
    are_apart = np.median(measure_gaps(row)) > 0
    is_level = axis is LEVEL and are_apart
    is_slender = measure_slenderness(strokes) > (_LEVEL_ROW if is_level else OTHER_ROW)
    if len(row) < FEWEST_IN_ROW:
        sizes = [motif.size for motif in row]
        are_a_pair = min(sizes) > _LIKE_SIZE * max(sizes) and measure_gaps(row)[0] > _PAIR_GAP * max(sizes)
        return Sorted([band], bool((are_alike or are_a_pair) and are_apart and is_slender))
    are_tall = min(motif.height for motif in row) > _LIKE_HEIGHT * join_motifs(row).height
    return Sorted([band], bool(is_slender or (is_level and are_tall)))


def _take_turns(row: list[Motif]) -> bool:
    """Whether they step from side to side, as footprints do."""
    steps = np.diff([motif.centre.imag for motif in row])
    are_wide = np.median(np.abs(steps)) > np.median([motif.height for motif in row]) / 2
    return bool(are_wide and (steps[1:] * steps[:-1] < 0).all())


def _are_alike_as_drawn(picture: Picture, row: list[Motif]) -> bool:
    return measure_difference([picture.select(motif.strokes).all_ink for motif in row]) < ALIKE


def _is_curved_row(row: list[Motif], axis: Axis, are_alike: bool) -> bool:
    """The sides of any doodle follow some curve. So its motifs must be many, or else shapes in their own right."""
    is_slender = measure_slenderness(row) > (RING if axis.closed and not are_alike else _CURVED_ROW)
    is_shape = [not is_plain_mark(motif.ink) and motif.width < OTHER_ROW * motif.height for motif in row]
    fewest = FEWEST_ON_RING if axis.closed else FEWEST_ON_CURVE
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
    if len(lanes) == 1:  # rows that touch, as a fish's scales do, must be plain repeats, or any doodle would do
        lanes = [find_motifs(lane) for lane in split_lanes(strokes, _LANE_OVERLAP)]
        if not all(
            len(lane) > FEWEST_IN_ROW and measure_difference([own.ink for own in lane]) < ALIKE for lane in lanes
        ):
            return []
    return lanes if all(len(lane) >= 2 for lane in lanes) else []


def sort_as_rows(picture: Picture, axis: Axis) -> Sorted | None:
    """Rows one under another, as more examples of one row."""
    strokes = straighten_strokes(picture, axis)
    lanes = _find_lanes(strokes)
    if len(lanes) < 2:
        return None
    wholes = [join_motifs(lane) for lane in lanes]
    heights = [whole.height for whole in wholes]
    gaps = measure_gaps([Motif(whole.strokes, whole.ink * 1j) for whole in wholes])
    take_turns = len(find_motifs(strokes)) >= 0.9 * sum(map(len, lanes))  # as left and right footprints do
    are_rows = min(map(len, lanes)) >= FEWEST_IN_ROW and min(heights) > _LIKE_HEIGHT * max(heights)
    are_apart = gaps.min() > _LANE_GAP * max(heights)
    are_shapes = not any(is_plain_mark(lane[0].ink) for lane in lanes)
    bands = [_make_row(picture, axis, lane, lane) for lane in lanes]
    return Sorted(bands, bool(are_rows and are_apart and are_shapes and not take_turns))


def straight_axes(picture: Picture) -> list[Axis]:
    """Those worth trying, the likeliest first. A row that is nearly level is taken to be level."""
    principal = principal_axis(picture.all_ink)
    axes = [LEVEL, principal]
    row = find_motifs(straighten_strokes(picture, principal))
    if len(row) > 1:  # tall or uneven motifs mislead the principal axis of the ink, but not that of their centres
        centres = np.array([motif.centre for motif in row]) * principal.nodes[1]
        axes.insert(1, principal_axis(centres))
    axes.insert(1, Axis.toward(1j))
    heights = [np.ptp(axis.straighten(picture.all_ink).imag) for axis in axes]
    favours = _FAVOURS[: len(axes)]
    best = axes[int(np.argmin(np.divide(heights, favours)))]
    return [best] if best is LEVEL else [best, LEVEL]
