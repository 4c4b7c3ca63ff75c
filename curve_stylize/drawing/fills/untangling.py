"""Taking a pattern's loops out of a fill's edge. Blender floods or tears a fill whose edge crosses itself."""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...geometry.planes import TOP, planes_of
from ...geometry.projection import project_on_segments
from ...geometry.vectors import as_complex, norm
from ...strokes import NORMAL, Strokes

_WIDEST_LOOP = 1.5  # sizes of the drawn edge that a motif's loop stands for; a wider one is the artist's own
_WIDEST_OUTING = 0.8  # sizes of the drawn line that a leaf stands for; a loop of the artist's own takes more
_LARGEST_SHARE = 0.2  # of the drawn edge, for the same on a small fill; a figure of eight's lobes take more
_USUAL_SHARE = 0.9  # of the segments, which are paired in one quick search; the longer ones are looked up singly
_KNOT = 0.02  # sizes
_LONG_SIDE = 0.1  # sizes; so long a segment keeps its start, or it would swing away from a fill that shares it
_NECK = 0.04  # sizes; where the edge comes back this near, as along a leaf's stalk, the line's ink closes the gap
_SHORTEST_ON_NECK = 0.4  # sizes round; less beyond a neck is only the tip of a tooth
_OPEN_NECK = 0.14  # sizes; a wider opening is a bay of the line, which the colour should enter
_ROUND_OPEN_NECK = 5.0  # times its gap; the way round a tooth or a flame's tip is shorter
_BULGING = 0.4  # area over gap times length; a blade that only tapers has a quarter, and keeps its colour
_SHORTEST_ON_OPEN_NECK = 0.3  # sizes round
_DOUBLING_BACK = 1.1  # times the straight way, which the line between two segments exceeds if they can meet
_ADDED_ON_NECK = 1.5  # times the drawn edge that it stands for; a leaf is that long, and the artist's own spike is not


@dataclass(frozen=True)
class Loops:
    """Those of some fills. Loops that overlap count as one."""

    fills: Strokes
    """With each loop's first and last point moved to where the edge crosses itself, if it does"""
    is_inside: Bools
    """(points,): whether each is part of a loop"""
    longest: Floats
    """(fills,): the length of each one's longest"""

    def cut(self) -> Strokes:
        """Return the fills with only the ends of each loop, which are one point where the edge crossed itself."""
        arc = self.fills.arc
        cut = self.fills.keep_points(~(self.is_inside & self.is_inside[arc.preceding] & self.is_inside[arc.following]))
        is_repeat = cut.arc.segment == 0
        is_repeat[cut.runs.last] = False
        return cut.keep_points(~is_repeat)

    def turn(self) -> Strokes:
        """Return the fills with each loop run the other way round, so that the edge only touches where it crossed."""
        runs = self.fills.runs
        arc = self.fills.arc
        index = np.arange(runs.total)
        entry = np.where(self.is_inside & ~self.is_inside[arc.preceding], index, -1)
        leave = np.where(self.is_inside & ~self.is_inside[arc.following], index, runs.total)
        last_entry = np.maximum.accumulate(entry)
        next_leave = np.minimum.accumulate(leave[::-1])[::-1]
        # A loop may pass the start of its ring.
        last_entry = np.where(last_entry < runs.repeat(runs.first), runs.repeat(runs.max(entry)), last_entry)
        next_leave = np.where(next_leave > runs.repeat(runs.last), runs.repeat(runs.min(leave)), next_leave)
        inside = index[self.is_inside]
        index[inside] = runs.shift(last_entry[inside], next_leave[inside] - inside, self.fills.closed)
        return replace(self.fills, positions=self.fills.positions[index])


def drop_crowded_points(fills: Strokes, which: Bools, size: float) -> Strokes:
    """From the fills `which` (fills,). A hand that stops at a corner leaves a knot of points, too small to see."""
    step = fills.arc.distance // (_KNOT * size)
    is_crowded = (step == np.roll(step, 1)) & (fills.runs.index_in_run > 2)
    is_crowded &= fills.arc.segment < _LONG_SIDE * size
    return fills.keep_points(~(is_crowded & fills.runs.repeat(which & (fills.arc.length > size))))


