"""From a sample and its guide to an example that holds only the points and channels that matter."""

from collections.abc import Mapping

import numpy as np

from ...arrays import Bools, Complex2D, Floats
from ...errors import StylizeError
from ...geometry.polyline import arc_lengths, make_monotonic, project
from ...geometry.simplify import find_needed_points
from ..examples import MOST_MOTIFS, Example
from .samples import Sample

FINEST_DETAIL = 0.006
"""In motifs. Smaller detail is dropped."""
_GUIDE_TOLERANCE = FINEST_DETAIL / 8  # motifs; finer, since the model reads the guide's direction at every step
_LEAST_CHANGE = 0.05  # of a channel whose usual value is 1; one that varies less is taken as steady

# What an error counts for, beside one of position. Both were chosen by eye.
_ALONG_WEIGHT = 0.1  # per motif along the guide
_CHANNEL_WEIGHT = 0.06  # motifs per unit of a channel, so that a change of a tenth is kept


def make_example(
    sample: Sample, guide: Complex2D, motif: float, expected: Floats | None = None, **settings: float
) -> Example:
    """Return it in motifs, from the guide's start, and rounded so that a preset's file is small.

    `guide` (nodes,), `motif` and `expected` (points,) are in the sample's units. `expected` says roughly how far along
    the guide each point belongs, and `settings` are the example's.
    """
    origin = guide[0]
    points = (sample.points - origin) / motif
    guide = (guide - origin) / motif
    if arc_lengths(guide)[-1] > MOST_MOTIFS:
        raise StylizeError(f"An example holds more than {MOST_MOTIFS} motifs, which is the limit. Use a shorter one")
    along = make_monotonic(project(points, guide, None if expected is None else expected / motif))
    channels = {name: values for name, values in sample.channels.items() if np.ptp(values) > _LEAST_CHANGE}

    keep = points_to_keep(points, channels, sample.drawn, along)
    guide = simplify_curve(guide, _GUIDE_TOLERANCE)
    example = Example(
        points=points[keep].round(4),
        guide=guide.round(4),
        along=np.minimum(along[keep], arc_lengths(guide)[-1]).round(4),
        drawn=sample.drawn[keep],
        channels={name: values[keep].round(3) for name, values in channels.items()},
    )
    return example.changed(**settings)


def points_to_keep(
    points: Complex2D, channels: Mapping[str, Floats], drawn: Bools, along: Floats, tolerance: float = FINEST_DETAIL
) -> Bools:
    """Return (points,): those without which the line, its channels or its pen lifts would change by over `tolerance`.

    Every array is (points,), and lengths are in motifs.
    """
    starts_mark = np.append(True, ~drawn[1:])
    ends_mark = np.append(~drawn[1:], True)
    weighted_channels = [_CHANNEL_WEIGHT * values for values in channels.values()]
    coordinates = np.column_stack([points.real, points.imag, _ALONG_WEIGHT * along, *weighted_channels])
    return find_needed_points(coordinates, starts_mark | ends_mark, tolerance)


def simplify_curve(points: Complex2D, tolerance: float) -> Complex2D:
    """Return those of the `points` (n,) that their shape alone needs."""
    count = len(points)
    return points[points_to_keep(points, {}, np.ones(count, bool), np.zeros(count), tolerance)]
