"""What a fill is made of: courses of marks, on parallel lines. Lengths are in the usual gap of hatching."""

from dataclasses import dataclass
from functools import cached_property

from ..errors import StylizeError
from .borders import Mark
from .content import ComparedByContent, hash_json

MOST_COURSES = 4
_DISTANCES = (0.2, 100.0)  # between lines or motifs; nearer ones would be a solid fill of millions of marks
_LARGEST_TURN = 7.0  # radians, a little over a full one


@dataclass(frozen=True, eq=False, kw_only=True)
class Course(ComparedByContent):
    """One set of parallel lines across a shape, and what is drawn on them. Its marks' x runs along those lines."""

    angle: float = 0.0
    """Added to the fill's own"""
    spacing: float = 1.0
    """Between its lines"""
    pitch: float = 0.0
    """Between motifs on a line. At 0 each line is drawn from edge to edge instead"""
    scatter: float = 0.0
    """How far a line or a motif strays from its place, as a fraction of those distances"""
    is_joined: bool = False
    """Whether the pen turns at the edge and comes back, as in a scribble"""
    marks: tuple[Mark, ...] = ()
    """Motifs about the origin, or examples of a line, which start at an x of 0. With none, dots or plain lines"""

    def __post_init__(self) -> None:
        low, high = _DISTANCES
        if not (low <= self.spacing <= high and (self.pitch == 0 or low <= self.pitch <= high)):
            raise StylizeError(f"A fill's spacing and pitch must be from {low} to {high:g}")
        if not (abs(self.angle) <= _LARGEST_TURN and 0 <= self.scatter <= 1):
            raise StylizeError("A fill's angle must be in radians, and its scatter from 0 to 1")

    @cached_property
    def digest(self) -> str:
        numbers = [float(value) for value in (self.angle, self.spacing, self.pitch, self.scatter, self.is_joined)]
        return hash_json([numbers, [mark.digest for mark in self.marks]])


@dataclass(frozen=True, eq=False, kw_only=True)
class Patch(ComparedByContent):
    courses: tuple[Course, ...]
    radius: float = 0.15
    """Of a mark whose width channel is 1"""

    def __post_init__(self) -> None:
        if not 1 <= len(self.courses) <= MOST_COURSES:
            raise StylizeError(f"A fill needs from 1 to {MOST_COURSES} courses of marks")
        if not 0 < self.radius <= _DISTANCES[1]:
            raise StylizeError("A fill's radius must be a number above 0")

    @cached_property
    def digest(self) -> str:
        return hash_json([[course.digest for course in self.courses], float(self.radius)])
