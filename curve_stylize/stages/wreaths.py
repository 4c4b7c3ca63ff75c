"""Closing freehand rings, so that a border goes round them without a seam."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..geometry.cutting import cut_between
from ..geometry.loops import find_loop_spans
from ..geometry.planes import planes_of
from ..geometry.vectors import JUST_OFF_ROUND, OFF_ROUND, norm
from ..strokes import FILLED, KEEPS_SHAPE, NORMAL, Strokes
from ..style.readings.reading import Marks

_WAS_OPEN = "was open"  # stroke data

# In sizes.
_SHORTEST_RING = 5 + OFF_ROUND
_WIDEST_GAP = 0.8 + JUST_OFF_ROUND  # between its ends; a wider one would show between the motifs, and may be meant
_FARTHEST_OVERSHOOT = 2 + JUST_OFF_ROUND  # from the ring; an end that strays farther is a tail, as on a fish
_BEFORE_SEAM = 1 - 1e-9  # of its length, since the very end would be taken for the start
_EASED = 0.25  # of the ring at each end, which is bent to meet the other


def close_wreaths(strokes: Strokes, size: float) -> Strokes:
    """Each stroke must be its own source."""
    may_close = ~(strokes.closed | strokes.flags(FILLED) | strokes.flags(KEEPS_SHAPE))
    lines = strokes.select(may_close & (strokes.arc.length > _SHORTEST_RING * size))
    if not len(lines):
        return strokes
    planes = planes_of(lines.positions, lines.arc, lines.stroke_data[NORMAL])
    spans = find_loop_spans(planes.to_local(lines.positions, lines.runs), lines.arc)
    length = lines.arc.length

    def measure_apart(one: Floats, other: Floats) -> Floats:
        places = (lines.arc.locate(np.arange(len(lines)), distance) for distance in (one, other))
        return norm(np.subtract(*(place.read(lines.positions) for place in places)))

    lap = spans.stop - spans.start
    overshoot = length - lap
    has_no_tail = np.maximum(measure_apart(0 * lap, lap), measure_apart(overshoot, length)) < _FARTHEST_OVERSHOOT * size
    ends_meet = measure_apart(spans.start, spans.stop) < _WIDEST_GAP * size + overshoot
    which = np.flatnonzero(spans.loops & has_no_tail & ends_meet)
    if not len(which):
        return strokes
    rings = _close(lines.select(which), spans.start[which], spans.stop[which], size)
    return Strokes.merge([rings, strokes.select(~np.isin(strokes.source, rings.source))])


def _close(lines: Strokes, start: Floats, stop: Floats, size: float) -> Strokes:
    """The last point lies on the first, so that no place on the ring falls between the line's two ends."""
    every = np.arange(len(lines))
    runs, distance = cut_between(lines.arc, every, start, stop, size)
    rings = lines.regroup(every, runs, lines.arc.locate(runs.run_index, distance))
    fraction = (distance - runs.repeat(start)) / runs.repeat(stop - start)
    pull = np.clip(1 - fraction / _EASED, 0, 1) ** 2 - np.clip(1 - (1 - fraction) / _EASED, 0, 1) ** 2
    gap = rings.positions[runs.last] - rings.positions[runs.first]
    positions = rings.positions + runs.repeat(gap) * pull[:, None] / 2
    everywhere = np.ones(len(rings), bool)
    return replace(rings, positions=positions, closed=everywhere).with_stroke_data(**{_WAS_OPEN: everywhere})


def keep_motifs_to_one_end(strokes: Strokes, new: Marks) -> Floats:
    """Return the marks' distances. A motif across the seam stands for one end of the drawn line, not both."""
    is_on_wreath = strokes.flags(_WAS_OPEN)[new.line] & (new.motif > 0)
    if not is_on_wreath.any():
        return new.distance
    length = new.runs.repeat(strokes.arc.length[new.line])
    from_anchor = (new.distance - new.anchor + length / 2) % length - length / 2
    kept = np.clip(new.anchor % length + from_anchor, 0, _BEFORE_SEAM * length)
    return np.where(new.runs.repeat(is_on_wreath), kept, new.distance)
