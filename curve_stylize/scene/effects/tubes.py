"""A bevelled curve draws itself through hair curves that sweep its profile, since nodes see it only as a mesh."""

import numpy as np

from ..compat import Blender, blend
from ..data.evaluation import as_polylines
from ..data.nodes import add_modifier, modifier_of, modifier_or_remains, remove_modifier, set_group, set_inputs
from ..data.objects import delete, replace_data
from ..data.splines import read_curves
from ..data.stand_ins import bring_back, hide_behind, new_stand_in, settle, source_of
from ..data.tables import POLY, AttributeTable, write_table
from ..journal import discard_if_unused, note_created
from ..schema import TUBE, TUBE_SLOT
from . import node_groups

_Z_UP = 1  # a value of normal_mode
_RIBBON_DEPTH = 1e-4  # in extrusions: a curve that is only extruded still needs a profile with two sides


def new_tube(source: Blender) -> Blender:
    tube = new_stand_in(source, f"{source.name} Draw On", blend().hair_curves.new(source.name), TUBE)
    hide_behind(source, tube)
    return tube


def follow_source(tube: Blender) -> None:
    """Take the curve's present shape, bevel and materials."""
    source = source_of(tube)
    if source is None or source.type != "CURVE":
        return
    settle(tube)
    _copy_shape(source, tube)
    curve = source.data
    profile = curve.bevel_object if curve.bevel_mode == "OBJECT" else None
    depth = 0.0 if curve.bevel_mode == "OBJECT" else curve.bevel_depth
    inputs = {
        "Depth": depth or _RIBBON_DEPTH * curve.extrude,
        "Sides": 4 + 2 * curve.bevel_resolution,
        "Extrude": curve.extrude,
        "Profile": profile,
        "Use Profile": profile is not None,
        "Caps": curve.use_fill_caps,
    }
    set_inputs(_sweep_with(tube, [slot.material for slot in source.material_slots]), inputs)


def _copy_shape(source: Blender, tube: Blender) -> None:
    table = read_curves(source)
    lines = as_polylines(table)
    curves = {
        "curve_type": np.full(len(table), POLY),
        "cyclic": table.curve("cyclic"),
        TUBE_SLOT: table.curve("material_index"),
    }
    if source.data.dimensions == "2D" or source.data.twist_mode == "Z_UP":
        curves["normal_mode"] = np.full(len(table), _Z_UP, np.int8)
    data = note_created(blend().hair_curves.new(tube.name))
    write_table(
        data, AttributeTable(lines.runs, {name: lines.points[name] for name in ("position", "radius")}, curves, {})
    )
    replace_data(tube, data)


def _sweep_with(tube: Blender, materials: list[Blender]) -> Blender:
    """The modifier that sweeps the profile. Its group names the materials, so other materials need a new one."""
    modifier = modifier_of(tube, node_groups.TUBE)
    if modifier:
        nodes = [node for node in modifier.node_group.nodes if node.type == "SET_MATERIAL"]
        if [node.inputs["Material"].default_value for node in nodes] == materials:
            return modifier
        discard_if_unused(modifier.node_group)
    tree = note_created(node_groups.tube(materials))
    if modifier := modifier_or_remains(tube, node_groups.TUBE):
        set_group(modifier, tree)
        return modifier
    return add_modifier(tube, node_groups.TUBE, tree)


def remove_tube(tube: Blender, heir: Blender | None = None) -> Blender:
    """The curve comes back, unless an `heir` has taken over. Returns whichever shows now."""
    heir = heir or bring_back(tube)
    remove_modifier(tube, node_groups.TUBE)
    delete(tube, heir)
    return heir
