"""Contours: strokes that go on from each other, end to end, and so share one pattern."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..geometry.runs import Runs
from ..geometry.vectors import JUST_OFF_ROUND, dot, norm, normalize
from ..strokes import FILLED, Strokes
from .joints import END, START, Joints, end_points

_WIDEST_GAP = 0.35 + JUST_OFF_ROUND  # sizes between two ends that go on from each other
_HEADING_REACH = 0.7  # sizes over which an end's heading is measured, so that a hook doesn't count
_SHARPEST_TURN = np.cos(np.radians(125.3))  # a sharper one is two lines that converge, as in a spike
_SHORTEST_MEMBER = 0.3 + JUST_OFF_ROUND  # sizes; a dot has no heading
_NO_END = -1


@dataclass(frozen=True)
class Contours:
    lines: Strokes
    """One for each contour, like its first member. Only a contour of one closed stroke is closed"""
    members: Runs
    """Of each contour"""
    stroke: Ints
    """(members,): the strokes, in the order in which the contours pass them"""
    contour: Ints
    """(strokes,)"""
    is_reversed: Bools
    """(strokes,): whether it runs against its contour"""
    start: Floats
    """(strokes,): the distance along its contour at which the contour enters it"""
    length: Floats
    """(strokes,)"""

    def along_contour(self, stroke: Ints, distance: Floats) -> Floats:
        """Turn (n,) distances along strokes into distances along their contours."""
        return self.start[stroke] + np.where(self.is_reversed[stroke], self.length[stroke] - distance, distance)

    def along_stroke(self, stroke: Ints, distance: Floats) -> Floats:
        """The inverse of `along_contour`."""
        entered = distance - self.start[stroke]
        return np.where(self.is_reversed[stroke], self.length[stroke] - entered, entered)


def chain_contours(strokes: Strokes, joints: Joints, may_chain: Bools, size: float) -> Contours:
    """`may_chain` (strokes,) marks those that can be part of a longer contour."""
    may_chain = may_chain & ~strokes.closed & ~strokes.flags(FILLED) & (strokes.arc.length > _SHORTEST_MEMBER * size)
    order, is_reversed, counts = _walk(_pair_ends(strokes, joints, may_chain, size))
    members = Runs.of(counts)
    runs, points = strokes.runs.select(order)
    points = points[runs.reverse_indices(is_reversed[order])]
    lines = strokes.regroup(order[members.first], Runs(runs.offsets[members.offsets]), points)
    position_in_order = np.argsort(order)
    return Contours(
        lines=replace(lines, source=np.arange(len(lines))),
        members=members,
        stroke=order,
        contour=members.run_index[position_in_order],
        is_reversed=is_reversed,
        start=lines.arc.distance[runs.first][position_in_order],
        length=strokes.arc.length,
    )


def _pair_ends(strokes: Strokes, joints: Joints, may_chain: Bools, size: float) -> Ints:
    """Return (2 strokes,): the end that each goes on into. Stroke `s` has the ends `2 s` and `2 s + 1`."""
    count = len(strokes)
    joints = joints.select((joints.stem < count) & (joints.bar < count) & (joints.stem != joints.bar))
    joints = joints.select(may_chain[joints.stem] & may_chain[joints.bar])
    own = 2 * joints.stem + joints.end
    other = 2 * joints.bar + np.where(joints.distance < strokes.arc.length[joints.bar] / 2, START, END)

    tips = strokes.positions[end_points(strokes).ravel()]
    gap = norm(tips[own] - tips[other])
    straightness = -dot(_outward_headings(strokes, own, size), _outward_headings(strokes, other, size))
    is_fit = (gap < _WIDEST_GAP * size) & (straightness > _SHARPEST_TURN)

    partner = np.full(2 * count, _NO_END)
    best_first = np.flatnonzero(is_fit)[np.argsort(-straightness[is_fit].round(6), kind="stable")]
    for one, another in zip(own[best_first].tolist(), other[best_first].tolist(), strict=True):
        if partner[one] == _NO_END and partner[another] == _NO_END:
            partner[one] = another
            partner[another] = one
    return partner


def _outward_headings(strokes: Strokes, ends: Ints, size: float) -> Floats:
    """Return (ends, 3): the way in which the line leaves its stroke at each."""
    stroke, end = np.divmod(ends, 2)
    reach = _HEADING_REACH * size
    inside = np.where(end == START, reach, strokes.arc.length[stroke] - reach)
    tips = strokes.positions[end_points(strokes)[stroke, end]]
    return normalize(tips - strokes.arc.locate(stroke, inside).read(strokes.positions))


def _walk(partner: Ints) -> tuple[Ints, Bools, list[int]]:
    """Return the strokes in the order of their contours, whether each is reversed, and each contour's count.

    A contour runs the way of its earliest stroke. One that goes all the way round starts there.
    """
    partners = partner.tolist()
    is_reversed = np.zeros(len(partners) // 2, bool)
    is_passed = [False] * len(is_reversed)

    def follow(leaving: int) -> list[int]:
        """The ends by which further strokes are entered."""
        entries = []
        while (entry := partners[leaving]) != _NO_END and not is_passed[entry // 2]:
            is_passed[entry // 2] = True
            entries.append(entry)
            leaving = entry ^ 1
        return entries

    entries: list[int] = []
    counts = []
    for stroke in range(len(is_passed)):
        if not is_passed[stroke]:
            is_passed[stroke] = True
            after = follow(2 * stroke + END)
            before = [entry ^ 1 for entry in reversed(follow(2 * stroke + START))]
            entries += [*before, 2 * stroke + START, *after]
            counts.append(len(before) + 1 + len(after))
    order, entered_at = np.divmod(np.array(entries), 2)
    is_reversed[order] = entered_at == END
    return order, is_reversed, counts
