"""Keeping a hidden curve out of glTF files. The exporter takes hidden objects too, but for one collection's."""

from functools import partial

from bpy.types import Collection, Object

from ..compat import blend
from ..journal import note_created, on_rollback
from ..schema import NOT_FOR_GLTF


def exclude_from_gltf(obj: Object) -> Collection:
    """Return the collection. It is in no scene, so something must point to it for it to be saved."""
    collection = blend().collections.get((NOT_FOR_GLTF, None)) or note_created(blend().collections.new(NOT_FOR_GLTF))
    if obj not in collection.objects.values():
        collection.objects.link(obj)
        on_rollback(partial(collection.objects.unlink, obj))
    return collection


def include_in_gltf(obj: Object) -> None:
    collection = blend().collections.get((NOT_FOR_GLTF, None))
    if collection and obj in collection.objects.values() and len(obj.users_collection) > 1:
        collection.objects.unlink(obj)
        on_rollback(partial(collection.objects.link, obj))
