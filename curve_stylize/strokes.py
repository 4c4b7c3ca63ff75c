"""Many strokes in flat arrays, as Blender keeps them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Bools, Floats, Ints
from .geometry.arc_length import ArcLength, CurveSamples
from .geometry.runs import Runs
from .given import read_flags, read_paint, read_point_values, read_points

OPACITY = "opacity"
"""Point data, 1 where absent."""
FACING = "rotation"
"""Point data: the angle by which a vehicle faces away from the way ahead. Grease Pencil has it under this name."""
NIB_TURN = "nib_turn"
"""Point data: an angle that is added to the nib's."""
MITER_ANGLE = "miter_angle"
"""Point data, as in Blender 5: a corner is round at 0. Otherwise it is sharp, or cut flat if under this angle."""
TO_PEN = "cs_to_pen"
"""Point data on a flat nib's or an outline font's ink, (points, 3): the way to the middle of the pen. Otherwise 0."""
INK_AS_SWEPT = "cs_ink_as_swept"
"""Point data with TO_PEN: the point from the stroke's start, then. It tells how the stroke has been turned since."""
EDGING = "cs_edging"
"""Point data on an outline font's ink: 1 on the points that only fill in the letter's edge, and 0 on the pen's line."""
PLAIN_PLACE = "plain place"
"""Point data, (points, 3): where it would be with no pattern. On key-points, it asks for that on their results."""
NORMAL = "normal"
"""Stroke data: the normal of the drawing's plane, for straight strokes, which have none of their own."""
FILLED = "filled"
"""Stroke data: whether the stroke bounds a fill, and so must stay in one piece."""
UNLINED = "unlined"
"""Stroke data: whether it shows only its fill, and no line."""
PAINT = "paint"
"""Stroke data: a number that strokes of one material and colour share. Only those can become one line."""
STRATUM = "stratum"
"""Stroke data: how many fills lie under it in the stack. Lines of two strata stay two, or a fill might hide both."""
COLOURING = "colouring"
"""Stroke data, of objects: a `Colouring`, or 0. Examples are learned with theirs, and a result is drawn with its."""
FILL_GROUP = "fill group"
"""Stroke data on examples, and on a border's marks: strokes of one source and one number above 0 make one fill."""
IS_MARK = "is mark"
"""Stroke data on results: whether its COLOURING, FILL_GROUP and UNLINED are the style's, and not its source's."""
MOTIF_NUMBER = "motif number"
"""Stroke data on a border's marks: those of one source and one number above 0 are one motif."""
GROWTH = "growth"
"""Stroke data on a border's marks, (strokes, 3): two fractions of the line, and one of the next two. Otherwise 0."""
GROWS_ALONG = 1
"""For a strand, whose first and last points are at those fractions."""
GROWS_AFTER = 2
"""For a mark of a motif that lies between them."""
SHADES = "shades"
"""Stroke data on results: whether it stands for its source's inside, and so for no part of its line."""
MEDIUM = "medium"
"""Stroke data on results: its medium's place in `MEDIA`, from 1, or 0 for none."""
DOTTED = "dotted"
"""Stroke data: whether its material draws a dot at each point, rather than a line."""
SURFACE = "surface normal"
"""Point data: the normal of what the stroke lies on or should face, or zero along a stroke that has nothing."""
PENDING = "pending"
"""Stroke data on neighbours: whether it is yet to be redrawn in the same job, and so will want room too."""

