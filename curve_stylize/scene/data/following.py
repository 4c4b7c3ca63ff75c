"""Making a stand-in go wherever its source goes.

It is its source's child where that can be. But a curve with Path Animation on, as those from the Add menu have, puts
its children on its path. So that is switched off while the curve is hidden, or if something needs the path, the
stand-in follows by a Child Of constraint.
"""

from functools import partial
from typing import cast

import numpy as np
from bpy.types import ChildOfConstraint, Object
from mathutils import Matrix, Vector

from ...arrays import Floats
from ..journal import assign, assign_item, discard_part, is_discarded, on_rollback, plain_value
from ..schema import FOLLOW_SOURCE, PATH_SUSPENDED
from .objects import curve_of, linked_duplicates, why_unwritable
from .placement import CHANNELS, is_path, is_same_matrix, note_placement, seat_on, set_parent
from .records import read_record, record
from .relations import children_of, users_of

_FIRST_SEAT = np.eye(4).ravel()  # format 1 set no parent inverse
_SAME_LIFT = 1e-3  # of a lift; a smaller change is rounding, after the art has been moved


def follow(stand_in: Object, source: Object, in_its_space: bool = True) -> None:
    """Unless it is to be put in the source's space, the stand-in stays where it is."""
    stop_following(stand_in)
    if is_path(source) and not _is_path_needed(source):
        assign(curve_of(source), use_path=False)
        assign_item(source.data, PATH_SUSPENDED, True)
    if in_its_space:
        set_lift(stand_in, 0.0)
        seat_on(stand_in, source)
    else:
        set_parent(stand_in, source)
    if is_path(source):
        _constrain(stand_in)
    record(stand_in, seat=_seat_of(stand_in).tolist())


def set_lift(stand_in: Object, lift: float) -> None:
    """Have it stand this far along its own Z axis from where it would be.

    The lift is in its delta transform, which outlasts a new parent and keys on its location.
    """
    rise = Vector((0, 0, lift - lift_of(stand_in)))
    if abs(rise.z) <= _SAME_LIFT * abs(lift):
        return
    note_placement(stand_in)
    channels = {name: plain_value(getattr(stand_in, name)) for name in CHANNELS}
    assign(stand_in, delta_location=stand_in.delta_location + stand_in.matrix_basis.to_3x3() @ rise)
    # The rest of the job reads the world matrix before Blender updates it. Setting it disturbs the channels.
    stand_in.matrix_world = stand_in.matrix_world @ Matrix.Translation(rise)
    for name, value in channels.items():
        setattr(stand_in, name, value)
    record(stand_in, lift=lift or None)


def lift_of(stand_in: Object) -> float:
    return float(read_record(stand_in, "lift", 0.0))


def unlifted_matrix(stand_in: Object) -> Floats:
    """Return (4, 4): its world matrix as it would be with no lift."""
    matrix = np.array(stand_in.matrix_world, float)
    matrix[:, 3] -= lift_of(stand_in) * matrix[:, 2]
    return matrix


def _seat_of(stand_in: Object) -> Floats:
    """Return (16,): its parent inverse, as its record keeps it."""
    return np.asarray(stand_in.matrix_parent_inverse).ravel()


def _is_path_needed(curve: Object) -> bool:
    if why_unwritable(curve) or curve_of(curve).animation_data or (curve.field and curve.field.type == "GUIDE"):
        return True
    users = (user for each in (curve, *linked_duplicates(curve)) for user in users_of(each))
    return any(read_record(user, "seat") is None for user in users)


def _constrain(obj: Object) -> None:
    """Swap its parent for a constraint that does the same, but takes no notice of a path."""
    leader = obj.parent
    inverse = obj.matrix_parent_inverse.copy()
    note_placement(obj)
    obj.parent = None
    constraint = cast(ChildOfConstraint, obj.constraints.new("CHILD_OF"))
    on_rollback(partial(obj.constraints.remove, constraint))
    constraint.name = FOLLOW_SOURCE
    constraint.target = leader
    constraint.inverse_matrix = inverse
    constraint.set_inverse_pending = False


def _constraint_of(stand_in: Object) -> ChildOfConstraint | None:
    found = (item for item in stand_in.constraints if item.name.startswith(FOLLOW_SOURCE) and not is_discarded(item))
    return cast(ChildOfConstraint | None, next(found, None))


def stop_following(stand_in: Object) -> None:
    """By constraint. A parent is simply replaced."""
    if constraint := _constraint_of(stand_in):
        discard_part(constraint, stand_in.constraints.remove)


def resume_path(source: Object) -> None:
    """For a source that shows again."""
    if source.data is None or not source.data.get(PATH_SUSPENDED):
        return
    duplicates = linked_duplicates(source)
    if any(read_record(other, "hidden") for other in duplicates):
        return
    for child in (child for user in (source, *duplicates) for child in children_of(user)):
        if child.parent_type == "OBJECT" and not is_discarded(child):  # it came meanwhile, and would jump
            _constrain(child)
    assign(curve_of(source), use_path=True)
    assign_item(source.data, PATH_SUSPENDED, None)


def leader_of(stand_in: Object) -> Object | None:
    """What it goes with."""
    constraint = _constraint_of(stand_in)
    return stand_in.parent or (constraint.target if constraint else None)


def is_seated(stand_in: Object) -> bool:
    """Whether it is still in its leader's space, as it was put."""
    constraint = None if stand_in.parent else _constraint_of(stand_in)
    inverse = constraint.inverse_matrix if constraint else stand_in.matrix_parent_inverse
    return is_same_matrix(inverse @ stand_in.matrix_basis, Matrix.Translation((0, 0, lift_of(stand_in))))


def is_adrift(stand_in: Object) -> bool:
    """Whether Blender, not the artist, has taken it out of its parent's space.

    Apply Transform and Set Origin give the parent another space, and change the inverse to leave the child be. And
    making something follow a curve switches its Path Animation on again.
    """
    seat = read_record(stand_in, "seat")
    if seat is not None and is_path(stand_in.parent):
        return True
    return not is_same_matrix(_seat_of(stand_in), _FIRST_SEAT if seat is None else list(seat))
