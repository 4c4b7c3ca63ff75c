"""Adding, hiding and removing whole objects."""

from typing import Any

import bpy

from ..compat import Blender, blend, context, grease_pencils
from .records import record, recorded


def new_object(name: str, data: Blender, beside: Blender | None = None, **values: Any) -> Blender:
    """In the collections of `beside`, or in the active one."""
    obj = blend().objects.new(name, data)
    for collection in [own for own in (beside.users_collection if beside else ()) if own.is_editable] or [
        context().collection
    ]:
        collection.objects.link(obj)
    if values:
        record(obj, **values)
    return obj


def new_grease_pencil(name: str, beside: Blender | None = None, **values: Any) -> Blender:
    obj = new_object(name, grease_pencils().new(name), beside, **values)
    obj.use_grease_pencil_lights = False
    return obj


def new_child(parent: Blender, name: str, data: Blender, kind: str) -> Blender:
    child = new_object(name, data, parent, kind=kind)
    child.parent, child.matrix_world = parent, parent.matrix_world
    child.matrix_basis.identity()
    return child


def kind_of(obj: Blender) -> str:
    return str(recorded(obj, "kind", ""))


def child_of_kind(parent: Blender, kind: str) -> Blender | None:
    return next((child for child in parent.children if kind_of(child) == kind), None)


def hide_behind(source: Blender, stand_in: Blender) -> None:
    """The stand-in takes over the source's place in the selection."""
    record(stand_in, was_rendered=not source.hide_render)
    stand_in.hide_render, source.hide_render = source.hide_render, True
    _swap(source, stand_in)
    if source.name in context().view_layer.objects:
        source.hide_set(True)


def bring_back(source: Blender, stand_in: Blender) -> None:
    source.hide_render = not recorded(stand_in, "was_rendered", True)
    if source.name in context().view_layer.objects:
        source.hide_set(False)
    _swap(stand_in, source)


def _swap(old: Blender, new: Blender) -> None:
    layer = context().view_layer
    layer.update()
    if old.name in layer.objects and new.name in layer.objects:
        new.select_set(old.select_get())
        if layer.objects.active == old:
            leave_mode()
            layer.objects.active = new


def leave_mode() -> None:
    if context().mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


def select_only(*objects: Blender) -> None:
    """The last becomes active."""
    leave_mode()
    context().view_layer.update()
    for other in context().selected_objects:
        other.select_set(False)
    for obj in objects:
        obj.select_set(True)
    context().view_layer.objects.active = objects[-1]


def delete(obj: Blender) -> None:
    """With its data and materials, if nothing else uses them. Its children stay where they are."""
    for child in obj.children:
        child.parent, child.matrix_world = obj.parent, child.matrix_world.copy()
    data = obj.data
    blend().objects.remove(obj)
    if data is not None and not data.users:
        materials = {material for material in data.materials if material}
        blend().batch_remove([data])
        blend().batch_remove([material for material in materials if not material.users])
