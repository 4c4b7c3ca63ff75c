"""Real materials in the colours of Grease Pencil's. Drivers that need no Python keep the colours in step."""

from typing import NamedTuple

import numpy as np
from bpy.types import Material

from ...arrays import Floats
from ..compat import Blender, blend, present
from ..data.materials import INK
from ..data.twins import drive_by_material
from ..journal import note_created
from ..schema import BODY_OPACITY, BODY_PAINT, BODY_TINT

FINISHES = {
    "SATIN": "Lit by the scene, with a soft shine",
    "MATTE": "Lit by the scene, with no shine",
    "NEON": "Gives off light in the ink's color. Black ink glows pink",
    "INK": "The ink's own flat color, whatever the light",
}
_ROUGHNESS = {"SATIN": 0.4, "MATTE": 1.0, "NEON": 0.3, "INK": 1.0}
_NEON_STRENGTH = 4.0  # lights a wall behind it, and keeps its hue in Blender's default view transform
_NEON_FILL_STRENGTH = 0.6  # a fill as bright as its line would swallow that
_BLACK = 0.05  # the linear value under which an ink has no hue to glow in
_NEON_PINK = (1.0, 0.02, 0.2, 1.0)
_NODE_SPACING = 200  # in the node editor's units
_MIX_FACTOR, _MIX_A, _MIX_B, _MIX_RESULT = 0, 6, 7, 2  # the Mix node's sockets for colours share names with others


class Paint(NamedTuple):
    """One of the two colours of a Grease Pencil material. Strokes with no material are black."""

    material: Material | None
    is_fill: bool

    @property
    def name(self) -> str:
        return (self.material.name if self.material else "Ink") + " Fill" * self.is_fill

    @property
    def setting(self) -> str:
        return "fill_color" if self.is_fill else "color"

    @property
    def colour(self) -> tuple[float, ...]:
        return tuple(getattr(self.material.grease_pencil, self.setting)) if self.material else INK


def paint_of(material: Material | None) -> tuple[Paint, str] | None:
    """Return the paint and the finish that we made a material for, or None if it is the artist's."""
    made = material.get(BODY_PAINT) if material else None
    return (Paint(made.get("material"), bool(made["is_fill"])), made["finish"]) if made else None


def ensure_material(paint: Paint, finish: str) -> Material:
    """Return the material for a paint in a finish. All bodies share it."""
    for material in blend().materials:
        if material.is_editable and paint_of(material) == (paint, finish):
            return material
    material, shader = new_surface(f"{paint.name} {finish.title()}", paint.colour, finish, paint.is_fill)
    source = {"material": paint.material} if paint.material else {}
    material[BODY_PAINT] = {**source, "is_fill": paint.is_fill, "finish": finish}
    _link_colour(material, shader, paint, finish)
    return material


def colour_input(shader: Blender, finish: str) -> Blender:
    """Return the input of a Principled BSDF that shows the colour in this finish."""
    return shader.inputs["Emission Color" if finish in ("NEON", "INK") else "Base Color"]


def new_surface(name: str, colour: tuple[float, ...], finish: str, is_fill: bool) -> tuple[Blender, Blender]:
    """Return a material of one colour, which every exporter understands, and its Principled BSDF."""
    material: Blender = note_created(blend().materials.new(name))
    if material.node_tree is None:
        material.use_nodes = True
    material.diffuse_color = colour
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = (0, 0, 0, 1)
    shader.inputs["Roughness"].default_value = _ROUGHNESS[finish]
    shader.inputs["Alpha"].default_value = colour[3]
    colour_input(shader, finish).default_value = (*colour[:3], 1)
    if finish == "NEON":
        shader.inputs["Emission Strength"].default_value = _NEON_FILL_STRENGTH if is_fill else _NEON_STRENGTH
    elif finish == "INK":
        shader.inputs["Emission Strength"].default_value = 1
    if finish in ("INK", "MATTE"):
        shader.inputs["Specular IOR Level"].default_value = 0
    return material, shader


def mix_colours(paint: Paint, finish: str, tint: Floats, opacity: Floats) -> Floats:
    """Return (n, 4): the colours that a body's shader shows for a `tint` (n, 4) and an `opacity` (n,)."""
    colour = np.array(paint.colour)
    mixed = colour[:3] + tint[:, 3:] * (tint[:, :3] - colour[:3])
    if finish == "NEON":
        value = mixed.max(axis=1, keepdims=True)
        mixed = np.where(value < _BLACK, _NEON_PINK[:3], mixed / np.maximum(value, _BLACK))
    return np.column_stack([mixed, (opacity * colour[3]).clip(0, 1)])


def _link_colour(material: Blender, shader: Blender, paint: Paint, finish: str) -> None:
    """Have the shader show the paint's colour under the vertex colours, as `mix_colours` does."""
    tree = material.node_tree

    def add(kind: str, inputs: dict[int | str, Blender], **properties: object) -> Blender:
        node = tree.nodes.new(f"ShaderNode{kind}")
        node.location = -_NODE_SPACING * (12 - len(tree.nodes)), _NODE_SPACING * (len(tree.nodes) % 2)
        for name, value in properties.items():
            setattr(node, name, value)
        for socket, value in inputs.items():
            if hasattr(value, "is_output"):
                tree.links.new(value, node.inputs[socket])
            else:
                node.inputs[socket].default_value = value
        return node

    tint = add("VertexColor", {}, layer_name=BODY_TINT).outputs  # an Attribute node's alpha crashes USD export
    mix = add("Mix", {_MIX_FACTOR: tint["Alpha"], _MIX_A: paint.colour, _MIX_B: tint["Color"]}, data_type="RGBA")
    opacity = add("Attribute", {}, attribute_name=BODY_OPACITY).outputs[2]
    alpha = add("Math", {0: opacity, 1: paint.colour[3]}, operation="MULTIPLY")
    colour = mix.outputs[_MIX_RESULT]
    if finish == "NEON":
        hue, saturation, value = add("SeparateColor", {0: colour}, mode="HSV").outputs
        bright = add("CombineColor", {0: hue, 1: saturation, 2: 1.0}, mode="HSV").outputs[0]
        is_black = add("Math", {0: value, 1: _BLACK}, operation="LESS_THAN").outputs[0]
        glow = add("Mix", {_MIX_FACTOR: is_black, _MIX_A: bright, _MIX_B: _NEON_PINK}, data_type="RGBA")
        colour = glow.outputs[_MIX_RESULT]
        # An exporter that can't follow the nodes takes this value.
        colour_input(shader, finish).default_value = mix_colours(paint, finish, np.zeros((1, 4)), np.ones(1))[0]
    tree.links.new(colour, colour_input(shader, finish))
    tree.links.new(alpha.outputs[0], shader.inputs["Alpha"])
    if paint.material:
        for curves in (mix.inputs[_MIX_A].driver_add("default_value"), material.driver_add("diffuse_color")):
            for channel, curve in enumerate(curves):
                _drive(curve, paint, channel)
        _drive(alpha.inputs[1].driver_add("default_value"), paint, 3)


def _drive(curve: Blender, paint: Paint, channel: int) -> None:
    drive_by_material(curve, present(paint.material), f"grease_pencil.{paint.setting}[{channel}]")
