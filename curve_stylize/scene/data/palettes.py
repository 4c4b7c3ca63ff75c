"""The materials of learned colours: finding or making them, and clearing them away when no stroke needs them."""

import json
import zlib
from dataclasses import asdict, replace
from functools import lru_cache, partial

import numpy as np
from bpy.types import Material, Object

from ...colouring import Colouring
from ..compat import HAS_FILL_IDS, Blender, blend, dab_on_each_point, has_item
from ..journal import assign_item, at_the_end, discard_if_unused, found_so_far, plain_value
from ..schema import COLOURING_KEY, INK_SLOT, LEARNED, LOOK, MATERIAL_TOKENS, MAY_BE_SKETCHED, PALETTE, PLAIN_MATERIAL
from .colourings import MODES, read_colouring
from .materials import add_slot, new_material
from .objects import grease_pencil_of
from .tables import read_column

NO_MATERIAL = 0
"""The token of an empty slot."""
FIRST_KEY = 16
"""Lower numbers are no colouring's key, and are free for other meanings."""
_ADDED = "slot "  # the start of a palette's entries for the materials whose slots we added


def _hash(text: str) -> int:
    """A number that fits an integer attribute."""
    return max(zlib.crc32(text.encode()) >> 1, FIRST_KEY)


@lru_cache(maxsize=1024)
def key_of(colouring: Colouring) -> int:
    """The same for all colourings that look the same, whatever they are called."""
    plain = asdict(Colouring(line=None))  # defaults are left out, so that a new field won't change the stored keys
    fields = asdict(replace(colouring, name=""))
    return _hash(json.dumps({name: value for name, value in fields.items() if value != plain[name]}, sort_keys=True))


class Palette:
    """The materials that an object's marks refer to by number, since a slot's index changes when slots are moved.

    A material's *token* comes from its name, so that strokes which are pasted into another object still find it. The
    palette on the object's data also points to it, so that it is found when renamed.
    """

    def __init__(self, obj: Object) -> None:
        self.obj = obj
        self._data = grease_pencil_of(obj)

    @property
    def materials(self) -> list[Material | None]:
        """Of each slot."""
        return [slot.material for slot in self.obj.material_slots]

    @property
    def _entries(self) -> dict[str, Material]:
        return {name: held for name, held in plain_value(self._data.get(PALETTE, {})).items() if held is not None}

    def _enter(self, name: str, material: Material) -> None:
        if (entries := self._entries).get(name) != material:
            assign_item(self._data, PALETTE, entries | {name: material})

    def find(self, token: int) -> Material | None:
        if token == NO_MATERIAL:
            return None
        candidates = (material for group in (self.materials, blend().materials) for material in group if material)
        named = (material for material in candidates if material.grease_pencil and _hash(material.name) == token)
        return self._entries.get(str(token)) or next(named, None)

    def token_of(self, slot: int) -> int:
        materials = self.materials
        if not 0 <= slot < len(materials) or (material := materials[slot]) is None:
            return NO_MATERIAL
        token = _hash(material.name)
        while self._entries.get(str(token), material) != material:  # another had this name before
            token = _hash(str(token))
        self._enter(str(token), material)
        return token

    def ensure_slot(self, material: Material | None) -> int:
        if material not in self.materials:
            add_slot(self._data, material)
        return self.materials.index(material)

    def slot_for(self, colouring: Colouring) -> int:
        """That of the material that it had here before, or has elsewhere, or of one like it, or else of a new one."""
        key = key_of(colouring)
        material = self._entries.get(str(key)) or self._find_like(colouring) or _new_material(colouring)
        self._enter(str(key), material)
        if not self.materials:  # strokes with no material would take the first that came
            add_slot(self._data, None)
        if material not in self.materials:
            self._enter(f"{_ADDED}{key}", material)
        return self.ensure_slot(material)

    def _find_like(self, colouring: Colouring) -> Material | None:
        usable = [material for material in (*self.materials, *blend().materials) if material and _is_usable(material)]
        ours = (material for material in usable if material.get(COLOURING_KEY) == key_of(colouring))
        alike = (material for material in usable if _looks_like(material, colouring))
        return next(ours, None) or next(alike, None)

    def tidy_later(self) -> None:
        """When the job has succeeded, remove the slots that we added and no stroke uses, and their materials."""
        planned, key = found_so_far(), (Palette, self._data)
        is_in_use = has_item(self._data, PALETTE) or any(held and _is_ours(held, []) for held in self.materials)
        if is_in_use and key not in planned:
            planned[key] = True
            at_the_end(self._tidy)

    def _tidy(self) -> None:
        # Edit Mode's undo brings back strokes but not slots, and an open sketch will want its materials again.
        candidates = blend().objects if self._data.users > 1 else [self.obj]
        users = [user for user in candidates if user.data == self._data]
        if self._may_redraw_sketch() or any(map(_must_keep_slots, users)) or self.obj not in users:
            return
        slots, numbers = self._find_used()
        entries = self._entries
        materials = self.materials
        needed = {materials[slot] for slot in slots if slot < len(materials)}
        needed |= {material for name, material in entries.items() if name in numbers}
        needed |= {material.get(PLAIN_MATERIAL) for material in needed if material}
        is_ours = partial(_is_ours, added=[held for name, held in entries.items() if name.startswith(_ADDED)])
        idle = [material for material in materials if material and material not in needed and is_ours(material)]
        for slot in reversed(range(len(materials))):
            if materials[slot] in idle:
                self._data.materials.pop(index=slot)
        if idle and self._data.materials[:] == [None]:
            self._data.materials.pop()
        for material in sorted(idle, key=lambda material: not material.get(PLAIN_MATERIAL)):
            if has_item(material, COLOURING_KEY) or has_item(material, PLAIN_MATERIAL):
                discard_if_unused(material)
        kept = {name: held for name, held in entries.items() if name in numbers or name.startswith(_ADDED)}
        kept = {name: held for name, held in kept.items() if name in numbers or held in self.materials}
        if (kept or None) != plain_value(self._data.get(PALETTE)):
            assign_item(self._data, PALETTE, kept or None)

    def _may_redraw_sketch(self) -> bool:
        """A sketch that was reverted stays open, but has no looks to get back."""
        if not self._data.get(MAY_BE_SKETCHED):
            return False
        drawings = (key.drawing for layer in self._data.layers for key in layer.frames)
        columns = (drawing.attributes.get(LOOK) for drawing in drawings if drawing)
        return any(looks and len(looks.data) and read_column(looks).any() for looks in columns)

    def _find_used(self) -> tuple[set[int], set[str]]:
        """Return the slots that strokes use on any key, and the keys and tokens that marks name."""
        used: dict[str, set[int]] = {name: set() for name in ("material_index", LEARNED, MATERIAL_TOKENS)}
        for drawing in (key.drawing for layer in self._data.layers for key in layer.frames):
            for name, found in used.items() if drawing and len(drawing.curve_offsets) > 1 else ():
                attribute = drawing.attributes.get(name) if drawing else None
                found.update(np.unique(read_column(attribute)).tolist() if attribute else [0])
        return used["material_index"], set(map(str, used[LEARNED] | used[MATERIAL_TOKENS]))


