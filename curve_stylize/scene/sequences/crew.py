"""A sequence's *crew*: its camera, and the empties that move its pen and its eraser.

Each bears the token of its sequence, since a scene may also hold those of a board that has been appended.
"""

from bpy.types import ID, Object, Scene

from ..data.objects import kind_of, new_object
from ..data.records import read_record
from ..journal import is_discarded
from .steps import token_of


def find_crew(scene: Scene, kind: str, token: str | None = None) -> Object | None:
    """Return the one of that `kind` that serves the scene's sequence, or the sequence with that `token`."""
    token = token or token_of(scene)
    of_kind = (obj for obj in scene.objects if kind_of(obj) == kind and not is_discarded(obj))
    return next((obj for obj in of_kind if read_record(obj, "sequence", token) == token), None)


def new_crew(scene: Scene, name: str, data: ID | None, kind: str, beside: Object) -> Object:
    return new_object(name, data, beside, kind=kind, sequence=token_of(scene))
