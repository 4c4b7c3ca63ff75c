"""One example, put together again from its edited lines and its guide. Lengths are in motifs."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...arrays import Complex2D, Floats
from ...errors import StylizeError
from ...geometry.polyline import arc_lengths, make_monotonic, project
from ...geometry.vectors import unit
from ..content import CHANNELS
from ..examples import STEPS, Example
from .edited_lines import Line
from .grouping import pen_down_flags
from .simplification import points_to_keep

_UNCHANGED = 1e-3  # well above the rounding of Blender's single floats, and far below what can be seen
_MOST_SLIDE = 2  # times as far as a point has moved; the way round a curved guide is longer than the way across
_FARTHEST_LEAN = 1.0  # motifs; a single mark may lean back, but a line that ends farther back was drawn backward
_VISIBLE_CHANNELS = ("width", "opacity")
_ALONG = "along"
"""A working channel: each point's distance along the guide."""


def is_unchanged(old: Example, lines: list[Line], guide: Line) -> bool:
    """Whether they are the old example as it was drawn, wherever it has been moved to."""
    lines = sorted(lines, key=lambda line: line.index[0])
    if any(line.is_new for line in (*lines, guide)):
        return False
    if len(guide.points) != len(old.guide):
        return False
    if [len(line.points) for line in lines] != [len(mark) for mark in old.marks]:
        return False
    points = np.concatenate([line.points for line in (guide, *lines)])
    old_points = np.append(old.guide, old.points)
    differences = [(points - guide.points[0]) - (old_points - old.guide[0])]
    for name in _VISIBLE_CHANNELS:
        differences.append(np.concatenate([line.channels[name] for line in lines]) - old.channel(name))
    return all(np.abs(difference).max() < _UNCHANGED for difference in differences)


def rebuild_examples(old: Example, lines: list[Line], guide: Line) -> list[Example]:
    """One, unless several long lines run beside the same stretch of the guide."""
    if guide.is_dot:
        raise StylizeError("A guide is only a dot. Draw it as a line")
    if guide.is_new and _is_against(guide, lines):
        guide = guide.reverse()
    track = _Track.of(guide.points, lines)
    marks = [_place_mark(old, line, track) for line in lines]
    return [_join_marks(old, row, guide, track) for row in _split_into_rows(marks, track.length)]


def _is_against(guide: Line, lines: list[Line]) -> bool:
    """Whether a newly drawn guide runs the other way from the old lines beside it."""
    known = sorted((line for line in lines if not line.is_new), key=lambda line: line.index[0])
    along = project(np.concatenate([line.points for line in known]), guide.points)
    return bool(along[-1] < along[0])


@dataclass(frozen=True)
class _Track:
    """A guide that goes straight on at both ends, so that a line can be drawn on beyond it."""

    points: Complex2D
    lead: float
    """The length that was added at each end"""
    length: float
    """Of the guide itself"""

    @classmethod
    def of(cls, guide: Complex2D, lines: list[Line]) -> "_Track":
        """Long enough for these lines."""
        points = np.concatenate([line.points for line in lines])
        feet = np.interp(project(points, guide), arc_lengths(guide), guide)
        overshoot = np.abs(points - feet).max()
        return cls.extend(guide, float(overshoot) + 1 / STEPS)

    @classmethod
    def extend(cls, guide: Complex2D, lead: float) -> "_Track":
        edges = np.diff(guide)
        headings = unit(edges[edges != 0])
        before = guide[0] - lead * headings[0]
        after = guide[-1] + lead * headings[-1]
        points = np.concatenate([[before], guide, [after]])
        return cls(points, lead, float(arc_lengths(guide)[-1]))

    @property
    def start(self) -> complex:
        """Of the guide itself."""
        return complex(self.points[1])

    def project(self, points: Complex2D, expected: Floats | None = None) -> Floats:
        """Return (points,): distances from the guide's own start, which may be negative or beyond its length."""
        return project(points, self.points, None if expected is None else expected + self.lead) - self.lead


def _place_mark(old: Example, line: Line, track: _Track) -> Line:
    """Return the line with all of an example's channels, and its distances along the guide."""
    if line.is_new:
        mark = _place_new_mark(line, track)
    else:
        channels = {name: line.old_values(old.channel(name)) for name in CHANNELS}
        channels |= {name: line.channels[name] for name in _VISIBLE_CHANNELS}
        mark = replace(line, channels={**channels, _ALONG: _slide_along(old, line, track)})
    return replace(mark, channels={**mark.channels, _ALONG: make_monotonic(mark.channels[_ALONG]).round(4)})


def _place_new_mark(line: Line, track: _Track) -> Line:
    along = track.project(line.points)
    channels = {name: line.channels.get(name, np.full(len(along), rest)) for name, rest in CHANNELS.items()}
    keep = points_to_keep(line.points, channels, np.ones(len(along), bool), along)
    mark = replace(line, channels={**channels, _ALONG: along}).select(keep)
    is_drawn_backward = along[0] - along[-1] > _FARTHEST_LEAN
    return mark.reverse() if is_drawn_backward else mark


