"""Finding the two edges of a ribbon: a filled shape that runs the length of a band."""

from dataclasses import replace

import numpy as np

from ....arrays import Floats
from ....geometry.polyline import arc_lengths, resample
from ...borders import Mark
from .axes import Axis
from .picture import Picture
from .strands import LEAST_SPAN, take_points

_OUTLINE_POINTS = 800  # at least, so that a long side can be cut anywhere
_PLACES = 200  # along a ribbon, at which its thickness is measured
_END = _PLACES // 5  # of those, which may belong to a shaped end
_SLENDER = 4.0  # length over thickness; a stouter shape is a motif
_LEAST_END = 0.7  # of the thickness in the middle; a shape that tapers more is a leaf or a fish
_FULL = 0.9  # of the least thickness in the middle; a round or slanted end is thinner
_END_MARGIN = 2  # places, left out so that no edge turns down a shaky end


def split_ribbons(picture: Picture, axis: Axis) -> Picture:
    """The picture with each ribbon as two open marks, which keep its fill group."""
    if axis.closed or not any(mark.fill_group for mark in picture.marks):
        return picture  # round a ring, a ribbon is two strokes already
    length = np.ptp(axis.straighten(picture.all_ink).real)
    marks, inks = [], []
    for mark, ink in zip(picture.marks, picture.ink, strict=True):
        is_long_fill = mark.fill_group and np.ptp(axis.straighten(ink).real) > LEAST_SPAN * length
        edges = _find_edges(mark, axis) if is_long_fill else []
        marks += edges or [mark]
        inks += [resample(edge.points, len(ink) // 2) for edge in edges] or [ink]
    return replace(picture, marks=marks, ink=inks)


def _trace_outline(mark: Mark) -> Mark:
    """Return it with close points, once round. The side that closes an open stroke's fill has no line."""
    count = len(mark.points)
    outline = take_points(mark, np.r_[:count, count - 1, 0, 0])
    width = outline.channel("width").copy()
    width[count : count + 2] *= mark.closed
    outline = replace(outline, closed=False, channels={**outline.channels, "width": width})
    distance = arc_lengths(outline.points)
    ranks = np.arange(len(distance), dtype=float)
    between = np.interp(np.linspace(0, distance[-1], _OUTLINE_POINTS), distance, ranks)
    return take_points(outline, np.union1d(ranks, between))


def _find_edges(mark: Mark, axis: Axis) -> list[Mark]:
    """Return both, without the ribbon's ends, or none if it is no ribbon."""
    outline = _trace_outline(mark)
    flat = axis.straighten(outline.points)
    around = np.roll(np.arange(len(flat)), -flat.real.argmin())
    far = flat.real[around].argmax()
    sides = [around[: far + 1], np.append(around[far:], around[0])[::-1]]
    reached = [np.maximum.accumulate(flat.real[side]) for side in sides]
    places = np.linspace(flat.real.min(), flat.real.max(), _PLACES)
    heights = [np.interp(places, x, flat.imag[side]) for x, side in zip(reached, sides, strict=True)]
    thickness = np.abs(heights[0] - heights[1])
    if not _is_ribbon(thickness, float(np.ptp(places))):
        return []
    full = np.flatnonzero(thickness >= _FULL * thickness[_END:-_END].min())
    span = places[[full[0] + _END_MARGIN, full[-1] - _END_MARGIN]]
    kept = [side[slice(*np.searchsorted(x, span))] for x, side in zip(reached, sides, strict=True)]
    return [take_points(outline, side * 1.0) for side in kept] if min(map(len, kept)) > 1 else []


def _is_ribbon(thickness: Floats, length: float) -> bool:
    middle = thickness[_END:-_END].mean()
    ends = min(thickness[:_END].mean(), thickness[-_END:].mean())
    return bool(length > _SLENDER * middle and ends > _LEAST_END * middle)