def find_loops(fills: Strokes, fraction: Floats, drawn_length: Floats, is_inked: Bools, size: float) -> Loops:
    """`fraction` (points,) is each point's place along its drawn edge, whose length is `drawn_length` (fills,).

    Where an edge `is_inked` (fills,), what hangs from it by a narrow neck is a loop too.
    """
    runs = fills.runs
    arc = fills.arc
    first, second, part_of_first, _ = _find_meetings(fills, size, _NECK * size)
    fill = runs.run_index[first]
    share = np.abs((fraction[second] - fraction[first] + 0.5) % 1 - 0.5)
    span = share * drawn_length[fill]
    between = arc.distance[second] - arc.distance[first]
    passes_start = between > arc.length[fill] / 2
    length = np.where(passes_start, arc.length[fill] - between, between)
    is_neck = is_inked[fill] & (length > np.maximum(_SHORTEST_ON_NECK * size, _ADDED_ON_NECK * span))
    is_loop = (np.isfinite(part_of_first) | is_neck) & (share < _LARGEST_SHARE) & (span < _WIDEST_LOOP * size)
    is_loop &= fills.closed[fill] | ~passes_start
    return _gather_loops(fills, *(values[is_loop] for values in (first, second, part_of_first, passes_start, length)))


def find_outings(lines: Strokes, place: Floats, drawn_length: Floats, size: float) -> Loops:
    """Where a pattern leaves its line and comes back to nearly the same place, as a leaf, a curl or a barb does.

    `place` (points,) is how far along its drawn line each point belongs, whose length is `drawn_length` (lines,).
    """
    arc = lines.arc
    first, second, part_of_first, gap = _find_meetings(lines, size, _OPEN_NECK * size)
    line = lines.runs.run_index[first]
    span = np.abs(place[second] - place[first])
    length = arc.distance[second] - arc.distance[first]
    passes_start = lines.closed[line] & (length > arc.length[line] / 2)
    length = np.where(passes_start, arc.length[line] - length, length)
    span = np.where(lines.closed[line], np.minimum(span, drawn_length[line] - span), span)
    is_added = (length > _ADDED_ON_NECK * span) & (span < np.minimum(_WIDEST_OUTING * size, drawn_length[line] / 2))
    meetings = (first, second, part_of_first, passes_start, length)
    is_shut = is_added & (np.isfinite(part_of_first) | ((gap < _NECK * size) & (length > _SHORTEST_ON_NECK * size)))
    shut = _gather_loops(lines, *(values[is_shut] for values in meetings))

    # A leaf that is short of room has an open neck. The shut outings don't count, or the stem beside each would go too.
    rest = arc.segment * ~(shut.is_inside & shut.is_inside[arc.following])
    passed = lines.runs.sum_before(rest)
    between = passed[second] - passed[first] - rest[first]
    beyond = np.where(passes_start, lines.runs.sum(rest)[line] - between - rest[first] - rest[second], between)
    is_open = is_added & ~is_shut & (beyond > np.maximum(_ROUND_OPEN_NECK * gap, _SHORTEST_ON_OPEN_NECK * size))
    area = _measure_areas(lines, arc.following[first[is_open]], second[is_open], passes_start[is_open])
    is_open[is_open] = area > _BULGING * gap[is_open] * beyond[is_open]
    return _gather_loops(lines, *(values[is_shut | is_open] for values in meetings)) if is_open.any() else shut


def _measure_areas(lines: Strokes, start: Ints, stop: Ints, passes_start: Bools) -> Floats:
    """Return (n,): what a line encloses between two of its points, or round the other way if it `passes_start`."""
    runs = lines.runs
    spokes = lines.positions - runs.repeat(lines.positions[runs.first])
    swept = np.cross(spokes, spokes[lines.arc.following])
    before = np.cumsum(swept, axis=0) - swept
    between = before[stop] - before[start] + np.cross(spokes[stop], spokes[start])
    return norm(between - runs.sum(swept)[runs.run_index[start]] * passes_start[:, None]) / 2


