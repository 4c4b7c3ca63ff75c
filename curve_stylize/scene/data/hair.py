"""The hair curves that an object draws on: its own, or those of the helper that a tube's mesh reads."""

from typing import cast

from bpy.types import Curves, Object

from ..schema import TUBE
from .objects import kind_of
from .records import read_record


def has_hair(obj: Object) -> bool:
    return obj.type == "CURVES" or (obj.type == "MESH" and kind_of(obj) == TUBE)


def hair_of(obj: Object) -> Curves | None:
    """Return None for an object that has none, or whose helper has been deleted."""
    holder = read_record(obj, "lines") if obj.type == "MESH" else obj
    return cast(Curves, holder.data) if holder and holder.type == "CURVES" else None
