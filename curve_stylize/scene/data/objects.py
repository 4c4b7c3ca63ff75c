"""Adding, finding, selecting and removing whole objects."""

from functools import partial
from typing import Any, cast

import bpy
from bpy.types import ID, Camera, Collection, Curve, Object, Scene, ViewLayer

from ...errors import StylizeError
from ..compat import Blender, GreasePencilData, Layer, blend, context, grease_pencils, present
from ..journal import assign, discard, discard_if_unused, is_discarded, note_created, on_rollback
from ..schema import OWN_ACTION, PLAIN_MATERIAL
from .placement import hand_over_children, seat_on
from .records import check_record, read_record, record
from .relations import children_of, collections_of, forget_relations


def grease_pencil_of(obj: Object) -> GreasePencilData:
    """Its data, for an object that is known to be of that type."""
    return cast(GreasePencilData, obj.data)


def active_layer(obj: Object | None) -> Layer | None:
    """None too for anything but a Grease Pencil object."""
    return grease_pencil_of(obj).layers.active if obj and obj.type == "GREASEPENCIL" else None


def curve_of(obj: Object) -> Curve:
    """The data of a Curve or a Text object."""
    return cast(Curve, obj.data)


def camera_of(obj: Object) -> Camera:
    return cast(Camera, obj.data)


def why_unwritable(obj: Object) -> str | None:
    """Why nothing that we write into this object would last, if that is so."""
    blocks = [block for block in (obj, obj.data) if block is not None]
    if not all(block.is_editable for block in blocks):
        return f"{obj.name} is linked from another file"
    if any(block.override_library for block in blocks):
        return f"{obj.name} is a library override, whose strokes Blender doesn't save. Make it local first"
    return None


def check_writable(obj: Object) -> None:
    if reason := why_unwritable(obj):
        raise StylizeError(reason)
    check_record(obj)


def link_beside(obj: Object, beside: Object | None) -> None:
    """Into the collections of `beside`, or else the active one."""
    for collection in _collections_for(beside):
        collection.objects.link(obj)
        on_rollback(partial(collection.objects.unlink, obj))


def unlink_everywhere(obj: Object) -> None:
    """Take it out of all scenes. It stays in the file for as long as something points to it."""
    for collection in collections_of(obj):
        if collection.is_editable and not collection.override_library:
            collection.objects.unlink(obj)
            on_rollback(partial(collection.objects.link, obj))


def _collections_for(beside: Object | None) -> list[Collection]:
    shared = collections_of(beside) if beside else ()
    for collections in (shared, [context().collection], [present(context().scene.collection)]):
        if writable := [each for each in collections if each.is_editable and not each.override_library]:
            return writable
    raise StylizeError("The scene is linked from another file, so nothing can be added to it")


def new_object(name: str, data: ID | None, beside: Object | None = None, **values: Any) -> Object:
    """With `values` in its record."""
    obj = note_created(blend().objects.new(name, data))
    link_beside(obj, beside)
    if values:
        record(obj, **values)
    return obj


def new_grease_pencil(name: str, beside: Object | None = None, **values: Any) -> Object:
    obj = new_object(name, note_created(grease_pencils().new(name)), beside, **values)
    obj.use_grease_pencil_lights = False
    return obj


def new_child(parent: Object, name: str, data: ID, kind: str) -> Object:
    """In its parent's space. `data` must be new."""
    child = new_object(name, note_created(data), parent, kind=kind)
    seat_on(child, parent)
    return child


def duplicate(obj: Object, beside: Object) -> Object:
    """A local copy, with data of its own."""
    data = note_created(present(obj.data).copy()).make_local(clear_liboverride=True)
    copy = note_created(obj.copy()).make_local(clear_liboverride=True)
    copy.data = cast(Blender, data)
    link_beside(copy, beside)
    forget_relations()
    return copy


def kind_of(obj: ID | None) -> str:
    return str(read_record(obj, "kind", ""))


def child_of_kind(parent: Object, kind: str) -> Object | None:
    return next((child for child in children_of(parent) if kind_of(child) == kind and not is_discarded(child)), None)


def object_of_kind(scene: Scene, kind: str) -> Object | None:
    return next((obj for obj in scene.objects if kind_of(obj) == kind and not is_discarded(obj)), None)


def linked_duplicates(obj: Object) -> list[Object]:
    """The other objects that use its data."""
    if present(obj.data).users < 2:
        return []
    return [other for other in blend().objects if other.data == obj.data and other != obj and not is_discarded(other)]


def replace_data(obj: Object, data: ID) -> None:
    """The old data is removed if nothing else uses it."""
    old = present(obj.data)
    was_editing = obj.mode == "EDIT" and obj == context().view_layer.objects.active
    if was_editing:  # Blender would ignore the new data
        leave_mode()
    assign(obj, data=data)
    if not old.users:
        name = old.name
        discard(old)
        assign(data, name=name)
    if was_editing:
        enter_mode("EDIT")


def make_single_user(obj: Object) -> None:
    if linked_duplicates(obj):
        replace_data(obj, note_created(present(obj.data).copy()))


def enter_mode(mode: Blender) -> None:
    """For the active object."""
    active = context().view_layer.objects.active
    if active is not None and (before := active.mode) != mode:
        bpy.ops.object.mode_set(mode=mode)
        on_rollback(partial(bpy.ops.object.mode_set, mode=before))


def leave_mode() -> None:
    enter_mode("OBJECT")


def set_selected(obj: Object, selected: bool, layer: ViewLayer) -> None:
    if obj.select_get(view_layer=layer) != selected:
        obj.select_set(selected, view_layer=layer)
        on_rollback(partial(obj.select_set, not selected, view_layer=layer))


def select_only(*objects: Object) -> None:
    """The last becomes active."""
    leave_mode()
    layer = context().view_layer
    layer.update()
    for other in set(layer.objects.selected) - set(objects):
        set_selected(other, False, layer)
    for obj in objects:
        set_selected(obj, True, layer)
    assign(layer.objects, active=objects[-1])


def delete(obj: Object, heir: Object | None = None) -> None:
    """With its data and materials, if nothing else uses them. Its children stay put, under `heir` or its parent."""
    hand_over_children(obj, heir or obj.parent)
    discard(obj)
    action = obj.animation_data and obj.animation_data.action
    if action and action.get(OWN_ACTION):
        discard_if_unused(action)
    if obj.data is not None:
        discard_if_unused(obj.data)
        materials = set(getattr(obj.data, "materials", ())) - {None}
        for material in sorted(materials, key=lambda own: not own.get(PLAIN_MATERIAL)):  # a twin uses its plain one
            discard_if_unused(material)
