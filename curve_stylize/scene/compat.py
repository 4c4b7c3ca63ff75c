"""What differs between Blender versions."""

from typing import Any

import bpy

from ..errors import StylizeError

Blender = Any
"""Any of Blender's own objects. Their stubs fit one version only, and make most attributes optional."""

HAS_FILL_IDS = bpy.app.version >= (5, 1)
"""Whether strokes, rather than materials, say what is filled."""


def blend() -> Blender:
    return bpy.data


def context() -> Blender:
    return bpy.context


def grease_pencils() -> Blender:
    return blend().grease_pencils_v3 if hasattr(bpy.data, "grease_pencils_v3") else blend().grease_pencils


def modifier_input(modifier: Blender, name: str) -> tuple[Blender, str]:
    """What holds an input of a Geometry Nodes modifier, and the input's path on that."""
    if not has_input(modifier, name):
        group = modifier.node_group.name
        raise StylizeError(f"The node group {group} has lost its input {name}. Delete the group, and try again")
    socket = modifier.node_group.interface.items_tree[name].identifier
    if hasattr(modifier, "properties"):
        return getattr(modifier.properties.inputs, socket), "value"
    return modifier, f'["{socket}"]'


def stored_inputs(modifier: Blender) -> dict[str, Any]:
    """Blender 4.5 keeps inputs as custom properties. They outlive a deleted group, but not a change of group."""
    return {} if hasattr(modifier, "properties") else dict(modifier.items())


def has_input(modifier: Blender, name: str) -> bool:
    return modifier.node_group is not None and name in modifier.node_group.interface.items_tree


def get_input(modifier: Blender, name: str) -> Any:
    holder, path = modifier_input(modifier, name)
    return modifier.get(path[2:-2]) if holder == modifier else holder.value


def put_input(modifier: Blender, name: str, value: Any) -> None:
    """The journal is not told: see `nodes.set_inputs`."""
    holder, path = modifier_input(modifier, name)
    if holder == modifier:
        modifier[path[2:-2]] = value
    else:
        holder.value = value
    modifier.id_data.update_tag()


def input_path(modifier: Blender, name: str) -> str:
    holder, path = modifier_input(modifier, name)
    return str(modifier.path_from_id() + path if holder == modifier else holder.path_from_id(path))


def resample_as_evaluated(node: Blender) -> None:
    if "Mode" in node.inputs:
        node.inputs["Mode"].default_value = "Evaluated"
    else:
        node.mode = "EVALUATED"


def set_output_format(image_settings: Blender, video: bool) -> None:
    if hasattr(image_settings, "media_type"):
        image_settings.media_type = "VIDEO" if video else "IMAGE"
    image_settings.file_format = "FFMPEG" if video else "PNG"


def dab_on_each_point(style: Blender) -> None:
    if hasattr(style, "placement_mode"):
        style.placement_mode, style.placement_count = "COUNT", 1


def brush_type(brush: Blender) -> str:
    return str(brush.gpencil_brush_type if hasattr(brush, "gpencil_brush_type") else brush.gpencil_tool)
