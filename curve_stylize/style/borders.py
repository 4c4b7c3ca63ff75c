"""What a border is: a straightened picture of a band, made of rigid motifs and of strands that run through it.

Lengths are in motifs. The guide is the x axis, and up is to its left. Cuts divide the band into tiles, which the HMM
puts in a new order. A motif belongs to the tile that its middle is in, and may overhang it.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

import numpy as np

from ..arrays import Complex2D, Floats, Ints
from ..colouring import Colouring
from ..errors import StylizeError
from .content import CHANNELS, LARGEST_VALUE, ComparedByContent, copy_read_only, hash_json, hash_numbers

MOST_TILES = 200
"""Training compares the shapes of every tile with those of every other."""
MOST_STRANDS = 32
_NARROWEST_TILE = 0.01  # motifs; narrower ones would put too many on a line


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark(ComparedByContent):
    """One stroke of a border: a part of a motif, or a strand."""

    points: Complex2D
    """(points,). A closed mark doesn't repeat its first, and a dot has one"""
    closed: bool = False
    motif: int = 0
    """Marks with one number are one motif, and are moved together. A strand's means nothing"""
    splices: Ints | None = None
    """For a strand, (tiles + 1,), rising: its point at each of the border's cuts"""
    channels: Mapping[str, Floats] = field(default_factory=dict)
    """Some of CHANNELS, each (points,)"""
    colouring: Colouring | None = None
    """None takes the colour of the stroke that the border is put on"""
    fill_group: int = 0
    """Above 0 it is filled. Marks of one motif with one number make one fill, in which an inner one is a hole.
    Two strands with one number are the edges of a ribbon, and any motif's mark with that number is a hole in it"""

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", copy_read_only(self.points))
        object.__setattr__(self, "channels", {name: copy_read_only(values) for name, values in self.channels.items()})
        if self.splices is not None:
            object.__setattr__(self, "splices", copy_read_only(self.splices))
            self._check_strand(self.splices)
        if not self.channels.keys() <= CHANNELS.keys():
            raise StylizeError(f"A mark's channels can only be {', '.join(CHANNELS)}")
        if not len(self.points) or any(values.shape != self.points.shape for values in self.channels.values()):
            raise StylizeError("A mark needs at least one point, and one of each value for every point")
        if not all((np.abs(values) <= LARGEST_VALUE).all() for values in (self.points, *self.channels.values())):
            raise StylizeError(f"A mark holds a value that is not a number below {LARGEST_VALUE:,.0f}")

    def _check_strand(self, splices: Ints) -> None:
        if self.closed:
            raise StylizeError("A strand can't be closed")
        if len(splices) < 2 or (np.diff(splices) <= 0).any() or splices[0] < 0 or splices[-1] >= len(self.points):
            raise StylizeError("A strand's splices must be rising indices of its points")

    @cached_property
    def digest(self) -> str:
        channels = {name: hash_numbers(values) for name, values in self.channels.items()}
        splices = None if self.splices is None else self.splices.tolist()
        colouring = self.colouring and asdict(self.colouring)
        numbers = [bool(self.closed), int(self.motif), int(self.fill_group)]
        return hash_json([hash_numbers(self.points), numbers, splices, channels, colouring])

    def channel(self, name: str) -> Floats:
        """Return (points,), whether or not it holds this channel."""
        return self.channels.get(name, np.full(len(self.points), CHANNELS[name]))


@dataclass(frozen=True, eq=False, kw_only=True)
class Border(ComparedByContent):
    marks: tuple[Mark, ...]
    """In their stacking order, from the bottom"""
    cuts: Floats
    """(tiles + 1,), rising: the x at which each tile starts, and at which the last stops"""
    radius: float = 0.0
    """Of a line whose width channel is 1. At 0, it is that of the stroke that the border is put on"""
    upright: bool = False
    """Whether its motifs stay upright, instead of turning with the line"""

    def __post_init__(self) -> None:
        object.__setattr__(self, "cuts", copy_read_only(self.cuts))
        if not self.marks:
            raise StylizeError("A border needs at least one mark")
        if self.cuts.ndim != 1 or len(self.cuts) < 2 or not (np.abs(self.cuts) <= LARGEST_VALUE).all():
            raise StylizeError("A border needs at least two cuts, each a number")
        if (self.widths < _NARROWEST_TILE).any():
            raise StylizeError(f"A border's cuts must rise by at least {_NARROWEST_TILE}")
        for count, limit, noun in (
            (len(self.widths), MOST_TILES, "tiles"),
            (len(self.strands), MOST_STRANDS, "strands"),
        ):
            if count > limit:
                raise StylizeError(f"The border has {count:,} {noun}, and the limit is {limit}. Use less of it")
        if any(np.shape(strand.splices) != self.cuts.shape for strand in self.strands):  # type: ignore[arg-type]
            raise StylizeError("A strand needs a splice at each of the border's cuts")
        fills = [strand.fill_group for strand in self.strands if strand.fill_group]
        if any(fills.count(group) != 2 for group in fills):
            raise StylizeError("A filled strand needs exactly one other in its fill group, as the fill's other edge")
        if not 0 <= self.radius <= LARGEST_VALUE:
            raise StylizeError("A border's radius must be a number, and not below 0")

    @cached_property
    def digest(self) -> str:
        marks = [mark.digest for mark in self.marks]
        return hash_json([marks, hash_numbers(self.cuts), float(self.radius), bool(self.upright)])

    @property
    def widths(self) -> Floats:
        """(tiles,)"""
        return np.diff(self.cuts)

    @property
    def breadth(self) -> float:
        """From its lowest point to its highest."""
        return float(np.ptp(np.concatenate([mark.points.imag for mark in self.marks])))

    @cached_property
    def plain_colouring(self) -> Colouring | None:
        """For lines that have no room for the border: that of its first strand, or else of its longest mark."""
        mark = max(self.strands[:1] or self.marks, key=lambda mark: np.abs(np.diff(mark.points)).sum())
        own = mark.colouring
        return own and replace(own, line=own.line or own.fill, fill=None)

    @cached_property
    def ribbons(self) -> dict[int, tuple[int, int]]:
        """For each fill group that lies between two strands, their indices among the marks."""
        edges: dict[int, list[int]] = {}
        for index, mark in enumerate(self.marks):
            if mark.fill_group and mark.splices is not None:
                edges.setdefault(mark.fill_group, []).append(index)
        return {group: (one, other) for group, (one, other) in edges.items()}

    @cached_property
    def strands(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.splices is not None]
