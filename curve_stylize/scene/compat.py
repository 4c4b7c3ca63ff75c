"""What differs between Blender versions."""

from typing import TYPE_CHECKING, Any, TypeVar, cast

import bpy
from bpy.types import BlendData, Brush, ImageFormatSettings, NodesModifier

from ..errors import StylizeError

Blender = Any
"""A value of Blender's that may be of any type, or whose stub is wrong. Use the types of `bpy.types` where they fit."""

if TYPE_CHECKING:  # the stubs are those of 4.5, where `GreasePencil` is the data of annotations
    GreasePencilData = bpy.types.GreasePencilv3

    class Context(bpy.types.Context):
        """The stubs make every member optional. These are there wherever our code reads them."""

        scene: bpy.types.Scene
        view_layer: bpy.types.ViewLayer
        collection: bpy.types.Collection
        preferences: bpy.types.Preferences
        window_manager: bpy.types.WindowManager
        window: bpy.types.Window
        workspace: bpy.types.WorkSpace
        area: bpy.types.Area
        region: bpy.types.Region

else:
    Context = bpy.types.Context
    GreasePencilData = getattr(bpy.types, "GreasePencilv3", bpy.types.GreasePencil)
Layer = bpy.types.GreasePencilLayer
Frame = bpy.types.GreasePencilFrame
"""A key of a layer."""
DrawingData = bpy.types.GreasePencilDrawing
"""The strokes that a key shows."""

HAS_FILL_IDS = bpy.app.version >= (5, 1)
"""Whether strokes, rather than materials, say what is filled."""
IMAGE_SHADER_TAKES_SRGB = bpy.app.version >= (5, 0)
"""Whether the built-in shader decodes a picture's colours itself, or must be given linear ones."""


_Value = TypeVar("_Value")


def present(value: _Value | None) -> _Value:
    """For a value that the stubs make optional, but that can't be None here."""
    assert value is not None
    return value


def blend() -> BlendData:
    return bpy.data


def context() -> Context:
    return cast(Context, bpy.context)


def grease_pencils() -> "bpy.types.BlendDataGreasePencilsV3":
    name = "grease_pencils_v3" if hasattr(bpy.data, "grease_pencils_v3") else "grease_pencils"
    return getattr(bpy.data, name)


def has_item(owner: Blender, name: str) -> bool:
    """Whether it has that custom property. The stubs lack the `in` operator."""
    return name in owner


def modifier_input(modifier: NodesModifier, name: str) -> tuple[Blender, str]:
    """What holds an input of a Geometry Nodes modifier, and the input's path on that."""
    tree: Blender = modifier.node_group
    if not has_input(modifier, name):
        raise StylizeError(f"The node group {tree.name} has lost its input {name}. Delete the group, and try again")
    socket = tree.interface.items_tree[name].identifier
    if hasattr(modifier, "properties"):
        return getattr(modifier.properties.inputs, socket), "value"
    return modifier, f'["{socket}"]'


def _item_name(path: str) -> str:
    return path.removeprefix('["').removesuffix('"]')


def stored_inputs(modifier: NodesModifier) -> dict[str, Any]:
    """Blender 4.5 keeps inputs as custom properties. They outlive a deleted group, but not a change of group."""
    return {} if hasattr(modifier, "properties") else dict(modifier.items())


def has_input(modifier: NodesModifier, name: str) -> bool:
    tree = modifier.node_group
    return tree is not None and name in present(tree.interface).items_tree


def get_input(modifier: NodesModifier, name: str) -> Any:
    holder, path = modifier_input(modifier, name)
    return modifier.get(_item_name(path)) if holder == modifier else holder.value


def put_input(modifier: NodesModifier, name: str, value: Any) -> None:
    """The journal is not told: see `nodes.set_inputs`."""
    holder, path = modifier_input(modifier, name)
    if holder == modifier:
        modifier[_item_name(path)] = value
    else:
        holder.value = value
    present(modifier.id_data).update_tag()


def input_path(modifier: NodesModifier, name: str) -> str:
    holder, path = modifier_input(modifier, name)
    return str(modifier.path_from_id() + path if holder == modifier else holder.path_from_id(path))


def resample_as_evaluated(node: Blender) -> None:
    if "Mode" in node.inputs:
        node.inputs["Mode"].default_value = "Evaluated"
    else:
        node.mode = "EVALUATED"


def set_output_format(image_settings: ImageFormatSettings, video: bool) -> None:
    if hasattr(image_settings, "media_type"):
        image_settings.media_type = "VIDEO" if video else "IMAGE"
    image_settings.file_format = "FFMPEG" if video else "PNG"


def dab_on_each_point(style: Blender) -> None:
    if hasattr(style, "placement_mode"):
        style.placement_mode = "COUNT"
        style.placement_count = 1


def brush_type(brush: Brush) -> str:
    return str(brush.gpencil_brush_type if hasattr(brush, "gpencil_brush_type") else brush.gpencil_tool)
