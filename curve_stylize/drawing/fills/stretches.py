"""A fill's edge, cut into stretches that each run along one guide."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from ...arrays import Array, Bools, Floats, Ints
from ...geometry.projection import project_on_lines
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, dot, norm
from ...strokes import UNLINED, Strokes
from ..joints import END, START
from .contacts import Contacts, measure_thickness
from .depths import find_contacts_in_depth, shift_strokes

_LONGEST_STEP = 3.0  # spacings and reaches along a guide, between two samples; more is another part of that stroke
_SHORTEST = 1.5  # reaches; a shorter contact is only a corner or a line's end that the edge brushes
_SHORTEST_INTERRUPTION = 6.0  # reaches; for less, an edge doesn't leave its line for another and come back
_LONGEST_CROSSING = 12.0  # reaches; an edge that takes longer to pass from side to side is running along the line
_CLEAR_SIDE = 0.5  # reaches from a line's middle, at which an edge is plainly on one side
_LONGEST_SHORTCUT = 4.0  # reaches; a free stretch up to this long only cuts a corner, or spans a small gap
_LONGEST_DETOUR = 4.0  # times a shortcut, which a line may be longer than it round a sharp corner
_FURTHEST_STRAY = 0.25  # sizes; a line that stands for several overdrawn strokes lies up to so far from each
_HIDDEN_GAP = 0.03  # sizes between the ink of two lines, across which a straight edge looks no different
_PROBES = np.linspace(0, 1, 18)[1:-1]  # along a stretch, at which it is compared with a line


@dataclass(frozen=True)
class EdgeStretches:
    """In order round each fill. A free one has its own fill as its guide."""

    fill: Ints
    guide: Ints
    edge: Floats
    """(stretches, 2): distances along the fill"""
    along: Floats
    """(stretches, 2): distances along the guide, which round a ring may pass its length or zero"""
    reach: Floats
    lift: Floats
    """(stretches, 3): from the guide's plane to the fill's"""

    @cached_property
    def runs(self) -> Runs:
        """The stretches of each fill."""
        return Runs.of(np.unique(self.fill, return_counts=True)[1])

    @property
    def is_free(self) -> Bools:
        return self.guide == self.fill

    @property
    def length(self) -> Floats:
        return self.edge[:, END] - self.edge[:, START]

    @property
    def way(self) -> Floats:
        """1 for those that run the way of their guides, and -1 for the others."""
        return np.where(self.along[:, END] < self.along[:, START], -1.0, 1.0)

    def select(self, which: Array) -> "EdgeStretches":
        return EdgeStretches(*(getattr(self, field.name)[which] for field in fields(self)))

    def extend(self, more: "EdgeStretches") -> "EdgeStretches":
        names = [field.name for field in fields(self)]
        return EdgeStretches(*(np.concatenate([getattr(self, name), getattr(more, name)]) for name in names))

    def neighbours(self, by: int, closed: Bools) -> Ints:
        """Return (stretches,): the one `by` places on, or at an open end itself. `closed` is (strokes,)."""
        return self.runs.shift(np.arange(len(self.fill)), by, closed[self.fill[self.runs.first]])

    def share(self, which: Bools) -> Floats:
        """Return (fills,): how much of each edge the flagged stretches make up."""
        return self.runs.sum(self.length * which) / (self.runs.sum(self.length) + TINY)

    def set_free(self, which: Bools) -> "EdgeStretches":
        guide = np.where(which, self.fill, self.guide)
        along = np.where(which[:, None], self.edge, self.along)
        return replace(self, guide=guide, along=along, lift=self.lift * ~which[:, None])


def find_stretches(strokes: Strokes, fills: Ints, rank: Floats, size: float, spans_gaps: bool = False) -> EdgeStretches:
    """The arguments are those of `find_contacts`. If it `spans_gaps`, lines that nearly meet are taken to meet."""
    contacts, shift = find_contacts_in_depth(strokes, fills, rank, size)
    strokes = shift_strokes(strokes, shift)
    stretches, samples = _gather(contacts, strokes, shift)
    first, last = contacts.offset[samples.first], contacts.offset[samples.last]
    changes_side = (dot(first, last) < 0) & (np.minimum(norm(first), norm(last)) > _CLEAR_SIDE * stretches.reach)
    least = np.where(changes_side, _LONGEST_CROSSING, _SHORTEST) * stretches.reach
    least = np.maximum(least, _SHORTEST_INTERRUPTION * stretches.reach * _are_interruptions(stretches, strokes.closed))
    stretches = merge_free(stretches.set_free(_whole_lengths(stretches, strokes.closed) < least))
    widest_gap = np.inf if spans_gaps else _HIDDEN_GAP * size
    return _drop_shortcuts(_drop_strays(stretches, strokes, size, widest_gap), strokes, widest_gap)


def _are_interruptions(stretches: EdgeStretches, closed: Bools) -> Bools:
    """Return (stretches,): those between two longer ones that both lie on one other stroke."""
    before, after = (stretches.neighbours(by, closed) for by in (-1, 1))
    guide, length = stretches.guide, stretches.length
    is_between = (guide[before] == guide[after]) & (guide[before] != guide) & ~stretches.is_free[before]
    return is_between & (length < np.minimum(length[before], length[after]))


def _wrap(step: Floats, guide: Ints, strokes: Strokes) -> Floats:
    """Return (n,): each `step` (n,) along its `guide` (n,), taken the shorter way round a ring."""
    length = strokes.arc.length[guide] + TINY
    return step - np.round(step / length) * length * strokes.closed[guide]


def _gather(contacts: Contacts, strokes: Strokes, shift: Floats) -> tuple[EdgeStretches, Runs]:
    """Also return the samples of each. `shift` (strokes, 3) has brought the fills to their lines."""
    edge = contacts.samples
    guide = contacts.guide
    step = _wrap(np.diff(contacts.along, prepend=0), guide, strokes)
    goes_on = (np.diff(guide, prepend=-1) == 0) & (np.abs(step) <= _LONGEST_STEP * (edge.spacing + contacts.reach))
    goes_on[edge.runs.first] = False
    # An edge turns back where it goes round the tip of a line that reaches into the fill.
    goes_on &= ~(np.roll(goes_on, 1) & (step * np.roll(step, 1) < 0))
    samples = Runs(np.append(np.flatnonzero(~goes_on), len(guide)))

    first = samples.first
    margin = edge.spacing[first, None] * [-0.5, 0.5]
    travel = samples.sum(step * goes_on)
    along = contacts.along[first, None] + travel[:, None] * [0, 1] + np.where(travel[:, None] < 0, -margin, margin)
    ends = edge.distance[np.column_stack([first, samples.last])] + margin
    fill, guide = edge.stroke[first], guide[first]
    return EdgeStretches(fill, guide, ends, along, contacts.reach[first], shift[guide] - shift[fill]), samples


def _whole_lengths(stretches: EdgeStretches, closed: Bools) -> Floats:
    """Return (stretches,). One that a ring's start cuts in two counts with both its halves."""
    first, last = stretches.runs.first, stretches.runs.last
    is_cut = closed[stretches.fill[first]] & (stretches.guide[first] == stretches.guide[last]) & (first != last)
    first, last = first[is_cut], last[is_cut]
    length = stretches.length
    length[first] = length[last] = length[first] + length[last]
    return length


