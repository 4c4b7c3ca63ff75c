"""A drawing's attributes, whole and untouched, as arrays."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...arrays import Array, Bools
from ...geometry.arc_length import ArcLength, CurveSamples
from ...geometry.runs import Runs
from ...strokes import join_columns

WEIGHT = "vertex group:"
"""Columns whose names start so are vertex weights, which are no attributes to Python."""
# Blender's numbers in "curve_type".
POLY = 1
BEZIER = 2
NURBS = 3
DEFAULTS: dict[str, Any] = {
    "radius": 0.01,
    "opacity": 1,
    "fill_opacity": 1,
    "aspect_ratio": 1,
    "u_scale": 1,
    "uv_scale": 1,
    "resolution": 12,
    "nurbs_order": 4,
    "nurbs_weight": 1,
    **dict.fromkeys((".selection", ".selection_handle_left", ".selection_handle_right"), True),
}
"""What an absent attribute stands for, where that isn't zero."""


@dataclass(frozen=True)
class AttributeTable:
    runs: Runs
    points: Mapping[str, Array]
    """Columns of shape (points, ...)"""
    curves: Mapping[str, Array]
    """Columns of shape (strokes, ...)"""
    types: Mapping[str, str]
    """Blender's, for the columns whose arrays don't tell"""

    def __len__(self) -> int:
        return len(self.runs)

    def point(self, name: str) -> Array:
        return self.points[name] if name in self.points else np.full(self.runs.total, DEFAULTS.get(name, 0))

    def curve(self, name: str) -> Array:
        return self.curves[name] if name in self.curves else np.full(len(self), DEFAULTS.get(name, 0))

    @property
    def selected(self) -> Bools:
        """(strokes,): whether any of its points is."""
        if ".selection" in self.points:
            return self.runs.max(self.points[".selection"]) > 0
        return self.curve(".selection") > 0

    def select(self, which: Array) -> "AttributeTable":
        """The strokes that a mask or some indices pick."""
        is_all = which.all() if which.dtype == bool else np.array_equal(which, np.arange(len(self)))
        if is_all:
            return self
        runs, index = self.runs.select(which)
        points = {name: values.take(index, axis=0) for name, values in self.points.items()}
        return AttributeTable(runs, points, {name: values[which] for name, values in self.curves.items()}, self.types)

    def with_points(self, **columns: Array) -> "AttributeTable":
        return replace(self, points={**self.points, **columns})

    def with_curves(self, **columns: Array) -> "AttributeTable":
        return replace(self, curves={**self.curves, **columns})

    def without(self, *prefixes: str) -> "AttributeTable":
        """Without the columns whose names start with any of these."""
        points = {name: values for name, values in self.points.items() if not name.startswith(prefixes)}
        curves = {name: values for name, values in self.curves.items() if not name.startswith(prefixes)}
        return replace(self, points=points, curves=curves)

    def drop(self, names: Collection[str]) -> "AttributeTable":
        """Without the columns of exactly these names."""
        points = {name: values for name, values in self.points.items() if name not in names}
        curves = {name: values for name, values in self.curves.items() if name not in names}
        return replace(self, points=points, curves=curves)

    def resample(self, places: CurveSamples) -> "AttributeTable":
        """Of one poly stroke: a new one through these places on it."""
        points = {name: places.read(values) for name, values in self.points.items()}
        return replace(self, runs=Runs.of([len(places.before)]), points=points)

    def keep_points(self, points: Bools) -> "AttributeTable":
        """Only the marked points, of which each stroke needs one."""
        if points.all():
            return self
        runs = Runs.of(self.runs.count(points))
        return replace(self, runs=runs, points={name: values[points] for name, values in self.points.items()})

    def reversed(self) -> "AttributeTable":
        """Each stroke from its other end, as Switch Direction leaves it."""
        order = self.runs.reverse_indices(np.ones(len(self), bool))
        sides = {"handle_left": "handle_right", "handle_type_left": "handle_type_right"}
        sides |= {right: left for left, right in sides.items()}
        return replace(self, points={sides.get(name, name): values[order] for name, values in self.points.items()})

    def pairs(self, name: str) -> Array:
        """A stroke attribute of shape (strokes, 2)."""
        return self.curves[name] if name in self.curves else np.zeros((len(self), 2), np.int32)

    @cached_property
    def arc(self) -> ArcLength:
        """Along the control points."""
        return ArcLength(self.points["position"].astype(float), self.runs, self.curve("cyclic") > 0)

    @classmethod
    def join(cls, parts: Sequence["AttributeTable"]) -> "AttributeTable":
        parts = [part for part in parts if len(part)] or parts[:1] or [EMPTY]
        if len(parts) == 1:
            return parts[0]
        return cls(
            Runs.of(np.concatenate([part.runs.counts for part in parts])),
            join_columns([(part.points, part.runs.total) for part in parts], DEFAULTS),
            join_columns([(part.curves, len(part)) for part in parts], DEFAULTS),
            {name: kind for part in parts for name, kind in part.types.items()},
        )


EMPTY = AttributeTable(Runs([0]), {"position": np.empty((0, 3), np.float32)}, {}, {})