def _slide_along(old: Example, line: Line, track: _Track) -> Floats:
    """Return (points,) distances. The old ones may have been set with care, so each slides only as its foot has."""
    old_along = line.old_values(old.along)
    old_points = line.old_values(old.points)
    old_feet = _Track.extend(old.guide, track.lead).project(old_points, old_along)
    slide = track.project(line.points, old_along) - old_feet
    # Inside a corner of the guide, a foot can jump to the other side though its point has hardly moved.
    moved = np.abs((line.points - track.start) - (old_points - old.guide[0]))
    limit = _MOST_SLIDE * moved + abs(track.length - old.length)
    return old_along + np.clip(slide, -limit, limit)


def _span(mark: Line) -> tuple[float, float]:
    return float(mark.channels[_ALONG][0]), float(mark.channels[_ALONG][-1])


def _middle(mark: Line) -> float:
    return sum(_span(mark)) / 2


def _overlap(mark: Line, other: Line) -> float:
    """The length of guide that both run beside."""
    start, stop = _span(mark)
    other_start, other_stop = _span(other)
    return max(min(stop, other_stop) - max(start, other_start), 0)


def _split_into_rows(marks: list[Line], guide_length: float) -> list[list[Line]]:
    """A line that shares half of the guide with an earlier one is a second take, and not one of its marks."""
    rows: list[list[Line]] = [[]]
    for mark in marks:
        if sum(_overlap(mark, earlier) for earlier in rows[0]) > guide_length / 2:
            rows.append([mark])
        else:
            rows[0].append(mark)
    return rows


def _put_in_drawing_order(marks: list[Line]) -> list[Line]:
    """The pen only moves forward, so it leaves a long line to draw a mark beside it, and then comes back."""
    middles = np.array([_middle(mark) for mark in marks])
    lengths = np.array([np.ptp(_span(mark)) for mark in marks])
    pieces = []
    for mark, length in zip(marks, lengths, strict=True):
        start, stop = _span(mark)
        stops = middles[(middles > start) & (middles < stop) & (lengths < length)]
        mark, cuts = _add_points(mark, np.unique(stops))
        ends = [0, *cuts, len(mark.points) - 1]
        pieces += [mark.select(slice(first, last + 1)) for first, last in pairwise(ends)]
    return sorted(pieces, key=lambda piece: (_middle(piece), piece.index[0]))


def _add_points(mark: Line, distances: Floats) -> tuple[Line, list[int]]:
    """Return the mark with a point at each of the `distances` (n,) along the guide, and those points' indices."""
    ranks = np.arange(len(mark.points))
    added = np.interp(distances, mark.channels[_ALONG], ranks)
    places = np.union1d(ranks, added)
    channels = {name: np.interp(places, ranks, values) for name, values in mark.channels.items()}
    points = np.interp(places, ranks, mark.points)
    denser = replace(mark, points=points, channels=channels, index=np.interp(places, ranks, mark.index))
    return denser, np.searchsorted(places, added).tolist()


def _join_marks(old: Example, marks: list[Line], guide: Line, track: _Track) -> Example:
    marks = _put_in_drawing_order(marks)
    columns = {name: np.concatenate([mark.channels[name] for mark in marks]) for name in marks[0].channels}
    along = make_monotonic(columns.pop(_ALONG))
    if along[-1] - along[0] < _UNCHANGED:
        raise StylizeError("What is left of one example doesn't run along its guide. Lengthen it, or delete it")
    drawn = pen_down_flags([mark.points for mark in marks])
    drawn[0] = old.drawn[0]

    # The guide is cut or lengthened to suit the lines, and runs on past them as far as it used to.
    start = _snap(along[0] - old.along[0], 0.0)
    stop = _snap(along[-1] + old.length - old.along[-1], track.length)
    distances = arc_lengths(track.points) - track.lead
    is_between = (distances > start + _UNCHANGED) & (distances < stop - _UNCHANGED)
    nodes = np.concatenate([[start], distances[is_between], [stop]])
    new_guide = np.interp(nodes, distances, track.points)

    guide_distances = distances[1:-1]  # without the track's two leads
    origin = new_guide[0]
    return replace(
        old,
        points=(np.concatenate([mark.points for mark in marks]) - origin).round(4),
        guide=(new_guide - origin).round(4),
        along=np.clip(along - start, 0, arc_lengths(new_guide)[-1]).round(4),
        drawn=drawn,
        channels={name: values.round(3) for name, values in columns.items() if _is_used(name, values)},
        cues={name: np.interp(nodes, guide_distances, guide.old_values(values)) for name, values in old.cues.items()},
    )


def _snap(distance: float, end: float) -> float:
    """The guide's own end, if that is within a step. Moving it would shift every step against the pattern."""
    return end if abs(distance - end) < 1 / STEPS else distance


def _is_used(name: str, values: Floats) -> bool:
    return bool(np.abs(values - CHANNELS[name]).max() > _UNCHANGED)
