"""Which stretches of an original are left, after its result has been cut or erased in part."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Ints
from ...geometry.smoothing import interpolate
from ...geometry.vectors import norm
from ..data.attribute_table import AttributeTable
from ..schema import REACH, SHAPE, SPAN
from .tracking import reach_of

_SAME_FRACTION = 1e-6  # what single floats can tell apart
_MOST_NEIGHBOURS = 3  # that a mark is compared with; in fur, dozens overlap
_PROBES = 16  # places at which two passes are compared
_TOUCHING = 1e-3  # fractions; the passes of a hand begin and end about so far from each other


@dataclass(frozen=True)
class Stretch:
    start: float
    stop: float
    """Fractions. Round a ring they may lie outside 0 to 1"""
    marks: Ints
    """The strokes of the result that stand for it"""

    @property
    def is_whole(self) -> bool:
        return self.stop - self.start >= 1 - 2 * _TOUCHING

    @property
    def has_start(self) -> bool:
        """Whether it begins where its open line does."""
        return self.start <= _TOUCHING

    @property
    def has_stop(self) -> bool:
        return self.stop >= 1 - _TOUCHING


def spans_now(marks: AttributeTable, along: Floats, is_ring: bool) -> Floats:
    """Return (marks, 2), rising. A mark stands for its own span, but only up to where it has been cut."""
    spans = np.sort(marks.pairs(SPAN), axis=1)
    written_count, written_closed = marks.pairs(SHAPE).T
    closed = marks.curve("cyclic") > 0
    is_whole = np.where(written_closed > 0, closed, marks.runs.counts == written_count)
    reach = reach_of(marks, along, np.full(len(marks), is_ring))
    laps = np.round(reach - marks.pairs(REACH)) if is_ring else np.zeros_like(reach)
    keeps_end = (np.abs(reach - laps - marks.pairs(REACH)) < _SAME_FRACTION) & (written_closed == 0)[:, None]
    pieces = np.where(keeps_end, spans + laps, reach if is_ring else reach.clip(0, 1))
    return np.where(is_whole[:, None], spans, pieces)


def separation(marks: AttributeTable, along: Floats, values: Floats, one: int, other: int) -> tuple[float, float]:
    """How far two marks' `values` (points, 3) lie apart, and the fraction of the line between the marks.

    If they go over the same part, it is the most along that. Otherwise it is between their nearest ends.
    """
    rows = [slice(marks.runs.first[mark], marks.runs.last[mark] + 1) for mark in (one, other)]
    fractions = [along[row] - np.floor(along[row].mean()) for row in rows]
    low = max(fraction.min() for fraction in fractions)
    high = min(fraction.max() for fraction in fractions)
    if high < low:
        # A motif's mark may begin anywhere, so its ends are taken along the line.
        ends = [values[row][[own.argmin(), own.argmax()]] for own, row in zip(fractions, rows, strict=True)]
        return float(norm(ends[0][:, None] - ends[1]).min()), float(low - high)
    common = np.linspace(low, high, _PROBES)
    probed = [
        interpolate(common, np.sort(fraction), values[row][np.argsort(fraction)])
        for fraction, row in zip(fractions, rows, strict=True)
    ]
    return float(norm(probed[0] - probed[1]).max()), 0.0


def find_stretches(spans: Floats, is_ring: bool, are_torn: Callable[[int, int], bool]) -> list[Stretch]:
    """Join the marks' spans that touch, unless the marks have been torn apart."""

    def marks_reaching(stretch: Stretch, fraction: float) -> list[int]:
        return stretch.marks[spans[stretch.marks, 1] + _TOUCHING >= fraction][-_MOST_NEIGHBOURS:].tolist()

    stretches: list[Stretch] = []
    for mark in np.argsort(spans[:, 0], kind="stable").tolist():
        start, stop = spans[mark].tolist()
        for index, earlier in reversed(list(enumerate(stretches))):  # a torn leaf doesn't part its stem from the next
            is_touching = start <= earlier.stop + _TOUCHING
            if is_touching and not any(are_torn(other, mark) for other in marks_reaching(earlier, start)):
                stretches[index] = Stretch(earlier.start, max(earlier.stop, stop), np.append(earlier.marks, mark))
                break
        else:
            stretches.append(Stretch(start, stop, np.array([mark])))
    first = stretches[0]
    last = stretches[-1]
    meet = is_ring and len(stretches) > 1 and first.start + 1 <= last.stop + _TOUCHING
    if meet and not are_torn(last.marks[-1], first.marks[0]):
        stretches = [*stretches[1:-1], Stretch(last.start, first.stop + 1, np.append(last.marks, first.marks))]
    return [replace(stretch, start=0.0, stop=1.0) if stretch.is_whole else stretch for stretch in stretches]
