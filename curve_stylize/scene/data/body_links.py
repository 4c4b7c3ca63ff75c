"""Finding a drawing's *body*, which is the mesh that shows it in 3D, and a body's drawing."""

from bpy.types import Object

from ..journal import is_discarded
from ..schema import BODY
from .objects import kind_of
from .records import read_record
from .relations import collections_of, find_pointing


def drawing_of(body: Object | None) -> Object | None:
    """Return the drawing that a body shows, or None for any other object."""
    is_body = body is not None and body.type == "MESH" and kind_of(body) == BODY
    return read_record(body, "drawing") if is_body else None


def drawings_of(body: Object) -> list[Object | None]:
    """Return the same as a list, by which `relations` indexes bodies."""
    return [drawing_of(body)]


def bodies_of(drawing: Object) -> list[Object]:
    """Return those that are in a collection. There are several if the artist has duplicated one."""
    return [body for body in find_pointing(drawings_of, drawing) if not is_discarded(body) and collections_of(body)]
