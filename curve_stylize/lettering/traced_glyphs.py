"""A glyph of an outline font as strokes, and the pen's way through it when it is joined to its neighbours.

Lengths are in capital heights.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise, permutations, product
from typing import Any

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from ..geometry.runs import Runs
from ..geometry.vectors import TINY
from .edging import Edging, fit_edging

# These were chosen by eye on script fonts.
WIDEST_GAP = 0.025  # between the inks of two letters that were meant to touch
_TIP_PULL = 1.3  # the pen leaves by the tip of a tail, rather than where it first touches the next letter
_LONGEST_RETRACE = 2.0  # enough to come back along a descender's loop
_LONGEST_CAPITAL_RETRACE = 0.2  # a writer lifts the pen within a capital
_COST_OF_REVERSING = 0.5  # of a stroke's length, so that it keeps its direction unless that means going back over it
_MOST_REORDERED = 4  # strokes; every order and direction is tried
_LARGEST_MARK = 0.5  # of the area of the glyph's largest part
_SMALL_LETTERS = (0.0, 0.5)  # the heights between which every small letter has ink
_LEAST_OF_LETTER = 0.6  # of those; a part that spans more is no mark, but such as the i of an fi
_STEEPEST_BAR = np.radians(30)
_STRAIGHTNESS_OF_BAR = 0.85  # the distance between its ends, over its length
_LOWEST_BAR = 0.25  # above the baseline; a lower stroke is a tail or a foot


@dataclass(frozen=True, eq=False)
class TracedGlyph:
    points: Complex2D
    """(p,) of all its strokes, in the order of writing. A ring ends on its first point"""
    radii: Floats
    runs: Runs
    area: Any
    """Its true shape, for Shapely"""
    _routes: dict[object, list[Ints]] = field(default_factory=dict)
    _edgings: dict[float, Edging] = field(default_factory=dict)
    _contacts: dict[object, "Contact | None"] = field(default_factory=dict)

    @cached_property
    def strokes(self) -> list[Ints]:
        """The indices of each one's points."""
        return self.runs.split(np.arange(len(self.points)))

    @cached_property
    def is_mark(self) -> Bools:
        """(strokes,): whether it is of a small, separate part, such as a dot."""
        import shapely

        parts = shapely.get_parts(self.area)
        middles = self.points[self.runs.first + self.runs.counts // 2]
        nearest = shapely.distance(shapely.points(middles.real, middles.imag)[:, None], parts).argmin(axis=1)
        sizes = shapely.area(parts)[nearest]
        bottom, top = shapely.bounds(parts)[nearest, 1::2].clip(*_SMALL_LETTERS).T
        is_letter = top - bottom > _LEAST_OF_LETTER * np.ptp(_SMALL_LETTERS)
        return (sizes < _LARGEST_MARK * sizes.max()) & ~is_letter

    @cached_property
    def is_level(self) -> Bools:
        """(strokes,): whether it lies as the bar of a t does, beside a longer stroke."""
        chord = self.points[self.runs.last] - self.points[self.runs.first]
        is_flat = np.abs(chord.imag) < np.tan(_STEEPEST_BAR) * np.abs(chord.real)
        is_straight = np.abs(chord) > _STRAIGHTNESS_OF_BAR * self._lengths
        is_level = is_flat & is_straight & (self.runs.mean(self.points.imag) > _LOWEST_BAR)
        return is_level & ~(is_level | self.is_mark).all()

    @cached_property
    def _lengths(self) -> Floats:
        return np.array([np.abs(np.diff(self.points[stroke])).sum() for stroke in self.strokes])

    @cached_property
    def _graph(self) -> Any:
        """The steps that the pen can take without leaving the ink: along a stroke, or across to one that it meets."""
        from scipy.sparse import csr_matrix
        from scipy.spatial import KDTree

        tree = KDTree(np.column_stack([self.points.real, self.points.imag]))
        one, other = tree.query_pairs(2 * self.radii.max(), output_type="ndarray").T
        gaps = np.abs(self.points[one] - self.points[other])
        meets = (gaps < self.radii[one] + self.radii[other]) & (other > one + 1)
        along = np.flatnonzero(np.diff(self.runs.run_index) == 0)
        steps = np.abs(self.points[along + 1] - self.points[along])
        # A step across costs the more the longer it is, so that the pen keeps to the middle of the ink.
        across = gaps[meets] * (2 + gaps[meets] / np.maximum(self.radii[one], self.radii[other])[meets])
        ends = (np.append(along, one[meets]), np.append(along + 1, other[meets]))
        return csr_matrix((np.append(steps, across) + TINY, ends), shape=(len(self.points),) * 2)

    def fit_edging(self, lean: float) -> Edging:
        """For the glyph when it leans by that run over rise. Only the latest is kept, since a slider tries many."""
        from shapely.affinity import affine_transform

        if (edging := self._edgings.get(lean)) is None:
            area = affine_transform(self.area, [1, lean, 0, 1, 0, 0])
            edging = fit_edging(area, self.points + lean * self.points.imag, self.runs)
            self._edgings.clear()
            self._edgings[lean] = edging
        return edging

    def find_skipped(self, routes: list[Ints]) -> Ints:
        """The points of a lead-in that the `routes` leave out, since the letter before has drawn it."""
        start = routes[0][0]
        stroke = self.strokes[self.runs.run_index[start]]
        skipped = np.setdiff1d(stroke, np.concatenate(routes))
        return skipped[::-1] if len(skipped) and skipped[0] > start else skipped

    def find_contact(
        self, is_body: Bools, after: "TracedGlyph", is_next_body: Bools, shift: complex
    ) -> "Contact | None":
        """Where the pen passes to the glyph `after` it, which is `shift` away. The masks (strokes,) leave out marks."""
        key = (after, np.round(shift, 4), is_body.tobytes(), is_next_body.tobytes())
        if key not in self._contacts:
            self._contacts[key] = self._search_contact(is_body, after, is_next_body, shift)
        return self._contacts[key]

    def _search_contact(
        self, is_body: Bools, after: "TracedGlyph", is_next_body: Bools, shift: complex
    ) -> "Contact | None":
        import shapely

        exits = np.flatnonzero(self.runs.repeat(is_body))
        entries = np.flatnonzero(after.runs.repeat(is_next_body))
        next_points = after.points + shift
        distance = np.abs(self.points[exits, None] - next_points[entries])
        touches = distance - self.radii[exits, None] - after.radii[entries] < WIDEST_GAP
        if not touches.any():
            return None
        tips = self.points[np.append(self.runs.first[is_body], self.runs.last[is_body])]
        from_tip = np.abs(self.points[exits, None] - tips).min(axis=1)
        cost = np.where(touches, distance + _TIP_PULL * from_tip[:, None], np.inf)
        row, column = np.unravel_index(cost.argmin(), cost.shape)
        is_inked = shapely.contains_xy(self.area, next_points.real, next_points.imag)
        return Contact(int(exits[row]), int(entries[column]), is_inked)

    def route(self, is_body: Bools, into: "Contact | None", out: "Contact | None", is_capital: bool) -> list[Ints]:
        """Return the points of each movement. The first starts at the contact `into`, and the last ends at `out`."""
        key = (is_body.tobytes(), into, out and out.exit, is_capital)
        if key not in self._routes:
            self._routes[key] = self._search_route(np.flatnonzero(is_body), into, out, is_capital)
        return self._routes[key]

    def _search_route(self, body: Ints, into: "Contact | None", out: "Contact | None", is_capital: bool) -> list[Ints]:
        from scipy.sparse.csgraph import dijkstra

        first = [np.array([into.entry])] if into else []
        last = [np.array([out.exit])] if out else []
        strokes = [self.strokes[row] for row in body]
        if not (into or out) and (is_capital or len(strokes) == 1):
            return strokes
        ends = sorted({int(stroke[end]) for stroke in (*first, *strokes, *last) for end in (0, -1)})
        lengths, previous = dijkstra(self._graph, directed=False, indices=ends, return_predecessors=True)
        longest = _LONGEST_CAPITAL_RETRACE if is_capital else _LONGEST_RETRACE
        retrace = {(start, end): min(lengths[row, end], longest) for row, start in enumerate(ends) for end in ends}
        if not is_capital and len(strokes) <= _MOST_REORDERED:
            strokes = _arrange(strokes, self._lengths[body], first, last, retrace)
        if into:
            strokes[0] = _cut_lead_in(strokes[0], into)

        movements, rest = [(first or strokes)[0]], [*first, *strokes, *last][1:]
        for stroke in rest:
            pen, start = int(movements[-1][-1]), int(stroke[0])
            if pen != start and retrace[pen, start] >= longest:
                movements.append(stroke)
                continue
            way = [start]
            while way[-1] != pen:
                way.append(previous[ends.index(pen), way[-1]])
            movements[-1] = np.concatenate([movements[-1][:-1], way[::-1], stroke[1:]])
        return movements


@dataclass(frozen=True, eq=False)
class Contact:
    exit: int
    """The point of one glyph at which the pen leaves it"""
    entry: int
    """The point of the next at which it arrives"""
    is_inked: Bools
    """For each point of the next, whether the one before has covered it"""


def _arrange(
    strokes: list[Ints], lengths: Floats, first: list[Ints], last: list[Ints], retrace: dict[tuple[int, int], float]
) -> list[Ints]:
    """Return the strokes in the order and the directions that take the least going back, from `first` to `last`."""

    def lay(order: tuple[int, ...], ways: tuple[int, ...]) -> list[Ints]:
        return [strokes[row][:: ways[row]] for row in order]

    def measure(plan: tuple[tuple[int, ...], tuple[int, ...]]) -> float:
        going_back = sum(retrace[one[-1], other[0]] for one, other in pairwise([*first, *lay(*plan), *last]))
        reversed_length = sum(length for length, way in zip(lengths, plan[1], strict=True) if way < 0)
        return going_back + _COST_OF_REVERSING * reversed_length

    plans = product(permutations(range(len(strokes))), product((1, -1), repeat=len(strokes)))
    return lay(*min(plans, key=measure))


def _cut_lead_in(stroke: Ints, into: Contact) -> Ints:
    """Leave out its start, if the tail of the letter before has already drawn that."""
    (found,) = np.nonzero(stroke == into.entry)
    return stroke[found[0] :] if len(found) and into.is_inked[stroke[: found[0]]].all() else stroke
