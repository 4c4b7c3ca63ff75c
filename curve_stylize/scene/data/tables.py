"""Reading Blender's attributes into tables, and writing them back."""

from functools import partial
from typing import Any, cast

import numpy as np
from bpy.types import Curves

from ...arrays import Array
from ...errors import StylizeError
from ...geometry.runs import Runs
from ..compat import Blender, DrawingData, GreasePencilData
from ..journal import on_rollback
from .attribute_table import BEZIER, DEFAULTS, EMPTY, NURBS, POLY, WEIGHT, AttributeTable

Geometry = DrawingData | Curves
"""What holds strokes."""
Attributed = Geometry | GreasePencilData
"""What holds attributes."""

_CURVE_TYPE_NAMES: dict[int, Any] = {0: "CATMULL_ROM", POLY: "POLY", BEZIER: "BEZIER", NURBS: "NURBS"}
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
"""For each type of attribute: the field of its items that holds the value, and that one's type and shape."""


def runs_of(drawing: Geometry) -> Runs:
    """Of a Grease Pencil drawing or of hair curves."""
    source = drawing.curve_offsets if isinstance(drawing, DrawingData) else drawing.curve_offset_data
    offsets = np.zeros(max(len(source), 1), np.int32)
    if len(offsets) > 1:
        source.foreach_get("value", offsets)
    return Runs(offsets)


def read_column(attribute: Blender, start: int = 0, stop: int | None = None) -> Array:
    """Return (items, ...): all of an attribute, or its items from `start` to `stop`."""
    if attribute.data_type not in _TYPES:
        raise StylizeError(f"The attribute {attribute.name!r} is of type {attribute.data_type}, which can't be kept")
    field, dtype, shape = _TYPES[attribute.data_type]
    if stop is not None:  # a few items of a long array come faster one by one
        data = attribute.data
        items = (getattr(data[index], field) for index in range(start, stop))
        return np.array([np.ravel(item) for item in items] if shape else list(items), dtype).reshape(-1, *shape)
    values = np.empty((len(attribute.data), *shape), dtype)
    attribute.data.foreach_get(field, values.ravel())
    return values


def read_table(drawing: Geometry, only: int | None = None) -> AttributeTable:
    """All strokes, or `only` one."""
    runs = runs_of(drawing)
    if not len(runs):
        return EMPTY
    types = {item.name: item.data_type for item in drawing.attributes}
    if only is None:
        return AttributeTable(runs, _read_domain(drawing, "POINT"), _read_domain(drawing, "CURVE"), types)
    points = _read_domain(drawing, "POINT", runs.first[only], runs.last[only] + 1)
    curves = _read_domain(drawing, "CURVE", only, only + 1)
    return AttributeTable(Runs.of(runs.counts[[only]]), points, curves, types)


def _read_domain(drawing: Geometry, domain: str, start: int = 0, stop: int | None = None) -> dict[str, Array]:
    return {item.name: read_column(item, start, stop) for item in drawing.attributes if item.domain == domain}


def write_column(drawing: Attributed, name: str, domain: str, values: Array) -> None:
    """Set one attribute of anything that has attributes."""
    _note_column(drawing, name)
    _put_column(drawing, name, domain, values)


def remove_columns(drawing: Attributed, *prefixes: str) -> None:
    for name in [item.name for item in drawing.attributes if item.name.startswith(prefixes)]:
        _note_column(drawing, name)
        _drop_column(drawing, name)


def _note_column(drawing: Attributed, name: str) -> None:
    """Tell the journal how to put an attribute back as it is now."""
    attribute = drawing.attributes.get(name)
    if attribute is None:
        on_rollback(partial(_drop_column, drawing, name))
    else:
        on_rollback(partial(_put_column, drawing, name, attribute.domain, read_column(attribute), attribute.data_type))


def _drop_column(drawing: Attributed, name: str) -> None:
    if name in drawing.attributes:
        drawing.attributes.remove(drawing.attributes[name])


