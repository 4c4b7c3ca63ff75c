"""A bevelled or filled curve draws itself through a *tube*: a mesh object, which is what exporters look for.

Nodes see such a curve only as a mesh. So Draw On trims the hair curves of a helper, and the curve's own bevel is cut
to match. Where a modifier has rebuilt the bevel, the profile is swept anew. Tubes from before there was a helper are
hair curves themselves, and always sweep.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from bpy.types import Curve, Material, NodesModifier, NodeTree, Object

from ..compat import Blender, blend, has_input, present
from ..data.attribute_table import POLY, AttributeTable
from ..data.evaluation import as_polylines
from ..data.layering import lift_into_place
from ..data.modifiers import is_modified, read_modified
from ..data.nodes import (
    add_modifier,
    ensure_modifier,
    modifier_of,
    modifier_or_remains,
    move_to_top,
    remove_modifier,
    set_group,
    set_inputs,
)
from ..data.objects import delete, replace_data
from ..data.records import read_record, record
from ..data.splines import bevel_radius, read_curves
from ..data.stand_ins import bring_back, hide_behind, new_stand_in, settle, source_of, stand_ins_of
from ..data.tables import write_table
from ..data.wires import HAS_WIDTH
from ..journal import assign, change, discard, discard_if_unused, note_created
from ..schema import NODE_GROUP, TUBE, TUBE_LINES, TUBE_SLOT
from . import bevel_nodes, node_groups, solids
from .bevels import read_bevel

_Z_UP = 1  # a value of normal_mode
_RIBBON_DEPTH = 1e-4  # in extrusions: a curve that is only extruded still needs a profile with two sides
_MOTION_BLUR = ("use_motion_blur", "use_deform_motion", "motion_steps")


def new_tube(source: Object) -> Object:
    """Return an empty stand-in, which shows in the curve's place. `follow_source` fills it."""
    tube = new_stand_in(source, f"{source.name} Draw On", blend().meshes.new(source.name), TUBE)
    hide_behind(source, tube)
    if settings := getattr(source, "cycles", None):  # absent where Cycles is switched off
        change(getattr(tube, "cycles", settings), **{name: getattr(settings, name) for name in _MOTION_BLUR})
    return tube


def follow_source(tube: Object) -> None:
    """Take the curve's present shape, bevel and materials."""
    source = source_of(tube)
    if source is None or source.type not in ("CURVE", "FONT"):
        return
    curve: Blender = source.data  # the stubs give it every class of data
    settle(tube)
    lift_into_place(tube, source)
    is_solid = solids.is_solid(source)
    bevel = read_bevel(source) if tube.type == "MESH" and not is_solid else None
    _write_lines(tube, bevel.lines if bevel else _read_shape(source, curve))
    if is_solid or bevel:
        _copy_slots(source, tube)
    if is_solid:
        remove_modifier(tube, node_groups.TUBE)
    elif bevel:
        modifier = _ensure_group(tube, lambda own: has_input(own, bevel_nodes.CURVE), _ensure_bevel_group)
        inputs = {bevel_nodes.CURVE: source, bevel_nodes.PARTS: bevel.parts, bevel_nodes.LINE_COUNT: len(bevel.lines)}
        set_inputs(modifier, inputs)
    else:
        materials = [slot.material for slot in source.material_slots]
        modifier = _ensure_group(
            tube, partial(_sweeps_in, materials), lambda: note_created(node_groups.build_tube(materials))
        )
        set_inputs(modifier, _read_bevel(curve))


def put_lines_first(tube: Object) -> None:
    """Move the modifier that fetches a tube's lines above all others."""
    if modifier := modifier_of(tube, bevel_nodes.LINES_NODES):
        move_to_top(tube, modifier)


def _write_lines(tube: Object, lines: AttributeTable) -> None:
    """Give the tube these lines and no materials, in data that it shares with no duplicate."""
    data = note_created(blend().hair_curves.new(tube.name))
    write_table(data, lines)
    if tube.type == "CURVES":
        replace_data(tube, data)
        return
    replace_data(tube, note_created(blend().meshes.new(tube.name)))
    if helper := _find_own_helper(tube):
        replace_data(helper, data)
    else:
        helper = note_created(blend().objects.new(f"{tube.name} Lines", data))
        helper.hide_render = True  # Append puts it in the scene
        record(helper, kind=TUBE_LINES)
        record(tube, lines=helper)
    ensure_modifier(tube, bevel_nodes.LINES_NODES, bevel_nodes.build_lines, {bevel_nodes.LINES: helper})
    put_lines_first(tube)


