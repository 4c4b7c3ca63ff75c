"""A bevelled curve draws itself through hair curves that sweep its profile, since nodes see it only as a mesh."""

import numpy as np
from bpy.types import Curve, Material, NodesModifier, NodeTree, Object

from ..compat import Blender, blend
from ..data.attribute_table import POLY, AttributeTable
from ..data.evaluation import as_polylines
from ..data.modifiers import is_modified, read_modified
from ..data.nodes import add_modifier, modifier_of, modifier_or_remains, remove_modifier, set_group, set_inputs
from ..data.objects import delete, replace_data
from ..data.splines import bevel_radius, read_curves
from ..data.stand_ins import bring_back, hide_behind, new_stand_in, settle, source_of
from ..data.tables import write_table
from ..data.wires import HAS_WIDTH
from ..journal import assign, discard_if_unused, note_created
from ..schema import TUBE, TUBE_SLOT
from . import node_groups, solids

_Z_UP = 1  # a value of normal_mode
_RIBBON_DEPTH = 1e-4  # in extrusions: a curve that is only extruded still needs a profile with two sides


def new_tube(source: Object) -> Object:
    """Return an empty stand-in, which shows in the curve's place. `follow_source` fills it."""
    tube = new_stand_in(source, f"{source.name} Draw On", blend().hair_curves.new(source.name), TUBE)
    hide_behind(source, tube)
    return tube


def follow_source(tube: Object) -> None:
    """Take the curve's present shape, bevel and materials."""
    source = source_of(tube)
    if source is None or source.type not in ("CURVE", "FONT"):
        return
    curve: Blender = source.data  # the stubs give it every class of data
    settle(tube)
    _copy_shape(source, curve, tube)
    if solids.is_solid(source):
        remove_modifier(tube, node_groups.TUBE)
        _copy_slots(source, tube)
        return
    modifier = _ensure_sweep(tube, [slot.material for slot in source.material_slots])
    set_inputs(modifier, _read_bevel(curve))


def _copy_slots(source: Object, tube: Object) -> None:
    """A solid's mesh brings the materials of its data, but not those that are linked to the object."""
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


def _copy_shape(source: Object, curve: Curve, tube: Object) -> None:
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
    data = note_created(blend().hair_curves.new(tube.name))
    write_table(data, AttributeTable(lines.runs, point_columns, curve_columns, {}))
    replace_data(tube, data)


def _ensure_sweep(tube: Object, materials: list[Material | None]) -> NodesModifier:
    """Return the modifier that sweeps the profile. Its group names the materials, so others need a new group."""
    modifier = modifier_of(tube, node_groups.TUBE)
    if modifier and modifier.node_group:
        if _materials_set_by(modifier.node_group) == materials:
            return modifier
        discard_if_unused(modifier.node_group)
    tree = note_created(node_groups.build_tube(materials))
    if modifier := modifier_or_remains(tube, node_groups.TUBE):
        set_group(modifier, tree)
        return modifier
    return add_modifier(tube, node_groups.TUBE, tree)


def _materials_set_by(tree: NodeTree) -> list[Material | None]:
    # The stubs give sockets only their base class, which has no value.
    sockets: list[Blender] = [node.inputs["Material"] for node in tree.nodes if node.type == "SET_MATERIAL"]
    return [socket.default_value for socket in sockets]


def remove_tube(tube: Object, heir: Object | None = None) -> Object:
    """The curve comes back, unless an `heir` has taken over. Returns whichever shows now."""
    heir = heir or bring_back(tube)
    remove_modifier(tube, node_groups.TUBE)
    delete(tube, heir)
    return heir
