"""The sidebar, the menus and the viewport overlay."""

from typing import Any

import bpy

from . import contact_sheet, gallery, menus, overlay, rig_handles, sequence, sidebar

_CLASSES: list[type[Any]] = [
    *gallery.MENUS,
    sequence.CURVE_STYLIZE_UL_steps,
    *(cls for module in (menus, sidebar) for name, cls in vars(module).items() if name.startswith("CURVE_STYLIZE_")),
    rig_handles.CURVE_STYLIZE_GT_handle,
    rig_handles.CURVE_STYLIZE_GGT_handles,
]


def register() -> None:
    for cls in _CLASSES:
        bpy.utils.register_class(cls)
    for name, entries in menus.ENTRIES.items():
        getattr(bpy.types, name).append(entries)
    overlay.register()
    contact_sheet.register()


def unregister() -> None:
    contact_sheet.unregister()
    overlay.unregister()
    for name, entries in menus.ENTRIES.items():
        getattr(bpy.types, name).remove(entries)
    for cls in reversed(_CLASSES):
        bpy.utils.unregister_class(cls)