LANDS = "lands"
"""Stroke data between the stages, (strokes, 2): whether its start and its end lie on a line."""
KEEPS_SHAPE = "keeps shape"
"""Stroke data between the stages: whether the hand and the style must leave its shape as drawn."""
PACE = "pace"
"""Point data between the stages: recorded pace over the stroke's mean, 1 where there is no record."""
NIB_EDGE = "nib edge"
"""Point data from the ink stage, (points, 2): half a flat nib's edge, in the stroke's plane and in line radii."""
DURATION = "duration"
"""Stroke data between the stages: recorded seconds, NaN where there is no record."""
MOTIF = "motif"
"""Stroke data from the style stage: the length of a motif, 0 where the stroke was left as drawn."""
RHYTHM = "rhythm"
"""Point data from a style that learned its example's pace; it stands in for the natural one where it isn't 0."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Strokes:
    """`s` strokes of `p` points in all. Every stroke has a point, and a closed one doesn't repeat its first."""

    positions: Floats
    """(p, 3)"""
    offsets: Ints
    """(s + 1,) where each stroke's points start"""
    closed: Bools
    radius: Floats
    """(p,) half the line's width; NaN leaves it to `apply`"""
    time: Floats
    """(p,) seconds from the stroke's start; NaN where none was recorded"""
    pattern: Ints
    """(s,) with the seed, decides a stroke's randomness"""
    source: Ints
    """(s,) the input stroke that a result came from"""
    point_data: Mapping[str, Array] = field(default_factory=dict)
    """Other values per point, which follow by interpolation"""
    stroke_data: Mapping[str, Array] = field(default_factory=dict)
    """Other values per stroke"""

    @classmethod
    def from_polylines(
        cls,
        lines: Iterable[ArrayLike],
        closed: ArrayLike | None = None,
        times: Iterable[ArrayLike | None] | None = None,
        radii: Iterable[ArrayLike | None] | None = None,
        filled: ArrayLike | None = None,
        lined: ArrayLike | None = None,
        *,
        colours: Any = None,
        fills: Any = None,
        fill_groups: ArrayLike | None = None,
    ) -> "Strokes":
        """Build from arrays of shape (n, 2) or (n, 3). `times` and `radii` hold an array, or None, for each line.

        `closed`, `filled` and `lined` are one flag for all, or one for each. A fill that is not lined shows no line.
        `colours` and `fills` are one colour for all, or one or None for each: "#rrggbb", or linear RGB or RGBA. Strokes
        with one number above 0 in `fill_groups` make one fill, in which an inner one is a hole.
        """
        points = [read_points(line, index) for index, line in enumerate(lines)]
        runs = Runs.of([len(line) for line in points])
        positions = np.zeros((runs.total, 3))
        for start, line in zip(runs.first.tolist(), points, strict=True):
            positions[start : start + len(line), : line.shape[1]] = line
        stroke_data: dict[str, Array] = {}
        if filled is not None:
            stroke_data[FILLED] = read_flags(filled, runs, "filled")
        if lined is not None:
            stroke_data[UNLINED] = ~read_flags(lined, runs, "lined")
        if not (colours is None and fills is None and fill_groups is None):
            paint = read_paint(runs, colours, fills, fill_groups, stroke_data.get(FILLED), stroke_data.get(UNLINED))
            stroke_data = dict(zip((COLOURING, FILL_GROUP, FILLED, UNLINED), paint, strict=True))
        return cls(
            positions=positions,
            offsets=runs.offsets,
            closed=read_flags(False if closed is None else closed, runs, "closed"),
            radius=read_point_values(radii, runs, "radii"),
            time=read_point_values(times, runs, "times"),
            pattern=np.arange(len(runs)),
            source=np.arange(len(runs)),
            stroke_data=stroke_data,
        )

    @classmethod
    def join(cls, parts: Sequence["Strokes"]) -> "Strokes":
        """One after another. A part that lacks some data gets ones for opacity, and otherwise zeros."""
        if len(parts) == 1:
            return parts[0]

        plain = ("positions", "closed", "radius", "time", "pattern", "source")
        return cls(
            **{name: np.concatenate([getattr(part, name) for part in parts]) for name in plain},
            offsets=Runs.of(np.concatenate([part.runs.counts for part in parts])).offsets,
            point_data=join_columns([(part.point_data, part.runs.total) for part in parts], {OPACITY: 1}),
            stroke_data=join_columns([(part.stroke_data, len(part)) for part in parts], {}),
        )

    @classmethod
    def join_drawings(cls, parts: Sequence["Strokes"]) -> "Strokes":
        """`join` for parts that were read apart: each stroke is its own source, and no two parts share a fill."""
        strokes = cls.join(parts)
        strokes = replace(strokes, source=np.arange(len(strokes)))
        if (group := strokes.stroke_data.get(FILL_GROUP)) is None:
            return strokes
        part = Runs.of([len(part) for part in parts]).run_index
        return strokes.with_stroke_data(**{FILL_GROUP: np.where(group > 0, group + part * group.max(initial=0), 0)})

    @classmethod
    def merge(cls, parts: Sequence["Strokes"]) -> "Strokes":
        """Parts of one batch, put back in the order of their sources."""
        strokes = cls.join(parts)
        return strokes.select(np.argsort(strokes.source, kind="stable"))

    def __len__(self) -> int:
        return len(self.closed)

    @cached_property
    def runs(self) -> Runs:
        return Runs(self.offsets)

    @cached_property
    def arc(self) -> ArcLength:
        return ArcLength(self.positions, self.runs, self.closed)

    def flags(self, name: str) -> Bools:
        """Return (strokes,): stroke data that is false where it is absent."""
        return self.stroke_data.get(name, np.zeros(len(self), bool))

    def with_stroke_data(self, **stroke_data: Array) -> "Strokes":
        return self._keep_measures(replace(self, stroke_data={**self.stroke_data, **stroke_data}))

    def polylines(self) -> list[Floats]:
        """An (n, 3) array for each stroke."""
        return self.runs.split(self.positions)

    def select(self, which: Array) -> "Strokes":
        """The strokes picked by a mask or by indices."""
        everything = which.all() if which.dtype == bool else np.array_equal(which, np.arange(len(self)))
        return self if everything else self.regroup(which, *self.runs.select(which))

    def regroup(
        self, strokes: Array, runs: Runs, points: Ints | CurveSamples, positions: Floats | None = None
    ) -> "Strokes":
        """New strokes, each like one of `strokes`, whose points take their values from `points`."""

        def read(values: Array) -> Array:
            return points.read(values) if isinstance(points, CurveSamples) else values.take(points, axis=0)

        return Strokes(
            positions=read(self.positions) if positions is None else positions,
            offsets=runs.offsets,
            closed=self.closed[strokes],
            radius=read(self.radius),
            time=read(self.time),
            pattern=self.pattern[strokes],
            source=self.source[strokes],
            point_data={name: read(values) for name, values in self.point_data.items()},
            stroke_data={name: values[strokes] for name, values in self.stroke_data.items()},
        )

    def keep_points(self, points: Bools) -> "Strokes":
        """Only the marked points, of which each stroke needs one."""
        if points.all():
            return self
        return self.regroup(np.arange(len(self)), Runs.of(self.runs.count(points)), np.flatnonzero(points))

    def with_values(
        self, *, radius: Floats | None = None, time: Floats | None = None, **point_data: Array | None
    ) -> "Strokes":
        """The same lines with other values on their points. Data given as None is dropped."""
        changed = replace(
            self,
            radius=self.radius if radius is None else radius,
            time=self.time if time is None else time,
            point_data={name: data for name, data in {**self.point_data, **point_data}.items() if data is not None},
        )
        return self._keep_measures(changed)

    def _keep_measures(self, changed: "Strokes") -> "Strokes":
        """For a copy with the same lines, which need not be measured again."""
        vars(changed).update({name: vars(self)[name] for name in ("runs", "arc") if name in vars(self)})
        return changed


def join_columns(
    tables: Sequence[tuple[Mapping[str, Array], int]], defaults: Mapping[str, ArrayLike]
) -> dict[str, Array]:
    """Tables of columns, each with its number of rows, end to end. A missing column is its default, or zero."""
    columns = {name: column for table, _ in tables for name, column in table.items()}

    def column_of(table: Mapping[str, Array], rows: int, name: str) -> Array:
        like = columns[name]
        if name in table and table[name].shape[1:] == like.shape[1:]:
            return table[name]
        return np.full((rows, *like.shape[1:]), defaults.get(name, 0), like.dtype)

    return {name: np.concatenate([column_of(table, rows, name) for table, rows in tables]) for name in columns}