def _gather_loops(
    fills: Strokes, first: Ints, second: Ints, part_of_first: Floats, passes_start: Bools, length: Floats
) -> Loops:
    """Each is (loops,), and the first three are from `_find_meetings`."""
    runs = fills.runs
    arc = fills.arc
    fill = runs.run_index[first]
    longest = np.zeros(len(fills))
    np.maximum.at(longest, fill, length)

    way = np.where(passes_start, -1, 1)
    opened = np.bincount(first + 1, way, runs.total + 1) - np.bincount(second + 1, way, runs.total + 1)
    is_inside = np.cumsum(opened)[:-1] + runs.repeat(np.bincount(fill[passes_start], minlength=len(fills))) > 0
    is_inside &= runs.repeat(runs.count(~is_inside) > 2)  # a fill that is all loops stays whole

    chord = fills.positions[arc.following[first]] - fills.positions[first]
    meeting = fills.positions[first] + part_of_first[:, None] * chord
    entry = arc.following[np.where(passes_start, second, first)]
    leave = np.where(passes_start, first, second)
    positions = fills.positions.copy()
    for point, outward in ((leave, arc.following), (entry, arc.preceding)):
        is_end = is_inside[point] & ~is_inside[outward[point]] & np.isfinite(part_of_first)
        positions[point[is_end]] = meeting[is_end]
    return Loops(replace(fills, positions=positions), is_inside, longest)


def _find_meetings(fills: Strokes, size: float, neck: float) -> tuple[Ints, Ints, Floats, Floats]:
    """Return pairs of segments of one fill that cross in its plane or come within `neck`, the earlier first.

    Also return how far along that one they cross, which is NaN if they don't, and the gap between them.
    """
    from scipy.spatial import KDTree

    runs = fills.runs
    arc = fills.arc
    planes = planes_of(fills.positions, arc, fills.stroke_data.get(NORMAL, np.tile(TOP, (len(fills), 1))))
    points = as_complex(planes.to_local(fills.positions, runs))
    chord = points[arc.following] - points
    middle = points + chord / 2
    # The middles of two that cross are nearer than the longer one's length. A third coordinate holds fills apart.
    places = np.column_stack([middle.real, middle.imag, 2 * size * runs.run_index])
    reach = np.minimum(arc.segment + neck, size)
    tree = KDTree(places, balanced_tree=False, compact_nodes=False)
    usual = float(np.quantile(reach, _USUAL_SHARE))
    long = np.flatnonzero(reach > usual)
    found = tree.query_ball_point(places[long], reach[long], return_sorted=False)
    others = np.concatenate([long[:0], *found]).astype(np.intp)
    long_pairs = np.column_stack([long.repeat([len(near) for near in found]), others])
    one, other = np.vstack([tree.query_pairs(usual, output_type="ndarray"), long_pairs]).T
    first, second = np.minimum(one, other), np.maximum(one, other)
    are_apart = (second > first + 1) & (arc.following[second] != first)
    # Most pairs are only neighbours on a gentle curve.
    along = arc.distance[second] - arc.distance[first] + (arc.segment[second] - arc.segment[first]) / 2
    are_apart &= along > _DOUBLING_BACK * np.abs(middle[second] - middle[first])
    first, second = first[are_apart], second[are_apart]

    turn = _cross(chord[first], chord[second])
    offset = points[second] - points[first]
    parts = np.stack([_cross(offset, chord[second]), _cross(offset, chord[first])]) / np.where(turn == 0, np.nan, turn)
    crosses = ((parts >= 0) & (parts < 1)).all(axis=0)
    misses = [project_on_segments(offset, chord[first])[1], project_on_segments(-offset, chord[second])[1]]
    gap = np.abs(misses).min(axis=0)
    meets = crosses | (gap < neck)
    return first[meets], second[meets], np.where(crosses, parts[0], np.nan)[meets], gap[meets]


def _cross(a: Complex2D, b: Complex2D) -> Floats:
    return (a.conj() * b).imag
