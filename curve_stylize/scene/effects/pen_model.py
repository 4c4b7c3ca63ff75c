"""The dip pen that is supplied when the artist names none."""

import numpy as np
from bpy.types import Material, Mesh

from ...arrays import Floats
from ..compat import Blender, blend
from ..journal import note_created

LEAN = np.array([0.45, 0.65, 0.6])
"""A pen's axis, of about unit length: right, up and out of the drawing, as in a right hand."""

# Its rings from the point to the end: the height and the radius of each, as fractions of its length.
_PROFILE = np.array(
    [(0, 0), (0.1, 0.022), (0.1, 0.027), (0.16, 0.036), (0.34, 0.03), (0.36, 0.04), (0.97, 0.026), (1, 0)]
)
_SIDES = 16
_NIB_BANDS = 2  # of faces, from the point; the rest is the holder
_BRASS = (0.3, 0.17, 0.03, 1.0)  # dark enough to show on white paper
_DARK_RED = (0.35, 0.03, 0.02, 1.0)
_MIDDLE_BRIGHTNESS = 1.6  # times its colour, where it faces the viewer
_NODE_SPACING = 200


def make_pen_mesh(axis: Floats) -> Mesh:
    """From its point at the origin to its end at `axis` (3,)."""
    faces = _make_faces()
    # Materials first: until an object takes the mesh, a failure would leave it behind.
    materials = [_make_material("Pen Nib", _BRASS), _make_material("Pen Holder", _DARK_RED)]
    mesh = blend().meshes.new("Pen")
    mesh.from_pydata(_make_vertices(axis).tolist(), [], faces)
    for material in materials:
        mesh.materials.append(material)
    is_nib = np.arange(len(faces)) < _NIB_BANDS * _SIDES
    mesh.polygons.foreach_set("material_index", np.where(is_nib, 0, 1).astype(np.int32))
    mesh.shade_smooth()
    return mesh


def _make_vertices(axis: Floats) -> Floats:
    """Return (rings * sides, 3)."""
    _, _, directions = np.linalg.svd(axis[None])  # the first lies along the axis, and the others are square to it
    across = directions[1:] * np.linalg.norm(axis)
    angle = np.arange(_SIDES) * 2 * np.pi / _SIDES
    circle = np.column_stack([np.cos(angle), np.sin(angle)]) @ across
    return np.concatenate([height * axis + radius * circle for height, radius in _PROFILE])


def _make_faces() -> list[list[int]]:
    faces = []
    for ring in range(len(_PROFILE) - 1):
        for side in range(_SIDES):
            corner = ring * _SIDES + side
            beside = ring * _SIDES + (side + 1) % _SIDES
            faces.append([corner, beside, beside + _SIDES, corner + _SIDES])
    return faces


def _make_material(name: str, colour: tuple[float, ...]) -> Material:
    """Return one that is unlit, as ink is, and darker toward its edges. So it looks round in a scene with no lamp."""
    material = note_created(blend().materials.new(name))
    material.diffuse_color = colour
    if material.node_tree is None:
        material.use_nodes = True
    tree: Blender = material.node_tree
    tree.nodes.clear()
    facing = tree.nodes.new("ShaderNodeLayerWeight")
    brightness = tree.nodes.new("ShaderNodeMapRange")
    brightness.inputs["To Min"].default_value = _MIDDLE_BRIGHTNESS
    brightness.inputs["To Max"].default_value = 0
    emission = tree.nodes.new("ShaderNodeEmission")
    emission.inputs["Color"].default_value = colour
    output = tree.nodes.new("ShaderNodeOutputMaterial")
    tree.links.new(facing.outputs["Facing"], brightness.inputs["Value"])
    tree.links.new(brightness.outputs["Result"], emission.inputs["Strength"])
    tree.links.new(emission.outputs[0], output.inputs["Surface"])
    for column, node in enumerate(tree.nodes):
        node.location = _NODE_SPACING * column, 0
    return material
