"""Parenting and moving objects without making anything jump."""

from typing import cast

import numpy as np
from bpy.types import Curve, Object
from mathutils import Matrix

from ..compat import Blender
from ..journal import is_discarded, on_rollback, plain_value
from .relations import children_of, note_related, parents_of

# In the order in which they must be set: a new parent resets the inverse, and the world matrix sets the channels.
_PARENTING = ("parent", "parent_type", "parent_bone", "parent_vertices", "matrix_parent_inverse")
CHANNELS = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
_ROUNDING = 1e-5  # of Blender's single floats, after a few products of matrices


def note_placement(obj: Object) -> None:
    """Tell the journal how to put the object back exactly."""
    before = {name: plain_value(getattr(obj, name)) for name in (*_PARENTING, "matrix_world", *CHANNELS)}

    def put_back() -> None:
        for name, value in before.items():
            setattr(obj, name, value)

    on_rollback(put_back)


def is_same_matrix(one: Blender, other: Blender) -> bool:
    one, other = np.asarray(one), np.asarray(other)
    return bool((abs(one - other) <= _ROUNDING * (1 + abs(other))).all())


def is_path(obj: Object | None) -> bool:
    """Whether its children are put on its path, rather than in its space."""
    return obj is not None and obj.type == "CURVE" and cast(Curve, obj.data).use_path


def seat_on(child: Object, parent: Object) -> None:
    """Put the child in its parent's space, so that it stays there if the parent is cleared or changed."""
    note_placement(child)
    child.parent = parent
    note_related(parents_of, child)
    child.parent_type = "OBJECT"
    child.matrix_world = parent.matrix_world
    # An object's own transform has no shear, so the inverse is taken of what it could hold.
    child.matrix_basis = parent.matrix_world
    if not child.matrix_basis.determinant():
        child.matrix_basis = Matrix()
    child.matrix_parent_inverse = child.matrix_basis.inverted_safe()


def set_parent(child: Object, parent: Object | None) -> None:
    """The child stays where it is. Under a new parent it keeps its own transform, and so its keys stay right."""
    note_placement(child)
    world = child.matrix_world.copy()
    outer = child.parent.matrix_world @ child.matrix_parent_inverse if child.parent else Matrix()
    if child.parent and (child.parent_type != "OBJECT" or is_path(child.parent)):
        outer = world @ child.matrix_basis.inverted_safe()
    child.parent = parent
    note_related(parents_of, child)
    if parent is None:
        child.matrix_world = world
    else:
        child.parent_type = "OBJECT"
        child.matrix_parent_inverse = parent.matrix_world.inverted_safe() @ outer


def hand_over_children(obj: Object, heir: Object | None) -> None:
    while heir is not None and is_path(heir):
        heir = heir.parent
    for child in children_of(obj):
        if not is_discarded(child):
            set_parent(child, None if heir is None or _descends_from(heir, child) else heir)


def _descends_from(obj: Object | None, ancestor: Object) -> bool:
    return obj is not None and (obj == ancestor or _descends_from(obj.parent, ancestor))


def take_place_of(obj: Object, other: Object, with_parent: bool) -> None:
    """Give an object the other's place in the world, and if asked its parent. Children not on its path stay put."""
    takes_parent = with_parent and obj.parent != other.parent and not _descends_from(other.parent, obj)
    if not takes_parent and is_same_matrix(obj.matrix_world, other.matrix_world):
        return
    note_placement(obj)
    shift = other.matrix_world.inverted_safe() @ obj.matrix_world
    if takes_parent:
        for name in _PARENTING:
            setattr(obj, name, getattr(other, name))
        note_related(parents_of, obj)
    obj.matrix_world = other.matrix_world
    if takes_parent:  # the parent may be a bone or a path, which setting the world matrix overlooks
        obj.matrix_basis = other.matrix_basis
    for child in () if is_path(obj) else children_of(obj):
        note_placement(child)
        child.matrix_parent_inverse = shift @ child.matrix_parent_inverse
