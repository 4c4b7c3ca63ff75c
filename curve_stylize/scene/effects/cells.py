"""The helper that holds the cells of a draw-on's filled art, as the faces of a mesh."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from bpy.types import NodesModifier, Object

from ...arrays import Array, Floats
from ...geometry.runs import Runs
from ..compat import Blender, blend, get_input, has_input
from ..data.nodes import modifier_of, set_inputs
from ..data.objects import kind_of
from ..data.records import record
from ..data.tables import read_column
from ..journal import discard, discard_if_unused, note_created, on_rollback
from ..schema import CELL, CELLS, OURS
from . import paint_nodes
from .node_groups import DRAW_ON


@dataclass(frozen=True)
class Paint:
    """What the Draw On nodes need to paint an object's fills on."""

    runs: Runs
    corners: Floats
    """(corners, 3), in the space of the layer or of the solid"""
    time: Floats
    """(cells,)"""
    columns: Mapping[str, Array] = field(default_factory=dict)
    """Other attributes of the cells"""
    solid: Object | None = None
    """The curve or Text object that they are of, if they aren't of Grease Pencil"""


def write_cells(obj: Object, modifier: NodesModifier, paint: Paint | None) -> None:
    if paint is None:
        remove_cells(obj)
        return
    helper = _find_own_helper(obj)
    if helper is None:
        helper = note_created(blend().objects.new(f"{obj.name} Cells", note_created(blend().meshes.new("Cells"))))
        helper.hide_render = True  # Append puts it in the scene
        record(helper, kind=CELLS)
    else:  # it is filled in place, since handlers come here too, and an undo would free a new one
        on_rollback(partial(_fill, helper.data, *_read(helper.data)))
    runs = paint.runs
    columns = {CELL: np.column_stack([paint.time, runs.first, runs.counts]), **paint.columns}
    _fill(helper.data, runs.first, paint.corners, columns)
    set_inputs(modifier, {paint_nodes.CELLS: helper, paint_nodes.SOLID: paint.solid})


def read_cells(obj: Object) -> Paint | None:
    """Return the cells that its draw-on shows, if it paints anything on."""
    helper: Blender = _helper_of(obj)
    if helper is None or CELL not in helper.data.attributes:
        return None
    first_corners, corners, columns = _read(helper.data)
    runs = Runs(np.append(first_corners, len(corners)).astype(int))
    return Paint(runs, corners.astype(float), columns[CELL][:, 0].astype(float))


def remove_cells(obj: Object) -> None:
    if helper := _find_own_helper(obj):
        discard(helper)
        discard_if_unused(helper.data)
    if modifier := modifier_of(obj, DRAW_ON):  # Blender 5.2 would go on counting a removed modifier as a user
        set_inputs(modifier, {paint_nodes.CELLS: None, paint_nodes.SOLID: None})


def _helper_of(obj: Object) -> Object | None:
    modifier = modifier_of(obj, DRAW_ON)
    helper = get_input(modifier, paint_nodes.CELLS) if modifier and has_input(modifier, paint_nodes.CELLS) else None
    return helper if kind_of(helper) == CELLS else None


def _find_own_helper(obj: Object) -> Blender:
    """None if it has none, or shares that with a duplicate."""
    helper = _helper_of(obj)
    if helper is None or not helper.is_editable:
        return None
    is_shared = helper.users > 1 and any(other != obj and _helper_of(other) == helper for other in blend().objects)
    return None if is_shared else helper


def _read(mesh: Blender) -> tuple[Array, Floats, dict[str, Array]]:
    """Return what `_fill` was given."""
    first_corners = np.zeros(len(mesh.polygons), np.int32)
    mesh.polygons.foreach_get("loop_start", first_corners)
    columns = {item.name: read_column(item) for item in mesh.attributes if item.name.startswith(OURS)}
    return first_corners, read_column(mesh.attributes["position"]), columns


def _fill(mesh: Blender, first_corners: Array, corners: Floats, columns: Mapping[str, Array]) -> None:
    """Each face has vertices of its own, in order. The `columns` are (faces,) or (faces, 3)."""
    mesh.clear_geometry()
    mesh.vertices.add(len(corners))
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(first_corners))
    mesh.vertices.foreach_set("co", corners.astype(np.float32).ravel())
    mesh.loops.foreach_set("vertex_index", np.arange(len(corners), dtype=np.int32))
    mesh.polygons.foreach_set("loop_start", first_corners.astype(np.int32))
    mesh.update(calc_edges=True)
    mesh.shade_flat()
    for name, values in columns.items():
        kind, item = ("FLOAT", "value") if values.ndim == 1 else ("FLOAT_VECTOR", "vector")
        mesh.attributes.new(name, kind, "FACE").data.foreach_set(item, values.astype(np.float32).ravel())
