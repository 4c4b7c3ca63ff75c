"""The lines that run through a straightened band, and where to cut them so that any piece can follow any other."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np

from ....arrays import Complex2D, Floats
from ....geometry.polyline import arc_lengths, resample
from ....geometry.vectors import TINY
from ...borders import MOST_STRANDS, Mark
from .axes import Axis
from .picture import Picture, box_size

LEAST_SPAN = 0.62  # of the band's length; a shorter line is a part of a motif
_LEAST_ADVANCE = 0.8  # from end to end, over its span; a line that comes farther back is an outline
_FARTHEST_BACK = 0.25  # of its span, in a loop; a line that doubles back farther is a scribble
_MOST_SPAN = 1.4  # round a ring; a line that goes farther is a spiral
_SHORTEST_PIECE = 0.22  # of the picture, for a stroke that may be a piece of a strand
_WIDEST_LIFT = 0.04  # the same, between two pieces' ends
_WIDEST_CORNER_LIFT = 0.12  # the same at a corner, where sides often cross or stop short
_LEAST_ONWARD = 0.85  # from end to end, over the pieces' sizes; two that turn a corner are the sides of a shape
_BENT_POINTS = 400  # along a band, at least, so that a long edge bends with the axis

_COLUMNS = 360  # of the image in which repeats are sought
_ROWS = 20
_BLUR = 1.3  # pixels, so that repeats that were drawn by hand still overlap
_POINTS_A_PIXEL = 8  # along a line, over a column's width
_MOST_IMAGE_POINTS = 20_000  # of one line
_LONGEST_PERIOD = 0.55  # of the band; a little over half, so that two repeats are enough
_CLEAR_DIP = 0.72  # of the greatest difference at any shorter lag: how low that at a period must be
_NEARLY_BEST = 0.15  # a dip that is less deep than the deepest by only this is preferred, if it comes first
_PERIOD_SLACK = 0.3  # by which one repeat may differ from the period
_WASTE_COST = 1.0  # of leaving the whole band out, against splices that are as unlike as any two places
_WORST_LAST_SPLICE = 0.6  # in the same measure; where the band ends in mid-repeat, the best match is worse


def join_pieces(picture: Picture, round_corners: bool = False) -> Picture:
    """The picture with each long line that was drawn in several goes as one stroke."""
    marks, ink = list(picture.marks), list(picture.ink)
    is_piece = [not (mark.closed or mark.fill_group) and box_size(mark.points) > _SHORTEST_PIECE for mark in marks]
    pieces = np.flatnonzero(is_piece)[:MOST_STRANDS].tolist()
    kept = list(range(len(marks)))
    while len(pieces) > 1:
        gap, first, second, ways = min(
            (abs(ink[one][::way][-1] - ink[other][::other_way][0]), one, other, (way, other_way))
            for one, other in combinations(pieces, 2)
            for way, other_way in product((1, -1), repeat=2)
        )
        joined = np.append(ink[first][:: ways[0]], ink[second][:: ways[1]])
        goes_on = abs(joined[-1] - joined[0]) > _LEAST_ONWARD * (box_size(ink[first]) + box_size(ink[second]))
        meets = gap <= _WIDEST_CORNER_LIFT if round_corners else gap <= _WIDEST_LIFT and goes_on
        if not meets or marks[first].colouring != marks[second].colouring:
            break
        parts = [(marks[index], way) for index, way in zip((first, second), ways, strict=True)]
        channels = {
            name: np.concatenate([mark.channel(name)[::way] for mark, way in parts]) for name in marks[first].channels
        }
        points = np.concatenate([mark.points[::way] for mark, way in parts])
        marks[first], ink[first] = replace(marks[first], points=points, channels=channels), joined
        pieces.remove(second)
        kept.remove(second)
    return replace(picture, marks=marks, ink=ink).select(kept)


def straighten_strand(mark: Mark, ink: Complex2D, axis: Axis, length: float) -> Mark | None:
    """The mark running rightward along the axis, if it is a strand. Its `ink` is straightened, in a band this long."""
    span = np.ptp(ink.real)
    advance = ink[-1].real - ink[0].real
    if span < LEAST_SPAN * length or abs(advance) < _LEAST_ADVANCE * span:
        return None
    forward = ink.real * np.sign(advance)
    if (np.maximum.accumulate(forward) - forward).max() > _FARTHEST_BACK * span or span > _MOST_SPAN * length:
        return None
    count = len(mark.points)
    mark = take_points(mark, np.arange(count + mark.closed) % count)
    distance = arc_lengths(mark.points)
    places = np.arange(len(distance), dtype=float)
    if not axis.is_straight:
        places = np.union1d(places, np.interp(np.linspace(0, distance[-1], _BENT_POINTS), distance, places))
    mark = take_points(mark, places if advance > 0 else places[::-1])
    strand = replace(mark, points=axis.straighten_line(mark.points), closed=False)
    if strand.points[-1].real - strand.points[0].real < _LEAST_ADVANCE * span:  # it passes through a ring's centre
        return None
    return _go_round_again(strand, axis.length) if axis.closed else strand


def _go_round_again(strand: Mark, length: float) -> Mark:
    """A ring's strands each start at their own place. With a turn before and one after, all cover the whole axis."""
    once = np.flatnonzero(np.maximum.accumulate(strand.points.real) < strand.points[0].real + length)
    thrice = take_points(strand, np.tile(once, 3))
    return replace(thrice, points=thrice.points + np.repeat([-length, 0, length], len(once)))


