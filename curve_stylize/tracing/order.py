"""The order of writing: of the strokes in a connected shape, and of the shapes on a page."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from .lines import Line

_MARK_SIZE = 0.6  # of its letter's height: a shape that is smaller may be a dot or an accent
_MARK_GAP = 0.7  # in the same, the furthest that it lies from the letter
_LOWEST_LETTER = 0.22  # of its neighbour's height; an a beside a script's f has about 0.3, and a bar or accent less
_PERCH = 0.7  # of its own size: a shape so near the top of a letter is its accent; the row above is further off
_OVERHANG = 0.12  # of a shape's extent at each side, which may reach over a neighbour
_OVERSHOOT = 0.1  # of its length: a stroke that passes another by less only ends on it
_SHORT_BAR = 0.75  # of its stem: such a bar, with nothing else, is that of a t or an f and comes last
_ROW_FIRST = 3.0  # a gap between rows counts for this many times one between columns


def order_strokes(lines: list[Line], flows: bool) -> list[Line]:
    """Flowing writing has its main strokes from left to right, and then the rest. Built writing is from top left."""
    if flows:
        longest = max(line.length for line in lines)
        return sorted(lines, key=lambda line: (line.length < longest / 3, _rank_flowing(line)))
    ranks = np.array([_rank_built(line) for line in lines])
    bar, stem = _find_crossings(lines)
    if len(lines) == 2 and len(bar) and abs(lines[bar[0]].chord) < _SHORT_BAR * abs(lines[stem[0]].chord):
        ranks[bar] = np.inf
    else:
        np.maximum.at(ranks, stem, np.nextafter(ranks[bar], np.inf))
    return [lines[index] for index in np.argsort(ranks, kind="stable")]


def _find_crossings(lines: list[Line]) -> tuple[Ints, Ints]:
    """Return the bars and the stems (crossings,) that pass right through each other. The bar is written first."""
    start, stop = np.array([line.points[[0, -1]] for line in lines]).T
    chord = stop - start
    bars = np.flatnonzero(abs(chord.imag) < chord.real / 2)[:, None]
    stems = np.flatnonzero(abs(chord.real) < -chord.imag)
    gap, across = start[stems] - start[bars], (chord[bars].conj() * chord[stems]).imag
    along_bar, along_stem = (gap.conj() * chord[stems]).imag / across, (gap.conj() * chord[bars]).imag / across
    bar, stem = np.nonzero(np.maximum(abs(along_bar - 0.5), abs(along_stem - 0.5)) < 0.5 - _OVERSHOOT)
    return bars[bar, 0], stems[stem]


def _rank_flowing(line: Line) -> float:
    """By its start and its left side alike. Of two that are level in that, the higher goes first."""
    return float(line.points[0].real + line.points.real.min() - line.points[0].imag / 2)


def _rank_built(line: Line) -> float:
    """Mostly by the start. A little of the end puts a stem before the bar at its top, and a closing bar last."""
    start, stop = line.points[[0, -1]]
    return float(0.6 * start.real - start.imag + 0.25 * stop.real - 0.1 * stop.imag)


def order_shapes(boxes: Floats, are_dots: Bools, flow: Bools) -> list[int]:
    """Rows from the top, each from the left, with dots and accents after their letters.

    `boxes` (shapes, 4) are left, bottom, right and top. The flags (shapes,) tell round dots, and flowing shapes.
    """
    host = _find_hosts(boxes, are_dots, flow)
    letters = _read_page(boxes, np.flatnonzero(host == np.arange(len(boxes))))
    place = np.zeros(len(boxes), int)
    place[letters] = np.arange(len(letters))
    return list(np.lexsort((boxes[:, 0], host != np.arange(len(boxes)), place[host])))


def _find_hosts(boxes: Floats, are_dots: Bools, flow: Bools) -> Ints:
    """Return (shapes,): the letter that each is a mark of, or else itself."""
    low, high = boxes[:, :2], boxes[:, 2:]
    size, height = (high - low).max(axis=1), (high - low)[:, 1]
    usual_height = np.median(height)
    host = np.arange(len(boxes))
    for mark in np.argsort(-size, kind="stable"):
        across, up = np.maximum(np.maximum(low - high[mark], low[mark] - high), 0).T
        fits = (size[mark] < _MARK_SIZE * height) & (across < size[mark]) & (up < _MARK_GAP * height)
        fits &= flow | are_dots[mark]
        shared_height = np.minimum(high[:, 1], high[mark, 1]) - np.maximum(low[:, 1], low[mark, 1])
        is_beside = (across < size[mark]) & (shared_height > height[mark] / 2)
        is_beside[mark] = False
        tallest = height[is_beside].max(initial=usual_height)
        is_letter = not are_dots[mark] and is_beside.any() and height[mark] > _LOWEST_LETTER * tallest
        is_perched = fits & (across == 0) & (abs(low[mark, 1] - high[:, 1]) < _PERCH * size[mark])
        is_perched &= shared_height < height[mark] / 4
        if is_perched.any() or (fits.any() and not is_letter):
            # To the top or the foot, so that a dot goes to its i and not to an f that reaches over it.
            gap = np.minimum(abs(low[mark, 1] - high[:, 1]), abs(low[:, 1] - high[mark, 1]))
            host[mark] = host[np.where(fits, gap + 3 * across, np.inf).argmin()]
    return host


def _read_page(boxes: Floats, shapes: Ints) -> list[int]:
    """Cut at the clearest gap, again and again: the XY cut of page layout."""
    margin = _OVERHANG * (boxes[:, 2:] - boxes[:, :2])
    left, bottom, right, top = np.hstack([boxes[:, :2] + margin, boxes[:, 2:] - margin]).T
    order: list[int] = []
    waiting = [shapes]
    while waiting:
        group = waiting.pop()
        if len(group) == 1:
            order.append(int(group[0]))
            continue
        row_gap, rows = _split_at_gap(group, -top, -bottom)
        column_gap, columns = _split_at_gap(group, left, right)
        waiting += reversed(rows if row_gap * (_ROW_FIRST if row_gap > 0 else 1) > column_gap else columns)
    return order


def _split_at_gap(group: Ints, starts: Floats, stops: Floats) -> tuple[float, list[Ints]]:
    """Return the widest gap between the group's intervals, which is negative if all overlap, and the two sides."""
    group = group[np.argsort(starts[group], kind="stable")]
    gaps = starts[group[1:]] - np.maximum.accumulate(stops[group[:-1]])
    return float(gaps.max()), np.split(group, [gaps.argmax() + 1])
