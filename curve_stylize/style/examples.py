"""What a style is: example curves, and how to read them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Bools, Complex2D, Floats, Ints
from ..colouring import Colouring
from ..errors import StylizeError
from ..geometry.polyline import arc_lengths
from ..settings.declaration import Settings, setting
from .borders import Border
from .content import CHANNELS, LARGEST_VALUE, ComparedByContent, copy_read_only, hash_json, hash_numbers
from .patches import Patch

STEPS = 8
"""Steps of the guide in one motif. One step is one state of the model."""
MOST_MOTIFS = 500
"""In all of a style's examples together. Training compares every state with every other."""
CUES = ("facing",)
"""What a guide may hold besides its shape."""
READINGS = {
    "pattern": "Repeat the examples' detail along any line, at a chosen size",
    "outline": "Stretch the examples once from base to tip, and mirror them round a closed line, as for leaves",
    "shape": "Replace a rough shape by the example that it resembles, at any size",
    "fill": "Shade the inside of shapes as the example's patch is shaded",
}
SEEN_AS = {
    "line": "Each stroke is a sample of one wiggly line. A row of short strokes is read as stitches",
    "row": "A row of motifs, each kept whole",
    "rows": "Several rows of motifs, each an example of the same row",
    "strands": "Long lines that run side by side or cross, as in a braid, with any motifs on them",
    "repeat": "One repeat of a line, joined end to end",
    "motif": "One motif, repeated whole",
    "fill": "A patch of shading, for the inside of shapes",
}
"""The ways in which a picture of a pattern can be seen when it is learned."""
_CURVES = ("points", "guide", "along", "drawn")


