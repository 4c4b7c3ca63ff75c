"""A pen that stays on the tip however the progress is retimed: it is shrinkwrapped to a mesh of one moving vertex."""

from functools import partial

import numpy as np

from ...animation.schedule import pen_path
from ...arrays import Floats, Ints
from ...strokes import Strokes
from ..compat import Blender, blend, has_input, input_path
from ..data.conversion import Space
from ..data.keyframes import add_driver, find_driver
from ..data.nodes import ensure_modifier, modifier_of, remove_modifier
from ..data.objects import child_of_kind, delete, kind_of, make_single_user, new_child
from ..data.tables import read_column
from ..journal import assign, discard_part, is_discarded, note_created, on_rollback
from ..schema import PEN, PEN_PATH, PEN_PLACE
from . import node_groups

_FOLLOW = "Follow Pen Tip"
_LEAN = np.array([0.45, 0.65, 0.6])  # right, up and out of the drawing, as in a right hand
_LENGTH = 0.3  # of the supplied pen, in the drawing's extents


def _followers(helper: Blender | None) -> list[tuple[Blender, Blender]]:
    """Each pen that follows the helper, with its constraint."""
    return [
        (pen, follow)
        for pen in (blend().objects if helper else ())
        for follow in pen.constraints
        if follow.type == "SHRINKWRAP" and follow.target == helper and not is_discarded(follow)
    ]


def pen_of(obj: Blender) -> Blender | None:
    return next((pen for pen, _ in _followers(child_of_kind(obj, PEN_PATH))), None)


def add_pen(obj: Blender, pen: Blender | None, extent: float, axes: Floats) -> None:
    """Without a `pen`, one is supplied, leaning out of the drawing, whose plane has these `axes`."""
    present = pen_of(obj)
    if present is not None and (present == pen if pen else kind_of(present) == PEN):
        return
    remove_pen(obj, keep=pen)
    helper = new_child(obj, f"{obj.name} Pen Path", blend().meshes.new("Pen Path"), PEN_PATH)
    helper.hide_render = True
    helper.hide_select = True
    if pen is None:
        axis = Space.of(obj).vectors_to_local(_LENGTH * extent * _LEAN @ axes)
        pen = new_child(obj, "Pen", _pen_mesh(axis), PEN)
    _constrain(pen, helper)


def _constrain(pen: Blender, helper: Blender) -> None:
    on_rollback(partial(setattr, pen.constraints, "active", pen.constraints.active))
    follow = pen.constraints.new("SHRINKWRAP")
    on_rollback(partial(pen.constraints.remove, follow))
    follow.name = _FOLLOW
    follow.target = helper
    follow.shrinkwrap_type = "NEAREST_VERTEX"


def lay_path(helper: Blender, tip: Strokes, order: Ints, up: Floats, rate: float) -> None:
    """Whatever has been deleted from the helper is made again."""
    time, places = pen_path(tip, order, up)
    time = np.append(0, time)
    places = Space.of(helper.parent).to_local(np.vstack([places[:1], places]))
    make_single_user(helper)
    # The mesh is filled in place. Handlers come here too, and an undo would free a new one from under its object.
    mesh = helper.data
    if PEN_PLACE in mesh.attributes:
        before = read_column(mesh.attributes["position"])[:, 0], read_column(mesh.attributes[PEN_PLACE])
        on_rollback(partial(_fill_path, mesh, *before))
    else:
        on_rollback(mesh.clear_geometry)
    _fill_path(mesh, time, places)
    _drive(helper, ensure_modifier(helper, node_groups.PEN_TIP, node_groups.pen_tip, {"Rate": rate}))


def _fill_path(mesh: Blender, time: Floats, places: Floats) -> None:
    """A line whose x is time, with the pen's place on each vertex."""
    mesh.clear_geometry()
    mesh.vertices.add(len(time))
    mesh.edges.add(len(time) - 1)
    mesh.vertices.foreach_set("co", np.column_stack([time, 0 * time, 0 * time]).astype(np.float32).ravel())
    mesh.edges.foreach_set("vertices", np.arange(1, 2 * len(time) - 1, dtype=np.int32) // 2)
    mesh.attributes.new(PEN_PLACE, "FLOAT_VECTOR", "POINT").data.foreach_set("vector", places.astype("f").ravel())
    mesh.update()


def _drive(helper: Blender, modifier: Blender) -> None:
    """Make the helper's progress follow that of its parent's draw-on."""
    leader = modifier_of(helper.parent, node_groups.DRAW_ON)
    if not (has_input(modifier, "Progress") and has_input(leader, "Progress")):
        return
    path = input_path(modifier, "Progress")
    if curve := find_driver(helper, path):
        for variable in curve.driver.variables[:1]:
            assign(variable.targets[0], id=helper.parent, data_path=input_path(leader, "Progress"))
    else:
        target = add_driver(helper, path).driver.variables.new().targets[0]
        target.id = helper.parent
        target.data_path = input_path(leader, "Progress")


def remove_pen(obj: Blender, keep: Blender | None = None) -> None:
    helper = child_of_kind(obj, PEN_PATH)
    for pen, follow in _followers(helper):
        discard_part(follow, pen.constraints.remove)
    if (supplied := child_of_kind(obj, PEN)) and supplied != keep:
        delete(supplied)
    if helper:
        remove_modifier(helper, node_groups.PEN_TIP)
        delete(helper)


def _pen_mesh(axis: Floats) -> Blender:
    """From its point at the origin to its end at `axis`."""
    height, radius = np.array(
        [[0, 0.1, 0.1, 0.16, 0.34, 0.36, 0.97, 1], [0, 0.022, 0.027, 0.036, 0.03, 0.04, 0.026, 0]]
    )
    across = np.linalg.svd(axis[None])[2][1:] * np.linalg.norm(axis)
    angle = np.arange(16) * np.pi / 8
    vertices = height[:, None, None] * axis + radius[:, None, None] * (
        np.column_stack([np.cos(angle), np.sin(angle)]) @ across
    )
    faces = [
        [16 * ring + side, 16 * ring + (side + 1) % 16, 16 * ring + 16 + (side + 1) % 16, 16 * ring + 16 + side]
        for ring in range(7)
        for side in range(16)
    ]
    materials = []
    for name, colour in (("Pen Nib", (0.8, 0.55, 0.12, 1)), ("Pen Holder", (0.35, 0.03, 0.02, 1))):
        material = note_created(blend().materials.new(name))
        material.diffuse_color = colour
        for node in material.node_tree.nodes if material.node_tree else ():
            if node.type == "BSDF_PRINCIPLED":
                node.inputs[0].default_value = colour
        materials.append(material)
    mesh = blend().meshes.new("Pen")
    mesh.from_pydata(vertices.reshape(-1, 3).tolist(), [], faces)
    for material in materials:
        mesh.materials.append(material)
    mesh.polygons.foreach_set("material_index", (np.arange(len(faces)) >= 32).astype(np.int32))
    return mesh
