"""Operators: context in, one call, a report out."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import PointerProperty

from ..curve_stylize.scene.compat import Blender, GreasePencilData, blend
from . import (
    animation,
    baking,
    batch,
    browsing,
    calligraphy,
    comparing,
    drawing,
    exporting,
    gallery,
    handlers,
    handles,
    importing,
    learning,
    learning_preview,
    lettering,
    look_properties,
    modelling,
    picking,
    presets,
    property_groups,
    sequence,
    sequence_properties,
    sequence_upkeep,
    strength,
    stylize,
)

_MODULES = (
    stylize,
    picking,
    browsing,
    comparing,
    learning,
    presets,
    calligraphy,
    handles,
    lettering,
    animation,
    sequence,
    strength,
    baking,
    modelling,
    batch,
    drawing,
    importing,
    exporting,
)
_CLASSES: list[type[Any]] = [
    *property_groups.CLASSES,
    *sequence_properties.CLASSES,
    look_properties.CURVE_STYLIZE_PG_look,
    *(cls for module in _MODULES for name, cls in vars(module).items() if name.startswith("CURVE_STYLIZE_OT_")),
]
_LOOK_HOLDERS: tuple[Blender, ...] = bpy.types.Scene, GreasePencilData
_commands: list[Blender] = []


def run_command(arguments: list[str]) -> int:
    from ..curve_stylize.cli import main

    return main(arguments, gallery.library().folders, Path(blend().filepath) if blend().filepath else None)


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    bpy.types.Scene.curve_stylize = PointerProperty(type=property_groups.CURVE_STYLIZE_PG_scene)
    bpy.types.Object.curve_stylize = PointerProperty(type=property_groups.CURVE_STYLIZE_PG_object)
    bpy.types.Scene.curve_stylize_sequence = PointerProperty(type=sequence_properties.CURVE_STYLIZE_PG_sequence)
    for kind in _LOOK_HOLDERS:
        kind.curve_stylize_look = PointerProperty(type=look_properties.CURVE_STYLIZE_PG_look)
    handlers.register()
    handles.register()
    sequence_upkeep.register()
    gallery.bring_over_old_presets()  # now, before the artist could uninstall the extension with them
    _commands.append(bpy.utils.register_cli_command("curve_stylize", run_command))


def unregister() -> None:
    bpy.utils.unregister_cli_command(_commands.pop())
    handles.unregister()
    sequence_upkeep.unregister()
    handlers.unregister()
    comparing.close_sheet()
    del bpy.types.Scene.curve_stylize, bpy.types.Object.curve_stylize
    del bpy.types.Scene.curve_stylize_sequence
    for kind in _LOOK_HOLDERS:
        del kind.curve_stylize_look
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
    gallery.release()
    learning_preview.forget()
