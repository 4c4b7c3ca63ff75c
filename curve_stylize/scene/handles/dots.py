"""Keeping Blender from drawing a key-point's sphere, and its relationship line, under our handles.

No setting of an object hides its relationship line. But Blender draws neither the line nor the shape of an empty that
instances a collection and is itself hidden as an instancer, and a click or a box on the instance still selects it. So
in a window, each key-point instances one vertex. That is taken off for saving, so a file holds plain empties.
"""

from bpy.types import Collection, Object

from ..compat import blend, present
from ..data.objects import why_unwritable
from ..schema import KEYPOINT_DOT
from ..targets.rigs import rig_of

_NAME = ".Key-Point Dot"  # Blender's menus leave out names that begin with a full stop


def _is_dot(obj: Object) -> bool:
    return bool(obj.instance_collection and obj.instance_collection.get(KEYPOINT_DOT))


def is_due(obj: Object) -> bool:
    """Whether it is a key-point that isn't yet a dot, or a dot that has lost its rig or its vertex."""
    if obj.type != "EMPTY" or why_unwritable(obj):
        return False
    if _is_dot(obj):
        return rig_of(obj) is None or not len(present(obj.instance_collection).objects)
    return obj.instance_type == "NONE" and obj.instance_collection is None and rig_of(obj) is not None


def show_dots() -> None:
    """Show every key-point as a dot, and nothing else. An empty that instances something of its own is left alone."""
    due = list(filter(is_due, blend().objects))
    collection = _ensure_collection() if any(map(rig_of, due)) else None
    for obj in due:
        _set_dot(obj, collection if rig_of(obj) else None)


def show_empties() -> None:
    """Show every dot as the empty that it is."""
    for obj in blend().objects:
        if obj.type == "EMPTY" and obj.is_editable and _is_dot(obj):
            _set_dot(obj, None)


def remove_dots() -> None:
    """Leave no trace of the dots in the file."""
    show_empties()
    collections = _find_collections()
    objects = [obj for collection in collections for obj in collection.objects]
    if collections:
        blend().batch_remove([*collections, *objects, *(present(obj.data) for obj in objects)])


def _set_dot(obj: Object, collection: Collection | None) -> None:
    obj.instance_collection = collection
    obj.instance_type = "COLLECTION" if collection else "NONE"
    obj.show_instancer_for_viewport = collection is None


def _find_collections() -> list[Collection]:
    """Return ours. Pasting a rig from another file brings a second."""
    return [each for each in blend().collections if each.get(KEYPOINT_DOT) and each.is_editable]


def _ensure_collection() -> Collection:
    """Return a collection that holds the vertex. A script that clears away all objects leaves it empty."""
    collection = next(iter(_find_collections()), None) or blend().collections.new(_NAME)
    collection[KEYPOINT_DOT] = True
    if not len(collection.objects):
        mesh = blend().meshes.new(_NAME)
        mesh.vertices.add(1)
        vertex = blend().objects.new(_NAME, mesh)
        vertex.hide_render = True
        collection.objects.link(vertex)
    return collection
