"""The artist's strokes, checked and laid flat. Lengths are still in the scene's units."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Complex2D, Floats, Ints
from ...errors import StylizeError
from ...geometry.arc_length import ArcLength, CurveSamples
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.polyline import arc_lengths, resample
from ...geometry.runs import Runs
from ...geometry.vectors import TINY, as_complex, as_vectors
from ...pace import read_recorded_pace
from ...strokes import OPACITY, PACE, Strokes

FEWEST_MARKS = 4
"""That show a row, and not just a few separate lines."""
ROUGH_POINTS = 32
"""Evenly spaced along a line: enough to say where it lies and which way it runs."""
_MOST_POINTS = 500_000  # in all the examples, which bounds the time and the memory that learning takes
_PACE_RANGE = 4  # times the mean, either way; beyond that is a pause or a flick, which shouldn't be repeated


@dataclass(frozen=True)
class Sample:
    """An example as it was drawn: one line, or a row of marks. A closed one ends on its first point."""

    points: Complex2D
    drawn: Bools
    """For each point, whether the pen is down on the way to it"""
    channels: Mapping[str, Floats]
    """Values for each point"""
    guide: Complex2D | None = None
    """If the artist drew one"""
    period: float | None = None
    """Length of line in one motif, where it is known"""

    @property
    def length(self) -> float:
        return float(arc_lengths(self.points)[-1])

    @property
    def centre(self) -> complex:
        return complex(resample(self.points, ROUGH_POINTS).mean())

    @property
    def extent(self) -> float:
        """The diameter of the circle about its centre that holds it."""
        return 2 * float(np.abs(self.points - self.centre).max())

    def read(self, places: CurveSamples) -> "Sample":
        """Return the line through these places on it."""
        channels = {name: places.read(values) for name, values in self.channels.items()}
        return Sample(places.read(self.points), self.drawn[places.after], channels)


def flatten(examples: Strokes, guides: Strokes | None) -> tuple[list[Sample], list[Complex2D]]:
    """Return a sample for each example and a line for each guide, all in the examples' plane."""
    _check_learnable(examples, guides)
    to_plane = axes_facing(drawing_normal(examples.positions)).T
    points = as_complex(examples.positions @ to_plane)
    channels = _read_channels(examples)
    samples = []
    for index in point_indices(examples):
        own_channels = {name: values[index] for name, values in channels.items()}
        samples.append(Sample(points[index], np.ones(len(index), bool), own_channels))
    if guides is None or not len(guides):
        return samples, []
    guide_points = as_complex(guides.positions @ to_plane)
    return samples, [guide_points[index] for index in point_indices(guides)]


def point_indices(strokes: Strokes) -> list[Ints]:
    """For each stroke, its points' indices. A ring ends on its first again, as does a dot: a line of no length."""
    indices = strokes.runs.split(np.arange(strokes.runs.total))
    return [
        np.append(index, index[0]) if is_closed or len(index) == 1 else index
        for index, is_closed in zip(indices, strokes.closed.tolist(), strict=True)
    ]


def measure_line(points: Complex2D) -> tuple[Floats, ArcLength]:
    """Return one open line (n,) as vectors (n, 3) and their arc length, as the functions for many lines take it."""
    local = as_vectors(points)
    return local, ArcLength(local, Runs.of([len(local)]), np.zeros(1, bool))


def _check_learnable(examples: Strokes, guides: Strokes | None) -> None:
    if examples.runs.total > _MOST_POINTS:
        raise StylizeError(f"The examples have {examples.runs.total:,} points, and the limit is {_MOST_POINTS:,}")
    if not all(np.isfinite(strokes.positions).all() for strokes in (examples, guides) if strokes is not None):
        raise StylizeError("An example or a guide has a point whose position is not a number")
    has_line = len(examples) > 0 and examples.arc.length.any()
    if not has_line and len(examples) < FEWEST_MARKS:
        raise StylizeError("There is only a dot, or nothing, to learn from. Draw a line that shows the pattern")
    if guides is not None and len(guides) and not guides.arc.length.all():
        raise StylizeError("A guide is only a dot. Draw it as a line")


def _read_channels(examples: Strokes) -> dict[str, Floats]:
    """Return (points,) factors: of the mean width, of the greatest opacity, and of each stroke's mean pace."""
    ones = np.ones(examples.runs.total)
    radius = np.nan_to_num(examples.radius)
    opacity = examples.point_data.get(OPACITY, ones)
    pace = read_recorded_pace(examples.with_values(radius=radius)).point_data[PACE]
    return {
        "width": radius / radius.mean() if radius.any() else ones,
        "opacity": opacity / max(opacity.max(), TINY),
        "pace": np.clip(pace, 1 / _PACE_RANGE, _PACE_RANGE),
    }
