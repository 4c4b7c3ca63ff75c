"""Dividing the strokes of a straightened row into motifs.

Two motifs taken as one are only stiffer on a bend, but one taken as two is torn apart. So doubt joins them. The
thresholds were chosen on rows of Quick, Draw! doodles.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ....arrays import Complex2D, Floats
from ....geometry.vectors import TINY, turn
from .picture import box_centre, box_size

ALIKE = 0.06
"""The mean distance between two shapes, in their sizes, below which they are drawings of one thing."""
_SHAPE_POINTS = 80  # of a motif, to compare it by
_MOST_COMPARED = 24  # motifs; enough for a median
_FRAGMENT = 0.55  # of a usual motif's size; anything smaller is a part of its neighbour
_NARROW_GAP = 0.4  # of the row's wide gaps; a narrower one may lie inside a motif
_WIDEST_JOINED = 1.25  # times a usual motif's size, for two parts that are joined across a narrow gap
_HALF = 0.7  # of a usual motif's width; two neighbours that are both narrower may be the halves of one
_CLEARLY_NEARER = 0.6  # a fragment goes with the motif before it, unless the gap after it is this much smaller
_SHORTEST_RUN = 1.7  # in its heights; a shorter run of touching strokes is one motif
_OVERLAPS = (0.12, 0.3, 0.48)  # of the narrower one's width, by which neighbours may overlap: touching, up to chained
_SHINGLE = 0.7  # of the largest stroke; a smaller one is a detail on a shingle
_FEWEST_SHINGLES = 4
_EVEN_STEP = 0.4  # the shortest step from one to the next, over the longest
_LEAST_STEP = 0.12  # of their size; nearer ones are one line, gone over again
_LONG_RUN = 3.2  # in its heights; a longer run of things that barely touch is a row, even if they differ


@dataclass(frozen=True, eq=False)
class Motif:
    strokes: tuple[int, ...]
    ink: Complex2D
    """Straightened"""

    @cached_property
    def left(self) -> float:
        return float(self.ink.real.min())

    @cached_property
    def right(self) -> float:
        return float(self.ink.real.max())

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return float(np.ptp(self.ink.imag))

    @cached_property
    def size(self) -> float:
        return box_size(self.ink)

    @cached_property
    def centre(self) -> complex:
        return box_centre(self.ink)


def join_motifs(parts: Sequence[Motif]) -> Motif:
    strokes = tuple(stroke for part in parts for stroke in part.strokes)
    return Motif(strokes, np.concatenate([part.ink for part in parts]))


def measure_gaps(row: Sequence[Motif]) -> Floats:
    """Return (motifs - 1,). An overlap is negative."""
    return np.array([after.left - before.right for before, after in pairwise(row)])


def find_motifs(strokes: Sequence[Motif], on_stem: bool = False) -> list[Motif]:
    """Return them from left to right, given each stroke as one. Things `on_stem` may crowd each other."""
    runs = _split(strokes, overlap=0.0)
    row = []
    for run in runs:
        is_only_run = len(runs) == 1
        row += _split_touching(run, is_only_run or on_stem)
    return _join_across_narrow_gaps(_join_fragments(row))


def _split(strokes: Sequence[Motif], overlap: float) -> list[list[Motif]]:
    """Group the strokes whose spans share more than `overlap` of the narrower's width."""
    groups: list[tuple[float, float, list[Motif]]] = []
    for stroke in sorted(strokes, key=lambda stroke: stroke.left):
        left, right, members = stroke.left, stroke.right, [stroke]
        while groups and groups[-1][1] - left >= overlap * min(right - left, groups[-1][1] - groups[-1][0]):
            left, earlier_right, earlier = groups.pop()
            right, members = max(right, earlier_right), earlier + members
        groups.append((left, right, members))
    return [members for _left, _right, members in groups]


def _split_touching(run: list[Motif], may_differ: bool) -> list[Motif]:
    """A chain is a row of links, but a fish is not a row of a body and a tail."""
    whole = join_motifs(run)
    best = [whole]
    if len(run) == 1 or whole.width < _SHORTEST_RUN * whole.height:
        return best
    for overlap in _OVERLAPS:
        parts = _join_fragments([join_motifs(group) for group in _split(run, overlap)])
        if len(parts) <= len(best):
            continue
        is_long_row = may_differ and len(parts) > 2 and whole.width > _LONG_RUN * whole.height
        is_plain_row = is_long_row and overlap == _OVERLAPS[0]
        repeats = (len(parts) > 2 or not may_differ) and measure_difference([part.ink for part in parts]) < ALIKE
        if is_plain_row or repeats:
            best = parts
    return best if len(best) > 1 else _split_shingles(run) or best


