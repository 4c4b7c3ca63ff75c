"""The dip pen that is supplied when the artist names none, and the eraser of a sequence."""

import numpy as np
from bpy.types import Material, Mesh

from ...arrays import Floats
from ...geometry.vectors import normalize
from ..compat import Blender, blend
from ..data.materials import Colour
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
# The same for the eraser, whose radius is half its breadth. Its end reaches past the origin, to cover what it rubs out.
_ERASER_PROFILE = np.array(
    [(-0.05, 0), (-0.05, 0.07), (-0.035, 0.098), (0, 0.11), (0.17, 0.11), (0.17, 0.118), (0.5, 0.118), (0.5, 0)]
)
_RUBBER_BANDS = 4  # the rest is the sleeve
_ERASER_THICKNESS = 0.45  # of its breadth
_SQUARENESS = 0.4  # the power that makes a circle into a rectangle with round corners
_PINK = (0.62, 0.25, 0.27, 1.0)
_BLUE = (0.03, 0.09, 0.3, 1.0)
_MIDDLE_BRIGHTNESS = 1.6  # times its colour, where it faces the viewer
_NODE_SPACING = 200


def make_pen_mesh(axis: Floats) -> Mesh:
    """From its point at the origin to its end at `axis` (3,)."""
    _, _, directions = np.linalg.svd(axis[None])  # the first lies along the axis, and the others are square to it
    section = _make_circle() @ directions[1:] * np.linalg.norm(axis)
    colours: dict[str, Colour] = {"Pen Nib": _BRASS, "Pen Holder": _DARK_RED}
    return _make_mesh("Pen", _sweep(_PROFILE, section, axis), _NIB_BANDS, colours)


def make_eraser_mesh() -> Mesh:
    """Return a block that leans as the pen does, with its broad side to the viewer, who looks down z."""
    across = normalize(np.cross(LEAN, (0, 0, 1)))
    through = _ERASER_THICKNESS * normalize(np.cross(LEAN, across))
    circle = _make_circle()
    section = np.sign(circle) * np.abs(circle) ** _SQUARENESS @ np.array([across, through])
    vertices = _sweep(_ERASER_PROFILE, section, LEAN)
    vertices[:, 2] -= vertices[:, 2].min()  # it rests on the paper
    return _make_mesh("Eraser", vertices, _RUBBER_BANDS, {"Eraser Rubber": _PINK, "Eraser Sleeve": _BLUE})


def _make_mesh(name: str, vertices: Floats, tip_bands: int, colours: dict[str, Colour]) -> Mesh:
    """The first `tip_bands` of faces get the first of the two `colours`, which are named for their materials."""
    faces = _make_faces(len(vertices) // _SIDES)
    # Materials first: until an object takes the mesh, a failure would leave it behind.
    materials = [_make_material(*named) for named in colours.items()]
    mesh = blend().meshes.new(name)
    mesh.from_pydata(vertices.tolist(), [], faces)
    for material in materials:
        mesh.materials.append(material)
    is_tip = np.arange(len(faces)) < tip_bands * _SIDES
    mesh.polygons.foreach_set("material_index", np.where(is_tip, 0, 1).astype(np.int32))
    mesh.shade_smooth()
    return mesh


def _make_circle() -> Floats:
    """Return (sides, 2)."""
    angle = np.arange(_SIDES) * 2 * np.pi / _SIDES
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _sweep(profile: Floats, section: Floats, axis: Floats) -> Floats:
    """Return (rings * sides, 3): the `section` (sides, 3) at each height and radius of the `profile` (rings, 2)."""
    return np.concatenate([height * axis + radius * section for height, radius in profile])


def _make_faces(ring_count: int) -> list[list[int]]:
    faces = []
    for ring in range(ring_count - 1):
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