def take_points(mark: Mark, places: Floats) -> Mark:
    """The mark through these `places` (n,), which are indices of its points, with fractions."""
    ranks = np.arange(len(mark.points))
    channels = {name: np.interp(places, ranks, values) for name, values in mark.channels.items()}
    return replace(mark, points=np.interp(places, ranks, mark.points), channels=channels, splices=None)


def common_span(strands: Sequence[Mark]) -> tuple[float, float]:
    return max(strand.points[0].real for strand in strands), min(strand.points.real.max() for strand in strands)


def splice_strand(strand: Mark, cuts: Floats) -> Mark:
    """Return it from the first cut to the last, with a point where it first reaches each."""
    x = strand.points.real
    after = np.searchsorted(np.maximum.accumulate(x), cuts).clip(1, len(x) - 1)
    fraction = (cuts - x[after - 1]) / np.maximum(x[after] - x[after - 1], TINY)
    splices = after - 1 + fraction.clip(0, 1)
    ranks = np.arange(len(x))
    places = np.union1d(ranks[(ranks > splices[0]) & (ranks < splices[-1])], splices)
    return replace(take_points(strand, places), splices=np.searchsorted(places, splices))


def cut_at_repeats(marks: Sequence[Mark], start: float, stop: float) -> Floats | None:
    """Return (tiles + 1,): places from `start` to `stop` where straightened marks look the same, if they repeat."""
    columns = _draw_columns(marks, start, stop)
    squares = (columns**2).sum(axis=1)
    difference = np.maximum(squares[:, None] + squares - 2 * columns @ columns.T, 0)
    difference /= difference.mean() + TINY
    period = _find_period(difference)
    if period is None:
        return None
    chains = [_follow_repeats(difference, first, period) for first in range(period)]
    best = min((chain for chain in chains if len(chain) > 1), key=lambda chain: _cost(difference, chain), default=None)
    return None if best is None else start + (stop - start) * np.array(best) / (_COLUMNS - 1)


def _draw_columns(marks: Sequence[Mark], start: float, stop: float) -> Floats:
    """Return (columns, features): how much ink of each colouring is at each height, and which way it slopes."""
    from scipy.ndimage import gaussian_filter

    heights = np.concatenate([mark.points.imag for mark in marks])
    layers = {colouring: index for index, colouring in enumerate(dict.fromkeys(mark.colouring for mark in marks))}
    image = np.zeros((_COLUMNS, _ROWS, len(layers), 2))
    for mark in marks:
        x = (mark.points.real - start) / (stop - start) * (_COLUMNS - 1)
        y = (mark.points.imag - heights.min()) / (np.ptp(heights) + TINY) * (_ROWS - 1)
        pixels = x + 1j * y
        pixels = resample(pixels, min(int(_POINTS_A_PIXEL * arc_lengths(pixels)[-1]) + 2, _MOST_IMAGE_POINTS))
        slope = np.sin(2 * np.angle(np.gradient(pixels)))
        column, row = pixels.real.round().astype(int), pixels.imag.round().astype(int)
        shown = (column >= 0) & (column < _COLUMNS)
        values = np.column_stack([np.ones(len(slope)), slope])
        np.add.at(image[:, :, layers[mark.colouring]], (column[shown], row[shown]), values[shown])
    image[[0, -1]] *= 2  # the end columns are half as wide
    return np.asarray(gaussian_filter(image, (_BLUR, _BLUR, 0, 0), mode="nearest").reshape(_COLUMNS, -1))


def _find_period(difference: Floats) -> int | None:
    """Return the lag, in columns, at which the `difference` (columns, columns) dips, as YIN does for a pitch."""
    by_lag = np.array([difference.diagonal(lag).mean() for lag in range(int(_LONGEST_PERIOD * _COLUMNS))])
    depth = by_lag / (np.maximum.accumulate(by_lag) + TINY)
    is_dip = (by_lag[1:-1] < by_lag[:-2]) & (by_lag[1:-1] <= by_lag[2:]) & (depth[1:-1] < _CLEAR_DIP)
    dips = np.flatnonzero(is_dip) + 1
    if not len(dips):
        return None
    return int(dips[depth[dips] < depth[dips].min() + _NEARLY_BEST][0])


def _follow_repeats(difference: Floats, first: int, period: int) -> list[int]:
    """Return the columns, about a period apart, that are likest the `first`."""
    chain = [first]
    slack = max(round(_PERIOD_SLACK * period), 1)
    while (nearest := chain[-1] + max(period - slack, 1)) < _COLUMNS:
        farthest = chain[-1] + period + slack
        column = nearest + int(difference[first, nearest : farthest + 1].argmin())
        if farthest >= _COLUMNS and difference[first, column] > _WORST_LAST_SPLICE:
            break
        chain.append(column)
    return chain


def _cost(difference: Floats, chain: list[int]) -> float:
    wasted = 1 - (chain[-1] - chain[0]) / _COLUMNS
    unevenness = np.diff(chain).std() / np.diff(chain).mean()
    return float(difference[np.ix_(chain, chain)].mean() + _WASTE_COST * wasted + unevenness)
