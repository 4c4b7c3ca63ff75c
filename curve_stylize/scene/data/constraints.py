"""Adding, ordering and removing an object's constraints, with notes in the journal."""

from functools import partial

from bpy.types import Constraint, Object

from ..compat import Blender
from ..journal import discard_part, is_discarded, on_rollback
from .keyframes import find_driver, remove_driver, remove_keys


def add_constraint(obj: Object, kind: Blender, name: str) -> Constraint:
    on_rollback(partial(setattr, obj.constraints, "active", obj.constraints.active))
    constraint = obj.constraints.new(kind)
    on_rollback(partial(obj.constraints.remove, constraint))
    constraint.name = name
    return constraint


def remove_constraint(obj: Object, constraint: Constraint) -> None:
    """Remove it with the keys and the driver of its influence."""
    if is_discarded(constraint):
        return
    path = constraint.path_from_id("influence")
    if driver := find_driver(obj, path):
        remove_driver(obj, driver)
    remove_keys(obj, path.__eq__)
    discard_part(constraint, obj.constraints.remove)


def stack_constraints(obj: Object, constraints: list[Constraint], first: int = 0) -> None:
    """Put these constraints in this order, from that place in the stack on."""
    for place, constraint in enumerate(constraints, first):
        index = obj.constraints.find(constraint.name)
        if index != place:
            obj.constraints.move(index, place)
            on_rollback(partial(obj.constraints.move, place, index))
