"""Make 3D, and its removal, for any kind of object."""

from collections.abc import Iterable
from functools import partial

from bpy.types import Object

from ..data.body_links import bodies_of
from ..data.conversion import Space
from ..effects import bodies
from ..transaction import Transaction
from .animating import drawings_among


def make_3d(
    objects: Iterable[Object],
    transaction: Transaction,
    shape: str | None = None,
    finish: str | None = None,
    width: float | None = None,
) -> None:
    """Plan a body for each drawing. One that has a body keeps the settings that aren't given."""
    for drawing in drawings_among(objects, transaction):
        Space.of(drawing)  # raises if it has a scale of zero
        transaction.changes.append(partial(bodies.add_body, drawing, shape, finish, width))
        transaction.done["drawing"] += 1


def remove_3d(objects: Iterable[Object], transaction: Transaction) -> None:
    for drawing in filter(bodies_of, drawings_among(objects, transaction)):
        transaction.changes.append(partial(bodies.remove_bodies, drawing))
        transaction.done["3D object"] += 1