def _put_column(
    drawing: Attributed, name: str, domain: str, values: Array, kind: str | None = None, start: int | None = None
) -> None:
    """The whole attribute, or its items from `start`."""
    is_new = name not in drawing.attributes
    attribute = _ensure_column(drawing, name, domain, values, kind)
    field, dtype, shape = _TYPES[attribute.data_type]
    values = np.ascontiguousarray(values, dtype)
    data = attribute.data
    if start is None:
        data.foreach_set(field, values.ravel())
        return
    if is_new:
        data.foreach_set(field, np.full((len(data), *shape), DEFAULTS.get(name, 0), dtype).ravel())
    for index, value in enumerate(values.tolist(), start):
        setattr(data[index], field, value)


def _ensure_column(drawing: Attributed, name: str, domain: str, values: Array, kind: str | None) -> Blender:
    attribute = drawing.attributes.get(name)
    if attribute is not None:
        if attribute.domain == domain and kind in (None, attribute.data_type):
            return attribute
        drawing.attributes.remove(attribute)
    return cast(Blender, drawing.attributes).new(name, kind or _type_for(values), domain)


def _type_for(values: Array) -> str:
    by_width = {
        "f": {1: "FLOAT", 2: "FLOAT2", 3: "FLOAT_VECTOR", 4: "FLOAT_COLOR"},
        "i": {1: "INT", 2: "INT32_2D"},
        "b": {1: "BOOLEAN"},
    }
    return "INT8" if values.dtype == np.int8 else by_width[values.dtype.kind][int(np.prod(values.shape[1:]))]


def write_table(drawing: Geometry, table: AttributeTable) -> None:
    """In place of all strokes, in a Grease Pencil drawing or in new hair curves.

    The journal is not told: for a drawing that the file already had, use `Drawing.write`.
    """
    if isinstance(drawing, DrawingData):
        drawing.remove_strokes()
    if not len(table):  # adding no strokes would crash
        return
    table = table.with_curves(curve_type=table.curve("curve_type").astype(np.int8))
    _add_strokes(drawing, table)
    kept = table.points.keys() | table.curves.keys()
    for name in [item.name for item in drawing.attributes if item.name not in kept]:
        _drop_column(drawing, name)
    for domain, columns in (("POINT", table.points), ("CURVE", table.curves)):
        for name, values in columns.items():
            if name.startswith(WEIGHT):
                _put_weights(cast(DrawingData, drawing), name.removeprefix(WEIGHT), values)
            elif name != "curve_type":
                _put_column(drawing, name, domain, values, table.types.get(name))
    if isinstance(drawing, DrawingData):
        drawing.tag_positions_changed()


def _add_strokes(drawing: Geometry, table: AttributeTable) -> None:
    """Of the table's lengths and types."""
    if "nurbs_order" in table.curves:  # Blender 4.5 overruns its memory if this one is added to existing curves
        _ensure_column(drawing, "nurbs_order", "CURVE", table.curves["nurbs_order"], "INT8")
    add = drawing.add_strokes if isinstance(drawing, DrawingData) else drawing.add_curves
    add(table.runs.counts.tolist())
    # Blender keeps a count of each type, which a bare write would miss.
    kinds = table.curves["curve_type"]
    for kind in np.unique(kinds).tolist():
        drawing.set_types(type=_CURVE_TYPE_NAMES[kind], indices=np.flatnonzero(kinds == kind).tolist())


def _put_weights(drawing: DrawingData, group: str, weights: Array) -> None:
    if len(weighted := np.flatnonzero(weights)):
        drawing.set_vertex_weights(group, weighted.tolist(), weights[weighted].tolist())


def rewrite_last(drawing: DrawingData, table: AttributeTable, before: AttributeTable) -> None:
    """Put poly strokes in place of the last one, `before`, without touching the others. It must be a poly stroke."""
    index = len(drawing.curve_offsets) - 2

    def put_back() -> None:
        for name in (table.points.keys() | table.curves.keys()) - before.types.keys() - {"curve_type"}:
            _drop_column(drawing, name)
        _rewrite_from(drawing, index, before)

    on_rollback(put_back)
    _rewrite_from(drawing, index, table)


def _rewrite_from(drawing: DrawingData, index: int, table: AttributeTable) -> None:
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
