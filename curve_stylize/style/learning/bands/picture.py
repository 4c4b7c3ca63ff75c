"""The artist's strokes as one picture, centred on the origin and about 1 across."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ....arrays import Complex2D
from ....colouring import BRIGHTEST_INK, Colouring, to_srgb
from ....geometry.polyline import arc_lengths, resample
from ....geometry.vectors import TINY
from ....strokes import COLOURING, FILL_GROUP, FILLED, OPACITY, UNLINED, Strokes
from ...borders import Mark
from ..samples import Sample

_INK_POINTS = 1500  # in a whole picture: enough to show a gap between motifs, and quick to search
_FEWEST_INK_POINTS = 8  # on one stroke, so that a small one still has a shape
_PALEST_INK = 0.9  # alpha


@dataclass(frozen=True, eq=False)
class Picture:
    marks: Sequence[Mark]
    ink: Sequence[Complex2D]
    """For each mark, evenly spaced points on it. A pen's own points crowd where it was slow"""
    origin: complex
    scale: float
    """The scene's units in one of the picture's"""
    radius: float
    """Of a line whose width channel is 1, or 0 if the strokes have none"""

    def __len__(self) -> int:
        return len(self.marks)

    @cached_property
    def all_ink(self) -> Complex2D:
        return np.concatenate(self.ink)

    def select(self, which: Sequence[int]) -> "Picture":
        return replace(self, marks=[self.marks[index] for index in which], ink=[self.ink[index] for index in which])

    def from_scene(self, points: Complex2D) -> Complex2D:
        return (points - self.origin) / self.scale

    def to_scene(self, points: Complex2D) -> Complex2D:
        return points * self.scale + self.origin

    @property
    def is_one_pen(self) -> bool:
        """Whether it is all lines of one colour, which is all that a style without a border can hold."""
        return len({mark.colouring for mark in self.marks}) == 1 and not any(mark.fill_group for mark in self.marks)

    @property
    def line_colouring(self) -> Colouring | None:
        """Of most of its ink, without the fill."""
        amounts: Counter[Colouring | None] = Counter()
        for mark, ink in zip(self.marks, self.ink, strict=True):
            amounts[mark.colouring] += len(ink)
        colouring = amounts.most_common(1)[0][0]
        return colouring.showing(line=True, fill=False) if colouring and colouring.line else None


def read_picture(strokes: Strokes, samples: list[Sample]) -> Picture:
    """`samples` are the same strokes, laid flat."""
    points = np.concatenate([sample.points for sample in samples])
    origin = box_centre(points)
    scale = box_size(points) or 1.0
    lines = [(sample.points - origin) / scale for sample in samples]
    opacities = strokes.runs.split(strokes.point_data.get(OPACITY, np.ones(strokes.runs.total)))
    colourings = read_colourings(strokes)
    fill_groups = read_fill_groups(strokes)
    is_unlined = strokes.flags(UNLINED)
    marks = []
    for index, (line, opacity) in enumerate(zip(lines, opacities, strict=True)):
        own = slice(len(opacity))  # a sample repeats the first point of a ring or a dot
        is_bare_fill = is_unlined[index] and colourings[index] is None  # it has no colouring to say so
        width = samples[index].channels["width"][own] * (not is_bare_fill)
        marks.append(
            Mark(
                points=line[own],
                closed=bool(strokes.closed[index]),
                channels={"width": width, "opacity": np.nan_to_num(opacity, nan=1.0)},
                colouring=colourings[index],
                fill_group=fill_groups[index],
            )
        )
    radius = float(np.nan_to_num(strokes.radius).mean()) / scale
    return Picture(marks, _space_ink(lines), origin, scale, max(radius, 0.0))


def _space_ink(lines: list[Complex2D]) -> list[Complex2D]:
    lengths = np.array([arc_lengths(line)[-1] for line in lines])
    counts = np.maximum(_INK_POINTS * lengths / (lengths.sum() + TINY), _FEWEST_INK_POINTS).astype(int)
    return [resample(line, count) for line, count in zip(lines, counts, strict=True)]


def read_fill_groups(strokes: Strokes) -> list[int]:
    """Return a number for each stroke, which is 0 if it isn't filled. A fill that has no group gets its own."""
    given = strokes.stroke_data.get(FILL_GROUP, np.zeros(len(strokes), int))
    is_filled = strokes.flags(FILLED) | (given > 0)
    numbers: dict[int, int] = {}
    keys = np.where(given > 0, given, -1 - np.arange(len(strokes))).tolist()
    return [
        numbers.setdefault(key, len(numbers) + 1) if fills else 0 for key, fills in zip(keys, is_filled, strict=True)
    ]


def read_colourings(strokes: Strokes, keeps_ink: bool = False) -> list[Colouring | None]:
    """A picture that is all in dark ink has none, and so takes the colour of the stroke that it is put on."""
    given = [colouring or None for colouring in strokes.stroke_data.get(COLOURING, [None] * len(strokes))]
    is_unlined = strokes.flags(UNLINED).tolist()
    shown = [own and own.showing(line=not hides, fill=True) for own, hides in zip(given, is_unlined, strict=True)]
    return [None] * len(strokes) if not keeps_ink and all(is_ink(own) for own in set(shown) if own) else shown


def is_ink(colouring: Colouring) -> bool:
    colours = [colour for colour in (colouring.line, colouring.fill, colouring.second_fill) if colour]
    on_screen = to_srgb(np.array(colours, float).reshape(-1, 4))
    is_solid = colouring.tip == "line" and not (colouring.line_holdout or colouring.fill_holdout)
    return is_solid and bool((on_screen[:, :3] <= BRIGHTEST_INK).all() and (on_screen[:, 3] >= _PALEST_INK).all())


def box_centre(points: Complex2D) -> complex:
    return complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max()) / 2


def box_size(points: Complex2D) -> float:
    """The longer side of the box round the points (n,)."""
    return float(max(np.ptp(points.real), np.ptp(points.imag)))
