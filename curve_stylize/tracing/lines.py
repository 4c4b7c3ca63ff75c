"""One line with a width, as the stages of tracing hand it on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Complex2D, Floats
from ..geometry.polyline import arc_lengths

_TOP_RIGHT = np.exp(1j * np.radians(65))


@dataclass(frozen=True, eq=False)
class Line:
    points: Complex2D
    """(n,) A ring ends on its first point again, and a dot has only one."""
    radius: Floats
    """(n,)"""

    @classmethod
    def join(cls, parts: Sequence["Line"]) -> "Line":
        return cls(np.concatenate([part.points for part in parts]), np.concatenate([part.radius for part in parts]))

    def __getitem__(self, which: slice | Array) -> "Line":
        return Line(self.points[which], self.radius[which])

    @cached_property
    def distance(self) -> Floats:
        return arc_lengths(self.points)

    @property
    def length(self) -> float:
        return float(self.distance[-1])

    @property
    def chord(self) -> complex:
        return complex(self.points[-1] - self.points[0])

    @property
    def swept_area(self) -> float:
        """Between it and its chord, positive if it goes anticlockwise."""
        offset = self.points - self.points[0]
        return float((offset[:-1].conj() * offset[1:]).imag.sum() / 2)

    @property
    def is_ring(self) -> bool:
        return len(self.points) > 2 and bool(self.points[0] == self.points[-1])

    @cached_property
    def usual_radius(self) -> float:
        return float(np.median(self.sample(np.linspace(0, self.length, 9)).radius))

    def sample(self, distances: Floats) -> "Line":
        """The line through the places at these `distances` (m,) along it, which stop at its ends."""
        return Line(np.interp(distances, self.distance, self.points), np.interp(distances, self.distance, self.radius))

    def cut(self, start: float, stop: float) -> "Line":
        """The part between two distances."""
        inside = self.distance[(self.distance > start) & (self.distance < stop)]
        return self.sample(np.concatenate([[start], inside, [stop]]))

    def drop_repeats(self) -> "Line":
        return self[np.append(True, np.diff(self.points) != 0)]

    def start_ring_at(self, index: int) -> "Line":
        return Line.join([self[index:-1], self[: index + 1]])

    def start_as_an_o(self) -> "Line":
        """The same ring, anticlockwise from the top right."""
        ring = self.start_ring_at(int((self.points / _TOP_RIGHT).real.argmax()))
        return ring if ring.swept_area > 0 else ring[::-1]

    def measure_heading(self, start: float, stop: float) -> complex:
        """Return the unit direction from the place at one distance to that at another."""
        first, second = np.interp([start, stop], self.distance, self.points)
        return complex((second - first) / abs(second - first)) if second != first else 1 + 0j