def merge_free(stretches: EdgeStretches) -> EdgeStretches:
    goes_on = stretches.is_free & np.roll(stretches.is_free, 1)
    goes_on[stretches.runs.first] = False
    groups = Runs(np.append(np.flatnonzero(~goes_on), len(goes_on)))
    edge = np.column_stack([stretches.edge[groups.first, START], stretches.edge[groups.last, END]])
    merged = replace(stretches.select(groups.first), edge=edge)
    return merged.set_free(merged.is_free)


def _are_between_lines(stretches: EdgeStretches, strokes: Strokes) -> Bools:
    """Return (stretches,): those on no line, but with a stretch on a line to either side.

    Two fills that share such a stretch both have it, and so both keep it or both drop it, and still meet.
    """
    is_on_line = ~stretches.is_free & ~strokes.flags(UNLINED)[stretches.guide]
    before, after = (stretches.neighbours(by, strokes.closed) for by in (-1, 1))
    return ~is_on_line & is_on_line[before] & is_on_line[after]


def _are_in_gaps(stretches: EdgeStretches, which: Ints, strokes: Strokes, widest_gap: float) -> Bools:
    """Return (n,): whether the lines to either side of each of `which` (n,) fail to meet, so that it shows."""
    if not len(which) or np.isinf(widest_gap):
        return np.zeros(len(which), bool)
    near, far = (np.stack([stretches.neighbours(by, strokes.closed)[which] for by in (-n, n)]) for n in (1, 2))
    sides = np.where(stretches.is_free[near], far, near)  # past the other half of one that a ring's start cuts
    end = np.stack([stretches.along[sides[0], END], stretches.along[sides[1], START]])
    window = _LONGEST_DETOUR / 2 * _whole_lengths(stretches, strokes.closed)[which] + stretches.reach[sides].max(axis=0)
    distance = end[..., None] + window[:, None] * (2 * _PROBES - 1)
    places = strokes.arc.locate(stretches.guide[sides].repeat(len(_PROBES)), distance.ravel())
    before, after = places.read(strokes.positions).reshape(*distance.shape, 3)
    ink = np.nan_to_num(places.read(strokes.radius)).reshape(distance.shape)
    gap = norm(before[:, :, None] - after[:, None]) - ink[0][:, :, None] - ink[1][:, None]
    are_lines = ~strokes.flags(UNLINED)[stretches.guide[sides]].any(axis=0)
    return are_lines & (gap.min(axis=(1, 2)) > widest_gap + window / len(_PROBES))


