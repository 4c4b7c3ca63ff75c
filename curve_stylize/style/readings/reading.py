"""What every reading has in common. A reading is one way of laying a style's examples on a stroke."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...geometry.arc_length import ArcLength
from ...geometry.runs import Runs
from ...geometry.vectors import JUST_OFF_ROUND
from ...settings.groups import Pattern
from ...strokes import Strokes, join_columns
from ..content import CHANNELS
from ..examples import Style

PLAIN_MARK = -1
"""A stretch of the line as drawn, where there was no room for a border."""
_TEXTURE = 0.1 + JUST_OFF_ROUND  # motifs high


@dataclass(frozen=True)
class StrokeMetrics:
    """Each is (strokes,), in the strokes' units."""

    extent: Floats
    length: Floats
    radius: Floats
    """The mean radius of the line"""


@dataclass(frozen=True)
class Lines:
    """Strokes as a reading sees them: each in its own plane, and measured in its own motifs."""

    local: Floats
    """(points, 3): right, up and depth"""
    arc: ArcLength
    stroke_seeds: Ints
    """(lines,)"""
    facing: Floats
    """(points,): the angle from the way ahead at which a vehicle should face"""
    is_mirrored: Bools | None = None
    """(lines,): whether a pattern's side is the right, if the drawing as a whole has decided that"""
    headroom: Floats | None = None
    """(points,): the fraction of its height that a pattern has room for"""
    folds: Floats | None = None
    """(points,), for a pattern that `can_fold`: positive where it must keep to that side, negative to the other"""


@dataclass(frozen=True)
class Footprint:
    """What a pattern needs of the room beside a line."""

    heights: tuple[float, float]
    """How far it goes to the right and to the left, in motifs"""
    can_fold: bool
    """Whether it is a stem with things on both sides, which can all be turned to one"""
    grows: bool
    """Whether it has an up, as grass has"""
    reads_gestures: bool
    """Whether a stroke's own wiggles choose the pattern, and so are not in its way"""
    flip: bool
    sizes_a_drawing: float
    """Across a drawing for which the Size is the usual one"""
    motif_lengths: Callable[[StrokeMetrics, float], Floats]
    plain_channels: Mapping[str, float]
    """The examples' usual values, for lines that stay plain"""
    is_picture: bool = False
    """Whether, though it has an up, it faces outward on the sides of a closed figure, as on a frame"""
    is_unbroken: bool = False
    """Whether it must run on through junctions, as a filled ribbon does, instead of coming to rest at each"""

    @property
    def is_texture(self) -> bool:
        """Whether the pattern stays within its own line's ink, as stitches do, and so needs no room."""
        return max(self.heights) < _TEXTURE


@dataclass(frozen=True)
class Redrawn:
    """New lines for old, in the old lines' own planes and motifs."""

    line: Ints
    """(new lines,), rising: the old one that each replaces. Others stay as drawn"""
    runs: Runs
    local: Floats
    """(points, 3)"""
    distance: Floats
    """(points,): how far along the old line each belongs"""
    closed: Bools
    """(new lines,)"""
    channels: Mapping[str, Floats] = field(default_factory=dict)
    """(points,) for each of `content.CHANNELS` that the examples hold"""
    drawn: Bools | None = None
    """(points,): whether the pen is down on the way to each, or None if it never lifts"""


@dataclass(frozen=True, kw_only=True)
class Marks(Redrawn):
    """A border's strokes. An old line has many, in their stacking order."""

    mark: Ints
    """(new lines,): the index of the border's mark that each copies, or PLAIN_MARK"""
    motif: Ints
    """(new lines,): a number that the marks of one motif share, or 0 for a strand"""
    anchor: Floats
    """(points,): as `distance`, for the place from which it hangs. All of a motif has one"""
    scale: Floats
    """(points,): the length there of one of the border's motifs"""

    @classmethod
    def join(cls, parts: Sequence["Marks"]) -> "Marks":
        plain = ("line", "local", "distance", "closed", "mark", "motif", "anchor", "scale")
        return cls(
            runs=Runs.of(np.concatenate([part.runs.counts for part in parts])),
            channels=join_columns([(part.channels, part.runs.total) for part in parts], CHANNELS),
            **{name: np.concatenate([getattr(part, name) for part in parts]) for name in plain},
        )

    def regroup(self, marks: Ints, runs: Runs, points: Ints) -> "Marks":
        """New marks, each like one of `marks`, whose points are copies of `points`."""
        return Marks(
            runs=runs,
            channels={name: values[points] for name, values in self.channels.items()},
            **{name: getattr(self, name)[marks] for name in ("line", "closed", "mark", "motif")},
            **{name: getattr(self, name)[points] for name in ("local", "distance", "anchor", "scale")},
        )


@dataclass(frozen=True)
class Fallback:
    """A tamer version of a style."""

    style: Style
    strength: float
    """A factor on the Strength that was set. At 0 the line stays as drawn"""


@dataclass(frozen=True)
class Swatch:
    """Plain lines on which a style looks its best, about 1 wide, and the Size to draw them at."""

    lines: Strokes
    size: float


class Reading(ABC):
    """It holds no state. `registry.READINGS` has one of each, so a class that lacks a part fails on import.

    A subclass gives the properties as plain class attributes.
    """

    @property
    @abstractmethod
    def name(self) -> str:
        """The stored `Style.reading` that it serves."""

    @property
    @abstractmethod
    def has_sized_motifs(self) -> bool:
        """Whether its detail is as large as Size says, so that too bold a line would clog it."""

    @property
    @abstractmethod
    def has_sparse_points(self) -> bool:
        """Whether its points can lie so far apart that a place between them on the old line is only a guess."""

    @property
    @abstractmethod
    def needs_holding_still(self) -> bool:
        """Whether its result would flicker if each key of an animation were redrawn by itself."""

    @property
    @abstractmethod
    def suits_ink(self) -> bool:
        """Whether a newly learned style should have Ink switched on."""

    def is_for(self, style: Style) -> bool:
        return style.reading == self.name

    @abstractmethod
    def motif_lengths(self, strokes: StrokeMetrics, size: float) -> Floats:
        """Return (strokes,) in the strokes' units, with 0 for a stroke that stays as drawn."""

    @abstractmethod
    def estimate_points(self, style: Style, settings: Pattern, length: float) -> float:
        """About how many points lines of this total `length`, in sizes, would become.

        It guards against too small a Size, so a reading whose points don't multiply as Size falls returns 0.
        """

    @abstractmethod
    def redraw(self, style: Style, lines: Lines, settings: Pattern) -> Redrawn | None:
        """Return None if all the lines stay as drawn. A line's result must not depend on the other lines."""

    def measure_footprint(self, style: Style, settings: Pattern) -> Footprint | None:
        """For a reading whose motifs can shrink and give way to other lines."""
        return None

    def list_fallbacks(self, style: Style) -> Sequence[Fallback]:
        """For a reading with no footprint: what to try in turn on a line whose result would spoil the drawing."""
        return ()

    @abstractmethod
    def draw_swatch(self, style: Style) -> Swatch:
        """For the style's thumbnail."""
