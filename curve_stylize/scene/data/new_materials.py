"""Keeping materials that a handler made safe across an undo.

They may be in no undo step, and Blender would then free them while data that seems unchanged still points to them.
"""

from typing import NamedTuple

from ..compat import Blender, blend, grease_pencils, has_item
from ..schema import PALETTE


class EmptiedSlot(NamedTuple):
    """Data-blocks are noted by their session ids, which outlast an undo."""

    data: int
    slot: int
    material: int


def _list_holders() -> list[Blender]:
    """Return all Grease Pencil data, and the meshes of 3D bodies."""
    return [*grease_pencils(), *(mesh for mesh in blend().meshes if has_item(mesh, PALETTE))]


def let_go(materials: set[int]) -> list[EmptiedSlot]:
    """Just before an undo, drop our data's pointers to the materials that have these session ids."""
    emptied = []
    for data in (data for data in _list_holders() if data.is_editable) if materials else ():
        for name, material in list(data.get(PALETTE, {}).items()):
            if material and material.session_uid in materials:
                del data[PALETTE][name]
        for slot, material in enumerate(data.materials):
            if material and material.session_uid in materials:
                emptied.append(EmptiedSlot(data.session_uid, slot, material.session_uid))
                data.materials[slot] = None
    return emptied


def take_back(emptied: list[EmptiedSlot]) -> None:
    """After the undo, fill the slots that are still empty, with those of the materials that are still there."""
    if not emptied:
        return
    materials = {material.session_uid: material for material in blend().materials}
    holders = {data.session_uid: data for data in _list_holders()}
    for data, slot, material in emptied:
        slots = holders[data].materials if data in holders else None
        if slots is not None and slot < len(slots) and slots[slot] is None:
            slots[slot] = materials.get(material)
