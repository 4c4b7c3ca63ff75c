"""Which objects point to which, found once for a whole job.

Blender answers `children`, `users_collection` and `user_map` by going through the whole file, so asking for each of
thousands of objects takes quadratic time. An index holds candidates only: its callers check them, so a relation that
has ended does no harm, and one that begins during a commit is added with `note_related`.
"""

from collections.abc import Callable, Iterable

from bpy.types import ID, Collection, Object

from ..compat import blend, present
from ..journal import relations_so_far
from ..schema import NOT_FOR_GLTF

Pointers = Callable[[Object], Iterable[ID | None]]
"""Gives what an object points to."""


def find_pointing(pointers: Pointers, target: ID) -> list[Object]:
    """The objects that point to the `target`."""
    found = relations_so_far()
    if pointers not in found:
        index: dict[ID | None, dict[Object, None]] = {}
        for obj in blend().objects:
            for each in pointers(obj):
                index.setdefault(each, {})[obj] = None
        found[pointers] = index
    return [obj for obj in found[pointers].get(target, ()) if target in pointers(obj)]


def note_related(pointers: Pointers, obj: Object) -> None:
    """After what it points to has changed."""
    if (index := relations_so_far().get(pointers)) is not None:
        for each in pointers(obj):
            index.setdefault(each, {})[obj] = None


def forget_relations() -> None:
    """After a change that may touch any of them, such as copying an object."""
    relations_so_far().clear()


def parents_of(obj: Object) -> list[Object]:
    return [obj.parent] if obj.parent else []


def children_of(parent: Object) -> list[Object]:
    return find_pointing(parents_of, parent)


def collections_of(obj: Object) -> list[Collection]:
    """As `users_collection`."""
    found = relations_so_far()
    if collections_of not in found:
        index: dict[Object, list[Collection]] = {}
        for collection in (*blend().collections, *(present(scene.collection) for scene in blend().scenes)):
            for member in collection.objects if collection.name != NOT_FOR_GLTF else ():
                index.setdefault(member, []).append(collection)
        found[collections_of] = index
    return list(found[collections_of].get(obj) or obj.users_collection)


def users_of(obj: Object) -> set[ID]:
    """The objects and curves that pointed to it when this was first asked."""
    found = relations_so_far()
    if obj not in found.get(users_of, ()):
        found[users_of] = blend().user_map(key_types={"OBJECT"}, value_types={"OBJECT", "CURVE"})
    return set(found[users_of].get(obj, ()))
