"""Sorting strokes into a pattern's examples: which are the marks of one row, and which guide each belongs to.

The thresholds were chosen by eye on the bundled examples.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Bools, Complex2D
from ...errors import StylizeError
from ...geometry.polyline import arc_lengths, project, resample
from ...geometry.simplify import find_needed_points
from ...geometry.vectors import as_vectors
from .samples import FEWEST_MARKS, ROUGH_POINTS, Sample

_LARGEST_MARK = 1.2  # a typical mark's extent, over the radius of its row
_LARGEST_GUIDED_MARK = 0.5  # the same, over the length of its guide
_TOO_MANY_BENDS = 9  # for a typical mark; a line with so many is a pattern by itself
_BEND_DEPTH = 0.03  # of a line's extent; a shallower bend is the shake of the hand
_MARKS_INSPECTED = 40  # enough for a median, and counting bends is slow
_LONGEST_DETOUR = 1.5  # the way through the marks as they were drawn, over the way through them by place
_SHORTEST_LINE = 0.03  # of the longest; a shorter one is a stray tap of the pen
_FARTHEST_GUIDE = 0.2  # between centres, in extents of the example; a guide that is farther off was drawn apart
_GUIDE_PROBES = 64  # along each guide, to find which is nearest to a stroke


def group_without_guides(samples: list[Sample]) -> list[Sample]:
    """Return one sample if the strokes are the marks of one pattern; otherwise each line, without any stray dots."""
    centres = np.array([sample.centre for sample in samples])
    if _are_marks(samples, centres):
        return [_join_row(_order_marks(samples, centres))]
    longest = max(sample.length for sample in samples)
    if not longest:
        raise StylizeError("There is only a dot to learn from. Draw a line that shows the pattern")
    return [sample for sample in samples if sample.length > _SHORTEST_LINE * longest]


def _are_marks(samples: list[Sample], centres: Complex2D) -> bool:
    """Whether they are many, simple, and small beside the spread of their `centres` (samples,)."""
    if len(samples) < FEWEST_MARKS:
        return False
    row_radius = np.abs(centres - centres.mean()).max()
    if _median_extent(samples) >= _LARGEST_MARK * row_radius:
        return False
    bends = [_count_bends(sample) for sample in samples[:_MARKS_INSPECTED]]
    return bool(np.median(bends) < _TOO_MANY_BENDS)


def _median_extent(samples: list[Sample]) -> float:
    return float(np.median([sample.extent for sample in samples]))


def _count_bends(sample: Sample) -> int:
    is_end = np.zeros(len(sample.points), bool)
    is_end[[0, -1]] = True
    is_needed = find_needed_points(as_vectors(sample.points), is_end, _BEND_DEPTH * sample.extent)
    return int(np.count_nonzero(is_needed & ~is_end))


def _order_marks(marks: list[Sample], centres: Complex2D) -> list[Sample]:
    """Keep the order of drawing if it follows a path, which may then be a curved one. Otherwise go along the row."""
    offsets = centres - centres.mean()
    principal_axis = np.sqrt((offsets**2).sum())  # squaring makes opposite directions agree
    by_place = np.argsort((offsets * principal_axis.conj()).real, kind="stable")
    if arc_lengths(centres)[-1] > _LONGEST_DETOUR * arc_lengths(centres[by_place])[-1]:
        return [marks[index] for index in by_place]
    return marks


def pair_with_guides(samples: list[Sample], guides: list[Complex2D]) -> list[Sample]:
    """Give each guide its examples: the one drawn in the same turn if they pair off, or else those nearest."""
    if len(samples) == len(guides):
        return [_attach_guide(sample, guide) for sample, guide in zip(samples, guides, strict=True)]
    probes = np.array([resample(guide, _GUIDE_PROBES) for guide in guides])
    nearest_guide = np.array([np.abs(probes - sample.centre).min(axis=1).argmin() for sample in samples])
    paired = []
    for number, guide in enumerate(guides):
        own = [samples[index] for index in np.flatnonzero(nearest_guide == number)]
        paired += [_attach_guide(sample, guide) for sample in _join_if_marks(own, guide)]
    return paired


def _join_if_marks(samples: list[Sample], guide: Complex2D) -> list[Sample]:
    """Return one row, in order along the guide, if the samples are small beside it."""
    if len(samples) < 2 or _median_extent(samples) >= _LARGEST_GUIDED_MARK * arc_lengths(guide)[-1]:
        return samples
    centres = np.array([sample.centre for sample in samples])
    order = np.argsort(project(centres, guide), kind="stable")
    return [_join_row([samples[index] for index in order])]


def _attach_guide(sample: Sample, guide: Complex2D) -> Sample:
    """Return the sample with the guide running the same way, and brought over it if it was drawn apart."""
    if not sample.length:
        raise StylizeError("An example is only a dot. Draw a line that shows the pattern")
    rough_line = resample(sample.points, ROUGH_POINTS)
    rough_guide = resample(guide, ROUGH_POINTS)
    covariance = np.vdot(rough_guide - rough_guide.mean(), rough_line - rough_line.mean()).real
    if covariance < 0:
        guide = guide[::-1]
    shift = rough_line.mean() - rough_guide.mean()
    if abs(shift) > _FARTHEST_GUIDE * sample.extent:
        guide = guide + shift
    return replace(sample, guide=guide)


def _join_row(marks: Sequence[Sample]) -> Sample:
    """Each mark, with the pen's way to the next, is one repeat. The last has no such way, and counts for half."""
    points = np.concatenate([mark.points for mark in marks])
    channels = {name: np.concatenate([mark.channels[name] for mark in marks]) for name in marks[0].channels}
    repeats = len(marks) - 0.5
    drawn = pen_down_flags([mark.points for mark in marks])
    return Sample(points, drawn, channels, period=float(arc_lengths(points)[-1] / repeats))


def pen_down_flags(marks: Sequence[Complex2D]) -> Bools:
    """Return (points,) for marks laid end to end: the pen is down on the way to all but the first point of each."""
    return np.concatenate([np.arange(len(mark)) > 0 for mark in marks])