def _drop_strays(stretches: EdgeStretches, strokes: Strokes, size: float, widest_gap: float) -> EdgeStretches:
    """Those that are never far from the lines before and after them. Those lines are followed further instead."""
    stray = np.flatnonzero(_are_between_lines(stretches, strokes))
    if not len(stray):
        return stretches
    fill = stretches.fill[stray]
    length = stretches.length[stray, None]
    on_edge = stretches.edge[stray, START, None] + length * _PROBES
    probes = strokes.arc.locate(fill.repeat(len(_PROBES)), on_edge.ravel()).read(strokes.positions)

    def measure_from(side: Ints, end: int) -> tuple[Floats, Floats]:
        """Return (strays, probes) twice: the gap to that stretch's guide, and how far past its `end` that is."""
        guide = stretches.guide[side].repeat(len(_PROBES))
        along, nearest = project_on_lines(strokes.positions, strokes.arc, guide, probes)
        step = _wrap(along - stretches.along[side, end].repeat(len(_PROBES)), guide, strokes).reshape(on_edge.shape)
        past = step * (stretches.way[side] * (1 if end == END else -1))[:, None]
        is_next = (past > -stretches.reach[side, None]) & (past < _LONGEST_DETOUR * length)
        return np.where(is_next, norm(nearest - probes).reshape(on_edge.shape), np.inf), past

    before, after = (stretches.neighbours(by, strokes.closed)[stray] for by in (-1, 1))
    gap_before, past_before = measure_from(before, END)
    gap_after, past_after = measure_from(after, START)
    furthest = np.minimum(_FURTHEST_STRAY * size, measure_thickness(strokes)[fill] / 2)
    is_dropped = np.minimum(gap_before, gap_after).max(axis=1) < furthest
    is_dropped[is_dropped] = ~_are_in_gaps(stretches, stray[is_dropped], strokes, widest_gap)

    # Each line takes the probes that are nearer to it. One line on both sides is bridged later.
    is_extended = is_dropped & (stretches.guide[before] != stretches.guide[after])
    along = stretches.along.copy()
    along[before, END] += is_extended * stretches.way[before] * (past_before * (gap_before <= gap_after)).max(axis=1)
    along[after, START] -= is_extended * stretches.way[after] * (past_after * (gap_after < gap_before)).max(axis=1)
    return replace(stretches, along=along).select(~np.isin(np.arange(len(along)), stray[is_dropped]))


def _drop_shortcuts(stretches: EdgeStretches, strokes: Strokes, widest_gap: float) -> EdgeStretches:
    runs = stretches.runs
    before, after = (stretches.neighbours(by, strokes.closed) for by in (-1, 1))
    may_go = stretches.is_free | _are_between_lines(stretches, strokes)
    reach = np.where(stretches.is_free, np.nan, stretches.reach)
    length = _whole_lengths(stretches, strokes.closed)
    is_short = length < _LONGEST_SHORTCUT * np.fmin(reach[before], reach[after])
    # A small fill that touches a line with one side has little edge left, but that is its shape and no shortcut.
    is_short &= length < runs.repeat(runs.sum(stretches.length * ~may_go)) / 2
    goes = may_go & is_short
    goes[goes] = ~_are_in_gaps(stretches, np.flatnonzero(goes), strokes, widest_gap)
    return stretches.select(~goes)


def bridge(stretches: EdgeStretches, strokes: Strokes) -> tuple[EdgeStretches, Bools]:
    """Run each stretch on to the next where that goes on along the same guide. Also return which were."""
    following = stretches.neighbours(1, strokes.closed)
    has_next = strokes.closed[stretches.fill] | (following != np.arange(len(following)))
    skipped = _wrap(stretches.along[following, START] - stretches.along[:, END], stretches.guide, strokes)
    shortcut = np.abs(_wrap(stretches.edge[following, START] - stretches.edge[:, END], stretches.fill, strokes))
    is_bridged = has_next & (stretches.guide[following] == stretches.guide)
    # Backward, it would be the other end of a line that nearly closes, and the edge would be undone.
    is_ahead = skipped * stretches.way > 0
    is_bridged &= np.abs(skipped) <= _LONGEST_DETOUR * (shortcut * is_ahead + stretches.reach)
    along = stretches.along + (skipped * is_bridged)[:, None] * [0, 1]
    return replace(stretches, along=along), is_bridged
