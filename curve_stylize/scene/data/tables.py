"""A drawing's attributes, whole and untouched, as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...arrays import Array, Bools
from ...errors import StylizeError
from ...geometry.runs import Runs
from ...strokes import joined
from ..compat import Blender

WEIGHT = "vertex group:"
"""Columns whose names start so are vertex weights, which are no attributes to Python."""
POLY, BEZIER, NURBS = 1, 2, 3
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
_TYPES: dict[str, tuple[str, Any, tuple[int, ...]]] = {
    "FLOAT": ("value", np.float32, ()),
    "INT": ("value", np.int32, ()),
    "INT8": ("value", np.int8, ()),
    "BOOLEAN": ("value", np.bool_, ()),
    "FLOAT2": ("vector", np.float32, (2,)),
    "FLOAT_VECTOR": ("vector", np.float32, (3,)),
    "FLOAT4": ("vector", np.float32, (4,)),
    "FLOAT_COLOR": ("color", np.float32, (4,)),
    "BYTE_COLOR": ("color", np.float32, (4,)),
    "INT16_2D": ("value", np.int16, (2,)),
    "INT32_2D": ("value", np.int32, (2,)),
    "QUATERNION": ("value", np.float32, (4,)),
    "FLOAT4X4": ("value", np.float32, (16,)),
}


@dataclass(frozen=True)
class Table:
    runs: Runs
    points: Mapping[str, Array]
    curves: Mapping[str, Array]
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
        return (
            self.runs.max(self.points[".selection"]) > 0
            if ".selection" in self.points
            else self.curve(".selection") > 0
        )

    def select(self, which: Array) -> "Table":
        if which.all() if which.dtype == bool else np.array_equal(which, np.arange(len(self))):
            return self
        runs, index = self.runs.select(which)
        points = {name: values.take(index, axis=0) for name, values in self.points.items()}
        return Table(runs, points, {name: values[which] for name, values in self.curves.items()}, self.types)

    def with_points(self, **columns: Array) -> "Table":
        return replace(self, points={**self.points, **columns})

    def with_curves(self, **columns: Array) -> "Table":
        return replace(self, curves={**self.curves, **columns})

    def without(self, *prefixes: str) -> "Table":
        points, curves = (
            {name: values for name, values in side.items() if not name.startswith(prefixes)}
            for side in (self.points, self.curves)
        )
        return replace(self, points=points, curves=curves)

    @classmethod
    def join(cls, parts: Sequence["Table"]) -> "Table":
        parts = [part for part in parts if len(part)] or parts[:1] or [EMPTY]
        if len(parts) == 1:
            return parts[0]
        return cls(
            Runs.of(np.concatenate([part.runs.counts for part in parts])),
            joined([(part.points, part.runs.total) for part in parts], DEFAULTS),
            joined([(part.curves, len(part)) for part in parts], DEFAULTS),
            {name: kind for part in parts for name, kind in part.types.items()},
        )


EMPTY = Table(Runs([0]), {"position": np.empty((0, 3), np.float32)}, {}, {})


def runs_of(drawing: Blender) -> Runs:
    """Of a Grease Pencil drawing or of hair curves."""
    source = drawing.curve_offsets if hasattr(drawing, "curve_offsets") else drawing.curve_offset_data
    offsets = np.zeros(max(len(source), 1), np.int32)
    if len(offsets) > 1:
        source.foreach_get("value", offsets)
    return Runs(offsets)


def read_column(attribute: Blender, start: int = 0, stop: int | None = None) -> Array:
    if attribute.data_type not in _TYPES:
        raise StylizeError(f"The attribute {attribute.name!r} is of type {attribute.data_type}, which can't be kept")
    key, dtype, shape = _TYPES[attribute.data_type]
    if stop is not None:  # a few items of a long array come faster one by one
        data = attribute.data
        items = (getattr(data[index], key) for index in range(start, stop))
        return np.array([np.ravel(item) for item in items] if shape else list(items), dtype).reshape(-1, *shape)
    values = np.empty((len(attribute.data), *shape), dtype)
    attribute.data.foreach_get(key, values.ravel())
    return values


def read_table(drawing: Blender, only: int | None = None) -> Table:
    """All strokes, or `only` one."""
    runs = runs_of(drawing)
    if not len(runs):
        return EMPTY
    spans: dict[str, tuple[int, ...]] = {"POINT": (), "CURVE": ()}
    if only is not None:
        spans, runs = (
            {"POINT": (runs.first[only], runs.last[only] + 1), "CURVE": (only, only + 1)},
            Runs.of(runs.counts[[only]]),
        )
    points, curves = (
        {item.name: read_column(item, *span) for item in drawing.attributes if item.domain == domain}
        for domain, span in spans.items()
    )
    return Table(runs, points, curves, {item.name: item.data_type for item in drawing.attributes})


def write_column(
    drawing: Blender, name: str, domain: str, values: Array, kind: str | None = None, start: int | None = None
) -> None:
    """The whole attribute, or its items from `start`."""
    attribute = drawing.attributes.get(name)
    kind = kind or (attribute.data_type if attribute and attribute.domain == domain else _type_for(values))
    key, dtype, shape = _TYPES[kind]
    if attribute and (attribute.domain, attribute.data_type) != (domain, kind):
        attribute = drawing.attributes.remove(attribute)
    if attribute is None:
        attribute = drawing.attributes.new(name, kind, domain)
        if start is not None:
            attribute.data.foreach_set(
                key, np.full((len(attribute.data), *shape), DEFAULTS.get(name, 0), dtype).ravel()
            )
    values = np.ascontiguousarray(values, dtype)
    if start is None:
        attribute.data.foreach_set(key, values.ravel())
    else:
        data = attribute.data
        for index, value in enumerate(values.tolist(), start):
            setattr(data[index], key, value)


def _type_for(values: Array) -> str:
    by_width = {
        "f": {1: "FLOAT", 2: "FLOAT2", 3: "FLOAT_VECTOR", 4: "FLOAT_COLOR"},
        "i": {1: "INT", 2: "INT32_2D"},
        "b": {1: "BOOLEAN"},
    }
    return "INT8" if values.dtype == np.int8 else by_width[values.dtype.kind][int(np.prod(values.shape[1:]))]


def remove_columns(drawing: Blender, *prefixes: str) -> None:
    for name in [item.name for item in drawing.attributes if item.name.startswith(prefixes)]:
        drawing.attributes.remove(drawing.attributes[name])


def write_table(drawing: Blender, table: Table) -> None:
    """In place of all strokes, in a Grease Pencil drawing or in new hair curves."""
    is_drawing = hasattr(drawing, "add_strokes")
    if is_drawing:
        drawing.remove_strokes()
    if not len(table):  # adding no strokes would crash
        return
    (drawing.add_strokes if is_drawing else drawing.add_curves)(table.runs.counts.tolist())
    table = table.with_curves(curve_type=table.curve("curve_type").astype(np.int8))
    for name in [item.name for item in drawing.attributes if item.name not in {**table.points, **table.curves}]:
        drawing.attributes.remove(drawing.attributes[name])
    # Blender keeps a count of each type, which a bare write would miss.
    for kind in np.unique(table.curves["curve_type"]).tolist():
        drawing.set_types(
            type=("CATMULL_ROM", "POLY", "BEZIER", "NURBS")[kind],
            indices=np.flatnonzero(table.curves["curve_type"] == kind).tolist(),
        )
    for domain, columns in (("POINT", table.points), ("CURVE", table.curves)):
        for name, values in columns.items():
            if name.startswith(WEIGHT):
                if len(weighted := np.flatnonzero(values)):
                    drawing.set_vertex_weights(name.removeprefix(WEIGHT), weighted.tolist(), values[weighted].tolist())
            elif name != "curve_type":
                write_column(drawing, name, domain, values, table.types.get(name))
    if is_drawing:
        drawing.tag_positions_changed()


def rewrite_last(drawing: Blender, table: Table) -> None:
    """Poly strokes in place of the last one, a poly stroke too, without touching the others."""
    runs = runs_of(drawing)
    drawing.resize_strokes([int(table.runs.counts[0])], indices=[len(runs) - 1])
    if len(table) > 1:
        drawing.add_strokes(table.runs.counts[1:].tolist())
    for domain, columns, start in (
        ("POINT", table.points, int(runs.first[-1])),
        ("CURVE", table.curves, len(runs) - 1),
    ):
        for name, values in columns.items():
            if name != "curve_type":
                write_column(drawing, name, domain, values, table.types.get(name), start)
    drawing.tag_positions_changed()
