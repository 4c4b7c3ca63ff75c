"""Where each line should end: short of an overshoot, or across a small gap. Ends are numbered as in `landings`."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.planes import extents
from ...geometry.vectors import dot, norm, normalize
from ...strokes import Strokes
from ..joints import end_points
from .landings import NOWHERE, ON_LINE
from .polishing import find_closest_approach
from .tracks import STEP, Tracks, find_nearest_on

# Each limit is in spans and then in extents of the line, and the smaller holds. The second spares a small mark.
_LONGEST_OVERSHOOT = (0.05, 0.16)
_WIDEST_GAP = (0.025, 0.12)
_MOST_OF_LINE = 0.3  # whatever the reach
_STUB = 0.3  # an overshoot over the stretch to the next crossing, above which it belongs to a grid
_LOOK_BACK = 3.0  # longest overshoots from an end, within which crossings are counted
_MOST_CROSSINGS = 2  # there; a line with more is cross-hatching
_GLANCING = 0.96  # cosine, about 16 degrees; lines that meet at less have no clear crossing
_DEPTH = 0.004  # spans by which two lines may pass each other in depth and still cross
_HEADING_LENGTH = 0.6  # widest gaps, over which the heading of an end is taken
_RAY_PIECES = 6  # so that each is about as short as a track's segments
_NEIGHBOURS = 16  # segments round each, among which crossings are sought
_SMALLEST_LOOP = 12 * STEP  # spans along a line between two places at which it can cross itself
_FACING = 0.7  # cosine between the heading of an end and the way to another that continues it
_MERGING_GAP = 0.4  # widest gaps between a line and an end that runs into it at a glancing angle
_CLOSING_IN = 0.5  # that gap over the gap a little way back, above which the two run side by side


@dataclass(frozen=True)
class Ends:
    """All are (ends, ...)."""

    inward: Floats
    """How much is to be cut off each. If negative, how much is added"""
    tip: Floats
    """Where each then lies"""
    landing: Ints
    """The line that it then lies on, or NOWHERE"""

    def select(self, lines: Bools) -> "Ends":
        """Those of the flagged `lines` (lines,)."""
        ends = lines.repeat(2)
        return Ends(self.inward[ends], self.tip[ends], self.landing[ends])


def find_loose_ends(lines: Strokes, may_change: Bools, span: Floats, leeway: float) -> Ends:
    """For visible lines that have some length. `may_change` and `span` are (lines,)."""
    tracks = Tracks.of(lines, span, np.zeros(len(lines), np.intp))
    extent = extents(lines.positions, lines.arc) * (may_change & ~lines.closed)
    overshoot, gap = (
        np.minimum(leeway * np.minimum(in_spans * span, in_extents * extent), _MOST_OF_LINE * extent).repeat(2)
        for in_spans, in_extents in (_LONGEST_OVERSHOOT, _WIDEST_GAP)
    )
    tip = lines.positions[end_points(lines).ravel()]
    heading = normalize(tip - _step_back(lines, _HEADING_LENGTH * gap))
    pieces = _Pieces.of(tracks, lines.arc.length, tip, heading * gap[:, None])
    inward, landing = _choose_crossings(pieces, lines.arc.length, span, overshoot)
    inward[np.abs(inward) < ON_LINE * span.repeat(2)] = 0
    moved = np.where(inward[:, None] > 0, _step_back(lines, inward), tip - inward[:, None] * heading)
    ends = Ends(inward, moved, landing)
    _join_facing_ends(ends, heading, gap, span.repeat(2))
    _land_glancing_ends(ends, lines, tracks, gap)
    return ends


def _step_back(lines: Strokes, inward: Floats) -> Floats:
    """Return (ends, 3): the point that lies `inward` (ends,) from each end."""
    line, side = np.divmod(np.arange(len(inward)), 2)
    return lines.arc.locate(line, np.where(side, lines.arc.length[line] - inward, inward)).read(lines.positions)


@dataclass(frozen=True)
class _Pieces:
    """Short straight pieces of the lines, and of the rays that go on from their ends. All are (pieces, ...)."""

    start: Floats
    chord: Floats
    line: Ints
    distance: Floats
    """Along the line to the piece's start. On a ray it is negative, or more than the line's length"""
    advance: Floats
    """The change in that along the piece"""

    @classmethod
    def of(cls, tracks: Tracks, length: Floats, tip: Floats, ray: Floats) -> "_Pieces":
        runs = tracks.runs
        step = runs.repeat(length / (tracks.counts - ~tracks.closed))
        chord = tracks.points[tracks.arc.following] - tracks.points
        real = (tracks.points, chord, runs.run_index, step * runs.index_in_run, step)
        end, rank = np.divmod(np.arange(len(tip) * _RAY_PIECES), _RAY_PIECES)
        line, side = np.divmod(end, 2)
        chord = ray[end] / _RAY_PIECES
        advance = norm(chord) * np.where(side, 1, -1)
        rays = (tip[end] + rank[:, None] * chord, chord, line, side * length[line] + rank * advance, advance)
        columns = [np.concatenate(both) for both in zip(real, rays, strict=True)]
        return cls(*(column[norm(columns[1]) > 0] for column in columns))

    def find_crossings(self, asked: Ints, span: Floats) -> tuple[Ints, Floats, Ints, Floats]:
        """Where the pieces `asked` cross others: the line and the distance along it, and the same for the other."""
        from scipy.spatial import KDTree

        middle = self.start + self.chord / 2
        _, other = KDTree(middle).query(middle[asked], min(_NEIGHBOURS, len(middle)))
        one, other = asked.repeat(np.shape(other)[1]), np.ravel(other)
        length = norm(self.chord)
        way = self.chord / length[:, None]
        is_apart = np.abs(self.distance[one] - self.distance[other]) > _SMALLEST_LOOP * span[self.line[one]]
        is_steep = np.abs(dot(way[one], way[other])) < _GLANCING
        one, other = (piece[is_steep & (is_apart | (self.line[one] != self.line[other]))] for piece in (one, other))
        along, other_along = find_closest_approach(self.start[one], way[one], self.start[other], way[other])
        miss = self.start[one] + along[:, None] * way[one] - self.start[other] - other_along[:, None] * way[other]
        fraction, other_fraction = along / length[one], other_along / length[other]
        is_inside = np.maximum(np.abs(fraction - 0.5), np.abs(other_fraction - 0.5)) < 0.5 + 1e-6
        crosses = is_inside & (norm(miss) < _DEPTH * span[self.line[one]])
        here = self.distance[one] + fraction * self.advance[one]
        there = self.distance[other] + other_fraction * self.advance[other]
        return self.line[one][crosses], here[crosses], self.line[other][crosses], there[crosses]


def _choose_crossings(pieces: _Pieces, length: Floats, span: Floats, overshoot: Floats) -> tuple[Floats, Ints]:
    """Return two (ends,): how far inward the crossing lies at which each should stop, and the line that it crosses."""
    from_end = np.minimum(pieces.distance, length[pieces.line] - pieces.distance)
    looked_at = _LOOK_BACK * overshoot[2 * pieces.line]
    line, here, other, there = pieces.find_crossings(np.flatnonzero((looked_at > 0) & (from_end < looked_at)), span)
    side = 2 * here > length[line]
    end = 2 * line + side
    inward = np.where(side, length[line] - here, here)
    slack = STEP * span[line]

    chosen = np.zeros(len(overshoot))
    landing = np.full(len(overshoot), NOWHERE)
    place = np.zeros(len(overshoot))
    is_drawn = (inward > 0) & (there > 0) & (there < length[other])
    order = np.lexsort((np.abs(inward), end))
    for rows in np.split(order, np.flatnonzero(np.diff(end[order])) + 1) if len(order) else ():
        nearest = rows[0]
        stub = inward[nearest]
        further = np.sort(inward[rows][is_drawn[rows] & (inward[rows] > stub + slack[nearest])])
        is_hatching = (np.diff(further, prepend=stub) > slack[nearest]).sum() >= _MOST_CROSSINGS
        is_grid = len(further) > 0 and abs(stub) > _STUB * (further[0] - stub)
        if stub < overshoot[end[nearest]] and not is_hatching and not is_grid:
            chosen[end[nearest]], landing[end[nearest]], place[end[nearest]] = stub, other[nearest], there[nearest]

    # The other line must reach the crossing too, once its own ends are where they should be.
    slack = STEP * span[landing] / 2
    is_reached = (place > chosen[2 * landing] - slack) & (place < length[landing] - chosen[2 * landing + 1] + slack)
    return chosen * is_reached, np.where(is_reached, landing, NOWHERE)


def _join_facing_ends(ends: Ends, heading: Floats, gap: Floats, span: Floats) -> None:
    """Take each two free ends that point at each other across less than their `gap` (ends,) to meet halfway."""
    from scipy.spatial import KDTree

    free = np.flatnonzero((ends.landing == NOWHERE) & (gap > 0))
    if len(free) < 2:
        return
    found = np.asarray(KDTree(ends.tip[free]).query(ends.tip[free], 2)[1])
    nearest = np.where(found[:, 0] == np.arange(len(free)), found[:, 1], found[:, 0])
    is_mutual = nearest[nearest] == np.arange(len(free))
    end, other = free[is_mutual], free[nearest[is_mutual]]
    way = ends.tip[other] - ends.tip[end]
    apart = norm(way)
    facing = np.minimum(dot(way, heading[end]), -dot(way, heading[other]))
    joins = (apart < np.minimum(gap[end], gap[other])) & (facing > _FACING * apart) & (apart > ON_LINE * span[end])
    ends.tip[end[joins]] += way[joins] / 2
    ends.inward[end[joins]] = -apart[joins] / 2
    ends.landing[end[joins]] = other[joins] // 2


def _land_glancing_ends(ends: Ends, lines: Strokes, tracks: Tracks, gap: Floats) -> None:
    """Give a landing to each free end that closes in on another line and all but touches it."""
    from scipy.spatial import KDTree

    free = np.flatnonzero((ends.landing == NOWHERE) & (gap > 0))
    if not len(free):
        return
    distance, point = map(np.asarray, KDTree(tracks.points).query(ends.tip[free], _NEIGHBOURS))
    line = tracks.runs.run_index[point]
    distance[line == free[:, None] // 2] = np.inf
    target = line[np.arange(len(free)), distance.argmin(axis=1)]
    behind = _step_back(lines, 2 * gap)[free]
    before = norm(tracks.points[find_nearest_on(tracks.points, tracks.runs.run_index, behind, target)] - behind)
    lands = distance.min(axis=1) < np.minimum(_MERGING_GAP * gap[free], _CLOSING_IN * before)
    ends.landing[free[lands]] = target[lands]