def _must_keep_slots(user: Object) -> bool:
    """Removing a slot from the data doesn't move those that are linked to the object."""
    return user.mode == "EDIT" or any(slot.link == "OBJECT" for slot in user.material_slots)


def _is_ours(material: Material, added: list[Material]) -> bool:
    return has_item(material, COLOURING_KEY) or material in added or bool(material.get(PLAIN_MATERIAL))


def _is_usable(material: Material) -> bool:
    """Not one with bristles, nor an ink, which follows the colour of its curve."""
    return material.grease_pencil is not None and not any(has_item(material, it) for it in (PLAIN_MATERIAL, INK_SLOT))


def _looks_like(material: Material, colouring: Colouring) -> bool:
    style: Blender = material.grease_pencil
    has_line, has_fill = colouring.line is not None, colouring.fill is not None
    if style.hide or style.lock or "TEXTURE" in (style.stroke_style, style.fill_style):
        return False
    if not HAS_FILL_IDS and (style.show_stroke, style.show_fill) != (has_line, has_fill):
        return False
    if colouring.second_fill:  # its gradient may lie elsewhere than across the marks
        return False
    own = read_colouring(material)
    return own is not None and replace(own.showing(has_line, has_fill), name=colouring.name) == colouring


def _new_material(colouring: Colouring) -> Material:
    material = new_material(colouring.name or "Learned Colour", colouring.line, colouring.fill)
    material[COLOURING_KEY] = key_of(colouring)
    style: Blender = material.grease_pencil
    style.mode = MODES[colouring.tip]
    style.use_stroke_holdout = colouring.line_holdout
    style.use_fill_holdout = colouring.fill_holdout
    if not colouring.dot_spacing:
        dab_on_each_point(style)
    elif hasattr(style, "placement_mode"):
        style.placement_mode = "RADIUS"
        style.placement_radius_spacing = 100 * colouring.dot_spacing
    if colouring.second_fill:
        style.fill_style = "GRADIENT"
        style.gradient_type = colouring.gradient.upper()
        style.mix_color = colouring.second_fill
        style.mix_factor = 0
        style.texture_offset = (-0.5, -0.5)  # so that it runs from 0 to 1 in the stroke's own texture space
    return material