@dataclass(frozen=True, eq=False, kw_only=True)
class Example(ComparedByContent, Settings):
    """A refined curve and its guide (the paper's control curve), in units of one motif."""

    points: Complex2D
    """(points,): the line with all its detail"""
    guide: Complex2D
    """(nodes,): the plain line that it stands for"""
    along: Floats
    """For each point, the distance along the guide at which it is drawn. It never falls."""
    drawn: Bools
    """For each point, whether the pen is down on the way to it."""
    channels: Mapping[str, Floats] = field(default_factory=dict)
    """Some of CHANNELS, each (points,)"""
    cues: Mapping[str, Floats] = field(default_factory=dict)
    """Some of CUES, each (nodes,)"""
    absolute: bool = setting(False, "Upright", "Keep the pattern upright, instead of turning it with the line")
    stiffness: float = setting(
        1.0, "Stiffness", "How much harder it is to bend an edge than to stretch it", limits=(1, 10_000)
    )
    group: int = setting(
        0, "Group", "In a combined style: 0 for straight lines, 1 for curved, 2 for wiggly", limits=(0, 2)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self._freeze_arrays()
        self._check_shapes()
        self._check_values()

    def _check_shapes(self) -> None:
        are_cues_known = self.cues.keys() <= set(CUES)
        if not are_cues_known or any(cue.shape != self.guide.shape for cue in self.cues.values()):
            raise StylizeError(f"An example's cues can only be {', '.join(CUES)}, with a value for each guide point")
        per_point = [self.along, self.drawn, *self.channels.values()]
        is_too_short = len(self.points) < 2 or len(self.guide) < 2
        if is_too_short or any(values.shape != self.points.shape for values in per_point):
            raise StylizeError("An example needs at least two points, and one of each value for every point")

    def _check_values(self) -> None:
        arrays = [self.points, self.guide, self.along, self.drawn, *self.channels.values(), *self.cues.values()]
        if not all(np.isfinite(values).all() for values in arrays):
            raise StylizeError("An example holds a value that is not a finite number")
        if max(np.abs(values).max() for values in arrays) > LARGEST_VALUE:
            raise StylizeError(f"An example holds a value past the limit of {LARGEST_VALUE:,.0f}")
        goes_back = (np.diff(self.along) < 0).any()
        if goes_back or self.along[-1] <= self.along[0] or self.length <= 0:
            raise StylizeError("An example must move forward along a guide that has some length")
        if not self.channels.keys() <= CHANNELS.keys():
            raise StylizeError(f"An example's channels can only be {', '.join(CHANNELS)}")

    def _freeze_arrays(self) -> None:
        """The digest is worked out once, so nothing may change under it."""
        for name in _CURVES:
            object.__setattr__(self, name, copy_read_only(getattr(self, name)))
        for name in ("channels", "cues"):
            columns = {column: copy_read_only(values) for column, values in getattr(self, name).items()}
            object.__setattr__(self, name, columns)

    @cached_property
    def digest(self) -> str:
        """A hash of all that it holds."""
        curves = {name: hash_numbers(getattr(self, name)) for name in _CURVES}
        channels = {name: hash_numbers(values) for name, values in self.channels.items()}
        cues = {name: hash_numbers(values) for name, values in self.cues.items()}
        return hash_json([self.values(), curves, channels, cues])

    @cached_property
    def guide_distance(self) -> Floats:
        """(nodes,): the arc length to each node of the guide."""
        return arc_lengths(self.guide)

    @property
    def length(self) -> float:
        """Of the guide, and so its number of motifs."""
        return float(self.guide_distance[-1])

    @property
    def is_rigid(self) -> bool:
        """Whether its pieces keep their shape, rather than bend with the guide."""
        return self.absolute or "facing" in self.cues

    @property
    def marks(self) -> list[Ints]:
        """The indices of the points of each line that is drawn without lifting the pen."""
        later_starts = np.flatnonzero(~self.drawn[1:]) + 1
        return np.split(np.arange(len(self.points)), later_starts)

    @property
    def reach(self) -> float:
        """The farthest that any point lies from its place on the guide."""
        feet = np.interp(self.along, self.guide_distance, self.guide)
        return float(np.abs(self.points - feet).max())

    def channel(self, name: str) -> Floats:
        """Return (points,), whether or not it holds this channel."""
        return self.channels.get(name, np.full(len(self.points), CHANNELS[name]))

    def _replace_curves(self, points: Complex2D, guide: Complex2D) -> Self:
        """Each point stays beside the same part of the guide, though rounding has changed the guide's length."""
        along = np.interp(self.along, self.guide_distance, arc_lengths(guide))
        return replace(self, points=points, guide=guide, along=np.maximum.accumulate(along))

    def scale(self, factor: float) -> Self:
        guide = self.guide * factor
        along = np.minimum(self.along * factor, arc_lengths(guide)[-1])  # rounding must not take it past the end
        return replace(self, points=self.points * factor, guide=guide, along=along)

    def rotate(self, angle: float) -> Self:
        """Anticlockwise about the origin, in radians."""
        rotation = np.exp(1j * angle)
        return self._replace_curves(self.points * rotation, self.guide * rotation)

    def mirror(self) -> Self:
        """Left for right."""
        cues = {name: -values if name == "facing" else values for name, values in self.cues.items()}
        return replace(self._replace_curves(-self.points.conj(), -self.guide.conj()), cues=cues)

    def reverse(self) -> Self:
        """The same line, drawn from its other end."""
        is_edge_drawn = self.drawn[1:]
        return replace(
            self,
            points=self.points[::-1],
            guide=self.guide[::-1],
            along=self.length - self.along[::-1],
            drawn=np.append(True, is_edge_drawn[::-1]),
            channels={name: values[::-1] for name, values in self.channels.items()},
            cues={name: values[::-1] for name, values in self.cues.items()},
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class Style(ComparedByContent, Settings):
    """Examples, and how to read them. Two styles with the same content are equal, and hash alike."""

    examples: tuple[Example, ...] = ()
    border: Border | None = None
    """A pattern that is a picture of a band has this in place of examples"""
    patch: Patch | None = None
    """And a fill has this"""
    colouring: Colouring | None = None
    """Of its examples. None leaves a stroke its own"""
    reading: str = setting("pattern", "Learn As", "What the examples show", choices=READINGS)
    window: float = setting(
        0.02,
        "Window",
        "For an outline: how far a detail may move from where it is in the example, between base and tip",
        limits=(0.001, 1),
    )
    upward: bool = setting(
        False, "Grow Upward", "On an open line, put the pattern on top, instead of on the outside of the bend"
    )
    size: float = setting(1.0, "Size", "Length of one motif as it was drawn", limits=(1e-12, 1e12), unit="DISTANCE")
    proportion: float = setting(
        0.04, "Proportion", "The size to use when none is given, as a fraction of the drawing", limits=(0.001, 1)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.border and (self.examples or self.reading != "pattern"):
            raise StylizeError("A style with a border must be a pattern, and have no other examples")
        if bool(self.patch) != (self.reading == "fill") or (self.patch and self.examples):
            raise StylizeError("A fill must have a patch and no other examples, and only a fill can have a patch")
        if not (self.examples or self.border or self.patch):
            raise StylizeError("A style needs at least one example")
        motifs = sum(example.length for example in self.examples)
        if motifs > MOST_MOTIFS:
            raise StylizeError(
                f"The examples hold about {motifs:,.0f} motifs, and a style can hold {MOST_MOTIFS}. Use fewer of them"
            )

    @property
    def grows(self) -> bool:
        """Whether its pattern has an up, as grass and a skyline have."""
        return self.upward or any(example.absolute for example in self.examples)

    @property
    def is_upright(self) -> bool:
        """Whether any of it stays upright, instead of turning with the line."""
        return self.border.upright if self.border else any(example.absolute for example in self.examples)

    @cached_property
    def digest(self) -> str:
        """A hash of all that it holds."""
        content: list[object] = [self.values(), [example.digest for example in self.examples]]
        if self.border:
            content.append(self.border.digest)
        if self.patch:
            content.append(self.patch.digest)
        if self.colouring:
            content.append(asdict(self.colouring))
        return hash_json(content)
