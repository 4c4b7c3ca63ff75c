"""Grease Pencil materials in the colours of a curve's or a Text object's own."""

from typing import cast

import numpy as np
from bpy.types import Material, Node, Object

from ...arrays import Ints
from ...colouring import Colouring
from ..compat import HAS_FILL_IDS, Blender, blend, has_item
from ..journal import assign, assign_item, discard_if_unused, found_so_far, note_created
from ..schema import COLOURING_KEY, INK_COLOUR, INK_SHARED, INK_SLOT, PLAIN_MATERIAL
from .materials import INK, Colour, add_slot, new_material
from .objects import grease_pencil_of
from .twins import make_twin_of

_SHADERS = ("BSDF_PRINCIPLED", "BSDF_DIFFUSE", "EMISSION")
_UNSET_GREY = 0.8  # a new material's colour, both in the viewport and in its shader
_SAME_COLOUR = 1e-5  # what storing a channel as a single float may change


def colour_of(material: Material | None) -> Colour:
    """Its shader's or its viewport colour, whichever has been set."""
    if material is None:
        return INK
    *viewport, viewport_alpha = material.diffuse_color
    viewport_alpha = viewport_alpha or 1.0  # importers leave it at zero, which renders ignore
    shader = _shader_of(material)
    if shader is None:
        return (*viewport, viewport_alpha)
    # The alpha of a shader's colour has no effect. Only an input of that name has.
    alpha = _value_of(shader.inputs["Alpha"]) if "Alpha" in shader.inputs else None
    if alpha is None:
        alpha = 1.0
    shaded = _value_of(shader.inputs[0])
    if shaded is None or np.allclose(shaded[:3], _UNSET_GREY):
        return (*viewport, viewport_alpha if alpha == 1 else alpha)
    return (*shaded[:3], alpha)


def _shader_of(material: Material) -> Node | None:
    """The one nearest to the output."""
    tree: Blender = material.node_tree
    output = tree and tree.get_output_node("ALL")
    nodes = [output] if output else []
    for node in nodes:
        if node.type in _SHADERS:
            return node
        nodes += [link.from_node for socket in node.inputs for link in socket.links if link.from_node not in nodes]
    return None


def _value_of(socket: Blender) -> Blender | None:
    """None if it comes from a texture or a calculation."""
    if not socket.is_linked:
        return socket.default_value
    feeder = socket.links[0].from_socket
    is_constant = feeder.node.type in ("RGB", "VALUE") and feeder.type == socket.type
    return feeder.default_value if is_constant else None


def ensure_surface(colouring: Colouring) -> Material:
    """The material of a learned colour for a curve's bevel, which has no fill."""
    colour = colouring.line or colouring.mean_fill or INK
    key = " ".join(map(str, colour))
    surface = next((material for material in blend().materials if material.get(COLOURING_KEY) == key), None)
    if surface is not None:
        return surface
    surface = note_created(blend().materials.new(colouring.name or "Learned Colour"))
    surface[COLOURING_KEY] = key
    surface.diffuse_color = colour
    if shader := _shader_of(surface):
        cast(Blender, shader.inputs[0]).default_value = colour
    return surface


def follow_materials(
    source: Object,
    stand_in: Object,
    filled: bool = False,
    materials: list[Material | None] | None = None,
    shares: bool = False,
) -> Ints:
    """Give the stand-in an ink for each of the source's slots, or of the `materials`, and return the inks' slots.

    An ink follows its material's colour until the artist recolours it. A stand-in that `shares` takes the ink that
    another of its job has been given for the same material.
    """
    slots = []
    for index, material in enumerate(materials or [slot.material for slot in source.material_slots] or [None]):
        colour = colour_of(material)
        slot = _slot_for(stand_in, index)
        if slot is None:
            slot = len(stand_in.material_slots)
            add_slot(grease_pencil_of(stand_in), (_shared_ink if shares else _new_ink)(material, index, filled))
        elif held := stand_in.material_slots[slot].material:
            twins = [own for own in grease_pencil_of(stand_in).materials if own and own.get(PLAIN_MATERIAL) == held]
            is_shared = held.get(INK_SHARED) and held.users > 1
            if is_shared and not _is_same(held[INK_COLOUR], colour):
                held = _part_from_others(stand_in, slot, held, colour)
                for twin in twins:
                    make_twin_of(twin, held)
            for own in (held, *twins):
                _recolour(own, index, colour, filled)
        slots.append(slot)
    return np.array(slots, np.int32)


def _new_ink(material: Material | None, index: int, filled: bool) -> Material:
    colour = colour_of(material)
    ink = new_material(f"{material.name} Ink" if material else "Ink", colour, colour if filled else None)
    ink[INK_SLOT] = index
    ink[INK_COLOUR] = colour
    return ink


def _shared_ink(material: Material | None, index: int, filled: bool) -> Material:
    made, key = found_so_far(), (_shared_ink, material, index, filled)
    if key not in made:
        made[key] = _new_ink(material, index, filled)
        made[key][INK_SHARED] = True
    return cast(Material, made[key])


def _part_from_others(stand_in: Object, slot: int, ink: Material, colour: Colour) -> Material:
    """Give it a copy of a shared ink that is about to get a new colour, since the others' curves may keep the old."""
    made, key = found_so_far(), (_part_from_others, ink, colour)
    if key not in made:
        made[key] = note_created(ink.copy())
    assign(stand_in.material_slots[slot], material=made[key])
    discard_if_unused(ink)
    return cast(Material, made[key])


def _slot_for(stand_in: Object, index: int) -> int | None:
    """That of the ink made for it; or else the same slot, if the artist or format 1 put a material there."""
    materials = [slot.material for slot in stand_in.material_slots]
    for slot, material in enumerate(materials):
        if material and material.get(INK_SLOT) == index and not has_item(material, PLAIN_MATERIAL):
            return slot
    if index >= len(materials):
        return None
    material = materials[index]
    is_ours = material and any(has_item(material, name) for name in (INK_SLOT, PLAIN_MATERIAL, COLOURING_KEY))
    return None if is_ours else index


def _recolour(ink: Material, index: int, colour: Colour, filled: bool) -> None:
    style = ink.grease_pencil
    if not (style and ink.is_editable):
        return
    given = ink.get(INK_COLOUR)
    if given is None:  # the artist's, or from format 1 and ours for sure only while it matches
        if not (ink.name.split(".")[0].endswith("Ink") and _is_same(style.color[:3], colour[:3])):
            return
        given = style.color
    given = tuple(given)
    for name in ("color", "fill_color"):
        is_unused = name == "fill_color" and filled and _is_same(style.fill_color, INK)
        if is_unused or _is_same(getattr(style, name), given):
            assign(style, **{name: colour})
    if filled and not HAS_FILL_IDS:
        assign(style, show_fill=True)
    assign_item(ink, INK_COLOUR, colour)
    assign_item(ink, INK_SLOT, index)


def _is_same(one: Blender, other: Blender) -> bool:
    return bool(np.allclose(one, other, atol=_SAME_COLOUR))