def _split_shingles(run: list[Motif]) -> list[Motif]:
    """Like shapes that lie mostly over each other, as scales or the locks of a plait do. Empty if they are not."""
    largest = max(stroke.size for stroke in run)
    shingles = [stroke for stroke in run if stroke.size > _SHINGLE * largest]
    shingles.sort(key=lambda stroke: stroke.centre.real)
    steps = np.diff([stroke.centre.real for stroke in shingles])
    if len(shingles) < _FEWEST_SHINGLES or steps.min() < _EVEN_STEP * steps.max():
        return []
    if steps.min() < _LEAST_STEP * largest or measure_difference([stroke.ink for stroke in shingles]) > ALIKE:
        return []
    groups = {shingle: [shingle] for shingle in shingles}
    for detail in (stroke for stroke in run if stroke not in groups):
        groups[_find_shingle_under(detail, shingles)].append(detail)
    return [join_motifs(group) for group in groups.values()]


def _find_shingle_under(detail: Motif, shingles: list[Motif]) -> Motif:
    """The last that was drawn round it before it, or else the nearest."""
    under = [own for own in shingles if own.strokes < detail.strokes and _surrounds(own.ink, detail.centre)]
    if under:
        return max(under, key=lambda own: own.strokes)
    return min(shingles, key=lambda own: abs(own.centre - detail.centre))


def _surrounds(ink: Complex2D, point: complex) -> bool:
    rays = ink - point
    return bool(abs(turn(np.roll(rays, 1), rays).sum()) > np.pi)


def _usual_size(row: Sequence[Motif]) -> float:
    """A median that is weighted by size, so that many specks don't count for much."""
    sizes = np.sort([motif.size for motif in row])
    return float(sizes[np.searchsorted(sizes.cumsum(), sizes.sum() / 2)])


def _join_fragments(row: list[Motif]) -> list[Motif]:
    row = list(row)
    smallest = _FRAGMENT * _usual_size(row)
    while len(row) > 1:
        gaps = np.concatenate([[np.inf], measure_gaps(row), [np.inf]])
        fragments = [index for index, motif in enumerate(row) if motif.size < smallest]
        if not fragments:
            break
        index = min(fragments, key=lambda index: min(gaps[index], gaps[index + 1]))
        goes_right = gaps[index + 1] < min(_CLEARLY_NEARER * gaps[index], gaps[index])
        first = index if goes_right else index - 1
        row[first : first + 2] = [join_motifs(row[first : first + 2])]
    return row


def _join_across_narrow_gaps(row: list[Motif]) -> list[Motif]:
    """Such as that between the two strokes of a pair of brackets."""
    while len(row) > 2:
        gaps = measure_gaps(row)
        narrow = _NARROW_GAP * np.quantile(gaps, 0.8, method="higher")
        widest = _WIDEST_JOINED * max(motif.size for motif in row)
        spans = np.array([after.right - before.left for before, after in pairwise(row)])
        widths = np.array([motif.width for motif in row])
        are_halves = np.maximum(widths[:-1], widths[1:]) < _HALF * np.median(widths)
        can_join = ((gaps < narrow) | (are_halves & (gaps <= np.median(gaps)))) & (spans < widest) & (narrow > 0)
        if not can_join.any():
            break
        first = int(np.where(can_join, gaps, np.inf).argmin())
        row = [*row[:first], join_motifs(row[first : first + 2]), *row[first + 2 :]]
    return row


def measure_difference(shapes: Sequence[Complex2D]) -> float:
    """How far a typical one of two or more shapes is from the likest of its neighbours, in its size. See ALIKE."""
    shapes = shapes[:_MOST_COMPARED]
    centred = [shape[np.linspace(0, len(shape) - 1, _SHAPE_POINTS).astype(int)] - box_centre(shape) for shape in shapes]
    nearest = np.full(len(shapes), np.inf)
    for step in (1, 2):  # two things may take turns
        for index, (one, other) in enumerate(zip(centred, centred[step:], strict=False)):
            distances = np.abs(one[:, None] - other)
            apart = max(distances.min(axis=0).mean(), distances.min(axis=1).mean())
            pair = [index, index + step]
            nearest[pair] = np.minimum(nearest[pair], apart / (max(box_size(one), box_size(other)) + TINY))
    return float(np.median(nearest))


def cut_between(row: Sequence[Motif], gap: float | None = None) -> Floats:
    """Return (motifs + 1,): the middle of each gap, with half of `gap`, or of a usual one, beyond each end."""
    gaps = measure_gaps(row)
    end_gap = float(np.median(gaps)) if gap is None else gap
    middles = np.array([motif.centre.real for motif in row])
    between = np.array([motif.right for motif in row[:-1]]) + gaps / 2
    margin = np.diff(middles) / 10  # keeps each motif's middle inside its own tile
    between = np.clip(between, middles[:-1] + margin, middles[1:] - margin)
    start = min(row[0].left - end_gap / 2, middles[0] - row[0].width / 10)
    stop = max(row[-1].right + end_gap / 2, middles[-1] + row[-1].width / 10)
    return np.concatenate([[start], between, [stop]])


def split_lanes(strokes: Sequence[Motif], overlap: float = 0.0) -> list[list[Motif]]:
    """Return the strokes in groups that lie one under another, from the top."""
    by_stroke = {stroke.strokes: stroke for stroke in strokes}
    turned = [Motif(stroke.strokes, stroke.ink * 1j) for stroke in strokes]
    return [[by_stroke[stroke.strokes] for stroke in lane] for lane in _split(turned, overlap)]
