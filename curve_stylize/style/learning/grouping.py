"""The artist's strokes, laid flat and sorted into the lines that a style is learned from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Bools, Complex2D, Floats
from ...errors import StylizeError
from ...geometry.arc_length import CurveSamples
from ...geometry.planes import axes_facing, drawing_normal
from ...geometry.polyline import arc_lengths, project, resample
from ...geometry.simplify import needed_points
from ...geometry.vectors import TINY, as_complex, as_vectors
from ...pace import read_recorded_pace
from ...strokes import OPACITY, PACE, Strokes

MOST_EXAMPLE_POINTS = 500_000


@dataclass(frozen=True)
class Sample:
    """One line, or a row of marks with the pen's ways between them. A closed one ends on its first point."""

    points: Complex2D
    drawn: Bools
    channels: Mapping[str, Floats]
    closed: bool = False
    guide: Complex2D | None = None
    period: float | None = None
    """Length of line in one motif, where it is known"""

    @property
    def length(self) -> float:
        return float(arc_lengths(self.points)[-1])

    @property
    def centre(self) -> complex:
        return complex(resample(self.points, 32).mean())

    @property
    def extent(self) -> float:
        return 2 * float(np.abs(self.points - self.centre).max())

    def read(self, places: CurveSamples) -> "Sample":
        channels = {name: places.read(values) for name, values in self.channels.items()}
        return Sample(places.read(self.points), self.drawn[places.after], channels)


def flattened(examples: Strokes, guides: Strokes | None) -> tuple[list[Sample], list[Complex2D]]:
    """Examples and guides in the examples' plane."""
    if examples.runs.total > MOST_EXAMPLE_POINTS:
        raise StylizeError(
            f"The examples have {examples.runs.total:,} points, and the limit is {MOST_EXAMPLE_POINTS:,}"
        )
    if not all(np.isfinite(strokes.positions).all() for strokes in (examples, guides) if strokes is not None):
        raise StylizeError("An example or a guide has a point whose position is not a number")
    if not len(examples) or not (examples.arc.length.any() or len(examples) > 3):
        raise StylizeError("There is only a dot, or nothing, to learn from. Draw a line that shows the pattern")
    to_plane, runs = axes_facing(drawing_normal(examples.positions)).T, examples.runs
    radius = np.nan_to_num(examples.radius)
    opacity = examples.point_data.get(OPACITY, np.ones(runs.total))
    channels = {
        "width": radius / radius.mean() if radius.any() else np.ones(runs.total),
        "opacity": opacity / max(opacity.max(), TINY),
        "pace": np.clip(read_recorded_pace(examples.with_values(radius=radius)).point_data[PACE], 0.25, 4),
    }
    points, samples = as_complex(examples.positions @ to_plane), []
    for index, closed in zip(runs.split(np.arange(runs.total)), examples.closed.tolist(), strict=True):
        index = np.append(index, index[0]) if closed or len(index) == 1 else index
        values = {name: values[index] for name, values in channels.items()}
        samples.append(Sample(points[index], np.ones(len(index), bool), values, closed))
    if guides is None or not len(guides):
        return samples, []
    if not guides.arc.length.all():
        raise StylizeError("A guide is only a dot. Draw it as a line")
    lines = guides.runs.split(as_complex(guides.positions @ to_plane))
    return samples, [np.append(line, line[: int(closed)]) for line, closed in zip(lines, guides.closed, strict=True)]


def gathered(samples: list[Sample]) -> list[Sample]:
    """One sample if the strokes are the marks of one pattern; otherwise each line, without any stray dots."""
    centres, extent = np.array([sample.centre for sample in samples]), np.median([s.extent for s in samples])
    offset = centres - centres.mean()
    if len(samples) > 3 and extent < 1.2 * np.abs(offset).max() and np.median([_bends(s) for s in samples[:40]]) < 9:
        heading = np.sqrt((offset**2).sum())
        by_place = np.argsort((offset * heading.conj()).real, kind="stable")
        # The order of drawing is kept if it follows a path, which may then be a curved one.
        wanders = arc_lengths(centres)[-1] > 1.5 * arc_lengths(centres[by_place])[-1]
        return [_row([samples[index] for index in by_place] if wanders else samples)]
    longest = max(sample.length for sample in samples)
    if not longest:
        raise StylizeError("There is only a dot to learn from. Draw a line that shows the pattern")
    return [sample for sample in samples if sample.length > 0.03 * longest]


def with_guides(samples: list[Sample], guides: list[Complex2D]) -> list[Sample]:
    """Give each guide its examples: the one drawn in the same turn if they pair off, or else those nearest."""
    if len(samples) == len(guides):
        return [_beside(sample, guide) for sample, guide in zip(samples, guides, strict=True)]
    spots = [resample(guide, 64) for guide in guides]
    nearest = np.array([np.argmin([np.abs(line - sample.centre).min() for line in spots]) for sample in samples])
    paired = []
    for index, guide in enumerate(guides):
        own = [samples[at] for at in np.flatnonzero(nearest == index)]
        if len(own) > 1 and np.median([sample.extent for sample in own]) < 0.5 * arc_lengths(guide)[-1]:
            order = np.argsort(project(np.array([sample.centre for sample in own]), guide), kind="stable")
            own = [_row([own[at] for at in order])]
        paired += [_beside(sample, guide) for sample in own]
    return paired


def _beside(sample: Sample, guide: Complex2D) -> Sample:
    """With its guide running the same way, and brought over it if it was drawn apart."""
    line, spots = resample(sample.points, 32), resample(guide, 32)
    if np.vdot(spots - spots.mean(), line - line.mean()).real < 0:
        guide = guide[::-1]
    shift = line.mean() - spots.mean()
    if not sample.length:
        raise StylizeError("An example is only a dot. Draw a line that shows the pattern")
    return replace(sample, guide=guide + shift * (abs(shift) > 0.2 * sample.extent))


def _bends(sample: Sample) -> int:
    ends = np.isin(np.arange(len(sample.points)), [0, len(sample.points) - 1])
    return int(needed_points(as_vectors(sample.points), ends, 0.03 * sample.extent).sum()) - 2


def _row(marks: Sequence[Sample]) -> Sample:
    points = np.concatenate([mark.points for mark in marks])
    drawn = np.concatenate([np.arange(len(mark.points)) > 0 for mark in marks])
    channels = {name: np.concatenate([mark.channels[name] for mark in marks]) for name in marks[0].channels}
    return Sample(points, drawn, channels, period=float(arc_lengths(points)[-1] / (len(marks) - 0.5)))
