"""Learning hatching and scribble from a patch."""

from itertools import pairwise

import numpy as np

from ....errors import StylizeError
from ....geometry.polyline import arc_lengths, resample
from ....geometry.vectors import wrap_angles
from ...borders import Mark
from ...patches import MOST_COURSES, Course
from .measures import (
    EXAMPLE_POINTS,
    LONG_LINE,
    MOST_EXAMPLES,
    SAME_WAY,
    STRAIGHT,
    find_axis,
    measure_hull,
    relative_angle,
    suit_pen,
    take_part,
)

_MOST_LINE_POINTS = 200
_FEWEST_LINES = 3  # in a course
_PLAINLY_LINES = 6
_SQUARISH = (0.35, 2.5)  # a course's breadth over its lines' length. Beyond these it is a band, and no patch
_FINEST_GAP = 1e-3
_LINE_GAP = 1.15  # the usual gaps that the spacing of the closest lines becomes
_FEWEST_LEGS = 5  # of a scribble
_SHORTEST_LEG = 0.15  # of the scribble's length along its legs; a shorter retreat is a shake of the pen
_TO_AND_FRO = 0.8  # how nearly all its headings must lie along one axis


def split_scribble(mark: Mark) -> list[Mark]:
    """Return its legs, or the mark itself if it doesn't go to and fro."""
    axis, agreement = find_axis(np.diff(mark.points))
    if agreement < _TO_AND_FRO:
        return [mark]
    along = (mark.points * axis.conjugate()).real.tolist()
    least_retreat = _SHORTEST_LEG * (max(along) - min(along))
    turns, farthest, way = [0], 0, 0.0
    for index, place in enumerate(along):
        progress = place - along[farthest]
        if way * progress > 0:
            farthest = index
        elif abs(progress) > least_retreat:
            turns += [farthest] if way else []
            farthest, way = index, np.sign(progress)
    turns.append(len(along) - 1)
    return (
        [take_part(mark, slice(start, stop + 1)) for start, stop in pairwise(turns)]
        if len(turns) > _FEWEST_LEGS
        else [mark]
    )


def learn_lines(lines: list[Mark], is_joined: bool, radius: float) -> tuple[list[Course], float, bool]:
    """Return the courses, the length of a gap, and whether it is plainly a patch."""
    families = _group_by_direction(lines)
    if not families:
        raise StylizeError(f"A patch of hatching needs {_FEWEST_LINES} or more lines side by side")
    measures = [_measure_family(family) for family in families]
    gap = suit_pen(min(spacing for _, spacing, _ in measures) / _LINE_GAP, radius)
    if gap < _FINEST_GAP:
        raise StylizeError("The lines lie on top of each other. Draw them side by side, as you would shade")
    courses = [
        Course(
            angle=relative_angle(axis),
            spacing=round(spacing / gap, 4),
            is_joined=is_joined,
            marks=tuple(_straighten(line, gap) for line in _pick_examples(family)),
        )
        for family, (axis, spacing, _) in zip(families, measures, strict=True)
    ]
    are_enough = sum(map(len, families)) >= max(_PLAINLY_LINES, STRAIGHT * len(lines))
    is_close = all(spacing < LONG_LINE / 2 for _, spacing, _ in measures)
    return (
        courses,
        gap,
        are_enough and is_close and all(_SQUARISH[0] < aspect < _SQUARISH[1] for *_, aspect in measures),
    )


def _group_by_direction(lines: list[Mark]) -> list[list[Mark]]:
    chords = np.array([line.points[-1] - line.points[0] for line in lines])
    doubled = 2 * np.angle(chords)
    is_free = np.ones(len(lines), bool)
    families: list[list[Mark]] = []
    candidates = np.linspace(-np.pi, np.pi, 72, endpoint=False)
    is_near = np.abs(wrap_angles(candidates[:, None] - doubled)) < 2 * SAME_WAY
    while len(families) < MOST_COURSES:
        members = is_near[(is_near @ (np.abs(chords) * is_free)).argmax()] & is_free
        if members.sum() < _FEWEST_LINES:
            break
        families.append([lines[index] for index in np.flatnonzero(members)])
        is_free &= ~members
    return families


def _measure_family(lines: list[Mark]) -> tuple[complex, float, float]:
    """Return their direction, their spacing, and their breadth over the length of the longer ones."""
    ends = np.array([line.points[[0, -1]] for line in lines])
    chords = ends[:, 1] - ends[:, 0]
    # By their halves, since a line that loops may end well above its start.
    halves = np.array([resample(line.points, EXAMPLE_POINTS).reshape(2, -1).mean(axis=1) for line in lines])
    axis, _ = find_axis(halves[:, 1] - halves[:, 0])
    area, _ = measure_hull(ends.ravel())
    length = np.abs(chords)
    breadth = np.ptp((ends.mean(axis=1) * axis.conjugate()).imag)
    return axis, area / (length.sum() - length.mean()), float(breadth / np.quantile(length, 0.75))


def _pick_examples(lines: list[Mark]) -> list[Mark]:
    """The longer half, since those at a patch's corners are too short to show the hand."""
    longest_first = sorted(lines, key=lambda line: -abs(line.points[-1] - line.points[0]))
    return longest_first[: min(len(lines) // 2 + 1, MOST_EXAMPLES)]


def _straighten(line: Mark, gap: float) -> Mark:
    """Return it along the x axis, from the left, in gaps."""
    chord = line.points[-1] - line.points[0]
    points = (line.points - line.points[0]) * abs(chord) / chord / gap
    distance = arc_lengths(points)
    wanted = min(EXAMPLE_POINTS * distance[-1] * gap / abs(chord), _MOST_LINE_POINTS, len(points))
    even = np.linspace(0, distance[-1], max(int(wanted), 2))
    channels = {name: np.interp(even, distance, line.channel(name)).round(3) for name in ("width", "opacity")}
    return Mark(points=resample(points, len(even)).round(4), channels=channels)
