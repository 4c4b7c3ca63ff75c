"""Leaving layers out of a draw-on, so that they show from the start."""

from bpy.types import Object

from ...errors import StylizeError
from ..data.objects import check_writable, grease_pencil_of, linked_duplicates, why_unwritable
from ..data.roles import LEFT_OUT, layers_with, set_role
from ..effects.draw_on import renew_groups
from ..effects.upkeep import draw_on_of, refresh
from ..journal import atomic


def list_left_out(obj: Object) -> list[str]:
    """Return the names of the object's layers that are left out of its draw-on."""
    return [layer.name for layer in layers_with(grease_pencil_of(obj), LEFT_OUT)] if obj.type == "GREASEPENCIL" else []


def leave_out(obj: Object, layer_name: str, is_left_out: bool = True) -> None:
    """Leave a layer out of the draw-on that the object has or will get, or take it in again. The keys stay."""
    if obj.type != "GREASEPENCIL":
        raise StylizeError(f"{obj.name} is not Grease Pencil, and so has no layers")
    check_writable(obj)
    data = grease_pencil_of(obj)
    if layer_name not in data.layers:
        raise StylizeError(f"{obj.name} has no layer called {layer_name!r}")
    with atomic():
        set_role(data, data.layers[layer_name], LEFT_OUT, is_left_out)
        for user in (obj, *linked_duplicates(obj)):
            if draw_on_of(user) and not why_unwritable(user):
                renew_groups(user)
        refresh(obj)