def _find_own_helper(tube: Object) -> Object | None:
    """Return the helper that holds its lines, unless a duplicate uses that too."""
    helper: Object | None = read_record(tube, "lines")
    if helper is None or not helper.is_editable:
        return None
    source = source_of(tube)
    others = [other for other in stand_ins_of(source, TUBE) if other != tube] if source else []
    return None if any(read_record(other, "lines") == helper for other in others) else helper


def _copy_slots(source: Object, tube: Object) -> None:
    """The curve's mesh brings the materials of its data, but not those that are linked to the object."""
    data: Blender = tube.data
    for slot in source.material_slots:
        data.materials.append(slot.material)
    for slot, own in zip(source.material_slots, tube.material_slots, strict=False):
        if "OBJECT" in (slot.link, own.link):
            assign(own, link="OBJECT")
            assign(own, material=slot.material)


def _read_bevel(curve: Curve) -> dict[str, object]:
    """Return the inputs of the tube's node group."""
    uses_object = curve.bevel_mode == "OBJECT"
    profile = curve.bevel_object if uses_object else None
    depth = 0.0 if uses_object else curve.bevel_depth
    return {
        "Depth": depth or _RIBBON_DEPTH * curve.extrude,
        "Sides": 4 + 2 * curve.bevel_resolution,  # as Blender's own round bevel has
        "Extrude": curve.extrude,
        "Profile": profile,
        "Use Profile": profile is not None,
        "Caps": curve.use_fill_caps,
    }


def _read_lines(source: Object) -> AttributeTable:
    """After its modifiers, if they leave any. The radii are factors on the bevel."""
    if not (is_modified(source) and len(table := read_modified(source).table)):
        return read_curves(source)
    widths = np.where(table.runs.repeat(table.curve(HAS_WIDTH) > 0), bevel_radius(source) or 1.0, 1.0)
    return table.with_points(radius=(table.points["radius"] / widths).astype(np.float32))


def _read_shape(source: Object, curve: Curve) -> AttributeTable:
    table = _read_lines(source)
    lines = as_polylines(table)
    point_columns = {name: lines.points[name] for name in ("position", "radius")}
    curve_columns = {
        "curve_type": np.full(len(table), POLY),
        "cyclic": table.curve("cyclic"),
        TUBE_SLOT: table.curve("material_index"),
    }
    if curve.dimensions == "2D" or curve.twist_mode == "Z_UP":
        curve_columns["normal_mode"] = np.full(len(table), _Z_UP, np.int8)
    return AttributeTable(lines.runs, point_columns, curve_columns, {})


def _ensure_group(
    tube: Object, is_fit: Callable[[NodesModifier], bool], build: Callable[[], NodeTree]
) -> NodesModifier:
    """Return the modifier that makes a mesh of the lines, with a new group if its own is not fit."""
    modifier = modifier_of(tube, node_groups.TUBE)
    if modifier and modifier.node_group:
        if is_fit(modifier):
            return modifier
        set_inputs(modifier, {bevel_nodes.CURVE: None})
        discard_if_unused(modifier.node_group)
    tree = build()
    if modifier := modifier_or_remains(tube, node_groups.TUBE):
        set_group(modifier, tree)
        return modifier
    return add_modifier(tube, node_groups.TUBE, tree)


def _ensure_bevel_group() -> NodeTree:
    """Return the group that cuts a bevel, which all tubes share."""
    for tree in blend().node_groups:
        is_ours = tree.is_editable and tree.get(NODE_GROUP) == node_groups.TUBE
        if is_ours and bevel_nodes.CURVE in present(tree.interface).items_tree:
            return tree
    return note_created(bevel_nodes.build_bevel())


def _sweeps_in(materials: list[Material | None], modifier: Blender) -> bool:
    """Return whether the modifier sweeps a profile, and its group names just these materials."""
    sockets = [node.inputs["Material"] for node in modifier.node_group.nodes if node.type == "SET_MATERIAL"]
    return not has_input(modifier, bevel_nodes.CURVE) and [socket.default_value for socket in sockets] == materials


def remove_tube(tube: Object, heir: Object | None = None) -> Object:
    """The curve comes back, unless an `heir` has taken over. Returns whichever shows now."""
    if helper := _find_own_helper(tube):
        discard(helper)
        discard_if_unused(present(helper.data))
    heir = heir or bring_back(tube)
    remove_modifier(tube, bevel_nodes.LINES_NODES)
    remove_modifier(tube, node_groups.TUBE)
    delete(tube, heir)
    return heir
