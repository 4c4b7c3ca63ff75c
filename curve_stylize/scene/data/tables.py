"""A drawing's attributes, whole and untouched, as arrays."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...arrays import Array, Bools
from ...errors import StylizeError
from ...geometry.arc_length import ArcLength, CurveSamples
from ...geometry.runs import Runs
from ...strokes import join_columns
from ..compat import Blender
from ..journal import on_rollback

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
class AttributeTable:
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

    def select(self, which: Array) -> "AttributeTable":
        if which.all() if which.dtype == bool else np.array_equal(which, np.arange(len(self))):
            return self
        runs, index = self.runs.select(which)
        points = {name: values.take(index, axis=0) for name, values in self.points.items()}
        return AttributeTable(runs, points, {name: values[which] for name, values in self.curves.items()}, self.types)

    def with_points(self, **columns: Array) -> "AttributeTable":
        return replace(self, points={**self.points, **columns})

    def with_curves(self, **columns: Array) -> "AttributeTable":
        return replace(self, curves={**self.curves, **columns})

    def without(self, *prefixes: str) -> "AttributeTable":
        points, curves = (
            {name: values for name, values in side.items() if not name.startswith(prefixes)}
            for side in (self.points, self.curves)
        )
        return replace(self, points=points, curves=curves)

    def dropping(self, names: Collection[str]) -> "AttributeTable":
        """Without the columns of exactly these names."""
        points = {name: values for name, values in self.points.items() if name not in names}
        curves = {name: values for name, values in self.curves.items() if name not in names}
        return replace(self, points=points, curves=curves)

    def resampled(self, places: CurveSamples) -> "AttributeTable":
        """Of one poly stroke: a new one through these places on it."""
        points = {name: places.read(values) for name, values in self.points.items()}
        return replace(self, runs=Runs.of([len(places.before)]), points=points)

    def keep_points(self, points: Bools) -> "AttributeTable":
        """Only the marked points, of which each stroke needs one."""
        if points.all():
            return self
        runs = Runs.of(self.runs.sum(points.astype(int)))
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


def read_table(drawing: Blender, only: int | None = None) -> AttributeTable:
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
    return AttributeTable(runs, points, curves, {item.name: item.data_type for item in drawing.attributes})


def write_column(drawing: Blender, name: str, domain: str, values: Array) -> None:
    """Set one attribute of anything that has attributes."""
    _note_column(drawing, name)
    _put_column(drawing, name, domain, values)


def remove_columns(drawing: Blender, *prefixes: str) -> None:
    for name in [item.name for item in drawing.attributes if item.name.startswith(prefixes)]:
        _note_column(drawing, name)
        _drop_column(drawing, name)


def _note_column(drawing: Blender, name: str) -> None:
    """Tell the journal how to put an attribute back as it is now."""
    attribute = drawing.attributes.get(name)
    if attribute is None:
        on_rollback(partial(_drop_column, drawing, name))
    else:
        on_rollback(partial(_put_column, drawing, name, attribute.domain, read_column(attribute), attribute.data_type))


def _drop_column(drawing: Blender, name: str) -> None:
    if name in drawing.attributes:
        drawing.attributes.remove(drawing.attributes[name])


def _put_column(
    drawing: Blender, name: str, domain: str, values: Array, kind: str | None = None, start: int | None = None
) -> None:
    """The whole attribute, or its items from `start`."""
    is_new = name not in drawing.attributes
    attribute = _ensure_column(drawing, name, domain, values, kind)
    key, dtype, shape = _TYPES[attribute.data_type]
    values = np.ascontiguousarray(values, dtype)
    data = attribute.data
    if start is None:
        data.foreach_set(key, values.ravel())
        return
    if is_new:
        data.foreach_set(key, np.full((len(data), *shape), DEFAULTS.get(name, 0), dtype).ravel())
    for index, value in enumerate(values.tolist(), start):
        setattr(data[index], key, value)


def _ensure_column(drawing: Blender, name: str, domain: str, values: Array, kind: str | None) -> Blender:
    attribute = drawing.attributes.get(name)
    if attribute is not None:
        if attribute.domain == domain and kind in (None, attribute.data_type):
            return attribute
        drawing.attributes.remove(attribute)
    return drawing.attributes.new(name, kind or _type_for(values), domain)


def _type_for(values: Array) -> str:
    by_width = {
        "f": {1: "FLOAT", 2: "FLOAT2", 3: "FLOAT_VECTOR", 4: "FLOAT_COLOR"},
        "i": {1: "INT", 2: "INT32_2D"},
        "b": {1: "BOOLEAN"},
    }
    return "INT8" if values.dtype == np.int8 else by_width[values.dtype.kind][int(np.prod(values.shape[1:]))]


def write_table(drawing: Blender, table: AttributeTable) -> None:
    """In place of all strokes, in a Grease Pencil drawing or in new hair curves.

    The journal is not told: for a drawing that the file already had, use `Drawing.write`.
    """
    is_drawing = hasattr(drawing, "add_strokes")
    if is_drawing:
        drawing.remove_strokes()
    if not len(table):  # adding no strokes would crash
        return
    table = table.with_curves(curve_type=table.curve("curve_type").astype(np.int8))
    if "nurbs_order" in table.curves:  # Blender 4.5 overruns its memory if this one is added to existing curves
        _ensure_column(drawing, "nurbs_order", "CURVE", table.curves["nurbs_order"], "INT8")
    (drawing.add_strokes if is_drawing else drawing.add_curves)(table.runs.counts.tolist())
    # Blender keeps a count of each type, which a bare write would miss.
    for kind in np.unique(table.curves["curve_type"]).tolist():
        drawing.set_types(
            type=("CATMULL_ROM", "POLY", "BEZIER", "NURBS")[kind],
            indices=np.flatnonzero(table.curves["curve_type"] == kind).tolist(),
        )
    for name in [item.name for item in drawing.attributes if item.name not in {**table.points, **table.curves}]:
        _drop_column(drawing, name)
    for domain, columns in (("POINT", table.points), ("CURVE", table.curves)):
        for name, values in columns.items():
            if name.startswith(WEIGHT):
                if len(weighted := np.flatnonzero(values)):
                    drawing.set_vertex_weights(name.removeprefix(WEIGHT), weighted.tolist(), values[weighted].tolist())
            elif name != "curve_type":
                _put_column(drawing, name, domain, values, table.types.get(name))
    if is_drawing:
        drawing.tag_positions_changed()


def rewrite_last(drawing: Blender, table: AttributeTable, before: AttributeTable) -> None:
    """Put poly strokes in place of the last one, `before`, without touching the others. It must be a poly stroke."""
    index = len(drawing.curve_offsets) - 2

    def put_back() -> None:
        for name in (table.points.keys() | table.curves.keys()) - before.types.keys() - {"curve_type"}:
            _drop_column(drawing, name)
        _rewrite_from(drawing, index, before)

    on_rollback(put_back)
    _rewrite_from(drawing, index, table)


def _rewrite_from(drawing: Blender, index: int, table: AttributeTable) -> None:
    runs = runs_of(drawing)
    if len(runs) > index + 1:
        drawing.remove_strokes(indices=list(range(index + 1, len(runs))))
    drawing.resize_strokes([int(table.runs.counts[0])], indices=[index])
    if len(table) > 1:
        drawing.add_strokes(table.runs.counts[1:].tolist())
    for domain, columns, start in (("POINT", table.points, int(runs.first[index])), ("CURVE", table.curves, index)):
        for name, values in columns.items():
            if name != "curve_type":
                _put_column(drawing, name, domain, values, table.types.get(name), start)
    drawing.tag_positions_changed()
