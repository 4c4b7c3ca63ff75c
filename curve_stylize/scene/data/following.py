"""Making a stand-in go wherever its source goes.

It is its source's child where that can be. But a curve with Path Animation on, as those from the Add menu have, puts
its children on its path. So that is switched off while the curve is hidden, or if something needs the path, the
stand-in follows by a Child Of constraint.
"""

from functools import partial

import numpy as np
from mathutils import Matrix

from ..compat import Blender, blend
from ..journal import assign, assign_item, discard_part, is_discarded, on_rollback
from ..schema import FOLLOW_SOURCE, PATH_SUSPENDED
from .objects import linked_duplicates, why_unwritable
from .placement import is_path, note_placement, same_matrix, seat_on, set_parent
from .records import read_record, record

_FIRST_SEAT = np.eye(4).ravel()  # format 1 set no parent inverse


def follow(stand_in: Blender, source: Blender, in_its_space: bool = True) -> None:
    """Unless it is to be put in the source's space, the stand-in stays where it is."""
    stop_following(stand_in)
    if is_path(source) and not _is_path_needed(source):
        assign(source.data, use_path=False)
        assign_item(source.data, PATH_SUSPENDED, True)
    if in_its_space:
        seat_on(stand_in, source)
    else:
        set_parent(stand_in, source)
    if is_path(source):
        _constrain(stand_in)
    record(stand_in, seat=np.ravel(stand_in.matrix_parent_inverse).tolist())


def _is_path_needed(curve: Blender) -> bool:
    if why_unwritable(curve) or curve.data.animation_data or (curve.field and curve.field.type == "GUIDE"):
        return True
    users = blend().user_map(subset=[curve, *linked_duplicates(curve)], value_types={"OBJECT", "CURVE"})
    return any(read_record(user, "seat") is None for each in users.values() for user in each)


def _constrain(obj: Blender) -> None:
    """Swap its parent for a constraint that does the same, but takes no notice of a path."""
    leader, inverse = obj.parent, obj.matrix_parent_inverse.copy()
    note_placement(obj)
    obj.parent = None
    constraint = obj.constraints.new("CHILD_OF")
    on_rollback(partial(obj.constraints.remove, constraint))
    constraint.name = FOLLOW_SOURCE
    constraint.target = leader
    constraint.inverse_matrix = inverse
    constraint.set_inverse_pending = False


def _constraint_of(stand_in: Blender) -> Blender | None:
    found = (item for item in stand_in.constraints if item.name.startswith(FOLLOW_SOURCE) and not is_discarded(item))
    return next(found, None)


def stop_following(stand_in: Blender) -> None:
    """By constraint. A parent is simply replaced."""
    if constraint := _constraint_of(stand_in):
        discard_part(constraint, stand_in.constraints.remove)


def resume_path(source: Blender) -> None:
    """For a source that shows again."""
    if source.data is None or not source.data.get(PATH_SUSPENDED):
        return
    duplicates = linked_duplicates(source)
    if any(read_record(other, "hidden") for other in duplicates):
        return
    for child in (child for user in (source, *duplicates) for child in user.children):
        if child.parent_type == "OBJECT" and not is_discarded(child):  # it came meanwhile, and would jump
            _constrain(child)
    assign(source.data, use_path=True)
    assign_item(source.data, PATH_SUSPENDED, None)


def leader_of(stand_in: Blender) -> Blender | None:
    """What it goes with."""
    constraint = _constraint_of(stand_in)
    return stand_in.parent or (constraint and constraint.target)


def is_seated(stand_in: Blender) -> bool:
    """Whether it is still in its leader's space, as it was put."""
    constraint = None if stand_in.parent else _constraint_of(stand_in)
    inverse = constraint.inverse_matrix if constraint else stand_in.matrix_parent_inverse
    return same_matrix(inverse @ stand_in.matrix_basis, Matrix())


def is_adrift(stand_in: Blender) -> bool:
    """Whether Blender, not the artist, has taken it out of its parent's space.

    Apply Transform and Set Origin give the parent another space, and change the inverse to leave the child be. And
    making something follow a curve switches its Path Animation on again.
    """
    seat = read_record(stand_in, "seat")
    if seat is not None and is_path(stand_in.parent):
        return True
    return not same_matrix(np.ravel(stand_in.matrix_parent_inverse), _FIRST_SEAT if seat is None else list(seat))
