"""Giving written text its colour, through its own material."""

from bpy.types import Object

from ...colouring import Colour
from ..compat import blend, present
from ..data.materials import add_slot, new_material
from ..data.objects import grease_pencil_of, make_single_user
from ..data.twins import make_twin_of
from ..journal import assign, note_created
from ..schema import PLAIN_MATERIAL


def read_ink_colour(obj: Object) -> Colour:
    """Return the line colour of its first material, which text has from its Text object or from the artist."""
    material = obj.material_slots[0].material if obj.material_slots else None
    if not (material and material.grease_pencil):
        return (0.0, 0.0, 0.0, 1.0)
    return tuple(min(channel, 1.0) for channel in material.grease_pencil.color[:])


def colour_ink(obj: Object, slot: int, colour: Colour) -> None:
    """Recolour the material in that slot, and its twins. Any that another object shows is copied first."""
    make_single_user(obj)
    data = grease_pencil_of(obj)
    if not len(data.materials):
        add_slot(data, new_material("Ink", colour))
    ink = obj.material_slots[slot].material
    if not (ink and ink.grease_pencil):
        ink = new_material("Ink", colour)
        assign(obj.material_slots[slot], material=ink)
    twin_slots = [own for own in obj.material_slots if own.material and own.material.get(PLAIN_MATERIAL) == ink]
    is_shared = any(own.material == ink for other in blend().objects if other != obj for own in other.material_slots)
    if is_shared or not ink.is_editable:
        ink = note_created(ink.copy())
        assign(obj.material_slots[slot], material=ink)
        for own in twin_slots:
            twin = note_created(present(own.material).copy())
            make_twin_of(twin, ink)
            assign(own, material=twin)
    for material in (ink, *(own.material for own in twin_slots)):
        assign(present(present(material).grease_pencil), color=colour, fill_color=colour)
