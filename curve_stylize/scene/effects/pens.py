"""A pen that stays on the tip however the progress is retimed: it is shrinkwrapped to a mesh of one moving vertex."""

import numpy as np

from ...animation.schedule import pen_path
from ...arrays import Floats, Ints
from ...strokes import Strokes
from ..compat import Blender, blend, input_path, set_inputs
from ..data.conversion import Space
from ..data.nodes import ensure_modifier, modifier_of, remove_modifier
from ..data.objects import child_of_kind, delete, kind_of, new_child
from ..data.tables import write_column
from . import node_groups

PEN_PATH, _PEN = "pen path", "pen"
_FOLLOW = "Follow Pen Tip"


def add_pen(obj: Blender, pen: Blender | None, extent: float, axes: Floats) -> None:
    """Without a `pen`, one is supplied, leaning out of the drawing, whose plane has these `axes`."""
    remove_pen(obj, keep=pen)
    helper = new_child(obj, f"{obj.name} Pen Path", blend().meshes.new("Pen Path"), PEN_PATH)
    helper.hide_render = helper.hide_select = True
    modifier = ensure_modifier(helper, node_groups.PEN_TIP, node_groups.pen_tip, {})
    driver = helper.driver_add(input_path(modifier, "Progress")).driver
    driver.type = "AVERAGE"  # no Python, so it plays with scripts off
    target = driver.variables.new().targets[0]
    target.id, target.data_path = obj, input_path(modifier_of(obj, node_groups.DRAW_ON), "Progress")
    if pen is None:
        lean, space = np.array([0.45, 0.65, 0.6]) @ axes, Space.of(obj)
        pen = new_child(obj, "Pen", _pen_mesh(space.vectors_to_local(0.3 * extent * lean)), _PEN)
    follow = pen.constraints.new("SHRINKWRAP")
    follow.name, follow.target, follow.shrinkwrap_type = _FOLLOW, helper, "NEAREST_VERTEX"


def lay_path(helper: Blender, tip: Strokes, order: Ints, up: Floats, rate: float) -> None:
    time, places = pen_path(tip, order, up)
    time, places, mesh = np.append(0, time), np.vstack([places[:1], places]), helper.data
    mesh.clear_geometry()
    mesh.vertices.add(len(time))
    mesh.edges.add(len(time) - 1)
    mesh.vertices.foreach_set("co", np.column_stack([time, 0 * time, 0 * time]).astype(np.float32).ravel())
    mesh.edges.foreach_set("vertices", np.arange(1, 2 * len(time) - 1, dtype=np.int32) // 2)
    write_column(mesh, node_groups.PLACE, "POINT", Space.of(helper.parent).to_local(places))
    mesh.update()
    set_inputs(modifier_of(helper, node_groups.PEN_TIP), {"Rate": rate})


def remove_pen(obj: Blender, keep: Blender | None = None) -> None:
    if (helper := child_of_kind(obj, PEN_PATH)) is None:
        return
    for pen in list(blend().objects):
        for follow in [item for item in pen.constraints if item.type == "SHRINKWRAP" and item.target == helper]:
            pen.constraints.remove(follow)
        if kind_of(pen) == _PEN and pen.parent == obj and pen != keep:
            delete(pen)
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
    mesh = blend().meshes.new("Pen")
    mesh.from_pydata(vertices.reshape(-1, 3).tolist(), [], faces)
    for name, colour in (("Pen Nib", (0.8, 0.55, 0.12, 1)), ("Pen Holder", (0.35, 0.03, 0.02, 1))):
        material = blend().materials.new(name)
        material.diffuse_color = colour
        for node in material.node_tree.nodes if material.node_tree else ():
            if node.type == "BSDF_PRINCIPLED":
                node.inputs[0].default_value = colour
        mesh.materials.append(material)
    mesh.polygons.foreach_set("material_index", (np.arange(len(faces)) >= 32).astype(np.int32))
    return mesh
